//! What a battle may start with that is not fresh: worn units, scarred ground, and platoons that are absent.

use std::collections::BTreeSet;

use model::{Battery, BySide, ForceId, FormationId, Order, Recipient, UnitType};
use nav::Mark;
use serde::{Deserialize, Serialize};
use terrain::Cell;

use crate::{Effect, Scenario};

/// What is left of a unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitState {
    pub men: u8,
    pub immobilised: bool,
    pub disarmed: bool,
    /// For each of its type's weapons.
    pub rounds: Vec<u16>,
}

impl UnitState {
    /// Whole, with a percentage of its ammunition.
    pub fn whole(kind: &UnitType, ammunition: u8) -> UnitState {
        let share = |full: u16| (u32::from(full) * u32::from(ammunition.min(100))).div_ceil(100) as u16;
        let rounds = kind.weapons.iter().map(|mounting| share(mounting.rounds)).collect();
        UnitState { men: kind.men, immobilised: false, disarmed: false, rounds }
    }

    pub fn is_damaged(&self) -> bool {
        self.immobilised || self.disarmed
    }

    /// No more than a unit of this type can have. A stored state may say anything.
    pub fn fitted_to(&self, kind: &UnitType) -> UnitState {
        let left = self.rounds.iter().copied().chain(std::iter::repeat(0));
        UnitState {
            men: self.men.min(kind.men).max(1),
            rounds: kind.weapons.iter().zip(left).map(|(mounting, left)| left.min(mounting.rounds)).collect(),
            ..*self
        }
    }
}

/// The obstacles, rubble, wrecks and bridges that earlier battles have left on a map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remains {
    pub truth: Vec<(Cell, Mark)>,
    /// What each side believes to be there.
    pub known: [Vec<(Cell, Mark)>; 2],
}

impl Remains {
    pub fn lists_mut(&mut self) -> [&mut Vec<(Cell, Mark)>; 3] {
        let [first, second] = &mut self.known;
        [&mut self.truth, first, second]
    }
}

impl Scenario {
    /// How a platoon's unit of this rank starts.
    pub fn unit_state(&self, platoon: FormationId, rank: usize) -> UnitState {
        let formation = &self.formations[platoon];
        let kind = &self.setting.rules[formation.units[rank]];
        let percent = self.chain_of_command(platoon).find_map(|id| self.formations[id].ammunition);
        let whole = || UnitState::whole(kind, percent.unwrap_or(100));
        formation.states.get(rank).map_or_else(whole, |state| state.fitted_to(kind))
    }

    /// Takes out the formations that have no units under them, with all that names one.
    pub fn drop_empty_formations(&mut self) {
        let platoons = self.units();
        let manned: BTreeSet<_> = platoons.iter().flat_map(|(id, _)| self.chain_of_command(*id)).collect();
        let kept: BySide<FormationId> = manned.into_iter().map(|id| (id.side(), id)).collect();
        // Says whether the formation is still there.
        let renumber =
            |id: &mut FormationId| kept.binary_search(id).map(|row| *id = kept.rows.id(row)).is_ok();
        let renumber_guns = |battery: &mut Battery| match battery {
            Battery::OnMap(platoon) => renumber(platoon),
            Battery::OffMap(_) => true,
        };
        self.formations = kept.map(|id| self.formations[*id].clone());
        self.formations.iter_mut().flat_map(|it| &mut it.parent).for_each(|parent| _ = renumber(parent));
        self.fire_plan.retain_mut(|(battery, _)| renumber_guns(battery));
        let renumber_mission = |mission: &mut model::plan::Mission| {
            mission.formations.retain_mut(renumber);
            mission.batteries.retain_mut(renumber_guns);
            !mission.formations.is_empty()
        };
        self.missions.retain_mut(renumber_mission);
        self.demolitions.retain_mut(|demolition| demolition.party.as_mut().is_none_or(renumber));
        self.intelligence.retain_mut(|(_, report)| match report {
            crate::Report::Formation(formation) => renumber(formation),
            crate::Report::Position { .. } => true,
        });
        for trigger in &mut self.triggers {
            trigger.effects.retain_mut(|effect| match effect {
                Effect::Order { order: Order::PlanFire { battery, .. }, .. } => renumber_guns(battery),
                Effect::Order { order: Order::Mission(mission), .. } => renumber_mission(mission),
                Effect::Order { order: Order::Move { who: Recipient::Formation(id), .. }, .. }
                | Effect::Reinforce(id)
                | Effect::Release(id) => renumber(id),
                Effect::Order { .. } | Effect::Message { .. } | Effect::Score { .. } | Effect::End => true,
            });
        }
    }
}
