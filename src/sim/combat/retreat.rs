//! Finding a way back. Every rout, withdrawal and backing off uses it, and it reads only what the side knows.

use model::odds::ENEMY_EYE;
use model::{Flood, ForceId, Objective, UnitId, is_wet};
use nav::{Mobility, NavMap};
use terrain::{Bearing, Cell, Metres, Point};

use crate::context::Forces;
use crate::movement;
use crate::unit::Incoming;

/// Seconds for which the direction of a shot is still worth fleeing from.
pub const RECENT: u32 = 60;
/// It flees from so many of the nearest contacts within this range.
const MOST_FEARED: usize = 6;
const FEARED_WITHIN: Metres = Metres(3000.0);
/// An unseen firer is taken to be this far off, unless a contact lies within so many degrees of his shot.
const GUESSED_RANGE: Metres = Metres(600.0);
const SAME_FIRER: f32 = 20.0;
/// Cells by which the way may close with the enemy, to get round a corner.
const LEEWAY: f32 = 1.5;
/// It keeps this far outside an exit, which leaves room for the wings of a platoon.
const OFF_EXITS: Metres = Metres(90.0);
/// The most places that are checked for being out of sight.
const MOST_CHECKED: usize = 64;
/// Places whose dangers differ by less than this many losses a second are as safe as each other. The view of the
/// enemy who has fired counts for so many times that.
const AS_SAFE: f32 = 0.01;
const FIRER: u32 = 5;

/// What a unit runs from, as far as it can tell: the most pressing first, and never none.
pub fn dangers(forces: &Forces, id: UnitId, incoming: Option<Incoming>) -> Vec<Point> {
    let (index, at) = (forces.index(), forces.units.body(id).at);
    let contacts = forces.knowledge[id.side()].contacts_near(at, FEARED_WITHIN);
    let mut dangers: Vec<Point> = contacts.map(|contact| contact.at).collect();
    // Contacts come in the order of the enemy's ids, which must decide nothing.
    dangers.sort_by_key(|danger| (danger.distance(at).0 as u32, danger.cell()));
    dangers.truncate(MOST_FEARED);
    let towards = |bearing: Bearing| at + bearing.direction() * GUESSED_RANGE.cells();
    if let Some(shot) = incoming.and_then(Incoming::bearing) {
        let firer =
            dangers.iter().position(|danger| shot.turn_to(at.bearing_to(*danger)).abs() <= SAME_FIRER);
        let firer = firer.map_or(towards(shot), |place| dangers.remove(place));
        dangers.insert(0, firer);
    } else if dangers.is_empty() {
        // With nothing else to go by, safety lies where it came from.
        let (start, facing) = forces.formations.start_of(index, index.info(id).platoon);
        let left_behind = start.centre().distance(at).0 > GUESSED_RANGE.0 / 2.0;
        dangers.push(towards(if left_behind { start.centre().bearing_to(at) } else { facing }));
    }
    dangers
}

/// The corners of a way to the best place within `distance`: further from the dangers, and as safe as can be.
pub fn way_back(
    forces: &Forces,
    id: UnitId,
    mobility: Mobility,
    dangers: &[Point],
    distance: Metres,
) -> Option<Vec<Point>> {
    way_back_within(forces, id, mobility, dangers, distance, |_| true)
}

