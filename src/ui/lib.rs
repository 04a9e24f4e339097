//! The map view, its symbols and the battle panels. Bevy draws the ground, and egui paints all that lies over it.
//!
//! This crate cannot name the simulation or a scenario. It shows a [`model::SideView`], and reaches a battle only
//! through [`seat::SeatUpdate`]s.

// Nothing drawn here feeds a battle.
#![allow(clippy::disallowed_methods)]

pub mod background;
pub mod battle;
pub mod deferred_shapes;
pub mod effects;
pub mod encyclopedia;
#[cfg(any(test, feature = "harness"))]
pub mod harness;
pub mod keys;
pub mod legend;
pub mod map_view;
mod mesh_cache;
pub mod seat;
pub mod situation_map;
mod symbol_icons;
pub mod symbols;
pub mod tactical_graphics;
pub mod theme;
pub mod widgets;
pub mod words;
