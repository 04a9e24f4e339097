//! Reads the triggers. A formation that one calls in stays off the map until then.

use super::forces::ReadFormations;
use super::problem_sink::{At, ProblemSink, each};
use super::resolver::{self, Ids, Resolver};
use super::{fires, missions};
use crate::setup::chain_of_command;
use crate::*;
use model::*;

pub fn read(
    report: &mut ProblemSink,
    names: &Resolver,
    entries: &[TriggerEntry],
    forces: &mut ReadFormations,
    support: &BySide<Support>,
) -> Vec<Trigger> {
    let ids = Ids::declare(report, "trigger", entries.iter().map(|entry| &entry.id));
    let read = |(at, entry): (At, &TriggerEntry)| {
        let mut effects = Vec::new();
        if let Some(text) = &entry.message {
            let side = entry.tell.as_ref().map(|side| names.side(report, &at.then("tell"), side));
            effects.push(Effect::Message { side, text: text.trim().to_owned() });
        } else if entry.tell.is_some() {
            report.missing(&at.then("message"), "give the text for the side in `tell`");
        }
        effects.extend(
            each(&at.then("reinforce"), &entry.reinforce)
                .filter_map(|(at, id)| reinforce(report, &at, forces, id)),
        );
        effects.extend(march(report, names, &at, entry, forces, support));
        if let Some(go) = &entry.go {
            let side = names.side(report, &at.then("go").then("side"), &go.side);
            effects.push(Effect::Order { side, order: Order::Go { signal: go.signal } });
        }
        if let Some(mission) = &entry.fire_mission
            && let Some((side, battery, mission)) =
                fires::mission(report, names, &at.then("fire_mission"), mission, forces, support)
        {
            effects.push(Effect::Order { side, order: Order::PlanFire { battery, mission } });
        }
        let released =
            each(&at.then("release"), &entry.release).filter_map(|(at, id)| forces.find(report, &at, id));
        effects.extend(released.map(Effect::Release));
        if let Some(ScoreEntry { side, points }) = &entry.score {
            effects.push(Effect::Score {
                side: names.side(report, &at.then("score").then("side"), side),
                points: *points,
            });
        }
        effects.extend((entry.end == Some(true)).then_some(Effect::End));
        if entry.delay_minutes.is_some() && entry.after.is_none() {
            report.missing(&at.then("after"), "name the trigger from which `delay_minutes` are counted");
        }
        let mut other = |key: &str, id: &Option<String>| {
            ids.find(report, &at.then(key), id.as_ref()?).map(|index| index as u16)
        };
        let delay = resolver::tick(entry.delay_minutes.unwrap_or(0.0)).0;
        let (after, unless) =
            (other("after", &entry.after).map(|first| (first, delay)), other("unless", &entry.unless));
        let when = conditions(report, names, &at, entry);
        Trigger { id: entry.id.trim().to_owned(), when, effects, after, unless, chance: entry.chance }
    };
    each(&At::top("trigger"), entries).map(read).collect()
}

/// A trigger's own condition, joined with those of its `and` and `or`.
fn conditions(report: &mut ProblemSink, names: &Resolver, at: &At, entry: &TriggerEntry) -> Condition {
    let own = condition(report, names, at, &entry.condition()).unwrap_or(Condition::Time(Tick(0)));
    let mut join =
        |first: Condition, key: &str, more: &[ConditionEntry], joined: fn(Vec<Condition>) -> Condition| {
            let others =
                each(&at.then(key), more).filter_map(|(at, entry)| condition(report, names, &at, entry));
            if more.is_empty() { first } else { joined([first].into_iter().chain(others).collect()) }
        };
    let all = join(own, "and", &entry.and, Condition::All);
    join(all, "or", &entry.or, Condition::Any)
}

