//! `run` and `replay`.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::desk::{Desk, MILL};

fn trace(desk: &Desk, name: &str) -> Vec<Value> {
    desk.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_result_and_the_trace_use_the_scenarios_names() {
    let desk = Desk::new();
    desk.write("mill.toml", MILL.replace("to = [18, 5]", "to = [7, 5]"));
    let result = desk.json("run mill.toml --ai blue=none --trace t.jsonl");
    assert_eq!((&result["sides"]["blue"]["units"], &result["sides"]["red"]["units"]), (&json!(7), &json!(7)));
    assert!(result["wall_seconds"].is_f64() && result["hash"].is_string());
    let lines = trace(&desk, "t.jsonl");
    let events = |name: &str| lines.iter().filter(|line| line["event"] == name).collect::<Vec<_>>();
    let is_unit = |name: &Value| ["a1.", "a2.", "r1.", "r2.", "r3."].contains(&&name.as_str().unwrap()[..3]);
    assert_eq!(lines[0], json!({ "t": 0, "unit": "a1.1", "x": 3.5, "y": 5.5 }));
    assert_eq!(lines.last().unwrap()["t"], result["seconds"]);
    assert!(events("arrived").iter().any(|event| event["formation"] == "a1"));
    assert!(events("sighted").iter().any(|event| event["side"] == "blue" && event["by"] == "a1"));
    assert!(events("fired").iter().all(|event| is_unit(&event["unit"])) && !events("fired").is_empty());
    let lost = ["blue", "red"].map(|side| result["sides"][side]["lost"].as_u64().unwrap());
    assert_eq!(events("destroyed").len() as u64, lost[0] + lost[1]);
    let first = events("destroyed")[0];
    let mut places = lines.iter().filter(|line| line["unit"] == first["unit"] && line["x"].is_number());
    assert_eq!(places.next_back().unwrap()["t"].as_u64().unwrap() + 1, first["t"]);
}

#[test]
fn the_hash_is_the_same_on_any_threads_and_across_a_save() {
    let desk = Desk::new();
    desk.runs("generate --out g --size 96 --units 40 --minutes 8 --seed 3");
    let run = "run g/scenario.toml --seed 5 --ai red=commander";
    let whole = desk.json(&format!("{run} --threads 1 --trace whole"));
    assert_eq!(desk.json(&format!("{run} --threads 4"))["hash"], whole["hash"]);
    assert_ne!(desk.json("run g/scenario.toml --seed 6")["hash"], whole["hash"]);
    let half = desk.json(&format!("{run} --until 131 --save s --trace first"));
    assert_eq!((&half["seconds"], &half["winner"]), (&json!(131), &Value::Null));
    fs::remove_dir_all(desk.path("g")).unwrap();
    assert_eq!(desk.json("run s --until 100")["hash"], half["hash"]);
    assert_eq!(desk.json("run s --seed 5 --ai red=commander --save s --trace second")["hash"], whole["hash"]);
    assert!(desk.read("first") + &desk.read("second") == desk.read("whole"));
    desk.refuses("run s --seed 6", "keeps its seed");
}

#[test]
fn a_replay_of_an_ai_battle_verifies_and_ends_with_a_report() {
    let desk = Desk::new();
    let hash = desk.json("run mill.toml --record whole")["hash"].as_str().unwrap().to_owned();
    desk.runs("run mill.toml --until 50 --record early --save recording");
    desk.runs("run recording --record joined");
    desk.runs("run mill.toml --until 50 --save plain");
    desk.runs("run plain --record late");
    for replay in ["whole", "joined", "late"] {
        let report = desk.runs(&format!("replay {replay} --verify"));
        assert!(report.contains(&hash) && report.contains("blue: score"), "{report}");
    }
    assert!(desk.runs("replay early --verify").contains("stopped at 0:50"));
    desk.refuses("replay plain --verify", "a save, not a replay");
    desk.refuses("run whole", "a replay, not a save");
}

#[test]
fn a_stalled_battle_runs_to_its_time_limit_and_reports() {
    let desk = Desk::new();
    let side = |id, x| {
        format!(
            "[[side]]\nid = '{id}'\n[[formation]]\nid = '{id}1'\nside = '{id}'\nunits = ['truck']\nat = [{x}, 0]\n"
        )
    };
    let head = "format = 1\nname = 'Moat'\nminutes = 5\n[map]\nrows = '..T~~T..'\n";
    desk.write("moat.toml", head.to_owned() + &side("blue", 0) + &side("red", 7));
    assert!(desk.runs("run moat.toml").contains("a draw at the time limit, 5:00"));
}

#[test]
fn a_wrong_call_or_bad_input_is_named_and_harms_no_file() {
    let desk = Desk::new();
    desk.exits(2, "run mill.toml --ai red");
    desk.exits(2, "run mill.toml --threads 0");
    desk.refuses("run mill.toml --ai green=baseline", "`blue` and `red`");
    desk.refuses("run mill.toml --ai red=nobody", "nobody");
    desk.refuses("run mill.toml --save missing/s", "folder does not exist");
    desk.refuses("run mill.toml --trace ./mill.toml", "named twice");
    desk.refuses("run mill.toml --save s --record s", "named twice");
    assert_eq!(desk.read("mill.toml"), MILL);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        desk.command("run mill.toml --until 5").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

/// A limit on file size makes the save's write fail part way, as a full disk does. Unless its signal
/// is ignored, it also kills the process in the middle of that write.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_during_a_save_leaves_the_earlier_one_whole() {
    let desk = Desk::new();
    let hash = desk.json("run mill.toml --until 10 --save s")["hash"].clone();
    for (signal, code) in [("trap '' XFSZ", Some(1)), ("ulimit -c 0", None)] {
        let script = format!("{signal}; ulimit -f 2; exec \"$0\" run s --until 20 --save s");
        let output =
            desk.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_defilade")]).output().unwrap();
        assert_eq!(output.status.code(), code);
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("s: cannot write it"), code.is_some());
        assert_eq!(desk.json("run s --until 10")["hash"], hash);
    }
}

#[test]
fn a_cut_damaged_or_newer_save_gets_a_clear_error() {
    let desk = Desk::new();
    desk.runs("run mill.toml --until 10 --save s");
    let save = fs::read(desk.path("s")).unwrap();
    let changed = |at: usize| [&save[..at], &[save[at] ^ 8], &save[at + 1..]].concat();
    let cases = [
        (save[..save.len() / 2].to_vec(), "cut short"),
        (changed(500), "damaged"),
        (changed(12), "newer version"),
    ];
    for (bytes, words) in cases {
        desk.write("bad", bytes);
        desk.refuses("run bad", words);
    }
}
