//! The form of a trigger: its conditions, and what it then does.

use bevy_egui::egui::Ui;

use scenario::*;
use terrain::Point;
use ui::{theme, widgets};

use super::{FormContext, fire_mission, waypoints};
use crate::fields;

const KINDS: [(When, &str); 7] = [
    (When::Time, "A minute has come"),
    (When::Taken, "An objective is taken"),
    (When::Holds, "An objective is held"),
    (When::Losses, "A side has losses"),
    (When::Entered, "A side enters an area"),
    (When::Contact, "A side sights the enemy"),
    (When::Exited, "Units have left by an exit"),
];
/// The side of a new area, in cells.
const FIRST_AREA: f32 = 20.0;

pub fn show(ui: &mut Ui, file: &mut ScenarioFile, index: usize, context: FormContext) {
    let mut own = file.triggers[index].clone();
    conditions(ui, file, &mut own, context);
    let others: Vec<_> = file
        .triggers
        .iter()
        .filter(|other| other.id != own.id)
        .map(|it| (it.id.clone(), it.id.clone()))
        .collect();
    let followed = own.after.is_some();
    fields::optional_id(ui, "Only after", &mut own.after, Some("None"), &others);
    own.delay_minutes.take_if(|_| followed && own.after.is_none());
    if own.after.is_some() || own.delay_minutes.is_some() {
        fields::optional_number(
            ui,
            "Later by",
            &mut own.delay_minutes,
            2.0,
            0.0..=MAX_MINUTES as f32,
            " min",
        );
    }
    fields::optional_id(ui, "Never after", &mut own.unless, Some("None"), &others);
    fields::optional_number(ui, "By chance", &mut own.chance, 50, 0..=100, "%");
    widgets::section(ui, "Then");
    effects(ui, file, &mut own, context);
    file.triggers[index] = own;
}

fn conditions(ui: &mut Ui, file: &ScenarioFile, own: &mut TriggerEntry, context: FormContext) {
    let mut first = own.condition();
    condition(ui, "When", file, &mut first, context);
    ConditionEntry {
        when: own.when,
        minute: own.minute,
        side: own.side,
        objective: own.objective,
        losses: own.losses,
        units: own.units,
        from: own.from,
        to: own.to,
    } = first;
    for (label, list) in [("and", &mut own.and), ("or else", &mut own.or)] {
        let mut number = 0;
        list.retain_mut(|other| {
            number += 1;
            ui.separator();
            ui.push_id((label, number), |ui| {
                condition(ui, label, file, other, context);
                !fields::row(ui, "", |ui| ui.button("Remove the condition").clicked())
            })
            .inner
        });
    }
    fields::row(ui, "Add", |ui| {
        let buttons = [
            ("And…", "A condition that must hold as well.", &mut own.and),
            ("Or…", "A condition that is enough by itself.", &mut own.or),
        ];
        for (label, hint, list) in buttons {
            if ui.button(label).on_hover_text(hint).clicked() {
                list.push(ConditionEntry { minute: Some(5.0), ..ConditionEntry::default() });
            }
        }
    });
    ui.separator();
}

fn condition(ui: &mut Ui, label: &str, file: &ScenarioFile, own: &mut ConditionEntry, context: FormContext) {
    let held = file.objectives.iter().filter(|goal| goal.kind != Some(ObjectiveKind::Exit));
    let objectives: Vec<_> =
        held.map(|goal| (goal.id.clone(), goal.name.as_ref().unwrap_or(&goal.id).clone())).collect();
    let (sides, map, middle) = (fields::sides(file), context.map, context.middle());
    let changed = fields::menu_row(ui, label, &mut own.when, KINDS);
    let needs = |key| own.when.keys().contains(&key);
    if changed {
        own.minute = needs("minute").then_some(5.0);
        own.side = own.side.take().or(Some(sides[0].0.clone())).filter(|_| needs("side"));
        own.objective = own
            .objective
            .take()
            .or(objectives.first().map(|(id, _)| id.clone()))
            .filter(|_| needs("objective"));
        own.losses = needs("losses").then_some(5);
        own.units = needs("units").then_some(5);
        own.from = needs("from").then_some(middle);
        own.to = needs("to").then(|| map.clamp(middle.centre() + Point::new(FIRST_AREA, FIRST_AREA)).cell());
    }
    if needs("side") {
        fields::optional_id(ui, "Side", &mut own.side, None, &sides);
    }
    match own.when {
        When::Time => fields::usual_number(ui, "Minute", &mut own.minute, 0.0, 0.0..=MAX_MINUTES as f32, ""),
        When::Taken | When::Holds => {
            fields::optional_id(ui, "Objective", &mut own.objective, None, &objectives)
        }
        When::Losses => fields::usual_number(ui, "Units lost", &mut own.losses, 1, 1..=MAX_UNITS as u32, ""),
        When::Exited => fields::usual_number(ui, "Units gone", &mut own.units, 1, 1..=MAX_UNITS as u32, ""),
        When::Entered => {
            own.from.iter_mut().for_each(|from| fields::cell(ui, "From", from, map));
            own.to.iter_mut().for_each(|to| fields::cell(ui, "To", to, map));
        }
        When::Contact => {}
    }
}

