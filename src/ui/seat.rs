//! What the battle panels are told of a battle. Nothing here says where it runs.

use std::sync::Arc;

use model::{Event, Refusal, SideView, Tick, ViewExtras};
use terrain::Point;

pub enum SeatUpdate {
    /// After every tick, and after every batch of requests.
    View(Arc<SideView>, Arc<ViewExtras>),
    /// The events of a loaded battle up to where it was saved. It follows the first view.
    History(Vec<(Tick, Event)>),
    /// One for each order, after a view that shows it.
    Answer(Result<(), Refusal>),
    Paused(PauseCause, Point),
    /// The battle takes no more requests.
    Ended,
}

/// Why the battle has paused by itself.
#[derive(Clone, Debug, PartialEq)]
pub enum PauseCause {
    Contact,
    Loss,
    /// Heavy loss, an ambush or a failed mission, in a sentence.
    Trouble(String),
}
