//! Generated battles between AIs, for tuning a doctrine and for measuring one.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use ai::Ai;
use game::{Game, Seat};
use model::SideId;
use nav::cores;
use scenario::Scenario;
use sim::Battle;

/// A battle in which `tried` commands one side and `opponent` the other.
pub fn trial(scenario: Arc<Scenario>, side: SideId, tried: Ai, opponent: Ai) -> Game {
    let mut seats = [Seat::with(side, tried), Seat::with(side.enemy(), opponent)];
    if side == SideId::Second {
        seats.reverse();
    }
    let seed = scenario.seed;
    Game::new(scenario, seed, seats)
}

/// A side's lead as a share of both scores together: -1 for a rout to 1 for a walkover.
pub fn margin(battle: &Battle, side: SideId) -> f32 {
    let tallies = battle.tallies();
    let (own, enemy) = (tallies[side].score as f32, tallies[side.enemy()].score as f32);
    (own - enemy) / (own + enemy).max(1.0)
}

/// `work` for each item, shared among threads, with the results in the items' order.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let share = || {
        cores::keep_work_on_this_thread();
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claimed.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads.max(1)).map(|_| scope.spawn(share)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|fault| std::panic::resume_unwind(fault)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
