//! "What kills this": a table of one army's weapons against a target, and a rose for the one that is chosen.

use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Ui, pos2, vec2};
use model::{Rules, SideId, TypeId, UnitType, WeaponId};
use terrain::Metres;

use super::killers::{self, ASPECTS, FieldedWeapon};
use super::{choose_nation, rose};
use crate::words::{self, Named};
use crate::{theme, widgets};

const RANGES: [(Metres, &str); 6] = [
    (Metres(100.0), "100 m"),
    (Metres(300.0), "300 m"),
    (Metres(500.0), "500 m"),
    (Metres(1000.0), "1 km"),
    (Metres(2000.0), "2 km"),
    (Metres(3000.0), "3 km"),
];
const USUAL_RANGE: Metres = Metres(1000.0);
/// The width of a column of the table.
const COLUMN: f32 = 60.0;

pub struct KillersPage {
    /// A nation's id.
    enemy: String,
    year: u16,
    arsenal: Vec<FieldedWeapon>,
    range: Metres,
    /// The one in the rose. Without it, or if it cannot harm the target, that is the deadliest.
    chosen: Option<WeaponId>,
}

/// A weapon with its chance from each of [`ASPECTS`].
type KillerRow<'a> = (&'a FieldedWeapon, [Option<f32>; 3]);

impl KillersPage {
    pub fn new(rules: &Rules, enemy: &str, year: u16) -> KillersPage {
        let year = rules.nation(enemy).map_or(year, |nation| year.min(nation.until).max(nation.since));
        let arsenal = killers::arsenal(rules, enemy, year);
        KillersPage { enemy: enemy.to_owned(), year, arsenal, range: USUAL_RANGE, chosen: None }
    }

    pub fn enemy(&self) -> &str {
        &self.enemy
    }

    pub fn year(&self) -> u16 {
        self.year
    }

    pub fn show(&mut self, ui: &mut Ui, rules: &Rules, kind: TypeId, side: SideId) {
        let (target, height) = (&rules[kind], (ui.available_height() * 0.36).round());
        let top = egui::Panel::top("rose").exact_size(height).resizable(false).frame(egui::Frame::NONE);
        let rose_area = top.show_separator_line(false).show(ui, |ui| {
            let area = ui.max_rect();
            let (controls, rose) = area.split_left_right_at_x(area.right() - height - 10.0);
            let controls = egui::UiBuilder::new().max_rect(controls.with_max_x(controls.right() - 14.0));
            ui.scope_builder(controls, |ui| self.controls(ui, rules, target));
            rose
        });
        let rows = self.rows(rules, target);
        let weapons = || rows.iter().map(|(it, _)| it.weapon);
        let chosen = weapons().find(|it| Some(*it) == self.chosen).or_else(|| weapons().next());
        if let Some(weapon) = chosen {
            let painter = ui.ctx().layer_painter(ui.layer_id());
            rose::paint(&painter, rose_area.inner, rules, &rules[weapon], kind, side, self.range);
        }
        heading_row(ui, target, self.range);
        let mut clicked = None;
        egui::ScrollArea::vertical().id_salt(kind.0).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (fielded, chances) in &rows {
                let chances = &chances[..columns(target).len()];
                if weapon_row(ui, rules, fielded, chances, Some(fielded.weapon) == chosen) {
                    clicked = Some(fielded.weapon);
                }
            }
            self.attacks_from_above(ui, rules, target);
            self.harmless(ui, rules, target);
        });
        self.chosen = clicked.or(self.chosen);
    }

    fn controls(&mut self, ui: &mut Ui, rules: &Rules, target: &UnitType) {
        ui.heading("What kills this, and from where");
        let measure = match target.on_foot() {
            true => "The share of the squad that one shot or burst takes, on its feet in the open.",
            false => "The chance that one shot destroys it, with both halted in the open.",
        };
        ui.label(theme::dim(format!("{measure} Cover and digging in lower it.")));
        widgets::section(ui, "The enemy");
        let (mut enemy, mut year) = (self.enemy.clone(), self.year);
        ui.horizontal(|ui| {
            choose_nation(ui, "enemy", rules, &mut enemy, 130.0);
            if let Some(nation) = rules.nation(&enemy) {
                ui.spacing_mut().slider_width = (ui.available_width() - 62.0).max(20.0);
                ui.add(egui::Slider::new(&mut year, nation.since..=nation.until));
            }
        });
        if (&enemy, year) != (&self.enemy, self.year) {
            *self = KillersPage {
                range: self.range,
                chosen: self.chosen,
                ..KillersPage::new(rules, &enemy, year)
            };
        }
        widgets::section(ui, "Range");
        widgets::pick(ui, &mut self.range, &RANGES);
    }

    /// Those that can harm it by direct fire, the deadliest at this range first.
    fn rows(&self, rules: &Rules, target: &UnitType) -> Vec<KillerRow<'_>> {
        let harmful =
            self.arsenal.iter().filter(|it| killers::best_chance(&rules[it.weapon], target) > Some(0.0));
        let chances = |it: &FieldedWeapon| {
            ASPECTS.map(|aspect| killers::kill_chance(&rules[it.weapon], target, aspect, self.range))
        };
        let mut rows: Vec<KillerRow> = harmful.map(|it| (it, chances(it))).collect();
        rows.sort_by(|(_, a), (_, b)| b.partial_cmp(a).unwrap_or(std::cmp::Ordering::Equal));
        rows
    }

    fn attacks_from_above(&self, ui: &mut Ui, rules: &Rules, target: &UnitType) {
        let chance =
            |it: &FieldedWeapon| killers::direct_hit_chance(&rules[it.weapon], target).filter(|it| *it > 0.0);
        let mut shells: Vec<_> = self.arsenal.iter().filter_map(|it| Some((it, chance(it)?))).collect();
        shells.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        if !shells.is_empty() {
            widgets::section(ui, "From above, by a direct hit, which is rare");
        }
        for (fielded, chance) in shells {
            let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::hover());
            let area = area.shrink2(vec2(8.0, 0.0));
            chip(ui, column(area, 0), Some(chance));
            widgets::line(ui, area, &rules[fielded.weapon].name, theme::font(13.0), theme::TEXT);
        }
    }

    fn harmless(&self, ui: &mut Ui, rules: &Rules, target: &UnitType) {
        let weapons = self.arsenal.iter().map(|it| &rules[it.weapon]);
        let harmless = weapons.filter(|weapon| killers::best_chance(weapon, target) == Some(0.0));
        let names: Vec<&str> = harmless.map(|weapon| weapon.name.as_str()).collect();
        if !names.is_empty() {
            widgets::section(ui, "It is proof against");
            ui.label(theme::dim(names.join(", ")));
        }
    }
}

