//! Work that a march halts for: dropping a bridge, laying one, and rearming.

use model::{
    Activity, Crossing, Event, Refusal, Role, Status, Task, Tick, UnitId, bridge_meant, is_wet, same_bank,
};
use nav::Mark;
use terrain::{Metres, Point};

use super::errands::{self, Errand};
use super::march::{March, MarchPhase};
use crate::context::{Battlefield, Forces};
use crate::stores::Loads;
use crate::{ground, supply, transport};

/// How near the bridge's end engineers must be to work on it.
const AT_THE_BRIDGE: Metres = Metres(75.0);
/// Seconds for which work waits for those who are to do it.
const LONGEST_IDLE: u32 = 600;
/// A march that is to rearm drives up to a supply vehicle that has moved this far.
const SUPPLY_IN_REACH: Metres = Metres(500.0);

pub enum WorkState {
    UnderWay,
    Done,
    Failed,
}

pub fn activity(task: Task) -> Activity {
    match task {
        Task::Breach => Activity::Breaching,
        Task::Demolish => Activity::Demolishing,
        Task::LayBridge => Activity::LayingBridge,
        Task::Rearm => Activity::Rearming,
        _ => Activity::Waiting,
    }
}

/// How long the work at the waypoint takes, if there is any.
pub fn seconds_for(forces: &Forces, march: &March) -> Option<f32> {
    let (index, waypoint) = (forces.index(), &march.waypoints[0]);
    let figures = index.figures();
    let lands = || {
        march.units().any(|unit| index.kind(unit).flies() && !transport::passengers(forces, unit).is_empty())
    };
    match waypoint.task {
        Task::Demolish => Some(figures.engineers.demolish),
        Task::LayBridge => (!is_bridged(forces, march)).then_some(figures.engineers.lay_bridge),
        Task::Rearm => Some(0.0),
        task => (task.dismounts() && lands()).then_some(figures.transport.landing),
    }
}

/// Someone else may have got there first.
fn is_bridged(forces: &Forces, march: &March) -> bool {
    let (nav, gap) = (forces.knowledge[march.side].obstacles.nav(), march.waypoints[0].to);
    nav.has_mark(gap, Mark::LaidBridge) && !nav.has_mark(gap, Mark::BridgeDown)
}

/// One second of work that is due to end at `until`.
pub fn go_on(
    field: &mut Battlefield,
    loads: &mut Loads,
    march: &mut March,
    until: Tick,
    idle: u32,
) -> WorkState {
    let (index, task) = (field.index(), march.waypoints[0].task);
    if task == Task::Rearm {
        return rearm(field, loads, march, idle);
    }
    if matches!(task, Task::Demolish | Task::LayBridge) {
        let can_do = |unit: &UnitId| {
            if task == Task::Demolish {
                index.kind(*unit).role == Role::Engineer
            } else {
                loads.of(*unit).bridge
            }
        };
        let crew: Vec<UnitId> = march.units().filter(can_do).collect();
        if !mans_the_bridge(field, march, &crew) {
            if crew.is_empty() || idle >= LONGEST_IDLE {
                field.fail(
                    march.formation,
                    if task == Task::Demolish {
                        "no engineers are at the bridge, so it stands"
                    } else {
                        "it has no bridge layer at the bank"
                    },
                );
                return WorkState::Failed;
            }
            march.phase = MarchPhase::Working { until: until + 1, idle: idle + 1 };
            return WorkState::UnderWay;
        }
        if field.now() >= until && task == Task::LayBridge {
            return lay_bridge(field, loads, march, &crew);
        }
        if field.now() >= until {
            let Some(bridge) =
                bridge_meant(field.knowledge[march.side].obstacles.nav(), march.waypoints[0].to)
            else {
                field.fail(march.formation, Refusal::NoBridge(march.waypoints[0].to));
                return WorkState::Failed;
            };
            ground::drop_bridge(field, bridge, Some(march.side));
        }
    }
    if field.now() >= until { WorkState::Done } else { WorkState::UnderWay }
}

