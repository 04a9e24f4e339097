//! What passes over the network, besides a guest's [`game::ToHost`]. Both ends are of one version, so none of it is stored.

use std::sync::Arc;

use game::{News, plain};
use model::{Event, Tick, ViewExtras};
use serde::{Deserialize, Serialize};
use store::Frame;

use crate::invite::Secret;

/// Raised whenever a message changes.
const PROTOCOL: u32 = 3;

/// A host and a guest must have the same.
pub fn version() -> String {
    format!("{} (protocol {PROTOCOL}, rules {})", env!("CARGO_PKG_VERSION"), sim::RULES_VERSION)
}

/// A guest's first message.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub version: String,
    pub secret: Secret,
    /// The same each time that one guest calls, so that it can replace a connection which it has lost.
    pub caller: u64,
    pub is_program: bool,
}

/// As much of a [`Hello`] as every version can read.
#[derive(Deserialize)]
pub(crate) struct Greeting {
    pub version: String,
}

/// [`game::News`] on its way.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ToGuest {
    /// The host's last word. It keeps this form in every version.
    Rejected(Rejection),
    News(News),
    View(Box<ViewChange>),
    ReplayPart(#[serde(with = "serde_bytes")] Vec<u8>),
    End,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Rejection {
    #[error("the host has Defilade {}, and this is {}. Both need the same version", plain(.0), version())]
    Version(String),
    #[error("the host does not know this invite. Ask for a new one")]
    Invite,
    #[error("that seat is taken. If it was you who dropped out of it, try again in ten seconds")]
    Taken,
    #[error("the host has closed the battle")]
    Closed,
    #[error("the host ended the connection: {}", plain(.0))]
    Misconduct(String),
}

/// From the last view to the next, exactly.
#[derive(Serialize, Deserialize)]
pub(crate) struct ViewChange {
    pub tick: Tick,
    pub frame: Frame,
    pub events: Vec<Event>,
    /// It is left out while it stays the same.
    pub extras: Option<Arc<ViewExtras>>,
}
