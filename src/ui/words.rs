//! The text shown for the battle's terms: names, tooltips, times, places and causes of loss.

use bevy_egui::egui::Color32;
pub use model::grammar::{capitalised, in_a_sentence};
use model::{
    Activity, Aspect, Barrier, BatteryView, Carriers, Cause, Conditions, DrawingKind, Drills, Ending,
    FireControl, FireDiscipline, FireMission, FormationView, Identity, Loss, Objective, Outcome, Rules,
    Searchlight, Setting, Shape, Shell, SideId, SideView, Silhouette, Task, ThreatSource, Tick, Training,
    UnderFire, UnderShells, Viewer, Wait, Weather,
};
use nav::{Mark, PathMode};
use terrain::{Map, Point};

use crate::tactical_graphics::Badge;
use crate::theme;

pub trait Named: Copy {
    fn name(self) -> &'static str;

    /// A sentence for its tooltip.
    fn meaning(self) -> &'static str {
        ""
    }
}

/// Implements [`Named`] from a list of variants.
#[macro_export]
macro_rules! named {
    ($kind:ident { $($variant:ident => $name:literal),* $(,)? }) => {
        impl Named for $kind {
            fn name(self) -> &'static str {
                match self { $($kind::$variant => $name),* }
            }
        }
    };
    ($kind:ident { $($variant:ident => $name:literal : $meaning:literal),* $(,)? }) => {
        impl Named for $kind {
            fn name(self) -> &'static str {
                match self { $($kind::$variant => $name),* }
            }

            fn meaning(self) -> &'static str {
                match self { $($kind::$variant => $meaning),* }
            }
        }
    };
}

named!(Task {
    Move => "Move": "Full speed, without stopping to fire.",
    Advance => "Advance": "A fighting pace: halts to engage, then goes on.",
    Contact => "Contact": "Advances until an enemy is seen, then stops.",
    Scout => "Scout": "Slow, watchful and hard to see. Fires only in reply.",
    Reverse => "Reverse": "Backs up, keeping the front armour to the enemy.",
    Assault => "Assault": "Presses on under fire, and dismounts its infantry close to the goal.",
    Defend => "Defend": "Goes there, takes the best ground nearby, dismounts and digs in.",
    Position => "Position": "Each unit takes the best place nearby for firing on the place that you click next: hull down, in a wood's edge or in houses.",
    Mount => "Mount": "The infantry boards its carriers, which then drive to the waypoint.",
    Dismount => "Dismount": "Drives there and lets the infantry out.",
    Breach => "Breach": "Clears a lane through mines, wire and ditches towards the waypoint. Engineers are quick at it, and ploughs and line charges quicker, but neither of those fills a ditch.",
    Bound => "Bound": "Bounding overwatch: one half moves while the other watches.",
    Demolish => "Demolish": "Engineers drop the bridge at the waypoint.",
    LayBridge => "Lay bridge": "Spans a narrow river, a ditch or a dropped bridge. Green dots mark the places that will take it.",
    LayMines => "Lay mines": "Mines the straight line to the waypoint, slowly. Move to the line's start first, and add this with Shift.",
    Rearm => "Rearm": "Goes to the nearest supply vehicle, fills up, and comes back.",
    PickUp => "Pick up": "Drives or flies there, and takes aboard the squads of the platoon that stands nearest.",
});

named!(PathMode {
    Shortest => "Shortest": "The least distance, whatever the ground.",
    Quickest => "Quickest": "The least time: roads and easy slopes.",
    Covered => "Covered": "The fewest losses: out of sight of the enemies you know of or suspect, and otherwise along wood edges.",
});

named!(Shape {
    Column => "Column": "One behind another, for roads.",
    Line => "Line": "Side by side, with every gun to the front.",
    Wedge => "Wedge": "An arrowhead, ready for either flank.",
    EchelonLeft => "Ech. L": "Echelon left: stepped back to guard the left flank.",
    EchelonRight => "Ech. R": "Echelon right: stepped back to guard the right flank.",
});

