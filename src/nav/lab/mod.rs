//! The route lab: the classic searches beside the default one, on the same costs.

mod classic;
mod dstar;
mod realtime;

use std::time::{Duration, Instant};

use classic::{Rule, Search};
use dstar::DStarLite;
use terrain::Cell;

use super::cost_map::CostMap;
use super::search::{self, Path};
use super::{Mark, Mobility, Mover, NavMap, PathMode, Route, hierarchy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Default,
    Dfs,
    Bfs,
    Dijkstra,
    Greedy,
    HillClimbing,
    Beam,
    Astar,
    AstarManhattan,
    AstarEuclidean,
    WeightedAstar,
    RealtimeAstar,
    DstarLite,
    Hierarchical,
}

impl Algorithm {
    /// Each with its name and what it does.
    pub const ALL: [(Algorithm, &str, &str); 14] = [
        (Algorithm::Default, "default", "The game's own: A* with landmarks. Exact"),
        (Algorithm::Dfs, "dfs", "Depth first: any route at all"),
        (Algorithm::Bfs, "bfs", "Breadth first: the fewest steps"),
        (Algorithm::Dijkstra, "dijkstra", "Cheapest first, in every direction. Exact"),
        (Algorithm::Greedy, "greedy", "Nearest to the goal first"),
        (Algorithm::HillClimbing, "hill-climbing", "Only ever nearer to the goal, so a dead end stops it"),
        (Algorithm::Beam, "beam", "Breadth first, keeping the 64 nearest to the goal at each depth"),
        (Algorithm::Astar, "astar", "A* by the octile distance. Exact"),
        (Algorithm::AstarManhattan, "astar-manhattan", "A* by the Manhattan distance, which overestimates"),
        (Algorithm::AstarEuclidean, "astar-euclidean", "A* by the straight distance. Exact"),
        (
            Algorithm::WeightedAstar,
            "weighted-astar",
            "A* that doubles its estimate: at most twice the least cost",
        ),
        (
            Algorithm::RealtimeAstar,
            "realtime-astar",
            "Looks 1,024 cells ahead, moves along its best partial route, and learns",
        ),
        (Algorithm::DstarLite, "dstar-lite", "Repairs its search when an obstacle is sighted. Exact"),
        (
            Algorithm::Hierarchical,
            "hierarchical",
            "Across clusters by their crossings, and then cell by cell along that way",
        ),
    ];

    pub fn name(self) -> &'static str {
        Algorithm::ALL.iter().find(|(algorithm, ..)| *algorithm == self).map_or("", |(_, name, _)| name)
    }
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
pub struct SearchResult {
    pub route: Option<Route>,
    /// Each cell as it was expanded, which may be more than once.
    pub explored: Vec<Cell>,
    /// Of the search alone: no tables, smoothing or estimates.
    pub time: Duration,
}

impl NavMap {
    pub fn trial(&self, algorithm: Algorithm, query: Query) -> SearchResult {
        let Query { from, to, mode, movers, sighted } = query;
        let mobility = Mobility::of_group(movers);
        let mut informed = self.clone();
        for cell in sighted {
            informed.set_mark(*cell, Mark::Mines, true);
        }
        let ground = CostMap::new(&informed, mode, mobility).between(from, to);
        if !informed.connected(from, to, mobility) || !ground.may_join(from, to) {
            return SearchResult::default();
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
                let before = ground.on(self);
                let mut search = DStarLite::new(&before, start, goal);
                if !sighted.is_empty() {
                    search.plan(&before, &mut Vec::new());
                }
                timed(|| {
                    sighted.iter().for_each(|cell| search.notice(&ground, *cell));
                    search.plan(&ground, &mut explored)
                })
            }
            None if algorithm == Algorithm::Hierarchical => {
                if !sighted.is_empty() {
                    hierarchy::estimate(&ground.on(self), from, to, |_| ());
                }
                timed(|| hierarchy::estimate(&ground, from, to, |cell| explored.push(cell)))
            }
            None => timed(|| search::cheapest(&ground, from, to, |cell| explored.push(cell))),
        };
        SearchResult {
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