fn condition(
    report: &mut ProblemSink,
    names: &Resolver,
    at: &At,
    entry: &ConditionEntry,
) -> Option<Condition> {
    if report.is_spoilt(&at.then("when")) {
        return None;
    }
    let given = [
        ("minute", entry.minute.is_some()),
        ("side", entry.side.is_some()),
        ("objective", entry.objective.is_some()),
        ("losses", entry.losses.is_some()),
        ("units", entry.units.is_some()),
        ("from", entry.from.is_some()),
        ("to", entry.to.is_some()),
    ];
    let needs = format!("`when = \"{}\"` takes `{}`", word(&entry.when), entry.when.keys().join("`, `"));
    for (key, is_given) in given {
        match (entry.when.keys().contains(&key), is_given) {
            (true, false) => report.missing(&at.then(key), &needs),
            (false, true) => {
                report.error_with(&at.then(key), format!("`{key}` means nothing to this trigger"), &needs)
            }
            _ => {}
        }
    }
    let side = entry.side.as_ref().map(|side| names.side(report, &at.then("side"), side));
    let objective =
        entry.objective.as_ref().and_then(|id| names.objectives.find(report, &at.then("objective"), id));
    let objective = objective.map(|index| names.objective_ids[index]);
    Some(match entry.when {
        When::Time => Condition::Time(resolver::tick(entry.minute?)),
        When::Taken => Condition::Taken { objective: objective?, side: side? },
        When::Holds => Condition::Holds { objective: objective?, side: side? },
        When::Exited => Condition::Exited { side: side?, units: entry.units? },
        When::Losses => Condition::Losses { side: side?, units: entry.losses? },
        When::Entered => {
            Condition::Entered { area: names.area(report, at, entry.from?, entry.to?), side: side? }
        }
        When::Contact => Condition::Contact { side: side? },
    })
}

fn reinforce(report: &mut ProblemSink, at: &At, forces: &mut ReadFormations, id: &str) -> Option<Effect> {
    let called = forces.find(report, at, id)?;
    if forces.timed[called] || matches!(forces.formations[called].arrival, Arrival::At(_)) {
        let cause = format!("`{id}` in `reinforce` already has an `arrive_minute`");
        report.error_with(at, cause, "a formation comes at a time or by a trigger, not both");
    }
    // Those under it come with it, unless they or a company between have a time of their own.
    let follows = |id: &FormationId| {
        let mut chain = chain_of_command(&forces.formations, *id);
        chain.find(|above| *above == called || forces.timed[*above]) == Some(called)
    };
    for id in forces.formations.ids().filter(follows).collect::<Vec<_>>() {
        forces.formations[id].arrival = Arrival::Trigger;
    }
    Some(Effect::Reinforce(called))
}

fn march(
    report: &mut ProblemSink,
    names: &Resolver,
    at: &At,
    entry: &TriggerEntry,
    forces: &ReadFormations,
    support: &BySide<Support>,
) -> Option<Effect> {
    if entry.mission.is_some() && !entry.orders.is_empty() {
        report.error_with(
            &at.then("mission"),
            "a trigger has both `orders` and a `mission`",
            "keep one of them",
        );
    }
    match (&entry.formation, entry.orders.is_empty() && entry.mission.is_none()) {
        (None, false) => report
            .missing(&at.then("formation"), "name the formation that gets the `orders` or the `mission`"),
        (Some(_), true) => report.missing(&at.then("orders"), "give the waypoints for the `formation`"),
        _ => {}
    }
    let waypoints = names.waypoints(report, &at.then("orders"), &entry.orders);
    let index = forces.find(report, &at.then("formation"), entry.formation.as_ref()?)?;
    let order = match &entry.mission {
        Some(mission) => Order::Mission(missions::mission(
            report,
            names,
            &at.then("mission"),
            mission,
            index,
            forces,
            support,
        )),
        None => Order::Move { who: Recipient::Formation(index), waypoints },
    };
    Some(Effect::Order { side: forces.formations[index].side, order })
}
