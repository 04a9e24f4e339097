//! The few controls from which the panels are built.

use std::ops::RangeInclusive;

use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{
    Align, Align2, Button, Color32, Context, FontId, Id, Layout, Modal, Panel, Rect, Response, RichText,
    Sense, Slider, SliderClamping, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use crate::theme;

const BUTTON_HEIGHT: f32 = 25.0;
const GAP: f32 = 4.0;

/// The small capitals above a group of controls.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(title.to_uppercase()).font(theme::bold(10.5)).color(theme::DIM));
}

/// The one button of a screen that leads on.
pub fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(theme::strong(text, 14.0)).fill(theme::ACCENT).min_size(vec2(130.0, 32.0)))
}

/// The top of a screen that fills the window, with `more` at its right. Returns whether Back was clicked.
pub fn title_bar(ui: &mut Ui, title: &str, more: impl FnOnce(&mut Ui)) -> bool {
    let bar = Panel::top("title").exact_size(46.0).resizable(false).frame(theme::bar());
    let shown = bar.show(ui, |ui| {
        let row = ui.horizontal_centered(|ui| {
            let back = ui.button("Back").clicked();
            ui.heading(title);
            ui.with_layout(Layout::right_to_left(Align::Center), more);
            back
        });
        row.inner
    });
    shown.inner
}

/// A name, and beside it a value that may run to more lines.
pub fn fact(ui: &mut Ui, name: &str, value: &str) {
    const NAME_WIDTH: f32 = 76.0;
    let width = ui.available_width();
    let value = ui.painter().layout(value.into(), theme::font(13.0), theme::TEXT, width - NAME_WIDTH);
    let (_, area) = ui.allocate_space(vec2(width, value.size().y + 2.0));
    ui.painter().text(area.min, Align2::LEFT_TOP, name, theme::font(13.0), theme::DIM);
    ui.painter().galley(area.min + vec2(NAME_WIDTH, 0.0), value, theme::TEXT);
}

/// A box in the middle of the window that takes all input. Returns whether Esc or a click beside it closed it.
pub fn dialog(context: &Context, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let modal = Modal::new(Id::new(("dialog", width as u32))).frame(theme::card().inner_margin(18));
    let shown = modal.show(context, |ui| {
        ui.set_width(width);
        contents(ui);
    });
    shown.should_close()
}

/// One button of a [`choices`] grid.
pub struct ChoiceButton {
    pub label: String,
    pub chosen: bool,
    pub enabled: bool,
    /// The tooltip; empty for none.
    pub hint: String,
    /// Written small at its right.
    pub key: &'static str,
}

impl ChoiceButton {
    pub fn new(label: impl Into<String>, chosen: bool) -> ChoiceButton {
        ChoiceButton { label: label.into(), chosen, enabled: true, hint: String::new(), key: "" }
    }

    pub fn hint(self, hint: impl Into<String>) -> ChoiceButton {
        ChoiceButton { hint: hint.into(), ..self }
    }

    pub fn key(self, key: &'static str) -> ChoiceButton {
        ChoiceButton { key, ..self }
    }

    pub fn enabled(self, enabled: bool) -> ChoiceButton {
        ChoiceButton { enabled, ..self }
    }
}

/// Equal buttons across the whole width. Returns the value of the one that was clicked.
pub fn choices<T: Copy>(
    ui: &mut Ui,
    columns: usize,
    values: &[T],
    describe: impl Fn(T) -> ChoiceButton,
) -> Option<T> {
    let rows = values.len().div_ceil(columns) as f32;
    let (id, area) = ui.allocate_space(vec2(ui.available_width(), rows * (BUTTON_HEIGHT + GAP) - GAP));
    let size = vec2((area.width() + GAP) / columns as f32 - GAP, BUTTON_HEIGHT);
    let mut clicked = None;
    for (index, value) in values.iter().enumerate() {
        let place = vec2((index % columns) as f32, (index / columns) as f32) * (size + vec2(GAP, GAP));
        if button_at(ui, Rect::from_min_size(area.min + place, size), id.with(index), describe(*value)) {
            clicked = Some(*value);
        }
    }
    clicked
}

