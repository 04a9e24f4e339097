//! Each order and standing procedure does what the player is told it does.

use model::{
    Activity, Event, FormationId, ObstacleKind, Order, Recipient, Refusal, Status, Task, Viewer, Waypoint,
};
use nav::{Mark, PathMode};
use terrain::{Bearing, Cell, Terrain};

use crate::scene::{BLUE, RED, Scene};
use crate::{Battle, ground, transport};

/// Red is one truck, out of sight behind a wood.
fn field() -> Scene {
    Scene::open(260, 40).paint(Terrain::Forest, [250, 0], [252, 39]).platoon("r0", "truck", [258, 2], "")
}

fn to(x: u16, y: u16, task: Task) -> Waypoint {
    Waypoint::new(Cell::new(x, y), PathMode::Quickest, task)
}

fn arrived(event: &Event) -> bool {
    matches!(event, Event::Arrived { .. })
}

fn shots(battle: &mut Battle, seconds: u32) -> usize {
    battle
        .play(seconds, Viewer::Observer)
        .iter()
        .filter(|event| matches!(event, Event::Fired { side: BLUE, .. }))
        .count()
}

#[test]
fn command_delay_depends_on_training_and_on_contact_with_headquarters() {
    let seconds_to_start = |scene: Scene| {
        let mut battle = scene.battle();
        battle.step();
        battle.send("b", vec![to(60, 20, Task::Move)]);
        (0..).take_while(|_| (battle.step(), battle.platoon("b")[0].speed == 0.0).1).count()
    };
    let tank = |keys| field().platoon("b", "m1", [5, 20], &format!("facing = 90; {keys}"));
    let regular = seconds_to_start(tank(""));
    assert!((20..24).contains(&regular));
    assert!(seconds_to_start(tank("training = 'elite'")) < regular - 8);
    assert_eq!(seconds_to_start(tank("").platoon("hq", "m577", [100, 20], "")), regular);
    assert!(
        seconds_to_start(tank("").raise(40.0, [100, 0], [110, 39]).platoon("hq", "m577", [240, 20], ""))
            > 2 * regular
    );
    assert!(seconds_to_start(tank("").set("command_delay = false")) < 3);
}

#[test]
fn bad_orders_are_refused_with_a_reason_and_change_nothing() {
    let mut battle = field().platoon("b", "m1", [5, 20], "").battle();
    battle.step();
    let (before, own) = (battle.hash(), Recipient::Formation(battle.id("b")));
    let march = |who: &Recipient, waypoints| Order::Move { who: who.clone(), waypoints };
    let cases = [
        (march(&Recipient::Formation(battle.id("r0")), vec![to(1, 1, Task::Move)]), Refusal::NotYours),
        (march(&Recipient::Formation(FormationId(99)), vec![to(1, 1, Task::Move)]), Refusal::NotYours),
        (march(&own, vec![to(260, 1, Task::Move)]), Refusal::OffMap(Cell::new(260, 1))),
        (march(&own, vec![]), Refusal::WaypointCount(64)),
        (march(&own, vec![to(1, 1, Task::Demolish)]), Refusal::NoBridge(Cell::new(1, 1))),
        (
            march(&own, vec![Waypoint { facing: Some(Bearing(f32::NAN)), ..to(1, 1, Task::Move) }]),
            Refusal::BadFigure,
        ),
        (Order::Register { at: Cell::new(1, 1) }, Refusal::DeploymentOver),
    ];
    for (order, refusal) in cases {
        assert_eq!(battle.order(BLUE, order), Err(refusal));
    }
    assert_eq!(battle.hash(), before);
}

