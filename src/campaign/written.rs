//! The way through a written campaign.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::SideId;
use scenario::{CampaignPlan, PlannedBattle, Remains, Scenario};
use serde::{Deserialize, Serialize};
use store::Fault;

#[derive(Clone, Serialize, Deserialize)]
pub struct WrittenCourse {
    /// Its own copy, so that the files may change or go.
    pub plan: CampaignPlan,
    /// The next battle's place in the plan.
    at: Option<usize>,
    /// For each piece of ground, under the first scenario that has it.
    remains: BTreeMap<usize, Remains>,
}

impl WrittenCourse {
    pub fn new(plan: CampaignPlan) -> WrittenCourse {
        WrittenCourse { plan, at: Some(0), remains: BTreeMap::new() }
    }

    pub fn battle(&self) -> Option<&PlannedBattle> {
        self.plan.battles.get(self.at?)
    }

    pub fn next(&self) -> Option<&Arc<Scenario>> {
        self.plan.scenarios.get(self.battle()?.scenario)
    }

    pub fn map_of(&self, battle: &str) -> Option<&Arc<terrain::Map>> {
        let battle = self.plan.battles.iter().find(|it| it.id == battle)?;
        Some(&self.plan.scenarios.get(battle.scenario)?.setting.map)
    }

    fn ground(&self) -> Option<usize> {
        let map = &self.next()?.setting.map;
        self.plan.scenarios.iter().map(|other| &other.setting.map).position(|other| {
            other.width() == map.width()
                && other.terrains() == map.terrains()
                && other.decimetres() == map.decimetres()
        })
    }

    pub fn remains(&self) -> Remains {
        self.ground().and_then(|ground| self.remains.get(&ground)).cloned().unwrap_or_default()
    }

    pub fn advance(&mut self, winner: Option<SideId>, remains: Remains) {
        self.remains.extend(self.ground().map(|ground| (ground, remains)));
        self.at = self.battle().and_then(|battle| battle.after(winner));
    }

    pub fn check(&self) -> Result<(), Fault> {
        self.plan.scenarios.iter().try_for_each(|scenario| store::check_scenario(scenario))
    }
}
