//! `defilade campaign`: a campaign fought to its end with no window.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use campaign::{Campaign, ProgressFolder};
use game::Game;
use serde_json::{Value, json};

use super::commanders::CommanderOptions;
use super::{outputs, run};

/// Seconds of battle between saves.
const SAVE_EVERY: u32 = 600;

#[derive(clap::Args)]
pub struct Args {
    /// A campaign's path, or a shipped campaign's name
    file: String,
    /// The seed of all its battles' luck
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    who: CommanderOptions,
    /// Keep its progress in this folder, and go on from there after a kill
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let folder = args.state.clone().map(ProgressFolder);
    let mut campaign = open(&args, folder.as_ref())?;
    // Battles that were fought before a kill have taken no time.
    let mut times = vec![Duration::ZERO; campaign.history().len()];
    while !campaign.is_over() {
        let began = Instant::now();
        let game = fight(&args, &campaign, folder.as_ref())?;
        campaign.conclude(game.battle())?;
        folder.iter().try_for_each(|folder| folder.write(&campaign))?;
        times.push(began.elapsed());
    }
    let last = campaign.history().last();
    let winner = campaign.winner().zip(last).map(|(side, last)| &last.summary.sides[side]);
    if args.json {
        let battles = campaign.history().iter().zip(times).map(|(battle, time)| {
            let mut result = run::as_json(&battle.summary, time);
            result["id"] = json!(battle.id);
            result
        });
        let result =
            json!({ "winner": winner, "seed": campaign.seed(), "battles": Value::from_iter(battles) });
        return Ok(writeln!(io::stdout(), "{result}")?);
    }
    for battle in campaign.history().iter().map(|battle| &battle.summary) {
        run::print_result(&battle.name, &battle.sides, battle.seconds, battle.outcome, battle.tallies)?;
    }
    let verdict = winner.map_or("a draw".to_owned(), |side| format!("{side} wins"));
    Ok(writeln!(io::stdout(), "{}: {verdict}", campaign.name)?)
}

fn open(args: &Args, folder: Option<&ProgressFolder>) -> Result<Campaign> {
    let fresh = || anyhow::Ok(Campaign::written(scenario::load_campaign(&args.file)?, args.seed, None));
    let Some(folder) = folder else { return fresh() };
    outputs::check_folder(&folder.0, ["progress.campaign"], &[])?;
    if !folder.is_used() {
        let campaign = fresh()?;
        folder.write(&campaign)?;
        return Ok(campaign);
    }
    let stored = folder.read().map_err(|error| match folder.read_last_good() {
        Ok(_) => anyhow!(
            "{error}\nThe last good copy is {}. To go on from it, copy it over the damaged file.",
            folder.last_good_file().display()
        ),
        Err(_) => error.into(),
    })?;
    // The folder has its own copy of the files, which may have changed or gone.
    let is_same = stored.seed() == args.seed && fresh().map_or(true, |fresh| fresh.name == stored.name);
    ensure!(
        is_same && stored.player().is_none(),
        "{} holds another run: {}, with the seed {}",
        folder.0.display(),
        stored.name,
        stored.seed()
    );
    Ok(stored)
}

fn fight(args: &Args, campaign: &Campaign, folder: Option<&ProgressFolder>) -> Result<Game> {
    let mut game = folder.map_or_else(|| campaign.game(), |folder| folder.resume(campaign, None))?;
    let commanders = args.who.commanders(&game.battle().scenario().setting)?;
    lab::appoint(&mut game, commanders, args.who.bot_timeout())?;
    game.play(game.battle().scenario().setting.end(), |game| {
        let folder = folder.filter(|_| game.battle().tick().0.max(1).is_multiple_of(SAVE_EVERY));
        Ok(folder.map_or(Ok(()), |folder| game.save(&folder.battle_save(campaign.history().len())))?)
    })?;
    Ok(game)
}
