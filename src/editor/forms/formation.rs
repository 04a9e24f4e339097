//! The form of a platoon, company or battalion.

use bevy_egui::egui::{CollapsingHeader, Ui};
use model::*;
use scenario::*;
use ui::words::Named;
use ui::{theme, words};

use super::{FormContext, unit_states, waypoints};
use crate::contents;
use crate::{fields, types};

/// Gives another entry to go to.
pub fn show(ui: &mut Ui, file: &mut ScenarioFile, index: usize, context: FormContext) -> Option<Entry> {
    let (mut own, FormContext { map, rules, .. }) = (file.formations[index].clone(), context);
    let (echelon, above, under) =
        (contents::echelon(rules, file, index), inherited(file, index), file.under(index));

    let units =
        under.iter().chain([&index]).flat_map(|part| contents::units_of(rules, &file.formations[*part]));
    ui.label(theme::dim(words::counted(units.map(|unit| unit.name.as_str()))));
    fields::optional_text(ui, "Name", &mut own.name, &own.id);
    fields::id(ui, "Side", &mut own.side, &fields::sides(file));
    if echelon < Echelon::Battalion || own.parent.is_some() {
        let side = file.side(&own.side);
        let fits = |it: &Formation| {
            it.side == side
                && it.units.is_empty()
                && !same_id(&it.id, &own.id)
                && (echelon == Echelon::Platoon || it.parent.is_none())
        };
        let parents = context.formations(fits);
        fields::optional_id(ui, "Part of", &mut own.parent, Some("None"), &parents);
    }
    makeup(ui, &mut own, rules);
    own.at.iter_mut().for_each(|at| fields::cell(ui, "At", at, map));
    fields::bearing(ui, "Facing", &mut own.facing, above.facing.map_or(90.0, |facing| facing.0));
    fields::usual_choice(ui, "Training", &mut own.training, above.training.unwrap_or_default());
    fields::usual_number(
        ui,
        "Ammunition",
        &mut own.ammunition,
        above.ammunition.unwrap_or(100),
        0..=100,
        "%",
    );
    fields::optional_number(
        ui,
        "Arrives late",
        &mut own.arrive_minute,
        10.0,
        0.0..=MAX_MINUTES as f32,
        " min",
    );
    ui.horizontal(|ui| {
        fields::flag(ui, "Dug in", &mut own.dug_in, above.dug_in.unwrap_or(false));
        let rides = own.template.is_some() && own.dug_in.or(above.dug_in) != Some(true);
        fields::flag(ui, "Mounted", &mut own.mounted, above.mounted.unwrap_or(rides));
        fields::flag(ui, "Scripted", &mut own.scripted, above.scripted.unwrap_or(false));
    });
    fields::flag(ui, "Unready until it takes alarm", &mut own.unready, above.unready.unwrap_or(false));
    if own.scripted.or(above.scripted) == Some(true) {
        ui.label(theme::dim("The AI leaves it to its orders, until a trigger releases it."));
    }
    CollapsingHeader::new("Standing procedures").show_unindented(ui, |ui| procedures(ui, &mut own, &above));
    if echelon == Echelon::Platoon {
        let units: Vec<&UnitType> = contents::units_of(rules, &file.formations[index]).into_iter().collect();
        let ammunition = own.ammunition.or(above.ammunition).unwrap_or(100);
        CollapsingHeader::new("Condition of its units")
            .show_unindented(ui, |ui| unit_states::show(ui, &mut own.condition, &units, ammunition));
    }
    if own.orders.is_empty() || own.mission.is_some() {
        let side = file.side(&own.side);
        let batteries = super::fire_mission::names(&context.batteries(file), &fields::sides(file));
        super::mission::show(
            ui,
            &mut own.mission,
            context,
            &context.formations(|it| it.side == side),
            &batteries,
        );
    }
    if own.mission.is_none() || !own.orders.is_empty() {
        waypoints::show(ui, &mut own.orders, map);
    }
    if !own.orders.is_empty() || own.patrol.is_some() {
        fields::flag(ui, "Patrol these points", &mut own.patrol, false);
    }

    if own.side != file.formations[index].side {
        own.parent = None;
        under.into_iter().for_each(|part| file.formations[part].side.clone_from(&own.side));
    }
    file.formations[index] = own;
    ui.add_space(4.0);
    organise(ui, file, index, echelon, context)
}

/// The buttons that split it, or lead up the chain of command.
fn organise(
    ui: &mut Ui,
    file: &mut ScenarioFile,
    index: usize,
    echelon: Echelon,
    context: FormContext,
) -> Option<Entry> {
    let own = &file.formations[index];
    let has_parent = own.parent.is_some();
    let split = match contents::written_echelon(context.rules, own) {
        Echelon::Company if own.template.is_some() => Some("Split into platoons"),
        Echelon::Battalion => Some("Split into companies"),
        _ => None,
    };
    let hint = "Writes out its parts, so that each can be placed and ordered by itself.";
    if let Some((label, scenario)) = split.zip(context.scenario)
        && ui.button(label).on_hover_text(hint).clicked()
    {
        file.split(index, scenario);
    }
    if let Some(parent) = file.parent_of(index) {
        let label = format!("Select {}", contents::title(file, Entry::Formation(parent)));
        return ui.button(label).clicked().then_some(Entry::Formation(parent));
    }
    let label =
        if echelon == Echelon::Platoon { "Put it in a new company" } else { "Put it in a new battalion" };
    (!has_parent && echelon < Echelon::Battalion && ui.button(label).clicked())
        .then(|| file.add_parent(index, echelon == Echelon::Platoon))
}

