//! Every unit ends on ground that suits it: the right bank, a place to fire from, open ground, or inside its exit.

use model::odds::{ENEMY_EYE, is_hull_down};
use model::*;
use nav::{Mark, PathMode};
use terrain::{Cell, Metres, Terrain};

use super::watch::to;
use crate::Battle;
use crate::scene::{BLUE, RED, Scene};

fn failures(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter_map(
            |event| if let Event::OrderFailed { reason, .. } = event { Some(&reason[..]) } else { None },
        )
        .collect()
}

fn company(scene: Scene, template: &str, [x, y]: [u16; 2]) -> Scene {
    scene.with(&format!(
        "[[formation]]; id = 'c'; side = 'blue'; template = '{template}'; at = [{x}, {y}]; fire = 'hold'"
    ))
}

fn blue(battle: &Battle) -> Vec<UnitView> {
    battle.situation(Viewer::Side(BLUE)).units
}

#[test]
fn swimmers_that_assault_along_a_river_keep_to_their_own_bank() {
    // The woods of the far bank would hide them from the village.
    let scene = Scene::open(70, 130).paint(Terrain::Water, [28, 0], [29, 129]).paint(
        Terrain::Forest,
        [22, 0],
        [27, 129],
    );
    let scene = scene.with("[[intelligence]]; side = 'blue'; at = [45, 115]; radius = 100");
    let mut battle = company(scene, "us-mech-company", [42, 12]).exercise();
    battle.send("c", vec![Waypoint::new(Cell::new(32, 110), PathMode::Covered, Task::Assault)]);
    let watch = battle.march_out(2000);
    let mut everywhere = watch.frames.iter().flatten().filter(|unit| unit.side == BLUE);
    assert_eq!(everywhere.find(|unit| unit.at.x < 30.0), None);
    assert!(blue(&battle).iter().all(|unit| unit.status == Status::Active && unit.at.y > 85.0));
}

#[test]
fn a_column_that_halts_just_over_a_bridge_is_all_across() {
    let river =
        Scene::open(80, 40).paint(Terrain::Road, [0, 20], [79, 20]).paint(Terrain::Water, [40, 0], [41, 39]);
    let mut battle =
        company(river.paint(Terrain::Bridge, [40, 20], [41, 20]), "us-tank-company", [15, 20]).exercise();
    battle.send("c", vec![Waypoint { shape: Some(Shape::Column), ..to(45, 20) }]);
    battle.play(900, Viewer::Observer);
    assert!(blue(&battle).iter().all(|unit| unit.at.x > 42.0));
}

#[test]
fn tanks_take_position_hull_down_and_squads_in_the_edge_of_a_wood() {
    const WATCH: Cell = Cell::new(100, 20);
    let position = Waypoint { task: Task::Position, watch: Some(WATCH), ..to(30, 20) };
    let mut battle = Scene::open(110, 40)
        .raise(1.5, [34, 0], [34, 39])
        .raise(30.0, [29, 16], [29, 24])
        .quiet("b", "m1*4", [5, 5], "")
        .exercise();
    battle.send("b", vec![position.clone()]);
    assert_eq!(failures(&battle.play_with_reloads(400)), [""; 0]);
    let setting = battle.scenario().setting.clone();
    for tank in battle.platoon("b") {
        let kind = &setting.rules[tank.kind];
        assert!(
            march::has_view(&setting, kind, tank.at.cell(), WATCH)
                && is_hull_down(setting.sight(), WATCH.centre(), ENEMY_EYE, tank.at, kind),
            "{tank:?}"
        );
        assert!(
            tank.activity == Activity::InPosition
                && tank.heading.turn_to(tank.at.bearing_to(WATCH.centre())).abs() < 10.0
        );
    }

    let wood = Scene::open(110, 40).paint(Terrain::Forest, [20, 5], [33, 35]);
    let mut battle = wood.quiet("b", "rifle-squad*3", [12, 20], "").exercise();
    battle.send("b", vec![position]);
    battle.play(1200, Viewer::Observer);
    assert!(battle.platoon("b").iter().all(|squad| squad.at.cell().x == 33), "{:?}", battle.platoon("b"));
}

#[test]
fn a_position_with_no_view_is_reported() {
    let mut battle =
        Scene::open(110, 40).raise(40.0, [60, 0], [61, 39]).quiet("b", "m1*2", [5, 20], "").exercise();
    battle.send("b", vec![Waypoint { task: Task::Position, watch: Some(Cell::new(100, 20)), ..to(30, 20) }]);
    assert_eq!(
        failures(&battle.play(300, Viewer::Observer)),
        ["no ground near there has a view of [100, 20]"]
    );
}