#[test]
fn a_go_signal_starts_waiting_platoons_together() {
    let wait = |y| format!("facing = 90; orders = [{{ to = [40, {y}], wait_signal = 1 }}]");
    let mut battle =
        field().platoon("a", "m1", [5, 10], &wait(10)).platoon("b", "m1", [5, 30], &wait(30)).battle();
    battle.play(100, Viewer::Observer);
    battle.order(RED, Order::Go { signal: 1 }).unwrap();
    battle.play(20, Viewer::Observer);
    assert_eq!((battle.platoon("a")[0].activity, battle.platoon("a")[0].at.x), (Activity::Waiting, 5.5));
    battle.order(BLUE, Order::Go { signal: 1 }).unwrap();
    battle.play(20, Viewer::Observer);
    assert!(battle.platoon("a")[0].at.x > 8.0 && battle.platoon("a")[0].at.x == battle.platoon("b")[0].at.x);
}

#[test]
fn a_reinforcement_does_not_wait_for_a_signal_that_was_given_before_it_came() {
    let late = |signal| format!("arrive_minute = 1; orders = [{{ to = [40, 20], wait_signal = {signal} }}]");
    let mut battle =
        field().platoon("a", "m1", [5, 10], &late(1)).platoon("b", "m1", [5, 30], &late(2)).battle();
    battle.order(BLUE, Order::Go { signal: 1 }).unwrap();
    battle.order(RED, Order::Go { signal: 2 }).unwrap();
    let mut battle = battle.reloaded();
    battle.play(90, Viewer::Observer);
    assert_eq!(["a", "b"].map(|id| battle.platoon(id)[0].activity), [Activity::Moving, Activity::Waiting]);
}

#[test]
fn a_platoon_keeps_its_own_time_however_its_company_arrives() {
    let called = "[[trigger]]; id = 'call'; when = 'time'; minute = 1; reinforce = ['c']";
    for arrival in ["arrive_minute = 1", called] {
        let mut battle = field()
            .with(&format!("[[formation]]; id = 'c'; side = 'blue'; {arrival}"))
            .platoon("early", "m1", [5, 10], "parent = 'c'; arrive_minute = 0")
            .platoon("with", "m1", [5, 20], "parent = 'c'")
            .platoon("late", "m1", [5, 30], "parent = 'c'; arrive_minute = 2")
            .battle();
        for expected in [[true, false, false], [true, true, false], [true, true, true]] {
            let there = ["early", "with", "late"].map(|id| battle.platoon(id)[0].status == Status::Active);
            assert_eq!(there, expected, "{arrival} at {}", battle.tick());
            battle.play(61, Viewer::Observer);
        }
    }
}

#[test]
fn a_platoon_that_comes_after_its_company_follows_the_companys_orders() {
    let mut battle = field()
        .with("[[formation]]; id = 'c'; side = 'blue'; orders = [{ to = [40, 20] }]")
        .platoon("first", "m1", [5, 10], "parent = 'c'")
        .platoon("late", "m1", [5, 20], "parent = 'c'; arrive_minute = 1")
        .platoon("own", "m1", [5, 30], "parent = 'c'; arrive_minute = 1; orders = [{ to = [5, 38] }]")
        .battle();
    battle.play(400, Viewer::Observer);
    assert!(battle.stands_near("late", [40, 20], 4.0) && battle.stands_near("own", [5, 38], 1.0));
}

#[test]
fn a_squad_that_unseen_wire_keeps_from_its_place_reports_the_wire() {
    let mut battle =
        field().platoon("b", "m113 rifle-squad", [20, 20], "mounted = true; facing = 90").battle();
    let wire = Cell::new(20, 21);
    battle.with_field(|field| {
        ground::alter(field, wire, Mark::Wire, true, Some(RED));
        let carrier = field
            .index()
            .unit_ids()
            .find(|unit| field.index().kind(*unit).seats > 0 && field.index().info(*unit).side == BLUE)
            .unwrap();
        field.units.get_mut(carrier).body.at.y += 0.4;
        transport::dismount(field, carrier, None, None);
    });
    assert_eq!(battle.platoon("b")[1].at.cell(), Cell::new(20, 20));
    assert_eq!(battle.situation(Viewer::Side(BLUE)).marks[..], [(wire, Mark::Wire)]);
}

