//! Finds the units that have an order which they cannot finish.

use std::collections::{BTreeMap, BTreeSet};

use model::{Activity, Status, Tick, UnitId, UnitView, Viewer};
use sim::Battle;
use terrain::Point;

const LOOK_EVERY: u32 = 30;
/// A unit is stuck if it spends this long under orders without getting a cell further.
const STUCK_SECONDS: u32 = 300;

#[derive(Default)]
pub struct Stuck {
    halted: BTreeMap<UnitId, (Point, Tick)>,
    found: BTreeMap<UnitId, (Tick, Activity)>,
}

impl Stuck {
    pub fn watch(&mut self, battle: &Battle) {
        if !battle.tick().0.is_multiple_of(LOOK_EVERY) {
            return;
        }
        let units = battle.situation(Viewer::Observer).units;
        // Being stopped by the enemy is no fault of the order, nor is waiting for a mate who is
        // fighting or still coming up.
        let fights = |unit: &UnitView| {
            unit.immobilised
                || matches!(unit.activity, Activity::Engaging | Activity::Pinned | Activity::Routing)
        };
        let busy: BTreeSet<_> = units
            .iter()
            .filter(|unit| {
                unit.status == Status::Active && !unit.immobilised && (fights(unit) || unit.speed != 0.0)
            })
            .filter_map(|unit| unit.march)
            .collect();
        for unit in &units {
            let under_orders = unit.march.is_some() || unit.activity == Activity::NoRoute;
            let is_told_to_stand = matches!(
                unit.activity,
                Activity::Waiting
                    | Activity::Breaching
                    | Activity::Rearming
                    | Activity::Demolishing
                    | Activity::LayingBridge
            );
            let fighting = fights(unit)
                || is_told_to_stand
                || (matches!(unit.activity, Activity::KeepingStation | Activity::Overwatch)
                    && unit.march.is_some_and(|march| busy.contains(&march)));
            let halt = self.halted.entry(unit.id).or_insert((unit.at, battle.tick()));
            if unit.status != Status::Active || !under_orders || fighting || (unit.at - halt.0).length() > 1.0
            {
                *halt = (unit.at, battle.tick());
            } else if battle.tick().since(halt.1) >= STUCK_SECONDS {
                self.found.entry(unit.id).or_insert((halt.1, unit.activity));
            }
        }
    }

    /// Each with when it stopped, and what it said that it was doing.
    pub fn units(&self) -> &BTreeMap<UnitId, (Tick, Activity)> {
        &self.found
    }
}
