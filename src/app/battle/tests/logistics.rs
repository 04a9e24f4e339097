//! Supply, lifts, battalions and radio contact from the panels.

use bevy_egui::egui::vec2;
use egui_kittest::kittest::Queryable;
use model::Status;
use ui::situation_map::overlay_images::{self, OverlayQuery};

use super::*;

#[test]
fn a_platoon_that_is_low_is_sent_to_rearm_and_comes_back() {
    let mortars = "id = 'a', name = 'Tubes', units = ['m106'], at = [30, 30], ammunition = 10";
    let trucks = "id = 'b', name = 'Trucks', units = ['supply-truck'], at = [20, 30]";
    let mut harness = open_river(&[mortars, trucks], HIDDEN_ENEMY, "");
    harness.click("Trucks");
    harness.wait_for("loads of ammunition");
    assert!(!harness.texts().contains(&"Rearm".into()));
    harness.click("Tubes");
    harness.click("Start the battle");
    harness.wait_for("Low on ammunition");
    harness.click("Rearm");
    harness.click("60×");
    harness.wait_for("Tubes rearmed");
    harness.wait_for("Tubes arrived");
    let unit = &harness.view().units[0];
    assert!(unit.ammunition > 0.99 && unit.at.distance(Cell::new(30, 30).centre()).0 < 60.0, "{unit:?}");
    assert!(!harness.shows("Low on ammunition"));
}

#[test]
fn squads_choose_their_helicopters_and_are_landed_over_the_river() {
    let squads = "id = 'a', name = 'Rifles', units = ['rifle-squad'], at = [30, 40]";
    let trucks = "id = 'b', name = 'Trucks', units = ['truck'], at = [25, 40]";
    let flight = "id = 'c', name = 'Hawks', units = ['uh60'], at = [10, 50]";
    let mut harness = open_river(&[squads, trucks, flight], HIDDEN_ENEMY, "");
    harness.click("Rifles");
    harness.click("Lift…");
    harness.wait_for("Lift Rifles by Trucks");
    harness.click("Hawks");
    harness.wait_for("Lift Rifles by Hawks");
    harness.left_click([75, 30]);
    harness.run_fast();
    harness.wait_for("Hawks arrived");
    let squad = &harness.view().units[0];
    assert!(
        squad.status == Status::Active && squad.at.distance(Cell::new(75, 30).centre()).0 < 150.0,
        "{squad:?}"
    );
}

#[test]
fn a_battalion_is_listed_over_its_companies_folds_and_takes_an_order() {
    let formations = [
        "id = 'bn', name = 'Battalion'",
        "id = 'a', name = 'Alpha', parent = 'bn'",
        "id = 'b', name = 'Bravo', parent = 'bn'",
        "id = 'b1', name = 'Bravo One', parent = 'b', units = ['m1'], at = [10, 50]",
        "id = 'a1', name = 'Alpha One', parent = 'a', units = ['m1'], at = [10, 30]",
    ];
    let mut harness = open_river(&formations, HIDDEN_ENEMY, "");
    let row = |harness: &AppHarness<BattleScreen>, name| harness.0.get_by_label(name).rect();
    assert!(
        ["Battalion", "Alpha", "Alpha One", "Bravo", "Bravo One"]
            .map(|name| row(&harness, name).top())
            .is_sorted()
    );

    harness.click("Battalion");
    assert!(harness.screen().panels().situation_map.counters.iter().all(|counter| counter.symbol.selected));
    harness.order([40, 40], Modifiers::NONE);
    assert_eq!(harness.answered().marches[0].who, Recipient::Formation(FormationId(0)));

    let arrow = row(&harness, "Battalion").left_center() + vec2(12.0, 0.0);
    harness.stroke(PointerButton::Primary, Modifiers::NONE, &[arrow]);
    assert!(harness.0.query_by_label("Alpha One").is_none() && harness.0.query_by_label("Bravo").is_none());
}

#[test]
fn a_platoon_beyond_its_headquarters_radio_says_so() {
    let formations = [
        "id = 'hq', name = 'Staff', units = ['m577'], at = [5, 5]",
        "id = 'a', name = 'Near', units = ['m1'], at = [10, 5]",
        "id = 'b', name = 'Far', units = ['m1'], at = [50, 60]",
    ];
    let mut harness = open_river(&formations, HIDDEN_ENEMY, "rules.delay.radio_range = 1000");
    harness.click("Near");
    assert!(!harness.shows("Out of radio contact"));
    harness.click("Far");
    harness.wait_for("Out of radio contact");

    let cover = overlay_images::overlay(harness.view(), &OverlayQuery::Radio);
    assert_eq!([cover[(10, 5)], cover[(50, 60)]], [overlay_images::SEEN, overlay_images::SHADE]);
}
