//! Turning, speeding up, giving way, and what a unit finds when it enters a cell.

use super::{Steer, errands};
use crate::nav::Mark;
use crate::scenario::{UnitId, UnitType};
use crate::sim::field::Field;
use crate::sim::unit::Body;
use crate::sim::{Activity, combat, ground, knowledge};
use crate::terrain::{CELL_METRES, Cell, Class, Metres, Point};

/// Metres a second, each second.
const ACCELERATION: f32 = 3.0;
const BRAKING: f32 = 4.0;
/// A vehicle closes no nearer than this to the one in front, in cells.
const HEADWAY: f32 = 0.5;
/// Half the width of the strip ahead that must be free, in cells.
const LANE: f32 = 0.2;
/// After this many seconds in a queue a vehicle squeezes past, so traffic never locks.
const PATIENCE: u16 = 8;

pub fn drive(mut field: Field) {
    for tag in &field.stage().tags {
        let unit = field.units.get(tag.id);
        if !unit.body.is_active() {
            continue;
        }
        let kind = &field.stage().rules()[tag.kind];
        let stopped = unit.condition.immobilised
            || (kind.on_foot() && unit.condition.is_pinned() && !unit.condition.routing);
        let on_errand = unit.drive.errand.is_some();
        let wanted = on_errand || unit.drive.steer.is_some();
        let steer = if on_errand { errands::pursue(&mut field, tag.id) } else { unit.drive.steer };
        let moved = match steer.filter(|_| !stopped) {
            Some(steer) => go(&mut field, tag.id, kind, steer),
            None => stand(&mut field, tag.id, kind),
        };
        if wanted {
            let mut unit = field.units.get_mut(tag.id);
            unit.drive.held_up = if moved { 0 } else { unit.drive.held_up.saturating_add(1) };
        }
    }
}

/// Degrees a second.
fn turn_rate(kind: &UnitType) -> f32 {
    match kind.class {
        Class::Foot => 180.0,
        Class::Wheeled => 35.0,
        Class::Tracked => 45.0,
        Class::Air => 60.0,
    }
}

fn stand(field: &mut Field, id: UnitId, kind: &UnitType) -> bool {
    let mut unit = field.units.get_mut(id);
    unit.body.speed = 0.0;
    if let Some(face) =
        unit.drive.face.filter(|face| *face != unit.body.heading && !unit.condition.immobilised)
    {
        let arrived = unit.body.heading.turn_to(face).abs() <= turn_rate(kind) * 0.5;
        unit.body.heading =
            if arrived { face } else { unit.body.heading.towards(face, turn_rate(kind) * 0.5) };
    }
    false
}

