//! Whatever gives a side its orders without a person: a built-in AI, a bot or a Python agent.

use std::any::Any;

use ai::{Ai, Doctrine};
use anyhow::Result;
use model::plan::Plan;
use model::{Event, Order, Outcome, Refusal, SideId, SideView, Tally, Tick};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use store::{Bounds, Packed};

/// It is driven in the same way by a [`Game`](crate::Game), and by a guest of another computer's.
pub trait Commander: Any + Send {
    /// What its side has learnt, once for each tick and in order.
    fn learn(&mut self, _tick: Tick, _events: &[Event]) {}

    /// Whether a view is worth making.
    fn wants_turn(&self, tick: Tick) -> bool;

    fn think(&mut self, view: &SideView) -> Result<Vec<Order>>;

    /// One for each order of its last turn.
    fn hear(&mut self, _answers: &[Result<(), Refusal>]) {}

    /// The battle is over, or has been stopped.
    fn dismiss(&mut self, _tick: Tick, _outcome: Option<Outcome>, _tallies: [Tally; 2]) {}

    fn plan(&self) -> Option<&Plan> {
        None
    }

    fn name(&self) -> &str {
        "program"
    }

    fn stored(&self) -> StoredCommander;
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoredCommander {
    Ai(Box<StoredAi>),
    /// Only the command line may name a program, so a save does not say which.
    Program(BotInbox),
}

#[derive(Serialize, Deserialize)]
pub struct StoredAi {
    name: String,
    doctrine: Option<Doctrine>,
    /// With the version of the AIs that can read it.
    memory: Option<(u32, Packed)>,
}

/// What a program has yet to be told, as it will be sent.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BotInbox {
    pub events: Vec<Value>,
    pub refused: Vec<Value>,
    /// The last tick whose events it has had.
    pub learnt: Option<Tick>,
}

/// The seed for a side's AI or bot. The battle's own, which would foretell every roll, cannot be worked out from it.
pub fn commander_seed(battle_seed: u64, side: SideId) -> u64 {
    let digest = Sha256::new().chain_update(battle_seed.to_le_bytes()).chain_update([side as u8]).finalize();
    // Few enough bits for a JSON reader that has only floating point.
    u64::from_le_bytes(std::array::from_fn(|place| digest[place])) >> 11
}

impl StoredAi {
    fn of(ai: &Ai) -> StoredAi {
        let memory = Some((ai::VERSION, Packed::of(ai)));
        StoredAi { name: ai.name().into(), doctrine: ai.doctrine().cloned(), memory }
    }
}

/// An AI's memory just as it was, if this version can read it.
pub(crate) fn recall<T: Serialize + DeserializeOwned>(
    memory: &Option<(u32, Packed)>,
    bounds: &Bounds,
) -> Option<T> {
    let (_, memory) = memory.as_ref().filter(|(version, _)| *version == ai::VERSION)?;
    memory.value().ok().filter(|mind| bounds.audit(mind).is_ok())
}

impl StoredCommander {
    pub(crate) fn restore(self, side: SideId, seed: u64, bounds: &Bounds) -> Box<dyn Commander> {
        match self {
            StoredCommander::Ai(ai) => Box::new(
                recall(&ai.memory, bounds)
                    .unwrap_or_else(|| Ai::afresh(ai.name, ai.doctrine, side, commander_seed(seed, side))),
            ),
            StoredCommander::Program(inbox) => Box::new(inbox),
        }
    }
}

impl Commander for Ai {
    fn wants_turn(&self, tick: Tick) -> bool {
        Ai::wants_turn(self, tick)
    }

    fn think(&mut self, view: &SideView) -> Result<Vec<Order>> {
        Ok(Ai::think(self, view))
    }

    fn plan(&self) -> Option<&Plan> {
        Ai::plan(self)
    }

    fn name(&self) -> &str {
        Ai::name(self)
    }

    fn stored(&self) -> StoredCommander {
        StoredCommander::Ai(Box::new(StoredAi::of(self)))
    }
}

/// It keeps a loaded battle's seat until a program is named for it.
impl Commander for BotInbox {
    fn wants_turn(&self, _: Tick) -> bool {
        false
    }

    fn think(&mut self, _: &SideView) -> Result<Vec<Order>> {
        Ok(Vec::new())
    }

    fn stored(&self) -> StoredCommander {
        StoredCommander::Program(self.clone())
    }
}
