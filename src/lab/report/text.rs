//! The report as tables for a terminal.

use std::fmt::{self, Display, Formatter};

use super::tables::Table;
use super::{Matchup, Report, WinRate, percent, share};

/// With more pairings than this, the list is left to the JSON and the HTML.
const MOST_MATCHUPS: usize = 20;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        for Table { title, header, words, rows, .. } in self.experiment_tables() {
            write!(f, "\n{title}")?;
            table(f, header, words, rows.into_iter())?;
        }
        self.experiment.findings().iter().try_for_each(|finding| writeln!(f, "\n{finding}"))?;
        if self.experiment.variants.len() > 1 {
            write!(f, "\nAll variants together")?;
        }
        let sides = self.sides.iter().map(|(id, side)| {
            let [id, wins, rate, interval] = record(id, &side.record);
            let score = format!("{:.0}", side.per_battle(side.score));
            [id, wins, rate, interval, score, percent(share(side.lost, side.units))]
        });
        table(f, ["Side", "Wins", "Win rate", "95% interval", "Mean score", "Units lost"], 1, sides)?;
        table(
            f,
            ["AI", "Wins", "Win rate", "95% interval"],
            1,
            self.ais.iter().map(|(ai, rate)| record(ai, rate)),
        )?;
        let losses = self.sides.iter().flat_map(|(id, side)| {
            side.losses_in_order().into_iter().map(|(kind, losses)| {
                let [lost, of] =
                    [losses.lost, losses.units].map(|sum| format!("{:.1}", side.per_battle(sum)));
                [
                    id.clone(),
                    kind.clone(),
                    lost,
                    of,
                    percent(share(losses.lost, losses.units)),
                    side.record.battles.to_string(),
                ]
            })
        });
        table(f, ["Side", "Type", "Lost a battle", "Of", "Share", "Battles"], 2, losses)?;
        for Table { title, header, words, rows, .. } in self.battle_tables() {
            write!(f, "\n{title}")?;
            table(f, header, words, rows.into_iter())?;
        }
        match self.scenarios.len() {
            _ if self.experiment.variants.len() > 1 => Ok(()),
            ..=MOST_MATCHUPS => table(f, Matchup::COLUMNS, 3, self.scenarios.iter().map(Matchup::cells)),
            count => writeln!(f, "\n--json and --html list all {count} pairings of scenario and AIs."),
        }
    }
}

fn record(name: &str, rate: &WinRate) -> [String; 4] {
    let [low, high] = rate.interval.map(percent);
    [
        name.to_owned(),
        format!("{} of {}", rate.wins, rate.battles),
        percent(rate.win_rate),
        format!("{low} to {high}"),
    ]
}

/// The first `words` columns are set to the left, and the rest to the right.
fn table(
    f: &mut Formatter,
    header: impl IntoIterator<Item: Into<String>>,
    words: usize,
    rows: impl Iterator<Item: Into<Vec<String>>>,
) -> fmt::Result {
    let header = header.into_iter().map(Into::into).collect();
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(rows.map(Into::into)).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width_of).collect();
    writeln!(f)?;
    for row in &rows {
        let cell = |(column, text): (usize, &String)| {
            let (text, gap) =
                (text.replace(char::is_control, " "), " ".repeat(widths[column] - text.chars().count()));
            if column < words { text + &gap } else { gap + &text }
        };
        writeln!(f, "{}", row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
