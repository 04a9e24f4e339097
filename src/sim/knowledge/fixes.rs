//! Rough positions of enemies who have fired and have not been seen.

use bevy_ecs::prelude::*;
use model::{Battery, LocatedGuns, LocatedId, WeaponKind};
use serde::{Deserialize, Serialize};
use terrain::{Metres, Point};

use super::{Intelligence, Knowledge};
use crate::combat::Shots;
use crate::context::Clock;
use crate::dice::{Dice, Purpose};
use crate::scenario_index::ScenarioIndex;
use crate::unit::{Body, Column};

/// Guns that have moved less than this are taken for the same ones.
const SAME_PLACE: Metres = Metres(200.0);
/// Nobody places a shot better than this.
const LEAST_ERROR: f32 = 60.0;

/// Guns that a side has located. Only `located` is shown to it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Fix {
    pub battery: Battery,
    pub fired_from: Option<Point>,
    pub located: LocatedGuns,
}

impl Knowledge {
    pub fn fix(&self, id: LocatedId) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.located.id == id)
    }

    /// Numbers a new fix, or betters an old one of the same place with it. Says whether it is new.
    pub fn add_fix(&mut self, mut new: Fix) -> bool {
        let same = |fix: &&mut Fix| {
            fix.located.direct == new.located.direct
                && match fix.fired_from.zip(new.fired_from) {
                    Some((then, now)) => then.distance(now) <= SAME_PLACE,
                    None => fix.battery == new.battery,
                }
        };
        if let Some(Fix { located, .. }) = self.fixes.iter_mut().find(same) {
            let at = located.at.zip(new.located.at).map(|(old, new)| old.lerp(new, 0.5));
            *located = LocatedGuns {
                id: located.id,
                at,
                error: Metres((located.error.0 + new.located.error.0) / 2.0),
                ..new.located
            };
            return false;
        }
        self.fixes_numbered = self.fixes_numbered.wrapping_add(1);
        new.located.id = LocatedId(self.fixes_numbered);
        self.fixes.push(new);
        true
    }
}

/// Those at whom a shell or a missile arrives from an unseen firer may tell roughly where it came from.
pub fn locate_firers(
    index: Res<ScenarioIndex>,
    clock: Res<Clock>,
    shots: Res<Shots>,
    bodies: Query<&Body>,
    mut knowledge: ResMut<Intelligence>,
) {
    let (now, bodies, figures) = (clock.0, Column::of(bodies, &index), &index.figures().counter_battery);
    for shot in shots.0.iter().filter(|shot| {
        shot.lands <= now && matches!(index.rules()[shot.weapon].kind, WeaponKind::Gun | WeaponKind::Missile)
    }) {
        let (firer, target) = (index.info(shot.firer), &bodies[shot.target]);
        let knowledge = &mut knowledge[firer.side.enemy()];
        let mut dice = Dice::new(index.seed, now, firer.key, Purpose::Locate);
        let seen = knowledge.tracks.get(&shot.firer).is_some_and(|track| track.contact.in_sight);
        if seen || !target.is_active() || index.kind(shot.firer).flies() || !dice.chance(figures.by_flash) {
            continue;
        }
        let error = Metres((figures.flash_error * target.at.distance(shot.from).0).max(LEAST_ERROR));
        let at = Some(index.map().clamp(shot.from + dice.scatter(error)));
        let located = LocatedGuns { id: LocatedId(0), at, error, heard: now, direct: true };
        knowledge.add_fix(Fix {
            battery: Battery::OnMap(firer.platoon),
            fired_from: Some(shot.from),
            located,
        });
    }
}
