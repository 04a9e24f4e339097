//! Smoke on whoever overlooks a march or an assault.

use std::collections::BTreeMap;

use model::plan::Stage;
use model::{BatteryView, CloudKind, Order, PlannedFire, Shell, Silhouette, Threat, Wait, silhouette};
use terrain::{Metres, Point};

use super::batteries::{lead_time, reaches};
use crate::estimate::danger::{PLATOON, PLATOON_FIRE, is_in_position};
use crate::estimate::force::{Arm, Platoon};
use crate::estimate::turn::{Turn, step};
use crate::missions::operation::Operation;

/// Metres before them that it is aimed.
const IN_FRONT: f32 = 50.0;
/// A platoon's way is looked along at these distances, which it will cover while the smoke lies.
const AHEAD: [f32; 5] = [200.0, 450.0, 700.0, 950.0, 1200.0];
/// The most screens that one battery keeps up.
const MOST_EACH: usize = 3;
/// Enemies this near each other are one group, and are blinded by one volley.
const TOGETHER: Metres = Metres(170.0);
/// The share of its points that a platoon is taken to bring to bear, at a usual range.
const AT_USUAL_RANGE: f32 = 0.3;
/// How far it screens positions in which the enemy is only expected.
const ONLY_EXPECTED: f32 = 0.8;
/// Within this of its own troops it lets the smoke clear, to fight.
const UNMASKS: Metres = Metres(1600.0);

/// Orders for one volley each, which interrupt any shelling.
pub fn lay(turn: &Turn, batteries: &[&BatteryView], operations: &[Operation], orders: &mut Vec<Order>) {
    let rules = &turn.view.setting.rules;
    let screens = |battery: &BatteryView| {
        battery
            .missions()
            .filter(|mission| mission.shell == Shell::Smoke)
            .map(|mission| mission.at.centre())
            .collect::<Vec<_>>()
    };
    let mut able: Vec<(&BatteryView, Vec<Point>)> = batteries
        .iter()
        .filter(|it| rules[it.weapon].fires(Shell::Smoke) && it.guns > 0)
        .map(|it| (*it, screens(it)))
        .collect();
    // Smoke falls to the lightest tubes, whose shells would do least.
    able.sort_by_key(|(battery, _)| rules[battery.weapon].blast.0 as u32);
    for at in wanted(turn, operations).into_iter().filter(|_| !able.is_empty()).collect::<Vec<_>>() {
        if able.iter().flat_map(|(_, aimed)| aimed).any(|aim| aim.distance(at) < TOGETHER) {
            continue;
        }
        let free = |(battery, aimed): &&mut (&BatteryView, Vec<Point>)| {
            aimed.len() < MOST_EACH.min(battery.volleys_left.into()) && reaches(turn, battery, at)
        };
        let Some((battery, aimed)) = able.iter_mut().find(free) else { continue };
        let lasts = |cloud: &&model::Cloud| {
            cloud.kind == CloudKind::Smoke
                && cloud.until.since(turn.view.tick) > lead_time(turn, battery) + turn.doctrine.turn_seconds
        };
        if turn.view.clouds.iter().filter(lasts).any(|cloud| cloud.at.distance(at) < cloud.radius) {
            continue;
        }
        aimed.push(at);
        let mission = PlannedFire {
            at: turn.view.setting.map.clamp(at).cell(),
            shell: Shell::Smoke,
            volleys: 1,
            wait: Some(Wait::Seconds(0)),
            ..PlannedFire::default()
        };
        orders.push(Order::PlanFire { battery: battery.battery, mission });
    }
}

/// Where smoke is worth laying, the best first.
fn wanted(turn: &Turn, operations: &[Operation]) -> Vec<Point> {
    let ways: Vec<(&Platoon, Vec<Point>)> = turn
        .platoons
        .iter()
        .filter(|platoon| {
            platoon.arm.fights() && platoon.arm != Arm::Helicopters || platoon.arm == Arm::Bridging
        })
        .filter_map(|platoon| Some((platoon, way_ahead(turn, platoon, operations)?)))
        .collect();
    if ways.is_empty() {
        return Vec::new();
    }
    let weights = turn.weights();
    // For each enemy: the points that he brings to bear on the ways, and the sum of the directions in which he does.
    let mut overlooking: BTreeMap<Threat, (f32, Point)> = BTreeMap::new();
    for at in ways.iter().flat_map(|(_, way)| way) {
        for (threat, kills) in turn.danger().overlooking(at.cell()) {
            let flies = silhouette(&turn.view.setting.rules, threat.identity) == Some(Silhouette::Helicopter);
            let belief = if is_in_position(threat) { 1.0 } else { ONLY_EXPECTED };
            if threat.is_halted() && !flies {
                let (worth, towards) = overlooking.entry(*threat).or_default();
                *worth += belief * kills / PLATOON_FIRE * PLATOON * AT_USUAL_RANGE / AHEAD.len() as f32;
                *towards += (*at - threat.at.centre()).direction();
            }
        }
    }
    let mut aims: Vec<(f32, Point)> = overlooking
        .into_iter()
        .map(|(threat, (worth, towards))| (worth, step(threat.at.centre(), towards.direction(), IN_FRONT)))
        .collect();
    aims.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut screens: Vec<(f32, Point)> = Vec::new();
    for (worth, at) in aims.into_iter().filter(|(worth, _)| *worth > 0.0) {
        match screens.iter_mut().find(|(_, screen)| screen.distance(at) < TOGETHER) {
            Some((sum, screen)) => (*sum, *screen) = (*sum + worth, screen.lerp(at, worth / (*sum + worth))),
            None => screens.push((worth, at)),
        }
    }
    let closing = |at: Point| ways.iter().any(|(platoon, _)| platoon.at.distance(at) < UNMASKS);
    screens.retain(|(worth, at)| *worth > weights.worth_screening && !closing(*at));
    screens.sort_by(|a, b| b.0.total_cmp(&a.0));
    screens.into_iter().map(|(_, at)| at).collect()
}

/// Points on the way that a platoon is marching, or by which it is about to assault.
fn way_ahead(turn: &Turn, platoon: &Platoon, operations: &[Operation]) -> Option<Vec<Point>> {
    let march = turn.view.marches.iter().find(|march| march.formation == platoon.id);
    let line: Vec<Point> = match march {
        Some(march) => {
            let unplanned =
                march.waypoints.iter().skip(march.legs.len()).map(|waypoint| waypoint.to.centre());
            march.legs_ahead().flat_map(|(route, _)| route).chain(unplanned).collect()
        }
        None => {
            let waits = |operation: &&Operation| {
                operation.stage == Stage::Softening
                    && operation
                        .posts
                        .get(&platoon.id)
                        .is_some_and(|post| post.duty == model::plan::Duty::Assemble)
            };
            vec![operations.iter().find(waits)?.place.centre()]
        }
    };
    let at_distance = |mut metres: f32| {
        let mut from = platoon.at;
        for &to in &line {
            if metres <= from.distance(to).0 {
                return Some(step(from, (to - from).direction(), metres));
            }
            (metres, from) = (metres - from.distance(to).0, to);
        }
        None
    };
    // A bridge layer stands on the bank for as long as the smoke lies.
    Some(
        AHEAD
            .into_iter()
            .filter_map(|metres| {
                at_distance(metres).or(line.last().copied().filter(|_| platoon.arm == Arm::Bridging))
            })
            .collect(),
    )
}
