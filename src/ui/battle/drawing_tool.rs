//! The tool that draws phase lines, axes, areas and notes, and rubs them out.

use bevy_egui::egui::{Pos2, TextEdit, Ui};
use model::{Drawing, DrawingKind, MAX_DRAWING_TEXT, Order, SideView};
use terrain::Point;

use super::order_input::{OrderInput, OrderTool};
use super::pointer::MapPointer;
use crate::situation_map::drawings;
use crate::widgets::{self, ChoiceButton};
use crate::words::Named;
use crate::{symbols, theme};

/// How near the pointer must be to a drawing to rub it out, in points.
const REACH: f32 = 14.0;

/// The side panel's page.
pub fn show(ui: &mut Ui, order_input: &mut OrderInput, chosen: Option<DrawingKind>) {
    ui.label(theme::strong("Draw", 14.5));
    ui.label(theme::dim("Only your side sees it, and it is saved with the battle."));
    let kinds = Vec::from_iter(DrawingKind::ALL.map(Some).into_iter().chain([None]));
    let describe =
        |kind: Option<DrawingKind>| ChoiceButton::new(kind.map_or("Rub out", Named::name), kind == chosen);
    if let Some(kind) = widgets::choices(ui, 3, &kinds, describe) {
        order_input.tool = OrderTool::Draw(kind);
        order_input.drawing.points.clear();
    }
    if let Some(kind) = chosen {
        widgets::section(ui, if kind == DrawingKind::Note { "What it says" } else { "Its name" });
        let field = TextEdit::singleline(&mut order_input.drawing.text).char_limit(MAX_DRAWING_TEXT);
        ui.add(field.hint_text("Type it here first").desired_width(f32::INFINITY));
    }
    if widgets::choices(ui, 1, &[()], |()| ChoiceButton::new("Done", false)).is_some() {
        finish(order_input);
        order_input.tool = OrderTool::Command;
    }
}

/// Keeps what has been drawn, if it has points enough.
fn finish(order_input: &mut OrderInput) {
    let Drawing { kind, points, text } = std::mem::take(&mut order_input.drawing);
    match kind.points().contains(&points.len()) {
        true => order_input.order(Order::Draw(Drawing {
            kind,
            points,
            text: text.replace(char::is_control, " ").trim().into(),
        })),
        false => order_input.drawing.text = text,
    }
}

impl MapPointer<'_> {
    /// The pointer is at `at` on the screen, over `place`.
    pub(super) fn draw(
        &self,
        view: &SideView,
        order_input: &mut OrderInput,
        kind: Option<DrawingKind>,
        at: Pos2,
        place: Point,
    ) {
        let Some(kind) = kind else {
            let away = |drawing: &Drawing| drawings::distance(drawing, place) * self.camera.pixels_per_cell;
            let nearest =
                view.drawings.iter().filter(|it| away(it) < REACH).min_by(|a, b| away(a).total_cmp(&away(b)));
            if let Some(drawing) = nearest {
                symbols::pointer_tag(
                    self.painter,
                    at,
                    format!("Rub out {}", if drawing.text.is_empty() { "this" } else { &drawing.text }),
                );
                self.clicked().then(|| order_input.order(Order::Erase(drawing.clone())));
            }
            return;
        };
        let drawing = &mut order_input.drawing;
        drawing.kind = kind;
        let mut preview = drawing.clone();
        preview.points.extend(Some(place.cell()).filter(|cell| drawing.points.last() != Some(cell)));
        drawings::paint_lines(self.painter, self.camera, &preview);
        if self.clicked() {
            *drawing = preview;
            if self.response.secondary_clicked()
                || self.response.double_clicked()
                || drawing.points.len() == *kind.points().end()
            {
                finish(order_input);
            }
        }
    }
}
