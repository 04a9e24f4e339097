//! The tool that marks and unmarks suspected enemy positions.

use bevy_egui::egui::{Painter, Pos2, Ui};
use model::{Order, SideView, ThreatSource, Viewer};
use terrain::{Metres, Point};

use super::order_input::{OrderInput, OrderTool};
use crate::keys::{Action, KeyBindings};
use crate::map_view::MapCamera;
use crate::{symbols, tactical_graphics, theme, widgets};

pub fn toggle(order_input: &mut OrderInput) {
    order_input.tool =
        if order_input.tool == OrderTool::Suspect { OrderTool::Command } else { OrderTool::Suspect };
}

pub fn row(ui: &mut Ui, view: &SideView, order_input: &mut OrderInput, keys: &KeyBindings) {
    let state = match view.suspicions.iter().filter(|it| it.source == ThreatSource::Marked).count() {
        0 => String::new(),
        marks => marks.to_string(),
    };
    let hint =
        "Covered routes keep out of sight of a marked position. Click a mark or a report to take it away.";
    let row = widgets::state_row(
        ui,
        22.0,
        "Mark a suspected enemy",
        &state,
        theme::DIM,
        order_input.tool == OrderTool::Suspect,
    );
    if row.on_hover_text(keys.hint(Action::Suspect, hint)).clicked() {
        toggle(order_input);
    }
}

pub fn aim(
    painter: &Painter,
    camera: &MapCamera,
    view: &SideView,
    order_input: &mut OrderInput,
    (pointer, place): (Pos2, Point),
    clicked: bool,
) {
    let Viewer::Side(side) = view.viewer else { return };
    let marked = !view.suspicions.iter().any(|it| it.can_be_unmarked_at(&view.setting, place.cell()));
    if marked {
        let radius = Metres(view.setting.figures.danger.mark_radius).cells() * camera.pixels_per_cell;
        tactical_graphics::suspected(painter, camera.to_screen(place.cell().centre()), radius, side.enemy());
    }
    symbols::pointer_tag(painter, pointer, if marked { "Mark" } else { "Unmark" }.into());
    if clicked {
        order_input.order(Order::Suspect { at: place.cell(), marked });
    }
}
