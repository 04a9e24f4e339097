//! An AI or a bot in a guest's seat.

use std::sync::Arc;
use std::time::Instant;

use ai::Ai;
use anyhow::{Context, Result};
use model::{Event, Order, Refusal, SideView, Tick};
use store::Replay;

use super::{Guest, News};
use crate::{LONGEST_SLEEP, Opening, ToHost, Welcome};

pub trait RemoteCommander {
    /// Once for each tick, in order.
    fn learn(&mut self, _tick: Tick, _events: &[Event]) {}

    fn wants_turn(&self, tick: Tick) -> bool;

    fn think(&mut self, view: &SideView) -> Result<Vec<Order>>;

    /// For the orders of its last turn.
    fn hear(&mut self, _answers: &[Result<(), Refusal>]) {}
}

pub struct BuiltInCommander(pub Ai);

impl RemoteCommander for BuiltInCommander {
    fn wants_turn(&self, tick: Tick) -> bool {
        self.0.wants_turn(tick)
    }

    fn think(&mut self, view: &SideView) -> Result<Vec<Order>> {
        Ok(self.0.think(view))
    }
}

/// Fights the battle to its end with the commander that `appoint` makes on seeing it, and returns the two.
pub fn command<C: RemoteCommander>(
    guest: &mut Guest,
    appoint: impl Fn(&Welcome, &Opening, &SideView) -> Result<C>,
) -> Result<(C, Arc<Replay>)> {
    let (mut welcome, mut opening, mut view) = (None, None, None::<Arc<SideView>>);
    let (mut commander, mut learnt, mut last_turn) = (None::<C>, None, None::<(Tick, Vec<Order>)>);
    loop {
        let Some(news) = guest.poll(Instant::now())? else {
            guest.wait();
            continue;
        };
        match (news, &mut commander) {
            (News::Welcome(sent), _) => {
                welcome = Some(sent);
                guest.send(&ToHost::Enter(Default::default()));
            }
            (News::Begin(sent), _) => opening = Some(sent),
            (News::View(now, _), _) => {
                let (welcome, opening) =
                    welcome.as_ref().zip(opening.as_mut()).context("no battle has begun")?;
                let is_back = commander.is_some();
                let commander = match &mut commander {
                    Some(commander) => commander,
                    None => commander.insert(appoint(welcome, opening, &now)?),
                };
                for (tick, event) in opening.history.drain(..).filter(|(at, _)| is_back && Some(*at) > learnt)
                {
                    commander.learn(tick, &[event]);
                }
                if Some(now.tick) > learnt {
                    commander.learn(now.tick, &now.events);
                    learnt = Some(now.tick);
                }
                view = Some(now);
            }
            (News::YourTurn(tick), Some(commander)) => {
                let view = view.as_ref().context("no battle has begun")?;
                // A host that was cut off or killed may ask again for a turn that has been taken.
                let orders = match &last_turn {
                    Some((taken, orders)) if *taken == tick => orders.clone(),
                    Some((taken, _)) if *taken > tick => Vec::new(),
                    _ if commander.wants_turn(tick) => {
                        last_turn.insert((tick, commander.think(view)?)).1.clone()
                    }
                    _ => Vec::new(),
                };
                let is_turn = |at: &Tick| match &last_turn {
                    Some((taken, _)) if at <= taken => at == taken,
                    _ => commander.wants_turn(*at),
                };
                let next = (1..LONGEST_SLEEP).map(|seconds| tick + seconds).find(is_turn);
                guest.send(&ToHost::Turn { tick, orders, next: next.unwrap_or(tick + LONGEST_SLEEP) });
            }
            (News::Answers(answers), Some(commander)) => commander.hear(&answers),
            (News::End(replay), _) => return Ok((commander.context("no battle has begun")?, replay)),
            _ => {}
        }
    }
}
