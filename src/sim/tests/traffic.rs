//! Bridges, junctions and dead ends: marches that get in each other's way, or lose theirs.

use model::{Activity, Event, Order, Recipient, Shape, Task, UnitId, Viewer, Waypoint};
use nav::PathMode;
use terrain::{Cell, Terrain};

use super::watch::{brief, to};
use crate::scene::{BLUE, Scene};
use crate::{Battle, ground};

/// A river three cells wide down the middle, and a road with a bridge on each of these rows.
pub fn river(height: u16, bridges: &[u16]) -> Scene {
    let scene = Scene::open(90, height).paint(Terrain::Water, [44, 0], [46, height - 1]);
    bridges.iter().fold(scene, |scene, y| {
        scene.paint(Terrain::Road, [2, *y], [89, *y]).paint(Terrain::Bridge, [44, *y], [46, *y])
    })
}

impl Battle {
    /// Blue knows of it at once.
    fn drop_span(&mut self, x: u16, y: u16) {
        self.with_field(|field| ground::drop_bridge(field, Cell::new(x, y), Some(BLUE)));
    }
}

#[test]
fn twelve_tanks_queue_for_the_near_bridge() {
    let mut battle =
        river(190, &[15, 182]).quiet("a", "m1*12", [25, 22], "shape = 'line'; facing = 90").exercise();
    battle.send("a", vec![to(70, 22)]);
    let watch = battle.march_out(330);
    for unit in battle.platoon("a") {
        assert!(watch.track(unit.id).any(|at| at.cell() == Cell::new(45, 15)));
    }
    assert!(watch.arrivals() == 1 && battle.stands_near("a", [70, 22], 11.0));
    assert!(watch.closest() > 7.0, "{} m", watch.closest());
}

#[test]
fn platoons_cross_at_a_junction() {
    for offset in 0..4 {
        let roads = Scene::open(60, 60).paint(Terrain::Road, [0, 30], [59, 30]).paint(
            Terrain::Road,
            [30, 0],
            [30, 59],
        );
        let roads = roads.quiet("a", "m1*4", [10, 30], "facing = 90");
        let mut battle = roads.quiet("b", "m1*4", [30, 10 + offset], "facing = 180").exercise();
        battle.send("a", vec![to(55, 30)]);
        battle.send("b", vec![to(30, 55)]);
        let watch = battle.march_out(170);
        assert!(
            watch.arrivals() == 2
                && battle.stands_near("a", [55, 30], 4.0)
                && battle.stands_near("b", [30, 55], 4.0)
        );
        assert!(watch.closest() > 7.0, "{} m", watch.closest());
    }
}

#[test]
fn platoons_pass_head_on_on_a_bridge() {
    let scene = river(30, &[15]).quiet("a", "m1*4", [30, 15], "facing = 90");
    let mut battle = scene.quiet("b", "truck*4", [63, 15], "facing = 270").exercise();
    battle.send("a", vec![to(75, 15)]);
    battle.send("b", vec![to(15, 15)]);
    let watch = battle.march_out(170);
    assert!(
        watch.arrivals() == 2
            && battle.stands_near("a", [75, 15], 4.0)
            && battle.stands_near("b", [15, 15], 4.0)
    );
    assert!(watch.closest() > 7.0, "{} m", watch.closest());
}

#[test]
fn a_platoon_gets_past_one_parked_in_a_gap() {
    for sides in [Terrain::Forest, Terrain::Impassable] {
        let gap =
            Scene::open(60, 31).paint(sides, [20, 0], [39, 30]).paint(Terrain::Open, [20, 15], [39, 15]);
        let gap = gap.quiet("a", "m1*4", [32, 15], "facing = 90; shape = 'column'");
        let mut battle = gap.quiet("b", "m1*4", [10, 15], "facing = 90").exercise();
        battle.send("b", vec![to(52, 15)]);
        let watch = battle.march_out(230);
        assert!(watch.arrivals() == 1 && battle.stands_near("b", [52, 15], 4.0));
        assert!(watch.closest() > 6.0, "{} m", watch.closest());
    }
}

