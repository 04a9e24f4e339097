//! Whether covered routes keep troops alive, whether the picture of danger foretells their losses, and how soon a
//! route is ready. docs/routes.md has the results.
//!
//! With `DEFILADE_TEST_DATA` set, a third of the layouts are on the real ground north of Bayreuth.

mod bayreuth;
mod layout;
mod speed;

use std::sync::Arc;

use clap::Parser;
use layout::{ARMS, CombatArm, Layout, Told};
use model::{Party, Status, Viewer};
use nav::PathMode;
use sim::Battle;
use sim::scene::{BLUE, Scene};
use terrain::Map;

const SIZE: u16 = 280;

#[derive(Parser)]
struct Options {
    /// tanks, squads, helicopters or speed; all of them without this
    studies: Vec<String>,
    /// The first layout's seed. Those below 1,000 were used in tuning
    #[arg(long, default_value_t = 70_001)]
    seed: u64,
    #[arg(long, default_value_t = 60)]
    layouts: u64,
    /// Battles on each layout, for each route
    #[arg(long, default_value_t = 5)]
    battles: u64,
    /// Print each layout's figures too
    #[arg(long)]
    each: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The means for one kind of route.
#[derive(Clone, Copy, Default)]
struct Passage {
    /// Units, with a squad counted by its men.
    lost: f32,
    expected: f32,
    /// Until all have arrived, when nobody fires. A party that breaks would never arrive.
    minutes: f32,
}

/// Plays until the party has stopped for good.
fn play(battle: &mut Battle) {
    battle.step();
    while battle.outcome().is_none() && !battle.situation(Viewer::Side(BLUE)).marches.is_empty() {
        (0..2).for_each(|_| battle.step());
    }
}

fn lost(battle: &Battle) -> f32 {
    let rules = &battle.scenario().setting.rules;
    let share = |unit: &model::UnitView| match unit.status {
        Status::Destroyed => 1.0,
        _ if rules[unit.kind].on_foot() => 1.0 - f32::from(unit.men) / f32::from(rules[unit.kind].men),
        _ => 0.0,
    };
    battle.situation(Viewer::Side(BLUE)).units.iter().map(share).sum()
}

fn pass(scene: impl Fn(&str) -> Scene, battles: u64) -> Passage {
    let mut rehearsal = scene("hold").battle();
    let before = rehearsal.view(Viewer::Side(BLUE));
    let party =
        Party::new(&before.setting.rules, before.units.iter().map(|unit| unit.kind)).expect("it has units");
    (0..2).for_each(|_| rehearsal.step());
    let route = rehearsal.situation(Viewer::Side(BLUE)).marches[0].legs[0].clone();
    let expected = before.danger().exposure(&before.nav, &party, &route, 0.0).losses;
    play(&mut rehearsal);
    let fight = |mut battle: Battle| {
        play(&mut battle);
        lost(&battle)
    };
    let lost = scene("free").battles(battles, 0).map(fight).sum::<f32>() / battles as f32;
    Passage { lost, expected, minutes: rehearsal.tick().0 as f32 / 60.0 }
}

fn mean(passages: impl Iterator<Item = Passage> + Clone) -> Passage {
    let of = |figure: fn(Passage) -> f32| {
        passages.clone().map(figure).sum::<f32>() / passages.clone().count() as f32
    };
    Passage { lost: of(|it| it.lost), expected: of(|it| it.expected), minutes: of(|it| it.minutes) }
}

fn print(name: &str, [quickest, covered]: [Passage; 2]) {
    let figures =
        |it: Passage| format!("{:.2} lost ({:.2} expected) in {:.1} min", it.lost, it.expected, it.minutes);
    println!(
        "  {name:<24} quickest {}; covered {}: {:.2} of the losses in {:.2} times the time",
        figures(quickest),
        figures(covered),
        covered.lost / quickest.lost,
        covered.minutes / quickest.minutes,
    );
}

fn study(options: &Options, arm: &CombatArm, real: Option<&Arc<Map>>) {
    let seeds: Vec<u64> = (options.seed..options.seed + options.layouts).collect();
    let results =
        lab::in_parallel(&seeds, std::thread::available_parallelism().map_or(1, usize::from), |seed| {
            let real = real.filter(|_| seed % 3 == 0);
            // A map with no fit place gives way to another.
            let map = |other: u64| {
                real.cloned().unwrap_or_else(|| Arc::new(mapmaker::generate(seed + other, SIZE, SIZE)))
            };
            let layout = (0..10)
                .find_map(|other| Layout::find(&map(100_000 * other), arm, *seed))
                .expect("some map has one");
            let passages = [Told::Everything, Told::Objective].map(|told| {
                [PathMode::Quickest, PathMode::Covered]
                    .map(|path| pass(|fire| layout.scene(arm, told, path, fire), options.battles))
            });
            (real.is_some(), passages, *seed)
        });
    for (told, name) in ["with the enemy known", "knowing only his objective"].into_iter().enumerate() {
        println!("{}, {name}", arm.name);
        for (_, passages, seed) in results.iter().filter(|_| options.each) {
            print(&format!("seed {seed}"), passages[told]);
        }
        for (place, wanted) in [("generated", Some(false)), ("at Bayreuth", Some(true)), ("in all", None)] {
            let chosen =
                results.iter().filter(|(is_real, ..)| wanted.is_none_or(|wanted| wanted == *is_real));
            if let count @ 1.. = chosen.clone().count() {
                print(
                    &format!("{count} {place}"),
                    [0, 1].map(|path| mean(chosen.clone().map(|it| it.1[told][path]))),
                );
            }
        }
    }
    println!("{}, by the losses expected on either route with the enemy known", arm.name);
    for band in [0.0..0.1, 0.1..1.0, 1.0..2.5, 2.5..f32::INFINITY] {
        let within = results.iter().flat_map(|it| it.1[0]).filter(|passage| band.contains(&passage.expected));
        if let (count @ 1.., Passage { lost, expected, .. }) = (within.clone().count(), mean(within)) {
            println!("  {count:>3} routes from {:.1}: {expected:.2} expected, {lost:.2} lost", band.start);
        }
    }
}

fn main() -> anyhow::Result<()> {
    let (options, real) = (Options::parse(), bayreuth::map(SIZE).transpose()?);
    if real.is_none() {
        println!("DEFILADE_TEST_DATA is not set, so every layout is on a generated map.");
    }
    let is_chosen = |name: &str| options.studies.is_empty() || options.studies.iter().any(|it| it == name);
    for arm in ARMS.iter().filter(|arm| is_chosen(arm.name)) {
        study(&options, arm, real.as_ref());
    }
    if is_chosen("speed") {
        speed::measure(options.seed);
    }
    Ok(())
}
