//! The folder from which a killed host goes on: its keys, a save, and the match's progress since that save.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use model::Tick;
use scenario::{LockedFile, Readers};
use serde::{Deserialize, Serialize};
use store::{FileKind, Packed, envelope};

use super::{Host, HostOptions, MatchProgress};
use crate::Game;

const PROGRESS: &str = "progress.match";
/// A save holds the whole recording, so saves come more seldom as a battle goes on: when it has grown by this part
/// and by so many seconds, or after so many changes.
const GROWTH_BETWEEN_SAVES: u32 = 4;
const SAVE_SECONDS: u32 = 60;
const SAVE_CHANGES: usize = 2000;
/// The most battle time that a kill takes back.
const NOTE_SECONDS: u32 = 10;

pub struct StateFolder {
    path: PathBuf,
    _lock: LockedFile,
    /// The number of the save that the progress follows, and its tick if this host wrote it.
    save: Option<(u32, Option<Tick>)>,
    written: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct StoredProgress<P> {
    save: u32,
    /// How far the battle had come, if that is known.
    reached: Option<Tick>,
    progress: P,
}

impl StateFolder {
    pub fn open(path: &Path) -> Result<StateFolder> {
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        let lock = match folders.recursive(true).create(path).and_then(|()| LockedFile::in_folder(path)) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                bail!("{}: another host is using it", path.display())
            }
            lock => lock.with_context(|| format!("cannot write to {}", path.display()))?,
        };
        Ok(StateFolder { path: path.to_owned(), _lock: lock, save: None, written: Vec::new() })
    }

    pub fn has_battle(&self) -> bool {
        self.path.join(PROGRESS).exists()
    }

    /// Where the keys of the invites are kept.
    pub fn keys(&self) -> PathBuf {
        self.path.join("keys.match")
    }

    /// The host of the battle that is stored here, or else of `fresh`, which must be of the same scenario.
    pub fn host(mut self, fresh: Game, options: HostOptions) -> Result<Host> {
        let path = self.path.join(PROGRESS);
        if !self.has_battle() {
            return Ok(Host { folder: Some(self), ..Host::for_two(fresh, options) });
        }
        let stored = envelope::read(&path, FileKind::Match).and_then(|body| body.value());
        let StoredProgress::<MatchProgress> { save, reached, mut progress } =
            stored.map_err(|it| it.in_file(&path))?;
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
        self.save = Some((save, None));
        let fight_to = |game: &mut Game, tick| {
            while game.battle().tick() < tick && game.battle().outcome().is_none() {
                game.step();
            }
        };
        for (tick, side, change) in std::mem::take(&mut progress.journal) {
            fight_to(&mut game, tick);
            // Under a later release's rules an order may be refused, as it would be if it were given now.
            _ = change.apply(&mut game, side);
        }
        fight_to(&mut game, reached.unwrap_or_default());
        progress.keeps_seed |= options.keeps_seed;
        let mut host = Host { folder: Some(self), ..Host::of(game, progress, options.stand_in_after) };
        host.hide_luck(false);
        Ok(host)
    }

    /// The progress names its save, so a kill between the two files leaves the earlier pair whole.
    pub(super) fn keep(&mut self, game: &Game, progress: &mut MatchProgress) -> Result<()> {
        let (tick, earlier) = (game.battle().tick(), self.save);
        let is_over = game.battle().outcome().is_some();
        let is_fresh = |(_, saved): &(u32, Option<Tick>)| {
            let seconds =
                |saved: Tick| if is_over { 1 } else { SAVE_SECONDS.max(saved.0 / GROWTH_BETWEEN_SAVES) };
            saved.is_some_and(|saved| tick.since(saved) < seconds(saved))
                && progress.journal.len() < SAVE_CHANGES
        };
        let reached =
            Some(if tick == progress.turn.until { tick } else { Tick(tick.0 - tick.0 % NOTE_SECONDS) });
        let save = match earlier.filter(is_fresh) {
            Some((number, _)) => number,
            None => {
                // The folder may have a user's own save of such a name.
                let mut numbers = earlier.map_or(1, |(number, _)| number.wrapping_add(1))..u32::MAX;
                let number = numbers.find(|it| !self.save_path(*it).exists()).unwrap_or(0);
                game.snapshot(None).write(Readers::Owner, &self.save_path(number))?;
                progress.journal.clear();
                self.save = Some((number, Some(tick)));
                number
            }
        };
        let (stored, path) =
            (Packed::of(&StoredProgress { save, reached, progress }), self.path.join(PROGRESS));
        if stored.bytes != self.written {
            envelope::write_for(Readers::Owner, &path, FileKind::Match, &stored)
                .map_err(|fault| fault.in_file(&path))?;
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
}
