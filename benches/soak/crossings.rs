//! Each kind of order crossed with rivers, losses, late arrivals, campaigns and saves, and judged by its end state.

#[path = "../orders/end_state.rs"]
mod end_state;
#[path = "../orders/exercise.rs"]
mod exercise;
#[expect(dead_code, reason = "the benchmark of orders reads the times")]
#[path = "../orders/play.rs"]
mod play;
#[path = "../commander/stuck.rs"]
mod stuck;

use std::sync::Arc;

use exercise::{Exercise, Kind, Twist};
use mapmaker::Country;
use nav::NavGrid;

const SIZE: u16 = 160;
const TWISTS: [Twist; 6] =
    [Twist::None, Twist::River, Twist::Losses, Twist::LateArrival, Twist::Campaign, Twist::Saves];

/// So many numbers in a row give every kind with every twist.
pub fn round() -> u64 {
    (Kind::all().len() * TWISTS.len()) as u64
}

/// An order may fail, if its side is told. Says whether it was carried out.
pub fn run(number: u64) -> Result<bool, String> {
    let kinds = Kind::all();
    let (kind, twist) =
        (kinds[number as usize % kinds.len()], TWISTS[number as usize / kinds.len() % TWISTS.len()]);
    let exercise = (number << 8..(number + 1) << 8).find_map(|seed| {
        let map = Arc::new(mapmaker::generate_country(
            Country { landscape: None, needs_river: true },
            seed,
            SIZE,
            SIZE,
        ));
        Exercise::new(&map, &Arc::new(NavGrid::new(map.clone())), seed, kind, twist)
    });
    let exercise = exercise.ok_or_else(|| format!("no map suits {kind:?} with {twist:?}"))?;
    let about =
        |fault| format!("{kind:?} with {twist:?}, by {} from {}: {fault}", exercise.template, exercise.start);
    let played = exercise.play().map_err(about)?;
    match end_state::check(&exercise, &played) {
        Err(fault) if played.complaints().is_empty() => Err(about(fault)),
        verdict => Ok(verdict.is_ok()),
    }
}
