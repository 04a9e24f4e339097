//! Where a platoon is wanted, and what for.

use model::Tick;
use model::plan::Duty;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

use crate::estimate::force::Platoon;

/// A platoon this near its post is at it.
const AT_POST: Metres = Metres(200.0);

/// Where a platoon is wanted, and what for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub duty: Duty,
    pub at: Cell,
    pub watching: Point,
    pub reason: String,
    /// When to set out, if it has to be timed with others.
    pub start: Option<Tick>,
    /// Points of the mission's axis that it has yet to pass.
    pub via: Vec<Cell>,
    /// Where it goes from here at H-hour.
    pub then: Option<Cell>,
}

impl Post {
    pub fn new(duty: Duty, at: Cell, watching: Point, reason: impl Into<String>) -> Post {
        Post { duty, at, watching, reason: reason.into(), start: None, via: Vec::new(), then: None }
    }

    /// A rough time for the drive there.
    pub fn seconds_for(&self, platoon: &Platoon) -> f32 {
        let points = Vec::from_iter(
            [platoon.at].into_iter().chain(self.via.iter().chain([&self.at]).map(|cell| cell.centre())),
        );
        platoon.seconds_over(points.windows(2).map(|ends| (ends[1] - ends[0]).length()).sum())
    }

    pub fn reached_by(&self, platoon: &Platoon) -> bool {
        platoon.at.distance(self.at.centre()) <= AT_POST
    }
}
