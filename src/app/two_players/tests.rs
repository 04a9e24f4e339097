use game::{Controller, Game};
use model::{SideId, SideView, Tick};
use net::{Host, HostOptions, Keys};

use super::*;
use crate::harness::{AppHarness, run_screen, skirmish};

fn host(turn_seconds: Option<u32>, network: bool, home: &UserFolder) -> MatchStart {
    let game =
        Game::new(skirmish(r#"units = ["t72"], at = [195, 60]"#), 1, SideId::BOTH.map(Controller::player));
    let keys = Keys::fresh().unwrap();
    let host = Host::new(game, &keys, HostOptions { turn_seconds, stand_in_after: None });
    let network = network.then(|| ("127.0.0.1:0".parse().unwrap(), ""));
    MatchStart::hosting(host, &keys, SideId::First, network, home.clone()).unwrap()
}

fn open(start: MatchStart, home: &UserFolder) -> AppHarness<MatchScreen> {
    let home = home.clone();
    run_screen(|context| MatchScreen::new(context, start, home), MatchScreen::show)
}

fn view(harness: &AppHarness<MatchScreen>) -> &SideView {
    &harness.screen().player().panels.as_ref().unwrap().situation_map.view
}

fn press(harness: &mut AppHarness<MatchScreen>, labels: &[&str]) {
    for label in labels {
        harness.wait_for(label);
        harness.click(label);
    }
}

#[test]
fn at_one_screen_each_sees_only_their_own_and_can_watch_the_turn_again() {
    let folder = tempfile::tempdir().unwrap();
    let home = UserFolder(folder.path().into());
    let mut harness = open(host(Some(30), false, &home), &home);
    press(&mut harness, &["I am alone at the screen", "Ready", "End the turn"]);
    harness.wait_for("red to play");
    assert!(!format!("{:?}", harness.texts()).contains("Alpha"));
    press(&mut harness, &["I am alone at the screen", "Ready"]);
    harness.wait_for("Reds");
    assert!(!format!("{:?}", harness.texts()).contains("Alpha"));
    press(&mut harness, &["End the turn", "I am alone at the screen"]);
    harness.wait_for("Watching the turn");
    press(&mut harness, &["60×"]);
    harness.wait_for("End the turn");
    assert_eq!(view(&harness).tick, Tick(30));
    (0..3).for_each(|_| harness.0.key_press(Key::Minus));
    press(&mut harness, &["Watch again"]);
    harness.until("the start of the turn", |harness| view(harness).tick < Tick(20));
    press(&mut harness, &["Skip to the end"]);
    harness.wait_for("End the turn");
    drop(harness);
    assert_eq!(Game::load(&home.saves()[0].path).unwrap().battle().tick(), Tick(30));
}

#[test]
fn two_screens_play_live_until_one_surrenders() {
    let folder = tempfile::tempdir().unwrap();
    let home = UserFolder(folder.path().into());
    let start = host(None, true, &home);
    let invite = start.host.as_ref().unwrap().invite.as_ref().unwrap().parse().unwrap();
    let (mut blue, mut red) = (open(start, &home), open(MatchStart::joining(invite), &home));
    press(&mut blue, &["Ready", "Start the battle"]);
    press(&mut red, &["Ready"]);
    red.wait_for("Your opponent is ready to start");
    press(&mut red, &["Start the battle"]);
    red.until("the clock to run", |red| view(red).tick > Tick(1));
    press(&mut red, &["Menu", "Surrender", "Surrender now"]);
    red.wait_for("Your force has surrendered");
    blue.wait_for("The enemy has surrendered");
    press(&mut blue, &["See the report"]);
    assert!(matches!(blue.0.state().resources.transition, Some(Transition::Review(_))));
}
