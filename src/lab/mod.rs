//! Battles with no window: single runs, outside programs as commanders, batches and their reports.

mod batch;
mod bot;
mod bout;
mod names;
mod report;
mod trace;

pub use batch::{Batch, Entry};
pub use bout::{Bout, Staffing};
pub use report::Report;
pub use trace::Trace;
