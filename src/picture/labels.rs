//! Text that keeps clear of the symbols and the other text on a canvas.

use terrain::{Map, Point};
use tiny_skia::Rect;

use super::canvas::INK;
use super::{Canvas, Colour, lettering};

/// Pixels between one place that is tried for a label and the next.
const STEP: f32 = 7.0;
/// How many steps a label may move from where it is wanted.
const REACH: i16 = 24;
/// A label that has moved farther than this many pixels is tied to its subject by a line.
const TIED_FROM: f32 = 20.0;
/// A place's name is left out if it would have to move this many steps.
const PLACE_REACH: i16 = 3;
const PLACE_INK: Colour = [58, 48, 40, 255];

impl Canvas {
    /// Text about `subject`, as near to `at` as there is room. It is left out if there is none.
    pub fn label(&mut self, subject: Point, at: Point, text: &str, size: f32, colour: Colour) {
        let Some(room) = self.room_for(at, text, size, REACH) else { return };
        let middle = Point::new(room.left() + room.width() / 2.0, room.top() + room.height() / 2.0);
        if (middle - self.viewport.to_pixels(at)).length() > TIED_FROM {
            let from = self.viewport.to_pixels(subject);
            let to =
                Point::new(from.x.clamp(room.left(), room.right()), from.y.clamp(room.top(), room.bottom()));
            self.line(
                &[subject, self.viewport.origin + to * (1.0 / self.viewport.pixels_per_cell)],
                colour,
                0.8,
            );
        }
        self.letter(room, text, size, colour);
    }

    /// The names of the map's places, less those that have no room.
    pub fn names(&mut self, map: &Map) {
        let (first, last) = self.viewport.corners(0.0);
        let is_shown = |at: Point| (first.x..last.x).contains(&at.x) && (first.y..last.y).contains(&at.y);
        let lift = Point::new(0.0, -10.0 / self.viewport.pixels_per_cell);
        for place in map.features.places.iter().filter(|place| is_shown(place.at.centre())) {
            let head = lettering::head_of(map, place) + lift;
            if let Some(room) = self.room_for(head, &place.name, 13.0, PLACE_REACH) {
                self.letter(room, &place.name, 13.0, PLACE_INK);
            }
        }
    }

    /// The map's credit, in the bottom right corner.
    pub fn credit(&mut self, map: &Map) {
        if let Some(credit) = &map.features.credit {
            self.text(self.viewport.corners(0.0).1, credit, 11.0, INK);
        }
    }

    /// The nearest box within the picture that holds the text and touches nothing drawn so far.
    pub(super) fn room_for(&self, at: Point, text: &str, size: f32, reach: i16) -> Option<Rect> {
        let (at, extent) = (self.viewport.to_pixels(at), lettering::extent(text, size)?);
        let mut steps: Vec<Point> = (-reach..=reach)
            .flat_map(|down| (-reach..=reach).map(move |across| Point::new(across.into(), down.into())))
            .collect();
        steps.sort_by(|a, b| a.dot(*a).total_cmp(&b.dot(*b)));
        let mut boxes = steps.into_iter().filter_map(|step| self.box_at(at + step * STEP, extent));
        boxes.find(|room| self.taken.iter().all(|other| other.intersect(room).is_none()))
    }

    /// Centred on a pixel, as far as the picture's edges allow.
    pub(super) fn box_at(&self, centre: Point, extent: Point) -> Option<Rect> {
        let start =
            |centre: f32, extent: f32, edge: u32| (centre - extent / 2.0).min(edge as f32 - extent).max(0.0);
        let (left, top) =
            (start(centre.x, extent.x, self.viewport.width), start(centre.y, extent.y, self.viewport.height));
        Rect::from_xywh(left.round(), top.round(), extent.x, extent.y)
    }
}
