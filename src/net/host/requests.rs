//! What the host does with each of a guest's messages.

use std::time::Instant;

use model::{Order, Recipient, Refusal, SideId};
use scenario::Purchase;

use super::Host;
use super::progress::Deed;
use crate::wire::{self, MAX_TO_HOST};
use crate::{CHAT_KEPT, ChatLine, LONGEST_SLEEP, MAX_SPEED, Rejection, Request, ToGuest, ToHost, plain};

/// Read from one guest before the battle and the other guest get their turn.
const MESSAGES_A_POLL: usize = 8;
/// From one side in one tick, however long the clock stands.
const MAX_REQUESTS: usize = 10_000;
/// More than any budget buys.
const MAX_ITEMS: usize = 2000;

impl Host {
    /// Returns whether more may be waiting.
    pub(super) fn listen(&mut self, side: SideId, now: Instant) -> bool {
        for _ in 0..MESSAGES_A_POLL {
            let Some(connection) = &mut self.connections[side] else { return false };
            match connection.line.receive() {
                Ok(None) => return false,
                Ok(Some(message)) => {
                    let heard = wire::decode(&message, MAX_TO_HOST).and_then(|it| self.hear(side, it, now));
                    heard.unwrap_or_else(|why| self.expel(side, why, now));
                }
                Err(_) => self.disconnect(side, now),
            }
        }
        true
    }

    pub(super) fn expel(&mut self, side: SideId, why: String, now: Instant) {
        if let Some(connection) = &self.connections[side] {
            _ = connection.line.send(wire::encode(&ToGuest::Rejected(Rejection::Misconduct(why))));
        }
        self.disconnect(side, now);
    }

    /// An error is a reason to end the connection.
    fn hear(&mut self, side: SideId, message: ToHost, now: Instant) -> Result<(), String> {
        let (tick, is_open) = (self.tick(), !self.is_mid_turn());
        let Some(connection) = &mut self.connections[side] else { return Ok(()) };
        let is_asked_for = matches!(message, ToHost::Turn { tick: at, .. } if at == tick)
            && connection.asked == Some(tick)
            && self.answers[side].is_none();
        if !is_asked_for && !connection.messages.allows(1, now) {
            return Err("messages came too often".into());
        }
        let (seat, is_fighting) =
            (&mut self.progress.seats[side], connection.is_in_battle() && self.ended.is_none());
        match message {
            ToHost::Enter(purchase) if !seat.entered => self.enter(side, purchase)?,
            ToHost::Requests(requests) if connection.is_in_battle() => {
                if requests.len() > MAX_REQUESTS {
                    return Err(format!("over {MAX_REQUESTS} orders came at once"));
                }
                let barred = match connection.orders.allows(requests.len(), now) {
                    true => (!is_open).then_some(Refusal::TurnUnderWay),
                    false => Some(Refusal::TooFrequent),
                };
                let answers = self.carry_out(side, requests, barred);
                self.show(side);
                self.tell(side, &ToGuest::Answers(answers));
            }
            ToHost::Turn { orders, next, .. } if is_asked_for => {
                if orders.len() > MAX_REQUESTS {
                    return Err(format!("over {MAX_REQUESTS} orders came at once"));
                }
                connection.late_since = None;
                self.answers[side] = Some((orders, next.clamp(tick + 1, tick + LONGEST_SLEEP)));
            }
            ToHost::Speed(speed) => connection.wish = speed.min(MAX_SPEED),
            ToHost::Seen(seen) => connection.seen = seen.min(tick),
            ToHost::Ready(at, ready) if is_fighting && is_open && at == tick => seat.ready = ready,
            ToHost::Chat(text) if connection.chat.allows(1, now) => self.chat(side, &text),
            ToHost::Surrender if is_fighting => self.end_by(side, Order::Surrender),
            ToHost::OfferCeasefire(offered) if is_fighting => {
                seat.offers_ceasefire = offered;
                if self.progress.seats.iter().all(|seat| seat.offers_ceasefire) {
                    SideId::BOTH.into_iter().for_each(|side| self.end_by(side, Order::Truce));
                }
            }
            ToHost::StandIn if is_fighting => self.stand_in_for(side.enemy()),
            ToHost::Farewell if connection.has_end => seat.has_result = true,
            // It has crossed with the change that makes it pointless.
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, side: SideId, purchase: Purchase) -> Result<(), String> {
        if let Some(generator) = &mut self.market {
            if purchase.items.len() > MAX_ITEMS {
                return Err(format!("a force had over {MAX_ITEMS} parts"));
            }
            match generator.price_list(side).check(&purchase) {
                Err(fault) if !purchase.items.is_empty() => {
                    self.tell(side, &ToGuest::PurchaseRefused(plain(&fault.to_string())));
                    return Ok(());
                }
                _ => generator.purchases[side] = Some(purchase),
            }
        }
        self.progress.seats[side].entered = true;
        Ok(())
    }

    /// One answer for each order among them.
    pub(super) fn carry_out(
        &mut self,
        side: SideId,
        requests: Vec<Request>,
        barred: Option<Refusal>,
    ) -> Vec<Result<(), Refusal>> {
        let mut answers = Vec::new();
        for mut request in requests {
            let is_order = matches!(request, Request::Order(_));
            if let Request::Order(order) = &mut request {
                drop_repeated_units(order);
            }
            let answer = match barred {
                Some(refusal) => Err(refusal),
                None if self.requests[side] >= MAX_REQUESTS => Err(Refusal::TooFrequent),
                None => self.perform(side, Deed::Request(request)).inspect(|()| self.requests[side] += 1),
            };
            answers.extend(is_order.then_some(answer));
        }
        answers
    }

    fn chat(&mut self, side: SideId, text: &str) {
        let line = ChatLine { side, text: plain(text) };
        SideId::BOTH.into_iter().for_each(|reader| self.tell(reader, &ToGuest::Chat(line.clone())));
        let chat = &mut self.progress.chat;
        chat.push(line);
        chat.drain(..chat.len().saturating_sub(CHAT_KEPT));
    }

    fn end_by(&mut self, side: SideId, order: Order) {
        self.progress.is_ending |= self.perform(side, Deed::Request(Request::Order(order))).is_ok();
    }

    pub(super) fn stand_in_for(&mut self, side: SideId) {
        if self.may_stand_in_for(side) {
            (self.progress.seats[side].stood_in, self.answers[side]) = (true, None);
            _ = self.perform(side, Deed::StandIn(true));
        }
    }

    /// Where turns are stored, being away is how the game is played.
    pub(super) fn may_stand_in_for(&self, side: SideId) -> bool {
        let (seat, is_over_days) = (&self.progress.seats[side], self.folder.is_some() && self.is_by_turns());
        seat.entered
            && !seat.stood_in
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

/// An accepted order is kept in the replay, so it may be no longer than the side's forces make it.
fn drop_repeated_units(order: &mut Order) {
    if let Order::Move { who, .. }
    | Order::Patrol { who, .. }
    | Order::Halt { who }
    | Order::Target { who, .. }
    | Order::AreaFire { who, .. }
    | Order::PopSmoke { who }
    | Order::Face { who, .. }
    | Order::Rearm { who } = order
        && let Recipient::Units(units) = who
    {
        let mut named = std::collections::BTreeSet::new();
        units.retain(|unit| named.insert(*unit));
    }
}
