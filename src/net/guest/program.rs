//! A commander in a guest's seat.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use game::{Commander, LONGEST_SLEEP, News, Opening, ToHost, Welcome};
use model::{Order, SideView, Tick};
use store::Replay;

use super::Guest;

/// Fights the battle to its end with the commander that `appoint` makes on seeing it.
pub fn command(
    guest: &mut Guest,
    appoint: impl Fn(&Welcome, &Opening, &SideView) -> Result<Box<dyn Commander>>,
) -> Result<Arc<Replay>> {
    let (mut welcome, mut opening, mut view) = (None, None, None::<Arc<SideView>>);
    let (mut commander, mut learnt, mut last_turn) =
        (None::<Box<dyn Commander>>, None, None::<(Tick, Vec<Order>)>);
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
                let missed = opening.history.chunk_by(|a, b| a.0 == b.0);
                for events in missed.filter(|events| is_back && Some(events[0].0) > learnt) {
                    commander
                        .learn(events[0].0, &Vec::from_iter(events.iter().map(|(_, event)| event.clone())));
                }
                opening.history.clear();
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
            (News::End(replay), Some(commander)) => {
                commander.dismiss(replay.length(), replay.outcome(), replay.tallies());
                return Ok(replay);
            }
            _ => {}
        }
    }
}
