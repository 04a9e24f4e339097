//! What a side suspects: from the scenario's intelligence, its own marks and what it saw earlier.

use model::{Identity, MAX_MARKS, Order, Refusal, SideId, Suspicion, Task, ThreatSource, Viewer, Waypoint};
use nav::{Mark, PathMode};
use terrain::{Cell, Terrain};

use crate::Battle;
use crate::scene::{BLUE, RED, Scene};

/// A ridge down the middle hides the sides from each other.
fn ground() -> Scene {
    Scene::open(120, 40).raise(20.0, [30, 0], [30, 39]).platoon("b", "m1*2", [5, 20], "fire = 'hold'")
}

fn suspected(battle: &Battle, side: SideId) -> Vec<Suspicion> {
    battle.situation(Viewer::Side(side)).suspicions.to_vec()
}

fn drive(battle: &mut Battle, to: [u16; 2], seconds: u32) {
    battle.send("b", vec![Waypoint::new(to.into(), PathMode::Shortest, Task::Move)]);
    battle.play_with_reloads(seconds);
}

#[test]
fn a_side_is_told_where_a_formation_starts_after_it_has_deployed() {
    let scene = ground()
        .platoon("r", "t72*3", [100, 10], "")
        .with("[[zone]]; side = 'red'; from = [90, 0]; to = [119, 39]");
    let mut battle = scene.with("[[intelligence]]; side = 'blue'; formation = 'r'").battle();
    let formation = battle.id("r");
    battle
        .order(RED, Order::Deploy { formation, at: Cell::new(110, 30), facing: Default::default() })
        .unwrap();
    battle.play(1, Viewer::Observer);
    let [report] = &suspected(&battle, BLUE)[..] else { panic!() };
    let truth = battle.platoon("r").into_iter().map(|unit| (unit.at.cell(), Identity::Identified(unit.kind)));
    assert!(report.posts.iter().map(|post| (post.at, post.identity)).eq(truth));
    assert!(suspected(&battle, RED).is_empty() && battle.situation(Viewer::Side(BLUE)).contacts.is_empty());
}

#[test]
fn a_report_that_is_dismissed_before_the_clock_starts_stays_so() {
    let scene = ground()
        .platoon("r", "t72", [100, 10], "")
        .with("[[zone]]; side = 'red'; from = [90, 0]; to = [119, 39]");
    let mut battle = scene.with("[[intelligence]]; side = 'blue'; formation = 'r'").battle();
    battle.order(BLUE, Order::Suspect { at: Cell::new(100, 10), marked: false }).unwrap();
    battle.play_with_reloads(5);
    assert!(suspected(&battle, BLUE).is_empty());
}

#[test]
fn a_false_report_goes_when_open_ground_is_seen_to_be_empty_but_a_wood_must_be_searched() {
    let report = |at: [u16; 2]| format!("[[intelligence]]; side = 'blue'; at = {at:?}; radius = 60");
    let scene = ground().paint(Terrain::Forest, [55, 30], [65, 39]).platoon("r", "truck", [119, 0], "");
    let mut battle = scene.with(&report([60, 10])).with(&report([56, 32])).battle();
    battle.play(120, Viewer::Observer);
    assert_eq!(suspected(&battle, BLUE).len(), 2);
    drive(&mut battle, [42, 15], 400);
    assert_eq!(Vec::from_iter(suspected(&battle, BLUE).iter().map(|it| it.at)), [Cell::new(56, 32)]);
}

#[test]
fn a_halted_enemy_is_remembered_after_his_contact_has_faded() {
    let mut battle = ground().platoon("r", "t72", [60, 20], "fire = 'hold'").battle();
    drive(&mut battle, [35, 20], 250);
    assert_eq!((battle.situation(Viewer::Side(BLUE)).contacts.len(), suspected(&battle, BLUE).len()), (1, 0));
    drive(&mut battle, [5, 20], 600);
    let [memory] = &suspected(&battle, BLUE)[..] else { panic!() };
    assert_eq!((memory.source, memory.at), (ThreatSource::Remembered, Cell::new(60, 20)));
}

#[test]
fn marks_stay_until_they_are_taken_away_and_are_limited() {
    let mut battle = ground().platoon("r", "truck", [119, 0], "").battle();
    let mut mark = |x, y, marked| battle.order(BLUE, Order::Suspect { at: Cell::new(x, y), marked });
    assert_eq!(mark(10, 20, false), Err(Refusal::NotMarked(Cell::new(10, 20))));
    (0..MAX_MARKS as u16).for_each(|x| mark(x, 20, true).unwrap());
    assert_eq!((mark(0, 20, true), mark(0, 21, true)), (Ok(()), Err(Refusal::TooManyMarks(MAX_MARKS))));
    assert_eq!((mark(10, 22, false), mark(500, 0, true)), (Ok(()), Err(Refusal::OffMap(Cell::new(500, 0)))));
    battle.play_with_reloads(120);
    let marks = suspected(&battle, BLUE);
    assert!(marks.len() == MAX_MARKS - 1 && marks.iter().all(|mark| mark.at.x != 10));
    assert!(suspected(&battle, RED).is_empty());
}

#[test]
fn an_obstacle_can_be_known_to_both_sides() {
    let ditch = |x: u16, keys: &str| {
        format!("[[obstacle]]; kind = 'ditch'; side = 'red'; from = [{x}, 5]; to = [{x}, 5]; {keys}")
    };
    let battle = ground()
        .platoon("r", "truck", [119, 0], "")
        .with(&ditch(70, "known = true"))
        .with(&ditch(80, ""))
        .battle();
    assert_eq!(*battle.situation(Viewer::Side(BLUE)).marks, [(Cell::new(70, 5), Mark::Ditch)]);
}

#[test]
fn watching_an_empty_place_does_not_clear_the_report_of_one_who_is_still_to_come() {
    let scene =
        ground().platoon("r", "truck", [119, 0], "").platoon("r2", "t72", [15, 20], "arrive_minute = 9");
    let mut battle = scene.with("[[intelligence]]; side = 'blue'; formation = 'r2'").battle();
    battle.play_with_reloads(300);
    assert_eq!(suspected(&battle, BLUE).len(), 1);
    battle.play(260, Viewer::Observer);
    assert!(suspected(&battle, BLUE).is_empty());
}
