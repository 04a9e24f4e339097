//! Bridges, built or laid: whether one stands, where it is worked on, what falls with it, and where one can be laid.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use nav::{Mark, Mobility, NavMap};
use terrain::{Cell, Map, Terrain};

/// Whether the cell has a bridge on it, or the ruin of one.
pub fn is_bridge(nav: &NavMap, cell: Cell) -> bool {
    nav.map().terrain(cell) == Terrain::Bridge || nav.has_mark(cell, Mark::LaidBridge)
}

pub fn bridge_stands(nav: &NavMap, cell: Cell) -> bool {
    is_bridge(nav, cell) && !nav.has_mark(cell, Mark::BridgeDown)
}

/// The bridge that a waypoint means. Its author cannot tell just which cells a layer will cover.
pub fn bridge_meant(nav: &NavMap, waypoint: Cell) -> Option<Cell> {
    let laid = || nav.nearest(waypoint, BESIDE_LAID_BRIDGE, |cell| nav.has_mark(cell, Mark::LaidBridge));
    is_bridge(nav, waypoint).then_some(waypoint).or_else(laid)
}

/// Cells by which an order may miss a laid bridge.
pub const BESIDE_LAID_BRIDGE: u16 = 2;
/// The most cells of one bridge that are followed to find its ends.
const LONGEST_BRIDGE: usize = 400;

/// The cell at the end of a bridge from which engineers who start at `from` can work on it.
pub fn bridgehead(nav: &NavMap, from: Cell, bridge: Cell, mobility: Mobility) -> Option<Cell> {
    let map = nav.map();
    let (mut deck, mut open, mut ends) = (BTreeSet::from([bridge]), vec![bridge], Vec::new());
    while let Some(cell) = open.pop().filter(|_| deck.len() < LONGEST_BRIDGE) {
        for next in map.around(cell, 1) {
            match map.terrain(next) {
                _ if is_bridge(nav, next) => open.extend(deck.insert(next).then_some(next)),
                Terrain::Water => {}
                _ => ends.push(next),
            }
        }
    }
    ends.retain(|end| nav.passable(*end, mobility) && nav.connected(from, *end, mobility));
    // The near bank, and the road on it if there is one.
    let rank =
        |end: &Cell| end.distance(from).cells() + if map.terrain(*end) == Terrain::Road { 0.0 } else { 2.0 };
    ends.into_iter().min_by(|a, b| rank(a).total_cmp(&rank(b)))
}

/// Where a bridge layer stands, and the cells that its bridge covers.
#[derive(Clone, Debug, PartialEq)]
pub struct Crossing {
    pub near_bank: Cell,
    pub deck: Vec<Cell>,
    pub far_bank: Cell,
}

impl Crossing {
    /// The marks that a laid bridge takes away from under it.
    pub const SPANS: [Mark; 2] = [Mark::Ditch, Mark::BridgeDown];

    /// The shortest over the water, ditch or dropped bridge at `gap`, for a layer that starts at `from`.
    pub fn find(nav: &NavMap, from: Cell, gap: Cell, span: u8, mobility: Mobility) -> Option<Crossing> {
        let mut ways = Crossing::all(nav, gap, span, mobility);
        ways.retain(|way| way.near_bank == from || nav.connected(from, way.near_bank, mobility));
        ways.into_iter().min_by_key(|way| (way.deck.len(), way.near_bank.distance(from).0 as u32))
    }

    /// Those from either bank. They run along a row or a column, since nothing drives between two corners.
    pub fn all(nav: &NavMap, gap: Cell, span: u8, mobility: Mobility) -> Vec<Crossing> {
        let map = nav.map();
        let is_gap = |cell: Cell| {
            map.terrain(cell) == Terrain::Water
                || Crossing::SPANS.iter().any(|mark| nav.has_mark(cell, *mark))
        };
        let towards = |(east, south): (i32, i32)| {
            let cell = |step: i32| map.offset(gap, east * step, south * step);
            let bank = |sign: i32| {
                (0..=i32::from(span))
                    .map(|step| step * sign)
                    .find(|step| cell(*step).is_none_or(|cell| !is_gap(cell)))
            };
            let (near, far) = (bank(-1)?, bank(1)?);
            let way = Crossing {
                near_bank: cell(near)?,
                deck: (near + 1..far).filter_map(cell).collect(),
                far_bank: cell(far)?,
            };
            let firm = nav.passable(way.near_bank, mobility)
                && map.figures(way.far_bank).trafficability(mobility.class, false) > 0.0;
            (firm && (1..=usize::from(span)).contains(&way.deck.len())).then_some(way)
        };
        [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().filter_map(towards).collect()
    }

    /// Draws it on a map, to plan the way beyond it.
    pub fn lay_on(&self, nav: &mut NavMap) {
        for cell in &self.deck {
            Crossing::SPANS.into_iter().for_each(|mark| nav.set_mark(*cell, mark, false));
        }
        nav.set_bridges(&self.deck, true);
    }
}

/// The cells that must fall with `cell` to part the banks, however wide or slanting the bridge is: those as far from
/// one bank as it is.
pub fn span(map: &Map, cell: Cell) -> Vec<Cell> {
    /// Cells further off than this count as the bank.
    const REACH: u16 = 7;
    let near = |other: Cell| other.x.abs_diff(cell.x).max(other.y.abs_diff(cell.y)) <= REACH;
    let neighbours = |of: Cell| {
        (-1..=1).flat_map(move |south| (-1..=1).filter_map(move |east| map.offset(of, east, south)))
    };
    // Each cell that can be reached from `from`, with the steps that it takes.
    let flood = |from: Vec<Cell>, passes: &dyn Fn(Cell, Cell) -> bool| {
        let mut steps: BTreeMap<Cell, u16> = from.iter().map(|cell| (*cell, 0)).collect();
        let mut open = VecDeque::from(from);
        while let Some(here) = open.pop_front() {
            for next in neighbours(here).filter(|next| passes(here, *next)) {
                if !steps.contains_key(&next) {
                    steps.insert(next, steps[&here] + 1);
                    open.push_back(next);
                }
            }
        }
        steps
    };
    let deck = flood(vec![cell], &|_, next| near(next) && map.terrain(next) == Terrain::Bridge);
    let dry =
        |it: &Cell| !deck.contains_key(it) && !matches!(map.terrain(*it), Terrain::Water | Terrain::Ford);
    let shore: BTreeSet<Cell> = deck.keys().flat_map(|part| neighbours(*part)).filter(dry).collect();
    // The two banks of a slanting stream touch at their corners.
    let bank = flood(shore.first().copied().into_iter().collect(), &|here, next| {
        shore.contains(&next) && (here.x == next.x || here.y == next.y)
    });
    let steps = flood(bank.keys().copied().collect(), &|_, next| deck.contains_key(&next));
    let lands = |part: &&Cell| neighbours(**part).any(|it| shore.contains(&it) && !bank.contains_key(&it));
    let cut = deck.keys().filter(lands).chain([&cell]).filter_map(|part| steps.get(part)).min();
    deck.keys().copied().filter(|part| *part == cell || cut.is_some() && steps.get(part) == cut).collect()
}
