mod puzzles;

use std::sync::Arc;

use model::{FormationId, Recipient, Shell, Task, Viewer};
use scenario::{BattleGenerator, Mission, Scenario};
use sim::Battle;
use sim::scene::{BLUE, RED, Scene};
use terrain::Terrain;

use super::*;

fn named(name: &str, side: SideId) -> Ai {
    Ai::named(name, side, 1).unwrap()
}

/// Plays on with these AIs, and gives their orders. None may be refused once the battle has begun.
fn play(battle: &mut Battle, ais: &mut [(SideId, &mut Ai)], seconds: u32) -> Vec<(Tick, Order)> {
    let mut given = Vec::new();
    for _ in 0..seconds {
        let tick = battle.tick();
        if battle.outcome().is_some() {
            break;
        }
        for (side, ai) in ais.iter_mut().filter(|(_, ai)| ai.wants_turn(tick)) {
            for order in ai.think(&battle.view(Viewer::Side(*side))) {
                let answer = battle.order(*side, order.clone());
                assert!(answer.is_ok() || tick == Tick(0), "{answer:?} for {order:?} at {tick}");
                given.push((tick, order));
            }
        }
        battle.step();
    }
    given
}

fn generated(seed: u64, mission: Mission) -> Arc<Scenario> {
    Arc::new(
        BattleGenerator { seed, size: 192, units: 70, minutes: 30, mission, ..BattleGenerator::default() }
            .scenario(),
    )
}

fn moved(order: &Order) -> Option<FormationId> {
    if let Order::Move { who: Recipient::Formation(id), .. } = order { Some(*id) } else { None }
}

fn has_task(orders: &[(Tick, Order)], task: Task) -> bool {
    let mut chains = orders.iter().filter_map(|(_, order)| {
        if let Order::Move { waypoints, .. } = order { Some(waypoints) } else { None }
    });
    chains.any(|chain| chain.iter().any(|waypoint| waypoint.task == task))
}

fn holders(battle: &Battle) -> Vec<Option<SideId>> {
    battle.situation(Viewer::Observer).holders
}

#[test]
fn names_are_found_in_any_case_and_a_wrong_one_is_explained() {
    for name in NAMES {
        assert_eq!(named(&name.to_uppercase(), BLUE).name(), name);
    }
    let error = |name| Ai::named(name, BLUE, 0).unwrap_err().to_string();
    assert!(error("comander").contains("choose from none, baseline, commander"));
    assert!(error("commander:No-Such.toml").starts_with("No-Such.toml: "));
}

#[test]
fn the_baseline_takes_the_nearest_objectives_and_digs_in() {
    let mut battle = Scene::open(200, 120)
        .with("[[objective]]; id = 'north'; at = [40, 20]")
        .with("[[objective]]; id = 'south'; at = [40, 100]")
        .platoon("b1", "m1*2", [5, 30], "")
        .platoon("b2", "m113 rifle-squad", [5, 90], "")
        .platoon("r", "rifle-squad", [195, 60], "")
        .battle();
    play(&mut battle, &mut [(BLUE, &mut named("baseline", BLUE))], 900);
    assert_eq!(holders(&battle), [Some(BLUE); 2]);
    assert!(battle.platoon("b2").iter().all(|unit| unit.dug_in > 0.0));
}

#[test]
fn orders_are_the_same_until_a_hidden_difference_is_sighted() {
    let scene = Scene::open(260, 120)
        .paint(Terrain::Forest, [200, 0], [215, 119])
        .with("[[objective]]; id = 'near'; at = [70, 30]")
        .with("[[objective]]; id = 'far'; at = [240, 80]; held_by = 'red'")
        .platoon("b1", "m1*4", [10, 40], "")
        .platoon("b2", "m2*2 us-mech-squad*2", [10, 70], "")
        .platoon("b3", "m3*2", [20, 60], "")
        .platoon("b4", "m109*2", [5, 60], "");
    let weak = scene.clone().platoon("r1", "rifle-squad", [250, 10], "");
    let strong = scene
        .platoon("r1", "t80*6", [240, 80], "")
        .platoon("r2", "bmp2*3", [230, 30], "orders = [{ to = [230, 100] }]")
        .with("[[obstacle]]; kind = 'mines'; side = 'red'; from = [220, 60]; to = [221, 100]");
    let mut runs = [weak, strong].map(|scene| (scene.battle(), named("commander", BLUE)));
    let mut compared = 0;
    let unaware = |(battle, _): &(Battle, Ai)| {
        let known = battle.situation(Viewer::Side(BLUE));
        known.contacts.is_empty()
            && known.marks.is_empty()
            && known.events.iter().all(|event| !matches!(event, model::Event::Fired { .. }))
    };
    while runs.iter().all(unaware) && runs[0].0.tick() < Tick(3600) {
        let [first, second] = runs.each_mut().map(|(battle, ai)| play(battle, &mut [(BLUE, ai)], 1));
        assert_eq!(first, second);
        assert_eq!(runs[0].1.plan(), runs[1].1.plan());
        compared += first.len();
    }
    assert!(compared >= 8, "only {compared} orders were compared");
}

