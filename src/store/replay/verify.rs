//! Fights a recorded battle again from its orders, with no AI, and compares the hashes.

use model::Tick;
use sim::{Battle, RULES_VERSION};

use super::recorder::GivenOrder;
use super::{CHECKED, Replay};
use crate::audit::Bounds;
use crate::{Fault, save};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Same {
        hash: u64,
    },
    /// The battle had gone another way by this tick.
    Differs {
        by: Tick,
    },
}

impl Replay {
    /// The version of the rules that it was recorded under, if that is not this release's.
    pub fn other_rules(&self) -> Option<u32> {
        Some(self.file.recording.rules_version).filter(|version| *version != RULES_VERSION)
    }

    pub fn verify(&self) -> Result<Verdict, Fault> {
        let mut battle = self.opening()?;
        let chapters = &self.file.recording.chapters;
        // A chapter that a save cut short may end with orders of the next one's first tick.
        let orders =
            chapters.iter().flat_map(|chapter| chapter.orders.value::<Vec<GivenOrder>>().expect(CHECKED));
        let mut orders = orders.peekable();
        for chapter in chapters {
            for tick in (chapter.from.0..chapter.from.0 + chapter.seconds).map(Tick) {
                if tick > self.start() {
                    battle.step();
                }
                battle.reseed(self.seed_at(tick + 1));
                let mut due = std::iter::from_fn(|| orders.next_if(|given| given.tick == tick));
                let accepted = due.all(|given| battle.order(given.side, given.order).is_ok());
                if !accepted
                    || battle.tick() != tick
                    || (tick == chapter.from && battle.hash() != chapter.hash)
                {
                    return Ok(Verdict::Differs { by: tick });
                }
            }
        }
        let hash = battle.hash();
        Ok(if hash == self.file.hash {
            Verdict::Same { hash }
        } else {
            Verdict::Differs { by: self.length() }
        })
    }

    /// The first that the battle still had at this tick.
    fn seed_at(&self, tick: Tick) -> u64 {
        let mut earlier = self.file.recording.earlier_seeds.iter();
        earlier.find(|(_, until)| *until >= tick).map_or(self.file.seed, |(seed, _)| *seed)
    }

    fn opening(&self) -> Result<Battle, Fault> {
        let scenario = self.file.scenario.clone();
        match &self.file.recording.start_state {
            Some(state) => save::restore(scenario, &Bounds::of(&self.file.scenario), state.value()?),
            None => Ok(Battle::new(scenario, self.seed_at(Tick(0)))),
        }
    }
}
