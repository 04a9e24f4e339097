//! What the other arms do for a mission: guns, scouts, helicopters, engineers and the rear.

pub mod aviation;
pub mod batteries;
pub mod engineering;
pub mod fires;
pub mod gunnery;
pub mod logistics;
pub mod rear;
pub mod scouting;
pub mod screens;
pub mod standing_fire;
