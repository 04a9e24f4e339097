//! Decides when trouble, a sighting or a loss pauses the battle.

use std::sync::{Arc, Mutex, PoisonError};

use model::plan::Progress;
use model::{Event, Identity, SideId, SideView, Tick, Viewer};
use terrain::{Metres, Point};
use ui::seat::PauseCause;
use ui::words;

/// A sighting is a fresh contact if no enemy was known within this distance of it.
const FRESH_CONTACT: Metres = Metres(1500.0);
/// The least battle time between two pauses for contacts, and between two for losses, in seconds.
const CONTACTS_APART: u32 = 120;
const LOSSES_APART: u32 = 30;
/// The same for heavy loss and ambushes. A mission that ends always pauses it.
const TROUBLES_APART: u32 = 150;
/// A loss is heavy if, within so many seconds, it is so many units and one in so many of the force.
const HEAVY_WITHIN: u32 = 60;
const HEAVY_UNITS: usize = 3;
const HEAVY_ONE_IN: usize = 30;
/// A force of so many units is always being fired on somewhere, and stops for an ambush only while it is taking losses.
const BRIGADE: usize = 100;

#[derive(Clone, Copy, Default)]
pub struct PauseOn {
    pub trouble: bool,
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
    last_trouble: Option<Tick>,
    /// When each of its own was lost, lately.
    losses: Vec<Tick>,
}

impl AutoPause {
    /// Call it with every view, whether pauses are wanted or not. Gives what to pause for, and its place.
    pub fn check(&mut self, view: &SideView) -> Option<(PauseCause, Point)> {
        let Viewer::Side(side) = view.viewer else { return None };
        let on = *self.on.lock().unwrap_or_else(PoisonError::into_inner);
        let is_fresh = |at: Point| self.known.iter().all(|other| other.distance(at) > FRESH_CONTACT);
        let fresh = view.events.iter().find_map(|event| match *event {
            Event::Sighted { at, identity, .. } if is_fresh(at) && identity != Identity::Unknown => Some(at),
            _ => None,
        });
        let identified = view.contacts.iter().filter(|it| it.identity != Identity::Unknown);
        let known = std::mem::replace(&mut self.known, identified.map(|contact| contact.at).collect());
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
        let trouble = self
            .trouble(view, side, &known)
            .filter(|_| on.trouble)
            .map(|(news, at)| (PauseCause::Trouble(news), at));
        trouble.or(loss.map(|at| (PauseCause::Loss, at))).or(contact.map(|at| (PauseCause::Contact, at)))
    }

    fn trouble(&mut self, view: &SideView, side: SideId, known: &[Point]) -> Option<(String, Point)> {
        let name = |id| view.formation(id).map(words::call_sign).unwrap_or_default();
        let near = |at| words::whereabouts(&view.setting, at);
        let is_due = self.last_trouble.is_none_or(|last| view.tick.since(last) >= TROUBLES_APART);
        self.losses.retain(|tick| view.tick.since(*tick) < HEAVY_WITHIN);
        // Fresh fire in a fight that is already known is no reason to stop.
        let is_unexpected = |at: Point| known.iter().all(|enemy| enemy.distance(at) > FRESH_CONTACT);
        let is_small = view.units.len() < BRIGADE;
        let mut trouble = None;
        for event in &view.events {
            match *event {
                Event::Reported { formation, at, progress: Progress::GivenUp } => {
                    return Some((format!("{} has given up its mission.", name(formation)), at));
                }
                Event::Reported { formation, at, progress: Progress::Done } => {
                    return Some((format!("{} has done its mission.", name(formation)), at));
                }
                Event::Ambushed { formation, at }
                    if is_due && is_unexpected(at) && (is_small || !self.losses.is_empty()) =>
                {
                    trouble = Some((format!("{}: ambushed {}.", name(formation), near(at)), at))
                }
                Event::Destroyed(ref loss) if loss.side == side => {
                    self.losses.push(view.tick);
                    if is_due && self.losses.len() >= HEAVY_UNITS.max(view.units.len() / HEAVY_ONE_IN) {
                        trouble = Some((
                            format!(
                                "Heavy loss: {} units in a minute, the last {}.",
                                self.losses.len(),
                                near(loss.at)
                            ),
                            loss.at,
                        ));
                    }
                }
                _ => {}
            }
        }
        trouble.inspect(|_| self.last_trouble = Some(view.tick))
    }
}