#[test]
fn a_patrol_waits_for_its_signal_only_once() {
    let orders = "patrol = true; orders = [{ to = [15, 20], wait_signal = 1 }]";
    let mut battle = field().platoon("b", "m1", [5, 20], orders).battle();
    battle.play(20, Viewer::Observer);
    battle.order(BLUE, Order::Go { signal: 1 }).unwrap();
    for _ in 0..400 {
        battle.step();
        assert_ne!(battle.platoon("b")[0].activity, Activity::Waiting);
    }
}

#[test]
fn a_halted_platoon_stays_when_its_companys_earlier_order_arrives() {
    let mut battle = field()
        .with("[[formation]]; id = 'c'; side = 'blue'")
        .platoon("goes", "m1", [5, 10], "parent = 'c'")
        .platoon("stays", "m1", [5, 30], "parent = 'c'")
        .battle();
    battle.step();
    battle.send("c", vec![to(40, 20, Task::Move)]);
    battle.order(BLUE, Order::Halt { who: Recipient::Formation(battle.id("stays")) }).unwrap();
    let mut battle = battle.reloaded();
    battle.play_until(400, arrived);
    assert!(battle.stands_near("goes", [40, 20], 4.0) && battle.stands_near("stays", [5, 30], 0.1));
}

#[test]
fn a_waypoint_added_during_a_demolition_does_not_put_it_back() {
    let mut battle = field()
        .paint(Terrain::Water, [30, 0], [30, 39])
        .paint(Terrain::Road, [0, 10], [60, 10])
        .paint(Terrain::Bridge, [30, 10], [30, 10])
        .platoon("b", "engineer-squad", [27, 10], "")
        .battle();
    battle.send("b", vec![to(30, 10, Task::Demolish)]);
    battle.play(130, Viewer::Observer);
    assert_eq!(battle.platoon("b")[0].activity, Activity::Demolishing);
    battle.send("b", vec![to(30, 10, Task::Demolish), to(22, 10, Task::Move)]);
    battle.play_until(80, |event| matches!(event, Event::BridgeDropped { .. }));
    battle.play_until(400, arrived);
    assert!(battle.stands_near("b", [22, 10], 1.0));
}

#[test]
fn a_mounted_platoon_gets_out_to_dig_in_and_stays_out_when_it_is_moved() {
    let mut scenario = field()
        .platoon("b", "m113 rifle-squad", [5, 20], "mounted = true")
        .with("[[zone]]; side = 'blue'; from = [0, 0]; to = [30, 39]")
        .scenario();
    std::sync::Arc::make_mut(&mut scenario).allowances[BLUE].positions = 1;
    let mut battle = Battle::new(scenario, 0);
    let formation = battle.id("b");
    battle.order(BLUE, Order::Entrench { formation, dug_in: true }).unwrap();
    battle.order(BLUE, Order::Deploy { formation, at: Cell::new(20, 20), facing: Bearing(90.0) }).unwrap();
    assert!(battle.platoon("b").iter().all(|unit| unit.status == Status::Active && unit.dug_in == 1.0));
    battle.order(BLUE, Order::Entrench { formation, dug_in: false }).unwrap();
    assert!(matches!(battle.platoon("b")[1].status, Status::Aboard(_)));
}

#[test]
fn a_vehicle_that_cannot_move_refuses_to_march() {
    let mut battle = field().platoon("b", "m1", [5, 20], "").battle();
    let (tank, waypoints) = (battle.platoon("b")[0].id, vec![to(40, 20, Task::Move)]);
    battle.with_field(|field| field.units.get_mut(tank).condition.immobilised = true);
    assert_eq!(
        battle.order(BLUE, Order::Move { who: Recipient::Units(vec![tank]), waypoints }),
        Err(Refusal::NobodyLeft)
    );
}

