//! What decides a run. Results and state folders are known by this alone, never by a title or a path.

use std::collections::{BTreeMap, BTreeSet};

use scenario::Scenario;
use serde::{Deserialize, Serialize};
use sim::RULES_VERSION;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::packed;

const VERSIONS: &str = "the version of the rules and AIs";
const SCENARIO_PARTS: [&str; 3] = ["the scenario", "the map", "the rule packs and figures"];

/// Each part by its name in plain words, with a digest, or a value if that is short.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunIdentity(BTreeMap<String, String>);

impl RunIdentity {
    pub fn new(ai_version: u32) -> RunIdentity {
        RunIdentity::default().with_value(VERSIONS, format!("{RULES_VERSION}.{ai_version}"))
    }

    pub fn with_value(mut self, part: impl Into<String>, value: impl ToString) -> RunIdentity {
        self.0.insert(part.into(), value.to_string());
        self
    }

    pub fn with_digest(self, part: impl Into<String>, of: &impl Serialize) -> RunIdentity {
        self.with_value(part, format!("{:016x}", xxh3_64(&packed::bytes(of))))
    }

    /// By what they hold, so that moving a file or changing its comments makes no difference.
    pub fn with_scenarios<'a>(self, scenarios: impl IntoIterator<Item = &'a Scenario>) -> RunIdentity {
        let mut digests = SCENARIO_PARTS.map(|_| Xxh3::new());
        for scenario in scenarios {
            let setting = &scenario.setting;
            let parts = [packed::bytes(scenario), packed::bytes(&setting.map), packed::bytes(&setting.rules)];
            digests.iter_mut().zip(parts).for_each(|(digest, part)| digest.update(&part));
        }
        let parts = SCENARIO_PARTS.into_iter().zip(digests);
        parts.fold(self, |all, (part, digest)| all.with_value(part, format!("{:016x}", digest.digest())))
    }

    pub fn and(mut self, other: &RunIdentity) -> RunIdentity {
        self.0.extend(other.0.clone());
        self
    }

    /// The parts that stand for the battle itself, whoever commands in it.
    pub fn of_battle(&self) -> RunIdentity {
        let parts = SCENARIO_PARTS.into_iter().chain([VERSIONS]);
        RunIdentity(parts.filter_map(|part| Some((part.to_owned(), self.0.get(part)?.clone()))).collect())
    }

    /// The rest: commanders, seeds and other files.
    pub fn beside_battle(&self) -> RunIdentity {
        let (mut rest, battle) = (self.clone(), self.of_battle());
        rest.0.retain(|part, _| !battle.0.contains_key(part));
        rest
    }

    /// Digests of scenarios mean nothing from one version to another.
    pub fn has_versions_of(&self, other: &RunIdentity) -> bool {
        self.0.get(VERSIONS) == other.0.get(VERSIONS)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Two variants differ even if their settings change nothing.
    pub fn fingerprint(&self, settings: &BTreeMap<String, String>) -> u64 {
        xxh3_64(&packed::bytes(&(self, settings)))
    }

    /// In words, the parts that differ or that only one has.
    pub fn difference(&self, other: &RunIdentity) -> Option<String> {
        self.differing(other, self.0.keys().chain(other.0.keys()))
    }

    /// The same for the parts that both have.
    pub fn conflict(&self, other: &RunIdentity) -> Option<String> {
        self.differing(other, other.0.keys().filter(|part| self.0.contains_key(*part)))
    }

    fn differing<'a>(&self, other: &RunIdentity, parts: impl Iterator<Item = &'a String>) -> Option<String> {
        let mut parts: BTreeSet<&str> =
            parts.filter(|part| self.0.get(*part) != other.0.get(*part)).map(String::as_str).collect();
        if parts.contains(VERSIONS) {
            return Some(VERSIONS.to_owned());
        }
        // The scenario's digest takes in the other two, and they say more.
        if SCENARIO_PARTS[1..].iter().any(|part| parts.contains(part)) {
            parts.remove(SCENARIO_PARTS[0]);
        }
        (!parts.is_empty()).then(|| Vec::from_iter(parts).join(" and "))
    }
}
