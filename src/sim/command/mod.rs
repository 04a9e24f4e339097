//! Orders on their way from a commander to the units.

mod checks;
mod delay;
mod demolitions;
mod deployment;
mod fire_control;
mod formations;
mod round_trips;

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use serde::{Deserialize, Serialize};

use crate::context::{Battlefield, Forces, ForcesParam, HarmParam, Troops};
use crate::stores::Loads;
use crate::support::{Batteries, Clouds};

pub use checks::{check_form, require};
pub use delay::{link, radio};
pub use demolitions::{charges_minded, forget_fallen_charges};
pub use formations::{FormationState, Formations};

use model::{Event, Order, PlannedFire, Recipient, Refusal, SideId, Tick, UnitId, Wait, Waypoint};

use super::scenario_index::ScenarioIndex;
use super::{movement, support};

/// The orders that are still on their way.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct OrderQueue {
    /// In the order in which they were sent.
    pub pending: Vec<PendingOrder>,
    /// The go signals that each side has given so far.
    pub signals: [BTreeSet<u8>; 2],
}

/// A chain of waypoints that has not reached its recipient yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct PendingOrder {
    pub side: SideId,
    pub who: Recipient,
    pub waypoints: Vec<Waypoint>,
    pub patrol: bool,
    pub due: Tick,
    /// Those that have been halted since it was sent, or that have orders of their own.
    excused: BTreeSet<UnitId>,
}

impl PendingOrder {
    fn new(side: SideId, who: Recipient, waypoints: Vec<Waypoint>, patrol: bool, due: Tick) -> PendingOrder {
        PendingOrder { side, who, waypoints, patrol, due, excused: BTreeSet::new() }
    }

    /// Those that will obey it.
    pub fn units(&self, index: &ScenarioIndex) -> Vec<UnitId> {
        let mut units = index.addressees(&self.who);
        units.retain(|unit| !self.excused.contains(unit));
        units
    }
}

/// What orders change besides the forces and the ground.
#[derive(SystemParam)]
pub struct OrdersParam<'w, 's> {
    pub queue: ResMut<'w, OrderQueue>,
    batteries: ResMut<'w, Batteries>,
    clouds: ResMut<'w, Clouds>,
    fire: fire_control::FireOrders<'w, 's>,
    loads: Loads<'w, 's>,
}

/// An order from outside the battle.
pub fn receive(
    In((side, order)): In<(SideId, Order)>,
    forces: ForcesParam,
    harm: HarmParam,
    mut orders: OrdersParam,
) -> Option<Refusal> {
    accept(&mut forces.with(harm), &mut orders, side, order).err()
}

