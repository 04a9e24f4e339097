mod missions;
mod packs;
mod times;

use std::fs;

use fuzz::{Dice, pick};
use model::{FireDiscipline, FormationId, Rules, Shape, Tick, Training, UnitType, Wait};
use rand::RngExt;
use sim::Battle;
use terrain::{Cell, Metres, Terrain};

use super::*;

pub const EVERYTHING: &str = include_str!("everything.toml");

fn changed(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(EVERYTHING.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

fn problems(text: &str) -> Problems {
    ParsedScenario::of(&Source::typed(text), None, Depth::Design).problems
}

fn line_of(text: &str, part: &str) -> usize {
    text[..text.find(part).unwrap()].matches('\n').count() + 1
}

fn formation<'a>(scenario: &'a Scenario, id: &str) -> &'a Formation {
    scenario.formations.iter().find(|formation| formation.id == id).unwrap()
}

fn stored(scenario: &Scenario) -> Vec<u8> {
    rmp_serde::to_vec(scenario).unwrap()
}

#[test]
fn platoons_take_what_they_leave_out_from_their_company() {
    let scenario = from_text(EVERYTHING).unwrap();
    let platoon = formation(&scenario, "a1");
    assert_eq!((platoon.parent, platoon.training), (Some(FormationId(0)), Training::Veteran));
    assert_eq!(
        (platoon.procedures.fire, platoon.procedures.shape),
        (FireDiscipline::Return, Shape::EchelonLeft)
    );
    assert_eq!(platoon.orders[0].wait, Some(Wait::Signal(1)));
}

#[test]
fn a_ready_made_company_unfolds_into_mounted_platoons_on_its_own_bank() {
    let scenario = from_text(&changed(&[("at = [3, 5]\nfacing = 90", "at = [9, 8]\nfacing = 0")])).unwrap();
    let platoons = ["b1", "b2", "b3"].map(|id| formation(&scenario, id));
    assert_eq!(platoons[0].at, Cell::new(9, 8));
    assert!(platoons[1].at != platoons[0].at && platoons[2].at != platoons[0].at);
    for platoon in platoons {
        assert!(platoon.mounted && platoon.arrival == Arrival::At(Tick(90)));
        assert_ne!(scenario.setting.map.terrain(platoon.at), Terrain::Water);
    }
    assert!(!formation(&scenario, "r1").mounted);
    assert_eq!(formation(&scenario, "r2").arrival, Arrival::Trigger);
}

#[test]
fn rules_are_added_and_overridden() {
    let scenario = from_text(EVERYTHING).unwrap();
    let unit = |rules: &Rules, id: &str| rules[rules.type_id(id).unwrap()].clone();
    let (own, builtin) = (&scenario.setting.rules, Rules::builtin());
    assert_eq!(unit(own, "m1"), UnitType { cost: 150, ..unit(builtin, "m1") });
    let old = unit(own, "old-tank");
    assert_eq!((old.speed, old.armour), (30.0, unit(builtin, "t72").armour));
    assert_eq!(own.weapons_of(&old).map(|weapon| weapon.range).collect::<Vec<_>>(), [Metres(1500.0)]);
}