/// A button that lies over something else, such as a [`row`]. Returns whether it was clicked.
pub fn button_at(ui: &Ui, area: Rect, id: Id, button: ChoiceButton) -> bool {
    let response = ui.interact(area, id, Sense::CLICK);
    paint_choice(ui, &response, &button);
    let response = if button.hint.is_empty() { response } else { response.on_hover_text(button.hint) };
    response.clicked() && button.enabled
}

fn paint_choice(ui: &Ui, response: &Response, choice: &ChoiceButton) {
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Button, choice.enabled, choice.chosen, &choice.label)
    });
    let (fill, ink) = match (choice.enabled, choice.chosen, response.hovered()) {
        (false, ..) => (theme::RAISED.gamma_multiply(0.45), theme::DIM.gamma_multiply(0.6)),
        (_, true, _) => (theme::ACCENT, Color32::WHITE),
        (_, _, true) => (theme::HOVERED, theme::TEXT),
        _ => (theme::RAISED, theme::TEXT),
    };
    ui.painter().rect_filled(response.rect, 5, fill);
    let inside = response.rect.shrink(8.0);
    let anchor = if choice.key.is_empty() { Align2::CENTER_CENTER } else { Align2::LEFT_CENTER };
    let mut label = ui.painter().layout_no_wrap(choice.label.clone(), theme::font(12.5), ink);
    if label.size().x > response.rect.width() - 7.0 {
        label = ui.painter().layout_no_wrap(choice.label.clone(), theme::font(11.5), ink);
    }
    ui.painter().galley(anchor.align_size_within_rect(label.size(), inside).min, label, ink);
    if !choice.key.is_empty() {
        let faint = ink.gamma_multiply(0.55);
        ui.painter().text(inside.right_center(), Align2::RIGHT_CENTER, choice.key, theme::font(11.0), faint);
    }
}

/// A small button, as wide as its label.
pub fn chip(ui: &mut Ui, label: &str, chosen: bool) -> Response {
    let width = ui.painter().layout_no_wrap(label.into(), theme::font(12.5), theme::TEXT).size().x;
    let response = ui.allocate_response(vec2(width + 14.0, 21.0), Sense::CLICK);
    paint_choice(ui, &response, &ChoiceButton::new(label, chosen));
    response
}

/// A row of [`choices`] that sets `value`.
pub fn pick<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) {
    let describe = |(option, label): (T, &str)| ChoiceButton::new(label, option == *value);
    if let Some((option, _)) = choices(ui, options.len(), options, describe) {
        *value = option;
    }
}

/// A row of a list, to be painted by the caller, that lights up under the pointer.
pub fn row(ui: &mut Ui, height: f32, label: &str, chosen: bool) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), height), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, chosen, label));
    if chosen || response.hovered() {
        ui.painter().rect_filled(response.rect, 5, if chosen { theme::CHOSEN } else { theme::RAISED });
    }
    response
}

/// A [`row`] with a name at its left and a state at its right.
pub fn state_row(
    ui: &mut Ui,
    height: f32,
    name: &str,
    state: &str,
    colour: Color32,
    chosen: bool,
) -> Response {
    let response = row(ui, height, name, chosen);
    name_and_state(ui, response.rect.shrink2(vec2(6.0, 0.0)), name, state, colour);
    response
}

/// A [`state_row`] with a button at its end. Returns whether the row was clicked, and whether the button was.
pub fn action_row(
    ui: &mut Ui,
    name: &str,
    state: &str,
    colour: Color32,
    button: ChoiceButton,
) -> (bool, bool) {
    let response = row(ui, 23.0, name, false);
    let (rest, end) = response.rect.split_left_right_at_x(response.rect.right() - 52.0);
    let cut = name_and_state(ui, rest.shrink2(vec2(6.0, 0.0)), name, state, colour);
    let pressed = button_at(ui, end.shrink(1.0), response.id.with("button"), button);
    let response = if cut { response.on_hover_text(name) } else { response };
    (response.clicked(), pressed)
}

