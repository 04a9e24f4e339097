//! What a battle is made from: the rules data, the scenario, and the files that hold them.

mod ids;
mod orders;
mod rules;
mod setting;
mod setup;

pub use ids::*;
pub use orders::*;
pub use rules::*;
pub use setting::*;
pub use setup::*;
