use game::{Game, Seat};
use model::{SideId, Viewer};
use std::sync::Arc;

use model::{Battery, FormationId, Order, Recipient, Shell, SupportId, Task, UnitId, Waypoint};
use nav::PathMode;
use serde_json::json;
use terrain::Cell;

use super::*;

const REPLY: &str = r#"{"orders": [
    {"order": "move", "formation": "A1", "waypoints": [{"to": [9, 5], "path": "covered", "task": "scout"}]},
    {"order": "halt", "units": ["a1.2", "a2.1"]},
    {"order": "fire-mission", "battery": {"off-map": "guns"}, "at": [30, 4], "shell": "smoke", "volleys": 2},
    {"order": "procedures", "formation": "a", "procedures": {"spacing": 80, "withdraw_at": 50}},
    {"order": "patrol", "formation": "a2", "waypoints": [{"to": [1, 1], "wait": {"seconds": 5}}, {"to": [7, 7]}]},
    {"order": "deploy", "formation": "a2", "at": [3, 3], "facing": 90}
]}"#;

fn game() -> Game {
    let text = include_str!("../../../tests/stored/format-1/scenario.toml");
    Game::new(Arc::new(scenario::from_text(text).unwrap()), 1, SideId::BOTH.map(Seat::person))
}

fn read(line: &[u8]) -> Result<Vec<Order>> {
    let game = game();
    let reply = Conversation::at_seat(&game, SideId::First).read(line, &game.view(BLUE))?;
    Ok(reply.unwrap_or_default())
}

const BLUE: Viewer = Viewer::Side(SideId::First);

#[test]
fn names_become_the_sides_own_ids() {
    let orders = read(REPLY.as_bytes()).unwrap();
    let waypoints = vec![Waypoint::new(Cell::new(9, 5), PathMode::Covered, Task::Scout)];
    let (battery, at) = (Battery::OffMap(SupportId(0)), Cell::new(30, 4));
    assert_eq!(orders[0], Order::Move { who: Recipient::Formation(FormationId(1)), waypoints });
    assert_eq!(orders[1], Order::Halt { who: Recipient::Units(vec![UnitId(1), UnitId(3)]) });
    assert_eq!(orders[2], Order::FireMission { battery, at, shell: Shell::Smoke, volleys: 2 });
}

#[test]
fn a_place_as_a_turn_gives_it_stands_for_its_cell() {
    let read = |reply: &str| read(reply.as_bytes()).unwrap();
    assert_eq!(read(&REPLY.replace("[9, 5]", "[9.5, 5.999]").replace("[30, 4]", "[30.0, 4.2]")), read(REPLY));
}

#[test]
fn an_enemys_name_gets_the_same_answer_as_one_that_nobody_has() {
    let error = |name: &str| {
        let line = format!(r#"{{"orders": [{{"order": "halt", "formation": "{name}"}}]}}"#);
        format!("{:#}", read(line.as_bytes()).unwrap_err()).replace(name, "?")
    };
    assert_eq!(error("r1"), error("r9"));
    assert!(error("r1").contains("blue has no formation"));
}

#[test]
fn a_bot_is_told_nothing_of_the_enemys_forces_or_mines() {
    let game = game();
    let mut talk = Conversation::at_seat(&game, SideId::First);
    let turn = talk.turn(&game.view(BLUE));
    assert_eq!(turn["units"][1]["unit"], "a1.2");
    assert_eq!(turn["units"][5]["status"]["aboard"].as_str().map(|name| &name[..3]), Some("a2."));
    assert_eq!(turn["objectives"][1], json!({ "objective": "mill", "holder": "red", "contested": false }));
    let told = format!("{} {turn}", talk.start());
    assert!(["\"r1", "\"r2", "\"r3", ":\"mines\""].iter().all(|secret| !told.contains(secret)), "{told}");
}

#[test]
fn spoilt_answers_never_panic() {
    let mut game = game();
    let mut talk = Conversation::at_seat(&game, SideId::First);
    let figures = ["0", "-1", "47", "255", "65535", "4294967295", "1e38", "1e300", "null", "[]"];
    fuzz::rounds(3000, |dice, spoilt| {
        let figure = fuzz::pick(dice, &["9,", "30", "2}", "80", "50", "5}", "7]", "90"]);
        let other = figure.replace(figure.trim_end_matches([',', '}', ']']), fuzz::pick(dice, &figures));
        let line = fuzz::spoil(dice, REPLY.as_bytes());
        for line in
            [line, fuzz::spoil(dice, QUESTIONS.as_bytes()), REPLY.replace(figure, &other).into_bytes()]
        {
            *spoilt = String::from_utf8_lossy(&line).into_owned();
            for order in talk.read(&line, &game.view(BLUE)).into_iter().flatten().flatten() {
                let _ = game.order(SideId::First, order);
            }
        }
        game.step();
    });
    assert_eq!(game.battle().broken_invariant(), None);
}

#[test]
fn a_place_that_no_map_has_is_refused_and_the_other_orders_stand() {
    let game = game();
    let (mut talk, view) = (Conversation::at_seat(&game, SideId::First), game.view(BLUE));
    let line = REPLY.replace("[9, 5]", "[-0.5, 5]").replace("[30, 4]", "[30, 1e9]");
    assert_eq!(talk.read(line.as_bytes(), &view).unwrap().unwrap().len(), 4);
    let refused = &talk.turn(&view)["refused"];
    assert_eq!(refused[0]["reason"], "[-1, 5] is off the map");
    assert_eq!(refused[1]["order"]["order"], "fire-mission");
}

const QUESTIONS: &str = r#"{"questions": [
    {"question": "sight", "from": [3, 5], "to": [5.5, 5.5]},
    {"question": "sight", "from": [1, 1], "to": [10, 1], "eye": 2},
    {"question": "route", "from": [3, 5], "to": [23, 2], "kind": "m1", "path": "shortest"},
    {"question": "route", "from": [3, 5], "to": [-4, 2], "kind": "m1"}
]}"#;

