//! Saves, autosaves, and what is left after a crash.

use super::*;

#[test]
fn orders_given_before_the_clock_starts_are_autosaved_unless_the_battle_is_given_up() {
    for given_up in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let (user_folder, launch) =
            (UserFolder(folder.path().into()), || PreparedBattle::new(game(FAR_ENEMY)));
        let mut screen = BattleScreen::new(&Context::default(), launch(), user_folder.clone());
        screen
            .panels
            .order_input
            .halt(&screen.panels.situation_map.view, &Selection::all(&screen.panels.situation_map.view));
        screen.send(&Settings::default());
        if given_up {
            screen.give_way_to(&launch());
        }
        screen.finish();
        assert_eq!(user_folder.saves().is_empty(), given_up);
    }
}

#[test]
fn a_quick_save_holds_the_orders_and_the_players_side() {
    let folder = tempfile::tempdir().unwrap();
    let user_folder = UserFolder(folder.path().into());
    let mut harness = open_in(game(FAR_ENEMY), user_folder.clone());
    harness.click("First");
    harness.order([60, 40], Modifiers::NONE);
    harness.key(Key::F5);
    harness.wait_for("Saved as");
    let launch = PreparedBattle::new(Game::load(&user_folder.quick_save()).unwrap());
    assert_eq!(launch.view.viewer, Viewer::Side(SideId::First));
    assert_eq!(launch.view.marches[0].waypoints[0].to, Cell::new(60, 40));
}

#[test]
fn leaving_a_battle_autosaves_it() {
    let folder = tempfile::tempdir().unwrap();
    let user_folder = UserFolder(folder.path().into());
    let battle = PreparedBattle::new(game(FAR_ENEMY));
    let mut thread = BattleThread::start(
        battle.game,
        Vec::new(),
        battle.view.viewer,
        BattleHome::Folder(user_folder.clone()),
        Context::default(),
    );
    thread.command(HostCommand::Options(PlayOptions { autosave: true, ..PlayOptions::default() }));
    thread.send(vec![SeatRequest::Speed(15)]);
    while !thread
        .receive()
        .iter()
        .any(|update| matches!(update, SeatUpdate::View(view, _) if view.tick > Tick(0)))
    {
        std::thread::yield_now();
    }
    thread.finish();
    assert!(Game::load(&user_folder.save("Skirmish autosave")).unwrap().battle().tick() > Tick(0));
}

#[test]
fn breaking_off_a_campaigns_battle_loses_it_and_writes_the_campaign() {
    let home = tempfile::tempdir().unwrap();
    let player = campaign::Player { side: SideId::First, difficulty: None };
    let campaign =
        campaign::Campaign::written(scenario::load_campaign("three-days").unwrap(), 1, Some(player));
    let run = CampaignRun { campaign, folder: campaign::ProgressFolder(home.path().into()) };
    let (folder, battle) = (run.folder.clone(), PreparedBattle::new(run.campaign.game().unwrap()));
    let mut thread = BattleThread::start(
        battle.game,
        Vec::new(),
        battle.view.viewer,
        BattleHome::Campaign(Box::new(run)),
        Context::default(),
    );
    thread.command(HostCommand::End);
    thread.finish();
    let outcome = folder.read().unwrap().history()[0].summary.outcome.unwrap();
    assert_eq!((outcome.winner, outcome.departed), (Some(SideId::Second), Some(SideId::First)));
    assert!(Replay::open(&folder.replay(0)).is_ok());
}

#[test]
fn a_panic_on_the_battles_thread_is_told_of_and_the_autosave_is_offered() {
    let folder = tempfile::tempdir().unwrap();
    let user_folder = UserFolder(folder.path().into());
    let (autosave, mut earlier) = (user_folder.save("Skirmish autosave"), game(FAR_ENEMY));
    (0..7).for_each(|_| earlier.step());
    crate::user_folder::write_file(&autosave, |path| earlier.save(path)).unwrap();

    let battle = PreparedBattle::new(game(FAR_ENEMY));
    let mut harness =
        run_screen(|context| BattleScreen::new(context, battle, user_folder), BattleScreen::show);
    harness.click("First");
    harness.order([60, 40], Modifiers::NONE);
    harness.screen().thread.command(HostCommand::Panic);
    harness.wait_for("The battle has crashed");
    assert!(
        harness.shows("a test asked for it") && harness.shows(autosave.to_str().unwrap()),
        "{:?}",
        harness.texts()
    );
    harness.click("Look at the map");
    harness.click("Result");
    harness.click("Load the autosave");
    let Some(Transition::After(load)) = harness.0.state_mut().resources.transition.take() else {
        panic!("nothing is loaded")
    };
    assert!(
        matches!(load(), Ok(Transition::Battle(battle)) if battle.view.tick == Tick(7)),
        "the crash wrote over it"
    );
}

#[test]
fn a_crash_with_no_autosave_says_so() {
    let mut harness = open(game(FAR_ENEMY));
    harness.screen().thread.command(HostCommand::Panic);
    harness.wait_for("This battle has no autosave.");
    harness.click("Leave");
    assert!(matches!(harness.0.state().resources.transition, Some(Transition::Leave)));
}

#[test]
fn a_save_is_listed_with_its_battle_and_is_not_continued_once_that_has_ended() {
    let folder = tempfile::tempdir().unwrap();
    let (user_folder, mut earlier) = (UserFolder(folder.path().into()), game(FAR_ENEMY));
    (0..75).for_each(|_| earlier.step());
    crate::user_folder::write_file(&user_folder.save("Mine"), |path| earlier.save(path)).unwrap();
    assert_eq!(user_folder.unfinished().unwrap().0.name, "Mine");

    let (battle, kept) = (PreparedBattle::new(earlier), user_folder.clone());
    let mut harness = run_screen(|context| BattleScreen::new(context, battle, kept), BattleScreen::show);
    harness.click("Menu");
    harness.click("Load");
    harness.wait_for("Skirmish · 1:15 of 3 min · just now");
    harness.key(Key::Escape);
    harness.click("End the battle here");
    harness.click("End the battle");
    harness.until("the replay", |_| !user_folder.replays().is_empty());
    assert!(user_folder.unfinished().is_none());
}
