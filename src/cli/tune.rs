//! `defilade tune`: evolves a doctrine's weights over generated battles.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use ai::{Ai, Doctrine, Population, Style};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::value_parser;
use lab::{in_parallel, margin, trial};
use model::SideId;
use scenario::{BattleGenerator, Mission, Scenario};
use serde::{Deserialize, Serialize};
use store::RunIdentity;

use super::outputs::{self, Seal};
use super::{progress, say};

const FORMAT: u32 = 1;
const PROGRESS_FILE: &str = "progress.json";
const DOCTRINE_FILE: &str = "doctrine.toml";
/// Tuning takes its maps from seeds above this, so that the seeds people type are held out.
const FIRST_MAP_SEED: u64 = 1 << 40;

#[derive(clap::Args)]
pub struct Args {
    /// A folder for doctrine.toml and the run's progress. A run that is there already goes on
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// In all, counting those of earlier runs
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=10_000))]
    generations: u32,
    /// The doctrine to start from, and to beat [default: the shipped one]
    #[arg(long, value_name = "F.toml")]
    from: Option<PathBuf>,
    #[command(flatten)]
    terms: Terms,
    /// Battles to fight at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = super::thread_count())]
    threads: Option<u16>,
}

/// What must stay the same when a run goes on.
#[derive(clap::Args, Clone, Copy, Serialize, Deserialize)]
struct Terms {
    /// Doctrines in each generation
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(2..=1000))]
    population: u16,
    /// New maps for each generation. Every doctrine fights on each from both sides
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..=200))]
    maps: u16,
    #[arg(long, value_name = "CELLS", default_value_t = 256, value_parser = value_parser!(u16).range(64..=1024))]
    size: u16,
    /// Both sides together
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u16).range(2..=5000))]
    units: u16,
    #[arg(long, value_name = "N", default_value_t = 45, value_parser = value_parser!(u32).range(1..=240))]
    minutes: u32,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

#[derive(Serialize, Deserialize)]
struct TuningState {
    format: u32,
    /// Of the rules and AIs under which this generation was tried.
    versions: Option<RunIdentity>,
    began_under: Option<RunIdentity>,
    terms: Terms,
    founder: Doctrine,
    population: Population,
}

pub fn run(args: Args) -> Result<()> {
    let threads = super::threads(args.threads);
    let founder = args
        .from
        .as_deref()
        .map_or(Ok(Doctrine::default()), Doctrine::read)
        .map_err(|cause| anyhow!(cause))?;
    outputs::check_folder(&args.out, [PROGRESS_FILE, DOCTRINE_FILE], args.from.as_slice())?;
    let _lock = outputs::lock(&args.out)?;
    let (progress_file, doctrine_file) = (args.out.join(PROGRESS_FILE), args.out.join(DOCTRINE_FILE));
    let mut progress =
        resume(&progress_file, args.terms, founder).with_context(|| progress_file.display().to_string())?;
    let begun = progress.population.generation + 1;
    ensure!(
        begun <= args.generations,
        "{} has come to generation {begun}: ask for no fewer",
        args.out.display()
    );

    let size = u64::from(args.terms.population);
    let tried = u64::from(progress.population.generation) * size + progress.population.fitness.len() as u64;
    let bar = progress::bar("doctrines", tried, u64::from(args.generations) * size);
    loop {
        let mut scenarios = None;
        while let Some(candidate) = progress.population.untried() {
            let scenarios =
                scenarios.get_or_insert_with(|| maps(args.terms, progress.population.generation, threads));
            let fitness = fitness(candidate, &progress.founder, scenarios, threads);
            progress.population.fitness.push(fitness);
            outputs::replace(&progress_file, &serde_json::to_vec_pretty(&progress)?)?;
            bar.inc(1);
        }
        let Population { generation, fitness, .. } = &progress.population;
        let champion = progress.population.champion().context("the population is empty")?;
        outputs::write(&doctrine_file, Seal::Toml("tune"), champion.to_toml().as_bytes())?;
        let mean = fitness.iter().sum::<f32>() / fitness.len() as f32;
        let best = fitness.iter().copied().fold(f32::MIN, f32::max);
        bar.suspend(|| say!("generation {}: mean fitness {mean:+.3}, best {best:+.3}", generation + 1));
        if generation + 1 >= args.generations {
            break;
        }
        progress.population.breed();
    }
    bar.finish_and_clear();
    say!("try it with --ai SIDE=commander:{}", doctrine_file.display());
    Ok(())
}

