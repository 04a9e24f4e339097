//! A scenario with some of its keys changed, for an experiment.

use model::{Rules, same_id};
use serde::Serialize;
use toml::{Table, Value};

use crate::{Depth, ParsedScenario, Scenario, Severity, Source, suggest};

/// Lists whose entries may change a built-in one, which the file need not have.
const RULE_LISTS: [&str; 4] = ["unit", "weapon", "template", "nation"];
/// With any other key changed, the ground is as it was.
const GROUND_KEYS: [&str; 5] = ["map", "map.rows", "map.terrain", "map.height", "map.lines"];

/// `plain` is what the source gives unchanged. Each setting is a key, as `unit.m1.thermal`, and a value as a file would
/// have it, where text needs no quotes.
pub fn varied(source: &Source, plain: &Scenario, settings: &[(&str, &str)]) -> Result<Scenario, String> {
    if settings.is_empty() {
        return Ok(plain.clone());
    }
    let table: Table = source.clean_text().parse().map_err(|error: toml::de::Error| error.to_string())?;
    let mut file = Value::Table(table);
    for (key, text) in settings {
        let value = text.parse().unwrap_or_else(|_| Value::String((*text).to_owned()));
        set(&mut file, key, value, &plain.setting.rules).map_err(|fault| format!("{key}: {fault}"))?;
    }
    let ground = settings.iter().all(|(key, _)| !GROUND_KEYS.contains(key)).then_some(&plain.setting.map);
    let source =
        Source { text: toml::to_string(&file).map_err(|error| error.to_string())?, ..source.clone() };
    // The lines of the changed text are not those of the user's file, so they are left out.
    ParsedScenario::of(&source, ground, Depth::Errors).into_scenario().map_err(|problems| {
        let errors = problems.list.iter().filter(|problem| problem.severity == Severity::Error);
        let lines = errors
            .map(|it| it.help.as_ref().map_or(it.cause.clone(), |help| format!("{}; {help}", it.cause)));
        lines.take(5).collect::<Vec<_>>().join("\n")
    })
}

fn set(file: &mut Value, path: &str, value: Value, rules: &Rules) -> Result<(), String> {
    let steps: Vec<&str> = path.split('.').collect();
    let mut place = file;
    for (depth, step) in steps.iter().enumerate() {
        let (outer, next) = (steps[depth.saturating_sub(1)].to_lowercase(), steps.get(depth + 1));
        place = match place {
            Value::Array(entries) => {
                let found = entry(entries, &outer, step, rules)?;
                if next.is_none() && found.is_table() && !value.is_table() {
                    return Err(format!("write it as {outer}.ID.KEY"));
                }
                found
            }
            Value::Table(table) => {
                let key = step.to_lowercase();
                let is_list = next.is_some_and(|next| next.starts_with(|it: char| it.is_ascii_digit()))
                    || (depth == 0 && RULE_LISTS.contains(&&*key));
                // A list replaces the whole of a type's own, so one entry is changed in a copy of that.
                let inherited = || figures(rules, &steps[0].to_lowercase(), steps[1])?.get(&key).cloned();
                let list = || (depth == 2).then(inherited).flatten().unwrap_or(Value::Array(Vec::new()));
                table.entry(&key).or_insert_with(|| if is_list { list() } else { Table::new().into() })
            }
            _ => return Err(format!("`{outer}` has no keys of its own")),
        };
    }
    *place = value;
    Ok(())
}

/// Of a unit type, weapon or template, as a file would have them.
fn figures(rules: &Rules, list: &str, id: &str) -> Option<Table> {
    fn written(item: &impl Serialize) -> Option<Table> {
        toml::to_string(item).ok()?.parse().ok()
    }
    match list {
        "unit" => written(&rules[rules.type_id(id)?]),
        "weapon" => written(&rules[rules.weapon_id(id)?]),
        "template" => written(rules.template(id)?),
        _ => None,
    }
}