#[test]
fn a_column_that_sets_out_in_a_muddle_sorts_itself_out_and_keeps_its_pace() {
    for facing in (0..360).step_by(30) {
        let keys = format!("shape = 'column'; facing = {facing}");
        let mut battle = Scene::open(130, 60).quiet("a", "truck*8", [15, 20], &keys).exercise();
        battle.send("a", vec![to(120, 45)]);
        battle.watch(2);
        let estimate = battle.situation(Viewer::Observer).marches[0].seconds_left;
        assert_eq!(battle.march_out((estimate * 1.15) as u32).arrivals(), 1);
    }
}

#[test]
fn fast_traffic_overtakes_slow() {
    let road = Scene::open(120, 9).paint(Terrain::Road, [0, 4], [119, 4]);
    let road = road.quiet("a", "m1*3", [25, 4], "facing = 90");
    let mut battle = road.quiet("b", "m1*3", [8, 4], "facing = 90").exercise();
    battle.send("a", vec![Waypoint { task: Task::Scout, ..to(110, 4) }]);
    battle.send("b", vec![to(115, 4)]);
    let watch = battle.march_out(600);
    let first = watch.events.iter().find(|event| matches!(event, Event::Arrived { .. }));
    assert!(matches!(first, Some(Event::Arrived { formation, .. }) if *formation == battle.id("b")));
    assert!(watch.closest() > 6.0, "{} m", watch.closest());
}

#[test]
fn a_march_goes_round_a_dropped_bridge_wherever_that_finds_it() {
    for seconds in [10, 45, 55, 60, 65, 70] {
        let mut battle = river(50, &[10, 40]).quiet("a", "m1*4", [20, 10], "facing = 90").exercise();
        battle.send("a", vec![to(70, 10)]);
        battle.watch(seconds);
        battle.drop_span(45, 10);
        let watch = battle.march_out(600);
        let living = battle.platoon("a").into_iter().filter(|unit| unit.status.is_alive());
        assert!(
            living.into_iter().all(|unit| unit.at.x > 66.0) && watch.arrivals() == 1,
            "after {seconds} s"
        );
    }
}

#[test]
fn with_the_only_bridge_gone_a_march_reports_no_route_and_obeys_the_next_order() {
    let mut battle = river(30, &[15]).quiet("a", "m1*4", [20, 15], "facing = 90").exercise();
    battle.send("a", vec![to(70, 15)]);
    battle.watch(20);
    battle.drop_span(45, 15);
    let watch = battle.march_out(10);
    assert_eq!((watch.dead_ends(), watch.arrivals()), (1, 0));
    assert!(battle.platoon("a").iter().all(|unit| unit.activity == Activity::NoRoute));
    battle.send("a", vec![to(12, 25)]);
    assert!(battle.march_out(150).arrivals() == 1 && battle.stands_near("a", [12, 25], 4.0));
}

#[test]
fn a_unit_halted_on_a_bridge_leaves_by_either_end_that_stands() {
    for (halt, span, goal) in (44..=46).flat_map(|halt| {
        [None, Some(44), Some(45), Some(46)]
            .into_iter()
            .flat_map(move |span| [30, 60].map(|goal| (halt, span, goal)))
    }) {
        if span == Some(halt) {
            continue;
        }
        let mut battle = river(12, &[5]).quiet("a", "m1", [40, 5], "facing = 90").exercise();
        battle.send("a", vec![to(halt, 5)]);
        battle.march_out(40);
        span.into_iter().for_each(|span| battle.drop_span(span, 5));
        battle.send("a", vec![to(goal, 8)]);
        let watch = battle.march_out(120);
        let stands = span.is_none_or(|span| (span < halt) != (goal < halt));
        assert_eq!(
            (watch.arrivals() == 1, watch.dead_ends() == 0),
            (stands, stands),
            "{halt} {span:?} {goal}"
        );
        assert_eq!(battle.stands_near("a", [goal, 8], 0.1), stands);
    }
}

