//! The hierarchical search: an estimate of the cheapest path, for long ways across large maps.
//!
//! The map is cut into square *clusters*. Each has a few *crossings* into its neighbours, and knows what it costs to
//! get from one to another. A search over the crossings picks the way, and the default search then follows it a
//! few clusters at a time. A cluster is worked out when it is first reached, and again only if a side's knowledge
//! of that cluster changes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use terrain::{Cell, Map};

use super::cost_map::CostMap;
use super::costs::STRAIGHT;
use super::queue::{Frontier, UNREACHED};
use super::search::{self, Path};

/// Cells along a cluster's side.
const SIDE: u16 = 32;
/// An open stretch of border has a crossing for every so many cells.
const CROSSING_EVERY: usize = 11;
/// The default search is run from one crossing to the one this many clusters on, and may stray by so many cells.
const CLUSTERS_A_STAGE: usize = 3;
const STRAY: u16 = 4;
/// What is left of the way is overrated by one part in this many, which spares most ways that are nearly as good.
const HASTE: u32 = 32;

pub(super) struct Clusters {
    across: usize,
    bare: Vec<OnceLock<Arc<Cluster>>>,
    /// The latest of each that was worked out with marks or danger, and what those were.
    mended: Mutex<BTreeMap<usize, (Vec<u32>, Arc<Cluster>)>>,
}

struct Cluster {
    /// Each one's cell in this cluster, and the step that leaves by it.
    crossings: Vec<(usize, usize)>,
    /// From each crossing to each.
    costs: Vec<Vec<u32>>,
}

impl Clusters {
    pub fn new(map: &Map) -> Clusters {
        let [across, down] = [map.width(), map.height()].map(|cells| usize::from(cells.div_ceil(SIDE)));
        Clusters { across, bare: vec![OnceLock::new(); across * down], mended: Mutex::default() }
    }

    fn number(&self, cell: Cell) -> usize {
        usize::from(cell.y / SIDE) * self.across + usize::from(cell.x / SIDE)
    }

    fn at(&self, ground: &CostMap, cell: Cell) -> Arc<Cluster> {
        let (room, number) = (room_of(ground.nav.map(), cell), self.number(cell));
        let Some(knowledge) = ground.knowledge_of(room) else {
            return self.bare[number].get_or_init(|| Arc::new(Cluster::new(ground, room))).clone();
        };
        let mut mended = self.mended.lock().unwrap_or_else(PoisonError::into_inner);
        if mended.get(&number).is_none_or(|(known, _)| *known != knowledge) {
            mended.insert(number, (knowledge, Arc::new(Cluster::new(ground, room))));
        }
        mended[&number].1.clone()
    }
}

fn room_of(map: &Map, cell: Cell) -> [Cell; 2] {
    let first = Cell::new(cell.x / SIDE * SIDE, cell.y / SIDE * SIDE);
    [first, Cell::new((first.x + SIDE).min(map.width()) - 1, (first.y + SIDE).min(map.height()) - 1)]
}

impl Cluster {
    fn new(ground: &CostMap, room @ [first, last]: [Cell; 2]) -> Cluster {
        let map = ground.nav.map();
        let column = |x| Vec::from_iter((first.y..=last.y).map(|y| map.index(Cell::new(x, y))));
        let row = |y| Vec::from_iter((first.x..=last.x).map(|x| map.index(Cell::new(x, y))));
        // East, south, west and north, as the steps are numbered.
        let borders = [column(last.x), row(last.y), column(first.x), row(first.y)];
        let crossings: Vec<_> = (0..4).flat_map(|step| crossings(ground, &borders[step], step)).collect();
        let costs = crossings.iter().map(|(cell, _)| costs_within(ground, room, *cell, &crossings)).collect();
        Cluster { crossings, costs }
    }
}

/// The cheapest step out in each piece of a border, so that roads are kept. The cluster beyond finds the same ones.
fn crossings(ground: &CostMap, border: &[usize], out: usize) -> Vec<(usize, usize)> {
    let (along, costs) = (1 - out % 2, &**ground.costs);
    let allows = |cell: usize, step: usize| ground.edges(cell).0 >> step & 1 == 1;
    let is_joined = |a: &usize, b: &usize| {
        allows(*a, out)
            && allows(*b, out)
            && allows(*a, along)
            && allows(costs.steps.neighbour(*a, out), along)
    };
    let stretches = border.chunk_by(is_joined).filter(|stretch| allows(stretch[0], out));
    let pieces = stretches.flat_map(|it| it.chunks(it.len().div_ceil(it.len().div_ceil(CROSSING_EVERY))));
    let best = |piece: &[usize]| {
        let rank = |place: &usize| (costs.of_steps_from(piece[*place])[out], place.abs_diff(piece.len() / 2));
        Some((piece[(0..piece.len()).min_by_key(rank)?], out))
    };
    pieces.filter_map(best).collect()
}

/// From one cell to each crossing, without leaving the room.
fn costs_within(ground: &CostMap, room: [Cell; 2], from: usize, crossings: &[(usize, usize)]) -> Vec<u32> {
    let (ground, map) = (ground.confined_to(room), ground.nav.map());
    Frontier::lend(|frontier| {
        frontier.restart(&ground.costs.steps, STRAIGHT.ilog2(), from, 0);
        while let Some((index, cost)) = frontier.pop(UNREACHED) {
            if ground.has_room_for(map.cell(index)) {
                frontier.expand(ground.costs, (index, cost), ground.edges(index), |_, _| 0);
            }
        }
        crossings.iter().map(|(cell, _)| frontier.cost(*cell)).collect()
    })
}

