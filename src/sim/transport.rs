//! Squads in carriers.

use super::Status;
use super::field::Field;
use super::movement::{self, Errand};
use crate::nav::NavMap;
use crate::scenario::{FormationId, UnitId};
use crate::terrain::{Metres, Point};

/// How close a squad must be to climb in.
const BOARDING_RANGE: Metres = Metres(45.0);

/// Squads ride only in their own platoon's carriers.
pub fn passengers(field: &Field, carrier: UnitId) -> Vec<UnitId> {
    let platoon = field.stage().units_of(field.stage().tag(carrier).platoon);
    platoon.filter(|unit| field.units.body(*unit).status == Status::Aboard(carrier)).collect()
}

/// Gives each squad among `units` the nearest carrier among them that has seats for it.
fn seating(field: &Field, units: &[UnitId]) -> Vec<(UnitId, UnitId)> {
    let stage = field.stage();
    let men = |unit: UnitId| field.units.get(unit).condition.men;
    let able = |unit: &UnitId| {
        let unit = field.units.get(*unit);
        unit.body.is_active() && !unit.condition.immobilised && !unit.condition.routing
    };
    let mut carriers: Vec<(UnitId, u8)> = units
        .iter()
        .filter(|unit| stage.kind(**unit).seats > 0 && !stage.kind(**unit).on_foot() && able(unit))
        .map(|unit| {
            (
                *unit,
                passengers(field, *unit)
                    .into_iter()
                    .map(men)
                    .fold(stage.kind(*unit).seats, u8::saturating_sub),
            )
        })
        .collect();
    let squads = units.iter().copied().filter(|unit| stage.kind(*unit).on_foot() && able(unit));
    squads
        .filter_map(|squad| {
            let distance =
                |carrier: UnitId| field.units.body(carrier).at.distance(field.units.body(squad).at).0;
            let (carrier, seats) = carriers
                .iter_mut()
                .filter(|(carrier, seats)| {
                    *seats >= men(squad) && stage.tag(*carrier).platoon == stage.tag(squad).platoon
                })
                .min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))?;
            *seats -= men(squad);
            Some((squad, *carrier))
        })
        .collect()
}

fn board(field: &mut Field, squad: UnitId, carrier: UnitId) {
    let unit = field.units.get_mut(squad);
    unit.body.status = Status::Aboard(carrier);
    (unit.body.speed, unit.body.dug_in) = (0.0, 0.0);
    unit.eyes.seen.clear();
    unit.arms.aim = None;
    unit.drive.errand = None;
}

pub fn board_at_once(field: &mut Field, platoon: FormationId) {
    let units: Vec<UnitId> = field.stage().units_of(platoon).collect();
    for (squad, carrier) in seating(field, &units) {
        board(field, squad, carrier);
    }
}

/// Sends squads to their carriers and boards those that are there. Says whether all are in.
pub fn mount(field: &mut Field, units: &[UnitId]) -> bool {
    let mut all_in = true;
    for (squad, carrier) in seating(field, units) {
        let door = field.units.body(carrier).at;
        if field.units.body(squad).at.distance(door) <= BOARDING_RANGE {
            board(field, squad, carrier);
            continue;
        }
        all_in = false;
        if field.units.get(squad).drive.errand.is_none() {
            movement::send(field, squad, door, Errand::Mount);
        }
    }
    all_in
}

/// Lets a carrier's squads out beside it, unless it is on ground where men cannot stand.
pub fn dismount(field: &mut Field, carrier: UnitId) {
    let body = field.units.body(carrier);
    for (rank, squad) in passengers(field, carrier).into_iter().enumerate() {
        let beside = body.heading.turned(130.0 + 100.0 * rank as f32).direction() * 0.45;
        let places = [field.stage().map().clamp(body.at + beside), body.at];
        let Some(at) = places.into_iter().find(|at| steps_out(field, squad, body.at, *at)) else { continue };
        let unit = field.units.get_mut(squad);
        (unit.body.status, unit.body.at) = (Status::Active, at);
        (unit.body.heading, unit.body.turret) = (body.heading, body.heading);
    }
}

/// Whether a squad gets from the door to a place. If an unseen obstacle stops it, its side learns of that.
fn steps_out(field: &mut Field, squad: UnitId, door: Point, to: Point) -> bool {
    let (side, kind) = (field.stage().tag(squad).side, field.stage().kind(squad));
    let open =
        |nav: &NavMap| nav.passable(to.cell(), kind.mobility()) && nav.line_clear(door, to, kind.mobility());
    open(field.knowledge[side].chart.nav())
        && !movement::is_stopped(field, squad, kind, door.cell(), to.cell())
        && open(field.ground.chart.nav())
}

pub fn carry(mut field: Field) {
    let units = field.stage().unit_ids();
    follow_carriers(&mut field, units);
}

pub fn follow_carriers(field: &mut Field, units: impl Iterator<Item = UnitId>) {
    for unit in units.filter(|unit| field.stage().kind(*unit).on_foot()).collect::<Vec<_>>() {
        if let Status::Aboard(carrier) = field.units.body(unit).status {
            let at = field.units.body(carrier).at;
            field.units.get_mut(unit).body.at = at;
        }
    }
}
