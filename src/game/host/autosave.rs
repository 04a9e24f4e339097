//! A battle's own autosave, which no other battle writes over.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Of real time, whether the battle's clock runs or not.
const INTERVAL: Duration = Duration::from_secs(20);

pub struct Autosave {
    pub path: PathBuf,
    /// Held while the battle is played, so that another window takes another name. A campaign's has none.
    lock: Option<File>,
    /// The game's revision when it was last saved, if it ever was.
    pub(super) saved: Option<u64>,
    due: Option<Instant>,
}

impl Autosave {
    /// In a file that belongs to something else, and so stays when the battle is over.
    pub fn at(path: PathBuf) -> Autosave {
        Autosave { path, lock: None, saved: None, due: None }
    }

    /// In the user's folder. A battle that was `loaded` from an autosave there goes on in the same file.
    pub fn in_folder(user_folder: &Path, scenario: &str, loaded: Option<&Path>) -> Autosave {
        let folder = &Autosave::folder(user_folder);
        // If it cannot be made, the first save says so.
        _ = fs::create_dir_all(folder);
        let is_here = |path: &PathBuf| path.parent() == fs::canonicalize(folder).ok().as_deref();
        let own = loaded.and_then(|path| fs::canonicalize(path).ok()).filter(is_here);
        let numbered =
            (1..).map(|number| folder.join(format!("{} {number}.save", scenario::file_name(scenario))));
        let due = loaded.map(|_| Instant::now() + INTERVAL / 10);
        let claim = |path: PathBuf| {
            let lock = File::create(path.with_extension("lock")).ok();
            let is_taken = matches!(lock.as_ref().map(File::try_lock), Some(Err(TryLockError::WouldBlock)));
            (!is_taken).then_some(Autosave { path, lock, saved: None, due })
        };
        own.into_iter()
            .chain(numbered.filter(|path| !path.exists()))
            .find_map(claim)
            .expect("some number is free")
    }

    pub fn folder(user_folder: &Path) -> PathBuf {
        user_folder.join("autosaves")
    }

    /// Where a host keeps the keys of its invite.
    pub fn keys(&self) -> PathBuf {
        self.path.with_extension("match")
    }

    pub(super) fn is_due(&mut self, now: Instant) -> bool {
        self.due.get_or_insert(now + INTERVAL);
        self.due.take_if(|due| now >= *due).is_some()
    }

    /// Once the battle is over, and its replay is safe.
    pub(super) fn remove(self) {
        self.lock.iter().for_each(|_| _ = fs::remove_file(&self.path));
    }
}

impl Drop for Autosave {
    /// What cannot be removed only takes room.
    fn drop(&mut self) {
        if self.lock.take().is_some() {
            _ = fs::remove_file(self.path.with_extension("lock"));
            _ = self.path.exists() || fs::remove_file(self.keys()).is_ok();
        }
    }
}
