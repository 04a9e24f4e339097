//! Formations on the move: their shapes, their pace and their tasks.

use model::{Event, Order, Recipient, Shape, Status, Task, UnitId, UnitView, Viewer, Waypoint};
use nav::PathMode;
use terrain::{Bearing, Cell, Metres, Point, Terrain};

use super::traffic::river;
use super::watch::{brief, to};
use crate::scene::{BLUE, Scene};
use model::march::slot;

/// From west to east, and from north to south.
fn extent(units: &[UnitView]) -> Point {
    let span = |of: fn(&UnitView) -> f32| {
        units.iter().map(of).fold(f32::MIN, f32::max) - units.iter().map(of).fold(f32::MAX, f32::min)
    };
    Point::new(span(|unit| unit.at.x), span(|unit| unit.at.y))
}

#[test]
fn each_shape_is_kept_on_the_move_and_turned_to_its_final_facing() {
    for shape in Shape::ALL {
        let mut battle = Scene::open(100, 40).quiet("a", "m1*4", [10, 20], "facing = 0").exercise();
        let (spacing, facing) = (Metres(75.0), Bearing(180.0));
        battle.send(
            "a",
            vec![Waypoint { shape: Some(shape), spacing: Some(spacing), facing: Some(facing), ..to(85, 20) }],
        );
        let watch = battle.march_out(400);
        battle.play(10, Viewer::Observer);
        for (units, facing) in
            [(&watch.frames[watch.seconds() * 2 / 3][..4], Bearing(90.0)), (&battle.platoon("a"), facing)]
        {
            let slots: Vec<Point> = (0..4).map(|rank| slot(shape, rank, spacing).turned_to(facing)).collect();
            let point = Point::mean(units.iter().map(|unit| unit.at)).unwrap()
                - Point::mean(slots.iter().copied()).unwrap();
            let filled = |slot: &Point| units.iter().any(|unit| unit.at.distance(point + *slot).0 < 6.0);
            assert!(slots.iter().all(filled), "{shape:?}: {}", brief(units));
            assert!(
                units.iter().all(|unit| unit.heading.turn_to(facing).abs() < 5.0),
                "{shape:?}: {}",
                brief(units)
            );
        }
        assert!(battle.platoon("a").iter().any(|unit| unit.at.cell() == Cell::new(85, 20)));
    }
}

#[test]
fn a_line_folds_for_a_bridge_a_street_or_a_track_and_opens_out_again() {
    for (sides, way) in [
        (Terrain::Water, Terrain::Bridge),
        (Terrain::Building, Terrain::Road),
        (Terrain::Forest, Terrain::Open),
    ] {
        let ground =
            Scene::open(130, 31).paint(sides, [50, 0], [59, 30]).paint(Terrain::Road, [49, 15], [60, 15]);
        let mut battle = ground
            .paint(way, [50, 15], [59, 15])
            .quiet("a", "m1*4", [8, 15], "facing = 90; shape = 'line'")
            .exercise();
        battle.send("a", vec![to(122, 15)]);
        let watch = battle.march_out(600);
        let breadth_at =
            |x: f32| extent(&watch.frames.iter().find(|frame| frame[0].at.x > x).unwrap()[..4]).y;
        assert!(breadth_at(25.0) > 4.5 && breadth_at(55.0) < 0.5 && breadth_at(105.0) > 4.5, "{way:?}");
        assert!(watch.closest() > 10.0, "{} m", watch.closest());
    }
}

#[test]
fn a_line_flows_round_a_copse_without_folding() {
    let ground = Scene::open(90, 31).paint(Terrain::Building, [40, 18], [43, 21]);
    let mut battle = ground.quiet("a", "m1*5", [8, 15], "facing = 90; shape = 'line'").exercise();
    battle.send("a", vec![to(80, 15)]);
    let watch = battle.march_out(350);
    for frame in &watch.frames {
        assert!(extent(&frame[..5]).y > 4.0 && extent(&frame[..5]).x < 4.0, "{}", brief(frame));
    }
}

