//! The components of a unit, and access to them by stable id.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use model::odds::{self, Posture};
use model::{BySide, FormationId, Role, Rows, Searchlight, SideId, Status, Tick, TypeId, UnitId, UnitType};
use serde::{Deserialize, Serialize};
use terrain::{Bearing, Map, Metres, Point};

use super::dice::DiceKey;
use super::movement::Drive;
use crate::scenario_index::ScenarioIndex;

/// Who a unit is. It never changes.
#[derive(Clone, Copy)]
pub struct UnitInfo {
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
    /// The one that is lit.
    #[serde(default)]
    pub searchlight: Searchlight,
}

impl Body {
    #[inline]
    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    #[inline]
    pub fn is_moving(&self) -> bool {
        self.posture().is_moving()
    }

    #[inline]
    pub fn posture(&self) -> Posture {
        Posture { speed: self.speed, dug_in: self.dug_in }
    }

    /// It has dug far enough to be safer where it is than on the move.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.dug_in > 0.3
    }

    /// Men in trenches, or a vehicle in a position that is deep enough to hide it. A scrape is not.
    #[inline]
    pub fn is_entrenched(&self, kind: &UnitType) -> bool {
        self.dug_in >= if kind.on_foot() { 0.5 } else { 1.0 }
    }

    /// Of its eyes and its top. A helicopter hugs the ground or the treetops on the move, and rises
    /// to look when it stops, unless it is only a transport.
    pub fn height(&self, kind: &UnitType, map: &Map) -> Metres {
        if !kind.flies() {
            return kind.height;
        }
        let looking = !self.is_moving() && kind.role != Role::TransportHelicopter;
        Metres(odds::flying_height(map.figures(self.at.cell()), looking).0 + kind.height.0)
    }
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct UnitCondition {
    pub men: u8,
    pub immobilised: bool,
    pub disarmed: bool,
    pub morale: f32,
    pub suppression: f32,
    pub routing: bool,
    pub shot_at: Option<Incoming>,
    /// It does not look after itself again before this.
    pub reacts_at: Tick,
    pub surprised_at: Option<Tick>,
    /// It is throwing off a missile's aim until then.
    #[serde(default)]
    pub dodges_until: Tick,
    #[serde(default)]
    pub readiness: Readiness,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Readiness {
    #[default]
    Ready,
    /// Its men are away from their weapons, and expect nothing.
    Resting,
    /// They have taken alarm, and will be ready then.
    Manning(Tick),
}

impl UnitCondition {
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.readiness == Readiness::Ready
    }

    #[inline]
    pub fn is_pinned(&self, index: &ScenarioIndex) -> bool {
        self.suppression > index.figures().morale.pinned_above
    }

    /// Not disarmed, routing or pinned.
    #[inline]
    pub fn can_serve_weapons(&self, index: &ScenarioIndex) -> bool {
        self.is_ready() && !self.disarmed && !self.routing && !self.is_pinned(index)
    }

    /// The share of its skill that its morale leaves it.
    #[inline]
    pub fn nerve(&self, index: &ScenarioIndex) -> f32 {
        1.0 - index.figures().morale.shaken * (1.0 - self.morale)
    }

    /// Whether an ambush still has it confused.
    #[inline]
    pub fn is_stunned(&self, index: &ScenarioIndex, id: UnitId, now: Tick) -> bool {
        self.surprised_at
            .is_some_and(|tick| (now.since(tick) as f32) < index.figures().surprise.seconds / index.skill(id))
    }

    /// The fire that it has been under in the last `seconds`.
    #[inline]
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
    #[serde(default)]
    pub kind: IncomingKind,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IncomingKind {
    #[default]
    Shot,
    /// One that has struck it.
    Hit,
    /// A missile that is still in flight.
    Launch,
    /// A shell or a mine, which comes from no direction that anyone can tell.
    Burst,
}

impl Incoming {
    #[inline]
    pub fn burst(tick: Tick, deadly: bool) -> Incoming {
        Incoming { tick, from: Bearing::default(), deadly, kind: IncomingKind::Burst }
    }

    /// Where it was aimed from, if it was aimed.
    #[inline]
    pub fn bearing(self) -> Option<Bearing> {
        (self.kind != IncomingKind::Burst).then_some(self.from)
    }
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Arms {
    /// For each mounting.
    pub rounds: Vec<u16>,
    pub smoke: u8,
    pub ready_at: Tick,
    pub aim: Option<Aim>,
    pub last_shot: Option<Flash>,
    /// Rounds fired since it last moved.
    #[serde(default)]
    pub fired_here: u8,
    /// When it last came up from turret down, and when its last shot lets it go down.
    #[serde(default)]
    pub up_since: Tick,
    #[serde(default)]
    pub up_until: Tick,
    /// It has given out all its supplies, or fired all its line charges.
    #[serde(default)]
    pub stores_spent: bool,
}

impl Arms {
    #[inline]
    pub fn fired_within(&self, now: Tick, seconds: u32) -> bool {
        self.last_shot.is_some_and(|flash| now.since(flash.tick) <= seconds)
    }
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
    pub condition: UnitCondition,
    pub arms: Arms,
    pub eyes: Eyes,
    pub drive: Drive,
}

/// A unit to read.
#[derive(Clone, Copy)]
pub struct UnitRef<'a> {
    pub body: &'a Body,
    pub condition: &'a UnitCondition,
    pub arms: &'a Arms,
    pub eyes: &'a Eyes,
    pub drive: &'a Drive,
}

/// A unit to change.
pub struct UnitMut<'a> {
    pub body: &'a mut Body,
    pub condition: &'a mut UnitCondition,
    pub arms: &'a mut Arms,
    pub eyes: &'a mut Eyes,
    pub drive: &'a mut Drive,
}

