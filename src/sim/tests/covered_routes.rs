//! The picture of danger, and the routes and marches that go by it.

use model::{
    DangerCache, Event, Exposure, Order, Party, PlannedFire, Shell, SideView, Task, Viewer, Waypoint,
};
use nav::{Mobility, PathMode};
use terrain::{Cell, Point, Terrain};

use crate::Battle;
use crate::scene::{BLUE, RED, Scene};

const TOLD: &str = "[[intelligence]]; side = 'blue'; formation = 'r'";
const WEST: [u16; 2] = [5, 52];
const EAST: [u16; 2] = [155, 52];

/// Red is dug in at the north, and looks over open ground to a ridge. Each end of the ridge has a spur.
fn valley(red: &str) -> Scene {
    let spurs = Scene::open(160, 90).raise(14.0, [14, 30], [14, 59]).raise(14.0, [146, 30], [146, 59]);
    spurs.raise(14.0, [14, 60], [146, 60]).platoon("r", red, [80, 20], "dug_in = true; facing = 180")
}

fn company(scene: Scene, units: &str, keys: &str) -> Scene {
    let scene = scene.with(&format!(
        "[[formation]]; id = 'c'; side = 'blue'; under_fire = 'continue'; facing = 180; {keys}"
    ));
    (0..3).fold(scene, |scene, number| {
        scene.platoon(&format!("b{number}"), units, [5, 40 + 5 * number], "parent = 'c'")
    })
}

/// The route for one unit of a type, and what it is exposed to.
fn judge(view: &SideView, unit: &str, [from, to]: [[u16; 2]; 2], path: PathMode) -> (Vec<Point>, Exposure) {
    let party = Party::new(&view.setting.rules, view.setting.rules.type_id(unit)).unwrap();
    let chart = view.danger().chart(&view.nav, &party, [from.into(), to.into()], 0.0);
    let route = chart.course(from.into(), to.into(), path, Mobility::of_group(&party.movers)).unwrap();
    let exposure = view.danger().exposure(&view.nav, &party, &route, 0.0);
    (route, exposure)
}

fn blue_view(scene: &Scene) -> SideView {
    scene.battle().view(Viewer::Side(BLUE))
}

fn covered(to: [u16; 2], task: Task) -> Vec<Waypoint> {
    vec![Waypoint::new(to.into(), PathMode::Covered, task)]
}

#[test]
fn a_company_in_wedge_passes_a_known_platoon_unseen_through_a_narrow_strip_of_dead_ground() {
    // Ground that rises behind the ridge is in view again.
    let scene = valley("m60a3*4").raise(40.0, [14, 66], [146, 89]).with(TOLD);
    let mut battle = company(scene.clone(), "t72*3", "").battle();
    battle.send("c", covered(EAST, Task::Move));
    let events = battle.play_with_reloads(1200);
    assert!(events.iter().any(|event| matches!(event, Event::Arrived { .. })));
    assert!(!events.iter().any(|event| matches!(event, Event::Sighted { side: RED, .. })));

    let orders = format!("orders = [{{ to = {EAST:?} }}]");
    let lost = Vec::from_iter(
        company(scene, "t72*3", &orders).battles(3, 900).map(|battle| battle.tallies()[BLUE].lost),
    );
    assert!(lost.iter().sum::<u32>() > 6, "{lost:?}");
}

#[test]
fn it_takes_the_road_behind_the_ridge_before_the_copses_in_view() {
    let copses = (2..14)
        .fold(valley("m60a3*4"), |scene, n| scene.paint(Terrain::Forest, [n * 10, 50], [n * 10 + 6, 51]));
    let scene = copses.paint(Terrain::Road, [0, 64], [159, 64]).platoon("b", "t72", WEST, "");
    let on_the_road = |scene: &Scene| {
        let (route, exposure) = judge(&blue_view(scene), "t72", [WEST, EAST], PathMode::Covered);
        (
            terrain::cells_along(&route).iter().filter(|cell| cell.y == 64).count() > 100,
            exposure.seconds_in_view,
        )
    };
    assert_eq!(on_the_road(&scene.clone().with(TOLD)), (true, 0.0));
    assert!(!on_the_road(&scene).0);
}

