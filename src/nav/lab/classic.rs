//! One best-first search. The classic algorithms differ only in which waiting cell they take next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Algorithm, path_through};
use crate::cost_map::CostMap;
use crate::search::Path;

const BEAM_WIDTH: usize = 64;

/// A cell that waits to be expanded.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cost: u64,
    /// Of the rest of the way.
    pub estimate: u64,
    depth: u64,
    /// How many cells were queued before it.
    serial: u64,
}

/// The cost of going so many cells across and down, given the least cost of a straight and a diagonal step.
type Estimate = fn(u64, u64, [u64; 2]) -> u64;

pub(super) struct Rule {
    /// The least goes first.
    rank: fn(Candidate) -> (u64, u64),
    estimate: Estimate,
    /// Whether a cheaper way to a waiting cell replaces the first.
    revises: bool,
    /// The most cells expanded at each depth.
    width: usize,
    /// Whether every step must lower the estimate.
    climbs: bool,
}

pub(super) fn octile(across: u64, down: u64, [straight, diagonal]: [u64; 2]) -> u64 {
    across.max(down) * straight + across.min(down) * (diagonal - straight)
}

fn manhattan(across: u64, down: u64, [straight, _]: [u64; 2]) -> u64 {
    (across + down) * straight
}

fn euclidean(across: u64, down: u64, [straight, diagonal]: [u64; 2]) -> u64 {
    let per_cell = (straight as f64).min(diagonal as f64 / std::f64::consts::SQRT_2);
    (((across * across + down * down) as f64).sqrt() * per_cell) as u64
}

impl Rule {
    pub const A_STAR: Rule = Rule {
        rank: |cell| (cell.cost + cell.estimate, cell.estimate),
        estimate: octile,
        revises: true,
        width: usize::MAX,
        climbs: false,
    };

    /// None for an algorithm that is more than one run of this search.
    pub fn of(algorithm: Algorithm) -> Option<Rule> {
        let first_come = Rule { revises: false, ..Rule::A_STAR };
        let beam = Rule { rank: |cell| (cell.depth, cell.estimate), width: BEAM_WIDTH, ..first_come };
        Some(match algorithm {
            Algorithm::Dfs => Rule { rank: |cell| (u64::MAX - cell.serial, 0), ..first_come },
            Algorithm::Bfs => Rule { rank: |cell| (cell.serial, 0), ..first_come },
            Algorithm::Dijkstra => Rule { estimate: |_, _, _| 0, ..Rule::A_STAR },
            Algorithm::Greedy => Rule { rank: |cell| (cell.estimate, cell.cost), ..first_come },
            Algorithm::HillClimbing => Rule { width: 1, climbs: true, ..beam },
            Algorithm::Beam => beam,
            Algorithm::Astar => Rule::A_STAR,
            Algorithm::AstarManhattan => Rule { estimate: manhattan, ..Rule::A_STAR },
            Algorithm::AstarEuclidean => Rule { estimate: euclidean, ..Rule::A_STAR },
            Algorithm::WeightedAstar => {
                Rule { rank: |cell| (cell.cost + 2 * cell.estimate, 0), ..Rule::A_STAR }
            }
            Algorithm::Default
            | Algorithm::Hierarchical
            | Algorithm::RealtimeAstar
            | Algorithm::DstarLite => return None,
        })
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub cost: u64,
    /// An estimate that experience has raised.
    pub learnt: u64,
    parent: u32,
    depth: u32,
    /// The runs of the search that last queued it and expanded it.
    queued_in: u32,
    expanded_in: u32,
}

pub(super) struct Search<'a> {
    ground: CostMap<'a>,
    goal: usize,
    pub nodes: Vec<Node>,
    runs: u32,
}

impl<'a> Search<'a> {
    pub fn new(ground: CostMap<'a>, goal: usize) -> Search<'a> {
        Search { ground, goal, nodes: vec![Node::default(); ground.nav.map().cell_count()], runs: 0 }
    }

    pub fn whole(&mut self, rule: &Rule, start: usize, explored: &mut Vec<usize>) -> Option<Path> {
        let end = self.run(rule, start, usize::MAX, explored)?;
        Some(path_through(&self.ground, &self.way_to(end)))
    }

    /// Expands up to `budget` cells. Returns the goal, or else the cell that would have been next.
    pub fn run(
        &mut self,
        rule: &Rule,
        start: usize,
        budget: usize,
        explored: &mut Vec<usize>,
    ) -> Option<usize> {
        self.runs += 1;
        self.reach(start, start, 0, 0);
        let mut waiting = BinaryHeap::from([Reverse(((0, 0), start))]);
        let (mut expanded, mut serial, mut layer) = (0, 0, (0, 0));
        while let Some(Reverse((_, cell))) = waiting.pop() {
            let node = self.nodes[cell];
            if node.expanded_in == self.runs {
                continue;
            }
            if cell == self.goal || expanded == budget {
                return Some(cell);
            }
            layer = (node.depth, if layer.0 == node.depth { layer.1 + 1 } else { 1 });
            if layer.1 > rule.width {
                // It fell outside the beam, but a later layer may come upon it again.
                self.nodes[cell].queued_in = 0;
                continue;
            }
            self.nodes[cell].expanded_in = self.runs;
            explored.push(cell);
            expanded += 1;
            for (next, step) in self.ground.successors(cell) {
                let (known, cost) = (self.nodes[next], node.cost + u64::from(step));
                let better = rule.revises && cost < known.cost && known.expanded_in != self.runs;
                if known.queued_in == self.runs && !better {
                    continue;
                }
                let estimate = self.estimate(rule, next);
                if !rule.climbs || estimate < self.estimate(rule, cell) {
                    self.reach(next, cell, cost, node.depth + 1);
                    serial += 1;
                    let candidate = Candidate { cost, estimate, depth: u64::from(node.depth) + 1, serial };
                    waiting.push(Reverse(((rule.rank)(candidate), next)));
                }
            }
        }
        None
    }

    fn reach(&mut self, cell: usize, parent: usize, cost: u64, depth: u32) {
        self.nodes[cell] =
            Node { cost, parent: parent as u32, depth, queued_in: self.runs, ..self.nodes[cell] };
    }

    pub fn estimate(&self, rule: &Rule, cell: usize) -> u64 {
        apart(&self.ground, cell, self.goal, rule.estimate).max(self.nodes[cell].learnt)
    }

    /// From the start of the last run.
    pub fn way_to(&self, end: usize) -> Vec<usize> {
        let parent = |cell: &usize| Some(self.nodes[*cell].parent as usize).filter(|parent| parent != cell);
        let mut cells: Vec<usize> = std::iter::successors(Some(end), parent).collect();
        cells.reverse();
        cells
    }
}

/// An estimate of the cost between two cells.
pub(super) fn apart(ground: &CostMap, a: usize, b: usize, estimate: Estimate) -> u64 {
    let (a, b) = (ground.nav.map().cell(a), ground.nav.map().cell(b));
    estimate(a.x.abs_diff(b.x).into(), a.y.abs_diff(b.y).into(), ground.least().map(u64::from))
}
