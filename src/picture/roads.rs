//! Streams, roads and bridges, stroked over the ground.

use terrain::LineKind;
use tiny_skia::{LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::ways::{Piece, Style, Ways};
use super::{Tint, Viewport};

const STREAM: Tint = Tint::new(84, 146, 198);
const FOOTPATH: Tint = Tint::new(150, 136, 100);
const PARAPET: Tint = Tint::new(44, 40, 38);

/// How one kind of road looks at the viewport's scale. Widths are in points.
struct Look {
    kind: LineKind,
    width: f32,
    surface: Tint,
    verge: Tint,
    verge_width: f32,
}

/// Lesser roads first. They are wider than life from afar, and near their true width close up.
fn looks(viewport: Viewport) -> [Look; 3] {
    let (zoom, nearness) = (viewport.zoom(), viewport.nearness());
    let look = |kind, width: f32, surfaces: [Tint; 2], verge: Tint| Look {
        kind,
        width,
        surface: surfaces[0].mix(surfaces[1], nearness),
        verge,
        verge_width: (0.2 + width * 0.22).min(0.85) + zoom * 0.008,
    };
    [
        look(
            LineKind::Track,
            0.36 * zoom.powf(0.78),
            [Tint::new(238, 232, 208), Tint::new(200, 184, 144)],
            Tint::new(132, 126, 102),
        ),
        look(
            LineKind::Road,
            0.85 * zoom.powf(0.68),
            [Tint::new(253, 250, 240), Tint::new(206, 203, 194)],
            Tint::new(116, 106, 92),
        ),
        look(
            LineKind::MainRoad,
            1.65 * zoom.powf(0.62),
            [Tint::new(248, 206, 116), Tint::new(214, 192, 144)],
            Tint::new(128, 96, 52),
        ),
    ]
}

pub fn draw_ways(pixmap: &mut Pixmap, ways: &Ways, viewport: Viewport) {
    let pieces: Vec<&Piece> = ways.pieces(viewport, 1.0 + 4.0 / viewport.zoom()).collect();
    let mut stroke = |path: &Option<Path>, width: f32, tint: Tint, line_cap: LineCap| {
        let Some(path) = path else { return };
        let stroke = Stroke {
            width: width * viewport.density,
            line_cap,
            line_join: LineJoin::Bevel,
            ..Stroke::default()
        };
        pixmap.stroke_path(path, &solid(tint.rgba()), &stroke, Transform::identity(), None);
    };
    let path = |style: Style| path_of(pieces.iter().filter(|piece| piece.style == style).copied(), viewport);

    stroke(&path(Style::Stream), 0.5 * viewport.zoom().powf(0.62), STREAM, LineCap::Round);
    stroke(&path(Style::Path), 0.25 * viewport.zoom().powf(0.6), FOOTPATH, LineCap::Butt);
    let roads = looks(viewport).map(|look| (path(Style::Road(look.kind)), look));
    let shown = || roads.iter().filter(|(_, look)| look.width > 0.5);
    for (road, look) in shown() {
        stroke(road, look.width + 2.0 * look.verge_width, look.verge, LineCap::Round);
        stroke(&path(Style::Bridge(look.kind)), look.width * 1.25 + 3.6, PARAPET, LineCap::Butt);
    }
    for (road, look) in shown() {
        stroke(road, look.width, look.surface, LineCap::Round);
    }
}

fn path_of<'a>(pieces: impl Iterator<Item = &'a Piece>, viewport: Viewport) -> Option<Path> {
    // From afar, most points would fall in the same pixel as the last.
    let stride = (5.0 / viewport.pixels_per_cell) as usize + 1;
    let mut path = PathBuilder::new();
    for piece in pieces {
        let start = viewport.to_pixels(piece.points[0]);
        path.move_to(start.x, start.y);
        let (last, before) = piece.points.split_last()?;
        for point in
            before.iter().step_by(stride).skip(1).chain([last]).map(|point| viewport.to_pixels(*point))
        {
            path.line_to(point.x, point.y);
        }
    }
    path.finish()
}

pub fn solid([red, green, blue, alpha]: [u8; 4]) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}
