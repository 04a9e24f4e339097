//! A picture of a map, to draw on in map coordinates.

use image::ExtendedColorType;
use model::{Role, SideId};
use terrain::{Cell, Map, Metres, Point, encode_png};
use tiny_skia::{FillRule, LineCap, LineJoin, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::roads::solid;
use super::{Viewport, Ways, lettering, paint};

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

pub(super) const INK: Colour = [24, 24, 26, 255];
const HALO: Colour = [255, 255, 255, 220];
/// The most pixels along either side; a larger picture is drawn at a smaller scale.
const MAX_SIDE: f32 = 8192.0;
/// Rows painted at a time, which bounds the memory that painting takes.
const BAND: usize = 256;

/// For a side's lines and text on the map.
pub fn side_colour(side: SideId) -> Colour {
    [[16, 92, 200, 255], [190, 28, 36, 255]][side]
}

#[derive(Clone)]
pub struct Canvas {
    pixmap: Pixmap,
    pub(super) viewport: Viewport,
    /// The boxes of the symbols and text so far, in pixels.
    pub(super) taken: Vec<Rect>,
}

impl Canvas {
    pub fn of_map(map: &Map, pixels_per_cell: f32) -> Canvas {
        Canvas::of_region(map, Cell::new(0, 0), Cell::new(map.width() - 1, map.height() - 1), pixels_per_cell)
    }

    /// From the top left cell to the bottom right, both included.
    pub fn of_region(map: &Map, from: Cell, to: Cell, pixels_per_cell: f32) -> Canvas {
        let size = to.centre() - from.centre() + Point::new(1.0, 1.0);
        let pixels_per_cell = pixels_per_cell.min(MAX_SIDE / size.x.max(size.y));
        let pixels = |cells: f32| ((cells * pixels_per_cell).round() as u32).max(1);
        let origin = Point::new(from.x.into(), from.y.into());
        let viewport =
            Viewport { origin, pixels_per_cell, width: pixels(size.x), height: pixels(size.y), density: 1.0 };
        let mut pixmap = Pixmap::new(viewport.width, viewport.height).expect("the size is within bounds");
        let (ways, row) = (Ways::new(map), viewport.width as usize * 4);
        for (number, band) in pixmap.data_mut().chunks_mut(row * BAND).enumerate() {
            let origin = origin + Point::new(0.0, (number * BAND) as f32 / pixels_per_cell);
            band.copy_from_slice(&paint(
                map,
                &ways,
                Viewport { origin, height: (band.len() / row) as u32, ..viewport },
            ));
        }
        Canvas { pixmap, viewport, taken: Vec::new() }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.viewport.width
    }

    pub fn height(&self) -> u32 {
        self.viewport.height
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.viewport.width as usize, self.viewport.height as usize]
    }

    pub fn rgba(&self) -> &[u8] {
        self.pixmap.data()
    }

    pub fn png(&self) -> Vec<u8> {
        let rgb: Vec<u8> =
            self.rgba().chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        encode_png(&rgb, self.viewport.width, self.viewport.height, ExtendedColorType::Rgb8)
    }

    /// `width` is in pixels.
    pub fn line(&mut self, points: &[Point], colour: Colour, width: f32) {
        self.stroke(
            &chain(points.iter().map(|point| self.viewport.to_pixels(*point))).finish(),
            colour,
            width,
        );
    }

    /// Tints whole cells.
    pub fn cells(&mut self, cells: impl IntoIterator<Item = Cell>, colour: Colour) {
        let mut paint = solid(colour);
        paint.anti_alias = false;
        let side = self.viewport.pixels_per_cell;
        for corner in
            cells.into_iter().map(|cell| self.viewport.to_pixels(Point::new(cell.x.into(), cell.y.into())))
        {
            let [left, top, right, bottom] =
                [corner.x, corner.y, corner.x + side, corner.y + side].map(f32::round);
            if let Some(square) = Rect::from_ltrb(left, top, right, bottom) {
                self.pixmap.fill_rect(square, &paint, Transform::identity(), None);
            }
        }
    }

    /// A ring, faintly filled.
    pub fn circle(&mut self, centre: Point, radius: Metres, colour: Colour) {
        let centre = self.viewport.to_pixels(centre);
        let ring =
            PathBuilder::from_circle(centre.x, centre.y, radius.cells() * self.viewport.pixels_per_cell);
        self.fill(&ring, [colour[0], colour[1], colour[2], colour[3] / 7]);
        self.stroke(&ring, colour, 1.8);
    }

    /// A disc with a white rim. `radius` is in pixels.
    pub fn dot(&mut self, centre: Point, radius: f32, colour: Colour) {
        let centre = self.viewport.to_pixels(centre);
        let disc = PathBuilder::from_circle(centre.x, centre.y, radius);
        self.stroke(&disc, HALO, 2.0);
        self.fill(&disc, colour);
    }

    /// Centred on a point as far as the picture's edges allow, with a halo. `size` is in pixels.
    pub fn text(&mut self, at: Point, text: &str, size: f32, colour: Colour) {
        let room =
            lettering::extent(text, size).and_then(|extent| self.box_at(self.viewport.to_pixels(at), extent));
        room.into_iter().for_each(|room| self.letter(room, text, size, colour));
    }

    /// `room` is of the text's extent.
    pub(super) fn letter(&mut self, room: Rect, text: &str, size: f32, colour: Colour) {
        let (left, baseline) =
            (room.left() + lettering::MARGIN, room.top() + room.height() / 2.0 + size * 0.36);
        let placing = Transform::from_translate(left, baseline.round());
        let letters = lettering::outline(text, size).and_then(|letters| letters.transform(placing));
        self.stroke(&letters, HALO, 3.0);
        self.fill(&letters, colour);
        self.taken.push(room);
    }

    /// A NATO symbol: a blue box for the first side and a red diamond for the second.
    pub fn unit(&mut self, at: Point, side: SideId, role: Role) {
        self.symbol(at, side, Some(role), 1.0, 255);
    }

    /// At a share of the usual size. With no role it is empty.
    pub(super) fn symbol(&mut self, at: Point, side: SideId, role: Option<Role>, size: f32, opacity: u8) {
        let ink = [INK[0], INK[1], INK[2], opacity];
        let centre = self.viewport.to_pixels(at);
        let placed = |points: &[(f32, f32)], scale: Point| {
            chain(points.iter().map(|(x, y)| centre + Point::new(x * scale.x, y * scale.y) * size))
        };
        let (corners, half, inner, colour) = match side {
            SideId::First => (
                [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)],
                (11.0, 7.5),
                (11.0, 7.5),
                [128, 208, 255, opacity],
            ),
            SideId::Second => (
                [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)],
                (12.0, 12.0),
                (7.0, 5.0),
                [255, 128, 132, opacity],
            ),
        };
        let mut outline = placed(&corners, Point::new(half.0, half.1));
        outline.close();
        let outline = outline.finish();
        self.taken.extend(outline.as_ref().map(Path::bounds));
        self.fill(&outline, colour);
        self.stroke(&outline, ink, 1.3);
        for stroke in role.into_iter().flat_map(device) {
            self.stroke(&placed(stroke, Point::new(inner.0, inner.1)).finish(), ink, 1.1);
        }
    }

    fn fill(&mut self, path: &Option<Path>, colour: Colour) {
        if let Some(path) = path {
            self.pixmap.fill_path(path, &solid(colour), FillRule::Winding, Transform::identity(), None);
        }
    }

    fn stroke(&mut self, path: &Option<Path>, colour: Colour, width: f32) {
        let stroke =
            Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = path {
            self.pixmap.stroke_path(path, &solid(colour), &stroke, Transform::identity(), None);
        }
    }
}

