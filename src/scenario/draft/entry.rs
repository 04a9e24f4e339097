//! The entries of a file by their place in it, and the cells at which they stand.

use model::{Area, SideId, same_id};
use terrain::{Cell, Map};

use crate::{FireMissionEntry, MissionEntry, Problem, ScenarioFile, TriggerEntry, WaypointEntry};

/// One entry of a file, by its list and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Formation(usize),
    Objective(usize),
    Zone(usize),
    Obstacle(usize),
    Demolition(usize),
    Intelligence(usize),
    Support(usize),
    FireMission(usize),
    Trigger(usize),
    Place(usize),
    Unit(usize),
    Weapon(usize),
    Template(usize),
    Nation(usize),
}

/// A part of an entry that can be moved by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryPart {
    /// Where the entry itself is. A company or battalion is where its platoons are.
    Body,
    /// The area of a trigger's condition: its own is 0, and then come those of `and` and `or`.
    Condition(usize),
    FireMission,
    Waypoint(usize),
}

/// What can be done to a list of entries of any type.
pub(super) trait EntryList {
    fn remove_at(&mut self, index: usize);
    /// Gives the place of the copy.
    fn copy_to_end(&mut self, index: usize) -> usize;
}

impl<T: Clone> EntryList for Vec<T> {
    fn remove_at(&mut self, index: usize) {
        self.remove(index);
    }

    fn copy_to_end(&mut self, index: usize) -> usize {
        self.push(self[index].clone());
        self.len() - 1
    }
}

impl Entry {
    /// Each list's key in the file, and its kind of entry.
    pub const LISTS: [(&str, fn(usize) -> Entry); 14] = [
        ("formation", Entry::Formation),
        ("objective", Entry::Objective),
        ("zone", Entry::Zone),
        ("obstacle", Entry::Obstacle),
        ("demolition", Entry::Demolition),
        ("intelligence", Entry::Intelligence),
        ("support", Entry::Support),
        ("fire_plan", Entry::FireMission),
        ("trigger", Entry::Trigger),
        ("place", Entry::Place),
        ("unit", Entry::Unit),
        ("weapon", Entry::Weapon),
        ("template", Entry::Template),
        ("nation", Entry::Nation),
    ];

    /// The entry that a problem is about.
    pub fn of(problem: &Problem) -> Option<Entry> {
        let (_, kind) = Entry::LISTS.iter().find(|(key, _)| *key == problem.section)?;
        problem.index.map(kind)
    }
}

impl TriggerEntry {
    /// The corners of each condition, in the order of [`EntryPart::Condition`].
    fn corners_mut(&mut self) -> impl Iterator<Item = Vec<&mut Cell>> {
        let more = self.and.iter_mut().chain(&mut self.or).map(|other| [&mut other.from, &mut other.to]);
        let all = [[&mut self.from, &mut self.to]].into_iter().chain(more);
        all.map(|corners| corners.into_iter().flatten().collect())
    }
}

impl FireMissionEntry {
    fn cells_mut(&mut self) -> Vec<&mut Cell> {
        [&mut self.at].into_iter().chain(&mut self.to).collect()
    }
}

impl ScenarioFile {
    pub fn has(&self, entry: Entry) -> bool {
        match entry {
            Entry::Formation(index) => index < self.formations.len(),
            Entry::Objective(index) => index < self.objectives.len(),
            Entry::Zone(index) => index < self.zones.len(),
            Entry::Obstacle(index) => index < self.obstacles.len(),
            Entry::Demolition(index) => index < self.demolitions.len(),
            Entry::Intelligence(index) => index < self.intelligence.len(),
            Entry::Support(index) => index < self.support.len(),
            Entry::FireMission(index) => index < self.fire_plan.len(),
            Entry::Trigger(index) => index < self.triggers.len(),
            Entry::Place(index) => index < self.places.len(),
            Entry::Unit(index) => index < self.units.len(),
            Entry::Weapon(index) => index < self.weapons.len(),
            Entry::Template(index) => index < self.templates.len(),
            Entry::Nation(index) => index < self.nations.len(),
        }
    }

    /// An entry's list, its place there, and its kind.
    pub(super) fn list_mut(&mut self, entry: Entry) -> (&mut dyn EntryList, usize, fn(usize) -> Entry) {
        match entry {
            Entry::Formation(index) => (&mut self.formations, index, Entry::Formation),
            Entry::Objective(index) => (&mut self.objectives, index, Entry::Objective),
            Entry::Zone(index) => (&mut self.zones, index, Entry::Zone),
            Entry::Obstacle(index) => (&mut self.obstacles, index, Entry::Obstacle),
            Entry::Demolition(index) => (&mut self.demolitions, index, Entry::Demolition),
            Entry::Intelligence(index) => (&mut self.intelligence, index, Entry::Intelligence),
            Entry::Support(index) => (&mut self.support, index, Entry::Support),
            Entry::FireMission(index) => (&mut self.fire_plan, index, Entry::FireMission),
            Entry::Trigger(index) => (&mut self.triggers, index, Entry::Trigger),
            Entry::Place(index) => (&mut self.places, index, Entry::Place),
            Entry::Unit(index) => (&mut self.units, index, Entry::Unit),
            Entry::Weapon(index) => (&mut self.weapons, index, Entry::Weapon),
            Entry::Template(index) => (&mut self.templates, index, Entry::Template),
            Entry::Nation(index) => (&mut self.nations, index, Entry::Nation),
        }
    }

