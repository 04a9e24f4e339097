//! Callers, until each has been given its seat or turned away.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use model::SideId;

use super::Host;
use super::connection::{Connection, RateLimit};
use super::progress::Deed;
use crate::wire::{self, MAX_TO_HOST};
use crate::{Bell, Greeting, Hello, MessageLine, Rejection, ToGuest, version};

/// For a caller to show its invite.
const PATIENCE: Duration = Duration::from_secs(10);

/// Where callers reach a host, from any thread.
#[derive(Clone)]
pub struct Door {
    lines: Sender<MessageLine>,
    bell: Bell,
}

impl Door {
    pub fn bell(&self) -> Bell {
        self.bell.clone()
    }

    /// If the host has gone, the line is closed.
    pub fn knock(&self, line: MessageLine) {
        _ = self.lines.send(line);
        self.bell.ring();
    }
}

pub(super) struct Waiting {
    pub door: Door,
    arrivals: Receiver<MessageLine>,
    callers: Vec<(MessageLine, Instant)>,
    /// Each return costs the host a whole view and history.
    returns: [RateLimit; 2],
}

impl Waiting {
    pub fn new() -> Waiting {
        let (lines, arrivals) = mpsc::channel();
        let door = Door { lines, bell: Bell::default() };
        Waiting { door, arrivals, callers: Vec::new(), returns: [RateLimit::new(10.0, 0.5); 2] }
    }
}

impl Host {
    pub(super) fn admit(&mut self, now: Instant) {
        let mut callers = std::mem::take(&mut self.waiting.callers);
        callers.extend(self.waiting.arrivals.try_iter().map(|line| (line, now)));
        for (mut line, since) in callers {
            match line.receive() {
                Ok(Some(message)) => match self.seat_for(&message, now) {
                    Ok((side, hello)) => self.seat(side, &hello, line),
                    Err(rejection) => _ = line.send(wire::encode(&ToGuest::Rejected(rejection))),
                },
                Ok(None) if now - since < PATIENCE => self.waiting.callers.push((line, since)),
                Ok(None) | Err(_) => {}
            }
        }
    }

    fn seat_for(&mut self, message: &[u8], now: Instant) -> Result<(SideId, Hello), Rejection> {
        let greeting: Greeting = wire::decode(message, MAX_TO_HOST).map_err(Rejection::Misconduct)?;
        if greeting.version != version() {
            return Err(Rejection::Version(version()));
        }
        let hello: Hello = wire::decode(message, MAX_TO_HOST).map_err(Rejection::Misconduct)?;
        let invited = SideId::BOTH.into_iter().find(|side| self.secrets[*side].is(&hello.secret));
        let side = invited.ok_or(Rejection::Invite)?;
        if self.connections[side].as_ref().is_some_and(|there| there.caller != hello.caller) {
            return Err(Rejection::Taken);
        }
        if !self.waiting.returns[side].allows(1, now) {
            return Err(Rejection::Misconduct("it was made again too often".into()));
        }
        Ok((side, hello))
    }

    fn seat(&mut self, side: SideId, hello: &Hello, line: MessageLine) {
        (self.connections[side], self.away_since[side]) = (Some(Connection::new(line, hello.caller)), None);
        let seat = &mut self.progress.seats[side];
        (seat.claimed, seat.is_program) = (true, hello.is_program);
        if std::mem::take(&mut seat.stood_in) {
            _ = self.perform(side, Deed::StandIn(false));
        }
        self.answers[side].take_if(|_| !hello.is_program);
        self.welcome(side);
    }
}
