//! The page on which the player changes the settings.

use bevy_egui::egui::{self, Ui};
use ui::keys::{self, Action, DEFAULT_KEYS, KeyBindings};
use ui::widgets;

use crate::settings::Settings;

const SCALES: [(f32, &str); 5] = [(0.85, "85%"), (1.0, "100%"), (1.25, "125%"), (1.5, "150%"), (2.0, "200%")];

/// `binding` is the action that waits for its new key. Returns whether it is to be closed.
pub fn show(ui: &mut Ui, settings: &mut Settings, binding: &mut Option<Action>) -> bool {
    ui.heading("Settings");
    widgets::section(ui, "Size of panels and lettering");
    widgets::pick(ui, &mut settings.scale, &SCALES);
    ui.add_space(4.0);
    let volume =
        egui::Slider::new(&mut settings.volume, 0.0..=1.0).step_by(0.05).show_value(false).text("Volume");
    ui.add(volume);
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut settings.full_screen, "Full screen");
        ui.checkbox(&mut settings.autosave, "Autosave");
    });
    ui.horizontal_wrapped(|ui| {
        ui.label("Pause on");
        ui.checkbox(&mut settings.pause_on_trouble, "Trouble")
            .on_hover_text("Heavy loss, an ambush or a failed mission.");
        ui.checkbox(&mut settings.pause_on_message, "Messages");
        ui.checkbox(&mut settings.pause_on_contact, "New contacts");
        ui.checkbox(&mut settings.pause_on_loss, "Any loss");
    });
    widgets::section(ui, "Keys: click one, then press its new key");
    if let Some(action) = *binding
        && let Some((key, _)) = keys::presses(ui.ctx()).into_iter().find(|(key, _)| !keys::is_modifier(*key))
    {
        if KeyBindings::can_bind(key) {
            settings.keys.bind(action, key);
        }
        // Esc gives up the new key, and must not close the page too.
        ui.input_mut(|input| input.consume_key(Default::default(), egui::Key::Escape));
        *binding = None;
    }
    let height = (ui.ctx().content_rect().height() - 330.0).min(405.0);
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        let clicked = widgets::choices(ui, 3, &DEFAULT_KEYS, |(action, _)| {
            let waiting = *binding == Some(action);
            widgets::ChoiceButton::new(action.name(), waiting).key(if waiting {
                "…"
            } else {
                settings.keys.label(action)
            })
        });
        *binding = clicked.map(|(action, _)| action).or(*binding);
    });
    ui.horizontal(|ui| {
        let done = widgets::primary(ui, "Done").clicked();
        if ui.button("Restore the usual keys").clicked() {
            settings.keys = KeyBindings::default();
        }
        done
    })
    .inner
}
