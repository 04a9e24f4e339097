//! Battles with no window: single runs, outside programs as commanders, batches and their reports.

mod batch;
mod bot;
mod headless;
mod names;
mod report;
mod trace;
mod trial;

pub use batch::{Batch, BatchScenario, ScenarioMaker};
pub use bot::{Bot, Conversation, split_command};
pub use headless::{EXEC, HeadlessGame};
pub use report::Report;
pub use trace::Trace;
pub use trial::{in_parallel, margin, trial};
