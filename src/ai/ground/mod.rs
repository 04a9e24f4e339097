//! The ground: what each spot sees, and the ways in to each objective.

pub mod study;
pub mod survey;
