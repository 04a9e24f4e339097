//! Crops or enlarges a map, and moves all that stands on it.

use std::sync::Arc;

use model::Area;
use terrain::{Cell, Line, MAX_MAP_SIDE, Map, Place, Point};

use super::entry::Entry;
use super::{Draft, patch};
use crate::{ScenarioFile, Source};

/// The cells to add beyond each edge. Below 0 they are cut away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Margins {
    pub west: i32,
    pub north: i32,
    pub east: i32,
    pub south: i32,
}

/// What a crop does to an entry that does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CropEffect {
    /// Its cells that are outside go to the nearest edge. Other entries may name it, so it stays.
    Moved,
    /// It keeps the part that is inside.
    Cut,
    Removed,
}

impl Margins {
    /// Those that leave only an area.
    pub fn keeping(area: Area, map: &Map) -> Margins {
        Margins {
            west: -i32::from(area.from.x),
            north: -i32::from(area.from.y),
            east: i32::from(area.to.x) + 1 - i32::from(map.width()),
            south: i32::from(area.to.y) + 1 - i32::from(map.height()),
        }
    }

    /// The map's width and height with them, unless no map can have that size.
    pub fn size(self, map: &Map) -> Option<[u16; 2]> {
        let side = |now: u16, more: i32| {
            u16::try_from(i32::from(now) + more).ok().filter(|cells| (1..=MAX_MAP_SIDE).contains(cells))
        };
        Some([side(map.width(), self.west + self.east)?, side(map.height(), self.north + self.south)?])
    }
}

/// An area of a map as a map of its own, with its names and its credit. `None` unless all of it is on the map.
pub fn map_part(map: &Map, area: Area) -> Option<Map> {
    let extent = NewExtent::of(Margins::keeping(area, map), map).filter(|_| map.contains(area.to))?;
    let mut part = extent.ground(map);
    let inside = map.features.places.iter().filter(|place| area.contains(place.at));
    let moved = |place: &Place| Place { at: (place.at.centre() + extent.step).cell(), ..place.clone() };
    part.features.places = inside.map(moved).collect();
    part.features.credit.clone_from(&map.features.credit);
    Some(part)
}

impl Draft {
    /// The entries that would not fit on the resized map, and what [`resize`](Self::resize) does to each.
    pub fn crop_effects(&self, margins: Margins) -> Vec<(Entry, CropEffect)> {
        NewExtent::of(margins, &self.map).map(|extent| extent.fit(&mut self.file.clone())).unwrap_or_default()
    }

    /// One step. New ground is open, and as high as the old edge beside it.
    pub fn resize(&mut self, margins: Margins) {
        self.commit();
        let Some(extent) = NewExtent::of(margins, &self.map).filter(|_| margins != Margins::default()) else {
            return;
        };
        let (mut kept, mut moved) = (self.file.clone(), self.file.clone());
        let effects = extent.fit(&mut moved);
        for (entry, _) in effects.into_iter().rev().filter(|(_, effect)| *effect == CropEffect::Removed) {
            kept.remove_alone(entry);
            moved.remove_alone(entry);
        }
        self.map = Arc::new(extent.ground(&self.map));
        moved.map.rows = moved.map.rows.map(|rows| typed_like(&rows, &self.map));
        // An entry with no id is known by what it says, so those that go must go before the rest move.
        let shorter = Source { text: patch::patched(&self.source, &self.file, &kept), ..self.source.clone() };
        self.record(patch::patched(&shorter, &kept, &moved));
    }
}

/// Where the old map's cells are on the new one.
#[derive(Clone, Copy)]
struct NewExtent {
    step: Point,
    width: u16,
    height: u16,
}

impl NewExtent {
    fn of(margins: Margins, map: &Map) -> Option<NewExtent> {
        let [width, height] = margins.size(map)?;
        Some(NewExtent { step: Point::new(margins.west as f32, margins.north as f32), width, height })
    }

    fn nearest(self, point: Point) -> Point {
        let hold = |at: f32, cells: u16| at.clamp(0.5, f32::from(cells) - 0.5);
        Point::new(hold(point.x, self.width), hold(point.y, self.height))
    }

    /// Moves every entry's cells, and lists the entries that do not fit.
    fn fit(self, file: &mut ScenarioFile) -> Vec<(Entry, CropEffect)> {
        let drawn =
            file.sides.iter_mut().flat_map(|side| &mut side.drawings).flat_map(|drawing| &mut drawing.points);
        drawn.for_each(|cell| *cell = self.nearest(cell.centre() + self.step).cell());
        let entries: Vec<Entry> = Entry::LISTS.iter().flat_map(|(_, kind)| file.entries(*kind)).collect();
        entries.into_iter().filter_map(|entry| Some((entry, self.fit_entry(file, entry)?))).collect()
    }

