//! `batch --vary`, `--losses`, their report, and pictures of a replay.

use serde_json::json;

use crate::desk::{Desk, MILL};

const VARIED: &str = "batch mill.toml --vary conditions.weather=fog,clear --vary unit.m1.thermal=0,2000";

fn sorted_lines(desk: &Desk, file: &str) -> Vec<String> {
    let mut lines: Vec<String> = desk.read(file).lines().map(String::from).collect();
    lines.sort_unstable();
    lines
}

#[test]
fn a_variant_is_the_battle_of_a_file_with_those_keys() {
    let desk = Desk::new();
    desk.runs(&format!("{VARIED} --seeds 1..3 --out r.csv --losses l.csv"));
    desk.write("same.toml", MILL.replace("\"fog\"", "\"clear\"") + "[[unit]]\nid = 'm1'\nthermal = 0\n");
    let hash = desk.json("run same.toml --seed 2")["hash"].as_str().unwrap().to_owned();
    assert!(desk.read("r.csv").lines().any(|line| line.contains(",clear,0,") && line.ends_with(&hash)));

    let report = desk.json("report r.csv --losses l.csv --html r.html");
    assert_eq!(
        report["variants"][1]["settings"],
        json!({ "conditions.weather": "clear", "unit.m1.thermal": "2000" })
    );
    assert_eq!((&report["variants"][3]["battles"], &report["battles_with_losses"]), (&json!(3), &json!(12)));
    let lost = ["blue", "red"].map(|side| report["sides"][side]["lost"].as_u64().unwrap());
    assert_eq!(desk.read("l.csv").lines().count() as u64, 1 + lost[0] + lost[1]);
    let header = "scenario,seed,seconds,side,kind,cause,killer_kind,weapon,range_m,conditions.weather,unit.m1.thermal,";
    assert!(desk.read("l.csv").starts_with(header));
    assert!(
        desk.read("r.html").contains("Ranges of kills")
            && desk.runs("report r.csv").contains("too few battles")
    );
    desk.refuses("report r.csv --side green", "no side `green`");
    desk.refuses("report l.csv", "not the file of results");
}

#[test]
fn the_report_names_a_value_that_changed_no_battle() {
    let desk = Desk::new();
    desk.runs("batch mill.toml --vary minutes=1,2 --vary unit.t55.thermal=0,900 --seeds 1..2 --out r.csv");
    let report = desk.runs("report r.csv");
    assert!(report.contains("No battle went differently with unit.t55.thermal = 900"), "{report}");
    assert!(!report.contains("differently with minutes"), "{report}");
}

#[test]
fn an_experiment_resumes_and_its_losses_are_finished_or_filled_in() {
    let desk = Desk::new();
    desk.runs(&format!("{VARIED} --seeds 1..3 --out whole.csv --losses whole-losses.csv"));
    desk.runs(&format!("{VARIED} --seeds 1..1 --out r.csv"));
    desk.runs(&format!("{VARIED} --seeds 2..2 --out r.csv --losses l.csv"));
    let losses = desk.read("l.csv");
    desk.write("l.csv", &losses[..losses.len() - 150]);
    desk.runs(&format!("{VARIED} --seeds 1..3 --out r.csv --losses l.csv"));
    assert_eq!(sorted_lines(&desk, "r.csv"), sorted_lines(&desk, "whole.csv"));
    assert_eq!(sorted_lines(&desk, "l.csv"), sorted_lines(&desk, "whole-losses.csv"));
    desk.refuses("batch mill.toml --vary minutes=1,2 --seeds 1..1 --out r.csv", "no column for `minutes`");
}

#[test]
fn a_wrong_key_is_refused_before_any_file_is_made() {
    let desk = Desk::new();
    let batch = "batch mill.toml --seeds 1..1 --out r.csv --vary";
    desk.refuses(&format!("{batch} side.green.break_at=10,20"), "no side `green`");
    desk.refuses(&format!("{batch} conditions.weather=fog,snow"), "snow");
    desk.refuses(&format!("{batch} generate.odds=1,2"), "give `generated`");
    desk.exits(2, &format!("{batch} minutes=1 --vary MINUTES=2"));
    assert!(!desk.path("r.csv").exists());
}

#[test]
fn generated_battles_vary_by_odds_and_by_map() {
    let desk = Desk::new();
    let fixed = ["size=96", "units=30", "minutes=1", "mission=attack"]
        .map(|it| format!("--vary generate.{it}"))
        .join(" ");
    desk.runs(&format!(
        "batch generated {fixed} --vary generate.odds=1,4 --vary generate.map=7,8 --seeds 2..2 --out r.csv"
    ));
    desk.runs("generate --out made --size 96 --units 30 --minutes 1 --mission attack --odds 4 --seed 8");
    assert!(desk.read("r.csv").contains(desk.json("run made --seed 2")["hash"].as_str().unwrap()));
    assert_eq!(desk.json("report r.csv")["variants"].as_array().unwrap().len(), 4);
}

#[test]
fn a_sides_picture_shows_nothing_that_it_had_not_sighted() {
    let desk = Desk::new();
    let night = MILL.replace("06:00", "01:00") + "[[unit]]\nid = 'm1'\nthermal = 0\n";
    desk.write("mill.toml", &night);
    desk.write("other.toml", night.replace("at = [45, 5]", "at = [45, 8]"));
    let picture = |scenario: &str, options: &str| {
        desk.runs(&format!("run {scenario} --until 20 --record r"));
        desk.runs(&format!("replay r --at 10 {options} --picture p.png"));
        std::fs::read(desk.path("p.png")).unwrap()
    };
    assert!(picture("mill.toml", "--side blue") == picture("other.toml", "--side BLUE"));
    assert!(picture("mill.toml", "") != picture("other.toml", ""));
    desk.refuses("replay r --at 21 --picture p.png", "from 0 to 20 seconds");
    desk.refuses("replay r --side green --picture p.png", "no side `green`");
}
