//! Commanding a large force: the tree, the map from afar, undo, the timeline, massed fire, drawing and trouble.

use bevy_egui::egui::vec2;
use egui_kittest::kittest::Queryable;
use model::{DrawingKind, Echelon, FireRole};
use scenario::{BattleGenerator, Mission};

use super::*;

const TANKS: &str = "id = 'a', name = 'Tanks', units = ['m1', 'm1'], at = [10, 40]";

fn undo(harness: &mut AppHarness<BattleScreen>) {
    harness.answered();
    harness.0.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    harness.0.run_steps(2);
    harness.answered();
}

fn drag_bar(harness: &mut AppHarness<BattleScreen>, label: &str, points: f32) {
    harness.until(label, |harness| harness.0.query_by_label_contains(label).is_some());
    harness.0.run_steps(4);
    let from = harness.0.get_by_label_contains(label).rect().center();
    harness.drag(from, from + vec2(points, 0.0));
    harness.answered();
}

#[test]
fn a_brigade_is_a_few_battalions_from_afar_that_open_as_the_map_is_zoomed() {
    let generator = BattleGenerator {
        seed: 3,
        units: 500,
        mission: Mission::Attack,
        attacker: SideId::Second,
        ..Default::default()
    };
    let seats = [Seat::named("none", SideId::First, 1).unwrap(), Seat::person(SideId::Second)];
    let mut harness = open(Game::new(Arc::new(generator.scenario()), 1, seats));
    harness.0.set_size(vec2(1280.0, 720.0));
    harness.0.run_steps(2);
    let mut level_at = |pixels_per_cell| {
        harness.0.state_mut().camera.pixels_per_cell = pixels_per_cell;
        harness.0.run_steps(3);
        let map = &harness.screen().panels().situation_map;
        assert!(
            map.counters
                .iter()
                .all(|it| it.at.distance(it.anchor) < 60.0 && it.symbol.hostile == it.formation.is_none())
        );
        map.level
    };
    assert_eq!([0.9, 6.0].map(&mut level_at), [Echelon::Battalion, Echelon::Platoon]);
    let view = harness.view();
    let battalions =
        Vec::from_iter(view.formations.iter().filter(|it| it.parent.is_none()).map(|it| it.name.to_string()));
    assert!(battalions.iter().all(|name| harness.0.get_by_label(name).rect().bottom() < 600.0));

    let last = battalions.last().unwrap();
    let objective = harness.view().setting.objectives[0].clone();
    harness.key(Key::Home);
    harness.click(last);
    harness.click("Attack…");
    harness.left_click(objective.at.into());
    harness.click("Confirm");
    // The clock has not started, and the tree already tells its mission.
    harness.wait_for("forming up, H ");
    undo(&mut harness);
    assert!(harness.view().formations.iter().all(|it| it.mission.is_none()) && !harness.shows("forming up"));
}

#[test]
fn an_order_is_taken_back_waypoint_by_waypoint_until_it_has_arrived() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("First");
    harness.order([40, 20], Modifiers::NONE);
    harness.answered();
    harness.order([60, 20], Modifiers::SHIFT);
    undo(&mut harness);
    assert_eq!(harness.stops(), [[40, 20]]);
    undo(&mut harness);
    assert!(harness.stops().is_empty());

    harness.order([70, 20], Modifiers::NONE);
    harness.click("Start the battle");
    harness.until("it to set out", |harness| harness.view().marches.iter().any(|it| it.starts.is_none()));
    undo(&mut harness);
    assert!(harness.shows("Too late") && harness.stops() == [[70, 20]]);
}

#[test]
fn fire_is_massed_and_the_timeline_moves_it_and_a_march() {
    let guns = |id| {
        format!(
            "{{ id = '{id}', name = '{id}', side = 'blue', weapon = 'howitzer-155', guns = 6, volleys = 30 }}"
        )
    };
    let mut harness = open_river(
        &[TANKS],
        HIDDEN_ENEMY,
        &format!("support = [{}]", ["g1", "g2", "g3"].map(guns).join(",")),
    );
    harness.click("Call for fire…");
    harness.click("5 min");
    harness.left_click([90, 30]);
    let missions = |harness: &mut AppHarness<BattleScreen>| {
        Vec::from_iter(harness.answered().batteries.iter().flat_map(|it| it.missions().copied()))
    };
    assert_eq!(
        Vec::from_iter(missions(&mut harness).iter().map(|it| (it.at, it.seconds))),
        [(Cell::new(90, 30), Some(300)); 2]
    );

    harness.click("Tanks");
    harness.order([50, 40], Modifiers::NONE);
    harness.click("Timeline");
    drag_bar(&mut harness, "2 batteries: Explosive", 200.0);
    let moved = missions(&mut harness);
    assert!(
        moved.len() == 2 && moved.iter().all(|it| matches!(it.wait, Some(Wait::Until(Tick(120..))))),
        "{moved:?}"
    );
    undo(&mut harness);
    assert!(missions(&mut harness).iter().map(|it| it.wait).eq([Some(Wait::Until(Tick(0))); 2]));

    drag_bar(&mut harness, "Tanks: Move", 200.0);
    assert!(matches!(harness.view().marches[0].waypoints[0].wait, Some(Wait::Until(Tick(120..)))));
    harness.0.hover_at(harness.0.get_by_label_contains("Tanks: Move").rect().center());
    harness.wait_for("Where they should be at");

    harness.click("g3");
    harness.click("Counter-battery");
    assert_eq!(harness.answered().batteries[2].role, FireRole::CounterBattery);
}

#[test]
fn a_phase_line_is_drawn_and_rubbed_out() {
    let mut harness = open_river(&[TANKS], HIDDEN_ENEMY, "");
    harness.click("Draw…");
    harness.left_click([30, 10]);
    harness.order([30, 60], Modifiers::NONE);
    let drawn = harness.answered().drawings[0].clone();
    assert_eq!(
        (drawn.kind, drawn.points),
        (DrawingKind::PhaseLine, vec![Cell::new(30, 10), Cell::new(30, 60)])
    );
    harness.click("Rub out");
    harness.left_click([30, 35]);
    assert!(harness.answered().drawings.is_empty());
}

#[test]
fn heavy_loss_pauses_the_battle_and_a_key_goes_to_it() {
    let trucks = "id = 'b', name = 'Trucks', units = ['truck', 'truck', 'truck', 'truck'], at = [55, 10], under_fire = 'continue'";
    let rest = "id = 'a', name = 'Rest', units = ['m1', 'm1'], at = [1, 68], fire = 'hold'";
    let mut harness =
        open(river_game(&[rest, trucks], "units = ['t72', 't72', 't72'], at = [70, 10]", "morale = false"));
    harness.run_fast();
    harness.wait_for("The battle is paused");
    assert!(harness.shows("Heavy loss") || harness.shows("ambushed"), "{:?}", harness.texts());
    harness.key(Key::End);
    let selection = &harness.screen().panels().situation_map.selection;
    assert_eq!(&*selection.formations(harness.view())[0].name, "Trucks");
}
