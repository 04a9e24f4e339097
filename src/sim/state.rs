//! Everything that changes in a battle. One serialisation feeds both the save and the hash, so no
//! field can be left out of either.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::combat::Shots;
use super::command::Command;
use super::field::Clock;
use super::ground::Ground;
use super::knowledge::Intelligence;
use super::log::Log;
use super::movement::{Marches, Planner};
use super::nearby::Nearby;
use super::score::Standing;
use super::stage::Stage;
use super::support::{Batteries, Clouds};
use super::unit::{Roster, Unit};
use super::{Battle, muster};
use crate::scenario::Scenario;

#[derive(Clone, Serialize, Deserialize)]
pub struct BattleState {
    pub(super) seed: u64,
    pub(super) clock: Clock,
    pub(super) units: Vec<Unit>,
    pub(super) ground: Ground,
    pub(super) knowledge: Intelligence,
    pub(super) command: Command,
    pub(super) marches: Marches,
    pub(super) planner: Planner,
    pub(super) shots: Shots,
    pub(super) batteries: Batteries,
    pub(super) clouds: Clouds,
    pub(super) standing: Standing,
    pub(super) log: Log,
}

impl BattleState {
    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&rmp_serde::to_vec_named(self).expect("the state is plain data"))
    }

    pub(super) fn before_muster(stage: &Stage) -> BattleState {
        BattleState {
            seed: stage.seed,
            clock: Clock::default(),
            units: stage.unit_ids().map(|unit| muster::recruit(stage, unit)).collect(),
            ground: Ground::default(),
            knowledge: Intelligence::new(stage),
            command: Command::new(stage),
            marches: Marches::default(),
            planner: Planner::default(),
            shots: Shots::default(),
            batteries: Batteries::new(stage),
            clouds: Clouds::default(),
            standing: Standing::new(stage),
            log: Log::default(),
        }
    }

    pub(super) fn unpack(mut self, stage: Stage, world: &mut World) -> Roster {
        self.ground.chart.redraw(stage.setting());
        self.knowledge.redraw(stage.setting());
        world.insert_resource(self.clock);
        world.insert_resource(self.ground);
        world.insert_resource(self.knowledge);
        world.insert_resource(self.command);
        world.insert_resource(self.marches);
        world.insert_resource(self.planner);
        world.insert_resource(self.shots);
        world.insert_resource(self.batteries);
        world.insert_resource(self.clouds);
        world.insert_resource(self.standing);
        world.insert_resource(self.log);
        world.insert_resource(Nearby::new(&stage));
        world.insert_resource(stage);
        Roster::enlist(world, self.units)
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
            command: self.copy(),
            marches: self.copy(),
            planner: self.copy(),
            shots: self.copy(),
            batteries: self.copy(),
            clouds: self.copy(),
            standing: self.copy(),
            log: self.copy(),
        }
    }

    fn copy<R: Resource + Clone>(&self) -> R {
        self.world.resource::<R>().clone()
    }

    pub fn restore(scenario: Arc<Scenario>, state: BattleState) -> Result<Battle, &'static str> {
        let stage = Stage::new(scenario, state.seed);
        state.check(&stage)?;
        Ok(Battle::assemble(stage, state))
    }

    pub fn hash(&self) -> u64 {
        self.state().hash()
    }
}
