//! Orders to fire at one contact or at an area.

use bevy_ecs::prelude::*;
use model::{ForceId, Tick, UnitId};
use serde::{Deserialize, Serialize};
use terrain::Cell;

use crate::context::Clock;
use crate::knowledge::Intelligence;
use crate::unit::Body;

/// Only units that are under such an order have it.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[component(storage = "SparseSet")]
pub struct FireOrder {
    pub unit: UnitId,
    pub target: Target,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Unit(UnitId),
    Area { at: Cell, until: Tick },
}

/// An order ends with its time, with its unit, or when the side forgets its contact.
pub fn end_fire_orders(
    mut commands: Commands,
    clock: Res<Clock>,
    knowledge: Res<Intelligence>,
    orders: Query<(Entity, &FireOrder, &Body)>,
) {
    for (entity, order, body) in orders {
        let stands = match order.target {
            Target::Unit(enemy) => knowledge[order.unit.side()].tracks.contains_key(&enemy),
            Target::Area { until, .. } => clock.0 < until,
        };
        if !stands || !body.status.is_alive() {
            commands.entity(entity).remove::<FireOrder>();
        }
    }
}
