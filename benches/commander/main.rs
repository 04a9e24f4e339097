//! How well the commander fights, on generated maps that tuning never sees.
//!
//! `cargo bench --no-default-features --bench commander -- --help` lists the options.

mod contest;
mod crowding;
#[path = "../realism/figures.rs"]
mod figures;
mod missions;
mod sketch;
mod story;
mod stuck;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use ai::Doctrine;
use clap::Parser;
use contest::Contest;
use lab::{in_parallel, margin, trial};
use missions::ByMissions;
use model::{Loss, Role, SideId, Viewer};
use scenario::{BattleGenerator, Landscape, Scenario};
use sketch::Sketch;
use stuck::Stuck;

#[derive(Parser)]
struct Options {
    /// Each is TRIED/MISSION/OPPONENT. An AI is any built-in one, no-cover, no-fire-plan, no-scouts, no-look-ahead,
    /// shipped, missions (one attack mission after another), or changes to the doctrine such as weights.cover=3.
    /// A mission is meeting, attack, delay, breakthrough or crossing, with any of +defend, +even and +night, and
    /// nations as in +us-v-soviet
    #[arg(value_parser = Contest::parse, default_value = "commander/meeting/baseline")]
    contests: Vec<Contest>,
    /// Maps for each contest. They take the landscapes in turn, and the side that is tried alternates
    #[arg(long, default_value_t = 200)]
    maps: u64,
    #[arg(long, default_value_t = 60_001)]
    first_seed: u64,
    #[arg(long, default_value_t = 256)]
    size: u16,
    #[arg(long, default_value_t = 100)]
    units: usize,
    #[arg(long, default_value_t = 45)]
    minutes: u32,
    /// A scenario to fight with each seed, in place of generated ones
    #[arg(long)]
    scenario: Option<String>,
    /// A doctrine for `commander`, in place of the shipped one
    #[arg(long)]
    doctrine: Option<PathBuf>,
    /// A figure of assets/rules.toml to change, such as surprise.seconds=0
    #[arg(long, value_name = "TABLE.KEY=FIGURE", value_parser = figures::change)]
    set: Vec<figures::Change>,
    /// A folder for pictures of every battle, with the tried side's plan at each moment
    #[arg(long)]
    pictures: Option<PathBuf>,
    /// A line for every battle
    #[arg(long)]
    each: bool,
    /// Tell each battle as it goes: the plans, the fire missions and the losses
    #[arg(long)]
    story: bool,
    #[arg(long, default_value_t = 2)]
    threads: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Fought {
    won: bool,
    margin: f32,
    minutes: f32,
    /// The shares of their points that the tried side and its opponent lost.
    lost: [f32; 2],
    /// The share of all units.
    stuck: f32,
    /// Of the tried side, in its worst minute.
    crowd: usize,
    lost_headquarters: bool,
}

fn main() {
    let options = Options::parse();
    let doctrine =
        options.doctrine.as_deref().map_or(Ok(Doctrine::default()), Doctrine::read).expect("a doctrine");
    let rules = figures::changed(&options.set).expect("figures of the rules");
    let seeds: Vec<u64> = (options.first_seed..).take(options.maps as usize).collect();
    let results = in_parallel(&seeds, options.threads, |&seed| {
        let (side, Options { size, units, minutes, .. }) = (SideId::BOTH[(seed % 2) as usize], &options);
        let usual = BattleGenerator {
            seed,
            landscape: Some(Landscape::ALL[seed as usize / 2 % Landscape::ALL.len()]),
            size: *size,
            units: *units,
            minutes: *minutes,
            ..BattleGenerator::default()
        };
        // Contests share their scenario, and with it the map's tables.
        let mut scenarios = BTreeMap::new();
        let results = options.contests.iter().map(|contest| {
            let generate = || {
                if let Some(name) = &options.scenario {
                    return figures::apply(
                        &rules,
                        Scenario { seed, ..scenario::load(name).expect("a scenario") },
                    );
                }
                figures::apply(
                    &rules,
                    contest.generator(usual.clone(), side).expect("it has been checked").scenario(),
                )
            };
            fight(
                &options,
                contest,
                scenarios.entry(&contest.setting).or_insert_with(generate).clone(),
                side,
                &doctrine,
            )
        });
        results.collect::<Vec<_>>()
    });
    println!("      won %  margin  lost %  killed %  minutes  stuck %  crowd  HQ lost %  contest");
    let column = |index: usize| results.iter().map(|row| &row[index]).collect::<Vec<_>>();
    for (index, contest) in options.contests.iter().enumerate() {
        report(contest, &column(index));
        if let Some(control) = options.contests.iter().position(|other| contest.is_controlled_by(other)) {
            compare(&column(index), &column(control));
        }
    }
}

fn fight(
    options: &Options,
    contest: &Contest,
    scenario: Arc<Scenario>,
    side: SideId,
    doctrine: &Doctrine,
) -> Fought {
    let seed = scenario.seed;
    let [tried, opponent] = contest.ais(doctrine, side, seed).expect("it has been checked");
    let mut game = trial(scenario, side, tried, opponent);
    let (mut stuck, mut story) = (Stuck::default(), options.story.then(|| story::Story::new(side)));
    let picture = |folder: &PathBuf| {
        Sketch::new(folder.join(format!("{}-{seed}", contest.name.replace('/', "-"))), side)
    };
    let mut sketch = options.pictures.as_ref().map(picture);
    let (mut player, mut crowd) = (contest.is_by_missions().then(|| ByMissions::new(side)), 0);
    while game.battle().outcome().is_none() {
        player.iter_mut().for_each(|player| player.play(&mut game));
        game.step();
        crowd = crowd.max(crowding::now(game.battle(), side));
        stuck.watch(game.battle());
        sketch.iter_mut().for_each(|sketch| sketch.watch(&game));
        story.iter_mut().for_each(|story| story.watch(&game));
    }
    let (battle, sides) = (game.battle(), [side, side.enemy()]);
    let (tallies, end) = (battle.tallies(), battle.situation(Viewer::Observer));
    let lost = sides.map(|side| end.attrition[side].map_or(0.0, |it| f32::from(it.lost) / 100.0));
    let won = battle.outcome().is_some_and(|outcome| outcome.winner == Some(side));
    if options.each {
        let ([own, enemy], held) = (
            sides.map(|side| tallies[side].score),
            end.holders.iter().filter(|holder| **holder == Some(side)).count(),
        );
        let verdict = if won { "won" } else { "lost" };
        println!(
            "{} {seed} {side:?}: {verdict} at {}, {own} to {enemy}, holding {held}, losses {lost:?}, stuck {:?}",
            contest.name,
            end.tick,
            stuck.units()
        );
    }
    let is_headquarters = |loss: &Loss| battle.scenario().setting.rules[loss.kind].role == Role::Headquarters;
    Fought {
        crowd,
        lost_headquarters: battle.losses().iter().any(|loss| loss.side == side && is_headquarters(loss)),
        won,
        margin: margin(battle, side),
        minutes: end.tick.0 as f32 / 60.0,
        lost,
        stuck: stuck.units().len() as f32 / end.units.len() as f32,
    }
}

/// In points, with its 95% interval.
fn interval(figures: impl Iterator<Item = f32>) -> String {
    let figures: Vec<f32> = figures.map(|figure| 100.0 * figure).collect();
    let mean = figures.iter().sum::<f32>() / figures.len() as f32;
    let squares: f32 = figures.iter().map(|figure| (figure - mean) * (figure - mean)).sum();
    format!("{mean:5.1} ± {:3.1}", 1.96 * squares.sqrt() / figures.len() as f32)
}

fn report(contest: &Contest, results: &[&Fought]) {
    let mean = |figure: fn(&Fought) -> f32| {
        results.iter().map(|result| figure(result)).sum::<f32>() / results.len() as f32
    };
    let mut crowds = Vec::from_iter(results.iter().map(|it| it.crowd));
    crowds.sort_unstable();
    // The crowd is the median's, and the headquarters count only in battles that it won.
    println!(
        "{} {:+7.1} {:7.1} {:9.1} {:8.1} {:8.2} {:6} {:10.1}  {}",
        interval(results.iter().map(|it| f32::from(it.won))),
        100.0 * mean(|it| it.margin),
        100.0 * mean(|it| it.lost[0]),
        100.0 * mean(|it| it.lost[1]),
        mean(|it| it.minutes),
        100.0 * mean(|it| it.stuck),
        crowds[crowds.len() / 2],
        100.0 * mean(|it| f32::from(it.won && it.lost_headquarters)) / mean(|it| f32::from(it.won)),
        contest.name
    );
}

/// The mean differences map by map.
fn compare(tried: &[&Fought], control: &[&Fought]) {
    let difference =
        |figure: fn(&Fought) -> f32| interval(tried.iter().zip(control).map(|(a, b)| figure(a) - figure(b)));
    println!(
        "    against the commander: wins {}, margin {}",
        difference(|it| f32::from(it.won)),
        difference(|it| it.margin)
    );
}
