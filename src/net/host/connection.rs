//! One guest's line, with what it has been sent and how much it may send.

use std::sync::Arc;
use std::time::Instant;

use model::{Situation, Tick};
use store::Keyframe;

use crate::line::LineFault;
use crate::{AssistantView, MatchStatus, MessageLine, ToGuest, ViewChange, wire};

/// So many at once, and so many more each second.
#[derive(Clone, Copy)]
pub(super) struct RateLimit {
    burst: f32,
    each_second: f32,
    spent: f32,
    counted: Option<Instant>,
}

impl RateLimit {
    pub const fn new(burst: f32, each_second: f32) -> RateLimit {
        RateLimit { burst, each_second, spent: 0.0, counted: None }
    }

    pub fn allows(&mut self, count: usize, now: Instant) -> bool {
        let seconds = self.counted.replace(now).map_or(0.0, |then| (now - then).as_secs_f32());
        self.spent = (self.spent - seconds * self.each_second).max(0.0);
        let fits = self.spent + count as f32 <= self.burst;
        self.spent += if fits { count as f32 } else { 0.0 };
        fits
    }
}

pub(super) struct Connection {
    pub line: MessageLine,
    pub caller: u64,
    unsent: Vec<Vec<u8>>,
    /// As the guest has it, once it has been shown the battle.
    scene: Option<Keyframe>,
    assistant: Arc<AssistantView>,
    pub status: Option<MatchStatus>,
    pub has_end: bool,
    /// The speed that it asks for.
    pub wish: u32,
    pub seen: Tick,
    /// The tick at which its program was last asked for orders.
    pub asked: Option<Tick>,
    /// Since when the clock has been waiting for a word from it.
    pub late_since: Option<Instant>,
    pub messages: RateLimit,
    pub orders: RateLimit,
    pub chat: RateLimit,
}

impl Connection {
    pub fn new(line: MessageLine, caller: u64) -> Connection {
        Connection {
            line,
            caller,
            unsent: Vec::new(),
            scene: None,
            assistant: Arc::default(),
            status: None,
            has_end: false,
            wish: 0,
            seen: Tick(0),
            asked: None,
            late_since: None,
            // A window sends at most one a frame, and they may come in a rush after a gap.
            messages: RateLimit::new(1000.0, 100.0),
            orders: RateLimit::new(5000.0, 200.0),
            chat: RateLimit::new(10.0, 1.0),
        }
    }

    pub fn is_in_battle(&self) -> bool {
        self.scene.is_some()
    }

    pub fn tell(&mut self, message: &ToGuest) {
        self.unsent.push(wire::encode(message));
    }

    pub fn show(&mut self, mut situation: Situation, assistant: AssistantView) {
        let assistant = (assistant != *self.assistant).then(|| Arc::new(assistant));
        self.assistant = assistant.clone().unwrap_or(self.assistant.clone());
        let (tick, events) = (situation.tick, std::mem::take(&mut situation.events));
        let frame = self.scene.get_or_insert_with(Keyframe::exact).move_to(situation);
        self.tell(&ToGuest::View(Box::new(ViewChange { tick, frame, events, assistant })));
    }

    pub fn flush(&mut self) -> Result<(), LineFault> {
        self.unsent.drain(..).try_for_each(|message| self.line.send(message))
    }
}
