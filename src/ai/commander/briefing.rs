//! The commander's decisions, explained for the player.

use super::danger::PLATOON;
use model::FormationId;
use model::grammar::capitalised;
use model::plan::{CourseOfAction, Duty, Tasking};

use super::force::Platoon;
use super::operation::{Operation, Phase};
use super::post::Post;
use super::survey::MapStudy;
use super::turn::Turn;
use super::wargame::{Decision, Scheme};

/// The courses that are shown.
const SHOWN: usize = 5;
const QUARTERS: [&str; 8] =
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

pub fn courses(survey: &MapStudy, decision: &Decision) -> Vec<CourseOfAction> {
    let course = |(scheme, value): &(Scheme, f32)| CourseOfAction {
        name: scheme_name(survey, *scheme),
        value: *value,
    };
    decision.weighed.iter().take(SHOWN).map(course).collect()
}

fn scheme_name(survey: &MapStudy, scheme: Scheme) -> String {
    let name = |place: usize| &survey.places[place].name;
    match scheme {
        Scheme::CarryOn => "Carry on".into(),
        Scheme::Mass(place) => format!("Everything to {}", name(place)),
        Scheme::MainEffort(place) => format!("Main effort at {}", name(place)),
        Scheme::Reinforce(place) => format!("Reinforce {}", name(place)),
        Scheme::TwoAxes(first, second) => format!("Two axes, to {} and {}", name(first), name(second)),
        Scheme::BroadFront => "A broad front".into(),
        Scheme::Consolidate => "Keep to what the enemy does not hold".into(),
    }
}

pub fn reasons(turn: &Turn, survey: &MapStudy, decision: &Decision, occasion: &str) -> Vec<String> {
    let (sighted, unsighted) = (turn.intel.sighted(), turn.intel.unsighted());
    let enemy = match (sighted > 0.0, unsighted > 0.25 * sighted) {
        (false, _) => "The enemy has not been found yet.".to_owned(),
        (true, true) => format!(
            "{} of the enemy has been found, and {} more is expected.",
            capitalised(size(sighted)),
            size(unsighted)
        ),
        (true, false) => format!("The enemy has been found, and is {} strong.", size(sighted)),
    };
    let mut reasons = vec![format!("Planned at {}: {occasion}.", turn.view.tick), enemy];
    if let [(chosen, value), others @ ..] = &decision.weighed[..]
        && others.iter().any(|(_, other)| other > value)
    {
        reasons.push(match chosen {
            Scheme::CarryOn => "No other course gains enough to pay for the change.".into(),
            _ => "It keeps a broad front until the enemy is found.".into(),
        });
    }
    for (index, (place, group)) in survey.places.iter().zip(&decision.groups).enumerate() {
        let (name, enemy) = (capitalised(&place.name), size(decision.expected[index]));
        reasons.push(match group.as_slice() {
            [] => format!("{name} is left alone; the enemy may have {enemy} there."),
            _ if decision.contained.contains(&index) => {
                format!("{name} is watched and not attacked, as the enemy may have {enemy} there.")
            }
            group => format!("{name} is the task of {}, against {enemy}.", named(turn, group)),
        });
    }
    reasons
}

/// What is being done, as an officer would order it.
pub fn intent(turn: &Turn, operations: &[Operation]) -> String {
    let sentence = |operation: &Operation| {
        let (place, axis) = (&operation.place.name, operation.axis.bearing());
        let with = |duties: &[Duty]| -> Vec<FormationId> {
            operation
                .posts
                .iter()
                .filter(|(_, post)| duties.contains(&post.duty))
                .map(|(id, _)| *id)
                .collect()
        };
        let (all, support) = (named(turn, &operation.members), with(&[Duty::SupportByFire]));
        let main: Vec<FormationId> =
            operation.members.iter().copied().filter(|id| !support.contains(id)).collect();
        let fixing = if support.is_empty() || main.is_empty() {
            String::new()
        } else {
            format!("{} to fix {place} by fire; ", named(turn, &support))
        };
        let main = if main.is_empty() { all.clone() } else { named(turn, &main) };
        let from = QUARTERS[((axis.0 + 22.5) / 45.0) as usize % QUARTERS.len()];
        match operation.phase {
            Phase::Defend if turn.holder(&operation.place) == Some(turn.side) => {
                match with(&[Duty::Reserve]).as_slice() {
                    [] => format!("{all} to hold {place}."),
                    reserve => format!("{all} to hold {place}, with {} in reserve.", named(turn, reserve)),
                }
            }
            Phase::Defend => format!("{all} to seize {place}."),
            Phase::Overwatch if operation.probes(turn) => format!("{all} to draw the fire of {place}."),
            Phase::Overwatch | Phase::Assemble if operation.contains => format!("{all} to contain {place}."),
            Phase::Overwatch => format!("{all} to cover the way into {place}."),
            Phase::Assemble => format!("{all} to form up in dead ground {from} of {place}."),
            Phase::Soften => format!("{fixing}{main} to wait {from} of {place} while it is softened up."),
            Phase::Assault => format!("{fixing}{main} to assault {place} from the {from}."),
            Phase::Withdrawn => format!("{all} to break off the attack on {place}."),
        }
    };
    operations.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// Some platoons by name. Most of a company goes by the company's.
fn named(turn: &Turn, platoons: &[FormationId]) -> String {
    let mut names: Vec<&str> = Vec::new();
    let group = || platoons.iter().filter_map(|id| turn.platoon(*id));
    for platoon in group() {
        let is_mate = |other: &&Platoon| other.company == platoon.company;
        let mostly = platoon.company.is_some()
            && 2 * group().filter(is_mate).count() > turn.platoons.iter().filter(is_mate).count();
        let name = turn
            .view
            .formation(platoon.company.filter(|_| mostly).unwrap_or(platoon.id))
            .map(|formation| &*formation.name);
        names.extend(name.filter(|name| !names.contains(name)));
    }
    match names.as_slice() {
        [] => "Nobody".to_owned(),
        [one] => (*one).to_owned(),
        [first, second, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second} and {} others", rest.len())
        }
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// Fighting points in a soldier's measure.
fn size(points: f32) -> &'static str {
    match points / PLATOON {
        ..0.15 => "next to nothing",
        ..0.6 => "a section",
        ..1.5 => "a platoon",
        ..2.3 => "half a company",
        ..4.5 => "a company",
        ..7.5 => "half a battalion",
        ..15.0 => "a battalion",
        _ => "a regiment",
    }
}

pub fn tasking(platoon: &Platoon, post: &Post) -> Tasking {
    let Post { duty, at, watching, .. } = *post;
    Tasking {
        formation: platoon.id,
        duty,
        from: platoon.at,
        to: at.centre(),
        watching: Some(watching),
        reason: post.reason.clone(),
    }
}
