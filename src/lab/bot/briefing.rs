//! The messages to a bot. Their fields are spelt out here because bots rely on them.

use model::{
    BatteryView, Contact, Drills, FormationView, Outcome, Recipient, Setting, SideId, Situation, Suspicion,
    Tally, Tick, UnitType, UnitView, Wreck,
};
use serde_json::{Value, json};

use super::TURN_SECONDS;
use crate::names::IdNames;

/// Raise it when a bot written for the last one could go wrong. Added fields need not.
const PROTOCOL: u32 = 1;

/// What both sides know before the battle.
pub fn start(names: &IdNames, side: SideId, seed: u64) -> Value {
    let setting: &Setting = &names.setting;
    let (map, width) = (&setting.map, usize::from(setting.map.width()));
    let letters =
        map.terrains().chunks(width).map(|row| row.iter().map(|terrain| terrain.letter()).collect());
    let figures = |kind: &UnitType| {
        let range = setting.rules.weapons_of(kind).map(|weapon| weapon.range.0).fold(0.0, f32::max);
        let mut figures = json!(kind);
        figures["range"] = range.into();
        (kind.id.clone(), figures)
    };
    json!({
        "message": "start",
        "protocol": PROTOCOL,
        "side": names.side(side),
        "enemy": names.side(side.enemy()),
        "name": setting.name,
        "minutes": setting.minutes,
        "turn_seconds": TURN_SECONDS,
        "weather": setting.conditions.weather,
        "start_time": setting.conditions.start,
        "map": {
            "width": map.width(),
            "height": map.height(),
            "rows": letters.collect::<Vec<String>>(),
            "decimetres": map.decimetres().chunks(width).collect::<Vec<_>>(),
        },
        "objectives": list(&setting.objectives, |it| json!({
            "objective": it.id, "at": it.at, "radius": it.radius, "points": it.points,
            "points_per_minute": it.points_per_minute, "exit_for": it.exit_for.map(|side| names.side(side)),
        })),
        "zones": list(&setting.zones, |zone| json!({ "from": zone.area.from, "to": zone.area.to })),
        "types": Value::from_iter(setting.rules.units.iter().map(figures)),
        "weapons": Value::from_iter(setting.rules.weapons.iter().map(|weapon| (weapon.id.clone(), json!(weapon)))),
        "seed": seed,
    })
}

/// What the side knows now.
pub fn turn(names: &IdNames, now: &Situation) -> Value {
    let objectives = names.setting.objectives_by_id().zip(&now.holders).map(|((id, it), holder)| {
        json!({ "objective": it.id, "holder": holder, "contested": now.contested.contains(&id) })
    });
    let wreck = |wreck: &Wreck| json!({ "side": wreck.side, "kind": wreck.kind, "at": wreck.at });
    let mut turn = names.renamed(json!({
        "message": "turn",
        "t": now.tick,
        "units": list(&now.units, |view| unit(&names.setting, view)),
        "formations": list(&now.formations, |view| formation(view, now)),
        "contacts": list(&now.contacts, contact),
        "objectives": Value::from_iter(objectives),
        "batteries": list(&now.batteries, battery),
        "obstacles": list(now.marks.iter(), |(at, mark)| json!({ "at": at, "mark": mark })),
        "wrecks": list(now.wrecks.iter(), wreck),
        "clouds": list(&now.clouds, |it| json!({ "cloud": it.kind, "at": it.at, "radius": it.radius })),
        "located": list(&now.located, |it| json!({ "located": it.id, "at": it.at, "error": it.error, "heard": it.heard, "direct": it.direct })),
        "suspected": list(now.suspicions.iter(), suspicion),
        "demolitions": list(&now.demolitions, |it| json!({ "at": it.at, "signal": it.signal, "formation": it.party })),
        "truce_offered": SideId::BOTH.into_iter().any(|side| !now.viewer.commands(side) && now.truce[side]),
        "allowance": now.allowance,
        "attrition": now.attrition.iter().flatten().next(),
    }));
    turn["scores"] = Value::from_iter(SideId::BOTH.map(|side| (names.side(side), now.scores[side])));
    turn
}

