//! Battles for Python. A side is seen and commanded through the bot protocol, so an agent knows just what a bot does.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};
use game::{BotInbox, Commander, Game, Seat, StoredCommander};
use lab::Conversation;
use model::{Event, Order, Refusal, SideId, SideView, Tick, Viewer};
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
}

/// It gives the orders that Python has left for each tick.
struct Agent {
    conversation: Conversation,
    /// All are kept, because fighting them again is cheaper than recording every episode.
    orders: BTreeMap<Tick, Vec<Order>>,
}

impl Commander for Agent {
    fn learn(&mut self, tick: Tick, events: &[Event]) {
        self.conversation.learn(tick, events);
    }

    fn wants_turn(&self, tick: Tick) -> bool {
        self.orders.contains_key(&tick)
    }

    fn think(&mut self, view: &SideView) -> Result<Vec<Order>> {
        Ok(self.orders[&view.tick].clone())
    }

    fn hear(&mut self, answers: &[Result<(), Refusal>]) {
        self.conversation.hear(answers);
    }

    fn stored(&self) -> StoredCommander {
        StoredCommander::Program(BotInbox::default())
    }
}

impl Episode {
    fn start(scenario: &Arc<scenario::Scenario>, seed: u64, ais: [Option<String>; 2]) -> Result<Episode> {
        let seat = |side: SideId| {
            ais[side].as_ref().map_or(Ok(Seat::person(side)), |it| Seat::named(it, side, seed))
        };
        let mut game = Game::new(scenario.clone(), seed, [seat(SideId::First)?, seat(SideId::Second)?]);
        for side in SideId::BOTH.into_iter().filter(|side| ais[*side].is_none()) {
            let agent = Agent { conversation: Conversation::at_seat(&game, side), orders: BTreeMap::new() };
            game.appoint(side, Some(Box::new(agent)));
        }
        Ok(Episode { game, ais })
    }

    fn seat(&mut self, side: usize) -> Result<(&mut Agent, Arc<SideView>)> {
        let side = *SideId::BOTH.get(side).context("there is no such side")?;
        let view = self.game.view(Viewer::Side(side));
        Ok((self.game.commander_as(side).context("no agent commands that side")?, view))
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
        let episode = Episode::start(&scenario.get().scenario, seed, ais).map_err(value_error)?;
        Ok(Battle { scenario, episode: Mutex::new(episode) })
    }

    fn start(&self, python: Python, side: usize) -> PyResult<String> {
        self.with(python, |episode| Ok(episode.seat(side)?.0.conversation.start().to_string()))
    }

    fn turn(&self, python: Python, side: usize) -> PyResult<String> {
        self.with(python, |episode| {
            let (agent, view) = episode.seat(side)?;
            Ok(agent.conversation.turn(&view).to_string())
        })
    }

    /// Takes a bot's reply. Questions get their answers, and orders get nothing.
    fn reply(&self, python: Python, side: usize, line: &str) -> PyResult<Option<String>> {
        self.with(python, |episode| {
            let (agent, view) = episode.seat(side)?;
            match agent.conversation.read(line.as_bytes(), &view)? {
                Ok(orders) => agent.orders.insert(view.tick, orders),
                Err(answers) => return Ok(Some(answers.to_string())),
            };
            Ok(None)
        })
    }

    /// Returns whether the battle is over.
    fn advance(&self, python: Python, seconds: u32) -> PyResult<bool> {
        self.with(python, |episode| {
            episode.game.play(episode.game.battle().tick() + seconds, |_| Ok(()))?;
            Ok(episode.game.battle().outcome().is_some())
        })
    }

    fn end(&self, python: Python, side: usize) -> PyResult<String> {
        self.with(python, |episode| {
            let tallies = episode.game.battle().tallies();
            let (agent, view) = episode.seat(side)?;
            Ok(agent.conversation.end(view.tick, view.outcome, tallies).to_string())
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
            let view = episode.game.view(viewer);
            canvas.situation(&view.setting, &view);
            Ok((canvas.width(), canvas.height(), canvas.rgba().to_vec()))
        })
    }

    fn write_replay(&self, python: Python, path: PathBuf) -> PyResult<()> {
        let replay = self.with(python, |Episode { game, ais }| {
            let mut again = Episode::start(game.battle().scenario(), game.battle().seed(), ais.clone())?.game;
            for side in SideId::BOTH {
                if let Some((agent, copy)) =
                    game.commander_as::<Agent>(side).zip(again.commander_as::<Agent>(side))
                {
                    copy.orders = agent.orders.clone();
                }
            }
            again.record();
            again.play(game.battle().tick(), |_| Ok(()))?;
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
