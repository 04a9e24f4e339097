//! The estimate: the side's own platoons, the enemy, and the danger of each place and way.

pub mod approaches;
pub mod cache;
pub mod danger;
pub mod duel;
pub mod force;
pub mod intel;
pub mod siting;
pub mod turn;