/// Returns whether the name was cut.
fn name_and_state(ui: &Ui, area: Rect, name: &str, state: &str, colour: Color32) -> bool {
    let state =
        ui.painter().text(area.right_center(), Align2::RIGHT_CENTER, state, theme::font(11.5), colour);
    line(ui, area.with_max_x(state.left() - 5.0), name, theme::font(13.0), theme::TEXT)
}

/// One line of text from the left of `area`, cut with an ellipsis at its right. Returns whether it was cut.
pub fn line(ui: &Ui, area: Rect, text: &str, font: FontId, colour: Color32) -> bool {
    let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(area.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(pos2(area.left(), area.center().y - galley.size().y / 2.0), galley.clone(), colour);
    galley.elided
}

/// A named bar, filled to a share from 0 to 1.
pub fn meter(ui: &mut Ui, name: &str, share: f32, colour: Color32) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    ui.painter().text(area.left_center(), Align2::LEFT_CENTER, name, theme::font(12.0), theme::DIM);
    let track = Rect::from_x_y_ranges(area.left() + 86.0..=area.right(), area.shrink(3.5).y_range());
    bar(ui, track, share, colour);
    response
}

/// A track, filled to a share from 0 to 1.
pub fn bar(ui: &Ui, track: Rect, share: f32, colour: Color32) {
    ui.painter().rect_filled(track, 4, theme::RAISED);
    if share > 0.005 {
        let filled = track.with_max_x(track.left() + (track.width() * share.min(1.0)).max(7.0));
        ui.painter().rect_filled(filled, 4, colour);
    }
}

/// A row with a name and a few words about it.
pub fn list_entry(ui: &mut Ui, name: &str, about: &str, chosen: bool) -> Response {
    let mut job = LayoutJob::simple(about.into(), theme::font(12.0), theme::DIM, ui.available_width() - 20.0);
    job.wrap.max_rows = 4;
    let about = ui.painter().layout_job(job);
    let response = row(ui, 35.0 + about.size().y, name, chosen);
    let inside = response.rect.shrink2(vec2(10.0, 6.0));
    let (top, bottom) = inside.split_top_bottom_at_y(inside.top() + 22.0);
    line(ui, top, name, theme::bold(15.5), theme::TEXT);
    ui.painter().galley(bottom.min, about, theme::DIM);
    response
}

/// A named slider with a field for typing. With no `value` it stands at its end and reads "any".
///
/// It returns a new value only once it is let go, so that a drag makes one order and not one a frame.
pub fn slider(
    ui: &mut Ui,
    name: &str,
    value: Option<f32>,
    range: RangeInclusive<f32>,
    step: f32,
    unit: &str,
) -> Option<f32> {
    let id = ui.next_auto_id();
    let held: Option<f32> = ui.data_mut(|data| data.remove_temp(id));
    let mut shown = held.or(value).unwrap_or(*range.end());
    let unset = held.or(value).is_none();
    let row = ui.horizontal(|ui| {
        let (area, label) = ui.allocate_exact_size(vec2(44.0, 22.0), Sense::hover());
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, name));
        line(ui, area, name, theme::font(12.0), theme::DIM);
        ui.spacing_mut().slider_width = ui.available_width() - 84.0;
        let slider = Slider::new(&mut shown, range)
            .step_by(step.into())
            .clamping(SliderClamping::Edits)
            .update_while_editing(false)
            .custom_formatter(|figure, _| if unset { "any".into() } else { format!("{figure:.0}{unit}") })
            .custom_parser(|text| text.trim().trim_end_matches(unit.trim()).trim().parse().ok());
        ui.add(slider)
    });
    let moved = row.inner.changed() || held.is_some();
    if moved && ui.input(|input| input.pointer.primary_down()) {
        ui.data_mut(|data| data.insert_temp(id, shown));
        return None;
    }
    Some(shown).filter(|shown| moved && Some(*shown) != value)
}
