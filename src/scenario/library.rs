//! The scenarios and campaigns that can be called by name: those shipped inside the program, and the user's own.

use std::fs;
use std::path::{Path, PathBuf};

use model::same_id;
use shipped::{CAMPAIGNS, SHIPPED, Shipped};

use super::Problems;
use super::read::{campaign_outline, outline};
use super::source::{CAMPAIGN_FILE, Home, SCENARIO_FILE, Source};

impl From<&'static Shipped> for Source {
    fn from(shipped: &'static Shipped) -> Source {
        Source { name: shipped.name.to_owned(), text: shipped.text.to_owned(), home: Home::Shipped(shipped) }
    }
}

/// A line of the scenario list. It is read without the map, so the list opens at once.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedScenario {
    /// Its short name, such as `river-crossing`.
    pub id: String,
    /// Where one of the user's scenarios is; `None` for a shipped one.
    pub path: Option<PathBuf>,
    pub name: String,
    pub description: String,
    pub minutes: u32,
}

impl ListedScenario {
    /// What to pass to [`load`](super::load).
    pub fn name_or_path(&self) -> String {
        self.path.as_ref().map_or_else(|| self.id.clone(), |path| path.display().to_string())
    }

    /// A broken scenario is listed too, so that choosing it shows what is wrong.
    fn new(id: String, path: Option<PathBuf>, source: Option<Source>) -> ListedScenario {
        let file = source.and_then(|source| outline(&source)).unwrap_or_default();
        let name = if file.name.is_empty() { id.clone() } else { file.name };
        ListedScenario {
            id,
            path,
            name,
            description: file.description.unwrap_or_default(),
            minutes: file.minutes,
        }
    }
}

/// The shipped scenarios, then the user's.
pub fn list() -> Vec<ListedScenario> {
    let shipped = SHIPPED
        .iter()
        .map(|shipped| ListedScenario::new(shipped.name.to_owned(), None, Some(Source::from(shipped))));
    let users = users().into_iter().filter_map(|(id, path)| {
        let source = Source::read(&path).ok();
        (!source.as_ref().is_some_and(Source::is_pack)).then(|| ListedScenario::new(id, Some(path), source))
    });
    shipped.chain(users).collect()
}

/// The shipped campaigns, then the user's. None has `minutes`.
pub fn list_campaigns() -> Vec<ListedScenario> {
    let listed = |id: String, path, source: Option<Source>| {
        let file = source.and_then(|source| campaign_outline(&source)).unwrap_or_default();
        let name = if file.name.is_empty() { id.clone() } else { file.name };
        ListedScenario { id, path, name, description: file.description.unwrap_or_default(), minutes: 0 }
    };
    let shipped = CAMPAIGNS.iter().map(|shipped| listed(shipped.name.to_owned(), None, Some(shipped.into())));
    let users = users_campaigns()
        .into_iter()
        .map(|(id, path)| listed(id, Some(path.clone()), Source::read(&path).ok()));
    shipped.chain(users).collect()
}

/// Where a user's own campaigns are listed from.
pub fn campaigns_in(user_folder: &Path) -> PathBuf {
    user_folder.join("campaigns")
}

/// Where the game keeps the user's files: `DEFILADE_HOME`, or the system's usual place.
pub fn user_folder() -> PathBuf {
    let usual = || Some(directories::ProjectDirs::from("", "", "defilade")?.data_dir().to_owned());
    std::env::var_os("DEFILADE_HOME").map(PathBuf::from).or_else(usual).unwrap_or_else(|| ".defilade".into())
}

/// Where the user's scenarios are, given the [`user_folder`].
pub fn scenarios_in(home: &Path) -> PathBuf {
    home.join("scenarios")
}

pub(super) fn find(name: &str) -> Option<Result<Source, Problems>> {
    let mut all = SHIPPED.iter().chain(CAMPAIGNS);
    let shipped = || all.find(|shipped| same_id(shipped.name, name)).map(|shipped| Ok(Source::from(shipped)));
    let own = users().into_iter().chain(users_campaigns()).find(|(id, _)| same_id(id, name));
    own.map(|(_, path)| Source::read(&path)).or_else(shipped)
}

pub(super) fn names() -> Vec<String> {
    let shipped = SHIPPED.iter().chain(CAMPAIGNS).map(|shipped| shipped.name.to_owned());
    shipped.chain(users().into_iter().chain(users_campaigns()).map(|(id, _)| id)).collect()
}

fn users() -> Vec<(String, PathBuf)> {
    files_in(&scenarios_in(&user_folder()), SCENARIO_FILE)
}

/// A campaign's scenarios may lie beside it, so only one in a folder of its own counts.
fn users_campaigns() -> Vec<(String, PathBuf)> {
    let mut found = files_in(&campaigns_in(&user_folder()), CAMPAIGN_FILE);
    found.retain(|(_, path)| path.ends_with(CAMPAIGN_FILE));
    found
}

/// Each `NAME/FILE` and `NAME.toml` in a folder.
pub(super) fn files_in(folder: &Path, file: &str) -> Vec<(String, PathBuf)> {
    let file_at = |path: &Path| {
        let (id, path) = match path.is_dir() {
            true => (path.file_name()?, path.join(file)),
            false => (path.file_stem()?, path.to_owned()),
        };
        let is_toml = path.is_file() && path.extension()?.eq_ignore_ascii_case("toml");
        is_toml.then(|| (id.to_string_lossy().into_owned(), path))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries.filter_map(|entry| file_at(&entry.path())).collect();
    found.sort();
    found
}
