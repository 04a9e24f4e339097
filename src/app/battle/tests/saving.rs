//! Saves, autosaves, and what is left after a crash.

use game::{BotInbox, Commander, StoredCommander};
use store::Replay;

use super::*;

fn home() -> (tempfile::TempDir, UserFolder) {
    let folder = tempfile::tempdir().unwrap();
    let home = UserFolder(folder.path().into());
    (folder, home)
}

fn send_first(harness: &mut AppHarness<BattleScreen>, to: [u16; 2]) {
    harness.click("First");
    harness.order(to, Modifiers::NONE);
}

fn goal_in(save: &std::path::Path) -> [u16; 2] {
    Game::load(save).unwrap().view(Viewer::Side(SideId::First)).marches[0].waypoints[0].to.into()
}

fn transition(harness: &mut AppHarness<BattleScreen>) -> Transition {
    harness.until("the next screen", |harness| harness.0.state().resources.transition.is_some());
    harness.0.state_mut().resources.transition.take().unwrap()
}

#[test]
fn each_battle_of_one_scenario_keeps_its_own_autosave_and_a_glance_leaves_none() {
    let (_folder, home) = home();
    let mut windows = [[60, 40], [61, 41]].map(|to| {
        let mut harness = open_in(game(FAR_ENEMY), &home);
        send_first(&mut harness, to);
        harness
    });
    windows[0].click("Menu");
    windows[0].click("Leave");
    assert!(matches!(transition(&mut windows[0]), Transition::Leave));
    assert_eq!(home.saves().len(), 1);
    // As when the program ends.
    drop(windows);
    let start = BattleStart::alone(game(FAR_ENEMY), home.clone(), None);
    drop(BattleScreen::new(&Context::default(), start));
    let mut goals = Vec::from_iter(home.saves().iter().map(|save| goal_in(&save.path)));
    goals.sort();
    assert_eq!(goals, [[60, 40], [61, 41]]);
}

#[test]
fn a_quick_save_holds_the_orders_and_the_players_side() {
    let (_folder, home) = home();
    let mut harness = open_in(game(FAR_ENEMY), &home);
    send_first(&mut harness, [60, 40]);
    harness.key(Key::F5);
    harness.wait_for("Saved as");
    assert_eq!(Game::load(&home.quick_save()).unwrap().player(), Some(SideId::First));
    assert_eq!(goal_in(&home.quick_save()), [60, 40]);
}

#[test]
fn a_battle_that_cannot_be_saved_is_not_left_without_a_word() {
    let (folder, home) = home();
    std::fs::write(folder.path().join("autosaves"), "in the way").unwrap();
    let mut harness = open_in(game(FAR_ENEMY), &home);
    send_first(&mut harness, [60, 40]);
    harness.click("Menu");
    harness.click("Leave");
    harness.wait_for("Leave again");
    assert!(harness.0.state().resources.transition.is_none());
    harness.click("Menu");
    harness.click("Leave");
    assert!(matches!(transition(&mut harness), Transition::Leave));
}

#[test]
fn breaking_off_a_campaigns_battle_loses_it_and_writes_the_campaign() {
    let (_folder, home) = home();
    let player = campaign::Player { side: SideId::First, difficulty: None };
    let campaign =
        campaign::Campaign::written(scenario::load_campaign("three-days").unwrap(), 1, Some(player));
    let (game, folder) = (campaign.game().unwrap(), home.new_campaign("Days"));
    let run = CampaignRun { campaign, folder: folder.clone() };
    run.save().unwrap();
    let mut harness = open_start(BattleStart::in_campaign(game, run, home));
    ["Menu", "Break off", "Break off now"].into_iter().for_each(|label| harness.click(label));
    harness.wait_for("On with the campaign");
    let outcome = folder.read().unwrap().history()[0].summary.outcome.unwrap();
    assert_eq!((outcome.winner, outcome.departed), (Some(SideId::Second), Some(SideId::First)));
    assert!(Replay::open(&folder.replay(0)).is_ok());
}

struct Faulty;

impl Commander for Faulty {
    fn wants_turn(&self, tick: Tick) -> bool {
        tick > Tick(8)
    }

    fn think(&mut self, _: &SideView) -> anyhow::Result<Vec<model::Order>> {
        panic!("a test asked for it")
    }

    fn stored(&self) -> StoredCommander {
        StoredCommander::Program(BotInbox::default())
    }
}

#[test]
fn a_panic_on_the_hosts_thread_is_told_of_and_the_autosave_is_offered() {
    let (_folder, home) = home();
    let (autosave, mut game) =
        (game::Autosave::in_folder(&home.0, "Skirmish", None).path.clone(), game(FAR_ENEMY));
    (0..7).for_each(|_| game.step());
    game.save(&autosave).unwrap();
    game.appoint(SideId::Second, Some(Box::new(Faulty)));
    let mut harness = open_start(BattleStart::alone(game, home, Some(&autosave)));
    harness.click("Pause");
    harness.wait_for("The battle has crashed");
    harness.wait_for("a test asked for it");
    ["Look at the map", "Result", "Load the autosave"].into_iter().for_each(|label| harness.click(label));
    let Transition::After(load) = transition(&mut harness) else { panic!("nothing is loaded") };
    let Ok(Transition::Battle(start)) = load() else { panic!("it leads elsewhere") };
    assert_eq!(start.host.unwrap().get().game().battle().tick(), Tick(7), "the crash wrote over it");
}

#[test]
fn a_save_is_listed_with_its_battle_and_is_not_continued_once_that_has_ended() {
    let (folder, home) = home();
    let mut earlier = game(FAR_ENEMY);
    (0..75).for_each(|_| earlier.step());
    std::fs::create_dir(folder.path().join("saves")).unwrap();
    earlier.save(&home.save("Mine")).unwrap();
    assert_eq!(home.unfinished().unwrap().0.name, "Mine");

    let mut harness = open_in(earlier, &home);
    harness.click("Menu");
    harness.click("Load");
    harness.wait_for("Skirmish · 1:15 of 3 min · just now");
    harness.key(Key::Escape);
    harness.click("End the battle here");
    harness.click("End the battle");
    harness.wait_for("See the report");
    assert!(home.unfinished().is_none() && home.replays().len() == 1);
}
