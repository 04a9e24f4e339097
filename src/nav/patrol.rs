//! The cheapest order in which to visit some points, by branch and bound over real route costs.

use terrain::Cell;

use super::cost_map::CostMap;
use super::{Mobility, Mover, NavMap, PathMode, search};

/// The search keeps a figure for every set of points, so it takes no more than this.
const MOST_POINTS: usize = 16;

impl NavMap {
    /// The places in `via`, in the cheapest order between `from` and `to`. None if a point cannot be reached.
    pub fn best_order(
        &self,
        from: Cell,
        via: &[Cell],
        to: Cell,
        mode: PathMode,
        movers: &[Mover],
    ) -> Option<Vec<usize>> {
        if via.len() > MOST_POINTS {
            return None;
        }
        let ground = CostMap::new(self, mode, Mobility::of_group(movers));
        let points = [via, &[from, to]].concat();
        let mut costs = vec![vec![0; points.len()]; points.len()];
        for a in 0..points.len() {
            for b in 0..a {
                let search = |ground: CostMap| search::cheapest(&ground, points[a], points[b], |_| ());
                let cost = ground.search_between([points[a], points[b]], search).1?.cost;
                (costs[a][b], costs[b][a]) = (cost, cost);
            }
        }
        let mut tour = Tour {
            costs,
            count: via.len(),
            cheapest_to: vec![u64::MAX; (via.len() + 1) << via.len()],
            order: Vec::new(),
            best: (u64::MAX, Vec::new()),
        };
        tour.extend(via.len(), (1 << via.len()) - 1, 0);
        Some(tour.best.1)
    }
}

struct Tour {
    /// Between every two points: the `count` to visit, then the start, then the end.
    costs: Vec<Vec<u64>>,
    count: usize,
    /// The least cost so far of standing at a point with a given set still to visit.
    cheapest_to: Vec<u64>,
    order: Vec<usize>,
    best: (u64, Vec<usize>),
}

impl Tour {
    fn extend(&mut self, at: usize, left: usize, cost: u64) {
        let bound = cost + self.least_to_finish(at, left);
        let known = &mut self.cheapest_to[at << self.count | left];
        if bound >= self.best.0 || cost >= *known {
            return;
        }
        *known = cost;
        if left == 0 {
            self.best = (bound, self.order.clone());
        }
        // Nearest first finds a good tour early, which then cuts off most of the others.
        let mut choices: Vec<usize> = self.members(left).collect();
        choices.sort_by_key(|next| self.costs[at][*next]);
        for next in choices {
            self.order.push(next);
            self.extend(next, left & !(1 << next), cost + self.costs[at][next]);
            self.order.pop();
        }
    }

    /// Each point that is left, and the end, must still be entered from somewhere.
    fn least_to_finish(&self, at: usize, left: usize) -> u64 {
        let entry = |point: usize| {
            let sources = self.members(left & !(1 << point)).chain([at]);
            sources.map(|source| self.costs[source][point]).min().unwrap_or(0)
        };
        self.members(left).chain([self.count + 1]).map(entry).sum()
    }

    fn members(&self, set: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.count).filter(move |point| set & 1 << point != 0)
    }
}
