//! The guest: it calls the host, calls again if it is cut off, and turns the host's messages into checked news.

pub(crate) mod mirror;
mod program;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use model::{Refusal, SideId, SideView, Tick};
use store::Replay;

use self::mirror::Mirror;
pub use self::program::{BuiltInCommander, RemoteCommander, command};
use crate::invite::Secret;
use crate::line::LineFault;
use crate::{
    AssistantView, Bell, ChatLine, Door, Hello, Invite, Keys, MatchStatus, MessageLine, Opening, Rejection,
    ToHost, Welcome, quic, random_seed, version, wire,
};

/// Between calls to a host that has been lost, and how long to go on calling.
const REDIAL_AFTER: Duration = Duration::from_secs(2);
const GIVE_UP_AFTER: Duration = Duration::from_secs(300);
/// The least time between two reports of what has been seen.
const SEEN_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Person,
    /// The battle waits for its orders, at the ticks that it asks for.
    Program,
}

/// It has all passed the checks that a save must pass.
pub enum News {
    Welcome(Arc<Welcome>),
    PurchaseRefused(String),
    Begin(Opening),
    View(Arc<SideView>, Arc<AssistantView>),
    Answers(Vec<Result<(), Refusal>>),
    YourTurn(Tick),
    Status(MatchStatus),
    Chat(ChatLine),
    End(Arc<Replay>),
    /// The guest is calling again. If it gets through, all starts over with a welcome.
    Dropped,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GuestError {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error(transparent)]
    MessageLine(#[from] LineFault),
    #[error("the host cannot be trusted: {0}")]
    Unsound(String),
}

enum Way {
    Network(Invite),
    /// The host is in this process.
    Local(Door),
}

pub struct Guest {
    way: Way,
    secret: Secret,
    caller: u64,
    role: Role,
    bell: Bell,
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
    pub fn over_network(invite: Invite, role: Role) -> Guest {
        Guest::new(invite.secret, Way::Network(invite), role)
    }

    pub fn beside_host(door: Door, keys: &Keys, side: SideId, role: Role) -> Guest {
        Guest::new(keys.secrets[side], Way::Local(door), role)
    }

    fn new(secret: Secret, way: Way, role: Role) -> Guest {
        Guest {
            way,
            secret,
            caller: random_seed(),
            role,
            bell: Bell::default(),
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

    /// Ring it to end a [`Guest::wait`].
    pub fn bell(&self) -> Bell {
        self.bell.clone()
    }

    /// Until there may be news.
    pub fn wait(&self) {
        self.bell.wait(if self.unreported.is_some() { SEEN_EVERY } else { REDIAL_AFTER / 4 });
    }

    /// While the connection is down, a message is lost.
    pub fn send(&mut self, message: &ToHost) {
        if let Some(line) = &self.line {
            // A line that has closed says so when it is next read.
            _ = line.send(wire::encode(message));
        }
    }

    /// It never waits. After an error the guest is of no more use.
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
                News::View(view, _) if self.role == Role::Person => self.unreported = Some(view.tick),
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
        let line = match &self.way {
            Way::Network(invite) => {
                let (line, thread) = quic::dial(invite, self.bell.clone(), self.received.clone());
                self.threads.retain(|thread| !thread.is_finished());
                self.threads.push(thread);
                line
            }
            Way::Local(door) => {
                let [own, far] = MessageLine::pair([self.bell.clone(), door.bell()]);
                door.knock(far);
                own
            }
        };
        let is_program = self.role == Role::Program;
        _ = line.send(wire::encode(&Hello {
            version: version(),
            secret: self.secret,
            caller: self.caller,
            is_program,
        }));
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
