//! The panels' feed of views. Live it passes views on as they come; by turns it keeps a turn's, to be played
//! at any speed and as often as the player likes.

use std::collections::VecDeque;
use std::sync::Arc;

use game::{MAX_TURN, ToHost, TurnSpan};
use model::{Event, Order, Refusal, SideView, Tick, ViewExtras};
use ui::seat::SeatUpdate;

/// Of the events that the log and the craters are made from.
const MAX_HISTORY: usize = 200_000;

#[derive(Default)]
pub struct BattleFeed {
    pub is_by_turns: bool,
    pub is_connected: bool,
    pub turn: TurnSpan,
    pub outbox: Vec<ToHost>,
    pub wanted_speed: u32,
    pub updates: Vec<SeatUpdate>,
    /// One for each tick.
    views: VecDeque<(Arc<SideView>, Arc<ViewExtras>)>,
    shown: usize,
    /// Of a tick, since the one that is shown.
    played: f32,
    history: Vec<(Tick, Event)>,
    unanswered: usize,
}

impl BattleFeed {
    pub fn begin(&mut self, history: Vec<(Tick, Event)>) {
        (self.history, self.views, self.shown) = (history, VecDeque::new(), 0);
        self.outbox.push(ToHost::Speed(self.wanted_speed));
    }

    pub fn take_view(&mut self, view: Arc<SideView>, extras: Arc<ViewExtras>) {
        let is_new = self.views.pop_back_if(|(last, _)| last.tick == view.tick).is_none();
        if is_new {
            let lasting = view.events.iter().filter(|event| !matches!(event, Event::Fired { .. }));
            self.history.extend(lasting.map(|event| (view.tick, event.clone())));
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        }
        self.views.push_back((view, extras));
        if is_new && self.views.len() == 1 {
            self.rewind();
        } else if self.shown + 1 == self.views.len() {
            self.show(self.shown);
        } else if !self.is_by_turns || self.views.len() > 2 * MAX_TURN as usize {
            self.skip();
        }
        while self.shown > 0
            && (!self.is_by_turns || self.views[0].0.tick < self.turn.from || self.shown > MAX_TURN as usize)
        {
            self.views.pop_front();
            self.shown -= 1;
        }
    }

    pub fn take_answers(&mut self, answers: impl IntoIterator<Item = Result<(), Refusal>>) {
        for answer in answers.into_iter().take(self.unanswered) {
            self.unanswered -= 1;
            self.updates.push(SeatUpdate::Answer(answer));
        }
    }

    pub fn lose_connection(&mut self) {
        self.is_connected = false;
        self.take_answers(std::iter::repeat(Err(Refusal::NotConnected)));
    }

    pub fn end(&mut self) {
        self.updates.push(SeatUpdate::Ended);
    }

    pub fn latest(&self) -> Option<&Arc<SideView>> {
        self.views.back().map(|(view, _)| view)
    }

    /// Whether there is more of a turn to see.
    pub fn is_playing(&self) -> bool {
        let is_coming =
            self.latest().is_some_and(|view| view.tick < self.turn.until && view.outcome.is_none());
        self.is_by_turns && (self.shown + 1 < self.views.len() || is_coming)
    }

    pub fn can_rewind(&self) -> bool {
        self.views.len() > 1
    }

    /// Plays so many seconds of the turn.
    pub fn play(&mut self, seconds: f32) {
        self.played += seconds;
        while self.played >= 1.0 && self.shown + 1 < self.views.len() {
            self.played -= 1.0;
            self.show(self.shown + 1);
        }
        self.played = self.played.min(1.0);
    }

    pub fn skip(&mut self) {
        (self.shown + 1..self.views.len()).for_each(|next| self.show(next));
    }

    /// To the start of the last turn.
    pub fn rewind(&mut self) {
        let first = self.views.iter().position(|(view, _)| view.tick >= self.turn.from).unwrap_or(0);
        self.show(first);
        let known = self.history.partition_point(|(tick, _)| *tick <= self.views[first].0.tick);
        self.updates.push(SeatUpdate::History(self.history[..known].to_vec()));
    }

    fn show(&mut self, place: usize) {
        let (view, extras) = self.views[place].clone();
        self.shown = place;
        self.updates.push(SeatUpdate::View(view, extras));
    }

    pub fn send(&mut self, (requests, speed): (Vec<Order>, Option<u32>)) {
        self.unanswered += requests.len();
        if let Some(speed) = speed.filter(|_| !self.is_by_turns) {
            self.wanted_speed = speed;
            self.outbox.push(ToHost::Speed(speed));
        }
        match () {
            () if requests.is_empty() => {}
            () if !self.is_connected => self.lose_connection(),
            () if self.is_playing() => self.take_answers(std::iter::repeat(Err(Refusal::TurnUnderWay))),
            // Orders first, in case the speed sets the clock going.
            () => self.outbox.insert(0, ToHost::Requests(requests)),
        }
    }
}
