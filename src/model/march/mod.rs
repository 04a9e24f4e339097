//! A march before it is made: its route, the ground that its formation takes, and how long it all lasts.
//!
//! The battle, the window's previews, the bots' questions and the checks of a scenario all plan with this, so
//! what is shown is what is done. A *run* is the legs from one halt to the next.

mod marchers;
mod places;
mod planner;
mod polyline;
mod positions;
mod roadside;
mod schedule;
mod slots;
mod stage;
mod stops;
mod timing;
mod work;

pub use marchers::{
    BOARDING_RANGE, Marcher, Marchers, after_landing, are_few, leaves_stragglers, meeting_place, seating,
};
pub use places::{Halt, final_facing};
pub use planner::{FoundRoute, Leg, Planner, way_home};
pub use polyline::RoutePolyline;
pub use positions::{FiringPlaces, can_fire_directly, has_view};
pub use roadside::{LONG_PINCH, Narrowing, Roadside};
pub use schedule::{arrivals, first_run, halts_at, timed_legs};
pub use slots::{Slot, arrange, slot};
pub use stops::{MINES_ARMED_BEHIND, waiting_at};
pub use work::breach_seconds;

use nav::Mobility;
use terrain::{Class, Metres};

use crate::Task;

/// How much faster than its marching speed a unit goes to close up.
pub const HURRY: f32 = 1.15;
/// A unit that could go faster than its march closes up at no more than so many times the march's pace.
pub const TROT: f32 = 1.7;
/// Members make for their final places when the march's point is this many cells from the end.
pub const CLOSING: f32 = 3.0;
/// Cells sideways for each cell forward, as a member changes lane.
pub const GLIDE: f32 = 0.8;
/// Cells of open ground that are not worth opening out for.
pub const BRIEF_OPENING: f32 = 10.0;
/// The most between units of a formation that has folded into column.
pub const IN_FILE: Metres = Metres(42.0);
/// An assault lets its infantry out this far from its goal.
pub const DISMOUNT_RANGE: Metres = Metres(250.0);

/// A march of so many units afield moves as a company does.
const COMPANY: usize = 6;

/// The share of its time that a march of so many keeps in hand, to make up what wheeling and traffic cost it.
pub fn reserve(members: usize, task: Task) -> f32 {
    let for_size = if members >= COMPANY { 0.15 } else { 0.0 };
    for_size + if task == Task::Bound { 0.4 } else { 0.0 }
}

/// How many times its own full speed a unit makes when it closes up.
pub fn hurry(task: Task) -> f32 {
    match task {
        Task::Reverse => HURRY * task.pace(),
        Task::Bound => HURRY,
        _ => HURRY.min(task.pace() * TROT),
    }
}

/// Cells that each half goes past the other in bounding overwatch.
pub fn bound(mobility: Mobility) -> f32 {
    if mobility.class == Class::Foot { 3.0 } else { 7.0 }
}

/// Cells that a member may lag before a march of this depth stands for it.
pub fn slack(depth: f32) -> f32 {
    6.0 + 0.3 * depth
}

/// Cells behind its slot from which a member of a march of so many is a straggler, and not just the tail of a column.
pub fn straggling(members: usize) -> f32 {
    2.0 * slack(0.0) + members as f32 * IN_FILE.cells()
}

/// Cells before a narrow place at which a formation with wings of this breadth folds into column.
pub fn folds_within(breadth: f32) -> f32 {
    3.0 + breadth / GLIDE
}
