//! A headless game, in which an outside program may command a side.

use std::time::Duration;

use anyhow::{Result, bail};
use game::{Controller, Game};
use model::SideId;

use super::bot::Bot;

/// Marks a commander's name as a program's command line.
pub const EXEC: &str = "exec:";

/// The name as results show it, once it is known to be a program or a built-in AI.
pub(super) fn proper_name(commander: &str) -> Result<String> {
    if commander.starts_with(EXEC) {
        return Ok(commander.replace(char::is_control, " "));
    }
    Ok(Controller::named(commander, SideId::First, 0)?.name().to_owned())
}

pub struct HeadlessGame {
    pub game: Game,
    pub bots: Vec<Bot>,
}

impl HeadlessGame {
    /// `commanders` must come from the command line, because they may name programs.
    pub fn new(
        mut game: Game,
        commanders: [Option<String>; 2],
        bot_timeout: Duration,
    ) -> Result<HeadlessGame> {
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
                bots.push(Bot::take_seat(command, side, &mut game, bot_timeout)?);
                continue;
            }
            // Naming the AI that a save already has must not wipe its memory.
            let fresh = Controller::named(&commander, side, game.battle().seed())?;
            if fresh.name() != game.controller(side).name() {
                game.set_controller(side, fresh);
            }
        }
        Ok(HeadlessGame { game, bots })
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
