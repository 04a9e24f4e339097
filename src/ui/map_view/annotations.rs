//! Map annotations: the kilometre grid, place names, a scale bar and the credit.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Stroke, pos2, vec2};
use picture::head_of;
use terrain::{Map, Metres, Point};

use super::{MapCamera, contour_heights};
use crate::{symbols, theme};

const GRID: Color32 = Color32::from_rgba_premultiplied(8, 12, 18, 44);
const CONTOUR: Color32 = Color32::from_rgb(112, 72, 30);
const NAME: Color32 = Color32::from_rgb(62, 50, 40);

pub fn paint_annotations(painter: &Painter, camera: &MapCamera, map: &Map) {
    paint_names(painter, camera, map, paint_grid_and_scale(painter, camera, map), |ink| ink);
}

/// All but the names. Returns the boxes that its lettering takes.
pub fn paint_grid_and_scale(painter: &Painter, camera: &MapCamera, map: &Map) -> Vec<Rect> {
    let corner = Point::new(map.width().into(), map.height().into());
    let sheet = Rect::from_min_max(camera.to_screen(Point::ZERO), camera.to_screen(corner))
        .intersect(camera.viewport);
    paint_grid(painter, camera, sheet);
    let mut taken = vec![paint_scale(painter, camera, sheet)];
    if let Some(credit) = &map.features.credit {
        let at = sheet.right_bottom() - vec2(6.0, 4.0);
        taken.push(symbols::label(painter, at, Align2::RIGHT_BOTTOM, credit, theme::font(11.0), NAME));
    }
    taken
}

fn paint_grid(painter: &Painter, camera: &MapCamera, sheet: Rect) {
    let kilometre = Metres(1000.0).cells();
    let gap = if kilometre * camera.pixels_per_cell < 28.0 { 5.0 * kilometre } else { kilometre };
    let (first, last) = (camera.to_map(sheet.min), camera.to_map(sheet.max));
    let lines = |from: f32, to: f32| {
        ((from / gap) as i32 + 1..=(to / gap).floor() as i32).map(|number| number as f32 * gap)
    };
    let stroke = Stroke::new(1.0, GRID);
    for x in lines(first.x, last.x) {
        painter.vline(camera.to_screen(Point::new(x, 0.0)).x, sheet.y_range(), stroke);
    }
    for y in lines(first.y, last.y) {
        painter.hline(sheet.x_range(), camera.to_screen(Point::new(0.0, y)).y, stroke);
    }
}

/// Returns the space that it takes.
fn paint_scale(painter: &Painter, camera: &MapCamera, sheet: Rect) -> Rect {
    let points = |length: Metres| length.cells() * camera.pixels_per_cell;
    let lengths = [10_000.0, 5000.0, 2000.0, 1000.0, 500.0, 200.0, 100.0, 50.0].map(Metres);
    let length = lengths.into_iter().find(|length| points(*length) <= 170.0).unwrap_or(Metres(20.0));
    let left = sheet.left().min(camera.viewport.right() - 200.0) + 14.0;
    let bar = Rect::from_min_size(
        pos2(left, sheet.bottom().max(camera.viewport.top() + 60.0) - 20.0),
        vec2(points(length), 5.0),
    );
    painter.rect_filled(bar.expand(1.0), 1.0, Color32::from_white_alpha(200));
    painter.rect_filled(bar, 0.0, theme::INK);
    painter.rect_filled(bar.split_left_right_at_fraction(0.5).1.shrink(1.0), 0.0, Color32::WHITE);
    let text =
        if length.0 < 1000.0 { format!("{} m", length.0) } else { format!("{} km", length.0 / 1000.0) };
    bar.union(symbols::label(
        painter,
        bar.min - vec2(0.0, 3.0),
        Align2::LEFT_BOTTOM,
        &text,
        theme::bold(12.0),
        theme::INK,
    ))
}

/// With the heights of contours. A name that would be cut off, or would run into an earlier one, is left out.
pub fn paint_names(
    painter: &Painter,
    camera: &MapCamera,
    map: &Map,
    mut taken: Vec<Rect>,
    lit: impl Fn(Color32) -> Color32,
) {
    let font = theme::bold((10.5 + 1.3 * camera.pixels_per_cell.log2()).clamp(10.5, 16.0).round());

    for place in &map.features.places {
        let at = camera.to_screen(head_of(map, place)) - vec2(0.0, 10.0);
        if !camera.viewport.contains(at) {
            continue;
        }
        let area =
            Rect::from_center_size(at, painter.layout_no_wrap(place.name.clone(), font.clone(), NAME).size());
        if camera.viewport.contains_rect(area)
            && !taken.iter().any(|other| other.intersects(area.expand(5.0)))
        {
            taken.push(symbols::label(
                painter,
                at,
                Align2::CENTER_CENTER,
                &place.name,
                font.clone(),
                lit(NAME),
            ));
        }
    }
    contour_heights::paint(painter, camera, map, &taken, lit(CONTOUR));
}
