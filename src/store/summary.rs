//! What a save says of itself, read without setting its battle up.

use std::fs::File;
use std::path::Path;

use model::{Outcome, Tick};
use serde::Deserialize;

use crate::{FileKind, envelope};

#[derive(Debug, PartialEq)]
pub struct SaveSummary {
    pub scenario: String,
    pub tick: Tick,
    pub minutes: u32,
    pub is_over: bool,
    pub is_for_two: bool,
}

/// The few fields of a save that are wanted, under their stored names.
#[derive(Deserialize)]
struct Save {
    scenario: Scenario,
    battle: Battle,
    command: Seats,
}

#[derive(Deserialize)]
struct Seats {
    two_players: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Scenario {
    setting: Setting,
}

#[derive(Deserialize)]
struct Setting {
    name: String,
    minutes: u32,
}

#[derive(Deserialize)]
struct Battle {
    clock: Tick,
    scoreboard: Scoreboard,
}

#[derive(Deserialize)]
struct Scoreboard {
    outcome: Option<Outcome>,
}

impl SaveSummary {
    /// None for a file that cannot be read. Loading it says why.
    pub fn read(path: &Path) -> Option<SaveSummary> {
        let body = envelope::unseal(&mut File::open(path).ok()?, FileKind::Save, &["recording"]);
        let Save { scenario: Scenario { setting }, battle, command } = body.ok()?.value().ok()?;
        Some(SaveSummary {
            scenario: setting.name,
            tick: battle.clock,
            minutes: setting.minutes,
            is_over: battle.scoreboard.outcome.is_some(),
            is_for_two: command.two_players.is_some(),
        })
    }

    /// As `River Crossing · 12:30 of 90 min`.
    pub fn describe(&self) -> String {
        format!(
            "{} · {} of {} min{}",
            self.scenario,
            self.tick,
            self.minutes,
            if self.is_over {
                ", over"
            } else if self.is_for_two {
                ", two players"
            } else {
                ""
            }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_of_every_format_gives_its_scenario_and_time() {
        for format in ["format-1", "format-2"] {
            let path = Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("../../tests/stored")
                .join(format)
                .join("battle.save");
            assert_eq!(SaveSummary::read(&path).unwrap().describe(), "Mill brook · 1:30 of 8 min");
        }
    }
}
