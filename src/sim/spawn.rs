//! Putting formations on the map, at the start and as reinforcements.

use bevy_ecs::prelude::*;
use model::{Event, FormationId, Recipient, Searchlight, Status, Tick, UnitId};
use scenario::{Arrival, Formation, UnitState};

use super::movement::Drive;
use super::scenario_index::ScenarioIndex;
use super::unit::{Arms, Body, Eyes, Readiness, Unit, UnitCondition};
use super::{command, ground};
use crate::command::OrderQueue;
use crate::context::{Battlefield, ForcesParam, HarmParam, Troops};
use crate::placing;

/// A unit as it starts, not yet on the map.
pub fn new_unit(index: &ScenarioIndex, unit: UnitId) -> Unit {
    let (kind, platoon) = (index.kind(unit), index.platoon_of(unit));
    let first = index.units_of(index.info(unit).platoon).next().unwrap_or(unit);
    let UnitState { men, immobilised, disarmed, rounds } =
        index.scenario.unit_state(index.info(unit).platoon, usize::from(unit.0 - first.0));
    Unit {
        body: Body {
            status: Status::Expected,
            at: platoon.at.centre(),
            heading: platoon.facing,
            turret: platoon.facing,
            speed: 0.0,
            dug_in: 0.0,
            searchlight: Searchlight::Off,
        },
        condition: UnitCondition {
            men,
            immobilised,
            disarmed,
            morale: 1.0,
            suppression: 0.0,
            routing: false,
            shot_at: None,
            reacts_at: Tick(0),
            surprised_at: None,
            dodges_until: Tick(0),
            readiness: if platoon.unready { Readiness::Resting } else { Readiness::Ready },
        },
        arms: Arms {
            rounds,
            smoke: kind.smoke,
            ready_at: Tick(0),
            aim: None,
            last_shot: None,
            fired_here: 0,
            up_since: Tick(0),
            up_until: Tick(0),
            stores_spent: false,
        },
        eyes: Eyes::default(),
        drive: Drive::default(),
    }
}

/// Lays what earlier battles have left and the scenario's obstacles, and then places the forces that start on the map.
pub fn open(forces: ForcesParam, harm: HarmParam, mut queue: ResMut<OrderQueue>) {
    let field = &mut forces.with(harm);
    ground::lay_remains(field);
    let obstacles = field.index().scenario.obstacles.iter();
    let cells =
        obstacles.flat_map(|it| it.cells().into_iter().map(|cell| (cell, it.kind.mark(), it.side, it.known)));
    // In the order in which marks are listed, so that each goes on the end.
    let mut cells = Vec::from_iter(cells);
    cells.sort_unstable();
    for (cell, mark, side, known) in cells {
        ground::alter(field, cell, mark, true, Some(side));
        if known {
            field.knowledge[side.enemy()].learn_mark(cell, mark, true);
        }
    }
    bring_on_due(field, &mut queue);
}

pub fn arrive(forces: ForcesParam, harm: HarmParam, mut queue: ResMut<OrderQueue>) {
    bring_on_due(&mut forces.with(harm), &mut queue);
}

fn bring_on_due(field: &mut Battlefield, queue: &mut OrderQueue) {
    let (index, now) = (field.index(), field.now());
    let is_due = |id: &FormationId| match index.formation(*id).arrival {
        Arrival::Start => now == Tick(0),
        Arrival::At(tick) => now == tick,
        Arrival::Trigger => false,
    };
    let due: Vec<FormationId> = index.formation_ids().filter(is_due).collect();
    bring_on(field, queue, &due);
}

/// Brings on a formation, with those under it that have no time of their own.
pub fn reinforce(field: &mut Battlefield, queue: &mut OrderQueue, formation: FormationId) {
    let index = field.index();
    let mut called = index.with_subordinates(formation).to_vec();
    called.retain(|id| *id == formation || index.formation(*id).arrival == Arrival::Trigger);
    bring_on(field, queue, &called);
}

fn bring_on(field: &mut Battlefield, queue: &mut OrderQueue, formations: &[FormationId]) {
    let index = field.index();
    let mut come: Vec<_> =
        formations.iter().copied().filter(|id| !field.formations.get(*id).arrived).collect();
    // A company's written orders go out first, so that a platoon's own take precedence.
    come.sort_by_key(|id| {
        (!index.formation(*id).units.is_empty(), index.scenario.chain_of_command(*id).count())
    });
    for &id in &come {
        let formation = index.formation(id);
        field.formations.get_mut(id).arrived = true;
        if !formation.units.is_empty() {
            placing::place(field, id, formation.at, formation.facing, None);
            entrench(field, id, formation.dug_in);
            if field.now() > Tick(0) {
                field
                    .log
                    .report(formation.side, Event::Reinforced { formation: id, at: formation.at.centre() });
            }
        }
        // A platoon that comes after its company has missed the company's orders.
        let above = index
            .scenario
            .chain_of_command(id)
            .find(|above| !index.formation(*above).orders.is_empty() || *above != id && come.contains(above));
        let gone_ahead = above.filter(|above| field.formations.get(*above).arrived && !come.contains(above));
        let Formation { orders, patrol, .. } = index.formation(gone_ahead.unwrap_or(id));
        // One that came before it keeps its own, and so does any that has been sent somewhere since.
        let is_busy = |unit: &UnitId| {
            let own = index.platoon_of(*unit);
            let came_before = !come.contains(&index.info(*unit).platoon);
            came_before && (!own.orders.is_empty() || field.units.get(*unit).drive.march.is_some())
        };
        let excused = index.units_of(id).filter(is_busy).collect();
        if !orders.is_empty() {
            command::send_written(
                field,
                queue,
                formation.side,
                Recipient::Formation(id),
                orders.clone(),
                *patrol,
                excused,
            );
        }
    }
}

pub fn entrench(troops: &mut Troops, platoon: FormationId, dug_in: bool) {
    for unit in troops.index().units_of(platoon) {
        let digs = dug_in && !troops.index().kind(unit).flies() && troops.units.body(unit).is_active();
        troops.units.get_mut(unit).body.dug_in = if digs { 1.0 } else { 0.0 };
    }
}
