//! All that passes between a host and a player. No message to the host has a field for a path or a command.

use std::path::PathBuf;
use std::sync::Arc;

use model::{Event, Order, Refusal, Setting, SideId, SideView, Tick, ViewExtras};
use scenario::Purchase;
use serde::{Deserialize, Serialize};
use store::Replay;

use super::PurchaseTerms;

/// Letters in one line of chat, and the lines that are kept.
pub const MAX_CHAT: usize = 300;
pub const CHAT_KEPT: usize = 100;
/// Seconds of battle.
pub const USUAL_TURN: u32 = 60;
pub const MAX_TURN: u32 = 600;
pub const MAX_SPEED: u32 = 60;
/// The most seconds of battle that a program may let pass between its turns.
pub const LONGEST_SLEEP: u32 = 60;
/// From one side in one tick, however long the clock stands.
pub const MAX_REQUESTS: usize = 10_000;

/// The other end's text, made fit to show: one short line with no control codes or changes of direction.
pub fn plain(text: &str) -> String {
    let is_code =
        |it: char| it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().take(MAX_CHAT).map(|letter| if is_code(letter) { ' ' } else { letter }).collect()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToHost {
    /// Leaves the lobby. Where forces are bought, the computer buys for a side that has nothing.
    Enter(Purchase),
    Requests(Vec<Order>),
    /// Battle seconds to a real one; 0 asks for a pause.
    Speed(u32),
    /// Has finished its orders for the turn that begins at this tick, or after all has not.
    Ready(Tick, bool),
    /// A program's answer to [`News::YourTurn`], and when it next wants one.
    Turn {
        tick: Tick,
        orders: Vec<Order>,
        next: Tick,
    },
    /// Has had the views up to here.
    Seen(Tick),
    Chat(String),
    /// These three are heard during a turn too.
    Surrender,
    BreakOff,
    OfferCeasefire(bool),
    /// Lets the AI command for an opponent who has gone.
    StandIn,
    /// Has the result and the replay.
    Farewell,
}

/// What is skipped has another form on the network, or stays on the host's computer.
#[derive(Serialize, Deserialize)]
pub enum News {
    /// First, and again once the forces have been bought.
    Welcome(Arc<Welcome>),
    PurchaseRefused(String),
    Begin(Opening),
    /// After every tick, and after the player's requests.
    #[serde(skip)]
    View(Arc<SideView>, Arc<ViewExtras>),
    /// One for each order of the last requests or turn, after a view that shows them.
    Answers(Vec<Result<(), Refusal>>),
    YourTurn(Tick),
    Status(MatchStatus),
    Chat(ChatLine),
    #[serde(skip)]
    End(Arc<Replay>),
    #[serde(skip)]
    Notice(Notice),
    SeatTaken,
    Closed,
    /// The link has been lost, and is being made again. If that works, all starts over with a welcome.
    #[serde(skip)]
    Dropped,
}

/// For those at the host's own screen.
#[derive(Clone)]
pub enum Notice {
    Saved(PathBuf),
    NotSaved(String),
    /// The AI has taken over from it.
    CommanderFailed(String),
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
    pub units: usize,
    pub formations: usize,
    /// The ids of the side's guns and aircraft off the map.
    pub support: Vec<String>,
    /// What the side learnt before that view.
    pub history: Vec<(Tick, Event)>,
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
    pub turn: TurnSpan,
    pub may_stand_in: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TurnSpan {
    pub from: Tick,
    pub until: Tick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerStatus {
    pub attendance: Attendance,
    /// Has left the lobby.
    pub entered: bool,
    /// For the next turn; or, live, for the clock to run.
    pub ready: bool,
    pub offers_ceasefire: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attendance {
    /// Has never joined.
    #[default]
    Invited,
    Here,
    Away,
    /// Away, with the AI in command.
    StoodIn,
}
