//! The files that a bot's command names: its script, its weights and so on.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use store::RunIdentity;
use xxhash_rust::xxh3::Xxh3;

use super::split_command;

pub struct BotFiles(Vec<NamedFile>);

struct NamedFile {
    path: PathBuf,
    /// While it is the same, the file need not be read again.
    stamp: Option<(u64, SystemTime)>,
    digest: u64,
}

impl BotFiles {
    /// Each word that is a file, or whose part after `=` is one.
    pub fn read(command: &str) -> Result<BotFiles> {
        let words = split_command(command).unwrap_or_default();
        let names = words.iter().flat_map(|word| [Some(&**word), word.split_once('=').map(|it| it.1)]);
        let named = |path: &Path| {
            let stamp = stamp(path);
            let digest = digest(path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok(NamedFile { path: path.to_owned(), stamp, digest })
        };
        names
            .flatten()
            .map(Path::new)
            .filter(|path| path.is_file())
            .map(named)
            .collect::<Result<_>>()
            .map(BotFiles)
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().map(|file| file.path.clone())
    }

    pub fn identity(&self) -> RunIdentity {
        self.0.iter().fold(RunIdentity::default(), |identity, NamedFile { path, digest, .. }| {
            let name = path.strip_prefix(".").unwrap_or(path);
            identity.with_digest(format!("the file {}", name.display()), digest)
        })
    }

    pub fn check_unchanged(&self) -> Result<()> {
        for file in self.0.iter().filter(|file| stamp(&file.path) != file.stamp) {
            ensure!(
                digest(&file.path).ok() == Some(file.digest),
                "{} has changed during the run. A file that a bot's command names is taken for a part of the bot, \
                 so name its log in some other way",
                file.path.display()
            );
        }
        Ok(())
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    path.metadata().ok().and_then(|about| Some((about.len(), about.modified().ok()?)))
}

fn digest(path: &Path) -> io::Result<u64> {
    let (mut file, mut digest) = (BufReader::new(File::open(path)?), Xxh3::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        digest.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(digest.digest())
}
