//! Which ending counts, and when there is nothing left to wait for.

use model::*;

use crate::scene::{BLUE, Scene};

#[test]
fn a_trigger_that_ends_the_battle_scores_it_as_it_stands_even_as_the_last_unit_leaves() {
    let scene = Scene::open(40, 3)
        .quiet("a", "m1", [20, 1], "orders = [{ to = [30, 1] }]")
        .quiet("r", "truck", [39, 0], "")
        .with("[[objective]]; id = 'out'; kind = 'exit'; side = 'blue'; at = [30, 1]; radius = 60")
        .with("[[objective]]; id = 'hill'; at = [3, 1]; radius = 60; held_by = 'blue'; points = 300")
        .with("[[trigger]]; id = 'done'; when = 'exited'; side = 'blue'; units = 1; end = true");
    for scene in [scene.clone(), scene.quiet("spare", "truck", [15, 0], "")] {
        let outcome = scene.battles(1, 300).next().unwrap().outcome().unwrap();
        assert_eq!((outcome.winner, outcome.ending), (Some(BLUE), Ending::Trigger));
    }
}

#[test]
fn a_battle_does_not_wait_for_a_reserve_that_can_no_longer_be_called() {
    let entered = "when = 'entered'; side = 'red'; from = [5, 0]; to = [6, 0]";
    let (first, call) =
        ("[[trigger]]; id = 'first'; message = 'Now'", "[[trigger]]; id = 'call'; reinforce = ['reserve']");
    let (soon, lost) = ("when = 'time'; minute = 5", "when = 'losses'; side = 'red'; losses = 1");
    let cases = [
        (format!("{first}; {entered}; {call}; after = 'first'; {soon}"), false),
        (format!("{call}; {soon}; and = [{{ {} }}]", entered.replace(';', ",")), false),
        (format!("{first}; {lost}; {call}; unless = 'first'; {soon}"), false),
        (format!("{first}; {lost}; chance = 0; {call}; after = 'first'; {soon}"), false),
        (format!("{first}; {lost}; {call}; after = 'first'; delay_minutes = 200; {soon}"), false),
        (format!("{first}; {lost}; {call}; after = 'first'; {soon}"), true),
        (format!("{call}; {soon}; and = [{{ {} }}]", lost.replace(';', ",")), true),
    ];
    for (triggers, waits) in cases {
        let scene = Scene::open(16, 1).quiet("a", "m1", [0, 0], "").quiet("r", "truck", [14, 0], "");
        let mut battle = scene.quiet("reserve", "t72", [15, 0], "").with(&triggers).battle();
        battle.knock_out(battle.platoon("r")[0].id);
        battle.play(10, Viewer::Observer);
        assert_eq!(battle.outcome().is_none(), waits, "{triggers}");
    }
}