#[test]
fn a_hundred_units_ordered_to_an_island_report_no_route_once_each() {
    let lake = Scene::open(90, 90).paint(Terrain::Water, [60, 30], [85, 60]).paint(
        Terrain::Open,
        [70, 42],
        [76, 48],
    );
    let platoons = (0..25)
        .fold(lake, |scene, n| scene.quiet(&format!("a{n}"), "m1*4", [10 + n % 5 * 9, 10 + n / 5 * 9], ""));
    let mut battle = platoons.exercise();
    (0..25).for_each(|n| battle.send(&format!("a{n}"), vec![to(73, 45)]));
    assert_eq!(battle.march_out(3).dead_ends(), 25);
    for _ in 0..200 {
        assert!(!battle.play(1, Viewer::Observer).iter().any(|event| matches!(event, Event::NoRoute { .. })));
        assert_eq!(battle.searches_pending(Viewer::Observer), 0);
    }
}

#[test]
fn the_first_route_knows_the_scenario_s_own_ford_and_obstacle() {
    let scene = river(40, &[10]).paint(Terrain::Ford, [44, 30], [46, 30]);
    let scene = scene.with("[[obstacle]]; kind = 'mines'; side = 'blue'; from = [43, 10]; to = [43, 10]");
    let mut battle = scene.quiet("a", "m1*2", [30, 10], "orders = [{ to = [60, 10] }]").exercise();
    let watch = battle.march_out(400);
    assert!(
        watch.arrivals() == 1 && !watch.events.iter().any(|event| matches!(event, Event::Rerouted { .. }))
    );
    assert!(watch.track(UnitId(0)).any(|at| at.cell() == Cell::new(45, 30)));
}

#[test]
fn enemies_that_share_a_destination_do_not_change_each_other_s_speed() {
    let tracks = |tanks_go: bool, squads_go: bool| {
        let scene = Scene::open(70, 30).quiet("a", "m1*4", [8, 15], "facing = 90");
        let mut battle = scene.quiet("r1", "rifle-squad*3", [48, 26], "facing = 0").exercise();
        for (platoon, _) in [("a", tanks_go), ("r1", squads_go)].into_iter().filter(|(_, goes)| *goes) {
            battle.send(platoon, vec![to(50, 12)]);
        }
        let watch = battle.watch(120);
        [0, 4].map(|unit| watch.track(UnitId(unit)).collect::<Vec<_>>())
    };
    let [tanks, squads] = tracks(true, true);
    assert_eq!((&tanks, &squads), (&tracks(true, false)[0], &tracks(false, true)[1]));
    assert!(tanks[120].x > 35.0 && squads[120].y < 23.0);
}

#[test]
fn new_orders_are_planned_before_old_ones_are_planned_again() {
    let crowd = (0..60).fold(river(90, &[10, 80]), |scene, n| {
        scene.quiet(&format!("a{n}"), "m1", [4 + n % 6 * 3, 4 + n / 6 * 2], "")
    });
    let mut battle = crowd.quiet("b", "m1", [20, 60], "facing = 180").exercise();
    (0..60).for_each(|n| battle.send(&format!("a{n}"), vec![to(70, 10)]));
    battle.watch(10);
    battle.drop_span(45, 10);
    battle.watch(1);
    battle.send("b", vec![to(20, 70)]);
    let watch = battle.watch(2);
    let rerouted = watch.events.iter().filter(|event| matches!(event, Event::Rerouted { .. })).count();
    assert!(battle.platoon("b")[0].speed > 0.0 && (1..60).contains(&rerouted), "{rerouted}");
    assert_eq!(battle.march_out(1200).arrivals(), 61);
}

#[test]
fn a_halt_and_a_new_order_take_a_unit_out_of_its_platoon_s_march() {
    let mut battle = Scene::open(80, 40).quiet("a", "m1*4", [10, 20], "facing = 90").exercise();
    battle.send("a", vec![to(70, 20)]);
    battle.watch(30);
    let who = || Recipient::Units(vec![UnitId(2)]);
    battle.order(BLUE, Order::Halt { who: who() }).unwrap();
    battle.order(BLUE, Order::Move { who: who(), waypoints: vec![to(10, 35)] }).unwrap();
    assert_eq!(battle.march_out(300).arrivals(), 2);
    assert!(battle.platoon("a").iter().all(|unit| (unit.at.x > 65.0) == (unit.id != UnitId(2))));
}

