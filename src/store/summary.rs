//! What a save says of itself, read without setting its battle up.

use std::fs::File;
use std::path::Path;

use model::Tick;

use crate::migrate::tree;
use crate::{FileKind, envelope};

#[derive(Debug, PartialEq)]
pub struct SaveSummary {
    pub scenario: String,
    pub tick: Tick,
    pub minutes: u32,
    pub is_over: bool,
    pub is_for_two: bool,
}

impl SaveSummary {
    /// None for a file that cannot be read. Loading it says why.
    pub fn read(path: &Path) -> Option<SaveSummary> {
        let body = envelope::unseal(&mut File::open(path).ok()?, FileKind::Save, &["recording"]);
        let save = tree::unpack(&body.ok()?).ok()?.pop()?;
        let (setting, battle) = (&save["scenario"]["setting"], &save["battle"]);
        Some(SaveSummary {
            scenario: setting["name"].as_str()?.into(),
            tick: Tick(battle["clock"].as_u64()? as u32),
            minutes: setting["minutes"].as_u64()? as u32,
            is_over: !battle["scoreboard"]["outcome"].is_nil(),
            is_for_two: !save["command"]["two_players"].is_nil(),
        })
    }

    /// As `River Crossing · 12:30 of 90 min`.
    pub fn describe(&self) -> String {
        let players = if self.is_for_two { ", two players" } else { "" };
        let over = if self.is_over { ", over" } else { "" };
        format!("{} · {} of {} min{players}{over}", self.scenario, self.tick, self.minutes)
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
