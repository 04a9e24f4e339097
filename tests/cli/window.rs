//! The game in its real window, worked by mouse and keys.

use std::fs;

use crate::desk::Desk;
use crate::screen::{Frame, Pixel, Screen};

/// Where a name is written on the map, which lies between the two side panels.
fn on_map(frame: &Frame, name: &str) -> Option<Pixel> {
    frame
        .texts
        .iter()
        .find(|text| text.text == name && (226.0..988.0).contains(&text.at[0]))
        .map(|text| text.at)
}

/// Where a unit is when a run of one more second begins.
fn position(desk: &Desk, file: &str, unit: &str) -> [f64; 2] {
    let now = desk.json(&format!("run '{file}' --until 0"))["seconds"].as_u64().unwrap();
    desk.runs(&format!("run '{file}' --until {} --trace trace.jsonl", now + 1));
    let trace = desk.read("trace.jsonl");
    let mut lines = trace.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let line = lines.find(|line| line["unit"] == unit && line["x"].is_number()).unwrap();
    ["x", "y"].map(|axis| line[axis].as_f64().unwrap())
}

fn no_pauses(desk: &Desk) {
    fs::create_dir_all(desk.path("home/scenarios")).unwrap();
    desk.write("home/settings.toml", "pause_on_trouble = false\npause_on_message = false");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_platoon_of_river_crossing_is_selected_and_ordered_and_moves() {
    let desk = Desk::new();
    no_pauses(&desk);
    let mut screen = Screen::open(&desk.path(""), &["play", "river-crossing"]);
    screen.click("Scouts North");
    screen.wait_for("Covered");
    let [x, y] = screen.wait_until("its symbol", |frame| on_map(frame, "Scouts North"));
    screen.click_at([x, y + 70.0], 3);
    screen.wait_for("ROUTE TO WAYPOINT 1");
    screen.key("space");
    screen.click("60×");
    screen.wait_for("Scouts North arrived");
    screen.key("F5");
    screen.wait_for("Saved as");

    let [_, before] = position(&desk, "river-crossing", "north-scouts.1");
    let [_, after] = position(&desk, "home/saves/Quick save.save", "north-scouts.1");
    assert!(after > before + 10.0, "it went from row {before} to row {after}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver"]
fn the_ground_is_drawn_at_the_closest_zoom() {
    let desk = Desk::new();
    let mut screen = Screen::open(&desk.path(""), &["play", "river-crossing"]);
    screen.wait_for("Start the battle");
    (0..10).for_each(|_| screen.click_at([600.0, 340.0], 4));
    screen.wait_for("50 m");
    let greys = screen.greys([500.0, 240.0], 200);
    let lit = greys.iter().filter(|grey| **grey > 40).count();
    assert!(lit > 200 * 200 / 2, "{lit} pixels are lighter than the backdrop");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_watched_battle_has_the_same_hash_as_a_headless_one() {
    let desk = Desk::new();
    desk.runs("generate --out field --seed 3 --size 96 --units 40 --minutes 8");
    let headless = desk.json("run field/scenario.toml");
    assert!(headless["sides"]["blue"]["lost"] != 0 || headless["sides"]["red"]["lost"] != 0, "{headless}");

    let mut screen = Screen::open(&desk.path(""), &["play", "field/scenario.toml", "--watch"]);
    screen.click("Start the battle");
    screen.click("60×");
    screen.click("See the report");
    assert_eq!(screen.wait_for("hash "), format!("hash {}", headless["hash"].as_str().unwrap()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn from_the_menu_through_deployment_orders_save_and_load_to_the_result_and_the_replay() {
    let desk = Desk::new();
    no_pauses(&desk);
    let rows = format!("{}\n", ".".repeat(200)).repeat(100);
    let scenario = format!(
        r#"
        format = 1
        name = "Field Day"
        minutes = 8
        map.rows = '''{rows}'''
        side = [{{ id = "blue", briefing = "Take the hill." }}, {{ id = "red", ai = "none" }}]
        zone = [{{ side = "blue", from = [0, 0], to = [40, 99] }}]
        objective = [{{ id = "hill", name = "Hill", at = [60, 50] }}]
        formation = [
            {{ id = "a1", name = "Tanks", side = "blue", units = ["m1", "m1"], at = [15, 30] }},
            {{ id = "r1", name = "Picket", side = "red", units = ["rifle-squad"], at = [195, 50] }},
        ]
        "#
    );
    desk.write("home/scenarios/field-day.toml", scenario);

    let mut screen = Screen::open(&desk.path(""), &[]);
    screen.click("Scenarios");
    screen.click("Field Day");
    screen.wait_for("Take the hill.");
    screen.click("Play");

    screen.wait_for("Drag platoons");
    screen.place_of("HILL · 100");
    let [x, y] = screen.wait_until("the platoon", |frame| on_map(frame, "Tanks"));
    screen.drag([x, y], [x, y + 150.0]);
    screen.wait_until("it to be deployed", |frame| on_map(frame, "Tanks").filter(|at| at[1] > y + 100.0));
    let [x, y] = screen.place_of("HILL · 100");
    screen.click_at([x, y + 80.0], 3);
    screen.wait_for("ROUTE TO WAYPOINT 1");

    screen.click("Menu");
    screen.click("Save");
    screen.wait_for("Save the battle");
    screen.key("Return");
    screen.wait_for("Saved as");
    // Loading must bring back the order that this takes away.
    screen.click("Halt");
    screen.click("Menu");
    screen.click("Load");
    screen.click("Field Day 0-00");
    screen.wait_for("Take the hill.");

    screen.click("Start the battle");
    screen.click("60×");
    screen.wait_for(" victory");
    screen.click("See the report");
    let hash = screen.wait_for("hash ");
    screen.click("Watch the replay");
    screen.wait_for("Picket");
    screen.drag([100.0, 695.0], [1200.0, 695.0]);
    screen.wait_for("took Hill");
    screen.drag([1200.0, 695.0], [20.0, 695.0]);
    screen.wait_until("the start", |frame| frame.find("took Hill").is_none().then_some(()));

    assert!(desk.runs("replay 'home/replays/Field Day 1.replay' --verify").contains(&hash));
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_display_that_does_not_answer_is_explained() {
    let output = Desk::new().command("").env("DISPLAY", "not a display").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{errors}");
    assert!(errors.contains("cannot open a window") && !errors.contains("panicked"), "{errors}");
}
