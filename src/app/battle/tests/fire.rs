//! Fire orders from the panels, and what the screen shows of cohesion.

use bevy_egui::egui::accesskit::Role;
use egui_kittest::kittest::{By, Queryable};
use model::{FireTarget, Order, Procedures};
use terrain::Metres;

use super::*;

const NEAR_TANK: &str = r#"units = ["t72"], at = [50, 40], fire = "hold""#;

/// An enemy tank is in sight, and nobody has fired.
fn stand_off() -> Game {
    let mut game = game(NEAR_TANK);
    let procedures = Procedures { fire: FireDiscipline::Hold, ..Procedures::default() };
    game.order(SideId::First, Order::Procedures { formation: FormationId(0), procedures }).unwrap();
    while game.view(Viewer::Side(SideId::First)).contacts.is_empty() {
        assert!(game.battle().outcome().is_none());
        game.step();
    }
    game
}

fn told(harness: &mut AppHarness<BattleScreen>) -> Option<FireTarget> {
    harness.answered().units_of(FIRST)[0].told_to_fire
}

/// Drags the page's nth slider from one share of its length to another.
fn slide(harness: &mut AppHarness<BattleScreen>, nth: usize, from: f32, to: f32) {
    let rail = harness.0.query_all(By::new().role(Role::Slider)).nth(nth).unwrap().rect();
    let at = |share| rail.left_center().lerp(rail.right_center(), share);
    harness.drag(at(from), at(to));
}

#[test]
fn a_contact_is_targeted_by_a_right_click_or_the_tool_and_fire_is_checked() {
    let mut harness = open(stand_off());
    let target = Some(FireTarget::Contact(harness.view().contacts[0].id));
    harness.click("First");
    harness.order([50, 40], Modifiers::NONE);
    assert_eq!((told(&mut harness), harness.stops()), (target, vec![]));
    harness.key(Key::Backspace);
    assert_eq!(told(&mut harness), None);

    harness.click("Fire");
    harness.click("Target…");
    harness.left_click([30, 60]);
    harness.left_click([50, 40]);
    assert_eq!(told(&mut harness), target);
    harness.wait_for("Its target:");
    harness.click("Check fire");
    assert_eq!(told(&mut harness), None);

    harness.order([50, 40], Modifiers::SHIFT);
    assert_eq!((told(&mut harness), harness.stops()), (None, vec![[50, 40]]));
}

#[test]
fn area_fire_is_marked_on_the_map_or_refused_with_the_reason() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("First");
    harness.key(Key::Quote);
    harness.wait_for("AREA FIRE LASTS");
    harness.left_click([40, 40]);
    assert_eq!(told(&mut harness), Some(FireTarget::Area(Cell::new(40, 40))));
    harness.until("its mark", |harness| harness.texts().contains(&"Area fire".into()));

    harness.key(Key::Home);
    harness.key(Key::Quote);
    harness.left_click([190, 110]);
    harness.wait_for("Not possible: none of those units has a weapon");
}

#[test]
fn an_arc_reaches_to_the_pointer_for_each_platoon_and_is_widened_and_lifted() {
    let mut harness = open(game(FAR_ENEMY));
    let arc = |harness: &mut AppHarness<BattleScreen>, id| {
        harness.answered().formation(FormationId(id)).unwrap().arc
    };
    harness.click("Alpha");
    harness.key(Key::OpenBracket);
    harness.left_click([40, 40]);
    let [first, second] = [1, 2].map(|id| arc(&mut harness, id).unwrap());
    assert!((first.range.0 - 900.0).abs() < 50.0 && (first.facing.0 - 90.0).abs() < 4.0, "{first:?}");
    assert!((second.range.0 - 1500.0).abs() < 60.0 && second.facing.0 < 45.0, "{second:?}");
    harness.wait_for("Arc · ");

    slide(&mut harness, 0, 0.2, 1.0);
    assert_eq!(arc(&mut harness, 2), Some(model::FireArc { width: 360.0, ..second }));
    harness.click("Lift arc");
    assert_eq!([1, 2].map(|id| arc(&mut harness, id)), [None, None]);
}

#[test]
fn a_platoon_faces_the_pointer_and_pops_smoke_until_it_has_none() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("First");
    harness.key(Key::CloseBracket);
    harness.left_click([10, 70]);
    assert!((harness.answered().units_of(FIRST)[0].turret.0 - 180.0).abs() < 5.0);

    let salvos = harness.view().units_of(FIRST)[0].smoke;
    harness.click("Fire");
    harness.click(&format!("Pop smoke ({salvos} left)"));
    let view = harness.answered();
    assert!(!view.clouds.is_empty() && view.units_of(FIRST)[0].smoke == salvos - 1);
    harness.until("its mark", |harness| harness.texts().contains(&"Smoke".into()));
    (0..salvos).for_each(|_| harness.key(Key::Slash));
    harness.wait_for("smoke grenades left");
}

#[test]
fn the_drills_take_any_range_and_a_change_of_position() {
    let mut harness = open(game(FAR_ENEMY));
    let drills =
        |harness: &mut AppHarness<BattleScreen>| harness.answered().formation(FIRST).unwrap().procedures;
    harness.click("First");
    harness.click("Drills");
    harness.0.run_steps(3);
    assert_eq!(drills(&mut harness), Procedures::default(), "looking changes nothing");
    slide(&mut harness, 0, 0.9, 0.18);
    let Metres(range) = drills(&mut harness).armour_range.unwrap();
    assert!((600.0..1000.0).contains(&range), "{range}");
    harness.click("Details");
    harness.click("2");
    assert_eq!(drills(&mut harness).relocate_after, Some(2));
}

#[test]
fn a_side_is_told_when_it_will_break_and_the_result_is_graded() {
    let mut harness = open(game(r#"units = ["truck"], at = [30, 40]"#));
    harness.wait_for("lost 0% · breaks at ");
    assert!(harness.shows("Your side breaks off on losing"));
    harness.0.state_mut().resources.settings.pause_on_trouble = false;
    harness.0.state_mut().resources.settings.pause_on_message = false;
    harness.click("Start the battle");
    harness.click("60×");
    harness.wait_for("Decisive victory");
}
