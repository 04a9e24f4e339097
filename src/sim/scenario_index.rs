//! The scenario, indexed for quick look-up. Only its chain of command changes during a battle.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use model::{
    BySide, Echelon, ForceId, FormationId, Recipient, Role, RuleFigures, Rules, Setting, SideId, UnitId,
    UnitType, Viewer, WeaponId, WeaponKind,
};
use scenario::{Formation, Scenario};
use terrain::{Cell, Map, Terrain};

use super::dice::DiceKey;
use super::unit::UnitInfo;

#[derive(Resource)]
pub struct ScenarioIndex {
    pub scenario: Arc<Scenario>,
    pub seed: u64,
    pub infos: BySide<UnitInfo>,
    /// Each side's headquarters units.
    pub headquarters: [Vec<UnitId>; 2],
    /// Each side's supply vehicles, and its squads.
    pub suppliers: [Vec<UnitId>; 2],
    pub squads: [Vec<UnitId>; 2],
    /// What each side's units are worth, reinforcements included.
    pub points: [u32; 2],
    /// Each formation's id and name, shared with every view.
    pub labels: BySide<(Arc<str>, Arc<str>)>,
    units: BySide<Range<u16>>,
    platoons: BySide<Vec<FormationId>>,
    subordinates: BySide<Vec<FormationId>>,
    parents: BySide<Option<FormationId>>,
    weapons: Vec<Vec<WeaponId>>,
    still_shares: Vec<f32>,
    known_settings: [OnceLock<Arc<Setting>>; 2],
}

impl ScenarioIndex {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> ScenarioIndex {
        let rules = &scenario.setting.rules;
        let (units, names) = (scenario.units(), scenario.unit_names());
        let info = |(id, &(platoon, kind)): (UnitId, _)| UnitInfo {
            id,
            side: id.side(),
            platoon,
            kind,
            key: DiceKey::named(&names[id]),
        };
        let infos = BySide::new(units.rows, units.with_ids().map(info));
        let mut next = SideId::BOTH.map(|side| UnitId::new(side, 0).0);
        let units = scenario.formations.map(|formation| {
            let first = next[formation.side];
            next[formation.side] += formation.units.len() as u16;
            first..next[formation.side]
        });
        let each_sides = |wanted: fn(&UnitType) -> bool| {
            SideId::BOTH.map(|side| {
                infos
                    .iter()
                    .filter(|info| info.side == side && wanted(&rules[info.kind]))
                    .map(|info| info.id)
                    .collect()
            })
        };
        let (headquarters, suppliers, squads) = (
            each_sides(|kind| kind.role == Role::Headquarters),
            each_sides(|kind| kind.supply > 0),
            each_sides(UnitType::on_foot),
        );
        let mounted =
            |kind: &UnitType| kind.weapons.iter().filter_map(|m| rules.weapon_id(&m.weapon)).collect();
        let mut index = ScenarioIndex {
            seed,
            points: SideId::BOTH.map(|side| {
                infos.iter().filter(|info| info.side == side).map(|info| rules[info.kind].cost.max(1)).sum()
            }),
            still_shares: Terrain::ALL
                .map(|terrain| {
                    libm::powf(
                        1.0 - scenario.setting.map.table[terrain].concealment,
                        scenario.setting.figures.sighting.stillness,
                    )
                })
                .into(),
            infos,
            headquarters,
            suppliers,
            squads,
            subordinates: scenario.formations.map(|_| Vec::new()),
            parents: scenario.formations.map(|it| it.parent),
            labels: scenario.formations.map(|it| (it.id.as_str().into(), it.name.as_str().into())),
            units,
            known_settings: Default::default(),
            platoons: scenario.formations.map(|_| Vec::new()),
            weapons: rules.units.iter().map(mounted).collect(),
            scenario,
        };
        index.regroup(&BTreeMap::new());
        index
    }

