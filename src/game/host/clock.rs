//! A live battle's clock: it runs at the slower of the speeds asked for, and each player may hold it only for so long.

use std::time::{Duration, Instant};

use model::SideId;

/// Real time for which one player may hold the clock while the other wants it to run.
const PAUSE_ALLOWANCE: Duration = Duration::from_secs(300);
/// Of that, won back with each second of battle.
const PAUSE_REGAINED: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct LiveClock {
    paused: [Duration; 2],
    /// Who was holding the clock at the last look, and when that was.
    holder: Option<(SideId, Instant)>,
    /// Battle seconds to a real one; None for as fast as it can.
    speed: Option<u32>,
    due: Option<Instant>,
}

impl LiveClock {
    /// A program or a stand-in asks for none. A pause costs nothing unless it is `counted`.
    pub fn heed(&mut self, wanted: [Option<u32>; 2], counted: bool, now: Instant) {
        if let Some((side, since)) = self.holder.take() {
            self.paused[side] = (self.paused[side] + (now - since)).min(PAUSE_ALLOWANCE);
        }
        let holds = |side: &SideId| counted && wanted[*side] == Some(0) && wanted[side.enemy()] > Some(0);
        self.holder = SideId::BOTH.into_iter().find(holds).map(|side| (side, now));
        let is_overdrawn = self.holder.is_some_and(|(side, _)| self.pause_left(side).is_zero());
        let speed = wanted.into_iter().flatten().min().map(|speed| speed.max(is_overdrawn.into()));
        if std::mem::replace(&mut self.speed, speed) != speed {
            self.due = self.due.map(|due| due.min(now + self.pace()));
        }
    }

    pub fn speed(&self) -> Option<u32> {
        self.speed
    }

    pub fn pause_left(&self, side: SideId) -> Duration {
        PAUSE_ALLOWANCE - self.paused[side]
    }

    /// Until the next tick, unless the clock stands.
    pub fn wait(&self, now: Instant) -> Option<Duration> {
        let due = self.due.unwrap_or(now);
        (self.speed != Some(0)).then(|| due.saturating_duration_since(now))
    }

    /// Time lost to a pause or a slow tick is not made up for.
    pub fn ticked(&mut self, now: Instant) {
        let on_time = self.due.filter(|due| now.saturating_duration_since(*due) < self.pace());
        self.due = Some(on_time.unwrap_or(now) + self.pace());
        for side in SideId::BOTH.into_iter().filter(|side| self.holder.is_none_or(|(it, _)| it != *side)) {
            self.paused[side] = self.paused[side].saturating_sub(PAUSE_REGAINED);
        }
    }

    fn pace(&self) -> Duration {
        self.speed.map_or(Duration::ZERO, |speed| Duration::from_secs(1) / speed.max(1))
    }
}
