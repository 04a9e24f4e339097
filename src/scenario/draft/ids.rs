//! The ids of a file: where each is declared and mentioned, and how one is renamed.

use std::collections::{BTreeMap, BTreeSet};

use model::{Rules, id_key, same_id};
use serde_json::Value;

use super::entry::Entry;
use super::{Draft, patch};
use crate::*;

/// It leaves room for what a ready-made battalion adds to the ids of its platoons.
const LONGEST_NEW_ID: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdKind {
    Side,
    Formation,
    Objective,
    Support,
    Trigger,
    Unit,
    Weapon,
    Template,
    Nation,
}

/// The entry that declares an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdOwner {
    pub kind: IdKind,
    pub index: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RenameError {
    #[error("An id must be 1 to {LONGEST_NEW_ID} characters on one line.")]
    Unfit,
    #[error("The id `{0}` would be used twice.")]
    Taken(String),
    #[error(
        "`{0}` comes with the game or a rule pack, and this entry only changes it. Copy it to make your own."
    )]
    Stock(String),
}

impl Entry {
    pub fn id_owner(self) -> Option<IdOwner> {
        let (kind, index) = match self {
            Entry::Formation(index) => (IdKind::Formation, index),
            Entry::Objective(index) => (IdKind::Objective, index),
            Entry::Support(index) => (IdKind::Support, index),
            Entry::Trigger(index) => (IdKind::Trigger, index),
            Entry::Unit(index) => (IdKind::Unit, index),
            Entry::Weapon(index) => (IdKind::Weapon, index),
            Entry::Template(index) => (IdKind::Template, index),
            Entry::Nation(index) => (IdKind::Nation, index),
            Entry::Zone(_)
            | Entry::Obstacle(_)
            | Entry::Demolition(_)
            | Entry::Intelligence(_)
            | Entry::FireMission(_)
            | Entry::Place(_) => return None,
        };
        Some(IdOwner { kind, index })
    }
}

impl Draft {
    /// Changes an id and every mention of it, as one step. The parts of a ready-made formation take
    /// their ids from it, so their mentions change too.
    pub fn rename(&mut self, owner: IdOwner, new: &str) -> Result<(), RenameError> {
        self.commit();
        let (old, new, kind) = (self.file.id(owner).to_owned(), new.trim(), owner.kind);
        if !(1..=LONGEST_NEW_ID).contains(&new.chars().count()) || new.contains(char::is_control) {
            return Err(RenameError::Unfit);
        }
        let others = |id: &str| {
            let declared = self.file.ids(kind).into_iter().enumerate();
            declared.filter(|(index, other)| *index != owner.index && same_id(other, id)).count()
        };
        // A fire mission's `battery` may be of either kind.
        let rivals = match kind {
            IdKind::Formation => self.file.ids(IdKind::Support),
            IdKind::Support => self.file.ids(IdKind::Formation),
            _ => Vec::new(),
        };
        let stock = self.stock_ids(kind);
        if stock.contains(&id_key(&old)) {
            return Err(RenameError::Stock(old));
        } else if others(new) > 0 || rivals.iter().any(|id| same_id(id, new)) || stock.contains(&id_key(new))
        {
            return Err(RenameError::Taken(new.to_owned()));
        }
        let mut file = self.file.clone();
        file.set_id(owner, new.to_owned());
        let mut renamed = BTreeMap::from([(id_key(&old), new.to_owned())]);
        if kind == IdKind::Formation {
            renamed.extend(self.renamed_parts(&file)?);
        }
        // Where two entries shared the id, the mentions stay with the other.
        if others(&old) == 0 {
            for mention in file.mentions_mut(kind) {
                renamed.get(&id_key(mention)).into_iter().for_each(|new| mention.clone_from(new));
            }
        }
        self.file = file;
        self.commit();
        Ok(())
    }