fn effects(ui: &mut Ui, file: &ScenarioFile, own: &mut TriggerEntry, context: FormContext) {
    let (sides, formations) = (fields::sides(file), context.formations(|_| true));
    let had_message = own.message.is_some();
    fields::prose(ui, "A message", &mut own.message);
    own.tell.take_if(|_| had_message && own.message.is_none());
    if own.message.is_some() || own.tell.is_some() {
        fields::optional_id(ui, "Tell", &mut own.tell, Some("Both sides"), &sides);
    }
    fields::id_list(ui, "Brings on", &mut own.reinforce, "Nobody", &formations);
    let scripted = context.formations(|it| it.scripted);
    if !scripted.is_empty() || !own.release.is_empty() {
        fields::id_list(ui, "Releases to AI", &mut own.release, "Nobody", &scripted);
    }

    let mut signalled = own.go.as_ref().map(|go| go.side.clone());
    fields::optional_id(ui, "Go signal for", &mut signalled, Some("Nobody"), &sides);
    own.go = signalled.map(|side| SignalEntry { side, signal: own.go.as_ref().map_or(1, |go| go.signal) });
    own.go.iter_mut().for_each(|go| fields::number(ui, "Signal", &mut go.signal, 1..=9, ""));

    let mut scorer = own.score.as_ref().map(|score| score.side.clone());
    fields::optional_id(ui, "Scores for", &mut scorer, Some("Nobody"), &sides);
    own.score = scorer.map(|side| ScoreEntry {
        side,
        points: own.score.as_ref().map_or(ObjectiveEntry::POINTS, |score| score.points),
    });
    own.score.iter_mut().for_each(|score| fields::number(ui, "Points", &mut score.points, 0..=1_000_000, ""));
    fields::flag(ui, "Ends the battle", &mut own.end, false);

    let batteries = context.batteries(file);
    let mut battery = own.fire_mission.as_ref().map(|mission| mission.battery.clone());
    fields::optional_id(
        ui,
        "Calls fire from",
        &mut battery,
        Some("Nobody"),
        &fire_mission::names(&batteries, &sides),
    );
    let fresh = FireMissionEntry { at: context.middle(), volleys: Some(3), ..FireMissionEntry::default() };
    own.fire_mission =
        battery.map(|battery| FireMissionEntry { battery, ..own.fire_mission.take().unwrap_or(fresh) });
    if let Some(mission) = &mut own.fire_mission {
        fire_mission::show(ui, mission, &batteries, context.map);
        ui.label(theme::dim("Drag its target on the map."));
    }

    let had_marcher = own.formation.is_some();
    fields::optional_id(ui, "Orders for", &mut own.formation, Some("Nobody"), &formations);
    if own.formation.is_some() {
        if own.orders.is_empty() || own.mission.is_some() {
            super::mission::show(
                ui,
                &mut own.mission,
                context,
                &formations,
                &fire_mission::names(&batteries, &sides),
            );
        }
        if own.mission.is_none() || !own.orders.is_empty() {
            waypoints::show(ui, &mut own.orders, context.map);
        }
    } else if had_marcher {
        (own.orders, own.mission) = Default::default();
    }
}
