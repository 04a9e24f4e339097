//! A battle with whoever commands each side and, if asked, a recording. The window and every
//! headless command step one of these.

mod controller;
mod seat;
mod summary;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

pub use controller::{BotInbox, Controller, commander_seed};
pub use seat::Seat;
pub use summary::BattleSummary;

use ai::{Ai, UnknownAi};
use model::plan::Goal;
use model::{FormationId, Order, Refusal, SideId, SideView, Viewer};
use nav::cores;
use scenario::{Problems, Scenario};
use sim::Battle;
use store::{Recorder, Replay, Save, StoreError};

pub struct Game {
    battle: Battle,
    seats: [Seat; 2],
    command: Commanders,
    recorder: Option<Recorder>,
    /// Whether the battle is still as its scenario and seed made it.
    untouched: bool,
}

/// What a save holds beside the battle. It is outside the hash, so that the same orders with the
/// AIs switched off give the same battle.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Commanders {
    controllers: [Controller; 2],
    /// Whether the AIs have had their turn in this tick.
    turns_taken: bool,
    /// Whether the AIs remember formations by their seats' ids. In format 1 they had the battle's.
    #[serde(default)]
    seated: bool,
}

/// A game at one moment, to be written on any thread.
pub type Snapshot = Save<Commanders>;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Scenario(#[from] Problems),
    #[error(transparent)]
    Save(#[from] StoreError),
    #[error(transparent)]
    Ai(#[from] UnknownAi),
}

impl Game {
    pub fn new(scenario: Arc<Scenario>, seed: u64, controllers: [Controller; 2]) -> Game {
        let command = Commanders { controllers, turns_taken: false, seated: true };
        let seats = SideId::BOTH.map(|side| Seat::new(&scenario, side));
        Game { battle: Battle::new(scenario, seed), seats, command, recorder: None, untouched: true }
    }

    /// Resumes a save, or starts a scenario with the seed and the AIs that it names.
    pub fn open(name_or_path: &str) -> Result<Game, OpenError> {
        if store::is_stored(Path::new(name_or_path)) {
            return Ok(Game::load(Path::new(name_or_path))?);
        }
        let scenario = Arc::new(scenario::load(name_or_path)?);
        let (seed, controllers) = (scenario.seed, Controller::of_scenario(&scenario, scenario.seed)?);
        Ok(Game::new(scenario, seed, controllers))
    }

    /// Resumes a save, and its recording if it has one.
    pub fn load(path: &Path) -> Result<Game, StoreError> {
        let (battle, mut command, recorder) = Snapshot::resume(path)?;
        let seats = SideId::BOTH.map(|side| Seat::new(battle.scenario(), side));
        if !std::mem::replace(&mut command.seated, true) {
            for (controller, seat) in command.controllers.iter_mut().zip(&seats) {
                controller.ai_mut().into_iter().for_each(|ai| ai.renumber(&|id| seat.side_id(id)));
            }
        }
        Ok(Game { battle, seats, command, recorder, untouched: false })
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    pub fn seat(&self, side: SideId) -> &Seat {
        &self.seats[side]
    }

    /// A side's view is its seat's, with its own ids.
    pub fn view(&self, viewer: Viewer) -> SideView {
        match viewer {
            Viewer::Side(side) => self.seats[side].view(&self.battle),
            Viewer::Observer => self.battle.view(viewer),
        }
    }

    pub fn controller(&self, side: SideId) -> &Controller {
        &self.command.controllers[side]
    }

    pub fn set_controller(&mut self, side: SideId, controller: Controller) {
        self.command.controllers[side] = controller;
    }

    /// The side that a person commands, if any.
    pub fn player(&self) -> Option<SideId> {
        SideId::BOTH.into_iter().find(|side| matches!(self.controller(*side), Controller::Player { .. }))
    }

    /// The side's AI, or the player's assistant.
    pub fn ai(&self, side: SideId) -> Option<&Ai> {
        self.command.controllers[side].ai()
    }

    pub fn ai_mut(&mut self, side: SideId) -> Option<&mut Ai> {
        self.command.controllers[side].ai_mut()
    }

    /// Hands one of a side's formations to its assistant, or with no goal takes it back.
    pub fn delegate(&mut self, side: SideId, formation: FormationId, goal: Option<Goal>) {
        let map = &self.battle.scenario().setting.map;
        let is_sound = self.seats[side].battle_id(formation).is_some()
            && goal.is_none_or(|goal| map.contains(goal.place()));
        match (self.ai_mut(side).filter(|_| is_sound), goal) {
            (Some(assistant), Some(goal)) => assistant.delegate(formation, goal),
            (Some(assistant), None) => assistant.take_back(formation),
            (None, _) => {}
        }
    }

    /// What a side has handed to its assistant.
    pub fn delegated(&self, side: SideId) -> Vec<(FormationId, Goal)> {
        let formations = (0..).map(FormationId).take(self.seats[side].counts().formations);
        formations.filter_map(|id| Some((id, self.ai(side)?.goal_of(id)?))).collect()
    }

    /// An order with the ids of the side's [`Game::view`].
    pub fn order_from_seat(&mut self, side: SideId, order: Order) -> Result<(), Refusal> {
        self.order(side, self.seats[side].order(order)?)
    }

    /// An order with the battle's own ids.
    pub fn order(&mut self, side: SideId, order: Order) -> Result<(), Refusal> {
        self.untouched = false;
        let Some(recorder) = &mut self.recorder else { return self.battle.order(side, order) };
        self.battle.order(side, order.clone())?;
        recorder.note_order(self.battle.tick(), side, order);
        Ok(())
    }

    /// Lets the AIs give this tick's orders, unless they already have. [`Game::step`] does it too:
    /// call this to see their deployment before the first tick.
    pub fn take_turns(&mut self) {
        if self.battle.outcome().is_some() || std::mem::replace(&mut self.command.turns_taken, true) {
            return;
        }
        let (battle, seats) = (&self.battle, &self.seats);
        let [first, second] = self
            .command
            .controllers
            .each_mut()
            .map(|controller| controller.ai_mut().filter(|ai| ai.wants_turn(battle.tick())));
        let think = |ai: Option<&mut Ai>, side: SideId| {
            ai.map_or_else(Vec::new, |ai| ai.think(&seats[side].view(battle)))
        };
        // Neither sees what the other orders, so they can think at the same time.
        let busy = first.is_some() && second.is_some();
        let orders = cores::both(busy, || think(first, SideId::First), || think(second, SideId::Second));
        for (side, orders) in SideId::BOTH.into_iter().zip(orders) {
            // A refused order changes nothing, and the AI sees as much in its next view.
            orders.into_iter().for_each(|order| _ = self.order_from_seat(side, order));
        }
    }

    /// One second of battle. It does nothing once the battle is over.
    pub fn step(&mut self) {
        if self.battle.outcome().is_some() {
            return;
        }
        self.take_turns();
        if let Some(recorder) = &mut self.recorder {
            recorder.film(&self.battle);
        }
        self.battle.step();
        (self.command.turns_taken, self.untouched) = (false, false);
    }

    /// Records from now on. A recording under way goes on.
    pub fn record(&mut self) {
        self.recorder.get_or_insert_with(|| Recorder::start(&self.battle, self.untouched));
    }

    pub fn stop_recording(&mut self) {
        self.recorder = None;
    }

    /// What has been recorded up to now, if [`Game::record`] was called.
    pub fn replay(&self) -> Option<Replay> {
        self.recorder.as_ref().map(|recorder| recorder.replay(&self.battle))
    }

    /// The quick half of a save. The slow half is [`Snapshot::write`].
    pub fn snapshot(&self) -> Snapshot {
        Save::of(&self.battle, self.command.clone(), self.recorder.clone())
    }

    pub fn save(&self, path: &Path) -> Result<(), StoreError> {
        self.snapshot().write(path)
    }
}
