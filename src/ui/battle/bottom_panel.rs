//! The strip under the map: the log or the timeline, and the buttons for routes and drawing.

use bevy_egui::egui::{Align, Layout, Ui};
use model::{DrawingKind, Viewer};

use super::order_input::OrderTool;
use super::{BattlePanels, timeline};
use crate::keys::{Action, KeyBindings};
use crate::map_view::MapCamera;
use crate::situation_map::log_panel;
use crate::widgets;

impl BattlePanels {
    pub(super) fn bottom_panel(&mut self, ui: &mut Ui, camera: &mut MapCamera, keys: &KeyBindings) {
        self.timeline.pointed = None;
        let view = self.situation_map.view.clone();
        log_panel(self.shows_timeline).show(ui, |ui| {
            let shows_timeline = self.shows_timeline;
            ui.spacing_mut().interact_size.y = 21.0;
            ui.horizontal(|ui| self.buttons(ui, camera, keys));
            if shows_timeline {
                let plans = self.plans.iter().map(|(_, plan)| plan);
                let rows = timeline::rows(&view, plans, |march| self.route_previews.sketch_of(march));
                self.timeline.show(ui, &mut self.situation_map, &mut self.order_input, &rows);
            } else if let Some(place) = self.situation_map.log.show(ui, &view) {
                camera.centre = place;
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, camera: &mut MapCamera, keys: &KeyBindings) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let commands = self.situation_map.view.viewer != Viewer::Observer;
        if commands {
            self.shows_timeline &= !widgets::chip(ui, "Log", !self.shows_timeline).clicked();
            let hint = keys.hint(Action::Timeline, "Every move and fire mission against the clock.");
            self.shows_timeline |=
                widgets::chip(ui, "Timeline", self.shows_timeline).on_hover_text(hint).clicked();
            ui.add_space(10.0);
        }
        if !self.shows_timeline {
            self.situation_map.log.filters(ui);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_drawing = matches!(self.order_input.tool, OrderTool::Draw(_));
            if commands
                && widgets::chip(ui, "Draw…", is_drawing)
                    .on_hover_text("Phase lines, axes, areas and notes.")
                    .clicked()
            {
                self.order_input.tool = if is_drawing {
                    OrderTool::Command
                } else {
                    OrderTool::Draw(Some(DrawingKind::PhaseLine))
                };
            }
            let has_trouble = self.situation_map.log.latest_trouble(self.situation_map.view.tick).is_some();
            let buttons = [
                Some((
                    Action::AllRoutes,
                    "Routes",
                    self.situation_map.shows_all_routes,
                    "Shows every route, with its time.",
                )),
                has_trouble.then_some((
                    Action::LatestTrouble,
                    "Go to trouble",
                    false,
                    "Looks at the latest trouble, and selects who is in it.",
                )),
            ];
            for (action, label, is_on, hint) in buttons.into_iter().flatten() {
                if ui.available_width() > 7.0 * label.len() as f32 + 10.0
                    && widgets::chip(ui, label, is_on).on_hover_text(keys.hint(action, hint)).clicked()
                {
                    self.situation_map.act(action, camera);
                }
            }
        });
    }
}
