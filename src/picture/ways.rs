//! The roads and watercourses of a map as smooth lines.
//!
//! The cells rule: a stored line is drawn only where the cells still bear it out, and road cells that
//! no line accounts for are traced into lines of their own.

use std::collections::BTreeMap;

use terrain::{Cell, Line, LineKind, MAX_MAP_SIDE, Map, Point, Terrain, cells_along};

use super::{Viewport, tracing};

/// Lines are tested against the cells at steps no longer than this.
const STEP: f32 = 0.6;
/// Lines are kept in pieces of this many steps, so that a viewport can pick the few that it shows.
const PIECE: usize = 32;

/// In the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    River {
        half_width: f32,
    },
    Stream,
    /// A track with no road cells under it.
    Path,
    Road(LineKind),
    Bridge(LineKind),
}

pub(super) struct Piece {
    pub style: Style,
    pub points: Vec<Point>,
}

/// How a road or water cell is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Drawn {
    /// As part of an area.
    Washed,
    ByLine,
}

/// What is worked out once for a map, before any region of it is painted.
pub struct Ways {
    pieces: Vec<Piece>,
    roads: Vec<Drawn>,
    waters: Vec<Drawn>,
    /// For each building near a road: the nearest point of the road, and its direction there.
    frontages: BTreeMap<Cell, (Point, Point)>,
}

pub(super) fn is_wet(terrain: Terrain) -> bool {
    matches!(terrain, Terrain::Water | Terrain::Ford | Terrain::Bridge)
}

impl Ways {
    pub fn new(map: &Map) -> Ways {
        let washed = vec![Drawn::Washed; map.cell_count()];
        let mut ways =
            Ways { pieces: Vec::new(), roads: washed.clone(), waters: washed, frontages: BTreeMap::new() };
        for line in &map.features.lines {
            ways.add_stored(map, line);
        }
        let has_roads = ways.pieces.iter().any(|piece| matches!(piece.style, Style::Road(_)));
        let kind = if has_roads { LineKind::Road } else { LineKind::MainRoad };
        for points in tracing::trace(map, &mut ways.roads) {
            ways.add_road(map, kind, &in_steps(&points));
        }
        ways
    }

    fn add_stored(&mut self, map: &Map, line: &Line) {
        let points = in_steps(&line.points);
        let under = |point: &Point| map.cell_at(*point).map(|cell| map.terrain(cell));
        let is_by = |point: &Point, reach: f32, is_wanted: fn(Terrain) -> bool| {
            under(point).is_some_and(is_wanted)
                || near(map, *point, reach).any(|cell| is_wanted(map.terrain(cell)))
        };
        let is_paved =
            |point: &Point| is_by(point, 0.8, Terrain::is_paved) && under(point) != Some(Terrain::Ford);
        match line.kind {
            LineKind::Stream => runs(&points, |point| under(point) != Some(Terrain::Water))
                .for_each(|run| self.add(Style::Stream, run)),
            LineKind::River => {
                runs(&points, |point| is_by(point, 1.0, is_wet)).for_each(|run| self.add_river(map, run))
            }
            kind => {
                for run in runs(&points, is_paved) {
                    let cells = run.iter().flat_map(|point| near(map, *point, 0.95));
                    cells.for_each(|cell| self.roads[map.index(cell)] = Drawn::ByLine);
                    self.add_road(map, kind, run);
                }
                let is_path = |point: &Point| {
                    kind == LineKind::Track && !is_paved(point) && !under(point).is_some_and(is_wet)
                };
                runs(&points, is_path).for_each(|run| self.add(Style::Path, run));
            }
        }
    }

    /// It is drawn as wide as its cells are, on average.
    fn add_river(&mut self, map: &Map, points: &[Point]) {
        let mut cells: Vec<Cell> = points.iter().flat_map(|point| near(map, *point, 1.25)).collect();
        cells.extend(cells_along(&points.iter().map(|point| map.clamp(*point)).collect::<Vec<_>>()));
        cells.retain(|cell| is_wet(map.terrain(*cell)));
        cells.sort_unstable();
        cells.dedup();
        cells.iter().for_each(|cell| self.waters[map.index(*cell)] = Drawn::ByLine);
        let length: f32 = points.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum();
        self.add(Style::River { half_width: (cells.len() as f32 / length * 0.48).clamp(0.45, 1.3) }, points);
    }

