//! Label placement. Each label takes the first free place of those it is offered, or is left out.
//! All are painted last, over the routes.

use bevy_egui::egui::{Align, Align2, Color32, FontId, Painter, Pos2, Rect, Vec2, vec2};
use terrain::Map;

use crate::map_view::{self, MapCamera};
use crate::{symbols, theme};

/// The least mean width of a letter, as a share of the font's size.
const NARROWEST: f32 = 0.4;
/// Across and down the sheet.
const SQUARES: usize = 24;

pub struct MapLabels {
    painter: Painter,
    taken: Vec<Rect>,
    /// The same, by each square of the sheet that they touch.
    squares: Vec<Vec<Rect>>,
    words: Vec<(Pos2, String, FontId, Color32)>,
    /// Those that get what room is left at the end.
    last: Vec<NamedMark>,
    pub is_night: bool,
}

/// A mark on the map, its name and the name's colour.
pub type NamedMark = (Rect, String, Color32);

impl MapLabels {
    /// Starts with the map's grid and scale.
    pub fn new(painter: &Painter, camera: &MapCamera, map: &Map) -> MapLabels {
        let squares = vec![Vec::new(); SQUARES * SQUARES];
        let mut labels = MapLabels {
            painter: painter.clone(),
            taken: Vec::new(),
            squares,
            words: Vec::new(),
            last: Vec::new(),
            is_night: false,
        };
        map_view::paint_grid_and_scale(painter, camera, map)
            .into_iter()
            .for_each(|area| labels.keep_clear(area));
        labels
    }

    pub fn keep_clear(&mut self, area: Rect) {
        self.taken.push(area);
        squares_under(self.painter.clip_rect(), area).for_each(|square| self.squares[square].push(area));
    }

    /// Whether nothing has been given any of an area.
    pub fn is_clear(&self, area: Rect) -> bool {
        let is_in_the_way = |square: usize| self.squares[square].iter().any(|other| overlap(*other, area));
        !squares_under(self.painter.clip_rect(), area).any(is_in_the_way)
    }

    /// For a name that matters less than any other.
    pub fn write_last(&mut self, mark: NamedMark) {
        self.last.push(mark);
    }

    /// Writes beside `subject`, on the first of `sides` that is free. Returns the box that it takes.
    pub fn write(
        &mut self,
        subject: Rect,
        sides: &[Align2],
        text: &str,
        font: FontId,
        colour: Color32,
    ) -> Option<Rect> {
        let sheet = self.painter.clip_rect();
        if text.is_empty() || !sheet.intersects(subject) {
            return None;
        }
        let length = text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f32;
        let room = |size: Vec2| {
            let beside = |side: &Align2| {
                let place = Rect::from_center_size(
                    side.pos_in_rect(&subject.expand2(size / 2.0 + vec2(1.0, 0.5))),
                    size,
                );
                // Above or below something at the map's edge, it slides along to stay in view.
                let slide = (sheet.left() + 2.0 - place.left()).max(0.0)
                    + (sheet.right() - 2.0 - place.right()).min(0.0);
                if side.x() == Align::Center { place.translate(vec2(slide, 0.0)) } else { place }
            };
            let free = |place: &Rect| sheet.contains_rect(*place) && self.is_clear(*place);
            sides.iter().map(beside).find(free)
        };
        // Setting type is dear, and in a crowd most words have no room even at their narrowest.
        room(vec2(NARROWEST * length, 1.0) * font.size)?;
        let place = room(self.painter.layout_no_wrap(text.into(), font.clone(), colour).size())?;
        self.keep_clear(place.expand2(vec2(3.0, 0.0)));
        self.words.push((place.min, text.into(), font, colour));
        Some(place)
    }

    /// Paints it all, and the names of places wherever there is still room.
    pub fn finish(mut self, camera: &MapCamera, map: &Map) {
        for (mark, text, ink) in std::mem::take(&mut self.last) {
            self.write(mark, &BELOW, &text, theme::bold(11.0), ink);
        }
        let lit = |ink| if self.is_night { theme::by_night(ink) } else { ink };
        map_view::paint_names(&self.painter, camera, map, self.taken, lit);
        for (at, text, font, colour) in self.words {
            symbols::label(&self.painter, at, Align2::LEFT_TOP, &text, font, lit(colour));
        }
    }
}

#[inline]
fn squares_under(sheet: Rect, area: Rect) -> impl Iterator<Item = usize> {
    let [first, last] = [area.min, area.max].map(|corner| {
        let share = (corner - sheet.min) / sheet.size();
        [share.x, share.y].map(|share| ((share * SQUARES as f32) as usize).min(SQUARES - 1))
    });
    (first[1]..last[1] + 1)
        .flat_map(move |row| (first[0]..last[0] + 1).map(move |column| row * SQUARES + column))
}

/// `Rect::intersects` with one branch in place of four. In a crowd, the processor guesses them badly.
fn overlap(a: Rect, b: Rect) -> bool {
    (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y)
}

/// Sides in order of preference.
pub const BESIDE: [Align2; 4] =
    [Align2::RIGHT_CENTER, Align2::LEFT_CENTER, Align2::CENTER_BOTTOM, Align2::CENTER_TOP];
pub const ABOVE: [Align2; 4] =
    [Align2::CENTER_TOP, Align2::CENTER_BOTTOM, Align2::RIGHT_CENTER, Align2::LEFT_CENTER];
pub const BELOW: [Align2; 4] =
    [Align2::CENTER_BOTTOM, Align2::RIGHT_CENTER, Align2::LEFT_CENTER, Align2::CENTER_TOP];

pub const CORNERS: [Align2; 4] =
    [Align2::RIGHT_TOP, Align2::LEFT_TOP, Align2::RIGHT_BOTTOM, Align2::LEFT_BOTTOM];
