//! Commanders: a side's view in, orders out.
//!
//! The layers are folders, and each uses only those before it: `ground`, `estimate`, `tasks`, `missions`, `command`.
//! The side's commander and a player's subordinates carry out their missions by the same code.

mod assistant;
mod baseline;
mod command;
mod doctrine;
mod estimate;
mod evolution;
mod ground;
mod league;
mod missions;
mod tasks;
#[cfg(test)]
mod tests;

use std::path::Path;

use baseline::Baseline;
use command::Commander;

pub use assistant::Assistant;
pub use doctrine::Doctrine;
pub use evolution::Population;
use league::Opponent;
pub use league::Style;
use model::plan::Plan;
use model::{Order, SideId, SideView, Tick};
use serde::{Deserialize, Serialize};

/// Raised whenever a built-in AI would give other orders or its memory changes shape, so that a batch does not mix
/// the two, and a save's AI plans afresh.
pub const VERSION: u32 = 4;

/// The built-in AIs.
pub const NAMES: [&str; 5] = ["none", "baseline", "commander", "commander-easy", "commander-hard"];

/// One side's AI, with all its memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ai {
    name: String,
    mind: Mind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Mind {
    None,
    Baseline(Baseline),
    Commander(Box<Commander>),
    League(Opponent),
}

#[derive(Debug, thiserror::Error)]
pub enum UnknownAi {
    #[error("there is no AI named `{0}`; choose from {names}, or commander:DOCTRINE.toml", names = NAMES.join(", "))]
    Name(String),
    #[error("{0}")]
    Doctrine(String),
}

impl Ai {
    /// One of [`NAMES`], or `commander:` and the path of a doctrine file.
    pub fn named(name: &str, side: SideId, seed: u64) -> Result<Ai, UnknownAi> {
        let (kind, file) = name.split_once(':').map_or((name, None), |(kind, file)| (kind, Some(file)));
        let kind = kind.to_lowercase();
        if let Some(style) = Style::ALL.into_iter().find(|style| name.eq_ignore_ascii_case(style.name())) {
            return Ok(Ai::league(style, side));
        }
        let doctrine = match (kind.as_str(), file) {
            ("none", None) => return Ok(Ai { name: "none".into(), mind: Mind::None }),
            ("baseline", None) => return Ok(Ai::baseline()),
            ("commander", None) => Doctrine::default(),
            ("commander", Some(file)) => Doctrine::read(Path::new(file)).map_err(UnknownAi::Doctrine)?,
            ("commander-easy", None) => Doctrine::easy(),
            ("commander-hard", None) => Doctrine::hard(),
            _ => return Err(UnknownAi::Name(name.to_owned())),
        };
        // The digest tells the battles of an edited file from the earlier ones.
        let name = file.map_or(kind, |file| format!("commander:{file}#{:08x}", doctrine.digest()));
        Ok(Ai { name, ..Ai::commander(doctrine, side, seed) })
    }

    /// One whose memory is lost. It reads no file, and a name that is no longer known gets the commander.
    pub fn afresh(name: String, doctrine: Option<Doctrine>, side: SideId, seed: u64) -> Ai {
        let built_in = (doctrine.is_none() && !name.contains(':')).then(|| Ai::named(&name, side, seed).ok());
        Ai {
            name,
            ..built_in.flatten().unwrap_or_else(|| Ai::commander(doctrine.unwrap_or_default(), side, seed))
        }
    }

    pub fn baseline() -> Ai {
        Ai { name: "baseline".into(), mind: Mind::Baseline(Baseline::default()) }
    }

    pub fn league(style: Style, side: SideId) -> Ai {
        Ai { name: style.name().into(), mind: Mind::League(Opponent::new(style, side)) }
    }

    pub fn commander(doctrine: Doctrine, side: SideId, seed: u64) -> Ai {
        Ai { name: "commander".into(), mind: Mind::Commander(Box::new(Commander::new(side, doctrine, seed))) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it has anything to think about at this tick, so that a view is worth making.
    pub fn wants_turn(&self, tick: Tick) -> bool {
        match &self.mind {
            Mind::None => false,
            Mind::Baseline(baseline) => baseline.wants_turn(tick),
            Mind::Commander(commander) => commander.wants_turn(tick),
            Mind::League(opponent) => opponent.wants_turn(tick),
        }
    }

    pub fn think(&mut self, view: &SideView) -> Vec<Order> {
        match &mut self.mind {
            Mind::None => Vec::new(),
            Mind::Baseline(baseline) => baseline.think(view),
            Mind::Commander(commander) => commander.think(view),
            Mind::League(opponent) => opponent.think(view),
        }
    }

    /// What it means to do and why. Only the commander has a plan.
    pub fn plan(&self) -> Option<&Plan> {
        Some(&self.as_commander()?.plan)
    }

    pub fn doctrine(&self) -> Option<&Doctrine> {
        Some(&self.as_commander()?.doctrine)
    }

    fn as_commander(&self) -> Option<&Commander> {
        if let Mind::Commander(commander) = &self.mind { Some(commander) } else { None }
    }
}
