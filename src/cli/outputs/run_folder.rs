//! A folder from which a run goes on. It belongs to one process at a time, and to one set of inputs.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};
use scenario::LockedFile;
use store::RunIdentity;

use super::replace;
use crate::cli::say;

const IDENTITY_FILE: &str = "defilade-inputs.json";

/// Makes the folder if it is missing.
pub fn lock(folder: &Path) -> Result<LockedFile> {
    match fs::create_dir_all(folder).and_then(|()| LockedFile::in_folder(folder)) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => {
            bail!("{}: another run is using it", folder.display())
        }
        lock => lock.with_context(|| format!("cannot write to {}", folder.display())),
    }
}

/// Gives a locked folder to the run with these inputs, unless it has work that was done with others.
pub fn claim(folder: &Path, inputs: &RunIdentity, has_work: bool) -> Result<()> {
    let path = folder.join(IDENTITY_FILE);
    if !has_work {
        return replace(&path, &serde_json::to_vec_pretty(inputs)?);
    }
    let stored: RunIdentity = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            say!(
                "note: {} does not say what it was begun with. What it has fought stands, whichever commanders \
                 fought it, and the rest is fought with its own copy of the scenario",
                folder.display()
            );
            return Ok(());
        }
        read => serde_json::from_slice(&read?).with_context(|| format!("{} is damaged", path.display()))?,
    };
    let is_comparable = stored.has_versions_of(inputs);
    let difference = if is_comparable {
        stored.difference(inputs)
    } else {
        stored.beside_battle().difference(&inputs.beside_battle())
    };
    if let Some(difference) = difference {
        bail!(
            "{} holds another run, which differs in {difference}: give the same, or a new folder",
            folder.display()
        );
    }
    if !is_comparable {
        say!(
            "note: {} was begun by another release. It goes on with its own copy of the scenario, under this one's rules",
            folder.display()
        );
    }
    Ok(())
}
