//! Reading and writing whole files.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Who may read a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Usual,
    /// For what an opponent who shares the computer must not see. On Windows the folder's rights decide.
    Owner,
}

/// Replaces a file so that a kill, a power cut or a full disk leaves the earlier one whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_for(Readers::Usual, path, bytes)
}

pub fn write_for(readers: Readers, path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Write through a link, not over it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let earlier = fs::metadata(&path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        // A pipe or device such as /dev/stdout cannot be replaced.
        return fs::write(path, bytes);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = match readers {
        Readers::Usual => tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?,
        Readers::Owner => tempfile::NamedTempFile::new_in(folder)?,
    };
    if let Some(earlier) = earlier.filter(|_| readers == Readers::Usual) {
        file.as_file().set_permissions(earlier.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    // On Windows a virus scanner holds a file for a moment after it is written.
    let mut pauses = (0..8).map(|doubled| Duration::from_millis(10 << doubled)).filter(|_| cfg!(windows));
    while let Err(refused) = file.persist(&path) {
        std::thread::sleep(pauses.next().ok_or(refused.error)?);
        file = refused.file;
    }
    // The new name is on the disk once the folder is. Windows and some network file systems cannot flush one.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A name without the signs that file systems refuse or read as folders.
pub fn file_name(name: &str) -> String {
    let safe =
        |letter: char| if letter.is_alphanumeric() || " -_,'()".contains(letter) { letter } else { '-' };
    name.trim().chars().take(60).map(safe).collect()
}

thread_local! {
    /// The files read so far, while [`noting_files_read`] runs.
    static FILES_READ: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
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
    let limit = megabytes << 20;
    let too_large = || io::Error::other(format!("it is larger than the limit of {megabytes} MB"));
    let file = File::open(path)?;
    FILES_READ.with_borrow_mut(|files| files.iter_mut().for_each(|files| files.push(path.to_owned())));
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
