//! The side panel's read-only parts: the selection's heading and its units.

use bevy_egui::egui::{Align2, Rect, Sense, Ui, vec2};
use model::{Recipient, SideView, Status, Stores, UnitView};

use super::SituationMap;
use super::force_summary::{ForceSummary, level_colour};
use super::rounds_left;
use crate::symbols::Echelon;
use crate::tactical_graphics::Badge;
use crate::words::{self, Named};
use crate::{theme, widgets};

/// What a larger force carries is too much to list.
const MOST_WITH_LOAD: usize = 30;

/// The selection's symbol, name, make-up and state.
pub fn heading(ui: &mut Ui, situation_map: &SituationMap) {
    let (view, formations) = (&situation_map.view, situation_map.selection.formations(&situation_map.view));
    let Some(first) = formations.first() else { return };
    let units = situation_map.selection.units(view);
    let summary = ForceSummary::of(view, &units);
    let title = match &situation_map.selection.0[..] {
        [Recipient::Formation(_)] => first.name.to_string(),
        [Recipient::Units(_)] => format!("One of {}", first.name),
        bodies => format!("{} selected", bodies.len()),
    };
    let living = units.iter().filter(|unit| !matches!(unit.status, Status::Destroyed | Status::Exited));
    let mut kinds = Vec::from_iter(living.map(|unit| &view.setting.rules[unit.kind]));
    // If the line must be cut short, it keeps what matters most.
    let mut worth = std::collections::BTreeMap::<&str, u32>::new();
    kinds.iter().for_each(|kind| *worth.entry(&kind.name).or_default() += kind.cost);
    kinds.sort_by_key(|kind| std::cmp::Reverse(worth[kind.name.as_str()]));
    let make_up = words::counted(kinds.iter().map(|kind| kind.name.as_str()));
    let doing = if summary.broken_until.is_some() { "broken, falling back".into() } else { summary.state() };
    let state = format!("{doing} · {}", first.training.name());

    let response = ui.allocate_response(vec2(ui.available_width(), 52.0), Sense::hover());
    let area = response.rect;
    summary.symbol(view, first.side, Echelon::Unit).paint(
        ui.painter(),
        area.left_center() + vec2(18.0, 0.0),
        32.0,
    );
    let row =
        |top: f32| Rect::from_min_max(area.min + vec2(44.0, top), area.right_top() + vec2(0.0, top + 17.0));
    widgets::line(ui, row(0.0), &title, theme::bold(14.5), theme::TEXT);
    let fits = |text: &String| {
        ui.painter().layout_no_wrap(text.clone(), theme::font(12.0), theme::DIM).size().x <= row(19.0).width()
    };
    let kinds = Vec::from_iter(make_up.split(", "));
    let shortened = (1..kinds.len()).rev().map(|count| format!("{} and others", kinds[..count].join(", ")));
    let shown = [make_up.clone()]
        .into_iter()
        .chain(shortened)
        .find(fits)
        .unwrap_or_else(|| words::count(summary.alive, "unit"));
    widgets::line(ui, row(19.0), &shown, theme::font(12.0), theme::DIM);
    widgets::line(ui, row(35.0), &state, theme::font(12.0), summary.colour);
    if shown != make_up {
        response.on_hover_text(make_up);
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        widgets::meter(ui, "Morale", summary.morale, level_colour(summary.morale));
        let ammunition =
            widgets::meter(ui, "Ammunition", summary.ammunition, level_colour(summary.ammunition));
        ammunition.on_hover_ui(|ui| rounds_left::show(ui, view, &units));
        widgets::meter(ui, "Suppression", summary.suppression, level_colour(1.0 - summary.suppression));
        for badge in &summary.badges {
            let (_, area) = ui.allocate_space(vec2(ui.available_width(), 16.0));
            badge.paint(ui.painter(), area.left_center() + vec2(Badge::WIDTH / 2.0, 0.0));
            widgets::line(
                ui,
                area.with_min_x(area.left() + 19.0),
                badge.name(),
                theme::font(12.0),
                theme::WARNING,
            );
        }
        if let Some(load) = load(view, &units).filter(|_| units.len() <= MOST_WITH_LOAD) {
            ui.label(theme::dim(load).size(12.0));
        }
    });
}

