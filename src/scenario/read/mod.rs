//! From a scenario's text to a checked [`Scenario`], or to everything that is wrong with it.

mod campaign;
mod design;
mod drawings;
mod fire_plan;
mod fires;
mod forces;
mod ground;
mod intelligence;
mod missions;
mod overrides;
mod packs;
mod preparations;
mod problem_sink;
mod resolver;
#[cfg(test)]
pub(super) mod tests;
mod timetable;
mod triggers;
mod unit_states;
mod validate;

use std::sync::{Arc, OnceLock};

use model::{Conditions, Objective, Rules, Setting, Side, Zone, odd_space};
use serde::de::DeserializeOwned;
use terrain::Map;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::campaign::{ParsedCampaign, campaign_outline, load_campaign};
pub use self::packs::{check_pack, load_packs};
use self::problem_sink::{At, ProblemSink, each};
use self::resolver::{Ids, Resolver};
use super::file::schema;
use super::*;

/// Takes a scenario's path, its folder, or the name of a shipped or user's scenario.
pub fn load(name_or_path: &str) -> Result<Scenario, Problems> {
    let source = Source::find(name_or_path)?;
    ParsedScenario::of(&source, None, Depth::Errors).into_scenario().map_err(|problems| {
        let help = Some("`defilade campaign` fights one, and `defilade play` opens it".to_owned());
        match source.is_campaign() {
            true => Problems::whole_file(&source.name, "this is a campaign, not a scenario".to_owned(), help),
            false => problems,
        }
    })
}

/// A scenario with a typed map.
pub fn from_text(text: &str) -> Result<Scenario, Problems> {
    ParsedScenario::of(&Source::typed(text), None, Depth::Errors).into_scenario()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Errors,
    /// Also looks for faults of design, which takes searches of the map.
    Design,
}

/// As much as could be made of a scenario. With errors it is fit to be drawn, but not to be fought.
pub struct ParsedScenario {
    /// `None` when the syntax is broken.
    pub file: Option<ScenarioFile>,
    /// `None` also when the map cannot be read.
    pub scenario: Option<Scenario>,
    /// For each of the scenario's formations, the entry that it came from.
    pub origins: Vec<usize>,
    pub problems: Problems,
}

impl ParsedScenario {
    /// With `ground`, the cells, heights and lines are taken from it and not from the map's files.
    pub fn of(source: &Source, ground: Option<&Arc<Map>>, depth: Depth) -> ParsedScenario {
        let mut made = None;
        let (file, problems) = parse(source, schema::of_file(), |report, file| {
            let map = ground::read(report, source, file, ground);
            let rules = packs::read(report, source, &PackFile::from(file));
            let (scenario, origins) = resolve(report, file, rules, map.clone());
            if depth == Depth::Design && map.is_some() {
                design::review(report, file, &scenario, &origins);
            }
            made = map.map(|_| (scenario, origins));
        });
        let (scenario, origins) = made.unzip();
        ParsedScenario { file, scenario, origins: origins.unwrap_or_default(), problems }
    }

    pub fn into_scenario(self) -> Result<Scenario, Problems> {
        let sound = self.problems.count(Severity::Error) == 0;
        self.scenario.filter(|_| sound).ok_or(self.problems)
    }
}

/// A file's keys, without reading its map or checking its names.
pub(super) fn outline(source: &Source) -> Option<ScenarioFile> {
    parse(source, schema::of_file(), |_, _| {}).0
}

fn parse<T: DeserializeOwned>(
    source: &Source,
    schema: &serde_json::Value,
    check: impl FnOnce(&mut ProblemSink, &T),
) -> (Option<T>, Problems) {
    let text = source.clean_text();
    let (table, faults) = DeTable::parse_recoverable(&text);
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    let mut report = ProblemSink::new(&text, &root);
    let top = At::default();
    if !faults.is_empty() {
        for fault in faults.iter().take(20) {
            let cause = format!("broken syntax: {}", fault.message());
            let span = fault.span().unwrap_or_default();
            report.error_in(&top, span.clone(), cause, odd_space(&text, span.start));
        }
        let mut problems = report.finish(&source.name);
        // One slip throws the parser for the rest of its line.
        problems.list.dedup_by_key(|problem| problem.excerpt.as_ref().map(|at| at.line));
        return (None, problems);
    }
    let vetted = validate::validate(&mut report, &top, &root, schema).unwrap_or_default();
    let file = serde_json::from_value(vetted).map_err(|error| report.error(&top, error.to_string())).ok();
    if let Some(file) = &file {
        check(&mut report, file);
    }
    (file, report.finish(&source.name))
}

