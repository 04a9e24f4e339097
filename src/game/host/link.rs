//! How others reach a host: a player by a link, and its own program by a handle. Neither says what carries it.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use model::Viewer;

use super::{News, Notice, ToHost};

/// The host's end of the way to one player. No method may wait.
pub trait Link: Send + Sync {
    fn receive(&mut self, now: Instant) -> Result<Option<ToHost>, LinkClosed>;

    fn send(&mut self, news: News) -> Result<(), LinkClosed>;

    /// Whether so many more orders may come now.
    fn allows(&mut self, _orders: usize, _now: Instant) -> bool {
        true
    }
}

pub struct LinkClosed;

/// One who may take a seat. The observer needs none.
pub struct Joiner {
    pub viewer: Viewer,
    /// The same each time that one guest calls, so that it can replace a link which it has lost.
    pub caller: u64,
    pub role: Role,
    pub link: Box<dyn Link>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// At the host's own screen.
    Local,
    Person,
    /// The battle waits for its orders, at the ticks that it asks for.
    Program,
}

/// Each takes effect after what the players have already sent.
pub enum HostCommand {
    Join(Joiner),
    Save(PathBuf),
    Autosave(bool),
    Tell(Notice),
    /// Ends the battle where it stands, undecided.
    End,
    /// Saves and stops, unless the save fails. A second time it stops anyway.
    Leave,
    /// Saves if it can, and stops.
    Close,
}

#[derive(Clone)]
pub struct HostHandle {
    pub(super) commands: Sender<HostCommand>,
    /// Notify it when a link has something.
    pub wakeup: Wakeup,
}

impl HostHandle {
    /// Once the host has stopped, nobody listens.
    pub fn send(&self, command: HostCommand) {
        _ = self.commands.send(command);
        self.wakeup.notify();
    }
}

/// Wakes a thread that has several things to wait for.
#[derive(Clone, Default)]
pub struct Wakeup(Arc<(Mutex<bool>, Condvar)>);

impl Wakeup {
    pub fn notify(&self) {
        *self.0.0.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.0.1.notify_all();
    }

    /// Returns at once if it has been notified since the last wait.
    pub fn wait(&self, longest: Duration) {
        let notified = self.0.0.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.0.1.wait_timeout_while(notified, longest, |notified| !*notified);
        *waited.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}
