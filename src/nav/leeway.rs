//! How far aside a route may go to avoid danger.
//!
//! Without a limit, a company that must cross a front somewhere would drive along all of it to find the best place.

use terrain::{Cell, Metres};

use super::cost_map::CostMap;
use super::{PathMode, search};

/// The way by any cell of the route, as the crow flies, is at most this many times the plain way, and so much more.
const STRETCH: f32 = 1.5;
const MORE: Metres = Metres(1500.0);

/// An ellipse with the route's ends for its foci.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    ends: [Cell; 2],
    longest: Metres,
}

impl Leeway {
    /// It holds the quickest route, however far round that must go.
    pub fn between(ground: &CostMap, from: Cell, to: Cell) -> Leeway {
        let (nav, mobility) = (ground.nav, ground.mobility);
        let direct = Leeway { ends: [from, to], longest: from.distance(to) };
        let quickest = || {
            let plain = CostMap::new(nav, PathMode::Quickest, mobility);
            search::cheapest(&plain, from, to, |_| ())
                .or_else(|| search::cheapest(&plain.through_enemies(), from, to, |_| ()))
        };
        let winding = (!nav.line_clear(from.centre(), to.centre(), mobility)).then(quickest).flatten();
        let ways = winding.into_iter().flat_map(|path| path.cells).map(|cell| direct.by_way_of(cell).0);
        Leeway { longest: Metres(STRETCH * ways.fold(direct.longest.0, f32::max) + MORE.0), ..direct }
    }

    #[inline]
    fn by_way_of(&self, cell: Cell) -> Metres {
        Metres(self.ends[0].distance(cell).0 + self.ends[1].distance(cell).0)
    }

    #[inline]
    pub fn holds(&self, cell: Cell) -> bool {
        self.by_way_of(cell) <= self.longest
    }

    /// They are the same only for the same ellipse.
    pub fn figures(&self) -> [u32; 5] {
        let [from, to] = self.ends;
        [from.x.into(), from.y.into(), to.x.into(), to.y.into(), self.longest.0.to_bits()]
    }
}
