//! Small scenes, each with the route that a soldier would choose.

use terrain::{Metres, Terrain};

use super::*;

fn crosses(nav: &NavMap, route: &Route, terrain: Terrain) -> usize {
    route.cells.iter().filter(|cell| nav.map().terrain(**cell) == terrain).count()
}

#[test]
fn three_modes_go_direct_along_the_road_and_along_the_wood() {
    let nav = nav(Map::typed(
        "TTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
         TTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
         ..............................
         ..............................
         ..............................
         ..............................
         ..............................
         ..............................
         ==============================",
    ));
    let [shortest, quickest, covered] =
        PathMode::ALL.map(|mode| nav.route(at(0, 5), at(29, 5), mode, &mover(Class::Tracked)).unwrap());
    assert_eq!((shortest.points.len(), shortest.length), (2, Metres(870.0)));
    assert!(crosses(&nav, &quickest, Terrain::Road) > 20 && quickest.seconds < shortest.seconds);
    assert!(covered.cells.iter().filter(|cell| cell.y == 2).count() > 20);
    assert!(covered.exposure < shortest.exposure.min(quickest.exposure) * 0.6);
    // Straightening keeps each on its ground.
    assert!(
        quickest
            .points
            .windows(2)
            .any(|pair| pair[0].y == 8.5 && pair[1].y == 8.5 && pair[1].x - pair[0].x > 18.0)
    );
    assert!(
        covered
            .points
            .windows(2)
            .any(|pair| pair[0].y == 2.5 && pair[1].y == 2.5 && pair[1].x - pair[0].x > 18.0)
    );
}

#[test]
fn a_squad_passes_through_a_village_where_a_tank_goes_round() {
    let nav = nav(Map::typed("......... ...###... ...###... ...###... ........."));
    for mode in [PathMode::Shortest, PathMode::Covered] {
        let by = |class| nav.route(at(0, 2), at(8, 2), mode, &mover(class)).unwrap();
        assert_eq!(crosses(&nav, &by(Class::Foot), Terrain::Building), 3);
        assert_eq!(crosses(&nav, &by(Class::Tracked), Terrain::Building), 0);
    }
}

#[test]
fn a_covered_route_prefers_rocks_to_the_open_road() {
    let nav = nav(Map::typed("============== .^^^^^^^^^^^^."));
    for class in [Class::Foot, Class::Wheeled, Class::Tracked] {
        let route = nav.route(at(0, 0), at(13, 0), PathMode::Covered, &mover(class)).unwrap();
        assert_eq!(crosses(&nav, &route, Terrain::Rocks), 12, "{class:?}");
    }
}

#[test]
fn a_bridge_is_entered_by_its_road_and_only_amphibians_swim() {
    let mut nav = nav(Map::typed("...~... ...~... ===B=== ...f..X"));
    let [tank] = mover(Class::Tracked);
    let swimmer = Mover { mobility: Mobility { swims: true, ..tank.mobility }, ..tank };
    assert!(
        !nav.can_step(at(3, 3), at(3, 2), tank.mobility)
            && !nav.can_step(at(3, 2), at(3, 1), swimmer.mobility)
    );
    nav.set_mark(at(3, 2), Mark::BridgeDown, true);
    nav.set_mark(at(3, 3), Mark::Mines, true);
    let across = |movers: &[Mover]| nav.explore(at(0, 0), at(6, 0), PathMode::Quickest, movers);
    assert!(across(&[swimmer]).0.is_some());
    assert!(across(&[tank]).0.is_none());
    assert_eq!(across(&[tank, swimmer]), (None, Vec::new()), "a hopeless query is searched once at most");
}

#[test]
fn the_quickest_route_goes_round_a_hill_and_downhill_is_quicker_than_up() {
    let mut map = Map::blank(41, 21);
    for cell in map.cells() {
        map.set_elevation(cell, Metres(50.0 - cell.distance(at(20, 10)).0 * 0.25));
    }
    let (nav, tank) = (nav(map), mover(Class::Tracked));
    let route = |from, to, mode| nav.route(from, to, mode, &tank).unwrap();
    let (over, round) =
        (route(at(0, 10), at(40, 10), PathMode::Shortest), route(at(0, 10), at(40, 10), PathMode::Quickest));
    assert!(
        round.seconds < over.seconds && round.cells.iter().all(|cell| cell.distance(at(20, 10)).0 > 150.0)
    );
    let (up, down) = (
        route(at(12, 10), at(20, 10), PathMode::Quickest),
        route(at(20, 10), at(12, 10), PathMode::Quickest),
    );
    assert!(down.seconds < up.seconds * 0.9);
}

#[test]
fn a_snapshot_keeps_what_it_knew() {
    let mut nav = nav(Map::typed("....."));
    let tank = mover(Class::Tracked);
    nav.set_mark(at(2, 0), Mark::Enemy, true);
    let snapshot = nav.clone();
    nav.set_mark(at(2, 0), Mark::Enemy, false);
    for mode in PathMode::ALL {
        assert!(snapshot.route(at(0, 0), at(4, 0), mode, &tank).is_none());
        assert!(nav.route(at(0, 0), at(4, 0), mode, &tank).is_some());
    }
    assert_eq!(snapshot.nearest_passable(at(2, 0), tank[0].mobility, 1), Some(at(1, 0)));
}