/// Whether any of the crew is at the bridge and can work. If not, the nearest of the rest is called up: only one, so
/// that two do not stand in one place.
fn mans_the_bridge(forces: &mut Forces, march: &March, crew: &[UnitId]) -> bool {
    let goal = march.goal();
    let away = |id: &UnitId| forces.units.body(*id).at.distance(goal);
    let (there, behind): (Vec<UnitId>, Vec<UnitId>) = crew.iter().partition(|id| away(id) <= AT_THE_BRIDGE);
    let is_pinned = |id: &UnitId| forces.units.get(*id).condition.is_pinned(forces.index());
    if !there.iter().all(is_pinned) {
        return true;
    }
    let readiness =
        |id: &UnitId| (is_pinned(id) || forces.units.get(*id).condition.immobilised, away(id).0 as u32);
    if let Some(id) = behind.into_iter().min_by_key(readiness) {
        let short = goal + (forces.units.body(id).at - goal).direction() * (AT_THE_BRIDGE.cells() * 0.8);
        let nav = forces.knowledge[march.side].obstacles.nav();
        let is_clear = nav.line_clear(goal, short, forces.index().kind(id).mobility());
        call_up(forces, id, if is_clear { short } else { goal });
    }
    false
}

fn call_up(forces: &mut Forces, id: UnitId, to: Point) {
    let mover = if let Status::Aboard(carrier) = forces.units.body(id).status { carrier } else { id };
    if forces.units.get(mover).drive.errand.is_none() {
        errands::send(forces, mover, to, Errand::Position);
    }
}

fn lay_bridge(field: &mut Battlefield, loads: &mut Loads, march: &March, crew: &[UnitId]) -> WorkState {
    if is_bridged(field, march) {
        return WorkState::Done;
    }
    let (nav, gap) = (field.knowledge[march.side].obstacles.nav(), march.waypoints[0].to);
    let crossing = |layer: UnitId| {
        let kind = field.index().kind(layer);
        let ways = Crossing::all(nav, gap, kind.span, kind.mobility()).into_iter();
        ways.filter(|way| way.near_bank.centre().distance(march.goal()) <= AT_THE_BRIDGE)
            .min_by_key(|way| way.near_bank.centre().distance(march.goal()).0 as u32)
    };
    let nearest_first = crew.iter().filter_map(|layer| Some((*layer, crossing(*layer)?)));
    let Some((layer, crossing)) =
        nearest_first.min_by_key(|(layer, _)| field.units.body(*layer).at.distance(march.goal()).0 as u32)
    else {
        field.fail(march.formation, Refusal::NoGap(gap));
        return WorkState::Failed;
    };
    loads.spend(layer, |stores| stores.bridge = false);
    for cell in crossing.deck {
        Crossing::SPANS
            .into_iter()
            .for_each(|mark| ground::alter(field, cell, mark, false, Some(march.side)));
        ground::alter(field, cell, Mark::LaidBridge, true, Some(march.side));
    }
    field.log.report(march.side, Event::BridgeLaid { formation: march.formation, at: gap });
    WorkState::Done
}

fn rearm(forces: &mut Forces, loads: &Loads, march: &mut March, idle: u32) -> WorkState {
    let wanting: Vec<UnitId> = march.units().filter(|unit| !supply::is_full(forces, *unit)).collect();
    if wanting.is_empty() {
        return WorkState::Done;
    }
    let (map, goal) = (forces.index().map(), march.goal());
    let supplier = supply::stocked(forces, loads, march.side)
        .into_iter()
        .map(|id| forces.units.body(id).at)
        .filter(|at| [goal, *at].iter().any(|end| is_wet(map, end.cell())) || same_bank(map, goal, *at))
        .min_by_key(|at| at.distance(goal).0 as u32);
    let Some(supplier) =
        supplier.filter(|at| at.distance(march.goal()) <= SUPPLY_IN_REACH && idle < LONGEST_IDLE)
    else {
        // It goes on with what it has.
        forces.fail(march.formation, "no supply vehicle here has anything left for it");
        return WorkState::Done;
    };
    let range = Metres(forces.index().figures().supply.range);
    let mut served = false;
    for id in wanting {
        let at = forces.units.body(id).at;
        if at.distance(supplier) <= range {
            served = true;
        } else {
            call_up(forces, id, supplier + (at - supplier).direction() * (range.cells() * 0.7));
        }
    }
    march.phase = MarchPhase::Working { until: forces.now(), idle: idle + u32::from(!served) };
    WorkState::UnderWay
}
