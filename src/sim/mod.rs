//! The battle: a Bevy ECS world stepped one second at a time, with no rendering.

mod events;
mod view;

pub use events::*;
pub use view::*;
