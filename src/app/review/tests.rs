use bevy_egui::egui::{Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use game::{Game, Seat};
use model::{SideId, Tick};
use ui::words;

use super::*;
use crate::harness::{AppHarness, run_screen, skirmish};

fn open() -> AppHarness<Review> {
    let scenario = skirmish(r#"units = ["btr70"], at = [40, 40]"#);
    let mut game = Game::new(scenario, 1, SideId::BOTH.map(|side| Seat::named("none", side, 1).unwrap()));
    game.record();
    while game.battle().outcome().is_none() {
        game.step();
    }
    let replay = Arc::new(game.replay().unwrap());
    run_screen(
        |_| Review::of_battle(replay, Viewer::Side(SideId::First)),
        |review, ui, camera, settings| review.show(ui, camera, &settings.keys),
    )
}

fn tick(harness: &AppHarness<Review>) -> Option<Tick> {
    harness.screen().playback.situation_map.as_ref().map(|situation_map| situation_map.view.tick)
}

#[test]
fn the_report_gives_the_result_and_each_loss_leads_to_its_place() {
    let mut harness = open();
    assert!(
        harness.shows("Decisive victory") && harness.shows("1 of 1") && harness.shows("M1 Abrams, "),
        "{:?}",
        harness.texts()
    );
    harness.click("BTR-70 of Reds");
    harness.wait_for("The truth");
    harness.0.run_steps(2);
    let camera = harness.0.state().camera;
    let loss = &harness.screen().replay.losses()[0];
    assert!(camera.pixels_per_cell > 13.0, "{camera:?}");
    assert!(
        [loss.at, loss.from.unwrap()]
            .iter()
            .all(|at| camera.viewport.shrink(40.0).contains(camera.to_screen(*at)))
    );
    assert!(harness.shows("Killer: M1 Abrams") && harness.shows("Victim: BTR-70"));
}

#[test]
fn the_report_sums_losses_by_type_and_kills_by_platoon() {
    let mut harness = open();
    harness.click("Losses by type");
    assert!(harness.shows("lost 0 of 4") && harness.shows("lost 1 of 1"), "{:?}", harness.texts());
    harness.click("Kills by platoon");
    assert!(
        harness.shows("1 × BTR-70") && harness.shows("First") != harness.shows("Second"),
        "{:?}",
        harness.texts()
    );
}

#[test]
fn the_timeline_goes_both_ways_and_each_side_has_only_its_own_knowledge() {
    let mut harness = open();
    harness.click("Watch the replay");
    harness.wait_for("Reds");
    let line = harness.0.get_by_label("Timeline").rect().shrink(2.0);
    harness.stroke(PointerButton::Primary, Modifiers::NONE, &[line.center(), line.right_center()]);
    harness.until("the end", |harness| tick(harness) == Some(harness.screen().replay.length()));
    harness.wait_for("Reds lost");
    harness.stroke(PointerButton::Primary, Modifiers::NONE, &[line.center(), line.left_center()]);
    harness.until("the start", |harness| tick(harness) == Some(Tick(0)));
    assert!(!harness.shows("Reds lost"));

    let blue = words::side(&harness.screen().setting(), SideId::First).to_string();
    harness.click(&blue);
    harness.until("blue's view", |harness| !harness.shows("Reds"));
    assert!(harness.shows("First"));
}
