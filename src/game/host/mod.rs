//! The host of every battle that people play or watch: it owns the game, keeps its clock and its saves, hears each
//! player, and tells each what their side knows. Playing alone is the same with one link.
//!
//! Each [`Host::poll`] reads what has come, plays at most one tick, stores what has changed, and only then sends. So
//! with a state folder a guest is never told of an order that a kill could undo.

mod autosave;
mod clock;
mod connection;
mod folder;
mod link;
mod message;
mod progress;
mod reports;
mod requests;
mod saves;
mod terms;
mod ticking;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Result;
use model::{Order, SideId, Tick, Viewer};
use scenario::{BattleGenerator, Purchase};
use sim::LEAST_SECRET_SEED;
use store::Replay;

pub use self::autosave::Autosave;
use self::clock::LiveClock;
use self::connection::Connection;
pub use self::folder::StateFolder;
pub use self::link::*;
pub use self::message::*;
use self::progress::Change;
pub use self::progress::MatchProgress;
use self::saves::SaveWriter;
pub use self::terms::PurchaseTerms;
use crate::{Game, Seat};

/// Between polls when nothing is due.
const IDLE: Duration = Duration::from_millis(500);
/// How long after the end a host with no state folder waits for a guest who is away, and for one who is slow.
const WAIT_FOR_ABSENT: Duration = Duration::from_secs(60);
const WAIT_FOR_SLOW: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Default)]
pub struct HostOptions {
    /// None for a live battle.
    pub turn_seconds: Option<u32>,
    /// The AI takes a seat that has been empty for this long, with nobody asking.
    pub stand_in_after: Option<Duration>,
    /// The user has chosen the seed, though a guest might guess it.
    pub keeps_seed: bool,
}

/// Stores how a battle ended, before anybody is told of it.
pub type Conclusion = Box<dyn FnOnce(&Game, &Replay) -> Result<()> + Send>;

pub struct Host {
    game: Game,
    pub is_for_two: bool,
    /// While forces are being bought. Until then `game` only shows the ground.
    market: Option<BattleGenerator>,
    progress: MatchProgress,
    folder: Option<StateFolder>,
    writer: SaveWriter,
    pub autosave: Option<Autosave>,
    autosaves: bool,
    pub conclusion: Option<Conclusion>,
    handle: HostHandle,
    inbox: Receiver<HostCommand>,
    commands: Vec<HostCommand>,
    /// The observer has the first side's place.
    connections: [Option<Connection>; 2],
    away_since: [Option<Instant>; 2],
    stand_in_after: Option<Duration>,
    clock: LiveClock,
    /// Since when a tick has been waiting for its routes.
    searching_since: Option<Instant>,
    tick_time: Duration,
    /// The programs' orders for this tick, and when each next wants a turn.
    answers: [Option<(Vec<Order>, Tick)>; 2],
    /// Requests that each side has made in this tick.
    requests: [usize; 2],
    ended: Option<(Instant, Arc<Replay>)>,
    has_tried_to_leave: bool,
    is_closed: bool,
}

/// One that nobody can guess.
pub fn secret_seed() -> u64 {
    getrandom::u64().expect("the system gives random numbers") >> 1 | LEAST_SECRET_SEED
}

impl Host {
    /// For one person against a commander, or for the observer.
    pub fn alone(game: Game) -> Host {
        let mut progress = MatchProgress::new(HostOptions::default(), game.battle().tick());
        progress.seats.iter_mut().for_each(|seat| seat.entered = true);
        Host { is_for_two: false, ..Host::of(game, progress, None) }
    }

    pub fn for_two(mut game: Game, options: HostOptions) -> Host {
        for side in SideId::BOTH {
            if !game.seat(side).has_person() {
                game.appoint(side, None);
            }
        }
        let progress = MatchProgress::new(options, game.battle().tick());
        let mut host = Host::of(game, progress, options.stand_in_after);
        // A guest may have the file that it came from, or have seen how it went on from there.
        host.hide_luck(host.game.revision > 0);
        host
    }

