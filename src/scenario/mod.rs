//! What a battle is made from: the rules data, the scenario, and the files that hold them.

mod call_signs;
mod disk;
mod draft;
mod file;
mod ids;
mod library;
mod map_files;
mod orders;
mod placing;
mod problems;
mod read;
mod recipe;
#[cfg(test)]
mod reference;
mod rules;
mod setting;
mod setup;
mod source;

pub use disk::{read_limited, write_atomically};
pub use draft::{Brush, Course, Draft, Entry, Recovery, SaveError};
pub use file::*;
pub use ids::*;
pub use library::{Listed, SHIPPED, list, scenarios_in, user_folder};
pub use orders::*;
pub use problems::{Problem, Problems, Severity, suggest};
#[cfg(test)]
pub use read::from_text;
pub use read::{Depth, Reading, load};
pub use recipe::{Mission, Recipe};
pub use rules::*;
pub use setting::*;
pub use setup::*;
pub use source::{Home, SCENARIO_FILE, Source};
