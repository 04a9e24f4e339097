//! Lays a file's own unit types, weapons, templates and nations over those that are known so far.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::problem_sink::{At, ProblemSink, each};
use super::resolver::Ids;
use super::validate::required;
use crate::file::schema;
use crate::*;
use model::*;

const SHAPED_ARMOUR: &str = "shaped_armour";

/// Rules that are being built, with where each id is, because packs may hold tens of thousands.
pub struct Layers {
    pub rules: Rules,
    nations: Places,
    weapons: Places,
    units: Places,
    templates: Places,
}

struct Places(HashMap<String, usize>);

impl Places {
    fn of<T>(items: &[T], id_of: impl Fn(&T) -> &String) -> Places {
        Places(items.iter().map(|item| id_of(item).to_ascii_lowercase()).zip(0..).collect())
    }

    fn get(&self, id: &str) -> Option<usize> {
        self.0.get(&id.to_ascii_lowercase()).copied()
    }
}

impl Layers {
    pub fn builtin() -> Layers {
        let rules = Rules::builtin().clone();
        Layers {
            nations: Places::of(&rules.nations, |it| &it.id),
            weapons: Places::of(&rules.weapons, |it| &it.id),
            units: Places::of(&rules.units, |it| &it.id),
            templates: Places::of(&rules.templates, |it| &it.id),
            rules,
        }
    }
}

pub fn lay(report: &mut ProblemSink, file: &PackFile, layers: &mut Layers) {
    let rules = &mut layers.rules;
    let nations =
        overlay(report, "nation", &file.nations, &mut rules.nations, &mut layers.nations, |it| &it.id);
    for (at, index) in nations {
        check_years(report, &at, Some(rules.nations[index].since), Some(rules.nations[index].until));
    }
    let weapons =
        overlay(report, "weapon", &file.weapons, &mut rules.weapons, &mut layers.weapons, |it| &it.id);
    let units = overlay(report, "unit", &file.units, &mut rules.units, &mut layers.units, |it| &it.id);
    let templates =
        overlay(report, "template", &file.templates, &mut rules.templates, &mut layers.templates, |it| {
            &it.id
        });
    for (at, index) in weapons {
        let weapon = &rules.weapons[index];
        if weapon.min_range >= weapon.range {
            report.error(&at.then("range"), "`range` must be more than `min_range`");
        }
    }
    for (at, index) in units {
        rules.units[index].thermal.take_if(|range| range.0 == 0.0);
        check_years(report, &at, rules.units[index].since, rules.units[index].until);
        for (at, mounting) in each(&at.then("weapons"), &rules.units[index].weapons) {
            if layers.weapons.get(&mounting.weapon).is_none() {
                let known = rules.weapons.iter().map(|weapon| weapon.id.as_str());
                report.unknown_rule(&at.then("weapon"), "weapon", &mounting.weapon, known);
            }
        }
    }
    for (at, index) in templates {
        let template = &layers.rules.templates[index];
        check_template(report, &at, layers, template);
        check_years(report, &at, template.since, template.until);
    }
}

fn check_years(report: &mut ProblemSink, at: &At, since: Option<u16>, until: Option<u16>) {
    if since.zip(until).is_some_and(|(since, until)| until < since) && !report.is_spoilt(&at.then("since")) {
        report.error(&at.then("until"), "`until` is before `since`");
    }
}

