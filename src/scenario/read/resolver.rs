//! Turns the names and cells that entries share into checked values.
//!
//! After reporting a fault each gives a harmless stand-in, so that the reading goes on.

use std::collections::BTreeMap;

use model::id_key;
use terrain::{Bearing, Cell, Map, Terrain};

use super::problem_sink::{At, ProblemSink, each};
use crate::*;
use model::*;

const LONGEST_ID: usize = 64;

/// The ids of one list, in any letter case.
pub struct Ids {
    what: &'static str,
    places: BTreeMap<String, usize>,
    written: Vec<String>,
}

impl Ids {
    pub fn new(what: &'static str) -> Ids {
        Ids { what, places: BTreeMap::new(), written: Vec::new() }
    }

    pub fn declare<'a>(
        report: &mut ProblemSink,
        list: &'static str,
        ids: impl Iterator<Item = &'a String>,
    ) -> Ids {
        let mut declared = Ids::new(list);
        for (index, id) in ids.enumerate() {
            declared.add(report, &At::top(list).then(index).then("id"), id);
        }
        declared
    }

    pub fn add(&mut self, report: &mut ProblemSink, at: &At, id: &str) {
        let key = id_key(id);
        if key.is_empty() || key.chars().count() > LONGEST_ID || key.contains(char::is_control) {
            report.error(at, format!("an `id` must be 1 to {LONGEST_ID} characters on one line"));
        } else if self.places.contains_key(&key) {
            let help = "each needs its own, and letter case does not count";
            report.error_with(at, format!("another {} already has the id `{id}`", self.what), help);
        }
        self.places.entry(key).or_insert(self.written.len());
        self.written.push(id.to_owned());
    }

    pub fn get(&self, id: &str) -> Option<usize> {
        self.places.get(&id_key(id)).copied()
    }

    pub fn find(&self, report: &mut ProblemSink, at: &At, id: &str) -> Option<usize> {
        // An entry whose own id is at fault may be the one that is meant.
        if self.get(id).is_none() && !self.places.contains_key("") {
            report.unknown(at, self.what, id, self.written.iter().map(String::as_str));
        }
        self.get(id)
    }
}

pub struct Resolver<'a> {
    /// `None` when it could not be read.
    pub map: Option<&'a Map>,
    pub rules: &'a Rules,
    pub sides: Ids,
    pub objectives: Ids,
    pub objective_ids: Vec<ObjectiveId>,
    /// Where written orders lay bridges.
    pub laid_bridges: Vec<Cell>,
}

impl Resolver<'_> {
    pub fn side(&self, report: &mut ProblemSink, at: &At, id: &str) -> SideId {
        let found = self.sides.find(report, at, id);
        if found.is_none() {
            report.spoil(at);
        }
        SideId::BOTH[found.unwrap_or(0)]
    }

    pub fn cell(&self, report: &mut ProblemSink, at: &At, cell: Cell) -> Cell {
        self.map.map_or(cell, |map| on_map(report, at, map, cell))
    }

    /// From an entry's `from` and `to`.
    pub fn area(&self, report: &mut ProblemSink, entry: &At, from: Cell, to: Cell) -> Area {
        Area::between(self.cell(report, &entry.then("from"), from), self.cell(report, &entry.then("to"), to))
    }

    /// Help for one who has missed a bridge.
    pub fn nearest_bridge(&self, to: Cell) -> String {
        const SEARCH: u16 = 50;
        let bridges = self
            .map
            .into_iter()
            .flat_map(|map| map.around(to, SEARCH).filter(|cell| map.terrain(*cell) == Terrain::Bridge));
        match bridges.min_by_key(|cell| cell.distance(to).0 as u32) {
            Some(cell) => format!("the nearest cell of a bridge is {cell}"),
            None => "give a cell of the bridge itself".to_owned(),
        }
    }

    pub fn waypoints(&self, report: &mut ProblemSink, at: &At, entries: &[WaypointEntry]) -> Vec<Waypoint> {
        let read = |(at, entry): (At, &WaypointEntry)| {
            let waits = [
                entry.wait_seconds.map(Wait::Seconds),
                entry.wait_until_minute.map(|minute| Wait::Until(tick(minute))),
                entry.wait_signal.map(Wait::Signal),
            ];
            if waits.iter().flatten().count() > 1 {
                let help = "keep one of `wait_seconds`, `wait_until_minute` and `wait_signal`";
                report.error_with(&at, "a waypoint can wait for only one thing", help);
            }
            let to = self.cell(report, &at.then("to"), entry.to);
            if entry.task == Some(Task::Demolish)
                && self.map.is_some_and(|map| map.terrain(to) != Terrain::Bridge)
                && !report.is_full()
                && !self
                    .laid_bridges
                    .iter()
                    .any(|laid| laid.distance(to).cells() <= BESIDE_LAID_BRIDGE.into())
            {
                let cause = format!("there is no bridge to demolish at {to}");
                report.error_with(&at.then("to"), cause, self.nearest_bridge(to));
            }
            if entry.watch.is_some() && entry.facing.is_some() {
                report.error_with(
                    &at.then("facing"),
                    "a waypoint has both `watch` and `facing`",
                    "keep one of them",
                );
            }
            Waypoint {
                to,
                path: entry.path.unwrap_or_default(),
                task: entry.task.unwrap_or_default(),
                shape: entry.shape,
                spacing: entry.spacing,
                facing: entry.facing.map(bearing),
                wait: waits.into_iter().flatten().next(),
                arrive: entry.arrive_minute.map(tick),
                watch: entry.watch.map(|watch| self.cell(report, &at.then("watch"), watch)),
                walk: entry.walk.unwrap_or(false),
                passengers: None,
            }
        };
        each(at, entries).map(read).collect()
    }
}

pub fn on_map(report: &mut ProblemSink, at: &At, map: &Map, cell: Cell) -> Cell {
    let last = Cell::new(map.width() - 1, map.height() - 1);
    if !map.contains(cell) {
        let cause = format!("`{}` = {cell} is outside the map", at.key());
        report.error_with(at, cause, format!("its cells run from [0, 0] to {last}"));
    }
    Cell::new(cell.x.min(last.x), cell.y.min(last.y))
}

pub fn unit_type(report: &mut ProblemSink, at: &At, rules: &Rules, id: &str) -> Option<TypeId> {
    let found = rules.type_id(id);
    if found.is_none() {
        report.unknown_rule(at, "unit type", id, rules.units.iter().map(|unit| unit.id.as_str()));
    }
    found
}

pub fn template<'a>(report: &mut ProblemSink, at: &At, rules: &'a Rules, id: &str) -> Option<&'a Template> {
    let found = rules.template(id);
    if found.is_none() {
        report.unknown_rule(at, "template", id, rules.templates.iter().map(|template| template.id.as_str()));
    }
    found
}

pub fn tick(minute: f32) -> Tick {
    Tick((minute * 60.0).round() as u32)
}

pub fn bearing(written: Bearing) -> Bearing {
    Bearing::new(written.0)
}
