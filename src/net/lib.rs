//! Carries a battle between computers, over QUIC.
//!
//! A [`game::Host`] holds the truth. Its [`Listener`] links it to each [`Guest`], who is sent one side's view and
//! nothing else.

mod guest;
mod invite;
mod line;
mod message;
mod quic;
mod rate_limit;
mod reception;
mod remote_link;
#[cfg(test)]
mod tests;
mod wire;

pub use guest::{Guest, GuestError, command};
pub use invite::{Invite, Keys};
use line::MessageLine;
use message::*;
pub use quic::{Listener, USUAL_PORT};
