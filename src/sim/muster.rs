//! Bringing formations onto the map, at the start and as reinforcements.

use super::field::Field;
use super::movement::{Drive, slot};
use super::stage::Stage;
use super::unit::{Arms, Body, Condition, Eyes, Unit};
use super::{Event, Status, command, ground, transport};
use crate::nav::{Mobility, NavMap};
use crate::scenario::{Arrival, Formation, FormationId, Recipient, Tick, UnitId};
use crate::terrain::{Bearing, Cell, Point, Terrain};

/// A unit at full strength, not yet on the map.
pub fn recruit(stage: &Stage, unit: UnitId) -> Unit {
    let (kind, platoon) = (stage.kind(unit), stage.platoon_of(unit));
    Unit {
        body: Body {
            status: Status::Expected,
            at: platoon.at.centre(),
            heading: platoon.facing,
            turret: platoon.facing,
            speed: 0.0,
            dug_in: 0.0,
        },
        condition: Condition {
            men: kind.men,
            immobilised: false,
            disarmed: false,
            morale: 1.0,
            suppression: 0.0,
            routing: false,
            shot_at: None,
            reacts_at: Tick(0),
        },
        arms: Arms {
            rounds: kind.weapons.iter().map(|mounting| mounting.rounds).collect(),
            smoke: kind.smoke,
            ready_at: Tick(0),
            aim: None,
            last_shot: None,
        },
        eyes: Eyes::default(),
        drive: Drive::default(),
    }
}

/// Lays the scenario's obstacles, and then places the forces that start on the map.
pub fn open(field: &mut Field) {
    for obstacle in &field.stage().scenario.obstacles {
        for cell in obstacle.area.cells() {
            ground::alter(field, cell, obstacle.kind.mark(), true, Some(obstacle.side));
        }
    }
    bring_on_due(field);
}

pub fn arrive(mut field: Field) {
    bring_on_due(&mut field);
}

fn bring_on_due(field: &mut Field) {
    let (stage, now) = (field.stage(), field.now());
    let is_due = |id: &FormationId| match stage.formation(*id).arrival {
        Arrival::Start => now == Tick(0),
        Arrival::At(tick) => now == tick,
        Arrival::Trigger => false,
    };
    let due: Vec<FormationId> = stage.formation_ids().filter(is_due).collect();
    bring_on(field, &due);
}

/// Brings on a platoon, or a company with those of its platoons that have no time of their own.
pub fn reinforce(field: &mut Field, formation: FormationId) {
    let stage = field.stage();
    let mut called = stage.platoons(formation).to_vec();
    called.retain(|id| *id != formation && stage.formation(*id).arrival == Arrival::Trigger);
    called.push(formation);
    bring_on(field, &called);
}

fn bring_on(field: &mut Field, formations: &[FormationId]) {
    let stage = field.stage();
    let mut come: Vec<_> =
        formations.iter().copied().filter(|id| !field.command.platoon(*id).arrived).collect();
    // A company's written orders go out first, so that a platoon's own take precedence.
    come.sort_by_key(|id| !stage.formation(*id).units.is_empty());
    for &id in &come {
        let formation = stage.formation(id);
        field.command.platoon_mut(id).arrived = true;
        if !formation.units.is_empty() {
            place(field, id, formation.at, formation.facing);
            entrench(field, id, formation.dug_in);
            if field.now() > Tick(0) {
                field
                    .log
                    .report(formation.side, Event::Reinforced { formation: id, at: formation.at.centre() });
            }
        }
        // A platoon that comes after its company has missed the company's orders.
        let gone_ahead = formation.parent.filter(|company| {
            formation.orders.is_empty() && field.command.platoon(*company).arrived && !come.contains(company)
        });
        let Formation { orders, patrol, .. } = stage.formation(gone_ahead.unwrap_or(id));
        if !orders.is_empty() {
            command::send_written(field, formation.side, Recipient::Formation(id), orders.clone(), *patrol);
        }
    }
}

/// Stands a platoon in its shape, with its first unit on `at`.
pub fn place(field: &mut Field, platoon: FormationId, at: Cell, facing: Bearing) {
    let stage = field.stage();
    let formation = stage.formation(platoon);
    let procedures = field.command.platoon(platoon).procedures;
    for unit in stage.units_of(platoon) {
        let unit = field.units.get_mut(unit);
        *unit.body =
            Body { status: Status::Active, at: at.centre(), heading: facing, turret: facing, ..*unit.body };
    }
    if formation.mounted && !field.command.preparations[formation.side].entrenched.contains(&platoon) {
        transport::board_at_once(field, platoon);
    }
    let standing: Vec<UnitId> =
        stage.units_of(platoon).filter(|unit| field.units.body(*unit).is_active()).collect();
    let nav = field.knowledge[formation.side].chart.nav().clone();
    let mut taken = Vec::new();
    for (rank, unit) in standing.into_iter().enumerate() {
        let wanted = at.centre() + slot(procedures.shape, rank, procedures.spacing).turned_to(facing);
        let cell = free_cell(&nav, at, wanted, stage.kind(unit).mobility(), &taken);
        taken.push(cell);
        field.units.get_mut(unit).body.at = cell.centre();
    }
    transport::follow_carriers(field, stage.units_of(platoon));
}

pub fn entrench(field: &mut Field, platoon: FormationId, dug_in: bool) {
    for unit in field.stage().units_of(platoon) {
        let digs = dug_in && !field.stage().kind(unit).flies() && field.units.body(unit).is_active();
        field.units.get_mut(unit).body.dug_in = if digs { 1.0 } else { 0.0 };
    }
}

/// The open cell nearest to `wanted`, by preference dry, empty and joined to `anchor`.
fn free_cell(nav: &NavMap, anchor: Cell, wanted: Point, mobility: Mobility, taken: &[Cell]) -> Cell {
    let map = nav.map();
    if taken.is_empty() && nav.passable(anchor, mobility) {
        return anchor;
    }
    let anchor = nav.nearest_passable(anchor, mobility, map.width().max(map.height())).unwrap_or(anchor);
    let wanted = map.clamp(wanted);
    let penalty = |cell: &Cell| {
        let wet = map.terrain(*cell) == Terrain::Water;
        let cut_off = !nav.line_clear(anchor.centre(), cell.centre(), mobility);
        let flaws = u8::from(taken.contains(cell)) * 6 + u8::from(wet) * 8 + u8::from(cut_off) * 3;
        (cell.centre() - wanted).length() + f32::from(flaws)
    };
    let mut open: Vec<(f32, Cell)> = map
        .around(wanted.cell(), 2)
        .chain(map.around(anchor, 2))
        .filter(|cell| nav.passable(*cell, mobility))
        .map(|cell| (penalty(&cell), cell))
        .collect();
    open.sort_by(|a, b| a.0.total_cmp(&b.0));
    let joined = |cell: &Cell| {
        nav.line_clear(anchor.centre(), cell.centre(), mobility) || nav.connected(anchor, *cell, mobility)
    };
    open.into_iter().map(|(_, cell)| cell).find(joined).unwrap_or(anchor)
}