#[test]
fn a_field_of_fire_that_must_be_crossed_is_crossed_where_it_is_narrowest() {
    // He looks south down a ride between two woods, which narrows at the south.
    let woods = Scene::open(80, 60).paint(Terrain::Building, [36, 0], [36, 3]).paint(
        Terrain::Forest,
        [0, 4],
        [32, 59],
    );
    let woods = woods.paint(Terrain::Forest, [48, 4], [79, 59]).paint(Terrain::Forest, [33, 40], [38, 59]);
    let scene = woods.paint(Terrain::Forest, [42, 40], [47, 59]).platoon("r", "m60a3*2", [40, 1], "");
    let view = blue_view(&scene.platoon("b", "t72", [25, 25], "").with(TOLD));
    let [direct, dash] =
        [PathMode::Shortest, PathMode::Covered].map(|path| judge(&view, "t72", [[25, 25], [55, 25]], path).1);
    assert!(
        dash.in_view.0 > 0.0 && dash.in_view.0 < direct.in_view.0 / 2.5 && dash.losses < direct.losses / 3.0,
        "{dash:?}"
    );
}

/// A river from north to south, with a bridge near each end.
fn two_bridges() -> Scene {
    let river = Scene::open(160, 130).paint(Terrain::Water, [80, 0], [80, 129]);
    [10, 120].into_iter().fold(river, |scene, y| {
        scene.paint(Terrain::Road, [78, y], [82, y]).paint(Terrain::Bridge, [80, y], [80, y])
    })
}

#[test]
fn a_short_hop_over_a_guarded_bridge_goes_by_a_safe_one_that_is_far_off() {
    // Hills shut the guards in on three sides.
    let hills = two_bridges().raise(14.0, [65, 0], [65, 25]).raise(14.0, [95, 0], [95, 25]);
    let scene = hills.raise(14.0, [65, 25], [95, 25]).platoon("r", "m60a3*2", [88, 18], "");
    let view = blue_view(&scene.platoon("b", "t72", [50, 10], "").with(TOLD));
    let (route, exposure) = judge(&view, "t72", [[50, 10], [110, 10]], PathMode::Covered);
    assert!(exposure.losses == 0.0 && route.iter().any(|point| point.y > 115.0));
}

#[test]
fn it_makes_no_long_tour_that_would_save_nobody() {
    let scene = two_bridges().platoon("r", "m60a3*2", [86, 8], "").with("[conditions]; weather = 'fog'");
    let view = blue_view(&scene.platoon("b", "t72", [40, 10], "").with(TOLD));
    let (route, exposure) = judge(&view, "t72", [[40, 10], [90, 8]], PathMode::Covered);
    assert!(exposure.losses > 0.9 && route.iter().all(|point| point.y < 100.0));
}

#[test]
fn a_company_forms_up_in_the_dead_ground_at_the_end_of_a_covered_route() {
    let mut battle = company(valley("m60a3*4").with(TOLD), "t72*3", "").battle();
    battle.send("c", covered([80, 63], Task::Move));
    let events = battle.play(1000, Viewer::Observer);
    assert!(events.iter().any(|event| matches!(event, Event::Arrived { .. })));
    assert!(!events.iter().any(|event| matches!(event, Event::Sighted { side: RED, .. })));
}

#[test]
fn danger_depends_on_who_moves_and_on_the_light() {
    let losses = |red: &str, unit: &str, conditions: &str| {
        let scene = valley(red).platoon("b", unit, WEST, "").with(TOLD).with(conditions);
        judge(&blue_view(&scene), unit, [[60, 45], [100, 45]], PathMode::Shortest).1.losses
    };
    assert!(losses("m113*4", "truck", "") > 0.5 && losses("m113*4", "t72", "") == 0.0);
    assert!(losses("stinger-team*4", "mi8", "") > 0.1 && losses("stinger-team*4", "btr70", "") == 0.0);
    let night = "[conditions]; start = '01:00'";
    assert!(losses("brdm2-at*4", "m60a3", "") > 0.5 && losses("brdm2-at*4", "m60a3", night) == 0.0);
    assert!(losses("t72*4", "m60a3", night) > 0.0, "it has an infra-red searchlight");
    assert!(
        losses("m1*4", "t72", night) > 0.5
            && losses("t72*4", "m60a3", "[conditions]; weather = 'fog'") == 0.0
    );
}