named!(FireDiscipline {
    Hold => "Hold": "Never fires, and so stays hidden.",
    Return => "Return": "Fires only when fired on.",
    Free => "Free": "Fires at anything that it can harm.",
});

named!(Searchlight {
    Off => "Off": "Stays dark.",
    Infrared => "Infra-red": "Lit when the enemy is near. Only those with infra-red or thermal sights see it.",
    White => "White": "Lit when the enemy is near. It shows the target to everyone, and everyone sees it.",
});

named!(FireControl { ByEye => "ranges by eye", Rangefinder => "optical rangefinder", Laser => "laser and computer" });

named!(UnderFire {
    Continue => "Carry on": "Keeps to its orders and its ground.",
    Cover => "Take cover": "Moves to nearby cover. A vehicle that is outmatched or hit from a flank pops smoke and backs away, and its march goes on only by a way round.",
    Withdraw => "Withdraw": "Drops its orders and breaks contact.",
});

named!(UnderShells {
    Move => "Move out": "Unless it is dug in, in houses or in a fight, it moves out from under them, and goes back when they stop.",
    Stay => "Stay": "It sits them out where it is.",
});
named!(Carriers {
    StayBack => "Stay back": "Armed carriers support their squads by fire, and unarmed ones wait in cover.",
    Follow => "Go in": "They go in beside their squads.",
});
named!(Drills {
    Standard => "Standard": "Takes cover, backs away from what it cannot fight, and moves out from under shells. Carriers stay back from an assault.",
    Cautious => "Cautious": "As Standard. It also changes position after two rounds, and withdraws on losing a quarter.",
    Evasive => "Evasive": "Breaks contact as soon as it is fired on. For scouts, guns and trucks.",
    Stubborn => "Stubborn": "Keeps to its orders and its ground, whatever comes.",
});
named!(Shell {
    Explosive => "Explosive": "Kills and pins men in the open; rarely harms tanks.",
    Smoke => "Smoke": "A screen that drifts with the wind. Thermal sights see some way through it.",
    Illumination => "Flares": "Lights the ground at night.",
    Bomblets => "Bomblets": "Covers more ground, and pierces thin roofs of vehicles. Wasted on woods, houses and trenches.",
    Mines => "Mines": "Leaves mines where it falls, for friend and enemy alike.",
});

named!(Activity {
    Idle => "halted",
    Defending => "defending",
    DiggingIn => "digging in",
    InPosition => "in position",
    InCover => "in cover",
    Supporting => "supporting",
    CatchingUp => "catching up",
    Sheltering => "sheltering",
    LeavingShells => "leaving shells",
    AwaitingOrders => "order sent",
    Planning => "planning",
    Waiting => "waiting",
    KeepingStation => "closing up",
    Queuing => "in traffic",
    Overwatch => "overwatch",
    Moving => "moving",
    Mounting => "mounting",
    Breaching => "breaching",
    Demolishing => "demolishing",
    LayingBridge => "bridging",
    LayingMines => "laying mines",
    Rearming => "rearming",
    AwaitingBridge => "awaits bridge",
    NoRoute => "no route",
    Engaging => "engaging",
    TakingCover => "taking cover",
    Withdrawing => "withdrawing",
    Immobilised => "immobilised",
    Unready => "unready",
    Pinned => "pinned",
    Surprised => "surprised",
    Routing => "routing",
});

named!(Badge { LowAmmunition => "Low on ammunition", OutOfContact => "Out of radio contact", Trouble => "In trouble" });
named!(DrawingKind { PhaseLine => "Phase line", Axis => "Axis", Area => "Area", Note => "Note" });
named!(Training { Green => "green", Regular => "regular", Veteran => "veteran", Elite => "elite" });
named!(Weather { Clear => "Clear", Haze => "Haze", Rain => "Rain", Fog => "Fog" });
named!(Aspect { Front => "front", Side => "side", Rear => "rear", Top => "top" });
named!(Silhouette { Infantry => "infantry", Tank => "tank", Vehicle => "vehicle", Helicopter => "helicopter" });
named!(Mark {
    Mines => "mines",
    Wire => "wire",
    Ditch => "a ditch",
    Wreck => "a wreck",
    Rubble => "rubble",
    BridgeDown => "a dropped bridge",
    LaidBridge => "a laid bridge",
    Enemy => "an enemy position",
});

