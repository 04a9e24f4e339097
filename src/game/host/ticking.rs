//! When the host plays the next tick: live or by turns, and in step with any program.

use std::time::{Duration, Instant};

use model::SideId;

use super::{Connection, Host, IDLE, News, Notice, TurnSpan};

/// Real seconds by which a live battle may run ahead of what a player has seen.
const LEAD_SECONDS: u32 = 2;
/// Keeping the clock waiting for longer than this counts as a pause.
const LATE: Duration = Duration::from_secs(1);
/// How long the clock waits for a word from a player's window, and for a program's orders.
const PATIENCE: Duration = Duration::from_secs(20);
const PROGRAM_PATIENCE: Duration = Duration::from_secs(120);
/// After this, a tick no longer waits for its route searches but finishes them itself. One that panicked on another
/// thread then panics here, where it is reported.
const SEARCH_PATIENCE: Duration = Duration::from_secs(15);

impl Host {
    /// Plays a tick if one is due, and returns how long to wait before asking again.
    pub(super) fn advance(&mut self, now: Instant) -> Duration {
        let is_over = self.game.battle().outcome().is_some() || self.ended.is_some();
        if self.market.is_some() || is_over || self.is_closed {
            return IDLE;
        }
        if !self.game.battle().is_ending() {
            self.fill_empty_seats(now);
            let wait = match self.progress.turn_seconds {
                Some(seconds) => self.wait_for_turn(seconds),
                None => self.wait_for_clock(now),
            };
            let awaited = SideId::BOTH.map(|side| self.awaits(side, now));
            match wait {
                Some(wait) => return wait,
                None if awaited.contains(&true) => return IDLE,
                None if self.awaits_routes(now) => return Duration::from_millis(1),
                None => {}
            }
        }
        self.play_tick();
        self.clock.ticked(now);
        Duration::ZERO
    }

    /// A late search holds a live clock, but not the orders.
    fn awaits_routes(&mut self, now: Instant) -> bool {
        let is_late = self.clock.speed().is_some() && !self.game.battle().ready();
        self.searching_since = is_late.then(|| self.searching_since.unwrap_or(now));
        self.searching_since.is_some_and(|since| now - since < SEARCH_PATIENCE)
    }

    fn fill_empty_seats(&mut self, now: Instant) {
        for side in SideId::BOTH {
            let has_waited = self.away_since[side]
                .zip(self.stand_in_after)
                .is_some_and(|(since, after)| now - since >= after);
            if has_waited && self.is_in_battle(side.enemy()) {
                self.stand_in_for(side);
            }
        }
    }

    /// None while a turn is running.
    fn wait_for_turn(&mut self, seconds: u32) -> Option<Duration> {
        if self.is_mid_turn() {
            return None;
        }
        if !SideId::BOTH.into_iter().all(|side| self.is_ready(side)) {
            return Some(IDLE);
        }
        self.progress.turn = TurnSpan { from: self.tick(), until: self.tick() + seconds };
        self.progress.seats.iter_mut().for_each(|seat| seat.ready = false);
        // The guests hear of the turn before its first view.
        Some(Duration::ZERO)
    }

    /// None when a tick is due.
    fn wait_for_clock(&mut self, now: Instant) -> Option<Duration> {
        // Two AIs wait for whoever is to watch them.
        let is_unseen = !SideId::BOTH.into_iter().any(|side| self.is_in_battle(side));
        let wanted = SideId::BOTH.map(|side| match (&self.progress.seats[side], &self.connections[side]) {
            (_, Some(Connection { late_since: Some(since), .. })) if now - *since > LATE => Some(0),
            (seat, Some(connection)) if connection.is_in_battle => {
                (!seat.is_program).then_some(connection.wanted_speed)
            }
            _ => (is_unseen || self.game.seat(side).has_person()).then_some(0),
        });
        // Deploying takes as long as it takes, and a wait for one who has dropped is nobody's pause.
        let has_started = self.tick() > self.progress.turn.from;
        self.clock.heed(
            wanted,
            has_started && SideId::BOTH.into_iter().all(|side| self.is_in_battle(side)),
            now,
        );
        Some(self.clock.wait(now).map_or(IDLE, |wait| wait.min(IDLE))).filter(|wait| !wait.is_zero())
    }

    pub(super) fn is_ready(&self, side: SideId) -> bool {
        let (seat, connection) = (&self.progress.seats[side], self.connections[side].as_ref());
        let wants_clock = !self.is_by_turns() && connection.is_some_and(|it| it.wanted_speed > 0);
        !self.game.seat(side).has_person()
            || seat.ready && self.is_by_turns()
            || self.is_in_battle(side) && (seat.is_program || wants_clock)
    }

    fn is_in_battle(&self, side: SideId) -> bool {
        self.connections[side].as_ref().is_some_and(|connection| connection.is_in_battle)
    }

    /// Whether the next tick needs a word from this side first. One that keeps it waiting too long is dropped.
    fn awaits(&mut self, side: SideId, now: Instant) -> bool {
        let (tick, seat, is_live) = (self.tick(), &self.progress.seats[side], !self.is_by_turns());
        let faces_program = self.progress.seats[side.enemy()].is_program;
        // Any guest can call itself a program, so that must gain it nothing over a person.
        let may_order = is_live || faces_program || tick == self.progress.turn.from;
        let is_due = may_order
            && seat.is_program
            && self.game.seat(side).has_person()
            && seat.wakes <= tick
            && self.answers[side].is_none();
        let Some(connection) = self.connections[side].as_mut().filter(|it| it.is_in_battle) else {
            return is_due;
        };
        if is_due && connection.asked.replace(tick) != Some(tick) {
            connection.tell(News::YourTurn(tick));
        }
        let lead = LEAD_SECONDS * self.clock.speed().unwrap_or(0).max(1);
        let is_behind = is_live && !seat.is_program && tick.since(connection.seen) > lead;
        connection.late_since = (is_due || is_behind).then(|| connection.late_since.unwrap_or(now));
        let patience = if is_due { PROGRAM_PATIENCE } else { PATIENCE };
        if connection.late_since.is_some_and(|since| now - since > patience) {
            // It is not told why, so that it calls again.
            self.disconnect(side, now);
        }
        (is_due || is_behind) && (!is_live || !self.clock.pause_left(side).is_zero())
    }

    /// The programs' orders go in just before the tick, the first side's first, as they do in `run`.
    fn play_tick(&mut self) {
        for side in SideId::BOTH {
            if let Some((orders, next)) = self.answers[side].take() {
                let answers = self.carry_out(side, orders, None);
                self.progress.seats[side].wakes = next;
                self.tell(side, News::Answers(answers));
            }
        }
        let began = Instant::now();
        self.game.step();
        (self.requests, self.tick_time) = ([0; 2], began.elapsed());
        for failure in std::mem::take(&mut self.game.failures) {
            self.notify(Notice::CommanderFailed(format!("{failure:#}")));
        }
        SideId::BOTH.into_iter().for_each(|side| self.show(side));
    }
}
