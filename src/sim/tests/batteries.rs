//! Batteries whose guns stand apart, differ or come late, and missions that last, share the guns and lift.

use model::*;
use terrain::{Cell, Metres};

use crate::Battle;
use crate::scene::{BLUE, Scene};

const GUNS: &str = "[[support]]; id = 'guns'; side = 'blue'; weapon = 'howitzer-155'; guns = 2; volleys = 60";

/// When each shell of a kind bursts.
fn bursts(battle: &mut Battle, seconds: u32) -> Vec<(u32, Shell, terrain::Point)> {
    let mut bursts = Vec::new();
    for _ in 0..seconds {
        for event in battle.play(1, Viewer::Observer) {
            match event {
                Event::Burst { shell, at, .. } => bursts.push((battle.tick().0, shell, at)),
                Event::OrderFailed { reason, .. } => panic!("{reason}"),
                _ => {}
            }
        }
    }
    bursts
}

fn range(scene: Scene) -> Scene {
    scene.quiet("b", "truck", [1, 1], "")
}

#[test]
fn only_the_gun_that_is_in_range_fires() {
    for target in [65, 85] {
        let scene = Scene::open(90, 3).with("[[weapon]]; id = 'mortar-107'; range = 1500");
        let scene = scene.quiet(
            "m",
            "m106*2",
            [3, 1],
            "condition = [{ unit = 2, damage = 'immobilised' }]; orders = [{ to = [40, 1] }]",
        );
        let mut battle = scene
            .with(&format!("[[fire_plan]]; battery = 'm'; at = [{target}, 1]; volleys = 1; minute = 5"))
            .exercise();
        assert_eq!(bursts(&mut battle, 360).len(), 1);
        assert!(battle.platoon("m")[0].ammunition < 1.0 && battle.platoon("m")[1].ammunition == 1.0);
    }
}

#[test]
fn each_gun_of_a_mixed_battery_fires_its_own_weapon() {
    let scene = Scene::open(250, 9).quiet("m", "mortar-team m109", [3, 4], "");
    let mut battle = scene.with("[[fire_plan]]; battery = 'm'; at = [240, 4]; volleys = 1").exercise();
    let events = battle.play(200, Viewer::Observer);
    let blasts = Vec::from_iter(
        events
            .iter()
            .filter_map(|event| if let Event::Burst { radius, .. } = event { Some(*radius) } else { None }),
    );
    let rules = &battle.scenario().setting.rules;
    assert_eq!(blasts, [rules[rules.weapon_id("howitzer-155").unwrap()].blast]);
}

#[test]
fn a_mission_waits_for_a_battery_that_comes_late() {
    let mission = "battery = 'm'; at = [70, 1]; volleys = 1";
    let trigger = format!(
        "[[trigger]]; id = 't'; when = 'time'; minute = 0.5; fire_mission = {{ {} }}",
        mission.replace(';', ",")
    );
    let call = "[[trigger]]; id = 'call'; when = 'time'; minute = 2; reinforce = ['m']";
    for table in
        [format!("[[fire_plan]]; {mission}"), format!("[[fire_plan]]; {mission}; minute = 1"), trigger]
    {
        let scene = range(Scene::open(80, 3)).with(&table);
        for scene in [
            scene.clone().quiet("m", "m109", [3, 1], "arrive_minute = 2"),
            scene.quiet("m", "m109", [3, 1], "").with(call),
        ] {
            assert!(matches!(bursts(&mut scene.exercise(), 200)[..], [(120..=150, ..)]), "{table}");
        }
    }
}

#[test]
fn a_mission_is_kept_up_for_its_minutes_with_the_rounds_that_there_are() {
    for (keys, stock, volleys) in [("", 60, 16), ("volleys = 4", 60, 4), ("", 3, 3)] {
        let scene = range(Scene::open(80, 40)).with(&GUNS.replace("60", &stock.to_string()));
        let mut battle = scene
            .with(&format!("[[fire_plan]]; battery = 'guns'; at = [60, 20]; minute = 1; minutes = 5; {keys}"))
            .exercise();
        let bursts = bursts(&mut battle, 500);
        assert_eq!(bursts.len(), 2 * volleys);
        assert!(bursts[0].0 == 60 && bursts[bursts.len() - 1].0.abs_diff(360) <= 2, "{bursts:?}");
    }
}

