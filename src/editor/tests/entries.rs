//! Entries made with the tools and changed in their forms.

use model::Shell;
use scenario::{ObjectiveKind, When};
use terrain::Metres;

use super::*;

const GUNS: &str =
    "[[support]]\nid = \"guns\"\nside = \"blue\"\nweapon = \"howitzer-155\"\nguns = 6\nvolleys = 30\n";

#[test]
fn a_fire_plan_is_drawn_as_a_point_a_line_and_an_area_and_then_timed_and_dragged() {
    let mut editor = TestEditor::new(GUNS);
    editor.harness.click("Fire plan");
    editor.left(&[[40, 5]]);
    editor.harness.click("Line");
    editor.left(&[[30, 10], [30, 15], [30, 20]]);
    editor.harness.click("Area");
    editor.left(&[[45, 30], [47, 30], [50, 30]]);
    editor.choose("Shell", "Smoke");
    editor.choose("Fired", "To land at a minute");
    editor.harness.click("Select");
    editor.left(&[[30, 15], [31, 15], [33, 15]]);
    editor.left(&[[33, 20], [34, 22], [36, 25]]);
    let plan: Vec<_> =
        editor.entries().fire_plan.iter().map(|it| (it.at, it.to, it.radius, it.shell, it.minute)).collect();
    assert_eq!(
        plan,
        [
            (Cell::new(40, 5), None, None, None, None),
            (Cell::new(33, 10), Some(Cell::new(36, 25)), None, None, None),
            (Cell::new(45, 30), None, Some(Metres(150.0)), Some(Shell::Smoke), Some(5.0)),
        ]
    );
    assert_eq!(editor.scenario().fire_plan.len(), 3);
}

#[test]
fn a_dragged_road_bridges_a_dragged_river_and_the_bridge_is_prepared_for_demolition() {
    let mut editor = TestEditor::new("");
    editor.harness.click("River");
    editor.left(&[[30, 0], [30, 13], [30, 26], [30, 39]]);
    editor.harness.click("Road");
    editor.left(&[[0, 20], [20, 20], [40, 20], [59, 20]]);
    editor.harness.click("Demolition");
    editor.left(&[[10, 30]]);
    assert!(editor.entries().demolitions.is_empty());
    editor.left(&[[30, 21]]);
    editor.choose("Firing party", "a · blue");
    editor.tick("On go signal");
    let demolition = editor.scenario().demolitions[0];
    assert_eq!(
        (demolition.at, demolition.signal, demolition.party.is_some()),
        (Cell::new(30, 20), Some(1), true)
    );
}

#[test]
fn an_obstacle_line_and_an_exit_are_drawn() {
    let mut editor = TestEditor::new("");
    editor.harness.click("Obstacle");
    editor.left(&[[40, 5], [35, 10], [30, 15]]);
    editor.harness.click("Exit");
    editor.left(&[[57, 30]]);
    editor.choose("Known to", "blue");
    let scenario = editor.scenario();
    assert_eq!(scenario.obstacles[0].cells().len(), 11);
    let exit = &scenario.setting.objectives[0];
    assert_eq!((exit.exit_for, exit.known_to), (Some(SideId::First), Some(SideId::First)));

    editor.choose("Kind", "Hold");
    editor.tick("Each minute");
    assert_ne!(editor.entries().objectives[0].kind, Some(ObjectiveKind::Exit));
    assert_eq!(editor.scenario().setting.objectives[0].points_per_minute, 5);
}

#[test]
fn a_trigger_combines_conditions_follows_another_and_releases_a_scripted_platoon() {
    let mut editor = TestEditor::new("[[trigger]]\nid = \"first\"\nwhen = \"time\"\nminute = 1");
    editor.left(&[[10, 10]]);
    editor.harness.click("Scripted");
    editor.harness.click("Contents");
    editor.harness.click("Add a trigger");
    editor.harness.click("And…");
    editor.choose("and", "A side has losses");
    editor.choose("Only after", "first");
    editor.tick("Later by");
    editor.tick("By chance");
    editor.choose("Releases to AI", "a · blue");
    editor.choose("Scores for", "red");
    editor.harness.click("Ends the battle");
    assert_eq!(editor.entries().triggers[1].and[0].when, When::Losses);
    let trigger = &editor.scenario().triggers[1];
    assert_eq!((trigger.after, trigger.chance, trigger.effects.len()), (Some((0, 120)), Some(50), 3));
}