/// The entry with this id. Where entries have no ids, they are numbered from 1.
fn entry<'a>(
    entries: &'a mut Vec<Value>,
    list: &str,
    id: &str,
    rules: &Rules,
) -> Result<&'a mut Value, String> {
    let mut ids: Vec<String> = (1..)
        .zip(&*entries)
        .map(|(number, entry)| {
            entry.get("id").and_then(Value::as_str).map_or(number.to_string(), str::to_owned)
        })
        .collect();
    let written = ids.len();
    match list {
        "unit" => ids.extend(rules.units.iter().map(|it| it.id.clone())),
        "weapon" => ids.extend(rules.weapons.iter().map(|it| it.id.clone())),
        "template" => ids.extend(rules.templates.iter().map(|it| it.id.clone())),
        "nation" => ids.extend(rules.nations.iter().map(|it| it.id.clone())),
        _ => {}
    }
    let unknown = || {
        let help = suggest(id, &Vec::from_iter(ids.iter().map(String::as_str)));
        format!(
            "the scenario has no {list} `{id}`{}",
            help.map(|help| format!("; {help}")).unwrap_or_default()
        )
    };
    let place = ids.iter().position(|other| same_id(other, id)).ok_or_else(unknown)?;
    if place >= written {
        entries.push(Table::from_iter([("id".to_owned(), ids[place].clone().into())]).into());
    }
    Ok(&mut entries[place.min(written)])
}

#[cfg(test)]
mod tests {
    use model::{Training, Weather};

    use super::*;

    fn mill(settings: &[(&str, &str)]) -> Result<Scenario, String> {
        let text = include_str!("../../tests/stored/format-1/scenario.toml");
        varied(&Source::typed(text), &crate::from_text(text).unwrap(), settings)
    }

    #[test]
    fn a_nested_figure_changes_alone() {
        let scenario = mill(&[
            ("unit.m1.armour.front", "100"),
            ("unit.m113.shaped_armour.rear", "77"),
            ("unit.m1.weapons.1.rounds", "3"),
            ("weapon.tow.accuracy.2", "0.25"),
            ("formation.a1.orders.1.to", "[10, 5]"),
            ("formation.a1.at.1", "4"),
        ])
        .unwrap();
        let mut expected = Rules::builtin().clone();
        let [m1, m113] = ["m1", "m113"].map(|id| usize::from(expected.type_id(id).unwrap().0));
        let (tow, carrier) = (usize::from(expected.weapon_id("tow").unwrap().0), &expected.units[m113]);
        let shaped = model::Armour { rear: 77.0, ..carrier.shaped_armour.unwrap_or(carrier.armour) };
        expected.units[m113].shaped_armour = Some(shaped);
        expected.units[m1].armour.front = 100.0;
        expected.units[m1].weapons[0].rounds = 3;
        expected.weapons[tow].accuracy[1] = 0.25;
        assert_eq!(serde_json::json!(scenario.setting.rules), serde_json::json!(expected));
        assert_eq!((scenario.formations[1].at.x, scenario.formations[1].orders[0].to.x), (4, 10));
    }

    #[test]
    fn every_kind_of_key_can_be_set() {
        let scenario = mill(&[
            ("minutes", "3"),
            ("conditions.weather", "rain"),
            ("conditions.start", "23:30"),
            ("unit.M1.thermal", "0"),
            ("formation.a1.training", "veteran"),
            ("obstacle.1.to", "[23, 4]"),
            ("rules.weather.night", "200"),
            ("side.blue.allowance.targets", "2"),
        ])
        .unwrap();
        let (setting, m1) = (&scenario.setting, scenario.setting.rules.type_id("m1").unwrap());
        assert_eq!(
            (setting.minutes, setting.conditions.weather, setting.conditions.start),
            (3, Weather::Rain, 84_600)
        );
        assert_eq!((setting.rules[m1].thermal, setting.figures.weather.night), (None, 200.0));
        assert_eq!(
            (scenario.formations[1].training, scenario.obstacles[0].area.to.y),
            (Training::Veteran, 4)
        );
        assert_eq!(scenario.allowances[0].targets, 2);
    }

    #[test]
    fn a_wrong_key_id_or_value_is_named() {
        for (key, value, words) in [
            ("conditions.wether", "fog", "weather"),
            ("side.green.break_at", "50", "no side `green`"),
            ("unit.m1.thermal", "-5", "from 0 to 20000"),
            ("trigger.2.minute", "3", "no trigger `2`"),
            ("formation.a1", "3", "formation.ID.KEY"),
        ] {
            let error = mill(&[(key, value)]).err().unwrap();
            assert!(error.contains(words), "{error}");
        }
    }
}
