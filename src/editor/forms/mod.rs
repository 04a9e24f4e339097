//! The forms in which entries are edited. Those of the smaller entries are here.

mod figures;
mod fire_mission;
mod formation;
mod mission;
mod trigger;
mod unit_states;
mod waypoints;
pub mod whole;

use bevy_egui::egui::Ui;
use model::*;
use scenario::*;
use terrain::{Cell, Map};
use ui::theme;

use crate::{contents, fields};

/// What a form has asked the session for.
pub enum FormRequest {
    GoTo(Entry),
    Rename(IdOwner),
}

/// What the forms read besides the file.
#[derive(Clone, Copy)]
pub struct FormContext<'a> {
    pub map: &'a Map,
    pub rules: &'a Rules,
    /// As of the last check, and so perhaps a step behind the file.
    pub scenario: Option<&'a Scenario>,
}

/// Guns on the map or off it, or a flight of aircraft.
pub struct BatteryChoice<'a> {
    pub id: String,
    pub name: String,
    pub side: SideId,
    pub weapon: &'a Weapon,
}

impl<'a> FormContext<'a> {
    /// The id and name of each formation that passes a test, also of the parts of ready-made ones.
    pub fn formations(&self, wanted: impl Fn(&Formation) -> bool) -> Vec<(String, String)> {
        let Some(scenario) = self.scenario else { return Vec::new() };
        let choice = |it: &Formation| {
            (it.id.clone(), format!("{} · {}", it.name, scenario.setting.sides[it.side].name))
        };
        scenario.formations.iter().filter(|it| wanted(it)).map(choice).collect()
    }

    pub fn batteries(&self, file: &ScenarioFile) -> Vec<BatteryChoice<'a>> {
        let rules = self.rules;
        let off_map = file.support.iter().filter_map(|it| {
            let weapon = &rules[rules.weapon_id(&it.weapon)?];
            let name = it.name.as_ref().unwrap_or(&weapon.name).clone();
            Some(BatteryChoice { id: it.id.clone(), name, side: file.side(&it.side), weapon })
        });
        let on_map =
            self.scenario.into_iter().flat_map(|scenario| scenario.formations.iter()).filter_map(|it| {
                let mut weapons = it.units.iter().flat_map(|unit| rules.weapons_of(&rules[*unit]));
                let weapon = weapons.find(|weapon| weapon.kind == WeaponKind::Indirect)?;
                Some(BatteryChoice { id: it.id.clone(), name: it.name.clone(), side: it.side, weapon })
            });
        off_map.chain(on_map).collect()
    }

    fn middle(&self) -> Cell {
        Cell::new(self.map.width() / 2, self.map.height() / 2)
    }
}

pub fn entry(
    ui: &mut Ui,
    file: &mut ScenarioFile,
    entry: Entry,
    context: FormContext,
) -> Option<FormRequest> {
    let (sides, map) = (fields::sides(file), context.map);
    ui.label(theme::strong(contents::title(file, entry), 15.0));
    let renamed =
        entry.id_owner().filter(|owner| fields::own_id(ui, file.id(*owner))).map(FormRequest::Rename);
    let corners = |ui: &mut Ui, from: &mut Cell, to: &mut Cell| {
        fields::cell(ui, "From", from, map);
        fields::cell(ui, "To", to, map);
    };
    match entry {
        Entry::Formation(index) => {
            return formation::show(ui, file, index, context).map(FormRequest::GoTo).or(renamed);
        }
        Entry::Trigger(index) => trigger::show(ui, file, index, context),
        Entry::Objective(index) => objective(ui, &mut file.objectives[index], &sides, map),
        Entry::Unit(_) | Entry::Weapon(_) | Entry::Template(_) | Entry::Nation(_) => {
            figures::show(ui, file, entry, context.rules)
        }
        Entry::FireMission(index) => {
            let batteries = context.batteries(file);
            let mission = &mut file.fire_plan[index];
            fields::id(ui, "Battery", &mut mission.battery, &fire_mission::names(&batteries, &sides));
            fire_mission::show(ui, mission, &batteries, map);
        }
        Entry::Demolition(index) => {
            let side = file.side(&file.demolitions[index].side);
            let demolition = &mut file.demolitions[index];
            fields::id(ui, "Side", &mut demolition.side, &sides);
            fields::cell(ui, "Bridge at", &mut demolition.at, map);
            fields::optional_id(
                ui,
                "Firing party",
                &mut demolition.party,
                Some("Any unit nearby"),
                &context.formations(|it| it.side == side),
            );
            fields::optional_number(ui, "On go signal", &mut demolition.signal, 1, 1..=9, "");
            ui.label(theme::dim("An order can always blow it, while the firing party is near and alive."));
        }
        Entry::Intelligence(index) => {
            let told = file.side(&file.intelligence[index].side);
            intelligence(
                ui,
                &mut file.intelligence[index],
                &sides,
                &context.formations(|it| it.side != told),
                context,
            );
        }
        Entry::Zone(index) => {
            let zone = &mut file.zones[index];
            fields::id(ui, "Side", &mut zone.side, &sides);
            corners(ui, &mut zone.from, &mut zone.to);
        }
        Entry::Obstacle(index) => {
            let belt = &mut file.obstacles[index];
            fields::choice(ui, "Kind", &mut belt.kind);
            fields::id(ui, "Side", &mut belt.side, &sides);
            corners(ui, &mut belt.from, &mut belt.to);
            fields::flag(ui, "Only the line between them", &mut belt.line, false);
            fields::flag(ui, "Known to both sides", &mut belt.known, false);
        }
        Entry::Support(index) => {
            let support = &mut file.support[index];
            let weapons: Vec<_> = context
                .rules
                .support_weapons()
                .map(|weapon| (weapon.id.clone(), weapon.name.clone()))
                .collect();
            fields::optional_text(ui, "Name", &mut support.name, "Its weapon's");
            fields::id(ui, "Side", &mut support.side, &sides);
            fields::id(ui, "Weapon", &mut support.weapon, &weapons);
            fields::number(ui, "Guns or aircraft", &mut support.guns, 1..=36, "");
            fields::number(ui, "Volleys", &mut support.volleys, 1..=1000, "");
        }
        Entry::Place(index) => {
            fields::text(ui, "Name", &mut file.places[index].name);
            fields::cell(ui, "At", &mut file.places[index].at, map);
        }
    }
    renamed
}

