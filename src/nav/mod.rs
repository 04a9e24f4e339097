//! Cost maps, searches and smoothing. Plain Rust, no ECS.

mod terms;

pub use terms::{Mark, Mobility, Mover, PathMode, Route, Threat};