#[test]
fn a_timed_mission_lands_on_time_during_a_timed_smoke_screen() {
    let scene = range(Scene::open(80, 40))
        .with(GUNS)
        .with("[[fire_plan]]; battery = 'guns'; at = [60, 20]; shell = 'smoke'; volleys = 10; minute = 1");
    let mut battle =
        scene.with("[[fire_plan]]; battery = 'guns'; at = [60, 30]; volleys = 3; minute = 2").exercise();
    let bursts = bursts(&mut battle, 700);
    let times = |shell| Vec::from_iter(bursts.iter().filter(|burst| burst.1 == shell).map(|burst| burst.0));
    assert_eq!(
        (times(Shell::Explosive)[0], times(Shell::Explosive).len(), times(Shell::Smoke).len()),
        (120, 6, 20)
    );
    assert!(times(Shell::Smoke).windows(2).all(|pair| pair[1] - pair[0] < 90));
}

#[test]
fn a_mission_lifts_before_friends_come_under_it() {
    const TARGET: Cell = Cell::new(100, 20);
    let scene = Scene::open(120, 40).quiet("b", "m1*4", [5, 20], "orders = [{ to = [100, 20] }]").with(GUNS);
    let mut battle = scene
        .with("[[fire_plan]]; battery = 'guns'; at = [100, 20]; minute = 0.5; lift_within = 400")
        .exercise();
    let (mut last, mut lifted) = (Metres(0.0), 0);
    for _ in 0..12 {
        battle = battle.reloaded();
        for _ in 0..30 {
            let events = battle.play(1, Viewer::Side(BLUE));
            lifted += events.iter().filter(|event| matches!(event, Event::Lifted { .. })).count();
            if events.iter().any(|event| matches!(event, Event::Burst { .. })) {
                last = battle
                    .platoon("b")
                    .iter()
                    .map(|tank| tank.at.distance(TARGET.centre()))
                    .fold(Metres(f32::MAX), |a, b| if b < a { b } else { a });
            }
        }
    }
    assert!(lifted == 1 && (Metres(380.0)..Metres(700.0)).contains(&last), "{lifted} times, at {last}");
}

fn air_assault(orders: &str) -> Scene {
    Scene::open(90, 20).quiet(
        "b",
        "uh60 rifle-squad",
        [5, 10],
        &format!("mounted = true; orders = [{orders}]"),
    )
}

#[test]
fn a_mission_lifts_before_helicopters_land_under_it() {
    let mut battle = air_assault("{ to = [60, 10], task = 'dismount', arrive_minute = 4 }")
        .with("[[support]]; id = 'guns'; side = 'blue'; weapon = 'howitzer-155'; guns = 6; volleys = 50")
        .with("[[fire_plan]]; battery = 'guns'; at = [60, 10]; minute = 1; lift_within = 300")
        .exercise();
    battle.play_until(300, |event| matches!(event, Event::Lifted { .. }));
    assert!((160..220).contains(&battle.tick().0), "{:?}", battle.tick());
    battle.play_until(100, |event| matches!(event, Event::Arrived { .. }));
    assert!(!battle.play(60, Viewer::Observer).iter().any(|event| matches!(event, Event::Burst { .. })));
}

#[test]
fn helicopters_part_from_the_squads_that_they_have_landed() {
    for (next, helicopter, squad) in
        [("{ to = [20, 5] }", 20.0, 60.0), ("{ to = [70, 10], task = 'advance' }", 5.0, 70.0)]
    {
        let mut battle = air_assault(&format!("{{ to = [60, 10], task = 'dismount' }}, {next}")).exercise();
        battle.play_with_reloads(400);
        let units = battle.platoon("b");
        assert!((units[0].at.x - helicopter).abs() < 3.0 && (units[1].at.x - squad).abs() < 3.0, "{units:?}");
    }
}

#[test]
fn a_mission_that_never_lifts_leaves_the_volleys_for_the_next() {
    let mut battle = Scene::open(90, 20)
        .quiet("b", "m1", [5, 10], "")
        .with("[[support]]; id = 'guns'; side = 'blue'; weapon = 'howitzer-155'; guns = 1; volleys = 10")
        .with("[[fire_plan]]; battery = 'guns'; at = [60, 10]; minute = 1; lift_within = 300")
        .with("[[fire_plan]]; battery = 'guns'; at = [30, 10]; minute = 10; volleys = 3")
        .exercise();
    let mut bursts = |seconds| {
        battle
            .play(seconds, Viewer::Observer)
            .iter()
            .filter(|event| matches!(event, Event::Burst { .. }))
            .count()
    };
    assert_eq!([bursts(540), bursts(200)], [7, 3]);
}
