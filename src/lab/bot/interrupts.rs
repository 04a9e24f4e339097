//! Ends the bots when the game is interrupted. Each has a process group of its own, which Ctrl+C does not reach.

use std::sync::{Mutex, MutexGuard, Once, PoisonError, Weak};
use std::thread;

use process_wrap::std::ChildWrapper;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

type Children = Vec<Weak<Mutex<Box<dyn ChildWrapper>>>>;

/// Hold it while starting one, so that none is missed.
pub fn children() -> MutexGuard<'static, Children> {
    static CHILDREN: Mutex<Children> = Mutex::new(Vec::new());
    static WATCH: Once = Once::new();
    WATCH.call_once(|| {
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
        thread::spawn(move || {
            for signal in signals.forever() {
                let children = children();
                let living = Vec::from_iter(children.iter().filter_map(Weak::upgrade));
                // The locks are kept, so that no battle goes on to blame its bot.
                let mut living = Vec::from_iter(living.iter().filter_map(|child| child.lock().ok()));
                living.iter_mut().for_each(|child| _ = child.start_kill());
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    });
    let mut children = CHILDREN.lock().unwrap_or_else(PoisonError::into_inner);
    children.retain(|child| child.strong_count() > 0);
    children
}
