//! Seeded random maps, on which the default search is held to plain Dijkstra and to the rules.

use pathfinding::prelude::dijkstra;
use terrain::{Class, Metres, Point, Terrain};

use super::*;
use crate::smooth::line_cost;

const MARKS: [Mark; 7] =
    [Mark::Mines, Mark::Wire, Mark::Ditch, Mark::Wreck, Mark::Rubble, Mark::BridgeDown, Mark::Enemy];

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 += 1;
        (xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) % limit as u64) as usize
    }

    fn cell(&mut self, map: &Map) -> Cell {
        map.cell(self.below(map.cell_count()))
    }

    /// Patches of every terrain, on rough ground or flat.
    fn map(&mut self) -> Map {
        let mut map = Map::blank(1 + self.below(44) as u16, 1 + self.below(44) as u16);
        for _ in 0..map.cell_count() / 6 {
            let (centre, terrain) = (self.cell(&map), Terrain::ALL[self.below(Terrain::ALL.len())]);
            for cell in map.around(centre, self.below(2) as u16) {
                map.set_terrain(cell, terrain);
            }
        }
        let roughness = 1 + self.below(3) * 60;
        map.decimetres_mut().fill_with(|| self.below(roughness) as u16);
        map
    }

    fn bring_news(&mut self, nav: &mut NavMap) {
        let map = nav.map().clone();
        for _ in 0..map.cell_count() / 12 {
            nav.set_mark(self.cell(&map), MARKS[self.below(MARKS.len())], self.below(3) > 0);
        }
        let mut levels = vec![0; map.cell_count()];
        for _ in 0..3 {
            let (centre, level) = (self.cell(&map), self.below(100_000) as u32);
            map.around(centre, 6).for_each(|cell| levels[map.index(cell)] += level + self.below(1000) as u32);
        }
        *nav = nav.with_danger(Danger {
            levels: levels.into(),
            price: 1e-3,
            is_near: self.below(2) == 0,
            detour: crate::Detour {
                times: 1.2,
                more: Metres(30.0 + self.below(600) as f32),
                at_need: Metres(2500.0),
                bearable: Metres(20_000.0),
            },
        });
    }
}

/// Runs a check on random queries in every mode and mobility, before and after news.
fn for_random_queries(maps: u64, mut check: impl FnMut(&NavMap, Query)) {
    for seed in 0..maps {
        let mut dice = Dice(seed << 32);
        let mut nav = nav(dice.map());
        for _ in 0..3 {
            for (mode, index) in PathMode::ALL
                .into_iter()
                .flat_map(|mode| (0..Mobility::COUNT).map(move |index| (mode, index)))
            {
                let movers = &[Mover { mobility: Mobility::from_index(index), road_speed: 8.0 }];
                check(
                    &nav,
                    Query {
                        from: dice.cell(nav.map()),
                        to: dice.cell(nav.map()),
                        mode,
                        movers,
                        sighted: &[],
                    },
                );
            }
            dice.bring_news(&mut nav);
        }
    }
}

fn route(nav: &NavMap, query: Query) -> Option<Route> {
    nav.route(query.from, query.to, query.mode, query.movers)
}

#[test]
fn the_default_search_matches_dijkstra_with_and_without_landmarks() {
    let mut found = 0;
    for_random_queries(60, |nav, query| {
        let (map, mobility) = (nav.map(), query.movers[0].mobility);
        let ground = CostMap::new(nav, query.mode, mobility).between(query.from, query.to);
        let least = dijkstra(
            &map.index(query.from),
            |cell| ground.successors(*cell),
            |cell| *cell == map.index(query.to),
        );
        let least = least.filter(|_| nav.passable(query.from, mobility)).map(|(_, cost)| u64::from(cost));
        let first = route(nav, query);
        assert_eq!(first.as_ref().map(|route| route.cost), least);

        // The same knowledge on a grid with no tables, and on one with all of them.
        let mut fresh = nav.clone();
        fresh.grid = NavGrid::new(map.clone()).into();
        assert_eq!(route(&fresh, query), first);
        fresh.grid.prepare(query.mode, mobility);
        assert_eq!(route(&fresh, query), first);
        found += usize::from(first.is_some());
    });
    assert!(found > 2000, "{found}");
}

