//! A headless game, in which an outside program may command a side.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, bail};

use super::bot::Bot;
use crate::game::{Controller, Game};
use crate::scenario::{Setting, SideId};

/// Marks a commander's name as a program's command line.
const EXEC: &str = "exec:";

/// The options that say who commands.
#[derive(clap::Args)]
pub struct Staffing {
    /// Give a side to an AI (none, baseline, commander...) or to a program (exec:COMMAND)
    #[arg(long = "ai", value_name = "SIDE=NAME")]
    appointments: Vec<Appointment>,
    /// How long a program may take over one turn
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    bot_timeout: u32,
}

#[derive(Clone)]
struct Appointment {
    side: String,
    commander: String,
}

impl FromStr for Appointment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (side, commander) = text.split_once('=').ok_or("write it as SIDE=NAME, such as red=baseline")?;
        Ok(Appointment { side: side.trim().to_owned(), commander: commander.trim().to_owned() })
    }
}

impl Staffing {
    /// The commander named for each side, if any.
    pub fn commanders(&self, setting: &Setting) -> Result<[Option<String>; 2]> {
        let mut commanders = [None, None];
        for Appointment { side, commander } in &self.appointments {
            commanders[setting.side_id(side)?] = Some(commander.clone());
        }
        Ok(commanders)
    }

    pub fn bot_timeout(&self) -> Duration {
        Duration::from_secs(self.bot_timeout.into())
    }
}

/// The name as results show it, once it is known to be a program or a built-in AI.
pub(super) fn proper_name(commander: &str) -> Result<String> {
    if commander.starts_with(EXEC) {
        return Ok(commander.replace(char::is_control, " "));
    }
    Ok(Controller::named(commander, SideId::First, 0)?.name().to_owned())
}

pub struct Bout {
    pub game: Game,
    bots: Vec<Bot>,
}

impl Bout {
    /// `commanders` must come from the command line, because they may name programs.
    pub fn new(mut game: Game, commanders: [Option<String>; 2], bot_timeout: Duration) -> Result<Bout> {
        let mut bots = Vec::new();
        for (side, commander) in SideId::BOTH.into_iter().zip(commanders) {
            let Some(commander) = commander else {
                if let Controller::Program(_) = game.controller(side) {
                    let id = &game.battle().scenario().setting.sides[side].id;
                    bail!("a program commanded `{id}`, and a save cannot name one: add --ai {id}=...");
                }
                continue;
            };
            if let Some(command) = commander.strip_prefix(EXEC) {
                bots.push(Bot::start(command, side, &mut game, bot_timeout)?);
                continue;
            }
            // Naming the AI that a save already has must not wipe its memory.
            let fresh = Controller::named(&commander, side, game.battle().seed())?;
            if fresh.name() != game.controller(side).name() {
                game.set_controller(side, fresh);
            }
        }
        Ok(Bout { game, bots })
    }

    /// Lets every commander give this tick's orders. Call it once before each [`Game::step`].
    pub fn take_turns(&mut self) -> Result<()> {
        self.game.take_turns();
        self.bots.iter_mut().try_for_each(|bot| bot.attend(&mut self.game))
    }

    /// Tells the programs how the battle stands, and lets them end.
    pub fn finish(mut self) -> Game {
        self.bots.into_iter().for_each(|bot| bot.dismiss(&mut self.game));
        self.game
    }
}