/// Adds or replaces one item for each entry, and says where each now is.
fn overlay<T: Serialize + DeserializeOwned + JsonSchema>(
    report: &mut ProblemSink,
    list: &'static str,
    entries: &[Figures],
    items: &mut Vec<T>,
    places: &mut Places,
    id_of: impl Fn(&T) -> &String,
) -> Vec<(At, usize)> {
    let mut declared = Ids::new(list);
    let mut changed = Vec::new();
    let schema = LazyLock::new(schema::of::<T>);
    for (at, entry) in each(&At::top(list), entries) {
        let text = |key: &str| entry.get(key).and_then(Value::as_str).map(str::trim);
        let position = |id: &str| places.get(id);
        let id = text("id").unwrap_or_default();
        declared.add(report, &at.then("id"), id);
        let own = position(id);
        // Before an id was built in, a user's file could only have meant something of its own by it.
        let is_own_thing = !is_of_first_release(list, id)
            && (entry.contains_key("like") || stands_alone(list, &schema, entry));
        let kept = own.filter(|_| !is_own_thing);
        let base = text("like").map_or(kept, position);
        match (text("like"), base) {
            (Some(like), None) => {
                report.unknown_rule(
                    &at.then("like"),
                    list,
                    like,
                    items.iter().map(|item| id_of(item).as_str()),
                );
            }
            (None, None) => {
                for key in lacking(&schema, entry) {
                    report.missing(
                        &at.then(key),
                        "give it, or take the missing figures from another with `like`",
                    );
                }
            }
            _ => {}
        }
        let needs_name = own.is_none() || (is_own_thing && base != own);
        let laid_over = |base: Option<&T>| {
            let mut figures = base.and_then(|base| serde_json::to_value(base).ok()).unwrap_or_default();
            if needs_name {
                figures["name"] = id.into();
            }
            // In this order, so that shaped armour which is not given follows the armour that is.
            let (shaped, plain): (Vec<_>, Vec<_>) = entry.iter().partition(|(key, _)| *key == SHAPED_ARMOUR);
            for (key, value) in plain.into_iter().chain(shaped).filter(|(key, _)| *key != "like") {
                if key == SHAPED_ARMOUR && figures[key].is_null() {
                    figures[key] = figures["armour"].clone();
                }
                match (&mut figures[key], value) {
                    (Value::Object(earlier), Value::Object(changes)) => earlier.extend(changes.clone()),
                    (figure, _) => *figure = value.clone(),
                }
            }
            figures["id"] = kept.map_or(id, |index| id_of(&items[index])).into();
            serde_json::from_value::<T>(figures)
        };
        // An entry that cannot stand as it is gets the rest from the first item, so that what names it is
        // not blamed too.
        let item = match laid_over(base.map(|index| &items[index])) {
            Err(_) if report.has_errors() => laid_over(items.first()),
            item => item,
        };
        match (item, own) {
            (Err(error), _) => report.error(&at, error.to_string()),
            (Ok(item), Some(index)) => {
                items[index] = item;
                changed.push((at, index));
            }
            (Ok(item), None) => {
                places.0.insert(id.to_ascii_lowercase(), items.len());
                changed.push((at, items.len()));
                items.push(item);
            }
        }
    }
    changed
}

fn is_of_first_release(list: &str, id: &str) -> bool {
    static IDS: LazyLock<BTreeMap<String, Vec<String>>> =
        LazyLock::new(|| toml::from_str(assets::FIRST_IDS).expect("the embedded ids are valid"));
    IDS.get(list).is_some_and(|ids| ids.iter().any(|first| first.eq_ignore_ascii_case(id)))
}

/// The keys that a wholly new entry needs, and this one does not give.
fn lacking<'a>(schema: &'a Value, entry: &Figures) -> impl Iterator<Item = &'a str> {
    required(schema).filter(|key| *key != "name" && !entry.contains_key(*key))
}

fn stands_alone(list: &str, schema: &Value, entry: &Figures) -> bool {
    let has_parts = ["units", "platoons", "companies"].iter().any(|key| entry.contains_key(*key));
    lacking(schema, entry).next().is_none() && (list != "template" || has_parts)
}

fn check_template(report: &mut ProblemSink, at: &At, layers: &Layers, template: &Template) {
    let Layers { rules, units, templates, .. } = layers;
    let part = |report: &mut ProblemSink, at: &At, id: &str| {
        let found = templates.get(id.trim()).map(|place| &rules.templates[place]);
        if found.is_none() {
            report.unknown_rule(at, "template", id, rules.templates.iter().map(|it| it.id.as_str()));
        }
        found
    };
    let spoilt =
        ["like", "units", "platoons", "companies"].into_iter().any(|key| report.is_spoilt(&at.then(key)));
    if template.units.is_empty() == (template.platoons.is_empty() && template.companies.is_empty()) && !spoilt
    {
        let help = "a platoon has `units`, a company has `platoons`, and a battalion has `companies` too";
        report.error_with(
            at,
            format!("the template `{}` needs one of `units` and `platoons`", template.id),
            help,
        );
    }
    for (at, id) in each(&at.then("units"), &template.units) {
        if units.get(id.trim()).is_none() {
            report.unknown_rule(&at, "unit type", id, rules.units.iter().map(|it| it.id.as_str()));
        }
    }
    for (at, id) in each(&at.then("platoons"), &template.platoons) {
        if part(report, &at, id).is_some_and(|platoon| platoon.units.is_empty()) {
            report.error(&at, format!("`{id}` in `platoons` is a company, not a platoon"));
        }
    }
    for (at, id) in each(&at.then("companies"), &template.companies) {
        let is_company = |it: &Template| it.units.is_empty() && it.companies.is_empty();
        if part(report, &at, id).is_some_and(|it| !is_company(it)) {
            report.error(&at, format!("`{id}` in `companies` is not a company"));
        }
    }
}
