//! The default search beside the `pathfinding` crate's A* on the same costs, and beside D* Lite on replanning. The
//! hierarchical search beside it on a large map.
//!
//! `cargo bench --no-default-features --bench routes`

use std::time::{Duration, Instant};

use mapmaker::generate;
use nav::{Algorithm, CostMap, Mobility, Mover, NavGrid, NavMap, PathMode, Query};
use pathfinding::prelude::astar;
use terrain::{Cell, Class};

const MAPS: u64 = 4;
const SIDE: u16 = 512;
const QUERIES_A_MAP: usize = 250;
const LARGE_SIDE: u16 = 2048;
const LARGE_QUERIES: usize = 100;
const PASSES: usize = 3;
const REPLANS_A_MAP: usize = 50;
const TANK: Mover = Mover { mobility: Mobility { class: Class::Tracked, swims: false }, road_speed: 12.0 };

/// A generated map, and random pairs of cells that a tank can drive between.
struct Ground {
    nav: NavMap,
    pairs: Vec<(Cell, Cell)>,
}

impl Ground {
    fn new(seed: u64, side: u16) -> Ground {
        let nav = NavMap::new(NavGrid::new(generate(seed, side, side).into()).into());
        let cell = |number: u64| {
            let random = xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), seed);
            nav.map().cell(random as usize % nav.map().cell_count())
        };
        let pairs = (0..).map(|number| (cell(2 * number), cell(2 * number + 1)));
        let pairs =
            pairs.filter(|(from, to)| nav.connected(*from, *to, TANK.mobility)).take(QUERIES_A_MAP).collect();
        Ground { nav, pairs }
    }
}

fn query(&(from, to): &(Cell, Cell), mode: PathMode) -> Query<'static> {
    Query { from, to, mode, movers: &[TANK], sighted: &[] }
}

fn peer(ground: &CostMap, (from, to): (Cell, Cell)) -> Option<u64> {
    let (map, [straight, diagonal]) = (ground.nav.map(), ground.least());
    let octile = |cell: &usize| {
        let cell = map.cell(*cell);
        let (across, down) = (u32::from(cell.x.abs_diff(to.x)), u32::from(cell.y.abs_diff(to.y)));
        across.max(down) * straight + across.min(down) * (diagonal - straight)
    };
    let goal = map.index(to);
    astar(&map.index(from), |cell| ground.successors(*cell), octile, |cell| *cell == goal)
        .map(|(_, cost)| cost.into())
}

fn millis(total: Duration, count: usize) -> f64 {
    total.as_secs_f64() * 1000.0 / count as f64
}

/// The sum of each query's least time, which leaves out time lost to other programs, and the answers. A pass
/// goes through all the queries, so none finds its own cells in the processor's cache.
fn best_of_passes<T>(
    pairs: &[(Cell, Cell)],
    search: impl Fn(&(Cell, Cell)) -> (Duration, T),
) -> (Duration, Vec<T>) {
    let (mut times, answers): (Vec<Duration>, Vec<T>) = pairs.iter().map(&search).unzip();
    for _ in 1..PASSES {
        times.iter_mut().zip(pairs).for_each(|(time, pair)| *time = search(pair).0.min(*time));
    }
    (times.into_iter().sum(), answers)
}

fn race(grounds: &[Ground], mode: PathMode) {
    let [mut preparing, mut ours, mut theirs] = [Duration::ZERO; 3];
    let (mut bytes, mut expanded) = (0, 0);
    for Ground { nav, pairs } in grounds {
        let began = Instant::now();
        bytes = nav.grid().prepare(mode, TANK.mobility);
        preparing += began.elapsed();

        let (time, trials) = best_of_passes(pairs, |pair| {
            let trial = nav.trial(Algorithm::Default, query(pair, mode));
            (trial.time, (trial.route.map(|route| route.cost), trial.explored.len()))
        });
        ours += time;
        expanded += trials.iter().map(|(_, expanded)| expanded).sum::<usize>();
        let costs: Vec<_> = trials.into_iter().map(|(cost, _)| cost).collect();
        let ground = CostMap::new(nav, mode, TANK.mobility);
        let (time, peer_costs) = best_of_passes(pairs, |pair| {
            let began = Instant::now();
            let cost = peer(&ground, *pair);
            (began.elapsed(), cost)
        });
        theirs += time;
        assert_eq!(costs, peer_costs, "both searches are exact");
    }
    let count = grounds.len() * QUERIES_A_MAP;
    println!(
        "| {mode:?} | {:.3} ms | {:.2} ms | {:.1} | {} | {:.0} ms | {:.1} MB |",
        millis(ours, count),
        millis(theirs, count),
        theirs.as_secs_f64() / ours.as_secs_f64(),
        expanded / count,
        millis(preparing, grounds.len()),
        bytes as f64 / 1e6,
    );
}

