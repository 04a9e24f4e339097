//! Whole small battles: this scene, this order, this result.

pub mod scene;
