//! The list of everything in a scenario, and the names by which its entries are shown.

use std::collections::BTreeMap;

use bevy_egui::egui::{CollapsingHeader, Ui, vec2};
use model::*;
use scenario::*;
use ui::{theme, widgets};

use crate::fields::Keyword;

pub fn template_echelon(template: &Template) -> Echelon {
    match (template.units.is_empty(), template.companies.is_empty()) {
        (false, _) => Echelon::Platoon,
        (_, true) => Echelon::Company,
        _ => Echelon::Battalion,
    }
}

/// By what the entry itself says. One that is only a parent counts as a company.
pub fn written_echelon(rules: &Rules, formation: &FormationEntry) -> Echelon {
    let template = formation.template.as_ref().and_then(|id| rules.template(id));
    if formation.units.is_some() {
        Echelon::Platoon
    } else {
        template.map_or(Echelon::Company, template_echelon)
    }
}

/// Counting what is under it too.
pub fn echelon(rules: &Rules, file: &ScenarioFile, index: usize) -> Echelon {
    let is_company = |part: usize| written_echelon(rules, &file.formations[part]) > Echelon::Platoon;
    match written_echelon(rules, &file.formations[index]) {
        Echelon::Company if file.under(index).into_iter().any(is_company) => Echelon::Battalion,
        echelon => echelon,
    }
}

/// Gives the entry that was clicked or added.
pub fn show(ui: &mut Ui, file: &mut ScenarioFile, rules: &Rules, selected: Option<Entry>) -> Option<Entry> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        if ui.button("Add a trigger").clicked() {
            chosen = Some(file.add_trigger(TriggerEntry { minute: Some(5.0), ..TriggerEntry::default() }));
        }
        chosen = add_support(ui, file, rules, SideId::First).or(chosen);
    });
    let forces = SideId::BOTH.map(|side| {
        let own = file.formations.iter().filter(|formation| file.side(&formation.side) == side);
        let units: Vec<&UnitType> = own.flat_map(|formation| units_of(rules, formation)).collect();
        let points: u32 = units.iter().map(|unit| unit.cost).sum();
        (
            format!("{}: {} units, {points} points", side_name(file, side), units.len()),
            order_of_battle(file, side),
        )
    });
    let all = |name: &str, kind: fn(usize) -> Entry| {
        let entries: Vec<_> = file.entries(kind).map(|entry| (entry, 0)).collect();
        (format!("{name} ({})", entries.len()), entries)
    };
    let others = [
        all("Objectives and exits", Entry::Objective),
        all("Fire support", Entry::Support),
        all("Fire plan", Entry::FireMission),
        all("Triggers", Entry::Trigger),
        all("Zones", Entry::Zone),
        all("Obstacles", Entry::Obstacle),
        all("Demolitions", Entry::Demolition),
        all("Intelligence", Entry::Intelligence),
        all("Places", Entry::Place),
    ];
    for (group, (heading, entries)) in
        forces.into_iter().chain(others).enumerate().filter(|(_, it)| !it.1.is_empty())
    {
        let header = CollapsingHeader::new(heading).id_salt(group).default_open(entries.len() <= 8);
        chosen = header
            .show_unindented(ui, |ui| rows(ui, file, entries, selected))
            .body_returned
            .flatten()
            .or(chosen);
    }
    chosen
}

/// The button that gives a side guns off the map.
pub fn add_support(ui: &mut Ui, file: &mut ScenarioFile, rules: &Rules, side: SideId) -> Option<Entry> {
    let clicked = ui.button("Add fire support").on_hover_text("An off-map battery, or aircraft.").clicked();
    let guns = rules
        .support_weapons()
        .filter(|weapon| clicked && weapon.kind == WeaponKind::Indirect && weapon.salvo == 1);
    guns.max_by(|a, b| a.range.0.total_cmp(&b.range.0)).map(|weapon| file.add_support(side, weapon))
}

/// A row for each entry, indented by so many steps. Gives the one that was clicked.
pub fn rows(
    ui: &mut Ui,
    file: &ScenarioFile,
    entries: impl IntoIterator<Item = (Entry, u8)>,
    selected: Option<Entry>,
) -> Option<Entry> {
    let mut chosen = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (entry, depth) in entries {
            let title = title(file, entry);
            let row = widgets::row(ui, 20.0, &title, selected == Some(entry));
            if ui.is_rect_visible(row.rect) {
                let mut inside = row.rect.shrink2(vec2(4.0, 0.0));
                inside.min.x += 14.0 * f32::from(depth + 1);
                widgets::line(ui, inside, &title, theme::font(12.5), theme::TEXT);
            }
            chosen = row.clicked().then_some(entry).or(chosen);
        }
    });
    chosen
}

