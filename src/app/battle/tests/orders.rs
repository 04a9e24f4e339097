//! Commanding a battle with the mouse and keys.

use super::*;

#[test]
fn the_three_routes_are_previewed_and_one_is_chosen_while_paused() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("First");
    harness.click("Advance");
    harness.order([60, 40], Modifiers::NONE);
    harness.until("three routes", |harness| {
        harness.texts().iter().filter(|text| text.ends_with(" in view")).count() == 3
    });
    assert!(harness.shows("1.5 km"), "{:?}", harness.texts());
    harness.click("Covered");
    assert_eq!(harness.waypoints(), [Waypoint::new(Cell::new(60, 40), PathMode::Covered, Task::Advance)]);
    harness.key(Key::Num1);
    assert_eq!(harness.waypoints()[0].path, PathMode::Shortest);
}

#[test]
fn waypoints_are_added_dragged_inserted_changed_and_deleted() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("First");
    harness.order([40, 40], Modifiers::NONE);
    harness.order([70, 40], Modifiers::SHIFT);
    assert_eq!(harness.stops(), [[40, 40], [70, 40]]);
    harness.drag(harness.place([55, 40]), harness.place([55, 50]));
    assert_eq!(harness.stops(), [[40, 40], [55, 50], [70, 40]]);
    harness.drag(harness.place([40, 40]), harness.place([35, 55]));
    assert_eq!(harness.stops(), [[35, 55], [55, 50], [70, 40]]);
    harness.click("More…");
    harness.click("Scout");
    harness.click("Signal 2");
    let waypoints = harness.waypoints();
    assert_eq!((waypoints[0].task, waypoints[0].wait), (Task::Scout, Some(Wait::Signal(2))));
    assert_eq!((waypoints[1].task, waypoints[1].wait), (Task::Move, None));
    harness.wait_for("Give signal 2");
    harness.key(Key::Delete);
    assert_eq!(harness.stops(), [[55, 50], [70, 40]]);
}

#[test]
fn a_dragged_route_still_waits_before_it_sets_out() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("First");
    harness.order([70, 40], Modifiers::NONE);
    harness.click("More…");
    harness.click("Signal 1");
    harness.answered();
    harness.drag(harness.place([40, 40]), harness.place([40, 50]));
    let waits: Vec<_> = harness.waypoints().iter().map(|waypoint| waypoint.wait).collect();
    assert_eq!(waits, [Some(Wait::Signal(1)), None]);
}

/// Gives the game what the player has ordered.
fn serve(order_input: &mut OrderInput, game: &mut Game) -> Arc<SideView> {
    order_input.unanswered.drain(..).for_each(|order| game.order(SideId::First, order).unwrap());
    game.view(Viewer::Side(SideId::First))
}

#[test]
fn a_patrol_that_is_added_to_keeps_the_points_it_has_passed() {
    let (mut game, mut order_input) = (game(FAR_ENEMY), OrderInput::default());
    order_input.patrol = true;
    let selection = Selection(vec![Recipient::Formation(FIRST)]);
    for (x, y) in [(14, 40), (14, 46)] {
        let view = serve(&mut order_input, &mut game);
        order_input.place(&view, &selection, Cell::new(x, y).centre(), None, true);
    }
    while serve(&mut order_input, &mut game)
        .marches
        .iter()
        .all(|march| march.lap.len() <= march.waypoints.len())
    {
        assert!(game.battle().outcome().is_none());
        game.step();
    }
    let view = serve(&mut order_input, &mut game);
    order_input.place(&view, &selection, Cell::new(8, 46).centre(), None, true);
    let mut points: Vec<[u16; 2]> =
        order_input.chain(&view, &selection.0[0]).waypoints.iter().map(|it| it.to.into()).collect();
    points.sort_unstable();
    assert_eq!(points, [[8, 46], [14, 40], [14, 46]]);
}

#[test]
fn an_order_to_a_company_keeps_its_platoons_other_drills_and_takes_them_back() {
    let (mut game, mut order_input) = (game(FAR_ENEMY), OrderInput::default());
    let [company, platoon] = [FormationId(0), FIRST].map(|id| Selection(vec![Recipient::Formation(id)]));
    let view = serve(&mut order_input, &mut game);
    order_input.set_procedures(&view, &platoon, |drills| drills.fire = FireDiscipline::Hold);
    let view = serve(&mut order_input, &mut game);
    order_input.set_procedures(&view, &company, |drills| drills.under_fire = UnderFire::Withdraw);
    let drills = serve(&mut order_input, &mut game).formation(FIRST).unwrap().procedures;
    assert_eq!((drills.fire, drills.under_fire), (FireDiscipline::Hold, UnderFire::Withdraw));
}

#[test]
fn a_right_drag_sets_the_facing() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("First");
    harness.stroke(
        PointerButton::Secondary,
        Modifiers::NONE,
        &[[40, 40], [40, 45], [40, 50]].map(|cell| harness.place(cell)),
    );
    let waypoint = &harness.waypoints()[0];
    assert_eq!(
        (waypoint.to, waypoint.facing.map(|facing| facing.0.round())),
        (Cell::new(40, 40), Some(180.0))
    );
}

