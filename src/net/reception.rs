//! Callers, until each has been shown to its seat or turned away.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use game::{HostCommand, HostHandle, Joiner, Role};
use model::{SideId, Viewer};

use crate::invite::Secret;
use crate::rate_limit::RateLimit;
use crate::remote_link::RemoteLink;
use crate::wire::{self, MAX_HELLO};
use crate::{Greeting, Hello, Keys, MessageLine, Rejection, ToGuest, version};

pub struct Reception {
    pub host: HostHandle,
    secrets: [Secret; 2],
    /// Each return costs the host a whole view and history.
    returns: Mutex<[RateLimit; 2]>,
}

impl Reception {
    pub fn new(host: HostHandle, keys: &Keys) -> Reception {
        Reception { host, secrets: keys.secrets, returns: Mutex::new([RateLimit::new(10.0, 0.5); 2]) }
    }

    /// Takes a caller's first message, and returns whether it had an invite.
    pub fn admit(&self, hello: &[u8], line: MessageLine, now: Instant) -> bool {
        match self.seat_for(hello, now) {
            Ok((side, Hello { caller, is_program, .. })) => {
                let role = if is_program { Role::Program } else { Role::Person };
                let link = Box::new(RemoteLink::new(line));
                self.host.send(HostCommand::Join(Joiner { viewer: Viewer::Side(side), caller, role, link }));
                true
            }
            Err(rejection) => {
                _ = line.send(wire::encode(&ToGuest::Rejected(rejection)));
                false
            }
        }
    }

    fn seat_for(&self, message: &[u8], now: Instant) -> Result<(SideId, Hello), Rejection> {
        let greeting: Greeting = wire::decode(message, MAX_HELLO).map_err(Rejection::Misconduct)?;
        if greeting.version != version() {
            return Err(Rejection::Version(version()));
        }
        let hello: Hello = wire::decode(message, MAX_HELLO).map_err(Rejection::Misconduct)?;
        let invited = SideId::BOTH.into_iter().find(|side| self.secrets[*side].is(&hello.secret));
        let side = invited.ok_or(Rejection::Invite)?;
        if !self.returns.lock().unwrap_or_else(PoisonError::into_inner)[side].allows(1, now) {
            return Err(Rejection::Misconduct("it was made again too often".into()));
        }
        Ok((side, hello))
    }
}
