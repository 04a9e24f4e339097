//! Where people live: the sites of villages, and their streets and houses.

use rand::RngExt;

use super::names::Names;
use super::river::Crossing;
use super::roads::{CLEARANCE, Node, Roads, pave};
use super::{Dice, River, any_cell, steepness};
use crate::terrain::{LineKind, Map, Place, Point, Terrain};

/// The fewest cells between two villages.
const SPACING: f32 = 58.0;
const CELLS_A_VILLAGE: usize = 8500;

pub struct Village {
    pub node: Node,
    pub at: Point,
    /// In cells.
    pub radius: f32,
}

/// The first is the town at a bridge. The rest take low, level ground.
pub fn site(map: &Map, roads: &Roads, crossings: &[Crossing], dice: &mut Dice) -> Vec<Village> {
    let shorter_side = f32::from(map.width().min(map.height()));
    let mut villages: Vec<Village> = Vec::new();
    let bridges: Vec<&Crossing> = crossings.iter().filter(|crossing| crossing.is_bridge).collect();
    if let Some(bridge) = bridges.get(bridges.len() / 2) {
        let side = usize::from(dice.random::<bool>());
        let radius = (shorter_side / 9.0).clamp(4.0, 15.0);
        let inland = Point::new(radius * [-0.6, 0.6][side], 0.0);
        let node = Some(roads.node(roads.place(bridge.ends[side]) + inland))
            .filter(|node| roads.bank(*node).is_some());
        let node = node.unwrap_or(bridge.ends[side]);
        villages.push(Village { node, at: roads.place(node), radius });
    }
    let spacing = SPACING.min(shorter_side * 0.45);
    for _ in 0..map.cell_count() / CELLS_A_VILLAGE + 2 {
        let is_free = |node: &Node| {
            let at = roads.place(*node);
            let off_edge =
                at.x.min(at.y).min(f32::from(map.width()) - at.x).min(f32::from(map.height()) - at.y);
            let is_apart = || villages.iter().all(|other| (other.at - at).length() > spacing);
            off_edge > spacing * 0.2 && roads.bank(*node).is_some() && is_apart()
        };
        let hardship = |node: &Node| {
            let cell = roads.place(*node).cell();
            steepness(map, cell) * 700.0 + map.elevation(cell).0
        };
        let sites = (0..60).map(|_| roads.node(any_cell(map, dice).centre())).filter(is_free).take(4);
        if let Some(node) = sites.min_by(|a, b| hardship(a).total_cmp(&hardship(b))) {
            let size: f32 = dice.random();
            let radius = (4.5 + 7.5 * size * size).min(shorter_side / 8.0);
            villages.push(Village { node, at: roads.place(node), radius });
        }
    }
    villages
}

pub fn build(map: &mut Map, roads: &Roads, river: &River, villages: &[Village], dice: &mut Dice) {
    let mut names = Names::default();
    for village in villages {
        let mut corners: Vec<Point> =
            roads.roads_near(village.node, village.radius as u16).map(|(_, at)| at).collect();
        for _ in 0..(village.radius * village.radius * 0.6) as usize {
            let start = corners[dice.random_range(0..corners.len() as u32) as usize];
            corners.extend(add_street(map, river, village, start, dice));
        }
        add_houses(map, village, dice);
        map.features.places.push(Place { name: names.coin(dice), at: village.at.cell() });
    }
}

/// Tries a side street at right angles to the road at `start`, and returns places where others may
/// branch from it. It runs until it meets another street or leaves the village.
fn add_street(map: &mut Map, river: &River, village: &Village, start: Point, dice: &mut Dice) -> Vec<Point> {
    let is_road = |point: Point| map.cell_at(point).is_some_and(|cell| map.terrain(cell) == Terrain::Road);
    let way = road_direction(map, start).right() * if dice.random() { 1.0 } else { -1.0 };
    let mut points = vec![start];
    for step in 1..dice.random_range(6..11u8) {
        let next = start + way * f32::from(step);
        let is_inside = (next - village.at).length() < village.radius && map.clamp(next) == next;
        if !is_inside || river.distance(next) < CLEARANCE {
            break;
        }
        points.push(next);
        if step > 1 && is_road(next) {
            break;
        }
    }
    // There must be room for a row of houses on each side.
    let flanks = [-2.4, -1.4, 1.4, 2.4].map(|cells| way.right() * cells);
    let is_cramped = |point: &Point| flanks.iter().any(|flank| is_road(*point + *flank));
    if points.len() < 5 || points[2..points.len() - 2].iter().any(is_cramped) {
        return Vec::new();
    }
    let end = points[points.len() - 1];
    pave(map, LineKind::Road, vec![start, end]);
    vec![points[4], end]
}

/// The way that the road runs at a point, from the lie of the road cells around it.
fn road_direction(map: &Map, at: Point) -> Point {
    let paved = map.around(at.cell(), 2).filter(|cell| map.terrain(*cell).is_paved());
    // Doubling each angle makes opposite ways add up.
    let doubled = paved
        .map(|cell| cell.centre() - at)
        .map(|to| Point::new(to.x * to.x - to.y * to.y, 2.0 * to.x * to.y));
    let (sin, cos) =
        Point::mean(doubled).map_or((0.0, 1.0), |sum| libm::sincosf(libm::atan2f(sum.y, sum.x) / 2.0));
    Point::new(cos, sin)
}

/// Houses line the streets, thinning towards the edge, with a second row in the middle.
fn add_houses(map: &mut Map, village: &Village, dice: &mut Dice) {
    let reach = village.radius * 1.35;
    for cell in map.around(village.at.cell(), reach as u16) {
        let has =
            |reach: u16, terrain: Terrain| map.around(cell, reach).any(|near| map.terrain(near) == terrain);
        let crowding = 1.0 - super::ramp((cell.centre() - village.at).length(), reach * 0.4, reach);
        let chance = match () {
            () if map.terrain(cell) != Terrain::Open || has(1, Terrain::Water) => 0.0,
            () if has(1, Terrain::Road) => 0.8 * crowding,
            () if has(2, Terrain::Road) => 0.3 * crowding * crowding,
            () => 0.0,
        };
        if dice.random::<f32>() < chance {
            map.set_terrain(cell, Terrain::Building);
        }
    }
}
