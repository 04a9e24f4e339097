//! A numbered grid, from which an author reads off cells.

use terrain::Point;

use super::canvas::INK;
use super::{Canvas, Colour, lettering};

/// The fewest pixels from one line to the next.
const SPACING: f32 = 45.0;
/// In cells.
const STEPS: [u16; 9] = [1, 2, 5, 10, 20, 50, 100, 200, 500];
const LINE: Colour = [30, 40, 70, 60];
const NUMBER_SIZE: f32 = 12.0;

impl Canvas {
    /// Each line runs along the left or top of the cells whose number it has.
    pub fn grid_lines(&mut self) {
        let ((first, last), [columns, rows]) = (self.viewport.corners(0.0), self.grid());
        columns
            .into_iter()
            .for_each(|x| self.line(&[Point::new(x, first.y), Point::new(x, last.y)], LINE, 1.0));
        rows.into_iter().for_each(|y| self.line(&[Point::new(first.x, y), Point::new(last.x, y)], LINE, 1.0));
    }

    /// Along the top and the left, each just past its line.
    pub fn grid_numbers(&mut self) {
        let (first, [columns, rows]) = (self.viewport.origin, self.grid());
        let columns = columns.into_iter().map(|x| (x, Point::new(x, first.y)));
        let rows = rows.into_iter().filter(|y| *y > first.y).map(|y| (y, Point::new(first.x, y)));
        for (number, corner) in columns.chain(rows) {
            let text = number.to_string();
            let half = lettering::extent(&text, NUMBER_SIZE).unwrap_or(Point::ZERO) * 0.5;
            self.text(corner + half * (1.0 / self.viewport.pixels_per_cell), &text, NUMBER_SIZE, INK);
        }
    }

    /// The columns and the rows that have lines.
    pub(super) fn grid(&self) -> [Vec<f32>; 2] {
        let is_wide = |step: &u16| f32::from(*step) * self.viewport.pixels_per_cell >= SPACING;
        let step = STEPS.into_iter().find(is_wide).unwrap_or(1000);
        let (first, last) = self.viewport.corners(0.0);
        let lines =
            |from: f32, to: f32| (from as u16..to.round() as u16).filter(|cell| cell.is_multiple_of(step));
        [lines(first.x, last.x), lines(first.y, last.y)].map(|cells| cells.map(f32::from).collect())
    }
}
