//! `campaign`, and `check` on one.

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::desk::Desk;

const CAMPAIGN: &str = r#"format = 1
name = "Two days"

[[battle]]
id = "screen"
scenario = "screen.toml"
won = "river"
lost = "river"
drawn = "river"

[[battle]]
id = "river"
scenario = "river.toml"
"#;

fn scenario(blue: &str) -> String {
    let rows = format!("{}\n", ".".repeat(60)).repeat(20);
    format!(
        "format = 1\nname = 'Field'\nminutes = 25\nside = [{{ id = 'blue' }}, {{ id = 'red' }}]\n\
         [[formation]]\nid = 'a'\nside = 'blue'\nunits = [{blue}]\nat = [5, 10]\n\
         [[formation]]\nid = 'z'\nside = 'red'\nunits = ['t72', 't72', 't72', 't72', 't72']\nat = [55, 10]\n\
         [map]\nrows = '''\n{rows}'''\n"
    )
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("days.toml", CAMPAIGN);
    for file in ["screen.toml", "river.toml"] {
        desk.write(file, scenario("'m1', 'm1', 'm1', 'm1'"));
    }
    desk
}

fn timeless(mut result: Value) -> Value {
    result["battles"].as_array_mut().unwrap().iter_mut().for_each(|battle| battle["wall_seconds"] = 0.into());
    result
}

#[test]
fn the_survivors_of_one_battle_fight_the_next() {
    let desk = desk();
    let result = desk.json("campaign days.toml --seed 3");
    let [first, second] = &result["battles"].as_array().unwrap()[..] else { panic!("{result}") };
    assert_eq!(
        (&first["id"], &second["id"], &result["winner"]),
        (&"screen".into(), &"river".into(), &second["winner"])
    );
    assert_eq!(first["hash"], desk.json("run screen.toml --seed 3")["hash"]);
    for side in ["blue", "red"] {
        let figure = |battle: &Value, key: &str| battle["sides"][side][key].as_u64().unwrap();
        assert_eq!(figure(second, "units"), figure(first, "units") - figure(first, "lost"));
    }
    assert!(desk.runs("campaign days.toml --ai red=none").lines().last().unwrap().starts_with("Two days: "));
    desk.refuses("run days.toml", "this is a campaign");
    desk.refuses("campaign screen.toml", "this is a scenario");
}

#[test]
fn a_killed_campaign_goes_on_to_the_same_end_without_its_files() {
    let desk = desk();
    let whole = timeless(desk.json("campaign days.toml --seed 5"));
    for milliseconds in (0..200).step_by(20) {
        let mut child =
            desk.command("campaign days.toml --seed 5 --state kept").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(milliseconds));
        _ = (child.kill(), child.wait());
    }
    assert_eq!(timeless(desk.json("campaign days.toml --seed 5 --state kept")), whole);
    desk.write("river.toml", "");
    desk.refuses("campaign days.toml --seed 5 --state kept", "river.toml");
    std::fs::remove_file(desk.path("days.toml")).unwrap();
    assert_eq!(timeless(desk.json("campaign days.toml --seed 5 --state kept")), whole);
    desk.refuses("campaign days.toml --seed 6 --state kept", "holds another run");
    desk.write("kept/progress.campaign", "DEFILADE");
    desk.refuses("campaign days.toml --seed 5 --state kept", "The last good copy is");
}

#[test]
fn check_points_at_the_line_of_each_fault() {
    let desk = desk();
    assert!(desk.runs("check days.toml").contains("ok, a campaign of 2 battles"));
    desk.write("other.toml", scenario("'m1'"));
    desk.write("swapped.toml", scenario("'m1'").replace("'blue'", "'green'"));
    desk.write("broken.toml", scenario("'m1000'"));
    let faults = [
        ("river.toml", "lake.toml", "bad.toml:13:12: error: there is no scenario `lake.toml`"),
        ("won = \"river\"", "won = \"rivver\"", "bad.toml:7:7: error: unknown battle `rivver`"),
        (
            "won = \"river\"\nlost = \"river\"\ndrawn = \"river\"\n",
            "",
            "bad.toml:9:6: error: the battle `river` is unreachable",
        ),
        ("river.toml", "other.toml", "bad.toml:13:12: error: the formation `a` has another make-up"),
        ("river.toml", "other.toml", "other.toml:6:6: error: the formation `a` has another make-up"),
        ("river.toml", "swapped.toml", "bad.toml:13:12: error: the sides of `river`"),
        ("river.toml", "broken.toml", "broken.toml:8:10: error: unknown unit type `m1000`"),
        ("river.toml", "days.toml", "bad.toml:13:12: error: `days.toml` is not a scenario"),
        ("drawn = \"river\"", "replacements = 101", "bad.toml:9:16: error"),
    ];
    for (old, new, message) in faults {
        desk.write("bad.toml", CAMPAIGN.replace(old, new));
        desk.refuses("check bad.toml", message);
        desk.refuses("campaign bad.toml", message);
    }
}

#[test]
fn a_campaign_as_windows_saves_it_is_the_same() {
    let desk = desk();
    let saved = CAMPAIGN.replace("river.toml", ".\\\\RIVER.toml").replace("won = \"river", "won = \"River");
    desk.write("saved.toml", format!("\u{feff}{}", saved.replace('\n', "\r\n")));
    assert_eq!(timeless(desk.json("campaign saved.toml")), timeless(desk.json("campaign days.toml")));
}

#[test]
fn a_scenario_alone_can_start_a_unit_worn() {
    let desk = desk();
    let with = |condition: &str| {
        scenario("'m1', 'rifle-squad'")
            .replace("at = [5, 10]", &format!("at = [5, 10]\ncondition = [{condition}]"))
    };
    desk.write("worn.toml", with("{ unit = 1, damage = 'disarmed', ammunition = 0 }, { unit = 2, men = 3 }"));
    let scenario = scenario::load(desk.path("worn.toml").to_str().unwrap()).unwrap();
    let units = sim::Battle::new(scenario.into(), 0).platoon("a");
    assert!(
        units[0].disarmed && units[0].ammunition == 0.0 && units[1].men == 3 && units[1].ammunition == 1.0
    );
    for (condition, message) in [
        ("{ unit = 3 }", "run from 1 to 2"),
        ("{ unit = 1, men = 2 }", "only a squad loses"),
        ("{ unit = 2, men = 40 }", "has at most"),
        ("{ unit = 2, damage = 'disarmed' }", "only a vehicle has"),
        ("{ unit = 1 }, { unit = 1 }", "listed twice"),
    ] {
        desk.write("bad.toml", with(condition));
        desk.refuses("check bad.toml", message);
    }
}

#[test]
fn the_shipped_campaign_has_no_warnings() {
    let (out, errors) = Desk::new().exits(0, "check three-days");
    assert!(out.contains("ok, a campaign of 7 battles") && errors.is_empty(), "{errors}");
}
