//! The right-hand panel: the selection and its orders, or with none the briefing and the commanders' plans.

use bevy_egui::egui::{self, RichText, Ui};
use model::plan::Plan;
use model::{SideId, SideView, Tick, Viewer};

use super::order_input::OrderTool;
use super::{
    BattlePanels, assistant_panel, deployment_panel, fire_panel, lift, mission_panel, orders_panel,
    procedures_panel,
};
use crate::keys::KeyBindings;
use crate::map_view::MapCamera;
use crate::situation_map::{RIGHT_WIDTH, details, minimap, objectives};
use crate::{theme, widgets, words};

/// The height of the Orders page in deployment. The minimap may not push any of it out of sight.
const TALLEST_PAGE: f32 = 660.0;
/// With no orders to give.
const WATCHERS_PAGE: f32 = 510.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum SidePanelPage {
    #[default]
    Orders,
    Fire,
    Procedures,
    Assistant,
    Units,
}

impl BattlePanels {
    /// Returns whether it had room for the minimap.
    pub(super) fn side_panel(&mut self, ui: &mut Ui, camera: &mut MapCamera, keys: &KeyBindings) -> bool {
        let panel =
            egui::Panel::right("selection").exact_size(RIGHT_WIDTH).resizable(false).frame(theme::panel());
        panel
            .show(ui, |ui| {
                let watches = self.situation_map.view.viewer == Viewer::Observer;
                let needed = if watches { WATCHERS_PAGE } else { TALLEST_PAGE };
                let has_minimap = minimap::fits(ui, needed);
                if has_minimap {
                    minimap::show(ui, &mut self.situation_map, camera, needed);
                }
                let page = |name| egui::ScrollArea::vertical().id_salt(name).auto_shrink(false);
                let (view, selection) = (&self.situation_map.view, &self.situation_map.selection);
                match self.order_input.tool {
                    OrderTool::FireMission(battery) => {
                        let shown = page("mission")
                            .show(ui, |ui| mission_panel::show(ui, view, &mut self.order_input, battery));
                        camera.centre = shown.inner.unwrap_or(camera.centre);
                    }
                    OrderTool::Lift(parties) => {
                        _ = page("lift")
                            .show(ui, |ui| lift::show(ui, view, selection, &mut self.order_input, parties))
                    }
                    OrderTool::Mission(_) if self.order_input.draft.is_some() => {
                        _ = page("draft")
                            .show(ui, |ui| assistant_panel::show_draft(ui, view, &mut self.order_input))
                    }
                    _ if selection.0.is_empty() => {
                        _ = page("situation").show(ui, |ui| self.situation(ui, camera))
                    }
                    _ => self.selection(ui, keys),
                }
                has_minimap
            })
            .inner
    }

    fn selection(&mut self, ui: &mut Ui, keys: &KeyBindings) {
        details::heading(ui, &self.situation_map);
        let Viewer::Side(side) = self.situation_map.view.viewer else {
            self.duties(ui);
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| details::units(ui, &mut self.situation_map));
            return;
        };
        widgets::pick(
            ui,
            &mut self.page,
            &[
                (SidePanelPage::Orders, "Orders"),
                (SidePanelPage::Fire, "Fire"),
                (SidePanelPage::Procedures, "Drills"),
                (SidePanelPage::Assistant, "Mission"),
                (SidePanelPage::Units, "Units"),
            ],
        );
        egui::ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            let (view, selection, order_input) =
                (&self.situation_map.view, &self.situation_map.selection, &mut self.order_input);
            match self.page {
                SidePanelPage::Orders => {
                    if view.tick == Tick(0) {
                        deployment_panel::posture(
                            ui,
                            view,
                            selection,
                            order_input,
                            deployment_panel::has_zones(view, side),
                        );
                    }
                    orders_panel::show(ui, view, selection, order_input, &self.route_previews, keys);
                }
                SidePanelPage::Assistant => {
                    assistant_panel::show(ui, view, selection, order_input);
                    self.duties(ui);
                }
                SidePanelPage::Fire => fire_panel::show(ui, view, selection, order_input, keys),
                SidePanelPage::Procedures => procedures_panel::show(ui, view, selection, order_input),
                SidePanelPage::Units => details::units(ui, &mut self.situation_map),
            }
        });
    }

    /// What an AI wants of the selected platoons, and why.
    fn duties(&self, ui: &mut Ui) {
        for tasking in self.extras.plans.iter().flat_map(|(_, plan)| &plan.taskings) {
            if let Some(platoon) = self
                .situation_map
                .view
                .formation(tasking.formation)
                .filter(|platoon| self.situation_map.selection.holds(&self.situation_map.view, platoon))
            {
                ui.label(theme::dim(format!(
                    "{}, {}: {}",
                    words::call_sign(platoon),
                    tasking.duty.name(),
                    tasking.reason
                )));
            }
        }
    }

    fn situation(&mut self, ui: &mut Ui, camera: &mut MapCamera) {
        let view = &self.situation_map.view;
        match view.viewer {
            Viewer::Side(side) => {
                if view.tick == Tick(0) {
                    deployment_panel::preparations(ui, view, &mut self.order_input);
                }
                let briefing = &view.setting.sides[side].briefing;
                if !briefing.is_empty() {
                    widgets::section(ui, "Briefing");
                    ui.label(RichText::new(briefing.trim()).size(13.0));
                }
                if let Some(attrition) = view.attrition[side] {
                    ui.label(theme::dim(words::breaking_point(attrition.break_at)));
                }
            }
            Viewer::Observer => {
                widgets::section(ui, "Plan on the map");
                let [first, second] = SideId::BOTH.map(|side| (Some(side), words::side(&view.setting, side)));
                widgets::pick(ui, &mut self.plan_shown, &[first, second, (None, "Neither")]);
                for (side, plan) in
                    self.extras.plans.iter().filter(|(side, _)| Some(*side) == self.plan_shown)
                {
                    show_plan(ui, view, *side, plan);
                }
            }
        }
        if let Some(place) = objectives::list(ui, view) {
            camera.centre = place;
        }
    }
}

fn show_plan(ui: &mut Ui, view: &SideView, side: SideId, plan: &Plan) {
    widgets::section(ui, &format!("Decided at {}", words::clock(&view.setting.conditions, plan.made)));
    ui.label(theme::strong(&plan.intent, 13.5).color(theme::side_colour(side)));
    for reason in &plan.reasons {
        ui.label(RichText::new(reason).size(12.5));
    }
    if !plan.courses.is_empty() {
        widgets::section(ui, "Courses weighed · expected lead");
    }
    for course in &plan.courses {
        ui.label(theme::dim(format!("{:+.0}  {}", course.value, course.name)));
    }
}
