//! Everything that changes in a battle. One serialisation feeds both the save and the hash, so no
//! field can be left out of either.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use model::UnitId;
use scenario::Scenario;
use serde::{Deserialize, Serialize};

use super::combat::Shots;
use super::command::Formations;
use super::context::Clock;
use super::ground::Ground;
use super::knowledge::Intelligence;
use super::log::EventLog;
use super::movement::{Marches, RouteQueue};
use super::scenario_index::ScenarioIndex;
use super::score::Scoreboard;
use super::spatial::SpatialIndex;
use super::support::{Batteries, Clouds};
use super::unit::{Unit, UnitQuery};
use super::{Battle, spawn};
use crate::combat::{AreaShots, FireOrder};
use crate::command::OrderQueue;
use crate::stores::Load;
use crate::unit::UnitEntities;

#[derive(Clone, Serialize, Deserialize)]
pub struct BattleState {
    pub(super) seed: u64,
    pub(super) clock: Clock,
    pub(super) units: Vec<Unit>,
    pub(super) ground: Ground,
    pub(super) knowledge: Intelligence,
    pub(super) formations: Formations,
    pub(super) orders: OrderQueue,
    pub(super) marches: Marches,
    pub(super) routes: RouteQueue,
    pub(super) shots: Shots,
    pub(super) batteries: Batteries,
    pub(super) clouds: Clouds,
    pub(super) scoreboard: Scoreboard,
    pub(super) log: EventLog,
    #[serde(default)]
    fire_orders: Vec<FireOrder>,
    #[serde(default)]
    area_shots: AreaShots,
    #[serde(default)]
    loads: Vec<Load>,
}

impl BattleState {
    pub fn hash(&self) -> u64 {
        const MINUS_ZERO: [u8; 5] = [0xca, 0x80, 0, 0, 0];
        let mut bytes = rmp_serde::to_vec_named(self).expect("the state is plain data");
        // `f32::max` and `min` may give either of two zeros, and builds differ in which.
        for at in 0..bytes.len() {
            if bytes[at..].starts_with(&MINUS_ZERO) {
                bytes[at + 1] = 0;
            }
        }
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }

    pub(super) fn before_spawning(index: &ScenarioIndex) -> BattleState {
        BattleState {
            seed: index.seed,
            clock: Clock::default(),
            units: index.unit_ids().map(|unit| spawn::new_unit(index, unit)).collect(),
            ground: Ground::default(),
            knowledge: Intelligence::new(index),
            formations: Formations::new(index),
            orders: OrderQueue::default(),
            marches: Marches::default(),
            routes: RouteQueue::default(),
            shots: Shots::default(),
            batteries: Batteries::new(index),
            clouds: Clouds::default(),
            scoreboard: Scoreboard::new(index),
            log: EventLog::default(),
            fire_orders: Vec::new(),
            area_shots: AreaShots::default(),
            loads: index
                .unit_ids()
                .filter_map(|unit| Some(Load { unit, stores: index.kind(unit).stores()? }))
                .collect(),
        }
    }

    pub(super) fn unpack(mut self, mut index: ScenarioIndex, world: &mut World) -> UnitQuery {
        index.regroup(&self.formations.attached);
        self.ground.obstacles.redraw(index.setting());
        self.knowledge.redraw(&index);
        world.insert_resource(self.clock);
        world.insert_resource(self.ground);
        world.insert_resource(self.knowledge);
        world.insert_resource(self.formations);
        world.insert_resource(self.orders);
        world.insert_resource(self.marches);
        world.insert_resource(self.routes);
        world.insert_resource(self.shots);
        world.insert_resource(self.batteries);
        world.insert_resource(self.clouds);
        world.insert_resource(self.scoreboard);
        world.insert_resource(self.log);
        world.insert_resource(self.area_shots);
        world.insert_resource(SpatialIndex::new(&index));
        world.insert_resource(index);
        let query = UnitQuery::spawn(world, self.units);
        for order in self.fire_orders {
            let entity = world.resource::<UnitEntities>().0[order.unit];
            world.entity_mut(entity).insert(order);
        }
        for load in self.loads {
            let entity = world.resource::<UnitEntities>().0[load.unit];
            world.entity_mut(entity).insert(load);
        }
        query
    }
}

impl Battle {
    /// A quick copy. Serialising it waits for the searches that were under way, and stores their routes.
    pub fn state(&self) -> BattleState {
        let units = self.units().map(|unit| Unit {
            body: *unit.body,
            condition: *unit.condition,
            arms: unit.arms.clone(),
            eyes: unit.eyes.clone(),
            drive: unit.drive.clone(),
        });
        BattleState {
            seed: self.seed(),
            clock: self.copy(),
            units: units.collect(),
            ground: self.copy(),
            knowledge: self.copy(),
            formations: self.copy(),
            orders: self.copy(),
            marches: self.copy(),
            routes: self.copy(),
            shots: self.copy(),
            batteries: self.copy(),
            clouds: self.copy(),
            scoreboard: self.copy(),
            log: self.copy(),
            fire_orders: self.index().unit_ids().filter_map(|unit| self.component(unit)).collect(),
            loads: self.index().unit_ids().filter_map(|unit| self.component(unit)).collect(),
            area_shots: self.copy(),
        }
    }

    /// One that only some units have.
    pub(super) fn component<C: Component + Copy>(&self, unit: UnitId) -> Option<C> {
        self.world.get(self.world.resource::<UnitEntities>().0[unit]).copied()
    }

    fn copy<R: Resource + Clone>(&self) -> R {
        self.world.resource::<R>().clone()
    }

    pub fn restore(scenario: Arc<Scenario>, state: BattleState) -> Result<Battle, &'static str> {
        let index = ScenarioIndex::new(scenario, state.seed);
        state.check(&index)?;
        Ok(Battle::assemble(index, state))
    }

    pub fn hash(&self) -> u64 {
        self.state().hash()
    }
}
