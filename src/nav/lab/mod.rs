//! The route lab: the classic searches beside the default one, on the same costs.

mod classic;
mod dstar;
mod realtime;

use std::time::{Duration, Instant};

use super::cost_map::CostMap;
use super::search::{self, Path};
use super::{Mark, Mobility, Mover, NavMap, PathMode, Route};
use crate::terrain::Cell;
use classic::{Rule, Search};
use dstar::DStarLite;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    /// The game's own: A* with landmarks. Exact
    Default,
    /// Depth first: any route at all
    Dfs,
    /// Breadth first: the fewest steps
    Bfs,
    /// Cheapest first, in every direction. Exact
    Dijkstra,
    /// Nearest to the goal first
    Greedy,
    /// Only ever nearer to the goal, so a dead end stops it
    HillClimbing,
    /// Breadth first, keeping the 64 nearest to the goal at each depth
    Beam,
    /// A* by the octile distance. Exact
    Astar,
    /// A* by the Manhattan distance, which overestimates
    AstarManhattan,
    /// A* by the straight distance. Exact
    AstarEuclidean,
    /// A* that doubles its estimate: at most twice the least cost
    WeightedAstar,
    /// Looks 1,024 cells ahead, moves along its best partial route, and learns
    RealtimeAstar,
    /// Repairs its search when an obstacle is sighted. Exact
    DstarLite,
}

/// What the lab is asked.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub from: Cell,
    pub to: Cell,
    pub mode: PathMode,
    pub movers: &'a [Mover],
    /// Mines that are sighted after the first plan. Only the second plan is measured.
    pub sighted: &'a [Cell],
}

/// What a search found, and what that took.
#[derive(Default)]
pub struct Trial {
    pub route: Option<Route>,
    /// Each cell as it was expanded, which may be more than once.
    pub explored: Vec<Cell>,
    /// Of the search alone: no tables, smoothing or estimates.
    pub time: Duration,
}

impl NavMap {
    pub fn trial(&self, algorithm: Algorithm, query: Query) -> Trial {
        let Query { from, to, mode, movers, sighted } = query;
        let mobility = Mobility::of_group(movers);
        let mut informed = self.clone();
        for cell in sighted {
            informed.set_mark(*cell, Mark::Mines, true);
        }
        let ground = CostMap::new(&informed, mode, mobility);
        if !informed.connected(from, to, mobility) || !ground.may_join(from, to) {
            return Trial::default();
        }
        let (start, goal) = (self.map().index(from), self.map().index(to));
        let mut explored = Vec::new();
        let (path, time) = match Rule::of(algorithm) {
            Some(rule) => {
                let mut search = Search::new(ground, goal);
                timed(|| search.whole(&rule, start, &mut explored))
            }
            None if algorithm == Algorithm::RealtimeAstar => {
                timed(|| realtime::walk(ground, start, goal, &mut explored))
            }
            None if algorithm == Algorithm::DstarLite => {
                let before = CostMap::new(self, mode, mobility);
                let mut search = DStarLite::new(&before, start, goal);
                if !sighted.is_empty() {
                    search.plan(&before, &mut Vec::new());
                }
                timed(|| {
                    sighted.iter().for_each(|cell| search.notice(&ground, *cell));
                    search.plan(&ground, &mut explored)
                })
            }
            None => timed(|| search::cheapest(&ground, from, to, |cell| explored.push(cell))),
        };
        Trial {
            route: path.map(|path| informed.describe(path, mode, movers)),
            explored: explored.into_iter().map(|cell| self.map().cell(cell)).collect(),
            time,
        }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (work(), began.elapsed())
}

/// The path through these cells, each a legal step from the last.
fn path_through(ground: &CostMap, cells: &[usize]) -> Path {
    let step = |pair: &[usize]| ground.successors(pair[0]).find(|(next, _)| *next == pair[1]);
    Path {
        cells: cells.iter().map(|cell| ground.nav.map().cell(*cell)).collect(),
        cost: cells.windows(2).filter_map(step).map(|(_, cost)| u64::from(cost)).sum(),
    }
}