    fn add_road(&mut self, map: &Map, kind: LineKind, points: &[Point]) {
        self.add(Style::Road(kind), points);
        let is_bridge =
            |point: &Point| map.cell_at(*point).is_some_and(|cell| map.terrain(cell) == Terrain::Bridge);
        runs(points, |point| {
            [0.0, 0.35, -0.35].iter().any(|off| is_bridge(&(*point + Point::new(*off, *off))))
        })
        .for_each(|run| self.add(Style::Bridge(kind), run));
        for pair in points.windows(2) {
            for cell in near(map, pair[0], 2.6).filter(|cell| map.terrain(*cell) == Terrain::Building) {
                let here = (pair[0], (pair[1] - pair[0]).direction());
                let best = self.frontages.entry(cell).or_insert(here);
                if (here.0 - cell.centre()).length() < (best.0 - cell.centre()).length() {
                    *best = here;
                }
            }
        }
    }

    fn add(&mut self, style: Style, points: &[Point]) {
        let starts = (0..points.len() - 1).step_by(PIECE);
        let piece = |start: usize| points[start..points.len().min(start + PIECE + 1)].to_vec();
        self.pieces.extend(starts.map(|start| Piece { style, points: piece(start) }));
    }

    /// Those that may show in a viewport, or within `margin` cells of it.
    pub(super) fn pieces(&self, viewport: Viewport, margin: f32) -> impl Iterator<Item = &Piece> {
        let (first, last) = viewport.corners(margin + STEP * (PIECE / 2 + 1) as f32);
        self.pieces.iter().filter(move |piece| {
            let middle = piece.points[piece.points.len() / 2];
            (first.x..last.x).contains(&middle.x) && (first.y..last.y).contains(&middle.y)
        })
    }

    /// Whether a cell belongs to a square or an airfield, too broad to be drawn as a line.
    pub(super) fn is_paved_area(&self, map: &Map, cell: Cell) -> bool {
        map.terrain(cell).is_paved() && self.roads[map.index(cell)] == Drawn::Washed
    }

    /// Whether a cell is water that no river's line accounts for.
    pub(super) fn is_lake(&self, map: &Map, cell: Cell) -> bool {
        let is_washed =
            |cell: Cell| is_wet(map.terrain(cell)) && self.waters[map.index(cell)] == Drawn::Washed;
        match map.terrain(cell) {
            Terrain::Water | Terrain::Ford => map.around(cell, 1).any(is_washed),
            Terrain::Bridge => {
                map.around(cell, 1).any(|near| map.terrain(near) != Terrain::Bridge && is_washed(near))
            }
            _ => false,
        }
    }

    pub(super) fn frontage(&self, building: Cell) -> Option<(Point, Point)> {
        self.frontages.get(&building).copied()
    }
}

/// The cells whose centres are within `reach` of a point.
fn near(map: &Map, point: Point, reach: f32) -> impl Iterator<Item = Cell> + use<> {
    let square = map.around(map.clamp(point).cell(), (reach + 0.5) as u16);
    square.filter(move |cell| (cell.centre() - point).dot(cell.centre() - point) <= reach * reach)
}

/// The same line with no step longer than [`STEP`], less any points that are nowhere near a map.
fn in_steps(points: &[Point]) -> Vec<Point> {
    let limit = 2.0 * f32::from(MAX_MAP_SIDE);
    let mut steps: Vec<Point> = Vec::new();
    for &point in points.iter().filter(|point| point.length() < limit) {
        let last = steps.last().copied().unwrap_or(point);
        let count = ((point - last).length() / STEP) as usize + 1;
        steps.extend((1..=count).map(|step| last.lerp(point, step as f32 / count as f32)));
    }
    steps
}

/// Each stretch of points that pass a test, with one more point at either end.
fn runs(points: &[Point], test: impl Fn(&Point) -> bool) -> impl Iterator<Item = &[Point]> {
    let mut next = 0;
    let run = move || {
        let start = next + points[next..].iter().position(&test)?;
        next = start + points[start..].iter().take_while(|point| test(point)).count();
        Some(&points[start.saturating_sub(1)..points.len().min(next + 1)])
    };
    std::iter::from_fn(run).filter(|run| run.len() > 1)
}
