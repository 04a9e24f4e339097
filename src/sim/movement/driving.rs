//! Turning, speeding up and slowing down, and what a unit finds when it enters a cell.

use model::{Activity, ForceId, UnitId, UnitType, can_drive};
use nav::{Mark, NavMap};
use terrain::{Bearing, CELL_METRES, Cell, Class, Point};

use super::traffic::{self, PARKED_AFTER};
use super::{Steer, errands};
use crate::context::{Battlefield, ForcesParam, HarmParam, Troops};
use crate::unit::Body;
use crate::{combat, ground, knowledge};

/// Metres a second, each second.
const ACCELERATION: f32 = 2.5;
const BRAKING: f32 = 4.0;
/// A vehicle that still has this many degrees to turn makes no way.
const PIVOT: f32 = 70.0;
/// Metres a second at which wheels shunt round, because they cannot turn on the spot.
const SHUNTING: f32 = 2.0;

pub fn drive(forces: ForcesParam, harm: HarmParam) {
    let mut field = forces.with(harm);
    for info in field.index().infos.iter() {
        let unit = field.units.get(info.id);
        let on_errand = unit.drive.errand.is_some();
        let wanted = on_errand || unit.drive.steer.is_some();
        let at_rest = unit.body.speed == 0.0 && unit.drive.way == Point::ZERO;
        if !unit.body.is_active()
            || !wanted && at_rest && unit.drive.face.is_none_or(|face| face == unit.body.heading)
        {
            continue;
        }
        let kind = &field.index().rules()[info.kind];
        let stopped = unit.condition.immobilised
            || !unit.condition.is_ready() && !unit.condition.routing
            || (kind.on_foot() && unit.condition.is_pinned(field.index()) && !unit.condition.routing);
        let steer = if on_errand { errands::pursue(&mut field, info.id) } else { unit.drive.steer };
        match steer.filter(|_| !stopped) {
            Some(steer) => go(&mut field, info.id, kind, &steer),
            None => stand(&mut field, info.id, kind, wanted),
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

fn stand(troops: &mut Troops, id: UnitId, kind: &UnitType, held_up: bool) {
    let unit = troops.units.get_mut(id);
    (unit.body.speed, unit.drive.way, unit.drive.behind_stranger) = (0.0, Point::ZERO, false);
    unit.drive.held_up = unit.drive.held_up.saturating_add(held_up.into());
    if let Some(face) = unit.drive.face.filter(|_| !unit.condition.immobilised) {
        let arrived = unit.body.heading.turn_to(face).abs() <= turn_rate(kind) * 0.5;
        unit.body.heading =
            if arrived { face } else { unit.body.heading.towards(face, turn_rate(kind) * 0.5) };
    }
}

/// One second's travel.
struct Stride {
    to: Point,
    heading: Bearing,
    /// Metres a second; below zero in reverse.
    speed: f32,
}

fn go(field: &mut Battlefield, id: UnitId, kind: &UnitType, steer: &Steer) {
    let nav = field.knowledge[id.side()].obstacles.nav();
    let body = field.units.body(id);
    let way = (steer.to - body.at).direction();
    let (swerve, allowed, behind_stranger) = traffic::look(field, id, body.at, way, steer);
    let to = swerve.right().and_then(|right| pull_over(nav, kind, body.at, steer, right)).unwrap_or(steer.to);
    let stride = stride(nav, kind, &body, &Steer { to, ..*steer }, allowed);
    let enters = stride.to.cell() != body.at.cell() && !kind.flies();
    let truth = field.ground.obstacles.nav();
    // A stride into a diagonal neighbour may well go round the corner of an obstacle.
    let meets_something =
        enters && !truth.line_clear_but_for(Mark::Mines, body.at, stride.to, kind.mobility());
    let blocked = !can_drive(nav, body.at, stride.to, kind.mobility())
        || meets_something && is_stopped(field, id, kind, body.at.cell(), stride.to.cell());
    let unit = field.units.get_mut(id);
    unit.body.heading = stride.heading;
    if unit.arms.aim.is_none() {
        unit.body.turret = body.turret.towards(stride.heading, 90.0);
    }
    // A blocked unit's place is not written back: an optimised build by Rust 1.95 can lose its `y` that way.
    if !blocked {
        unit.body.at = stride.to;
    }
    let speed = if blocked { 0.0 } else { stride.speed };
    (unit.body.speed, unit.body.dug_in) = (speed, if speed == 0.0 { body.dug_in } else { 0.0 });
    let drive = unit.drive;
    drive.held_up = if speed.abs() > 0.02 { 0 } else { drive.held_up.saturating_add(1) };
    (drive.swerve, drive.way) = (swerve, if drive.held_up < PARKED_AFTER { way } else { Point::ZERO });
    drive.behind_stranger = behind_stranger;
    if allowed < 0.5 && drive.march.is_some() {
        drive.activity = Activity::Queuing;
    }
    if speed != 0.0 {
        unit.arms.fired_here = 0;
    }
    if enters && speed != 0.0 {
        enter(field, id, kind, stride.to.cell());
    }
}

/// A point a little way ahead and to the side, if there is room for that.
fn pull_over(nav: &NavMap, kind: &UnitType, at: Point, steer: &Steer, right: f32) -> Option<Point> {
    let (gap, way) = ((steer.to - at).length(), (steer.to - at).direction());
    let to = at + way * gap.min(1.5) + way.right() * right;
    let back = to.lerp(steer.to, (1.0 / gap).min(1.0));
    (gap > 0.6 && nav.line_clear(at, to, kind.mobility()) && nav.line_clear(to, back, kind.mobility()))
        .then_some(to)
}

/// A unit turns as far as it can, and then moves the way it faces.
fn stride(nav: &NavMap, kind: &UnitType, body: &Body, steer: &Steer, allowed: f32) -> Stride {
    let sense = if steer.reverse && !kind.on_foot() { -1.0 } else { 1.0 };
    let (step, was) = (steer.to - body.at, body.speed * sense);
    let metres = step.length() * CELL_METRES;
    let wanted = if metres > 0.0 { (step * sense).bearing() } else { body.heading };
    let turn = body.heading.turn_to(wanted);
    let still_to_turn = (turn.abs() - turn_rate(kind)).max(0.0);
    let heading =
        if still_to_turn == 0.0 { wanted } else { body.heading.turned(turn_rate(kind).copysign(turn)) };
    let direction = if still_to_turn == 0.0 { step.direction() } else { heading.direction() * sense };

    let power = if kind.flies() { 3.0 } else { 1.0 };
    let room = steer.room.max(0.0) * CELL_METRES;
    let cruise = steer.speed.min(steer.road_speed * nav.pace(body.at, direction, kind.mobility()));
    let eased = (cruise * (1.0 - still_to_turn / PIVOT))
        .clamp(was - BRAKING * power * 1.5, was + ACCELERATION * power);
    let mut speed = eased.min((2.0 * BRAKING * power * room).sqrt()).min(metres).min(allowed).max(0.0);
    // A helicopter that turned more widely than this would circle its place for ever.
    if still_to_turn > 0.0 && kind.flies() {
        speed = speed.min(metres * turn_rate(kind).to_radians() / 3.0);
    }
    if still_to_turn > 0.0 && kind.class == Class::Wheeled && speed < SHUNTING && metres > 10.0 {
        let ahead =
            nav.line_clear(body.at, body.at + direction * (SHUNTING * 2.0 / CELL_METRES), kind.mobility());
        speed = if ahead && still_to_turn < 90.0 { SHUNTING } else { -SHUNTING };
    }
    // Some ways are only as wide as a corner, and a turn that crept off the line would lose it every time.
    let creeps = still_to_turn > 0.0 && speed != 0.0 && was.abs() <= SHUNTING;
    if creeps && !nav.line_clear(body.at + direction * (speed / CELL_METRES), steer.to, kind.mobility()) {
        speed = 0.0;
    }
    let arrives = still_to_turn == 0.0 && speed == metres;
    Stride {
        to: if arrives { steer.to } else { body.at + direction * (speed / CELL_METRES) },
        heading,
        speed: speed * sense,
    }
}

/// Whether something that the side has not seen stops the unit as it leaves one cell for the next.
pub fn is_stopped(field: &mut Battlefield, id: UnitId, kind: &UnitType, from: Cell, to: Cell) -> bool {
    let stops = |mark: &Mark| match mark {
        Mark::Ditch => !kind.on_foot(),
        Mark::Wire => kind.class != Class::Tracked,
        _ => true,
    };
    let truth = field.ground.obstacles.nav();
    let mark = |cell: Cell| {
        let marks = [Mark::Ditch, Mark::Wire, Mark::BridgeDown];
        Some((cell, marks.into_iter().find(|mark| truth.has_mark(cell, *mark) && stops(mark))?))
    };
    let passed = [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)]
        .into_iter()
        .filter(|cell| *cell != from || from == to);
    let found = passed.filter(|cell| !truth.passable(*cell, kind.mobility())).find_map(mark);
    found.inspect(|(cell, mark)| knowledge::reveal(field, id, *cell, *mark)).is_some()
}

fn enter(field: &mut Battlefield, id: UnitId, kind: &UnitType, cell: Cell) {
    if kind.class == Class::Tracked && field.ground.obstacles.nav().has_mark(cell, Mark::Wire) {
        ground::alter(field, cell, Mark::Wire, false, Some(id.side()));
    }
    if field.ground.obstacles.nav().has_mark(cell, Mark::Mines) {
        combat::risk_mines(field, id, cell);
    }
}
