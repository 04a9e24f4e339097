//! Squads in carriers.

use bevy_ecs::prelude::*;
use model::march::{self, BOARDING_RANGE, Marcher, meeting_place};
use model::{ForceId, FormationId, ON_FOOT, Reaction, Status, UnitId, Waypoint, can_land};
use nav::{Mark, NavMap};
use terrain::Cell;

use super::movement::{self, Errand};
use crate::context::{Battlefield, Forces, Troops};
use crate::scenario_index::ScenarioIndex;
use crate::unit::{Body, column_mut};

/// Cells from the carrier within which a squad finds ground to stand on: in good order, and for its life.
const STEP_OUT: u16 = 1;
const SWIM: u16 = 4;

/// The squads in a carrier, of any platoon.
pub fn passengers(troops: &Troops, carrier: UnitId) -> Vec<UnitId> {
    let index = troops.index();
    let squads = if index.kind(carrier).seats == 0 { &[][..] } else { &index.squads[carrier.side()] };
    squads.iter().copied().filter(|unit| troops.units.body(*unit).status == Status::Aboard(carrier)).collect()
}

/// A living unit, as a plan needs to know it.
pub fn marcher(troops: &Troops, id: UnitId) -> Marcher {
    let (info, kind, unit) = (troops.index().info(id), troops.index().kind(id), troops.units.get(id));
    let gone = unit
        .arms
        .rounds
        .iter()
        .zip(&kind.weapons)
        .map(|(left, full)| 1.0 - f32::from(*left) / f32::from(full.rounds.max(1)));
    Marcher {
        id,
        platoon: info.platoon,
        kind: info.kind,
        at: unit.body.at,
        aboard: if let Status::Aboard(carrier) = unit.body.status { Some(carrier) } else { None },
        men: unit.condition.men,
        stands: unit.drive.task.is_none() && !unit.condition.routing,
        stocked: (kind.supply > 0 || kind.line_charges > 0) && !unit.arms.stores_spent,
        lacking: gone.fold(0.0, f32::max),
    }
}

/// Each squad on foot among `units` that has a seat in a carrier among them, with that carrier.
pub fn seating(troops: &Troops, units: &[UnitId]) -> Vec<(UnitId, UnitId)> {
    let able = |unit: &UnitId| {
        let unit = troops.units.get(*unit);
        unit.body.is_active() && !unit.condition.immobilised && !unit.condition.routing
    };
    let with_riders = units
        .iter()
        .copied()
        .filter(able)
        .flat_map(|unit| [unit].into_iter().chain(passengers(troops, unit)));
    let marchers = Vec::from_iter(with_riders.map(|unit| marcher(troops, unit)));
    march::seating(troops.index().rules(), &marchers)
        .iter()
        .map(|(squad, carrier)| (squad.id, carrier.id))
        .collect()
}

/// The platoon whose squads `carriers` would take aboard at a waypoint.
pub fn waiting_at(troops: &Troops, carriers: FormationId, waypoint: &Waypoint) -> Option<FormationId> {
    let index = troops.index();
    let is_other = |id: &&UnitId| {
        troops.units.body(**id).is_active() && !index.platoons(carriers).contains(&index.info(**id).platoon)
    };
    // One that shells have driven off is still the one that was meant.
    let at_post = |id: &UnitId| {
        let squad = marcher(troops, *id);
        Marcher { at: troops.units.get(*id).drive.post.unwrap_or(squad.at), ..squad }
    };
    let squads = Vec::from_iter(index.squads[carriers.side()].iter().filter(is_other).map(at_post));
    march::waiting_at(index.setting(), squads.iter(), waypoint).map(|(platoon, _)| platoon)
}

fn board(troops: &mut Troops, squad: UnitId, carrier: UnitId) {
    let unit = troops.units.get_mut(squad);
    unit.body.status = Status::Aboard(carrier);
    (unit.body.speed, unit.body.dug_in) = (0.0, 0.0);
    unit.eyes.seen.clear();
    unit.arms.aim = None;
    unit.drive.errand = None;
    troops.units.get_mut(carrier).drive.errand.take_if(|trip| trip.errand == Errand::Mount);
}

