//! An outside program in command of a side, in step with the battle. It is told only what the side knows.

mod briefing;
mod conversation;
mod files;
#[cfg(unix)]
mod interrupts;
mod program;
mod questions;
mod reply;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Context, Result};
use game::{Commander, StoredCommander};
use model::{Event, Order, Outcome, Refusal, SideView, Tally, Tick};

pub use self::conversation::Conversation;
pub use self::files::BotFiles;
use self::program::Program;
use self::program::split_command;

/// Battle time from one turn to the next.
const TURN_SECONDS: u32 = 5;

pub struct Bot {
    program: Program,
    command: String,
    conversation: Conversation,
    next_turn: Tick,
}

impl Bot {
    pub fn start(command: &str, conversation: Conversation, now: Tick, timeout: Duration) -> Result<Bot> {
        let side = conversation.names.side(conversation.side);
        let program = Program::start(command, timeout);
        let program = program.with_context(|| format!("cannot start {side}'s bot `{command}` (a script needs its interpreter, as in `exec:python3 bot.py`)"))?;
        program.send(&conversation.start());
        let next_turn = Tick(now.0.next_multiple_of(TURN_SECONDS));
        Ok(Bot { program, command: command.to_owned(), conversation, next_turn })
    }
}

impl Commander for Bot {
    fn learn(&mut self, tick: Tick, events: &[Event]) {
        self.conversation.learn(tick, events);
    }

    fn wants_turn(&self, tick: Tick) -> bool {
        tick >= self.next_turn
    }

    /// Waits for the bot's orders.
    fn think(&mut self, view: &SideView) -> Result<Vec<Order>> {
        self.next_turn = Tick((view.tick.0 + 1).next_multiple_of(TURN_SECONDS));
        let mut converse = || {
            let mut message = self.conversation.turn(view);
            loop {
                self.program.send(&message);
                match self.conversation.read(&self.program.receive()?, view)? {
                    Ok(orders) => return anyhow::Ok(orders),
                    Err(answers) => message = answers,
                }
            }
        };
        converse().with_context(|| {
            let side = self.conversation.names.side(self.conversation.side);
            format!("{side}'s bot `{}` failed at {}", self.command, view.tick)
        })
    }

    fn hear(&mut self, answers: &[Result<(), Refusal>]) {
        self.conversation.hear(answers);
    }

    fn dismiss(&mut self, tick: Tick, outcome: Option<Outcome>, tallies: [Tally; 2]) {
        self.program.send(&self.conversation.end(tick, outcome, tallies));
        self.program.await_exit();
    }

    fn stored(&self) -> StoredCommander {
        StoredCommander::Program(self.conversation.inbox.clone())
    }
}
