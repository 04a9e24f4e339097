//! The host's link to a guest on another computer: its news as bytes, and limits on what it may send.

use std::sync::Arc;
use std::time::Instant;

use game::{Link, LinkClosed, MAX_REQUESTS, News, ToHost};
use model::{Situation, Tick, ViewExtras};
use store::Keyframe;

use crate::rate_limit::RateLimit;
use crate::wire::{self, MAX_TO_HOST};
use crate::{MessageLine, Rejection, ToGuest, ViewChange};

const REPLAY_PART_BYTES: usize = 1 << 20;
/// More than any budget buys.
const MAX_ITEMS: usize = 2000;

pub struct RemoteLink {
    line: MessageLine,
    /// As the guest has them.
    scene: Keyframe,
    extras: Arc<ViewExtras>,
    /// The tick for which its program owes a turn.
    asked: Option<Tick>,
    messages: RateLimit,
    orders: RateLimit,
    chat: RateLimit,
}

impl RemoteLink {
    pub fn new(line: MessageLine) -> RemoteLink {
        RemoteLink {
            line,
            scene: Keyframe::exact(),
            extras: Arc::default(),
            asked: None,
            // A window sends at most one a frame, and they may come in a rush after a gap.
            messages: RateLimit::new(1000.0, 100.0),
            orders: RateLimit::new(5000.0, 200.0),
            chat: RateLimit::new(10.0, 1.0),
        }
    }

    /// An error is a reason to end the connection.
    fn read(&mut self, bytes: &[u8], now: Instant) -> Result<Option<ToHost>, String> {
        let message = wire::decode(bytes, MAX_TO_HOST)?;
        let is_owed = self.asked.take_if(|at| matches!(message, ToHost::Turn { tick, .. } if tick == *at));
        let too_many = || format!("over {MAX_REQUESTS} orders came at once");
        match &message {
            _ if is_owed.is_none() && !self.messages.allows(1, now) => Err("messages came too often".into()),
            ToHost::Requests(requests) if requests.len() > MAX_REQUESTS => Err(too_many()),
            ToHost::Turn { orders, .. } if orders.len() > MAX_REQUESTS => Err(too_many()),
            ToHost::Enter(it) if it.items.len() > MAX_ITEMS => {
                Err(format!("a force had over {MAX_ITEMS} parts"))
            }
            ToHost::Chat(_) if !self.chat.allows(1, now) => Ok(None),
            _ => Ok(Some(message)),
        }
    }

    fn write(&self, message: &ToGuest) -> Result<(), LinkClosed> {
        self.line.send(wire::encode(message)).map_err(|_| LinkClosed)
    }
}

impl Link for RemoteLink {
    fn receive(&mut self, now: Instant) -> Result<Option<ToHost>, LinkClosed> {
        while let Some(bytes) = self.line.receive().map_err(|_| LinkClosed)? {
            match self.read(&bytes, now) {
                Ok(None) => {}
                Ok(message) => return Ok(message),
                Err(why) => {
                    return self.write(&ToGuest::Rejected(Rejection::Misconduct(why))).and(Err(LinkClosed));
                }
            }
        }
        Ok(None)
    }

    fn send(&mut self, news: News) -> Result<(), LinkClosed> {
        let message = match news {
            News::View(view, extras) => {
                let (tick, events) = (view.tick, view.events.clone());
                let frame = self.scene.move_to(Situation::clone(&view));
                let extras = Arc::new(ViewExtras { searches_pending: 0, ..ViewExtras::clone(&extras) });
                let extras =
                    (std::mem::replace(&mut self.extras, extras.clone()) != extras).then_some(extras);
                ToGuest::View(Box::new(ViewChange { tick, frame, events, extras }))
            }
            News::YourTurn(tick) => ToGuest::News(News::YourTurn(*self.asked.insert(tick))),
            News::End(replay) => {
                let file = replay.to_bytes();
                file.chunks(REPLAY_PART_BYTES)
                    .try_for_each(|part| self.write(&ToGuest::ReplayPart(part.into())))?;
                ToGuest::End
            }
            News::SeatTaken => ToGuest::Rejected(Rejection::Taken),
            News::Closed => ToGuest::Rejected(Rejection::Closed),
            news => ToGuest::News(news),
        };
        self.write(&message)
    }

    fn allows(&mut self, orders: usize, now: Instant) -> bool {
        self.orders.allows(orders, now)
    }
}
