//! Copies of the user's files, kept before a command replaces them. No copy replaces an earlier one.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::say;

/// Keeps a copy of the file that is at this path, and says so, unless the command wrote it.
pub fn keep_copy_unless(path: &Path, is_own: impl FnOnce(&Path) -> bool) -> Result<()> {
    if has_contents(path) && !is_own(path) {
        let copy = keep_beside(path, File::open(path).with_context(|| cannot_copy(path))?)?;
        say!(
            "note: {} is not as this run would leave it; a copy is kept as {}",
            path.display(),
            copy.display()
        );
    }
    Ok(())
}

/// Writes these contents to `PATH.1.bak`, or to the next number that is free.
pub fn keep_beside(path: &Path, contents: impl Read) -> Result<PathBuf> {
    // A link, such as /dev/stdout, may be in a folder where nothing can be kept.
    let place = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
    let name = |number| place.with_added_extension(format!("{number}.bak"));
    let kept = make_numbered(name, |copy| File::create_new(copy));
    kept.and_then(|(copy, file)| fill(file, contents).map(|()| copy)).with_context(|| cannot_copy(path))
}

/// Copies those of the files that are in the folder to `backup-1` there, or to the next number that is free.
pub fn keep_together<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> Result<PathBuf> {
    let keep = || -> io::Result<PathBuf> {
        let name = |number| folder.join(format!("backup-{number}"));
        let (copies, ()) = make_numbered(name, |copies| fs::create_dir(copies))?;
        for name in names.filter(|name| folder.join(name).is_file()) {
            fill(File::create_new(copies.join(name))?, File::open(folder.join(name))?)?;
        }
        Ok(copies)
    };
    keep().with_context(|| cannot_copy(folder))
}

pub fn is_same(a: &Path, b: &Path) -> io::Result<bool> {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map_while(Result::ok));
    Ok(a.metadata()?.len() == b.metadata()?.len() && bytes(a)?.eq(bytes(b)?))
}

pub fn has_contents(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| about.is_file() && about.len() > 0)
}

fn make_numbered<T>(
    name: impl Fn(u64) -> PathBuf,
    make: impl Fn(&Path) -> io::Result<T>,
) -> io::Result<(PathBuf, T)> {
    let mut number = 1;
    loop {
        match make(&name(number)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            made => return Ok((name(number), made?)),
        }
    }
}

/// The copy is on the disk before its original goes.
fn fill(mut file: File, mut contents: impl Read) -> io::Result<()> {
    io::copy(&mut contents, &mut file)?;
    file.sync_all()
}

fn cannot_copy(path: &Path) -> String {
    format!("cannot keep a copy of {}, so it is left as it was", path.display())
}
