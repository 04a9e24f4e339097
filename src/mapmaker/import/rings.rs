//! Outlines: joining their pieces, and finding the cells inside them.

use std::collections::{BTreeMap, BTreeSet};

use terrain::{Cell, Point};

use super::osm::Polygon;

/// Joins pieces end to end, whichever way each runs. Where a piece is missing, the gap is closed to
/// the nearest loose end.
pub fn assemble(pieces: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    let pieces = pieces.into_iter().filter(|piece| piece.len() > 1);
    let (mut rings, mut loose): (Vec<_>, Vec<_>) = pieces.partition(|piece| piece.first() == piece.last());
    let mut ends: BTreeSet<End> =
        loose.iter().enumerate().flat_map(|(index, piece)| End::both(index, piece)).collect();
    let mut take = |index: usize, ends: &mut BTreeSet<End>| {
        let piece = std::mem::take(&mut loose[index]);
        End::both(index, &piece).iter().for_each(|end| _ = ends.remove(end));
        piece
    };
    while let Some(&End { piece: first, .. }) = ends.last() {
        let mut ring = take(first, &mut ends);
        while let Some(end) = nearest(&ends, ring[ring.len() - 1], (ring[0] - ring[ring.len() - 1]).length())
        {
            let mut piece = take(end.piece, &mut ends);
            if end.is_last {
                piece.reverse();
            }
            ring.append(&mut piece);
        }
        rings.push(ring);
    }
    rings
}

/// A loose end. They sort from west to east.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct End {
    at: [i64; 2],
    piece: usize,
    is_last: bool,
}

impl End {
    /// Finer than an `f32` tells places apart, but at the map's very corner.
    const STEPS_A_CELL: f32 = 16_777_216.0;

    fn place(point: Point) -> [i64; 2] {
        [point.x, point.y].map(|ordinate| (ordinate * End::STEPS_A_CELL) as i64)
    }

    fn both(piece: usize, points: &[Point]) -> [End; 2] {
        [(points[0], false), (points[points.len() - 1], true)].map(|(point, is_last)| End {
            at: End::place(point),
            piece,
            is_last,
        })
    }
}

/// If any is nearer than `within` cells.
fn nearest(ends: &BTreeSet<End>, to: Point, within: f32) -> Option<End> {
    let here = End { at: End::place(to), piece: 0, is_last: false };
    let (mut best, mut gap) = (None, within);
    let (mut east, mut west) = (ends.range(here..), ends.range(..here).rev());
    loop {
        let apart = |end: &End, axis: usize| end.at[axis].abs_diff(here.at[axis]) as f32 / End::STEPS_A_CELL;
        let next = [east.next(), west.next()].map(|end| end.filter(|end| apart(end, 0) < gap));
        if next == [None, None] {
            return best;
        }
        for end in next.into_iter().flatten() {
            let distance = Point::new(apart(end, 0), apart(end, 1)).length();
            if distance < gap {
                (best, gap) = (Some(*end), distance);
            }
        }
    }
}

fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

impl Polygon {
    /// In cells, holes and all.
    pub fn size(&self) -> f32 {
        let twice =
            |ring: &Vec<Point>| edges(ring).map(|(a, b)| (a - ring[0]).right().dot(b - ring[0])).sum::<f32>();
        self.outlines.iter().map(|ring| twice(ring).abs() / 2.0).sum()
    }

    /// The cells of a square map whose centres are inside more outlines than holes.
    pub fn cells(&self, size: u16) -> Vec<Cell> {
        let first_past = |at: f32| ((at - 0.5).ceil() as u16).min(size);
        // For each row and column, how much deeper inside the area it gets there.
        let mut changes = BTreeMap::<(u16, u16), i32>::new();
        for (ring, depth) in
            self.outlines.iter().map(|ring| (ring, 1)).chain(self.holes.iter().map(|ring| (ring, -1)))
        {
            let mut crossings = Vec::new();
            for (a, b) in edges(ring) {
                let column = |row: u16| first_past(a.lerp(b, (f32::from(row) + 0.5 - a.y) / (b.y - a.y)).x);
                crossings.extend(
                    (first_past(a.y.min(b.y))..first_past(a.y.max(b.y))).map(|row| (row, column(row))),
                );
            }
            crossings.sort_unstable();
            for (crossing, change) in crossings.into_iter().zip([depth, -depth].into_iter().cycle()) {
                *changes.entry(crossing).or_default() += change;
            }
        }
        let (mut cells, mut depth, mut from) = (Vec::new(), 0, 0);
        for ((row, column), change) in changes {
            if depth > 0 {
                cells.extend((from..column).map(|column| Cell::new(column, row)));
            }
            (depth, from) = (depth + change, column);
        }
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_thousand_pieces_in_any_order_and_direction_make_one_ring() {
        let count = 30_000;
        let corner = |number: usize| {
            let angle = std::f32::consts::TAU * (number % count) as f32 / count as f32;
            Point::new(256.0 + 200.0 * libm::cosf(angle), 256.0 + 200.0 * libm::sinf(angle))
        };
        let piece = |number: usize| vec![corner(number + number % 2), corner(number + 1 - number % 2)];
        // One is missing, too.
        let rings = assemble((1..count).map(|number| piece(number * 7919 % count)).collect());
        let [ring] = &rings[..] else { panic!("{} rings", rings.len()) };
        assert!(ring.len() == 2 * (count - 1) && edges(ring).all(|(a, b)| (a - b).length() < 0.05));
    }
}