/// A path whenever there is one. `visit` is told of each crossing and cell as it is expanded.
pub(super) fn estimate(ground: &CostMap, from: Cell, to: Cell, mut visit: impl FnMut(usize)) -> Option<Path> {
    let is_far = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) > SIDE * CLUSTERS_A_STAGE as u16;
    // The crossings miss a way that passes from one cluster to the next only by a slanting bridge.
    let Some(way) =
        (is_far && ground.may_join(from, to)).then(|| way(ground, from, to, &mut visit)).flatten()
    else {
        return search::cheapest(ground, from, to, visit);
    };
    let (map, mut path) = (ground.nav.map(), Path { cells: vec![from], cost: 0 });
    for first in (0..way.len() - 1).step_by(CLUSTERS_A_STAGE) {
        let stage = &way[first..way.len().min(first + CLUSTERS_A_STAGE + 1)];
        let rooms = stage[..stage.len() - 1].iter().flat_map(|cell| room_of(map, *cell));
        let corner = |pick: fn(u16, u16) -> u16| {
            rooms
                .clone()
                .fold(stage[0], |corner, cell| Cell::new(pick(corner.x, cell.x), pick(corner.y, cell.y)))
        };
        let (near, far) = (corner(u16::min), corner(u16::max));
        let room = [
            Cell::new(near.x.saturating_sub(STRAY), near.y.saturating_sub(STRAY)),
            Cell::new(far.x + STRAY, far.y + STRAY),
        ];
        let part = search::cheapest(&ground.confined_to(room), stage[0], stage[stage.len() - 1], &mut visit)?;
        path.cells.extend(&part.cells[1..]);
        path.cost += part.cost;
    }
    Some(path)
}

/// What one search knows of a cluster: the least cost to enter by each crossing, and the entry that it came from.
struct Reached {
    cluster: Arc<Cluster>,
    entries: Vec<(u32, Option<Entry>)>,
}

/// A cluster's number, and a crossing's place in it.
type Entry = (u32, u32);

/// `from`, the cell by which the cheapest way enters each cluster, and `to`.
fn way(ground: &CostMap, from: Cell, to: Cell, visit: &mut impl FnMut(usize)) -> Option<Vec<Cell>> {
    let (map, clusters, [straight, diagonal]) = (ground.nav.map(), &ground.costs.clusters, ground.least());
    // They are waited for, since the way that is found could otherwise depend on whether they were ready.
    let landmarks = &ground.costs.landmarks;
    landmarks.complete(ground.costs);
    let by_landmarks =
        landmarks.towards([landmarks.ready().next()?], map.index(to), ground.costs.steps.width);
    let mut reached: Vec<Option<Reached>> =
        std::iter::repeat_with(|| None).take(clusters.bare.len()).collect();
    let ends = [from, to].map(|end| {
        let cluster = clusters.at(ground, end);
        (costs_within(ground, room_of(map, end), map.index(end), &cluster.crossings), cluster)
    });
    let [(from_start, first), (to_goal, _)] = ends;
    let (mut open, mut best) = (BinaryHeap::new(), (UNREACHED, None));
    let mut leaving = Some((first, None, 0));
    loop {
        if let Some((cluster, entry, cost)) = leaving.take() {
            let within: &[u32] =
                entry.map_or(&from_start, |(_, place): Entry| &cluster.costs[place as usize]);
            for (&(inside, step), within) in
                cluster.crossings.iter().zip(within).filter(|(_, it)| **it != UNREACHED)
            {
                let beyond = ground.costs.steps.neighbour(inside, step);
                let (cell, cost) =
                    (map.cell(beyond), u32::saturating_add(cost, within + ground.edges(inside).1[step]));
                let number = clusters.number(cell);
                let next = reached[number].get_or_insert_with(|| {
                    let cluster = clusters.at(ground, cell);
                    Reached { entries: vec![(UNREACHED, None); cluster.crossings.len()], cluster }
                });
                let Some(place) = next.cluster.crossings.iter().position(|it| *it == (beyond, step ^ 2))
                else {
                    continue;
                };
                if cost < next.entries[place].0 {
                    next.entries[place] = (cost, entry);
                    let (across, down) = (u32::from(cell.x.abs_diff(to.x)), u32::from(cell.y.abs_diff(to.y)));
                    let bound = across.max(down) * straight + across.min(down) * (diagonal - straight);
                    let bound = bound.max(by_landmarks(beyond));
                    open.push(Reverse((
                        cost.saturating_add(bound + bound / HASTE),
                        cost,
                        (number as u32, place as u32),
                    )));
                }
            }
        }
        let Some(Reverse((_, cost, entry))) = open.pop().filter(|next| next.0.0 < best.0) else { break };
        let (Reached { cluster, entries }, place) = (reached[entry.0 as usize].as_ref()?, entry.1 as usize);
        if cost == entries[place].0 {
            visit(cluster.crossings[place].0);
            if entry.0 as usize == clusters.number(to) {
                best = best.min((cost.saturating_add(to_goal[place]), Some(entry)));
            }
            leaving = Some((cluster.clone(), Some(entry), cost));
        }
    }
    let of = |(number, _): Entry| reached[number as usize].as_ref();
    let entries = std::iter::successors(Some(best.1?), |entry| of(*entry)?.entries[entry.1 as usize].1);
    let cells = entries.filter_map(|entry| Some(map.cell(of(entry)?.cluster.crossings[entry.1 as usize].0)));
    let mut way: Vec<Cell> = [to].into_iter().chain(cells).chain([from]).collect();
    way.reverse();
    Some(way)
}
