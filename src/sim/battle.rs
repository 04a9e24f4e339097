//! A battle from the outside: orders in, one second at a time, views out.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_ecs::system::SystemState;

use super::field::{Access, Clock, Field, system};
use super::log::Log;
use super::movement::{Planner, SearchGate};
use super::score::Standing;
use super::stage::Stage;
use super::unit::{Roster, UnitRef};
use super::{BattleState, Event, Loss, Outcome, Refusal, Tally, Viewer};
use super::{combat, command, knowledge, movement, muster, nearby, score, support, transport, triggers};
use crate::scenario::{Order, Scenario, SideId, Tick, UnitId};
use crate::terrain::Point;

pub struct Battle {
    pub(super) world: World,
    tick: Schedule,
    field: SystemState<Access<'static, 'static>>,
    roster: Roster,
}

/// Shots are aimed before any lands, and land a tick later at the soonest, so that neither side
/// gains from its place in the lists. The index of units is not saved, so it is made before all else.
pub(super) fn tick_schedule() -> Schedule {
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    let see = (
        system(nearby::index_units),
        system(support::drift_clouds),
        system(knowledge::look),
        system(knowledge::discover),
    )
        .chain();
    let fight = (
        system(combat::fire),
        system(support::fire_missions),
        system(combat::land_shots),
        system(support::land_shells),
    )
        .chain();
    let react = (system(combat::recover), system(combat::react)).chain();
    let march = (
        system(command::deliver),
        system(movement::plan),
        system(movement::march),
        system(movement::drive),
        system(transport::carry),
    )
        .chain();
    let reckon = (
        system(knowledge::follow_contacts),
        system(muster::arrive),
        system(score::reckon),
        system(triggers::fire),
        system(score::decide),
    )
        .chain();
    schedule.add_systems((see, fight, react, march, reckon).chain());
    schedule
}

impl Battle {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Battle {
        let stage = Stage::new(scenario, seed);
        let state = BattleState::before_muster(&stage);
        let mut battle = Battle::assemble(stage, state);
        battle.with_field(muster::open);
        // Where forces are still to be deployed, they have not yet had a look round.
        if battle.scenario().setting.zones.is_empty() {
            battle.run(nearby::index_units);
            battle.run(knowledge::look_round);
            battle.run(knowledge::follow_contacts);
        }
        battle.run(triggers::fire);
        battle
    }

    pub(super) fn assemble(stage: Stage, state: BattleState) -> Battle {
        let mut world = World::new();
        let roster = state.unpack(stage, &mut world);
        Battle { tick: tick_schedule(), field: SystemState::new(&mut world), roster, world }
    }

    pub(super) fn with_field<T>(&mut self, act: impl FnOnce(&mut Field) -> T) -> T {
        act(&mut self.field())
    }

    fn run(&mut self, rule: fn(Field)) {
        rule(self.field());
    }

    fn field(&mut self) -> Field<'_> {
        Field::of(self.field.get_mut(&mut self.world).expect("a battle has all its resources"))
    }

    pub(super) fn stage(&self) -> &Stage {
        self.world.resource()
    }

    pub(super) fn units(&self) -> impl Iterator<Item = UnitRef<'_>> {
        self.roster.units(&self.world)
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.stage().scenario
    }

    pub fn seed(&self) -> u64 {
        self.stage().seed
    }

    pub fn tick(&self) -> Tick {
        self.world.resource::<Clock>().0
    }

    /// Accepts an order or says why not. A refused order changes nothing.
    pub fn order(&mut self, side: SideId, order: Order) -> Result<(), Refusal> {
        self.with_field(|field| command::accept(field, side, order))
    }

    /// Plays one second, first waiting for any route that is due. It does nothing once the battle is over.
    pub fn step(&mut self) {
        if self.outcome().is_some() {
            return;
        }
        self.world.resource_mut::<Log>().clear();
        self.world.resource_mut::<Clock>().0.0 += 1;
        self.tick.run(&mut self.world);
    }

    /// Whether the next step can be made without waiting for a search.
    pub fn ready(&self) -> bool {
        self.world.resource::<Planner>().ready_for(self.tick() + 1)
    }

    /// A side is told only of its own.
    pub fn searches_pending(&self, viewer: Viewer) -> usize {
        let known = SideId::BOTH.into_iter().filter(|side| viewer.commands(*side));
        known.map(|side| self.world.resource::<Planner>().pending(side)).sum()
    }

    pub fn search_gate(&self) -> SearchGate {
        self.world.resource::<Planner>().gate()
    }

    /// Those of the last tick.
    pub fn events(&self, viewer: Viewer) -> &[Event] {
        self.world.resource::<Log>().events(viewer)
    }

    /// Of every living unit.
    pub fn positions(&self) -> impl Iterator<Item = (UnitId, Point)> {
        let units = self.stage().unit_ids().zip(self.units());
        units.filter(|(_, unit)| unit.body.status.is_alive()).map(|(id, unit)| (id, unit.body.at))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.world.resource::<Standing>().outcome
    }

    pub fn tallies(&self) -> [Tally; 2] {
        self.world.resource::<Standing>().tallies(self.stage())
    }

    pub fn losses(&self) -> &[Loss] {
        &self.world.resource::<Standing>().losses
    }
}
