//! The one way in which files are written: whole or not at all, and by one process at a time.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

const MOST_LINKS: usize = 40;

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
    Replacement::of(readers, path, bytes)?.commit()
}

/// A file's next contents, which wait beside it as `.NAME.part`. One that a kill leaves goes with the next write.
pub struct Replacement {
    path: PathBuf,
    destination: Destination,
}

enum Destination {
    Beside(LockedFile),
    /// A pipe, a device or the standard output cannot be replaced.
    Stream(File),
}

impl Replacement {
    /// It waits while another process is writing the same file.
    pub fn begin(readers: Readers, path: &Path) -> io::Result<Replacement> {
        if let Some(out) = Handle::stdout().ok().filter(|out| path.is_file() && is_at(out.as_file(), path)) {
            return Ok(Replacement {
                destination: Destination::Stream(out.as_file().try_clone()?),
                path: path.into(),
            });
        }
        // Write through a link, not over it, also if it leads to no file yet.
        let step = |path: &PathBuf| Some(path.with_file_name("").join(fs::read_link(path).ok()?));
        let end = || std::iter::successors(Some(path.to_owned()), step).take(MOST_LINKS).last();
        let path = if path.exists() { fs::canonicalize(path).ok() } else { end() }.unwrap_or(path.into());
        let earlier = fs::metadata(&path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Ok(Replacement { destination: Destination::Stream(File::create(&path)?), path });
        }
        let name = [".".as_ref(), path.file_name().unwrap_or_default(), ".part".as_ref()];
        let part = LockedFile::create(readers, &path.with_file_name(OsString::from_iter(name)), true)?;
        if let Some(earlier) = earlier.filter(|_| readers == Readers::Usual) {
            part.file.set_permissions(earlier.permissions())?;
        }
        Ok(Replacement { path, destination: Destination::Beside(part) })
    }

    pub fn of(readers: Readers, path: &Path, bytes: &[u8]) -> io::Result<Replacement> {
        let mut replacement = Replacement::begin(readers, path)?;
        replacement.write_all(bytes)?;
        // Some file systems say only now that they are full.
        replacement.sync().map(|()| replacement)
    }

    /// Where the contents wait, unless they went to a stream.
    pub fn waiting_file(&self) -> Option<&Path> {
        if let Destination::Beside(part) = &self.destination { Some(&part.path) } else { None }
    }

    pub fn commit(self) -> io::Result<()> {
        self.sync()?;
        let Destination::Beside(part) = &self.destination else { return Ok(()) };
        // On Windows a virus scanner holds a file for a moment after it is written.
        let mut pauses = (0..8).map(|doubled| Duration::from_millis(10 << doubled)).filter(|_| cfg!(windows));
        while let Err(refused) = fs::rename(&part.path, &self.path) {
            std::thread::sleep(pauses.next().ok_or(refused)?);
        }
        // The new name is on the disk once the folder is. Windows and some network file systems cannot flush one.
        _ = File::open(Path::new(".").join(self.path.with_file_name(""))).and_then(|it| it.sync_all());
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        if let Destination::Beside(part) = &self.destination { part.file.sync_all() } else { Ok(()) }
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (Destination::Beside(LockedFile { file, .. }) | Destination::Stream(file)) =
            &mut self.destination;
        file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A new file that this process alone has, and removes when it is done.
pub struct LockedFile {
    file: File,
    path: PathBuf,
}

impl LockedFile {
    /// Keeps other runs out of a folder. If one is there, the error is [`ErrorKind::WouldBlock`].
    pub fn in_folder(folder: &Path) -> io::Result<LockedFile> {
        LockedFile::create(Readers::Usual, &folder.join(".defilade.lock"), false)
    }

    fn create(readers: Readers, path: &Path, waits: bool) -> io::Result<LockedFile> {
        let mut options = File::options();
        options.write(true).create_new(true);
        if readers == Readers::Owner {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        loop {
            let (file, is_new) = match options.open(path) {
                Ok(file) => (file, true),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) => match File::options().append(true).read(true).open(path) {
                    Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => continue,
                    opened => (opened?, false),
                },
            };
            // Any other error is from a file system that has no locks, where the work must still be done.
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if waits => file.lock()?,
                Err(TryLockError::WouldBlock) => return Err(ErrorKind::WouldBlock.into()),
                _ => {}
            }
            match is_at(&file, path) {
                true if is_new => return Ok(LockedFile { file, path: path.to_owned() }),
                // Its maker was killed.
                true => fs::remove_file(path)?,
                false => {}
            }
        }
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether an open file still has this name.
pub fn is_at(file: &File, path: &Path) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    open.is_ok_and(|open| Handle::from_path(path).is_ok_and(|named| named == open))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_is_given_up_or_killed_leaves_the_file_and_in_the_end_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let (path, count) = (folder.path().join("a"), || folder.path().read_dir().unwrap().count());
        write_atomically(&path, b"first").unwrap();
        drop(Replacement::of(Readers::Usual, &path, b"second").unwrap());
        assert_eq!((fs::read(&path).unwrap(), count()), (b"first".into(), 1));
        fs::write(folder.path().join(".a.part"), "left by a kill").unwrap();
        write_atomically(&path, b"third").unwrap();
        assert_eq!((fs::read(&path).unwrap(), count()), (b"third".into(), 1));
    }

    #[test]
    fn writers_at_one_time_never_mix_their_contents() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("a");
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    for _ in 0..10 {
                        write_atomically(path, &[writer; 5000]).unwrap();
                        let read = fs::read(path).unwrap();
                        assert_eq!(read, [read[0]; 5000]);
                    }
                });
            }
        });
    }
}
