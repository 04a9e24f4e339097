//! The same scenario, seed and orders give the same battle, with every system in play.

use std::sync::Arc;

use ai::Ai;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};
use model::{Activity, Battery, Event, Order, Recipient, Shell, SideId, SupportId, Task, Viewer, Waypoint};
use nav::PathMode;
use scenario::Scenario;
use terrain::{Bearing, Cell, Terrain};

use crate::Battle;
use crate::battle::tick_schedule;
use crate::scene::{BLUE, RED, Scene};

/// A map and forces that are the same from either end, with all arms on both sides.
fn all_arms() -> Arc<Scenario> {
    let mut scene = Scene::open(160, 81)
        .paint(Terrain::Water, [79, 0], [80, 80])
        .paint(Terrain::Road, [0, 40], [159, 40])
        .paint(Terrain::Bridge, [79, 40], [80, 40])
        .paint(Terrain::Ford, [79, 12], [80, 16])
        .with("[conditions]; start = '05:40'")
        .with("[[objective]]; id = 'bridge'; at = [79, 40]");
    for (side, letter) in [("blue", 'b'), ("red", 'r')] {
        let x = |x: u16| if side == "blue" { x } else { 159 - x };
        let id = |n: u8| format!("{letter}{n}");
        let bound = |y: &u16| format!("{{ to = [{}, {y}], wait_seconds = 90 }},", x(4));
        scene = scene
            .paint(Terrain::Forest, [x(40), 50], [x(60), 66])
            .paint(Terrain::Building, [x(66), 34], [x(72), 39])
            .raise(8.0, [x(45), 20], [x(48), 34])
            .platoon(&id(1), "t72*4", [x(12), 40], "withdraw_at = 50")
            .platoon(&id(2), "bmp2*3 motor-rifle-squad*3", [x(10), 25], "mounted = true")
            .platoon(&id(3), "m113 engineer-squad", [x(10), 55], "mounted = true")
            .platoon(&id(4), "m106*2", [x(4), 60], "")
            .platoon(&id(5), "ah1", [x(3), 10], "arrive_minute = 2")
            .platoon(&id(6), "zsu23 m577", [x(4), 45], &format!("orders = [{}]", [48, 45].repeat(3).iter().map(bound).collect::<String>()))
            .with(&format!("[[obstacle]]; kind = 'mines'; side = '{side}'; from = [{0}, 10]; to = [{0}, 20]", x(74)))
            .with(&format!("[[support]]; id = '{letter}-guns'; side = '{side}'; weapon = 'howitzer-155'; guns = 4; volleys = 20"))
            .with(&format!("[[support]]; id = '{letter}-air'; side = '{side}'; weapon = 'bombs'; guns = 2; volleys = 1"));
    }
    scene.scenario()
}

type Script = Vec<(u32, SideId, Order)>;

/// Has two commanders fight, and returns their orders and the hash after each minute.
fn commanded(scenario: &Arc<Scenario>, seconds: u32) -> (Script, Vec<u64>) {
    let mut battle = Battle::new(scenario.clone(), 3);
    // Two that lay in wait for each other would not fight within these few minutes.
    let eager = ai::Doctrine::default().with("weights.patience = 0").unwrap();
    let mut commanders = SideId::BOTH.map(|side| Ai::commander(eager.clone(), side, 3));
    let (mut script, mut hashes) = (Script::new(), Vec::new());
    for second in 0..seconds {
        for side in SideId::BOTH {
            let mut orders = if commanders[side].wants_turn(battle.tick()) {
                commanders[side].think(&battle.view(Viewer::Side(side)))
            } else {
                Vec::new()
            };
            if second == 100 {
                let (guns, air) =
                    [0, 1].map(|number| <SupportId as model::ForceId>::new(side, number)).into();
                let at = Cell::new(if side == BLUE { 90 } else { 69 }, 37);
                orders.extend([guns, air].map(|id| Order::FireMission {
                    battery: Battery::OffMap(id),
                    at,
                    shell: Shell::Explosive,
                    volleys: 8,
                }));
            }
            script.extend(
                orders
                    .into_iter()
                    .filter(|order| battle.order(side, order.clone()).is_ok())
                    .map(|order| (second, side, order)),
            );
        }
        battle.step();
        hashes.extend(second.is_multiple_of(60).then(|| battle.hash()));
    }
    assert!(battle.tallies().iter().all(|tally| tally.lost > 0), "the sides never fought");
    (script, hashes)
}

/// Plays a script with no AI, calling `meddle` before every step.
fn scripted(
    scenario: &Arc<Scenario>,
    script: &Script,
    seconds: u32,
    mut meddle: impl FnMut(&mut Battle),
) -> Vec<u64> {
    let mut battle = Battle::new(scenario.clone(), 3);
    let mut hashes = Vec::new();
    for second in 0..seconds {
        for (_, side, order) in script.iter().filter(|(tick, ..)| *tick == second) {
            battle.order(*side, order.clone()).unwrap();
        }
        meddle(&mut battle);
        battle.step();
        hashes.extend(second.is_multiple_of(60).then(|| battle.hash()));
    }
    hashes
}

const LENGTH: u32 = 1200;

#[test]
fn an_ai_battle_replays_from_its_orders_with_the_ai_off() {
    let (script, hashes) = commanded(&all_arms(), LENGTH);
    assert_eq!(scripted(&all_arms(), &script, LENGTH, |_| ()), hashes);
}