fn resolve(
    report: &mut ProblemSink,
    file: &ScenarioFile,
    mut rules: Rules,
    map: Option<Arc<Map>>,
) -> (Scenario, Vec<usize>) {
    let sides = Ids::declare(report, "side", file.sides.iter().map(|side| &side.id));
    let objectives = Ids::declare(report, "objective", file.objectives.iter().map(|objective| &objective.id));
    let orders = file
        .formations
        .iter()
        .map(|it| &it.orders)
        .chain(file.triggers.iter().map(|it| &it.orders))
        .flatten();
    let laid_bridges =
        orders.filter(|leg| leg.task == Some(model::Task::LayBridge)).map(|leg| leg.to).collect();
    let mut names = Resolver {
        map: map.as_deref(),
        rules: &rules,
        sides,
        objectives,
        objective_ids: Vec::new(),
        laid_bridges,
    };
    let objectives: Vec<Objective> = each(&At::top("objective"), &file.objectives)
        .map(|(at, entry)| objective(report, &names, &at, entry))
        .collect();
    names.objective_ids = Objective::ids(objectives.iter().map(|it| it.known_to)).collect();
    let mut forces = forces::read(report, &names, &file.formations);
    let support = fires::support(report, &names, &file.support);
    let triggers = triggers::read(report, &names, &file.triggers, &mut forces, &support);
    let fire_plan = fires::plan(report, &names, &file.fire_plan, &forces, &support);
    let missions = missions::read(report, &names, &file.formations, &forces, &support);
    let obstacles = preparations::obstacles(report, &names, &file.obstacles);
    let demolitions = preparations::demolitions(report, &names, &file.demolitions, &forces);
    let intelligence = intelligence::read(report, &names, &file.intelligence, &forces);
    let zones = each(&At::top("zone"), &file.zones)
        .map(|(at, zone)| Zone {
            side: names.side(report, &at.then("side"), &zone.side),
            area: names.area(report, &at, zone.from, zone.to),
        })
        .collect();
    let sides = each(&At::top("side"), &file.sides)
        .map(|(at, entry)| side(report, &names, &at, entry))
        .collect::<Vec<_>>();
    let triggered = triggers.iter().flat_map(|trigger| &trigger.effects).filter_map(|effect| match effect {
        crate::Effect::Order { order: model::Order::PlanFire { battery, mission }, .. } => {
            Some((*battery, *mission))
        }
        _ => None,
    });
    fires::issue_mines(&mut rules, fire_plan.iter().copied().chain(triggered), &forces, &support);
    let setting = Setting {
        name: file.name.clone(),
        description: file.description.as_deref().unwrap_or_default().trim().to_owned(),
        minutes: file.minutes,
        sides: [0, 1].map(|index| sides[index].clone()),
        objectives,
        zones,
        conditions: conditions(report, &file.conditions.clone().unwrap_or_default()),
        command_delay: file.command_delay.unwrap_or(true),
        morale: file.morale.unwrap_or(true),
        map: map.unwrap_or_else(|| Arc::new(Map::blank(1, 1))),
        rules,
        // The schema has already left out any figure that is unknown or out of range.
        figures: file.rules.clone().try_into().unwrap_or_default(),
        prepared: OnceLock::new(),
    };
    let usual_break = if setting.morale { setting.figures.cohesion.break_at as u8 } else { 100 };
    let scenario = Scenario {
        break_at: [0, 1].map(|index| file.sides[index].break_at.unwrap_or(usual_break)),
        setting: Arc::new(setting),
        seed: file.seed.unwrap_or(0),
        formations: forces.formations,
        obstacles,
        support,
        triggers,
        fire_plan,
        missions,
        demolitions,
        intelligence,
        in_campaign: false,
        lost_headquarters: [false; 2],
        remains: Remains::default(),
        allowances: [0, 1].map(|index| file.sides[index].allowance.unwrap_or_default()),
    };
    (scenario, forces.origins.to_vec())
}

fn side(report: &mut ProblemSink, names: &Resolver, at: &At, entry: &SideEntry) -> Side {
    Side {
        drawings: drawings::read(report, names, &at.then("drawings"), &entry.drawings),
        id: entry.id.trim().to_owned(),
        name: entry.name.clone().unwrap_or_else(|| entry.id.clone()),
        ai: word(&entry.ai.unwrap_or_default()),
        briefing: entry.briefing.as_deref().unwrap_or_default().trim().to_owned(),
    }
}

fn objective(report: &mut ProblemSink, names: &Resolver, at: &At, entry: &ObjectiveEntry) -> Objective {
    let is_exit = entry.kind == Some(ObjectiveKind::Exit);
    if is_exit && entry.side.is_none() {
        report.missing(&at.then("side"), "name the side that leaves by this exit");
    } else if !is_exit && entry.side.is_some() && !report.is_spoilt(&at.then("kind")) {
        let help = "write `kind = \"exit\"`, or `known_to` for an objective that only one side knows of";
        report.error_with(&at.then("side"), "only an exit has a `side`", help);
    }
    for (key, given) in
        [("held_by", entry.held_by.is_some()), ("points_per_minute", entry.points_per_minute.is_some())]
    {
        if is_exit && given {
            report.error(&at.then(key), format!("nobody holds an exit, so it has no `{key}`"));
        }
    }
    let mut side =
        |key: &str, id: &Option<String>| id.as_ref().map(|id| names.side(report, &at.then(key), id));
    let (held_by, exit_for, known_to) =
        (side("held_by", &entry.held_by), side("side", &entry.side), side("known_to", &entry.known_to));
    if exit_for.is_some_and(|side| known_to == Some(side.enemy())) {
        report.error(&at.then("known_to"), "an exit must be known to the side that leaves by it");
    }

    Objective {
        id: entry.id.trim().to_owned(),
        name: entry.name.clone().unwrap_or_else(|| entry.id.clone()),
        at: names.cell(report, &at.then("at"), entry.at),
        radius: entry.radius.unwrap_or(ObjectiveEntry::RADIUS),
        points: entry.points.unwrap_or(ObjectiveEntry::POINTS),
        held_by,
        exit_for,
        points_per_minute: entry.points_per_minute.unwrap_or(0),
        known_to,
    }
}

fn conditions(report: &mut ProblemSink, entry: &ConditionsEntry) -> Conditions {
    let usual = Conditions::default();
    let start = entry.start.as_deref().map_or(Some(usual.start), parse_time_of_day);
    if start.is_none() {
        let at = At::top("conditions").then("start");
        report.error_with(&at, "`start` is not a time of day", "write hours and minutes, such as \"05:30\"");
    }
    Conditions {
        start: start.unwrap_or(usual.start),
        weather: entry.weather.unwrap_or(usual.weather),
        wind_from: entry.wind_from.map_or(usual.wind_from, resolver::bearing),
        wind_speed: entry.wind_speed.unwrap_or(usual.wind_speed),
    }
}
