//! Why the commander has chosen its course, explained for the player.

use model::grammar::capitalised;
use model::plan::CourseOfAction;

use super::wargame::{Decision, Scheme};
use crate::estimate::turn::Turn;
use crate::ground::survey::MapStudy;
use crate::missions::briefing::{named, size};

/// The courses that are shown.
const SHOWN: usize = 5;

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
    let mut reasons = vec![format!("Why then: {occasion}."), enemy];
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
