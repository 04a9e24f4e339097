//! Each battery's guns, its mission and its queue.

use bevy_ecs::prelude::*;
use model::{
    Battery, FireMission, FireRole, ForceId, MAX_QUEUED_MISSIONS, Refusal, Shell, SideId, Status, Tick,
    UnitId, Wait, Weapon, WeaponId, WeaponKind,
};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Point};

use super::shells::Round;
use crate::command::require;
use crate::context::Troops;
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
    #[serde(default, skip_serializing_if = "FireRole::is_general")]
    pub role: FireRole,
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

/// One gun on the map.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub unit: UnitId,
    pub at: Point,
    pub weapon: WeaponId,
    pub rounds: u16,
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
            role: FireRole::General,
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

    /// The missions in the queue that have a time, each with its place there.
    pub(super) fn timed(&self) -> impl Iterator<Item = (usize, &FireMission)> {
        self.queue.iter().enumerate().filter(|(_, mission)| matches!(mission.wait, Some(Wait::Until(_))))
    }

    /// The volleys that the missions in its queue will need. Those on signals may be meant as a choice.
    pub(super) fn volleys_promised(&self) -> u16 {
        let due = self.queue.iter().filter(|mission| !matches!(mission.wait, Some(Wait::Signal(_))));
        due.map(|mission| if mission.is_open_ended() { 1 } else { u16::from(mission.volleys_left) }).sum()
    }

    /// Takes up a timed mission that is due, or if it is idle, the next in turn. Timed missions share the guns, volley
    /// by volley, and one that has yet to open goes first.
    pub(super) fn take_next(&mut self, now: Tick) {
        let urgency =
            |mission: &FireMission| (mission.next_volley > now, mission.opened, mission.next_volley);
        let comes_first = |other: &FireMission| {
            self.mission.is_none_or(|own| own.wait.is_none() || urgency(other) < urgency(&own))
        };
        let due = self.timed().filter(|(_, mission)| mission.next_volley <= now && comes_first(mission));
        let due = due.min_by_key(|(_, mission)| urgency(mission)).map(|(place, _)| place);
        let in_turn =
            || self.queue.iter().position(|mission| self.mission.is_none() && mission.wait.is_none());
        if let Some(place) = due.or_else(in_turn) {
            let interrupted = self.mission.replace(self.queue.remove(place));
            self.queue.splice(..0, interrupted);
            self.held_since = None;
        }
    }

    /// Those that are on the map or `expected`, and are not disarmed.
    fn pieces<'a>(
        &self,
        index: &ScenarioIndex,
        expected: bool,
        unit: impl Fn(UnitId) -> UnitRef<'a>,
    ) -> Vec<Piece> {
        let Battery::OnMap(platoon) = self.battery else { return Vec::new() };
        let piece = |id: UnitId| {
            let (mounting, unit) = (index.indirect_mounting(id)?, unit(id));
            let counts = unit.body.status.is_alive() || expected && unit.body.status == Status::Expected;
            let piece = Piece {
                unit: id,
                at: unit.body.at,
                weapon: index.weapons(id)[mounting],
                rounds: unit.arms.rounds[mounting],
            };
            (counts && !unit.condition.disarmed).then_some(piece)
        };
        index.units_of(platoon).filter_map(piece).collect()
    }

    /// It has yet to come onto the map.
    pub(super) fn is_expected(&self, troops: &Troops) -> bool {
        let Battery::OnMap(platoon) = self.battery else { return false };
        troops.index().units_of(platoon).any(|unit| troops.units.body(unit).status == Status::Expected)
    }

    pub(super) fn has_shell(&self, index: &ScenarioIndex, shell: Shell) -> bool {
        let Battery::OnMap(platoon) = self.battery else { return index.rules()[self.weapon].fires(shell) };
        let mut weapons = index
            .units_of(platoon)
            .filter_map(|unit| Some(index.weapons(unit)[index.indirect_mounting(unit)?]));
        weapons.any(|weapon| index.rules()[weapon].fires(shell))
    }

    /// The guns that could fire a mission from where each of them is, and the most volleys that they have. There are
    /// none to list for a battery off the map. Without `ends`, the target is off the map.
    pub(super) fn able(
        &self,
        troops: &Troops,
        shell: Shell,
        ends: Option<[Cell; 2]>,
    ) -> Result<(Vec<Piece>, u16), Refusal> {
        let index = troops.index();
        let reaches_off_map = |weapon: &Weapon| {
            weapon.kind != WeaponKind::Bomb && weapon.range.0 >= index.figures().counter_battery.off_map_range
        };
        if let Battery::OffMap(_) = self.battery {
            require(self.guns > 0 && self.volleys > 0, Refusal::NoAmmunition)?;
            require(ends.is_some() || reaches_off_map(&index.rules()[self.weapon]), Refusal::OutOfRange)?;
            return Ok((Vec::new(), self.volleys));
        }
        let mut pieces = self.pieces(index, true, |id| troops.units.get(id));
        pieces.retain(|piece| piece.rounds > 0 && index.rules()[piece.weapon].fires(shell));
        require(!pieces.is_empty(), Refusal::NoAmmunition)?;
        pieces.retain(|piece| {
            let weapon = &index.rules()[piece.weapon];
            ends.map_or_else(|| reaches_off_map(weapon), |ends| weapon.reaches(piece.at, ends))
        });
        let volleys = pieces.iter().map(|piece| piece.rounds).max().ok_or(Refusal::OutOfRange)?;
        Ok((pieces, volleys))
    }

    pub fn readiness<'a>(&self, index: &ScenarioIndex, unit: impl Fn(UnitId) -> UnitRef<'a>) -> Readiness {
        let Battery::OnMap(platoon) = self.battery else {
            return Readiness { guns: self.guns, volleys: self.volleys, at: None };
        };
        let pieces = self.pieces(index, false, unit);
        Readiness {
            guns: u8::try_from(pieces.len()).unwrap_or(u8::MAX),
            volleys: pieces.iter().map(|piece| piece.rounds).max().unwrap_or(0),
            at: Point::mean(pieces.iter().map(|piece| piece.at))
                .or(Some(index.formation(platoon).at.centre())),
        }
    }

    pub(super) fn key(&self, index: &ScenarioIndex) -> DiceKey {
        DiceKey::named(match self.battery {
            Battery::OnMap(platoon) => &index.formation(platoon).id,
            Battery::OffMap(support) => &index.scenario.support[support].id,
        })
    }
}