/// The keys that a formation takes from its company and battalion, where it leaves them out.
fn inherited(file: &ScenarioFile, index: usize) -> FormationEntry {
    let parent = file.parent_of(index);
    let chain = [parent, parent.and_then(|parent| file.parent_of(parent))];
    let above = || chain.iter().flatten().map(|index| &file.formations[*index]);
    FormationEntry {
        facing: above().find_map(|it| it.facing),
        training: above().find_map(|it| it.training),
        ammunition: above().find_map(|it| it.ammunition),
        dug_in: above().find_map(|it| it.dug_in),
        mounted: above().find_map(|it| it.mounted),
        scripted: above().find_map(|it| it.scripted),
        shape: above().find_map(|it| it.shape),
        spacing: above().find_map(|it| it.spacing),
        fire: above().find_map(|it| it.fire),
        drills: above().find_map(|it| it.drills),
        under_shells: above().find_map(|it| it.under_shells),
        carriers: above().find_map(|it| it.carriers),
        under_fire: above().find_map(|it| it.under_fire),
        searchlight: above().find_map(|it| it.searchlight),
        unready: above().find_map(|it| it.unready),
        ..FormationEntry::default()
    }
}

/// Its template, or its units.
fn makeup(ui: &mut Ui, own: &mut FormationEntry, rules: &Rules) {
    let echelon = contents::written_echelon(rules, own);
    if let Some(template) = &mut own.template {
        let is_known = rules.template(template).is_some();
        let alike =
            types::templates(rules, |other| contents::template_echelon(other) == echelon || !is_known);
        fields::id(ui, "Kind", template, &alike);
        if echelon == Echelon::Platoon && ui.button("Choose its units one by one").clicked() {
            own.units = rules.template(template).map(|template| template.units.clone());
            (own.template, own.mounted) = (None, own.mounted.or(Some(own.dug_in != Some(true))));
        }
    } else if let Some(units) = &mut own.units {
        let types = types::choices(rules, Entry::Unit(0));
        for (number, unit) in (1..).zip(units.iter_mut()) {
            fields::id(ui, &format!("Unit {number}"), unit, &types);
        }
        ui.horizontal(|ui| {
            if ui.button("One more").clicked() {
                units.extend(units.last().cloned());
            }
            if units.len() > 1 && ui.button("One fewer").clicked() {
                units.pop();
            }
        });
    }
}

fn procedures(ui: &mut Ui, own: &mut FormationEntry, above: &FormationEntry) {
    let usual = Procedures::default();
    fields::usual_choice(ui, "Shape", &mut own.shape, above.shape.unwrap_or(usual.shape));
    let spacing = above.spacing.unwrap_or(usual.spacing).0;
    fields::metres(&mut own.spacing, |metres| {
        fields::usual_number(ui, "Spacing", metres, spacing, 10.0..=500.0, " m")
    });
    fields::usual_choice(ui, "Fire", &mut own.fire, above.fire.unwrap_or(usual.fire));
    fields::metres(&mut own.armour_range, |metres| {
        fields::optional_number(ui, "Armour inside", metres, 1000.0, 0.0..=6000.0, " m")
    });
    fields::metres(&mut own.infantry_range, |metres| {
        fields::optional_number(ui, "Infantry inside", metres, 300.0, 0.0..=6000.0, " m")
    });
    fields::usual_choice(ui, "Drills", &mut own.drills, above.drills.unwrap_or_default());
    let drills = own.drills.or(above.drills).unwrap_or_default();
    ui.label(theme::dim(drills.meaning()));
    // A preset of its own replaces the details of those above it.
    let (preset, inherited) = (drills.over(usual), Some(above).filter(|_| own.drills.is_none()));
    let under_fire = inherited.and_then(|it| it.under_fire).unwrap_or(preset.under_fire);
    fields::usual_choice(ui, "Under fire", &mut own.under_fire, under_fire);
    let under_shells = inherited.and_then(|it| it.under_shells).unwrap_or(preset.under_shells);
    fields::usual_choice(ui, "Under shells", &mut own.under_shells, under_shells);
    fields::usual_choice(
        ui,
        "Carriers",
        &mut own.carriers,
        inherited.and_then(|it| it.carriers).unwrap_or(preset.carriers),
    );
    fields::usual_choice(
        ui,
        "Searchlight",
        &mut own.searchlight,
        above.searchlight.unwrap_or(usual.searchlight),
    );
    fields::optional_number(ui, "Moves after", &mut own.relocate_after, 2, 1..=100, " rounds");
    fields::optional_number(ui, "Withdraws at", &mut own.withdraw_at, 50, 1..=100, "% lost");
}
