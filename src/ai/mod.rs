//! Commanders: a side's view in, orders out.

mod baseline;
mod plan;

use serde::{Deserialize, Serialize};

use crate::scenario::{FormationId, Order, SideId, Tick};
use crate::sim::SideView;
use baseline::Baseline;
pub use plan::{Course, Duty, Goal, Plan, Tasking};

/// The built-in AIs.
pub const NAMES: [&str; 5] = ["none", "baseline", "commander", "commander-easy", "commander-hard"];

/// One side's AI, with all its memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ai {
    name: String,
    mind: Mind,
    delegated: Vec<(FormationId, Goal)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Mind {
    /// Written orders only.
    None,
    Baseline(Baseline),
}

#[derive(Debug, thiserror::Error)]
pub enum UnknownAi {
    #[error("there is no AI named `{0}`; choose from {names}, or commander:DOCTRINE.toml", names = NAMES.join(", "))]
    Name(String),
}

impl Ai {
    /// One of [`NAMES`].
    pub fn named(name: &str, _side: SideId, _seed: u64) -> Result<Ai, UnknownAi> {
        let name = name.to_lowercase();
        let mind = match name.as_str() {
            "none" => Mind::None,
            known if NAMES.contains(&known) => Mind::Baseline(Baseline::default()),
            _ => return Err(UnknownAi::Name(name)),
        };
        Ok(Ai { name, mind, delegated: Vec::new() })
    }

    /// A player's deputy: it commands only what is handed to it.
    pub fn assistant(_side: SideId, _seed: u64) -> Ai {
        Ai { name: "assistant".into(), mind: Mind::None, delegated: Vec::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it has anything to think about at this tick, so that a view is worth making.
    pub fn wants_turn(&self, tick: Tick) -> bool {
        match &self.mind {
            Mind::None => false,
            Mind::Baseline(baseline) => baseline.wants_turn(tick),
        }
    }

    pub fn think(&mut self, view: &SideView) -> Vec<Order> {
        match &mut self.mind {
            Mind::None => Vec::new(),
            Mind::Baseline(baseline) => baseline.think(view),
        }
    }

    /// What it means to do and why, if it is the kind that plans.
    pub fn plan(&self) -> Option<&Plan> {
        None
    }

    /// Hands it a company or platoon with a goal, in place of any earlier goal.
    pub fn delegate(&mut self, formation: FormationId, goal: Goal) {
        self.take_back(formation);
        self.delegated.push((formation, goal));
    }

    /// It gives that formation no more orders. Those already given stand.
    pub fn take_back(&mut self, formation: FormationId) {
        self.delegated.retain(|(other, _)| *other != formation);
    }

    /// The goal with which a formation was handed over, if it was.
    pub fn goal_of(&self, formation: FormationId) -> Option<Goal> {
        self.delegated.iter().find(|(other, _)| *other == formation).map(|(_, goal)| *goal)
    }
}
