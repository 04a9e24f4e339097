//! Artillery, air strikes, smoke and flares.

mod air;
mod batteries;
mod calls;
mod clouds;
mod counter_battery;
mod lifting;
mod missions;
mod shells;

pub use batteries::{Batteries, Guns};
pub use calls::{call, call_on_guns, load_fire_plan};
pub use clouds::{Clouds, drift_clouds, pop_smoke};
pub use counter_battery::displace;
pub use missions::fire_missions;
pub use shells::land_shells;