#[test]
fn a_company_marches_down_a_road_in_order_a_little_under_its_slowest_unit_s_speed() {
    let road = Scene::open(260, 21)
        .paint(Terrain::Road, [0, 10], [259, 10])
        .with("[[formation]]; id = 'c'; side = 'blue'");
    let platoons = [("a", "m1*4", 30), ("b", "m113*4", 20), ("d", "truck*4", 10)];
    let company = platoons
        .iter()
        .fold(road, |scene, (id, units, x)| scene.quiet(id, units, [*x, 10], "parent = 'c'; facing = 90"));
    let mut battle = company.exercise();
    battle.send("c", vec![to(250, 10)]);
    let watch = battle.march_out(900);
    let rules = &battle.scenario().setting.rules;
    let slowest =
        watch.frames[0][..12].iter().map(|unit| rules[unit.kind].mover().road_speed).fold(f32::MAX, f32::min);
    let planned = slowest / (1.0 + model::march::reserve(12, model::Task::Move));
    let order = |frame: &[UnitView]| {
        let mut units = frame[..12].to_vec();
        units.sort_by(|a, b| b.at.x.total_cmp(&a.at.x));
        units.iter().map(|unit| unit.id).collect::<Vec<_>>()
    };
    let cruising = &watch.frames[watch.seconds() / 3..watch.seconds() * 3 / 4];
    assert!(order(&cruising[0]).is_sorted_by_key(|unit| unit.0 / 4));
    for frame in cruising {
        assert_eq!(order(frame), order(&cruising[0]));
        assert!(
            frame[..12].iter().all(|unit| unit.at.cell().y == 10 && (unit.speed - planned).abs() < 0.3),
            "{}",
            brief(frame)
        );
    }
    assert_eq!(watch.arrivals(), 1);
}

#[test]
fn tanks_keep_to_the_pace_of_men_on_foot() {
    let mut battle = Scene::open(50, 21).quiet("a", "m1*2 rifle-squad*2", [8, 10], "facing = 90").exercise();
    battle.send("a", vec![to(38, 10)]);
    let watch = battle.march_out(900);
    assert!(watch.seconds() > 400 && watch.frames.iter().all(|frame| extent(&frame[..4]).x < 5.0));
}

#[test]
fn amphibians_swim_where_tanks_take_the_bridge() {
    let scene = river(70, &[60]).quiet("a", "bmp2*3", [35, 10], "").quiet("b", "t72*3", [35, 20], "");
    let mut battle = scene.quiet("c", "btr70*2 t72", [35, 30], "").exercise();
    for (platoon, y) in [("a", 10), ("b", 20), ("c", 30)] {
        battle.send(platoon, vec![to(55, y)]);
    }
    let watch = battle.march_out(900);
    let swam = |unit| {
        watch.track(UnitId(unit)).any(|at| battle.scenario().setting.map.terrain(at.cell()) == Terrain::Water)
    };
    assert!((0..3).all(swam) && !(3..9).any(swam) && watch.arrivals() == 3);
}

#[test]
fn helicopters_fly_straight_over_everything() {
    let scene = river(30, &[]).paint(Terrain::Impassable, [30, 0], [33, 29]);
    let mut battle = scene.with("[[formation]]; id = 'a'; side = 'blue'; template = 'us-helicopter-flight'; at = [8, 15]; fire = 'hold'").exercise();
    battle.send("a", vec![to(80, 20)]);
    assert!(battle.march_out(70).arrivals() == 1 && battle.stands_near("a", [80, 20], 4.0));
}

#[test]
fn a_chain_of_waypoints_is_followed_also_when_it_doubles_back() {
    let mut battle = Scene::open(60, 60).quiet("a", "m1*4", [10, 10], "facing = 90").exercise();
    let chain = [to(45, 10), to(15, 10), to(15, 10), to(15, 45), to(16, 45), to(45, 20)];
    battle.send("a", chain.to_vec());
    let watch = battle.march_out(700);
    let mut frames = watch.frames.iter();
    for waypoint in chain {
        assert!(
            frames.any(|frame| frame[..4].iter().any(|unit| unit.at.distance(waypoint.to.centre()).0 < 60.0)),
            "{waypoint:?}"
        );
    }
    assert!(watch.arrivals() == 1 && battle.stands_near("a", [45, 20], 4.0));
}

#[test]
fn an_order_to_where_it_stands_is_done_at_once() {
    let mut battle = Scene::open(20, 20).quiet("a", "truck*3", [10, 10], "").exercise();
    battle.send("a", vec![to(10, 10)]);
    assert!(battle.march_out(25).arrivals() == 1 && battle.stands_near("a", [10, 10], 3.0));
}

