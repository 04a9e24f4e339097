//! Keyboard shortcuts during a battle.

use bevy_egui::egui::{Context, Key};
use model::{Shape, Viewer};

use super::order_input::OrderTool;
use super::pointer::Drag;
use super::side_panel::SidePanelPage;
use super::{BattlePanels, ScreenRequest, fire_panel, lift, marking, orders_panel, support_panel};
use crate::keys::{self, Action, GROUP_KEYS, KeyBindings};
use crate::map_view::MapCamera;
use crate::theme;

impl BattlePanels {
    pub(super) fn hotkeys(&mut self, context: &Context, camera: &mut MapCamera, keys: &KeyBindings) {
        for (key, modifiers) in keys::presses(context) {
            if key == Key::Z && modifiers.command {
                self.undo(context);
            }
            if let Some(group) = GROUP_KEYS.iter().position(|other| *other == key) {
                self.control_group(context, camera, group, modifiers.command);
            }
        }
        // Taken out of the input, or the menu that it opens would close on it at once.
        if context.input_mut(|input| input.consume_key(Default::default(), Key::Escape)) {
            self.escape();
        }
        for action in keys.pressed(context) {
            self.game_speed.act(action);
            self.situation_map.act(action, camera);
            match action {
                Action::Timeline => {
                    self.shows_timeline =
                        !self.shows_timeline && self.situation_map.view.viewer != Viewer::Observer
                }
                Action::QuickSave => self.screen_requests.push(ScreenRequest::QuickSave),
                Action::QuickLoad => self.screen_requests.push(ScreenRequest::QuickLoad),
                Action::Help => self.screen_requests.push(ScreenRequest::Help),
                _ if self.situation_map.view.viewer != Viewer::Observer => {
                    self.command(action, context.input(|input| input.modifiers.shift))
                }
                _ => {}
            }
        }
    }

    fn undo(&mut self, context: &Context) {
        // Until the last orders are answered, the view does not show what there is to take back.
        if !self.order_input.unanswered.is_empty() {
            return;
        }
        let (text, colour) = match self.history.undo(&self.situation_map.view) {
            Ok(orders) => {
                orders.into_iter().for_each(|order| self.order_input.order(order));
                (self.undone, self.order_input.focus) = (self.order_input.outbox.len(), None);
                ("Taken back", theme::TEXT)
            }
            Err(why) => (why, theme::WARNING),
        };
        self.notices.remark(context, text.into(), colour);
    }

    /// Steps back by one thing: a line half drawn, the tool, the waypoint, the selection, and last of all to the menu.
    fn escape(&mut self) {
        if matches!(self.drag, Drag::Line(_)) {
            self.drag = Drag::None;
        } else if self.order_input.tool != OrderTool::Command {
            self.order_input.tool = OrderTool::Command;
        } else if self.order_input.editing() {
            self.order_input.focus = None;
        } else if !self.situation_map.dismiss() {
            self.screen_requests.push(ScreenRequest::Menu);
        }
    }

    /// Recalling a group that is already selected looks at it.
    fn control_group(&mut self, context: &Context, camera: &mut MapCamera, group: usize, storing: bool) {
        if storing {
            self.groups[group] = self.situation_map.selection.clone();
            let key = GROUP_KEYS[group].name();
            self.notices.remark(context, format!("Key {key} now selects this group"), theme::TEXT);
        } else if self.groups[group] == self.situation_map.selection {
            self.situation_map.act(Action::Centre, camera);
        } else {
            self.situation_map.selection = self.groups[group].clone();
        }
    }

    fn command(&mut self, action: Action, adding: bool) {
        let (view, selection, order_input) =
            (&*self.situation_map.view, &self.situation_map.selection, &mut self.order_input);
        let procedures =
            selection.formations(view).first().map(|formation| formation.procedures).unwrap_or_default();
        match action {
            Action::Path(path) => order_input.set_path(view, selection, path, adding),
            Action::Task(task) if orders_panel::can_do(view, selection, task) => {
                order_input.set_task(view, selection, task)
            }
            Action::Lift => lift::take_up(view, selection, order_input),
            Action::Suspect => marking::toggle(order_input),
            Action::Patrol => order_input.toggle_patrol(view, selection),
            Action::Halt => order_input.halt(selection),
            Action::DeleteWaypoint => order_input.delete_waypoint(view, selection),
            Action::FireMission => support_panel::next_battery(view, order_input),
            Action::CheckFire | Action::PopSmoke => fire_panel::act(action, view, selection, order_input),
            Action::Target | Action::AreaFire | Action::CoverArc | Action::Face
                if !selection.0.is_empty() =>
            {
                fire_panel::act(action, view, selection, order_input);
                // That page has their settings.
                if matches!(action, Action::AreaFire | Action::CoverArc) {
                    self.page = SidePanelPage::Fire;
                }
            }
            Action::NextShape => {
                let shape = order_input.current(view, selection).shape.unwrap_or(procedures.shape);
                order_input.set_shape(view, selection, Shape::ALL[(shape as usize + 1) % Shape::ALL.len()]);
            }
            Action::NextFire => {
                let fire = orders_panel::FIRE[(procedures.fire as usize + 1) % orders_panel::FIRE.len()];
                order_input.set_procedures(view, selection, |procedures| procedures.fire = fire);
            }
            _ => {}
        }
    }
}
