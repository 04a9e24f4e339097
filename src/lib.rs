//! Defilade, a real-time tactical wargame.
//!
//! Scripts use it through the `defilade` command and its JSON. The library's whole promised surface
//! is [`main`].

// Much of what the lower layers offer exists for the window.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]
// Bevy systems name everything they touch in their signatures.
#![allow(clippy::too_many_arguments, clippy::type_complexity)]

mod ai;
mod cli;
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
