//! How a battle ended.

use serde::{Deserialize, Serialize};

use crate::SideId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub winner: Option<SideId>,
    pub ending: Ending,
    /// None for a draw.
    pub grade: Option<Grade>,
    /// The side that has broken off, been destroyed or left, if only one has.
    pub departed: Option<SideId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    Marginal,
    Clear,
    Decisive,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Grade::Marginal => "marginal",
            Grade::Clear => "clear",
            Grade::Decisive => "decisive",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    TimeLimit,
    /// A side has no unit left in the fight and none to come.
    Destroyed,
    /// A side has lost more than it can bear, and has broken off.
    Broken,
    /// All that was left of a side has left the map by its exits.
    Exited,
    /// One of the scenario's triggers ended it.
    Trigger,
    Surrender,
    /// Both sides agreed to stop.
    Ceasefire,
}

/// A side's true standing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// At the start, reinforcements included.
    pub units: u32,
    pub lost: u32,
    /// Those that have left the map by an exit.
    #[serde(default)]
    pub exited: u32,
    pub score: u32,
}
