//! Exits, fire plans, demolitions, battalions and joined triggers.

use model::{Battery, ObjectiveId, PlannedFire, Shell, SideId, SupportId};

use super::*;

pub const DELAY: &str = include_str!("../delay.toml");
const BLUE: SideId = SideId::First;
const RED: SideId = SideId::Second;

fn id_of(scenario: &Scenario, id: &str) -> FormationId {
    scenario.formations.with_ids().find(|(_, formation)| formation.id == id).unwrap().0
}

/// Makes each change in turn, and expects one problem, at the line of the change.
fn each_gives_one_problem(severity: Severity, changes: &[(&str, &str, &str)]) {
    assert_eq!(problems(DELAY).list, []);
    for (old, new, cause) in changes {
        let text = DELAY.replacen(old, new, 1);
        let found = problems(&text);
        let [problem] = &found.list[..] else { panic!("{new}: {found}") };
        assert!(problem.severity == severity && found.to_string().contains(cause), "{new}: {found}");
        assert_eq!(problem.excerpt.as_ref().unwrap().line, line_of(DELAY, old), "{found}");
    }
}

#[test]
fn objectives_can_be_exits_pay_by_the_minute_or_be_secret() {
    let setting = from_text(DELAY).unwrap().setting;
    let read: Vec<_> =
        setting.objectives.iter().map(|it| (it.exit_for, it.points_per_minute, it.known_to)).collect();
    assert_eq!(read, [(None, 5, None), (Some(RED), 0, None), (None, 0, Some(RED))]);
    assert_eq!(SideId::BOTH.map(|side| setting.known_to(side).objectives.len()), [2, 3]);
}

#[test]
fn a_fire_plan_has_lines_areas_times_and_signals() {
    let scenario = from_text(DELAY).unwrap();
    let line = PlannedFire {
        at: Cell::new(45, 0),
        to: Some(Cell::new(45, 5)),
        radius: None,
        shell: Shell::Mines,
        volleys: 2,
        seconds: None,
        lift_within: None,
        wait: Some(Wait::Until(Tick(150))),
    };
    let area = PlannedFire {
        at: Cell::new(33, 2),
        to: None,
        radius: Some(Metres(150.0)),
        shell: Shell::Smoke,
        volleys: 3,
        seconds: None,
        lift_within: None,
        wait: Some(Wait::Signal(2)),
    };
    assert_eq!(
        scenario.fire_plan,
        [(Battery::OffMap(SupportId(0)), line), (Battery::OnMap(id_of(&scenario, "mortars")), area)]
    );
}

#[test]
fn a_demolition_has_its_party_and_a_line_of_wire_runs_from_end_to_end() {
    let scenario = from_text(DELAY).unwrap();
    let demolition = scenario.demolitions[0];
    assert_eq!(
        (demolition.side, demolition.signal, demolition.party),
        (BLUE, Some(2), Some(id_of(&scenario, "guard")))
    );
    let wire = scenario.obstacles[0].cells();
    assert_eq!((wire[0], wire[wire.len() - 1]), (Cell::new(24, 0), Cell::new(20, 5)));
    assert!(wire.len() <= 10 && wire.windows(2).all(|pair| pair[0].distance(pair[1]).cells() < 1.5));
    assert_eq!(from_text(&DELAY.replace("line = true", "")).unwrap().obstacles[0].cells().len(), 30);
}

#[test]
fn triggers_join_conditions_and_follow_one_another() {
    let scenario = from_text(DELAY).unwrap();
    let [first, through, late] = &scenario.triggers[..] else { panic!() };
    let holds = Condition::Holds { objective: ObjectiveId(0), side: BLUE };
    let both = Condition::All(vec![Condition::Contact { side: BLUE }, holds]);
    assert_eq!(first.when, Condition::Any(vec![both, Condition::Time(Tick(480))]));
    assert_eq!(first.effects, [Effect::Release(id_of(&scenario, "screen"))]);
    assert_eq!(
        (&through.when, &through.effects[..]),
        (&Condition::Exited { side: RED, units: 2 }, &[Effect::End][..])
    );
    assert_eq!((late.after, late.unless, late.chance), (Some((0, 90)), Some(1), Some(50)));
    assert_eq!(late.effects, [Effect::Score { side: BLUE, points: 200 }]);
}

#[test]
fn a_platoon_takes_what_it_leaves_out_from_its_company_and_then_its_battalion() {
    let scenario = from_text(DELAY).unwrap();
    let keys = |id| formation(&scenario, id).clone();
    let [scouts, guard, mortars] =
        ["scouts", "guard", "mortars"].map(keys).map(|it| (it.scripted, it.ammunition, it.training));
    assert_eq!(scouts, (true, Some(40), Training::Veteran));
    assert_eq!(guard, (false, Some(100), Training::Veteran));
    assert_eq!(mortars, (false, None, Training::Regular));
}

