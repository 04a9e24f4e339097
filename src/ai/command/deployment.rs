//! Before the first tick: an attacker lines up, and a defender digs in, lays mines and registers targets.

use model::plan::{Duty, Stage};
use model::{FormationId, ObstacleKind, Order};
use terrain::{Cell, Class, Metres, Point};

use crate::estimate::force::{Arm, Platoon};
use crate::estimate::siting::as_hide;
use crate::estimate::turn::{Turn, step};
use crate::ground::study::{GroundStudy, in_sight};
use crate::ground::survey::KeyTerrain;
use crate::missions::arms::engineering;
use crate::missions::operation::Operation;

/// The orders, and the platoons as they will stand once those are obeyed.
pub fn deploy(turn: &Turn, operations: &[Operation]) -> (Vec<Order>, Vec<Platoon>) {
    let facing = |platoon: FormationId| turn.view.units_of(platoon)[0].heading;
    let lined_up = line_up(turn, operations).into_iter();
    let mut orders: Vec<Order> =
        lined_up.map(|(formation, at)| Order::Deploy { formation, at, facing: facing(formation) }).collect();
    orders.extend(prepare(turn, operations));
    let mut platoons = turn.platoons.to_vec();
    for platoon in &mut platoons {
        for order in &orders {
            match *order {
                Order::Deploy { formation, at, .. } if formation == platoon.id => platoon.at = at.centre(),
                Order::Entrench { formation, dug_in } if formation == platoon.id => platoon.dug_in = dug_in,
                _ => {}
            }
        }
    }
    (orders, platoons)
}

/// Orders that prepare the places which the side starts with.
fn prepare(turn: &Turn, operations: &[Operation]) -> Vec<Order> {
    let held = |operation: &&Operation| {
        operation.stage == Stage::Holding && turn.holder(&operation.place) == Some(turn.side)
    };
    let defences: Vec<&Operation> = operations.iter().filter(held).collect();
    let allowance = turn.view.allowance;
    let mut orders = Vec::new();

    let posts = defences.iter().flat_map(|operation| &operation.posts);
    let placed: Vec<_> = posts
        .filter(|(id, post)| {
            turn.is_in_zone(post.at)
                && turn.platoon(**id).is_some_and(|platoon| !platoon.dug_in || turn.may_set_down(platoon))
        })
        .collect();
    for (formation, post) in &placed {
        orders.push(Order::Deploy {
            formation: **formation,
            at: post.at,
            facing: post.at.centre().bearing_to(post.watching),
        });
    }
    let diggers = placed
        .iter()
        .filter(|(id, post)| {
            post.duty == Duty::Defend && turn.platoon(**id).is_some_and(|platoon| !platoon.dug_in)
        })
        .take(allowance.positions.into());
    orders.extend(diggers.map(|(formation, _)| Order::Entrench { formation: **formation, dug_in: true }));

    let mines_each = usize::from(allowance.obstacles) / defences.len().max(1);
    for operation in &defences {
        let field = minefield(turn, operation).take(mines_each);
        orders.extend(field.map(|at| Order::Lay { at, kind: Some(ObstacleKind::Mines) }));
    }
    orders.extend(engineering::prepare_bridges(
        turn,
        &defences.iter().map(|operation| &operation.place).collect::<Vec<_>>(),
    ));
    // Every place's best target comes before any place's second.
    let mut targets: Vec<Cell> = Vec::new();
    for rank in 0..4 {
        for target in defences.iter().filter_map(|operation| likely_targets(&operation.place).nth(rank)) {
            if !targets.contains(&target) && !turn.view.targets.contains(&target) {
                targets.push(target);
            }
        }
    }
    orders.extend(targets.into_iter().take(allowance.targets.into()).map(|at| Order::Register { at }));
    orders
}

fn likely_targets(place: &KeyTerrain) -> impl Iterator<Item = Cell> {
    place.crossing.into_iter().chain(place.approach.iter().copied().skip(2).step_by(2))
}

/// A belt across the approach, where most of the defenders can fire on whoever stops at it.
fn minefield<'a>(turn: &'a Turn, operation: &'a Operation) -> impl Iterator<Item = Cell> + 'a {
    const HALF_WIDTH: i32 = 40;
    let (map, place) = (&*turn.view.setting.map, &operation.place);
    let covered_by =
        |at: Point| operation.posts.values().filter(|post| in_sight(turn.view, post.at.centre(), at)).count();
    let sites = place
        .approach
        .iter()
        .take(4)
        .filter(|cell| turn.is_in_zone(**cell) && place.outside(cell.centre()).0 > 100.0);
    let middle = sites.map(|cell| cell.centre()).max_by_key(|at| covered_by(*at));
    let middle = middle.unwrap_or(step(place.centre(), place.front(), place.radius.0 + 150.0));
    let across = (middle - place.centre()).direction().right();
    // From the middle outwards, so that a small allowance still closes the road.
    let offsets = (0..2 * HALF_WIDTH).map(|n| if n % 2 == 0 { -n / 2 } else { n / 2 + 1 });
    let mut laid: Vec<Cell> = Vec::new();
    for cell in offsets.filter_map(|offset| map.cell_at(middle + across * (0.7 * offset as f32))) {
        let clear_of_own = operation.posts.values().all(|post| post.at.distance(cell).0 > 150.0);
        if turn.is_in_zone(cell)
            && clear_of_own
            && map.figures(cell).trafficability(Class::Wheeled, false) > 0.0
            && !laid.contains(&cell)
        {
            laid.push(cell);
        }
    }
    laid.into_iter()
}

/// Where to set down those who have yet to get to their objective, so that they need not cross the
/// front to do so, and the guns and headquarters, in dead ground.
fn line_up(turn: &Turn, operations: &[Operation]) -> Vec<(FormationId, Cell)> {
    let advancing = operations.iter().filter(|operation| turn.holder(&operation.place) != Some(turn.side));
    let mut placed: Vec<(FormationId, Cell)> = Vec::new();
    for (id, post) in advancing.flat_map(|operation| &operation.posts) {
        let Some(platoon) = turn.platoon(*id).filter(|platoon| !platoon.dug_in) else { continue };
        let (nav, mobility) = (&turn.view.nav, platoon.mover.mobility);
        let free = |cell: Cell| {
            let apart = placed.iter().all(|(_, other)| other.distance(cell).cells() > 3.0);
            turn.is_in_zone(cell) && apart && nav.connected(cell, post.at, mobility)
        };
        placed.extend(turn.best_start(platoon, post.at, free).map(|at| (*id, at)));
    }
    let ways_in = turn.places.iter().flat_map(|place| [Some(place.at), place.approach.get(2).copied()]);
    let mut watchers: Vec<Point> = ways_in.flatten().map(Cell::centre).collect();
    let in_the_rear = |platoon: &&Platoon| {
        platoon.arm > Arm::Scouts && !platoon.dug_in && turn.is_in_zone(platoon.at.cell())
    };
    for platoon in turn.platoons.iter().filter(in_the_rear) {
        watchers.sort_by_key(|at| at.distance(platoon.at).0 as u32);
        let mut reading =
            GroundStudy::new(turn.view, platoon.at, Metres(450.0), &watchers[..watchers.len().min(6)]);
        let spot = reading.take(platoon, |reading, spot| {
            as_hide(reading, spot, platoon.at) - 10.0 * f32::from(!turn.is_in_zone(spot.at))
        });
        placed.extend(spot.filter(|spot| turn.is_in_zone(spot.at)).map(|spot| (platoon.id, spot.at)));
    }
    placed
}
