//! The results of many battles, summed up. Nothing in it depends on the order of the rows.

mod charts;
mod experiment;
mod kills;
mod page;
mod statistics;
mod tables;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use model::{SideId, same_id};
use serde::Serialize;
use store::{BattleResult, LossRow, ScenarioVersions};

use self::experiment::Experiment;
use self::kills::Kills;
use self::statistics::WinRate;

#[derive(Default, Serialize)]
pub struct Report {
    battles: u64,
    draws: u64,
    wins: BTreeMap<String, u64>,
    sides: BTreeMap<String, SideSummary>,
    /// Over the battles in which the two sides had different commanders.
    ais: BTreeMap<String, WinRate>,
    scenarios: Vec<Matchup>,
    objectives: ObjectivesHeld,
    #[serde(flatten)]
    experiment: Experiment,
    #[serde(flatten)]
    kills: Option<Kills>,
    /// The first side's score less the second's, in each battle.
    #[serde(skip)]
    margins: Vec<i64>,
    /// What its reader must be told, in whichever form they read it.
    #[serde(skip)]
    pub notes: Vec<String>,
}

#[derive(Default, Serialize)]
struct SideSummary {
    #[serde(flatten)]
    record: WinRate,
    /// This and the rest are sums over its battles.
    units: u64,
    lost: u64,
    score: u64,
    losses: BTreeMap<String, TypeLosses>,
}

#[derive(Default, Serialize)]
struct TypeLosses {
    units: u64,
    lost: u64,
}

/// For each objective, the battles that had it, and those at whose end each side held it.
type ObjectivesHeld = BTreeMap<String, Holders>;

#[derive(Default, Serialize)]
struct Holders {
    battles: u64,
    held: BTreeMap<String, u64>,
}

/// One scenario with one pair of commanders.
#[derive(Serialize)]
struct Matchup {
    name: String,
    fingerprint: String,
    sides: [String; 2],
    ais: [String; 2],
    battles: u64,
    wins: [u64; 2],
    draws: u64,
}

impl Report {
    /// Variants are compared by the wins of `side`, or else of each battle's first.
    pub fn of(results: &[BattleResult], losses: &[LossRow], side: Option<&str>) -> Result<Report> {
        let (mut report, mut matchups, results) = (Report::default(), BTreeMap::new(), distinct(results));
        report.notes.extend(check_versions(&results)?);
        for result in &results {
            let [first, second] = result.sides.each_ref().map(|side| &side.id);
            if let Some(id) = side {
                let is_known = same_id(first, id) || same_id(second, id);
                ensure!(
                    is_known,
                    "{} has no side `{id}`; its sides are `{first}` and `{second}`",
                    result.scenario
                );
            }
            report.add(result);
            let (fingerprint, _, ais) = result.key();
            let matchup =
                matchups.entry((&result.name, fingerprint, ais)).or_insert_with(|| Matchup::of(result));
            matchup.battles += 1;
            *result.winner.map_or(&mut matchup.draws, |side| &mut matchup.wins[side]) += 1;
        }
        report.scenarios = matchups.into_values().collect();
        report.wins = report.sides.iter().map(|(id, side)| (id.clone(), side.record.wins)).collect();
        let results: Vec<&BattleResult> = results.iter().collect();
        let losses = kills::by_battle(losses);
        report.objectives = objectives_held(&results);
        report.experiment = Experiment::of(&results, &losses, side);
        report.kills = Kills::of(&results, &losses);
        ensure!(
            losses.is_empty() || report.kills.is_some(),
            "none of these battles has all its losses listed: they are of other battles, or have been filtered"
        );
        report.notes.extend(report.missing_losses());
        Ok(report)
    }

    pub fn battles(&self) -> u64 {
        self.battles
    }

    fn missing_losses(&self) -> Option<String> {
        let listed = self.kills.as_ref()?.battles_with_losses;
        (listed < self.battles).then(|| {
            format!("only {listed} of the {} battles have all their losses listed, and the kills are of those alone", self.battles)
        })
    }

    fn add(&mut self, result: &BattleResult) {
        let [first, second] = &result.sides;
        self.battles += 1;
        self.draws += u64::from(result.winner.is_none());
        self.margins.push(i64::from(first.tally.score) - i64::from(second.tally.score));
        for (which, side) in SideId::BOTH.into_iter().zip(&result.sides) {
            let won = result.winner == Some(which);
            if first.ai != second.ai {
                self.ais.entry(side.ai.clone()).or_default().add(won);
            }
            let summary = self.sides.entry(side.id.clone()).or_default();
            summary.record.add(won);
            summary.units += u64::from(side.tally.units);
            summary.lost += u64::from(side.tally.lost);
            summary.score += u64::from(side.tally.score);
            for (kind, (lost, units)) in &side.losses {
                let losses = summary.losses.entry(kind.clone()).or_default();
                losses.lost += u64::from(*lost);
                losses.units += u64::from(*units);
            }
        }
    }