/// A squad has no sides.
fn columns(target: &UnitType) -> Vec<String> {
    match target.on_foot() {
        true => vec!["Men".into()],
        false => ASPECTS.iter().map(|aspect| words::capitalised(aspect.name())).collect(),
    }
}

/// Counted from the row's right end.
fn column(row: Rect, from_right: usize) -> Rect {
    let middle = pos2(row.right() - COLUMN * (from_right as f32 + 0.5), row.center().y);
    Rect::from_center_size(middle, vec2(COLUMN - 6.0, 22.0))
}

fn heading_row(ui: &mut Ui, target: &UnitType, range: Metres) {
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), 20.0));
    let (area, font) = (area.shrink2(vec2(8.0, 0.0)), theme::bold(10.5));
    widgets::line(
        ui,
        area,
        &format!("DIRECT FIRE AT {}", range.to_string().to_uppercase()),
        font.clone(),
        theme::DIM,
    );
    for (from_right, name) in columns(target).iter().rev().map(String::as_str).chain(["Reach"]).enumerate() {
        let at = column(area, from_right).center();
        ui.painter().text(at, Align2::CENTER_CENTER, name.to_uppercase(), font.clone(), theme::DIM);
    }
}

/// Returns whether it was clicked.
fn weapon_row(
    ui: &mut Ui,
    rules: &Rules,
    fielded: &FieldedWeapon,
    chances: &[Option<f32>],
    chosen: bool,
) -> bool {
    let weapon = &rules[fielded.weapon];
    let response = widgets::row(ui, 38.0, &weapon.name, chosen);
    let area = response.rect.shrink2(vec2(8.0, 2.0));
    for (from_right, chance) in chances.iter().rev().enumerate() {
        chip(ui, column(area, from_right), *chance);
    }
    let reach = column(area, chances.len());
    ui.painter().text(reach.center(), Align2::CENTER_CENTER, weapon.range, theme::font(12.0), theme::DIM);
    let (top, bottom) = area.with_max_x(reach.left() - 4.0).split_top_bottom_at_fraction(0.52);
    let carriers: Vec<&str> = fielded.carriers.iter().map(|kind| rules[*kind].name.as_str()).collect();
    widgets::line(ui, top, &weapon.name, theme::font(13.0), theme::TEXT);
    let cut = widgets::line(ui, bottom, &carriers.join(", "), theme::font(11.5), theme::DIM);
    if cut { response.on_hover_text(carriers.join(", ")) } else { response }.clicked()
}

/// A chance on its colour, or a dash for a shot that cannot be fired.
fn chip(ui: &Ui, area: Rect, chance: Option<f32>) {
    let (text, ink) = match chance {
        None => ("–".to_owned(), theme::DIM),
        Some(0.0) => ("0%".to_owned(), theme::DIM),
        Some(..0.005) => ("<1%".to_owned(), Color32::WHITE),
        Some(chance) => (format!("{:.0}%", chance * 100.0), Color32::WHITE),
    };
    if let Some(chance) = chance {
        ui.painter().rect_filled(area, 5, rose::heat(chance));
    }
    ui.painter().text(area.center(), Align2::CENTER_CENTER, text, theme::bold(12.0), ink);
}