    /// The formations, written or not, that have other ids in `changed`: the new id by the old.
    fn renamed_parts(&self, changed: &ScenarioFile) -> Result<BTreeMap<String, String>, RenameError> {
        let ids = |file: &ScenarioFile| -> Vec<String> {
            self.reading_of(file)
                .into_iter()
                .flat_map(|it| it.formations.map(|formation| formation.id.clone()).to_vec())
                .collect()
        };
        let (before, after) = (ids(&self.file), ids(changed));
        let renamed: BTreeMap<String, String> = before
            .iter()
            .zip(&after)
            .filter(|(old, new)| old != new)
            .map(|(old, new)| (id_key(old), new.clone()))
            .collect();
        match renamed.values().find(|new| after.iter().filter(|id| same_id(id, new)).count() > 1) {
            Some(twice) => Err(RenameError::Taken(twice.clone())),
            None => Ok(renamed),
        }
    }

    /// The ids that the game and the rule packs declare, as keys.
    fn stock_ids(&self, kind: IdKind) -> BTreeSet<String> {
        let of: fn(&Rules) -> Vec<&String> = match kind {
            IdKind::Unit => |rules| rules.units.iter().map(|it| &it.id).collect(),
            IdKind::Weapon => |rules| rules.weapons.iter().map(|it| &it.id).collect(),
            IdKind::Template => |rules| rules.templates.iter().map(|it| &it.id).collect(),
            IdKind::Nation => |rules| rules.nations.iter().map(|it| &it.id).collect(),
            _ => return BTreeSet::new(),
        };
        let bare = ScenarioFile {
            units: Vec::new(),
            weapons: Vec::new(),
            templates: Vec::new(),
            nations: Vec::new(),
            ..self.file.clone()
        };
        let reading = self.reading_of(&bare);
        let rules = reading.as_ref().map_or(Rules::builtin(), |scenario| &scenario.setting.rules);
        of(rules).into_iter().map(|id| id_key(id)).collect()
    }

    /// What the scenario would be, errors or not, if the file were `changed`.
    fn reading_of(&self, changed: &ScenarioFile) -> Option<Scenario> {
        let source =
            Source { text: patch::patched(&self.source, &self.file, changed), ..self.source.clone() };
        ParsedScenario::of(&source, Some(&self.map), Depth::Errors).scenario
    }
}

impl ScenarioFile {
    pub fn id(&self, owner: IdOwner) -> &str {
        self.ids(owner.kind).get(owner.index).copied().unwrap_or_default()
    }

    /// The ids that the file's own entries declare.
    pub fn ids(&self, kind: IdKind) -> Vec<&str> {
        fn of(list: &[Figures]) -> Vec<&str> {
            list.iter().map(|entry| entry.get("id").and_then(Value::as_str).unwrap_or_default()).collect()
        }
        match kind {
            IdKind::Side => self.sides.iter().map(|it| it.id.as_str()).collect(),
            IdKind::Formation => self.formations.iter().map(|it| it.id.as_str()).collect(),
            IdKind::Objective => self.objectives.iter().map(|it| it.id.as_str()).collect(),
            IdKind::Support => self.support.iter().map(|it| it.id.as_str()).collect(),
            IdKind::Trigger => self.triggers.iter().map(|it| it.id.as_str()).collect(),
            IdKind::Unit => of(&self.units),
            IdKind::Weapon => of(&self.weapons),
            IdKind::Template => of(&self.templates),
            IdKind::Nation => of(&self.nations),
        }
    }

    pub(super) fn set_id(&mut self, IdOwner { kind, index }: IdOwner, id: String) {
        match kind {
            IdKind::Side => self.sides[index].id = id,
            IdKind::Formation => self.formations[index].id = id,
            IdKind::Objective => self.objectives[index].id = id,
            IdKind::Support => self.support[index].id = id,
            IdKind::Trigger => self.triggers[index].id = id,
            IdKind::Unit => _ = self.units[index].insert("id".into(), id.into()),
            IdKind::Weapon => _ = self.weapons[index].insert("id".into(), id.into()),
            IdKind::Template => _ = self.templates[index].insert("id".into(), id.into()),
            IdKind::Nation => _ = self.nations[index].insert("id".into(), id.into()),
        }
    }

