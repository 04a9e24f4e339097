//! The tables that the text and the page both show.

use super::experiment::{Difference, Variant};
use super::kills::Kills;
use super::statistics::PairedDifference;
use super::{Report, battles, percent, share};

/// The rest of a long list is left to the JSON.
const MOST_ROWS: usize = 15;
const MOST_MOMENTS: usize = 8;

pub struct Table {
    pub title: String,
    pub note: &'static str,
    pub header: Vec<String>,
    /// How many columns at the left have words, not figures.
    pub words: usize,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    fn new(
        title: &str,
        note: &'static str,
        header: &[&str],
        words: usize,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Table {
        let header = header.iter().map(|name| (*name).to_owned()).collect();
        Table { title: title.to_owned(), note, header, words, rows: rows.collect() }
    }
}

impl Report {
    pub(super) fn experiment_tables(&self) -> Vec<Table> {
        let experiment = &self.experiment;
        if experiment.variants.len() < 2 {
            return Vec::new();
        }
        let variant = |it: &Variant| {
            let (record, [low, high]) = (it.record(), it.interval.map(percent));
            let lost =
                it.lost.iter().map(|(side, lost)| format!("{side} {lost:.1}")).collect::<Vec<_>>().join(", ");
            let against =
                it.against_first.as_ref().map(|it| format!("{} ({})", points(it.difference), interval(it)));
            let figures = [
                format!("{} of {}", record.wins, it.battles),
                percent(it.win_rate),
                format!("{low} to {high}"),
                lost,
            ];
            [experiment.values(it), figures.into(), vec![against.unwrap_or_default()]].concat()
        };
        let difference = |Difference { key, from, to, paired, .. }: &Difference| {
            let verdict = match (paired.clear, paired.seeds_needed) {
                (true, _) => "clear".to_owned(),
                (false, Some(seeds)) => format!("too few battles to tell; about {seeds} seeds might"),
                (false, None) => "too few battles to tell".to_owned(),
            };
            let change = format!("{from} to {to}");
            vec![
                key.clone(),
                change,
                verdict,
                paired.pairs.to_string(),
                points(paired.difference),
                interval(paired),
            ]
        };
        let figures = ["Wins", "Win rate", "95% interval", "Units lost", "Against the first"];
        let header: Vec<&str> = experiment.keys.iter().map(String::as_str).chain(figures).collect();
        let mut tables = vec![
            Table::new(
                &format!("Wins of {} by variant", experiment.side),
                "The last column is in points of win rate, on the same seeds.",
                &header,
                experiment.keys.len(),
                experiment.variants.iter().map(variant),
            ),
            Table::new(
                "What each key changes, in points of win rate on the same seeds",
                "Over all values of the other keys.",
                &["Key", "Change", "Verdict", "Pairs", "Difference", "95% interval"],
                3,
                experiment.differences.iter().map(difference),
            ),
        ];
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    pub(super) fn battle_tables(&self) -> Vec<Table> {
        let held = self.objectives.iter().take(MOST_ROWS).map(|(id, holders)| {
            let shares = holders
                .held
                .iter()
                .map(|(side, held)| format!("{side} {}", percent(share(*held, holders.battles))));
            vec![id.clone(), shares.collect::<Vec<_>>().join(", "), holders.battles.to_string()]
        });
        let mut tables =
            vec![Table::new("Objectives held at the end", "", &["Objective", "Held by", "Battles"], 2, held)];
        tables.extend(self.kills.iter().flat_map(kill_tables));
        tables.retain(|table| !table.rows.is_empty());
        tables
    }
}

fn kill_tables(kills: &Kills) -> [Table; 3] {
    let each = |count: u64| format!("{:.2}", share(count, kills.battles_with_losses));
    let titled = |title: &str| format!("{title}, over {}", battles(kills.battles_with_losses));
    let killings = kills.kills.iter().take(MOST_ROWS);
    let killings =
        killings.map(|it| vec![it.killer.clone(), it.side.clone(), it.kind.clone(), each(it.count)]);
    let ranges = kills.all_ranges.iter().chain(&kills.ranges).take(MOST_ROWS).map(|it| {
        let [low, median, high] = it.quartiles_m;
        vec![
            it.weapon.clone(),
            each(it.kills),
            median.to_string(),
            format!("{low} to {high}"),
            it.longest_m.to_string(),
        ]
    });
    let last = kills.losses_over_time.values().map(Vec::len).max().unwrap_or(1) - 1;
    let step = last.div_ceil(MOST_MOMENTS).max(1);
    let moments = (step..last).step_by(step).chain([last]).map(|minute| {
        let lost = kills.losses_over_time.values().map(|curve| format!("{:.1}", curve[minute]));
        std::iter::once(minute.to_string()).chain(lost).collect()
    });
    let sides: Vec<&str> =
        std::iter::once("Minute").chain(kills.losses_over_time.keys().map(String::as_str)).collect();
    [
        Table::new(
            &titled("Who killed whom"),
            "The commonest.",
            &["Killer", "Victim's side", "Victim", "A battle"],
            3,
            killings,
        ),
        Table::new(
            &titled("Ranges of kills, in metres"),
            "",
            &["Weapon", "A battle", "Median", "Middle half", "Longest"],
            1,
            ranges,
        ),
        Table::new(&titled("Units lost by each minute"), "In the mean battle.", &sides, 0, moments),
    ]
}

fn points(difference: f64) -> String {
    format!("{:+.1}", difference * 100.0)
}

fn interval(paired: &PairedDifference) -> String {
    format!("{} to {}", points(paired.interval[0]), points(paired.interval[1]))
}
