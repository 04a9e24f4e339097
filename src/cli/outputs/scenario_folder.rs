//! The folder into which `generate` and `import` write a scenario and its map.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scenario::{BattleGenerator, MapFile, Readers, Replacement, SCENARIO_FILE};

use super::copies::{has_contents, keep_together};
use super::{Seal, cannot_write, check_folder, lock};
use crate::cli::say;

pub struct ScenarioFolder<'a> {
    folder: &'a Path,
    seal: Seal,
}

impl<'a> ScenarioFolder<'a> {
    /// Call it before the work.
    pub fn check(command: &'static str, folder: &'a Path, inputs: &[PathBuf]) -> Result<ScenarioFolder<'a>> {
        check_folder(folder, file_names(), inputs)
            .map(|()| ScenarioFolder { folder, seal: Seal::Toml(command) })
    }

    /// Gives the scenario's path. If any of the files there has been edited, all are copied first, because
    /// a scenario is of no use without its map.
    pub fn write(self, generator: &BattleGenerator) -> Result<PathBuf> {
        let folder = self.folder;
        let (mut file, map) = generator.compose();
        let map_files = MapFile::ALL.map(|part| part.encode(&map));
        let _lock = lock(folder)?;
        // A pack in the folder moves with it.
        let within = |pack: &str| {
            let pack = Path::new(pack).is_absolute().then(|| fs::canonicalize(pack).ok())??;
            let steps = pack.strip_prefix(folder.canonicalize().ok()?).ok()?.iter().map(|step| step.to_str());
            Some(steps.collect::<Option<Vec<_>>>()?.join("/"))
        };
        for pack in &mut file.include {
            *pack = within(pack).unwrap_or(pack.clone());
        }
        let scenario = self.seal.put_on(file.to_text().as_bytes(), &map_files);
        let ready = |(name, bytes): (&str, &Vec<u8>)| {
            let path = folder.join(name);
            Replacement::of(Readers::Usual, &path, bytes).with_context(|| cannot_write(&path))
        };
        let ready =
            file_names().zip(map_files.iter().chain([&scenario])).map(ready).collect::<Result<Vec<_>>>()?;
        if file_names().any(|name| has_contents(&folder.join(name))) && !self.is_unedited() {
            let copies = keep_together(folder, file_names())?;
            let (folder, copies) = (folder.display(), copies.display());
            say!("note: {folder} is not as this command wrote it; a copy of its files is kept in {copies}");
        }
        // It goes first and comes last, so that a kill never leaves it on another battle's ground.
        let path = folder.join(SCENARIO_FILE);
        _ = fs::remove_file(&path);
        ready.into_iter().try_for_each(Replacement::commit).with_context(|| cannot_write(folder))?;
        Ok(path)
    }

    fn is_unedited(&self) -> bool {
        let read = |name| fs::read(self.folder.join(name)).unwrap_or_default();
        self.seal.is_on(&read(SCENARIO_FILE), &MapFile::ALL.map(|part| read(part.usual_name())))
    }
}

fn file_names() -> impl Iterator<Item = &'static str> {
    MapFile::ALL.map(MapFile::usual_name).into_iter().chain([SCENARIO_FILE])
}
