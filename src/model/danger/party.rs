//! Who is to make a journey.

use std::collections::BTreeMap;

use nav::Mover;
use terrain::{Map, Terrain};

use crate::{Rules, Task, TypeId};

/// Units that move together.
#[derive(Clone, Debug, PartialEq)]
pub struct Party {
    /// The type with most points among them, by whose odds they are judged.
    pub lead: TypeId,
    pub units: usize,
    /// One for each way of getting about.
    pub movers: Vec<Mover>,
    /// The share of full speed that they keep.
    pub pace: f32,
}

impl Party {
    /// `kinds` has one for each unit that is out of its carrier. There is no party of none.
    pub fn new(rules: &Rules, kinds: impl IntoIterator<Item = TypeId>) -> Option<Party> {
        let mut counts = BTreeMap::new();
        kinds.into_iter().for_each(|kind| *counts.entry(kind).or_insert(0) += 1);
        let points = |(kind, count): &(&TypeId, &usize)| rules[**kind].cost.max(1) as usize * **count;
        let lead = *counts.iter().max_by_key(points)?.0;
        let movers: Vec<Mover> = counts.keys().map(|kind| rules[*kind].mover()).collect();
        Some(Party { lead, units: counts.values().sum(), movers, pace: 1.0 })
    }

    /// The same units, at a task's pace.
    pub fn doing(&self, task: Task) -> Party {
        Party { pace: task.pace(), ..self.clone() }
    }

    /// Metres a second across open country.
    pub(super) fn speed(&self, map: &Map) -> f32 {
        let speed = |mover: &Mover| {
            mover.road_speed * map.table[Terrain::Open].trafficability(mover.mobility.class, false)
        };
        self.pace * self.movers.iter().map(speed).fold(f32::MAX, f32::min)
    }
}