pub fn end(names: &IdNames, tick: Tick, outcome: Option<Outcome>, tallies: [Tally; 2]) -> Value {
    let (winner, ending) = (outcome.and_then(|it| it.winner), outcome.map(|it| it.ending));
    let grade = outcome.and_then(|it| it.grade);
    let mut end = names
        .renamed(json!({ "message": "end", "t": tick, "winner": winner, "ending": ending, "grade": grade }));
    // A battle that is saved goes on, and the true score would give the enemy away.
    let scores = SideId::BOTH.map(|side| (names.side(side), tallies[side].score));
    end["scores"] = outcome.map(|_| Value::from_iter(scores)).into();
    end
}

fn list<T>(items: impl IntoIterator<Item = T>, json: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(json).collect()
}

fn unit(setting: &Setting, unit: &UnitView) -> Value {
    json!({
        "unit": unit.id, "formation": unit.platoon, "kind": unit.kind, "status": unit.status,
        "activity": unit.activity, "at": unit.at, "heading": unit.heading, "men": unit.men,
        "morale": unit.morale, "suppression": unit.suppression, "ammunition": unit.ammunition,
        "immobilised": unit.immobilised, "disarmed": unit.disarmed, "dug_in": unit.dug_in,
        "turret_down": unit.turret_down, "searchlight": unit.searchlight,
        "smoke": unit.smoke, "stores": unit.stores, "rounds": unit.rounds.as_ref().map(|rounds| &rounds[..setting.rules[unit.kind].weapons.len()]),
    })
}

fn formation(formation: &FormationView, now: &Situation) -> Value {
    let march = now.latest_march(&Recipient::Formation(formation.id));
    let waypoints = list(march.iter().flat_map(|march| &march.waypoints), |waypoint| json!(waypoint.to));
    let times = march.map(|march| march.arrivals(now.tick)).unwrap_or_default();
    let arrivals = list(0..march.map_or(0, |march| march.waypoints.len()), |leg| json!(times.get(leg)));
    json!({
        "mission": formation.mission.as_ref().map(|it| json!({ "task": it.task, "at": it.at })),
        "arrivals": arrivals, "drills": Drills::of(formation.procedures),
        "formation": formation.id, "parent": formation.parent, "delay": formation.delay, "waypoints": waypoints,
        "broken_until": formation.broken_until, "in_contact": formation.in_contact,
        "low_ammunition": formation.low_ammunition, "scripted": formation.scripted,
    })
}

fn contact(contact: &Contact) -> Value {
    json!({
        "contact": contact.id, "identity": contact.identity, "at": contact.at, "heading": contact.heading,
        "moving": contact.moving, "last_seen": contact.last_seen, "in_sight": contact.in_sight,
    })
}

fn suspicion(suspicion: &Suspicion) -> Value {
    json!({
        "source": suspicion.source, "at": suspicion.at, "radius": suspicion.radius, "strength": suspicion.units(),
        "since": suspicion.since,
        "posts": list(&suspicion.posts, |post| json!({ "at": post.at, "identity": post.identity })),
    })
}

fn battery(battery: &BatteryView) -> Value {
    json!({
        "battery": battery.battery, "weapon": battery.weapon, "guns": battery.guns, "at": battery.at,
        "volleys_left": battery.volleys_left, "busy": battery.mission.is_some(),
        "missions": list(battery.missions(), |it| json!({
            "number": it.number, "at": it.off_map.is_none().then_some(it.at), "to": it.to, "radius": it.radius,
            "shell": it.shell, "volleys_left": it.volleys_left, "next_volley": it.next_volley, "wait": it.wait,
            "seconds": it.seconds, "lift_within": it.lift_within,
        })),
    })
}
