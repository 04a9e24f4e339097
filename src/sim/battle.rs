//! A battle from the outside: orders in, one second at a time, views out.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_ecs::system::RunSystemOnce;
use model::{Event, Loss, Order, Outcome, Refusal, SideId, Status, Tally, Tick, UnitId, Viewer};
use scenario::Scenario;
use terrain::Point;

use super::context::Clock;
use super::log::EventLog;
use super::movement::{self, RouteQueue, SearchGate};
use super::scenario_index::ScenarioIndex;
use super::score::{self, Scoreboard};
use super::unit::{UnitQuery, UnitRef};
use super::{BattleState, combat, command, knowledge, spatial, spawn, support, transport, triggers};
use crate::{ending, exits, supply};

pub struct Battle {
    pub(super) world: World,
    tick: Schedule,
    query: UnitQuery,
}

/// Shots are aimed before any lands, and land a tick later at the soonest, so that neither side
/// gains from its place in the lists. The index of units is not saved, so it is made before all else.
pub(super) fn tick_schedule() -> Schedule {
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    let see = (spatial::index_units, support::drift_clouds, knowledge::look, knowledge::discover).chain();
    let fight = (
        combat::fire,
        support::fire_missions,
        knowledge::locate_firers,
        combat::land_shots,
        combat::land_area_shots,
        support::land_shells,
    )
        .chain();
    let react = (
        combat::rouse,
        combat::switch_searchlights,
        combat::dig,
        combat::recover,
        combat::react,
        combat::go_back,
        support::displace,
        supply::resupply,
    )
        .chain();
    let march =
        (command::deliver, movement::plan, movement::march, movement::drive, transport::carry).chain();
    let conclude = (
        knowledge::follow_contacts,
        combat::end_fire_orders,
        spawn::arrive,
        exits::leave,
        score::count_objectives,
        knowledge::review,
        command::forget_fallen_charges,
        triggers::fire,
        ending::decide,
    )
        .chain();
    schedule.add_systems((see, fight, react, march, conclude).chain());
    schedule
}

impl Battle {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Battle {
        let index = ScenarioIndex::new(scenario, seed);
        let state = BattleState::before_spawning(&index);
        let mut battle = Battle::assemble(index, state);
        battle.run(spawn::open);
        // Where forces are still to be deployed, they have not yet had a look round.
        if battle.scenario().setting.zones.is_empty() {
            battle.run(spatial::index_units);
            battle.run(knowledge::look);
            battle.run(knowledge::follow_contacts);
        }
        battle.run(knowledge::review);
        battle.run(command::forget_fallen_charges);
        battle.run(support::load_fire_plan);
        battle.run(triggers::fire);
        battle
    }

    pub(super) fn assemble(index: ScenarioIndex, state: BattleState) -> Battle {
        let mut world = World::new();
        let query = state.unpack(index, &mut world);
        Battle { tick: tick_schedule(), query, world }
    }

    fn run<M>(&mut self, system: impl IntoSystem<(), (), M>) {
        self.world.run_system_once(system).expect("a battle has all its resources");
    }

    pub(super) fn index(&self) -> &ScenarioIndex {
        self.world.resource()
    }

    pub(super) fn units(&self) -> impl Iterator<Item = UnitRef<'_>> {
        self.query.units(&self.world)
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.index().scenario
    }

    pub fn seed(&self) -> u64 {
        self.index().seed
    }

    pub fn tick(&self) -> Tick {
        self.world.resource::<Clock>().0
    }

    /// Accepts an order or says why not. A refused order changes nothing.
    pub fn order(&mut self, side: SideId, order: Order) -> Result<(), Refusal> {
        let regroups = matches!(order, Order::Attach { .. });
        self.world.resource_mut::<EventLog>().swap_with_held();
        let refusal = self.world.run_system_cached_with(command::receive, (side, order));
        self.world.resource_mut::<EventLog>().swap_with_held();
        if regroups {
            let attached = self.world.resource::<command::Formations>().attached.clone();
            self.world.resource_mut::<ScenarioIndex>().regroup(&attached);
        }
        refusal.expect("a battle has all its resources").map_or(Ok(()), Err)
    }

    /// Plays one second, first waiting for any route that is due. It does nothing once the battle is over.
    pub fn step(&mut self) {
        if self.outcome().is_some() {
            return;
        }
        self.world.resource_mut::<EventLog>().begin_tick();
        self.world.resource_mut::<Clock>().0.0 += 1;
        self.tick.run(&mut self.world);
    }

    /// Other luck from now on.
    pub fn reseed(&mut self, seed: u64) {
        self.world.resource_mut::<ScenarioIndex>().seed = seed;
    }

    /// Whether each side offers a ceasefire.
    pub fn truce(&self) -> [bool; 2] {
        self.world.resource::<Scoreboard>().truce
    }

    /// Whether a side has given up or both have agreed to stop, so that the next step ends it.
    pub fn is_ending(&self) -> bool {
        let Scoreboard { gave_up, surrendered, truce, .. } = self.world.resource();
        gave_up.contains(&true) || surrendered.contains(&true) || *truce == [true; 2]
    }

    /// Whether the next step can be made without waiting for a search.
    pub fn ready(&self) -> bool {
        self.world.resource::<RouteQueue>().ready_for(self.tick() + 1)
    }

    /// A side is told only of its own.
    pub fn searches_pending(&self, viewer: Viewer) -> usize {
        let known = SideId::BOTH.into_iter().filter(|side| viewer.commands(*side));
        known.map(|side| self.world.resource::<RouteQueue>().pending(side)).sum()
    }

    pub fn search_gate(&self) -> SearchGate {
        self.world.resource::<RouteQueue>().gate()
    }

    /// Those of the last tick.
    pub fn events(&self, viewer: Viewer) -> &[Event] {
        self.world.resource::<EventLog>().events(viewer)
    }

    /// Of every living unit.
    pub fn positions(&self) -> impl Iterator<Item = (UnitId, Point)> {
        let units = self.index().unit_ids().zip(self.units());
        units.filter(|(_, unit)| unit.body.status.is_alive()).map(|(id, unit)| (id, unit.body.at))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.world.resource::<Scoreboard>().outcome
    }

    pub fn tallies(&self) -> [Tally; 2] {
        let (index, scoreboard) = (self.index(), self.world.resource::<Scoreboard>());
        let scores = scoreboard.scores(index);
        SideId::BOTH.map(|side| {
            let own = || index.infos.iter().zip(self.units()).filter(|(info, _)| info.side == side);
            Tally {
                units: own().count() as u32,
                lost: scoreboard.lost(side),
                exited: own().filter(|(_, unit)| unit.body.status == Status::Exited).count() as u32,
                score: scores[side],
            }
        })
    }

    /// Those whom each side has left, on the map or off it.
    pub fn men(&self) -> [u32; 2] {
        let mut men = [0; 2];
        let living =
            self.index().infos.iter().zip(self.units()).filter(|(_, it)| it.body.status != Status::Destroyed);
        living.for_each(|(info, unit)| men[info.side] += u32::from(unit.condition.men));
        men
    }

    pub fn losses(&self) -> &[Loss] {
        &self.world.resource::<Scoreboard>().losses
    }
}
