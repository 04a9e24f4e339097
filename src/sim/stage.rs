//! What never changes during a battle, laid out for quick look-up.

use std::ops::Range;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::dice::DiceKey;
use super::unit::Tag;
use crate::scenario::{
    Formation, FormationId, Recipient, Role, Rules, Scenario, Setting, SideId, UnitId, UnitType, WeaponId,
    WeaponKind,
};
use crate::terrain::Map;

#[derive(Resource)]
pub struct Stage {
    pub scenario: Arc<Scenario>,
    pub seed: u64,
    pub tags: Vec<Tag>,
    /// Each side's headquarters units.
    pub headquarters: [Vec<UnitId>; 2],
    /// Each formation's id and name, shared with every view.
    pub labels: Vec<(Arc<str>, Arc<str>)>,
    units: Vec<Range<u16>>,
    platoons: Vec<Vec<FormationId>>,
    weapons: Vec<Vec<WeaponId>>,
}

impl Stage {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Stage {
        let rules = &scenario.setting.rules;
        let tags: Vec<Tag> = scenario
            .units()
            .zip(scenario.unit_names())
            .map(|((id, platoon, kind), name)| {
                let side = scenario.formations[platoon.index()].side;
                Tag { id, side, platoon, kind, key: DiceKey::named(&name) }
            })
            .collect();
        let headquarters = SideId::BOTH.map(|side| {
            let commands = |tag: &&Tag| tag.side == side && rules[tag.kind].role == Role::Headquarters;
            tags.iter().filter(commands).map(|tag| tag.id).collect()
        });
        let mut platoons = vec![Vec::new(); scenario.formations.len()];
        for (id, formation) in (0..).map(FormationId).zip(&scenario.formations) {
            if !formation.units.is_empty() {
                platoons[id.index()].push(id);
                if let Some(company) = formation.parent {
                    platoons[company.index()].push(id);
                }
            }
        }
        let mounted =
            |kind: &UnitType| kind.weapons.iter().filter_map(|m| rules.weapon_id(&m.weapon)).collect();
        Stage {
            seed,
            tags,
            headquarters,
            labels: scenario
                .formations
                .iter()
                .map(|f| (f.id.as_str().into(), f.name.as_str().into()))
                .collect(),
            units: scenario.unit_ranges(),
            platoons,
            weapons: rules.units.iter().map(mounted).collect(),
            scenario,
        }
    }

    pub fn setting(&self) -> &Setting {
        &self.scenario.setting
    }

    pub fn map(&self) -> &Map {
        &self.setting().map
    }

    pub fn rules(&self) -> &Rules {
        &self.setting().rules
    }

    pub fn tag(&self, unit: UnitId) -> &Tag {
        &self.tags[unit.index()]
    }

    pub fn kind(&self, unit: UnitId) -> &UnitType {
        &self.rules()[self.tag(unit).kind]
    }

    /// In the order of its type's mountings.
    pub fn weapons(&self, unit: UnitId) -> &[WeaponId] {
        &self.weapons[self.tag(unit).kind.index()]
    }

    /// Which of its mountings is a mortar or howitzer.
    pub fn indirect_mounting(&self, unit: UnitId) -> Option<usize> {
        self.weapons(unit).iter().position(|weapon| self.rules()[*weapon].kind == WeaponKind::Indirect)
    }

    pub fn formation(&self, id: FormationId) -> &Formation {
        &self.scenario.formations[id.index()]
    }

    pub fn platoon_of(&self, unit: UnitId) -> &Formation {
        self.formation(self.tag(unit).platoon)
    }

    pub fn formation_ids(&self) -> impl Iterator<Item = FormationId> + use<> {
        (0..self.scenario.formations.len() as u16).map(FormationId)
    }

    pub fn unit_ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.tags.len() as u16).map(UnitId)
    }

    /// A company's platoons, or a platoon itself.
    pub fn platoons(&self, formation: FormationId) -> &[FormationId] {
        &self.platoons[formation.index()]
    }

    /// Every unit of a platoon or company, lost ones too.
    pub fn units_of(&self, formation: FormationId) -> impl Iterator<Item = UnitId> + Clone {
        self.platoons(formation).iter().flat_map(|platoon| self.units[platoon.index()].clone()).map(UnitId)
    }

    /// In the order of their ids, each once.
    pub fn addressees(&self, who: &Recipient) -> Vec<UnitId> {
        let mut units = match who {
            Recipient::Formation(formation) => self.units_of(*formation).collect(),
            Recipient::Units(units) => units.clone(),
        };
        units.sort_unstable();
        units.dedup();
        units
    }

    /// The formation in whose name a recipient reports. A list of units must not be empty.
    pub fn reports_as(&self, who: &Recipient) -> FormationId {
        match who {
            Recipient::Formation(formation) => *formation,
            Recipient::Units(units) => self.tag(units[0]).platoon,
        }
    }
}
