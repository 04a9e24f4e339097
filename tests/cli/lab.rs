//! `batch`, `report`, and programs as commanders.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::desk::{Desk, MILL};

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}

#[test]
fn a_batch_gives_the_battles_that_run_gives_from_both_sides() {
    let desk = Desk::new();
    desk.runs("batch mill.toml ./mill.toml --seeds 2..4 --swap --out r.csv");
    let report = desk.json("report r.csv --html r.html");
    assert_eq!((&report["battles"], &report["ais"]["baseline"]["battles"]), (&json!(6), &json!(6)));
    let count = |value: &serde_json::Value| value.as_u64().unwrap();
    assert_eq!(count(&report["wins"]["blue"]) + count(&report["wins"]["red"]) + count(&report["draws"]), 6);
    let swapped = desk.json("run mill.toml --seed 3 --ai blue=baseline --ai red=commander");
    assert!(desk.read("r.csv").contains(swapped["hash"].as_str().unwrap()));
    assert!(desk.read("r.html").contains("<svg") && desk.runs("report r.csv").starts_with("6 battles"));
}

#[test]
fn a_batch_goes_on_after_a_kill_with_no_lost_or_doubled_row() {
    let desk = Desk::new();
    let batch = "batch mill.toml --seeds 1..24 --out";
    desk.runs(&format!("{batch} whole.csv"));
    // A range that never ends, so that the kill is sure to come in the middle.
    let mut endless = desk.command("batch mill.toml --seeds 1..18446744073709551615 --out killed.csv");
    let mut child = endless.stderr(Stdio::null()).spawn().unwrap();
    while std::fs::read_to_string(desk.path("killed.csv")).map_or(0, |text| text.lines().count()) < 4 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(2));
    }
    let second = desk.command(&format!("{batch} killed.csv")).output().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("another batch is writing"));
    let early: Vec<String> = desk.read("killed.csv").lines().take(4).map(String::from).collect();
    desk.write("killed.csv", early.join("\n") + "\nmill.toml,Mill br");
    assert!(
        desk.exits(0, &format!("{batch} killed.csv")).1.contains("21 of 24 battles fought now, 3 earlier")
    );
    assert_eq!(sorted_lines(&desk.read("killed.csv")), sorted_lines(&desk.read("whole.csv")));
}

#[test]
fn a_batch_leaves_alone_a_file_that_is_not_its_own() {
    let desk = Desk::new();
    desk.refuses("batch mill.toml --seeds 1..1 --out mill.toml", "mill.toml:1");
    assert_eq!(desk.read("mill.toml"), MILL);
    desk.runs("batch mill.toml --seeds 1..1 --out r.csv");
    desk.write("mill.toml", MILL.replace("minutes = 8", "minutes = 9"));
    desk.refuses("batch mill.toml --seeds 1..2 --out r.csv", "another version of mill.toml");
    desk.exits(2, "batch mill.toml --seeds 5..1 --out r.csv");
}

#[test]
fn an_edited_doctrine_is_another_commander() {
    let desk = Desk::new();
    for (doctrine, fought) in [("look_ahead = 1", 2), ("look_ahead = 1 # the same", 0), ("look_ahead = 0", 2)]
    {
        desk.write("d.toml", doctrine);
        let (_, told) = desk.exits(0, "batch mill.toml --seeds 1..2 --ai red=commander:d.toml --out r.csv");
        assert!(told.contains(&format!("{fought} of 2 battles fought now")), "{told}");
    }
    assert_eq!(desk.json("report r.csv")["scenarios"].as_array().unwrap().len(), 2);
}

fn assert_parts_make_the_whole(desk: &Desk) {
    desk.runs("batch mill.toml --seeds 1..12 --out whole.csv");
    let merged = desk.runs("report 7..9.csv 1..3.csv 10..12.csv 4..6.csv --json --html merged.html");
    assert_eq!(merged, desk.runs("report whole.csv --json --html whole.html"));
    assert_eq!(desk.read("merged.html"), desk.read("whole.html"));
    assert!(merged.contains("\"battles\": 12"));
}

const PARTS: [&str; 4] = ["1..3", "4..6", "7..9", "10..12"];

#[test]
fn a_batch_split_four_ways_gives_the_same_report() {
    let desk = Desk::new();
    for seeds in PARTS {
        desk.runs(&format!("batch mill.toml --seeds {seeds} --out {seeds}.csv"));
    }
    assert_parts_make_the_whole(&desk);
}

mod real_data {
    use super::*;

    #[test]
    #[ignore = "needs GNU parallel"]
    fn a_batch_spread_by_gnu_parallel_gives_the_same_report() {
        let desk = Desk::new();
        let job = "batch mill.toml --seeds {} --threads 1 --out {}.csv :::".split(' ');
        let mut parallel = desk.program("parallel");
        let output =
            parallel.args(["-q", env!("CARGO_BIN_EXE_defilade")]).args(job).args(PARTS).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert_parts_make_the_whole(&desk);
    }

    #[test]
    #[ignore = "needs python3"]
    fn the_example_bot_takes_an_objective() {
        let desk = Desk::new();
        desk.write("bot.py", include_str!("../../examples/bot.py"));
        let (_, errors) =
            desk.exits(0, "run mill.toml --ai 'blue=exec:python3 bot.py' --ai red=none --trace t");
        assert!(
            errors.is_empty() && desk.read("t").contains(r#""objective":"bridge","side":"blue""#),
            "{errors}"
        );
    }
}

#[cfg(unix)]
mod bots {
    use super::*;

