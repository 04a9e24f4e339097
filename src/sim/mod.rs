//! The battle: a Bevy ECS world stepped one second at a time, with no rendering.
//!
//! Orders go in through [`Battle::order`]; events and views come out. `battle.rs` lists the systems
//! of a tick in their order.

mod battle;
mod combat;
mod command;
mod dice;
mod events;
mod field;
mod ground;
mod invariants;
mod knowledge;
mod log;
mod movement;
mod muster;
mod nearby;
mod score;
mod stage;
mod state;
mod support;
#[cfg(test)]
pub mod tests;
mod transport;
mod triggers;
mod unit;
mod view;
mod viewing;

pub use battle::Battle;
pub use combat::kill_rate;
pub use events::*;
pub use movement::set_threads;
pub use state::BattleState;
pub use view::*;

/// Raised whenever the same orders would give another battle, so that an older replay can say why it
/// no longer verifies.
pub const RULES_VERSION: u32 = 1;
