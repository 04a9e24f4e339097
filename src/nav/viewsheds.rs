//! Viewsheds that have been worked out. Most enemies stand still for minutes, and every battle on a map meets the
//! same viewpoints.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use terrain::{Cell, Metres, Sight, Viewshed};

/// Those that are kept for use again take no more than this.
const MOST_KEPT_BYTES: usize = 24 << 20;

/// Who looks for what.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub from: Cell,
    pub eye: Metres,
    pub target: Metres,
    /// The target's height is above any trees or roofs, as a helicopter's is.
    pub over_trees: bool,
    pub reach: Metres,
}

/// By outlook, with their size in bytes.
type Kept = (BTreeMap<(Cell, [u32; 3], bool), Arc<Viewshed>>, usize);

#[derive(Default)]
pub(super) struct Viewsheds(Mutex<Kept>);

impl Viewsheds {
    pub fn of(
        &self,
        sight: &Sight,
        Outlook { from, eye, target, over_trees, reach }: Outlook,
    ) -> Arc<Viewshed> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (from, [eye, target, reach].map(|metres| metres.0.to_bits()), over_trees);
        if let Some(known) = lock().0.get(&key) {
            return known.clone();
        }
        let view = Arc::new(match over_trees {
            true => sight.viewshed_over_trees(from, eye, target, reach),
            false => sight.viewshed(from, eye, target, reach),
        });
        let (kept, bytes) = &mut *lock();
        if *bytes > MOST_KEPT_BYTES {
            kept.clear();
            *bytes = 0;
        }
        *bytes += view.bytes();
        kept.insert(key, view.clone());
        view
    }
}
