//! The components of a unit, and access to them by stable id.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use serde::{Deserialize, Serialize};

use super::Status;
use super::dice::DiceKey;
use super::movement::Drive;
use crate::scenario::{FormationId, SideId, Tick, TypeId, UnitId, UnitType};
use crate::terrain::{Bearing, Map, Metres, Point};

/// Who a unit is. It never changes.
#[derive(Clone, Copy)]
pub struct Tag {
    pub id: UnitId,
    pub side: SideId,
    pub platoon: FormationId,
    pub kind: TypeId,
    pub key: DiceKey,
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Body {
    pub status: Status,
    pub at: Point,
    pub heading: Bearing,
    pub turret: Bearing,
    /// Metres a second; below zero in reverse.
    pub speed: f32,
    /// 0 to 1. Moving off leaves the position behind.
    pub dug_in: f32,
}

impl Body {
    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    pub fn is_moving(&self) -> bool {
        self.speed.abs() > 0.1
    }

    /// Of its eyes and its top. A helicopter hugs the ground or the treetops on the move, and rises
    /// to look when it stops.
    pub fn height(&self, kind: &UnitType, map: &Map) -> Metres {
        if !kind.flies() {
            return kind.height;
        }
        let clearance = if self.is_moving() { 3.0 } else { 20.0 };
        Metres(map.figures(self.at.cell()).height.0 + clearance + kind.height.0)
    }
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Condition {
    pub men: u8,
    pub immobilised: bool,
    pub disarmed: bool,
    pub morale: f32,
    pub suppression: f32,
    pub routing: bool,
    pub shot_at: Option<Incoming>,
    /// It does not look after itself again before this.
    pub reacts_at: Tick,
}

impl Condition {
    pub fn is_pinned(&self) -> bool {
        self.suppression > 0.7
    }

    /// The fire that it has been under in the last `seconds`.
    pub fn under_fire(&self, now: Tick, seconds: u32) -> Option<Incoming> {
        self.shot_at.filter(|incoming| now.since(incoming.tick) <= seconds)
    }
}

/// What a unit can tell of a shot at it, whether or not it sees the firer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Incoming {
    pub tick: Tick,
    pub from: Bearing,
    /// The weapon could have destroyed it.
    pub deadly: bool,
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Arms {
    /// For each mounting.
    pub rounds: Vec<u16>,
    pub smoke: u8,
    pub ready_at: Tick,
    pub aim: Option<Aim>,
    pub last_shot: Option<Flash>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Aim {
    pub target: UnitId,
    /// It has fired at this target already, and has the range.
    pub ranged: bool,
    /// The shot is good enough to halt for.
    pub worth_halting: bool,
}

/// How a shot gives its firer away.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Flash {
    pub tick: Tick,
    pub signature: f32,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Eyes {
    /// The enemies that it sees itself, in the order in which it found them.
    pub seen: Vec<UnitId>,
}

/// A whole unit, as it is spawned and saved.
#[derive(Bundle, Clone, Serialize, Deserialize)]
pub struct Unit {
    pub body: Body,
    pub condition: Condition,
    pub arms: Arms,
    pub eyes: Eyes,
    pub drive: Drive,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Parts {
    pub body: &'static mut Body,
    pub condition: &'static mut Condition,
    pub arms: &'static mut Arms,
    pub eyes: &'static mut Eyes,
    pub drive: &'static mut Drive,
}

/// A unit to read.
#[derive(Clone, Copy)]
pub struct UnitRef<'a> {
    pub body: &'a Body,
    pub condition: &'a Condition,
    pub arms: &'a Arms,
    pub eyes: &'a Eyes,
    pub drive: &'a Drive,
}

impl<'a> From<PartsReadOnlyItem<'a, '_>> for UnitRef<'a> {
    #[inline]
    fn from(PartsReadOnlyItem { body, condition, arms, eyes, drive }: PartsReadOnlyItem<'a, '_>) -> Self {
        UnitRef { body, condition, arms, eyes, drive }
    }
}

pub type UnitMut<'a, 's> = PartsItem<'a, 's>;

/// Each unit's entity, by id. Units are never despawned, and entities are never saved or compared.
#[derive(Resource)]
pub struct Roster(pub Vec<Entity>);

#[derive(SystemParam)]
pub struct Units<'w, 's> {
    roster: Res<'w, Roster>,
    query: Query<'w, 's, Parts>,
}

impl<'s> Units<'_, 's> {
    #[inline]
    pub fn get(&self, id: UnitId) -> UnitRef<'_> {
        self.query.get(self.roster.0[id.index()]).expect("units are never despawned").into()
    }

    #[inline]
    pub fn get_mut(&mut self, id: UnitId) -> UnitMut<'_, 's> {
        self.query.get_mut(self.roster.0[id.index()]).expect("units are never despawned")
    }

    #[inline]
    pub fn body(&self, id: UnitId) -> Body {
        *self.get(id).body
    }
}