#[test]
fn vehicles_reverse_with_their_fronts_to_the_enemy() {
    let mut battle = Scene::open(50, 20).quiet("a", "m1*3", [40, 10], "facing = 90").exercise();
    battle.send("a", vec![Waypoint { task: Task::Reverse, ..to(20, 10) }]);
    let watch = battle.march_out(300);
    assert!(watch.frames.iter().all(|frame| frame[..3].iter().all(|unit| unit.speed <= 0.0)));
    assert!(battle.stands_near("a", [20, 10], 3.0));
    assert!(battle.platoon("a").iter().all(|unit| unit.heading.turn_to(Bearing(90.0)).abs() < 45.0));
}

#[test]
fn in_bounding_overwatch_one_half_stands_while_the_other_moves() {
    let mut battle = Scene::open(70, 20).quiet("a", "m1*4", [8, 10], "facing = 90").exercise();
    battle.send("a", vec![Waypoint { task: Task::Bound, ..to(60, 10) }]);
    let watch = battle.march_out(600);
    let on_the_way = watch.frames.iter().filter(|frame| frame[..4].iter().all(|unit| unit.at.x < 52.0));
    assert!(
        on_the_way.into_iter().all(|frame| frame[..4].iter().filter(|unit| unit.speed != 0.0).count() <= 2)
    );
    assert!(watch.arrivals() == 1 && battle.stands_near("a", [60, 10], 4.0));
}

#[test]
fn infantry_mounts_rides_and_gets_out_for_the_assault() {
    let mut battle = Scene::open(90, 30)
        .quiet("a", "m113*2 rifle-squad*2", [10, 15], "facing = 90; mounted = false")
        .exercise();
    battle.send(
        "a",
        vec![Waypoint { task: Task::Mount, ..to(30, 15) }, Waypoint { task: Task::Assault, ..to(80, 15) }],
    );
    let watch = battle.march_out(800);
    let riding_at = |x: f32| {
        matches!(watch.frames.iter().find(|frame| frame[2].at.x > x).unwrap()[2].status, Status::Aboard(_))
    };
    assert!(riding_at(20.0) && riding_at(60.0) && !riding_at(76.0));
    assert!(watch.arrivals() == 1 && battle.stands_near("a", [80, 15], 4.0));
}

#[test]
fn engineers_breach_a_belt_and_drive_through_the_lane() {
    let belt = Scene::open(60, 21)
        .with("[[obstacle]]; kind = 'mines'; side = 'blue'; from = [30, 0]; to = [32, 20]");
    let mut battle = belt.with("[[formation]]; id = 'a'; side = 'blue'; template = 'us-engineer-platoon'; at = [12, 10]; fire = 'hold'").exercise();
    battle.send("a", vec![Waypoint { task: Task::Breach, path: PathMode::Shortest, ..to(50, 10) }]);
    let watch = battle.march_out(600);
    assert!(watch.events.iter().any(|event| matches!(event, Event::Breached { .. })));
    assert!(watch.arrivals() == 1 && battle.stands_near("a", [50, 10], 4.0) && battle.losses().is_empty());
}

#[test]
fn a_patrol_goes_round_its_points_in_the_best_order_again_and_again() {
    let mut battle = Scene::open(50, 50).quiet("a", "m1*2", [10, 10], "facing = 90").exercise();
    let corners = [to(40, 40), to(40, 10), to(10, 40)];
    battle
        .order(BLUE, Order::Patrol { who: Recipient::Formation(battle.id("a")), waypoints: corners.to_vec() })
        .unwrap();
    let watch = battle.watch(1150);
    let visited = |at: Point| corners.iter().position(|corner| corner.to.centre().distance(at).0 < 100.0);
    let mut visits: Vec<usize> = watch.track(UnitId(0)).filter_map(visited).collect();
    visits.dedup();
    assert!(visits.len() >= 6 && visits[1] == 0 && visits[..3] == visits[3..6], "{visits:?}");
}

#[test]
fn a_march_goes_on_the_same_after_a_save() {
    let mut battle = river(40, &[10]).quiet("a", "m1*6", [20, 25], "shape = 'line'").exercise();
    battle.send("a", vec![to(70, 25)]);
    for _ in 0..12 {
        battle.watch(1);
        let mut loaded = battle.reloaded();
        assert_eq!(loaded.watch(25).frames, battle.watch(25).frames);
        assert_eq!(loaded.hash(), battle.hash());
    }
}
