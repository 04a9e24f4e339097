//! Exits, points for time held, secret objectives, triggers, and the end of a battle.

use model::*;
use nav::PathMode;
use terrain::{Cell, Terrain};

use crate::Battle;
use crate::scene::{BLUE, RED, Scene};

fn field() -> Scene {
    Scene::open(160, 40).paint(Terrain::Forest, [140, 0], [159, 39]).platoon("r0", "truck", [159, 39], "")
}

fn messages(events: Vec<Event>) -> Vec<String> {
    events
        .into_iter()
        .filter_map(|event| if let Event::Message { text, .. } = event { Some(text) } else { None })
        .collect()
}

#[test]
fn an_exit_scores_by_the_share_that_has_left_and_the_last_to_leave_ends_the_battle() {
    let mut battle = field().with("[[objective]]; id = 'west'; kind = 'exit'; side = 'blue'; at = [5, 20]; radius = 150; points = 400")
.platoon("b1", "m113 rifle-squad", [30, 20], "mounted = true; orders = [{ to = [5, 20] }]").platoon("b2", "m113 rifle-squad", [30, 30], "mounted = true").battle();
    battle.play_with_reloads(300);
    assert_eq!(battle.tallies()[BLUE], Tally { units: 4, lost: 0, exited: 2, score: 200 });
    assert_eq!([BLUE, RED].map(|side| battle.situation(Viewer::Side(side)).scores[BLUE]), [200, 0]);
    battle.send("b2", vec![Waypoint::new(Cell::new(5, 20), PathMode::Quickest, Task::Move)]);
    battle.play(300, Viewer::Observer);
    assert_eq!(battle.outcome().map(|it| (it.winner, it.ending)), Some((Some(BLUE), Ending::Exited)));
}

#[test]
fn time_held_scores_and_a_secret_objective_only_for_the_side_that_knows_it() {
    let mut battle = field().with("[[objective]]; id = 'open'; at = [10, 10]; points = 0; points_per_minute = 5; held_by = 'blue'")
.with("[[objective]]; id = 'secret'; at = [30, 20]; points = 100; points_per_minute = 7; known_to = 'red'").platoon("b", "m1", [30, 20], "").battle();
    let events = battle.play(600, Viewer::Side(BLUE));
    assert_eq!(battle.tallies().map(|tally| tally.score), [50, 0]);
    assert!(!events.iter().any(|event| matches!(event, Event::ObjectiveTaken { .. })));
    assert_eq!(battle.situation(Viewer::Side(BLUE)).holders, [Some(BLUE)]);
}

#[test]
fn triggers_combine_follow_one_another_score_and_end_the_battle() {
    let mut battle = field().platoon("b", "m1", [10, 20], "orders = [{ to = [40, 20] }]").with("[[objective]]; id = 'farm'; at = [40, 20]; points = 10")
.with("[[trigger]]; id = 'first'; when = 'holds'; side = 'blue'; objective = 'farm'; and = [{ when = 'time', minute = 5 }]; message = 'first'")
.with("[[trigger]]; id = 'never'; when = 'time'; minute = 6; unless = 'first'; message = 'never'")
.with("[[trigger]]; id = 'last'; when = 'time'; minute = 1; after = 'first'; delay_minutes = 2; score = { side = 'red', points = 200 }; end = true").battle();
    assert_eq!(messages(battle.play_with_reloads(600)), ["first"]);
    assert_eq!((battle.tick(), battle.tallies().map(|tally| tally.score)), (Tick(420), [10, 200]));
    assert_eq!(battle.outcome().map(|it| (it.winner, it.ending)), Some((Some(RED), Ending::Trigger)));
}

#[test]
fn a_chance_is_rolled_once() {
    let scene = field()
        .platoon("b", "m1", [10, 20], "")
        .with("[[trigger]]; id = 'luck'; when = 'time'; minute = 0.1; chance = 30; end = true");
    let ended = scene.battles(200, 60).filter(|battle| battle.outcome().is_some()).count();
    assert!((40..80).contains(&ended), "{ended}");
}

#[test]
fn a_trigger_releases_a_scripted_company_with_its_platoons() {
    let mut battle = field()
        .with("[[formation]]; id = 'guard'; side = 'blue'; scripted = true")
        .platoon("b", "m1", [10, 20], "parent = 'guard'")
        .with("[[trigger]]; id = 'free'; when = 'time'; minute = 1; release = ['guard']")
        .battle();
    let scripted = |battle: &Battle| {
        battle.situation(Viewer::Side(BLUE)).formations.iter().filter(|it| it.scripted).count()
    };
    assert_eq!(scripted(&battle), 2);
    battle.play(61, Viewer::Observer);
    assert_eq!(scripted(&battle), 0);
}

#[test]
fn triggers_give_messages_orders_and_reinforcements() {
    let mut battle = field()
        .platoon("b", "m1", [5, 20], "")
        .platoon("late", "m1", [2, 5], "")
        .with("[[objective]]; id = 'hill'; at = [40, 20]; radius = 90")
        .with("[[trigger]]; id = 'go'; when = 'time'; minute = 1; formation = 'b'; orders = [{ to = [40, 20] }]")
        .with("[[trigger]]; id = 'half'; when = 'entered'; side = 'blue'; from = [20, 0]; to = [22, 39]; message = 'Half way'; tell = 'blue'")
        .with("[[trigger]]; id = 'won'; when = 'taken'; side = 'blue'; objective = 'hill'; reinforce = ['late']")
        .battle();
    assert!(battle.reloaded().play(400, Viewer::Side(RED)).is_empty());
    battle.play_until(400, |event| matches!(event, Event::Message { text, .. } if text == "Half way"));
    assert_eq!(battle.platoon("late")[0].status, Status::Expected);
    battle.play_until(400, |event| matches!(event, Event::Reinforced { .. }));
    assert_eq!((battle.platoon("late")[0].status, battle.tallies()[BLUE].score), (Status::Active, 100));
}

#[test]
fn a_battle_ends_at_its_limit_or_when_a_side_has_nothing_left_or_to_come() {
    let mut quiet = field().platoon("b", "truck", [5, 20], "").battle();
    quiet.play(8000, Viewer::Observer);
    assert_eq!(
        (quiet.tick(), quiet.outcome().map(|end| (end.winner, end.ending))),
        (Tick(7200), Some((None, Ending::TimeLimit)))
    );
    let scene =
        Scene::open(40, 20).platoon("b", "m1*2", [5, 10], "facing = 90").platoon("r", "truck", [20, 10], "");
    let mut battle = scene.platoon("r2", "truck", [20, 10], "arrive_minute = 10").battle();
    battle.play(8000, Viewer::Observer);
    assert!((600..900).contains(&battle.tick().0));
    assert_eq!(battle.outcome().map(|end| (end.winner, end.ending)), Some((Some(BLUE), Ending::Destroyed)));
    assert_eq!(battle.tallies()[BLUE].score, 12);
}