#[test]
fn infantry_mounts_rides_dismounts_and_digs_in() {
    let mut battle = field().platoon("b", "m113*2 rifle-squad*2", [5, 20], "").battle();
    battle.send("b", vec![to(60, 20, Task::Mount)]);
    battle.play_until(400, arrived);
    assert!(
        battle.platoon("b")[2..]
            .iter()
            .all(|squad| matches!(squad.status, Status::Aboard(_)) && squad.at.x > 54.0)
    );
    battle.send("b", vec![to(80, 20, Task::Defend)]);
    battle.play(600, Viewer::Observer);
    assert!(
        battle.platoon("b")[2..].iter().all(|squad| squad.status == Status::Active && squad.dug_in == 1.0)
    );
}

#[test]
fn move_to_contact_halts_at_the_first_sighting() {
    let mut battle =
        field().platoon("b", "m1*2", [5, 20], "fire = 'hold'").platoon("r", "truck", [200, 20], "").battle();
    battle.send("b", vec![to(190, 20, Task::Contact)]);
    battle.play(1200, Viewer::Observer);
    assert!(
        (40.0..170.0).contains(&battle.platoon("b")[0].at.x)
            && battle.situation(Viewer::Side(BLUE)).marches.is_empty()
    );
}

#[test]
fn reversing_keeps_the_front_to_the_enemy() {
    let mut battle = field().platoon("b", "m1", [40, 20], "facing = 90").battle();
    battle.send("b", vec![to(25, 20, Task::Reverse)]);
    battle.play_until(400, arrived);
    let tank = &battle.platoon("b")[0];
    assert!(tank.at.x < 27.0 && tank.heading.turn_to(Bearing(90.0)).abs() < 10.0);
}

#[test]
fn in_bounding_overwatch_one_half_always_watches() {
    let mut battle = field().platoon("b", "m1*4", [5, 20], "facing = 90").battle();
    battle.send("b", vec![to(70, 20, Task::Bound)]);
    let mut seconds = 0;
    while !battle.play(1, Viewer::Observer).iter().any(arrived) {
        seconds += 1;
        let moving = battle.platoon("b").iter().filter(|tank| tank.speed > 3.5).count();
        assert!(
            seconds < 900 && (moving <= 2 || battle.platoon("b")[0].at.x > 58.0),
            "{moving} moving at {seconds} s"
        );
    }
}

#[test]
fn engineers_breach_a_belt_that_has_no_way_round() {
    for kind in ["mines", "ditch", "wire"] {
        let mut battle = field()
            .with(&format!("[[obstacle]]; kind = '{kind}'; side = 'red'; from = [30, 0]; to = [32, 39]"))
            .platoon(
                "b",
                "btr70 engineer-squad",
                [15, 20],
                "mounted = true; orders = [{ to = [40, 20], task = 'breach' }]",
            )
            .platoon("trucks", "truck*2", [5, 20], "")
            .battle();
        battle.play_until(900, |event| matches!(event, Event::Breached { .. }));
        battle.play_until(900, arrived);
        battle.send("trucks", vec![to(50, 20, Task::Move)]);
        battle.play_until(900, arrived);
        assert!(battle.losses().is_empty(), "{kind}");
    }
}

#[test]
fn unseen_mines_stop_an_attack() {
    let scene = field()
        .with("[[obstacle]]; kind = 'mines'; side = 'red'; from = [30, 0]; to = [33, 39]")
        .platoon("b", "bmp2*3", [5, 20], "orders = [{ to = [60, 20] }]");
    let battles: Vec<Battle> = scene.battles(20, 400).collect();
    assert!(battles.iter().filter(|battle| !battle.losses().is_empty()).count() > 10);
    assert!(battles.iter().all(|battle| {
        battle.situation(Viewer::Side(BLUE)).marks.iter().any(|(_, mark)| *mark == Mark::Mines)
    }));
}

