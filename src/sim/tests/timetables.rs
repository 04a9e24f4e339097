//! Honest times of arrival, and marches that keep a time.

use model::*;
use nav::PathMode;
use terrain::{Cell, Terrain};

use super::watch::to;
use crate::Battle;
use crate::scene::{BLUE, Scene};

fn quote(battle: &Battle, formation: &str, waypoints: &[Waypoint]) -> Vec<Tick> {
    battle.view(Viewer::Side(BLUE)).quote(&Recipient::Formation(battle.id(formation)), waypoints).1
}

fn arrival(battle: &mut Battle, formation: &str) -> u32 {
    let id = battle.id(formation);
    battle.play_until(3000, |event| matches!(event, Event::Arrived { formation, .. } if *formation == id));
    battle.tick().0
}

fn river() -> Scene {
    let river = Scene::open(160, 60).paint(Terrain::Road, [50, 30], [70, 30]).paint(
        Terrain::Water,
        [60, 0],
        [61, 59],
    );
    river.paint(Terrain::Bridge, [60, 30], [61, 30]).paint(Terrain::Forest, [100, 20], [110, 40]).quiet(
        "r0",
        "rifle-squad",
        [159, 0],
        "",
    )
}

#[test]
fn a_quote_counts_the_delay_mounting_narrows_and_the_task() {
    let company = "[[formation]]; id = 'c'; side = 'blue'; template = 'us-carrier-company'; at = [20, 30]; mounted = false; fire = 'hold'";
    for (x, task) in [
        (140, Task::Move),
        (90, Task::Advance),
        (140, Task::Assault),
        (102, Task::Dismount),
        (32, Task::Dismount),
    ] {
        let (mut battle, waypoints) = (river().with(company).battle(), vec![Waypoint { task, ..to(x, 30) }]);
        battle.step();
        let quoted = quote(&battle, "c", &waypoints)[0].0;
        battle.send("c", waypoints);
        battle.play(25, Viewer::Observer);
        let shown = battle.situation(Viewer::Side(BLUE)).marches[0].arrivals(battle.tick())[0].0;
        let arrived = arrival(&mut battle, "c");
        assert!(
            [quoted, shown].iter().all(|time| time.abs_diff(arrived) <= (arrived / 10).max(30)),
            "{task:?}: {quoted}, {shown}, {arrived}"
        );
    }
}

#[test]
fn formations_that_are_given_one_time_arrive_together_from_near_and_far() {
    let orders = "orders = [{ to = [80, 20] }, { to = [90, 12], task = 'assault', arrive_minute = 15 }]";
    let scene = river().quiet("far", "m2*3 us-mech-squad*3", [5, 50], &format!("mounted = false; {orders}"));
    let mut battle =
        scene.quiet("near", "m1*4", [130, 10], "orders = [{ to = [96, 10], arrive_minute = 15 }]").battle();
    battle.play_with_reloads(600);
    assert!(
        battle.stands_near("near", [130, 10], 5.0) && battle.platoon("near")[0].activity == Activity::Waiting
    );
    let events = battle.play_with_reloads(280);
    assert!(
        !events.iter().any(|event| matches!(event, Event::Arrived { .. } | Event::Late { .. })),
        "{events:?}"
    );
    assert_eq!(
        battle
            .play(40, Viewer::Observer)
            .iter()
            .filter(|event| matches!(event, Event::Arrived { .. }))
            .count(),
        2
    );
}

#[test]
fn a_march_that_cannot_keep_its_time_says_so_once() {
    let mut battle =
        river().quiet("b", "m1*4", [5, 30], "orders = [{ to = [150, 50], arrive_minute = 2 }]").battle();
    let late = |event: &Event| if let Event::Late { seconds, .. } = event { Some(*seconds) } else { None };
    let said = late(&battle.play_until(5, |event| late(event).is_some())).unwrap();
    let watch = battle.march_out(900);
    assert!(
        battle.tick().0.abs_diff(120 + said) < 30 && !watch.events.iter().any(|event| late(event).is_some())
    );
}

#[test]
fn an_assault_under_way_does_not_turn_back_for_a_safer_route() {
    let turns_back = |task| {
        let scene =
            Scene::open(160, 120).paint(Terrain::Forest, [20, 70], [130, 73]).quiet("b", "m1*4", [5, 40], "");
        let mut battle = scene.exercise();
        battle.send("b", vec![Waypoint::new(Cell::new(150, 60), PathMode::Covered, task)]);
        battle.play(40, Viewer::Observer);
        battle.order(BLUE, Order::Suspect { at: Cell::new(85, 35), marked: true }).unwrap();
        battle
            .play(60, Viewer::Observer)
            .iter()
            .any(|event| matches!(event, Event::Rerouted { delay: 61.., .. }))
    };
    assert!(turns_back(Task::Move) && !turns_back(Task::Assault));
}
