//! The ground: cells, heights and what can be seen across them. Plain Rust, no ECS.

mod files;
mod kinds;
mod map;
mod parcels;
mod place_noise;
mod polyline;
mod sight;
mod space;

pub use files::{decode_height_png, decode_terrain_png, encode_height_png, encode_png, encode_terrain_png};
pub use kinds::{Class, Terrain, TerrainFigures, TerrainTable};
pub use map::{Line, LineKind, MAX_MAP_SIDE, MAX_STRAY, Map, Place};
pub use parcels::Parcel;
pub use place_noise::{scatter, share, split};
pub use polyline::{cells_along, nearest_between, relax, rounded, spline_weights};
pub use sight::{Depth, ProfilePoint, Sight, Strip, Viewshed};
pub use space::{Bearing, CELL_METRES, Cell, Metres, Point};
