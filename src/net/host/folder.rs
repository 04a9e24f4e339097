//! The folder from which a killed host goes on: its keys, a save, and the match's progress since that save.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use game::Game;
use model::Tick;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use store::{FileKind, Packed, envelope};

use super::progress::Progress;
use super::{Host, HostOptions};
use crate::Keys;

const KEYS: &str = "keys.match";
const PROGRESS: &str = "progress.match";
/// A new save is written after this many seconds of battle, or this many deeds.
const SAVE_SECONDS: u32 = 60;
const SAVE_DEEDS: usize = 2000;

pub struct StateFolder {
    path: PathBuf,
    _lock: File,
    /// The number of the save that the progress follows, and its tick.
    save: Option<(u32, Tick)>,
    written: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct StoredKeys {
    keys: Keys,
    port: u16,
}

#[derive(Serialize, Deserialize)]
struct StoredProgress<P> {
    save: u32,
    progress: P,
}

impl StateFolder {
    pub fn open(path: &Path) -> Result<StateFolder> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join("match.lock")));
        let lock = lock.with_context(|| format!("cannot write to {}", path.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("{}: another host is using it", path.display());
        }
        Ok(StateFolder { path: path.to_owned(), _lock: lock, save: None, written: Vec::new() })
    }

    /// Those of the invites that have been given out, with their port.
    pub fn keys(&self) -> Result<Option<(Keys, u16)>> {
        Ok(self.read(KEYS)?.map(|StoredKeys { keys, port }| (keys, port)))
    }

    /// In a file that only its owner can read.
    pub fn keep_keys(&self, keys: &Keys, port: u16) -> Result<()> {
        let write = || -> Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
            let stored = Packed::of(&StoredKeys { keys: keys.clone(), port });
            file.write_all(&envelope::seal(FileKind::Match, &stored))?;
            file.as_file().sync_all()?;
            file.persist(self.path.join(KEYS))?;
            Ok(())
        };
        write().with_context(|| format!("cannot write to {}", self.path.display()))
    }

    /// The host of the battle that is stored here, or else of `fresh`, which must be of the same scenario.
    pub fn host(mut self, fresh: Game, keys: &Keys, options: HostOptions) -> Result<Host> {
        let Some(StoredProgress::<Progress> { save, progress }) = self.read(PROGRESS)? else {
            return Ok(Host { folder: Some(self), ..Host::new(fresh, keys, options) });
        };
        let mut game = Game::load(&self.save_path(save))?;
        let [stored, named] = [&game, &fresh].map(|game| &game.battle().scenario().setting.name);
        ensure!(
            stored == named,
            "{} holds a battle of “{stored}”: give --state a new folder",
            self.path.display()
        );
        ensure!(
            options.turn_seconds.is_none_or(|asked| progress.turn_seconds == Some(asked)),
            "{} holds a battle that keeps its own turns: leave out --turns",
            self.path.display()
        );
        game.record();
        self.save = Some((save, game.battle().tick()));
        for (tick, side, deed) in progress.journal.clone() {
            while game.battle().tick() < tick && game.battle().outcome().is_none() {
                game.step();
            }
            // Under a later release's rules an order may be refused, as it would be if it were given now.
            _ = deed.apply(&mut game, side);
        }
        Ok(Host { folder: Some(self), ..Host::resume(game, progress, keys, options) })
    }

    /// The progress names its save, so a kill between the two files leaves the earlier pair whole.
    pub(super) fn keep(&mut self, game: &Game, progress: &mut Progress) -> Result<()> {
        let (tick, earlier) = (game.battle().tick(), self.save);
        let is_at_rest = game.battle().outcome().is_some() || tick == progress.turn.until;
        let is_fresh = |(_, saved): &(u32, Tick)| {
            tick.since(*saved) < if is_at_rest { 1 } else { SAVE_SECONDS }
                && progress.journal.len() < SAVE_DEEDS
        };
        let save = match earlier.filter(is_fresh) {
            Some((number, _)) => number,
            None => {
                let number = earlier.map_or(1, |(number, _)| number.wrapping_add(1));
                game.save(&self.save_path(number))?;
                progress.journal.clear();
                self.save = Some((number, tick));
                number
            }
        };
        let (stored, path) = (Packed::of(&StoredProgress { save, progress }), self.path.join(PROGRESS));
        if stored.bytes != self.written {
            envelope::write(&path, FileKind::Match, &stored).map_err(|fault| fault.in_file(&path))?;
            self.written = stored.bytes;
        }
        if let Some((outdated, _)) = earlier.filter(|(number, _)| *number != save) {
            // One that cannot be removed only takes room.
            _ = fs::remove_file(self.save_path(outdated));
        }
        Ok(())
    }

    fn save_path(&self, number: u32) -> PathBuf {
        self.path.join(format!("match-{number}.save"))
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.path.join(name);
        let value = path.exists().then(|| envelope::read(&path, FileKind::Match)?.value());
        Ok(value.transpose().map_err(|fault| fault.in_file(&path))?)
    }
}
