//! The files that a command writes. None may replace an input, each is tried before the work, and one that
//! the command did not write is copied before it is replaced.

mod checks;
mod copies;
mod run_folder;
mod scenario_folder;
mod seal;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use scenario::{Readers, Replacement};
use store::{FileKind, Packed, envelope};

use super::say;
pub use checks::{check, check_apart, check_folder};
pub use copies::keep_beside;
use copies::{is_same, keep_copy_unless};
pub use run_folder::{claim, lock};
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

/// Writes a save or a replay.
pub fn write_stored(path: &Path, kind: FileKind, body: &Packed) -> Result<()> {
    let bytes = envelope::file_of(kind, body).map_err(|fault| fault.in_file(path))?;
    commit(path, Replacement::of(Readers::Usual, path, &bytes).with_context(|| cannot_write(path))?)
}

/// For what took a battle to make. A file that is there is another run's unless it is the very same, and is copied.
pub fn commit(path: &Path, new: Replacement) -> Result<()> {
    keep_copy_unless(path, |path| new.waiting_file().is_none_or(|new| is_same(path, new).unwrap_or(false)))?;
    new.commit().with_context(|| cannot_write(path))
}

/// Replaces the file whole, or leaves it as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    scenario::write_atomically(path, bytes).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
