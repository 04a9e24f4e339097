//! The order of battle: battalions and companies that fold, and their platoons.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, Align2, Rect, Shape, Stroke, Ui, pos2, vec2};
use model::{FormationId, FormationView, Recipient, Situation};

use super::SituationMap;
use super::selection::Selection;
use crate::map_view::MapCamera;
use crate::symbols::{Echelon, Symbol};
use crate::tactical_graphics::Badge;
use crate::words::{self, Named};
use crate::{theme, widgets};

const ROW_HEIGHT: f32 = 24.0;
const INDENT: f32 = 8.0;

#[derive(Default)]
pub struct OrderOfBattle {
    folded: BTreeSet<FormationId>,
    /// To notice when the selection is changed elsewhere, and scroll to it.
    selection: Selection,
    /// Every formation with its parent, as the view had them when `order` was made.
    tree: Vec<(FormationId, Option<FormationId>)>,
    /// Their places in that list, each followed by those that it commands.
    order: Vec<usize>,
}

impl OrderOfBattle {
    /// All but those that are folded away.
    fn rows<'a>(&mut self, view: &'a Situation) -> Vec<&'a FormationView> {
        let tree = || view.formations.iter().map(|formation| (formation.id, formation.parent));
        if !tree().eq(self.tree.iter().copied()) {
            (self.tree, self.order) = (tree().collect(), (0..view.formations.len()).collect());
            self.order.sort_by_cached_key(|place| {
                let row = &view.formations[*place];
                let mut from_the_top: Vec<FormationId> = view.chain_of_command(row.id).collect();
                from_the_top.reverse();
                (row.side, from_the_top)
            });
        }
        let is_shown = |row: &&FormationView| {
            self.folded.is_empty()
                || !view.chain_of_command(row.id).skip(1).any(|above| self.folded.contains(&above))
        };
        self.order.iter().map(|place| &view.formations[*place]).filter(is_shown).collect()
    }
}

pub fn show(ui: &mut Ui, situation_map: &mut SituationMap, camera: &mut MapCamera) {
    widgets::section(ui, "Order of battle");
    let view = situation_map.view.clone();
    let rows = situation_map.order_of_battle.rows(&view);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
        if situation_map.order_of_battle.selection != situation_map.selection
            && let Some(row) = rows
                .iter()
                .position(|row| situation_map.selection.holds(&view, row))
                .filter(|row| !shown.contains(row))
        {
            let top = ui.cursor().min + vec2(0.0, (row as f32 - shown.start as f32) * ROW_HEIGHT);
            ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), Some(egui::Align::Center));
        }
        for formation in &rows[shown] {
            show_row(ui, situation_map, camera, formation);
        }
        situation_map.order_of_battle.selection.clone_from(&situation_map.selection);
    });
}

fn show_row(
    ui: &mut Ui,
    situation_map: &mut SituationMap,
    camera: &mut MapCamera,
    formation: &FormationView,
) {
    let is_parent = situation_map.view.units_of(formation.id).is_empty();
    let response = widgets::row(
        ui,
        ROW_HEIGHT,
        &formation.name,
        situation_map.selection.holds(&situation_map.view, formation),
    );
    let (area, summary) = (response.rect, situation_map.summary(formation.id));
    let depth = situation_map.view.chain_of_command(formation.id).count() - 1;
    let icon = pos2(area.left() + 12.0 + depth as f32 * INDENT, area.center().y);
    let count = format!("{}/{}", summary.alive, summary.total);
    let state = match summary.alive {
        0 => summary.doing.to_owned(),
        _ if is_parent => count,
        _ => summary.trouble.clone().unwrap_or_else(|| format!("{count} {}", summary.doing)),
    };
    let colour = match summary.colour {
        theme::TEXT if is_parent => theme::DIM,
        theme::TEXT | theme::DIM if !is_parent && summary.trouble.is_some() => theme::WARNING,
        colour => colour,
    };
    let right = area.right_center() - vec2(6.0, 0.0);
    let state = ui.painter().text(right, Align2::RIGHT_CENTER, state, theme::font(11.5), colour);
    let mut free = state.left() - 3.0;
    for badge in &summary.badges {
        free -= Badge::WIDTH;
        badge.paint(ui.painter(), pos2(free + Badge::WIDTH / 2.0, icon.y));
    }
    let name = Rect::from_x_y_ranges(icon.x + 14.0..=free - 2.0, area.y_range());
    let ink = if summary.alive > 0 { theme::TEXT } else { theme::DIM };
    if is_parent {
        let folded = situation_map.order_of_battle.folded.contains(&formation.id);
        let corners = [vec2(-4.0, -2.5), vec2(4.0, -2.5), vec2(0.0, 3.0)];
        let corners = corners.map(|corner| icon + if folded { corner.rot90() } else { corner });
        ui.painter().add(Shape::convex_polygon(
            corners.into(),
            theme::side_colour(formation.side),
            Stroke::NONE,
        ));
        widgets::line(ui, name, &formation.name, theme::bold(13.0), ink);
    } else {
        let opacity = if summary.alive > 0 { 1.0 } else { 0.4 };
        Symbol { opacity, ..Symbol::new(formation.side, summary.role, Echelon::Unit) }.paint(
            ui.painter(),
            icon,
            19.0,
        );
        widgets::line(ui, name, &words::call_sign(formation), theme::font(13.0), ink);
    }
    let response = response.on_hover_ui(|ui| {
        ui.label(theme::strong(&*formation.name, 13.5));
        ui.colored_label(summary.colour, summary.state());
        summary.badges.iter().for_each(|badge| _ = ui.colored_label(theme::WARNING, badge.name()));
    });
    if !response.clicked() {
        return;
    }
    if is_parent && response.interact_pointer_pos().is_some_and(|pointer| pointer.x < name.left()) {
        if !situation_map.order_of_battle.folded.remove(&formation.id) {
            situation_map.order_of_battle.folded.insert(formation.id);
        }
        return;
    }
    situation_map.selection.pick(
        &situation_map.view,
        Recipient::Formation(formation.id),
        ui.input(|input| input.modifiers.shift),
    );
    let hidden = |place: &_| !camera.viewport.contains(camera.to_screen(*place));
    if let Some(place) = situation_map
        .selection
        .centre(&situation_map.view)
        .filter(|place| response.double_clicked() || hidden(place))
    {
        camera.centre = place;
    }
}