#[test]
fn fire_discipline_and_engagement_range_hold_fire() {
    let duel = |keys: &str, enemy: &str| {
        let scene = Scene::open(80, 20).platoon(
            "b",
            "m60a3",
            [5, 10],
            &format!("facing = 90; under_fire = 'continue'; {keys}"),
        );
        shots(&mut scene.platoon("r", "bmp2*3", [40, 10], &format!("facing = 270; {enemy}")).battle(), 90) > 0
    };
    assert!(
        duel("", "fire = 'hold'")
            && duel("fire = 'return'", "")
            && duel("armour_range = 1200", "fire = 'hold'")
    );
    assert!(
        !duel("fire = 'hold'", "")
            && !duel("fire = 'return'", "fire = 'hold'")
            && !duel("armour_range = 800", "fire = 'hold'")
    );
}

#[test]
fn gunners_choose_the_round_for_the_target_and_run_out() {
    let first_round = |target: &str| {
        let scene = Scene::open(80, 20).platoon("b", "m2", [5, 10], "facing = 90").platoon(
            "r",
            target,
            [25, 10],
            "facing = 270; fire = 'hold'",
        );
        let mut battle = scene.battle();
        let Event::Fired { weapon, .. } =
            battle.play_until(200, |event| matches!(event, Event::Fired { .. }))
        else {
            unreachable!()
        };
        battle.scenario().setting.rules[weapon].id.clone()
    };
    assert_eq!(["t72", "btr70", "rifle-squad"].map(first_round), ["tow", "25-ap", "25-he"]);
    let targets = "fire = 'hold'; under_fire = 'continue'";
    let scene = Scene::open(80, 40).set("morale = false").platoon("b", "dragon-team", [5, 20], "facing = 90");
    assert_eq!(shots(&mut scene.platoon("r", "bmp2*9", [25, 20], targets).battle(), 900), 4);
}

#[test]
fn a_squad_under_fire_is_pinned_routs_and_rallies() {
    let mut battle = Scene::open(80, 40)
        .with("[[weapon]]; id = 'noise'; like = 'tripod-mg'; casualties = 0.2; suppression = 0.4")
        .with("[[unit]]; id = 'gunner'; like = 'm60-team'; weapons = [{ weapon = 'noise', rounds = 45 }]")
        .platoon("b", "rifle-squad", [40, 20], "fire = 'hold'; training = 'green'")
        .platoon("r", "gunner", [52, 20], "facing = 270")
        .battle();
    battle.play(60, Viewer::Observer);
    assert_eq!(battle.platoon("b")[0].activity, Activity::Pinned);
    battle.play_until(300, |event| matches!(event, Event::Routed { .. }));
    battle.play_until(900, |event| matches!(event, Event::Rallied { .. }));
    assert!(battle.platoon("b")[0].at.x < 37.0);
}

#[test]
fn deployment_keeps_to_zones_and_allowances() {
    let mut scenario = field()
        .platoon("b", "m1*2", [5, 20], "")
        .with("[[zone]]; side = 'blue'; from = [0, 0]; to = [30, 39]")
        .scenario();
    let allowance = &mut std::sync::Arc::make_mut(&mut scenario).allowances[BLUE];
    (allowance.obstacles, allowance.positions) = (1, 1);
    let mut battle = Battle::new(scenario, 0);
    let (formation, facing, mines) = (battle.id("b"), Bearing(0.0), Some(ObstacleKind::Mines));
    let mut order = |order| battle.order(BLUE, order);
    assert_eq!(
        order(Order::Deploy { formation, at: Cell::new(31, 5), facing }),
        Err(Refusal::OutsideZone(Cell::new(31, 5)))
    );
    assert_eq!(order(Order::Entrench { formation, dug_in: true }), Ok(()));
    assert_eq!(order(Order::Deploy { formation, at: Cell::new(20, 5), facing }), Ok(()));
    assert_eq!(order(Order::Lay { at: Cell::new(28, 5), kind: mines }), Ok(()));
    assert_eq!(order(Order::Lay { at: Cell::new(28, 6), kind: mines }), Err(Refusal::AllowanceUsed));
    assert_eq!(order(Order::Lay { at: Cell::new(28, 5), kind: None }), Ok(()));
    assert_eq!(order(Order::Lay { at: Cell::new(28, 6), kind: mines }), Ok(()));
    assert_eq!(order(Order::Register { at: Cell::new(90, 6) }), Err(Refusal::AllowanceUsed));
    let tank = &battle.platoon("b")[0];
    assert_eq!((tank.at.cell(), tank.dug_in), (Cell::new(20, 5), 1.0));
    assert_eq!(battle.situation(Viewer::Observer).marks[..], [(Cell::new(28, 6), Mark::Mines)]);
    assert!(battle.situation(Viewer::Side(RED)).marks.is_empty());
}

