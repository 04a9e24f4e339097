//! Bridges to lay, to prepare and to blow, and mines to lay during the battle.

use model::plan::{Duty, Stage};
use model::{Activity, Crossing, Demolition, Order, Silhouette, Status, UnitView};
use nav::Mark;
use terrain::{Cell, Metres, Point, Terrain};

use crate::estimate::danger::WORTH_A_PLATOON;
use crate::estimate::force::{Platoon, centre_of_mass};
use crate::estimate::turn::{Turn, kilometres, step};
use crate::ground::study::{across_water, cells_between};
use crate::ground::survey::KeyTerrain;
use crate::missions::operation::Operation;
use crate::tasks::post::Post;

/// How far up and down the river a crossing site is looked for.
const RIVER_SEARCH: Metres = Metres(1800.0);
/// A bridge layer sets out when the force is this near its start line or the river.
const WITH_THE_FORCE: Metres = Metres(1200.0);
/// Laying a bridge in the enemy's view is like driving through it this many times.
const AT_WORK: f32 = 60.0;
/// A bridge this near a place is part of its defence, and two this near each other are one.
const IN_FRONT: Metres = Metres(2500.0);
const ONE_BRIDGE: Metres = Metres(200.0);
/// A bridge is blown when the enemy is this near it; or this near, if no friend is left on his side.
const LAST_MOMENT: Metres = Metres(450.0);
const GOOD_TIME: Metres = Metres(1300.0);
/// Mines are laid this far before a place, while no enemy is nearer than this.
const MINES_AHEAD: f32 = 550.0;
const UNDISTURBED: Metres = Metres(2500.0);

/// Where to span a river that lies between an attack and its place.
pub fn bridge(turn: &Turn, layers: &Platoon, operation: &Operation) -> Option<Post> {
    let (view, place, map) = (turn.view, &operation.place, &*turn.view.setting.map);
    let layer = view
        .units_of(layers.id)
        .iter()
        .find(|unit| is_steady(unit) && unit.stores.is_some_and(|stores| stores.bridge))?;
    let force =
        centre_of_mass(operation.platoons(turn).iter().map(|platoon| (platoon.at, platoon.strength)))?;
    let river =
        cells_between(map, force, place.centre()).find(|cell| map.terrain(*cell) == Terrain::Water)?;
    let laid = view.marks.iter().any(|(cell, mark)| {
        *mark == Mark::LaidBridge
            && !view.nav.has_mark(*cell, Mark::BridgeDown)
            && cell.distance(river) < RIVER_SEARCH
    });
    // A bridge layer does not lead.
    let forming_up = operation.posts.values().filter(|post| post.duty == Duty::Assemble);
    let start_line = Point::mean(forming_up.map(|post| post.at.centre())).unwrap_or(force);
    let covered =
        force.distance(start_line) < WITH_THE_FORCE || force.distance(river.centre()) < WITH_THE_FORCE;
    let is_awaited = operation.platoons(turn).iter().any(|platoon| platoon.no_route);
    if laid || !(covered || is_awaited) || turn.holder(place) == Some(turn.side) {
        return None;
    }
    let (span, mobility, detour) =
        (view.setting.rules[layer.kind].span, layers.mover.mobility, WORTH_A_PLATOON);
    let drive = turn.approach(layers, river.centre(), RIVER_SEARCH, detour);
    let water = turn
        .square(river.centre(), RIVER_SEARCH)
        .cells()
        .filter(|cell| map.terrain(*cell) == Terrain::Water || view.nav.has_mark(*cell, Mark::BridgeDown));
    let ways = water.flat_map(|gap| Crossing::all(&view.nav, gap, span, mobility));
    let leads_on = |way: &Crossing| {
        !across_water(map, way.far_bank.centre(), place.centre()) && map.figures(way.far_bank).tracked > 0.0
    };
    let cost = |way: &Crossing| {
        drive.cost(way.near_bank)
            + AT_WORK * detour * turn.hazard_at(way.near_bank.centre())
            + kilometres(way.far_bank.centre(), place.centre())
            + kilometres(start_line, way.near_bank.centre())
    };
    let from = view.nav.start_for(layers.at.cell(), mobility);
    let mut ways: Vec<(f32, Crossing)> = ways.filter(leads_on).map(|way| (cost(&way), way)).collect();
    ways.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (_, way) = ways.into_iter().find(|(_, way)| view.nav.connected(from, way.near_bank, mobility))?;
    Some(Post::new(
        Duty::Bridge,
        way.deck[0],
        way.near_bank.centre(),
        format!("bridges the river below {}", place.name),
    ))
}