#[test]
fn a_box_selects_and_a_control_group_recalls_and_each_platoon_gets_its_own_place() {
    let mut harness = open(game(FAR_ENEMY));
    harness.drag(harness.place([2, 30]), harness.place([25, 90]));
    harness.0.key_press_modifiers(Modifiers::COMMAND, Key::Num4);
    harness.key(Key::Escape);
    assert_eq!(harness.screen().panels().situation_map.selection.0, []);
    harness.key(Key::Num4);
    harness.order([60, 60], Modifiers::NONE);
    let goals: Vec<Cell> = harness.answered().marches.iter().map(|march| march.waypoints[0].to).collect();
    assert!(goals.len() == 2 && goals[0].y < 57 && goals[1].y > 63, "{goals:?}");
}

#[test]
fn the_defender_deploys_digs_in_and_lays_obstacles_from_its_allowance() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("Mines");
    harness.drag(harness.place([45, 50]), harness.place([45, 55]));
    let mines: Vec<_> = (50..=55).map(|y| (Cell::new(45, y), Mark::Mines)).collect();
    assert_eq!(*harness.answered().marks, mines);
    harness.wait_for("4 CELLS LEFT");
    harness.key(Key::Escape);

    let symbol = |harness: &AppHarness<BattleScreen>| {
        harness
            .screen()
            .panels()
            .situation_map
            .counters
            .iter()
            .find(|counter| counter.formation == Some(FIRST))
            .unwrap()
            .at
    };
    harness.drag(symbol(&harness), harness.place([30, 45]));
    assert_eq!(harness.answered().units_of(FIRST)[0].at.cell(), Cell::new(30, 45));
    harness.click("Dug in");
    assert!(harness.answered().units_of(FIRST)[0].dug_in > 0.0);
    harness.drag(symbol(&harness), harness.place([65, 45]));
    harness.wait_for("outside this side's deployment zones");
}

#[test]
fn fire_missions_procedures_and_handing_over_reach_the_battle() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("Guns");
    harness.click("Smoke");
    harness.order([60, 50], Modifiers::NONE);
    let mission = harness.answered().batteries[0].mission.unwrap();
    assert_eq!((mission.at, mission.shell), (Cell::new(60, 50), Shell::Smoke));

    harness.click("Alpha");
    harness.click("Mission");
    harness.click("Attack…");
    harness.order([70, 60], Modifiers::NONE);
    harness.order([40, 60], Modifiers::NONE);
    harness.click("30%");
    harness.click("Confirm");
    let mission = harness.answered().formation(FIRST).unwrap().mission.clone().unwrap();
    assert_eq!(
        (mission.at, &mission.via[..], mission.losses),
        (Cell::new(70, 60), &[Cell::new(40, 60)][..], Some(30))
    );
    harness.click("Take back");
    assert_eq!(harness.answered().formation(FIRST).unwrap().mission, None);

    harness.click("Drills");
    harness.click("Details");
    harness.click("Withdraw");
    assert_eq!(harness.answered().formation(FIRST).unwrap().procedures.under_fire, UnderFire::Withdraw);
}

#[test]
fn first_contact_pauses_the_battle_and_its_log_line_jumps_there() {
    let mut harness = open(game(r#"units = ["t72"], at = [60, 40], fire = "hold""#));
    harness.0.state_mut().resources.settings.pause_on_contact = true;
    harness.click("Start the battle");
    harness.click("60×");
    harness.wait_for("Contact!");
    assert!(harness.screen().panels().game_speed.paused);
    let line = harness.texts().into_iter().find(|text| text.contains(" sighted ")).unwrap();
    harness.0.state_mut().camera.pixels_per_cell = 30.0;
    harness.click(&line);
    assert_eq!(harness.0.state().camera.centre.cell(), Cell::new(60, 40));
}

#[test]
fn a_marked_position_puts_a_route_in_view_and_pointing_there_says_of_whom() {
    let mut harness = open_river(
        &["id = 'first', name = 'First', units = ['m1'], at = [5, 50]"],
        "units = ['truck'], at = [119, 0]",
        "rules.weather = { clear = 1500, thermal_clear = 0 }",
    );
    harness.click("Start the battle");
    harness.key(Key::Space);
    harness.click("First");
    harness.order([55, 50], Modifiers::NONE);
    let unseen = |harness: &AppHarness<BattleScreen>| {
        harness.texts().iter().filter(|text| text.ends_with("· 0 s in view")).count()
    };
    harness.until("three unseen routes", |harness| unseen(harness) == 3);
    harness.click("Mark a suspected enemy");
    harness.left_click([40, 30]);
    harness.key(Key::Escape);
    assert_eq!(harness.answered().suspicions.len(), 1);
    harness.until("routes in view", |harness| unseen(harness) == 0);
    harness.point_at([40, 50]);
    harness.until("the watcher's name", |harness| harness.shows("in view of a marked position"));
    harness.key(Key::F10);
    harness.left_click([41, 31]);
    assert!(harness.answered().suspicions.is_empty());
}

#[test]
fn a_position_is_given_a_place_to_watch_and_a_time() {
    let mut harness = open(game(FAR_ENEMY));
    harness.click("First");
    harness.click("Position");
    harness.order([40, 40], Modifiers::NONE);
    harness.order([70, 45], Modifiers::NONE);
    harness.wait_for("At a time…");
    harness.click("At a time…");
    let [waypoint] = &harness.waypoints()[..] else { panic!("{:?}", harness.waypoints()) };
    assert_eq!((waypoint.task, waypoint.watch), (Task::Position, Some(Cell::new(70, 45))));
    assert!(waypoint.arrive.is_some_and(|time| time.0 % 60 == 0));
    harness
        .until("its time on the map", |harness| harness.texts().iter().any(|text| text.contains("be there")));
}
