//! `defilade serve`: a neutral host for two players or programs, with no window.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::value_parser;
use game::{BattleSummary, Controller, Game};
use model::SideId;
use net::{Host, HostOptions, Keys, Listener, MAX_TURN, StateFolder, USUAL_PORT};
use serde_json::{Value, json};
use store::{FileKind, envelope};

use super::{outputs, run};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's path, a shipped scenario's name, or a save
    file: String,
    /// Port 0 takes any that is free [default: 0.0.0.0:19850]
    #[arg(long, value_name = "ADDRESS:PORT")]
    listen: Option<SocketAddr>,
    /// For the invites: this machine's name or address as the guests reach it
    #[arg(long, value_name = "HOST[:PORT]")]
    address: Option<String>,
    /// The seed of the battle's luck [default: a secret one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play by turns of this length
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "60", value_parser = value_parser!(u32).range(1..=i64::from(MAX_TURN)))]
    turns: Option<u32>,
    /// Keep the battle here, and go on with one that is here already
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Let the AI command for a guest who has been gone this long
    #[arg(long, value_name = "SECONDS")]
    stand_in: Option<u32>,
    /// Write a replay
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// Print the invites, and at the end the result, as lines of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let began = Instant::now();
    let game = open(&args)?;
    let (mut host, listener, keys) = listen(&args, game)?;
    let address = listener.public_address(args.address.as_deref());
    let sides = &host.game().battle().scenario().setting.sides;
    let invites = SideId::BOTH.map(|side| (sides[side].id.clone(), keys.invite(&address, side).to_string()));
    if args.json {
        writeln!(io::stdout(), "{}", json!({ "invites": Value::from_iter(invites) }))?;
    } else {
        writeln!(io::stdout(), "Listening on UDP port {}. Give each player one invite:", listener.port())?;
        invites.iter().try_for_each(|(side, invite)| writeln!(io::stdout(), "  {side}: {invite}"))?;
    }
    host.run(&AtomicBool::new(false))?;
    drop(listener);
    if let Some((path, replay)) = args.record.as_ref().zip(host.replay()) {
        outputs::keep_copy_unless(path, |path| envelope::read(path, FileKind::Replay).is_ok())?;
        replay.write(path)?;
    }
    run::print_summary(&BattleSummary::of(host.game().battle()), args.json, began.elapsed())
}

fn open(args: &Args) -> Result<Game> {
    let file = Path::new(&args.file);
    if store::is_stored(file) {
        outputs::check(&args.record, &[file.to_owned()])?;
        let game = Game::load(file)?;
        ensure!(
            args.seed.is_none_or(|seed| seed == game.battle().seed()),
            "{}: a save keeps its seed",
            args.file
        );
        return Ok(game);
    }
    let mut inputs = Vec::new();
    let scenario = scenario::noting_files_read(&mut inputs, || scenario::load(&args.file))?;
    outputs::check(&args.record, &inputs)?;
    // With the scenario's own seed, a guest who has the file could foresee every roll.
    let seed = args.seed.unwrap_or_else(net::random_seed);
    Ok(Game::new(Arc::new(scenario), seed, SideId::BOTH.map(Controller::player)))
}

fn listen(args: &Args, game: Game) -> Result<(Host, Listener, Keys)> {
    let stand_in_after = args.stand_in.map(|seconds| Duration::from_secs(seconds.into()));
    let options = HostOptions { turn_seconds: args.turns, stand_in_after };
    let mut address = args.listen.unwrap_or((Ipv4Addr::UNSPECIFIED, USUAL_PORT).into());
    let folder = args.state.as_deref().map(StateFolder::open).transpose()?;
    let stored = folder.as_ref().map(StateFolder::keys).transpose()?.flatten();
    // The invites that have been given out name a port.
    if let Some((_, port)) = stored.as_ref().filter(|_| args.listen.is_none_or(|given| given.port() == 0)) {
        address.set_port(*port);
    }
    let keys = stored.map_or_else(Keys::fresh, |(keys, _)| Ok(keys))?;
    let host = match folder {
        Some(folder) => folder.host(game, &keys, options)?,
        None => Host::new(game, &keys, options),
    };
    ensure!(
        args.seed.is_none_or(|seed| seed == host.game().battle().seed()),
        "the stored battle keeps its seed: leave out --seed"
    );
    let listener = Listener::open(address, &keys, host.door())?;
    host.folder().iter().try_for_each(|folder| folder.keep_keys(&keys, listener.port()))?;
    Ok((host, listener, keys))
}
