//! Gives random but sensible orders of every kind to platoons and companies, with no enemy, in every landscape. How many
//! are carried out as meant, and how many arrive when they were to?
//!
//! `cargo bench --no-default-features --bench orders`
//!
//! With `DEFILADE_TEST_DATA` set, a sixth of them are on the real ground north of Bayreuth.

#[path = "../covered/bayreuth.rs"]
mod bayreuth;
mod end_state;
mod exercise;
mod play;
#[path = "../commander/stuck.rs"]
mod stuck;

use std::sync::Arc;

use clap::Parser;
use exercise::{Exercise, Kind, Twist};
use mapmaker::{Country, Landscape};
use nav::NavGrid;
use terrain::Map;

const SIZE: u16 = 256;
const ORDERS_A_MAP: u64 = 25;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 1000)]
    orders: u64,
    /// Of the first order. Nothing was tuned on those from the default on.
    #[arg(long, default_value_t = 500_000)]
    seed: u64,
    /// Print a line for every order, and not only for those that went wrong
    #[arg(long)]
    each: bool,
    #[arg(long, hide = true)]
    bench: bool,
}

struct Row {
    place: String,
    kind: Kind,
    as_meant: bool,
    was_told: bool,
    /// Where it has an estimate.
    is_on_time: Option<bool>,
    units: usize,
    stuck: usize,
}

fn judge(place: &str, seed: u64, exercise: &Exercise, prints_each: bool) -> Row {
    let played = exercise.play().unwrap_or_else(|fault| panic!("order {seed}: {fault}"));
    let (verdict, complaints, lateness) =
        (end_state::check(exercise, &played), played.complaints(), played.lateness());
    let is_on_time = lateness.map(|(late, seconds)| late.abs() <= (0.1 * seconds).max(30.0));
    if prints_each
        || verdict.is_err()
        || !complaints.is_empty()
        || is_on_time == Some(false)
        || played.stuck > 0
    {
        let Exercise { kind, template, start, waypoints, .. } = exercise;
        let last = &waypoints[waypoints.len() - 1];
        let time =
            lateness.map_or(String::new(), |(late, seconds)| format!(", {late:+.0} s on {seconds:.0}"));
        let fault = verdict
            .as_ref()
            .err()
            .into_iter()
            .chain(&complaints)
            .fold(String::new(), |text, it| text + "; " + it);
        let stuck = if played.stuck > 0 { "; stuck" } else { "" };
        println!(
            "{seed} {place} {kind:?} {template} {start} to {} {:?} {:?}{time}{fault}{stuck}",
            last.to,
            last.path,
            last.shape.unwrap_or_default()
        );
    }
    let (was_told, as_meant) = (!complaints.is_empty(), verdict.is_ok() && complaints.is_empty());
    Row {
        place: place.into(),
        kind: exercise.kind,
        as_meant,
        was_told,
        is_on_time,
        units: played.able().len(),
        stuck: played.stuck,
    }
}

fn print<'a>(name: &str, rows: impl Iterator<Item = &'a Row> + Clone) {
    let count = |wanted: fn(&Row) -> bool| rows.clone().filter(|row| wanted(row)).count();
    let (units, stuck) =
        rows.clone().fold((0, 0), |(units, stuck), row| (units + row.units, stuck + row.stuck));
    println!(
        "| {name} | {} | {} | {} | {} | {} of {} | {stuck} of {units} |",
        count(|_| true),
        count(|row| row.as_meant),
        count(|row| row.was_told),
        count(|row| !row.as_meant && !row.was_told),
        count(|row| row.is_on_time == Some(true)),
        count(|row| row.is_on_time.is_some()),
    );
}

fn main() -> anyhow::Result<()> {
    let (options, real, kinds) = (Options::parse(), bayreuth::map(SIZE).transpose()?, Kind::all());
    if real.is_none() {
        println!("DEFILADE_TEST_DATA is not set, so every order is on a generated map.");
    }
    let seeds = options.seed..options.seed + options.orders;
    let maps = Vec::from_iter(seeds.start / ORDERS_A_MAP..seeds.end.div_ceil(ORDERS_A_MAP));
    let rows =
        lab::in_parallel(&maps, std::thread::available_parallelism().map_or(1, usize::from), |&number| {
            let places = Landscape::ALL.len() + usize::from(real.is_some());
            let (place, map): (String, Arc<Map>) = match Landscape::ALL.get(number as usize % places) {
                Some(landscape) => {
                    let country = Country { landscape: Some(*landscape), needs_river: false };
                    (format!("{landscape:?}"), mapmaker::generate_country(country, number, SIZE, SIZE).into())
                }
                None => ("Bayreuth".into(), real.clone().expect("it was counted")),
            };
            let grid = Arc::new(NavGrid::new(map.clone()));
            let here =
                (number * ORDERS_A_MAP..(number + 1) * ORDERS_A_MAP).filter(|seed| seeds.contains(seed));
            let rows = here.map(|seed| {
                // A map with no river takes the next kind in place of work on a bridge.
                let mut in_turn = kinds.iter().cycle().skip(seed as usize % kinds.len());
                let exercise = in_turn.find_map(|kind| Exercise::new(&map, &grid, seed, *kind, Twist::None));
                judge(&place, seed, &exercise.expect("it goes on until one suits"), options.each)
            });
            Vec::from_iter(rows)
        });
    let rows = Vec::from_iter(rows.into_iter().flatten());
    println!(
        "\n| | Orders | As meant | Refused or reported | Wrong, with no word | Within 10% or 30 s | Units ever stuck |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    kinds.iter().for_each(|kind| print(&format!("{kind:?}"), rows.iter().filter(|row| row.kind == *kind)));
    let places = std::collections::BTreeSet::from_iter(rows.iter().map(|row| &row.place));
    places.into_iter().for_each(|place| print(place, rows.iter().filter(|row| row.place == *place)));
    print("All", rows.iter());
    Ok(())
}
