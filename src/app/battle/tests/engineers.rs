//! Bridges, demolitions and mines from the panels.

use super::*;

const LAYER: &str = "id = 'a', name = 'Layer', units = ['avlb'], at = [52, 50]";
const GUARD: &str = "id = 'b', name = 'Guard', units = ['m1'], at = [50, 14], fire = 'hold'";

fn marked(view: &SideView, mark: Mark) -> Vec<[u16; 2]> {
    view.marks.iter().filter(|(_, other)| *other == mark).map(|(cell, _)| (*cell).into()).collect()
}

#[test]
fn a_click_beside_the_river_lays_a_bridge_over_it_and_the_layer_crosses() {
    let mut harness = open_river(&[LAYER], HIDDEN_ENEMY, "");
    harness.click("Layer");
    harness.wait_for("Carries 1 bridge");
    harness.click("Lay bridge");
    harness.point_at([40, 40]);
    harness.wait_for("No gap here");
    harness.point_at([58, 50]);
    harness.wait_for("Lay bridge · 3.1 min");
    harness.order([58, 50], Modifiers::NONE);
    harness.order([66, 50], Modifiers::SHIFT);
    harness.wait_for("ROUTE TO WAYPOINT 2");
    harness.wait_for("210 m · ");

    harness.run_fast();
    harness.wait_for("Layer laid a bridge");
    harness.wait_for("Layer arrived");
    assert_eq!(marked(harness.view(), Mark::LaidBridge), [[60, 50], [61, 50]]);
    assert!(harness.view().units[0].at.x > 62.0 && harness.shows("Carries 0 bridges"));
}

#[test]
fn a_bridge_is_prepared_by_a_click_near_it_and_blown_from_the_list() {
    let mut harness = open_river(&[GUARD], HIDDEN_ENEMY, "");
    harness.click("Prepare a bridge");
    harness.click("Signal 3");
    for prepared in [1, 0, 1] {
        harness.0.run_steps(60);
        harness.left_click([59, 14]);
        assert_eq!(harness.answered().demolitions.len(), prepared);
    }
    harness.wait_for("Demolition · on signal 3");
    harness.wait_for("Give signal 3");
    assert!(!harness.shows("no party"));

    harness.run_fast();
    harness.until("the start", |harness| harness.view().tick > Tick(0));
    harness.click("Blow");
    harness.wait_for("is down");
    harness.click("Guard");
    harness.point_at([80, 14]);
    harness.wait_for("No route: ");
    harness.order([80, 14], Modifiers::NONE);
    harness.wait_for("water in the way)");
}

#[test]
fn a_demolition_with_nobody_near_says_so_and_is_refused() {
    let mut harness = open_river(&[LAYER], HIDDEN_ENEMY, "demolition = [{ side = 'blue', at = [60, 12] }]");
    harness.wait_for("no party");
    harness.run_fast();
    harness.until("the start", |harness| harness.view().tick > Tick(0));
    harness.click("Blow");
    harness.wait_for("no steady firing party");
}

#[test]
fn a_dragged_obstacle_is_straight_and_stops_with_the_allowance() {
    let mut harness = open_river(&[LAYER], HIDDEN_ENEMY, "");
    harness.click("Wire");
    harness.stroke(
        PointerButton::Primary,
        Modifiers::NONE,
        &[[30, 10], [20, 25], [30, 40]].map(|cell| harness.place(cell)),
    );
    assert_eq!(marked(harness.answered(), Mark::Wire), (10..30).map(|y| [30, y]).collect::<Vec<_>>());
    harness.click("Remove");
    harness.drag(harness.place([30, 15]), harness.place([30, 40]));
    assert_eq!(marked(harness.answered(), Mark::Wire).len(), 5);
}

#[test]
fn a_minelayer_mines_the_line_to_its_waypoint() {
    let mut harness =
        open_river(&["id = 'a', name = 'Sappers', units = ['minelayer'], at = [30, 30]"], HIDDEN_ENEMY, "");
    harness.click("Sappers");
    harness.click("Lay mines");
    harness.point_at([30, 38]);
    harness.wait_for(" · 9 of ");
    harness.order([30, 38], Modifiers::NONE);
    harness.run_fast();
    harness.wait_for("Sappers arrived");
    assert!(marked(harness.view(), Mark::Mines).len() >= 8, "{:?}", harness.view().marks);
}
