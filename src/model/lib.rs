//! All that a side may know: ids, orders, events, the rules' figures, the odds and its view of the battle.
//!
//! The AI and the battle panels build on this crate and on nothing that holds the truth.

mod barrier;
mod bridges;
mod by_side;
mod contacts;
mod danger;
mod drawing;
mod events;
mod figures;
mod fires;
mod flood;
pub mod grammar;
mod ids;
pub mod march;
mod nations;
mod obstacle_map;
pub mod odds;
mod orders;
mod outcome;
mod pasted_text;
pub mod plan;
mod preparation;
mod procedures;
pub mod radio;
mod reach;
mod rules;
mod seat;
mod setting;
mod view;

pub use barrier::*;
pub use bridges::*;
pub use by_side::*;
pub use contacts::*;
pub use danger::*;
pub use drawing::*;
pub use events::*;
pub use figures::*;
pub use fires::*;
pub use flood::*;
pub use ids::*;
pub use nations::*;
pub use obstacle_map::*;
pub use orders::*;
pub use outcome::*;
pub use pasted_text::*;
pub use preparation::*;
pub use procedures::*;
pub use reach::*;
pub use rules::*;
pub use seat::*;
pub use setting::*;
pub use view::*;