fn identity(
    Terms { population, maps, size, units, minutes, seed }: Terms,
    founder: &Doctrine,
) -> RunIdentity {
    let counts = [("--population", population), ("--maps", maps), ("--size", size), ("--units", units)];
    let identity =
        counts.into_iter().fold(RunIdentity::default(), |all, (option, it)| all.with_value(option, it));
    identity
        .with_value("--minutes", minutes)
        .with_value("--seed", seed)
        .with_digest("the doctrine to start from", founder)
}

fn resume(file: &Path, terms: Terms, founder: Doctrine) -> Result<TuningState> {
    let versions = Some(RunIdentity::new(ai::VERSION));
    let bytes = match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let population = Population::new(&founder, terms.population.into(), terms.seed.into());
            return Ok(TuningState {
                format: FORMAT,
                began_under: versions.clone(),
                versions,
                terms,
                founder,
                population,
            });
        }
        read => read?,
    };
    let stored: serde_json::Value = serde_json::from_slice(&bytes).context("it is damaged")?;
    ensure!(stored["format"] == FORMAT, "it was written by another version");
    let mut progress: TuningState = serde_json::from_value(stored).context("it is damaged")?;
    // The shipped doctrine, and so what a file leaves out, may change with the release.
    let founder = if progress.began_under == versions { founder } else { progress.founder.clone() };
    if let Some(difference) =
        identity(progress.terms, &progress.founder).difference(&identity(terms, &founder))
    {
        bail!(
            "that run began with other options, and differs in {difference}: give the same, or another --out"
        );
    }
    let Population { generation, candidates, fitness, .. } = &progress.population;
    let whole = candidates.len() == usize::from(terms.population) && fitness.len() <= candidates.len();
    ensure!(whole && *generation <= 10_000, "it is damaged");
    if std::mem::replace(&mut progress.versions, versions.clone()) != versions {
        progress.population.fitness.clear();
    }
    if progress.began_under != versions {
        say!(
            "note: another release began that run. It keeps the doctrine that it started from, and a generation \
             that was tried under other rules is tried again"
        );
    }
    Ok(progress)
}

/// Three meetings to each attack. Each generation has its own, so that no map is learnt by heart.
fn maps(terms: Terms, generation: u32, threads: usize) -> Vec<Arc<Scenario>> {
    let first = u64::from(generation) * u64::from(terms.maps);
    let numbers: Vec<u64> = (first..first + u64::from(terms.maps)).collect();
    in_parallel(&numbers, threads, |number| {
        let generator = BattleGenerator {
            seed: FIRST_MAP_SEED + (u64::from(terms.seed) << 24) + number,
            size: terms.size,
            units: terms.units.into(),
            minutes: terms.minutes,
            mission: if number % 4 == 3 { Mission::Attack } else { Mission::Meeting },
            ..BattleGenerator::default()
        };
        Arc::new(generator.scenario())
    })
}

/// The mean result, -1 to 1. A narrow win counts for nearly as much as a wide one. On each map it meets the
/// founder from one side and one of the league from the other, so that it does not learn a single enemy's habits.
fn fitness(candidate: &Doctrine, founder: &Doctrine, scenarios: &[Arc<Scenario>], threads: usize) -> f32 {
    let battles: Vec<_> =
        scenarios.iter().flat_map(|scenario| SideId::BOTH.map(|side| (scenario, side))).collect();
    let results = in_parallel(&battles, threads, |&(scenario, side)| {
        let commander = |doctrine: &Doctrine, side| Ai::commander(doctrine.clone(), side, scenario.seed);
        let opponent = match side == SideId::BOTH[(scenario.seed % 2) as usize] {
            true => commander(founder, side.enemy()),
            false => league_member(scenario.seed / 2, side.enemy()),
        };
        let mut game = trial(scenario.clone(), side, commander(candidate, side), opponent);
        while game.battle().outcome().is_none() {
            game.step();
        }
        libm::tanhf(2.0 * margin(game.battle(), side))
    });
    results.iter().sum::<f32>() / results.len() as f32
}

/// The simple opponents take turns.
fn league_member(number: u64, side: SideId) -> Ai {
    Ai::league(Style::FOR_TUNING[(number % Style::FOR_TUNING.len() as u64) as usize], side)
}
