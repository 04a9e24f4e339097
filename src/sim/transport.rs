//! Squads in carriers.

use bevy_ecs::prelude::*;
use model::{ForceId, FormationId, ON_FOOT, Status, UnitId};
use nav::{Mark, NavMap};
use terrain::{Cell, Metres};

use super::movement::{self, Errand};
use crate::context::{Battlefield, Forces, Troops};
use crate::scenario_index::ScenarioIndex;
use crate::unit::{Body, column_mut};

/// How close a squad must be to climb in.
const BOARDING_RANGE: Metres = Metres(45.0);

/// Cells from the carrier within which a squad finds ground to stand on: in good order, and for its life.
const STEP_OUT: u16 = 1;
const SWIM: u16 = 4;

/// The squads in a carrier, of any platoon.
pub fn passengers(troops: &Troops, carrier: UnitId) -> Vec<UnitId> {
    let index = troops.index();
    let squads = if index.kind(carrier).seats == 0 { &[][..] } else { &index.squads[carrier.side()] };
    squads.iter().copied().filter(|unit| troops.units.body(*unit).status == Status::Aboard(carrier)).collect()
}

/// Gives each squad among `units` the nearest carrier among them that has seats for it. A platoon's own squads
/// have first call on its carriers.
pub fn seating(troops: &Troops, units: &[UnitId]) -> Vec<(UnitId, UnitId)> {
    let index = troops.index();
    let men = |unit: UnitId| troops.units.get(unit).condition.men;
    let able = |unit: &UnitId| {
        let unit = troops.units.get(*unit);
        unit.body.is_active() && !unit.condition.immobilised && !unit.condition.routing
    };
    let mut carriers: Vec<(UnitId, u8)> = units
        .iter()
        .filter(|unit| index.kind(**unit).seats > 0 && !index.kind(**unit).on_foot() && able(unit))
        .map(|unit| {
            (
                *unit,
                passengers(troops, *unit)
                    .into_iter()
                    .map(men)
                    .fold(index.kind(*unit).seats, u8::saturating_sub),
            )
        })
        .collect();
    let mut squads: Vec<UnitId> =
        units.iter().copied().filter(|unit| index.kind(*unit).on_foot() && able(unit)).collect();
    let mut seated = Vec::new();
    for own_only in [true, false] {
        squads.retain(|&squad| {
            let distance =
                |carrier: UnitId| troops.units.body(carrier).at.distance(troops.units.body(squad).at).0;
            let suits =
                |carrier: UnitId| !own_only || index.info(carrier).platoon == index.info(squad).platoon;
            let free = carriers.iter_mut().filter(|(carrier, seats)| *seats >= men(squad) && suits(*carrier));
            let Some((carrier, seats)) = free.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))) else {
                return true;
            };
            *seats -= men(squad);
            seated.push((squad, *carrier));
            false
        });
    }
    seated
}

/// The platoon whose squads `carriers` would take aboard at a place: the nearest that is not on the move.
pub fn waiting_at(troops: &Troops, carriers: FormationId, at: Cell) -> Option<FormationId> {
    let index = troops.index();
    let waits = |id: &UnitId| {
        let unit = troops.units.get(*id);
        unit.body.is_active()
            && unit.drive.task.is_none()
            && !unit.condition.routing
            && !index.platoons(carriers).contains(&index.info(*id).platoon)
    };
    let squads = index.squads[carriers.side()].iter().copied().filter(waits);
    let near = squads.map(|id| (troops.units.body(id).at.distance(at.centre()).0 as u32, id)).min()?;
    (near.0 as f32 <= index.figures().transport.pick_up_range).then(|| index.info(near.1).platoon)
}

fn board(troops: &mut Troops, squad: UnitId, carrier: UnitId) {
    let unit = troops.units.get_mut(squad);
    unit.body.status = Status::Aboard(carrier);
    (unit.body.speed, unit.body.dug_in) = (0.0, 0.0);
    unit.eyes.seen.clear();
    unit.arms.aim = None;
    unit.drive.errand = None;
}

pub fn board_at_once(troops: &mut Troops, platoon: FormationId) {
    let units: Vec<UnitId> = troops.index().units_of(platoon).collect();
    for (squad, carrier) in seating(troops, &units) {
        board(troops, squad, carrier);
    }
}