#[test]
fn a_commander_that_is_saved_and_loaded_goes_on_with_the_same_orders() {
    for mission in [Mission::Meeting, Mission::Attack] {
        let mut battle = Battle::new(generated(3, mission), 3);
        let (mut blue, mut red) = (named("commander", BLUE), named("commander-hard", RED));
        let mut given = 0;
        for _ in 0..4 {
            let reloaded =
                |ai: &Ai| rmp_serde::from_slice::<Ai>(&rmp_serde::to_vec_named(ai).unwrap()).unwrap();
            let (mut copy, mut blue_copy, mut red_copy) =
                (battle.reloaded(), reloaded(&blue), reloaded(&red));
            let orders = play(&mut battle, &mut [(BLUE, &mut blue), (RED, &mut red)], 401);
            assert_eq!(play(&mut copy, &mut [(BLUE, &mut blue_copy), (RED, &mut red_copy)], 401), orders);
            assert_eq!(copy.hash(), battle.hash());
            given += orders.len();
        }
        assert!(given > 20 && !battle.losses().is_empty());
    }
}

#[test]
fn the_commander_leaves_a_formation_to_its_mission() {
    let mut battle = Scene::open(200, 60)
        .with("[[objective]]; id = 'o'; at = [120, 50]")
        .platoon("b1", "m1", [5, 5], "mission = { task = 'defend', at = [10, 5] }")
        .platoon("b2", "m1", [5, 40], "")
        .platoon("r", "rifle-squad", [195, 55], "")
        .battle();
    let orders = play(&mut battle, &mut [(BLUE, &mut named("commander", BLUE))], 60);
    assert_eq!(Vec::from_iter(orders.iter().filter_map(|(_, order)| moved(order))), [battle.id("b2")]);
}

#[test]
fn written_orders_are_left_to_run_their_course() {
    let mut battle = Scene::open(200, 60)
        .with("[[objective]]; id = 'o'; at = [20, 50]")
        .platoon("b", "m1", [5, 5], "orders = [{ to = [60, 5] }]")
        .platoon("r", "rifle-squad", [195, 55], "")
        .battle();
    let mut ai = named("commander", BLUE);
    assert_eq!(play(&mut battle, &mut [(BLUE, &mut ai)], 90), []);
    play(&mut battle, &mut [(BLUE, &mut ai)], 2400);
    assert_eq!(holders(&battle), [Some(BLUE)]);
}

#[test]
fn a_defender_digs_in_lays_mines_and_registers_targets() {
    for seed in 0..6 {
        let mut battle = Battle::new(generated(seed, Mission::Attack), seed);
        let allowance = battle.situation(Viewer::Side(RED)).allowance;
        play(&mut battle, &mut [(RED, &mut named("commander", RED))], 1);
        let known = battle.situation(Viewer::Side(RED));
        assert!(known.allowance.obstacles < allowance.obstacles * 2 / 3, "{seed}");
        assert_eq!(known.targets.len(), usize::from(allowance.targets));
    }
}

#[test]
fn the_commander_does_not_wake_those_whom_the_author_left_unready() {
    let scene = Scene::open(200, 40).with("[[objective]]; id = 'o'; at = [150, 20]");
    let scene = scene.platoon("b", "truck", [0, 0], "").platoon("r1", "t72*3", [190, 10], "unready = true");
    let mut battle = scene.platoon("r2", "t72*3", [190, 30], "").battle();
    let orders = play(&mut battle, &mut [(RED, &mut named("commander", RED))], 400);
    assert!(battle.platoon("r1").iter().all(|tank| tank.activity == model::Activity::Unready));
    assert!(orders.iter().any(|(_, order)| moved(order) == Some(battle.id("r2"))));
}

