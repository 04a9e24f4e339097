//! What an experiment's settings did: each variant's results, the differences between them, and curves.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use model::{SideId, same_id};
use serde::Serialize;
use store::{BattleResult, Settings};

use super::kills::{Kills, LossesByBattle};
use super::statistics::{PairedDifference, WinRate};
use super::{ObjectivesHeld, charts, objectives_held};

#[derive(Default, Serialize)]
pub struct Experiment {
    /// Whose wins are compared.
    pub side: String,
    /// Those that have more than one value.
    #[serde(skip)]
    pub keys: Vec<String>,
    pub variants: Vec<Variant>,
    pub differences: Vec<Difference>,
    pub curves: Vec<Curve>,
}

#[derive(Serialize)]
pub struct Variant {
    pub settings: Settings,
    pub battles: u64,
    pub draws: u64,
    pub wins: BTreeMap<String, u64>,
    pub win_rate: f64,
    pub interval: [f64; 2],
    /// Each side's units, in the mean battle.
    pub lost: BTreeMap<String, f64>,
    pub against_first: Option<PairedDifference>,
    objectives: ObjectivesHeld,
    #[serde(flatten)]
    kills: Option<Kills>,
    #[serde(skip)]
    record: WinRate,
}

/// Between a key's first value and another, over all values of the other keys.
#[derive(Serialize)]
pub struct Difference {
    pub key: String,
    pub from: String,
    pub to: String,
    #[serde(flatten)]
    pub paired: PairedDifference,
    /// Every pair of battles ran as long, with the same losses and scores.
    pub changes_nothing: bool,
}

/// Wins by the value of a numeric key.
#[derive(Serialize)]
pub struct Curve {
    pub key: String,
    /// Of the other varied keys. They are pooled if they would give too many curves.
    pub settings: Settings,
    pub points: Vec<CurvePoint>,
    /// The first value at which half the battles are won, by a straight line between two points.
    pub even_at: Option<f64>,
}

#[derive(Serialize)]
pub struct CurvePoint {
    pub value: f64,
    #[serde(flatten)]
    pub record: WinRate,
}

type Battles<'a> = [&'a BattleResult];
type Judge<'a> = &'a dyn Fn(&BattleResult) -> bool;

impl Experiment {
    pub fn of(results: &Battles, losses: &LossesByBattle, side: Option<&str>) -> Experiment {
        let own = |result: &BattleResult| {
            let named =
                SideId::BOTH.into_iter().find(|it| side.is_some_and(|id| same_id(&result.sides[*it].id, id)));
            named.unwrap_or(SideId::First)
        };
        let won: Judge = &|result| result.winner == Some(own(result));
        let mut ids = results.iter().map(|result| &result.sides[own(result)].id);
        let side = ids
            .next()
            .filter(|first| ids.all(|id| id == *first))
            .map_or("the first side", |id| id)
            .to_owned();
        let groups = grouped(results, |result| result.settings.clone());
        let variant = |(number, (settings, battles)): (usize, &(Settings, Vec<&BattleResult>))| {
            let against_first = (number > 0)
                .then(|| paired(&pairs(&groups[0].1, battles, |_| Settings::new()), won))
                .flatten();
            Variant::of(settings, battles, losses, won, against_first)
        };
        let mut keys: Vec<String> =
            groups.iter().flat_map(|(settings, _)| settings.keys().cloned()).collect();
        keys.sort();
        keys.dedup();
        keys.retain(|key| groups.iter().any(|(settings, _)| settings.get(key) != groups[0].0.get(key)));
        Experiment {
            side,
            variants: groups.iter().enumerate().map(variant).collect(),
            differences: keys.iter().flat_map(|key| differences(results, key, won)).collect(),
            curves: keys.iter().flat_map(|key| curves(results, key, &keys, won)).collect(),
            keys,
        }
    }

    pub fn values(&self, variant: &Variant) -> Vec<String> {
        self.keys
            .iter()
            .map(|key| variant.settings.get(key).map_or("unchanged", String::as_str).to_owned())
            .collect()
    }

    /// Where each curve passes one half, and which values did nothing, in words.
    pub fn findings(&self) -> Vec<String> {
        let finding = |curve: &Curve| {
            let with = if curve.settings.is_empty() {
                String::new()
            } else {
                format!(", with {}", describe(&curve.settings))
            };
            Some(format!(
                "{} wins half its battles at about {} = {:.2}{with}.",
                self.side, curve.key, curve.even_at?
            ))
        };
        let idle = self.differences.iter().filter(|it| it.changes_nothing).map(|Difference { key, from, to, .. }| {
            format!("No battle went differently with {key} = {to} than with {from}. Does the scenario make use of it?")
        });
        self.curves.iter().filter_map(finding).chain(idle).collect()
    }
}

