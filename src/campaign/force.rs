//! A side's roster: its platoons as the last battle left them.

use std::collections::BTreeMap;

use model::{FormationId, Role, Rules, SideId, Training, TypeId, UnitType, id_key};
use scenario::{Arrival, Scenario, UnitState};
use serde::{Deserialize, Serialize};

/// The experience from one grade of training to the next.
pub(crate) const GRADE: u16 = 100;
const GRADES: [Training; 4] = [Training::Green, Training::Regular, Training::Veteran, Training::Elite];
/// A platoon that has fought this many battles running fights the next one grade lower.
const TIRED_AFTER: u8 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Force {
    /// In the order in which they joined.
    pub platoons: Vec<RosterPlatoon>,
    /// Points that can be spent on new units and men.
    pub replacements: u32,
    /// Vehicles that can be mended.
    pub repairs: u32,
    /// The most points that may go into the next battle.
    pub limit: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RosterPlatoon {
    pub id: String,
    pub name: String,
    /// Its company's name.
    pub company: Option<String>,
    /// One for each unit that it has at full strength.
    pub slots: Vec<RosterUnit>,
    pub(crate) experience: u16,
    /// What it joined with, and what its replacements bring.
    pub(crate) schooling: u16,
    pub battles_running: u8,
    /// Whether the next battle has a place for it.
    pub is_called: bool,
    /// It stays out of that battle all the same.
    pub rests: bool,
    pub record: Vec<PlatoonBattle>,
}

/// One place in a platoon, with the unit that fills it or has been lost from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RosterUnit {
    pub kind: UnitType,
    pub state: RosterUnitState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RosterUnitState {
    Serving(UnitState),
    /// An abandoned vehicle that was brought in. It fights again once it is repaired.
    Recovered(UnitState),
    Lost,
}

/// A line of a platoon's record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlatoonBattle {
    pub battle: String,
    /// Those that its side knows of.
    pub kills: u32,
    pub losses: u32,
}

impl RosterUnit {
    /// Its points, less those of a squad's fallen.
    pub fn strength(&self) -> u32 {
        match &self.state {
            RosterUnitState::Serving(_) => self.cost().saturating_sub(self.price()),
            RosterUnitState::Recovered(_) | RosterUnitState::Lost => 0,
        }
    }

    fn cost(&self) -> u32 {
        self.kind.cost.max(1)
    }

    /// The replacements that would make it up.
    pub fn price(&self) -> u32 {
        match &self.state {
            RosterUnitState::Serving(state) => {
                let fallen = u32::from(self.kind.men.saturating_sub(state.men));
                (self.cost() * fallen).div_ceil(self.kind.men.max(1).into())
            }
            RosterUnitState::Recovered(_) => 0,
            RosterUnitState::Lost => self.cost(),
        }
    }

    pub fn needs_repair(&self) -> bool {
        match &self.state {
            RosterUnitState::Serving(state) => state.is_damaged(),
            RosterUnitState::Recovered(_) => true,
            RosterUnitState::Lost => false,
        }
    }

    pub fn serving(&self) -> Option<&UnitState> {
        if let RosterUnitState::Serving(state) = &self.state { Some(state) } else { None }
    }
}

impl RosterPlatoon {
    pub fn units(&self) -> usize {
        self.slots.iter().filter_map(RosterUnit::serving).count()
    }

    pub fn strength(&self) -> u32 {
        self.slots.iter().map(RosterUnit::strength).sum()
    }

    pub fn establishment(&self) -> u32 {
        self.slots.iter().map(RosterUnit::cost).sum()
    }

    /// Its strength as a share of its establishment.
    pub fn share(&self) -> f32 {
        self.strength() as f32 / self.establishment().max(1) as f32
    }

    pub fn is_tired(&self) -> bool {
        self.battles_running >= TIRED_AFTER
    }

    /// When it is rested.
    pub fn training(&self) -> Training {
        GRADES[usize::from(self.experience / GRADE).min(GRADES.len() - 1)]
    }