    /// The first `stem-number` that is not taken, and its number.
    pub(super) fn free_id(&self, kind: IdKind, stem: &str) -> (String, usize) {
        let taken: BTreeSet<String> = self.ids(kind).into_iter().map(id_key).collect();
        let mut ids = (1..).map(|number| (format!("{stem}-{number}"), number));
        ids.find(|(id, _)| !taken.contains(&id_key(id))).unwrap_or_default()
    }

    /// Every value that names an id of this kind.
    fn mentions_mut(&mut self, kind: IdKind) -> Vec<&mut String> {
        use IdKind::*;
        let off_map: BTreeSet<String> = self.ids(Support).into_iter().map(id_key).collect();
        let mut all: Vec<(IdKind, &mut String)> = Vec::new();
        macro_rules! mention {
            ($($kind:ident: $ids:expr),*) => {{ $(all.extend($ids.into_iter().map(|id| ($kind, id)));)* }};
        }
        let mut batteries: Vec<&mut String> = self.fire_plan.iter_mut().map(|it| &mut it.battery).collect();
        let mut missions: Vec<&mut MissionEntry> = Vec::new();
        for it in &mut self.formations {
            mention!(Side: [&mut it.side], Formation: &mut it.parent, Template: &mut it.template, Unit: it.units.iter_mut().flatten());
            missions.extend(&mut it.mission);
        }
        for it in &mut self.objectives {
            mention!(Side: &mut it.held_by, Side: &mut it.side, Side: &mut it.known_to);
        }
        for it in &mut self.triggers {
            mention!(Side: &mut it.side, Side: &mut it.tell, Objective: &mut it.objective);
            mention!(Side: it.go.as_mut().map(|go| &mut go.side), Side: it.score.as_mut().map(|to| &mut to.side));
            mention!(Formation: &mut it.reinforce, Formation: &mut it.release, Formation: &mut it.formation);
            mention!(Trigger: &mut it.after, Trigger: &mut it.unless);
            missions.extend(&mut it.mission);
            batteries.extend(it.fire_mission.as_mut().map(|mission| &mut mission.battery));
            for condition in it.and.iter_mut().chain(&mut it.or) {
                mention!(Side: &mut condition.side, Objective: &mut condition.objective);
            }
        }
        for mission in missions {
            mention!(Formation: &mut mission.with);
            batteries.extend(&mut mission.batteries);
        }
        self.zones.iter_mut().for_each(|it| mention!(Side: [&mut it.side]));
        self.obstacles.iter_mut().for_each(|it| mention!(Side: [&mut it.side]));
        self.demolitions.iter_mut().for_each(|it| mention!(Side: [&mut it.side], Formation: &mut it.party));
        self.intelligence
            .iter_mut()
            .for_each(|it| mention!(Side: [&mut it.side], Formation: &mut it.formation));
        self.support.iter_mut().for_each(|it| mention!(Side: [&mut it.side], Weapon: [&mut it.weapon]));
        for (own, list) in [
            (Unit, &mut self.units),
            (Weapon, &mut self.weapons),
            (Template, &mut self.templates),
            (Nation, &mut self.nations),
        ] {
            for (key, value) in list.iter_mut().flatten() {
                match key.as_str() {
                    "like" => mention!(own: texts(value)),
                    "nation" => mention!(Nation: texts(value)),
                    "units" => mention!(Unit: texts(value)),
                    "weapons" => mention!(Weapon: texts(value)),
                    "platoons" | "companies" => mention!(Template: texts(value)),
                    _ => {}
                }
            }
        }
        for battery in batteries {
            let is_off_map = kind == Support || off_map.contains(&id_key(battery));
            all.push((if is_off_map { Support } else { Formation }, battery));
        }
        all.into_iter().filter(|(of, _)| *of == kind).map(|(_, id)| id).collect()
    }
}

/// All the text in a value, however deep.
fn texts(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(list) => list.iter_mut().flat_map(texts).collect(),
        Value::Object(table) => table.values_mut().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// A name without the number at its end.
pub(super) fn stem(name: &str) -> &str {
    name.trim_end_matches(|last: char| last.is_ascii_digit()).trim_end_matches(['-', ' '])
}
