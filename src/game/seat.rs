//! A side's seat: who sits in it, and who owns each of the side's formations.

use std::collections::BTreeMap;

use ai::{Ai, UnknownAi};
use model::plan::Goal;
use model::{FormationId, SideId};
use scenario::Scenario;
use serde::{Deserialize, Serialize};
use store::Bounds;

use crate::commander::{Commander, StoredAi, StoredCommander, commander_seed};

pub struct Seat {
    /// None while a person sits here.
    pub(crate) commander: Option<Box<dyn Commander>>,
    /// What the person has handed to the assistant. It waits while a commander stands in.
    missions: BTreeMap<FormationId, Goal>,
    assistant: Ai,
}

/// Who gives a formation its orders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Person,
    /// By the mission of this formation, which is the same one or one above it.
    Assistant(FormationId),
    Commander,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSeat {
    commander: Option<StoredCommander>,
    missions: BTreeMap<FormationId, Goal>,
    assistant: Option<StoredAi>,
}

impl Seat {
    pub fn person(side: SideId) -> Seat {
        Seat { commander: None, missions: BTreeMap::new(), assistant: Ai::assistant(side) }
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

    /// The side's own, or the person's assistant.
    pub fn commander(&self) -> &dyn Commander {
        self.commander.as_deref().unwrap_or(&self.assistant)
    }

    pub(crate) fn commander_mut(&mut self) -> &mut dyn Commander {
        self.commander.as_deref_mut().unwrap_or(&mut self.assistant)
    }

    pub fn missions(&self) -> impl Iterator<Item = (FormationId, Goal)> {
        self.missions.iter().map(|(formation, goal)| (*formation, *goal))
    }

    pub fn owner(&self, scenario: &Scenario, formation: FormationId) -> Owner {
        let handed = scenario.chain_of_command(formation).find(|id| self.missions.contains_key(id));
        if self.has_person() { handed.map_or(Owner::Person, Owner::Assistant) } else { Owner::Commander }
    }

    /// With no goal it takes the formation back, and the orders already given stand.
    pub(crate) fn delegate(&mut self, formation: FormationId, goal: Option<Goal>) {
        self.missions.remove(&formation);
        self.missions.extend(goal.map(|goal| (formation, goal)));
        self.assistant.delegate(formation, goal);
    }

    /// The assistant forgets all but its missions.
    pub(crate) fn brief_assistant(&mut self, side: SideId) {
        self.assistant = Ai::assistant(side);
        self.missions.iter().for_each(|(formation, goal)| self.assistant.delegate(*formation, Some(*goal)));
    }

    pub(crate) fn stored(&self) -> StoredSeat {
        let commander = self.commander.as_ref().map(|commander| commander.stored());
        let assistant = Some(StoredAi::of(&self.assistant));
        StoredSeat { commander, missions: self.missions.clone(), assistant }
    }

    pub(crate) fn restore(stored: StoredSeat, side: SideId, seed: u64, bounds: &Bounds) -> Seat {
        let commander = stored.commander.map(|commander| commander.restore(side, seed, bounds));
        let mut seat = Seat { commander, missions: stored.missions, ..Seat::person(side) };
        match stored.assistant.and_then(|assistant| assistant.recall(bounds)) {
            Some(assistant) => seat.assistant = assistant,
            None => seat.brief_assistant(side),
        }
        seat
    }
}
