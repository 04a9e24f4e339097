//! Finds the rule pack that an `include` names.

use std::fs;
use std::path::{Path, PathBuf};

use model::same_id;
use toml::de::DeTable;

use super::disk::{is_file, locate};
use super::problems::closest;
use super::{Home, Problems, Source, user_folder};

/// The folder for rule packs, inside the user's.
const USER_PACKS: &str = "packs";

impl Source {
    /// Whether it has rules, and nothing of a battle.
    pub fn is_pack(&self) -> bool {
        let text = self.clean_text();
        let table = DeTable::parse_recoverable(&text).0.into_inner();
        let has = |keys: &[&str]| keys.iter().any(|key| table.contains_key(*key));
        has(&["unit", "weapon", "template", "nation", "include"]) && !has(&["map", "side", "minutes"])
    }

    /// The same for every path to one file.
    pub(super) fn identity(&self) -> PathBuf {
        match &self.home {
            Home::Disk(path) => path.canonicalize().unwrap_or_else(|_| path.clone()),
            Home::Shipped(_) | Home::Nowhere => PathBuf::from(&self.name),
        }
    }
}

/// The folders in which a file's packs are looked for, in order. The shipped packs come after them.
pub struct PackFolders(Vec<PathBuf>);

impl PackFolders {
    pub fn of(home: &Home) -> PackFolders {
        let beside = match home {
            Home::Disk(path) => path.parent().map(Path::to_owned),
            Home::Shipped(_) | Home::Nowhere => None,
        };
        PackFolders(beside.into_iter().chain([user_folder().join(USER_PACKS), user_folder()]).collect())
    }

    pub fn find(&self, name: &str) -> Option<Result<Source, Problems>> {
        let on_disk = self.0.iter().map(|folder| locate(folder, name.trim())).find(|path| is_file(path));
        on_disk.map(|path| Source::read(&path)).or_else(|| {
            let (name, text) = assets::PACKS.iter().find(|(shipped, _)| same_id(shipped, name))?;
            Some(Ok(Source { name: (*name).to_owned(), text: (*text).to_owned(), home: Home::Nowhere }))
        })
    }

    /// Of all that is in the folders, in order.
    pub fn file_names(&self) -> Vec<String> {
        let entries = self.0.iter().flat_map(|folder| fs::read_dir(Path::new(".").join(folder))).flatten();
        let mut files: Vec<String> =
            entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        files.sort();
        files.dedup();
        files
    }

    /// What to tell one who has named a pack that is not there.
    pub fn help_for(&self, name: &str) -> String {
        let files = self.file_names();
        let all = files.iter().map(String::as_str).chain(assets::PACKS.iter().map(|(name, _)| *name));
        // The ending is in every name, and would make short ones look alike.
        let stems: Vec<&str> = all.filter_map(|file| file.strip_suffix(".toml")).collect();
        match closest(name.trim_end_matches(".toml"), &stems) {
            Some(meant) => format!("did you mean `{meant}.toml`?"),
            None => format!("put it beside the scenario, or in {}", user_folder().join(USER_PACKS).display()),
        }
    }
}
