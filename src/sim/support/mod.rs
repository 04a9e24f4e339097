//! Artillery, air strikes, smoke and flares.

mod air;
mod clouds;
mod missions;
mod shells;

pub use clouds::{Clouds, drift_clouds, pop_smoke};
pub use missions::{Batteries, Guns, call, cease, fire_missions};
pub use shells::land_shells;
