//! The list of what can be bought, by branch.

use bevy_egui::egui::{self, Align2, Painter, Pos2, Rect, Ui, pos2, vec2};
use model::{Echelon, Role, Rules, WeaponKind};
use scenario::{Offer, OfferContents, Purchase};
use ui::symbols::{self, Symbol};
use ui::widgets::ChoiceButton;
use ui::words::{self, Named};
use ui::{named, theme, widgets};

use super::PurchaseScreen;

#[derive(Clone, Copy, PartialEq)]
pub enum Branch {
    Tanks,
    Infantry,
    Scouts,
    Guns,
    Air,
    Support,
}

named!(Branch {
    Tanks => "Tanks",
    Infantry => "Infantry",
    Scouts => "Scouts, anti-tank",
    Guns => "Guns",
    Air => "Air, anti-air",
    Support => "HQ, engineers",
});

const BRANCHES: [Branch; 6] =
    [Branch::Tanks, Branch::Infantry, Branch::Scouts, Branch::Guns, Branch::Air, Branch::Support];

/// The list's headings. What has no echelon is off the map.
const GROUPS: [(Option<Echelon>, &str); 4] = [
    (Some(Echelon::Platoon), "Platoons"),
    (Some(Echelon::Company), "Companies"),
    (Some(Echelon::Battalion), "Battalions"),
    (None, "Off the map"),
];

impl Branch {
    pub fn of(rules: &Rules, offer: &Offer) -> Branch {
        let kinds = || offer.units().iter().map(|kind| &rules[*kind]);
        match role(rules, offer) {
            None => Branch::Air,
            // A plough is on a tank, but nobody looks for a breaching platoon among them.
            _ if echelon(offer) == Some(Echelon::Platoon) && kinds().any(|unit| unit.plough) => {
                Branch::Support
            }
            Some(Role::Tank) => Branch::Tanks,
            Some(Role::Ifv | Role::Carrier | Role::Rifle | Role::MachineGun) => Branch::Infantry,
            Some(Role::Scout | Role::Missile) => Branch::Scouts,
            Some(Role::Mortar | Role::Artillery | Role::Radar) => Branch::Guns,
            Some(Role::Helicopter | Role::TransportHelicopter | Role::AirDefence) => Branch::Air,
            Some(Role::Headquarters | Role::Engineer | Role::BridgeLayer | Role::Supply | Role::Truck) => {
                Branch::Support
            }
        }
    }
}

/// Aircraft have none.
fn role(rules: &Rules, offer: &Offer) -> Option<Role> {
    match &offer.contents {
        OfferContents::Troops { units, .. } => symbols::role_of(units.iter().map(|kind| &rules[*kind])),
        OfferContents::OffMap { weapon, .. } => {
            (rules[*weapon].kind != WeaponKind::Bomb).then_some(Role::Artillery)
        }
    }
}

fn echelon(offer: &Offer) -> Option<Echelon> {
    if let OfferContents::Troops { echelon, .. } = offer.contents { Some(echelon) } else { None }
}

/// As `4 × M1 Abrams`, or `6 guns, 20 volleys`.
pub fn make_up(rules: &Rules, offer: &Offer) -> String {
    match &offer.contents {
        OfferContents::Troops { units, .. } => {
            words::counted(units.iter().map(|kind| rules[*kind].name.as_str()))
        }
        OfferContents::OffMap { weapon, strength } => {
            let (guns, volleys) = (usize::from(strength.guns), usize::from(strength.volleys));
            match &rules[*weapon] {
                bombs if bombs.kind == WeaponKind::Bomb => {
                    format!("{guns} aircraft, {}", words::count(volleys, "sortie"))
                }
                rockets if rockets.salvo > 1 => {
                    format!("{}, {}", words::count(guns, "launcher"), words::count(volleys, "salvo"))
                }
                _ => format!("{}, {}", words::count(guns, "gun"), words::count(volleys, "volley")),
            }
        }
    }
}

impl PurchaseScreen {
    pub(super) fn open_branch(&mut self, branch: Branch) {
        let first = self.prices.offers.iter().find(|offer| Branch::of(self.rules(), offer) == branch);
        (self.branch, self.chosen) = (branch, first.map(|offer| offer.item.clone()));
    }

    pub(super) fn offers(&mut self, ui: &mut Ui, purchase: &mut Purchase) {
        let describe = |branch: Branch| ChoiceButton::new(branch.name(), branch == self.branch);
        if let Some(branch) = widgets::choices(ui, 3, &BRANCHES, describe) {
            self.open_branch(branch);
        }
        let mut clicked = None;
        egui::ScrollArea::vertical().id_salt(self.branch as u8).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let listed =
                self.prices.offers.iter().filter(|offer| Branch::of(self.rules(), offer) == self.branch);
            for (group, title) in GROUPS {
                for (number, offer) in listed.clone().filter(|offer| echelon(offer) == group).enumerate() {
                    if number == 0 {
                        widgets::section(ui, title);
                    }
                    if self.offer_row(ui, offer, purchase) {
                        clicked = Some(offer.item.clone());
                    }
                }
            }
        });
        self.chosen = clicked.or(self.chosen.take());
    }

    /// Returns whether it was clicked or bought.
    fn offer_row(&self, ui: &mut Ui, offer: &Offer, purchase: &mut Purchase) -> bool {
        let item = offer.item.trained(self.training);
        let response = widgets::row(ui, 44.0, &offer.name, self.chosen.as_ref() == Some(&offer.item));
        let inside = response.rect.shrink2(vec2(8.0, 4.0));
        let refusal = self.prices.allows(purchase, &item).err();
        let button = Rect::from_center_size(pos2(inside.right() - 13.0, inside.center().y), vec2(26.0, 26.0));
        let plus = ChoiceButton::new("+", false).enabled(refusal.is_none());
        let plus = plus.hint(refusal.as_ref().map_or("Buy one.".into(), |why| format!("With this, {why}.")));
        let bought = widgets::button_at(ui, button, response.id.with("buy"), plus);
        let ink = if refusal.is_none() { theme::TEXT } else { theme::DIM };
        let (at, price) =
            (button.left_center() - vec2(8.0, 0.0), words::thousands(offer.price(self.training)));
        let price = ui.painter().text(at, Align2::RIGHT_CENTER, price, theme::bold(13.0), ink);
        self.paint_symbol(ui.painter(), inside.left_center() + vec2(13.0, 0.0), offer);
        let text = inside.with_min_x(inside.left() + 36.0).with_max_x(price.left() - 6.0);
        let (top, bottom) = text.split_top_bottom_at_fraction(0.52);
        widgets::line(ui, top, &offer.name, theme::font(13.0), ink);
        widgets::line(ui, bottom, &make_up(self.rules(), offer), theme::font(11.5), theme::DIM);
        purchase.items.extend(bought.then_some(item));
        bought || response.clicked()
    }

    pub(super) fn paint_symbol(&self, painter: &Painter, at: Pos2, offer: &Offer) {
        // The helicopter's icon is the nearest that there is to an aircraft's.
        let role = role(self.rules(), offer).unwrap_or(Role::Helicopter);
        let symbol = Symbol::new(self.side, Some(role), symbols::Echelon::Unit)
            .seen_by(model::Viewer::Side(self.side));
        symbol.paint(painter, at, 26.0);
    }
}
