//! What the screen tells of a fight, and its dialogs.

use bevy_egui::egui::vec2;
use egui_kittest::kittest::Queryable;
use model::Activity;
use ui::situation_map::force_summary::ForceSummary;

use super::*;

const TANKS: &str =
    "id = 'a', name = 'Tanks', units = ['m1', 'm1', 'm1', 'm1', 'm1'], at = [40, 40], fire = 'hold'";

#[test]
fn a_platoons_state_is_that_of_most_of_it() {
    use Activity::{Engaging, Moving, Pinned, Routing};
    let mut view = river_game(&[TANKS], HIDDEN_ENEMY, "").battle().view(Viewer::Side(SideId::First));
    for (activities, state) in [
        ([Pinned, Moving, Moving, Moving, Moving], "moving · 1 of 5 pinned"),
        ([Pinned, Pinned, Pinned, Moving, Moving], "pinned"),
        ([Pinned, Pinned, Pinned, Routing, Moving], "pinned · 1 of 5 routing"),
        ([Engaging, Moving, Moving, Moving, Moving], "engaging"),
    ] {
        view.situation.units.iter_mut().zip(activities).for_each(|(unit, activity)| unit.activity = activity);
        assert_eq!(ForceSummary::of(&view, &view.units.iter().collect::<Vec<_>>()).state(), state);
    }
}

#[test]
fn the_selection_has_range_rings_and_pointing_at_a_contact_gives_the_odds() {
    let mut harness = open_river(&[TANKS], "units = ['t72'], at = [66, 40], fire = 'hold'", "");
    harness.run_fast();
    harness.wait_for("T-72");
    harness.click("Tanks");
    harness.point_at([66, 40]);
    harness.wait_for("% to kill");
    assert!(
        harness
            .texts()
            .iter()
            .any(|text| !text.contains('\n') && text.contains(" mm") && text.contains(" · ")),
        "{:?}",
        harness.texts()
    );
}

#[test]
fn a_loss_pauses_the_battle_if_that_is_wished() {
    let truck = "id = 'b', name = 'Truck', units = ['truck'], at = [58, 10]";
    let rest =
        "id = 'a', name = 'Rest', units = ['tow-team', 'tow-team', 'tow-team'], at = [1, 68], fire = 'hold'";
    let mut harness = open_river(&[rest, truck], "units = ['t72'], at = [70, 10]", "");
    harness.0.state_mut().resources.settings.pause_on_loss = true;
    harness.click("Start the battle");
    harness.wait_for("You have lost a unit");
    assert!(harness.screen().panels().game_speed.paused);
}

#[test]
fn esc_closes_only_the_innermost_thing() {
    let mut harness = open(game(FAR_ENEMY));
    for label in ["Menu", "Settings", "Halt"] {
        harness.click(label);
    }
    for left in ["Restore the usual keys", "Back to the battle"] {
        harness.key(Key::Escape);
        harness.0.run_steps(3);
        assert!(harness.shows(left), "{left}: {:?}", harness.texts());
    }
    harness.key(Key::Escape);
    assert!(harness.screen().dialog.is_none());
}

#[test]
fn the_help_has_a_page_for_each_supporting_arm() {
    let mut harness = open(game(FAR_ENEMY));
    harness.key(Key::F1);
    for (page, entry) in [
        ("Fire support", "A fire plan"),
        ("Engineers", "A demolition"),
        ("Supply, lift, radio", "A lift"),
        ("Symbols", "Bridge layers"),
    ] {
        harness.click(page);
        harness.wait_for(entry);
    }
}

#[test]
fn no_order_is_out_of_sight_in_a_small_window() {
    let sappers =
        "id = 'a', name = 'Sappers', units = ['avlb', 'minelayer', 'm113', 'engineer-squad'], at = [30, 30]";
    let mut harness = open_river(&[sappers], HIDDEN_ENEMY, "");
    harness.0.set_size(vec2(1280.0, 720.0));
    harness.click("Sappers");
    harness.click("More…");
    harness.0.run_steps(3);
    let last = harness.0.get_by_label("Signal 3").rect();
    assert!(last.bottom() <= 712.0, "{last:?}");
}

#[test]
fn the_fire_page_counts_the_rounds_left_for_each_weapon() {
    let tank = "id = 'a', name = 'Tank', units = ['m1'], at = [40, 40]";
    let mut harness = open_river(&[tank], "units = ['t72', 't72'], at = [66, 40], fire = 'hold'", "");
    let rules = harness.view().setting.rules.clone();
    let full = rules[rules.type_id("m1").unwrap()].weapons[0].rounds;
    harness.click("Tank");
    harness.click("Fire");
    harness.wait_for(&format!("{full} of {full}"));
    harness.run_fast();
    harness.until("a shot", |harness| harness.view().units[0].rounds.unwrap()[0] < full);
    harness.until("the count", |harness| {
        harness.shows(&format!("{} of {full}", harness.view().units[0].rounds.unwrap()[0]))
    });
}