#[test]
fn taking_up_mines_leaves_the_enemys_on_the_same_cell() {
    let mut scenario = field()
        .platoon("b", "m1", [2, 2], "")
        .with("[[zone]]; side = 'blue'; from = [0, 0]; to = [30, 39]")
        .with("[[obstacle]]; kind = 'mines'; side = 'red'; from = [28, 30]; to = [28, 30]")
        .scenario();
    std::sync::Arc::make_mut(&mut scenario).allowances[BLUE].obstacles = 1;
    let (mut battle, at) = (Battle::new(scenario, 0), Cell::new(28, 30));
    for kind in [Some(ObstacleKind::Mines), None] {
        assert_eq!(battle.order(BLUE, Order::Lay { at, kind }), Ok(()));
    }
    assert_eq!(battle.situation(Viewer::Observer).marks[..], [(at, Mark::Mines)]);
    assert!(battle.situation(Viewer::Side(BLUE)).marks.is_empty());
}

#[test]
fn a_patrol_that_begins_with_a_demolition_can_be_saved() {
    let mut battle = field()
        .paint(Terrain::Water, [30, 0], [30, 39])
        .paint(Terrain::Road, [0, 10], [60, 10])
        .paint(Terrain::Bridge, [30, 10], [30, 10])
        .platoon("b", "engineer-squad", [20, 10], "")
        .battle();
    let waypoints = vec![to(30, 10, Task::Demolish)];
    battle.order(BLUE, Order::Patrol { who: Recipient::Formation(battle.id("b")), waypoints }).unwrap();
    (0..5).for_each(|_| battle.step());
    assert_eq!(battle.situation(Viewer::Side(BLUE)).marches[0].waypoints.len(), 2);
    assert_eq!(battle.reloaded().hash(), battle.hash());
}

#[test]
fn a_scenario_and_its_triggers_give_missions_and_end_them() {
    let scene = Scene::open(60, 20)
        .with("[[formation]]; id = 'c'; side = 'blue'; mission = { task = 'attack', at = [40, 5], minute = 2, batteries = ['guns'] }")
        .quiet("b1", "m1", [5, 5], "parent = 'c'")
        .quiet("b2", "m1", [5, 9], "parent = 'c'; mission = { task = 'screen', at = [9, 9] }")
        .with("[[support]]; id = 'guns'; side = 'blue'; weapon = 'howitzer-155'; guns = 6; volleys = 9")
        .with("[[trigger]]; id = 't1'; when = 'time'; minute = 1; formation = 'b1'; mission = { task = 'delay', at = [1, 1], with = ['b2'] }")
        .with("[[trigger]]; id = 't2'; when = 'time'; minute = 2; formation = 'b1'; orders = [{ to = [9, 1] }]");
    let mut battle = scene.exercise();
    let mut tasks = |seconds| {
        battle.play_with_reloads(seconds);
        let view = battle.situation(Viewer::Side(BLUE));
        ["b1", "b2"]
            .map(|id| view.formation(battle.id(id)).unwrap().mission.as_ref().map_or("", |it| it.task.name()))
    };
    assert_eq!([tasks(1), tasks(70), tasks(60)], [["attack", "screen"], ["delay", "delay"], ["", "delay"]]);
}