    /// How far it is towards the next grade, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.training() == Training::Elite {
            1.0
        } else {
            f32::from(self.experience % GRADE) / f32::from(GRADE)
        }
    }

    pub(crate) fn gain(&mut self, experience: u16) {
        self.experience = self.experience.saturating_add(experience).min(GRADE * GRADES.len() as u16 - 1);
    }

    /// Whether it goes into the next battle.
    pub fn fights(&self) -> bool {
        self.is_called && !self.rests && self.units() > 0
    }

    /// The slots whose units go into a battle under these rules, each with its type there.
    /// A vehicle that cannot move can be in place at the start, but cannot arrive later.
    pub(crate) fn fielded(&self, rules: &Rules, arrival: Arrival) -> Vec<(usize, TypeId)> {
        let comes = |state: &UnitState| !self.rests && (arrival == Arrival::Start || !state.immobilised);
        let serving = self.slots.iter().enumerate().filter(|(_, slot)| slot.serving().is_some_and(comes));
        serving.filter_map(|(place, slot)| Some((place, rules.type_id(&slot.kind.id)?))).collect()
    }
}

impl Force {
    pub fn strength(&self) -> u32 {
        self.platoons.iter().map(RosterPlatoon::strength).sum()
    }

    pub fn establishment(&self) -> u32 {
        self.platoons.iter().map(RosterPlatoon::establishment).sum()
    }

    /// The points that go into the next battle.
    pub fn committed(&self) -> u32 {
        self.platoons.iter().filter(|platoon| platoon.fights()).map(RosterPlatoon::strength).sum()
    }

    /// The points by which more is committed than may be. One platoon always may.
    pub fn excess(&self) -> u32 {
        let is_alone = self.platoons.iter().filter(|platoon| platoon.fights()).count() <= 1;
        self.limit.filter(|_| !is_alone).map_or(0, |limit| self.committed().saturating_sub(limit))
    }

    /// Each platoon's place, under its id.
    pub(crate) fn places(&self) -> BTreeMap<String, usize> {
        self.platoons.iter().enumerate().map(|(place, platoon)| (id_key(&platoon.id), place)).collect()
    }

    /// Notes who is in the `next` battle, and takes on those who are new as it describes them.
    pub(crate) fn enlist(&mut self, side: SideId, next: Option<&Scenario>) {
        self.platoons.iter_mut().for_each(|platoon| (platoon.is_called, platoon.rests) = (false, false));
        let (Some(next), places) = (next, self.places()) else { return };
        let own = next
            .formations
            .with_ids::<FormationId>()
            .filter(|(_, it)| it.side == side && !it.units.is_empty());
        for (id, formation) in own {
            if let Some(place) = places.get(&id_key(&formation.id)) {
                self.platoons[*place].is_called = true;
                continue;
            }
            let slot = |(rank, kind): (usize, &TypeId)| RosterUnit {
                kind: next.setting.rules[*kind].clone(),
                state: RosterUnitState::Serving(next.unit_state(id, rank)),
            };
            self.platoons.push(RosterPlatoon {
                id: formation.id.clone(),
                name: formation.name.clone(),
                company: formation.parent.map(|parent| next.formations[parent].name.clone()),
                slots: formation.units.iter().enumerate().map(slot).collect(),
                experience: formation.training as u16 * GRADE,
                schooling: formation.training as u16 * GRADE,
                battles_running: 0,
                is_called: true,
                rests: false,
                record: Vec::new(),
            });
        }
    }

    /// Gives each of a scenario's platoons the units that it really has.
    pub(crate) fn take_the_field(&self, side: SideId, scenario: &mut Scenario) {
        let slots = self.platoons.iter().flat_map(|platoon| &platoon.slots);
        let mut headquarters = slots.filter(|slot| slot.kind.role == Role::Headquarters).peekable();
        scenario.lost_headquarters[side] =
            headquarters.peek().is_some() && headquarters.all(|slot| slot.serving().is_none());
        let (places, rules) = (self.places(), &scenario.setting.rules);
        for formation in scenario.formations.iter_mut().filter(|it| it.side == side && !it.units.is_empty()) {
            let Some(platoon) = places.get(&id_key(&formation.id)).map(|place| &self.platoons[*place]) else {
                continue;
            };
            let fielded = platoon.fielded(rules, formation.arrival);
            formation.units = fielded.iter().map(|(_, kind)| *kind).collect();
            formation.states =
                fielded.iter().filter_map(|(slot, _)| platoon.slots[*slot].serving().cloned()).collect();
            formation.training =
                GRADES[(platoon.training() as usize).saturating_sub(platoon.is_tired().into())];
        }
    }
}
