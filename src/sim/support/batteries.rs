//! Each battery's guns, its mission and its queue.

use bevy_ecs::prelude::*;
use model::{
    Battery, FireMission, ForceId, MAX_QUEUED_MISSIONS, Refusal, SideId, Tick, UnitId, Wait, Weapon, WeaponId,
};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Point};

use super::shells::Round;
use crate::dice::DiceKey;
use crate::scenario_index::ScenarioIndex;
use crate::unit::UnitRef;

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Batteries {
    pub all: Vec<Guns>,
    pub in_flight: Vec<Round>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Guns {
    pub battery: Battery,
    pub side: SideId,
    pub weapon: WeaponId,
    /// For one off the map. A platoon's guns and rounds are its units'.
    pub guns: u8,
    pub volleys: u16,
    pub mission: Option<FireMission>,
    #[serde(default)]
    pub queue: Vec<FireMission>,
    /// The number of its latest mission.
    #[serde(default)]
    numbered: u16,
    /// Since when no gun has been able to lay.
    pub(super) held_since: Option<Tick>,
    #[serde(default)]
    pub(super) loaded_at: Tick,
    /// One off the map is sheltering from the enemy's fire until then.
    #[serde(default)]
    pub(super) silent_until: Tick,
}

/// A battery as it stands now.
pub struct Readiness {
    pub guns: u8,
    pub volleys: u16,
    pub at: Option<Point>,
}

impl Readiness {
    pub fn reaches(&self, weapon: &Weapon, ends: [Cell; 2]) -> bool {
        self.at.is_none_or(|from| {
            ends.iter().all(|end| (weapon.min_range..=weapon.range).contains(&from.distance(end.centre())))
        })
    }
}

impl Batteries {
    pub fn new(index: &ScenarioIndex) -> Batteries {
        let on_map =
            index.formation_ids().filter(|id| !index.formation(*id).units.is_empty()).filter_map(|id| {
                let weapon = index
                    .units_of(id)
                    .find_map(|unit| Some(index.weapons(unit)[index.indirect_mounting(unit)?]))?;
                Some(Guns::new(Battery::OnMap(id), id.side(), weapon))
            });
        let off_map = index.scenario.support.with_ids().map(|(id, support)| Guns {
            guns: support.guns,
            volleys: support.volleys,
            ..Guns::new(Battery::OffMap(id), support.side, support.weapon)
        });
        Batteries { all: on_map.chain(off_map).collect(), in_flight: Vec::new() }
    }

    pub fn own(&mut self, side: SideId, battery: Battery) -> Result<&mut Guns, Refusal> {
        self.all.iter_mut().find(|guns| guns.battery == battery && guns.side == side).ok_or(Refusal::NotYours)
    }

    /// Makes every mission that waits for this signal due.
    pub fn signal(&mut self, side: SideId, signal: u8, now: Tick) {
        let missions = self.all.iter_mut().filter(|guns| guns.side == side).flat_map(|guns| &mut guns.queue);
        for mission in missions.filter(|mission| mission.wait == Some(Wait::Signal(signal))) {
            (mission.wait, mission.next_volley) = (Some(Wait::Until(now)), mission.next_volley.max(now));
        }
    }
}

impl Guns {
    fn new(battery: Battery, side: SideId, weapon: WeaponId) -> Guns {
        Guns {
            battery,
            side,
            weapon,
            guns: 0,
            volleys: 0,
            mission: None,
            queue: Vec::new(),
            numbered: 0,
            held_since: None,
            loaded_at: Tick(0),
            silent_until: Tick(0),
        }
    }

    /// In place of its mission.
    pub fn start(&mut self, mission: FireMission) {
        (self.mission, self.held_since) = (Some(self.number(mission)), None);
    }

    pub fn enqueue(&mut self, mission: FireMission) -> Result<(), Refusal> {
        if self.queue.len() >= MAX_QUEUED_MISSIONS {
            return Err(Refusal::QueueFull);
        }
        let mission = self.number(mission);
        self.queue.push(mission);
        Ok(())
    }

    fn number(&mut self, mission: FireMission) -> FireMission {
        self.numbered = self.numbered.wrapping_add(1);
        FireMission { number: self.numbered, ..mission }
    }

    pub fn cancel(&mut self, number: u16) -> Result<(), Refusal> {
        let is_it = |mission: &mut FireMission| mission.number == number;
        let dropped = self.mission.take_if(is_it).or_else(|| self.queue.extract_if(.., is_it).next());
        dropped.map(drop).ok_or(Refusal::NoMission)
    }

    /// The place in the queue of the first mission that has a time, and when it must fire.
    pub(super) fn next_timed(&self) -> Option<(usize, Tick)> {
        let timed =
            self.queue.iter().enumerate().filter(|(_, mission)| matches!(mission.wait, Some(Wait::Until(_))));
        timed.map(|(place, mission)| (place, mission.next_volley)).min_by_key(|(_, fires)| *fires)
    }

    /// Takes up a timed mission that is due, or if it is idle, the next in turn.
    pub(super) fn take_next(&mut self, now: Tick) {
        let may_interrupt = self.mission.is_none_or(|mission| mission.wait.is_none());
        let due =
            self.next_timed().filter(|(_, fires)| may_interrupt && *fires <= now).map(|(place, _)| place);
        let in_turn =
            || self.queue.iter().position(|mission| self.mission.is_none() && mission.wait.is_none());
        if let Some(place) = due.or_else(in_turn) {
            let interrupted = self.mission.replace(self.queue.remove(place));
            self.queue.splice(..0, interrupted);
            self.held_since = None;
        }
    }

    pub fn readiness<'a>(&self, index: &ScenarioIndex, unit: impl Fn(UnitId) -> UnitRef<'a>) -> Readiness {
        let Battery::OnMap(platoon) = self.battery else {
            return Readiness { guns: self.guns, volleys: self.volleys, at: None };
        };
        let pieces: Vec<(Point, u16)> = index
            .units_of(platoon)
            .filter_map(|id| {
                let (mounting, unit) = (index.indirect_mounting(id)?, unit(id));
                (unit.body.status.is_alive() && !unit.condition.disarmed)
                    .then(|| (unit.body.at, unit.arms.rounds[mounting]))
            })
            .collect();
        Readiness {
            guns: u8::try_from(pieces.len()).unwrap_or(u8::MAX),
            volleys: pieces.iter().map(|(_, rounds)| *rounds).max().unwrap_or(0),
            at: Point::mean(pieces.iter().map(|(at, _)| *at)).or(Some(index.formation(platoon).at.centre())),
        }
    }

    pub(super) fn key(&self, index: &ScenarioIndex) -> DiceKey {
        DiceKey::named(match self.battery {
            Battery::OnMap(platoon) => &index.formation(platoon).id,
            Battery::OffMap(support) => &index.scenario.support[support].id,
        })
    }
}
