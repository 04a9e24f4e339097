//! The log's sentence for each event.
//!
//! A name may be singular or plural, so none is the subject of a verb in the present tense, or takes `'s`.

use bevy_egui::egui::Color32;
use model::plan::Progress;
use model::{Battery, Cause, Damage, Event, FormationId, Loss, Reaction, SideId, SideView, UnitId, Viewer};
use terrain::Point;

use crate::theme;
use crate::words::{self, Named};

pub fn name(view: &SideView, formation: FormationId) -> String {
    view.formation(formation).map_or_else(|| "A formation".into(), words::call_sign)
}

/// As `M1 Abrams of 1/A`.
fn unit_name(view: &SideView, unit: UnitId) -> Option<String> {
    let unit = view.unit(unit)?;
    Some(format!("{} of {}", view.setting.rules[unit.kind].name, name(view, unit.platoon)))
}

/// Good news or bad for the viewer; for the observer, the colour of the side that gains.
fn gain(view: &SideView, side: SideId) -> Color32 {
    match view.viewer {
        Viewer::Side(own) if own == side => theme::GOOD,
        Viewer::Side(_) => theme::BAD,
        Viewer::Observer => theme::side_colour(side),
    }
}

fn describe_loss(view: &SideView, loss: &Loss) -> String {
    let (kind, cause) = (&view.setting.rules[loss.kind].name, words::cause(&view.setting.rules, loss));
    let platoon = |unit: Option<UnitId>| Some(name(view, view.unit(unit?)?.platoon));
    match (platoon(loss.unit), platoon(loss.killer)) {
        (Some(own), _) => format!("{own} lost 1 × {kind}: {cause}"),
        (None, _) if loss.cause == Cause::Surrendered => {
            format!("Enemy {kind} surrendered {}", words::whereabouts(&view.setting, loss.at))
        }
        (None, Some(killer)) => format!("{killer} destroyed 1 × {kind}: {cause}"),
        (None, None) => format!("Enemy {kind} destroyed {}", words::whereabouts(&view.setting, loss.at)),
    }
}

