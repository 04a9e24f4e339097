//! The command line: one file a command.

mod play;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A real-time tactical wargame. With no command it opens the main menu.
#[derive(Parser)]
#[command(name = "defilade", version)]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scenario, or go on from a save
    Play(play::Args),
}

pub fn main() -> ExitCode {
    match dispatch(Call::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(command: Option<Command>) -> anyhow::Result<()> {
    match command {
        Some(command) => match command {
            Command::Play(args) => play::run(args),
        },
        None => play::menu(),
    }
}
