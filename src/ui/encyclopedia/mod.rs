//! The encyclopedia: every unit type's figures, and what kills it from where.

pub mod figures;
mod killers;
mod killers_page;
mod rose;

use bevy_egui::egui::{self, Align2, Ui, vec2};
use model::{Nation, Rules, SideId, TypeId, same_id};

use self::killers_page::KillersPage;
use crate::symbols::{Echelon, Symbol};
use crate::{theme, widgets};

/// Shares of the window's width. What kills the unit has the rest.
const LIST_SHARE: f32 = 0.21;
const FIGURES_SHARE: f32 = 0.31;

pub struct Encyclopedia {
    /// The id of the nation whose types are listed.
    nation: String,
    listed: Vec<TypeId>,
    shown: TypeId,
    /// Set until the list has been scrolled to the type that it opened at.
    is_new: bool,
    /// Whose colours the units are drawn in.
    side: SideId,
    killers: KillersPage,
}

impl Encyclopedia {
    /// For one side of a battle between two nations in a year. Without `shown` it opens at the first type.
    pub fn new(rules: &Rules, nations: [&str; 2], side: SideId, year: u16, shown: Option<TypeId>) -> Self {
        let listed = types_of(rules, nations[side]);
        Encyclopedia {
            nation: nations[side].to_owned(),
            shown: shown.or(listed.first().copied()).unwrap_or(TypeId(0)),
            listed,
            is_new: true,
            side,
            killers: KillersPage::new(rules, nations[side.enemy()], year),
        }
    }

    /// It fills the window. Returns whether Back was clicked.
    pub fn show(&mut self, ui: &mut Ui, rules: &Rules) -> bool {
        let width = ui.available_width();
        let back = widgets::title_bar(ui, "Encyclopedia", |_| {});
        let column =
            |id: &'static str, share: f32| egui::Panel::left(id).exact_size(width * share).resizable(false);
        column("types", LIST_SHARE)
            .frame(theme::panel().inner_margin(14))
            .show(ui, |ui| self.list(ui, rules));
        column("figures", FIGURES_SHARE).frame(theme::page()).show(ui, |ui| {
            let area = egui::ScrollArea::vertical().auto_shrink(false);
            area.show(ui, |ui| figures::show(ui, rules, self.shown, self.side));
        });
        let rest = egui::CentralPanel::default().frame(theme::panel().inner_margin(18));
        rest.show(ui, |ui| self.killers.show(ui, rules, self.shown, self.side));
        back
    }

    fn list(&mut self, ui: &mut Ui, rules: &Rules) {
        let before = self.nation.clone();
        let width = ui.available_width();
        if choose_nation(ui, "listed", rules, &mut self.nation, width) {
            self.listed = types_of(rules, &self.nation);
            self.shown = self.listed.first().copied().unwrap_or(self.shown);
            if self.killers.enemy() == self.nation {
                self.killers = KillersPage::new(rules, &before, self.killers.year());
                self.side = self.side.enemy();
            }
        }
        ui.add_space(4.0);
        egui::ScrollArea::vertical().id_salt(&self.nation).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for &kind in &self.listed {
                let (unit, chosen) = (&rules[kind], kind == self.shown);
                let response = widgets::row(ui, 26.0, &unit.name, chosen);
                if chosen && std::mem::take(&mut self.is_new) {
                    response.scroll_to_me(None);
                }
                let (inside, painter) = (response.rect.shrink2(vec2(8.0, 0.0)), ui.painter());
                let symbol = Symbol::of(self.side, [unit].into_iter(), Echelon::Unit);
                symbol.paint(painter, inside.left_center() + vec2(10.0, 0.0), 20.0);
                let cost = painter.text(
                    inside.right_center(),
                    Align2::RIGHT_CENTER,
                    unit.cost,
                    theme::font(11.5),
                    theme::DIM,
                );
                let name = inside.with_min_x(inside.left() + 28.0).with_max_x(cost.left() - 5.0);
                widgets::line(ui, name, &unit.name, theme::font(13.0), theme::TEXT);
                if response.clicked() {
                    self.shown = kind;
                }
            }
        });
    }
}

/// A list of the nations that sets an id. Returns whether it changed.
pub fn choose_nation(ui: &mut Ui, name: &str, rules: &Rules, nation: &mut String, width: f32) -> bool {
    let before = nation.clone();
    let shown = rules.nation(nation).map_or("", |nation| nation.name.as_str());
    egui::ComboBox::from_id_salt(name).width(width).selected_text(shown).show_ui(ui, |ui| {
        for Nation { id, name, .. } in &rules.nations {
            ui.selectable_value(nation, id.clone(), name);
        }
    });
    *nation != before
}

/// Those that a nation made or has in any of its formations, by role and then by age.
fn types_of(rules: &Rules, nation: &str) -> Vec<TypeId> {
    let own = rules.templates.iter().filter(|template| same_id(&template.nation, nation));
    let made = rules.units.iter().filter(|unit| same_id(&unit.nation, nation)).map(|unit| &unit.id);
    let ids = own.flat_map(|template| &template.units).chain(made);
    let mut types: Vec<TypeId> = ids.filter_map(|id| rules.type_id(id)).collect();
    types.sort_by_key(|kind| (rules[*kind].role, rules[*kind].since, kind.0));
    types.dedup();
    types
}