/// The same over ground that is `allowed`. Neither leads into an exit, since nobody leaves the battle unbidden.
pub fn way_back_within(
    forces: &Forces,
    id: UnitId,
    mobility: Mobility,
    dangers: &[Point],
    distance: Metres,
    allowed: impl Fn(Cell) -> bool,
) -> Option<Vec<Point>> {
    let index = forces.index();
    let (kind, at, map) = (index.kind(id), forces.units.body(id).at, index.map());
    let nav = forces.knowledge[id.side()].obstacles.nav();
    let clearance =
        |point: Point| dangers.iter().map(|danger| (*danger - point).length()).fold(f32::MAX, f32::min);
    let (here, reach) = (clearance(at), distance.cells());
    let is_outside = outside_exits(forces, id);
    let is_open = |cell: Cell| allowed(cell) && is_outside(cell);
    let flood = Flood::from(nav, at.cell(), mobility, reach, |cell| {
        clearance(cell.centre()) >= here - LEEWAY && is_open(cell)
    });

    let taken = movement::places_taken(forces, id, at, |other| other != id);
    let is_refuge = |cell: Cell| {
        let dry = kind.flies() || !is_wet(map, cell);
        dry && nav.passable(cell, mobility) && taken.iter().all(|place| place.cell() != cell)
    };
    let plain = |&(cell, time): &(Cell, f32)| {
        let gain = clearance(cell.centre()) - here;
        let hiding = if kind.flies() { 0.0 } else { map.figures(cell).concealment };
        (gain >= 0.5 && is_refuge(cell)).then_some((cell, (gain - 0.15 * time) / reach + 0.5 * hiding))
    };
    let mut places: Vec<(Cell, f32)> = flood.reached.iter().filter_map(plain).collect();
    places.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Whoever has just fired may be in nobody's picture yet.
    let firer_sees = |cell: Cell| {
        index.setting().sight().clear(map.clamp(dangers[0]).cell(), ENEMY_EYE, cell, kind.height)
    };
    let sample = places.iter().step_by(places.len().div_ceil(MOST_CHECKED).max(1)).map(|(cell, _)| *cell);
    let sample: Vec<Cell> = sample.collect();
    let losses = forces.danger(id.side()).at_each(index.info(id).kind, &sample);
    let danger = |(cell, losses): &(Cell, f32)| {
        ((losses / AS_SAFE) as u32).saturating_add(FIRER * u32::from(firer_sees(*cell)))
    };
    let (goal, _) = sample.into_iter().zip(losses).min_by_key(danger)?;
    Some(corners(nav, &flood, (at, goal), mobility, is_open))
}

/// The corners of a way round any exit to a place near by. None if there is no exit near, or no such way.
pub fn way_round_exits(forces: &Forces, id: UnitId, goal: Point) -> Option<Vec<Point>> {
    let (at, mobility) = (forces.units.body(id).at, forces.index().kind(id).mobility());
    let (nav, reach) = (forces.knowledge[id.side()].obstacles.nav(), 2.0 * (goal - at).length() + 2.0);
    let is_near = |it: &Objective| {
        it.exit_for == Some(id.side()) && it.at.centre().distance(at).cells() < reach + it.radius.cells()
    };
    forces.index().setting().objectives.iter().find(|it| is_near(it))?;
    let is_outside = outside_exits(forces, id);
    let is_open = |cell: Cell| is_outside(cell) || cell.centre().distance(goal) < Metres(OFF_EXITS.0 / 2.0);
    let flood = Flood::from(nav, at.cell(), mobility, reach, is_open);
    flood.reached.iter().find(|(cell, _)| *cell == goal.cell())?;
    Some(corners(nav, &flood, (at, goal.cell()), mobility, is_open).into_iter().chain([goal]).collect())
}

/// Whether a cell is clear of the unit's exits, or no nearer to them than the unit is.
fn outside_exits<'a>(forces: &'a Forces, id: UnitId) -> impl Fn(Cell) -> bool + 'a {
    let (at, objectives) = (forces.units.body(id).at, &forces.index().setting().objectives);
    let exits = Vec::from_iter(objectives.iter().filter(|it| it.exit_for == Some(id.side())));
    move |cell| {
        let margin =
            |exit: &Objective| (exit.radius.0 + OFF_EXITS.0).min(exit.at.centre().distance(at).0 - 1.0);
        exits.iter().all(|exit| exit.at.distance(cell).0 > margin(exit))
    }
}

fn corners(
    nav: &NavMap,
    flood: &Flood,
    (at, goal): (Point, Cell),
    mobility: Mobility,
    is_open: impl Fn(Cell) -> bool + Copy,
) -> Vec<Point> {
    let mut corners = Vec::new();
    let (mut from, mut last) = (at, at);
    for next in flood.path_to(goal).into_iter().map(Cell::centre) {
        let is_clear =
            nav.line_clear(from, next, mobility) && from.cell().line_to(next.cell()).skip(1).all(is_open);
        if last != from && !is_clear {
            corners.push(last);
            from = last;
        }
        last = next;
    }
    corners.push(last);
    corners
}
