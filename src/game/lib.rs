//! A battle with its seats and, if asked, a recording.
//!
//! [`Game::step`] is the one way in which a battle goes on. With nobody watching, [`Game::play`] repeats it. Where
//! people play, alone or together, a [`Host`] repeats it by the clock.

mod commander;
mod host;
mod saving;
mod seat;
mod summary;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::sync::{Arc, OnceLock};

pub use commander::{BotInbox, Commander, StoredCommander, commander_seed};
pub use host::*;
pub use saving::{OpenError, Snapshot};
pub use seat::Seat;
pub use summary::{BattleSummary, Men};

use ai::{Ai, Doctrine};
use anyhow::Result;
use model::{Order, Refusal, SideId, SideView, Tick, Viewer};
use nav::cores;
use scenario::Scenario;
use sim::Battle;
use store::{Recorder, Replay};

pub struct Game {
    battle: Battle,
    seats: [Seat; 2],
    /// Whether the commanders have had their turn in this tick.
    turns_taken: bool,
    recorder: Option<Recorder>,
    /// Each side's, made when it is first asked for and shared until the battle changes.
    views: [OnceLock<Arc<SideView>>; 2],
    /// Counts the changes to it. At 0 it is as its scenario and seed made it.
    revision: u64,
    /// Of the commanders for which the AI has had to stand in, until they are told of.
    failures: Vec<anyhow::Error>,
    /// How two players stood when it was saved, if it was saved by their host.
    pub saved_match: Option<MatchProgress>,
}

impl Game {
    pub fn new(scenario: Arc<Scenario>, seed: u64, seats: [Seat; 2]) -> Game {
        let mut game = Game::of(Battle::new(scenario, seed), seats);
        SideId::BOTH.into_iter().for_each(|side| game.brief(side));
        game
    }

    /// With the scenario's seed. See [`Seat::both`].
    pub fn start(
        scenario: Arc<Scenario>,
        player: Option<SideId>,
        difficulty: Option<&str>,
    ) -> Result<Game, OpenError> {
        let (seed, seats) = (scenario.seed, Seat::both(&scenario, scenario.seed, player, difficulty)?);
        Ok(Game::new(scenario, seed, seats))
    }