#[test]
fn questions_are_answered_from_what_the_side_knows() {
    let game = game();
    let reply = Conversation::at_seat(&game, SideId::First).read(QUESTIONS.as_bytes(), &game.view(BLUE));
    let answers = &reply.unwrap().unwrap_err()["answers"];
    assert_eq!((&answers[0]["clear"], &answers[1]["clear"]), (&json!(true), &json!(false)));
    // The goal is in a minefield that the side has not seen.
    assert_eq!(answers[2]["points"].as_array().unwrap().last().unwrap(), &json!([23.5, 2.5]));
    assert_eq!(answers[3]["error"], "[-4, 2] is off the map");
}

#[test]
fn a_covered_route_that_is_asked_for_keeps_out_of_sight_of_a_report() {
    // A belt of trees hides the north from a report in the south.
    let row = |y| if (4..7).contains(&y) { format!("....{}....", "T".repeat(72)) } else { ".".repeat(80) };
    let rows = Vec::from_iter((0..30).map(row)).join("\n");
    let text = format!(
        "format = 1\nname = 'Belt'\nminutes = 10\nmap.rows = '''\n{rows}'''\n\
         side = [{{ id = 'blue', name = 'Blue' }}, {{ id = 'red', name = 'Red' }}]\n\
         intelligence = [{{ side = 'blue', at = [40, 25] }}]"
    );
    let game = Game::new(Arc::new(scenario::from_text(&text).unwrap()), 1, SideId::BOTH.map(Seat::person));
    let seconds_in_view = |path: &str| {
        let question =
            json!({ "question": "route", "from": [0, 8], "to": [79, 8], "kind": "m1", "path": path });
        let line = json!({ "questions": [question] }).to_string();
        let reply = Conversation::at_seat(&game, SideId::First).read(line.as_bytes(), &game.view(BLUE));
        reply.unwrap().unwrap_err()["answers"][0]["seconds_in_view"].as_f64().unwrap()
    };
    assert!(4.0 * seconds_in_view("covered") < seconds_in_view("shortest"));
}

#[test]
fn a_bot_gets_every_figure_and_a_seed_that_is_not_the_battles() {
    let game = game();
    let [blue, red] = SideId::BOTH.map(|side| Conversation::at_seat(&game, side).start());
    let gun = blue["types"]["m1"]["weapons"][0]["weapon"].as_str().unwrap();
    assert!(blue["weapons"][gun]["penetration"].as_f64() > Some(300.0));
    assert!(blue["seed"] != red["seed"] && blue["seed"] != game.battle().seed());
}

#[test]
fn a_windows_path_keeps_its_backslashes() {
    let words = split_command(r#"C:\Python\python.exe "D:\my bots\bot.py" 'a b'"#).unwrap();
    assert_eq!(words, [r"C:\Python\python.exe", r"D:\my bots\bot.py", "a b"]);
    #[cfg(unix)]
    assert_eq!(split_command(r"my\ bot a\\b").unwrap(), ["my bot", r"a\b"]);
}

#[test]
fn a_bot_can_ask_when_a_march_would_arrive_and_give_it_a_time() {
    let game = game();
    let march = r#""formation": "a1", "waypoints": [{"to": [9, 5]}, {"to": [12.5, 5], "task": "position", "watch": [30.5, 4], "arrive": 900}]"#;
    let question = format!(
        r#"{{"questions": [{{"question": "march", {march}}}, {{"question": "march", "formation": "a1", "waypoints": [{{"to": [900, 5]}}]}}]}}"#
    );
    let answers = Conversation::at_seat(&game, SideId::First)
        .read(question.as_bytes(), &game.view(BLUE))
        .unwrap()
        .unwrap_err();
    let times = &answers["answers"][0]["arrivals"];
    assert!(times[0].as_u64().unwrap() <= 900 && times[1] == 900, "{answers}");
    assert_eq!(answers["answers"][1], json!({ "error": "[900, 5] is off the map" }));

    let orders = read(format!(r#"{{"orders": [{{"order": "move", {march}}}, {{"order": "drills", "formation": "a", "drills": "evasive"}}]}}"#).as_bytes());
    let [Order::Move { waypoints, .. }, Order::Drills { .. }] = &orders.unwrap()[..] else {
        panic!("they are not read")
    };
    assert_eq!((waypoints[1].watch, waypoints[1].arrive), (Some(Cell::new(30, 4)), Some(model::Tick(900))));
}

#[test]
fn a_bot_can_give_a_mission_by_names_and_places() {
    let line = br#"{"orders": [{"order": "mission", "formations": ["a"], "task": "attack", "at": [30.5, 4], "via": [[9.5, 5]]}]}"#;
    let [order @ Order::Mission(mission)] = &read(line).unwrap()[..] else { panic!("it is not read") };
    assert_eq!((mission.at, &mission.via[..]), (Cell::new(30, 4), &[Cell::new(9, 5)][..]));
    let mut game = game();
    game.order(SideId::First, order.clone()).unwrap();
    game.step();
    assert!(game.seat(SideId::First).plans().any(|plan| !plan.taskings.is_empty()));
}
