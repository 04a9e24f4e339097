//! The guest: it calls the host, calls again if it is cut off, and turns the host's messages into checked news.

pub(crate) mod mirror;
mod program;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use game::{News, ToHost, Wakeup, secret_seed};
use model::Tick;

use self::mirror::Mirror;
pub use self::program::command;
use crate::line::LineFault;
use crate::{Hello, Invite, MessageLine, Rejection, quic, version, wire};

/// Between calls to a host that has been lost, and how long to go on calling.
const REDIAL_AFTER: Duration = Duration::from_secs(2);
const GIVE_UP_AFTER: Duration = Duration::from_secs(300);
/// The least time between two reports of what has been seen.
const SEEN_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GuestError {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error(transparent)]
    MessageLine(#[from] LineFault),
    #[error("the host cannot be trusted: {0}")]
    Unsound(String),
}

pub struct Guest {
    invite: Invite,
    caller: u64,
    is_program: bool,
    wakeup: Wakeup,
    line: Option<MessageLine>,
    threads: Vec<JoinHandle<()>>,
    received: Arc<AtomicU64>,
    mirror: Mirror,
    has_been_welcomed: bool,
    lost_since: Option<Instant>,
    next_call: Instant,
    /// The latest tick that the host has not been told of.
    unreported: Option<Tick>,
    next_report: Instant,
}

impl Guest {
    pub fn new(invite: Invite, is_program: bool) -> Guest {
        Guest {
            invite,
            caller: secret_seed(),
            is_program,
            wakeup: Wakeup::default(),
            line: None,
            threads: Vec::new(),
            received: Arc::default(),
            mirror: Mirror::default(),
            has_been_welcomed: false,
            lost_since: None,
            next_call: Instant::now(),
            unreported: None,
            next_report: Instant::now(),
        }
    }

    /// Notify it to end a [`Guest::wait`].
    pub fn wakeup(&self) -> Wakeup {
        self.wakeup.clone()
    }

    /// Until there may be news.
    pub fn wait(&self) {
        self.wakeup.wait(if self.unreported.is_some() { SEEN_EVERY } else { REDIAL_AFTER / 4 });
    }

    /// While the connection is down, a message is lost.
    pub fn send(&mut self, message: &ToHost) {
        if let Some(line) = &self.line {
            // A line that has closed says so when it is next read.
            _ = line.send(wire::encode(message));
        }
    }

    /// News that has passed the checks that a save must pass. It never waits. After an error the guest is of no more use.
    pub fn poll(&mut self, now: Instant) -> Result<Option<News>, GuestError> {
        if self.line.is_none() && now >= self.next_call {
            self.call();
        }
        if let Some(tick) = self.unreported.take_if(|_| now >= self.next_report) {
            self.send(&ToHost::Seen(tick));
            self.next_report = now + SEEN_EVERY;
        }
        while let Some(line) = &mut self.line {
            let message = match line.receive() {
                Ok(Some(message)) => message,
                Ok(None) => break,
                Err(fault) => return self.drop_line(fault, now),
            };
            let Some(news) = self.mirror.take(&message)? else { continue };
            match &news {
                News::Welcome(_) => (self.has_been_welcomed, self.lost_since) = (true, None),
                News::View(view, _) if !self.is_program => self.unreported = Some(view.tick),
                News::End(_) => self.send(&ToHost::Farewell),
                _ => {}
            }
            return Ok(Some(news));
        }
        Ok(None)
    }

    /// Waits for its last messages to arrive, and returns all the bytes that came over the network.
    pub fn leave(mut self) -> u64 {
        self.line = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
        self.received.load(Ordering::Relaxed)
    }

    fn call(&mut self) {
        let (line, thread) = quic::dial(&self.invite, self.wakeup.clone(), self.received.clone());
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(thread);
        let (secret, caller, is_program) = (self.invite.secret, self.caller, self.is_program);
        _ = line.send(wire::encode(&Hello { version: version(), secret, caller, is_program }));
        (self.line, self.mirror) = (Some(line), std::mem::take(&mut self.mirror).start_over());
    }

    pub(crate) fn drop_line(&mut self, fault: LineFault, now: Instant) -> Result<Option<News>, GuestError> {
        (self.line, self.unreported, self.next_call) = (None, None, now + REDIAL_AFTER);
        let is_news = self.lost_since.is_none();
        let has_hope = now - *self.lost_since.get_or_insert(now) < GIVE_UP_AFTER;
        match fault {
            LineFault::Lost | LineFault::NoAnswer(_) if self.has_been_welcomed && has_hope => {
                Ok(is_news.then_some(News::Dropped))
            }
            fault => Err(fault.into()),
        }
    }
}
