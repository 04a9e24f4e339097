//! Getting about.
//!
//! A *march* is a body of units with a chain of waypoints. Its route is a *polyline*, along which each
//! member keeps its *slot*. An *errand* is one unit's short trip of its own, and comes before its march.

mod arrival;
mod assault;
mod breaching;
mod caution;
mod detour;
mod driving;
mod errands;
mod formation_keeping;
mod lanes;
mod legs;
mod lifts;
mod march;
mod minelaying;
mod orders;
mod parking;
mod planning;
mod route_queue;
mod setting_out;
mod shape;
mod stragglers;
mod timekeeping;
mod traffic;
mod work;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub use detour::{may_give_ground, stop_for};
pub use driving::{drive, is_stopped};
pub use errands::{Errand, send, send_along};
pub use legs::march;
pub use march::{March, MarchId, Marches, Motive, release};
pub use orders::{begin, halt};
pub use parking::places_taken;
pub use planning::plan;
pub use route_queue::{RouteQueue, SearchGate, set_threads};

use model::{Activity, Task};
use terrain::{Bearing, Point};

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Drive {
    pub march: Option<MarchId>,
    /// Of the leg that it is on.
    pub task: Option<Task>,
    pub activity: Activity,
    pub errand: Option<errands::Trip>,
    /// Where its march wants it this tick.
    pub steer: Option<Steer>,
    /// Which way it turns when it stands.
    pub face: Option<Bearing>,
    /// It digs in while it stands.
    pub defending: bool,
    /// Where it goes back to when the shells on it have stopped.
    pub post: Option<Point>,
    /// Seconds for which it has wanted to move and has not.
    pub held_up: u16,
    /// It is following a unit of another march.
    #[serde(default)]
    pub behind_stranger: bool,
    /// The direction in which other traffic expects it to go; zero while it is parked.
    way: Point,
    swerve: traffic::Swerve,
    /// Where its march will have it stand, once that is chosen.
    parks_at: Option<Point>,
}

impl Drive {
    /// Forgets the march, and keeps what belongs to the unit itself.
    fn leave_march(&mut self, activity: Activity) {
        (self.march, self.task, self.steer, self.activity, self.held_up) = (None, None, None, activity, 0);
        self.parks_at = None;
    }

    /// Every point that it may make for.
    pub fn places(&self) -> impl Iterator<Item = Point> {
        let errand = self.errand.iter().flat_map(|trip| trip.corners.iter().chain([&trip.goal]));
        errand.copied().chain(self.steer.map(|steer| steer.to)).chain(self.post)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Steer {
    /// The way there is clear, as far as the side knows.
    pub to: Point,
    /// Metres a second: what it wants now, the most that it may do on a road, and its steady pace on one.
    pub speed: f32,
    pub road_speed: f32,
    pub marching: f32,
    /// Cells that it may go before it must stand.
    pub room: f32,
    pub reverse: bool,
    /// Cells behind its march's point that it belongs.
    pub behind: f32,
}
