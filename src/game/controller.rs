//! Who gives a side its orders.

use ai::{Ai, Doctrine, UnknownAi};
use model::SideId;
use scenario::Scenario;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Controller {
    /// A person, with an assistant that commands whatever is handed to it.
    Player {
        assistant: Box<Ai>,
    },
    Ai(Box<Ai>),
    /// An outside program. Only the command line may name one, so a save does not say which.
    Program(BotInbox),
}

/// What a program has yet to be told, as it will be sent.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BotInbox {
    pub events: Vec<Value>,
    pub refused: Vec<Value>,
}

/// The seed for a side's AI or bot. The battle's own, which would foretell every roll, cannot be worked out from it.
pub fn commander_seed(battle_seed: u64, side: SideId) -> u64 {
    let digest = Sha256::new().chain_update(battle_seed.to_le_bytes()).chain_update([side as u8]).finalize();
    // Few enough bits for a JSON reader that has only floating point.
    u64::from_le_bytes(std::array::from_fn(|place| digest[place])) >> 11
}

impl Controller {
    /// One of the built-in AIs, or `none`, for the battle with this seed.
    pub fn named(name: &str, side: SideId, seed: u64) -> Result<Controller, UnknownAi> {
        Ok(Controller::Ai(Box::new(Ai::named(name, side, commander_seed(seed, side))?)))
    }

    /// Takes over from a person or a program that has gone.
    pub fn stand_in(side: SideId, seed: u64) -> Controller {
        Controller::Ai(Box::new(Ai::commander(Doctrine::default(), side, commander_seed(seed, side))))
    }

    pub fn player(side: SideId) -> Controller {
        Controller::Player { assistant: Box::new(Ai::assistant(side)) }
    }

    /// Those that the scenario names.
    pub fn of_scenario(scenario: &Scenario, seed: u64) -> Result<[Controller; 2], UnknownAi> {
        let named = |side: SideId| Controller::named(&scenario.setting.sides[side].ai, side, seed);
        Ok([named(SideId::First)?, named(SideId::Second)?])
    }

    pub fn name(&self) -> &str {
        match self {
            Controller::Player { .. } => "player",
            Controller::Ai(ai) => ai.name(),
            Controller::Program(_) => "program",
        }
    }

    pub(super) fn ai(&self) -> Option<&Ai> {
        match self {
            Controller::Player { assistant: ai } | Controller::Ai(ai) => Some(ai),
            Controller::Program(_) => None,
        }
    }

    pub(super) fn ai_mut(&mut self) -> Option<&mut Ai> {
        match self {
            Controller::Player { assistant: ai } | Controller::Ai(ai) => Some(ai),
            Controller::Program(_) => None,
        }
    }
}
