//! The ground: cells, heights and what can be seen across them. Plain Rust, no ECS.

mod kinds;
mod map;
mod space;

pub use kinds::{Class, Terrain, TerrainFigures, TerrainTable};
pub use map::{Features, Line, LineKind, MAX_MAP_SIDE, Map, Place};
pub use space::{Bearing, CELL_METRES, Cell, Metres, Point};
