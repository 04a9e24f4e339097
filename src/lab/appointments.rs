//! Gives sides to the AIs and programs that a command line names.

use std::time::Duration;

use ai::Ai;
use anyhow::{Result, bail};
use game::{Game, StoredCommander, commander_seed};
use model::SideId;

use super::bot::{Bot, Conversation};

/// Marks a commander's name as a program's command line.
pub const EXEC: &str = "exec:";

/// The name as results show it, once it is known to be a program or a built-in AI.
pub(super) fn proper_name(commander: &str) -> Result<String> {
    if commander.starts_with(EXEC) {
        return Ok(commander.replace(char::is_control, " "));
    }
    Ok(Ai::named(commander, SideId::First, 0)?.name().to_owned())
}

/// `commanders` must come from the command line, because they may name programs.
pub fn appoint(game: &mut Game, commanders: [Option<String>; 2], bot_timeout: Duration) -> Result<()> {
    for (side, name) in SideId::BOTH.into_iter().zip(commanders) {
        let Some(name) = name else {
            if let StoredCommander::Program(_) = game.seat(side).commander().stored() {
                let id = &game.battle().scenario().setting.sides[side].id;
                bail!("a program commanded `{id}`, and a save cannot name one: add --ai {id}=...");
            }
            continue;
        };
        if let Some(command) = name.strip_prefix(EXEC) {
            let bot =
                Bot::start(command, Conversation::at_seat(game, side), game.battle().tick(), bot_timeout)?;
            game.appoint(side, Some(Box::new(bot)));
            continue;
        }
        // Naming the AI that a save already has must not wipe its memory.
        let fresh = Ai::named(&name, side, commander_seed(game.battle().seed(), side))?;
        if fresh.name() != game.seat(side).commander().name() {
            game.appoint(side, Some(Box::new(fresh)));
        }
    }
    Ok(())
}