    /// Makes the chain of command the scenario's, but for the platoons that are `attached` elsewhere.
    pub fn regroup(&mut self, attached: &BTreeMap<FormationId, FormationId>) {
        let formations = &self.scenario.formations;
        self.parents = formations.map(|it| it.parent);
        attached.iter().for_each(|(platoon, parent)| self.parents[*platoon] = Some(*parent));
        self.subordinates = formations.map(|_| Vec::new());
        for id in formations.ids::<FormationId>() {
            let chain = std::iter::successors(Some(id), |id| self.parents[*id]).take(Echelon::ALL.len());
            chain.for_each(|above| self.subordinates[above].push(id));
        }
        let has_units = |id: &FormationId| !formations[*id].units.is_empty();
        self.platoons = self.subordinates.map(|all| all.iter().copied().filter(has_units).collect());
    }

    /// The company or battalion that a formation is under now.
    pub fn parent(&self, formation: FormationId) -> Option<FormationId> {
        self.parents[formation]
    }

    #[inline]
    pub fn setting(&self) -> &Setting {
        &self.scenario.setting
    }

    pub fn setting_known_to(&self, viewer: Viewer) -> &Arc<Setting> {
        match viewer {
            Viewer::Side(side) => {
                self.known_settings[side].get_or_init(|| self.setting().known_to(side).into())
            }
            Viewer::Observer => &self.scenario.setting,
        }
    }

    #[inline]
    pub fn map(&self) -> &Map {
        &self.setting().map
    }

    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.setting().rules
    }

    #[inline]
    pub fn figures(&self) -> &RuleFigures {
        &self.setting().figures
    }

    /// The share of its signature that a still, silent unit on the ground keeps on this cell.
    #[inline]
    pub fn still_share(&self, cell: Cell) -> f32 {
        self.still_shares[self.map().terrain(cell) as usize]
    }

    #[inline]
    pub fn skill(&self, unit: UnitId) -> f32 {
        self.figures().training.skill(self.platoon_of(unit).training)
    }

    #[inline]
    pub fn info(&self, unit: UnitId) -> &UnitInfo {
        &self.infos[unit]
    }

    #[inline]
    pub fn kind(&self, unit: UnitId) -> &UnitType {
        &self.rules()[self.info(unit).kind]
    }

    /// In the order of its type's mountings.
    #[inline]
    pub fn weapons(&self, unit: UnitId) -> &[WeaponId] {
        &self.weapons[usize::from(self.info(unit).kind.0)]
    }

    /// Which of its mountings is a mortar or howitzer.
    #[inline]
    pub fn indirect_mounting(&self, unit: UnitId) -> Option<usize> {
        self.weapons(unit).iter().position(|weapon| self.rules()[*weapon].kind == WeaponKind::Indirect)
    }

    #[inline]
    pub fn formation(&self, id: FormationId) -> &Formation {
        &self.scenario.formations[id]
    }

    #[inline]
    pub fn platoon_of(&self, unit: UnitId) -> &Formation {
        self.formation(self.info(unit).platoon)
    }

    pub fn formation_ids(&self) -> impl Iterator<Item = FormationId> + use<> {
        self.scenario.formations.ids()
    }

    pub fn unit_ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        self.infos.ids()
    }

    /// A formation and all those under it.
    pub fn with_subordinates(&self, formation: FormationId) -> &[FormationId] {
        &self.subordinates[formation]
    }

    /// The platoons of a company or battalion, or a platoon itself.
    #[inline]
    pub fn platoons(&self, formation: FormationId) -> &[FormationId] {
        &self.platoons[formation]
    }

    /// Every unit of a formation, lost ones too.
    pub fn units_of(&self, formation: FormationId) -> impl Iterator<Item = UnitId> + Clone {
        self.platoons(formation).iter().flat_map(|platoon| self.units[*platoon].clone()).map(UnitId)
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
            Recipient::Units(units) => self.info(units[0]).platoon,
        }
    }
}
