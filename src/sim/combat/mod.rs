//! Direct fire, what it does, and how units answer it.

mod area_fire;
mod backing_off;
mod damage;
mod digging;
mod fire_orders;
mod masking;
mod morale;
mod positions;
mod reactions;
mod readiness;
mod retreat;
mod searchlights;
mod shelling;
mod shots;
mod surprise;
mod targeting;
mod turret_down;
mod withdrawal;

pub use area_fire::{AreaShots, area_mounting, land_area_shots, sees_mark};
pub use damage::{Attack, break_track, destroy, penetrate, risk_mines, wound};
pub use digging::dig;
pub use fire_orders::{FireOrder, Target, end_fire_orders};
pub use morale::{lower_morale, recover, suppress};
pub use positions::take_positions;
pub use reactions::react;
pub use readiness::rouse;
pub use retreat::RECENT;
pub use searchlights::switch_searchlights;
pub use shelling::go_back;
pub use shots::{Shots, flash, land_shots};
pub use targeting::fire;
pub use turret_down::lies_low;
