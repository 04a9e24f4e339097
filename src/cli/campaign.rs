//! `defilade campaign`: a campaign fought to its end with no window.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use campaign::{Campaign, ProgressFolder};
use game::Game;
use scenario::{CampaignPlan, LockedFile, Source};
use serde_json::{Value, json};
use store::RunIdentity;

use super::commanders::{CommanderOptions, Commanders};
use super::{outputs, progress, run, say};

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
    let (folder, who) = (args.state.clone().map(ProgressFolder), args.who.read()?);
    let (mut campaign, _lock) = open(&args, &who, folder.as_ref())?;
    // Battles that were fought before a kill have taken no time.
    let mut times = vec![Duration::ZERO; campaign.history().len()];
    while !campaign.is_over() {
        let began = Instant::now();
        let game = fight(&who, &campaign, folder.as_ref())?;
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

fn open(
    args: &Args,
    who: &Commanders,
    folder: Option<&ProgressFolder>,
) -> Result<(Campaign, Option<LockedFile>)> {
    let plan = scenario::load_campaign(&args.file);
    if let Ok(plan) = &plan {
        plan.scenarios.iter().try_for_each(|scenario| who.of_sides(&scenario.setting).map(drop))?;
        who.note_the_idle(&plan.scenarios[0])?;
    }
    let is_gone = || !Path::new(&args.file).exists() && Source::find(&args.file).is_err();
    let Some(folder) = folder.filter(|folder| plan.is_ok() || (folder.is_used() && is_gone())) else {
        return Ok((Campaign::written(plan?, args.seed, None), None));
    };
    outputs::check_folder(&folder.0, ["progress.campaign"], &[])?;
    let (lock, place) = (Some(outputs::lock(&folder.0)?), folder.0.display());
    let stored = folder.is_used().then(|| read(folder)).transpose()?;
    if let Some(stored) = &stored {
        let is_same =
            stored.seed() == args.seed && plan.as_ref().ok().is_none_or(|plan| plan.name == stored.name);
        let (name, seed) = (&stored.name, stored.seed());
        ensure!(
            is_same && stored.player().is_none(),
            "{place} holds another run: {name}, with the seed {seed}"
        );
    }
    let has_work = |stored: &Campaign| !stored.history().is_empty() || folder.has_battle_under_way(stored);
    let inputs = |plan: &CampaignPlan| {
        let scenarios = RunIdentity::new(ai::VERSION).with_scenarios(plan.scenarios.iter().map(|it| &**it));
        scenarios.with_digest("the order of battles", &plan.battles).and(&who.identity())
    };
    let campaign = match (stored, plan) {
        (Some(stored), Err(problems)) => {
            let plan = stored.plan().ok_or(problems)?;
            outputs::claim(&folder.0, &inputs(plan), has_work(&stored))?;
            say!("note: there is no {}, so the campaign goes on with the copy in {place}", args.file);
            stored
        }
        (Some(stored), Ok(plan)) if has_work(&stored) => {
            outputs::claim(&folder.0, &inputs(&plan), true).map(|()| stored)?
        }
        (_, plan) => {
            let plan = plan?;
            outputs::claim(&folder.0, &inputs(&plan), false)?;
            let campaign = Campaign::written(plan, args.seed, None);
            folder.begin(&campaign)?;
            campaign
        }
    };
    Ok((campaign, lock))
}

fn read(folder: &ProgressFolder) -> Result<Campaign> {
    folder.read().map_err(|error| match folder.read_last_good() {
        Ok(_) => anyhow!(
            "{error}\nThe last good copy is {}. To go on from it, copy it over the damaged file.",
            folder.last_good_file().display()
        ),
        Err(_) => error.into(),
    })
}

fn fight(who: &Commanders, campaign: &Campaign, folder: Option<&ProgressFolder>) -> Result<Game> {
    let mut game = folder.map_or_else(|| campaign.game(), |folder| folder.resume(campaign, None))?;
    who.check_unchanged()?;
    who.appoint(&mut game)?;
    let (end, number) = (game.battle().scenario().setting.end(), campaign.history().len());
    let bar = progress::bar(
        &format!("seconds of battle {}", number + 1),
        game.battle().tick().0.into(),
        end.0.into(),
    );
    // No save holds a program's memory, so after a kill its battle is fought from the start.
    let folder = folder.filter(|_| !who.has_program());
    game.play(end, |game| {
        bar.set_position(game.battle().tick().0.into());
        let folder = folder.filter(|_| game.battle().tick().0.max(1).is_multiple_of(SAVE_EVERY));
        Ok(folder.map_or(Ok(()), |folder| game.save(&folder.battle_save(number)))?)
    })?;
    who.check_unchanged().map(|()| game)
}
