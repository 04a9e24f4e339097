//! The command line: one file a command.

mod batch;
mod campaign;
mod check;
mod choices;
mod commanders;
#[cfg(all(windows, feature = "gui"))]
mod console;
mod edit;
mod generate;
mod import;
mod join;
mod laydown;
mod list;
mod outputs;
mod play;
mod progress;
mod replay;
mod report;
mod route;
mod run;
mod serve;
mod sight;
mod tune;
mod vary;

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;

use clap::{Parser, Subcommand};

/// A real-time tactical wargame. With no command it opens the main menu.
#[derive(Parser)]
#[command(name = "defilade", version)]
struct Call {
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Play a scenario or a campaign, or go on from a save
    Play(play::Args),
    /// Make or change a scenario or a campaign in the editor
    Edit(edit::Args),
    /// List the shipped scenarios and your own
    List,
    /// Report every problem in scenarios and campaigns
    Check(check::Args),
    /// Make a new map with a battle on it
    Generate(generate::Args),
    /// Fight a battle with no window
    Run(run::Args),
    /// Fight a campaign to its end with no window
    Campaign(campaign::Args),
    /// Host a battle for two players or programs, with no window
    Serve(serve::Args),
    /// Take a seat in a battle that another machine hosts
    Join(join::Args),
    /// Find a route, or compare the searches that find one
    Route(route::Args),
    /// Draw what can be seen from a cell
    Sight(sight::Args),
    /// Watch a recorded battle, draw a moment of it, or verify it
    Replay(replay::Args),
    /// Make a map and a battle from height files and OpenStreetMap data
    Import(import::Args),
    /// Fight scenarios over a range of seeds, into a CSV file
    Batch(batch::Args),
    /// Sum up batches as win rates and losses
    Report(report::Args),
    /// Evolve the commander's doctrine over generated battles
    Tune(tune::Args),
}

/// Options that do not go together, in a way that clap cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stderr(), $($words)*).ok();
    }};
}
use say;

pub fn main() -> ExitCode {
    store::fault_log::log_panics();
    let done = match Call::try_parse() {
        Ok(call) => dispatch(call.command),
        Err(wrong_call) if wrong_call.use_stderr() => wrong_call.exit(),
        Err(help) => help.print().map_err(Into::into),
    };
    match done.and_then(|()| Ok(io::stdout().flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has had enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            say!("error: {error:#}");
            ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
        }
    }
}

fn dispatch(command: Option<CliCommand>) -> anyhow::Result<()> {
    let Some(command) = command else { return play::menu() };
    match command {
        CliCommand::Play(args) => play::run(args),
        CliCommand::Edit(args) => edit::run(args),
        CliCommand::List => list::run(),
        CliCommand::Check(args) => check::run(args),
        CliCommand::Generate(args) => generate::run(args),
        CliCommand::Run(args) => run::run(args),
        CliCommand::Campaign(args) => campaign::run(args),
        CliCommand::Serve(args) => serve::run(args),
        CliCommand::Join(args) => join::run(args),
        CliCommand::Route(args) => route::run(args),
        CliCommand::Sight(args) => sight::run(args),
        CliCommand::Replay(args) => replay::run(args),
        CliCommand::Import(args) => import::run(args),
        CliCommand::Batch(args) => batch::run(args),
        CliCommand::Report(args) => report::run(args),
        CliCommand::Tune(args) => tune::run(args),
    }
}

#[cfg(feature = "gui")]
fn open_window(start: app::Start) -> anyhow::Result<()> {
    #[cfg(windows)]
    return console::without_own_console(|| app::open(start));
    #[cfg(not(windows))]
    app::open(start)
}

/// The threads asked for, or one a core.
fn threads(asked: Option<u16>) -> usize {
    asked.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from)
}

fn thread_count() -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=1024)
}
