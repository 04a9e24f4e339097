//! The host: it owns the battle, hears both guests, and tells each what its side knows.
//!
//! Each [`Host::poll`] reads what has come, plays at most one tick, stores what has changed, and only then sends. So
//! a guest never hears of anything that a kill could undo.

mod admission;
mod clock;
mod connection;
mod folder;
mod progress;
mod reports;
mod requests;
mod ticking;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use game::{Controller, Game};
use model::{Order, SideId, Tick};
use scenario::{BattleGenerator, Purchase};
use store::Replay;

pub use self::admission::Door;
use self::admission::Waiting;
use self::clock::LiveClock;
use self::connection::Connection;
pub use self::folder::StateFolder;
use self::progress::{Deed, Progress};
use crate::invite::Secret;
use crate::{Keys, Rejection, ToGuest, random_seed};

/// Between polls when nothing is due.
const IDLE: Duration = Duration::from_millis(500);
/// How long after the end a host that stores nothing waits for a guest who is away, and for one who is slow.
const WAIT_FOR_ABSENT: Duration = Duration::from_secs(60);
const WAIT_FOR_SLOW: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Default)]
pub struct HostOptions {
    /// None for a live battle.
    pub turn_seconds: Option<u32>,
    /// The AI takes a seat that has been empty for this long, with nobody asking.
    pub stand_in_after: Option<Duration>,
}

pub struct Host {
    game: Game,
    /// While forces are being bought. Until then `game` only shows the ground.
    market: Option<BattleGenerator>,
    progress: Progress,
    folder: Option<StateFolder>,
    secrets: [Secret; 2],
    waiting: Waiting,
    connections: [Option<Connection>; 2],
    away_since: [Option<Instant>; 2],
    stand_in_after: Option<Duration>,
    clock: LiveClock,
    /// The programs' orders for this tick, and when each next wants a turn.
    answers: [Option<(Vec<Order>, Tick)>; 2],
    /// Requests that each side has made in this tick.
    requests: [usize; 2],
    ended: Option<Ended>,
}

struct Ended {
    at: Instant,
    replay: Arc<Replay>,
    file: Vec<u8>,
}

impl Host {
    pub fn new(mut game: Game, keys: &Keys, options: HostOptions) -> Host {
        for side in SideId::BOTH {
            if !matches!(game.controller(side), Controller::Player { .. }) {
                game.set_controller(side, Controller::player(side));
            }
        }
        game.record();
        let progress = Progress::new(options.turn_seconds, game.battle().tick());
        Host::resume(game, progress, keys, options)
    }

    /// A battle for which each side first buys its force. `generator` must have its map.
    pub fn with_purchases(generator: BattleGenerator, keys: &Keys, options: HostOptions) -> Result<Host> {
        let generator = BattleGenerator { purchases: Default::default(), ..generator };
        let game = bought_game(&generator, random_seed())?;
        Ok(Host { market: Some(generator), ..Host::new(game, keys, options) })
    }

    fn resume(game: Game, progress: Progress, keys: &Keys, options: HostOptions) -> Host {
        Host {
            game,
            market: None,
            progress,
            folder: None,
            secrets: keys.secrets,
            waiting: Waiting::new(),
            connections: [None, None],
            away_since: [None, None],
            stand_in_after: options.stand_in_after,
            clock: LiveClock::default(),
            answers: [None, None],
            requests: [0; 2],
            ended: None,
        }
    }

    pub fn door(&self) -> Door {
        self.waiting.door.clone()
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn into_game(self) -> Game {
        self.game
    }

    pub fn folder(&self) -> Option<&StateFolder> {
        self.folder.as_ref()
    }

    /// Once the battle is over.
    pub fn replay(&self) -> Option<&Arc<Replay>> {
        self.ended.as_ref().map(|ended| &ended.replay)
    }

    /// Until both players have the result, or it is told to stop. Ring the door's bell after setting that.
    pub fn run(&mut self, stop: &AtomicBool) -> Result<()> {
        while !stop.load(Ordering::Relaxed) {
            let wait = self.poll(Instant::now())?;
            if self.is_finished(Instant::now()) {
                break;
            }
            self.waiting.door.bell().wait(wait);
        }
        for mut connection in self.connections.iter_mut().filter_map(Option::take) {
            connection.tell(&ToGuest::Rejected(Rejection::Closed));
            _ = connection.flush();
        }
        Ok(())
    }

    /// Returns how long it may be left alone, unless something comes.
    pub fn poll(&mut self, now: Instant) -> Result<Duration> {
        self.admit(now);
        let has_more = SideId::BOTH.map(|side| self.listen(side, now));
        self.close_market()?;
        SideId::BOTH.into_iter().for_each(|side| self.show_battle(side));
        let wait = self.advance(now);
        if self.ended.is_none() && self.game.battle().outcome().is_some() {
            let replay = Arc::new(self.game.replay().expect("a host records its battle"));
            self.ended = Some(Ended { at: now, file: replay.to_bytes(), replay });
        }
        if let Some(folder) = &mut self.folder {
            folder.keep(&self.game, &mut self.progress)?;
        }
        for side in SideId::BOTH {
            self.report(side);
            if self.connections[side].as_mut().is_some_and(|connection| connection.flush().is_err()) {
                self.disconnect(side, now);
            }
        }
        Ok(if has_more.contains(&true) { Duration::ZERO } else { wait })
    }

    fn is_finished(&self, now: Instant) -> bool {
        let Some(ended) = &self.ended else { return false };
        SideId::BOTH.into_iter().all(|side| {
            let (seat, is_here) = (&self.progress.seats[side], self.connections[side].is_some());
            let patience = if is_here { WAIT_FOR_SLOW } else { WAIT_FOR_ABSENT };
            seat.has_result || self.folder.is_none() && (!seat.claimed || now - ended.at > patience)
        })
    }

    fn tick(&self) -> Tick {
        self.game.battle().tick()
    }

    fn disconnect(&mut self, side: SideId, now: Instant) {
        (self.connections[side], self.away_since[side]) = (None, Some(now));
    }

    /// Changes the battle, and notes that for the state folder.
    fn perform(&mut self, side: SideId, deed: Deed) -> Result<(), model::Refusal> {
        let noted = self.folder.is_some().then(|| deed.clone());
        deed.apply(&mut self.game, side)?;
        self.progress.journal.extend(noted.map(|deed| (self.game.battle().tick(), side, deed)));
        Ok(())
    }

    fn close_market(&mut self) -> Result<()> {
        let Some(generator) = self.market.take_if(|it| it.purchases.iter().all(Option::is_some)) else {
            return Ok(());
        };
        self.game = bought_game(&generator, self.game.battle().seed())?;
        SideId::BOTH.into_iter().for_each(|side| self.welcome(side));
        Ok(())
    }
}

/// The computer buys for a side that has nothing, in a way that the generator's seed does not foretell.
fn bought_game(generator: &BattleGenerator, seed: u64) -> Result<Game> {
    let purchase = |side: SideId| {
        let bought = generator.purchases[side].clone().filter(|purchase| !purchase.items.is_empty());
        let buyer = BattleGenerator { seed: random_seed(), ..generator.clone() };
        bought.or_else(|| Some(buyer.suggest(side, Purchase::default())))
    };
    let scenario = BattleGenerator { purchases: SideId::BOTH.map(purchase), ..generator.clone() };
    let mut game =
        Game::new(Arc::new(scenario.checked_scenario()?), seed, SideId::BOTH.map(Controller::player));
    game.record();
    Ok(game)
}
