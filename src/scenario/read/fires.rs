//! Reads the batteries off the map, and fire missions.

use model::{
    Battery, BySide, MAX_FIRE_LINE, MAX_QUEUED_MISSIONS, PlannedFire, Rules, Shell, SideId, Wait, Weapon,
    WeaponId, WeaponKind, same_id,
};

use super::forces::ReadFormations;
use super::problem_sink::{At, ProblemSink, each};
use super::resolver::{self, Ids, Resolver};
use crate::{FireMissionEntry, Support, SupportEntry, choices, word};

pub fn support(report: &mut ProblemSink, names: &Resolver, entries: &[SupportEntry]) -> BySide<Support> {
    Ids::declare(report, "support", entries.iter().map(|entry| &entry.id));
    let rules = names.rules;
    let known = || rules.support_weapons().map(|weapon| weapon.id.as_str());
    let read = |(at, entry): (At, &SupportEntry)| {
        let weapon = known().find(|id| same_id(id, &entry.weapon)).and_then(|id| rules.weapon_id(id));
        let weapon = weapon.unwrap_or_else(|| {
            report.unknown_rule(&at.then("weapon"), "indirect weapon or bomb", &entry.weapon, known());
            WeaponId(0)
        });
        Support {
            id: entry.id.trim().to_owned(),
            name: entry.name.clone().unwrap_or_else(|| rules[weapon].name.clone()),
            side: names.side(report, &at.then("side"), &entry.side),
            weapon,
            guns: entry.guns,
            volleys: entry.volleys,
        }
    };
    each(&At::top("support"), entries).map(read).map(|support| (support.side, support)).collect()
}

pub fn plan(
    report: &mut ProblemSink,
    names: &Resolver,
    entries: &[FireMissionEntry],
    forces: &ReadFormations,
    support: &BySide<Support>,
) -> Vec<(Battery, PlannedFire)> {
    let mut plan: Vec<(Battery, PlannedFire)> = Vec::new();
    for (at, entry) in each(&At::top("fire_plan"), entries) {
        let Some((_, battery, mission)) = mission(report, names, &at, entry, forces, support) else {
            continue;
        };
        if plan.iter().filter(|(other, _)| *other == battery).count() == MAX_QUEUED_MISSIONS {
            report.error(
                &at,
                format!("`{}` is past the limit of {MAX_QUEUED_MISSIONS} missions", entry.battery),
            );
        }
        plan.push((battery, mission));
    }
    plan
}

pub fn mission(
    report: &mut ProblemSink,
    names: &Resolver,
    at: &At,
    entry: &FireMissionEntry,
    forces: &ReadFormations,
    support: &BySide<Support>,
) -> Option<(SideId, Battery, PlannedFire)> {
    let (target, to) = (
        names.cell(report, &at.then("at"), entry.at),
        entry.to.map(|to| names.cell(report, &at.then("to"), to)),
    );
    if to.is_some_and(|to| to.distance(target) > MAX_FIRE_LINE) {
        report.error(&at.then("to"), format!("a line of fire is at most {} m long", MAX_FIRE_LINE.0));
    }
    let is_spoilt = ["volleys", "minutes", "lift_within"].iter().any(|key| report.is_spoilt(&at.then(*key)));
    if entry.volleys.is_none() && entry.minutes.is_none() && entry.lift_within.is_none() && !is_spoilt {
        report.missing(
            &at.then("volleys"),
            "add `volleys`, or say how long it lasts with `minutes` or `lift_within`",
        );
    }
    if entry.minute.is_some() && entry.signal.is_some() {
        report.error_with(
            &at.then("signal"),
            "a mission has both a `minute` and a `signal`",
            "keep one of them",
        );
    }
    let (id, shell) = (entry.battery.trim(), entry.shell.unwrap_or_default());
    let (battery, weapon) = battery(report, names, &at.then("battery"), id, shell, forces, support)?;
    if !(weapon.fires(shell) || shell == Shell::Mines && weapon.cargo) {
        let others: Vec<String> =
            choices::<Shell>().iter().filter(|shell| weapon.fires(**shell)).map(word).collect();
        report.error_with(
            &at.then("shell"),
            format!("`{id}` has no `shell` of that kind"),
            format!("choose from: {}", others.join(", ")),
        );
    }
    let FireMissionEntry { radius, lift_within, .. } = *entry;
    let seconds = entry.minutes.map(|minutes| resolver::tick(minutes).0 as u16);
    let wait =
        entry.minute.map(|minute| Wait::Until(resolver::tick(minute))).or(entry.signal.map(Wait::Signal));
    Some((
        battery.side(),
        battery,
        PlannedFire {
            at: target,
            to,
            radius,
            shell,
            volleys: entry.volleys.unwrap_or(0),
            wait,
            seconds,
            lift_within,
        },
    ))
}

/// The battery with this id, and its best weapon for a shell.
pub fn battery<'a>(
    report: &mut ProblemSink,
    names: &'a Resolver,
    at: &At,
    id: &str,
    shell: Shell,
    forces: &ReadFormations,
    support: &BySide<Support>,
) -> Option<(Battery, &'a Weapon)> {
    let rules = names.rules;
    let off_map = support.with_ids().map(|(id, it)| (&it.id, Battery::OffMap(id), &rules[it.weapon]));
    let on_map = forces.formations.with_ids().filter_map(|(id, platoon)| {
        let weapons = platoon.units.iter().flat_map(|unit| rules.weapons_of(&rules[*unit]));
        let indirect = weapons.filter(|weapon| weapon.kind == WeaponKind::Indirect);
        Some((&platoon.id, Battery::OnMap(id), indirect.min_by_key(|weapon| !weapon.fires(shell))?))
    });
    let batteries: Vec<_> = off_map.chain(on_map).collect();
    let mut named = batteries.iter().filter(|(other, ..)| same_id(other, id));
    let Some(&(id, battery, weapon)) = named.next() else {
        report.unknown_rule(at, "battery", id, batteries.iter().map(|(id, ..)| id.as_str()));
        return None;
    };
    if named.next().is_some() {
        let cause = format!("the `battery` `{id}` is both a support entry and a platoon");
        report.error_with(at, cause, "give one of them another id");
    }
    Some((battery, weapon))
}

/// An author who writes a mission of mines has given that weapon some, though the real one had none.
pub fn issue_mines(
    rules: &mut Rules,
    written: impl Iterator<Item = (Battery, PlannedFire)>,
    forces: &ReadFormations,
    support: &BySide<Support>,
) {
    for (battery, _) in written.filter(|(_, mission)| mission.shell == Shell::Mines) {
        let ids: Vec<String> = match battery {
            Battery::OffMap(id) => vec![rules[support[id].weapon].id.clone()],
            Battery::OnMap(id) => {
                let weapons =
                    forces.formations[id].units.iter().flat_map(|unit| rules.weapons_of(&rules[*unit]));
                weapons.map(|weapon| weapon.id.clone()).collect()
            }
        };
        rules
            .weapons
            .iter_mut()
            .filter(|weapon| ids.contains(&weapon.id))
            .for_each(|weapon| weapon.no_mines = false);
    }
}
