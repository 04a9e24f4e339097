//! One offer in full: what is in it, their figures, its training and its price.

use bevy_egui::egui::{self, Rect, Ui, vec2};
use model::{RuleFigures, Shell, Training, TypeId, Weapon, WeaponKind};
use scenario::{Item, Offer, OfferContents, Purchase};
use ui::encyclopedia::figures;
use ui::widgets::ChoiceButton;
use ui::words::{self, Named};
use ui::{theme, widgets};

use super::{PurchaseScreen, offers};

pub const TRAININGS: [Training; 4] = [Training::Green, Training::Regular, Training::Veteran, Training::Elite];
const SHELLS: [Shell; 5] =
    [Shell::Explosive, Shell::Smoke, Shell::Illumination, Shell::Bomblets, Shell::Mines];
const PICTURE_WIDTH: f32 = 92.0;

impl PurchaseScreen {
    /// Returns the unit type that was clicked.
    pub(super) fn offer_details(&mut self, ui: &mut Ui, purchase: &mut Purchase) -> Option<TypeId> {
        let offer = self.prices.offer(self.chosen.as_ref()?)?.clone();
        ui.label(theme::strong(&offer.name, 21.0));
        theme::foot("buy", 128.0).show(ui, |ui| self.buy(ui, &offer, purchase));
        let shown = egui::ScrollArea::vertical().id_salt(offer.item.id()).auto_shrink(false).show(ui, |ui| {
            match &offer.contents {
                OfferContents::Troops { units, .. } => return self.troops(ui, &offer.item, units),
                OfferContents::OffMap { weapon, .. } => {
                    ui.label(theme::dim(offers::make_up(self.rules(), &offer)));
                    off_map(ui, &self.rules()[*weapon]);
                }
            }
            None
        });
        shown.inner
    }

    fn troops(&self, ui: &mut Ui, item: &Item, units: &[TypeId]) -> Option<TypeId> {
        let (rules, mut clicked) = (self.rules(), None);
        let template = rules.template(item.id())?;
        let parts = template.companies.iter().chain(&template.platoons).filter_map(|id| rules.template(id));
        let parts = words::counted(parts.map(|part| part.name.as_str()));
        let men: usize = units.iter().map(|kind| usize::from(rules[*kind].men)).sum();
        ui.label(theme::dim(format!("{} · {men} men", words::count(units.len(), "unit"))));
        if !parts.is_empty() {
            ui.label(parts);
        }
        widgets::section(ui, "Units · click one to see what kills it");
        for (place, kind) in units.iter().enumerate() {
            let count = units.iter().filter(|other| *other == kind).count();
            if !units[..place].contains(kind) && self.unit_card(ui, *kind, count) {
                clicked = Some(*kind);
            }
        }
        clicked
    }

    /// Returns whether it was clicked.
    fn unit_card(&self, ui: &mut Ui, kind: TypeId, count: usize) -> bool {
        const LINE: f32 = 17.0;
        let (rules, unit) = (self.rules(), &self.rules()[kind]);
        let height = 20.0 + LINE * (2 + unit.weapons.len()).max(3) as f32;
        let ground = ui.painter().add(egui::Shape::Noop);
        let response = widgets::row(ui, height, &unit.name, false);
        ui.painter().set(ground, egui::Shape::rect_filled(response.rect, 5, theme::PANEL));
        let inside = response.rect.shrink(9.0);
        let picture = Rect::from_min_size(inside.min, vec2(PICTURE_WIDTH, 3.0 * LINE + 2.0));
        figures::picture(ui.painter(), picture, rules, kind, self.side);
        let line = |number: usize| {
            let top = inside.top() + LINE * number as f32 + if number > 0 { 2.0 } else { 0.0 };
            Rect::from_x_y_ranges(picture.right() + 12.0..=inside.right(), top..=top + LINE)
        };
        widgets::line(ui, line(0), &format!("{count} × {}", unit.name), theme::bold(14.0), theme::TEXT);
        widgets::line(ui, line(1), &figures::summary(unit), theme::font(12.0), theme::DIM);
        for (weapon, number) in rules.weapons_of(unit).zip(2..) {
            let (name, reach) = line(number).split_left_right_at_fraction(0.48);
            widgets::line(ui, name, &weapon.name, theme::font(12.0), theme::TEXT);
            widgets::line(ui, reach, &figures::describe_weapon(weapon), theme::font(12.0), theme::DIM);
        }
        response.clicked()
    }

    fn buy(&mut self, ui: &mut Ui, offer: &Offer, purchase: &mut Purchase) {
        if matches!(offer.contents, OfferContents::Troops { .. }) {
            widgets::section(ui, "Training");
            let describe = |training: Training| {
                let label = format!(
                    "{} · {}",
                    words::capitalised(training.name()),
                    words::thousands(offer.price(training))
                );
                ChoiceButton::new(label, training == self.training)
            };
            self.training =
                widgets::choices(ui, TRAININGS.len(), &TRAININGS, describe).unwrap_or(self.training);
            ui.label(theme::dim(describe_training(self.training)));
        }
        let item = offer.item.trained(self.training);
        let refusal = self.prices.allows(purchase, &item).err();
        ui.with_layout(egui::Layout::bottom_up(egui::Align::Center).with_cross_justify(true), |ui| {
            let label = format!("Buy for {} points", words::thousands(offer.price(self.training)));
            let button = ui.add_enabled_ui(refusal.is_none(), |ui| widgets::primary(ui, &label)).inner;
            match refusal {
                Some(why) => _ = button.on_disabled_hover_text(format!("With this, {why}.")),
                None => purchase.items.extend(button.clicked().then_some(item)),
            }
        });
    }
}

fn describe_training(training: Training) -> String {
    let RuleFigures { training: skills, delay, .. } = RuleFigures::default();
    let seconds = [delay.green, delay.regular, delay.veteran, delay.elite][training as usize];
    format!(
        "Sighting, aim and nerve at {:.0}%. An order takes {seconds:.0} s to arrive.",
        skills.skill(training) * 100.0
    )
}

fn off_map(ui: &mut Ui, weapon: &Weapon) {
    let (delay, flies) = (RuleFigures::default().delay, weapon.kind == WeaponKind::Bomb);
    ui.label(match flies {
        true => "Aircraft bomb the place that you give them. The enemy's air defence may shoot them down.",
        false => {
            "It reaches the whole map and cannot be overrun, but the enemy's guns may locate and shell it."
        }
    });
    widgets::section(ui, "Figures");
    let wait = if flies { delay.aircraft } else { delay.off_map_guns };
    widgets::fact(ui, "Answers", &format!("in about {}", words::duration(wait)));
    widgets::fact(ui, "Blast", &format!("{:.0} m", weapon.blast.0));
    if weapon.salvo > 1 {
        widgets::fact(ui, "Salvo", &format!("{} rockets from each launcher", weapon.salvo));
    }
    widgets::fact(ui, "Reloads", &format!("in {}", words::duration(weapon.reload.into())));
    widgets::section(ui, "Ammunition");
    for shell in SHELLS.into_iter().filter(|shell| weapon.fires(*shell)) {
        widgets::fact(ui, shell.name(), shell.meaning());
    }
}
