//! The ground: cells, heights and what can be seen across them. Plain Rust, no ECS.

mod files;
mod kinds;
mod map;
mod sight;
mod space;

pub use files::{
    MapFileError, decode_height_png, decode_terrain_png, encode_height_png, encode_png, encode_terrain_png,
};
pub use kinds::{Class, Terrain, TerrainFigures, TerrainTable};
pub use map::{Features, Line, LineKind, MAX_MAP_SIDE, Map, Place};
pub use sight::{ProfilePoint, Sight, Viewshed};
pub use space::{Bearing, CELL_METRES, Cell, Metres, Point};
