//! Gives sides to the AIs and programs that a command line names.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ai::{Ai, Doctrine};
use anyhow::{Result, bail};
use game::{Game, StoredCommander, commander_seed};
use model::{FormationId, SideId};
use scenario::Scenario;
use store::RunIdentity;

use super::bot::{Bot, BotFiles, Conversation};

/// Marks a commander's name as a program's command line.
pub const EXEC: &str = "exec:";

/// A commander whose files have been read, so that it is the same one in every battle of a run.
#[derive(Clone)]
pub struct Appointment {
    name: String,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    BuiltIn,
    Doctrine(PathBuf, Arc<Doctrine>),
    Program(String, Arc<BotFiles>),
}

impl Appointment {
    /// `name` must come from the command line or be a built-in AI's, because it may name a program.
    pub fn read(name: &str) -> Result<Appointment> {
        if let Some(command) = name.strip_prefix(EXEC) {
            let kind = Kind::Program(command.to_owned(), Arc::new(BotFiles::read(command)?));
            return Ok(Appointment { name: name.replace(char::is_control, " "), kind });
        }
        let ai = Ai::named(name, SideId::First, 0)?;
        let kind = match name.split_once(':').zip(ai.doctrine()) {
            Some(((_, file), doctrine)) => Kind::Doctrine(file.into(), Arc::new(doctrine.clone())),
            None => Kind::BuiltIn,
        };
        Ok(Appointment { name: ai.name().to_owned(), kind })
    }

    /// As results show it. A doctrine's ends with a digest of its figures.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn files(&self) -> Vec<PathBuf> {
        match &self.kind {
            Kind::BuiltIn => Vec::new(),
            Kind::Doctrine(path, _) => vec![path.clone()],
            Kind::Program(_, files) => files.paths().collect(),
        }
    }

    /// What its name does not tell.
    pub fn identity(&self) -> RunIdentity {
        if let Kind::Program(_, files) = &self.kind { files.identity() } else { RunIdentity::default() }
    }

    /// A program reads its own files, so all that can be done is to notice an edit.
    pub fn check_unchanged(&self) -> Result<()> {
        if let Kind::Program(_, files) = &self.kind { files.check_unchanged() } else { Ok(()) }
    }

    /// Says so if this is an AI, and the scenario leaves it no platoon to move at the start.
    pub fn idle_note(&self, scenario: &Scenario, side: SideId) -> Option<String> {
        let formations = &scenario.formations;
        let is_bound = |id: FormationId| formations[id].scripted || !formations[id].orders.is_empty();
        let mut platoons = formations
            .ids::<FormationId>()
            .filter(|id| formations[*id].side == side && !formations[*id].units.is_empty());
        let is_ai = !matches!(self.kind, Kind::Program(..)) && self.name != "none";
        (is_ai && platoons.all(|id| scenario.chain_of_command(id).any(is_bound))).then(|| {
            format!(
                "`{}` has nothing to command: every platoon of `{}` has written orders or is scripted. It gets one \
                 when its orders run out, or if it is scripted when a trigger releases it",
                self.name, scenario.setting.sides[side].id
            )
        })
    }
}

pub fn appoint(game: &mut Game, commanders: [Option<Appointment>; 2], bot_timeout: Duration) -> Result<()> {
    for (side, commander) in SideId::BOTH.into_iter().zip(commanders) {
        let Some(Appointment { name, kind }) = commander else {
            if let Some(StoredCommander::Program(_)) = game.seat(side).commander().map(|it| it.stored()) {
                let id = &game.battle().scenario().setting.sides[side].id;
                bail!("a program commanded `{id}`, and a save cannot name one: add --ai {id}=...");
            }
            continue;
        };
        let doctrine = match kind {
            Kind::Program(command, _) => {
                let conversation = Conversation::at_seat(game, side);
                let bot = Bot::start(&command, conversation, game.battle().tick(), bot_timeout)?;
                game.appoint(side, Some(Box::new(bot)));
                continue;
            }
            Kind::Doctrine(_, doctrine) => Some(Doctrine::clone(&doctrine)),
            Kind::BuiltIn => None,
        };
        // Naming the AI that a save already has must not wipe its memory.
        if game.seat(side).commander().is_none_or(|it| name != it.name()) {
            let fresh = Ai::afresh(name, doctrine, side, commander_seed(game.battle().seed(), side));
            game.appoint(side, Some(Box::new(fresh)));
        }
    }
    Ok(())
}
