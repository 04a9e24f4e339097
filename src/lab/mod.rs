//! Battles with no window: single runs, outside programs as commanders, batches and their reports.

mod batch;
mod bot;
mod bout;
mod names;
mod report;
mod trace;
mod trial;

pub use batch::{Batch, Entry};
pub use bout::{Bout, Staffing};
pub use report::Report;
pub use trace::Trace;
pub use trial::{in_parallel, margin, trial};
