//! Choosing a firing position close by.

use model::odds::{ENEMY_EYE, is_hull_down};
use model::{ForceId, UnitId, is_wet, same_bank};
use terrain::{Bearing, Cell, Metres, Point};

use crate::context::{Forces, Troops};
use crate::movement::{self, Errand};

/// Cells from its place within which a unit looks for better ground.
const SEARCH: u16 = 3;
/// Ground that scores within this much of other ground is about as good.
const AS_GOOD: f32 = 0.6;
/// The fan of places, as turns from its facing and shares of its range, that a position should command.
const FIELD_OF_FIRE: [(f32, f32); 6] =
    [(0.0, 0.15), (0.0, 0.35), (0.0, 0.6), (-22.0, 0.3), (22.0, 0.3), (10.0, 0.5)];

/// Each unit picks the best ground near where it is going to stand, and will dig in there.
pub fn take_positions(forces: &mut Forces, units: &[UnitId]) {
    for id in units {
        let unit = forces.units.get(*id);
        if !unit.body.is_active() {
            continue;
        }
        let place = unit.drive.errand.as_ref().map_or(unit.body.at, |trip| trip.goal);
        let facing = unit.drive.face.unwrap_or(unit.body.heading);
        let taken = cells_taken(forces, *id, place);
        let best = best_near(forces, *id, place, &taken, |cell| fighting_value(forces, *id, cell, facing));
        forces.units.get_mut(*id).drive.defending = true;
        if let Some(cell) = best {
            if cell != forces.units.body(*id).at.cell() {
                movement::send(forces, *id, cell.centre(), Errand::Position);
            } else {
                forces.units.get_mut(*id).drive.errand = None;
            }
        }
    }
}

/// Clearly better ground close by for fighting an enemy on `bearing`, if there is any.
pub fn cover(forces: &Forces, id: UnitId, bearing: Bearing) -> Option<Point> {
    let at = forces.units.body(id).at;
    let taken = cells_taken(forces, id, at);
    let value = |cell| fighting_value(forces, id, cell, bearing);
    let best = best_near(forces, id, at, &taken, value)?;
    (value(best) > value(at.cell()) + AS_GOOD).then(|| best.centre())
}

fn best_near(
    forces: &Forces,
    id: UnitId,
    place: Point,
    taken: &[Cell],
    value: impl Fn(Cell) -> f32,
) -> Option<Cell> {
    let index = forces.index();
    let (nav, mobility) = (forces.knowledge[id.side()].obstacles.nav(), index.kind(id).mobility());
    let from = forces.units.body(id).at;
    let usable = |cell: &Cell| {
        let map = nav.map();
        let keeps_to_bank = is_wet(map, place.cell()) || same_bank(map, place, cell.centre());
        !is_wet(map, *cell)
            && keeps_to_bank
            && nav.passable(*cell, mobility)
            && !taken.contains(cell)
            && nav.line_clear(from, cell.centre(), mobility)
    };
    let scored = index.map().around(place.cell(), SEARCH).filter(usable);
    let scored = scored.map(|cell| (value(cell) - 0.08 * (cell.centre() - place).length(), cell));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cell)| cell)
}

/// Cover, concealment and a field of fire; for a vehicle, best of all one that hides its hull.
fn fighting_value(troops: &Troops, id: UnitId, cell: Cell, facing: Bearing) -> f32 {
    let index = troops.index();
    let (kind, ground, sight) = (index.kind(id), index.map().figures(cell), index.setting().sight());
    let range = index
        .weapons(id)
        .iter()
        .fold(600.0, |most: f32, weapon| most.max(index.rules()[*weapon].range.0.min(3000.0)));
    let commanded = FIELD_OF_FIRE.iter().map(|(turn, share)| {
        let enemy = index
            .map()
            .clamp(cell.centre() + facing.turned(*turn).direction() * Metres(range * share).cells());
        match sight.clear(cell, kind.height, enemy.cell(), ENEMY_EYE) {
            true if is_hull_down(sight, enemy, ENEMY_EYE, cell.centre(), kind) => 1.7,
            true => 1.0,
            false => 0.0,
        }
    });
    let view = commanded.sum::<f32>() / FIELD_OF_FIRE.len() as f32;
    let shelter = if kind.flies() { 0.0 } else { ground.cover + ground.concealment * 0.6 };
    shelter * if kind.on_foot() { 1.6 } else { 0.9 } + 2.0 * view.sqrt()
}

/// Another firing position near this one, nearly as good, and out of the way of whatever is aimed here.
pub fn next_position(forces: &Forces, id: UnitId, bearing: Bearing) -> Option<Point> {
    let at = forces.units.body(id).at;
    let mut taken = cells_taken(forces, id, at);
    taken.extend(forces.index().map().around(at.cell(), 1));
    let value = |cell| fighting_value(forces, id, cell, bearing);
    let best = best_near(forces, id, at, &taken, value)?;
    (value(best) > value(at.cell()) - AS_GOOD).then(|| best.centre())
}

fn cells_taken(troops: &Troops, id: UnitId, near: Point) -> Vec<Cell> {
    movement::places_taken(troops, id, near, |other| other != id).into_iter().map(Point::cell).collect()
}