/// Moves a unit for one second, and says whether it made way.
fn go(field: &mut Field, id: UnitId, kind: &UnitType, steer: Steer) -> bool {
    let side = field.stage().tag(id).side;
    let (nav, mobility) = (field.knowledge[side].chart.nav(), kind.mobility());
    let (body, held_up) = (field.units.body(id), field.units.get(id).drive.held_up);
    let (swerve, headway) = traffic(field, id, &body, (steer.to - body.at).direction());
    let swerved = steer.to + swerve;
    let can_swerve = swerve != Point::ZERO
        && nav.map().cell_at(swerved).is_some()
        && nav.line_clear(body.at, swerved, mobility);
    let to = if can_swerve && steer.room > 0.8 { swerved } else { steer.to };
    let backwards = steer.reverse && !kind.on_foot();
    let wanted = if backwards { to.bearing_to(body.at) } else { body.at.bearing_to(to) };
    let heading = body.heading.towards(wanted, turn_rate(kind));
    let still_to_turn = heading.turn_to(wanted).abs();
    let direction = match (still_to_turn < 0.01, backwards) {
        (true, _) => (to - body.at).direction(),
        (false, true) => -heading.direction(),
        (false, false) => heading.direction(),
    };
    let cruise = steer.road_speed.min(kind.mover().road_speed) * nav.pace(body.at, direction, mobility);
    let room = steer.room.min(if held_up < PATIENCE { headway } else { f32::MAX }).max(0.0) * CELL_METRES;
    let most = room.min((to - body.at).length() * CELL_METRES).min((2.0 * BRAKING * room).sqrt());
    let gathered = body.speed.abs() + ACCELERATION * if kind.flies() { 2.5 } else { 1.0 };
    let mut speed = (cruise * (1.0 - still_to_turn / 60.0).max(0.0)).min(gathered).min(most);
    let mut next = body.at + direction * (speed / CELL_METRES);
    if nav.map().cell_at(next).is_none() || !nav.line_clear(body.at, next, mobility) {
        (speed, next) = (0.0, body.at);
    }
    let enters = next.cell() != body.at.cell() && !kind.flies();
    if enters && is_stopped_at(field, id, kind, next.cell()) {
        (speed, next) = (0.0, body.at);
    }
    let mut unit = field.units.get_mut(id);
    let turret = if unit.arms.aim.is_some() { body.turret } else { body.turret.towards(heading, 90.0) };
    let dug_in = if speed > 0.0 { 0.0 } else { body.dug_in };
    *unit.body =
        Body { at: next, heading, turret, speed: if backwards { -speed } else { speed }, dug_in, ..body };
    if headway < 0.05 && speed == 0.0 {
        unit.drive.activity = Activity::Queuing;
    }
    if enters && speed > 0.0 {
        enter(field, id, kind, next.cell());
    }
    speed > 0.05
}

/// How to swerve round friends ahead, and the cells of free road behind one that goes the same way.
fn traffic(field: &Field, id: UnitId, body: &Body, direction: Point) -> (Point, f32) {
    let stage = field.stage();
    let (mut swerve, mut headway) = (Point::ZERO, f32::MAX);
    for (other, presence) in field.nearby.within(stage.tag(id).side, body.at, Metres(42.0)) {
        let step = presence.at - body.at;
        let (ahead, right) = (step.dot(direction), step.dot(direction.right()));
        if other == id || ahead <= 0.0 || right.abs() > LANE * 1.5 {
            continue;
        }
        let (mine, theirs) = (stage.kind(id), stage.kind(other));
        if (mine.on_foot(), mine.flies()) != (theirs.on_foot(), theirs.flies()) {
            continue;
        }
        let unit = field.units.get(other);
        let same_way =
            unit.drive.steer.is_some_and(|steer| (steer.to - unit.body.at).direction().dot(direction) > 0.5);
        if same_way && right.abs() <= LANE {
            headway = headway.min(ahead - HEADWAY);
        } else if !same_way {
            // Oncoming traffic keeps to the right.
            swerve =
                direction.right() * if right > 0.05 && unit.drive.steer.is_none() { -0.45 } else { 0.45 };
        }
    }
    (swerve, headway)
}

/// Whether something that the side has not seen stops the unit at the edge of `cell`.
fn is_stopped_at(field: &mut Field, id: UnitId, kind: &UnitType, cell: Cell) -> bool {
    let stops = |mark: &Mark| match mark {
        Mark::Ditch => !kind.on_foot(),
        Mark::Wire => kind.class != Class::Tracked,
        _ => true,
    };
    let truth = field.ground.chart.nav();
    let found = [Mark::Ditch, Mark::Wire, Mark::BridgeDown]
        .into_iter()
        .find(|mark| truth.has_mark(cell, *mark) && stops(mark));
    found.inspect(|mark| knowledge::reveal(field, id, cell, *mark)).is_some()
}

fn enter(field: &mut Field, id: UnitId, kind: &UnitType, cell: Cell) {
    if kind.class == Class::Tracked && field.ground.chart.nav().has_mark(cell, Mark::Wire) {
        ground::alter(field, cell, Mark::Wire, false, Some(field.stage().tag(id).side));
    }
    if field.ground.chart.nav().has_mark(cell, Mark::Mines) {
        combat::risk_mines(field, id, cell);
    }
}
