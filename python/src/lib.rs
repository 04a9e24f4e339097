//! Battles for Python. A side is seen and commanded through the bot protocol, so an agent knows just what a bot does.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};
use game::{Controller, Game};
use lab::Conversation;
use model::{Order, SideId, Tick, Viewer};
use picture::Canvas;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

/// Along a picture's longer side.
const PICTURE_PIXELS: f32 = 768.0;

fn value_error(error: impl Into<anyhow::Error>) -> PyErr {
    PyValueError::new_err(format!("{:#}", error.into()))
}

#[pyclass(frozen)]
struct Scenario {
    scenario: Arc<scenario::Scenario>,
    ground: OnceLock<Canvas>,
}

#[pymethods]
impl Scenario {
    #[new]
    fn new(name_or_path: &str) -> PyResult<Scenario> {
        if store::is_stored(name_or_path.as_ref()) {
            let cause = format!("{name_or_path}: an environment takes a scenario, not a save or a replay");
            return Err(PyValueError::new_err(cause));
        }
        Ok(Scenario {
            scenario: Arc::new(scenario::load(name_or_path).map_err(value_error)?),
            ground: OnceLock::new(),
        })
    }

    #[getter]
    fn sides(&self) -> Vec<String> {
        self.scenario.setting.sides.iter().map(|side| side.id.clone()).collect()
    }

    /// The place of the side with this id.
    fn side(&self, id: &str) -> PyResult<usize> {
        Ok(self.scenario.setting.side_id(id).map_err(value_error)? as usize)
    }
}

#[pyclass(frozen)]
struct Battle {
    scenario: Py<Scenario>,
    episode: Mutex<Episode>,
}

struct Episode {
    game: Game,
    /// None for a side that an agent commands.
    ais: [Option<String>; 2],
    conversations: [Option<Conversation>; 2],
    /// All that the agents have ordered. Fighting these again is cheaper than recording every episode.
    orders: Vec<(Tick, SideId, Order)>,
}

impl Episode {
    fn start(scenario: &Arc<scenario::Scenario>, seed: u64, ais: &[Option<String>; 2]) -> Result<Game> {
        let controller = |side: SideId| match &ais[side] {
            Some(name) => Controller::named(name, side, seed),
            None => Ok(Controller::Program(Default::default())),
        };
        Ok(Game::new(scenario.clone(), seed, [controller(SideId::First)?, controller(SideId::Second)?]))
    }

    fn seat(&mut self, side: usize) -> Result<(SideId, &mut Game, &mut Conversation)> {
        let conversation = self.conversations.get_mut(side).and_then(Option::as_mut);
        let conversation = conversation.context("no agent commands that side")?;
        Ok((SideId::BOTH[side], &mut self.game, conversation))
    }

    fn learn(&mut self) {
        self.conversations.iter_mut().flatten().for_each(|conversation| conversation.learn_from(&self.game));
    }
}

impl Battle {
    /// Other Python threads run meanwhile. The battle starts no thread of its own that a fork would lose.
    fn with<T: Send>(
        &self,
        python: Python,
        work: impl FnOnce(&mut Episode) -> Result<T> + Send,
    ) -> PyResult<T> {
        let done = python.detach(|| {
            nav::cores::keep_work_on_this_thread();
            work(&mut *self.episode.lock().ok().context("this battle has crashed")?)
        });
        done.map_err(value_error)
    }
}

#[pymethods]
impl Battle {
    #[new]
    fn new(scenario: Py<Scenario>, seed: u64, ais: [Option<String>; 2]) -> PyResult<Battle> {
        nav::cores::keep_work_on_this_thread();
        let game = Episode::start(&scenario.get().scenario, seed, &ais).map_err(value_error)?;
        let conversations =
            SideId::BOTH.map(|side| ais[side].is_none().then(|| Conversation::at_seat(&game, side)));
        let mut episode = Episode { game, ais, conversations, orders: Vec::new() };
        episode.learn();
        Ok(Battle { scenario, episode: Mutex::new(episode) })
    }

    fn start(&self, python: Python, side: usize) -> PyResult<String> {
        self.with(python, |episode| Ok(episode.seat(side)?.2.start().to_string()))
    }

    fn turn(&self, python: Python, side: usize) -> PyResult<String> {
        self.with(python, |episode| {
            let (side, game, conversation) = episode.seat(side)?;
            Ok(conversation.turn(&game.view(Viewer::Side(side))).to_string())
        })
    }

    /// Takes a bot's reply. Questions get their answers, and orders get nothing.
    fn reply(&self, python: Python, side: usize, line: &str) -> PyResult<Option<String>> {
        self.with(python, |episode| {
            episode.game.take_turns();
            let (side, game, conversation) = episode.seat(side)?;
            let orders = match conversation.read(line.as_bytes(), &game.view(Viewer::Side(side)))? {
                Ok(orders) => orders,
                Err(answers) => return Ok(Some(answers.to_string())),
            };
            conversation
                .hear(&Vec::from_iter(orders.iter().map(|it| game.order_from_seat(side, it.clone()))));
            let tick = game.battle().tick();
            episode.orders.extend(orders.into_iter().map(|order| (tick, side, order)));
            Ok(None)
        })
    }

    /// Returns whether the battle is over.
    fn advance(&self, python: Python, seconds: u32) -> PyResult<bool> {
        self.with(python, |episode| {
            for _ in 0..seconds {
                if episode.game.battle().outcome().is_some() {
                    break;
                }
                episode.game.step();
                episode.learn();
            }
            Ok(episode.game.battle().outcome().is_some())
        })
    }

    fn end(&self, python: Python, side: usize) -> PyResult<String> {
        self.with(python, |episode| {
            let (_, game, conversation) = episode.seat(side)?;
            let battle = game.battle();
            Ok(conversation.end(battle.tick(), battle.outcome(), battle.tallies()).to_string())
        })
    }

    /// Its width, height and RGBA rows: as one side knows the battle, or with none as it is.
    fn picture(&self, python: Python, side: Option<usize>) -> PyResult<(u32, u32, Vec<u8>)> {
        let Scenario { scenario, ground } = self.scenario.get();
        self.with(python, |episode| {
            let viewer =
                side.and_then(|side| SideId::BOTH.get(side)).map_or(Viewer::Observer, |it| Viewer::Side(*it));
            let mut canvas =
                ground.get_or_init(|| Canvas::ground_of(&scenario.setting, PICTURE_PIXELS)).clone();
            canvas.situation(&scenario.setting, &episode.game.battle().situation(viewer));
            Ok((canvas.width(), canvas.height(), canvas.rgba().to_vec()))
        })
    }

    fn write_replay(&self, python: Python, path: PathBuf) -> PyResult<()> {
        let replay = self.with(python, |Episode { game, ais, orders, .. }| {
            let mut again = Episode::start(game.battle().scenario(), game.battle().seed(), ais)?;
            again.record();
            let play_until = |again: &mut Game, tick: Tick| {
                (again.battle().tick().0..tick.0).for_each(|_| again.step());
            };
            for (tick, side, order) in orders.iter() {
                play_until(&mut again, *tick);
                again.take_turns();
                // One that was refused is refused again.
                _ = again.order_from_seat(*side, order.clone());
            }
            play_until(&mut again, game.battle().tick());
            again.replay().context("it was not recorded")
        })?;
        replay.write(&path).map_err(|error| PyOSError::new_err(error.to_string()))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Battle, Scenario};
}
