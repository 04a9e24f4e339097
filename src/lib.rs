//! Defilade, a real-time tactical wargame.
//!
//! Scripts use it through the `defilade` command and its JSON. The library's whole promised surface
//! is [`main`].

// Much of what the lower layers offer exists for the window.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod ai;
mod cli;
mod cores;
#[cfg(test)]
mod fuzz;
mod game;
#[cfg(feature = "gui")]
mod gui;
mod lab;
mod nav;
mod picture;
mod scenario;
mod sim;
mod store;
mod terrain;

/// Runs the `defilade` command with this process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::main()
}

/// What the benchmarks reach into. It may change in any release.
#[doc(hidden)]
pub mod workbench {
    pub use crate::ai::{Ai, Doctrine};
    pub use crate::game::{Controller, Game};
    pub use crate::lab::{in_parallel, margin, trial};
    pub use crate::nav::{Algorithm, CostMap, Mobility, Mover, NavGrid, NavMap, PathMode, Query};
    pub use crate::picture::{Canvas, side_colour};
    pub use crate::scenario::{Mission, Recipe, Scenario, SideId, Tick, UnitId, Weather, load};
    pub use crate::sim::{Activity, Battle, Status, UnitView, Viewer};
    pub use crate::store::{Replay, Verdict};
    pub use crate::terrain::{Cell, Class, Metres, Point, Sight, Terrain, generate};
}
