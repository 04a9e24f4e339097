//! The text of a scenario, campaign or rule pack, and the folder that holds the files which it names.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use super::disk::{is_file, locate, read_limited};
use super::library;
use super::problems::{Excerpt, Problems, suggest};
use shipped::Shipped;

/// The name of the scenario in a folder.
pub const SCENARIO_FILE: &str = "scenario.toml";
pub const CAMPAIGN_FILE: &str = "campaign.toml";
const MAX_SCENARIO_MEGABYTES: u64 = 16;
const MAX_MAP_FILE_MEGABYTES: u64 = 64;

#[derive(Clone)]
pub struct Source {
    /// As messages name it.
    pub name: String,
    /// As it was saved, with any byte-order mark and carriage returns.
    pub text: String,
    pub home: Home,
}

#[derive(Clone)]
pub enum Home {
    /// The scenario's own path.
    Disk(PathBuf),
    Shipped(&'static Shipped),
    /// Text alone, with no files beside it.
    Nowhere,
}

impl Source {
    /// Takes a scenario's path, its folder, or the name of a shipped or user's scenario. The same for a campaign.
    pub fn find(name_or_path: &str) -> Result<Source, Problems> {
        let path = Path::new(name_or_path);
        if let Some(file) =
            [SCENARIO_FILE, CAMPAIGN_FILE].map(|file| path.join(file)).iter().find(|it| it.is_file())
        {
            return Source::read(file);
        }
        if path.exists() && !path.is_dir() {
            return Source::read(path);
        }
        if let Some(source) = library::find(name_or_path) {
            return source;
        }
        let cause = match path.is_dir() {
            true => format!("this folder has no {SCENARIO_FILE}"),
            false => "there is no such file, and no scenario has this name".to_owned(),
        };
        let names = library::names();
        let help = suggest(name_or_path, &names.iter().map(String::as_str).collect::<Vec<_>>());
        Err(Problems::whole_file(name_or_path, cause, help))
    }

    pub fn read(path: &Path) -> Result<Source, Problems> {
        let name = path.display().to_string();
        let bytes = read_limited(path, MAX_SCENARIO_MEGABYTES)
            .map_err(|error| Problems::whole_file(&name, format!("it cannot be read: {error}"), None))?;
        let text = String::from_utf8(bytes).map_err(|error| {
            let help =
                "if this is a scenario or a rule pack, save it again with the encoding UTF-8".to_owned();
            let mut problems = Problems::whole_file(&name, "this is not UTF-8 text".to_owned(), Some(help));
            let at = error.utf8_error().valid_up_to();
            problems.list[0].excerpt = Some(Excerpt::new(&String::from_utf8_lossy(error.as_bytes()), at..at));
            problems
        })?;
        Ok(Source { name, text, home: Home::Disk(path.to_owned()) })
    }

    pub fn typed(text: &str) -> Source {
        Source { name: SCENARIO_FILE.to_owned(), text: text.to_owned(), home: Home::Nowhere }
    }

    /// Whether it lists battles, and is no scenario.
    pub fn is_campaign(&self) -> bool {
        let text = self.clean_text();
        let table = toml::de::DeTable::parse_recoverable(&text).0.into_inner();
        table.contains_key("battle") && !table.contains_key("map")
    }

    /// The scenario that a campaign names: a file or folder beside it, or else a shipped one.
    pub(super) fn scenario_beside(&self, name: &str) -> Option<Result<Source, Problems>> {
        let own = match &self.home {
            Home::Disk(path) => {
                let path = locate(path.parent().unwrap_or(Path::new("")), name.trim());
                let path = if path.is_dir() { path.join(SCENARIO_FILE) } else { path };
                path.is_file().then(|| Source::read(&path))
            }
            Home::Shipped(shipped) => shipped.file(name).map(|bytes| {
                let text = String::from_utf8_lossy(bytes).into_owned();
                Ok(Source { name: format!("{}/{name}", shipped.name), text, home: self.home.clone() })
            }),
            Home::Nowhere => None,
        };
        let shipped = || shipped::SHIPPED.iter().find(|shipped| model::same_id(shipped.name, name));
        own.or_else(|| shipped().map(|shipped| Ok(shipped.into())))
    }

    /// The text as it would have been saved on Linux.
    pub(super) fn clean_text(&self) -> String {
        self.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
    }

    /// Reads a file that the scenario names.
    pub(super) fn beside(&self, name: &str) -> io::Result<Cow<'static, [u8]>> {
        let found = match &self.home {
            Home::Disk(path) => {
                let path = locate(path.parent().unwrap_or(Path::new("")), name);
                is_file(&path)
                    .then(|| read_limited(&path, MAX_MAP_FILE_MEGABYTES))
                    .transpose()?
                    .map(Cow::Owned)
            }
            Home::Shipped(shipped) => shipped.file(name).map(Cow::Borrowed),
            Home::Nowhere => None,
        };
        found.ok_or_else(|| io::Error::other("there is no such file beside the scenario"))
    }
}
