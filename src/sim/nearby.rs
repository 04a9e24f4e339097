//! Where every unit stood at the start of the tick, indexed by place. It is rebuilt each tick and
//! never saved.

use bevy_ecs::prelude::*;

use super::dice::DiceKey;
use super::field::Field;
use super::knowledge::signature;
use super::stage::Stage;
use crate::scenario::{SideId, UnitId};
use crate::terrain::{Metres, Point};

/// The index cuts the map into east-west strips this many cells deep.
const STRIP: usize = 8;
/// Seconds for which a shot gives its firer away.
const FLASH_LASTS: u32 = 8;

/// All that an observer needs of a target, kept small because every look runs through hundreds.
#[derive(Clone, Copy, Default)]
pub struct Presence {
    pub at: Point,
    pub height: Metres,
    /// How far off it can be picked out, where a halted tank in the open is 1.
    pub signature: f32,
    pub key: DiceKey,
    pub firing: bool,
    /// By a flare.
    pub lit: bool,
    /// Its enemy has it in sight.
    pub reported: bool,
}

#[derive(Resource)]
pub struct Nearby {
    presences: Vec<Presence>,
    sides: [Strips; 2],
}

#[derive(Default)]
struct Strips {
    /// Strip by strip, and from west to east in each.
    units: Vec<(UnitId, Presence)>,
    /// Where each strip begins in `units`, and where the last one ends.
    starts: Vec<usize>,
}

impl Nearby {
    pub fn new(stage: &Stage) -> Nearby {
        let strips = usize::from(stage.map().height()).div_ceil(STRIP);
        Nearby {
            presences: vec![Presence::default(); stage.tags.len()],
            sides: SideId::BOTH.map(|_| Strips { units: Vec::new(), starts: vec![0; strips + 1] }),
        }
    }

    pub fn presence(&self, unit: UnitId) -> &Presence {
        &self.presences[unit.index()]
    }

    /// A side's units on the map within `range`, in an order that depends only on where they are.
    #[inline]
    pub fn within(
        &self,
        side: SideId,
        centre: Point,
        range: Metres,
    ) -> impl Iterator<Item = (UnitId, &Presence)> {
        let (Strips { units, starts }, reach) = (&self.sides[side], range.cells());
        let strip = |y: f32| (y as usize / STRIP).min(starts.len() - 2);
        let starts = &starts[strip(centre.y - reach)..strip(centre.y + reach) + 2];
        Within { units, starts, strip: &[], centre, reach }
    }
}

/// Written out by hand, because a chain of adaptors would take a twentieth of a whole battle's time.
struct Within<'a> {
    units: &'a [(UnitId, Presence)],
    /// The bounds of the strips still to come, and what is left of this one.
    starts: &'a [usize],
    strip: &'a [(UnitId, Presence)],
    centre: Point,
    reach: f32,
}

impl<'a> Iterator for Within<'a> {
    type Item = (UnitId, &'a Presence);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            while let [(id, presence), rest @ ..] = self.strip
                && presence.at.x <= self.centre.x + self.reach
            {
                self.strip = rest;
                let step = presence.at - self.centre;
                if step.dot(step) <= self.reach * self.reach {
                    return Some((*id, presence));
                }
            }
            let [start, end, ..] = *self.starts else { return None };
            let strip = &self.units[start..end];
            self.strip = &strip[strip.partition_point(|(_, unit)| unit.at.x < self.centre.x - self.reach)..];
            self.starts = &self.starts[1..];
        }
    }
}

pub fn index_units(field: Field) {
    let mut presences = std::mem::take(&mut field.nearby.presences);
    let mut order = [Vec::new(), Vec::new()];
    for tag in &field.stage().tags {
        let (presence, active) = presence(&field, tag.id);
        presences[tag.id.index()] = presence;
        if active {
            // The bits of a positive float sort as the float does.
            let strip = (presence.at.y as usize / STRIP) as u64;
            order[tag.side]
                .push(strip << 48 | u64::from(presence.at.x.to_bits()) << 16 | u64::from(tag.id.0));
        }
    }
    for side in SideId::BOTH {
        for (enemy, track) in &field.knowledge[side].tracks {
            presences[enemy.index()].reported = track.contact.in_sight;
        }
    }
    for (strips, mut order) in field.nearby.sides.iter_mut().zip(order) {
        order.sort_unstable();
        strips.units.clear();
        strips
            .units
            .extend(order.iter().map(|key| UnitId(*key as u16)).map(|id| (id, presences[id.index()])));
        for (strip, start) in (0..).zip(&mut strips.starts) {
            *start = order.partition_point(|key| key >> 48 < strip);
        }
    }
    field.nearby.presences = presences;
}

/// A unit's presence, and whether it is on the map by itself. One that is not gets a presence all the
/// same: nothing of an earlier tick may linger, since a loaded battle would not have it.
fn presence(field: &Field, id: UnitId) -> (Presence, bool) {
    let (stage, unit) = (field.stage(), field.units.get(id));
    let (at, key) = (unit.body.at, stage.tag(id).key);
    if !unit.body.is_active() {
        return (Presence { at, key, ..Presence::default() }, false);
    }
    let kind = stage.kind(id);
    let flash = unit.arms.last_shot.filter(|flash| field.now().since(flash.tick) <= FLASH_LASTS);
    let plain = signature(kind, stage.map().figures(at.cell()), unit.body, unit.drive.task);
    let presence = Presence {
        at,
        height: unit.body.height(kind, stage.map()),
        signature: flash.map_or(plain, |flash| flash.signature.max(plain * 1.3)),
        key,
        firing: flash.is_some(),
        lit: field.clouds.lights(at),
        reported: false,
    };
    (presence, true)
}