fn intelligence(
    ui: &mut Ui,
    own: &mut IntelligenceEntry,
    sides: &[(String, String)],
    enemies: &[(String, String)],
    context: FormContext,
) {
    fields::id(ui, "Told to", &mut own.side, sides);
    let was = own.formation.clone();
    fields::optional_id(ui, "Of", &mut own.formation, Some("A suspected position"), enemies);
    if own.formation != was || own.formation.is_none() && own.at.is_none() {
        (own.at, own.radius) = (own.formation.is_none().then(|| context.middle()), None);
    }
    if let Some(at) = &mut own.at {
        fields::cell(ui, "At", at, context.map);
        let (usual, most) = (IntelligenceEntry::RADIUS.0, IntelligenceEntry::WIDEST.0);
        fields::metres(&mut own.radius, |radius| {
            fields::usual_number(ui, "Radius", radius, usual, 0.0..=most, " m")
        });
    }
    ui.label(theme::dim(match own.formation {
        Some(_) => "The side learns where each of its units starts, and what it is.",
        None => "It need not be true. The side believes it until it has seen the ground to be empty.",
    }));
}

fn objective(ui: &mut Ui, own: &mut ObjectiveEntry, sides: &[(String, String)], map: &Map) {
    fields::optional_text(ui, "Name", &mut own.name, &own.id);
    let was = own.kind;
    fields::usual_choice(ui, "Kind", &mut own.kind, ObjectiveKind::Hold);
    let is_exit = own.kind == Some(ObjectiveKind::Exit);
    if own.kind != was {
        (own.held_by, own.points_per_minute) = (None, None);
        own.side = is_exit.then(|| own.known_to.clone().unwrap_or_else(|| sides[0].0.clone()));
    }
    fields::cell(ui, "At", &mut own.at, map);
    fields::metres(&mut own.radius, |radius| {
        fields::usual_number(ui, "Radius", radius, ObjectiveEntry::RADIUS.0, 30.0..=3000.0, " m")
    });
    // A key of the other kind is shown too, or its error could not be mended here.
    if is_exit || own.side.is_some() {
        fields::optional_id(ui, "Exit for", &mut own.side, (!is_exit).then_some("Nobody"), sides);
    }
    if !is_exit || own.held_by.is_some() {
        fields::optional_id(ui, "Held by", &mut own.held_by, Some("Nobody"), sides);
    }
    fields::optional_id(ui, "Known to", &mut own.known_to, Some("Both sides"), sides);
    let label = if is_exit { "Points" } else { "At the end" };
    fields::usual_number(
        ui,
        label,
        &mut own.points,
        ObjectiveEntry::POINTS,
        0..=1_000_000,
        if is_exit { "" } else { " points" },
    );
    if !is_exit || own.points_per_minute.is_some() {
        fields::optional_number(ui, "Each minute", &mut own.points_per_minute, 5, 0..=10_000, " points");
    }
    if is_exit {
        ui.label(theme::dim(
            "Units leave the map on arriving. The side scores by the share of its force that has left.",
        ));
    }
    ui.label(theme::dim("For comparison, a platoon of tanks is worth 250 to 450 points."));
}
