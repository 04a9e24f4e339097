use game::{Host, HostOptions};

use super::*;

fn loopback() -> Settings {
    let mut settings = Settings::default();
    settings.listen = "127.0.0.1:0".into();
    settings
}

fn host(turn_seconds: Option<u32>, sides: &[SideId], home: &UserFolder) -> BattleStart {
    let game = Game::new(skirmish(r#"units = ["t72"], at = [195, 60]"#), 1, SideId::BOTH.map(Seat::person));
    let host = Host::for_two(game, HostOptions { turn_seconds, ..HostOptions::default() });
    BattleStart::for_two(host, sides, home.clone(), None, &loopback()).unwrap()
}

fn go_on(home: &UserFolder) -> BattleStart {
    let path = home.unfinished().unwrap().0.path;
    BattleStart::resume(Game::load(&path).unwrap(), home.clone(), &path, &loopback()).unwrap()
}

fn press(harness: &mut AppHarness<BattleScreen>, labels: &[&str]) {
    for label in labels {
        harness.wait_for(label);
        harness.click(label);
    }
}

#[test]
fn at_one_screen_each_sees_only_their_own_and_can_watch_the_turn_again() {
    let folder = tempfile::tempdir().unwrap();
    let home = UserFolder(folder.path().into());
    let mut harness = open_start(host(Some(30), &SideId::BOTH, &home));
    press(&mut harness, &["I am alone at the screen", "Ready", "End the turn"]);
    harness.wait_for("red to play");
    drop(harness);
    let mut harness = open_start(go_on(&home));
    harness.wait_for("red to play");
    assert!(!format!("{:?}", harness.texts()).contains("Alpha"));
    press(&mut harness, &["I am alone at the screen", "Ready"]);
    harness.wait_for("Reds");
    assert!(!format!("{:?}", harness.texts()).contains("Alpha"));
    press(&mut harness, &["End the turn", "I am alone at the screen"]);
    harness.wait_for("Watching the turn");
    press(&mut harness, &["60×"]);
    harness.wait_for("End the turn");
    assert_eq!(harness.view().tick, Tick(30));
    (0..3).for_each(|_| harness.0.key_press(Key::Minus));
    press(&mut harness, &["Watch again"]);
    harness.until("the start of the turn", |harness| harness.view().tick < Tick(20));
    press(&mut harness, &["Skip to the end"]);
    harness.wait_for("End the turn");
    drop(harness);
    let mut harness = open_start(go_on(&home));
    press(&mut harness, &["I am alone at the screen", "Skip to the end"]);
    harness.wait_for("End the turn");
    assert_eq!((harness.view().tick, home.saves().len()), (Tick(30), 1));
}

#[test]
fn two_screens_play_live_until_one_surrenders() {
    let folder = tempfile::tempdir().unwrap();
    let home = UserFolder(folder.path().into());
    let start = host(None, &[SideId::First], &home);
    let invite = start.invite.as_ref().unwrap().parse().unwrap();
    let (mut blue, mut red) = (open_start(start), open_start(BattleStart::joining(invite, home.clone())));
    press(&mut blue, &["Ready", "Start the battle"]);
    press(&mut red, &["Ready"]);
    red.wait_for("Your opponent is ready to start");
    press(&mut red, &["Start the battle"]);
    red.until("the clock to run", |red| red.view().tick > Tick(1));
    press(&mut red, &["Menu", "Surrender", "Surrender now"]);
    red.wait_for("Your force has surrendered");
    blue.wait_for("The enemy has surrendered");
    press(&mut blue, &["See the report"]);
    assert!(matches!(blue.0.state().resources.transition, Some(Transition::Review(_))));
    assert!(home.saves().is_empty() && !home.replays().is_empty());
}

#[test]
fn a_host_who_leaves_while_deploying_goes_on_with_the_same_invite() {
    let folder = tempfile::tempdir().unwrap();
    let home = UserFolder(folder.path().into());
    let start = host(None, &[SideId::First], &home);
    let (invite, mut blue) = (start.invite.clone(), open_start(start));
    press(&mut blue, &["Ready", "First"]);
    blue.order([60, 40], Modifiers::NONE);
    blue.key(Key::F5);
    blue.wait_for("Saved as");
    drop(blue);
    let start = go_on(&home);
    assert_eq!(start.invite, invite);
    let mut blue = open_start(start);
    blue.wait_for("Your opponent has not joined yet");
    assert_eq!(blue.stops(), [[60, 40]]);
}
