//! Tasks: what one platoon or battery is to do, and the orders that have it do that.

pub mod dispatch;
pub mod marches;
pub mod post;
pub mod ways;
