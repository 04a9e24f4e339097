//! Where every unit stood at the start of the tick, indexed by place. It is rebuilt each tick and
//! never saved.

use bevy_ecs::prelude::*;

use super::field::Field;
use super::knowledge::signature;
use super::stage::Stage;
use crate::scenario::{SideId, UnitId};
use crate::terrain::{Map, Metres, Point};

#[derive(Clone, Copy, Default)]
pub struct Presence {
    pub at: Point,
    pub height: Metres,
    /// How far off it can be picked out, where a halted tank in the open is 1.
    pub signature: f32,
    pub firing: bool,
}

#[derive(Resource)]
pub struct Nearby {
    presences: Vec<Presence>,
    /// Blocks for questions about kilometres, and about the next vehicle.
    wide: [Blocks; 2],
    close: [Blocks; 2],
}

impl Nearby {
    pub fn new(stage: &Stage) -> Nearby {
        let blocks = |shift| SideId::BOTH.map(|_| Blocks::new(stage.map(), shift, stage.tags.len()));
        Nearby { presences: vec![Presence::default(); stage.tags.len()], wide: blocks(5), close: blocks(2) }
    }

    pub fn presence(&self, unit: UnitId) -> &Presence {
        &self.presences[unit.index()]
    }

    /// A side's units on the map within `range`, in an order that depends only on where they are.
    pub fn within(
        &self,
        side: SideId,
        centre: Point,
        range: Metres,
    ) -> impl Iterator<Item = (UnitId, &Presence)> {
        let reach = range.cells();
        let blocks = if reach <= 8.0 { &self.close[side] } else { &self.wide[side] };
        blocks.near(centre, reach).map(|unit| (unit, self.presence(unit))).filter(move |(_, presence)| {
            let step = presence.at - centre;
            step.dot(step) <= reach * reach
        })
    }
}

pub fn index_units(mut field: Field) {
    let (stage, now) = (field.stage(), field.now());
    let Nearby { presences, wide, close } = &mut *field.nearby;
    wide.iter_mut().chain(close.iter_mut()).for_each(Blocks::clear);
    for tag in &stage.tags {
        let unit = field.units.get(tag.id);
        if !unit.body.is_active() {
            // Nothing of an earlier tick may linger, since a loaded battle would not have it.
            presences[tag.id.index()] = Presence { at: unit.body.at, ..Presence::default() };
            continue;
        }
        let kind = &stage.rules()[tag.kind];
        let flash = unit.arms.last_shot.filter(|flash| now.since(flash.tick) <= 8);
        let at = unit.body.at;
        let plain = signature(kind, stage.map().figures(at.cell()), unit.body, unit.drive.task);
        presences[tag.id.index()] = Presence {
            at,
            height: unit.body.height(kind, stage.map()),
            signature: flash.map_or(plain, |flash| flash.signature.max(plain * 1.3)),
            firing: flash.is_some(),
        };
        wide[tag.side].insert(tag.id, at);
        close[tag.side].insert(tag.id, at);
    }
}

const NOBODY: u16 = u16::MAX;

/// Square blocks of cells, each with a linked list of its units.
struct Blocks {
    shift: u32,
    columns: usize,
    rows: usize,
    first: Vec<u16>,
    next: Vec<u16>,
    occupied: Vec<usize>,
}

impl Blocks {
    fn new(map: &Map, shift: u32, units: usize) -> Blocks {
        let (columns, rows) = (usize::from(map.width() >> shift) + 1, usize::from(map.height() >> shift) + 1);
        Blocks {
            shift,
            columns,
            rows,
            first: vec![NOBODY; columns * rows],
            next: vec![NOBODY; units],
            occupied: Vec::new(),
        }
    }

    fn clear(&mut self) {
        self.occupied.drain(..).for_each(|block| self.first[block] = NOBODY);
    }

    fn insert(&mut self, unit: UnitId, at: Point) {
        let block = (at.y as usize >> self.shift) * self.columns + (at.x as usize >> self.shift);
        self.next[unit.index()] = std::mem::replace(&mut self.first[block], unit.0);
        self.occupied.push(block);
    }

    fn near(&self, centre: Point, reach: f32) -> impl Iterator<Item = UnitId> {
        let block = |at: f32, count: usize| (at as usize >> self.shift).min(count - 1);
        let (west, east) = (block(centre.x - reach, self.columns), block(centre.x + reach, self.columns));
        let rows = block(centre.y - reach, self.rows)..block(centre.y + reach, self.rows) + 1;
        let firsts =
            rows.flat_map(move |row| &self.first[row * self.columns + west..=row * self.columns + east]);
        let some = |unit: u16| (unit != NOBODY).then_some(UnitId(unit));
        firsts.filter(|first| **first != NOBODY).flat_map(move |first| {
            std::iter::successors(some(*first), move |unit| some(self.next[unit.index()]))
        })
    }
}