    /// Goes on as two players stood when the game was saved.
    pub fn resume(game: Game, mut progress: MatchProgress) -> Host {
        let is_at_one_screen = progress.seats.iter().all(|seat| seat.is_local);
        for seat in &mut progress.seats {
            (seat.claimed, seat.ready, seat.has_result) = (false, seat.ready && is_at_one_screen, false);
        }
        if progress.turn_seconds.is_none() {
            progress.turn = TurnSpan { from: game.battle().tick(), until: game.battle().tick() };
        }
        let mut host = Host::of(game, progress, None);
        host.hide_luck(true);
        host
    }

    /// A battle for which each side first buys its force. `generator` must have its map.
    pub fn with_purchases(generator: BattleGenerator, options: HostOptions) -> Result<Host> {
        let generator = BattleGenerator { purchases: Default::default(), ..generator };
        let game = bought_game(&generator, secret_seed())?;
        Ok(Host { market: Some(generator), ..Host::for_two(game, options) })
    }

    fn of(mut game: Game, progress: MatchProgress, stand_in_after: Option<Duration>) -> Host {
        game.record();
        let (commands, inbox) = mpsc::channel();
        Host {
            game,
            is_for_two: true,
            market: None,
            away_since: progress.seats.each_ref().map(|seat| seat.claimed.then(Instant::now)),
            progress,
            folder: None,
            writer: SaveWriter::default(),
            autosave: None,
            autosaves: true,
            conclusion: None,
            handle: HostHandle { commands, wakeup: Wakeup::default() },
            inbox,
            commands: Vec::new(),
            connections: [None, None],
            stand_in_after,
            clock: LiveClock::default(),
            searching_since: None,
            tick_time: Duration::ZERO,
            answers: [None, None],
            requests: [0; 2],
            ended: None,
            has_tried_to_leave: false,
            is_closed: false,
        }
    }

    /// Gives the battle a secret seed, if its own is short or may be known.
    fn hide_luck(&mut self, may_be_known: bool) {
        if !self.progress.keeps_seed && (may_be_known || self.game.battle().seed() < LEAST_SECRET_SEED) {
            self.game.reseed(secret_seed());
        }
    }