    fn of(battle: Battle, seats: [Seat; 2]) -> Game {
        let (recorder, views, failures, saved_match) = Default::default();
        Game { battle, seats, turns_taken: false, recorder, views, revision: 0, failures, saved_match }
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    pub fn seat(&self, side: SideId) -> &Seat {
        &self.seats[side]
    }

    pub fn view(&self, viewer: Viewer) -> Arc<SideView> {
        shared_view(&self.battle, &self.views, viewer)
    }

    /// The first side that a person commands, if any.
    pub fn player(&self) -> Option<SideId> {
        SideId::BOTH.into_iter().find(|side| self.seats[*side].has_person())
    }

    /// With none, the seat is a person's.
    pub fn appoint(&mut self, side: SideId, commander: Option<Box<dyn Commander>>) {
        self.seats[side].commander = commander;
        self.brief(side);
    }

    /// The AI takes over from a person or a program that has gone.
    pub fn stand_in(&mut self, side: SideId) {
        let seed = commander_seed(self.battle.seed(), side);
        self.appoint(side, Some(Box::new(Ai::commander(Doctrine::default(), side, seed))));
    }

    /// The side's commander, if it is of this type.
    pub fn commander_as<C: Commander>(&mut self, side: SideId) -> Option<&mut C> {
        (self.seats[side].commander.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// From the person in the seat.
    pub fn request(&mut self, side: SideId, order: Order) -> Result<(), Refusal> {
        if self.seats[side].has_person() { self.order(side, order) } else { Err(Refusal::NotYours) }
    }

    /// Whatever it sends somewhere or halts is taken out of its mission.
    pub fn order(&mut self, side: SideId, order: Order) -> Result<(), Refusal> {
        let (movers, is_news) = (
            order.movers(),
            matches!(
                order,
                Order::Mission(_) | Order::TakeBack { .. } | Order::Attach { .. } | Order::Assign { .. }
            ),
        );
        self.give(side, order)?;
        if is_news {
            self.seats[side].assistant.wake();
        }
        if self.battle.has_missions(side) {
            for formation in Vec::from_iter(movers.iter().flat_map(|who| self.battle.platoons_of(who))) {
                if self.battle.has_mission(formation) {
                    self.give(side, Order::TakeBack { formation })?;
                }
            }
        }
        Ok(())
    }

    fn give(&mut self, side: SideId, order: Order) -> Result<(), Refusal> {
        let noted = self.recorder.is_some().then(|| order.clone());
        self.change().order(side, order)?;
        if let Some((recorder, order)) = self.recorder.as_mut().zip(noted) {
            recorder.note_order(self.battle.tick(), side, order);
        }
        Ok(())
    }

    /// Other luck from now on. The recording still verifies.
    pub fn reseed(&mut self, seed: u64) {
        self.recorder.iter_mut().for_each(|recorder| recorder.note_seed(&self.battle));
        self.change().reseed(seed);
    }

    /// Lets the commanders give this tick's orders, unless they already have. [`Game::step`] does it too:
    /// call this to see their deployment before the first tick.
    pub fn take_turns(&mut self) {
        if self.battle.outcome().is_some() || std::mem::replace(&mut self.turns_taken, true) {
            return;
        }
        let (battle, views) = (&self.battle, &self.views);
        let commanders = self.seats.each_mut().map(|seat| seat.commander.as_deref_mut());
        let [first, second] = commanders.map(|it| it.filter(|it| it.wants_turn(battle.tick())));
        let think = |commander: Option<&mut dyn Commander>, side| {
            commander.map(|it| it.think(&shared_view(battle, views, Viewer::Side(side))))
        };
        // Neither sees what the other orders, so they can think at the same time.
        let busy = first.is_some() && second.is_some();
        let turns = cores::both(busy, || think(first, SideId::First), || think(second, SideId::Second));
        for (side, turn) in SideId::BOTH.into_iter().zip(turns) {
            match turn {
                Some(Ok(orders)) => {
                    let answers = Vec::from_iter(orders.into_iter().map(|order| self.order(side, order)));
                    self.seats[side].commander.iter_mut().for_each(|it| it.hear(&answers));
                }
                Some(Err(failure)) => {
                    self.failures.push(failure);
                    self.stand_in(side);
                }
                None => {}
            }
            self.lead_missions(side);
        }
    }

    fn lead_missions(&mut self, side: SideId) {
        let assistant = &mut self.seats[side].assistant;
        let has_work = || self.battle.has_missions(side) || self.battle.has_assigned_guns(side);
        if assistant.wants_turn(self.battle.tick()) && (has_work() || assistant.plan().is_some()) {
            for order in assistant.think(&shared_view(&self.battle, &self.views, Viewer::Side(side))) {
                // It will see from its next view if one has been refused.
                _ = self.give(side, order);
            }
        }
    }

    /// One second of battle. It does nothing once the battle is over.
    pub fn step(&mut self) {
        if self.battle.outcome().is_some() {
            return;
        }
        self.take_turns();
        if let Some(recorder) = &mut self.recorder {
            recorder.film(&self.battle, |viewer| {
                shared_view(&self.battle, &self.views, viewer).situation.clone()
            });
        }
        self.change().step();
        self.turns_taken = false;
        SideId::BOTH.into_iter().for_each(|side| self.brief(side));
    }

    /// As fast as it can, to the end or to `until`, unless a commander fails. `watch` sees the deployment and each tick.
    pub fn play(&mut self, until: Tick, mut watch: impl FnMut(&Game) -> Result<()>) -> Result<()> {
        while self.battle.outcome().is_none() && self.battle.tick() < until {
            self.take_turns();
            self.failures.drain(..).try_for_each(Err)?;
            if self.battle.tick() == Tick(0) {
                watch(self)?;
            }
            self.step();
            watch(self)?;
        }
        self.dismiss_commanders();
        Ok(())
    }

    /// Records from now on. A recording under way goes on.
    pub fn record(&mut self) {
        self.recorder.get_or_insert_with(|| Recorder::start(&self.battle, self.revision == 0));
    }

    pub fn stop_recording(&mut self) {
        self.recorder = None;
    }

    /// What has been recorded up to now, if [`Game::record`] was called.
    pub fn replay(&self) -> Option<Replay> {
        self.recorder.as_ref().map(|recorder| recorder.replay(&self.battle))
    }

    fn dismiss_commanders(&mut self) {
        let (tick, outcome, tallies) = (self.battle.tick(), self.battle.outcome(), self.battle.tallies());
        self.seats
            .iter_mut()
            .flat_map(|seat| &mut seat.commander)
            .for_each(|it| it.dismiss(tick, outcome, tallies));
    }

    fn brief(&mut self, side: SideId) {
        let (tick, events) = (self.battle.tick(), self.battle.events(Viewer::Side(side)));
        self.seats[side].commander.iter_mut().for_each(|it| it.learn(tick, events));
    }

    fn change(&mut self) -> &mut Battle {
        (self.views, self.revision) = (Default::default(), self.revision + 1);
        &mut self.battle
    }
}

fn shared_view(battle: &Battle, views: &[OnceLock<Arc<SideView>>; 2], viewer: Viewer) -> Arc<SideView> {
    let make = || Arc::new(battle.view(viewer));
    if let Viewer::Side(side) = viewer { views[side].get_or_init(make).clone() } else { make() }
}