    /// Takes out that entry and nothing else.
    pub(super) fn remove_alone(&mut self, entry: Entry) {
        let (list, index, _) = self.list_mut(entry);
        list.remove_at(index);
    }

    /// All the entries of one kind.
    pub fn entries(&self, kind: fn(usize) -> Entry) -> impl Iterator<Item = Entry> {
        (0..).map(kind).take_while(|entry| self.has(*entry))
    }

    /// The side with this id; the first for an unknown one.
    pub fn side(&self, id: &str) -> SideId {
        if same_id(&self.sides[1].id, id) { SideId::Second } else { SideId::First }
    }

    /// The waypoints of a formation, or those that a trigger gives to one.
    pub fn orders_mut(&mut self, entry: Entry) -> Option<&mut Vec<WaypointEntry>> {
        match entry {
            Entry::Formation(index) => Some(&mut self.formations[index].orders),
            Entry::Trigger(index) => Some(&mut self.triggers[index])
                .filter(|trigger| {
                    trigger.formation.is_some() && trigger.mission.is_none() || !trigger.orders.is_empty()
                })
                .map(|trigger| &mut trigger.orders),
            _ => None,
        }
    }

    /// A mission of the fire plan, or the one that a trigger calls.
    pub fn mission_mut(&mut self, entry: Entry) -> Option<&mut FireMissionEntry> {
        match entry {
            Entry::FireMission(index) => Some(&mut self.fire_plan[index]),
            Entry::Trigger(index) => self.triggers[index].fire_mission.as_mut(),
            _ => None,
        }
    }

    /// The cells that say where a part of an entry is.
    pub fn cells_mut(&mut self, entry: Entry, part: EntryPart) -> Vec<&mut Cell> {
        let cells = match (entry, part) {
            (_, EntryPart::Waypoint(number)) => self
                .orders_mut(entry)
                .and_then(|orders| orders.get_mut(number))
                .map(|leg| leg.cells_mut().collect()),
            (_, EntryPart::FireMission) => self.mission_mut(entry).map(FireMissionEntry::cells_mut),
            (Entry::Trigger(index), EntryPart::Condition(number)) => {
                self.triggers[index].corners_mut().nth(number)
            }
            (Entry::Trigger(index), EntryPart::Body) => {
                Some(self.triggers[index].corners_mut().flatten().collect())
            }
            (Entry::Formation(index), EntryPart::Body) => {
                let under = self.under(index);
                let members =
                    self.formations.iter_mut().enumerate().filter(|(n, _)| *n == index || under.contains(n));
                Some(members.filter_map(|(_, member)| member.at.as_mut()).collect())
            }
            (_, EntryPart::Body) => Some(self.written_cells_mut(entry)),
            (_, EntryPart::Condition(_)) => None,
        };
        cells.unwrap_or_default()
    }

    /// Every cell that is written in the entry itself.
    pub(super) fn written_cells_mut(&mut self, entry: Entry) -> Vec<&mut Cell> {
        match entry {
            Entry::Formation(index) => {
                let own = &mut self.formations[index];
                let mission = own.mission.iter_mut().flat_map(MissionEntry::cells_mut);
                own.at
                    .iter_mut()
                    .chain(own.orders.iter_mut().flat_map(WaypointEntry::cells_mut))
                    .chain(mission)
                    .collect()
            }
            Entry::Trigger(index) => {
                let TriggerEntry { from, to, and, or, orders, fire_mission, mission, .. } =
                    &mut self.triggers[index];
                let more = and.iter_mut().chain(or).flat_map(|other| [&mut other.from, &mut other.to]);
                let corners = [from, to].into_iter().chain(more).flatten();
                let targets = fire_mission
                    .iter_mut()
                    .flat_map(FireMissionEntry::cells_mut)
                    .chain(mission.iter_mut().flat_map(MissionEntry::cells_mut));
                corners.chain(orders.iter_mut().flat_map(WaypointEntry::cells_mut)).chain(targets).collect()
            }
            Entry::Zone(index) => {
                let zone = &mut self.zones[index];
                vec![&mut zone.from, &mut zone.to]
            }
            Entry::Obstacle(index) => {
                let belt = &mut self.obstacles[index];
                vec![&mut belt.from, &mut belt.to]
            }
            Entry::FireMission(index) => self.fire_plan[index].cells_mut(),
            Entry::Objective(index) => vec![&mut self.objectives[index].at],
            Entry::Demolition(index) => vec![&mut self.demolitions[index].at],
            Entry::Intelligence(index) => self.intelligence[index].at.iter_mut().collect(),
            Entry::Place(index) => vec![&mut self.places[index].at],
            Entry::Support(_) | Entry::Unit(_) | Entry::Weapon(_) | Entry::Template(_) | Entry::Nation(_) => {
                Vec::new()
            }
        }
    }

    /// Moves a part of an entry as far as it can go that way without leaving the map.
    pub fn shift(&mut self, entry: Entry, part: EntryPart, east: i32, south: i32, map: &Map) {
        let cells = self.cells_mut(entry, part);
        let Some(Area { from, to }) = Area::round(cells.iter().map(|cell| **cell)) else { return };
        let held = |step: i32, least: u16, most: u16, size: u16| {
            step.min(i32::from(size) - 1 - i32::from(most)).max(-i32::from(least))
        };
        let (east, south) = (held(east, from.x, to.x, map.width()), held(south, from.y, to.y, map.height()));
        cells.into_iter().for_each(|cell| *cell = map.offset(*cell, east, south).unwrap_or(*cell));
    }
}