    pub fn handle(&self) -> HostHandle {
        self.handle.clone()
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Once the battle is over.
    pub fn replay(&self) -> Option<&Arc<Replay>> {
        self.ended.as_ref().map(|(_, replay)| replay)
    }

    /// Until every player has the result, or it is told to stop.
    pub fn run(&mut self) -> Result<()> {
        loop {
            let wait = self.poll(Instant::now())?;
            if self.is_closed || self.is_finished(Instant::now()) {
                break;
            }
            self.handle.wakeup.wait(wait);
        }
        for mut connection in self.connections.iter_mut().filter_map(Option::take) {
            connection.tell(News::Closed);
            _ = connection.flush();
        }
        Ok(())
    }

    /// Returns how long it may be left alone, unless something comes.
    pub fn poll(&mut self, now: Instant) -> Result<Duration> {
        self.commands.extend(self.inbox.try_iter());
        let has_more = SideId::BOTH.map(|side| self.listen(side, now)).contains(&true);
        if !has_more {
            std::mem::take(&mut self.commands).into_iter().for_each(|command| self.obey(command, now));
        }
        self.close_market()?;
        SideId::BOTH.into_iter().for_each(|side| self.show_battle(side));
        let wait = self.advance(now);
        if self.game.battle().outcome().is_some() {
            self.end(now);
        }
        self.autosave_if_due(now);
        if let Some(folder) = &mut self.folder {
            folder.keep(&self.game, &mut self.progress)?;
        }
        for side in SideId::BOTH {
            self.report(side);
            if self.connections[side].as_mut().is_some_and(|connection| connection.flush().is_err()) {
                self.disconnect(side, now);
            }
        }
        Ok(if has_more { Duration::ZERO } else { wait })
    }

    fn obey(&mut self, command: HostCommand, now: Instant) {
        match command {
            HostCommand::Join(guest) => self.seat(guest),
            HostCommand::Save(path) => self.save(path, true),
            HostCommand::Autosave(is_on) => self.autosaves = is_on,
            HostCommand::Tell(notice) => self.notify(notice),
            HostCommand::End => self.end(now),
            HostCommand::Leave | HostCommand::Close => {
                let insists = matches!(command, HostCommand::Close);
                let has_tried = std::mem::replace(&mut self.has_tried_to_leave, true);
                self.is_closed = self.write_last_autosave() || has_tried || insists;
            }
        }
    }

    fn seat(&mut self, mut guest: Joiner) {
        let side = if let Viewer::Side(side) = guest.viewer { side } else { SideId::First };
        if self.connections[side].as_ref().is_some_and(|there| there.guest.caller != guest.caller) {
            _ = guest.link.send(News::SeatTaken);
            return;
        }
        let seat = &mut self.progress.seats[side];
        (seat.claimed, seat.is_program, seat.is_local) =
            (true, guest.role == Role::Program, guest.role == Role::Local);
        if guest.viewer != Viewer::Observer && !self.game.seat(side).has_person() {
            _ = self.apply(side, Change::StandIn(false));
        }
        self.answers[side].take_if(|_| guest.role != Role::Program);
        (self.connections[side], self.away_since[side]) = (Some(Connection::new(guest)), None);
        self.welcome(side);
    }

    /// The autosave goes only once the end has been stored.
    fn end(&mut self, now: Instant) {
        if self.ended.is_some() {
            return;
        }
        self.game.dismiss_commanders();
        let replay = Arc::new(self.game.replay().expect("a host records its battle"));
        self.writer.finish();
        match self.conclusion.take().map_or(Ok(()), |conclude| conclude(&self.game, &replay)) {
            Ok(()) => self.autosave.take().into_iter().for_each(Autosave::remove),
            Err(error) => self.notify(Notice::NotSaved(format!("{error:#}"))),
        }
        self.ended = Some((now, replay));
    }

    fn is_finished(&self, now: Instant) -> bool {
        // An end that could not be stored waits to be saved.
        let Some((ended, _)) = self.ended.as_ref().filter(|_| self.autosave.is_none()) else { return false };
        SideId::BOTH.into_iter().all(|side| {
            let (seat, is_here) = (&self.progress.seats[side], self.connections[side].is_some());
            let patience = if is_here { WAIT_FOR_SLOW } else { WAIT_FOR_ABSENT };
            seat.has_result || self.folder.is_none() && (!seat.claimed || now - *ended > patience)
        })
    }

    fn tick(&self) -> Tick {
        self.game.battle().tick()
    }

    fn disconnect(&mut self, side: SideId, now: Instant) {
        (self.connections[side], self.away_since[side]) = (None, Some(now));
    }

    /// Changes the battle, and notes that for the state folder.
    fn apply(&mut self, side: SideId, change: Change) -> Result<(), model::Refusal> {
        let noted = self.folder.is_some().then(|| change.clone());
        change.apply(&mut self.game, side)?;
        self.progress.journal.extend(noted.map(|change| (self.game.battle().tick(), side, change)));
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
        let buyer = BattleGenerator { seed: secret_seed(), ..generator.clone() };
        bought.or_else(|| Some(buyer.suggest(side, Purchase::default())))
    };
    let scenario = BattleGenerator { purchases: SideId::BOTH.map(purchase), ..generator.clone() };
    let mut game = Game::new(Arc::new(scenario.checked_scenario()?), seed, SideId::BOTH.map(Seat::person));
    game.record();
    Ok(game)
}
