//! From formats 1 and 2, which numbered ids through both sides and stored the AIs' memory by name.

use std::collections::BTreeMap;

use model::{
    BySide, Echelon, Event, ForceId, FormationId, Loss, Objective, ObjectiveId, Order, SideId, SupportId,
    Tick, UnitId,
};
use rmpv::Value;
use scenario::Scenario;
use sim::BattleState;

use super::tree::{inside, items, map, rename, renumber, select, set, split_off};
use crate::replay::{Frame, GivenOrder};
use crate::{Fault, FileKind};

pub fn upgrade(kind: FileKind, file: &mut Value) -> Result<(), Fault> {
    match kind {
        FileKind::Save | FileKind::Replay => battle(file),
        FileKind::Campaign => ["course.written.plan.scenarios.*", "course.operation.today"]
            .into_iter()
            .try_for_each(|path| select(file, path).into_iter().try_for_each(scenario)),
        FileKind::Match => select(file, "progress").into_iter().try_for_each(served),
    }
}

/// The new id for each old one.
struct Ids {
    units: Vec<u16>,
    formations: Vec<u16>,
    support: Vec<u16>,
    objectives: Vec<u16>,
    secret_to: Vec<Option<SideId>>,
}

impl Ids {
    fn of(scenario: &Value) -> Ids {
        fn numbered<'a>(owners: impl Iterator<Item = &'a Value>) -> Vec<u16> {
            let mut counts = [0; 2];
            let next = |side: SideId| {
                counts[side] += 1;
                UnitId::new(side, counts[side] - 1).0
            };
            owners.map(|it| side(&it["side"])).map(next).collect()
        }
        let formations = items(&scenario["formations"]).iter();
        let objectives = items(&scenario["setting"]["objectives"]).iter().map(|it| &it["known_to"]);
        let secret_to: Vec<_> = objectives.map(|it| (!it.is_nil()).then(|| side(it))).collect();
        Ids {
            units: numbered(formations.clone().flat_map(|it| items(&it["units"]).iter().map(move |_| it))),
            formations: numbered(formations),
            support: numbered(items(&scenario["support"]).iter()),
            objectives: Objective::ids(secret_to.iter().copied()).map(|id| id.0).collect(),
            secret_to,
        }
    }

    /// One that named nobody still does, and so is refused as damage.
    fn of_old(&self, kind: &str, old: u16) -> Option<u16> {
        let list = match kind {
            UnitId::SERDE_NAME => &self.units,
            FormationId::SERDE_NAME => &self.formations,
            SupportId::SERDE_NAME => &self.support,
            ObjectiveId::SERDE_NAME => &self.objectives,
            _ => return None,
        };
        Some(list.get(usize::from(old)).copied().unwrap_or(u16::MAX))
    }
}

fn side(stored: &Value) -> SideId {
    SideId::BOTH[usize::from(stored.as_str() == Some("second"))]
}

fn is_true(flag: &Value) -> bool {
    flag.as_bool() == Some(true)
}

/// A list with an item for each of these ids, as a [`BySide`].
fn by_side(list: &Value, ids: &[u16]) -> Value {
    let sides = ids.iter().map(|id| UnitId(*id).side());
    let sorted = BySide::from_iter(sides.zip(items(list).iter().cloned()));
    map([("items", sorted.to_vec().into()), ("rows", sorted.of(SideId::First).len().into())])
}

fn scenario(scenario: &mut Value) -> Result<(), Fault> {
    // Format 1 had no break points, and its triggers' fire missions were of another kind.
    if scenario["break_at"].is_nil() {
        set(scenario, "break_at", vec![Value::from(100); 2]);
    }
    for order in select(scenario, "triggers.*.effects.*.order.order") {
        if order["order"].as_str() == Some("fire-mission") {
            let mission = split_off(order, &["at", "shell", "volleys"]);
            set(order, "order", "plan-fire");
            set(order, "mission", mission);
        }
    }
    let ids = Ids::of(scenario);
    for (list, ids) in [("formations", &ids.formations), ("support", &ids.support)] {
        select(scenario, list).into_iter().for_each(|it| *it = by_side(it, ids));
    }
    renumber::<Scenario>(scenario, &|kind, old| ids.of_old(kind, old))
}

