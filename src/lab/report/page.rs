//! The report as one HTML page that needs no other file and runs no script.

use quick_xml::escape::escape;

use super::charts::{self, Bar, Series};
use super::experiment::{Curve, describe};
use super::kills::{BAND_METRES, WeaponRanges};
use super::tables::Table;
use super::{Matchup, Report, SideSummary, WinRate, percent, share};

const STYLE: &str = "
body { font: 15px/1.5 system-ui, sans-serif; color: #22282c; background: #f4f2ea; margin: 0 }
main { max-width: 800px; margin: 0 auto; padding: 24px 16px 48px }
section { background: #fff; border: 1px solid #dcd8c8; border-radius: 6px; padding: 14px 20px; margin-top: 16px;
  overflow-x: auto }
h1 { font-size: 26px; margin: 0 }
h2 { font-size: 17px; margin: 0 }
p { color: #5d666c; margin: 2px 0 8px }
svg { width: 100%; height: auto; font-size: 13px; fill: #22282c }
svg .scale { fill: #5d666c; font-size: 12px }
table { border-collapse: collapse; width: 100%; font-size: 13px }
th, td { padding: 4px 8px; text-align: left; border-bottom: 1px solid #ebe8dc }
th:nth-child(n+4), td:nth-child(n+4) { text-align: right }
.plain th, .plain td { text-align: left }
";
/// For the first side and the second.
const SIDE_COLOURS: [&str; 2] = ["#4c82c3", "#cf5a4a"];
/// Guns that kill from farther would flatten the chart of ranges.
const LONGEST_CHARTED: u32 = 5000;
const AI_COLOUR: &str = "#7d9160";

impl Report {
    pub fn html(&self) -> String {
        let whiskers = "The whiskers are 95% confidence intervals. A draw counts as a battle not won.";
        let sides = self.sides.iter().map(|(id, side)| rate_bar(id, &side.record, self.colour(id)));
        let mut body = self.experiment_sections();
        body += &section("Wins by side", whiskers, &charts::bars(sides));
        if !self.ais.is_empty() {
            let ais = self.ais.iter().map(|(name, rate)| rate_bar(name, rate, AI_COLOUR));
            body += &section(
                "Wins by AI",
                "In battles between different AIs, on either side.",
                &charts::bars(ais),
            );
        }
        let margins = charts::histogram(&self.margins, self.side_names(), SIDE_COLOURS);
        body += &section(
            "Margin of victory",
            "Battles by the winner's lead in points; draws are left out.",
            &margins,
        );
        body.extend(self.sides.iter().map(|(id, side)| self.losses(id, side)));
        body += &self.kill_sections();
        body.extend(self.battle_tables().iter().map(table_section));
        let rows: String = self.scenarios.iter().map(|matchup| row("td", &matchup.cells())).collect();
        let table = format!("<table>{}{rows}</table>", row("th", &Matchup::COLUMNS));
        body += &section("Scenarios", "One row for each scenario and pair of AIs.", &table);
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width\"><title>Defilade battle report</title>\
             <style>{STYLE}</style></head>\n\
             <body><main><h1>Defilade battle report</h1><p>{}</p>\n{body}</main></body>\n</html>\n",
            self.headline()
        )
    }

    fn experiment_sections(&self) -> String {
        let experiment = &self.experiment;
        let mut body: String =
            experiment.findings().iter().map(|it| format!("<p>{}</p>\n", escape(it))).collect();
        for curves in experiment.curves.chunk_by(|a, b| a.key == b.key) {
            let series = |curve: &Curve| Series {
                label: describe(&curve.settings),
                points: curve
                    .points
                    .iter()
                    .map(|it| {
                        (
                            it.value,
                            it.record.win_rate * 100.0,
                            Some(it.record.interval.map(|end| end * 100.0)),
                        )
                    })
                    .collect(),
            };
            let chart =
                charts::lines(&Vec::from_iter(curves.iter().map(series)), &curves[0].key, "%", Some(100.0));
            let title = format!("Wins of {} by {}", experiment.side, curves[0].key);
            body += &section(&title, "The bands are 95% confidence intervals.", &chart);
        }
        if experiment.variants.len() > 1 {
            let labels: Vec<String> =
                experiment.variants.iter().map(|it| experiment.values(it).join(", ")).collect();
            let bars = experiment
                .variants
                .iter()
                .zip(&labels)
                .map(|(it, label)| rate_bar(label, &it.record(), AI_COLOUR));
            let keys = escape(experiment.keys.join(", ")).into_owned();
            body +=
                &section(&format!("Wins of {} in each variant", experiment.side), &keys, &charts::bars(bars));
        }
        body + &self.experiment_tables().iter().map(table_section).collect::<String>()
    }

    fn kill_sections(&self) -> String {
        let Some(kills) = &self.kills else { return String::new() };
        let lost = |(side, minutes): (&String, &Vec<f64>)| Series {
            label: side.clone(),
            points: (0..).zip(minutes).map(|(minute, lost)| (f64::from(minute), *lost, None)).collect(),
        };
        let over_time =
            charts::lines(&Vec::from_iter(kills.losses_over_time.iter().map(lost)), "minutes", "", None);
        let reach = |ranges: &WeaponRanges| Series {
            label: ranges.weapon.clone(),
            points: (0..)
                .zip(&ranges.bands)
                .map(|(band, count)| {
                    (
                        (f64::from(band) + 0.5) * f64::from(BAND_METRES),
                        100.0 * share(*count, ranges.kills),
                        None,
                    )
                })
                .collect(),
        };
        let direct = kills
            .ranges
            .iter()
            .filter(|it| it.longest_m <= LONGEST_CHARTED)
            .take(charts::SERIES_COLOURS.len());
        let ranges = charts::lines(&Vec::from_iter(direct.map(reach)), "metres", "%", None);
        let battles = super::battles(kills.battles_with_losses);
        section("Losses over time", &format!("Units lost so far, in the mean of {battles}."), &over_time)
            + &section(
                "Ranges of kills",
                &format!("The share of each weapon's kills over {battles}, in bands of {BAND_METRES} m."),
                &ranges,
            )
    }

    fn losses(&self, id: &str, side: &SideSummary) -> String {
        let bars = side.losses_in_order().into_iter().map(|(kind, losses)| Bar {
            label: kind,
            share: share(losses.lost, losses.units),
            interval: None,
            note: format!(
                "{:.1} of {:.1} a battle",
                side.per_battle(losses.lost),
                side.per_battle(losses.units)
            ),
            colour: self.colour(id),
        });
        let (lost, score) = (percent(share(side.lost, side.units)), side.per_battle(side.score));
        let note = format!(
            "It lost {lost} of its units and scored {score:.0} on average. Each bar is the share lost of a type."
        );
        section(&format!("Losses of {id}"), &note, &charts::bars(bars))
    }

    fn colour(&self, side: &str) -> &'static str {
        SIDE_COLOURS[usize::from(!self.scenarios.iter().any(|matchup| matchup.sides[0] == side))]
    }

    /// The sides' ids, if they are the same in every scenario.
    fn side_names(&self) -> [&str; 2] {
        match self.scenarios.first() {
            Some(first) if self.scenarios.iter().all(|other| other.sides == first.sides) => {
                first.sides.each_ref().map(String::as_str)
            }
            _ => ["first side", "second side"],
        }
    }
}

fn rate_bar<'a>(label: &'a str, rate: &WinRate, colour: &'static str) -> Bar<'a> {
    let note = format!("{} ({} of {})", percent(rate.win_rate), rate.wins, rate.battles);
    Bar { label, share: rate.win_rate, interval: Some(rate.interval), note, colour }
}

fn section(title: &str, note: &str, content: &str) -> String {
    format!("<section><h2>{}</h2><p>{note}</p>\n{content}</section>\n", escape(title))
}

fn table_section(table: &Table) -> String {
    let rows: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    section(
        &table.title,
        table.note,
        &format!("<table class=\"plain\">{}{rows}</table>", row("th", &table.header)),
    )
}

fn row(tag: &str, cells: &[impl AsRef<str>]) -> String {
    let cells: String =
        cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell.as_ref()))).collect();
    format!("<tr>{cells}</tr>\n")
}
