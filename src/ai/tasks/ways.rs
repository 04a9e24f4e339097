//! Whether a platoon goes by the plain route or the covered one. Each is judged as it would be driven.

use model::Party;
use nav::{Mobility, NavMap, PathMode};
use terrain::{Cell, Class, Metres, Point};

use crate::estimate::danger::DETOUR;
use crate::estimate::force::Platoon;
use crate::estimate::turn::Turn;
use crate::ground::study::across_water;

/// The hazard on a drive that makes it look for a covered route.
pub const WORTH_AVOIDING: f32 = 0.25;
/// That is taken if it has at most this share of the plain one's hazard, in this many times its time.
const SAFER: f32 = 0.9;
const SLOWEST: f32 = 4.0;
/// A shorter move than this is not worth planning.
const SHORT: Metres = Metres(350.0);
/// No way avoids the ground this near its ends.
const AT_THE_ENDS: Metres = Metres(200.0);
/// A drive is not looked into if there is less hazard than this on the straight way, and on those that stray to
/// either side by this share of its length.
const QUIET: f32 = 0.1;
const STRAYS: f32 = 0.2;
/// The most of the time left that one drive may take.
const MOST_OF_THE_BATTLE: f32 = 0.7;

/// The way that a platoon is to take.
pub struct JudgedRoute {
    pub path: PathMode,
    /// Empty if it has not been searched.
    pub route: Vec<Point>,
    pub hazard: f32,
}

impl JudgedRoute {
    pub fn untried(path: PathMode) -> JudgedRoute {
        JudgedRoute { path, route: Vec::new(), hazard: 0.0 }
    }
}

/// The covered route if that is safer than the `plain` one, and not too slow.
pub fn choose(turn: &Turn, platoon: &Platoon, to: Cell, plain: PathMode) -> JudgedRoute {
    let is_far = platoon.at.distance(to.centre()) >= SHORT && !turn.view.danger().threats().is_empty();
    is_far.then(|| compare(turn, platoon, to, plain)).flatten().unwrap_or(JudgedRoute::untried(plain))
}

fn compare(turn: &Turn, platoon: &Platoon, to: Cell, plain: PathMode) -> Option<JudgedRoute> {
    let (nav, party) = (&turn.view.nav, turn.party(platoon)?);
    let mobility = Mobility::of_group(&party.movers);
    let from = nav.start_for(platoon.at.cell(), mobility);
    let to = nav.goal_for(from, to, mobility)?;
    let way = |nav: &NavMap, path: PathMode, direct: &[Point]| {
        let route = nav.rough_course(direct, path, mobility)?;
        Some(JudgedRoute { path, hazard: turn.hazard_of_route(&party, &route), route })
    };
    // The straight line says little of a drive by way of a bridge, and a road may lead where it does not.
    let line = vec![from.centre(), to.centre()];
    let is_worth_avoiding = |route: &[Point]| avoidable(turn, &party, route) >= WORTH_AVOIDING;
    let is_dry = !across_water(nav.map(), line[0], line[1]);
    let aside = (line[1] - line[0]).right() * STRAYS;
    let is_quiet =
        |aside: Point| turn.hazard_along(&[line[0], line[0].lerp(line[1], 0.5) + aside, line[1]]) < QUIET;
    if is_dry
        && plain == PathMode::Quickest
        && mobility.class != Class::Air
        && [aside, Point::ZERO, -aside].into_iter().all(is_quiet)
    {
        return None;
    }
    let searched = match is_worth_avoiding(&line) && is_dry && turn.doctrine.covered_routes {
        true => None,
        false => Some(way(nav, plain, &line)?),
    };
    let direct = searched.as_ref().map_or(&line, |way| &way.route);
    if !turn.doctrine.covered_routes || !is_worth_avoiding(direct) {
        return searched;
    }
    let seconds = searched
        .as_ref()
        .map_or(platoon.seconds_to(line[1]), |way| nav.seconds_along(&way.route, &party.movers));
    let slowest = (SLOWEST * seconds).min(MOST_OF_THE_BATTLE * turn.seconds_left() as f32);
    let most_hazard = SAFER * turn.hazard_of_route(&party, direct);
    // Whatever smoke there is now will have gone by the time that the order has come and been acted on.
    let danger =
        turn.view.danger().field(party.lead).priced(turn.view.setting.figures.danger.unit_worth, DETOUR);
    let is_better = |way: &JudgedRoute| {
        nav.seconds_along(&way.route, &party.movers) < slowest && way.hazard < most_hazard
    };
    way(&nav.with_danger(danger), PathMode::Covered, direct)
        .filter(is_better)
        .or(searched)
        .or_else(|| way(nav, plain, &line))
}

/// The hazard of a route that another might do without.
fn avoidable(turn: &Turn, party: &Party, route: &[Point]) -> f32 {
    let ends = [route[0], route[route.len() - 1]];
    turn.hazard_where(party, route, |at| ends.iter().all(|end| end.distance(at) > AT_THE_ENDS))
}
