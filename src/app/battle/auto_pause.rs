//! Decides when a sighting or a loss pauses the battle.

use std::sync::{Arc, Mutex, PoisonError};

use model::{Event, SideView, Tick, Viewer};
use terrain::{Metres, Point};
use ui::seat::PauseCause;

/// A sighting is a fresh contact if no enemy was known within this distance of it.
const FRESH_CONTACT: Metres = Metres(1500.0);
/// The least battle time between two pauses for contacts, and between two for losses, in seconds.
const CONTACTS_APART: u32 = 120;
const LOSSES_APART: u32 = 30;

#[derive(Clone, Copy, Default)]
pub struct PauseOn {
    pub contact: bool,
    pub loss: bool,
}

#[derive(Default)]
pub struct AutoPause {
    /// The window sets it.
    pub on: Arc<Mutex<PauseOn>>,
    checked: Option<Tick>,
    /// Where the last view's contacts were.
    known: Vec<Point>,
    last_contact: Option<Tick>,
    last_loss: Option<Tick>,
}

impl AutoPause {
    /// Call it with every view, whether pauses are wanted or not. Gives what to pause for, and its place.
    pub fn check(&mut self, view: &SideView) -> Option<(PauseCause, Point)> {
        let Viewer::Side(side) = view.viewer else { return None };
        let on = *self.on.lock().unwrap_or_else(PoisonError::into_inner);
        let is_fresh = |at: Point| self.known.iter().all(|other| other.distance(at) > FRESH_CONTACT);
        let fresh = view.events.iter().find_map(|event| match *event {
            Event::Sighted { at, .. } if is_fresh(at) => Some(at),
            _ => None,
        });
        self.known = view.contacts.iter().map(|contact| contact.at).collect();
        self.checked.replace(view.tick).filter(|last| *last != view.tick)?;
        let lost = view.events.iter().find_map(|event| match event {
            Event::Destroyed(loss) if loss.side == side => Some(loss.at),
            _ => None,
        });
        let due = |place: Option<Point>, last: &mut Option<Tick>, apart| {
            place
                .filter(|_| last.is_none_or(|last| view.tick.since(last) >= apart))
                .inspect(|_| *last = Some(view.tick))
        };
        let loss = due(lost.filter(|_| on.loss), &mut self.last_loss, LOSSES_APART);
        let contact = due(fresh.filter(|_| on.contact), &mut self.last_contact, CONTACTS_APART);
        loss.map(|at| (PauseCause::Loss, at)).or(contact.map(|at| (PauseCause::Contact, at)))
    }
}