/// Every order passes through here.
pub fn accept(
    field: &mut Battlefield,
    orders: &mut OrdersParam,
    side: SideId,
    order: Order,
) -> Result<(), Refusal> {
    checks::check(field, &orders.loads, side, &order)?;
    let queue = &mut *orders.queue;
    match order {
        Order::Move { who, waypoints } => send(field, queue, side, who, waypoints, false),
        Order::Patrol { who, waypoints } => send(field, queue, side, who, waypoints, true),
        Order::Halt { who } => {
            recall(field, queue, &who);
            let (index, halted) = (field.index(), field.index().addressees(&who));
            for sent in queue.pending.iter_mut().filter(|sent| sent.side == side) {
                let units = sent.units(index).into_iter();
                sent.excused.extend(units.filter(|unit| halted.binary_search(unit).is_ok()));
            }
            let heeding: Vec<UnitId> =
                halted.into_iter().filter(|unit| checks::obeys(field, *unit)).collect();
            movement::halt(field, &heeding);
        }
        Order::Recall { who } => {
            let on_their_way = queue.pending.len();
            recall(field, queue, &who);
            require(queue.pending.len() < on_their_way, Refusal::AlreadyReceived)?
        }
        Order::Attach { formation, parent } => {
            let index = field.index();
            field.formations.attach(index, formation, parent)?
        }
        Order::Draw(drawing) => field.formations.draw(side, drawing)?,
        Order::Erase(drawing) => field.formations.erase(side, &drawing)?,
        Order::Assign { battery, role } => orders.batteries.own(side, battery)?.role = role,
        Order::Mission(mission) => {
            let index = field.index();
            field.formations.give(index, mission)
        }
        Order::TakeBack { formation } => {
            let index = field.index();
            field.formations.take_back(index, formation)
        }
        Order::Report { formation, progress } => {
            let at = field.centre(formation).ok_or(Refusal::NobodyLeft)?;
            field.log.report(side, Event::Reported { formation, at, progress });
        }
        Order::Procedures { formation, procedures } => {
            for id in field.index().with_subordinates(formation) {
                field.formations.get_mut(*id).procedures = procedures;
            }
        }
        Order::Drills { formation, drills } => {
            for id in field.index().with_subordinates(formation) {
                let procedures = &mut field.formations.get_mut(*id).procedures;
                *procedures = drills.over(*procedures);
            }
        }
        Order::Target { who, contact } => fire_control::target(field, &mut orders.fire, side, &who, contact)?,
        Order::AreaFire { who, at, seconds } => {
            fire_control::area_fire(field, &mut orders.fire, &who, at, seconds)?
        }
        Order::CoverArc { formation, arc } => fire_control::cover_arc(field, formation, arc),
        Order::PopSmoke { who } => fire_control::pop_smoke(field, &mut orders.clouds, &who)?,
        Order::Face { who, facing } => fire_control::face(field, &who, facing)?,
        Order::Go { signal } => {
            let dispatched = queue.pending.iter_mut().filter(|dispatch| dispatch.side == side);
            dispatched.for_each(|dispatch| movement::release(&mut dispatch.waypoints, signal));
            field.marches.signal(side, signal);
            queue.signals[side].insert(signal);
            orders.batteries.signal(side, signal, field.now());
            demolitions::signal(field, side, signal);
        }
        Order::BreakOff => field.scoreboard.gave_up[side] = true,
        Order::Surrender => field.scoreboard.surrendered[side] = true,
        Order::Truce { offered } => field.scoreboard.truce[side] = offered,
        Order::Lift { carriers, passengers, to, path } => {
            let waypoints = round_trips::lift(field, carriers, passengers, to, path)?;
            accept(field, orders, side, Order::Move { who: Recipient::Formation(carriers), waypoints })?;
            // Routed squads take no orders, and are left behind.
            _ = accept(field, orders, side, Order::Halt { who: Recipient::Formation(passengers) });
        }
        Order::Rearm { who } => {
            let waypoints = round_trips::rearm(field, &orders.loads, side, &who)?;
            accept(field, orders, side, Order::Move { who, waypoints })?;
        }
        Order::FireMission { battery, at, shell, volleys } => {
            let guns = orders.batteries.own(side, battery)?;
            guns.start(support::call(
                field,
                guns,
                PlannedFire { at, shell, volleys, ..PlannedFire::default() },
            )?);
        }
        Order::PlanFire { battery, mission } => {
            let guns = orders.batteries.own(side, battery)?;
            guns.enqueue(support::call(field, guns, mission)?)?;
        }
        Order::CounterBattery { battery, target, volleys } => {
            let guns = orders.batteries.own(side, battery)?;
            guns.enqueue(support::call_on_guns(field, guns, target, volleys)?)?;
        }
        Order::CancelFire { battery, number } => orders.batteries.own(side, battery)?.cancel(number)?,
        Order::CeaseFire { battery } => orders.batteries.own(side, battery)?.mission = None,
        Order::Suspect { at, marked } => {
            let (setting, now) = (field.index().setting(), field.now());
            field.knowledge[side].suspicions.mark(setting, at, marked, now)?;
            field.knowledge[side].new_threat = Some(now);
        }
        Order::Blow { at } => demolitions::blow(field, side, at)?,
        Order::PrepareDemolition { at, prepared, signal } => {
            demolitions::prepare(field, side, at, prepared, signal)?
        }
        Order::LayLine { from, to, kind } => deployment::lay_line(field, side, from, to, kind)?,
        Order::Deploy { formation, at, facing } => deployment::deploy(field, side, formation, at, facing)?,
        Order::Entrench { formation, dug_in } => deployment::entrench(field, side, formation, dug_in)?,
        Order::Lay { at, kind } => deployment::lay(field, side, at, kind)?,
        Order::Register { at } => deployment::register(field, side, at)?,
    }
    Ok(())
}

