//! An outside program in command of a side, in step with the battle. It is told only what the side knows.

mod briefing;
mod conversation;
mod program;
mod questions;
mod reply;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Context, Result};
use game::{BotInbox, Controller, Game};
use model::{Order, Outcome, SideId, SideView, Tally, Tick, Viewer};

pub use self::conversation::Conversation;
use self::program::Program;
pub use self::program::split_command;

/// Battle time from one turn to the next.
const TURN_SECONDS: u32 = 5;

pub struct Bot {
    program: Program,
    command: String,
    pub conversation: Conversation,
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

    /// In a battle in this process.
    pub fn take_seat(command: &str, side: SideId, game: &mut Game, timeout: Duration) -> Result<Bot> {
        let mut conversation = Conversation::at_seat(game, side);
        if let Controller::Program(saved) = game.controller(side) {
            conversation.inbox = saved.clone();
        }
        let bot = Bot::start(command, conversation, game.battle().tick(), timeout)?;
        game.set_controller(side, Controller::Program(BotInbox::default()));
        Ok(bot)
    }

    pub fn side(&self) -> SideId {
        self.conversation.side
    }

    pub fn wants_turn(&self, tick: Tick) -> bool {
        tick >= self.next_turn
    }

    /// Waits for the bot's orders.
    pub fn think(&mut self, view: &SideView) -> Result<Vec<Order>> {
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
            let side = self.conversation.names.side(self.side());
            format!("{side}'s bot `{}` failed at {}", self.command, view.tick)
        })
    }

    /// Call it once a tick.
    pub fn attend(&mut self, game: &mut Game) -> Result<()> {
        let side = self.side();
        self.conversation.learn_from(game);
        if self.wants_turn(game.battle().tick()) {
            let orders = self.think(&game.view(Viewer::Side(side)))?;
            let answers: Vec<_> = orders.into_iter().map(|order| game.order_from_seat(side, order)).collect();
            self.conversation.hear(&answers);
        }
        Ok(())
    }

    /// Returns what it has not been told.
    pub fn end(self, tick: Tick, outcome: Option<Outcome>, tallies: [Tally; 2]) -> BotInbox {
        self.program.send(&self.conversation.end(tick, outcome, tallies));
        self.program.close();
        self.conversation.inbox
    }

    /// What it has not been told stays with the game, to be saved.
    pub fn dismiss(self, game: &mut Game) {
        let (side, battle) = (self.side(), game.battle());
        let inbox = self.end(battle.tick(), battle.outcome(), battle.tallies());
        game.set_controller(side, Controller::Program(inbox));
    }
}
