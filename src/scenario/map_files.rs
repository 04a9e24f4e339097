//! The files in which a scenario's map is stored.

use super::MapEntry;
use crate::terrain::{self, Line, Map};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapFile {
    Terrain,
    Height,
    Lines,
}

impl MapFile {
    pub const ALL: [MapFile; 3] = [MapFile::Terrain, MapFile::Height, MapFile::Lines];

    pub fn usual_name(self) -> &'static str {
        match self {
            MapFile::Terrain => "terrain.png",
            MapFile::Height => "height.png",
            MapFile::Lines => "lines.json",
        }
    }

    pub fn encode(self, map: &Map) -> Vec<u8> {
        match self {
            MapFile::Terrain => terrain::encode_terrain_png(map),
            MapFile::Height => terrain::encode_height_png(map),
            MapFile::Lines => lines_json(&map.features.lines).into_bytes(),
        }
    }
}

/// The `[map]` table for files with the usual names.
pub fn entry(map: &Map) -> MapEntry {
    let name = |file: MapFile| Some(file.usual_name().to_owned());
    MapEntry {
        rows: None,
        terrain: name(MapFile::Terrain),
        height: name(MapFile::Height),
        height_base: Some(map.base.0).filter(|base| *base != 0.0),
        lines: name(MapFile::Lines),
        credit: map.features.credit.clone(),
    }
}

/// One course a line, to a hundredth of a cell, which is finer than any zoom shows.
fn lines_json(lines: &[Line]) -> String {
    let course = |line: &Line| {
        let rounded = |ordinate: f32| (ordinate * 100.0).round() / 100.0;
        let points = line.points.iter().map(|point| [rounded(point.x), rounded(point.y)].into()).collect();
        serde_json::to_string(&Line { points, ..line.clone() }).expect("a course can be written as JSON")
    };
    format!("[\n{}\n]\n", lines.iter().map(course).collect::<Vec<_>>().join(",\n"))
}
