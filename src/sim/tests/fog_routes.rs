//! Routes and estimates rest only on what a side has seen.

use model::{Event, SideId, UnitId, Viewer, Waypoint};
use nav::{Mark, PathMode, Route};
use terrain::{Cell, Terrain};

use super::traffic::river;
use super::watch::to;
use crate::scene::{BLUE, RED, Scene};
use crate::{Battle, ground};

/// A tank's routes in every mode, as a side would preview them, and the going that it would be shown.
fn previews(battle: &Battle, side: SideId, from: [u16; 2], to: [u16; 2]) -> ([Option<Route>; 3], Vec<bool>) {
    let view = battle.view(Viewer::Side(side));
    let tank = view.setting.rules[view.setting.rules.type_id("m1").unwrap()].mover();
    let going = view.setting.map.cells().map(|cell| view.nav.passable(cell, tank.mobility)).collect();
    let party = model::Party::new(&view.setting.rules, view.setting.rules.type_id("m1")).unwrap();
    let chart = view.danger().chart(&view.nav, &party, [from.into(), to.into()], 0.0);
    (PathMode::ALL.map(|mode| chart.route(from.into(), to.into(), mode, &[tank])), going)
}

/// Steps two battles until blue finds a mark in the first. Until then, nothing that blue has may differ.
fn until_found(hidden: &mut Battle, plain: &mut Battle, from: [u16; 2], to: [u16; 2]) -> Mark {
    for second in 0..300 {
        let events = hidden.play(1, Viewer::Side(BLUE));
        plain.step();
        if let Some(Event::ObstacleFound { mark, .. }) =
            events.iter().find(|event| matches!(event, Event::ObstacleFound { .. }))
        {
            assert!(second > 10, "it must be out of sight at first");
            return *mark;
        }
        assert_eq!(hidden.situation(Viewer::Side(BLUE)), plain.situation(Viewer::Side(BLUE)));
        if second % 10 == 0 {
            assert!(previews(hidden, BLUE, from, to) == previews(plain, BLUE, from, to));
        }
    }
    panic!("blue never found it");
}

fn belt(kind: &str) -> String {
    format!("[[obstacle]]; kind = '{kind}'; side = 'red'; from = [70, 10]; to = [70, 30]")
}

#[test]
fn tanks_plan_through_an_unseen_obstacle_and_go_round_once_they_have_seen_it() {
    for (kind, mark) in [("ditch", Mark::Ditch), ("mines", Mark::Mines)] {
        let scene =
            Scene::open(100, 41).quiet("a", "m1*4", [10, 20], "facing = 90; orders = [{ to = [90, 20] }]");
        let (mut hidden, mut plain) = (scene.clone().with(&belt(kind)).exercise(), scene.exercise());
        assert_eq!(until_found(&mut hidden, &mut plain, [10, 20], [90, 20]), mark);
        assert!(previews(&hidden, BLUE, [10, 20], [90, 20]) != previews(&plain, BLUE, [10, 20], [90, 20]));
        let watch = hidden.march_out(600);
        assert_eq!(watch.arrivals(), 1);
        if mark == Mark::Ditch {
            let mut crossing =
                (0..4).flat_map(|unit| watch.track(UnitId(unit))).filter(|at| at.cell().x == 70);
            assert!(
                hidden.stands_near("a", [90, 20], 4.0)
                    && crossing.all(|at| !(10..=30).contains(&at.cell().y))
            );
        }
    }
}

#[test]
fn infantry_keeps_its_route_across_a_ditch() {
    let scene = Scene::open(100, 41).quiet("a", "rifle-squad*3", [60, 20], "orders = [{ to = [76, 20] }]");
    let [ditched, plain] =
        [scene.clone().with(&belt("ditch")), scene].map(|scene| scene.exercise().march_out(600));
    assert!(ditched.events.iter().any(|event| matches!(event, Event::ObstacleFound { .. })));
    assert!(ditched.frames == plain.frames && ditched.arrivals() == 1);
}

#[test]
fn a_side_plans_across_a_dropped_bridge_until_it_sees_the_gap() {
    let scene = river(50, &[10, 40]).raise(20.0, [20, 0], [20, 49]);
    let scene = scene.quiet("a", "m1*3", [6, 10], "facing = 90; orders = [{ to = [70, 10] }]");
    let (mut hidden, mut plain) = (scene.clone().exercise(), scene.exercise());
    hidden.with_field(|field| ground::drop_bridge(field, Cell::new(45, 10), Some(RED)));
    assert_eq!(until_found(&mut hidden, &mut plain, [6, 10], [70, 10]), Mark::BridgeDown);
    let watch = hidden.march_out(600);
    assert!(watch.arrivals() == 1 && watch.track(UnitId(0)).any(|at| at.cell() == Cell::new(45, 40)));
}