pub type UnitParts =
    (&'static mut Body, &'static mut UnitCondition, &'static mut Arms, &'static mut Eyes, &'static mut Drive);

/// The columns of the units' table. Units are spawned in the order of their ids and never despawned, so an
/// id gives a row. That is far quicker than a query for each entity. A component that only some units have must
/// be `#[component(storage = "SparseSet")]`, which leaves the rows where they are.
#[derive(Default)]
pub struct Units<'w> {
    rows: Rows,
    bodies: &'w mut [Body],
    conditions: &'w mut [UnitCondition],
    arms: &'w mut [Arms],
    eyes: &'w mut [Eyes],
    drives: &'w mut [Drive],
}

impl<'w> Units<'w> {
    pub fn of(query: Query<'w, '_, UnitParts>, index: &ScenarioIndex) -> Units<'w> {
        #[inline]
        fn column<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
            ContiguousMut::bypass_change_detection_split(column).0
        }
        let table = query.contiguous_iter_inner().expect("units are stored in a table").next();
        table.map_or_else(Units::default, |(bodies, conditions, arms, eyes, drives)| Units {
            rows: index.infos.rows,
            bodies: column(bodies),
            conditions: column(conditions),
            arms: column(arms),
            eyes: column(eyes),
            drives: column(drives),
        })
    }

    #[inline(always)]
    pub fn get(&self, id: UnitId) -> UnitRef<'_> {
        let row = self.rows.of(id);
        UnitRef {
            body: &self.bodies[row],
            condition: &self.conditions[row],
            arms: &self.arms[row],
            eyes: &self.eyes[row],
            drive: &self.drives[row],
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: UnitId) -> UnitMut<'_> {
        let row = self.rows.of(id);
        UnitMut {
            body: &mut self.bodies[row],
            condition: &mut self.conditions[row],
            arms: &mut self.arms[row],
            eyes: &mut self.eyes[row],
            drive: &mut self.drives[row],
        }
    }

    #[inline]
    pub fn body(&self, id: UnitId) -> Body {
        self.bodies[self.rows.of(id)]
    }
}

/// One component of every unit, for a system that needs no more of them.
pub struct Column<'w, T>(&'w [T], Rows);

impl<'w, T: Component> Column<'w, T> {
    #[inline]
    pub fn of(query: Query<'w, '_, &T>, index: &ScenarioIndex) -> Column<'w, T> {
        let table = query.contiguous_iter_inner().expect("units are stored in a table").next();
        Column(table.unwrap_or_default(), index.infos.rows)
    }
}

impl<T> std::ops::Index<UnitId> for Column<'_, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: UnitId) -> &T {
        &self.0[self.1.of(id)]
    }
}

/// The same to change, in the order of the units' ids.
pub fn column_mut<'w, T: Component<Mutability = Mutable>>(query: Query<'w, '_, &mut T>) -> &'w mut [T] {
    let table = query.contiguous_iter_inner().expect("units are stored in a table").next();
    table.map(|column| ContiguousMut::bypass_change_detection_split(column).0).unwrap_or_default()
}

/// Each unit's entity, for the components that only some have.
#[derive(Resource)]
pub struct UnitEntities(pub BySide<Entity>);

/// Reads every unit from outside the systems.
pub struct UnitQuery(QueryState<<UnitParts as QueryData>::ReadOnly>);

impl UnitQuery {
    pub fn spawn(world: &mut World, units: Vec<Unit>) -> UnitQuery {
        let spawned: Vec<Entity> = world.spawn_batch(units).collect();
        let mut rows = world.query_filtered::<Entity, With<Body>>();
        assert!(
            rows.iter(world).eq(spawned.iter().copied()),
            "a table keeps its rows in the order of spawning"
        );
        let rows = world.resource::<ScenarioIndex>().infos.rows;
        world.insert_resource(UnitEntities(BySide::new(rows, spawned)));
        UnitQuery(world.query())
    }

    /// In the order of their ids.
    pub fn units<'w>(&'w self, world: &'w World) -> impl Iterator<Item = UnitRef<'w>> {
        let rows = self.0.iter_manual(world);
        rows.map(|(body, condition, arms, eyes, drive)| UnitRef { body, condition, arms, eyes, drive })
    }
}