fn battle(file: &mut Value) -> Result<(), Fault> {
    let ids = &Ids::of(&file["scenario"]);
    let new = &|kind: &str, old| ids.of_old(kind, old);
    select(file, "scenario").into_iter().try_for_each(scenario)?;
    select(file, "battle").into_iter().try_for_each(|it| state(it, ids))?;
    let missions = missions(&file["command"], &file["scenario"], ids);
    select(file, "battle.formations").into_iter().for_each(|it| set(it, "missions", missions.clone()));
    select(file, "command").into_iter().for_each(seats);
    select(file, "losses").into_iter().try_for_each(|it| renumber::<Vec<Loss>>(it, new))?;
    inside(select(file, "recording.start_state"), |_, it| state(it, ids))?;
    for chapter in select(file, "recording.chapters.*") {
        inside(select(chapter, "orders"), |_, it| renumber::<Vec<GivenOrder>>(it, new))?;
        inside(select(chapter, "events.*"), |_, it| renumber::<Vec<(Tick, Event)>>(it, new))?;
        inside(select(chapter, "frames.*"), |viewer, frame| {
            // A side's frames had a holder for the enemy's secret objectives too.
            for holders in select(frame, "standing.holders").into_iter().filter(|_| viewer < 2) {
                let is_known = |only: &Option<SideId>| only.is_none_or(|side| side as usize == viewer);
                let known = items(holders).iter().zip(&ids.secret_to).filter(|(_, only)| is_known(only));
                *holders = known.map(|(holder, _)| holder.clone()).collect();
            }
            renumber::<Frame>(frame, new)
        })?;
    }
    Ok(())
}

fn state(state: &mut Value, ids: &Ids) -> Result<(), Fault> {
    let renamed = [("planner", "routes"), ("standing", "scoreboard"), ("command", "formations")];
    renamed.into_iter().for_each(|(old, new)| rename(state, old, new));
    let mut orders = Value::Nil;
    for formations in select(state, "formations") {
        orders = split_off(formations, &["dispatches", "signals"]);
        rename(&mut orders, "dispatches", "pending");
        rename(formations, "platoons", "states");
        select(formations, "states").into_iter().for_each(|it| *it = by_side(it, &ids.formations));
    }
    set(state, "orders", orders);
    for path in ["ground", "knowledge.*"] {
        select(state, path).into_iter().for_each(|it| rename(it, "chart", "obstacles"));
    }
    select(state, "marches.all.*").into_iter().for_each(march);
    select(state, "units").into_iter().for_each(|it| *it = by_side(it, &ids.units)["items"].clone());
    if let Some(Value::Array(batteries)) = select(state, "batteries.all").pop() {
        batteries.sort_by_key(|guns| (guns["battery"]["on-map"].is_nil(), side(&guns["side"])));
    }
    renumber::<BattleState>(state, &|kind, old| ids.of_old(kind, old))
}

/// It was one flat table.
fn march(march: &mut Value) {
    let motive = match &march["circuit"] {
        Value::Nil => ["order", "withdrawal"][usize::from(is_true(&march["withdrawal"]))].into(),
        circuit => map([("patrol", circuit.clone())]),
    };
    let [searching, stale, odd] =
        ["searching", "stale", "odd_half_moves"].map(|flag| usize::from(is_true(&march[flag])));
    let route = ["legs", "rail", "leg_start", "point", "planned_at", "stuck", "cut_short"];
    let mut route = split_off(march, &route);
    rename(&mut route, "rail", "line");
    set(&mut route, "state", [["sound", "stale"], ["searching", "overtaken"]][searching][stale]);
    let layout = split_off(march, &["breadth", "depth", "afield", "folded", "closing", "deployed_until"]);
    let narrows = split_off(march, &["scouted", "pinched", "defile"]);
    let parts = [("motive", motive), ("route", route), ("layout", layout), ("narrows", narrows)];
    parts.into_iter().for_each(|(name, part)| set(march, name, part));
    set(march, "bounding", ["even", "odd"][odd]);
    let progress = select(march, "members.*.progress").into_iter();
    progress.filter(|it| it.as_str() == Some("on-rail")).for_each(|it| *it = "on-route".into());
}

