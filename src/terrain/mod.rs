//! The ground: cells, heights and what can be seen across them. Plain Rust, no ECS.

mod course;
mod files;
mod generator;
mod grain;
pub mod import;
mod kinds;
mod map;
mod parcels;
mod sight;
mod space;

pub use course::{cells_along, nearest_between, relax, rounded, spline_weights};
pub use files::{decode_height_png, decode_terrain_png, encode_height_png, encode_png, encode_terrain_png};
pub use generator::{MIN_GENERATED_SIDE, generate};
pub use grain::{scatter, share, split};
pub use kinds::{Class, Terrain, TerrainFigures, TerrainTable};
pub use map::{Line, LineKind, MAX_MAP_SIDE, MAX_STRAY, Map, Place};
pub use parcels::Parcel;
pub use sight::{ProfilePoint, Sight, Viewshed};
pub use space::{Bearing, CELL_METRES, Cell, Metres, Point};
