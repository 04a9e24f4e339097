//! The top bar's buttons in a live battle: start, speed, result and menu.

use bevy_egui::egui::Ui;
use model::Tick;

use super::{BattlePanels, MatchControls, ScreenRequest};
use crate::keys::{Action, KeyBindings};
use crate::situation_map::top_bar;
use crate::widgets::{self, ChoiceButton};

impl BattlePanels {
    pub(super) fn top_bar(
        &mut self,
        ui: &mut Ui,
        keys: &KeyBindings,
        controls: &mut Option<&mut dyn MatchControls>,
    ) {
        let view = self.situation_map.view.clone();
        let clock = |ui: &mut Ui| {
            if !controls.as_mut().is_some_and(|controls| controls.clock(ui, &mut self.game_speed)) {
                self.clock_buttons(ui, keys);
            }
        };
        if top_bar::show(ui, &view, "Menu", clock) {
            self.screen_requests.push(ScreenRequest::Menu);
        }
    }

    fn clock_buttons(&mut self, ui: &mut Ui, keys: &KeyBindings) {
        let only = |ui: &mut Ui, label, hint: String| {
            widgets::choices(ui, 1, &[()], |()| ChoiceButton::new(label, true).hint(&hint)).is_some()
        };
        if self.ended {
            if only(ui, "Result", String::new()) {
                self.screen_requests.push(ScreenRequest::Result);
            }
        } else if self.game_speed.paused && self.situation_map.view.tick == Tick(0) {
            self.game_speed.paused = !only(
                ui,
                "Start the battle",
                keys.hint(Action::Pause, "Orders given before the start have no command delay."),
            );
        } else {
            self.game_speed.buttons(ui, keys);
        }
    }
}
