//! `defilade serve`: a neutral host for two players or programs, with no window.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::value_parser;
use game::{Autosave, BattleSummary, Game, Host, HostOptions, MAX_TURN, StateFolder};
use model::SideId;
use net::{Keys, Listener, USUAL_PORT};
use serde_json::{Value, json};
use store::{FileKind, RunIdentity};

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
    let (secret, outputs) = (Some(game::secret_seed()), Vec::from_iter(&args.record));
    let game = run::open(&args.file, args.seed, secret, Vec::new(), &outputs, None)?;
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
    if let Some(autosave) = &host.autosave {
        super::say!("If people play, the battle is saved as it goes, in {}", autosave.path.display());
    }
    host.run()?;
    drop(listener);
    if let Some((path, replay)) = args.record.as_ref().zip(host.replay()) {
        outputs::write_stored(path, FileKind::Replay, &replay.packed())?;
    }
    run::print_summary(&BattleSummary::of(host.game().battle()), args.json, began.elapsed())
}

fn listen(args: &Args, game: Game) -> Result<(Host, Listener, Keys)> {
    let stand_in_after = args.stand_in.map(|seconds| Duration::from_secs(seconds.into()));
    let options = HostOptions { turn_seconds: args.turns, stand_in_after, keeps_seed: args.seed.is_some() };
    let mut address = args.listen.unwrap_or((Ipv4Addr::UNSPECIFIED, USUAL_PORT).into());
    let folder = args.state.as_deref().map(StateFolder::open).transpose()?;
    if let Some((path, folder)) = args.state.as_ref().zip(folder.as_ref()) {
        let battle = game.battle();
        let inputs = RunIdentity::new(ai::VERSION).with_scenarios([&**battle.scenario()]);
        let start =
            store::is_stored(args.file.as_ref()).then(|| (battle.tick(), Vec::from_iter(battle.positions())));
        outputs::claim(
            path,
            &inputs.with_digest("the save that it began from", &start),
            folder.has_battle(),
        )?;
    }
    let (home, name) = (scenario::user_folder(), &game.battle().scenario().setting.name);
    let loaded = game.saved_match.is_some().then_some(args.file.as_ref());
    let autosave = args.state.is_none().then(|| Autosave::in_folder(&home, name, loaded));
    let keys_file = folder.as_ref().map(StateFolder::keys).or(autosave.as_ref().map(Autosave::keys));
    let is_new = autosave.as_ref().is_some_and(|autosave| !autosave.path.exists());
    let (keys, port) = Keys::stored_or_fresh(keys_file.as_deref().filter(|_| !is_new))?;
    // The invites that have been given out name a port.
    if let Some(port) = port.filter(|_| args.listen.is_none_or(|given| given.port() == 0)) {
        address.set_port(port);
    }
    let mut host = match folder {
        Some(folder) => folder.host(game, options)?,
        None => Host::for_two(game, options),
    };
    host.autosave = autosave;
    ensure!(
        args.seed.is_none_or(|seed| seed == host.game().battle().seed()),
        "the stored battle keeps its seed: leave out --seed"
    );
    let listener = Listener::open(address, &keys, host.handle())?;
    keys_file.iter().try_for_each(|path| keys.store(path, listener.port()))?;
    Ok((host, listener, keys))
}
