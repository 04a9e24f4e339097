//! The files that a command writes. None may replace an input, each is tried before the work, and one that
//! the command did not write is copied before it is replaced.

mod checks;
mod copies;
mod scenario_folder;
mod seal;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::say;
pub use checks::{check, check_apart, check_folder};
pub use copies::{keep_beside, keep_copy_unless};
pub use scenario_folder::ScenarioFolder;
pub use seal::Seal;

/// Writes a sealed file, after keeping a copy of any there that is not sealed.
pub fn write(path: &Path, seal: Seal, bytes: &[u8]) -> Result<()> {
    if matches!(seal, Seal::Png(_)) && path.extension().is_some_and(|it| !it.eq_ignore_ascii_case("png")) {
        say!("note: {} holds a PNG picture, whatever its name says", path.display());
    }
    keep_copy_unless(path, |path| fs::read(path).is_ok_and(|earlier| seal.is_on(&earlier, &[])))?;
    replace(path, &seal.put_on(bytes, &[]))
}

/// Replaces the file whole, or leaves it as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    scenario::write_atomically(path, bytes).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
