//! Finding and reading whole files.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A name without the signs that file systems refuse or read as folders.
pub fn file_name(name: &str) -> String {
    let safe =
        |letter: char| if letter.is_alphanumeric() || " -_,'()".contains(letter) { letter } else { '-' };
    name.trim().chars().take(60).map(safe).collect()
}

thread_local! {
    /// The files read so far, while [`noting_files_read`] runs.
    static FILES_READ: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
    static SNAPSHOT: RefCell<FileSnapshot> = RefCell::default();
}

/// Files as they were when each was first read, so that an edit during a long run does not get into it.
#[derive(Clone, Default)]
pub struct FileSnapshot(Option<Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>>);

impl FileSnapshot {
    pub fn begin() -> FileSnapshot {
        FileSnapshot(Some(Arc::default()))
    }

    /// Does some work, whose calls of [`read_limited`] go through this.
    pub fn reading<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = SNAPSHOT.replace(self.clone());
        let result = work();
        SNAPSHOT.set(outer);
        result
    }

    pub fn contents(&self, path: &Path) -> Option<Vec<u8>> {
        self.files()?.get(path).cloned()
    }

    fn files(&self) -> Option<MutexGuard<'_, BTreeMap<PathBuf, Vec<u8>>>> {
        Some(self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// On the disk, or in the snapshot that is being read.
pub(super) fn is_file(path: &Path) -> bool {
    path.is_file() || SNAPSHOT.with_borrow(|it| it.files().is_some_and(|files| files.contains_key(path)))
}

/// Does some work, and adds to `files` each that it read with [`read_limited`]. A command learns in this way
/// all the files that a scenario is made of, whichever of its keys name them.
pub fn noting_files_read<T>(files: &mut Vec<PathBuf>, work: impl FnOnce() -> T) -> T {
    let outer = FILES_READ.replace(Some(Vec::new()));
    let result = work();
    let read = FILES_READ.take().unwrap_or_default();
    FILES_READ.set(outer.map(|outer| [outer, read.clone()].concat()));
    files.extend(read);
    result
}

/// Reads a file, unless it is larger than the limit.
pub fn read_limited(path: &Path, megabytes: u64) -> io::Result<Vec<u8>> {
    FILES_READ.with_borrow_mut(|files| files.iter_mut().for_each(|files| files.push(path.to_owned())));
    let snapshot = SNAPSHOT.with_borrow(FileSnapshot::clone);
    if let Some(bytes) = snapshot.contents(path) {
        return Ok(bytes);
    }
    let bytes = read_from_disk(path, megabytes)?;
    snapshot.files().iter_mut().for_each(|files| _ = files.insert(path.to_owned(), bytes.clone()));
    Ok(bytes)
}

fn read_from_disk(path: &Path, megabytes: u64) -> io::Result<Vec<u8>> {
    let limit = megabytes << 20;
    let too_large = || io::Error::other(format!("it is larger than the limit of {megabytes} MB"));
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Finds a file that a scenario names, also when it was written on Windows, where a backslash
/// parts folders and letter case does not count.
pub(super) fn locate(folder: &Path, name: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in Path::new(&name.replace('\\', "/")) {
        let exact = path.join(part);
        let in_other_case = || {
            let entries = fs::read_dir(Path::new(".").join(&path)).ok()?.flatten();
            entries.map(|entry| entry.file_name()).filter(|name| name.eq_ignore_ascii_case(part)).min()
        };
        path = if exact.exists() { exact } else { in_other_case().map_or(exact, |name| path.join(name)) };
    }
    path
}