#[test]
fn crowds_in_broken_country_all_arrive_or_say_that_they_cannot() {
    const PLATOONS: [&str; 6] = ["m1*4", "truck*5", "bmp2*3", "btr70*2 t72*2", "m113*7", "t72"];
    const PATCHES: [Terrain; 6] =
        [Terrain::Building, Terrain::Water, Terrain::Forest, Terrain::Road, Terrain::Marsh, Terrain::Bridge];
    let mut arrivals = 0;
    for seed in 0..12u64 {
        let mut rolls = (0u64..).map(|roll| xxhash_rust::xxh3::xxh3_64_with_seed(&roll.to_le_bytes(), seed));
        let mut below = |limit: u16| (rolls.next().unwrap() % u64::from(limit)) as u16;
        let mut scene = Scene::open(60, 60);
        for _ in 0..220 {
            let [x, y] = [14 + below(42), below(56)];
            scene = scene.paint(PATCHES[usize::from(below(6))], [x, y], [x + below(4), y + below(4)]);
        }
        let [x, y] = [20 + below(30), below(40)];
        scene = scene.with(&format!(
            "[[obstacle]]; kind = 'ditch'; side = 'red'; from = [{x}, {y}]; to = [{x}, {}]",
            y + 15
        ));
        for (n, units) in (0..).zip(PLATOONS) {
            scene = scene.quiet(&format!("a{n}"), units, [8, 8 + n * 9], "facing = 90");
        }
        let mut battle = scene.exercise();
        let goals = PLATOONS.map(|_| [40 + below(18), below(60)]);
        for (n, [x, y]) in goals.into_iter().enumerate() {
            let (path, shape) =
                (PathMode::ALL[usize::from(below(3))], Some(Shape::ALL[usize::from(below(5))]));
            battle.send(&format!("a{n}"), vec![Waypoint { path, shape, ..to(x, y) }]);
        }
        let watch = battle.march_out(1800);
        assert_eq!(watch.arrivals() + watch.dead_ends(), PLATOONS.len(), "seed {seed}");
        for event in &watch.events {
            if let Event::Arrived { formation, .. } = event {
                let platoon = format!("a{}", formation.0);
                assert!(
                    battle.stands_near(&platoon, goals[usize::from(formation.0)], 16.0),
                    "seed {seed}: {}",
                    brief(&battle.platoon(&platoon))
                );
            }
        }
        arrivals += watch.arrivals();
    }
    assert!(arrivals > 40, "{arrivals}");
}

#[test]
fn platoons_that_converge_on_one_bridge_do_not_creep() {
    let platoons = (0..10).fold(river(60, &[30]), |scene, n| {
        let orders = format!("orders = [{{ to = [72, {}], path = 'quickest' }}]", 5 + 5 * n);
        scene.quiet(&format!("a{n}"), "m1*4", [32, 5 + 5 * n], &orders)
    });
    let mut battle = platoons.exercise();
    battle.watch(300);
    assert!((0..10).flat_map(|n| battle.platoon(&format!("a{n}"))).all(|tank| tank.at.x > 48.0));
}

#[test]
fn far_legs_are_searched_as_they_come_near() {
    let mut battle = Scene::open(300, 20).quiet("a", "m1", [2, 5], "facing = 90").exercise();
    battle.send("a", vec![to(290, 5), to(290, 12), to(5, 12), to(5, 18), to(200, 18)]);
    battle.watch(5);
    assert_eq!(battle.situation(Viewer::Side(BLUE)).marches[0].legs.len(), 3);
    let watch = battle.march_out(4000);
    assert!((watch.arrivals(), watch.dead_ends()) == (1, 0) && battle.stands_near("a", [200, 18], 2.0));
}