/// What they carry besides their own ammunition, if they are made to carry anything.
fn load(view: &SideView, units: &[&UnitView]) -> Option<String> {
    let living = || units.iter().filter(|unit| unit.status.is_alive());
    let stock = |share: fn(Stores) -> f32, noun: &str| {
        let full: f32 = living().filter_map(|unit| view.setting.rules[unit.kind].stores()).map(share).sum();
        let left: f32 = living().filter_map(|unit| unit.stores).map(share).sum();
        (full > 0.0).then(|| words::count(left.ceil() as usize, noun))
    };
    let ploughs = living().filter(|unit| view.setting.rules[unit.kind].plough).count();
    let is_guest = |rider: &&UnitView| matches!(rider.status, Status::Aboard(carrier) if living().any(|unit| unit.id == carrier && unit.platoon != rider.platoon));
    let mut guests: Vec<_> = view.units.iter().filter(is_guest).map(|rider| rider.platoon).collect();
    guests.dedup();
    let stores = [
        stock(|stores| stores.bridge.into(), "bridge"),
        stock(|stores| stores.line_charges.into(), "line charge"),
        stock(|stores| stores.mines.into(), "cell").map(|cells| format!("mines for {cells}")),
        stock(|stores| stores.supply, "load").map(|loads| format!("{loads} of ammunition")),
        (ploughs > 0).then(|| words::count(ploughs, "plough")),
    ];
    let guests = guests.into_iter().filter_map(|id| view.formation(id)).map(words::call_sign);
    let all: Vec<String> = stores.into_iter().flatten().chain(guests).collect();
    (!all.is_empty()).then(|| format!("Carries {}", all.join(", ")))
}

/// A row for each unit of the selection. A click picks that unit alone.
pub fn units(ui: &mut Ui, situation_map: &mut SituationMap) {
    let view = situation_map.view.clone();
    ui.spacing_mut().item_spacing.y = 0.0;
    for unit in situation_map.selection.units(&view) {
        let kind = &view.setting.rules[unit.kind];
        let response = widgets::row(ui, 22.0, &kind.name, false);
        if !ui.is_rect_visible(response.rect) {
            continue;
        }
        let (inside, summary) = (response.rect.shrink2(vec2(6.0, 0.0)), ForceSummary::of(&view, &[unit]));
        let men = (kind.on_foot() && unit.status.is_alive()).then(|| format!("{} men", unit.men));
        let disarmed = (unit.disarmed && unit.status.is_alive()).then(|| "disarmed".to_string());
        let state =
            [men, disarmed, Some(summary.doing.into())].into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let state = ui.painter().text(
            inside.right_center(),
            Align2::RIGHT_CENTER,
            state,
            theme::font(11.5),
            summary.colour,
        );
        widgets::line(ui, inside.with_max_x(state.left() - 5.0), &kind.name, theme::font(13.0), theme::TEXT);
        if response.on_hover_ui(|ui| figures(ui, &view, unit)).clicked() && unit.status == Status::Active {
            situation_map.selection.0 = vec![Recipient::Units(vec![unit.id])];
        }
    }
}

fn figures(ui: &mut Ui, view: &SideView, unit: &UnitView) {
    let kind = &view.setting.rules[unit.kind];
    ui.label(theme::strong(&kind.name, 13.5));
    let sight = if kind.thermal.is_some_and(|reach| reach.0 > 0.0) { " · thermal sight" } else { "" };
    ui.label(theme::dim(format!(
        "{:.0} km/h{}{sight}",
        kind.speed,
        if kind.swims { " · swims" } else { "" }
    )));
    if kind.armour.front > 0.0 {
        ui.label(theme::dim(format!(
            "Armour {:.0} mm front, {:.0} mm side",
            kind.armour.front, kind.armour.side
        )));
    }
    for weapon in view.setting.rules.weapons_of(kind) {
        ui.label(format!("{}: {}, pierces {:.0} mm", weapon.name, weapon.range, weapon.penetration));
    }
    rounds_left::show(ui, view, &[unit]);
}
