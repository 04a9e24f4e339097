//! Saves, replays and results.

mod audit;
pub mod envelope;
pub mod fault_log;
mod identity;
mod migrate;
mod packed;
mod replay;
mod results;
mod save;
mod soundness;
#[cfg(test)]
mod stored_names;
mod summary;
mod walk;

use std::io;
use std::path::PathBuf;

pub use audit::{Bounds, ForceCounts};
pub use envelope::{FileKind, is_stored};
pub use identity::RunIdentity;
pub use packed::Packed;
pub use replay::{Frame, Keyframe, Recorder, Replay, Verdict, ViewerTrack};
pub use results::{
    BattleKey, BattleResult, LossRow, ScenarioVersions, Settings, Sheet, SideResult, read_sheet,
};
pub use save::Save;
pub use soundness::check_setting;
pub use summary::SaveSummary;

/// Whether a scenario that came from a stored file is fit to build a battle on.
pub fn check_scenario(scenario: &scenario::Scenario) -> Result<(), Fault> {
    soundness::check(scenario).map(drop)
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct StoreError {
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot read it: {0}")]
    Read(io::Error),
    #[error("cannot write it: {0}")]
    Write(io::Error),
    #[error("this is not a Defilade {0}")]
    Foreign(FileKind),
    #[error("this is a {found}, not a {wanted}")]
    WrongKind { found: FileKind, wanted: FileKind },
    #[error("it is from a newer version of Defilade (format {found}; this one reads up to {known})")]
    Newer { found: u32, known: u32 },
    #[error("the file is cut short")]
    Cut,
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("it is too large: the limit is {} MiB, packed or unpacked", envelope::MAX_BYTES >> 20)]
    TooLarge,
}

impl Fault {
    pub fn damaged(why: impl ToString) -> Fault {
        Fault::Damaged(why.to_string())
    }

    pub fn in_file(self, path: &std::path::Path) -> StoreError {
        StoreError { path: path.to_owned(), fault: self }
    }
}