#[test]
fn a_company_or_a_battalion_that_is_sent_to_its_exit_leaves_whole() {
    for template in ["us-tank-company", "soviet-tank-battalion"] {
        let scene = Scene::open(160, 100)
            .with("[[objective]]; id = 'out'; kind = 'exit'; side = 'blue'; at = [140, 50]");
        let mut battle = company(scene, template, [50, 50]).exercise();
        battle.send("c", vec![to(140, 50)]);
        battle.play(2400, Viewer::Observer);
        assert!(blue(&battle).iter().all(|unit| unit.status == Status::Exited), "{template}");
    }
}

#[test]
fn helicopters_neither_land_nor_pick_up_in_deep_forest_or_in_a_town() {
    for terrain in [Terrain::Forest, Terrain::Building] {
        let scene =
            Scene::open(60, 5).paint(terrain, [15, 0], [59, 4]).quiet("squads", "rifle-squad", [40, 2], "");
        let mut battle = scene
            .clone()
            .quiet(
                "h",
                "uh60 rifle-squad",
                [2, 2],
                "mounted = true; orders = [{ to = [30, 2], task = 'dismount' }]",
            )
            .exercise();
        let refusal = Refusal::NoLandingZone(Cell::new(30, 2)).to_string();
        assert_eq!(failures(&battle.play(180, Viewer::Observer)), [refusal]);
        assert!(matches!(battle.platoon("h")[1].status, Status::Aboard(_)));

        let mut battle = scene.quiet("h", "uh60", [2, 2], "").exercise();
        let lift = Order::Lift {
            carriers: battle.id("h"),
            passengers: battle.id("squads"),
            to: Cell::new(5, 2),
            path: PathMode::Quickest,
        };
        assert_eq!(battle.order(BLUE, lift), Err(Refusal::NoLandingZone(Cell::new(40, 2))));
    }
}

#[test]
fn reinforcements_are_put_beside_a_friend_or_an_unseen_enemy() {
    let scene = Scene::open(12, 7).paint(Terrain::Forest, [5, 0], [6, 6]).quiet("a", "m1", [3, 3], "").quiet(
        "r",
        "t72",
        [8, 3],
        "",
    );
    let mut battle = scene
        .quiet("b", "m1", [3, 3], "arrive_minute = 1")
        .quiet("c", "m1", [8, 3], "arrive_minute = 1")
        .battle();
    battle.play(61, Viewer::Observer);
    let cells = std::collections::BTreeSet::from_iter(battle.positions().map(|(_, at)| at.cell()));
    assert_eq!(cells.len(), 4);
}

#[test]
fn a_line_of_mines_is_laid_to_its_end_at_a_river_an_edge_or_a_village() {
    for (beyond, layers) in [
        (Terrain::Water, "minelayer"),
        (Terrain::Building, "minelayer"),
        (Terrain::Impassable, "engineer-squad*2"),
    ] {
        let mut battle =
            Scene::open(20, 9).paint(beyond, [16, 0], [19, 8]).quiet("m", layers, [9, 4], "").exercise();
        battle.send("m", vec![Waypoint { task: Task::LayMines, ..to(15, 4) }]);
        assert_eq!(failures(&battle.play_with_reloads(2000)), [""; 0]);
        let nav = battle.view(Viewer::Side(BLUE)).nav;
        assert!((10..=15).all(|x| nav.has_mark(Cell::new(x, 4), Mark::Mines)), "{beyond:?}");
    }
}

#[test]
fn mines_that_cannot_be_laid_are_reported() {
    let mut battle =
        Scene::open(30, 9).quiet("m", "minelayer", [4, 4], "").quiet("b", "m1", [12, 4], "").exercise();
    battle.send("m", vec![Waypoint { task: Task::LayMines, ..to(20, 4) }]);
    assert!(
        failures(&battle.play(900, Viewer::Observer))[0].starts_with("90 m of its line could not be mined")
    );
}

#[test]
fn a_tank_rearms_at_the_truck_that_it_can_get_to_soonest() {
    let river = Scene::open(32, 100).paint(Terrain::Water, [20, 0], [22, 99]);
    let bridged =
        river.clone().paint(Terrain::Road, [19, 98], [23, 98]).paint(Terrain::Bridge, [20, 98], [22, 98]);
    for scene in [river, bridged] {
        let scene =
            scene.quiet("a", "m1", [16, 3], "ammunition = 10").quiet("near", "supply-truck", [26, 3], "");
        let mut battle = scene.quiet("far", "supply-truck", [1, 3], "").exercise();
        battle.order(BLUE, Order::Rearm { who: Recipient::Formation(battle.id("a")) }).unwrap();
        battle.march_out(500);
        assert!(battle.platoon("a")[0].ammunition == 1.0 && battle.stands_near("a", [16, 3], 1.0));
    }
}