fn chain(points: impl Iterator<Item = Point>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for point in points {
        if path.is_empty() { path.move_to(point.x, point.y) } else { path.line_to(point.x, point.y) }
    }
    path
}

/// The strokes inside a symbol, in a box from -1 to 1.
fn device(role: Role) -> &'static [&'static [(f32, f32)]] {
    type PenStroke = &'static [(f32, f32)];
    const RISING: PenStroke = &[(-1.0, 1.0), (1.0, -1.0)];
    const FALLING: PenStroke = &[(-1.0, -1.0), (1.0, 1.0)];
    const TRACK: PenStroke = &[
        (-0.4, -0.45),
        (0.4, -0.45),
        (0.62, -0.22),
        (0.62, 0.22),
        (0.4, 0.45),
        (-0.4, 0.45),
        (-0.62, 0.22),
        (-0.62, -0.22),
        (-0.4, -0.45),
    ];
    const SHOT: PenStroke =
        &[(-0.1, -0.15), (0.1, -0.15), (0.1, 0.15), (-0.1, 0.15), (-0.1, -0.15), (0.1, 0.15)];
    match role {
        Role::Tank => &[TRACK],
        Role::Ifv | Role::Carrier => &[TRACK, RISING, FALLING],
        Role::Rifle | Role::MachineGun => &[RISING, FALLING],
        Role::Scout => &[RISING],
        Role::Missile => &[&[(-1.0, 1.0), (0.0, -1.0), (1.0, 1.0)]],
        Role::Mortar | Role::Artillery => &[SHOT],
        Role::AirDefence => &[&[(-1.0, 1.0), (-0.5, 0.35), (0.0, 0.2), (0.5, 0.35), (1.0, 1.0)]],
        Role::Engineer => {
            &[&[(-0.5, 0.35), (-0.5, -0.3), (0.5, -0.3), (0.5, 0.35)], &[(0.0, -0.3), (0.0, 0.35)]]
        }
        Role::Helicopter | Role::TransportHelicopter => {
            &[&[(-0.6, -0.4), (0.6, 0.4), (0.6, -0.4), (-0.6, 0.4), (-0.6, -0.4)]]
        }
        Role::Headquarters => &[&[(-1.0, -0.45), (1.0, -0.45)]],
        Role::Truck | Role::Supply => &[&[(-1.0, 0.5), (1.0, 0.5)]],
        Role::BridgeLayer => &[
            &[(-0.6, -0.5), (-0.4, -0.2), (0.4, -0.2), (0.6, -0.5)],
            &[(-0.6, 0.5), (-0.4, 0.2), (0.4, 0.2), (0.6, 0.5)],
        ],
        Role::Radar => {
            &[&[(-0.4, -0.5), (-0.4, 0.1), (-0.1, 0.45), (0.4, 0.45)], &[(-0.25, 0.28), (0.35, -0.45)]]
        }
    }
}