    fn headline(&self) -> String {
        format!("{}, {} drawn", battles(self.battles), self.draws)
    }
}

/// Battles that pass for those of one scenario or one bot must have had the same inputs. Rows that do not list
/// their inputs get a note instead.
fn check_versions(results: &[BattleResult]) -> Result<Option<String>> {
    let mut note = None;
    let (mut versions, mut places, mut fingerprints) =
        (ScenarioVersions::default(), BTreeMap::new(), BTreeMap::new());
    for result in results {
        let path = places.entry(&result.scenario).or_insert_with(|| BattleResult::place_of(&result.scenario));
        let place = (path.clone(), &result.name);
        let first: &BattleResult =
            fingerprints.entry((place.clone(), &result.settings, result.key().2)).or_insert(result);
        let cause = match [first, result].map(|it| it.inputs.is_empty()) {
            _ if first.fingerprint == result.fingerprint => None,
            [false, false] => {
                bail!("{} has several variants here: put the `variant` column back", result.scenario)
            }
            [true, true] => {
                note = Some(format!(
                    "{} has several versions or variants here, which are summed",
                    result.scenario
                ));
                None
            }
            _ => Some("the release that fought them".to_owned()),
        };
        if let Some(difference) = versions.add(place, &result.inputs).or(cause) {
            bail!(
                "these are battles of two versions of {}, which differ in {difference}: report each apart",
                result.scenario
            );
        }
    }
    Ok(note)
}

/// In a fixed order, with each side's id in one spelling. A battle that is in several files counts once, but one with
/// another hash, as from a bot that throws its own dice, is another.
fn distinct(results: &[BattleResult]) -> Vec<BattleResult> {
    let ids: BTreeSet<&str> = results.iter().flat_map(|result| &result.sides).map(|side| &*side.id).collect();
    let spellings: BTreeMap<String, &str> = ids.into_iter().map(|id| (id.to_lowercase(), id)).collect();
    let mut results = results.to_vec();
    results.sort_by_cached_key(|result| (result.key(), std::cmp::Reverse(result.hash)));
    results.dedup_by(|later, kept| {
        later.key() == kept.key() && later.hash.is_none_or(|it| kept.hash == Some(it))
    });
    for side in results.iter_mut().flat_map(|result| &mut result.sides) {
        side.id = spellings[&side.id.to_lowercase()].to_owned();
    }
    results
}

fn objectives_held(results: &[&BattleResult]) -> ObjectivesHeld {
    let mut all = ObjectivesHeld::new();
    for (result, (id, holder)) in
        results.iter().flat_map(|it| it.objectives.iter().map(move |held| (it, held)))
    {
        let holders = all.entry(id.clone()).or_default();
        holders.battles += 1;
        for side in SideId::BOTH {
            *holders.held.entry(result.sides[side].id.clone()).or_default() +=
                u64::from(*holder == Some(side));
        }
    }
    all
}

impl SideSummary {
    fn per_battle(&self, sum: u64) -> f64 {
        sum as f64 / self.record.battles as f64
    }

    /// The heaviest first.
    fn losses_in_order(&self) -> Vec<(&String, &TypeLosses)> {
        let mut losses: Vec<_> = self.losses.iter().collect();
        losses.sort_by_key(|(_, losses)| std::cmp::Reverse(losses.lost));
        losses
    }
}

impl Matchup {
    fn of(result: &BattleResult) -> Matchup {
        Matchup {
            name: result.name.clone(),
            fingerprint: format!("f{:016x}", result.fingerprint),
            sides: result.sides.each_ref().map(|side| side.id.clone()),
            ais: result.sides.each_ref().map(|side| side.ai.clone()),
            battles: 0,
            wins: [0; 2],
            draws: 0,
        }
    }

    const COLUMNS: [&str; 7] =
        ["Scenario", "First side", "Second side", "Battles", "First won", "Second won", "Drawn"];

    fn cells(&self) -> [String; 7] {
        let [first, second] = SideId::BOTH.map(|side| format!("{} ({})", self.sides[side], self.ais[side]));
        let [battles, first_won, second_won, drawn] =
            [self.battles, self.wins[0], self.wins[1], self.draws].map(|count| count.to_string());
        [self.name.clone(), first, second, battles, first_won, second_won, drawn]
    }
}

fn battles(count: u64) -> String {
    format!("{count} battle{}", if count == 1 { "" } else { "s" })
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}
