//! A scenario with some of its keys changed, for an experiment.

use std::sync::Arc;

use model::{Rules, same_id};
use terrain::Map;
use toml::{Table, Value};

use crate::{Depth, ParsedScenario, Scenario, Severity, Source, suggest};

/// Lists whose entries may change a built-in one, which the file need not have.
const RULE_LISTS: [&str; 4] = ["unit", "weapon", "template", "nation"];

/// Each setting is a key, as `unit.m1.thermal`, and a value as a file would have it, where text needs no quotes.
/// With `ground`, the map's files are not read.
pub fn varied(
    source: &Source,
    ground: Option<&Arc<Map>>,
    settings: &[(&str, &str)],
) -> Result<Scenario, String> {
    let plain =
        ParsedScenario::of(source, ground, Depth::Errors).into_scenario().map_err(|it| it.to_string())?;
    if settings.is_empty() {
        return Ok(plain);
    }
    let mut file: Table = source.clean_text().parse().map_err(|error: toml::de::Error| error.to_string())?;
    for (key, text) in settings {
        let value = text.parse().unwrap_or_else(|_| Value::String((*text).to_owned()));
        set(&mut file, key, value, &plain.setting.rules).map_err(|fault| format!("{key}: {fault}"))?;
    }
    let source = Source { text: file.to_string(), ..source.clone() };
    // The lines of the changed text are not those of the user's file, so they are left out.
    ParsedScenario::of(&source, ground, Depth::Errors).into_scenario().map_err(|problems| {
        let errors = problems.list.iter().filter(|problem| problem.severity == Severity::Error);
        let lines = errors
            .map(|it| it.help.as_ref().map_or(it.cause.clone(), |help| format!("{}; {help}", it.cause)));
        lines.take(5).collect::<Vec<_>>().join("\n")
    })
}

fn set(file: &mut Table, path: &str, value: Value, rules: &Rules) -> Result<(), String> {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let first = first.to_lowercase();
    if rest.is_empty() {
        file.insert(first, value);
        return Ok(());
    }
    let is_numbered = rest.starts_with(|letter: char| letter.is_ascii_digit());
    let is_list = RULE_LISTS.contains(&&*first) || is_numbered;
    match file
        .entry(&first)
        .or_insert_with(|| if is_list { Value::Array(Vec::new()) } else { Table::new().into() })
    {
        Value::Table(table) => set(table, rest, value, rules),
        Value::Array(entries) => {
            let (id, rest) = rest.split_once('.').ok_or(format!("write it as {first}.ID.KEY"))?;
            set(entry(entries, &first, id, rules)?, rest, value, rules)
        }
        _ => Err(format!("`{first}` has no keys of its own")),
    }
}

/// The entry with this id. Where entries have no ids, they are numbered from 1.
fn entry<'a>(
    entries: &'a mut Vec<Value>,
    list: &str,
    id: &str,
    rules: &Rules,
) -> Result<&'a mut Table, String> {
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
    entries[place.min(written)].as_table_mut().ok_or(format!("the entries of `{list}` have no keys"))
}

#[cfg(test)]
mod tests {
    use model::{Training, Weather};

    use super::*;

    fn mill(settings: &[(&str, &str)]) -> Result<Scenario, String> {
        varied(&Source::typed(include_str!("../../tests/stored/format-1/scenario.toml")), None, settings)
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
