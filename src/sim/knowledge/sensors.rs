//! The read-only system parameters that sighting needs.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use model::{Tick, UnitId};

use crate::context::Clock;
use crate::dice::{Dice, DiceKey, Purpose};
use crate::movement::Drive;
use crate::scenario_index::ScenarioIndex;
use crate::spatial::SpatialIndex;
use crate::support::Clouds;
use crate::unit::{Body, Column, UnitCondition, Units};

/// What decides who can see what in this tick.
#[derive(Clone, Copy)]
pub struct Sensors<'a> {
    pub index: &'a ScenarioIndex,
    pub now: Tick,
    pub spatial: &'a SpatialIndex,
    pub clouds: &'a Clouds,
}

/// [`Sensors`] for a system that does not change the clouds.
#[derive(SystemParam)]
pub struct SensorsParam<'w> {
    index: Res<'w, ScenarioIndex>,
    clock: Res<'w, Clock>,
    spatial: Res<'w, SpatialIndex>,
    clouds: Res<'w, Clouds>,
}

impl SensorsParam<'_> {
    pub fn fetch(&self) -> Sensors<'_> {
        Sensors { index: &self.index, now: self.clock.0, spatial: &self.spatial, clouds: &self.clouds }
    }
}

impl Sensors<'_> {
    pub fn dice(&self, key: DiceKey, purpose: Purpose) -> Dice {
        Dice::new(self.index.seed, self.now, key, purpose)
    }
}

/// The parts of a unit that decide how well it sees.
#[derive(Clone, Copy)]
pub struct Watcher<'a> {
    pub id: UnitId,
    pub body: &'a Body,
    pub condition: &'a UnitCondition,
    pub drive: &'a Drive,
}

/// Those parts of every unit, to read.
#[derive(SystemParam)]
pub struct WatchersParam<'w, 's> {
    bodies: Query<'w, 's, &'static Body>,
    conditions: Query<'w, 's, &'static UnitCondition>,
    drives: Query<'w, 's, &'static Drive>,
}

pub struct Watchers<'w> {
    pub bodies: Column<'w, Body>,
    conditions: Column<'w, UnitCondition>,
    drives: Column<'w, Drive>,
}

impl<'w> WatchersParam<'w, '_> {
    pub fn fetch(self, index: &ScenarioIndex) -> Watchers<'w> {
        let (bodies, conditions) = (Column::of(self.bodies, index), Column::of(self.conditions, index));
        Watchers { bodies, conditions, drives: Column::of(self.drives, index) }
    }
}

impl Watchers<'_> {
    pub fn get(&self, id: UnitId) -> Watcher<'_> {
        Watcher { id, body: &self.bodies[id], condition: &self.conditions[id], drive: &self.drives[id] }
    }
}

impl Units<'_> {
    pub fn watcher(&self, id: UnitId) -> Watcher<'_> {
        let unit = self.get(id);
        Watcher { id, body: unit.body, condition: unit.condition, drive: unit.drive }
    }
}