#[test]
fn searches_and_units_agree_on_which_steps_are_legal() {
    for_random_queries(8, |nav, query| {
        let (map, mobility) = (nav.map(), query.movers[0].mobility);
        let ground = CostMap::new(nav, query.mode, mobility);
        for cell in map.cells().filter(|cell| nav.passable(*cell, mobility)) {
            let mut searched: Vec<usize> = ground.successors(map.index(cell)).map(|(next, _)| next).collect();
            searched.sort_unstable();
            let driven =
                map.around(cell, 1).filter(|next| *next != cell && nav.can_step(cell, *next, mobility));
            assert!(driven.map(|next| map.index(next)).eq(searched), "{cell}");
        }
    });
}

#[test]
fn two_cells_are_connected_just_when_a_course_joins_them() {
    for_random_queries(60, |nav, Query { from, to, mode, movers, .. }| {
        let mobility = movers[0].mobility;
        assert_eq!(nav.connected(from, to, mobility), nav.course(from, to, mode, mobility).is_some());
    });
}

#[test]
fn a_straightened_route_is_clear_and_costs_no_more() {
    for_random_queries(40, |nav, query| {
        let Some(route) = route(nav, query) else { return };
        let ground = CostMap::new(nav, query.mode, query.movers[0].mobility);
        let cost = |points: &[Point]| -> f32 {
            points.windows(2).map(|pair| line_cost(&ground, pair[0], pair[1], f32::INFINITY)).sum()
        };
        let centres: Vec<Point> = route.cells.iter().map(|cell| cell.centre()).collect();
        assert_eq!((route.points[0], route.points.last()), (query.from.centre(), Some(&query.to.centre())));
        assert!(route.points.windows(2).all(|pair| nav.line_clear(pair[0], pair[1], ground.mobility)));
        assert!(cost(&route.points) <= cost(&centres) * 1.002);
        assert!((0.0..=1.0).contains(&route.exposure));
    });
}

#[test]
fn every_algorithm_keeps_its_promise() {
    for_random_queries(6, |nav, query| {
        let (first, mobility) = (route(nav, query), query.movers[0].mobility);
        let sighted: Vec<Cell> =
            first.iter().flat_map(|route| route.cells.iter().copied().skip(3).step_by(7)).collect();
        for query in [query, Query { sighted: &sighted, ..query }] {
            let least = nav.trial(Algorithm::Default, query).route.map(|route| route.cost);
            for (algorithm, ..) in &Algorithm::ALL {
                use Algorithm::*;
                let route = nav.trial(*algorithm, query).route;
                let cost = route.as_ref().map(|route| route.cost);
                match algorithm {
                    Dijkstra | Astar | AstarEuclidean | DstarLite => assert_eq!(cost, least, "{algorithm:?}"),
                    WeightedAstar => assert!(least <= cost && cost <= least.map(|least| least * 2)),
                    HillClimbing | Beam => assert!(cost.is_none() || cost >= least),
                    _ => assert!(cost.is_some() == least.is_some() && cost >= least, "{algorithm:?}"),
                }
                let Some(Route { cells, .. }) = route else { continue };
                assert_eq!((cells[0], cells[cells.len() - 1]), (query.from, query.to));
                assert!(cells.windows(2).all(|pair| nav.can_step(pair[0], pair[1], mobility)));
            }
        }
    });
}

#[test]
fn the_patrol_order_matches_brute_force() {
    fn least(cost: &dyn Fn(Cell, Cell) -> u64, from: Cell, via: &[Cell], to: Cell) -> u64 {
        let by = |next: usize| {
            cost(from, via[next]) + least(cost, via[next], &[&via[..next], &via[next + 1..]].concat(), to)
        };
        (0..via.len()).map(by).min().unwrap_or_else(|| cost(from, to))
    }
    let (mut dice, mut tours) = (Dice(7), 0);
    for_random_queries(3, |nav, Query { from, to, mode, movers, .. }| {
        let via: Vec<Cell> = (0..dice.below(7)).map(|_| dice.cell(nav.map())).collect();
        let to = if dice.below(2) == 0 { from } else { to };
        let points = [&[from], &via[..], &[to]].concat();
        let pairs = points.iter().flat_map(|a| points.iter().map(move |b| (*a, *b)));
        let costs: Option<std::collections::BTreeMap<_, _>> =
            pairs.map(|(a, b)| Some(((a, b), nav.route(a, b, mode, movers)?.cost))).collect();
        let order = nav.best_order(from, &via, to, mode, movers);
        assert_eq!(order.is_some(), costs.is_some());
        let (Some(order), Some(costs)) = (order, costs) else { return };
        assert!((0..via.len()).all(|place| order.contains(&place)) && order.len() == via.len());
        let tour: Vec<Cell> =
            [from].into_iter().chain(order.iter().map(|place| via[*place])).chain([to]).collect();
        let cost: u64 = tour.windows(2).map(|pair| costs[&(pair[0], pair[1])]).sum();
        assert_eq!(cost, least(&|a, b| costs[&(a, b)], from, &via, to));
        tours += 1;
    });
    assert!(tours > 50, "{tours}");
}