#[test]
fn a_thousand_route_previews_change_nothing() {
    let (script, hashes) = commanded(&all_arms(), LENGTH);
    let preview = |battle: &mut Battle| {
        let turn = battle.tick().0 as usize;
        let view = battle.view(Viewer::Side(SideId::BOTH[turn % 2]));
        let unit = &view.units[turn % view.units.len()];
        let goal = view.setting.map.cell(turn * 7919 % view.setting.map.cell_count());
        view.nav.route(
            unit.at.cell(),
            goal,
            PathMode::ALL[turn % 3],
            &[view.setting.rules[unit.kind].mover()],
        );
    };
    assert_eq!(scripted(&all_arms(), &script, LENGTH, preview), hashes);
}

#[test]
fn a_battle_restarted_with_shells_in_the_air_is_the_same_as_a_new_one() {
    let (script, hashes) = commanded(&all_arms(), LENGTH);
    let used = all_arms();
    let mut in_the_air = false;
    scripted(&used, &script, 230, |battle| in_the_air = !battle.state().batteries.in_flight.is_empty());
    assert!(in_the_air);
    assert_eq!(scripted(&used, &script, LENGTH, |_| ()), hashes);
}

#[test]
fn saving_and_loading_changes_nothing_even_with_searches_pending() {
    let scenario = all_arms();
    let (script, hashes) = commanded(&scenario, LENGTH);
    let mut with_searches = 0;
    let reload = |battle: &mut Battle| {
        with_searches += u32::from(battle.searches_pending(Viewer::Observer) > 0);
        if battle.searches_pending(Viewer::Observer) > 0 || battle.tick().0.is_multiple_of(7) {
            *battle = battle.reloaded();
        }
    };
    assert_eq!(scripted(&scenario, &script, LENGTH, reload), hashes);
    assert!(with_searches > 3);
}

#[test]
fn a_tank_that_is_withdrawing_on_its_own_goes_on_after_a_load() {
    let mut battle = Scene::open(120, 40)
        .with("[[weapon]]; id = 'wild'; like = '125-sabot'; accuracy = [0.1, 0.1]")
        .with("[[unit]]; id = 'hunter'; like = 't72'; weapons = [{ weapon = 'wild', rounds = 40 }]")
        .platoon("b", "m60a3", [50, 20], "facing = 90; fire = 'hold'; under_fire = 'withdraw'")
        .platoon("r", "hunter", [90, 20], "facing = 270")
        .battle();
    battle.play_until(120, |event| matches!(event, Event::Withdrawing { .. }));
    battle.play(10, Viewer::Observer);
    let (before, mut loaded) = (battle.platoon("b")[0].at, battle.reloaded());
    assert_eq!(battle.play(30, Viewer::Side(RED)), loaded.play(30, Viewer::Side(RED)));
    let tank = &loaded.platoon("b")[0];
    assert!(
        tank.activity == Activity::Withdrawing && tank.at.x < before.x - 2.0 && tank.speed < 0.0,
        "{tank:?}"
    );
    assert_eq!(battle.hash(), loaded.hash());
}

#[test]
fn smoke_that_comes_into_view_is_seen_as_soon_after_a_load() {
    let mut battle = Scene::open(200, 10)
        .with("[conditions]; wind_speed = 0")
        .platoon("b", "m1", [199, 5], "fire = 'hold'")
        .platoon("r", "truck", [47, 5], "orders = [{ to = [60, 5] }]")
        .battle();
    let tank = battle.platoon("b")[0].id;
    let who = Recipient::Units(vec![tank]);
    battle.order(BLUE, Order::Face { who: who.clone(), facing: Bearing(0.0) }).unwrap();
    battle.order(BLUE, Order::PopSmoke { who }).unwrap();
    assert!(battle.situation(Viewer::Side(RED)).clouds.is_empty());
    for _ in 0..42 {
        let mut loaded = battle.reloaded();
        battle.step();
        loaded.step();
        assert_eq!(battle.hash(), loaded.hash(), "at {}", battle.tick());
    }
    assert_eq!(battle.situation(Viewer::Side(RED)).clouds.len(), 1);
}

#[test]
fn the_battle_clock_waits_for_a_held_search_and_the_result_is_the_same() {
    let scene = Scene::open(60, 20).platoon("b", "m1*2", [5, 10], "").platoon("r", "truck", [59, 0], "");
    let [mut free, mut held] = [scene.battle(), scene.battle()];
    held.search_gate().hold();
    for battle in [&mut free, &mut held] {
        battle.send("b", vec![Waypoint::new(Cell::new(30, 10), PathMode::Quickest, Task::Move)]);
        battle.step();
    }
    assert!(!held.ready());
    held.search_gate().release();
    assert_eq!(free.play(60, Viewer::Observer), held.play(60, Viewer::Observer));
    assert_eq!(free.hash(), held.hash());
}

#[test]
fn no_two_systems_are_left_unordered() {
    let mut battle = Battle::new(all_arms(), 0);
    let mut schedule = tick_schedule();
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..Default::default()
    });
    assert!(schedule.initialize(&mut battle.world).is_ok());
}

#[test]
fn the_sign_of_a_zero_changes_neither_the_hash_nor_a_bearing() {
    let hash_at = |speed: f32| {
        let mut battle = Scene::open(20, 20).quiet("a", "m1", [5, 5], "").exercise();
        battle.with_field(|field| field.units.get_mut(model::UnitId(0)).body.speed = speed);
        battle.hash()
    };
    assert!(hash_at(0.0) == hash_at(-0.0) && hash_at(0.0) != hash_at(1.0));
    assert_eq!(terrain::Point::new(-0.0, -0.0).bearing(), terrain::Point::ZERO.bearing());
}