impl Variant {
    fn of(
        settings: &Settings,
        battles: &Battles,
        losses: &LossesByBattle,
        won: Judge,
        against_first: Option<PairedDifference>,
    ) -> Variant {
        let (mut wins, mut lost, record) = (BTreeMap::new(), BTreeMap::new(), record_of(battles, won));
        for (result, side) in battles.iter().flat_map(|result| SideId::BOTH.map(|side| (result, side))) {
            let id = &result.sides[side].id;
            *wins.entry(id.clone()).or_default() += u64::from(result.winner == Some(side));
            *lost.entry(id.clone()).or_default() += f64::from(result.sides[side].tally.lost);
        }
        lost.values_mut().for_each(|sum| *sum /= battles.len() as f64);
        Variant {
            settings: settings.clone(),
            battles: record.battles,
            draws: battles.iter().filter(|result| result.winner.is_none()).count() as u64,
            wins,
            win_rate: record.win_rate,
            interval: record.interval,
            lost,
            against_first,
            objectives: objectives_held(battles),
            kills: Kills::of(battles, losses),
            record,
        }
    }

    pub fn record(&self) -> WinRate {
        self.record
    }
}

pub fn describe(settings: &Settings) -> String {
    settings.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
}

fn record_of(battles: &Battles, won: Judge) -> WinRate {
    let mut record = WinRate::default();
    battles.iter().for_each(|result| record.add(won(result)));
    record
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// In the order of their values: numbers by size, and then words.
fn grouped<'a>(
    results: &Battles<'a>,
    by: impl Fn(&BattleResult) -> Settings,
) -> Vec<(Settings, Vec<&'a BattleResult>)> {
    let mut groups = BTreeMap::<Settings, Vec<_>>::new();
    results.iter().for_each(|result| groups.entry(by(result)).or_default().push(*result));
    let mut groups = Vec::from_iter(groups);
    let size = |value: &String| number(value).unwrap_or(f64::INFINITY);
    groups.sort_by(|(a, _), (b, _)| {
        let values = a.values().zip(b.values()).map(|(a, b)| size(a).total_cmp(&size(b)).then(a.cmp(b)));
        values.fold(a.keys().cmp(b.keys()), Ordering::then)
    });
    groups
}

fn only(result: &BattleResult, wanted: impl Fn(&String) -> bool) -> Settings {
    result
        .settings
        .iter()
        .filter(|(key, _)| wanted(key))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

/// Two battles are a pair if they have the same scenario, seed and commanders, and are `alike`.
fn pairs<'a>(
    before: &Battles<'a>,
    after: &Battles<'a>,
    alike: impl Fn(&BattleResult) -> Settings,
) -> Vec<[&'a BattleResult; 2]> {
    let place = |result: &BattleResult| {
        // Rows with no `inputs` have only the file and its title to go by.
        let file = result.inputs.is_empty().then(|| (result.scenario.clone(), result.name.clone()));
        (result.inputs.of_battle(), file, result.seed, result.key().2, alike(result))
    };
    let earlier: BTreeMap<_, _> = before.iter().map(|result| (place(result), *result)).collect();
    after.iter().filter_map(|result| Some([*earlier.get(&place(result))?, *result])).collect()
}

fn paired(pairs: &[[&BattleResult; 2]], won: Judge) -> Option<PairedDifference> {
    let mut seeds = BTreeMap::<u64, Vec<f64>>::new();
    for [before, after] in pairs {
        seeds.entry(after.seed).or_default().push(f64::from(i8::from(won(after)) - i8::from(won(before))));
    }
    PairedDifference::of(seeds.values())
}

fn differences(results: &Battles, key: &String, won: Judge) -> Vec<Difference> {
    let mut groups = grouped(results, |result| only(result, |it| it == key));
    groups.retain(|(settings, _)| !settings.is_empty());
    let difference = |(settings, battles): &(Settings, Vec<&BattleResult>)| {
        let pairs = pairs(&groups[0].1, battles, |result| only(result, |it| it != key));
        let course = |result: &BattleResult| (result.seconds, result.sides.each_ref().map(|side| side.tally));
        Some(Difference {
            key: key.clone(),
            from: groups[0].0[key].clone(),
            to: settings[key].clone(),
            paired: paired(&pairs, won)?,
            changes_nothing: pairs.iter().all(|[before, after]| course(before) == course(after)),
        })
    };
    groups.iter().skip(1).filter_map(difference).collect()
}

fn curves(results: &Battles, key: &String, keys: &[String], won: Judge) -> Vec<Curve> {
    let mut groups = grouped(results, |result| only(result, |it| it != key && keys.contains(it)));
    if groups.len() > charts::SERIES_COLOURS.len() {
        groups = vec![(Settings::new(), results.to_vec())];
    }
    let curve = |(settings, battles): (Settings, Vec<&BattleResult>)| {
        let values = grouped(&battles, |result| only(result, |it| it == key));
        let point = |(value, battles): &(Settings, Vec<_>)| {
            Some(CurvePoint { value: number(value.get(key)?)?, record: record_of(battles, won) })
        };
        let points: Vec<CurvePoint> = values.iter().map(point).collect::<Option<_>>()?;
        // Two points say nothing of what lies between them.
        let even_at = points.windows(2).filter(|_| points.len() > 2).find_map(|pair| {
            let [a, b] = [&pair[0], &pair[1]].map(|point| point.record.win_rate - 0.5);
            (a * b <= 0.0 && a != b).then(|| pair[0].value + (pair[1].value - pair[0].value) * a / (a - b))
        });
        (points.len() > 1).then(|| Curve { key: key.clone(), settings, points, even_at })
    };
    // A map's number is only its name.
    groups.into_iter().filter(|_| key != "generate.map").filter_map(curve).collect()
}
