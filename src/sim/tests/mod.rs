//! Whole small battles: this scene, this order, this result.

mod fog;
mod orders;
mod repeatability;
pub mod scene;
mod support;
mod tactics;
