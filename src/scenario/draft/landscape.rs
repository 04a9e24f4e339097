//! Changes to the ground: brushes, roads and rivers. Each gives the area that it touched.

use super::Draft;
use crate::scenario::Area;
use crate::terrain::{Cell, Line, LineKind, Map, Point, Terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Brush {
    Paint(Terrain),
    /// Metres at the middle of the brush, fading to none at its edge. Below 0 it digs.
    Raise(f32),
    /// The share of the way that each cell goes towards the mean of those around it.
    Smooth(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    Road,
    River,
}

impl Draft {
    /// Draws a round brush from one cell to another. A radius of 0 is a single cell.
    pub fn brush(&mut self, brush: Brush, from: Cell, to: Cell, radius: u16) -> Area {
        let map = self.map_mut();
        match brush {
            Brush::Paint(terrain) => {
                let cells: Vec<Cell> = joined_cells(from, to).into_iter().flat_map(|cell| disc(map, cell, radius)).collect();
                cells.into_iter().for_each(|cell| map.set_terrain(cell, terrain));
            }
            Brush::Raise(metres) => reshape(map, to, radius, |_, _, height| height + metres * 10.0),
            Brush::Smooth(share) => reshape(map, to, radius, |map, cell, height| {
                let around: Vec<f32> = map.around(cell, 1 + radius / 5).map(|near| decimetres(map, near)).collect();
                height + (around.iter().sum::<f32>() / around.len() as f32 - height) * share
            }),
        }
        around(map, &[from, to], radius)
    }

    /// Draws a smooth road or river through some points, with a bridge wherever the two cross.
    pub fn draw_course(&mut self, course: Course, points: &[Cell]) -> Area {
        let keeps_lines = self.file.map.lines.is_some();
        let map = self.map_mut();
        let curve = rounded(points.iter().map(|cell| cell.centre()).collect());
        let spine = curve.windows(2).flat_map(|pair| joined_cells(pair[0].cell(), pair[1].cell()));
        // A river is two cells wide.
        let widths: &[(i32, i32)] = if course == Course::River { &[(0, 0), (-1, 0), (0, -1), (-1, -1)] } else { &[(0, 0)] };
        let cells: Vec<Cell> = spine.flat_map(|cell| widths.iter().map(move |step| (cell, *step))).filter_map(|(cell, (x, y))| map.offset(cell, x, y)).collect();
        for cell in cells {
            let terrain = match (course, map.terrain(cell)) {
                (Course::Road, Terrain::Water | Terrain::Ford) | (Course::River, Terrain::Road) | (_, Terrain::Bridge) => Terrain::Bridge,
                (Course::Road, _) => Terrain::Road,
                (Course::River, _) => Terrain::Water,
            };
            map.set_terrain(cell, terrain);
        }
        if keeps_lines && course == Course::Road && curve.len() > 1 {
            map.features.lines.push(Line { kind: LineKind::Road, points: curve });
        }
        around(map, points, 1)
    }
}

/// The cells of a straight line, each joined to the next by an edge, as roads and rivers must be.
fn joined_cells(from: Cell, to: Cell) -> Vec<Cell> {
    let (east, south) = (u32::from(from.x.abs_diff(to.x)), u32::from(from.y.abs_diff(to.y)));
    let toward = |at: u16, goal: u16| if at < goal { at + 1 } else { at - 1 };
    let step = |cell: &Cell| {
        let (gone_east, gone_south) = (u32::from(cell.x.abs_diff(from.x)), u32::from(cell.y.abs_diff(from.y)));
        (*cell != to).then(|| match (2 * gone_east + 1) * south < (2 * gone_south + 1) * east {
            true => Cell::new(toward(cell.x, to.x), cell.y),
            false => Cell::new(cell.x, toward(cell.y, to.y)),
        })
    };
    std::iter::successors(Some(from), step).collect()
}

/// Cuts the corners of a line twice over, and keeps its ends.
fn rounded(mut points: Vec<Point>) -> Vec<Point> {
    for _ in 0..2 {
        let cuts = points.windows(2).flat_map(|pair| [pair[0].lerp(pair[1], 0.25), pair[0].lerp(pair[1], 0.75)]);
        points = points.first().copied().into_iter().chain(cuts).chain(points.last().copied()).collect();
    }
    points
}

fn disc(map: &Map, centre: Cell, radius: u16) -> impl Iterator<Item = Cell> + use<> {
    map.around(centre, radius).filter(move |cell| cell.distance(centre).cells() <= f32::from(radius) + 0.3)
}

fn decimetres(map: &Map, cell: Cell) -> f32 {
    f32::from(map.decimetres()[map.index(cell)])
}

/// Moves each cell of a disc towards its `goal`, fully at the centre and not at all at the edge.
fn reshape(map: &mut Map, centre: Cell, radius: u16, goal: impl Fn(&Map, Cell, f32) -> f32) {
    let reshaped = |cell: Cell| {
        let out = cell.distance(centre).cells() / (f32::from(radius) + 1.0);
        let (height, weight) = (decimetres(map, cell), (1.0 - out * out) * (1.0 - out * out));
        (map.index(cell), (height + (goal(map, cell, height) - height) * weight).round() as u16)
    };
    let heights: Vec<_> = disc(map, centre, radius).map(reshaped).collect();
    heights.into_iter().for_each(|(index, height)| map.decimetres_mut()[index] = height);
}

fn around(map: &Map, cells: &[Cell], margin: u16) -> Area {
    let Area { from, to } = Area::round(cells.iter().copied()).unwrap_or(Area::between(Cell::default(), Cell::default()));
    let last = Cell::new((to.x + margin).min(map.width() - 1), (to.y + margin).min(map.height() - 1));
    Area::between(Cell::new(from.x.saturating_sub(margin), from.y.saturating_sub(margin)), last)
}