    fn fit_entry(self, file: &mut ScenarioFile, entry: Entry) -> Option<CropEffect> {
        let is_line = match entry {
            Entry::Obstacle(index) => file.obstacles[index].line == Some(true),
            _ => matches!(entry, Entry::FireMission(_)),
        };
        let cells = file.written_cells_mut(entry);
        let mut points: Vec<Point> = cells.iter().map(|cell| cell.centre() + self.step).collect();
        let effect = match (entry, &points[..]) {
            _ if points.iter().all(|point| self.nearest(*point) == *point) => None,
            (Entry::Formation(_) | Entry::Objective(_) | Entry::Trigger(_), _) => Some(CropEffect::Moved),
            (_, &[from, to]) if is_line => Some(self.clip(from, to).map_or(CropEffect::Removed, |ends| {
                points = ends.to_vec();
                CropEffect::Cut
            })),
            (_, &[from, to]) => {
                let overlaps = |a: f32, b: f32, cells: u16| a.max(b) > 0.0 && a.min(b) < f32::from(cells);
                let stays = overlaps(from.x, to.x, self.width) && overlaps(from.y, to.y, self.height);
                Some(if stays { CropEffect::Cut } else { CropEffect::Removed })
            }
            _ => Some(CropEffect::Removed),
        };
        cells.into_iter().zip(points).for_each(|(cell, point)| *cell = self.nearest(point).cell());
        effect
    }

    /// The part of a straight line that is on the new map.
    fn clip(self, from: Point, to: Point) -> Option<[Point; 2]> {
        let (mut enters, mut leaves) = (0.0f32, 1.0f32);
        for (start, end, cells) in [(from.x, to.x, self.width), (from.y, to.y, self.height)] {
            if start != end {
                let [a, b] = [0.0, f32::from(cells)].map(|edge| (edge - start) / (end - start));
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if !(0.0..=f32::from(cells)).contains(&start) {
                return None;
            }
        }
        (enters < leaves)
            .then(|| [from.lerp(to, enters), if leaves < 1.0 { from.lerp(to, leaves) } else { to }])
    }

    fn ground(self, old: &Map) -> Map {
        let mut map = Map::blank(self.width, self.height);
        (map.base, map.table) = (old.base, old.table.clone());
        for (index, cell) in map.cells().enumerate() {
            let at = cell.centre() - self.step;
            map.decimetres_mut()[index] = height_at(old, at);
            old.cell_at(at).into_iter().for_each(|was| map.set_terrain(cell, old.terrain(was)));
        }
        map.features.lines = old.features.lines.iter().flat_map(|line| self.stretches(line)).collect();
        map
    }

    /// A road or river may leave the new map and come back.
    fn stretches(self, line: &Line) -> Vec<Line> {
        let mut stretches: Vec<Line> = Vec::new();
        for [from, to] in
            line.points.windows(2).filter_map(|leg| self.clip(leg[0] + self.step, leg[1] + self.step))
        {
            match stretches.last_mut().filter(|stretch| stretch.points.last() == Some(&from)) {
                Some(stretch) => stretch.points.push(to),
                None => stretches.push(Line { kind: line.kind, points: vec![from, to] }),
            }
        }
        stretches
    }
}

/// In decimetres. Off the map it is a mean along the edge, over more of it the farther out, or every
/// bump would be drawn out into a ridge.
fn height_at(map: &Map, at: Point) -> u16 {
    const SAMPLES: i16 = 8;
    let height = |at: Point| map.decimetres()[map.index(map.clamp(at).cell())];
    let (edge, out) = (map.clamp(at), at - map.clamp(at));
    if out == Point::ZERO {
        return height(at);
    }
    let along = (-SAMPLES..=SAMPLES).map(|n| edge + out.right() * (f32::from(n) / f32::from(SAMPLES)));
    let sum: u32 = along.map(|near| u32::from(height(near))).sum();
    (sum / (2 * SAMPLES as u32 + 1)) as u16
}

/// A map's letters, indented as some earlier rows were.
fn typed_like(earlier: &str, map: &Map) -> String {
    let lead = &earlier[..earlier.len() - earlier.trim_start().len()];
    let indent = &lead[lead.rfind('\n').map_or(0, |at| at + 1)..];
    let row = |y: u16| (0..map.width()).map(|x| map.terrain(Cell::new(x, y)).letter()).collect::<String>();
    let rows: Vec<String> = (0..map.height()).map(row).collect();
    format!("{lead}{}{}", rows.join(&format!("\n{indent}")), &earlier[earlier.trim_end().len()..])
}
