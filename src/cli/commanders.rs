//! The options that say who commands each side.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::Result;
use model::Setting;

#[derive(clap::Args)]
pub struct CommanderOptions {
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

impl CommanderOptions {
    /// The commander named for each side, if any.
    pub fn commanders(&self, setting: &Setting) -> Result<[Option<String>; 2]> {
        let mut commanders = [None, None];
        for Appointment { side, commander } in &self.appointments {
            commanders[setting.side_id(side)?] = Some(commander.clone());
        }
        Ok(commanders)
    }

    /// Those that the commanders may be read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.appointments.iter().flat_map(|appointment| files_of(&appointment.commander)).collect()
    }

    pub fn bot_timeout(&self) -> Duration {
        Duration::from_secs(self.bot_timeout.into())
    }
}

/// Whatever in a commander's name may be a file: a doctrine, or a word of a program's command line.
fn files_of(commander: &str) -> Vec<PathBuf> {
    let names = match commander.split_once(':') {
        Some(("exec", command)) => lab::split_command(command).unwrap_or_default(),
        Some((_, doctrine)) => vec![doctrine.to_owned()],
        None => Vec::new(),
    };
    names.into_iter().map(PathBuf::from).collect()
}
