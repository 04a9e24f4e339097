//! The host's saves, which other threads write, one after another, while the battle goes on.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::Instant;

use scenario::Readers;

use super::{Host, HostCommand, MatchProgress, Notice};

/// Dropping it waits for the last save.
#[derive(Default)]
pub(super) struct SaveWriter(Option<JoinHandle<bool>>);

impl SaveWriter {
    /// Returns whether the last save was written.
    pub fn finish(&mut self) -> bool {
        self.0.take().is_none_or(|thread| thread.join().unwrap_or(false))
    }
}

impl Drop for SaveWriter {
    fn drop(&mut self) {
        self.finish();
    }
}

impl Host {
    /// The player is told if it fails, and otherwise only if they `asked` for it.
    pub(super) fn save(&mut self, path: PathBuf, asked: bool) {
        let two_players =
            self.is_for_two.then(|| MatchProgress { journal: Vec::new(), ..self.progress.clone() });
        let readers = if self.is_for_two { Readers::Owner } else { Readers::Usual };
        let (snapshot, host) = (self.game.snapshot(two_players), self.handle());
        let mut earlier = std::mem::take(&mut self.writer);
        self.writer.0 = Some(std::thread::spawn(move || {
            earlier.finish();
            // If the folder cannot be made, writing says so.
            _ = path.parent().map(std::fs::create_dir_all);
            let written = snapshot.write(readers, &path).map_err(|error| error.to_string());
            match &written {
                Ok(()) if !asked => {}
                Ok(()) => host.send(HostCommand::Tell(Notice::Saved(path))),
                Err(why) => host.send(HostCommand::Tell(Notice::NotSaved(why.clone()))),
            }
            written.is_ok()
        }));
    }

    pub(super) fn autosave_if_due(&mut self, now: Instant) {
        if self.autosave.as_mut().is_some_and(|autosave| autosave.is_due(now)) {
            self.write_autosave();
        }
    }

    /// Unless nothing has changed, forces are still being bought, or only programs play.
    pub(super) fn write_autosave(&mut self) {
        let mut seats = self.game.seats.iter().zip(&self.progress.seats);
        let has_person = seats.any(|(seat, guest)| seat.has_person() && guest.entered && !guest.is_program);
        let is_wanted = self.autosaves && self.market.is_none() && has_person;
        if let Some(autosave) = self.autosave.as_mut().filter(|_| is_wanted)
            && autosave.saved.replace(self.game.revision) != Some(self.game.revision)
        {
            let path = autosave.path.clone();
            self.save(path, false);
        }
    }

    /// Waits for it, and returns whether all is on the disk. A battle that was only glanced at leaves nothing.
    pub(super) fn write_last_autosave(&mut self) -> bool {
        let was_saved = self.writer.finish();
        self.autosave.iter_mut().filter(|_| !was_saved).for_each(|autosave| autosave.saved = None);
        if self.game.revision > 0 {
            self.write_autosave();
        }
        self.writer.finish()
    }
}
