//! A route as one line, measured in cells from its start.

use serde::{Deserialize, Serialize};
use terrain::Point;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RoutePolyline {
    /// Each corner, and how far along it is.
    corners: Vec<(Point, f32)>,
}

impl RoutePolyline {
    pub fn extend(&mut self, points: &[Point]) {
        for point in points {
            match self.corners.last() {
                Some((last, _)) if last == point => {}
                Some((last, along)) => self.corners.push((*point, along + (*point - *last).length())),
                None => self.corners.push((*point, 0.0)),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    pub fn corners(&self) -> impl Iterator<Item = Point> {
        self.corners.iter().map(|(corner, _)| *corner)
    }

    pub fn length(&self) -> f32 {
        self.corners.last().map_or(0.0, |(_, along)| *along)
    }

    fn segment(&self, along: f32) -> usize {
        self.corners
            .partition_point(|(_, start)| *start <= along)
            .saturating_sub(1)
            .min(self.corners.len().saturating_sub(2))
    }

    /// The point that far along, and the route's direction there.
    pub fn at(&self, along: f32) -> (Point, Point) {
        match self.corners[self.segment(along)..] {
            [(from, start), (to, end), ..] => {
                let direction = (to - from) * (1.0 / (end - start).max(1e-6));
                (if along >= end { to } else { from + direction * (along - start).max(0.0) }, direction)
            }
            [(only, _)] => (only, Point::ZERO),
            [] => (Point::ZERO, Point::ZERO),
        }
    }

    /// The point so far along and so far to the right.
    pub fn beside(&self, along: f32, right: f32) -> Point {
        let middle = self.at(along).0;
        if right == 0.0 { middle } else { middle + self.across(along, right.abs()) * right }
    }

    /// The direction of a wing so many cells out to the right. A long chord swings it smoothly round corners.
    pub fn across(&self, along: f32, out: f32) -> Point {
        let half = out * 1.5 + 1.0;
        (self.at(along + half).0 - self.at(along - half).0).direction().right()
    }

    /// How far along the next corner is.
    pub fn corner_after(&self, along: f32) -> f32 {
        self.corners.get(self.segment(along) + 1).map_or(along, |(_, along)| *along)
    }

    /// Each stretch that overlaps `from..to`, cut to fit: its two ends, and how far along it starts.
    pub fn stretches(&self, from: f32, to: f32) -> impl Iterator<Item = (Point, Point, f32)> {
        let pairs = self.corners[self.segment(from)..].windows(2).take_while(move |pair| pair[0].1 < to);
        pairs.map(move |pair| {
            let [(a, start), (b, end)] = [pair[0], pair[1]];
            let share = |along: f32| ((along - start) / (end - start).max(1e-6)).clamp(0.0, 1.0);
            (a.lerp(b, share(from)), a.lerp(b, share(to)), start.max(from))
        })
    }

    /// How far along the nearest point to `point` is, looking only between `from` and `to`.
    pub fn nearest(&self, point: Point, from: f32, to: f32) -> f32 {
        let mut best = (f32::MAX, from);
        for (a, b, start) in self.stretches(from, to) {
            let (length, direction) = ((b - a).length(), (b - a).direction());
            let advance = (point - a).dot(direction).clamp(0.0, length);
            let gap = point - (a + direction * advance);
            if gap.dot(gap) < best.0 {
                best = (gap.dot(gap), start + advance);
            }
        }
        best.1
    }
}
