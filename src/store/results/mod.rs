//! The CSV file of a batch: one line for each battle, added as the battle ends.

mod losses;
mod sheet;
mod versions;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use model::{SideId, Tally, same_id};
use sim::Battle;

pub use self::losses::LossRow;
use self::sheet::{Record, Row, hex, text};
pub use self::sheet::{Sheet, read_sheet};
pub use self::versions::ScenarioVersions;
use crate::RunIdentity;

const COLUMNS: &str = "scenario,name,seed,winner,seconds,\
    first_side,first_ai,first_units,first_lost,first_score,first_losses,\
    second_side,second_ai,second_units,second_lost,second_score,second_losses,ending,objectives,\
    grade,first_exited,first_men_lost,first_first_contact,second_exited,second_men_lost,second_first_contact";
const LAST_COLUMNS: [&str; 3] = ["inputs", "fingerprint", "hash"];
/// It repeats an experiment's settings as JSON, which a spreadsheet will not take for times or numbers.
const VARIANT: &str = "variant";

/// What an experiment has changed: each key, with its value as it was typed.
pub type Settings = BTreeMap<String, String>;
/// What makes two rows the same battle: the fingerprint, the seed and the commanders.
pub type BattleKey = (u64, u64, [String; 2]);

#[derive(Clone, Debug, PartialEq)]
pub struct BattleResult {
    /// As the command line named it.
    pub scenario: String,
    pub name: String,
    pub settings: Settings,
    /// Empty in a file that has no column for it.
    pub inputs: Arc<RunIdentity>,
    pub fingerprint: u64,
    pub seed: u64,
    pub winner: Option<SideId>,
    pub seconds: u32,
    pub ending: String,
    pub grade: String,
    pub sides: [SideResult; 2],
    /// Who held each at the end.
    pub objectives: BTreeMap<String, Option<SideId>>,
    /// None if a spreadsheet has taken it for a number.
    pub hash: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SideResult {
    pub id: String,
    pub ai: String,
    pub tally: Tally,
    pub men_lost: u32,
    /// The second in which it first sighted an enemy.
    pub first_contact: Option<u32>,
    /// For each unit type: how many were lost, and how many there were.
    pub losses: BTreeMap<String, (u32, u32)>,
}

impl SideResult {
    pub fn of(
        battle: &Battle,
        side: SideId,
        ai: &str,
        men_lost: u32,
        first_contact: Option<u32>,
    ) -> SideResult {
        let (scenario, rules) = (battle.scenario(), &battle.scenario().setting.rules);
        let mut losses = BTreeMap::<String, (u32, u32)>::new();
        for formation in scenario.formations.iter().filter(|formation| formation.side == side) {
            formation.units.iter().for_each(|kind| losses.entry(rules[*kind].id.clone()).or_default().1 += 1);
        }
        for loss in battle.losses().iter().filter(|loss| loss.side == side) {
            losses.entry(rules[loss.kind].id.clone()).or_default().0 += 1;
        }
        let id = scenario.setting.sides[side].id.clone();
        SideResult { id, ai: ai.to_owned(), tally: battle.tallies()[side], men_lost, first_contact, losses }
    }
}

impl BattleResult {
    /// Opens a batch's file for an experiment that varies these keys.
    pub fn open(path: &Path, keys: &[String]) -> Result<(Sheet, Vec<BattleResult>)> {
        let varied: Vec<String> = keys.iter().cloned().chain(keys.first().map(|_| VARIANT.into())).collect();
        let columns = COLUMNS.split(',').map(String::from).chain(varied.clone());
        Sheet::open(path, columns.chain(LAST_COLUMNS.map(String::from)).collect(), &varied)
    }

    pub fn key(&self) -> BattleKey {
        (self.fingerprint, self.seed, self.sides.each_ref().map(|side| side.ai.clone()))
    }

    pub fn units_lost(&self) -> u32 {
        self.sides[0].tally.lost.saturating_add(self.sides[1].tally.lost)
    }
}

impl Record for BattleResult {
    const NEEDED: &str = "scenario,name,seed,winner,seconds,\
        first_side,first_ai,first_units,first_lost,first_score,first_losses,\
        second_side,second_ai,second_units,second_lost,second_score,second_losses,fingerprint,hash";
    const WHAT: &str = "results";

