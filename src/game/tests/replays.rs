use model::{MarchView, Situation};
use serde_json::{Value, json};
use store::Verdict;

use super::*;

const VIEWERS: [Viewer; 3] = [Viewer::Side(SideId::First), Viewer::Side(SideId::Second), Viewer::Observer];

fn reopened(game: &Game) -> Replay {
    let folder = TempDir::new().unwrap();
    game.replay().unwrap().write(&folder.path().join("replay")).unwrap();
    Replay::open(&folder.path().join("replay")).unwrap()
}

/// With each unit's march in place of its number, and the marches in one order.
fn comparable(mut situation: Situation) -> Value {
    let marches = situation.marches.clone();
    let of_units =
        situation.units.iter_mut().map(|unit| unit.march.take().map(|at| &marches[usize::from(at)]));
    let of_units: Vec<Option<&MarchView>> = of_units.collect();
    situation.marches.sort_by_key(|march| march.side);
    json!({ "situation": situation, "marches": of_units })
}

/// Equal, but for the rounding of figures.
fn assert_alike(field: &str, replayed: &Value, live: &Value) {
    match (replayed, live) {
        (Value::Object(a), Value::Object(b)) if a.len() == b.len() => {
            a.iter().for_each(|(field, value)| assert_alike(field, value, &b[field]));
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).for_each(|(a, b)| assert_alike(field, a, b));
        }
        (Value::Number(a), Value::Number(b)) if a.is_f64() => {
            let step = match field {
                "heading" | "turret" | "travelled" | "seconds_left" | "radius" => 1.0,
                "speed" => 0.11,
                _ => 0.016,
            };
            assert!((a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= step, "{field}: {a} for {b}");
        }
        _ => assert_eq!(replayed, live, "{field}"),
    }
}

#[test]
fn a_replay_shows_each_viewer_what_it_knew_at_any_tick_in_any_order() {
    let mut game = recorded();
    let mut live = Vec::new();
    while live.len() < 260 && game.battle().outcome().is_none() {
        game.take_turns();
        live.push(VIEWERS.map(|viewer| game.battle().situation(viewer)));
        game.step();
    }
    assert!(live.iter().any(|[blue, ..]| !blue.contacts.is_empty() && !blue.wrecks.is_empty()));
    let replay = reopened(&game);
    assert_eq!(replay.length(), game.battle().tick());
    for tick in (0..live.len()).chain((0..60).map(|jump| jump * 7919 % live.len())) {
        for (viewer, live) in VIEWERS.into_iter().zip(&live[tick]) {
            let replayed = replay.situation(viewer, Tick(tick as u32));
            assert_alike("", &comparable(replayed), &comparable(live.clone()));
        }
    }
    assert_eq!(replay.situation(Viewer::Observer, Tick(u32::MAX)).tick, replay.length());
    assert_eq!(replay.losses(), game.battle().losses());
}

#[test]
fn a_track_runs_from_where_a_unit_began_to_where_it_ended() {
    let game = until(recorded(), 95);
    let track = &game.replay().unwrap().tracks(game.battle().tick())[0];
    let [began, ended] = [&start(), &game].map(|game| game.battle().situation(Viewer::Observer).units[0].at);
    assert!(began.distance(ended).0 > 100.0);
    assert!(track.points[0].distance(began).0 < 1.0 && track.points.last().unwrap().distance(ended).0 < 1.0);
}

#[test]
fn an_ai_battle_is_the_same_from_its_orders_alone_and_unchanged_by_recording() {
    let hash = until(start(), u32::MAX).battle().hash();
    assert_eq!(reopened(&until(recorded(), u32::MAX)).verify().unwrap(), Verdict::Same { hash });
}

#[test]
fn an_order_that_the_recording_missed_is_found() {
    let mut game = until(recorded(), 5);
    game.battle.order(SideId::First, halt_a1()).unwrap();
    assert!(
        matches!(reopened(&until(game, 200)).verify().unwrap(), Verdict::Differs { by } if by <= Tick(120))
    );
}

#[test]
fn a_save_keeps_the_recording_and_the_orders_given_just_before_it() {
    for seconds in [0, 45, 120] {
        let mut game = until(recorded(), seconds);
        game.order(SideId::First, halt_a1()).unwrap();
        let (resumed, straight) = (until(reloaded(&reloaded(&game)), 170), until(game, 170));
        let (replay, whole) = (reopened(&resumed), reopened(&straight));
        assert_eq!(replay.verify().unwrap(), Verdict::Same { hash: straight.battle().hash() });
        assert_eq!(replay.events(Viewer::Observer), whole.events(Viewer::Observer));
        for tick in [0, 44, 45, 120, 170].map(Tick) {
            assert_eq!(replay.situation(VIEWERS[0], tick), whole.situation(VIEWERS[0], tick));
        }
    }
}

#[test]
fn a_recording_may_begin_in_the_middle_of_a_battle() {
    let mut game = until(start(), 50);
    game.record();
    let game = until(game, 100);
    let replay = reopened(&game);
    assert_eq!(replay.situation(Viewer::Observer, Tick(0)).tick, Tick(50));
    assert_eq!(replay.verify().unwrap(), Verdict::Same { hash: game.battle().hash() });
}

#[test]
fn a_recording_begun_after_an_order_at_the_first_tick_has_that_order_in_its_start() {
    let mut game = start();
    game.order(SideId::First, halt_a1()).unwrap();
    game.record();
    assert!(matches!(reopened(&until(game, 20)).verify().unwrap(), Verdict::Same { .. }));
}
