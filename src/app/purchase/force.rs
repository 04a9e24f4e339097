//! The force that has been bought so far, and what is left of the budget.

use bevy_egui::egui::{self, Align, Align2, Layout, Rect, Sense, Ui, UiBuilder, pos2, vec2};
use scenario::{Item, Purchase, PurchaseError};
use ui::widgets::ChoiceButton;
use ui::words::{self, Named};
use ui::{theme, widgets};

use super::PurchaseScreen;
use super::offer_details::TRAININGS;
use super::offers::Branch;

#[derive(Clone, Copy)]
enum ForceAction {
    Suggest,
    Clear,
    Undo,
}

impl PurchaseScreen {
    /// Returns whether the player is done.
    pub(super) fn force(&mut self, ui: &mut Ui, purchase: &mut Purchase) -> bool {
        self.budget(ui, purchase);
        let foot = theme::foot("done", 74.0).show(ui, |ui| {
            ui.add_space(6.0);
            self.actions(ui, purchase);
            ui.vertical_centered_justified(|ui| widgets::primary(ui, "Done").clicked()).inner
        });
        egui::ScrollArea::vertical().id_salt("bought").auto_shrink(false).show(ui, |ui| {
            if purchase.items.is_empty() {
                ui.add_space(8.0);
                ui.label("Nothing bought yet.");
                ui.label(theme::dim(
                    "Click + beside a formation, or start from a suggestion. If you buy nothing, the computer buys for this side.",
                ));
            }
            ui.spacing_mut().item_spacing.y = 2.0;
            for (item, count) in purchase.counted() {
                self.bought_row(ui, &item, count, purchase);
            }
        });
        foot.inner
    }

    fn budget(&self, ui: &mut Ui, purchase: &Purchase) {
        let (spent, budget) = (self.prices.total(purchase), self.prices.budget);
        let (headline, colour) = match budget.checked_sub(spent) {
            Some(left) => (format!("{} left", words::thousands(left)), theme::TEXT),
            None => (format!("{} over", words::thousands(spent - budget)), theme::BAD),
        };
        let (_, area) = ui.allocate_space(vec2(ui.available_width(), 28.0));
        ui.painter().text(area.left_center(), Align2::LEFT_CENTER, headline, theme::bold(21.0), colour);
        let units = words::count(self.prices.units(purchase).count(), "unit");
        let totals = format!("{} of {} points · {units}", words::thousands(spent), words::thousands(budget));
        ui.painter().text(
            area.right_center() + vec2(0.0, 3.0),
            Align2::RIGHT_CENTER,
            totals,
            theme::font(12.5),
            theme::DIM,
        );
        let (track, _) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
        let fill = if spent > budget { theme::BAD } else { theme::side_colour(self.side) };
        widgets::bar(ui, track, spent as f32 / budget.max(1) as f32, fill);
        match self.prices.check(purchase) {
            Err(PurchaseError::OverBudget(_)) | Ok(()) => {}
            Err(_) if purchase.items.is_empty() => {}
            Err(fault) => _ = ui.label(theme::dim(format!("Not ready: {fault}.")).color(theme::WARNING)),
        }
        ui.add_space(4.0);
    }

    fn bought_row(&mut self, ui: &mut Ui, item: &Item, count: usize, purchase: &mut Purchase) {
        let (offer, name) = (self.prices.offer(item), self.prices.name(item));
        let title = format!("{count} × {name}");
        let response = widgets::row(ui, 48.0, &title, false);
        let inside = response.rect.shrink2(vec2(6.0, 3.0));
        let button = |from_right: f32| {
            Rect::from_center_size(pos2(inside.right() - from_right, inside.center().y), vec2(26.0, 26.0))
        };
        let (less, more) = (button(43.0), button(13.0));
        let text = inside.with_min_x(inside.left() + 36.0).with_max_x(less.left() - 8.0);
        let (top, bottom) = text.split_top_bottom_at_fraction(0.48);
        widgets::line(
            ui,
            top,
            &title,
            theme::font(13.0),
            if offer.is_some() { theme::TEXT } else { theme::WARNING },
        );
        if let Some(offer) = offer {
            self.paint_symbol(ui.painter(), inside.left_center() + vec2(13.0, 0.0), offer);
            let points = words::thousands(offer.price(item.training()) * count as u32);
            ui.painter().text(
                bottom.right_center(),
                Align2::RIGHT_CENTER,
                points,
                theme::bold(12.5),
                theme::TEXT,
            );
        }
        match (offer, item) {
            (None, _) => {
                _ = widgets::line(ui, bottom, "Not in service this year", theme::font(11.5), theme::WARNING)
            }
            (_, Item::Support { .. }) => {
                _ = widgets::line(ui, bottom, "Off the map", theme::font(11.5), theme::DIM)
            }
            (_, Item::Formation { .. }) => choose_training(ui, bottom, item, purchase),
        }
        if widgets::button_at(
            ui,
            less,
            response.id.with("less"),
            ChoiceButton::new("−", false).hint("Give one back."),
        ) {
            purchase.remove(item);
        }
        let another = ChoiceButton::new("+", false).enabled(self.prices.allows(purchase, item).is_ok());
        if widgets::button_at(ui, more, response.id.with("more"), another) {
            purchase.items.push(item.clone());
        }
        if let Some(offer) = offer.filter(|_| response.clicked()) {
            (self.branch, self.chosen) = (Branch::of(self.rules(), offer), Some(offer.item.clone()));
        }
    }

    fn actions(&mut self, ui: &mut Ui, purchase: &mut Purchase) {
        let is_empty = purchase.items.is_empty();
        self.undo.take_if(|(_, after)| after != purchase);
        let describe = |action| match action {
            ForceAction::Suggest => {
                ChoiceButton::new(if is_empty { "Suggest a force" } else { "Spend the rest" }, false)
                    .hint("The computer spends what is left, as it would for itself.")
            }
            ForceAction::Clear => ChoiceButton::new("Clear", false).enabled(!is_empty),
            ForceAction::Undo => ChoiceButton::new("Undo", false)
                .enabled(self.undo.is_some())
                .hint("Takes back a suggestion, or Clear."),
        };
        let after = match widgets::choices(
            ui,
            3,
            &[ForceAction::Suggest, ForceAction::Clear, ForceAction::Undo],
            describe,
        ) {
            None => return,
            Some(ForceAction::Suggest) => self.generator.suggest(self.side, purchase.clone()),
            Some(ForceAction::Clear) => Purchase::default(),
            Some(ForceAction::Undo) => {
                *purchase = self.undo.take().map_or_else(|| purchase.clone(), |(before, _)| before);
                return;
            }
        };
        if after != *purchase {
            self.undo = Some((std::mem::replace(purchase, after.clone()), after));
        }
    }
}

fn choose_training(ui: &mut Ui, area: Rect, item: &Item, purchase: &mut Purchase) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::left_to_right(Align::Center)));
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding) = (18.0, vec2(6.0, 1.0));
    let list = egui::ComboBox::from_id_salt((item.id(), item.training() as u8)).width(84.0);
    list.selected_text(theme::dim(words::capitalised(item.training().name()))).show_ui(&mut ui, |ui| {
        for training in TRAININGS {
            if ui.selectable_label(training == item.training(), words::capitalised(training.name())).clicked()
            {
                purchase.retrain(item, training);
            }
        }
    });
}
