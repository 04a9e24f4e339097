//! `defilade run`: one battle with no window.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use game::{BattleSummary, Game, Seat};
use lab::Trace;
use model::{Ending, Outcome, SideId, Tally, Tick};
use serde_json::{Value, json};
use store::FileKind;

use super::commanders::CommanderOptions;
use super::{outputs, progress};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's path, a shipped scenario's name, or a save
    file: String,
    /// The seed of the battle's luck [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    who: CommanderOptions,
    /// Stop at this many seconds from the battle's start
    #[arg(long, value_name = "SECONDS")]
    until: Option<u32>,
    /// Threads for route searches; the result is the same with any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = super::thread_count())]
    threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write every position and event as JSON Lines
    #[arg(long, value_name = "F")]
    trace: Option<PathBuf>,
    /// Write a replay
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// Save the battle where the run stops
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let began = Instant::now();
    if let Some(threads) = args.threads {
        sim::set_threads(threads.into());
    }
    let outputs = Vec::from_iter(args.trace.iter().chain(&args.record));
    let who = args.who.read()?;
    let mut game = open(&args.file, args.seed, None, who.files(), &outputs, args.save.as_ref())?;
    match (&args.record, &args.save) {
        (Some(_), _) => game.record(),
        (None, None) => game.stop_recording(),
        (None, Some(_)) => {}
    }
    who.appoint(&mut game)?;
    if game.battle().tick() == Tick(0) {
        who.note_the_idle(game.battle().scenario())?;
    }
    let fought = fight(&mut game, Tick(args.until.unwrap_or(u32::MAX)), args.trace.as_deref());
    // A bot's author wants to see the battle up to where it failed.
    if let Some((path, replay)) = args.record.as_ref().and_then(|path| Some((path, game.replay()?))) {
        outputs::write_stored(path, FileKind::Replay, &replay.packed())?;
    }
    match (fought, &args.save) {
        // Even a trace whose reader has had enough is an error then.
        (Err(error), Some(path)) => bail!("{error:#}\n{} was not written", path.display()),
        (fought, _) => fought?,
    }
    match &args.save {
        Some(path) if same_file::is_same_file(path, &args.file).unwrap_or(false) => game.save(path)?,
        Some(path) => outputs::write_stored(path, FileKind::Save, &game.snapshot(None).packed())?,
        None => {}
    }
    print_summary(&BattleSummary::of(game.battle()), args.json, began.elapsed())
}

pub fn print_summary(summary: &BattleSummary, json: bool, wall_time: Duration) -> Result<()> {
    if json {
        return Ok(writeln!(io::stdout(), "{}", as_json(summary, wall_time))?);
    }
    print_result(&summary.name, &summary.sides, summary.seconds, summary.outcome, summary.tallies)?;
    Ok(writeln!(io::stdout(), "Seed {}, hash {:016x}", summary.seed, summary.hash)?)
}

/// A save, or a scenario with the seed that was `asked` for, or else the `usual` one, or else its own. It also checks
/// the outputs, now that the inputs are known. A `save` may replace the one that it came from.
pub fn open(
    file: &str,
    asked: Option<u64>,
    usual: Option<u64>,
    mut inputs: Vec<PathBuf>,
    outputs: &[&PathBuf],
    save: Option<&PathBuf>,
) -> Result<Game> {
    let all = || outputs.iter().copied().chain(save);
    if store::is_stored(file.as_ref()) {
        outputs::check(all(), &inputs)?;
        outputs::check(outputs.iter().copied(), &[file.into()])?;
        let game = Game::load(file.as_ref())?;
        let seed = game.battle().seed();
        ensure!(asked.is_none_or(|other| other == seed), "{file}: a save keeps its seed, {seed}");
        return Ok(game);
    }
    let scenario = Arc::new(scenario::noting_files_read(&mut inputs, || scenario::load(file))?);
    outputs::check(all(), &inputs)?;
    let seed = asked.or(usual).unwrap_or(scenario.seed);
    let seats = Seat::both(&scenario, seed, None, None)?;
    Ok(Game::new(scenario, seed, seats))
}

fn fight(game: &mut Game, until: Tick, path: Option<&Path>) -> Result<()> {
    let mut trace = path.map(|path| Trace::create(path, game.battle())).transpose()?;
    let last = until.min(game.battle().scenario().setting.end());
    let bar = progress::bar("seconds of battle", game.battle().tick().0.into(), last.0.into());
    let mut is_whole = true;
    let fought = game.play(until, |game| {
        bar.set_position(game.battle().tick().0.into());
        trace.iter_mut().try_for_each(|trace| trace.add(game.battle())).inspect_err(|_| is_whole = false)
    });
    drop(bar);
    // It is kept when a bot fails, as a replay is.
    if let Some((path, trace)) = path.zip(trace).filter(|_| is_whole) {
        outputs::commit(path, trace.finish()?)?;
    }
    fought
}

pub fn as_json(battle: &BattleSummary, wall_time: Duration) -> Value {
    let (sides, outcome) = (&battle.sides, battle.outcome);
    let side = |side: SideId| {
        let Tally { units, lost, exited, score } = battle.tallies[side];
        let (men, men_lost) = battle.men.map(|men| (men[side].all, men[side].lost)).unzip();
        let figures = json!({
            "units": units, "lost": lost, "exited": exited, "score": score, "men": men, "men_lost": men_lost,
        });
        (sides[side].as_str(), figures)
    };
    json!({
        "seconds": battle.seconds,
        "winner": outcome.and_then(|outcome| outcome.winner).map(|side| &sides[side]),
        "ending": outcome.map(|outcome| outcome.ending),
        "grade": outcome.and_then(|outcome| outcome.grade),
        "seed": battle.seed,
        "hash": format!("{:016x}", battle.hash),
        "sides": Value::from_iter(SideId::BOTH.map(side)),
        "wall_seconds": wall_time.as_secs_f64(),
    })
}

pub fn print_result(
    name: &str,
    sides: &[String; 2],
    tick: Tick,
    outcome: Option<Outcome>,
    tallies: [Tally; 2],
) -> io::Result<()> {
    let verdict = outcome.map_or(
        format!("stopped at {tick}, undecided"),
        |Outcome { winner, ending, grade, .. }| {
            let result = winner.map_or("a draw".to_owned(), |side| format!("{} wins", sides[side]));
            let grade = grade.map(|grade| format!(": a {} victory", grade.name())).unwrap_or_default();
            match ending {
                Ending::TimeLimit => format!("{result} at the time limit, {tick}{grade}"),
                Ending::Destroyed => format!("{result} at {tick}, with a side out of the fight{grade}"),
                Ending::Broken => format!("{result} at {tick}, when a side broke off{grade}"),
                Ending::Exited => format!("{result} at {tick}, when a side had left by its exits{grade}"),
                Ending::Trigger => format!("{result} at {tick}, when a trigger ended the battle{grade}"),
                Ending::Surrender => format!("{result} at {tick}, when a side surrendered{grade}"),
                Ending::Ceasefire => format!("{result} at {tick}, by an agreed ceasefire{grade}"),
            }
        },
    );
    let mut out = io::stdout().lock();
    writeln!(out, "{name}: {verdict}")?;
    for (side, Tally { units, lost, exited, score }) in sides.iter().zip(tallies) {
        let left = if exited > 0 { format!(", {exited} left by an exit") } else { String::new() };
        writeln!(out, "  {side}: score {score}, lost {lost} of {units} units{left}")?;
    }
    Ok(())
}
