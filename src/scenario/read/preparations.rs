//! Reads the obstacles and the bridges that are prepared for demolition.

use model::Demolition;
use terrain::Terrain;

use super::forces::ReadFormations;
use super::problem_sink::{At, ProblemSink, each};
use super::resolver::Resolver;
use crate::{DemolitionEntry, Obstacle, ObstacleEntry};

/// The most cells that a scenario's obstacles may cover.
const MAX_OBSTACLE_CELLS: usize = 250_000;

pub fn obstacles(report: &mut ProblemSink, names: &Resolver, entries: &[ObstacleEntry]) -> Vec<Obstacle> {
    let mut cells = 0;
    let read = |(at, entry): (At, &ObstacleEntry)| {
        let area = names.area(report, &at, entry.from, entry.to);
        let was_within = cells <= MAX_OBSTACLE_CELLS;
        let (width, height) =
            (usize::from(area.to.x - area.from.x) + 1, usize::from(area.to.y - area.from.y) + 1);
        let line = (entry.line == Some(true) && area.contains(entry.from) && area.contains(entry.to))
            .then_some([entry.from, entry.to]);
        cells += if line.is_some() { width.max(height) } else { width * height };
        if was_within && cells > MAX_OBSTACLE_CELLS {
            report.error(&at, format!("obstacles cover more than the limit of {MAX_OBSTACLE_CELLS} cells"));
        }
        Obstacle {
            kind: entry.kind,
            side: names.side(report, &at.then("side"), &entry.side),
            area,
            line,
            known: entry.known == Some(true),
        }
    };
    each(&At::top("obstacle"), entries).map(read).collect()
}

pub fn demolitions(
    report: &mut ProblemSink,
    names: &Resolver,
    entries: &[DemolitionEntry],
    forces: &ReadFormations,
) -> Vec<Demolition> {
    let read = |(at, entry): (At, &DemolitionEntry)| {
        let (side, cell) =
            (names.side(report, &at.then("side"), &entry.side), names.cell(report, &at.then("at"), entry.at));
        if names.map.is_some_and(|map| map.contains(entry.at) && map.terrain(cell) != Terrain::Bridge) {
            report.error_with(
                &at.then("at"),
                format!("there is no bridge at {cell}"),
                names.nearest_bridge(cell),
            );
        }
        let party = entry.party.as_ref().and_then(|id| forces.find(report, &at.then("party"), id));
        if party.is_some_and(|party| forces.formations[party].side != side)
            && !report.is_spoilt(&at.then("side"))
        {
            report.error(&at.then("party"), "the firing `party` belongs to the other side");
        }
        Demolition { side, at: cell, signal: entry.signal, party }
    };
    each(&At::top("demolition"), entries).map(read).collect()
}
