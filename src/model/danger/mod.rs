//! One side's picture of danger. Routes, the threat overlay, retreats and the commander all read it.
//!
//! It follows from the side's situation alone, in three steps:
//!
//! - A *threat* is a place where some of the enemy are or may be: from contacts, and from *suspicions*.
//! - A *field* has the losses that one type of unit can expect in a second on each cell, from all threats.
//! - An *exposure* is what becomes of one *party* on one route, line of sight by line of sight.
//!
//! Smoke and shells are *maskings*. They pass, so they count only for ground that can be reached while they last.

mod cache;
mod exposure;
mod field;
mod firepower;
mod masking;
mod party;
mod suspicion;
mod threat;

use std::sync::Arc;

use nav::{Danger, Detour, NavMap};
use terrain::{Cell, Metres, nearest_between};

pub use cache::DangerCache;
pub use exposure::{Exposure, SeenStretch};
pub use field::DangerField;
pub use masking::Masking;
pub use party::Party;
pub use suspicion::{MAX_MARKS, Post, Suspicion, likely_posts};
pub use threat::{Stance, Threat, ThreatSource, WHOLE_UNIT};

use crate::{Contact, Setting, Tick, TypeId};

/// A field takes every shot for one at a flank, by a crew that has found its target. So a way is hopeless only once
/// the field has this many losses on it for each unit.
const HOPELESS: f32 = 3.0;

/// A snapshot, which is cheap to make and to clone. What its threats can see is worked out when something asks.
#[derive(Clone)]
pub struct DangerPicture {
    setting: Arc<Setting>,
    now: Tick,
    /// Sorted, so that nothing depends on the order in which they were learnt.
    threats: Arc<[Threat]>,
    maskings: Arc<[Masking]>,
    cache: DangerCache,
}

impl DangerPicture {
    pub fn new<'a>(
        setting: Arc<Setting>,
        now: Tick,
        contacts: impl Iterator<Item = &'a Contact>,
        suspicions: &[Suspicion],
        maskings: &[Masking],
        cache: DangerCache,
    ) -> DangerPicture {
        let threats = threat::all(&setting, now, contacts, suspicions).into();
        DangerPicture { setting, now, threats, maskings: maskings.into(), cache }
    }

    pub fn threats(&self) -> &[Threat] {
        &self.threats
    }

    /// The danger to a type of unit, without smoke or shells.
    pub fn field(&self, kind: TypeId) -> Arc<DangerField> {
        self.cache.field(&self.setting, self.now, &self.threats, kind)
    }

    /// The same as it is this second, under whatever smoke and shells there are.
    pub fn field_now(&self, kind: TypeId) -> DangerField {
        let everywhere = Metres::from_cells(2.0 * f32::from(terrain::MAX_MAP_SIDE));
        self.field(kind).masked(
            &self.setting,
            Cell::default(),
            self.maskings.iter().map(|it| (it, everywhere)).collect(),
        )
    }

    /// `nav` with the danger on it for a party that sets out from one cell for another, `seconds` from now.
    pub fn chart(&self, nav: &NavMap, party: &Party, [from, to]: [Cell; 2], seconds: f32) -> NavMap {
        if self.threats.is_empty() {
            return nav.clone();
        }
        let figures = &self.setting.figures.danger;
        let reached = |masking: &Masking| {
            Metres((masking.until.since(self.now) as f32 - seconds) * party.speed(&self.setting.map))
        };
        let field = self.field(party.lead).masked_ahead(&self.setting, &self.maskings, from, reached);
        let is_near = |threat: &Threat| {
            let at = threat.at.centre();
            nearest_between(from.centre(), to.centre(), at).distance(at).0 <= figures.nearby
        };
        let detour = Detour {
            times: figures.detour_times,
            more: Metres(figures.detour_more),
            at_need: Metres(figures.detour_at_need),
            bearable: Metres(
                HOPELESS * party.units as f32 * figures.unit_worth * party.speed(&self.setting.map),
            ),
        };
        nav.with_danger(Danger {
            is_near: self.threats.iter().any(is_near),
            ..field.priced(figures.unit_worth, detour)
        })
    }
}
