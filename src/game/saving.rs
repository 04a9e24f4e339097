//! A game to and from a save.

use std::path::Path;
use std::sync::Arc;

use model::SideId;
use scenario::{Problems, Readers};
use serde::{Deserialize, Serialize};
use store::{Bounds, Save, StoreError};

use crate::seat::StoredSeat;
use crate::{Game, MatchProgress, Seat};

/// What a save holds beside the battle. It is outside the hash, so that the same orders with the
/// commanders switched off give the same battle.
#[derive(Serialize, Deserialize)]
pub struct StoredSeats {
    seats: [StoredSeat; 2],
    turns_taken: bool,
    two_players: Option<MatchProgress>,
}

/// A game at one moment, to be written on any thread.
pub type Snapshot = Save<StoredSeats>;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Scenario(#[from] Problems),
    #[error(transparent)]
    Save(#[from] StoreError),
    #[error(transparent)]
    Ai(#[from] ai::UnknownAi),
}

impl Game {
    /// Resumes a save, or starts a scenario with the seed and the AIs that it names.
    pub fn open(name_or_path: &str) -> Result<Game, OpenError> {
        if store::is_stored(Path::new(name_or_path)) {
            return Ok(Game::load(Path::new(name_or_path))?);
        }
        Game::start(Arc::new(scenario::load(name_or_path)?), None, None)
    }

    /// Resumes a save, and its recording if it has one.
    pub fn load(path: &Path) -> Result<Game, StoreError> {
        let (battle, StoredSeats { seats: [first, second], turns_taken, two_players }, recorder) =
            Snapshot::resume(path)?;
        let bounds = Bounds::of(battle.scenario());
        let seats = [(first, SideId::First), (second, SideId::Second)]
            .map(|(seat, side)| Seat::restore(seat, side, battle.seed(), &bounds));
        Ok(Game { turns_taken, recorder, revision: 1, saved_match: two_players, ..Game::of(battle, seats) })
    }

    /// The quick half of a save. The slow half is [`Snapshot::write`].
    pub fn snapshot(&self, two_players: Option<MatchProgress>) -> Snapshot {
        let seats = self.seats.each_ref().map(Seat::stored);
        Save::of(
            &self.battle,
            StoredSeats { seats, turns_taken: self.turns_taken, two_players },
            self.recorder.clone(),
        )
    }

    pub fn save(&self, path: &Path) -> Result<(), StoreError> {
        self.snapshot(None).write(Readers::Usual, path)
    }
}
