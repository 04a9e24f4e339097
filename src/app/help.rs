//! The help pages: mouse and keys, and the supporting arms.

use bevy_egui::egui::{self, Ui};
use ui::keys::{self, DEFAULT_KEYS, KeyBindings};
use ui::legend::{self, Topic};
use ui::words::Named;
use ui::{theme, widgets};

const MOUSE: [(&str, &str); 12] = [
    ("Click, or drag a box", "Select; with Shift, add. A double-click takes the company"),
    ("Right-click", "Order the selection there; with Shift, add a waypoint"),
    ("Right-drag", "The same, and face the way you drag"),
    ("Right-click an enemy", "Target it, if it is in sight"),
    ("Click a waypoint", "Change its order, route, formation or wait"),
    ("Drag a waypoint", "Move it"),
    ("Drag a route", "Insert a waypoint"),
    ("Wheel, or pinch", "Zoom"),
    ("Middle-drag, trackpad, or arrows", "Move the map"),
    ("{command} with 4 to 0", "Store a control group; the digit alone selects it"),
    ("{command}+Z", "Take back an order that has not reached its troops"),
    ("Esc", "Put down the tool or the selection, then open the menu"),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum HelpPage {
    #[default]
    Controls,
    Topic(Topic),
}

/// Returns whether it is to be closed.
pub fn show(ui: &mut Ui, keys: &KeyBindings, page: &mut HelpPage) -> bool {
    ui.heading("Help");
    let topics = Topic::ALL.map(|topic| (HelpPage::Topic(topic), topic.name()));
    widgets::pick(ui, page, &[&[(HelpPage::Controls, "Mouse and keys")], &topics[..]].concat());
    // Every page is as tall, so that the tabs stay under the pointer.
    let height = (ui.ctx().content_rect().height() - 160.0).min(550.0);
    let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
    area.show(ui, |ui| match *page {
        HelpPage::Controls => controls(ui, keys),
        HelpPage::Topic(topic) => legend::show(ui, topic),
    });
    widgets::primary(ui, "Done").clicked()
}

fn controls(ui: &mut Ui, keys: &KeyBindings) {
    grid(ui, "mouse").show(ui, |ui| {
        for (input, effect) in MOUSE {
            ui.label(theme::strong(input.replace("{command}", keys::COMMAND), 12.5));
            ui.label(theme::dim(effect));
            ui.end_row();
        }
    });
    ui.separator();
    grid(ui, "keys").show(ui, |ui| {
        let rows = DEFAULT_KEYS.len().div_ceil(3);
        for row in 0..rows {
            for (action, _) in DEFAULT_KEYS.iter().skip(row).step_by(rows) {
                ui.label(theme::strong(keys.label(*action), 12.5));
                ui.label(theme::dim(action.name()));
            }
            ui.end_row();
        }
    });
}

fn grid(ui: &Ui, name: &str) -> egui::Grid {
    egui::Grid::new(ui.id().with(name)).min_row_height(16.0).spacing([22.0, 2.0])
}
