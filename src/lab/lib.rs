//! Battles with no window: single runs, outside programs as commanders, batches and their reports.

mod appointments;
mod batch;
mod bot;
mod names;
mod report;
mod trace;
mod trial;

pub use appointments::{Appointment, EXEC, appoint};
pub use batch::{Batch, BatchScenario, ScenarioMaker};
pub use bot::{Bot, Conversation};
pub use report::Report;
pub use trace::Trace;
pub use trial::{in_parallel, margin, trial};