/// The time of day, as `06:14:32`.
pub fn clock(conditions: &Conditions, tick: Tick) -> String {
    let seconds = conditions.time_of_day(tick);
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// The same, without the seconds of a whole minute.
pub fn short_clock(conditions: &Conditions, tick: Tick) -> String {
    let time = clock(conditions, tick);
    time.strip_suffix(":00").unwrap_or(&time).to_owned()
}

/// To the nearest minute, as befits an estimate.
pub fn rough_clock(conditions: &Conditions, tick: Tick) -> String {
    clock(conditions, tick + 30)[..5].to_owned()
}

pub fn duration(seconds: f32) -> String {
    match seconds {
        ..59.5 => format!("{seconds:.0} s"),
        ..300.0 => format!("{} min", (seconds / 6.0).round() / 10.0),
        _ => format!("{:.0} min", seconds / 60.0),
    }
}

/// As `Dawn · haze · visibility 3.0 km`.
pub fn conditions(setting: &Setting, tick: Tick) -> String {
    let conditions = &setting.conditions;
    let light = match conditions.daylight(tick) {
        ..=0.0 => "Night",
        1.0.. => "Day",
        _ if conditions.time_of_day(tick) < 12 * 3600 => "Dawn",
        _ => "Dusk",
    };
    format!(
        "{light} · {} · visibility {}",
        conditions.weather.name().to_lowercase(),
        setting.visibility(tick)
    )
}

/// Its name where that fits beside a symbol, and otherwise its id.
pub fn call_sign(formation: &FormationView) -> String {
    if formation.name.chars().nth(20).is_none() {
        formation.name.to_string()
    } else {
        formation.key.to_uppercase()
    }
}

/// Under its battalion, `2 Bn Mortars` is just `Mortars`.
pub fn name_in_tree(platoon: &FormationView) -> String {
    let is_number = |start: &str| start.parse::<u16>().is_ok() && platoon.parent.is_some();
    let own = platoon.name.split_once(" Bn ").filter(|(start, _)| is_number(start));
    own.map_or_else(|| call_sign(platoon), |(_, rest)| rest.into())
}

/// Its name where that is short enough for a button, and otherwise its id.
pub fn side(setting: &Setting, side: SideId) -> &str {
    let side = &setting.sides[side];
    if side.name.chars().count() <= 12 { &side.name } else { &side.id }
}

/// The result in a word or two, its colour, and how it came about.
pub fn verdict(setting: &Setting, outcome: Option<Outcome>, viewer: Viewer) -> (String, Color32, String) {
    let Some(outcome) = outcome else {
        return ("Unfinished".into(), theme::TEXT, "It was stopped before its end.".into());
    };
    let who = match (outcome.departed, viewer) {
        (None, _) => "A force".to_owned(),
        (Some(gone), Viewer::Observer) => format!("The force of {}", side(setting, gone)),
        (Some(gone), Viewer::Side(own)) => if gone == own { "Your force" } else { "The enemy" }.to_owned(),
    };
    let why = &match outcome.ending {
        Ending::TimeLimit => "Time has run out.".to_owned(),
        Ending::Destroyed => format!("{who} has nothing left in the fight."),
        Ending::Broken => {
            format!("{who} has broken off, and gives up the objectives that its enemy can reach.")
        }
        Ending::Exited => format!("{who} has left the map."),
        Ending::Trigger => "The mission is decided.".to_owned(),
        Ending::Surrender => format!("{who} has surrendered."),
        Ending::Ceasefire => "Both sides have agreed to a ceasefire.".to_owned(),
    };
    match (outcome.winner, viewer) {
        (None, _) => ("Draw".into(), theme::TEXT, why.into()),
        (Some(winner), Viewer::Observer) => {
            let why = outcome.grade.map_or(why.into(), |_| format!("{}. {why}", result(outcome, winner).0));
            (format!("{} wins", side(setting, winner)), theme::side_colour(winner), why)
        }
        (Some(_), Viewer::Side(own)) => {
            let (result, colour) = result(outcome, own);
            (result, colour, why.into())
        }
    }
}

/// As `Clear victory`, with its colour.
pub fn result(outcome: Outcome, own: SideId) -> (String, Color32) {
    let (word, colour) = match outcome.winner {
        None => ("draw", theme::TEXT),
        Some(winner) if winner == own => ("victory", theme::GOOD),
        Some(_) => ("defeat", theme::BAD),
    };
    (capitalised(&outcome.grade.map_or(word.into(), |grade| format!("{} {word}", grade.name()))), colour)
}

/// For a briefing: the loss at which the reader's side gives up.
pub fn breaking_point(break_at: u8) -> String {
    match break_at {
        100.. => "Your side fights to the last.".into(),
        _ => format!("Your side breaks off on losing {break_at}% of its points."),
    }
}

pub fn identity(rules: &Rules, identity: Identity) -> &str {
    match identity {
        Identity::Unknown => "unknown",
        Identity::Classified(silhouette) => silhouette.name(),
        Identity::Identified(kind) => &rules[kind].name,
    }
}

/// As `M60A3 (reported)`, or `a marked position`.
pub fn threat(rules: &Rules, source: ThreatSource, who: Identity) -> String {
    let name = if who == Identity::Unknown { "an unknown enemy" } else { identity(rules, who) };
    match source {
        ThreatSource::Sighted => name.into(),
        ThreatSource::Remembered => format!("{name} (seen earlier)"),
        ThreatSource::Reported if who != Identity::Unknown => format!("{name} (reported)"),
        ThreatSource::Reported => "a reported position".into(),
        ThreatSource::Located => "an unseen firer".into(),
        ThreatSource::Marked => "a marked position".into(),
        ThreatSource::Expected => "an objective's likely defenders".into(),
    }
}

/// As `4 × M2, 3 × Rifle squad`, in the order of first appearance.
pub fn counted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for name in names {
        match counts.iter_mut().find(|(other, _)| *other == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    counts.iter().map(|(name, count)| format!("{count} × {name}")).collect::<Vec<_>>().join(", ")
}

/// The name and the middle of the nearest objective or named place.
pub fn landmark(setting: &Setting, at: Point) -> Option<(&String, Point)> {
    let objectives = setting.objectives.iter().map(|objective| (&objective.name, objective.at.centre()));
    let places = setting.map.features.places.iter().map(|place| (&place.name, place.at.centre()));
    objectives.chain(places).min_by(|a, b| a.1.distance(at).0.total_cmp(&b.1.distance(at).0))
}

/// As `at Iron` or `1.2 km north of Altdorf`, by the nearest objective or named place.
pub fn whereabouts(setting: &Setting, at: Point) -> String {
    const POINTS: [&str; 8] =
        ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
    let nearest = landmark(setting, at);

    match nearest.map(|(name, centre)| (in_a_sentence(name), centre)) {
        None => format!("at {}", at.cell()),
        Some((name, centre)) if centre.distance(at).0 < 400.0 => format!("at {name}"),
        Some((name, centre)) => {
            let point = POINTS[(centre.bearing_to(at).0 / 45.0).round() as usize % 8];
            format!("{} {point} of {name}", centre.distance(at))
        }
    }
}

/// As much as is known of who did it, with what, from how far, and why it got through.
pub fn cause(rules: &Rules, loss: &Loss) -> String {
    let how = match loss.cause {
        Cause::Penetrated { aspect, penetration, armour } if penetration > 0.0 => {
            format!("{} armour ({penetration:.0} mm against {armour:.0})", aspect.name())
        }
        Cause::Penetrated { aspect, .. } => format!("{} armour", aspect.name()),
        Cause::Casualties => "no men left".into(),
        Cause::Mine => "a mine".into(),
        Cause::Abandoned => "abandoned by its crew".into(),
        Cause::Passenger => "inside its carrier".into(),
        Cause::Surrendered => "cut off, and surrendered".into(),
        Cause::Fell => "fell with the bridge".into(),
    };
    let killer = loss.killer_kind.map(|kind| rules[kind].name.clone());
    let weapon = loss.weapon.map(|weapon| rules[weapon].name.clone());
    let range = loss.from.map(|from| from.distance(loss.at).to_string());
    [killer, weapon, range, Some(how)].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Why there is no route, as `water in the way`.
pub fn barrier(map: &Map, barrier: Barrier) -> String {
    match barrier {
        Barrier::Mark(mark) => format!("{} in the way", mark.name()),
        Barrier::Terrain(terrain) => format!("{} in the way", map.table[terrain].name.to_lowercase()),
        Barrier::Steep => "too steep or too narrow".into(),
    }
}

/// As `on signal 2`.
pub fn wait(conditions: &Conditions, wait: Wait) -> String {
    match wait {
        Wait::Seconds(seconds) => format!("after {}", duration(seconds as f32)),
        Wait::Until(tick) => format!("at {}", short_clock(conditions, tick)),
        Wait::Signal(signal) => format!("on signal {signal}"),
    }
}

/// When a mission is fired, or how much of it is left. Every place that shows a mission says the same.
pub fn mission_state(view: &SideView, battery: &BatteryView, mission: &FireMission) -> String {
    let is_current = battery.mission.is_some_and(|current| current.number == mission.number);
    match mission.wait {
        _ if mission.opened => match (mission.ends, mission.lift_within) {
            (Some(ends), _) => format!("until {}", rough_clock(&view.setting.conditions, ends)),
            (None, Some(range)) => format!("lifts at {range}"),
            (None, None) => format!("{} to go", mission.volleys_left),
        },
        // One that was called too late for its time comes as soon as it can.
        Some(timed @ Wait::Until(lands)) if lands > view.tick && lands >= mission.next_volley => {
            wait(&view.setting.conditions, timed)
        }
        Some(signal @ Wait::Signal(_)) if !is_current => wait(&view.setting.conditions, signal),
        _ if is_current || mission.wait.is_some() => {
            format!("in {}", duration(mission.next_volley.since(view.tick) as f32))
        }
        _ => "in turn".into(),
    }
}

/// As `12,000`.
pub fn thousands(number: u32) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", thousands(number / 1000), number % 1000)
    }
}

/// As `1 bridge` or `2 bridges`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How an objective is scored, in a sentence or two for `viewer`.
pub fn objective_terms(setting: &Setting, objective: &Objective, viewer: Viewer) -> String {
    let (points, by_minute) = (objective.points, objective.points_per_minute);
    let terms = match objective.exit_for {
        Some(own) if viewer == Viewer::Side(own) => {
            format!("Your exit: up to {points} points, by the share of your force that leaves here.")
        }
        Some(other) => format!(
            "An exit for {}: up to {points} points, by the share of that force that leaves here.",
            side(setting, other)
        ),
        None if by_minute == 0 => format!("{points} points for holding it at the end."),
        None if points == 0 => format!("{} for each minute held.", count(by_minute as usize, "point")),
        None => format!("{points} points for holding it at the end, and {by_minute} for each minute held."),
    };
    match objective.known_to {
        None => terms,
        Some(own) if viewer == Viewer::Side(own) => format!("{terms} The enemy does not know of it."),
        Some(only) => format!("{terms} Known only to {}.", side(setting, only)),
    }
}
