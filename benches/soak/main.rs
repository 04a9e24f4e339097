//! Fights many generated battles, looking for a panic, a hang, a broken invariant, or a save or replay
//! that gives another battle. Then gives as many single orders, looking for one that goes wrong without a word.
//!
//! `cargo bench --bench soak -- [COUNT [FIRST]]`

mod crossings;
mod trial;

use std::panic;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use trial::Trial;

/// The largest battle here takes a few seconds.
const PATIENCE: Duration = Duration::from_secs(120);

fn main() -> ExitCode {
    let mut numbers = std::env::args().skip(1).filter_map(|argument| argument.parse::<u64>().ok());
    let (count, first) = (numbers.next().unwrap_or(2000), numbers.next().unwrap_or(0));
    let (next, failed, began) = (AtomicU64::new(first), AtomicU64::new(0), Instant::now());
    let work = || {
        while let Some(number) =
            Some(next.fetch_add(1, Ordering::Relaxed)).filter(|number| *number < first + count)
        {
            if let Err(fault) = watch(number) {
                println!("battle {number} ({}): {fault}", Trial::numbered(number));
                failed.fetch_add(1, Ordering::Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let with = |has: fn(&Trial) -> bool| (first..first + count).map(Trial::numbered).filter(has).count();
    let (random, resumed) = (with(|trial| trial.random_orders), with(|trial| trial.save_at.is_some()));
    let (failed, seconds) = (failed.into_inner(), began.elapsed().as_secs());
    println!(
        "{count} battles in {seconds} s, {random} with random orders, {resumed} saved and resumed: {failed} failed"
    );
    if failed + cross_orders(first, count) == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Says how many went wrong.
fn cross_orders(first: u64, count: u64) -> u64 {
    let numbers = Vec::from_iter(first..first + count.next_multiple_of(crossings::round()));
    let results =
        lab::in_parallel(&numbers, thread::available_parallelism().map_or(1, usize::from), |number| {
            crossings::run(*number).inspect_err(|fault| println!("order {number}: {fault}"))
        });
    let count = |wanted: Option<bool>| {
        results.iter().filter(|result| result.as_ref().ok().copied() == wanted).count()
    };
    println!(
        "{} orders: {} as meant, {} refused or reported, {} failed",
        numbers.len(),
        count(Some(true)),
        count(Some(false)),
        count(None)
    );
    count(None) as u64
}

/// On a thread of its own, which is left behind if it hangs.
fn watch(number: u64) -> Result<(), String> {
    let (sender, result) = mpsc::channel();
    thread::spawn(move || sender.send(panic::catch_unwind(|| Trial::numbered(number).run())));
    result.recv_timeout(PATIENCE).map_err(|_| "it hung")?.map_err(|_| "it panicked")?
}