#[test]
fn a_platoon_gets_a_company_and_a_battalion_that_is_dragged_whole() {
    let mut editor = TestEditor::new("");
    editor.left(&[[10, 10]]);
    editor.stroke(PointerButton::Secondary, &[[40, 30]]);
    editor.harness.scroll_to("Put it in a new company");
    editor.tick("Task");
    editor.harness.0.run_steps(6);
    editor.harness.scroll_to("Lay bridge");
    editor.harness.click("Lay bridge");
    editor.harness.scroll_to("Put it in a new company");
    editor.harness.click("Put it in a new company");
    editor.harness.click("Put it in a new battalion");
    editor.left(&[[10, 10], [12, 12], [15, 15]]);
    assert!(editor.harness.shows("Battalion 1"));
    let scenario = editor.scenario();
    assert_eq!(scenario.chain_of_command(model::FormationId(0)).count(), 3);
    assert_eq!(
        (scenario.formations[0].at, scenario.formations[0].orders[0].task),
        (Cell::new(15, 15), model::Task::LayBridge)
    );
}

#[test]
fn an_id_is_renamed_everywhere_in_one_step_after_a_refusal() {
    let mut editor = TestEditor::new(&format!(
        "{GUNS}[[trigger]]\nid = \"t\"\nwhen = \"time\"\nminute = 1\nreinforce = [\"a\"]"
    ));
    let start = editor.draft().source().text.clone();
    editor.left(&[[10, 10]]);
    editor.harness.click("Rename…");
    editor.enter("guns");
    editor.harness.wait_for("would be used twice");
    editor.enter("guard");
    assert_eq!(editor.draft().source().text, start.replace("\"a\"", "\"guard\""));
    editor.control(Key::Z);
    assert_eq!(editor.draft().source().text, start);
}

#[test]
fn a_unit_type_is_changed_key_by_key_and_a_key_is_taken_back() {
    let mut editor = TestEditor::new("");
    let m1 = model::Rules::builtin().type_id("m1").unwrap();
    let usual = &model::Rules::builtin()[m1];
    editor.harness.click("Types");
    editor.click_text("Change a unit type…");
    editor.type_in(&usual.name.to_uppercase());
    editor.harness.click(
        &crate::types::choices(model::Rules::builtin(), scenario::Entry::Unit(0))[usize::from(m1.0)].1,
    );
    editor.tick("Speed");
    editor.enter("33");
    editor.click_text(&usual.armour.front.to_string());
    editor.enter("999");
    let armour = model::Armour { front: 999.0, ..usual.armour };
    assert_eq!(editor.scenario().setting.rules[m1], model::UnitType { speed: 33.0, armour, ..usual.clone() });
    editor.harness.click("Take back armour");
    assert!(editor.draft().source().text.contains("[[unit]]\nid = \"m1\"\nspeed = 33\n"));
    assert_eq!(editor.scenario().setting.rules[m1].armour, usual.armour);
}

#[test]
fn a_pack_is_included_and_its_nation_offered_beside_the_others() {
    let mut editor = TestEditor::new("");
    let pack = "[[nation]]\nid = \"r\"\nname = \"Ruritania\"\nsince = 1980\nuntil = 1985\n\
                [[template]]\nid = \"guard\"\nname = \"Palace guard\"\nnation = \"r\"\nunits = [\"truck\"]\n";
    fs::write(editor.file.with_file_name("ruritania.toml"), pack).unwrap();
    editor.harness.click("Types");
    editor.click_text("Include a pack…");
    editor.harness.click("ruritania.toml");
    editor.harness.click("Forces");
    let rules = model::Rules::builtin();
    let mut shown = rules.usual_nation(SideId::First).unwrap().name.as_str();
    for nation in rules.nations.iter().map(|nation| nation.name.as_str()).chain(["Ruritania"]) {
        editor.click_text(std::mem::replace(&mut shown, nation));
        editor.harness.click(nation);
        editor.left(&[[30, 20]]);
    }
    let scenario = editor.scenario();
    let nation = |entry: &scenario::FormationEntry| {
        Some(&scenario.setting.rules.template(entry.template.as_ref()?)?.nation)
    };
    assert!(
        editor.entries().formations.iter().filter_map(nation).eq(scenario
            .setting
            .rules
            .nations
            .iter()
            .map(|it| &it.id))
    );
}

#[test]
fn a_report_is_placed_and_then_made_to_name_an_enemy_formation() {
    let mut editor = TestEditor::new("");
    editor.harness.click("Report");
    editor.left(&[[30, 12]]);
    let position = scenario::Report::Position { at: Cell::new(30, 12), radius: terrain::Metres(150.0) };
    assert_eq!(editor.scenario().intelligence, [(model::SideId::First, position)]);
    editor.choose("Told to", "red");
    editor.choose("Of", "a · blue");
    assert_eq!(
        editor.scenario().intelligence,
        [(model::SideId::Second, scenario::Report::Formation(model::FormationId(0)))]
    );
}
