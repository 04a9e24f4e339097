//! One player's link, with what they have been sent and what they have asked for.

use std::time::Instant;

use model::Tick;

use super::{Joiner, LinkClosed, MatchStatus, News};

pub(super) struct Connection {
    pub guest: Joiner,
    unsent: Vec<News>,
    pub is_in_battle: bool,
    pub status: Option<MatchStatus>,
    pub has_end: bool,
    pub wanted_speed: u32,
    pub seen: Tick,
    /// The tick at which its program was last asked for orders.
    pub asked: Option<Tick>,
    /// Since when the clock has been waiting for a word from it.
    pub late_since: Option<Instant>,
}

impl Connection {
    pub fn new(guest: Joiner) -> Connection {
        let (unsent, is_in_battle, status, has_end, wanted_speed, seen, asked, late_since) =
            Default::default();
        Connection { guest, unsent, is_in_battle, status, has_end, wanted_speed, seen, asked, late_since }
    }

    pub fn tell(&mut self, news: News) {
        self.unsent.push(news);
    }

    pub fn flush(&mut self) -> Result<(), LinkClosed> {
        self.unsent.drain(..).try_for_each(|news| self.guest.link.send(news))
    }
}
