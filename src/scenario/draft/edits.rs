//! Adds, copies and removes entries, keeping the file's ids unique and its references whole.

use model::{SideId, Weapon, WeaponKind, same_id};
use terrain::Cell;

use super::entry::Entry;
use super::ids::{IdKind, IdOwner, stem};
use crate::*;

impl ScenarioFile {
    pub fn add_objective(&mut self, at: Cell) -> Entry {
        let (id, number) = self.free_id(IdKind::Objective, "objective");
        let name = Some(format!("Objective {number}"));
        self.objectives.push(ObjectiveEntry { id, name, at, ..ObjectiveEntry::default() });
        Entry::Objective(self.objectives.len() - 1)
    }

    pub fn add_exit(&mut self, side: SideId, at: Cell) -> Entry {
        let (id, number) = self.free_id(IdKind::Objective, "exit");
        let (name, side) = (Some(format!("Exit {number}")), Some(self.sides[side as usize].id.clone()));
        let kind = Some(ObjectiveKind::Exit);
        self.objectives.push(ObjectiveEntry { id, name, at, kind, side, ..ObjectiveEntry::default() });
        Entry::Objective(self.objectives.len() - 1)
    }

    pub fn add_support(&mut self, side: SideId, weapon: &Weapon) -> Entry {
        let (id, _) = self.free_id(IdKind::Support, "support");
        let (guns, volleys) = if weapon.kind == WeaponKind::Bomb { (2, 2) } else { (6, 20) };
        let side = self.sides[side as usize].id.clone();
        self.support.push(SupportEntry { id, name: None, side, weapon: weapon.id.clone(), guns, volleys });
        Entry::Support(self.support.len() - 1)
    }

    /// Adds it under a free id.
    pub fn add_trigger(&mut self, trigger: TriggerEntry) -> Entry {
        let (id, _) = self.free_id(IdKind::Trigger, "trigger");
        self.triggers.push(TriggerEntry { id, ..trigger });
        Entry::Trigger(self.triggers.len() - 1)
    }

    /// The keys of an entry for a unit type, weapon, template or nation.
    pub fn figures_mut(&mut self, entry: Entry) -> Option<&mut Figures> {
        match entry {
            Entry::Unit(index) => self.units.get_mut(index),
            Entry::Weapon(index) => self.weapons.get_mut(index),
            Entry::Template(index) => self.templates.get_mut(index),
            Entry::Nation(index) => self.nations.get_mut(index),
            _ => None,
        }
    }

    /// The entry that changes a unit type, weapon, template or nation, which is added if there is none.
    pub fn changes_to(&mut self, kind: fn(usize) -> Entry, id: &str) -> Entry {
        let is_it = |entry: &Entry| entry.id_owner().is_some_and(|owner| same_id(self.id(owner), id));
        let found = self.entries(kind).find(is_it);
        found.unwrap_or_else(|| self.add_figures(kind, [("id", id)]))
    }

    /// Adds a unit type, weapon, template or nation that starts out with the figures of another.
    pub fn add_like(&mut self, kind: fn(usize) -> Entry, like: &str) -> Entry {
        let free = kind(0).id_owner().map(|owner| self.free_id(owner.kind, &format!("my-{like}")).0);
        self.add_figures(kind, [("id", &free.unwrap_or_default()), ("like", like)])
    }

    fn add_figures<const N: usize>(&mut self, kind: fn(usize) -> Entry, keys: [(&str, &str); N]) -> Entry {
        let list = match kind(0) {
            Entry::Unit(_) => &mut self.units,
            Entry::Weapon(_) => &mut self.weapons,
            Entry::Nation(_) => &mut self.nations,
            _ => &mut self.templates,
        };
        list.push(keys.into_iter().map(|(key, text)| (key.to_owned(), text.into())).collect());
        kind(list.len() - 1)
    }

    /// Adds a copy under a new id. A company or battalion is copied with all that is under it.
    pub fn copy(&mut self, entry: Entry) -> Entry {
        let original = entry.id_owner().map(|owner| self.id(owner).to_owned()).unwrap_or_default();
        if let Entry::Formation(index) = entry {
            return self.copy_formation(index);
        }
        let has_figures = self.figures_mut(entry).is_some();
        let (list, index, kind) = self.list_mut(entry);
        if has_figures {
            return self.add_like(kind, &original);
        }
        let copy = kind(list.copy_to_end(index));
        if let Some(owner @ IdOwner { kind, .. }) = copy.id_owner() {
            let (id, _) = self.free_id(kind, stem(&original));
            self.set_id(owner, id);
        }
        copy
    }

    /// A company or battalion goes with all that is under it, and triggers no longer call them in or
    /// release them. Whatever else still names the entry is left for the check to point at.
    pub fn remove(&mut self, entry: Entry) {
        let Entry::Formation(index) = entry else {
            return self.remove_alone(entry);
        };
        let mut members = self.under(index);
        members.push(index);
        members.sort_unstable();
        for member in members.into_iter().rev() {
            let gone = self.formations.remove(member).id;
            let lists = self.triggers.iter_mut().flat_map(|it| [&mut it.reinforce, &mut it.release]);
            lists.for_each(|list| list.retain(|id| !same_id(id, &gone)));
            self.intelligence
                .retain(|report| !report.formation.as_ref().is_some_and(|id| same_id(id, &gone)));
        }
    }
}
