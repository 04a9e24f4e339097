//! What passes between a seat and whoever sits in it, besides views.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::SideId;
use crate::plan::Plan;

/// What comes with a view: the AIs' plans, and figures for the performance card, which stay on the host's computer.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ViewExtras {
    /// The assistant's for a player, and both commanders' for the observer.
    pub plans: Vec<(SideId, Plan)>,
    pub tick_time: Duration,
    pub searches_pending: usize,
    /// From the last order to march until every march was under way on its route.
    pub planning_time: Option<Duration>,
}
