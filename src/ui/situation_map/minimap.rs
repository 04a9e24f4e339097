//! The minimap, with the known forces and the camera's viewport.

use bevy_egui::egui::{
    Align2, Area, Color32, ColorImage, Context, Pos2, Rect, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, vec2,
};
use model::{Status, Viewer};
use picture::Canvas;
use terrain::Point;

use super::{SituationMap, objectives};
use crate::background::BackgroundJob;
use crate::map_view::MapCamera;
use crate::theme;

/// Along the longer side of its picture.
const PIXELS: f32 = 300.0;

#[derive(Default)]
pub struct Minimap {
    picture: BackgroundJob<(), TextureHandle>,
}

/// The least height that is worth giving it.
const SMALLEST: f32 = 110.0;
/// Along its longer side, when it lies over the map.
const FLOATING: f32 = 124.0;

/// Whether a panel has room for it below `needed` points of other things.
pub fn fits(ui: &Ui, needed: f32) -> bool {
    ui.available_height() - needed >= SMALLEST
}

/// Takes the bottom of a panel, and leaves `needed` points if it can.
pub fn show(ui: &mut Ui, situation_map: &mut SituationMap, camera: &mut MapCamera, needed: f32) {
    let size = size_within(
        situation_map,
        vec2(ui.available_width(), (ui.available_height() - needed).clamp(SMALLEST, 280.0)),
    );
    theme::foot("minimap", size.y + 6.0).show(ui, |ui| {
        show_in(
            ui,
            Rect::from_center_size(ui.max_rect().center() + vec2(0.0, 3.0), size),
            situation_map,
            camera,
        )
    });
}

/// In the map's corner, above the credit for its data. It covers nothing while most of the map is in view anyway.
pub fn float(context: &Context, situation_map: &mut SituationMap, camera: &mut MapCamera) {
    if size_within(situation_map, camera.viewport.size()).x
        >= 0.8 * camera.pixels_per_cell * f32::from(situation_map.view.setting.map.width())
    {
        return;
    }
    let size = size_within(situation_map, Vec2::splat(FLOATING));
    let area = Align2::RIGHT_BOTTOM.anchor_size(camera.viewport.right_bottom() - vec2(8.0, 24.0), size);
    Area::new("floating minimap".into()).fixed_pos(area.min).fade_in(false).show(context, |ui| {
        ui.allocate_rect(area, Sense::hover());
        ui.painter().rect_filled(area.expand(2.0), 2, theme::PANEL);
        show_in(ui, area, situation_map, camera);
    });
    situation_map.covered.push(area);
}

fn size_within(situation_map: &SituationMap, room: Vec2) -> Vec2 {
    let map = &situation_map.view.setting.map;
    let cells = vec2(map.width().into(), map.height().into());
    cells * (room / cells).min_elem()
}

fn show_in(ui: &Ui, area: Rect, situation_map: &mut SituationMap, camera: &mut MapCamera) {
    let map = situation_map.view.setting.map.clone();
    let cells = vec2(map.width().into(), map.height().into());
    let (scale, context) = (area.width() / cells.x, ui.ctx().clone());
    situation_map.minimap.picture.ask(ui.ctx(), &(), move |()| {
        let canvas = Canvas::of_map(&map, PIXELS / cells.max_elem());
        context.load_texture(
            "minimap",
            ColorImage::from_rgba_unmultiplied(canvas.size(), canvas.rgba()),
            TextureOptions::LINEAR,
        )
    });

    let response = ui.interact(area, ui.id().with("minimap"), Sense::CLICK | Sense::DRAG);
    if let Some(pointer) = response.interact_pointer_pos() {
        let cells = (area.clamp(pointer) - area.min) / scale;
        camera.centre = Point::new(cells.x, cells.y);
    }
    paint(ui, situation_map, camera, area, |at| area.min + vec2(at.x, at.y) * scale);
}

fn paint(
    ui: &Ui,
    situation_map: &SituationMap,
    camera: &MapCamera,
    area: Rect,
    place: impl Fn(Point) -> Pos2,
) {
    let (painter, view) = (ui.painter_at(area), &situation_map.view);
    if let Some(picture) = situation_map.minimap.picture.answer_to(&()) {
        let light =
            if situation_map.is_night() { Color32::from_rgb(140, 152, 180) } else { Color32::from_gray(225) };
        painter.image(picture.id(), area, theme::WHOLE_TEXTURE, light);
    }
    for (index, objective) in objectives::known(&view.setting, view.viewer) {
        let holder = objective.exit_for.or(view.holders.get(index).copied().flatten());
        painter.circle_stroke(
            place(objective.at.centre()),
            4.5,
            Stroke::new(1.3, holder.map_or(theme::INK, theme::side_ink)),
        );
    }
    let dot =
        |at, colour| painter.rect_filled(Rect::from_center_size(place(at), Vec2::splat(3.5)), 0, colour);
    for platoon in view.units.chunk_by(|a, b| a.platoon == b.platoon) {
        if let Some(unit) = platoon.iter().find(|unit| unit.status == Status::Active) {
            dot(unit.at, theme::side_ink(unit.side));
        }
    }
    if let Viewer::Side(side) = view.viewer {
        for contact in &view.contacts {
            dot(
                contact.at,
                theme::side_ink(side.enemy()).gamma_multiply(if contact.in_sight { 1.0 } else { 0.35 }),
            );
        }
    }
    let [from, to] = [camera.viewport.min, camera.viewport.max].map(|corner| place(camera.to_map(corner)));
    painter.rect_stroke(
        Rect::from_min_max(from, to).intersect(area),
        0,
        Stroke::new(1.5, Color32::WHITE),
        StrokeKind::Inside,
    );
}