#[test]
fn an_attack_shells_a_village_breaches_its_ditch_and_goes_in_on_foot() {
    let mut battle = Scene::open(160, 30)
        .paint(Terrain::Building, [122, 8], [130, 13])
        .paint(Terrain::Building, [122, 16], [130, 21])
        .with("[[objective]]; id = 'village'; at = [126, 15]; radius = 200; held_by = 'red'; points = 500")
        .with("[[obstacle]]; kind = 'ditch'; side = 'red'; from = [100, 0]; to = [100, 29]")
        .platoon("b1", "m1*8", [20, 10], "")
        .platoon("b2", "m2*3 us-mech-squad*3", [20, 20], "")
        .platoon("b3", "m113 engineer-squad", [15, 15], "")
        .platoon("b4", "m109*2", [5, 15], "")
        .platoon("r1", "rifle-squad*2", [126, 12], "")
        .paint(Terrain::Forest, [152, 0], [159, 29])
        .platoon("r2", "rifle-squad", [159, 1], "fire = 'hold'")
        .battle();
    let orders = play(&mut battle, &mut [(BLUE, &mut named("commander", BLUE))], 3600);
    assert!(orders.iter().any(|(_, order)| matches!(
        order,
        Order::PlanFire { mission: model::PlannedFire { shell: Shell::Explosive, .. }, .. }
    )));
    assert!(has_task(&orders, Task::Breach) && has_task(&orders, Task::Assault));
    assert_eq!(holders(&battle), [Some(BLUE)]);
}

#[test]
fn with_no_objectives_it_finds_the_enemy_and_fights() {
    let mut battle = Scene::open(240, 100)
        .platoon("b", "m1*4", [5, 50], "")
        .platoon("r", "btr70*2", [230, 30], "")
        .battle();
    play(&mut battle, &mut [(BLUE, &mut named("commander", BLUE))], 3600);
    assert_eq!(battle.outcome().and_then(|outcome| outcome.winner), Some(BLUE));
}

#[test]
fn odd_forces_on_odd_maps_do_no_harm() {
    let scenes = [
        Scene::open(1, 3).platoon("b", "truck", [0, 0], "").platoon("r", "m109", [0, 2], ""),
        Scene::open(60, 9)
            .paint(Terrain::Water, [25, 0], [35, 8])
            .with("[[objective]]; id = 'lake'; at = [30, 4]; radius = 60; points = 0")
            .platoon("b", "t72", [1, 1], "")
            .platoon("r", "ah1", [58, 1], ""),
    ];
    for scene in scenes {
        let mut battle = scene.battle();
        let orders = play(
            &mut battle,
            &mut [(BLUE, &mut named("commander", BLUE)), (RED, &mut named("commander-easy", RED))],
            1800,
        );
        assert!(orders.len() < 100, "{} orders", orders.len());
        assert_eq!(battle.broken_invariant(), None);
    }
}

#[test]
fn a_platoon_passes_a_known_enemy_behind_a_wood_unless_covered_routes_are_off() {
    let scene = Scene::open(260, 90)
        .paint(Terrain::Forest, [20, 50], [170, 53])
        .with("[[objective]]; id = 'far'; at = [250, 45]")
        .platoon("b", "m1*4", [10, 45], "")
        .platoon("r", "t72*2", [30, 25], "fire = 'hold'");
    let first_march = |covered_routes| {
        let mut ai = Ai::commander(Doctrine { covered_routes, ..Doctrine::default() }, BLUE, 1);
        let orders = ai.think(&scene.clone().battle().view(Viewer::Side(BLUE)));
        let march = |order| if let Order::Move { waypoints, .. } = order { Some(waypoints) } else { None };
        orders.into_iter().find_map(march).unwrap_or_default()
    };
    let covered = first_march(true);
    assert!(covered.iter().any(|waypoint| waypoint.to.x < 60 && waypoint.to.y > 50), "{covered:?}");
    assert!(first_march(false).len() <= 1);
}