/// A line across the approach to a place that is held, while the enemy is still far off.
pub fn mines(turn: &Turn, layers: &Platoon, operation: &Operation) -> Option<Post> {
    let (map, place) = (&turn.view.setting.map, &operation.place);
    let stock: u16 = turn
        .view
        .units_of(layers.id)
        .iter()
        .filter(|unit| is_steady(unit))
        .filter_map(|unit| unit.stores)
        .map(|stores| stores.mines)
        .fold(0, u16::saturating_add);
    let middle = step(place.centre(), place.front(), place.radius.0 + MINES_AHEAD);
    let holds = operation.stage == Stage::Holding && turn.holder(place) == Some(turn.side);
    if stock == 0 || !holds || turn.intel.near(middle, UNDISTURBED).next().is_some() {
        return None;
    }
    let half = place.front().right() * (f32::from(stock.min(40)) / 2.0);
    let (start, end) = (map.clamp(middle - half), map.clamp(middle + half).cell());
    let mined = cells_between(map, start, end.centre()).any(|cell| turn.view.nav.has_mark(cell, Mark::Mines));
    (!mined).then(|| Post::new(Duty::Mine, end, start, format!("mines the approach to {}", place.name)))
}

/// Charges on the bridges before the places that it holds, the nearest first.
pub fn prepare_bridges(turn: &Turn, places: &[&KeyTerrain]) -> Vec<Order> {
    let map = &*turn.view.setting.map;
    let mut bridges: Vec<(u32, Cell)> = Vec::new();
    for place in places {
        let in_front = |cell: &Cell| {
            map.terrain(*cell) == Terrain::Bridge && (cell.centre() - place.centre()).dot(place.front()) > 0.0
        };
        bridges.extend(
            turn.square(place.centre(), IN_FRONT)
                .cells()
                .filter(in_front)
                .map(|cell| (cell.distance(place.at).0 as u32, cell)),
        );
    }
    bridges.sort_unstable();
    let mut prepared: Vec<Cell> = turn.view.demolitions.iter().map(|demolition| demolition.at).collect();
    let earlier = prepared.len();
    for (_, cell) in bridges {
        if prepared.iter().all(|other| other.distance(cell) > ONE_BRIDGE) {
            prepared.push(cell);
        }
    }
    prepared
        .into_iter()
        .skip(earlier)
        .take(turn.view.allowance.demolitions.into())
        .map(|at| Order::PrepareDemolition { at, prepared: true, signal: None })
        .collect()
}

pub fn blow_bridges<'a>(turn: &'a Turn) -> impl Iterator<Item = Order> + 'a {
    let due = |demolition: &&Demolition| {
        let bridge = demolition.at.centre();
        let nearest = |within| {
            turn.intel
                .near(bridge, within)
                .filter(|enemy| enemy.in_sight && enemy.silhouette != Some(Silhouette::Helicopter))
                .map(|enemy| enemy.at)
                .next()
        };
        let friends_beyond = |enemy: Point| {
            turn.view.units.iter().any(|unit| {
                unit.status.is_alive()
                    && unit.at.distance(bridge) < IN_FRONT
                    && !across_water(&turn.view.setting.map, unit.at, enemy)
            })
        };
        // A charge that waits for a signal is somebody else's to time.
        demolition.signal.is_none()
            && is_manned(turn, demolition)
            && (nearest(LAST_MOMENT).is_some()
                || nearest(GOOD_TIME).is_some_and(|enemy| !friends_beyond(enemy)))
    };
    turn.view.demolitions.iter().filter(due).map(|demolition| Order::Blow { at: demolition.at })
}

pub fn is_manned(turn: &Turn, demolition: &Demolition) -> bool {
    let (view, setting) = (turn.view, &turn.view.setting);
    view.units.iter().any(|unit| {
        let steady = is_steady(unit)
            && unit.suppression <= setting.figures.morale.pinned_above
            && !setting.rules[unit.kind].flies();
        steady
            && demolition.party.is_none_or(|party| view.is_within(unit.platoon, party))
            && unit.at.distance(demolition.at.centre()).0 <= setting.figures.engineers.firing_range
    })
}

fn is_steady(unit: &UnitView) -> bool {
    unit.status == Status::Active && unit.activity != Activity::Routing
}
