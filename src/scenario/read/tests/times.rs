//! Times, positions and lasting missions, and what `check` says of them.

use super::*;

const TIMED: &str = r#"format = 1
name = "Times"
minutes = 30

[map]
rows = """
.............................................TTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
....................~........................TTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
"""

[[side]]
id = "blue"

[[side]]
id = "red"

[[formation]]
id = "tanks"
side = "blue"
units = ["m1"]
at = [1, 0]
drills = "cautious"
orders = [{ to = [30, 0], arrive_minute = 5 }, { to = [35, 0], task = "position", watch = [46, 0] }]

[[formation]]
id = "lift"
side = "blue"
units = ["uh60", "rifle-squad"]
at = [2, 1]
mounted = true
orders = [{ to = [48, 1], task = "dismount" }]

[[formation]]
id = "mortars"
side = "blue"
units = ["m106"]
at = [4, 1]
arrive_minute = 2

[[formation]]
id = "enemy"
side = "red"
units = ["t72"]
at = [74, 0]

[[fire_plan]]
battery = "mortars"
at = [60, 0]
minute = 4
minutes = 3
lift_within = 300

[[fire_plan]]
battery = "mortars"
at = [65, 1]
minute = 8
volleys = 2
"#;

#[test]
fn times_views_and_lasting_missions_are_read() {
    let scenario = from_text(TIMED).unwrap();
    let orders = &scenario.formations.iter().next().unwrap().orders;
    assert_eq!(
        (orders[0].arrive, orders[1].watch),
        (Some(model::Tick(300)), Some(terrain::Cell::new(46, 0)))
    );
    let mission = scenario.fire_plan[0].1;
    assert_eq!(
        (mission.volleys, mission.seconds, mission.lift_within),
        (0, Some(180), Some(terrain::Metres(300.0)))
    );
}

#[test]
fn what_cannot_happen_as_it_is_written_is_one_problem_at_its_line() {
    let cases = [
        ("arrive_minute = 5", "arrive_minute = 0.5", "cannot be at [30, 0] before minute 2"),
        ("arrive_minute = 5", "arrive_minute = 50", "never gets to"),
        ("watch = [46, 0]", "watch = [70, 0]", "a view of [70, 0]"),
        ("watch = [46, 0]", "watch = [46, 0], facing = 90", "both `watch` and `facing`"),
        ("to = [48, 1]", "to = [62, 1]", "cannot land at [62, 1]"),
        ("minute = 4", "minute = 1", "does not arrive until minute 2"),
        ("minute = 8", "minute = 5", "another mission until minute 7.0"),
    ];
    let problems = |text: &str| problems(text).list;
    assert!(problems(TIMED).is_empty());
    for (good, bad, cause) in cases {
        let (found, line) = (problems(&TIMED.replace(good, bad)), line_of(TIMED, good));
        assert!(
            matches!(&found[..], [one] if one.cause.contains(cause) && one.excerpt.as_ref().unwrap().line == line),
            "{bad}: {found:?}"
        );
    }
}

#[test]
fn a_mission_that_cannot_be_as_it_is_written_is_one_problem_at_its_line() {
    let with = |keys: &str| {
        let formation = "[[formation]]\nid = 'extra'\nside = 'blue'\nunits = ['m1']\nat = [8, 0]";
        format!("{TIMED}\n{formation}\nmission = {{ at = [40, 0], {keys} }}\n")
    };
    assert!(problems(&with("task = 'attack', minute = 9, start_line = [30, 0]")).list.is_empty());
    let cases = [
        ("task = 'attack', minute = 99", "over by then"),
        ("task = 'defend', start_line = [30, 0]", "only an attack"),
        ("task = 'attack', support = [[20, 1]]", "deep water"),
    ];
    for (keys, cause) in cases {
        let (found, line) = (problems(&with(keys)).list, line_of(&with(keys), keys));
        assert!(
            matches!(&found[..], [one] if one.cause.contains(cause) && one.excerpt.as_ref().unwrap().line == line),
            "{keys}: {found:?}"
        );
    }
}