#[test]
fn each_fault_is_reported_once_at_its_line_with_a_hint() {
    let faults = [
        ("minutes = 10", "minutes = 0", "from 1 to 1440"),
        ("seed = 7", "sede = 7", "did you mean `seed`?"),
        ("command_delay = false", "command_delay = \"no\"", "true or false"),
        ("......,,...~", "......,?...~", "unknown terrain letter `?` at [7, 3]"),
        ("start = \"05:30\"", "start = \"25:30\"", "not a time of day"),
        ("ai = \"none\"", "ai = \"exec:rm\"", "choose from"),
        ("parent = \"a\"", "parent = \"r1\"", "is a platoon, not a company"),
        ("[\"m1\", \"old-tank\"]", "[\"m1\", \"old-tnak\"]", "did you mean `old-tank`?"),
        ("at = [1, 1]", "at = [512, 1]", "[0, 0] to [23, 9]"),
        ("path = \"covered\"", "path = \"coverd\"", "did you mean `covered`?"),
        ("template = \"us-mech-company\"", "template = \"us-mech-compnay\"", "`us-mech-company`?"),
        ("facing = 90", "facing = nan", "a number from -360 to 360"),
        ("at = [15, 3]\n", "at = [15]\n", "a cell, such as"),
        ("held_by = \"red\"", "held_by = \"rde\"", "did you mean `red`?"),
        ("to = [12, 6]", "to = [-1, 6]", "whole number from 0"),
        ("weapon = \"howitzer-155\"", "weapon = \"worn-gun\"", "unknown indirect weapon"),
        ("battery = \"guns\"", "battery = \"gnus\"", "did you mean `guns`?"),
        ("id = \"alarm\"", "id = \"H-Hour\"", "already has the id"),
        ("reload = 9", "reload = 0", "from 1 to 3600"),
        ("like = \"t72\"", "like = \"t-72\"", "did you mean `t72`?"),
    ];
    let text = changed(&faults.map(|(old, new, _)| (old, new)));
    let found = problems(&text);
    assert_eq!(found.list.len(), faults.len(), "{found}");
    for (problem, (_, new, hint)) in found.list.iter().zip(faults) {
        assert_eq!(problem.excerpt.as_ref().unwrap().line, line_of(&text, new), "{problem:?}");
        assert!(format!("{} {:?}", problem.cause, problem.help).contains(hint), "{problem:?}");
    }
}

#[test]
fn the_faulty_text_is_underlined() {
    let shown = problems(&changed(&[("held_by = \"red\"", "held_by = \"rde\"")])).to_string();
    let line = line_of(EVERYTHING, "held_by");
    let expected = format!(
        "scenario.toml:{line}:11: error: unknown side `rde` in `held_by`\n{line:>5} | held_by = \"rde\"\n      |           ^^^^^\n      = did you mean `red`?"
    );
    assert!(shown.ends_with(&expected), "{shown}");
}

#[test]
fn a_demolition_away_from_any_bridge_is_an_error_in_orders_and_in_triggers() {
    for old in ["task = \"assault\"", "[13, 2], task = \"defend\""] {
        let new = old.replace("assault", "demolish").replace("defend", "demolish");
        let text = changed(&[(old, &new)]);
        let found = from_text(&text).err().unwrap();
        assert!(found.list[0].cause.contains("no bridge to demolish"), "{found}");
        assert_eq!(found.list[0].excerpt.as_ref().unwrap().line, line_of(&text, &new));
    }
}

#[test]
fn a_trigger_whose_effect_would_be_lost_is_told_of() {
    let mortars = "[[formation]]\nid = 'Guns'\nside = 'red'\nunits = ['m106']\nat = [15, 1]\n[[support]]";
    let early = "minute = 0.5\nformation = 'b'\norders = [{ to = [5, 5] }]";
    for (old, new, cause) in [
        ("message = \"They are at the river.\"", "", "`message`"),
        ("weapon = \"howitzer-155\"", "weapon = \"bombs\"", "no `shell` of that kind"),
        ("[[support]]", mortars, "both a support entry and a platoon"),
        ("id = \"r2\"", "id = \"r2\"\narrive_minute = 0", "already has an `arrive_minute`"),
        ("minute = 0.5", early, "has not arrived"),
        ("[13, 2], task = \"defend\"", "[11, 2], task = \"demolish\"", "has no engineers"),
    ] {
        let found = problems(&changed(&[(old, new)]));
        assert!(found.list.len() == 1 && found.list[0].cause.contains(cause), "{cause}: {found}");
    }
}

#[test]
fn a_course_too_far_off_its_map_for_a_save_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path =
        BattleGenerator { size: 32, units: 4, ..BattleGenerator::default() }.write(folder.path()).unwrap();
    let mut lines = load(path.to_str().unwrap()).unwrap().setting.map.features.lines.clone();
    lines[0].points[0].x = f32::from(33 + terrain::MAX_STRAY);
    fs::write(folder.path().join("lines.json"), serde_json::to_vec(&lines).unwrap()).unwrap();
    assert!(load(path.to_str().unwrap()).err().unwrap().to_string().contains("far off the map"));
}

