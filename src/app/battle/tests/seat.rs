//! What the seat gives the panels.

use super::*;

#[test]
fn with_every_search_held_back_frames_run_and_input_is_taken() {
    let game = game(FAR_ENEMY);
    let gate = game.battle().search_gate();
    gate.hold();
    let mut harness = open(game);
    harness.click("First");
    harness.order([60, 40], Modifiers::NONE);
    harness.click("Start the battle");
    harness.click("60×");
    harness.until("a search", |harness| harness.screen().panels().extras.searches_pending > 0);

    harness.click("Second");
    harness.order([60, 80], Modifiers::NONE);
    harness.click("Hold");
    let view = harness.answered();
    assert_eq!(view.marches.len(), 2);
    assert_eq!(view.formation(FormationId(2)).unwrap().procedures.fire, FireDiscipline::Hold);
    assert!(view.marches.iter().all(|march| march.legs.is_empty()), "no route came through the gate");
    assert!(view.tick < Tick(10), "the battle's clock waits, at {}", view.tick);

    gate.release();
    harness.until("the platoon to move", |harness| harness.view().units_of(FIRST)[0].at.x > 20.0);
}

#[test]
fn the_commander_takes_over_from_a_bot() {
    let mut game = game(FAR_ENEMY);
    game.appoint(SideId::Second, Some(Box::new(game::BotInbox::default())));
    let home = tempfile::tempdir().unwrap();
    let mut host = BattleStart::alone(game, UserFolder(home.path().into()), None).host.unwrap();
    assert_eq!(
        host.get().game().seat(SideId::Second).commander().map_or("a person", |it| it.name()),
        "commander"
    );
}

#[test]
fn an_unseen_enemy_changes_nothing_on_the_screen() {
    let screen = |enemy| {
        let mut harness = open(game(enemy));
        harness.click("First");
        harness.order([60, 40], Modifiers::NONE);
        harness.answered();
        harness.wait_for("ROUTE TO WAYPOINT");
        harness.wait_for(" in view");
        harness.0.remove_cursor();
        harness.0.run_steps(2);
        (harness.texts(), harness.0.state().camera)
    };
    assert_eq!(screen(FAR_ENEMY), screen(r#"units = ["t72", "t72", "t72"], at = [190, 10]"#));
}

const RED_TANK: &str = r#"units = ["t72"], at = [190, 20]"#;

fn red_game() -> Game {
    let blue = Seat::named("none", SideId::First, 1).unwrap();
    Game::new(skirmish(RED_TANK), 1, [blue, Seat::person(SideId::Second)])
}

#[test]
fn the_second_side_sees_orders_and_hands_over_by_its_own_ids() {
    let mut harness = open(red_game());
    harness.click("Reds");
    harness.order([170, 20], Modifiers::NONE);
    let view = harness.answered();
    assert_eq!(
        (view.units[0].id.number(), &view.marches[0].who),
        (0, &Recipient::Formation(FormationId::new(SideId::Second, 0)))
    );
    assert!(view.setting.sides[SideId::First].ai.is_empty());
    harness.click("Mission");
    harness.click("Defend…");
    harness.order([170, 30], Modifiers::NONE);
    harness.click("Confirm");
    let mission = harness.answered().formations[0].mission.clone().unwrap();
    assert_eq!(
        (&mission.formations[..], mission.at),
        (&[FormationId::new(SideId::Second, 0)][..], Cell::new(170, 30))
    );
}

#[test]
fn the_log_of_a_loaded_battle_names_the_second_sides_platoons() {
    let mut game = red_game();
    game.record();
    let waypoints = vec![Waypoint::new(Cell::new(187, 20), PathMode::Shortest, Task::Move)];
    let order =
        model::Order::Move { who: Recipient::Formation(FormationId::new(SideId::Second, 0)), waypoints };
    game.order(SideId::Second, order).unwrap();
    (0..90).for_each(|_| game.step());
    open(game).wait_for("Reds arrived");
}

#[test]
fn the_observer_gets_each_sides_plan() {
    let commanders = SideId::BOTH.map(|side| Seat::named("commander", side, 1).unwrap());
    let harness = open(Game::new(skirmish(RED_TANK), 1, commanders));
    let (plans, view) = (harness.screen().panels().extras.plans.clone(), harness.view());
    assert_eq!(plans.len(), 2);
    for (side, plan) in plans {
        assert!(!plan.taskings.is_empty());
        assert!(plan.taskings.iter().all(|tasking| view.formation(tasking.formation).unwrap().side == side));
    }
}