#[test]
fn routes_over_laid_bridges_cost_what_dijkstra_finds() {
    let mut dice = Dice(7);
    let mut map = Map::blank(64, 64);
    for cell in map.clone().cells() {
        let ground = [Terrain::Open, Terrain::Open, Terrain::Forest, Terrain::Road][dice.below(4)];
        map.set_terrain(cell, if (30..32).contains(&cell.x) && cell.y > 0 { Terrain::Water } else { ground });
    }
    let mut nav = nav(map);
    let movers = &[Mover { mobility: Mobility { class: Class::Tracked, swims: false }, road_speed: 8.0 }];
    // Bounds from before the bridge would take the far bank for a long way round.
    PathMode::ALL.into_iter().for_each(|mode| _ = nav.grid.prepare(mode, movers[0].mobility));
    let deck = [Cell::new(30, 50), Cell::new(31, 50)];
    nav.set_bridges(&deck, true);
    PathMode::ALL.into_iter().for_each(|mode| _ = nav.grid.prepare(mode, movers[0].mobility));
    let mut crossings = 0;
    for number in 0..1000 {
        let (map, mode) = (nav.map(), PathMode::ALL[number % 3]);
        let (from, to, ground) =
            (dice.cell(map), dice.cell(map), CostMap::new(&nav, mode, movers[0].mobility));
        let least =
            dijkstra(&map.index(from), |cell| ground.successors(*cell), |cell| *cell == map.index(to));
        let least = least.filter(|_| nav.passable(from, movers[0].mobility)).map(|(_, cost)| u64::from(cost));
        let route = nav.route(from, to, mode, movers);
        assert_eq!(route.as_ref().map(|route| route.cost), least);
        crossings += usize::from(route.is_some_and(|route| route.cells.contains(&deck[0])));
    }
    assert!(crossings > 200, "{crossings}");
}

#[test]
fn the_hierarchical_search_finds_a_legal_way_whenever_there_is_one_and_forgets_old_news() {
    let (mut dice, mut map) = (Dice(7), Map::blank(230, 170));
    for _ in 0..900 {
        let (centre, terrain) = (dice.cell(&map), Terrain::ALL[dice.below(Terrain::ALL.len())]);
        map.around(centre, dice.below(4) as u16).for_each(|cell| map.set_terrain(cell, terrain));
    }
    let bare = nav(map.clone());
    let mut informed = bare.clone();
    dice.bring_news(&mut informed);
    let (mut least, mut found) = (0, 0);
    for round in 0..120 {
        let movers = &[Mover { mobility: Mobility::from_index(round % Mobility::COUNT), road_speed: 8.0 }];
        let (nav, mode) = (if round % 5 < 2 { &bare } else { &informed }, PathMode::ALL[dice.below(3)]);
        let query = Query { from: dice.cell(&map), to: dice.cell(&map), mode, movers, sighted: &[] };
        let [exact, estimate] =
            [Algorithm::Default, Algorithm::Hierarchical].map(|it| nav.trial(it, query).route);
        assert_eq!(exact.is_some(), estimate.is_some());
        let Some((exact, estimate)) = exact.zip(estimate) else { continue };
        assert!(estimate.cells.windows(2).all(|step| nav.can_step(step[0], step[1], movers[0].mobility)));
        assert!(estimate.cost >= exact.cost && estimate.cells.last() == Some(&query.to));
        (least, found) = (least + exact.cost, found + estimate.cost);
        if round % 5 == 0 {
            assert_eq!(super::nav(map.clone()).trial(Algorithm::Hierarchical, query).route, Some(estimate));
        }
    }
    assert!(least < found && found < least * 103 / 100, "{found} against {least}");
}
