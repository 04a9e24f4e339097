//! What the host does with each of a guest's messages.

use std::time::Instant;

use model::{Order, Refusal, SideId};
use scenario::Purchase;

use super::{
    CHAT_KEPT, Change, ChatLine, Host, LONGEST_SLEEP, LinkClosed, MAX_REQUESTS, MAX_SPEED, News, ToHost,
    plain,
};

/// Read from one guest before the battle and the other guest get their turn.
const MESSAGES_A_POLL: usize = 8;

impl Host {
    /// Returns whether more may be waiting.
    pub(super) fn listen(&mut self, side: SideId, now: Instant) -> bool {
        for _ in 0..MESSAGES_A_POLL {
            let Some(connection) = &mut self.connections[side] else { return false };
            match connection.guest.link.receive(now) {
                Ok(None) => return false,
                Ok(Some(message)) => self.hear(side, message, now),
                Err(LinkClosed) => self.disconnect(side, now),
            }
        }
        true
    }

    fn hear(&mut self, side: SideId, message: ToHost, now: Instant) {
        let (tick, is_open) = (self.tick(), !self.is_mid_turn());
        let Some(connection) = &mut self.connections[side] else { return };
        let is_asked = connection.asked == Some(tick) && self.answers[side].is_none();
        let (seat, is_fighting) =
            (&mut self.progress.seats[side], connection.is_in_battle && self.ended.is_none());
        let order = Change::Request;
        match message {
            ToHost::Enter(purchase) if !seat.entered => self.enter(side, purchase),
            ToHost::Requests(requests) if connection.is_in_battle => {
                let barred = match connection.guest.link.allows(requests.len(), now) {
                    _ if !is_fighting => Some(Refusal::BattleOver),
                    true => (!is_open).then_some(Refusal::TurnUnderWay),
                    false => Some(Refusal::TooFrequent),
                };
                let answers = self.carry_out(side, requests, barred);
                self.show(side);
                self.tell(side, News::Answers(answers));
            }
            ToHost::Turn { tick: at, orders, next } if is_asked && at == tick => {
                connection.late_since = None;
                self.answers[side] = Some((orders, next.clamp(tick + 1, tick + LONGEST_SLEEP)));
            }
            ToHost::Speed(speed) => connection.wanted_speed = speed.min(MAX_SPEED),
            ToHost::Seen(seen) => connection.seen = seen.min(tick),
            ToHost::Ready(at, ready) if is_fighting && is_open && at == tick => {
                seat.ready = ready;
                self.autosave.iter_mut().for_each(|autosave| autosave.saved = None);
            }
            ToHost::Chat(text) => self.chat(side, &text),
            ToHost::Surrender if is_fighting => _ = self.apply(side, order(Order::Surrender)),
            ToHost::BreakOff if is_fighting => _ = self.apply(side, order(Order::BreakOff)),
            ToHost::OfferCeasefire(offered) if is_fighting => {
                _ = self.apply(side, order(Order::Truce { offered }))
            }
            ToHost::StandIn if is_fighting => self.stand_in_for(side.enemy()),
            ToHost::Farewell if connection.has_end => seat.has_result = true,
            // It has crossed with the change that makes it pointless.
            _ => {}
        }
    }

    fn enter(&mut self, side: SideId, purchase: Purchase) {
        if let Some(generator) = &mut self.market {
            match generator.price_list(side).check(&purchase) {
                Err(fault) if !purchase.items.is_empty() => {
                    return self.tell(side, News::PurchaseRefused(plain(&fault.to_string())));
                }
                _ => generator.purchases[side] = Some(purchase),
            }
        }
        self.progress.seats[side].entered = true;
    }

    /// One answer for each.
    pub(super) fn carry_out(
        &mut self,
        side: SideId,
        requests: Vec<Order>,
        barred: Option<Refusal>,
    ) -> Vec<Result<(), Refusal>> {
        let answer = |order| match barred {
            Some(refusal) => Err(refusal),
            None if self.requests[side] >= MAX_REQUESTS => Err(Refusal::TooFrequent),
            None => self.apply(side, Change::Request(order)).inspect(|()| self.requests[side] += 1),
        };
        requests.into_iter().map(answer).collect()
    }

    fn chat(&mut self, side: SideId, text: &str) {
        let line = ChatLine { side, text: plain(text) };
        SideId::BOTH.into_iter().for_each(|reader| self.tell(reader, News::Chat(line.clone())));
        let chat = &mut self.progress.chat;
        chat.push(line);
        chat.drain(..chat.len().saturating_sub(CHAT_KEPT));
    }

    pub(super) fn stand_in_for(&mut self, side: SideId) {
        if self.may_stand_in_for(side) {
            self.answers[side] = None;
            _ = self.apply(side, Change::StandIn(true));
        }
    }

    /// Where turns are stored, being away is how the game is played.
    pub(super) fn may_stand_in_for(&self, side: SideId) -> bool {
        let (seat, is_over_days) = (&self.progress.seats[side], self.folder.is_some() && self.is_by_turns());
        seat.entered
            && self.game.seat(side).has_person()
            && self.connections[side].is_none()
            && !is_over_days
            && self.ended.is_none()
    }

    pub(super) fn is_by_turns(&self) -> bool {
        self.progress.turn_seconds.is_some()
    }

    pub(super) fn is_mid_turn(&self) -> bool {
        self.progress.turn.until > self.tick() && self.ended.is_none()
    }
}
