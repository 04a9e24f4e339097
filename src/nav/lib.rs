//! Cost maps, searches and smoothing. Plain Rust, no ECS.
//!
//! A [`NavGrid`] holds what follows from the terrain alone, and is shared by both sides and by every
//! battle on that map. A [`NavMap`] lays one side's knowledge over it. Knowledge only adds cost, so
//! bounds worked out on the grid hold on every map. A laid bridge is the exception: a map that has one moves to
//! another grid, whose terrain has the bridge in it.
//!
//! A route is a pure function of the map and the query. Tables and caches change only how soon it is found.

pub mod cores;
mod cost_map;
mod costs;
mod drives;
mod grid;
mod hierarchy;
mod lab;
mod landmarks;
mod leeway;
mod line;
mod map;
mod marks;
pub mod moving_ai;
mod patrol;
mod prefetch;
mod queue;
mod regions;
mod route;
mod search;
mod smooth;
mod steps;
#[cfg(test)]
mod tests;
mod trafficability;
mod types;
mod viewsheds;

pub use cost_map::CostMap;
pub use drives::DriveCosts;
pub use grid::NavGrid;
pub use lab::{Algorithm, Query, SearchResult};
pub use map::NavMap;
pub use types::{Danger, Detour, Mark, Mobility, Mover, PathMode, Route, Step};
pub use viewsheds::Outlook;
