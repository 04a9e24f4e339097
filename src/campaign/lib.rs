//! A campaign joins battles: a scenario and what is carried make a battle, and its end is carried on.
//!
//! The scenarios come from a written plan, or are generated day by day for an operation.

mod debrief;
mod force;
mod operation;
mod progress;
mod refit;
mod staff;
#[cfg(test)]
mod tests;
mod written;

use std::sync::Arc;

use game::{BattleSummary, Game};
use model::SideId;
use scenario::{CampaignPlan, MAX_BATTLES, Problems, Relief, Remains, Scenario};
use serde::{Deserialize, Serialize};
use sim::Battle;

pub use self::debrief::BattleReport;
pub use self::force::{Force, PlatoonBattle, RosterPlatoon, RosterUnit, RosterUnitState};
pub use self::operation::{MAX_DAYS, Operation, OperationOrder};
pub use self::progress::ProgressFolder;
use self::written::WrittenCourse;

#[derive(Debug, thiserror::Error)]
pub enum CampaignError {
    #[error(transparent)]
    Store(#[from] store::StoreError),
    #[error(transparent)]
    Open(#[from] game::OpenError),
    #[error(transparent)]
    Scenario(#[from] Problems),
    #[error(transparent)]
    Armies(#[from] scenario::ArmiesError),
    #[error("an operation needs a map of at least {0} cells one way and {1} the other")]
    MapTooSmall(u16, u16),
    #[error("the campaign is over")]
    Over,
    #[error("the battle is not over")]
    Undecided,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Campaign {
    pub name: String,
    seed: u64,
    player: Option<Player>,
    course: Course,
    forces: [Force; 2],
    history: Vec<FoughtBattle>,
}

/// The person who commands one side. The other has a staff to do its chores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    pub side: SideId,
    /// The AI in place of a scenario's `commander`.
    pub difficulty: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Course {
    Written(WrittenCourse),
    Operation(Box<Operation>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoughtBattle {
    pub id: String,
    /// The truth, which no player is shown before the end.
    pub summary: BattleSummary,
    reports: [BattleReport; 2],
}

impl Campaign {
    pub fn written(plan: CampaignPlan, seed: u64, player: Option<Player>) -> Campaign {
        Campaign::start(plan.name.clone(), Course::Written(WrittenCourse::new(plan)), seed, player)
    }

    pub fn operation(
        order: OperationOrder,
        seed: u64,
        player: Option<Player>,
    ) -> Result<Campaign, CampaignError> {
        let operation = Operation::new(order, seed)?;
        Ok(Campaign::start(operation.name(), Course::Operation(Box::new(operation)), seed, player))
    }

    fn start(name: String, course: Course, seed: u64, player: Option<Player>) -> Campaign {
        let mut campaign =
            Campaign { name, seed, player, course, forces: Default::default(), history: Vec::new() };
        campaign.make_ready();
        campaign
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn player(&self) -> Option<SideId> {
        self.player.as_ref().map(|player| player.side)
    }

    pub fn force(&self, side: SideId) -> &Force {
        &self.forces[side]
    }

    pub fn force_mut(&mut self, side: SideId) -> &mut Force {
        &mut self.forces[side]
    }

    pub fn history(&self) -> &[FoughtBattle] {
        &self.history
    }

    /// What a side knows of each battle so far.
    pub fn reports(
        &self,
        side: SideId,
    ) -> impl DoubleEndedIterator<Item = &BattleReport> + ExactSizeIterator {
        self.history.iter().map(move |battle| &battle.reports[side])
    }

    pub fn plan(&self) -> Option<&CampaignPlan> {
        if let Course::Written(written) = &self.course { Some(&written.plan) } else { None }
    }

    pub fn as_operation(&self) -> Option<&Operation> {
        if let Course::Operation(operation) = &self.course { Some(operation) } else { None }
    }

    /// The ground of a written campaign's last battle.
    pub fn last_map(&self) -> Option<&Arc<terrain::Map>> {
        let Course::Written(written) = &self.course else { return None };
        written.map_of(&self.history.last()?.id)
    }

    pub fn is_over(&self) -> bool {
        self.planned().is_none()
    }

    /// Of a written campaign, whoever won its last battle; of an operation, whoever has gained ground.
    pub fn winner(&self) -> Option<SideId> {
        match &self.course {
            Course::Written(_) => self.history.last()?.summary.outcome?.winner,
            Course::Operation(operation) => operation.leader(),
        }
    }

    /// The next battle as it is written, with every formation whole.
    fn planned(&self) -> Option<&Arc<Scenario>> {
        let next = match &self.course {
            Course::Written(written) => written.next(),
            Course::Operation(operation) => operation.next(),
        };
        next.filter(|_| self.history.len() < MAX_BATTLES)
    }

    /// The next battle, with the forces and the ground as they now are.
    pub fn scenario(&self) -> Option<Scenario> {
        let mut scenario = Scenario::clone(self.planned()?);
        let map = scenario.setting.map.clone();
        for side in SideId::BOTH {
            self.forces[side].take_the_field(side, &mut scenario);
        }
        scenario.drop_empty_formations();
        scenario.in_campaign = true;
        scenario.seed = battle_seed(self.seed, self.history.len());
        scenario.remains = match &self.course {
            Course::Written(written) => written.remains(),
            Course::Operation(operation) => operation.remains(),
        };
        scenario
            .remains
            .lists_mut()
            .into_iter()
            .for_each(|marks| marks.retain(|(cell, _)| map.contains(*cell)));
        if self.as_operation().is_some() {
            for side in SideId::BOTH {
                scenario.break_at[side] =
                    staff::breaking_point(&self.forces[side], self.player() != Some(side));
            }
        }
        Some(scenario)
    }

    /// The next battle at its start.
    pub fn game(&self) -> Result<Game, CampaignError> {
        let scenario = Arc::new(self.scenario().ok_or(CampaignError::Over)?);
        let difficulty = self.player.as_ref().and_then(|player| player.difficulty.as_deref());
        Ok(Game::start(scenario, self.player(), difficulty)?)
    }

    /// Takes in the end of the battle that [`Campaign::game`] began, and goes on to the next.
    pub fn conclude(&mut self, battle: &Battle) -> Result<(), CampaignError> {
        let outcome = battle.outcome().ok_or(CampaignError::Undecided)?;
        let (id, relief) = match &self.course {
            Course::Written(written) => {
                written.battle().map(|it| (it.id.clone(), it.relief)).ok_or(CampaignError::Over)?
            }
            Course::Operation(_) => (format!("day-{}", self.history.len() + 1), operation::RELIEF),
        };
        let mut forces = self.forces.clone();
        let reports = SideId::BOTH.map(|side| relieved(&mut forces[side], relief, battle, side));
        let remains: Remains = debrief::remains(battle);
        match &mut self.course {
            Course::Written(written) => written.advance(outcome.winner, remains),
            Course::Operation(operation) => operation.advance(
                outcome,
                remains,
                forces.each_ref().map(|force| force.strength() == 0),
                self.seed,
            )?,
        }
        self.forces = forces;
        self.history.push(FoughtBattle { id, summary: BattleSummary::of(battle), reports });
        self.make_ready();
        Ok(())
    }

    /// Enlists the next battle's new formations, and has the staffs prepare for it.
    fn make_ready(&mut self) {
        let planned = self.planned().cloned();
        for side in SideId::BOTH {
            let (is_staffed, share) =
                (self.player() != Some(side), self.as_operation().map(|it| it.share(side)));
            let force = &mut self.forces[side];
            force.enlist(side, planned.as_deref());
            force.limit = share.map(|percent| force.establishment() * percent / 100);
            if is_staffed && share.is_some() {
                force.merge_the_broken();
            }
            if is_staffed {
                force.spend_the_store();
            }
            force.choose_who_rests();
        }
    }

    fn scenarios_mut(&mut self) -> Option<&mut Vec<Arc<Scenario>>> {
        if let Course::Written(written) = &mut self.course { Some(&mut written.plan.scenarios) } else { None }
    }

    /// Whether one from a file refers only to what it holds.
    fn check(&self) -> Result<(), store::Fault> {
        match &self.course {
            Course::Written(written) => written.check()?,
            Course::Operation(operation) => operation.check()?,
        }
        self.scenario().iter().try_for_each(store::check_scenario)
    }
}

/// Debriefs a force, and makes good a part of what the battle cost it.
fn relieved(force: &mut Force, relief: Relief, battle: &Battle, side: SideId) -> BattleReport {
    let before = force.needs();
    let report = debrief::debrief(force, battle, side);
    force.relieve(before, relief);
    report
}

/// The first battle has the campaign's own seed.
fn battle_seed(seed: u64, battles_before: usize) -> u64 {
    match battles_before as u64 {
        0 => seed,
        // A scenario's seed must fit a TOML integer, and a script's numbers may be doubles.
        number => xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), seed) >> 11,
    }
}
