//! All that passes between a host and a guest. Ids are those of the guest's own seat.
//!
//! No message has a field for a path or a command.

use std::sync::Arc;

use model::plan::{Goal, Plan};
use model::{Event, FormationId, Order, Refusal, Setting, SideId, Tick};
use scenario::Purchase;
use serde::{Deserialize, Serialize};
use store::Frame;

use crate::PurchaseTerms;
use crate::invite::Secret;

/// Raised whenever a message changes.
const PROTOCOL: u32 = 2;
/// Letters in one line of chat, and the lines that are kept.
pub const MAX_CHAT: usize = 300;
pub const CHAT_KEPT: usize = 100;
/// Seconds of battle.
pub const USUAL_TURN: u32 = 60;
pub const MAX_TURN: u32 = 600;
pub const MAX_SPEED: u32 = 60;
/// The most seconds of battle that a program may let pass between its turns.
pub(crate) const LONGEST_SLEEP: u32 = 60;

/// A host and a guest must have the same.
pub fn version() -> String {
    format!("{} (protocol {PROTOCOL}, rules {})", env!("CARGO_PKG_VERSION"), sim::RULES_VERSION)
}

/// The other end's text, made fit to show: one short line with no control codes or changes of direction.
pub fn plain(text: &str) -> String {
    let is_code =
        |it: char| it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().take(MAX_CHAT).map(|letter| if is_code(letter) { ' ' } else { letter }).collect()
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

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToHost {
    /// Leaves the lobby. Where forces are bought, the computer buys for a side that has nothing.
    Enter(Purchase),
    Requests(Vec<Request>),
    /// Battle seconds to a real one; 0 asks for a pause.
    Speed(u32),
    /// Has finished its orders for the turn that begins at this tick, or after all has not.
    Ready(Tick, bool),
    /// A program's answer to [`ToGuest::YourTurn`], and when it next wants one.
    Turn {
        tick: Tick,
        orders: Vec<Order>,
        next: Tick,
    },
    /// Has had the views up to here.
    Seen(Tick),
    Chat(String),
    Surrender,
    OfferCeasefire(bool),
    /// Lets the AI command for an opponent who has gone.
    StandIn,
    /// Has the result and the replay.
    Farewell,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Request {
    Order(Order),
    Delegate(FormationId, Option<Goal>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ToGuest {
    /// The host's last word. It keeps this form in every version.
    Rejected(Rejection),
    /// First, and again once the forces have been bought.
    Welcome(Arc<Welcome>),
    PurchaseRefused(String),
    Begin(Opening),
    View(Box<ViewChange>),
    /// One for each order of the last requests or turn, after a view that shows them.
    Answers(Vec<Result<(), Refusal>>),
    YourTurn(Tick),
    Status(MatchStatus),
    Chat(ChatLine),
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

#[derive(Serialize, Deserialize)]
pub struct Welcome {
    pub side: SideId,
    /// As this side knows it. With `terms`, its objectives and zones may yet move.
    pub setting: Arc<Setting>,
    /// Set while forces are being bought.
    pub terms: Option<PurchaseTerms>,
    /// None for a live battle.
    pub turn_seconds: Option<u32>,
    /// For the side's AI or bot.
    pub seed: u64,
    pub chat: Vec<ChatLine>,
}

/// It comes before the first view of each connection.
#[derive(Clone, Serialize, Deserialize)]
pub struct Opening {
    pub units: u16,
    pub formations: u16,
    /// The ids of the side's guns and aircraft off the map.
    pub support: Vec<String>,
    /// What the side learnt before that view.
    pub history: Vec<(Tick, Event)>,
}

/// From the last view to the next, exactly.
#[derive(Serialize, Deserialize)]
pub(crate) struct ViewChange {
    pub tick: Tick,
    pub frame: Frame,
    pub events: Vec<Event>,
    /// It is left out while it stays the same.
    pub assistant: Option<Arc<AssistantView>>,
}

/// What a player has handed to the assistant, and its plan.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AssistantView {
    pub plan: Option<Plan>,
    pub delegated: Vec<(FormationId, Goal)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatLine {
    pub side: SideId,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchStatus {
    pub players: [PlayerStatus; 2],
    /// Of a live battle's clock.
    pub speed: u32,
    /// Real seconds for which this guest may yet hold a live clock alone.
    pub pause_left: u32,
    /// The turn that is running, or that last ran.
    pub turn: Turn,
    pub may_stand_in: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub from: Tick,
    pub until: Tick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerStatus {
    pub presence: Presence,
    /// Has left the lobby.
    pub entered: bool,
    /// For the next turn; or, live, for the clock to run.
    pub ready: bool,
    pub offers_ceasefire: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    /// Has never joined.
    #[default]
    Invited,
    Here,
    Away,
    /// Away, with the AI in command.
    StoodIn,
}
