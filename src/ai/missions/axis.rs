//! From which side a prepared position is attacked. Each way in is a whole plan, and is priced along its real routes.

use terrain::{Cell, Point};

use super::start_line;
use super::start_line::{DRIVE_THERE, FURTHEST, NEAREST, is_fenced_off, is_on_axis};
use crate::estimate::danger::WORTH_A_PLATOON;
use crate::estimate::force::{Platoon, centre_of_mass};
use crate::estimate::turn::{Turn, kilometres};
use crate::ground::study::{across_water, closeness};
use crate::ground::survey::{KeyTerrain, nearest_in};

/// The degrees off the position's front from which an attack is weighed.
const SIDES: [f32; 8] = [0.0, -45.0, 45.0, -90.0, 90.0, -125.0, 125.0, 180.0];
/// Its guns and its obstacles face this many degrees to either side of its front.
const FRONTAL_ARC: f32 = 70.0;
/// Another position that is further than this from the start line does not matter.
const OUT_OF_REACH: f32 = 3.0;

/// A position is beside another if it lies within this cosine of its flank.
const ABREAST: f32 = 0.5;

// What counts against a plan, in kilometres of road. The figures are fitted to attacks on axes drawn by lot.
/// Each kilometre of the drive to the start line.
const DRIVE: f32 = 0.6;
/// The root of the danger on the way to the start line, and of the whole cost of going in from it.
const DRIVE_DANGER: f32 = 0.55;
const GOING_IN: f32 = 1.9;
const FRONTAL: f32 = 3.0;
/// Coming from the side on which the next position lies, and each kilometre nearer to it that the start line is.
const BETWEEN_POSITIONS: f32 = 3.0;
const NEAR_ANOTHER: f32 = 3.3;
const WATER_IN_THE_ASSAULT: f32 = 1.3;
/// A position that is all woods and houses.
const CLOSE_COUNTRY: f32 = 9.0;

pub struct Axis {
    /// From the place towards the start line.
    pub direction: Point,
    /// In kilometres of road.
    pub cost: f32,
}

/// The best way to attack a place, or none if the enemy has had no time to prepare it.
pub fn best(turn: &Turn, place: &KeyTerrain, platoons: &[&Platoon], failed_from: &[Cell]) -> Option<Axis> {
    let enemy = Some(turn.side.enemy());
    let is_prepared = [turn.started_with(place), turn.holder(place)] == [enemy; 2];
    let leader = platoons.iter().max_by_key(|it| it.strength as u32).filter(|_| is_prepared)?;
    let middle = centre_of_mass(platoons.iter().map(|it| (it.at, it.strength)))?;
    let leader = &Platoon { at: middle, ..(*leader).clone() };
    let (map, zones) = (&*turn.view.setting.map, turn.view.setting.zones.iter());
    let own_zones = zones.filter(|zone| zone.side == turn.side).map(|zone| nearest_in(zone.area, place.at));
    let home = own_zones.min_by_key(|at| at.distance(place.centre()).0 as u32).unwrap_or(middle);
    let held = turn.view.setting.objectives.iter().zip(&turn.view.holders);
    let others = held.filter(|(it, holder)| **holder == enemy && it.at != place.at);
    let others = Vec::from_iter(others.map(|(it, _)| it.at.centre()));
    let [plain, wary] = [0.0, WORTH_A_PLATOON].map(|it| turn.approach(leader, place.centre(), FURTHEST, it));
    let mut spots = start_line::spots(turn, place, failed_from, None);
    spots.retain(|(cell, _)| {
        place.outside(cell.centre()) > NEAREST && !is_fenced_off(turn, &plain, middle, *cell)
    });
    let priced = |degrees: f32| {
        let direction = place.centre().bearing_to(home).turned(degrees).direction();
        let whole = |(cell, going_in): &(Cell, f32)| going_in + DRIVE_THERE * wary.cost(*cell);
        let on_it = spots.iter().filter(|(cell, _)| is_on_axis(place, direction, *cell));
        let &(start, going_in) = on_it.min_by(|a, b| whole(a).total_cmp(&whole(b)))?;
        let towards = |other: &Point| (*other - place.centre()).direction().dot(direction);
        let nearest = others.iter().map(|it| kilometres(*it, start.centre())).fold(OUT_OF_REACH, f32::min);
        let cost = DRIVE * plain.cost(start)
            + DRIVE_DANGER * (wary.cost(start) - plain.cost(start)).max(0.0).sqrt()
            + GOING_IN * going_in.sqrt()
            + FRONTAL * f32::from(degrees.abs() < FRONTAL_ARC)
            + BETWEEN_POSITIONS * (1.0 + others.iter().map(towards).fold(-1.0, f32::max))
            + NEAR_ANOTHER * (OUT_OF_REACH - nearest)
            + WATER_IN_THE_ASSAULT * f32::from(across_water(map, start.centre(), place.centre()))
            + CLOSE_COUNTRY * closeness(map, place.at, place.radius);
        Some(Axis { direction, cost })
    };
    // The way to the rear of a position that has neighbours on that side would lead through the enemy's line.
    let front = place.centre().bearing_to(home);
    let is_guarded = |hand: f32| {
        others
            .iter()
            .any(|it| (*it - place.centre()).direction().dot(front.turned(90.0 * hand).direction()) > ABREAST)
    };
    let is_behind_the_line = |degrees: &f32| {
        degrees.abs() > 90.0 && is_guarded(degrees.signum()) && (*degrees < 180.0 || is_guarded(-1.0))
    };
    SIDES
        .into_iter()
        .filter(|it| !is_behind_the_line(it))
        .filter_map(priced)
        .min_by(|a, b| a.cost.total_cmp(&b.cost))
}