/// An order from a trigger. It has heard every signal so far, a fire mission waits its turn, and the side is
/// told if it cannot be carried out.
pub fn accept_scripted(field: &mut Battlefield, orders: &mut OrdersParam, side: SideId, mut order: Order) {
    match &mut order {
        Order::PlanFire { battery, mission } => {
            let battery = *battery;
            mission.wait.take_if(
                |wait| matches!(wait, Wait::Signal(signal) if orders.queue.signals[side].contains(signal)),
            );
            if let Err(refusal) = accept(field, orders, side, order) {
                field.fail_mission(side, battery, refusal);
            }
        }
        Order::Move { who, waypoints } => {
            orders.queue.signals[side].iter().for_each(|signal| movement::release(waypoints, *signal));
            let (index, formation) = (field.index(), field.index().reports_as(who));
            field.formations.take_back(index, formation);
            if let Err(refusal) = accept(field, orders, side, order) {
                field.fail(formation, refusal);
            }
        }
        // The others are a signal and a mission, which are never refused.
        _ => _ = accept(field, orders, side, order),
    }
}

/// For a scenario's written orders, which were given before the battle: they need no time to arrive, and
/// have heard every signal since.
pub fn send_written(
    troops: &Troops,
    queue: &mut OrderQueue,
    side: SideId,
    who: Recipient,
    mut waypoints: Vec<Waypoint>,
    patrol: bool,
    excused: BTreeSet<UnitId>,
) {
    queue.signals[side].iter().for_each(|signal| movement::release(&mut waypoints, *signal));
    queue.pending.push(PendingOrder { side, who, waypoints, patrol, due: troops.now(), excused });
}

fn send(
    forces: &Forces,
    queue: &mut OrderQueue,
    side: SideId,
    who: Recipient,
    waypoints: Vec<Waypoint>,
    patrol: bool,
) {
    let next = waypoints.first();
    let on_its_way = queue.pending.iter().find(|sent| sent.who == who && sent.waypoints.first() == next);
    let due = match on_its_way {
        Some(sent) => sent.due,
        None if !patrol && forces.marches.next_waypoint(&who) == next => forces.now(),
        None => forces.now() + delay::to_reach(forces, &who),
    };
    recall(forces, queue, &who);
    // An earlier order to a larger body must not arrive after this one, and undo it.
    let index = forces.index();
    let units = index.addressees(&who);
    let overlaps = |sent: &&PendingOrder| {
        sent.side == side
            && sent.due > due
            && index.addressees(&sent.who).iter().any(|unit| units.binary_search(unit).is_ok())
    };
    let due = queue.pending.iter().filter(overlaps).map(|sent| sent.due).fold(due, Tick::max);
    queue.pending.push(PendingOrder::new(side, who, waypoints, patrol, due));
}

/// Drops the orders on their way to these units and to no others.
fn recall(troops: &Troops, queue: &mut OrderQueue, who: &Recipient) {
    let index = troops.index();
    let units = index.addressees(who);
    let among = |unit| units.binary_search(&unit).is_ok();
    queue.pending.retain(|sent| match &sent.who {
        Recipient::Formation(formation) => !index.units_of(*formation).all(among),
        Recipient::Units(some) => !some.iter().copied().all(among),
    });
}

pub fn deliver(forces: ForcesParam, mut queue: ResMut<OrderQueue>) {
    let forces = &mut forces.fetch();
    let (index, now) = (forces.index(), forces.now());
    for sent in queue.pending.extract_if(.., |order| order.due <= now) {
        let mut units = sent.units(index);
        let addressed = !units.is_empty();
        units.retain(|unit| {
            forces.units.body(*unit).status.is_alive() && !forces.units.get(*unit).condition.immobilised
        });
        if addressed && units.is_empty() {
            forces.fail(index.reports_as(&sent.who), Refusal::NobodyLeft);
        }
        for platoon in units.chunk_by(|a, b| index.info(*a).platoon == index.info(*b).platoon) {
            if !platoon.iter().any(|unit| checks::obeys(forces, *unit)) {
                forces.fail(index.info(platoon[0]).platoon, Refusal::Broken);
            }
        }
        units.retain(|unit| checks::obeys(forces, *unit));
        let motive = if sent.patrol { movement::Motive::Patrol(Vec::new()) } else { movement::Motive::Order };
        movement::begin(forces, sent.who, units, sent.waypoints, motive);
    }
}
