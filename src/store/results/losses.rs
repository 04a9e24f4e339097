//! The file of a batch's losses: one line for each unit.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use model::{Cause, Loss};
use sim::Battle;

use super::sheet::{Record, Row, Sheet, text};
use super::{BattleKey, BattleResult, Settings};

const COLUMNS: &str = "scenario,seed,seconds,side,kind,cause,killer_kind,weapon,range_m";
const LAST_COLUMNS: &str = "aspect,number,first_ai,second_ai,fingerprint";

/// Empty text stands for what does not apply, such as a mine's weapon.
#[derive(Clone, Debug, PartialEq)]
pub struct LossRow {
    pub scenario: Arc<str>,
    pub battle: BattleKey,
    /// Among its battle's losses, from 1.
    pub number: u32,
    pub seconds: u32,
    pub side: Arc<str>,
    pub kind: Arc<str>,
    pub cause: Arc<str>,
    pub aspect: Arc<str>,
    pub killer_kind: Arc<str>,
    pub weapon: Arc<str>,
    pub metres: Option<u32>,
    /// Only written. A report takes them from the battle's result.
    pub settings: Settings,
}

impl LossRow {
    pub fn open(path: &Path, keys: &[String]) -> Result<(Sheet, Vec<LossRow>)> {
        let [first, last] = [COLUMNS, LAST_COLUMNS].map(|names| names.split(',').map(String::from));
        Sheet::open(path, first.chain(keys.iter().cloned()).chain(last).collect(), keys)
    }

    pub fn all_of(battle: &Battle, result: &BattleResult) -> Vec<LossRow> {
        let rules = &battle.scenario().setting.rules;
        let row = |(number, loss): (u32, &Loss)| {
            let (cause, aspect) = match loss.cause {
                Cause::Penetrated { aspect, .. } => ("penetrated".to_owned(), scenario::word(&aspect)),
                other => (scenario::word(&other), String::new()),
            };
            LossRow {
                scenario: result.scenario.as_str().into(),
                battle: result.key(),
                number,
                seconds: loss.tick.0,
                side: result.sides[loss.side].id.as_str().into(),
                kind: rules[loss.kind].id.as_str().into(),
                cause: cause.into(),
                aspect: aspect.into(),
                killer_kind: loss.killer_kind.map_or("", |kind| &rules[kind].id).into(),
                weapon: loss.weapon.map_or("", |weapon| &rules[weapon].id).into(),
                metres: loss.from.map(|from| from.distance(loss.at).0.round() as u32),
                settings: result.settings.clone(),
            }
        };
        (1..).zip(battle.losses()).map(row).collect()
    }
}

impl Record for LossRow {
    const NEEDED: &str = "killer_kind,scenario,seed,seconds,side,kind,cause,weapon,range_m,number,first_ai,second_ai,fingerprint";
    const WHAT: &str = "losses";

    fn read(row: &Row) -> Result<LossRow> {
        let word = |column| row.text(column).map(|text| row.shared.word(text));
        Ok(LossRow {
            scenario: word("scenario")?,
            battle: (
                row.fingerprint()?,
                row.number("seed")?,
                [row.text("first_ai")?.into(), row.text("second_ai")?.into()],
            ),
            number: row.number("number")?,
            seconds: row.number("seconds")?,
            side: word("side")?,
            kind: word("kind")?,
            cause: word("cause")?,
            aspect: word("aspect").unwrap_or_default(),
            killer_kind: word("killer_kind")?,
            weapon: word("weapon")?,
            metres: row.number_if_given("range_m")?,
            settings: Settings::new(),
        })
    }

    fn cells(&self) -> Vec<(String, String)> {
        let (fingerprint, seed, [first_ai, second_ai]) = &self.battle;
        let cells = [
            ("scenario", text(&self.scenario)),
            ("seed", seed.to_string()),
            ("seconds", self.seconds.to_string()),
            ("side", text(&self.side)),
            ("kind", text(&self.kind)),
            ("cause", text(&self.cause)),
            ("aspect", text(&self.aspect)),
            ("killer_kind", text(&self.killer_kind)),
            ("weapon", text(&self.weapon)),
            ("range_m", self.metres.map(|metres| metres.to_string()).unwrap_or_default()),
            ("number", self.number.to_string()),
            ("first_ai", text(first_ai)),
            ("second_ai", text(second_ai)),
            ("fingerprint", format!("f{fingerprint:016x}")),
        ];
        let settings = self.settings.iter().map(|(key, value)| (key.clone(), text(value)));
        cells.into_iter().map(|(name, cell)| (name.to_owned(), cell)).chain(settings).collect()
    }
}
