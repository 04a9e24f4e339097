//! The user's folder: paths and lists of saves, replays and campaigns.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use campaign::ProgressFolder;
use game::Autosave;
use scenario::file_name;
use store::{Replay, SaveSummary};

#[derive(Clone, Default)]
pub struct UserFolder(pub PathBuf);

#[derive(Clone, Debug, PartialEq)]
pub struct StoredFile {
    pub path: PathBuf,
    pub name: String,
    pub written: SystemTime,
}

impl UserFolder {
    pub fn of_user() -> UserFolder {
        UserFolder(scenario::user_folder())
    }

    pub fn save(&self, name: &str) -> PathBuf {
        self.0.join("saves").join(format!("{}.save", file_name(name)))
    }

    pub fn quick_save(&self) -> PathBuf {
        self.save("Quick save")
    }

    /// Under a name that no earlier one has.
    pub fn keep_replay(&self, replay: &Replay) -> anyhow::Result<()> {
        let (folder, name) = (self.0.join("replays"), file_name(&replay.scenario().setting.name));
        // If the folder cannot be made, writing says so.
        _ = fs::create_dir_all(&folder);
        let mut paths = (1..).map(|number| folder.join(format!("{name} {number}.replay")));
        Ok(replay.write(&paths.find(|path| !path.exists()).expect("some number is free"))?)
    }

    /// A folder that no earlier campaign has.
    pub fn new_campaign(&self, name: &str) -> ProgressFolder {
        let path = |number: u32| self.0.join("progress").join(format!("{} {number}", file_name(name)));
        ProgressFolder((1..).map(path).find(|path| !path.exists()).expect("some number is free"))
    }

    /// Those that have been begun, the latest played first.
    pub fn campaigns(&self) -> Vec<(ProgressFolder, StoredFile)> {
        let paths =
            fs::read_dir(self.0.join("progress")).into_iter().flatten().flatten().map(|entry| entry.path());
        let begun = paths.filter_map(|path| Some((ProgressFolder(path.clone()), StoredFile::at(path)?)));
        let mut begun: Vec<_> = begun.filter(|(folder, _)| folder.is_used()).collect();
        begun.sort_by_key(|(_, file)| Reverse(file.written));
        begun
    }

    /// With the autosaves.
    pub fn saves(&self) -> Vec<StoredFile> {
        let mut saves = list(&Autosave::folder(&self.0), "save");
        saves.iter_mut().for_each(|autosave| autosave.name += ", autosave");
        saves.extend(list(&self.0.join("saves"), "save"));
        saves.sort_by_key(|file| Reverse(file.written));
        saves
    }

    /// The newest save whose battle has not been fought to the end since, with its campaign if it has one.
    pub fn unfinished(&self) -> Option<(StoredFile, SaveSummary, Option<ProgressFolder>)> {
        let (replays, autosaves) = (self.replays(), Autosave::folder(&self.0));
        let campaigns = self.campaigns().into_iter().take(1).filter_map(|(folder, _)| {
            let (ended, mut saves) = (list(&folder.0, "replay"), list(&folder.0, "save").into_iter());
            let save = saves.next().filter(|save| ended.iter().all(|it| it.written < save.written));
            Some((save?, Some(folder)))
        });
        let mut saves = Vec::from_iter(self.saves().into_iter().map(|save| (save, None)).chain(campaigns));
        saves.sort_by_key(|(file, _)| Reverse(file.written));
        // An autosave goes when its battle ends. Another save may be older than a replay of the same battle.
        let is_live = |(save, campaign): &(StoredFile, Option<_>)| {
            campaign.is_some()
                || save.path.starts_with(&autosaves)
                || replays.iter().all(|it| it.written < save.written)
        };
        let (save, campaign) = saves.into_iter().find(is_live)?;
        let summary = SaveSummary::read(&save.path).filter(|summary| !summary.is_over)?;
        Some((save, summary, campaign))
    }

    pub fn replays(&self) -> Vec<StoredFile> {
        list(&self.0.join("replays"), "replay")
    }
}

impl StoredFile {
    /// None if there is no such file.
    pub fn at(path: PathBuf) -> Option<StoredFile> {
        let name = path.file_stem()?.to_string_lossy().into_owned();
        Some(StoredFile { name, written: path.metadata().ok()?.modified().ok()?, path })
    }

    /// As `5 min ago`.
    pub fn age(&self) -> String {
        match self.written.elapsed().unwrap_or_default().as_secs() / 60 {
            0 => "just now".into(),
            minutes @ ..120 => format!("{minutes} min ago"),
            minutes @ ..2880 => format!("{} hours ago", minutes / 60),
            minutes => format!("{} days ago", minutes / 1440),
        }
    }
}

/// The newest first.
fn list(folder: &Path, extension: &str) -> Vec<StoredFile> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|its| its == extension));
    let mut files: Vec<StoredFile> = wanted.filter_map(StoredFile::at).collect();
    files.sort_by_key(|file| Reverse(file.written));
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_campaigns_battle_is_unfinished_until_it_has_a_replay_however_new_the_roster() {
        let folder = tempfile::tempdir().unwrap();
        let home = UserFolder(folder.path().into());
        let campaign = home.new_campaign("Days");
        fs::create_dir_all(&campaign.0).unwrap();
        game::Game::open("first-contact").unwrap().save(&campaign.battle_save(0)).unwrap();
        fs::write(campaign.file(), "").unwrap();
        assert_eq!(home.unfinished().unwrap().2, Some(campaign.clone()));
        fs::write(campaign.replay(0), "").unwrap();
        assert!(home.unfinished().is_none());
    }

    #[test]
    fn any_name_stays_in_the_folder_and_no_replay_is_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let user_folder = UserFolder(folder.path().into());
        assert_eq!(user_folder.save("../Brücke: 1/A"), folder.path().join("saves/---Brücke- 1-A.save"));
        let mut game = game::Game::open("first-contact").unwrap();
        game.record();
        (0..2).for_each(|_| user_folder.keep_replay(&game.replay().unwrap()).unwrap());
        assert_eq!(user_folder.replays().len(), 2);
        assert_eq!(user_folder.saves(), []);
    }
}