    fn read(row: &Row) -> Result<BattleResult> {
        let sides = [row.side("first")?, row.side("second")?];
        let side = |text: &str| match text {
            "" => Some(None),
            id => SideId::BOTH.into_iter().find(|side| same_id(&sides[*side].id, id)).map(Some),
        };
        let held = |entry: &str| entry.split_once(':').and_then(|(id, by)| Some((id.to_owned(), side(by)?)));
        let objectives = |text: &str| text.split_terminator(';').map(held).collect();
        let is_number =
            |text: &str| !row.is_open && text.starts_with(|it: char| it.is_ascii_digit() || it == '#');
        Ok(BattleResult {
            scenario: row.text("scenario")?.to_owned(),
            name: row.text("name")?.to_owned(),
            settings: row.parse_if_given(VARIANT, |text| serde_json::from_str(text).ok())?,
            inputs: row.parse_if_given("inputs", |text| row.shared.identity(text))?,
            fingerprint: row.fingerprint()?,
            seed: row.number("seed")?,
            winner: row.parse("winner", side)?,
            seconds: row.number("seconds")?,
            ending: row.text("ending").unwrap_or_default().to_owned(),
            grade: row.text("grade").unwrap_or_default().to_owned(),
            objectives: row.parse_if_given("objectives", objectives)?,
            hash: row.parse("hash", |text| hex(text).map(Some).or(is_number(text).then_some(None)))?,
            sides,
        })
    }

    fn cells(&self) -> Vec<(String, String)> {
        let id = |side: Option<SideId>| side.map_or("", |side| &self.sides[side].id);
        let held =
            self.objectives.iter().map(|(it, by)| format!("{}:{}", it.replace([';', ':'], ","), id(*by)));
        let cells = [
            ("scenario", text(&self.scenario)),
            ("name", text(&self.name)),
            ("seed", self.seed.to_string()),
            ("winner", text(id(self.winner))),
            ("seconds", self.seconds.to_string()),
            ("ending", text(&self.ending)),
            ("grade", text(&self.grade)),
            ("inputs", serde_json::json!(self.inputs).to_string()),
            ("objectives", text(&held.collect::<Vec<_>>().join(";"))),
            (VARIANT, serde_json::json!(self.settings).to_string()),
            // The letter keeps a spreadsheet from taking 12e45 for a number.
            ("fingerprint", format!("f{:016x}", self.fingerprint)),
            ("hash", format!("{:016x}", self.hash.unwrap_or(0))),
        ];
        let mut cells = Vec::from(cells.map(|(name, cell)| (name.to_owned(), cell)));
        for (which, SideResult { id, ai, tally, men_lost, first_contact, losses }) in
            ["first", "second"].into_iter().zip(&self.sides)
        {
            let losses =
                losses.iter().map(|(kind, (lost, of))| format!("{}:{lost}/{of}", kind.replace(';', ",")));
            let own = [
                ("side", text(id)),
                ("ai", text(ai)),
                ("units", tally.units.to_string()),
                ("lost", tally.lost.to_string()),
                ("exited", tally.exited.to_string()),
                ("men_lost", men_lost.to_string()),
                ("first_contact", first_contact.map(|second| second.to_string()).unwrap_or_default()),
                ("score", tally.score.to_string()),
                ("losses", text(&losses.collect::<Vec<_>>().join(";"))),
            ];
            cells.extend(own.map(|(name, cell)| (format!("{which}_{name}"), cell)));
        }
        cells.extend(self.settings.iter().map(|(key, value)| (key.clone(), text(value))));
        cells
    }
}

impl Row<'_> {
    fn side(&self, which: &str) -> Result<SideResult> {
        let column = |name| format!("{which}_{name}");
        let figure = |name| self.number(&column(name));
        let entry = |entry: &str| {
            let (kind, counts) = entry.rsplit_once(':')?;
            let (lost, of) = counts.split_once('/')?;
            Some((kind.to_owned(), (lost.parse().ok()?, of.parse().ok()?)))
        };
        Ok(SideResult {
            id: self.text(&column("side"))?.to_owned(),
            ai: self.text(&column("ai"))?.to_owned(),
            tally: Tally {
                units: figure("units")?,
                lost: figure("lost")?,
                exited: self.number_if_given(&column("exited"))?.unwrap_or(0),
                score: figure("score")?,
            },
            men_lost: self.number_if_given(&column("men_lost"))?.unwrap_or(0),
            first_contact: self.number_if_given(&column("first_contact"))?,
            losses: self.parse(&column("losses"), |text| text.split_terminator(';').map(entry).collect())?,
        })
    }
}