    /// It keeps what it is told, and gives the same orders on every turn.
    fn with_bot(orders: &str) -> Desk {
        let desk = Desk::new();
        let answer = format!("echo '{{\"orders\": [{orders}]}}'");
        let listen = r#"printf '%s\n' "$line" >> heard"#;
        desk.write(
            "bot.sh",
            format!("while read -r line; do {listen}; case $line in *'\"turn\"'*) {answer};; esac; done"),
        );
        desk
    }

    #[test]
    fn a_bot_hears_the_same_across_a_save() {
        let turns = |runs: &[&str]| {
            let desk = with_bot(r#"{"order": "move", "formation": "a2", "waypoints": [{"to": [900, 1]}]}"#);
            runs.iter().for_each(|run| _ = desk.runs(&format!("run {run} --ai 'blue=exec:sh bot.sh'")));
            desk.read("heard").lines().filter(|line| line.contains("\"turn\"")).collect::<String>()
        };
        let parts = ["mill.toml --until 44 --save s", "s --until 90 --save s", "s --until 120"];
        assert!(turns(&parts) == turns(&["mill.toml --until 120"]));
    }

    #[test]
    fn a_bots_orders_are_obeyed_recorded_and_refused_in_words() {
        let order = |to| format!(r#"{{"order": "move", "formation": "a2", "waypoints": [{{"to": {to}}}]}}"#);
        let desk = with_bot(&format!("{}, {}", order("[2, 1]"), order("[900, 1]")));
        let run = "run mill.toml --ai 'blue=exec:sh bot.sh' --until 12";
        let hash = desk.json(&format!("{run} --record r --save s"))["hash"].clone();
        let heard: Vec<serde_json::Value> =
            desk.read("heard").lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(
            heard.iter().map(|line| &line["message"]).collect::<Vec<_>>(),
            ["start", "turn", "turn", "turn", "end"]
        );
        assert_eq!(heard[0]["map"]["rows"][5].as_str().unwrap().find('B'), Some(21));
        assert_eq!(heard[2]["refused"][0]["reason"], "[900, 1] is off the map");
        assert_eq!(heard[2]["formations"][2]["waypoints"], json!([[2, 1]]));
        assert_eq!(desk.json(run)["hash"], hash);
        assert!(desk.runs("replay r --verify").contains(hash.as_str().unwrap()));
        desk.refuses("run s", "--ai blue=");
        assert_eq!(desk.json("run s --ai 'blue=exec:sh bot.sh' --until 20")["seconds"], 20);
    }

    #[test]
    fn a_bot_that_crashes_hangs_or_talks_nonsense_ends_its_battle_with_the_cause() {
        let desk = with_bot(r#"{"order": "charge"}"#);
        let cases = [
            ("no-such-program", "cannot start red's bot"),
            ("sh -c \"echo oops >&2; exit 3\"", "oops\nerror: red's bot"),
            ("false", "ended without answering"),
            ("sleep 60", "timed out"),
            ("yes", "it sent `y`"),
            ("cat", "in place of {\"orders\""),
            ("cat /dev/zero", "over 1 MiB"),
            ("sh bot.sh", "unknown variant `charge`"),
        ];
        for (command, words) in cases {
            desk.refuses(&format!("run mill.toml --bot-timeout 1 --ai 'red=exec:{command}'"), words);
        }
        desk.refuses("batch mill.toml --seeds 1..2 --ai red=exec:false --out r.csv", "2 failed");
        assert_eq!(desk.read("r.csv").lines().count(), 1);
    }

    #[test]
    fn a_bot_that_times_out_is_ended_with_its_children() {
        let desk = Desk::new();
        assert!(desk.program("mkfifo").arg("pipe").status().unwrap().success());
        desk.write("bot.sh", "sleep 600 > pipe & wait");
        let pipe = desk.path("pipe");
        // It reads to the end only once the child that holds the pipe open has gone.
        let reader = std::thread::spawn(move || std::fs::read(pipe).unwrap());
        desk.refuses("run mill.toml --bot-timeout 1 --ai 'red=exec:sh bot.sh'", "timed out");
        assert!(reader.join().unwrap().is_empty());
    }

    #[test]
    fn a_bot_may_ask_before_it_orders_and_is_told_the_final_scores() {
        let desk = with_bot("");
        let ask = r#"*'"turn"'*) echo '{"questions": [{"question": "sight", "from": [1, 1], "to": [2, 2]}]}';; *'"answers"'*)"#;
        desk.write("bot.sh", desk.read("bot.sh").replace(r#"*'"turn"'*)"#, ask));
        let result = desk.json("run mill.toml --ai 'red=exec:sh bot.sh'");
        let heard: Vec<serde_json::Value> =
            desk.read("heard").lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(heard[2]["answers"][0]["clear"], true);
        assert_eq!(heard.last().unwrap()["scores"]["blue"], result["sides"]["blue"]["score"]);
    }

    #[test]
    fn a_scenario_cannot_name_a_program() {
        let desk = Desk::new();
        desk.write("mill.toml", MILL.replace("ai = \"baseline\"", "ai = \"exec:touch ran\""));
        desk.exits(1, "run mill.toml");
        desk.exits(1, "batch mill.toml --seeds 1..1 --out r.csv");
        assert!(!desk.path("ran").exists());
    }
}
