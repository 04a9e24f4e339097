//! Orders on their way from a commander to the units.

mod checks;
mod delay;
mod deployment;

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub use checks::check_form;
pub use delay::{link, radio};
pub use deployment::Preparations;

use super::field::Field;
use super::stage::Stage;
use super::{Refusal, movement, support};
use crate::scenario::{FormationId, Order, Procedures, Recipient, SideId, Tick, UnitId, Waypoint};

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Command {
    /// One for each formation, companies too.
    pub platoons: Vec<Platoon>,
    /// In the order in which they were sent.
    pub dispatches: Vec<Dispatch>,
    pub preparations: [Preparations; 2],
    /// The go signals that each side has given so far.
    signals: [BTreeSet<u8>; 2],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Platoon {
    pub procedures: Procedures,
    pub arrived: bool,
    /// It has withdrawn for its losses once, and now stays where it is told.
    pub withdrawn: bool,
}

/// A chain of waypoints that has not reached its recipient yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dispatch {
    pub side: SideId,
    pub who: Recipient,
    pub waypoints: Vec<Waypoint>,
    pub patrol: bool,
    pub due: Tick,
    /// Those that have been halted since it was sent.
    excused: BTreeSet<UnitId>,
}

impl Dispatch {
    fn new(side: SideId, who: Recipient, waypoints: Vec<Waypoint>, patrol: bool, due: Tick) -> Dispatch {
        Dispatch { side, who, waypoints, patrol, due, excused: BTreeSet::new() }
    }

    /// Those that will obey it.
    pub fn units(&self, stage: &Stage) -> Vec<UnitId> {
        let mut units = stage.addressees(&self.who);
        units.retain(|unit| !self.excused.contains(unit));
        units
    }
}

impl Command {
    pub fn new(stage: &Stage) -> Command {
        let formations = stage.scenario.formations.iter();
        Command {
            platoons: formations
                .map(|f| Platoon { procedures: f.procedures, arrived: false, withdrawn: false })
                .collect(),
            dispatches: Vec::new(),
            preparations: Default::default(),
            signals: Default::default(),
        }
    }

    pub fn platoon(&self, id: FormationId) -> &Platoon {
        &self.platoons[id.index()]
    }

    pub fn platoon_mut(&mut self, id: FormationId) -> &mut Platoon {
        &mut self.platoons[id.index()]
    }
}

/// The one door through which every order passes.
pub fn accept(field: &mut Field, side: SideId, order: Order) -> Result<(), Refusal> {
    checks::check(field, side, &order)?;
    match order {
        Order::Move { who, waypoints } => send(field, side, who, waypoints, false),
        Order::Patrol { who, waypoints } => send(field, side, who, waypoints, true),
        Order::Halt { who } => {
            recall(field, &who);
            let (stage, halted) = (field.stage(), field.stage().addressees(&who));
            for sent in field.command.dispatches.iter_mut().filter(|sent| sent.side == side) {
                let units = sent.units(stage).into_iter();
                sent.excused.extend(units.filter(|unit| halted.binary_search(unit).is_ok()));
            }
            movement::halt(field, &halted);
        }
        Order::Procedures { formation, procedures } => {
            for id in field.stage().platoons(formation).iter().chain([&formation]) {
                field.command.platoon_mut(*id).procedures = procedures;
            }
        }
        Order::Go { signal } => {
            let dispatched = field.command.dispatches.iter_mut().filter(|dispatch| dispatch.side == side);
            dispatched.for_each(|dispatch| movement::release(&mut dispatch.waypoints, signal));
            field.marches.signal(side, signal);
            field.command.signals[side].insert(signal);
        }
        Order::FireMission { battery, at, shell, volleys } => {
            support::call(field, side, battery, at, shell, volleys)?
        }
        Order::CeaseFire { battery } => support::cease(field, side, battery)?,
        Order::Deploy { formation, at, facing } => deployment::deploy(field, side, formation, at, facing)?,
        Order::Entrench { formation, dug_in } => deployment::entrench(field, side, formation, dug_in)?,
        Order::Lay { at, kind } => deployment::lay(field, side, at, kind)?,
        Order::Register { at } => deployment::register(field, side, at)?,
    }
    Ok(())
}

/// For a scenario's written orders, which were given before the battle: they need no time to arrive, and
/// have heard every signal since.
pub fn send_written(
    field: &mut Field,
    side: SideId,
    who: Recipient,
    mut waypoints: Vec<Waypoint>,
    patrol: bool,
) {
    field.command.signals[side].iter().for_each(|signal| movement::release(&mut waypoints, *signal));
    let due = field.now();
    field.command.dispatches.push(Dispatch::new(side, who, waypoints, patrol, due));
}

fn send(field: &mut Field, side: SideId, who: Recipient, waypoints: Vec<Waypoint>, patrol: bool) {
    let next = waypoints.first();
    let on_its_way =
        field.command.dispatches.iter().find(|sent| sent.who == who && sent.waypoints.first() == next);
    let due = match on_its_way {
        Some(sent) => sent.due,
        None if !patrol && field.marches.next_waypoint(&who) == next => field.now(),
        None => field.now() + delay::to_reach(field, &who),
    };
    recall(field, &who);
    // An earlier order to a larger body must not arrive after this one, and undo it.
    let stage = field.stage();
    let units = stage.addressees(&who);
    let overlaps = |sent: &&Dispatch| {
        sent.side == side
            && sent.due > due
            && stage.addressees(&sent.who).iter().any(|unit| units.binary_search(unit).is_ok())
    };
    let due = field.command.dispatches.iter().filter(overlaps).map(|sent| sent.due).fold(due, Tick::max);
    field.command.dispatches.push(Dispatch::new(side, who, waypoints, patrol, due));
}

/// Drops the orders on their way to these units and to no others.
fn recall(field: &mut Field, who: &Recipient) {
    let stage = field.stage();
    let units = stage.addressees(who);
    let among = |unit| units.binary_search(&unit).is_ok();
    field.command.dispatches.retain(|sent| match &sent.who {
        Recipient::Formation(formation) => !stage.units_of(*formation).all(among),
        Recipient::Units(some) => !some.iter().copied().all(among),
    });
}

pub fn deliver(mut field: Field) {
    let now = field.now();
    let due: Vec<Dispatch> =
        field.command.dispatches.extract_if(.., |dispatch| dispatch.due <= now).collect();
    for sent in due {
        let units = sent.units(field.stage());
        let motive = if sent.patrol { movement::Motive::Patrol } else { movement::Motive::Order };
        movement::begin(&mut field, sent.who, units, sent.waypoints, motive);
    }
}
