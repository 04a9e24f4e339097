//! The player's force between battles: its store, and a row for each platoon.

use bevy_egui::egui::{self, Align2, Color32, Rect, Ui, pos2, vec2};
use campaign::{Force, RosterPlatoon};
use model::SideId;
use ui::symbols::{Echelon, Symbol};
use ui::widgets::{self, ChoiceButton};
use ui::{theme, words};

use super::platoon_panel;

/// The share of the panel's height that the chosen platoon takes.
const DETAIL_SHARE: f32 = 0.44;

#[derive(Default)]
pub struct Roster {
    chosen: Option<usize>,
}

impl Roster {
    /// It can be changed only while it `is_open`. Returns whether it was.
    pub fn show(&mut self, ui: &mut Ui, force: &mut Force, side: SideId, is_open: bool) -> bool {
        let (mut changed, height) = (false, ui.available_height() * DETAIL_SHARE);
        summary(ui, force);
        let spend = |()| {
            ChoiceButton::new("Let the staff spend the store", false)
                .enabled(is_open && force.can_spend())
                .hint("The next battle's platoons come first, and their dearest units.")
        };
        if widgets::choices(ui, 1, &[()], spend).is_some() {
            force.spend_the_store();
            changed = true;
        }
        match self.chosen.filter(|chosen| *chosen < force.platoons.len()) {
            Some(chosen) => {
                let panel = theme::foot("platoon", height);
                changed |= panel.show(ui, |ui| platoon_panel::show(ui, force, chosen, is_open)).inner;
            }
            None => {
                let hint =
                    theme::dim("Click a platoon for its units and its record, and to refit or merge it.");
                theme::foot("hint", 46.0).show(ui, |ui| ui.label(hint));
            }
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut order: Vec<usize> = (0..force.platoons.len()).collect();
            let first_of =
                |platoon: &RosterPlatoon| force.platoons.iter().position(|it| it.company == platoon.company);
            order.sort_by_cached_key(|place| {
                (force.platoons[*place].company.is_none(), first_of(&force.platoons[*place]))
            });
            let (fighting, mut company) = (force.platoons.iter().filter(|it| it.fights()).count(), None);
            for place in order {
                let platoon = &mut force.platoons[place];
                if company.replace(platoon.company.clone()).as_ref() != Some(&platoon.company) {
                    widgets::section(ui, platoon.company.as_deref().unwrap_or("Other platoons"));
                }
                let may_change = is_open && (platoon.rests || fighting > 1);
                let (clicked, toggled) = row(ui, platoon, side, self.chosen == Some(place), may_change);
                self.chosen = if clicked { Some(place) } else { self.chosen };
                platoon.rests ^= toggled;
                changed |= toggled;
            }
        });
        changed
    }
}

fn summary(ui: &mut Ui, force: &Force) {
    ui.label(theme::strong("Your force", 17.0));
    let of =
        |part: u32, whole: u32| format!("{} of {} points", words::thousands(part), words::thousands(whole));
    widgets::fact(ui, "Strength", &of(force.strength(), force.establishment()));
    if let Some(limit) = force.limit {
        widgets::fact(ui, "Committed", &format!("{} allowed", of(force.committed(), limit)));
    }
    let repairs = words::count(force.repairs as usize, "repair");
    widgets::fact(
        ui,
        "In store",
        &format!("{} points of replacements, {repairs}", words::thousands(force.replacements)),
    );
}

fn strength_colour(share: f32) -> Color32 {
    match share {
        0.75.. => theme::GOOD,
        0.45.. => theme::WARNING,
        _ => theme::BAD,
    }
}

/// Returns whether it was clicked, and whether its button for resting was.
fn row(ui: &mut Ui, platoon: &RosterPlatoon, side: SideId, chosen: bool, may_change: bool) -> (bool, bool) {
    let response = widgets::row(ui, 28.0, &platoon.name, chosen);
    let area = response.rect.shrink2(vec2(4.0, 0.0));
    let from_right = |left: f32, right: f32| {
        Rect::from_x_y_ranges(area.right() - left..=area.right() - right, area.y_range())
    };
    let symbol = Symbol::of(side, platoon.slots.iter().map(|slot| &slot.kind), Echelon::Unit);
    Symbol { opacity: if platoon.fights() { 1.0 } else { 0.45 }, ..symbol }.paint(
        ui.painter(),
        area.left_center() + vec2(11.0, 0.0),
        20.0,
    );
    let ink = if platoon.units() > 0 { theme::TEXT } else { theme::DIM };
    widgets::line(
        ui,
        area.with_min_x(area.left() + 28.0).with_max_x(area.right() - 186.0),
        &platoon.name,
        theme::font(13.0),
        ink,
    );
    let (state, colour) = match () {
        () if platoon.units() == 0 => ("", theme::DIM),
        () if platoon.slots.iter().any(|slot| slot.needs_repair()) => ("damaged", theme::WARNING),
        () if platoon.is_tired() => ("tired", theme::WARNING),
        () => ("", theme::DIM),
    };
    widgets::line(ui, from_right(184.0, 128.0), state, theme::font(11.0), colour);
    let units = format!("{}/{}", platoon.units(), platoon.slots.len());
    ui.painter().text(
        pos2(area.right() - 100.0, area.center().y),
        Align2::RIGHT_CENTER,
        units,
        theme::font(12.0),
        ink,
    );
    widgets::bar(
        ui,
        from_right(96.0, 62.0).shrink2(vec2(0.0, 11.0)),
        platoon.share(),
        strength_colour(platoon.share()),
    );
    let button = from_right(56.0, 0.0).shrink2(vec2(0.0, 3.0));
    if !platoon.is_called || platoon.units() == 0 {
        let why = if platoon.units() == 0 { "gone" } else { "no part" };
        ui.painter().text(button.center(), Align2::CENTER_CENTER, why, theme::font(11.5), theme::DIM);
        return (response.clicked(), false);
    }
    let choice = ChoiceButton::new(if platoon.rests { "Rests" } else { "Fights" }, !platoon.rests)
        .enabled(may_change)
        .hint("Click to change. A platoon that has fought three battles running is tired, and one at rest recovers.");
    (response.clicked(), widgets::button_at(ui, button, response.id.with("rest"), choice))
}
