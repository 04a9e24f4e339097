//! Whether a platoon goes by the plain route or the covered one. Each is judged as it would be driven.

use model::Party;
use nav::{Mobility, PathMode};
use terrain::{Cell, Metres, Point};

use super::danger::DETOUR;
use super::force::Platoon;
use super::turn::Turn;

/// A shorter move than this is not worth planning.
const SHORT: Metres = Metres(350.0);
/// No way avoids the ground this near its ends.
const AT_THE_ENDS: Metres = Metres(200.0);
/// The most of the time left that one drive may take.
const MOST_OF_THE_BATTLE: f32 = 0.7;

/// The way that a platoon is to take.
pub struct Way {
    pub path: PathMode,
    /// Empty if it has not been searched.
    pub route: Vec<Point>,
    pub hazard: f32,
}

impl Way {
    pub fn untried(path: PathMode) -> Way {
        Way { path, route: Vec::new(), hazard: 0.0 }
    }
}

/// The covered route if that is safer than the `plain` one, and not too slow.
pub fn choose(turn: &Turn, platoon: &Platoon, to: Cell, plain: PathMode) -> Way {
    let is_far = platoon.at.distance(to.centre()) >= SHORT && !turn.view.danger().threats().is_empty();
    is_far.then(|| compare(turn, platoon, to, plain)).flatten().unwrap_or(Way::untried(plain))
}

fn compare(turn: &Turn, platoon: &Platoon, to: Cell, plain: PathMode) -> Option<Way> {
    let (nav, party, weights) = (&turn.view.nav, turn.party(platoon)?, turn.weights());
    let mobility = Mobility::of_group(&party.movers);
    let from = nav.start_for(platoon.at.cell(), mobility);
    let to = nav.goal_for(from, to, mobility)?;
    let way =
        |path: PathMode, route: Vec<Point>| Way { path, hazard: turn.hazard_of_route(&party, &route), route };
    let plain = way(plain, nav.course(from, to, plain, mobility)?);
    if !turn.doctrine.covered_routes
        || plain.hazard < weights.worth_avoiding
        || avoidable(turn, &party, &plain.route) < weights.worth_avoiding
    {
        return Some(plain);
    }
    let seconds = |way: &Way| nav.seconds_along(&way.route, &party.movers);
    let slowest =
        (weights.detour_time * seconds(&plain)).min(MOST_OF_THE_BATTLE * turn.seconds_left() as f32);
    // Whatever smoke there is now will have gone by the time that the order has come and been acted on.
    let danger =
        turn.view.danger().field(party.lead).priced(turn.view.setting.figures.danger.unit_worth, DETOUR);
    let covered = nav
        .with_danger(danger)
        .covered_beside(&plain.route, mobility)
        .map(|route| way(PathMode::Covered, route));
    let is_better =
        |covered: &Way| seconds(covered) < slowest && covered.hazard < weights.detour_danger * plain.hazard;
    covered.filter(is_better).or(Some(plain))
}

/// The hazard of a route that another might do without.
fn avoidable(turn: &Turn, party: &Party, route: &[Point]) -> f32 {
    let ends = [route[0], route[route.len() - 1]];
    turn.hazard_where(party, route, |at| ends.iter().all(|end| end.distance(at) > AT_THE_ENDS))
}
