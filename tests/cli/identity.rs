//! A run is known by all its inputs, and by nothing else.

use std::process::Stdio;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::desk::{Desk, MILL};
use crate::network::Running;

const TUNE: &str = "tune --generations 1 --population 2 --maps 1 --size 64 --units 8 --minutes 1";
const CAMPAIGN: &str = "format = 1\nname = 'One day'\n[[battle]]\nid = 'a'\nscenario = 'field.toml'\n";
/// A bot whose every answer is the file that it is given.
const BOT: &str = r#"while read -r line; do case $line in *'"turn"'*) cat "$1";; esac; done"#;

fn edited() -> String {
    MILL.replace(r#"["t72", "t72", "bmp2"]"#, r#"["t80", "t80", "t80", "t80", "t80", "t80", "bmp2"]"#)
}

/// Waits for a file to have more lines than its header.
pub fn await_rows(desk: &Desk, file: &str) {
    let began = Instant::now();
    while std::fs::read_to_string(desk.path(file)).map_or(0, |text| text.lines().count()) < 2 {
        assert!(began.elapsed() < Duration::from_secs(60), "{file} has no rows");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Input {
    Scenario,
    Map,
    Pack,
    Doctrine,
    BotFile,
    Commander,
    Seed,
    Comment,
}

/// Each input has a number, and files and options are made from them.
#[derive(Clone, Copy)]
struct Inputs([u32; 8]);

impl Inputs {
    fn write(self, desk: &Desk) {
        let of = |input: Input| self.0[input as usize];
        let map = format!("{}{}=", "=".repeat(of(Input::Map) as usize % 9 + 1), '.');
        let field = MILL
            .replace("minutes = 8", &format!("minutes = 3\ninclude = ['pack.toml'] # {}", of(Input::Comment)))
            .replace("points = 100", &format!("points = {}", of(Input::Scenario)))
            .replacen(&"=".repeat(map.len()), &map, 1);
        desk.write("field.toml", field);
        desk.write("day.toml", CAMPAIGN);
        desk.write("pack.toml", format!("[[unit]]\nid = 'm1'\narmour = {{ front = {} }}", of(Input::Pack)));
        desk.write("d.toml", format!("plan_seconds = {}", 30 + of(Input::Doctrine)));
        desk.write("bot.sh", BOT);
        let to = of(Input::BotFile) % 20 + 23;
        let order = format!(r#"{{"order": "move", "formation": "r1", "waypoints": [{{"to": [{to}, 5]}}]}}"#);
        desk.write("orders", format!("{{\"orders\": [{order}]}}\n"));
    }

    fn call(self, command: &str, place: &str) -> String {
        let (seed, flag) = (self.0[Input::Seed as usize], self.0[Input::Commander as usize]);
        let who = format!("--ai blue=commander:d.toml --ai 'red=exec:sh bot.sh orders {flag}'");
        match command {
            "batch" => format!("batch field.toml --seeds {seed}..{seed} {who} --out {place}"),
            "campaign" => format!("campaign day.toml --seed {seed} {who} --state {place} --json"),
            "serve" => format!("serve field.toml --seed {seed} --listen 127.0.0.1:0 --state {place} --json"),
            _ => format!("{TUNE} --from d.toml --seed {seed} --out {place}"),
        }
    }

    /// The lines of what a user would take for the result, or None for a refusal that says why.
    fn result(self, desk: &Desk, command: &str, place: &str) -> Option<Vec<String>> {
        use std::io::BufRead;
        let mut call = desk.command(&self.call(command, place));
        let mut child = call.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = std::io::BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut line = || lines.next().map(|line| line.parse::<Value>().unwrap());
        let mut printed = line();
        if let Some(invites) = printed.as_ref().and_then(|it| it.get("invites")).cloned() {
            let join = |side: &str| {
                Running::start(desk, &format!("join {} --ai baseline", invites[side].as_str().unwrap()))
            };
            // The first run is killed before anybody comes.
            if !desk.path("begun").exists() {
                await_file(desk, &format!("{place}/progress.match"));
                _ = (child.kill(), child.wait());
                return Some(Vec::new());
            }
            let _guests = ["blue", "red"].map(join);
            printed = line();
            child.wait().unwrap();
        }
        let output = child.wait_with_output().unwrap();
        if !output.status.success() {
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(said.contains("differs in") || said.contains("seed"), "{command}: {said}");
            return None;
        }
        Some(match (command, printed) {
            ("campaign", Some(result)) => vec![result["battles"][0]["hash"].to_string()],
            ("serve", Some(result)) => vec![result["hash"].to_string()],
            ("batch", _) => desk.read(place).lines().map(String::from).collect(),
            _ => vec![desk.read(&format!("{place}/progress.json"))],
        })
    }
}

fn await_file(desk: &Desk, file: &str) {
    let began = Instant::now();
    while !desk.path(file).exists() {
        assert!(began.elapsed() < Duration::from_secs(60), "there is no {file}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(unix)]
#[test]
fn after_a_change_to_any_input_a_run_is_refused_or_gives_what_a_fresh_one_gives() {
    use Input::*;
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(29);
    for command in ["batch", "campaign", "serve", "tune"] {
        for input in [Scenario, Map, Pack, Doctrine, BotFile, Commander, Seed, Comment] {
            let (desk, before) = (Desk::new(), Inputs([(); 8].map(|()| dice.random_range(1..200))));
            before.write(&desk);
            before.result(&desk, command, "kept").unwrap();
            desk.write("begun", "");
            let mut after = before;
            after.0[input as usize] += dice.random_range(1..9);
            after.write(&desk);
            let Some(resumed) = after.result(&desk, command, "kept") else {
                assert_ne!(input, Comment, "{command}");
                continue;
            };
            // A batch keeps its rows of other seeds and commanders too.
            let fresh = after.result(&desk, command, "fresh").unwrap();
            assert!(fresh.iter().all(|line| resumed.contains(line)), "{command}, {input:?}");
            let is_named_apart = command == "batch" && [Doctrine, Commander, Seed].contains(&input);
            assert_eq!(resumed.len(), fresh.len() + usize::from(is_named_apart), "{command}, {input:?}");
        }
    }
}

#[test]
fn a_file_that_is_edited_or_removed_during_a_batch_does_not_get_into_it() {
    let desk = Desk::new();
    let call =
        "batch field.toml --seeds 1..10 --threads 1 --vary minutes=4,5 --ai blue=commander:d.toml --out";
    Inputs([100; 8]).write(&desk);
    desk.runs(&format!("{call} calm.csv"));
    let mut batch = desk.command(&format!("{call} r.csv")).stderr(Stdio::null()).spawn().unwrap();
    await_rows(&desk, "r.csv");
    Inputs([1; 8]).write(&desk);
    desk.write("d.toml", "look_ahead = 0\nturn_seconds = 60");
    std::fs::remove_file(desk.path("pack.toml")).unwrap();
    assert!(batch.wait().unwrap().success());
    assert_eq!(desk.read("r.csv"), desk.read("calm.csv"));
}

#[cfg(unix)]
#[test]
fn a_bot_that_is_edited_during_a_batch_gets_no_more_rows() {
    let desk = Desk::new();
    Inputs([1; 8]).write(&desk);
    desk.write("bot.sh", format!("echo >> orders; {BOT}"));
    desk.refuses(
        "batch field.toml --seeds 1..2 --ai 'red=exec:sh bot.sh orders' --out r.csv",
        "orders has changed",
    );
    assert_eq!(desk.read("r.csv").lines().count(), 1);
}

#[test]
fn an_edited_scenario_joins_no_experiment_and_no_report_however_it_is_named() {
    let desk = Desk::new();
    desk.runs("batch mill.toml --seeds 1..2 --vary unit.ah64.cost=100 --out r.csv");
    desk.write("mill.toml", edited());
    for file in ["mill.toml", "./mill.toml"] {
        let call = format!("batch {file} --seeds 1..2 --vary unit.ah64.cost=101 --out r.csv");
        desk.refuses(&call, "mill.toml, which differs in the scenario");
    }
    desk.runs("batch ./mill.toml --seeds 1..2 --vary unit.ah64.cost=101 --out other.csv");
    desk.refuses("report r.csv other.csv", "mill.toml, which differ in the scenario");
}

#[test]
fn two_scenarios_of_one_title_are_not_paired() {
    let desk = Desk::new();
    desk.write("b.toml", edited());
    desk.runs("batch mill.toml b.toml --seeds 1..5 --vary unit.ah64.cost=100,101 --out r.csv");
    let difference = &desk.json("report r.csv")["differences"][0];
    assert_eq!((&difference["pairs"], &difference["changes_nothing"]), (&10.into(), &true.into()));
}

#[test]
fn the_rows_of_an_earlier_release_take_other_scenarios_beside_them_but_not_their_own() {
    let desk = Desk::new();
    desk.write("r.csv", include_str!("../stored/format-2/results.csv"));
    desk.write("scenario.toml", include_str!("../stored/format-2/scenario.toml"));
    let call = |file| format!("batch {file} --seeds 1..1 --vary conditions.weather=clear,fog --out r.csv");
    desk.refuses(&call("scenario.toml"), "the release that fought them");
    desk.runs(&call("mill.toml"));
    assert!(desk.exits(0, &call("mill.toml")).1.contains("2 earlier"));
    desk.write("mill.toml", edited());
    desk.refuses(&call("mill.toml"), "another version of mill.toml");
}

#[test]
fn a_campaign_says_what_differs_and_when_it_goes_on_from_its_own_copy() {
    let (desk, call) = (Desk::new(), "campaign day.toml --state run");
    Inputs([1; 8]).write(&desk);
    desk.refuses(&format!("{call} --ai green=none"), "green");
    let result = desk.runs(call);
    desk.refuses(&format!("{call} --ai blue=none"), "differs in the commander of blue");
    desk.refuses(&format!("{call} --ai green=nonsense"), "no AI named");
    let (again, said) = desk.exits(0, "campaign dya.toml --state run");
    assert!(again == result && said.contains("there is no dya.toml"), "{said}");
    desk.write("pack.toml", "");
    desk.refuses(call, "differs in the rule packs");
    let inputs = desk.read("run/defilade-inputs.json");
    desk.write("run/defilade-inputs.json", inputs.replace("AIs\": \"", "AIs\": \"0"));
    let (again, said) = desk.exits(0, call);
    assert!(again == result && said.contains("another release"), "{said}");
}

#[test]
fn a_folder_has_one_run_at_a_time() {
    let desk = Desk::new();
    Inputs([1; 8]).write(&desk);
    std::fs::create_dir(desk.path("t")).unwrap();
    let lock = scenario::LockedFile::in_folder(&desk.path("t")).unwrap();
    for call in [&format!("{TUNE} --out t"), "campaign day.toml --state t", "generate --size 32 --out t"] {
        desk.refuses(call, "another run is using it");
    }
    drop(lock);
    assert_eq!(desk.path("t").read_dir().unwrap().count(), 0);
}

#[test]
fn a_campaigns_progress_does_not_hold_its_maps() {
    let desk = Desk::new();
    desk.runs("generate --out field --size 256 --units 4 --minutes 1");
    desk.write("day.toml", CAMPAIGN.replace("field.toml", "field"));
    desk.runs("campaign day.toml --state s");
    let size = |file| desk.path(file).metadata().unwrap().len();
    assert!(size("s/progress.campaign") * 20 < size("s/scenarios.campaign"));
}
