//! Battles between two players.
//!
//! A [`Host`] holds the truth. Each player is a [`Guest`] at the end of a [`Line`], and is sent its own side's view
//! and nothing else. A line runs over QUIC, or inside the process for a player at the host's own screen.

mod guest;
mod host;
mod invite;
mod line;
mod message;
mod quic;
mod terms;
#[cfg(test)]
mod tests;
mod wire;

pub use guest::{BuiltInCommander, Guest, GuestError, News, RemoteCommander, Role, command};
pub use host::{Door, Host, HostOptions, StateFolder};
pub use invite::{Invite, Keys, random_seed};
pub use line::{Bell, MessageLine};
pub use message::*;
pub use quic::{Listener, USUAL_PORT};
pub use terms::PurchaseTerms;