pub fn board_at_once(troops: &mut Troops, platoon: FormationId) {
    let units: Vec<UnitId> = troops.index().units_of(platoon).collect();
    for (squad, carrier) in seating(troops, &units) {
        board(troops, squad, carrier);
    }
}

/// Has squads and their carriers make for each other, and boards those that have met. Says whether all are in.
pub fn mount(forces: &mut Forces, units: &[UnitId]) -> bool {
    let mut fetching = Vec::new();
    for (squad, carrier) in seating(forces, units) {
        let (nav, kind) = (forces.knowledge[squad.side()].obstacles.nav(), forces.index().kind(carrier));
        let (at, door) = (forces.units.body(squad).at, forces.units.body(carrier).at);
        if at.distance(door) <= BOARDING_RANGE && (!kind.flies() || can_land(nav, door.cell())) {
            board(forces, squad, carrier);
            forces.units.get_mut(squad).drive.post = None;
            continue;
        }
        let bound_for = |forces: &Forces, unit: UnitId| {
            forces
                .units
                .get(unit)
                .drive
                .errand
                .as_ref()
                .filter(|trip| trip.errand == Errand::Mount)
                .map(|trip| trip.goal)
        };
        // A carrier fetches its squads one at a time.
        if !fetching.contains(&carrier)
            && bound_for(forces, carrier).is_none()
            && let Some(place) =
                meeting_place(nav, kind.mobility(), door, at).filter(|place| place.cell() != door.cell())
        {
            movement::send(forces, carrier, place, Errand::Mount);
        }
        fetching.push(carrier);
        let door = bound_for(forces, carrier).unwrap_or(door);
        if bound_for(forces, squad).is_none_or(|goal| goal.distance(door) > BOARDING_RANGE)
            && at.cell() != door.cell()
        {
            movement::send(forces, squad, door, Errand::Mount);
        }
    }
    fetching.is_empty()
}

/// Boards at once those squads among `units` that are beside a carrier with seats.
pub fn board_if_near(troops: &mut Troops, units: &[UnitId]) {
    for (squad, carrier) in seating(troops, units) {
        let is_near = troops.units.body(squad).at.distance(troops.units.body(carrier).at) <= BOARDING_RANGE;
        if is_near && !troops.index().kind(carrier).flies() {
            board(troops, squad, carrier);
        }
    }
}

/// Lets a carrier's squads out, or `only` those of one platoon: where they can stand, and from where they can walk to
/// `goal` if they have one. A helicopter must be over open ground.
pub fn dismount(field: &mut Battlefield, carrier: UnitId, goal: Option<Cell>, only: Option<FormationId>) {
    let (nav, at) = (field.knowledge[carrier.side()].obstacles.nav(), field.units.body(carrier).at);
    if field.index().kind(carrier).flies() && !can_land(nav, at.cell()) {
        return;
    }
    let_out(field, carrier, only, STEP_OUT, |nav, cell| {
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
        if let Some(squad) = squads.first().filter(|_| march.is_some()) {
            let platoon = field.index().info(*squad).platoon;
            field.react(platoon, Reaction::SquadsStranded);
        }
    }
    let_out(field, carrier, None, STEP_OUT, |nav, cell| nav.passable(cell, ON_FOOT));
    let_out(field, carrier, None, SWIM, |nav, cell| {
        nav.passable(cell, ON_FOOT) || nav.has_mark(cell, Mark::Mines) && nav.map().figures(cell).foot > 0.0
    });
}

fn let_out(
    field: &mut Battlefield,
    carrier: UnitId,
    only: Option<FormationId>,
    reach: u16,
    footing: impl Fn(&NavMap, Cell) -> bool,
) {
    let (index, body) = (field.index(), field.units.body(carrier));
    let (side, door) = (carrier.side(), body.at.cell());
    let squads = passengers(field, carrier).into_iter();
    for (rank, squad) in
        squads.filter(|squad| only.is_none_or(|platoon| index.info(*squad).platoon == platoon)).enumerate()
    {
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