#[test]
fn faults_of_design_are_warnings() {
    assert_eq!(problems(EVERYTHING).list, []);
    for (old, new, warning) in [
        ("at = [1, 1]", "at = [11, 0]", "starts in deep water"),
        ("at = [11, 2]\nradius = 90", "at = [20, 7]\nradius = 20", "cannot reach the objective"),
        ("to = [14, 2]", "to = [20, 7]", "cannot reach [20, 7]"),
        ("minute = 0.5", "minute = 11", "can never fire"),
        ("from = [8, 0]\nto = [12, 9]", "from = [20, 7]\nto = [20, 7]", "can never fire"),
        ("arrive_minute = 1.5", "arrive_minute = 10", "never arrives"),
    ] {
        let text = changed(&[(old, new)]);
        let found = problems(&text);
        assert!(found.list[0].cause.contains(warning), "{found}");
        assert_eq!(found.list[0].excerpt.as_ref().unwrap().line, line_of(&text, new));
        assert!(from_text(&text).is_ok());
    }
}

#[test]
fn a_file_saved_on_windows_gives_the_same_scenario() {
    let untidy = changed(&[
        ("\"m1\", \"old-tank\"", "\"M1\", \"Old-Tank\""),
        ("parent = \"a\"", "parent = \"A\""),
        ("held_by = \"red\"", "held_by = \"RED\""),
        ("\"echelon-left\"", "\"Echelon-Left\""),
        ("\"baseline\"", "\"Baseline\""),
        ("\"us-mech-company\"", "\"US-Mech-Company\""),
        ("start = \"05:30\"", "start = 05:30:00"),
        ("===========B============\n", "\t  ===========B============  \n\n"),
    ]);
    let untidy = format!("\u{feff}{}", untidy.replace('\n', "\r\n"));
    assert!(stored(&from_text(&untidy).unwrap()) == stored(&from_text(EVERYTHING).unwrap()));
}

#[test]
fn bare_carriage_returns_end_lines_and_a_no_break_space_is_named() {
    assert!(
        stored(&from_text(&EVERYTHING.replace('\n', "\r")).unwrap())
            == stored(&from_text(EVERYTHING).unwrap())
    );
    assert!(problems(&changed(&[("seed = 7", "seed =\u{a0}7")])).to_string().contains("no-break"));
}

#[test]
fn map_files_are_found_by_their_windows_paths() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    let map = from_text(EVERYTHING).unwrap().setting.map.clone();
    fs::write(folder.path().join("maps/ground.png"), terrain::encode_terrain_png(&map)).unwrap();
    let rows = &EVERYTHING[EVERYTHING.find("rows =").unwrap()..EVERYTHING.find("height_base").unwrap()];
    fs::write(folder.path().join(SCENARIO_FILE), changed(&[(rows, "terrain = 'Maps\\Ground.PNG'\n")]))
        .unwrap();
    assert!(load(folder.path().to_str().unwrap()).unwrap().setting.map == map);
}

#[test]
fn text_in_another_encoding_is_refused_at_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("latin.toml");
    fs::write(&path, b"format = 1\nname = \"Br\xfccke\"\n").unwrap();
    let shown = load(path.to_str().unwrap()).err().unwrap().to_string();
    assert!(shown.contains("latin.toml:2:11") && shown.contains("UTF-8"), "{shown}");
}

#[test]
fn more_units_than_the_limit_are_refused() {
    let platoon = |n| {
        format!(
            "[[formation]]\nid = \"x{n}\"\nside = \"red\"\ntemplate = \"us-carrier-company\"\nat = [2, 2]\n"
        )
    };
    let text = EVERYTHING.to_owned() + &(0..700).map(platoon).collect::<String>();
    assert!(from_text(&text).err().unwrap().to_string().contains("limit of 20000 units"));
}

