//! How far a match has come, apart from the battle itself.

use model::{Order, Refusal, SideId, Tick};
use serde::{Deserialize, Serialize};

use super::{ChatLine, HostOptions, TurnSpan};
use crate::Game;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MatchProgress {
    pub(super) turn_seconds: Option<u32>,
    #[serde(default)]
    pub(super) keeps_seed: bool,
    pub(super) turn: TurnSpan,
    pub(super) seats: [SeatProgress; 2],
    pub(super) chat: Vec<ChatLine>,
    /// What has been done to the battle since its last save, if it has a state folder.
    pub(super) journal: Vec<(Tick, SideId, Change)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SeatProgress {
    pub claimed: bool,
    pub entered: bool,
    pub is_program: bool,
    #[serde(default)]
    pub is_local: bool,
    /// When its program next wants a turn.
    pub wakes: Tick,
    pub ready: bool,
    pub has_result: bool,
}

/// Battles are repeatable, so a save and the changes since give the same battle again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Change {
    Request(Order),
    StandIn(bool),
}

impl MatchProgress {
    pub(super) fn new(HostOptions { turn_seconds, keeps_seed, .. }: HostOptions, now: Tick) -> MatchProgress {
        let turn = TurnSpan { from: now, until: now };
        MatchProgress { turn_seconds, keeps_seed, turn, ..Default::default() }
    }

    /// Those that were played at the host's own screen, and first the one whose turn it is.
    pub fn local_sides(&self) -> Vec<SideId> {
        let first = SideId::BOTH[usize::from(self.seats[0].ready)];
        [first, first.enemy()].into_iter().filter(|side| self.seats[*side].is_local).collect()
    }
}

impl Change {
    pub fn apply(self, game: &mut Game, side: SideId) -> Result<(), Refusal> {
        match self {
            Change::Request(request) => game.request(side, request)?,
            Change::StandIn(true) => game.stand_in(side),
            Change::StandIn(false) => game.appoint(side, None),
        }
        Ok(())
    }
}