/// Sends squads to their carriers and boards those that are there. Says whether all are in.
pub fn mount(forces: &mut Forces, units: &[UnitId]) -> bool {
    let mut all_in = true;
    for (squad, carrier) in seating(forces, units) {
        let door = forces.units.body(carrier).at;
        if forces.units.body(squad).at.distance(door) <= BOARDING_RANGE {
            board(forces, squad, carrier);
            continue;
        }
        all_in = false;
        if forces.units.get(squad).drive.errand.is_none() {
            movement::send(forces, squad, door, Errand::Mount);
        }
    }
    all_in
}

/// Boards at once those of a platoon's squads that are beside a carrier with seats.
pub fn board_if_near(troops: &mut Troops, platoon: FormationId) {
    let units: Vec<UnitId> = troops.index().units_of(platoon).collect();
    for (squad, carrier) in seating(troops, &units) {
        if troops.units.body(squad).at.distance(troops.units.body(carrier).at) <= BOARDING_RANGE {
            board(troops, squad, carrier);
        }
    }
}

/// Lets a carrier's squads out where they can stand, and from where they can walk to `goal` if they have one.
pub fn dismount(field: &mut Battlefield, carrier: UnitId, goal: Option<Cell>) {
    let_out(field, carrier, STEP_OUT, |nav, cell| {
        nav.passable(cell, ON_FOOT)
            && goal.is_none_or(|goal| !nav.passable(goal, ON_FOOT) || nav.connected(cell, goal, ON_FOOT))
    });
}

/// The same from a carrier that is lost or crippled. They will swim for a bank, or stand among mines.
pub fn escape(field: &mut Battlefield, carrier: UnitId) {
    // A march that is still mounted goes on without them, and not at their pace.
    let march = field.units.get(carrier).drive.march;
    let walks = |unit: UnitId| {
        field.index().kind(unit).on_foot()
            && field.units.body(unit).is_active()
            && field.units.get(unit).drive.march == march
    };
    if !field.index().units_of(field.index().info(carrier).platoon).any(walks) {
        let squads = passengers(field, carrier);
        movement::halt(field, &squads);
    }
    let_out(field, carrier, STEP_OUT, |nav, cell| nav.passable(cell, ON_FOOT));
    let_out(field, carrier, SWIM, |nav, cell| {
        nav.passable(cell, ON_FOOT) || nav.has_mark(cell, Mark::Mines) && nav.map().figures(cell).foot > 0.0
    });
}

fn let_out(field: &mut Battlefield, carrier: UnitId, reach: u16, footing: impl Fn(&NavMap, Cell) -> bool) {
    let (index, body) = (field.index(), field.units.body(carrier));
    let (side, door) = (carrier.side(), body.at.cell());
    for (rank, squad) in passengers(field, carrier).into_iter().enumerate() {
        let beside =
            index.map().clamp(body.at + body.heading.turned(130.0 + 100.0 * rank as f32).direction() * 0.45);
        let mut tried = Vec::new();
        // Each unseen obstacle that stops it is then known, and it tries elsewhere.
        let place = loop {
            let nav = field.knowledge[side].obstacles.nav();
            let fit = |cell: Cell| !tried.contains(&cell) && footing(nav, cell);
            let near = [beside, body.at]
                .into_iter()
                .find(|at| fit(at.cell()) && (at.cell() == door || nav.line_clear(body.at, *at, ON_FOOT)));
            let Some(at) = near.or_else(|| nav.nearest(door, reach, fit).map(Cell::centre)) else {
                break None;
            };
            if !movement::is_stopped(field, squad, index.kind(squad), at.cell(), at.cell()) {
                break Some(at);
            }
            tried.push(at.cell());
        };
        let Some(at) = place else { continue };
        let unit = field.units.get_mut(squad);
        (unit.body.status, unit.body.at) = (Status::Active, at);
        (unit.body.heading, unit.body.turret) = (body.heading, body.heading);
    }
}

/// Passengers are where their carriers are.
pub fn carry(index: Res<ScenarioIndex>, bodies: Query<&mut Body>) {
    let bodies = column_mut(bodies);
    for row in 0..bodies.len() {
        if let Status::Aboard(carrier) = bodies[row].status {
            bodies[row].at = bodies[index.infos.rows.of(carrier)].at;
        }
    }
}
