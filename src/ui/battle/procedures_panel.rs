//! The side panel's Drills page: standing procedures.

use bevy_egui::egui::{CollapsingHeader, Ui};
use model::{Carriers, Drills, Order, Procedures, Searchlight, SideView, UnderFire, UnderShells, UnitView};
use terrain::Metres;

use super::fire_input::RANGE_STEP;
use super::order_input::OrderInput;
use crate::situation_map::selection::Selection;
use crate::theme;
use crate::widgets::{self, ChoiceButton};
use crate::words::Named;

pub fn show(ui: &mut Ui, view: &SideView, selection: &Selection, order_input: &mut OrderInput) {
    let Some(now) = selection.formations(view).first().map(|formation| formation.procedures) else { return };

    widgets::section(ui, "How it looks after itself");
    let describe = |drills: Drills| {
        ChoiceButton::new(drills.name(), Drills::of(now) == Some(drills)).hint(drills.meaning())
    };
    if let Some(drills) = widgets::choices(ui, 4, &Drills::ALL, describe) {
        selection
            .formations(view)
            .iter()
            .for_each(|it| order_input.order(Order::Drills { formation: it.id, drills }));
    }
    ui.label(theme::dim(Drills::of(now).map_or("It has details of its own.", Drills::meaning)));
    CollapsingHeader::new("Details").show_unindented(ui, |ui| details(ui, view, selection, order_input, now));

    widgets::section(ui, "Fire on vehicles within");
    if let Some(range) = ranges(ui, now.armour_range, [500.0, 1000.0, 1500.0, 2000.0], 5000.0) {
        order_input.set_procedures(view, selection, |procedures| procedures.armour_range = range);
    }
    widgets::section(ui, "Fire on infantry within");
    if let Some(range) = ranges(ui, now.infantry_range, [100.0, 200.0, 400.0, 800.0], 2000.0) {
        order_input.set_procedures(view, selection, |procedures| procedures.infantry_range = range);
    }

    let has_light = |unit: &&UnitView| {
        let kind = &view.setting.rules[unit.kind];
        kind.infrared.0 + kind.searchlight.0 > 0.0
    };
    if view.setting.conditions.daylight(view.tick) < 1.0 && selection.units(view).iter().any(has_light) {
        widgets::section(ui, "Searchlights");
        let describe = |light: Searchlight| {
            ChoiceButton::new(light.name(), light == now.searchlight).hint(light.meaning())
        };
        let lights = [Searchlight::Off, Searchlight::Infrared, Searchlight::White];
        if let Some(light) = widgets::choices(ui, 3, &lights, describe) {
            order_input.set_procedures(view, selection, |procedures| procedures.searchlight = light);
        }
    }

    widgets::section(ui, if order_input.editing() { "Spacing on this leg" } else { "Spacing" });
    let spacing = order_input.current(view, selection).spacing.unwrap_or(now.spacing);
    let describe = |gap: Metres| {
        ChoiceButton::new(gap.to_string(), gap == spacing).hint("Wide spacing suffers less from artillery.")
    };
    match widgets::choices(ui, 4, &[30.0, 50.0, 100.0, 150.0].map(Metres), describe) {
        Some(gap) if order_input.editing() => {
            order_input.set(view, selection, |waypoint| waypoint.spacing = Some(gap))
        }
        Some(gap) => order_input.set_procedures(view, selection, |procedures| procedures.spacing = gap),
        None => {}
    }
}

/// What the presets are made of.
fn details(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    now: Procedures,
) {
    widgets::section(ui, "Change position after firing");
    let describe = |rounds: Option<u8>| {
        let label = rounds.map_or("Stay".into(), |rounds| rounds.to_string());
        ChoiceButton::new(label, rounds == now.relocate_after).hint(
            "A halted vehicle moves to a new position after this many rounds, before the enemy finds it.",
        )
    };
    // A scenario may have set a figure of its own.
    let last = now.relocate_after.filter(|rounds| *rounds > 3).or(Some(5));
    if let Some(rounds) = widgets::choices(ui, 5, &[Some(1), Some(2), Some(3), last, None], describe) {
        order_input.set_procedures(view, selection, |procedures| procedures.relocate_after = rounds);
    }

    widgets::section(ui, "Under fire");
    let describe =
        |drill: UnderFire| ChoiceButton::new(drill.name(), drill == now.under_fire).hint(drill.meaning());
    if let Some(drill) =
        widgets::choices(ui, 3, &[UnderFire::Continue, UnderFire::Cover, UnderFire::Withdraw], describe)
    {
        order_input.set_procedures(view, selection, |procedures| procedures.under_fire = drill);
    }

    widgets::section(ui, "Withdraw after losing");
    let describe = |share: Option<u8>| {
        ChoiceButton::new(share.map_or("Never".into(), |share| format!("{share}%")), share == now.withdraw_at)
    };
    if let Some(share) = widgets::choices(ui, 4, &[Some(25), Some(50), Some(75), None], describe) {
        order_input.set_procedures(view, selection, |procedures| procedures.withdraw_at = share);
    }

    widgets::section(ui, "Under shells");
    let describe = |drill: UnderShells| {
        let is_free = now.under_fire != UnderFire::Continue;
        ChoiceButton::new(drill.name(), drill == now.under_shells && is_free)
            .enabled(is_free)
            .hint(drill.meaning())
    };
    if let Some(drill) = widgets::choices(ui, 2, &[UnderShells::Move, UnderShells::Stay], describe) {
        order_input.set_procedures(view, selection, |procedures| procedures.under_shells = drill);
    }

    widgets::section(ui, "Carriers in an assault");
    let describe =
        |drill: Carriers| ChoiceButton::new(drill.name(), drill == now.carriers).hint(drill.meaning());
    if let Some(drill) = widgets::choices(ui, 2, &[Carriers::StayBack, Carriers::Follow], describe) {
        order_input.set_procedures(view, selection, |procedures| procedures.carriers = drill);
    }
}

/// Returns the new choice, if there is one.
fn ranges(ui: &mut Ui, now: Option<Metres>, steps: [f32; 4], most: f32) -> Option<Option<Metres>> {
    let options: Vec<Option<Metres>> =
        steps.into_iter().map(|step| Some(Metres(step))).chain([None]).collect();
    let clicked = widgets::choices(ui, 5, &options, |range| {
        let choice = ChoiceButton::new(range.map_or("Auto".into(), |range| range.to_string()), range == now);
        choice.hint(match range {
            Some(_) => "A short range makes an ambush. It answers fire from any range.",
            None => "Crews open fire when they have a fair chance to hit, or when the enemy fires.",
        })
    });
    let slid = widgets::slider(ui, "Range", now.map(|range| range.0), 0.0..=most, RANGE_STEP, " m");
    clicked.or(slid.map(|range| Some(Metres(range))))
}