#[test]
fn smoke_covers_a_crossing_that_can_be_made_before_it_clears() {
    let guns = "[[support]]; id = 'guns'; side = 'blue'; weapon = 'howitzer-155'; guns = 24; volleys = 20";
    let mut battle = valley("t72*2").platoon("b", "m60a3", WEST, "").with(TOLD).with(guns).battle();
    let seen = |battle: &Battle, from| {
        judge(&battle.view(Viewer::Side(BLUE)), "m60a3", [from, [90, 50]], PathMode::Shortest).1
    };
    let before = seen(&battle, [70, 50]).seconds_in_view;
    let battery = battle.situation(Viewer::Side(BLUE)).batteries[0].battery;
    let mission =
        PlannedFire { at: Cell::new(80, 26), shell: Shell::Smoke, volleys: 1, ..PlannedFire::default() };
    battle.order(BLUE, Order::PlanFire { battery, mission }).unwrap();
    battle.play_until(300, |event| matches!(event, Event::Burst { .. }));
    battle.play(5, Viewer::Observer);
    assert!(before > 60.0 && seen(&battle, [70, 50]).seconds_in_view == 0.0);
    assert!(
        seen(&battle, [16, 50]).stretches.last().unwrap().pieces.last().unwrap().0[1].cell()
            == Cell::new(90, 50)
    );
    let view = battle.view(Viewer::Side(BLUE));
    let (kind, behind) = (view.units[0].kind, Cell::new(80, 50).centre());
    assert!(view.danger().field(kind).at(behind) > 0.0 && view.danger().field_now(kind).at(behind) == 0.0);
}

#[test]
fn a_field_that_has_been_mended_all_through_a_battle_is_the_same_as_one_drawn_afresh() {
    let scene = valley("m60a3*2").with("[[objective]]; id = 'o'; at = [90, 25]; held_by = 'red'");
    let scene = scene.platoon(
        "r2",
        "m2*3",
        [30, 10],
        "orders = [{ to = [120, 45] }, { to = [60, 40], wait_seconds = 70 }]",
    );
    let mut battle = company(scene, "t72*3", "orders = [{ to = [100, 45], task = 'advance' }]").battle();
    let mut pictures = std::collections::BTreeSet::new();
    for _ in 0..90 {
        battle.play(5, Viewer::Observer);
        let view = battle.view(Viewer::Side(BLUE));
        let fresh = SideView::new(
            view.setting.clone(),
            view.nav.clone(),
            view.situation.clone(),
            DangerCache::default(),
        );
        let [mended, drawn] = [&view, &fresh].map(|view| view.danger().field(view.units[0].kind));
        assert!(view.setting.map.cells().all(|cell| mended.at(cell.centre()) == drawn.at(cell.centre())));
        pictures.insert(view.danger().threats().to_vec());
    }
    assert!(pictures.len() > 5);
}

#[test]
fn what_a_side_has_not_sighted_changes_neither_its_routes_nor_its_overlay() {
    let known = |hidden: &str, at| {
        let scene =
            valley("m60a3*4").with(TOLD).with("[[objective]]; id = 'o'; at = [120, 15]; held_by = 'red'");
        let scene =
            scene.paint(Terrain::Forest, [100, 0], [140, 12]).platoon("r2", hidden, at, "fire = 'hold'");
        let mut battle = company(scene, "t72*3", "").battle();
        battle.send("c", covered(EAST, Task::Move));
        battle.play(200, Viewer::Observer);
        let view = battle.view(Viewer::Side(BLUE));
        let field = view.danger().field_now(view.units[0].kind);
        let overlay: Vec<f32> = view.setting.map.cells().map(|cell| field.at(cell.centre())).collect();
        (view.marches[0].legs.clone(), overlay, judge(&view, "t72", [WEST, [80, 45]], PathMode::Covered))
    };
    assert!(known("m1*5", [110, 5]) == known("rifle-squad", [130, 8]));
}

/// The reroutings of a march that learns of red's position when it has come so far east.
fn told_on_the_way(goal: [u16; 2], task: Task, east: f32, mark: [u16; 2]) -> Vec<Event> {
    let scene = Scene::open(160, 90).raise(14.0, [40, 60], [146, 60]).platoon("r", "truck", [159, 89], "");
    let mut battle = scene.platoon("b", "t72*3", WEST, "").battle();
    battle.send("b", covered(goal, task));
    assert!((0..900).any(|_| {
        battle.step();
        battle.platoon("b")[0].at.x >= east
    }));
    battle.order(BLUE, Order::Suspect { at: mark.into(), marked: true }).unwrap();
    let mut events = battle.play_with_reloads(100);
    events.retain(|event| matches!(event, Event::Rerouted { .. }));
    events
}

#[test]
fn a_march_changes_its_route_once_for_bad_news_and_says_why_and_at_what_cost() {
    let events = told_on_the_way(EAST, Task::Move, 20.0, [100, 30]);
    let [Event::Rerouted { delay, avoids: Some(enemy), .. }] = events[..] else { panic!("{events:?}") };
    assert!(delay > 0 && enemy.at.distance(Cell::new(100, 30)).0 <= 150.0);
}

#[test]
fn an_assault_does_not_turn_back_in_its_last_stretch() {
    let news = |task| told_on_the_way([110, 59], task, 78.0, [105, 30]).len();
    assert_eq!((news(Task::Move), news(Task::Assault)), (1, 0));
}
