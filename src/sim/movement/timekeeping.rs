//! Keeping the time of a waypoint: when to set out, how fast to go, and owning up to being late.

use model::march::{reserve, timed_legs};
use model::{Event, Tick};

use super::march::{March, Motive};
use crate::context::Forces;

/// A march sets out with this share of its time in hand, and so many seconds more.
const IN_HAND: (f32, f32) = (0.08, 5.0);
/// The least share of its usual pace to which it eases off.
const SLOWEST: f32 = 0.3;
/// The share of its pace that a march gives up for each second by which it is ahead of its plan.
const EASING: f32 = 0.02;
/// It says that it will be late once that is by so many seconds, and again when it has lost twice as much and this more.
const WORTH_SAYING: u32 = 45;

/// The next waypoint of this run that has a time: its place in the chain, the seconds until then, and those that it
/// takes to get there.
fn next_time(march: &March, now: Tick) -> Option<(usize, f32, f32)> {
    march.waypoints.iter().find_map(|waypoint| waypoint.arrive)?;
    let (leg, time, needed) = timed_legs(&march.waypoints, &march.seconds_ahead(now)).next()?;
    Some((leg, time.0 as f32 - now.0 as f32, needed))
}

pub fn is_early(march: &March, now: Tick) -> bool {
    next_time(march, now).is_some_and(|(_, left, needed)| left > needed * (1.0 + IN_HAND.0) + IN_HAND.1)
}

/// The share of its usual pace that brings it in on time.
pub fn haste(march: &March, now: Tick) -> f32 {
    let Some((leg, left, needed)) = next_time(march, now) else { return by_its_plan(march, now) };
    // Closing up and work go at their own pace.
    let fixed = march.route.legs[leg].0.finishing();
    ((needed - fixed).max(1.0) / (left - fixed).max(1.0)).clamp(SLOWEST, 1.0)
}

/// A march that has time in hand spends it evenly, so that it comes when it said that it would.
fn by_its_plan(march: &March, now: Tick) -> f32 {
    if reserve(march.layout.afield, march.waypoints[0].task) == 0.0 || march.motive == Motive::Withdrawal {
        return 1.0;
    }
    let leg = &march.route.legs[0].0;
    let due = leg.marching_after(0.0) - leg.marching_after(march.route.point - march.route.leg_start);
    let ahead = march.route.leg_due.0 as f32 + due - now.0 as f32;
    (1.0 - ahead * EASING).clamp(SLOWEST, 1.0)
}

pub fn warn_if_late(forces: &mut Forces, march: &mut March) {
    let Some((leg, left, needed)) = next_time(march, forces.now()) else { return };
    let seconds = (needed - left).max(0.0) as u32;
    if seconds >= 2 * march.run.said_late + WORTH_SAYING {
        march.run.said_late = seconds;
        forces.log.report(
            march.side,
            Event::Late { formation: march.formation, to: march.waypoints[leg].to, seconds },
        );
    }
}