#[test]
fn covered_routes_use_the_last_known_position_of_an_enemy_that_turned_behind_a_ridge() {
    let scene = Scene::open(90, 70).raise(30.0, [0, 30], [89, 30]).quiet("a", "m1", [45, 5], "facing = 180");
    let scene = scene.quiet("r1", "t72", [45, 24], "facing = 180");
    let [mut east, mut west] = [80, 10].map(|x| {
        let mut battle = scene.clone().exercise();
        battle.play(20, Viewer::Observer);
        battle.send("r1", vec![to(45, 42), to(x, 42)]);
        battle
    });
    for _ in 0..20 {
        let [a, b] = [&mut east, &mut west].map(|battle| {
            battle.play(10, Viewer::Observer);
            (battle.situation(Viewer::Side(BLUE)), previews(battle, BLUE, [5, 25], [85, 25]))
        });
        assert!(a == b);
    }
    assert!(east.platoon("r1")[0].at.x - west.platoon("r1")[0].at.x > 10.0);
}

#[test]
fn a_sighted_position_bends_that_side_s_covered_route_and_leaves_the_enemy_s_maps_alone() {
    // The scouts are deep in a wood's edge, where the tank does not see them.
    let ground = Scene::open(110, 70)
        .raise(15.0, [22, 48], [88, 48])
        .paint(Terrain::Forest, [40, 0], [70, 3])
        .quiet("r1", "t72", [55, 38], "facing = 180");
    let [mut watched, mut unwatched] =
        [3, 1].map(|y| ground.clone().quiet("a", "rifle-squad", [55, y], "facing = 180").exercise());
    for battle in [&mut watched, &mut unwatched] {
        battle.play(60, Viewer::Observer);
    }
    let berth = |battle: &Battle| {
        let [.., covered] = previews(battle, BLUE, [20, 42], [90, 42]).0;
        covered.unwrap().cells.iter().map(|cell| cell.distance(Cell::new(55, 38)).0).fold(f32::MAX, f32::min)
    };
    assert!(
        berth(&unwatched) < 150.0 && berth(&watched) > 300.0,
        "{} {}",
        berth(&unwatched),
        berth(&watched)
    );
    assert!(previews(&watched, RED, [20, 42], [90, 42]) == previews(&unwatched, RED, [20, 42], [90, 42]));
}

#[test]
fn a_covered_march_is_planned_again_when_it_sights_an_enemy() {
    let scene = Scene::open(150, 70).raise(15.0, [30, 0], [30, 69]).raise(15.0, [45, 45], [135, 45]);
    let scene = scene.quiet("r1", "t72*2", [90, 33], "facing = 270");
    let mut battle = scene.quiet("a", "m1*2", [10, 35], "facing = 90").exercise();
    battle.send("a", vec![Waypoint { path: PathMode::Covered, ..to(140, 35) }]);
    let watch = battle.march_out(900);
    let enemy = Cell::new(90, 33).centre();
    assert!(watch.arrivals() == 1 && watch.track(UnitId(0)).all(|at| at.distance(enemy).0 > 250.0));
}

#[test]
fn a_march_waits_for_an_enemy_on_the_only_bridge_and_goes_on_when_he_leaves() {
    let mut battle = river(30, &[15])
        .quiet("a", "m1*3", [25, 15], "facing = 90")
        .quiet("r1", "t72", [45, 15], "")
        .exercise();
    battle.play(20, Viewer::Observer);
    battle.send("a", vec![to(70, 8)]);
    assert_eq!(battle.watch(300).dead_ends(), 0);
    assert!(battle.platoon("a").iter().all(|unit| (35.0..45.0).contains(&unit.at.x)));
    battle.send("r1", vec![to(85, 28)]);
    assert!(battle.march_out(300).arrivals() == 2 && battle.stands_near("a", [70, 8], 4.0));
}

#[test]
fn a_covered_route_keeps_out_of_sight_of_an_objective_that_the_enemy_holds() {
    let farthest_south = |holder: &str| {
        let scene = Scene::open(120, 70)
            .raise(15.0, [15, 46], [105, 46])
            .with(&format!("[[objective]]; id = 'o'; at = [60, 15]; {holder}"));
        let mut battle =
            scene.quiet("b", "m1", [5, 42], "orders = [{ to = [115, 42], path = 'covered' }]").exercise();
        battle.play(3, Viewer::Observer);
        battle.situation(Viewer::Side(BLUE)).marches[0].legs[0]
            .iter()
            .map(|point| point.y)
            .fold(0.0, f32::max)
    };
    assert!(farthest_south("held_by = 'red'") > 46.0 && farthest_south("") < 46.0);
}
