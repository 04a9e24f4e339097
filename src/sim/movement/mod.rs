//! Getting about.
//!
//! A *march* is a body of units with a chain of waypoints. Its route is a *rail*, along which each
//! member keeps its *slot*. An *errand* is one unit's short trip of its own, and comes before its march.

mod driving;
mod errands;
mod legs;
mod march;
mod planner;
mod planning;
mod rail;
mod slots;
mod station;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub use driving::drive;
pub use errands::{Errand, send};
pub use legs::march;
pub use march::{March, MarchId, Marches, begin, halt, release};
pub use planner::{Planner, SearchGate, set_threads};
pub use planning::plan;
pub use slots::slot;

use super::Activity;
use crate::scenario::Task;
use crate::terrain::{Bearing, Point};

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
    /// Seconds for which it has wanted to move and has not.
    pub held_up: u16,
}

impl Drive {
    /// Every point that it may make for.
    pub fn places(&self) -> impl Iterator<Item = Point> {
        let errand = self.errand.iter().flat_map(|trip| trip.corners.iter().chain([&trip.goal]));
        errand.copied().chain(self.steer.map(|steer| steer.to))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Steer {
    /// The way there is clear, as far as the side knows.
    pub to: Point,
    /// Metres a second on a road.
    pub road_speed: f32,
    /// Cells that it may go before it must stand.
    pub room: f32,
    pub reverse: bool,
}
