//! Keeps the battles of an edited scenario or bot from being taken for those of the earlier one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use scenario::SCENARIO_FILE;

use crate::RunIdentity;

/// The inputs met so far. `Place` is what makes two rows pass for battles of one scenario.
pub struct ScenarioVersions<Place> {
    battles: BTreeMap<Place, RunIdentity>,
    /// A bot or a pack is the same wherever it is used.
    files: RunIdentity,
    seen: BTreeSet<(Place, RunIdentity)>,
}

impl<Place: Ord + Clone> Default for ScenarioVersions<Place> {
    fn default() -> Self {
        ScenarioVersions { battles: BTreeMap::new(), files: RunIdentity::default(), seen: BTreeSet::new() }
    }
}

impl<Place: Ord + Clone> ScenarioVersions<Place> {
    /// Takes in a battle's inputs, and says how they differ from those of an earlier one.
    pub fn add(&mut self, place: Place, inputs: &RunIdentity) -> Option<String> {
        if inputs.is_empty() || !self.seen.insert((place.clone(), inputs.clone())) {
            return None;
        }
        let battle = self.battles.entry(place).or_insert_with(|| inputs.of_battle());
        let conflict = battle.conflict(inputs).or_else(|| self.files.conflict(inputs));
        self.files = std::mem::take(&mut self.files).and(&inputs.beside_battle());
        conflict
    }
}

impl super::BattleResult {
    /// The same for each way of naming one scenario.
    pub fn place_of(scenario: &str) -> PathBuf {
        let path = Path::new(scenario);
        let file = if path.is_dir() { path.join(SCENARIO_FILE) } else { path.to_owned() };
        file.canonicalize().unwrap_or_else(|_| scenario.trim_start_matches("./").to_lowercase().into())
    }
}
