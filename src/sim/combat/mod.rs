//! Direct fire, what it does, and how units answer it.

mod harm;
mod morale;
mod odds;
mod positions;
mod reactions;
mod shots;
mod targeting;

pub use harm::{Blow, destroy, penetrate, risk_mines, wound};
pub use morale::{recover, shake};
pub use odds::{ENEMY_EYE, is_hull_down, kill_rate, shelter, skill};
pub use positions::take_positions;
pub use reactions::react;
pub use shots::{Shots, flash, land_shots};
pub use targeting::fire;