#[test]
fn every_number_in_the_schema_has_a_range() {
    fn visit(schema: &serde_json::Value, key: &str) {
        if schema["type"] == "integer" || schema["type"] == "number" {
            assert!(schema["minimum"].is_number() && schema["maximum"].is_number(), "`{key}` needs a range");
        }
        schema["properties"].as_object().into_iter().flatten().for_each(|(key, inner)| visit(inner, key));
        schema.get("items").into_iter().for_each(|items| visit(items, key));
    }
    visit(schema::of_file(), "");
}

#[test]
fn the_shipped_schema_is_current() {
    let shipped = include_str!("../../../scenarios/schema.json");
    assert!(shipped == schema_text(), "run `defilade check --schema > scenarios/schema.json`");
}

#[test]
fn shipped_scenarios_have_no_problems() {
    for shipped in SHIPPED {
        let reading = ParsedScenario::of(&Source::from(shipped), None, Depth::Design);
        assert!(reading.problems.list.is_empty(), "{}", reading.problems);
        let setting = reading.scenario.unwrap().setting;
        assert!(
            !setting.description.is_empty() && setting.sides.iter().all(|side| !side.briefing.is_empty())
        );
    }
}

#[test]
fn the_built_in_rules_are_within_the_ranges_that_a_scenario_must_keep() {
    let text = format!(
        "{}{}",
        &EVERYTHING[..EVERYTHING.find("[[formation]]").unwrap()],
        toml::to_string(Rules::builtin()).unwrap()
    );
    assert_eq!(from_text(&text).unwrap().setting.rules, *Rules::builtin());
}

/// Swaps a value for an awkward one, or drops, doubles or garbles a line.
fn mutated(dice: &mut Dice) -> String {
    const AWKWARD: &[&str] = &[
        "0",
        "1",
        "-1",
        "0.01",
        "9",
        "360",
        "500",
        "65535",
        "1e39",
        "inf",
        "\"\"",
        "\"a\"",
        "\"b\"",
        "\"r2\"",
        "\"red\"",
        "\"blue\"",
        "true",
        "[]",
        "[0, 0]",
        "[23, 9]",
        "[20, 7]",
        "[11, 0]",
        "[19, 6]",
        "{}",
        "[\"ah1\"]",
        "[\"b\"]",
        "[{ to = [11, 0], task = \"demolish\" }]",
        "\"us-tank-company\"",
        "\"british-tank-battle-group\"",
        "\"group\"",
        "\"late\"",
        "\"é\\n\"",
    ];
    let mut lines: Vec<String> =
        pick(dice, &[EVERYTHING, missions::DELAY]).lines().map(str::to_owned).collect();
    for _ in 0..=dice.random_range(0..2) {
        let (at, other) = (dice.random_range(0..lines.len()), pick(dice, &lines));
        let cut = lines[at].floor_char_boundary(dice.random_range(0..lines[at].len() + 1));
        lines[at] = match (dice.random_range(0..8), lines[at].split_once(" = ")) {
            (0..5, Some((key, _))) => format!("{key} = {}", pick(dice, AWKWARD)),
            (5, _) => format!("{}\n{other}", lines[at]),
            (6, _) => format!("{}{}", &lines[at][..cut], pick(dice, AWKWARD)),
            _ => String::new(),
        };
    }
    lines.join("\n")
}

#[test]
fn a_mutated_scenario_is_refused_at_a_line_or_fought_without_a_panic() {
    let mut fought = 0;
    fuzz::rounds(1200, |dice, text| {
        *text = mutated(dice);
        match ParsedScenario::of(&Source::typed(text), None, Depth::Design).into_scenario() {
            Err(problems) => assert!(problems.to_string().contains("\nscenario.toml:")),
            Ok(scenario) => {
                // The simulation is built on the library's own copy of these types, not on the tests'.
                let stored = rmp_serde::to_vec_named(&scenario).unwrap();
                let mut battle = Battle::new(rmp_serde::from_slice(&stored).unwrap(), 0);
                (0..120).for_each(|_| battle.step());
                assert_eq!(battle.broken_invariant(), None);
                fought += 1;
            }
        }
    });
    assert!(fought > 100, "{fought}");
}

