//! A side's seat: who sits in it, and the subordinates who carry out the side's missions.

use ai::{Ai, Assistant, UnknownAi};
use model::SideId;
use model::plan::Plan;
use scenario::Scenario;
use serde::{Deserialize, Serialize};
use store::{Bounds, Packed};

use crate::commander::{Commander, StoredCommander, commander_seed, recall};

pub struct Seat {
    /// None while a person sits here.
    pub(crate) commander: Option<Box<dyn Commander>>,
    pub(crate) assistant: Assistant,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSeat {
    commander: Option<StoredCommander>,
    /// With the version of the AIs that can read it.
    assistant: Option<(u32, Packed)>,
}

impl Seat {
    pub fn person(side: SideId) -> Seat {
        Seat { commander: None, assistant: Assistant::new(side) }
    }

    pub fn with(side: SideId, commander: impl Commander) -> Seat {
        Seat { commander: Some(Box::new(commander)), ..Seat::person(side) }
    }

    /// With one of the built-in AIs, or `none`, for the battle with this seed.
    pub fn named(name: &str, side: SideId, seed: u64) -> Result<Seat, UnknownAi> {
        Ok(Seat::with(side, Ai::named(name, side, commander_seed(seed, side))?))
    }

    /// With the AIs that the scenario names, but for a `player`. A `difficulty` is the AI that replaces `commander`.
    pub fn both(
        scenario: &Scenario,
        seed: u64,
        player: Option<SideId>,
        difficulty: Option<&str>,
    ) -> Result<[Seat; 2], UnknownAi> {
        let seat = |side: SideId| match (scenario.setting.sides[side].ai.as_str(), difficulty) {
            _ if player == Some(side) => Ok(Seat::person(side)),
            ("commander", Some(name)) | (name, _) => Seat::named(name, side, seed),
        };
        Ok([seat(SideId::First)?, seat(SideId::Second)?])
    }

    pub fn has_person(&self) -> bool {
        self.commander.is_none()
    }

    pub fn commander(&self) -> Option<&dyn Commander> {
        self.commander.as_deref()
    }

    /// The commander's, and the subordinates'.
    pub fn plans(&self) -> impl Iterator<Item = &Plan> {
        self.commander().and_then(Commander::plan).into_iter().chain(self.assistant.plan())
    }

    pub(crate) fn stored(&self) -> StoredSeat {
        let commander = self.commander.as_ref().map(|commander| commander.stored());
        StoredSeat { commander, assistant: Some((ai::VERSION, Packed::of(&self.assistant))) }
    }

    /// Subordinates whose memory is lost plan afresh, from the missions that the battle has.
    pub(crate) fn restore(stored: StoredSeat, side: SideId, seed: u64, bounds: &Bounds) -> Seat {
        let commander = stored.commander.map(|commander| commander.restore(side, seed, bounds));
        let assistant = recall(&stored.assistant, bounds).filter(Assistant::is_sound);
        Seat { commander, assistant: assistant.unwrap_or_else(|| Assistant::new(side)) }
    }
}