/// Each AI keeps its name and doctrine, and plans afresh.
fn seats(command: &mut Value) {
    let seat = |controller: &Value| {
        let (ai, mind) = (&controller["ai"], &controller["ai"]["mind"]["commander"]);
        let doctrine = if mind["planner"].is_nil() { Value::Nil } else { mind["doctrine"].clone() };
        let commander = match () {
            () if !ai.is_nil() => map([("ai", map([("name", ai["name"].clone()), ("doctrine", doctrine)]))]),
            () if !controller["program"].is_nil() => controller.clone(),
            () => Value::Nil,
        };
        map([("commander", commander)])
    };
    let seats: Value = items(&command["controllers"]).iter().map(seat).collect();
    set(command, "seats", seats);
}

/// A formation was handed over to take or to hold a place.
fn mission(formation: u16, goal: &Value) -> [(&'static str, Value); 3] {
    let (task, at) =
        if goal["take"].is_nil() { ("defend", &goal["hold"]) } else { ("attack", &goal["take"]) };
    [("formations", vec![Value::from(formation)].into()), ("task", task.into()), ("at", at.clone())]
}

/// Those goals were the seats', and are now each platoon's. The `scenario` is up to date.
fn missions(command: &Value, scenario: &Value, ids: &Ids) -> Value {
    let mut goals = BTreeMap::new();
    for (side, controller) in SideId::BOTH.into_iter().zip(items(&command["controllers"])) {
        // Format 2 had each side's own numbers here, and format 1 the battle's.
        let id = |old: u16| match is_true(&command["seated"]) {
            true => Some(FormationId::new(side, old.into()).0),
            false => ids.of_old(FormationId::SERDE_NAME, old),
        };
        let handed = controller["player"]["assistant"]["mind"]["commander"]["goals"].as_map();
        goals.extend(
            handed.into_iter().flatten().filter_map(|(old, goal)| Some((id(old.as_u64()? as u16)?, goal))),
        );
    }
    let mut numbers = ids.formations.clone();
    numbers.sort_unstable();
    let formations = BTreeMap::from_iter(numbers.into_iter().zip(items(&scenario["formations"]["items"])));
    let parent = |id: &u16| Some(formations.get(id)?["parent"].as_u64()? as u16);
    let platoons = formations.iter().filter(|(_, formation)| !items(&formation["units"]).is_empty());
    let own = |(platoon, _): (&u16, _)| {
        let mut chain = std::iter::successors(Some(*platoon), parent).take(Echelon::ALL.len());
        chain.find_map(|id| Some(((*platoon).into(), map(mission(id, goals.get(&id)?)))))
    };
    Value::Map(platoons.filter_map(own).collect())
}

/// A request was an order, or else handed a formation over or took it back.
fn as_order(request: &Value) -> Value {
    let (formation, goal) = (&request["delegate"][0], &request["delegate"][1]);
    match formation.as_u64() {
        None => request["order"].clone(),
        Some(_) if goal.is_nil() => map([("order", "take-back".into()), ("formation", formation.clone())]),
        Some(id) => {
            let mut order = map(mission(id as u16, goal));
            set(&mut order, "order", "mission");
            order
        }
    }
}

/// Its journal had each side's own numbers, and a person's offer of a ceasefire was no order.
fn served(progress: &mut Value) -> Result<(), Fault> {
    let mut journal = items(&progress["journal"]).to_vec();
    for (name, seat) in ["first", "second"].into_iter().zip(items(&progress["seats"])) {
        let truce = map([("request", map([("order", map([("order", "truce".into())]))]))]);
        journal.extend(is_true(&seat["offers_ceasefire"]).then(|| vec![0.into(), name.into(), truce].into()));
    }
    for entry in &mut journal {
        let side = side(&entry[1]);
        let is_own =
            |kind: &str| [UnitId::SERDE_NAME, FormationId::SERDE_NAME, SupportId::SERDE_NAME].contains(&kind);
        let new = |kind: &str, old: u16| is_own(kind).then(|| UnitId::new(side, old.into()).0);
        for request in select(entry, "*.request") {
            *request = as_order(request);
            renumber::<Order>(request, &new)?;
        }
    }
    set(progress, "journal", journal);
    Ok(())
}
