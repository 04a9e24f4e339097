//! Rule packs, and a user's own entries beside the built-in ones.

use tempfile::TempDir;

use super::*;

const FRANCE: &str = "# A pack.
[[unit]]
id = 'amx30'
like = 'leopard1'
cost = 51

[[template]]
id = 'peloton'
units = ['amx30', 'amx30']
";

/// A folder with these files, and a scenario that includes some and fields a `peloton`.
fn folder(include: &str, files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let scenario = changed(&[
        ("seed = 7", &format!("include = [{include}]")),
        ("template = \"picket\"", "template = 'peloton'"),
    ]);
    for (name, text) in files.iter().chain(&[(SCENARIO_FILE, scenario.as_str())]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn read(folder: &TempDir) -> Result<Scenario, Problems> {
    load(folder.path().to_str().unwrap())
}

/// The only problem, as it is shown.
fn only_problem(folder: &TempDir) -> String {
    let problems = read(folder).err().unwrap();
    assert_eq!(problems.list.len(), 1, "{problems}");
    problems.to_string()
}

fn unit<'a>(rules: &'a Rules, id: &str) -> &'a UnitType {
    &rules[rules.type_id(id).unwrap()]
}

#[test]
fn packs_are_laid_in_order_and_once_each_and_the_scenario_last() {
    let dearer = "include = ['../france.toml']\n[[unit]]\nid = 'amx30'\ncost = 60\n[[unit]]\nid = 'm1'\ncost = 1\nspeed = 9";
    let files = [("france.toml", FRANCE), ("more/dearer.toml", dearer)];
    let scenario = read(&folder("'more/dearer.toml', 'france.toml'", &files)).unwrap();
    let rules = &scenario.setting.rules;
    assert_eq!((unit(rules, "amx30").cost, unit(rules, "m1").cost, unit(rules, "m1").speed), (60, 150, 9.0));
    assert_eq!(formation(&scenario, "r2").units, [rules.type_id("amx30").unwrap(); 2]);
}

#[test]
fn a_pack_saved_on_windows_gives_the_same_scenario() {
    let untidy = FRANCE.replace("['amx30', 'amx30']", "['AMX30', ' amx30 ']").replace('\n', "\r\n\r\n");
    let untidy =
        read(&folder("'Packs\\France.TOML'", &[("packs/france.toml", &format!("\u{feff}{untidy}"))]))
            .unwrap();
    let clean = read(&folder("'france.toml'", &[("france.toml", FRANCE)])).unwrap();
    assert_eq!(
        (&untidy.formations, &untidy.setting.rules.units),
        (&clean.formations, &clean.setting.rules.units)
    );
}

#[test]
fn a_missing_or_circular_include_is_the_only_error_and_is_at_its_line() {
    let at = format!("scenario.toml:{}:12: error:", line_of(EVERYTHING, "seed = 7"));
    let missing = only_problem(&folder("'farnce.toml'", &[("france.toml", FRANCE)]));
    assert!(
        missing.contains(&format!("{at} there is no rule pack")) && missing.contains("`france.toml`?"),
        "{missing}"
    );

    let itself = only_problem(&folder("'scenario.toml', 'france.toml'", &[("france.toml", FRANCE)]));
    assert!(itself.contains(&format!("{at} this `include` is circular")), "{itself}");

    let first = format!("include = ['b.toml']\n{FRANCE}");
    let circle =
        only_problem(&folder("'a.toml'", &[("a.toml", &first), ("b.toml", "\ninclude = ['./a.toml']")]));
    assert!(circle.contains("b.toml:2:12: error: this `include` is circular"), "{circle}");
}

#[test]
fn a_fault_in_a_pack_is_shown_at_the_packs_own_line() {
    for (old, new, shown) in [
        ("cost = 51", "cots = 51", "france.toml:5:1: error: unknown key `cots`"),
        ("cost = 51", "cost = ", "france.toml:5:8: error: broken syntax"),
        ("'leopard1'", "'leopard'", "france.toml:4:8: error: unknown unit `leopard`"),
        ("cost = 51", "until = 1960", "france.toml:5:9: error: `until` is before `since`"),
        ("# A pack.", "minutes = 5", "france.toml:1:1: error: unknown key `minutes`"),
    ] {
        let problem = only_problem(&folder("'france.toml'", &[("france.toml", &FRANCE.replace(old, new))]));
        assert!(problem.contains(shown), "{problem}");
    }
    let latin = folder("'france.toml'", &[]);
    fs::write(latin.path().join("france.toml"), b"\nname = 'Arm\xe9e'").unwrap();
    assert!(only_problem(&latin).contains("france.toml:2:12: error: this is not UTF-8"));
}

#[test]
fn a_chain_of_more_packs_than_the_limit_is_refused() {
    let chain: Vec<_> =
        (0..=MAX_PACKS).map(|n| (format!("{n}.toml"), format!("include = ['{}.toml']", n + 1))).collect();
    let files: Vec<_> = chain.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert!(only_problem(&folder("'0.toml'", &files)).contains("limit of 20 rule packs"));
}

#[test]
fn a_shipped_pack_adds_nothing_to_the_built_in_rules_and_a_file_beside_the_scenario_comes_first() {
    let shipped: Vec<String> = assets::PACKS.iter().map(|(name, _)| (*name).to_owned()).collect();
    assert!(load_packs(&shipped).unwrap() == *Rules::builtin());
    assert!(read(&folder(&format!("'{}'", shipped[0]), &[(&shipped[0], FRANCE)])).is_ok());
}

#[test]
fn an_id_that_is_newly_built_in_yields_to_a_users_own() {
    let own =
        "role = 'tank'; cost = 5; class = 'wheeled'; speed = 30; men = 2; height = 2; size = 1; optics = 900";
    let (scenario, problems) = problems_of(
        "....",
        &format!(
            "[[unit]]; id = 'Chieftain'; {own}; [[unit]]; id = 't55'; like = 'm60a3'; [[unit]]; id = 'leopard2'; cost = 7
            [[unit]]; id = 'm1'; {own}; [[template]]; id = 'british-tank-squadron'; units = ['t55']"
        ),
    );
    assert_eq!(problems, "");
    let (rules, builtin) = (&scenario.unwrap().setting.rules, Rules::builtin());
    let chieftain = unit(rules, "chieftain");
    assert_eq!((chieftain.id.as_str(), chieftain.name.as_str()), ("Chieftain", "Chieftain"));
    assert!(chieftain.weapons.is_empty() && chieftain.armour.front == 0.0);
    let renamed = UnitType { id: "t55".into(), name: "t55".into(), ..unit(builtin, "m60a3").clone() };
    assert_eq!(*unit(rules, "t55"), renamed);
    assert_eq!(rules.units_of(rules.template("british-tank-squadron").unwrap()).count(), 1);
    // A few keys change a type, and so do any number for one that has always been built in.
    assert_eq!(*unit(rules, "leopard2"), UnitType { cost: 7, ..unit(builtin, "leopard2").clone() });
    assert_eq!(unit(rules, "m1").weapons, unit(builtin, "m1").weapons);
}