#[test]
fn a_spoilt_scenario_or_map_file_is_refused_or_read() {
    let folder = tempfile::tempdir().unwrap();
    let path =
        BattleGenerator { size: 32, units: 4, ..BattleGenerator::default() }.write(folder.path()).unwrap();
    let mut refused = 0;
    fuzz::rounds(600, |dice, spoilt| {
        *spoilt = pick(dice, &[SCENARIO_FILE, "terrain.png", "height.png", "lines.json"]).to_owned();
        let file = folder.path().join(&spoilt);
        let whole = fs::read(&file).unwrap();
        fs::write(&file, fuzz::spoil(dice, &whole)).unwrap();
        let problems = load(path.to_str().unwrap()).err().map(|problems| problems.to_string());
        fs::write(&file, whole).unwrap();
        refused += usize::from(problems.inspect(|shown| assert!(shown.contains(spoilt.as_str()))).is_some());
    });
    assert!(refused > 300, "{refused}");
}

fn problems_of(rows: &str, tables: &str) -> (Option<Scenario>, String) {
    let platoon = |id: &str| {
        format!(
            "[[side]]\nid = '{id}'\n[[formation]]\nid = '{id}0'\nside = '{id}'\nunits = ['truck']\nat = [0, 0]\n"
        )
    };
    let text = format!(
        "format = 1\nname = 'x'\nminutes = 9\n[map]\nrows = '{rows}'\n{}{}{}",
        platoon("a"),
        platoon("b"),
        tables.replace("; ", "\n")
    );
    let ParsedScenario { scenario, problems, .. } =
        ParsedScenario::of(&Source::typed(&text), None, Depth::Design);
    (scenario, problems.list.iter().map(|problem| problem.cause.clone()).collect::<Vec<_>>().join("; "))
}

#[test]
fn the_check_knows_who_can_swim_and_who_can_get_to_a_bridge() {
    let warnings = |rows, keys: &str| {
        problems_of(rows, &format!("[[formation]]; id = 'p'; side = 'a'; at = [2, 0]; {keys}")).1
    };
    let swimmers = |mounted: bool| {
        format!("units = ['bmp2', 'motor-rifle-squad']; mounted = {mounted}; orders = [{{ to = [13, 0] }}]")
    };
    assert_eq!(warnings(".......~~.......", &swimmers(true)), "");
    assert_eq!(warnings(".......~~.......", &swimmers(false)), "`p` cannot reach [13, 0]");
    let engineers = "units = ['engineer-squad']; orders = [{ to = [6, 0], task = 'demolish' }]";
    assert_eq!(
        (warnings("======B==", engineers), warnings("===X==B==", engineers)),
        (String::new(), "`p` cannot reach [6, 0]".into())
    );
}

#[test]
fn a_sight_can_be_taken_away_and_one_fault_does_not_blame_a_sound_template() {
    let tables = |thermal: i32| {
        format!(
            "[[unit]]; id = 'tank'; like = 'm60a3'; thermal = {thermal}; [[template]]; id = 'troop'; units = ['tank']; [[template]]; id = 'sqn'; platoons = ['troop']"
        )
    };
    let (scenario, problems) = problems_of("....", &tables(0));
    assert_eq!(
        (scenario.unwrap().setting.rules.units.last().unwrap().thermal, problems.as_str()),
        (None, "")
    );
    assert!(!problems_of("....", &tables(-1)).1.contains("template"));
}

#[test]
fn a_scenario_changes_the_rules_figures_within_their_limits() {
    let (scenario, problems) = problems_of("....", "[rules.cohesion]; break_at = 60");
    assert_eq!((scenario.unwrap().break_at, problems.as_str()), ([60, 60], ""));
    for fault in ["[rules.weather]; fog = -1", "[rules.weather]; smog = 100"] {
        assert!(problems_of("....", fault).1.contains("og`"), "{fault}");
    }
}