/// Mines, five cells square, are sighted on the route a kilometre ahead, where D* Lite has least to repair.
fn replan(grounds: &[Ground]) {
    let (mut fresh, mut repaired, mut count) = (Duration::ZERO, Duration::ZERO, 0);
    for Ground { nav, pairs } in grounds {
        for first in pairs[..REPLANS_A_MAP].iter().map(|pair| query(pair, PathMode::Quickest)) {
            let route =
                nav.route(first.from, first.to, first.mode, first.movers).expect("the cells are connected");
            let Some(ahead) = route.cells.get(33) else { continue };
            let sighted: Vec<Cell> = nav.map().around(*ahead, 2).collect();
            let [ours, repair] = [Algorithm::Default, Algorithm::DstarLite]
                .map(|algorithm| nav.trial(algorithm, Query { sighted: &sighted, ..first }));
            assert_eq!(ours.route.map(|route| route.cost), repair.route.map(|route| route.cost));
            (fresh, repaired, count) = (fresh + ours.time, repaired + repair.time, count + 1);
        }
    }
    println!(
        "\nReplanning, {count} times: a fresh search {:.3} ms, D* Lite's repair {:.3} ms",
        millis(fresh, count),
        millis(repaired, count)
    );
}

/// Both searches have their tables before they are timed, which for the hierarchical one takes a first pass.
fn hierarchical(Ground { nav, pairs }: &Ground, mode: PathMode) {
    let pairs = &pairs[..LARGE_QUERIES];
    nav.grid().prepare(mode, TANK.mobility);
    let pass = |algorithm| {
        let trials = pairs.iter().map(|pair| nav.trial(algorithm, query(pair, mode)));
        let (times, costs): (Vec<_>, Vec<_>) =
            trials.map(|it| (it.time, it.route.expect("connected").cost as f64)).unzip();
        (times.into_iter().sum::<Duration>(), costs)
    };
    let [(first, _), (exact, least), (quick, costs)] =
        [Algorithm::Hierarchical, Algorithm::Default, Algorithm::Hierarchical].map(pass);
    let excess =
        Vec::from_iter(costs.iter().zip(least).map(|(cost, least)| 100.0 * (cost / least.max(1.0) - 1.0)));
    println!(
        "{mode:?}, {LARGE_SIDE} cells: exact {:.2} ms, hierarchical {:.2} ms, {:.1} times; {:.1}% dearer, at worst {:.1}%; clusters took {:.1} s",
        millis(exact, pairs.len()),
        millis(quick, pairs.len()),
        exact.as_secs_f64() / quick.as_secs_f64(),
        excess.iter().sum::<f64>() / pairs.len() as f64,
        excess.iter().copied().fold(0.0, f64::max),
        first.saturating_sub(quick).as_secs_f64(),
    );
}

fn main() {
    let large = Ground::new(1, LARGE_SIDE);
    [PathMode::Quickest, PathMode::Covered].into_iter().for_each(|mode| hierarchical(&large, mode));
    drop(large);
    let grounds: Vec<Ground> = (1..=MAPS).map(|seed| Ground::new(seed, SIDE)).collect();
    println!(
        "| Mode | Default search | `pathfinding` A* | Times faster | Cells expanded | Preparation | Tables |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for mode in [PathMode::Quickest, PathMode::Shortest, PathMode::Covered] {
        race(&grounds, mode);
    }
    replan(&grounds);
}
