use campaign::{Campaign, Player, ProgressFolder, RosterUnitState};
use model::Order;
use scenario::{CampaignPlan, PlannedBattle, Relief};

use super::*;
use crate::harness::{AppHarness, run_screen, skirmish};

/// After a first battle that the player broke off, and with one tank of the first platoon lost.
fn second_day(home: &tempfile::TempDir) -> CampaignRun {
    let battle = |id: &str, next| PlannedBattle {
        id: id.into(),
        scenario: 0,
        next: [next; 3],
        relief: Relief::default(),
    };
    let plan = CampaignPlan {
        name: "Two days".into(),
        description: String::new(),
        scenarios: vec![skirmish("units = ['t72'], at = [190, 60]")],
        battles: vec![battle("one", Some(1)), battle("two", None)],
    };
    let campaign = Campaign::written(plan, 1, Some(Player { side: SideId::First, difficulty: None }));
    let mut run = CampaignRun { campaign, folder: ProgressFolder(home.path().into()) };
    run.save().unwrap();
    let mut game = run.campaign.game().unwrap();
    game.record();
    game.order(SideId::First, Order::BreakOff).unwrap();
    game.step();
    run.conclude(&game, &game.replay().unwrap()).unwrap();
    let force = run.campaign.force_mut(SideId::First);
    force.platoons[0].slots[0].state = RosterUnitState::Lost;
    force.replacements = force.platoons[0].slots[0].price();
    run
}

fn open(run: CampaignRun, damage: Option<Damage>) -> AppHarness<CampaignScreen> {
    run_screen(|_| CampaignScreen::new(run, damage), |screen, ui, camera, _| screen.show(ui, camera))
}

#[test]
fn a_refit_is_saved_at_once_and_goes_into_the_next_battle() {
    let home = tempfile::tempdir().unwrap();
    let run = second_day(&home);
    let (folder, price) = (run.folder.clone(), run.campaign.force(SideId::First).replacements);
    let mut harness = open(run, None);
    harness.wait_for("defeat, after 1 min");
    assert!(!harness.shows("Watch the replay"));
    harness.click("Read the next briefing");
    harness.wait_for("First: 1 × M1");
    harness.click("First");
    harness.click(&format!("+ {price}"));
    harness.wait_for("First: 2 × M1");
    assert_eq!(folder.read().unwrap().force(SideId::First).replacements, 0);
}

#[test]
fn the_roster_is_fixed_while_a_battle_is_under_way() {
    let home = tempfile::tempdir().unwrap();
    let run = second_day(&home);
    run.campaign.game().unwrap().save(&run.battle_save()).unwrap();
    let mut harness = open(run, None);
    harness.wait_for("Go on with the battle");
    assert!(!harness.screen().roster_is_open());
}

#[test]
fn a_damaged_file_is_told_of_and_the_last_good_one_is_offered() {
    let home = tempfile::tempdir().unwrap();
    let folder = second_day(&home).folder;
    std::fs::write(folder.file(), "DEFILADE").unwrap();
    let (run, damage) = CampaignRun::open(folder.clone()).unwrap();
    let mut harness = open(run, damage);
    harness.wait_for("the file is cut short");
    harness.click("Go on from it");
    assert!(folder.read().unwrap().history().is_empty());
}
