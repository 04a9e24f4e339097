//! The order of battle: a tree of battalions, companies and platoons, each with its mission, its strength and its trouble.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, Align2, Rect, Shape, Stroke, Ui, pos2, vec2};
use model::{FormationId, FormationView, Recipient, Situation};

use super::selection::Selection;
use super::{SituationMap, forces};
use crate::map_view::MapCamera;
use crate::symbols::{Echelon, Symbol};
use crate::tactical_graphics::Badge;
use crate::words::{self, Named};
use crate::{theme, widgets};

/// Of a row's first line, and of each of those that tell its mission.
const ROW_HEIGHT: f32 = 24.0;
const LINE_HEIGHT: f32 = 14.0;
const INDENT: f32 = 8.0;
/// A tree that would start with more rows than this starts with its companies folded, and then its battalions.
const MOST_ROWS: usize = 13;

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
    fn follow(&mut self, view: &Situation) {
        let tree = || view.formations.iter().map(|formation| (formation.id, formation.parent));
        if tree().eq(self.tree.iter().copied()) {
            return;
        }
        let is_new = !tree().map(|(id, _)| id).eq(self.tree.iter().map(|(id, _)| *id));
        (self.tree, self.order) = (tree().collect(), (0..view.formations.len()).collect());
        let battalions =
            BTreeSet::from_iter(view.formations.iter().filter_map(|it| view.formation(it.parent?)?.parent));
        self.order.sort_by_cached_key(|place| {
            let row = &view.formations[*place];
            // A battalion's companies come before its own platoons.
            let is_own_platoon =
                |id| !view.units_of(id).is_empty() && row.parent.is_some_and(|it| battalions.contains(&it));
            let mut from_the_top =
                Vec::from_iter(view.chain_of_command(row.id).map(|id| (is_own_platoon(id), id)));
            from_the_top.reverse();
            (row.side, from_the_top)
        });
        let parents = BTreeSet::from_iter(view.formations.iter().filter_map(|it| it.parent));
        for formations in [&parents - &battalions, battalions].into_iter().filter(|_| is_new) {
            if self.rows(view).len() > MOST_ROWS && (formations.len() > 1 || self.folded.is_empty()) {
                self.folded.extend(formations);
            }
        }
    }

    /// All but those that are folded away.
    fn rows<'a>(&self, view: &'a Situation) -> Vec<&'a FormationView> {
        let is_shown = |row: &&FormationView| {
            self.folded.is_empty()
                || !view.chain_of_command(row.id).skip(1).any(|above| self.folded.contains(&above))
        };
        self.order.iter().map(|place| &view.formations[*place]).filter(is_shown).collect()
    }
}

/// What is written under a formation's name: its mission, unless it is that of the one above it.
fn mission_lines(situation_map: &SituationMap, formation: &FormationView) -> Vec<String> {
    let own = situation_map.assignment(formation.id);
    let is_parent = situation_map.view.units_of(formation.id).is_empty();
    let is_plain = match formation.parent {
        Some(parent) if is_parent => situation_map.assignment(parent) == own,
        Some(parent) => {
            situation_map.assignment(parent).owner == own.owner
                || formation.mission.is_some() && situation_map.assignment(parent).owner != "you"
        }
        None => !is_parent && formation.mission.is_none(),
    };
    let lines = [&own.task, &own.stage].into_iter().filter(|line| !line.is_empty() && !is_plain);
    lines.filter(|_| situation_map.summary(formation.id).alive > 0).cloned().collect()
}

