//! The bot protocol for one side, with no program in it: views become messages, and replies become orders.

use anyhow::{Result, ensure};
use game::{BotInbox, Game, StoredCommander, commander_seed};
use model::{Event, Order, Outcome, Refusal, SideId, SideView, Tally, Tick, Viewer};
use serde_json::{Value, json};

use super::briefing;
use super::reply::{self, Reply};
use crate::names::IdNames;

/// In one turn, however many lines they come in.
const MAX_QUESTIONS: usize = 1000;

pub struct Conversation {
    pub(super) names: IdNames,
    pub(super) side: SideId,
    seed: u64,
    pub inbox: BotInbox,
    /// The last orders as they were written, until they are answered.
    unanswered: Vec<Value>,
    asked: usize,
}

impl Conversation {
    /// `support` has the ids of the side's guns off the map, and `seed` is the bot's own.
    pub fn new(view: &SideView, side: SideId, support: Vec<String>, seed: u64) -> Conversation {
        let names = IdNames::of_seat(view, side, support);
        Conversation { names, side, seed, inbox: BotInbox::default(), unanswered: Vec::new(), asked: 0 }
    }

    /// It goes on from what a program in that seat had yet to be told.
    pub fn at_seat(game: &Game, side: SideId) -> Conversation {
        let support = game.battle().scenario().support.of(side).iter().map(|it| it.id.clone()).collect();
        let seed = commander_seed(game.battle().seed(), side);
        let mut conversation = Conversation::new(&game.view(Viewer::Side(side)), side, support, seed);
        if let Some(StoredCommander::Program(inbox)) = game.seat(side).commander().map(|it| it.stored()) {
            conversation.inbox = inbox;
        }
        conversation
    }

    pub fn start(&self) -> Value {
        briefing::start(&self.names, self.side, self.seed)
    }

    pub fn learn(&mut self, tick: Tick, events: &[Event]) {
        if self.inbox.learnt.replace(tick) != Some(tick) {
            self.inbox.events.extend(events.iter().map(|event| self.names.event(tick, event)));
        }
    }

    pub fn turn(&mut self, view: &SideView) -> Value {
        let mut turn = briefing::turn(&self.names, view);
        turn["events"] = std::mem::take(&mut self.inbox.events).into();
        turn["refused"] = std::mem::take(&mut self.inbox.refused).into();
        self.asked = 0;
        turn
    }

    /// The bot's orders, or else the answers to its questions, after which it has the word again.
    pub fn read(&mut self, line: &[u8], view: &SideView) -> Result<Result<Vec<Order>, Value>> {
        match reply::read(line, &self.names, self.side)? {
            Reply::Questions(questions) => {
                self.asked += questions.len().max(1);
                ensure!(self.asked <= MAX_QUESTIONS, "it asked over {MAX_QUESTIONS} questions in one turn");
                let answers = Value::from_iter(
                    questions.iter().map(|question| question.answer(view, &self.names, self.side)),
                );
                Ok(Err(json!({ "message": "answers", "answers": answers })))
            }
            Reply::Orders(read) => {
                let mut orders = Vec::new();
                self.unanswered.clear();
                for (written, order) in read {
                    match order {
                        Ok(order) => {
                            orders.push(order);
                            self.unanswered.push(written);
                        }
                        Err(reason) => self.refuse(written, reason),
                    }
                }
                Ok(Ok(orders))
            }
        }
    }

    /// One for each of the orders last read.
    pub fn hear(&mut self, answers: &[Result<(), Refusal>]) {
        for (written, answer) in std::mem::take(&mut self.unanswered).into_iter().zip(answers) {
            if let Err(refusal) = answer {
                self.refuse(written, refusal.to_string());
            }
        }
    }

    pub fn end(&self, tick: Tick, outcome: Option<Outcome>, tallies: [Tally; 2]) -> Value {
        briefing::end(&self.names, tick, outcome, tallies)
    }

    fn refuse(&mut self, written: Value, reason: String) {
        self.inbox.refused.push(json!({ "order": written, "reason": reason }));
    }
}
