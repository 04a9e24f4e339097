//! Paints a side's phase lines, axes, areas and notes.

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2};
use model::{Drawing, DrawingKind};
use terrain::{Point, nearest_between};

use super::labels::{ABOVE, BESIDE, MapLabels};
use super::marches;
use crate::map_view::MapCamera;
use crate::{symbols, theme};

/// A colour that no force, route or fire has.
const INK: Color32 = Color32::from_rgb(104, 24, 132);

pub fn paint<'a>(
    painter: &Painter,
    camera: &MapCamera,
    drawings: impl Iterator<Item = &'a Drawing>,
    labels: &mut MapLabels,
) {
    for drawing in drawings {
        let points = paint_lines(painter, camera, drawing);
        let sides = if drawing.kind == DrawingKind::Note { &BESIDE } else { &ABOVE };
        let mut write = |at: &Pos2, margin: f32| {
            labels.write(
                Rect::from_center_size(*at, Vec2::splat(margin)),
                sides,
                &drawing.text,
                theme::bold(12.0),
                INK,
            )
        };
        [10.0, 44.0, 80.0].into_iter().find_map(|margin| points.iter().find_map(|at| write(at, margin)));
    }
}

/// All but its text, however few points it has as yet. Returns them.
pub fn paint_lines(painter: &Painter, camera: &MapCamera, drawing: &Drawing) -> Vec<Pos2> {
    let points = Vec::from_iter(outline(drawing).map(|at| camera.to_screen(at)));
    match (drawing.kind, &points[..]) {
        (_, &[at]) => _ = painter.circle(at, 4.0, INK, Stroke::new(1.5, Color32::WHITE)),
        (DrawingKind::Axis, &[ref shaft @ .., to]) if let Some(&from) = shaft.last() => {
            let stroke = Stroke::new(8.0, theme::veil(INK, 0.55));
            painter.line(shaft.to_vec(), stroke);
            marches::arrow(painter, from, to, stroke);
        }
        _ => symbols::route(painter, points.clone(), 2.2, INK),
    }
    points
}

/// An area's comes back to where it began.
fn outline(drawing: &Drawing) -> impl Iterator<Item = Point> {
    let closing =
        drawing.points.first().filter(|_| drawing.kind == DrawingKind::Area && drawing.points.len() > 2);
    drawing.points.iter().chain(closing).map(|cell| cell.centre())
}

/// Cells from a place to the nearest part of a drawing.
pub fn distance(drawing: &Drawing, place: Point) -> f32 {
    let points = Vec::from_iter(outline(drawing));
    let on_lines = points
        .windows(2)
        .filter(|ends| ends[0] != ends[1])
        .map(|ends| nearest_between(ends[0], ends[1], place));
    on_lines.chain(points.iter().copied()).map(|at| (at - place).length()).fold(f32::MAX, f32::min)
}