#[test]
fn engineers_drop_a_bridge_that_the_enemy_has_laid() {
    let scene =
        Scene::open(20, 3).paint(Terrain::Water, [10, 0], [11, 2]).quiet("e", "engineer-squad", [14, 1], "");
    let scene =
        scene.quiet("r", "avlb", [8, 1], "orders = [{ to = [10, 1], task = 'lay-bridge' }, { to = [0, 0] }]");
    let demolish = vec![Waypoint { task: Task::Demolish, ..to(11, 1) }];
    let mut battle = scene.clone().battle();
    let too_soon = battle
        .order(BLUE, Order::Move { who: Recipient::Formation(battle.id("e")), waypoints: demolish.clone() });
    assert_eq!(too_soon, Err(Refusal::NoBridge(Cell::new(11, 1))));
    battle.play(300, Viewer::Observer);
    battle.send("e", demolish);
    battle.play_until(300, |event| matches!(event, Event::BridgeDropped { .. }));

    let trigger = "[[trigger]]; id = 't'; when = 'time'; minute = 5; formation = 'e'; orders = [{ to = [11, 1], task = 'demolish' }]";
    let mut battle = scene.with(trigger).battle();
    battle.play_until(600, |event| matches!(event, Event::BridgeDropped { .. }));
    let tracks = nav::Mobility { class: terrain::Class::Tracked, swims: false };
    assert!(!battle.view(Viewer::Observer).nav.connected(Cell::new(2, 1), Cell::new(16, 1), tracks));
}

#[test]
fn charges_go_down_with_their_bridge() {
    let river =
        Scene::open(30, 3).paint(Terrain::Road, [0, 1], [29, 1]).paint(Terrain::Water, [10, 0], [10, 2]);
    let scene =
        river.paint(Terrain::Bridge, [10, 1], [10, 1]).with("[[demolition]]; side = 'red'; at = [10, 1]");
    let mut battle = scene
        .quiet("r", "rifle-squad", [14, 1], "")
        .quiet("e", "engineer-squad", [8, 1], "orders = [{ to = [10, 1], task = 'demolish' }]")
        .battle();
    battle.play(300, Viewer::Observer);
    assert_eq!(
        battle.order(RED, Order::Blow { at: Cell::new(10, 1) }),
        Err(Refusal::NotPrepared(Cell::new(10, 1)))
    );
}

fn lift(battle: &mut Battle, carriers: &str, x: u16) {
    let (carriers, passengers) = (battle.id(carriers), battle.id("squads"));
    battle
        .order(BLUE, Order::Lift { carriers, passengers, to: Cell::new(x, 4), path: PathMode::Quickest })
        .unwrap();
}

#[test]
fn a_lift_whose_passengers_are_gone_takes_nobody_else_and_goes_home() {
    let scene =
        Scene::open(70, 9).quiet("truck", "truck", [3, 4], "").quiet("squads", "rifle-squad", [60, 4], "");
    let scene = scene.quiet("guard", "rifle-squad", [55, 5], "dug_in = true").quiet("h", "uh60", [40, 8], "");
    for is_fetched in [false, true] {
        let mut battle = scene.clone().exercise();
        lift(&mut battle, "truck", 10);
        battle.play(40, Viewer::Observer);
        match is_fetched {
            true => lift(&mut battle, "h", 30),
            false => battle.knock_out(battle.platoon("squads")[0].id),
        }
        assert_eq!(failures(&battle.play_with_reloads(600)), ["no squads are waiting to be picked up"]);
        assert!(battle.platoon("guard")[0].dug_in == 1.0 && battle.stands_near("truck", [3, 4], 1.0));
    }
}

#[test]
fn carriers_lift_another_platoon_without_their_own_squads() {
    for keys in ["dug_in = true", "mounted = true"] {
        let scene = Scene::open(75, 9).quiet("c", "m113*2 rifle-squad", [5, 4], keys).quiet(
            "squads",
            "rifle-squad",
            [20, 4],
            "",
        );
        let mut battle = scene.exercise();
        let own = battle.platoon("c")[2].clone();
        lift(&mut battle, "c", 70);
        battle.march_out(600);
        let now = &battle.platoon("c")[2];
        assert!(
            now.status == own.status && now.dug_in == own.dug_in && now.at.distance(own.at) < Metres(90.0),
            "{keys}"
        );
        assert!(battle.stands_near("squads", [70, 4], 4.0));
    }
}
