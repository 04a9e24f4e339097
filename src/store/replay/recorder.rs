//! Records a battle second by second, in chapters that can each be read without the others.

use std::sync::Arc;

use model::{Event, Order, SideId, Situation, Tick, Viewer};
use serde::{Deserialize, Serialize};
use sim::{Battle, BattleState, RULES_VERSION};

use super::frame::{Frame, Keyframe};
use super::{Replay, ReplayFile, VIEWERS};
use crate::Fault;
use crate::audit::Bounds;
use crate::packed::{self, Packed};
use crate::soundness::require;

/// A jump plays no more than this many frames.
const CHAPTER_SECONDS: u32 = 120;

#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    /// The rules under which it began.
    pub(super) rules_version: u32,
    pub(super) start: Tick,
    /// The battle's state at `start`, if the recording began after the scenario's opening.
    pub(super) start_state: Option<Arc<Packed>>,
    pub(super) chapters: Vec<Arc<Chapter>>,
    /// Each with the tick at which the battle was given another.
    #[serde(default)]
    pub(super) earlier_seeds: Vec<(u64, Tick)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Chapter {
    pub from: Tick,
    pub seconds: u32,
    /// Of the battle at `from`, after that tick's orders.
    pub hash: u64,
    /// Those that were accepted.
    pub orders: Packed,
    /// For each viewer, one frame a second. The first follows from an empty scene.
    pub frames: [Packed; 3],
    /// For each viewer.
    pub events: [Packed; 3],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GivenOrder {
    pub tick: Tick,
    pub side: SideId,
    pub order: Order,
}

#[derive(Clone)]
pub struct Recorder {
    recording: Recording,
    draft: OpenChapter,
}

/// The chapter being filmed.
#[derive(Clone, Default)]
struct OpenChapter {
    seconds: u32,
    /// Hashed only as the chapter ends, because hashing waits for the searches that are under way.
    opening: Option<BattleState>,
    orders: Vec<GivenOrder>,
    scenes: [Keyframe; 3],
    frames: [Vec<u8>; 3],
    events: [Vec<(Tick, Event)>; 3],
}

impl Recorder {
    /// `untouched` says that the battle is as its scenario and seed make it, so its state need not be stored.
    pub fn start(battle: &Battle, untouched: bool) -> Recorder {
        let start_state = (!untouched).then(|| Arc::new(Packed::of(&battle.state())));
        let recording = Recording {
            rules_version: RULES_VERSION,
            start: battle.tick(),
            start_state,
            chapters: Vec::new(),
            earlier_seeds: Vec::new(),
        };
        Recorder { recording, draft: OpenChapter::default() }
    }

    pub(crate) fn resume(mut recording: Recording, bounds: &Bounds, now: Tick) -> Result<Self, Fault> {
        recording.check(bounds)?;
        require(recording.end() == now, "its recording does not end where its battle stands")?;
        let mut draft = OpenChapter::default();
        if let Some(unfilmed) = recording.chapters.pop_if(|chapter| chapter.seconds == 0) {
            draft.orders = unfilmed.orders.value()?;
        }
        Ok(Recorder { recording, draft })
    }

    pub fn note_order(&mut self, tick: Tick, side: SideId, order: Order) {
        self.draft.orders.push(GivenOrder { tick, side, order });
    }

    /// Call it before the battle is given another seed.
    pub fn note_seed(&mut self, battle: &Battle) {
        self.recording.earlier_seeds.push((battle.seed(), battle.tick()));
    }

    /// Call it once a tick, after that tick's orders.
    pub fn film(&mut self, battle: &Battle, situation: impl Fn(Viewer) -> Situation) {
        let draft = &mut self.draft;
        if draft.seconds == 0 {
            draft.opening = Some(battle.state());
        }
        for (place, viewer) in VIEWERS.into_iter().enumerate() {
            let mut now = match viewer {
                Viewer::Side(_) => situation(viewer),
                Viewer::Observer => battle.situation_without_forces(),
            };
            draft.events[place].extend(now.events.drain(..).map(|event| (battle.tick(), event)));
            draft.frames[place].extend(packed::bytes(&draft.scenes[place].move_to(now)));
        }
        draft.seconds += 1;
        if draft.seconds == CHAPTER_SECONDS {
            self.end_chapter();
        }
    }

    /// The recording so far, ending with the battle as it stands.
    pub fn replay(&self, battle: &Battle) -> Replay {
        let mut recorder = self.clone();
        recorder.film(battle, |viewer| battle.situation(viewer));
        Replay::of(ReplayFile {
            scenario: battle.scenario().clone(),
            seed: battle.seed(),
            recording: recorder.close(),
            hash: battle.hash(),
            outcome: battle.outcome(),
            tallies: battle.tallies(),
            losses: battle.losses().to_vec(),
        })
    }

    pub(crate) fn close(mut self) -> Recording {
        if self.draft.seconds > 0 || !self.draft.orders.is_empty() {
            self.end_chapter();
        }
        self.recording
    }

    fn end_chapter(&mut self) {
        let OpenChapter { seconds, opening, orders, frames, events, .. } = std::mem::take(&mut self.draft);
        let chapter = Chapter {
            from: self.recording.end(),
            seconds,
            hash: opening.map_or(0, |state| state.hash()),
            orders: Packed::of(&orders),
            frames: frames.map(|frames| Packed::deflate(&frames)),
            events: events.map(|events| Packed::of(&events)),
        };
        self.recording.chapters.push(Arc::new(chapter));
    }
}

impl Recording {
    /// The first tick that has not been filmed.
    pub(super) fn end(&self) -> Tick {
        self.chapters.last().map_or(self.start, |chapter| chapter.from + chapter.seconds)
    }

    /// Reads all of it once, so that watching it cannot fail.
    pub(super) fn check(&self, bounds: &Bounds) -> Result<(), Fault> {
        let mut next = self.start;
        for chapter in &self.chapters {
            require(chapter.from == next && chapter.seconds <= CHAPTER_SECONDS, "its chapters do not join")?;
            next = next + chapter.seconds;
            require(next <= bounds.end + 1, "it runs past the time limit")?;
            chapter.check(bounds)?;
        }
        Ok(())
    }
}

impl Chapter {
    fn check(&self, bounds: &Bounds) -> Result<(), Fault> {
        bounds.audit(&self.orders.value::<Vec<GivenOrder>>()?)?;
        for ((frames, events), objectives) in self.frames.iter().zip(&self.events).zip(bounds.objectives) {
            let events: Vec<(Tick, Event)> = events.value()?;
            bounds.audit(&events)?;
            let in_chapter = |(tick, _): &(Tick, Event)| (self.from..self.from + self.seconds).contains(tick);
            let in_order = events.is_sorted_by_key(|(tick, _)| *tick) && events.iter().all(in_chapter);
            require(in_order, "its events are out of order")?;
            let mut scene = Keyframe::default();
            for frame in frames.values::<Frame>(self.seconds)? {
                bounds.audit(&frame)?;
                scene.follow(&frame)?;
                require(scene.is_coherent(objectives), "a frame contradicts itself")?;
            }
        }
        Ok(())
    }
}
