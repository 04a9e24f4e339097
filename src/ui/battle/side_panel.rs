//! The right-hand panel: the selection and its orders, or with none the briefing and the commanders' plans.

use bevy_egui::egui::{self, RichText, Ui};
use model::plan::Plan;
use model::{SideId, SideView, Tick, Viewer};

use super::order_input::OrderTool;
use super::{
    BattlePanels, attachment_panel, battery_panel, deployment_panel, drawing_tool, fire_panel, lift,
    massed_fire, mission_panel, orders_panel, procedures_panel, support_panel,
};
use crate::keys::KeyBindings;
use crate::map_view::MapCamera;
use crate::situation_map::{RIGHT_WIDTH, details, minimap, objectives};
use crate::{theme, widgets, words};

/// The height of the Orders page in deployment. The minimap may not push any of it out of sight.
const TALLEST_PAGE: f32 = 660.0;
/// The lines that tell what platoons are doing for their mission.
const MOST_DUTIES: usize = 4;
/// That of the Mission page, and of those with no orders to give.
const SHORT_PAGE: f32 = 530.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum SidePanelPage {
    #[default]
    Orders,
    Fire,
    Procedures,
    Mission,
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
                let is_short = match self.order_input.tool {
                    OrderTool::FireMission(_) | OrderTool::Batteries | OrderTool::Lift(_) => false,
                    _ => self.situation_map.selection.0.is_empty() || self.page == SidePanelPage::Mission,
                };
                let needed = if watches || is_short { SHORT_PAGE } else { TALLEST_PAGE };
                let has_minimap = minimap::fits(ui, needed);
                if has_minimap {
                    minimap::show(ui, &mut self.situation_map, camera, needed);
                }
                let page = |name| egui::ScrollArea::vertical().id_salt(name).auto_shrink(false);
                let (view, selection) = (&self.situation_map.view, &self.situation_map.selection);
                match self.order_input.tool {
                    OrderTool::FireMission(battery) => {
                        let shown = page("mission").show(ui, |ui| {
                            battery_panel::show(ui, view, selection, &mut self.order_input, battery)
                        });
                        camera.centre = shown.inner.unwrap_or(camera.centre);
                    }
                    OrderTool::CallForFire => massed_fire::show(ui, view, &mut self.order_input),
                    OrderTool::Draw(kind) => drawing_tool::show(ui, &mut self.order_input, kind),
                    OrderTool::Batteries => {
                        ui.label(theme::strong("Batteries", 14.5));
                        page("batteries")
                            .show(ui, |ui| support_panel::batteries(ui, view, &mut self.order_input, keys));
                    }
                    OrderTool::Lift(parties) => {
                        _ = page("lift")
                            .show(ui, |ui| lift::show(ui, view, selection, &mut self.order_input, parties))
                    }
                    OrderTool::Mission(_) if self.order_input.draft.is_some() => {
                        _ = page("draft")
                            .show(ui, |ui| mission_panel::show_draft(ui, view, &mut self.order_input))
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
                (SidePanelPage::Mission, "Mission"),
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
                    orders_panel::show(
                        ui,
                        view,
                        selection,
                        order_input,
                        &self.route_previews,
                        keys,
                        &mut self.shows_more,
                    );
                }
                SidePanelPage::Mission => {
                    mission_panel::show(ui, view, selection, order_input);
                    self.duties(ui);
                }
                SidePanelPage::Fire => fire_panel::show(ui, view, selection, order_input, keys),
                SidePanelPage::Procedures => procedures_panel::show(ui, view, selection, order_input),
                SidePanelPage::Units => {
                    attachment_panel::show(ui, view, selection, order_input);
                    details::units(ui, &mut self.situation_map)
                }
            }
        });
    }

    /// What an AI wants of the selected platoons, and why. Those with the same duty share a line.
    fn duties(&self, ui: &mut Ui) {
        let (view, mut lines) = (&self.situation_map.view, Vec::<(Vec<String>, &str)>::new());
        for tasking in self.plans.iter().flat_map(|(_, plan)| &plan.taskings) {
            let Some(platoon) =
                view.formation(tasking.formation).filter(|it| self.situation_map.selection.holds(view, it))
            else {
                continue;
            };
            match lines.iter_mut().find(|(_, reason)| *reason == tasking.reason) {
                Some((names, _)) => names.push(words::name_in_tree(platoon)),
                None => lines.push((vec![words::name_in_tree(platoon)], &tasking.reason)),
            }
        }
        lines.sort_by_key(|(names, _)| std::cmp::Reverse(names.len()));
        for (names, reason) in lines.into_iter().take(MOST_DUTIES) {
            let who = if names.len() > 3 { words::count(names.len(), "platoon") } else { names.join(", ") };
            ui.label(theme::dim(format!("{who}: {}{reason}", if names.len() > 1 { "each " } else { "" })));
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
                for (side, plan) in self.plans.iter().filter(|(side, _)| Some(*side) == self.plan_shown) {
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