pub fn show(ui: &mut Ui, situation_map: &mut SituationMap, camera: &mut MapCamera) {
    widgets::section(ui, "Order of battle");
    let (view, tree) = (situation_map.view.clone(), &mut situation_map.order_of_battle);
    tree.follow(&view);
    let is_picked_elsewhere =
        std::mem::replace(&mut tree.selection, situation_map.selection.clone()) != situation_map.selection;
    let picked =
        situation_map.selection.formations(&view).first().map(|it| it.id).filter(|_| is_picked_elsewhere);
    for above in picked
        .iter()
        .filter(|_| situation_map.selection.0.len() == 1)
        .flat_map(|id| view.chain_of_command(*id).skip(1))
    {
        tree.folded.remove(&above);
    }
    let rows = tree.rows(&view);
    let is_long = rows.iter().filter(|it| it.parent.is_none()).count() > MOST_ROWS;
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for formation in rows {
            let mut lines = mission_lines(situation_map, formation);
            // A row keeps its height when it is given a mission, so that the next stays under the pointer.
            if formation.parent.is_none() && lines.len() == 1 {
                lines.push(String::new());
            }
            // A long list has room only for those who have a mission.
            lines.retain(|_| !is_long || !situation_map.assignment(formation.id).stage.is_empty());
            let size = vec2(ui.available_width(), ROW_HEIGHT + LINE_HEIGHT * lines.len() as f32);
            let area = Rect::from_min_size(ui.cursor().min, size);
            if picked == Some(formation.id) {
                ui.scroll_to_rect(area, None);
            }
            match ui.is_rect_visible(area) {
                true => show_row(ui, situation_map, camera, formation, &lines),
                false => _ = ui.allocate_space(size),
            }
        }
    });
    situation_map.order_of_battle.selection.clone_from(&situation_map.selection);
}

fn show_row(
    ui: &mut Ui,
    situation_map: &mut SituationMap,
    camera: &mut MapCamera,
    formation: &FormationView,
    lines: &[String],
) {
    let view = situation_map.view.clone();
    let is_parent = view.units_of(formation.id).is_empty();
    let height = ROW_HEIGHT + LINE_HEIGHT * lines.len() as f32;
    let response = widgets::row(ui, height, &formation.name, situation_map.selection.holds(&view, formation));
    let (area, summary) =
        (response.rect.with_max_y(response.rect.top() + ROW_HEIGHT), situation_map.summary(formation.id));
    let depth = view.chain_of_command(formation.id).count() - 1;
    let icon = pos2(area.left() + 12.0 + depth as f32 * INDENT, area.center().y);

    let count = format!("{}/{}", summary.alive, summary.total);
    let state = match summary.alive {
        0 => summary.doing.to_owned(),
        _ if is_parent => count,
        _ => summary.trouble.clone().unwrap_or_else(|| format!("{count} {}", summary.doing)),
    };
    let colour = match summary.colour {
        _ if is_parent && summary.alive > 0 => {
            if summary.strength() < 0.67 {
                theme::WARNING
            } else {
                theme::DIM
            }
        }
        theme::TEXT | theme::DIM if summary.trouble.is_some() => theme::WARNING,
        colour => colour,
    };
    let right = area.right_center() - vec2(6.0, 0.0);
    let mut free =
        ui.painter().text(right, Align2::RIGHT_CENTER, state, theme::font(11.5), colour).left() - 3.0;
    for badge in situation_map.badges(formation.id).filter(|badge| is_parent || *badge != Badge::Trouble) {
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
        Symbol { opacity, ..summary.symbol(&view, formation.side, Echelon::Unit) }.paint(
            ui.painter(),
            icon,
            19.0,
        );
        widgets::line(ui, name, &words::name_in_tree(formation), theme::font(13.0), ink);
    }
    for (number, line) in lines.iter().enumerate() {
        let top = area.bottom() - 4.0 + LINE_HEIGHT * number as f32;
        let place = Rect::from_x_y_ranges(name.left()..=right.x, top..=top + LINE_HEIGHT);
        let colour = if number == 0 && lines.len() > 1 {
            theme::TEXT
        } else {
            situation_map.assignment(formation.id).colour()
        };
        widgets::line(ui, place, line, theme::font(11.5), colour);
    }

    let response = response.on_hover_ui(|ui| {
        ui.label(theme::strong(&*formation.name, 13.5));
        forces::describe_assignment(ui, situation_map, formation.id);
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
        &view,
        Recipient::Formation(formation.id),
        ui.input(|input| input.modifiers.shift),
    );
    let hidden = |place: &_| !camera.viewport.contains(camera.to_screen(*place));
    if let Some(place) =
        situation_map.selection.centre(&view).filter(|place| response.double_clicked() || hidden(place))
    {
        camera.centre = place;
    }
}
