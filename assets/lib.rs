//! The data files of this folder, embedded so that an installed game runs from anywhere.

pub const DOCTRINE: &str = include_str!("doctrine.toml");
pub const FIRST_IDS: &str = include_str!("first-ids.toml");
pub const RULES: &str = include_str!("rules.toml");
pub const TERRAIN: &str = include_str!("terrain.toml");
pub const UNITS: &str = include_str!("units.toml");
pub const WEAPONS: &str = include_str!("weapons.toml");

/// Each file of `nations/`: its name and its text.
pub const PACKS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));
