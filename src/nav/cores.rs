//! Whether a battle shares its work with other threads. No result depends on it.

use std::cell::Cell;
use std::sync::LazyLock;
use std::{panic, thread};

thread_local! {
    static SHARES: Cell<bool> = const { Cell::new(true) };
}

/// For a thread that fights one battle after another. Where every core has its own, sharing only adds waits.
pub fn keep_work_on_this_thread() {
    SHARES.set(false);
}

pub fn may_share() -> bool {
    SHARES.get()
}

/// Does both, at the same time if they are `worth_a_thread`.
pub fn both<T: Send>(
    worth_a_thread: bool,
    first: impl FnOnce() -> T,
    second: impl FnOnce() -> T + Send,
) -> [T; 2] {
    if !(worth_a_thread && may_share()) {
        return [first(), second()];
    }
    thread::scope(|scope| {
        let helper = scope.spawn(second);
        [first(), helper.join().unwrap_or_else(|fault| panic::resume_unwind(fault))]
    })
}

/// `work` for each item, in their order. No thread gets fewer than `least` of them.
pub fn map<T: Sync, R: Send>(items: &[T], least: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    let threads = (items.len() / least).min(if may_share() { *CORES } else { 1 });
    let all = |items: &[T]| items.iter().map(&work).collect::<Vec<R>>();
    if threads < 2 {
        return all(items);
    }
    let (own, rest) = items.split_at(items.len() / threads);
    thread::scope(|scope| {
        let helpers: Vec<_> =
            rest.chunks(rest.len().div_ceil(threads - 1)).map(|it| scope.spawn(|| all(it))).collect();
        let mut results = all(own);
        results.extend(
            helpers.into_iter().flat_map(|it| it.join().unwrap_or_else(|fault| panic::resume_unwind(fault))),
        );
        results
    })
}
