//! Reads the missions that formations and triggers give.

use model::plan::{Mission, MissionTask};
use model::{BySide, ForceId, FormationId, Shell, same_id};
use terrain::{Cell, Terrain};

use super::fires;
use super::forces::ReadFormations;
use super::problem_sink::{At, ProblemSink, each};
use super::resolver::{self, Resolver};
use crate::setup::chain_of_command;
use crate::{FormationEntry, MissionEntry, Scenario, Support};

/// The larger formations' come first, so that a platoon's own takes the place of its company's.
pub fn read(
    report: &mut ProblemSink,
    names: &Resolver,
    entries: &[FormationEntry],
    forces: &ReadFormations,
    support: &BySide<Support>,
) -> Vec<Mission> {
    let mut missions = Vec::new();
    for id in forces.formations.ids::<FormationId>() {
        let formation = &forces.formations[id];
        let (at, entry) =
            (At::top("formation").then(forces.origins[id]).then("mission"), &entries[forces.origins[id]]);
        let Some(written) = entry.mission.as_ref().filter(|_| same_id(&entry.id, &formation.id)) else {
            continue;
        };
        if !entry.orders.is_empty() {
            report.error_with(
                &at,
                "a formation has both `orders` and a `mission`",
                "keep one of them, or let a trigger give the other later",
            );
        }
        missions.push(mission(report, names, &at, written, id, forces, support));
    }
    missions.sort_by_key(|mission| chain_of_command(&forces.formations, mission.formations[0]).count());
    missions
}

pub fn mission(
    report: &mut ProblemSink,
    names: &Resolver,
    at: &At,
    entry: &MissionEntry,
    formation: FormationId,
    forces: &ReadFormations,
    support: &BySide<Support>,
) -> Mission {
    let mut cells = |key: &str, cells: &[Cell]| {
        Vec::from_iter(each(&at.then(key), cells).map(|(at, cell)| names.cell(report, &at, *cell)))
    };
    let mut mission = Mission {
        formations: vec![formation],
        task: entry.task,
        via: cells("via", &entry.via),
        support: cells("support", &entry.support),
        at: names.cell(report, &at.then("at"), entry.at),
        start_line: entry.start_line.map(|cell| names.cell(report, &at.then("start_line"), cell)),
        time: entry.minute.map(resolver::tick),
        losses: entry.losses,
        batteries: Vec::new(),
    };
    let of_the_enemy = |report: &mut ProblemSink, at: &At, id: &str| {
        report.error(at, format!("`{id}` is on the other side"))
    };
    for (at, id) in each(&at.then("with"), &entry.with) {
        match forces.find(report, &at, id) {
            Some(other) if other.side() != formation.side() => of_the_enemy(report, &at, id),
            other => mission.formations.extend(other),
        }
    }
    for (at, id) in each(&at.then("batteries"), &entry.batteries) {
        match fires::battery(report, names, &at, id, Shell::Explosive, forces, support) {
            Some((battery, _)) if battery.side() != formation.side() => of_the_enemy(report, &at, id),
            found => mission.batteries.extend(found.map(|(battery, _)| battery)),
        }
    }
    mission
}

/// Warns of what a mission cannot do as it is written.
pub fn review(report: &mut ProblemSink, at: &At, scenario: &Scenario, mission: &Mission) {
    if mission.task != MissionTask::Delay && mission.time.is_some_and(|time| time >= scenario.setting.end()) {
        report.warn(&at.then("minute"), "the battle is over by then", "give it an earlier `minute`");
    }
    if mission.task != MissionTask::Attack && mission.start_line.is_some() {
        report.warn(&at.then("start_line"), "only an attack has a start line", "leave it out");
    }
    let start_line = mission.start_line.iter().map(|cell| (at.then("start_line"), cell));
    for (at, cell) in start_line.chain(each(&at.then("support"), &mission.support)) {
        if scenario.setting.map.terrain(*cell) == Terrain::Water {
            report.warn(&at, format!("{cell} is in deep water"), "move it to a bank");
        }
    }
}
