//! What engineer and supply vehicles carry besides their ammunition.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use model::{Stores, UnitId};
use serde::{Deserialize, Serialize};

use crate::unit::UnitEntities;

/// Only a unit that starts with stores has one.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[component(storage = "SparseSet")]
pub struct Load {
    pub unit: UnitId,
    pub stores: Stores,
}

#[derive(SystemParam)]
pub struct Loads<'w, 's> {
    loads: Query<'w, 's, &'static mut Load>,
    entities: Res<'w, UnitEntities>,
}

impl Loads<'_, '_> {
    /// Nothing, for most units.
    pub fn of(&self, unit: UnitId) -> Stores {
        self.loads.get(self.entities.0[unit]).map(|load| load.stores).unwrap_or_default()
    }

    pub fn spend(&mut self, unit: UnitId, change: impl FnOnce(&mut Stores)) {
        if let Ok(mut load) = self.loads.get_mut(self.entities.0[unit]) {
            change(&mut load.stores);
        }
    }
}
