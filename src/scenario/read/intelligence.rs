//! Reads what the sides are told of the enemy before the battle.

use model::SideId;
use terrain::Metres;

use super::forces::ReadFormations;
use super::problem_sink::{At, ProblemSink, each};
use super::resolver::Resolver;
use crate::{IntelligenceEntry, Report};

pub fn read(
    report: &mut ProblemSink,
    names: &Resolver,
    entries: &[IntelligenceEntry],
    forces: &ReadFormations,
) -> Vec<(SideId, Report)> {
    let read = |(at, entry): (At, &IntelligenceEntry)| {
        let side = names.side(report, &at.then("side"), &entry.side);
        match (&entry.formation, entry.at) {
            (Some(id), None) => {
                if entry.radius.is_some() {
                    let help = "take it out, or write `at` in place of `formation` for a rough position";
                    report.error_with(
                        &at.then("radius"),
                        "a report of a `formation` is exact, and has no `radius`",
                        help,
                    );
                }
                let formation = forces.find(report, &at.then("formation"), id)?;
                if forces.formations[formation].side == side && !report.is_spoilt(&at.then("side")) {
                    let help = "`side` is the one that is told, and `formation` is one of its enemy's";
                    report.error_with(
                        &at.then("formation"),
                        format!("`{id}` is this side's own formation"),
                        help,
                    );
                }
                Some((side, Report::Formation(formation)))
            }
            (None, Some(cell)) => {
                // No radius at all would mean one unit, known to the cell.
                let radius = Metres(entry.radius.unwrap_or(IntelligenceEntry::RADIUS).0.max(1.0));
                Some((side, Report::Position { at: names.cell(report, &at.then("at"), cell), radius }))
            }
            (Some(_), Some(_)) => {
                let help = "write an [[intelligence]] for each";
                report.error_with(
                    &at.then("at"),
                    "a report has a `formation` or an `at`, and not both",
                    help,
                );
                None
            }
            (None, None) => {
                if !report.is_spoilt(&at.then("at")) {
                    report.missing(
                        &at.then("formation"),
                        "name an enemy `formation`, or a suspected position with `at`",
                    );
                }
                None
            }
        }
    };
    each(&At::top("intelligence"), entries).filter_map(read).collect()
}
