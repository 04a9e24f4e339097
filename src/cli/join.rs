//! `defilade join`: takes a seat in another machine's battle, in the window or with an AI.

use std::io::{self, Write};
use std::time::Duration;

use ai::Ai;
use anyhow::{Result, anyhow};
use game::{Commander, plain};
use lab::{Bot, Conversation, EXEC};
use model::SideId;
use net::{Guest, Invite};
use serde_json::json;
use store::Replay;

#[derive(clap::Args)]
pub struct Args {
    /// As the host gave it
    invite: String,
    /// Give the seat to an AI (baseline, commander...) or to a program (exec:COMMAND), with no window
    #[arg(long, value_name = "NAME")]
    ai: Option<String>,
    /// How long a program may take over one turn
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    bot_timeout: u32,
    /// Print the result as JSON
    #[arg(long, requires = "ai")]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let invite: Invite = args.invite.parse().map_err(|fault: &str| anyhow!(fault))?;
    let Some(name) = &args.ai else { return in_window(invite) };
    let mut guest = Guest::new(invite, true);
    let replay = fight(&mut guest, name, Duration::from_secs(args.bot_timeout.into()));
    // At once, so that the seat is free even after a failure.
    let bytes = guest.leave();
    let replay = replay?;
    let (setting, outcome) = (&replay.scenario().setting, replay.outcome());
    if !args.json {
        let sides = setting.sides.each_ref().map(|side| plain(&side.id));
        return Ok(super::run::print_result(
            &plain(&setting.name),
            &sides,
            replay.length(),
            outcome,
            replay.tallies(),
        )?);
    }
    let result = json!({
        "seconds": replay.length(),
        "winner": outcome.and_then(|outcome| outcome.winner).map(|side| &setting.sides[side].id),
        "ending": outcome.map(|outcome| outcome.ending),
        "bytes_received": bytes,
    });
    Ok(writeln!(io::stdout(), "{result}")?)
}

fn fight(guest: &mut Guest, name: &str, timeout: Duration) -> Result<std::sync::Arc<Replay>> {
    let command = name.strip_prefix(EXEC);
    // A wrong name is found before any seat is taken.
    command.is_none().then(|| Ai::named(name, SideId::First, 0)).transpose()?;
    net::command(guest, |welcome, opening, view| -> Result<Box<dyn Commander>> {
        if view.tick.0 > 0 {
            super::say!("note: it takes over at {}, and knows no plan that was made before", view.tick);
        }
        let Some(command) = command else {
            return Ok(Box::new(Ai::named(name, welcome.side, welcome.seed)?));
        };
        let conversation = Conversation::new(view, welcome.side, opening.support.clone(), welcome.seed);
        Ok(Box::new(Bot::start(command, conversation, view.tick, timeout)?))
    })
}

#[cfg(feature = "gui")]
fn in_window(invite: Invite) -> Result<()> {
    super::open_window(app::Start::Join(invite))
}

#[cfg(not(feature = "gui"))]
fn in_window(_: Invite) -> Result<()> {
    use anyhow::Context;
    super::play::no_window().context("give --ai")
}
