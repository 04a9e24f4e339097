//! The options that say who commands each side.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::Result;
use game::Game;
use lab::Appointment;
use model::{Setting, SideId, id_key};
use scenario::Scenario;
use store::RunIdentity;

use super::say;

#[derive(clap::Args)]
pub struct CommanderOptions {
    /// Give a side to an AI (none, baseline, commander...) or to a program (exec:COMMAND)
    #[arg(long = "ai", value_name = "SIDE=NAME")]
    calls: Vec<Call>,
    /// How long a program may take over one turn
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    bot_timeout: u32,
}

#[derive(Clone)]
struct Call {
    side: String,
    commander: String,
}

impl FromStr for Call {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (side, commander) = text.split_once('=').ok_or("write it as SIDE=NAME, such as red=baseline")?;
        Ok(Call { side: side.trim().to_owned(), commander: commander.trim().to_owned() })
    }
}

/// Those that the options name, each with its side's id.
pub struct Commanders {
    named: Vec<(String, Appointment)>,
    pub bot_timeout: Duration,
}

impl CommanderOptions {
    pub fn read(&self) -> Result<Commanders> {
        let named = self.calls.iter().map(|it| Ok((it.side.clone(), Appointment::read(&it.commander)?)));
        let bot_timeout = Duration::from_secs(self.bot_timeout.into());
        Ok(Commanders { named: named.collect::<Result<_>>()?, bot_timeout })
    }
}

impl Commanders {
    /// The one named for each side, if any.
    pub fn of_sides(&self, setting: &Setting) -> Result<[Option<Appointment>; 2]> {
        let mut commanders = [None, None];
        for (side, commander) in &self.named {
            commanders[setting.side_id(side)?] = Some(commander.clone());
        }
        Ok(commanders)
    }

    pub fn appoint(&self, game: &mut Game) -> Result<()> {
        lab::appoint(game, self.of_sides(&game.battle().scenario().setting)?, self.bot_timeout)
    }

    /// Tells of each AI that this scenario leaves with nothing to do.
    pub fn note_the_idle(&self, scenario: &Scenario) -> Result<()> {
        for (side, commander) in SideId::BOTH.into_iter().zip(self.of_sides(&scenario.setting)?) {
            commander.and_then(|it| it.idle_note(scenario, side)).inspect(|note| say!("note: {note}"));
        }
        Ok(())
    }

    pub fn has_program(&self) -> bool {
        self.named.iter().any(|(_, commander)| commander.name().starts_with(lab::EXEC))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.named.iter().flat_map(|(_, commander)| commander.files()).collect()
    }

    pub fn identity(&self) -> RunIdentity {
        self.named.iter().fold(RunIdentity::default(), |all, (side, commander)| {
            all.with_value(format!("the commander of {}", id_key(side)), commander.name())
                .and(&commander.identity())
        })
    }

    pub fn check_unchanged(&self) -> Result<()> {
        self.named.iter().try_for_each(|(_, commander)| commander.check_unchanged())
    }
}