/// A side's formations, each after its parent and with its depth.
fn order_of_battle(file: &ScenarioFile, side: SideId) -> Vec<(Entry, u8)> {
    let places: BTreeMap<String, usize> = file.formations.iter().map(|it| id_key(&it.id)).zip(0..).collect();
    let parent = |index: &usize| places.get(&id_key(file.formations[*index].parent.as_ref()?)).copied();
    let chain = |index: usize| {
        // A faulty file may have a circle of parents.
        let mut chain: Vec<usize> = std::iter::successors(Some(index), parent).take(3).collect();
        chain.reverse();
        chain
    };
    let own = (0..file.formations.len()).filter(|index| file.side(&file.formations[*index].side) == side);
    let mut chains: Vec<Vec<usize>> = own.map(chain).collect();
    chains.sort();
    chains.iter().map(|chain| (Entry::Formation(chain[chain.len() - 1]), chain.len() as u8 - 1)).collect()
}

pub fn title(file: &ScenarioFile, entry: Entry) -> String {
    let side = |id: &str| side_name(file, file.side(id));
    let named = |name: &Option<String>, id: &String| name.as_ref().unwrap_or(id).clone();
    let figures = |own: &Figures| {
        own.get("name").or(own.get("id")).and_then(|it| it.as_str()).unwrap_or_default().to_owned()
    };
    match entry {
        Entry::Formation(index) => named(&file.formations[index].name, &file.formations[index].id),
        Entry::Objective(index) => named(&file.objectives[index].name, &file.objectives[index].id),
        Entry::Support(index) => {
            let support = &file.support[index];
            format!("{} of {}", named(&support.name, &support.id), side(&support.side))
        }
        Entry::Zone(index) => format!("{} deployment zone", side(&file.zones[index].side)),
        Entry::Obstacle(index) => {
            let belt = &file.obstacles[index];
            format!("{} of {} at {}", belt.kind.title(), side(&belt.side), belt.from)
        }
        Entry::Demolition(index) => {
            let demolition = &file.demolitions[index];
            format!("Demolition of {} at {}", side(&demolition.side), demolition.at)
        }
        Entry::Intelligence(index) => {
            let report = &file.intelligence[index];
            let subject = report.formation.clone().or(report.at.map(|at| at.to_string()));
            format!("Report to {} of {}", side(&report.side), subject.as_deref().unwrap_or("nothing"))
        }
        Entry::FireMission(index) => {
            format!("{} · {}", mission_title(&file.fire_plan[index]), file.fire_plan[index].battery)
        }
        Entry::Trigger(index) => file.triggers[index].id.clone(),
        Entry::Place(index) => file.places[index].name.clone(),
        Entry::Unit(index) => figures(&file.units[index]),
        Entry::Weapon(index) => figures(&file.weapons[index]),
        Entry::Template(index) => figures(&file.templates[index]),
        Entry::Nation(index) => figures(&file.nations[index]),
    }
}

/// Its shell, and when it is fired.
pub fn mission_title(mission: &FireMissionEntry) -> String {
    let shell = mission.shell.unwrap_or_default().title();
    match (mission.minute, mission.signal) {
        (Some(minute), _) => format!("{shell} at {minute} min"),
        (_, Some(signal)) => format!("{shell} on signal {signal}"),
        _ => shell,
    }
}

/// Short enough for a button.
pub fn side_name(file: &ScenarioFile, side: SideId) -> String {
    let side = &file.sides[side as usize];
    side.name.as_ref().unwrap_or(&side.id).chars().take(14).collect()
}

/// Those that the entry itself lists or names by a template.
pub fn units_of<'a>(rules: &'a Rules, formation: &FormationEntry) -> Vec<&'a UnitType> {
    let listed = formation.units.iter().flatten().filter_map(|id| rules.type_id(id)).map(|id| &rules[id]);
    let template = formation.template.as_ref().and_then(|id| rules.template(id));
    listed.chain(template.into_iter().flat_map(|template| rules.units_of(template))).collect()
}