#[test]
fn every_ready_made_battalion_unfolds_with_its_own_platoons_behind_its_companies() {
    let (rules, plain) = (Rules::builtin(), Arc::new(Map::blank(200, 200)));
    for template in rules.templates.iter().filter(|template| !template.companies.is_empty()) {
        let mut file = ScenarioFile::empty(&plain);
        file.formations.push(FormationEntry {
            id: "bn".into(),
            side: "blue".into(),
            template: Some(template.id.clone()),
            at: Some(Cell::new(100, 100)),
            facing: Some(terrain::Bearing(90.0)),
            ..FormationEntry::default()
        });
        let scenario = ParsedScenario::of(&Source::typed(&file.to_text()), Some(&plain), Depth::Errors)
            .into_scenario()
            .unwrap();
        assert_eq!(scenario.units().len(), rules.units_of(template).count());
        assert_eq!(formation(&scenario, "bn-b1").parent, Some(id_of(&scenario, "bn-b")));
        assert_eq!(["bn-b", "bn1"].map(|id| formation(&scenario, id).parent), [Some(FormationId(0)); 2]);
        let platoons = scenario.formations.iter().filter(|formation| !formation.units.is_empty());
        let (own, forward): (Vec<_>, Vec<_>) =
            platoons.clone().partition(|it| it.parent == Some(FormationId(0)));
        assert!(
            own.iter().map(|it| it.at.x).max() < forward.iter().map(|it| it.at.x).min(),
            "{}",
            template.id
        );
        let cells: std::collections::BTreeSet<Cell> = platoons.clone().map(|it| it.at).collect();
        assert_eq!(cells.len(), platoons.count(), "{}", template.id);
    }
}

#[test]
fn each_fault_in_these_keys_is_one_error_at_its_line() {
    each_gives_one_problem(
        Severity::Error,
        &[
            ("ammunition = 40", "ammunition = 140", "from 0 to 100"),
            ("training = \"veteran\"", "parent = \"group\"", "cannot have a `parent`"),
            ("kind = \"exit\"", "kind = \"exti\"", "did you mean `exit`?"),
            ("known_to = \"red\"", "side = \"red\"", "only an exit has a `side`"),
            ("radius = 60", "known_to = \"blue\"", "must be known to the side that leaves"),
            ("radius = 60", "points_per_minute = 1", "nobody holds an exit"),
            ("battery = \"mortars\"", "battery = \"guard\"", "unknown battery"),
            ("shell = \"smoke\"", "shell = \"bomblets\"", "choose from: explosive, smoke, illumination"),
            ("to = [45, 5]", "to = [45, 500]", "outside the map"),
            ("signal = 2", "signal = 2\nminute = 1", "both a `minute` and a `signal`"),
            ("at = [30, 2] #", "at = [30, 3] #", "the nearest cell of a bridge is [30, 2]"),
            ("party = \"guard\"", "party = \"tanks\"", "belongs to the other side"),
            ("party = \"guard\"", "party = \"gaurd\"", "did you mean `guard`?"),
            ("objective = \"bridge\" }", "objective = \"brigde\" }", "did you mean `bridge`?"),
            ("\"time\", minute = 8", "\"time\"", "the key `minute` is missing"),
            ("release = [\"screen\"]", "release = [\"scren\"]", "did you mean `screen`?"),
            ("after = \"first\"", "after = \"frist\"", "did you mean `first`?"),
            ("chance = 50", "chance = 101", "from 0 to 100"),
            ("{ side = \"blue\", points", "{ side = \"green\", points", "unknown side `green`"),
        ],
    );
}

#[test]
fn each_fault_of_design_in_these_keys_is_one_warning_at_its_line() {
    each_gives_one_problem(
        Severity::Warning,
        &[
            ("to = [30, 4]", "to = [30, 5]", "cannot bridge [30, 5]"),
            ("\"lay-bridge\"", "\"lay-mines\"", "has no mines"),
            ("\"lay-bridge\"", "\"rearm\"", "has no supply vehicle"),
            ("at = [1, 2]", "at = [55, 2]", "starts inside the exit"),
            ("minute = 2.5", "minute = 20", "never fired"),
            ("at = [33, 2]", "at = [11, 1]", "out of range"),
            ("volleys = 2", "volleys = 11", "has only 10 volleys"),
            ("party = \"guard\"", "party = \"mortars\"", "too far from its bridge"),
            ("units = 2", "units = 4", "has only 3 units"),
            ("after = \"first\"", "after = \"late\"", "waits for itself"),
            ("unless = \"through\"", "unless = \"first\"", "the same trigger"),
            ("release = [\"screen\"]", "release = [\"guard\"]", "is not `scripted`"),
        ],
    );
}

#[test]
fn a_circle_of_parents_is_refused() {
    let circle = DELAY.replace("training = \"veteran\"", "parent = \"screen\"");
    assert!(from_text(&circle).err().unwrap().to_string().contains("cannot have a `parent`"));
}

#[test]
fn a_battery_takes_only_so_many_missions() {
    let mission = "[[fire_plan]]\nbattery = 'guns'\nat = [40, 2]\nvolleys = 1\n";
    let with = |more| from_text(&(DELAY.to_owned() + &mission.repeat(more))).err().map(|it| it.list.len());
    assert_eq!((with(63), with(70)), (None, Some(1)));
}

#[test]
fn a_report_names_an_enemy_formation_or_a_place_and_not_both() {
    let with = |keys: &str| format!("{DELAY}\n[[intelligence]]\n{keys}\n");
    let told = from_text(&with("side = 'RED'\nformation = 'Guard'")).unwrap();
    assert_eq!(
        (told.reported_platoons(RED), told.reported_platoons(BLUE)),
        (vec![id_of(&told, "guard")], vec![])
    );
    for (keys, cause) in [
        ("side = 'blue'\nformation = 'guard'", "this side's own formation"),
        ("side = 'red'\nformation = 'gaurd'", "guard"),
        ("side = 'red'\nformation = 'guard'\nat = [1, 1]", "not both"),
        ("side = 'red'\nformation = 'guard'\nradius = 50", "has no `radius`"),
        ("side = 'red'\nat = [900, 1]", "outside the map"),
        ("side = 'red'", "a suspected position with `at`"),
    ] {
        let found = problems(&with(keys));
        assert!(found.list.len() == 1 && found.to_string().contains(cause), "{keys}: {found}");
    }
}
