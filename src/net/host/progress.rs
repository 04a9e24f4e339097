//! How far a match has come, apart from the battle itself.

use game::{Controller, Game};
use model::{Refusal, SideId, Tick};
use serde::{Deserialize, Serialize};

use crate::{ChatLine, Request, Turn};

#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    pub turn_seconds: Option<u32>,
    pub turn: Turn,
    pub seats: [SeatProgress; 2],
    pub chat: Vec<ChatLine>,
    /// A surrender or a ceasefire takes effect with the next tick, which is then played at once.
    pub is_ending: bool,
    /// What has been done to the battle since its last save, if it is being stored.
    pub journal: Vec<(Tick, SideId, Deed)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SeatProgress {
    pub claimed: bool,
    pub entered: bool,
    pub is_program: bool,
    /// When its program next wants a turn.
    pub wakes: Tick,
    pub ready: bool,
    pub offers_ceasefire: bool,
    pub stood_in: bool,
    pub has_result: bool,
}

/// Battles are repeatable, so a save and the deeds since give the same battle again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Deed {
    Request(Request),
    StandIn(bool),
}

impl Progress {
    pub fn new(turn_seconds: Option<u32>, now: Tick) -> Progress {
        Progress {
            turn_seconds,
            turn: Turn { from: now, until: now },
            seats: Default::default(),
            chat: Vec::new(),
            is_ending: false,
            journal: Vec::new(),
        }
    }
}

impl Deed {
    pub fn apply(self, game: &mut Game, side: SideId) -> Result<(), Refusal> {
        match self {
            Deed::Request(Request::Order(order)) => game.order_from_seat(side, order)?,
            Deed::Request(Request::Delegate(formation, goal)) => game.delegate(side, formation, goal),
            Deed::StandIn(true) => {
                game.set_controller(side, Controller::stand_in(side, game.battle().seed()))
            }
            Deed::StandIn(false) => game.set_controller(side, Controller::player(side)),
        }
        Ok(())
    }
}