/// Its text, its colour and its place, if it is worth a line.
pub fn describe(view: &SideView, event: &Event) -> Option<(String, Color32, Option<Point>)> {
    use theme::{BAD, DIM, GOOD, TEXT, WARNING};
    let (setting, name) = (&view.setting, |id: &FormationId| name(view, *id));
    let near = |at: Point| words::whereabouts(setting, at);
    let battery_name =
        |battery: Battery| Some(&*view.batteries.iter().find(|other| other.battery == battery)?.name);
    let (text, colour, at) = match event {
        Event::Message { text, .. } => return Some((text.replace('\n', " "), WARNING, None)),
        Event::Arrived { formation, at } => (format!("{} arrived {}", name(formation), near(*at)), DIM, *at),
        Event::NoRoute { formation, to, barrier } => {
            let why = barrier.map_or(String::new(), |it| format!(" ({})", words::barrier(&setting.map, it)));
            let text =
                format!("{} stopped: no route to its waypoint {}{why}", name(formation), near(to.centre()));
            (text, WARNING, to.centre())
        }
        Event::Rerouted { formation, at, delay, avoids: Some(enemy) } => {
            let (who, place) =
                (words::threat(&setting.rules, enemy.source, enemy.identity), near(enemy.at.centre()));
            let cost =
                if *delay > 0 { format!("+{}", words::duration(*delay as f32)) } else { "no slower".into() };
            (
                format!("{} changed route to keep out of sight of {who} {place} ({cost})", name(formation)),
                WARNING,
                *at,
            )
        }
        Event::Rerouted { formation, at, delay: delay @ 20.., .. } => (
            format!(
                "{} took a way round an obstruction (+{})",
                name(formation),
                words::duration(*delay as f32)
            ),
            WARNING,
            *at,
        ),
        Event::ObstacleFound { by, at, mark, .. } => {
            (format!("{} found {} {}", name(by), mark.name(), near(at.centre())), WARNING, at.centre())
        }
        Event::Damaged { unit, at, damage: Damage::Immobilised } => {
            (format!("{}: immobilised", unit_name(view, *unit)?), WARNING, *at)
        }
        Event::Damaged { unit, at, damage: Damage::Disarmed } => {
            (format!("{} can no longer fire", unit_name(view, *unit)?), WARNING, *at)
        }
        Event::Destroyed(loss) if view.viewer == Viewer::Observer => {
            (describe_loss(view, loss), theme::side_colour(loss.side), loss.at)
        }
        Event::Destroyed(loss) => (describe_loss(view, loss), gain(view, loss.side.enemy()), loss.at),
        Event::Routed { unit, at } => (format!("{} routed and ran", unit_name(view, *unit)?), BAD, *at),
        Event::Rallied { unit, at } => (format!("{} rallied", unit_name(view, *unit)?), DIM, *at),
        Event::Withdrawing { formation, at } => {
            (format!("{} began to withdraw", name(formation)), WARNING, *at)
        }
        Event::Reacted { formation, at, reaction } => {
            let (deed, colour) = match reaction {
                Reaction::LeftShells => {
                    ("came under shellfire, and began to move out from under it", WARNING)
                }
                Reaction::WentBack => ("set off back to its position, as the shells had stopped", DIM),
                Reaction::Outmatched => ("backed off from an enemy that it could not harm", WARNING),
                Reaction::Flanked => ("took a hit from a flank, and backed off", WARNING),
                Reaction::WentRound => ("found a way round that fire, and went on", TEXT),
                Reaction::Mounted => ("began to mount for a long move", DIM),
                Reaction::SomeWalk => ("had too few seats, and left some squads to follow on foot", WARNING),
                Reaction::LeftStragglers => ("went on without a few stragglers, who will follow", DIM),
                Reaction::SquadsStranded => {
                    ("lost the use of a carrier, whose squads were left to wait for orders", WARNING)
                }
                Reaction::CarriersStayBack => ("went in on foot, and left its carriers to cover it", DIM),
            };
            (format!("{} {deed}", name(formation)), colour, *at)
        }
        Event::Reported { formation, at, progress } => {
            let (news, colour) = match progress {
                Progress::Ready => ("is in position, and ready", DIM),
                Progress::InTrouble => ("is in trouble", WARNING),
                Progress::Done => ("has carried out its mission", GOOD),
                Progress::GivenUp => ("has given up its mission", BAD),
            };
            (format!("{} {news}", name(formation)), colour, *at)
        }
        Event::Late { formation, to, seconds } => {
            let late = words::duration(*seconds as f32);
            (format!("{} will be {late} late {}", name(formation), near(to.centre())), WARNING, to.centre())
        }
        Event::Lifted { battery, at, .. } => (
            format!("{} lifted fire {}: friends are near", battery_name(*battery)?, near(at.centre())),
            TEXT,
            at.centre(),
        ),
        Event::Ambushed { formation, at } => {
            (format!("{}: ambushed {}", name(formation), near(*at)), BAD, *at)
        }
        Event::Broke { formation, at } => {
            (format!("{} broke, and began to fall back", name(formation)), BAD, *at)
        }
        Event::Regrouped { formation, at } => {
            (format!("{} regrouped, and can take orders again", name(formation)), GOOD, *at)
        }
        Event::Wavering { side, percent, break_at } => {
            let side = &setting.sides[*side].name;
            return Some((
                format!("{side} began to waver: {percent}% lost, and will break off at {break_at}%"),
                BAD,
                None,
            ));
        }
        Event::OrderFailed { formation, battery, reason, .. } => {
            let who = battery.and_then(battery_name).map(String::from).or(formation.as_ref().map(name));
            let text =
                who.map_or("An order has failed".into(), |who| format!("{who} could not carry out an order"));
            return Some((format!("{text}: {reason}"), WARNING, None));
        }
        Event::Breached { formation, at } => {
            (format!("{} cleared a lane", name(formation)), GOOD, at.centre())
        }
        Event::BridgeDropped { at } => {
            (format!("The bridge {} is down", near(at.centre())), WARNING, at.centre())
        }
        Event::BridgeLaid { formation, at } => {
            (format!("{} laid a bridge {}", name(formation), near(at.centre())), GOOD, at.centre())
        }
        Event::DemolitionFailed { at, .. } => (
            format!("The bridge {} still stands: no steady firing party is near it", near(at.centre())),
            BAD,
            at.centre(),
        ),
        Event::LowAmmunition { formation, weapon, at } => (
            format!("{} ran low on ammunition: {}", name(formation), setting.rules[*weapon].name),
            WARNING,
            *at,
        ),
        Event::Rearmed { formation, at } => (format!("{} rearmed", name(formation)), GOOD, *at),
        Event::SupplyUsedUp { unit, at } => {
            (format!("{} gave out the last of the stock", unit_name(view, *unit)?), WARNING, *at)
        }
        Event::GunsLocated { side, at } => {
            let place = at.map_or("off the map".into(), near);
            return Some((
                format!("{} located enemy guns {place}", setting.sides[*side].name),
                gain(view, *side),
                *at,
            ));
        }
        Event::Displacing { formation, at } => {
            (format!("{} came under shellfire, and began to change position", name(formation)), WARNING, *at)
        }
        Event::BatteryShelled { battery, guns_lost, .. } => {
            let lost = match guns_lost {
                0 => String::new(),
                1 => ", and lost a gun".into(),
                guns => format!(", and lost {guns} guns"),
            };
            return Some((
                format!("{} fell silent under counter-battery fire{lost}", battery_name(*battery)?),
                BAD,
                None,
            ));
        }
        Event::Exited { formation, objective } => {
            let exit = setting.objective(*objective)?;
            (
                format!("{} began to leave the map at {}", name(formation), words::in_a_sentence(&exit.name)),
                GOOD,
                exit.at.centre(),
            )
        }
        Event::Firing { battery, at, shell, .. } => {
            // Fire at guns off the map has no place.
            let mut missions =
                view.batteries.iter().filter(|other| other.battery == *battery).flat_map(|it| it.missions());
            let battery = battery_name(*battery)?;
            if missions.any(|mission| mission.off_map.is_some() && mission.at == *at) {
                return Some((format!("{battery} opened fire on enemy guns off the map"), TEXT, None));
            }
            let shell = shell.name().to_lowercase();
            (format!("{battery} opened fire with {shell} {}", near(at.centre())), TEXT, at.centre())
        }
        Event::AirStrike { side, at, shot_down } => {
            let losses = if *shot_down > 0 { format!(", {shot_down} shot down") } else { String::new() };
            (
                format!("Air strike by {} {}{losses}", setting.sides[*side].name, near(*at)),
                gain(view, *side),
                *at,
            )
        }
        Event::ObjectiveTaken { objective, side } => {
            let objective = setting.objective(*objective)?;
            (
                format!("{} took {}", setting.sides[*side].name, words::in_a_sentence(&objective.name)),
                gain(view, *side),
                objective.at.centre(),
            )
        }
        Event::Reinforced { formation, at } => {
            (format!("{} joined the battle {}", name(formation), near(*at)), TEXT, *at)
        }
        Event::Sighted { .. }
        | Event::Fired { .. }
        | Event::Burst { .. }
        | Event::Damaged { .. }
        | Event::Rerouted { .. } => return None,
    };
    Some((text, colour, Some(at)))
}
