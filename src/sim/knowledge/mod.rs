//! What each side knows, and how it comes to know it.

mod contacts;
mod discovery;
mod fixes;
mod sensors;
mod sighting;
mod suspicions;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use bevy_ecs::prelude::*;
use model::{Contact, DangerCache, DangerPicture, Masking, ObjectiveId};
use serde::{Deserialize, Serialize};
use terrain::{Metres, Point};

pub use contacts::{Track, follow_contacts, forget};
pub use discovery::{UnseenChange, discover, reveal};
pub use fixes::{Fix, locate_firers};
pub use sensors::{Sensors, SensorsParam};
pub use sighting::{look, sees, sees_from_afar, signature, witness};
pub use suspicions::{Suspicions, review};

use model::{SideId, Tick, UnitId};
use nav::Mark;
use terrain::Cell;

use super::ground::Obstacles;
use super::scenario_index::ScenarioIndex;
use crate::score::{Earnings, Garrisons};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Knowledge {
    pub obstacles: Obstacles,
    /// Each contact, under the id of the unit that it really is.
    pub tracks: BTreeMap<UnitId, Track>,
    contacts_numbered: u32,
    #[serde(default)]
    pub suspicions: Suspicions,
    #[serde(default)]
    maskings: Vec<Masking>,
    #[serde(skip)]
    pub danger_cache: DangerCache,
    /// When a threat last appeared where there had been none.
    pub new_threat: Option<Tick>,
    /// Changes to the ground that the side has yet to see.
    pub unseen: Vec<UnseenChange>,
    /// Cells that it has found closed since its marches last checked their routes.
    pub closed: Vec<Cell>,
    pub holders: Vec<Option<SideId>>,
    #[serde(default)]
    pub contested: Vec<ObjectiveId>,
    #[serde(default)]
    pub garrisons: Garrisons,
    /// What it believes that each side has earned by holding objectives.
    #[serde(default)]
    pub earned: [Earnings; 2],
    #[serde(default)]
    pub fixes: Vec<Fix>,
    #[serde(default)]
    pub fixes_numbered: u16,
    /// Where it has lately seen or heard shells fall, and when.
    #[serde(default)]
    pub bursts: Vec<(Cell, Tick)>,
}

impl Knowledge {
    pub fn danger(&self, index: &ScenarioIndex, now: Tick) -> DangerPicture {
        let (setting, contacts) =
            (index.scenario.setting.clone(), self.tracks.values().map(|track| &track.contact));
        DangerPicture::new(
            setting,
            now,
            contacts,
            self.suspicions.shown(),
            &self.maskings,
            self.danger_cache.clone(),
        )
    }

    /// The contacts within `range` of a point.
    pub fn contacts_near(&self, at: Point, range: Metres) -> impl Iterator<Item = &Contact> {
        self.tracks
            .values()
            .map(|track| &track.contact)
            .filter(move |contact| contact.at.distance(at) <= range)
    }

    pub fn bursts_near(&self, at: Point, range: Metres) -> impl Iterator<Item = Point> {
        self.bursts.iter().map(|(cell, _)| cell.centre()).filter(move |burst| burst.distance(at) <= range)
    }

    /// One that falls beside another takes its place, which keeps the list short.
    pub fn note_burst(&mut self, at: Cell, now: Tick) {
        const SAME_PLACE: Metres = Metres(60.0);
        self.bursts.retain(|(other, _)| other.distance(at) > SAME_PLACE);
        self.bursts.push((at, now));
    }

    /// A mark that is news makes the side's marches check their routes.
    pub fn learn_mark(&mut self, cell: Cell, mark: Mark, present: bool) {
        if self.obstacles.set(cell, mark, present) && present {
            self.closed.push(cell);
        }
    }
}

#[derive(Resource, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Intelligence([Knowledge; 2]);

impl Intelligence {
    #[inline]
    pub fn new(index: &ScenarioIndex) -> Intelligence {
        let start = |side| {
            let holders: Vec<_> = index
                .setting()
                .objectives
                .iter()
                .map(|objective| objective.held_by.filter(|_| objective.is_known_to(side)))
                .collect();
            Knowledge { holders, ..Knowledge::default() }
        };
        Intelligence(SideId::BOTH.map(start))
    }

    #[inline]
    pub fn both(&self) -> &[Knowledge; 2] {
        &self.0
    }

    /// Rebuilds what a save leaves out.
    pub fn redraw(&mut self, index: &ScenarioIndex) {
        for (side, knowledge) in SideId::BOTH.into_iter().zip(&mut self.0) {
            let own = index.infos.iter().filter(|info| info.side == side).map(|info| info.kind);
            knowledge.danger_cache = DangerCache::new(index.rules(), own);
            knowledge.suspicions.show();
            knowledge.obstacles.redraw(index.setting());
            let nav = knowledge.obstacles.nav_mut();
            for cell in knowledge.tracks.values().filter_map(|track| track.closes) {
                nav.set_mark(cell, Mark::Enemy, true);
            }
        }
    }
}

impl Index<SideId> for Intelligence {
    type Output = Knowledge;
    #[inline]
    fn index(&self, side: SideId) -> &Knowledge {
        &self.0[side]
    }
}

impl IndexMut<SideId> for Intelligence {
    #[inline]
    fn index_mut(&mut self, side: SideId) -> &mut Knowledge {
        &mut self.0[side]
    }
}
