//! Checks every id, cell and figure in a value that came from a file.
//!
//! It walks the value as a serde serialiser does, so a field that is stored cannot be left
//! unchecked. Ids, cells and points make themselves known by the names of their newtypes.

use std::fmt;
use std::ops::Range;

use model::{ForceId, FormationId, ObjectiveId, Setting, SideId, SupportId, Tick, TypeId, UnitId, WeaponId};
use scenario::Scenario;
use serde::Serialize;
use serde::ser::{self, Serializer};
use terrain::{Cell, MAX_STRAY, Point};

use super::Fault;

/// What a value may refer to.
pub struct Bounds {
    ids: [Limit; 6],
    map: [usize; 2],
    /// How many the first side, the second and the observer know of.
    pub objectives: [usize; 3],
    pub end: Tick,
}

/// What a number is, and the ranges in which it may be.
type Limit = (&'static str, [Range<usize>; 3]);

fn below(what: &'static str, count: usize) -> Limit {
    (what, [0..count, 0..0, 0..0])
}

/// Of one side.
#[derive(Clone, Copy, Default)]
pub struct ForceCounts {
    pub units: usize,
    pub formations: usize,
    pub support: usize,
}

impl ForceCounts {
    pub fn of(scenario: &Scenario, side: SideId) -> ForceCounts {
        let formations = scenario.formations.of(side);
        let units = formations.iter().map(|formation| formation.units.len()).sum();
        ForceCounts { units, formations: formations.len(), support: scenario.support.of(side).len() }
    }
}

impl Bounds {
    pub fn of(scenario: &Scenario) -> Bounds {
        Bounds::of_setting(&scenario.setting, SideId::BOTH.map(|side| ForceCounts::of(scenario, side)))
    }

    pub fn of_setting(setting: &Setting, forces: [ForceCounts; 2]) -> Bounds {
        let from = |first: u16, count: usize| usize::from(first)..usize::from(first) + count;
        let each_sides = |count: fn(ForceCounts) -> usize| {
            let [first, second] = SideId::BOTH.map(|side| from(UnitId::new(side, 0).0, count(forces[side])));
            [first, second, 0..0]
        };
        let count = |known_to| setting.objectives.iter().filter(|it| it.known_to == known_to).count();
        let groups = [Some(SideId::First), Some(SideId::Second), None];
        let ids = [
            (UnitId::SERDE_NAME, each_sides(|it| it.units)),
            (FormationId::SERDE_NAME, each_sides(|it| it.formations)),
            (SupportId::SERDE_NAME, each_sides(|it| it.support)),
            (ObjectiveId::SERDE_NAME, groups.map(|it| from(ObjectiveId::new(it, 0).0, count(it)))),
            below(TypeId::SERDE_NAME, setting.rules.units.len()),
            below(WeaponId::SERDE_NAME, setting.rules.weapons.len()),
        ];
        let objectives = groups.map(|it| it.map_or(setting.objectives.len(), |_| count(it) + count(None)));
        let map = [setting.map.width().into(), setting.map.height().into()];
        Bounds { ids, map, objectives, end: setting.end() }
    }

    pub fn audit(&self, value: &impl Serialize) -> Result<(), Fault> {
        self.audit_within(value, usize::MAX)
    }

    /// It must also have no more than so many fields, items and bytes of text.
    pub fn audit_within(&self, value: &impl Serialize, room: usize) -> Result<(), Fault> {
        value
            .serialize(&mut Auditor { bounds: self, limits: Vec::new(), room, is_finite: false })
            .map_err(Fault::damaged)
    }

    pub(crate) fn audit_finite(&self, value: &impl Serialize) -> Result<(), Fault> {
        let mut auditor = Auditor { bounds: self, limits: Vec::new(), room: usize::MAX, is_finite: true };
        value.serialize(&mut auditor).map_err(Fault::damaged)
    }
}

struct Auditor<'a> {
    bounds: &'a Bounds,
    /// For the numbers about to be met, last first.
    limits: Vec<Limit>,
    room: usize,
    /// A running battle uses infinity for “never”, but its setting has no use for it.
    is_finite: bool,
}

impl Auditor<'_> {
    fn take_room(&mut self, size: usize) -> Checked {
        self.room = self.room.checked_sub(size).ok_or_else(|| OutOfBounds("it is too large".into()))?;
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct OutOfBounds(String);

impl ser::Error for OutOfBounds {
    fn custom<T: fmt::Display>(message: T) -> Self {
        OutOfBounds(message.to_string())
    }
}

type Checked = Result<(), OutOfBounds>;

/// Methods for values that cannot be wrong.
macro_rules! accept {
    ($($method:ident($($argument:ty),*))*) => {
        $(fn $method(self, $(_: $argument),*) -> Checked {
            Ok(())
        })*
    };
}

/// Methods that open a list or a struct.
macro_rules! enter {
    ($($method:ident($($argument:ty),*) $kind:ident)*) => {
        $(type $kind = Self;
        fn $method(self, $(_: $argument),*) -> Result<Self, OutOfBounds> {
            Ok(self)
        })*
    };
}

impl Serializer for &mut Auditor<'_> {
    type Ok = ();
    type Error = OutOfBounds;

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, name: &'static str, value: &T) -> Checked {
        let ([width, height], stray) = (self.bounds.map, usize::from(MAX_STRAY));
        match name {
            Cell::SERDE_NAME => self.limits.extend([below("row", height), below("column", width)]),
            Point::SERDE_NAME => self.limits.extend([below("y", height + stray), below("x", width + stray)]),
            _ => self.limits.extend(self.bounds.ids.iter().find(|(id, _)| *id == name).cloned()),
        }
        value.serialize(self)
    }

    fn serialize_u16(self, number: u16) -> Checked {
        match self.limits.pop() {
            Some((what, ranges)) if !ranges.iter().any(|range| range.contains(&number.into())) => {
                Err(OutOfBounds(format!("it refers to {what} {number}, which is not there")))
            }
            _ => Ok(()),
        }
    }

    fn serialize_str(self, text: &str) -> Checked {
        self.take_room(text.len())
    }

    fn serialize_f32(self, figure: f32) -> Checked {
        self.serialize_f64(figure.into())
    }

    fn serialize_f64(self, figure: f64) -> Checked {
        match self.limits.pop() {
            _ if figure.is_nan() => Err(OutOfBounds("a figure is not a number".into())),
            _ if figure.is_infinite() && self.is_finite => Err(OutOfBounds("a figure is infinite".into())),
            Some((axis, [within, ..])) if figure.abs() > within.end as f64 => {
                Err(OutOfBounds(format!("it has a place at {axis} = {figure:e}")))
            }
            _ => Ok(()),
        }
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Checked {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized + Serialize>(
        self,
        _: &str,
        _: u32,
        _: &str,
        value: &T,
    ) -> Checked {
        value.serialize(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    accept! {
        serialize_bool(bool) serialize_char(char) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u32(u32) serialize_u64(u64)
        serialize_none() serialize_unit() serialize_unit_struct(&str) serialize_unit_variant(&str, u32, &str)
    }

    enter! {
        serialize_seq(Option<usize>) SerializeSeq
        serialize_map(Option<usize>) SerializeMap
        serialize_tuple(usize) SerializeTuple
        serialize_struct(&str, usize) SerializeStruct
        serialize_tuple_struct(&str, usize) SerializeTupleStruct
        serialize_tuple_variant(&str, u32, &str, usize) SerializeTupleVariant
        serialize_struct_variant(&str, u32, &str, usize) SerializeStructVariant
    }
}

/// The members of lists and structs are audited one by one.
macro_rules! members {
    ($($kind:ident { $($method:ident($($name:ty)?))* })*) => {
        $(impl ser::$kind for &mut Auditor<'_> {
            type Ok = ();
            type Error = OutOfBounds;

            $(fn $method<T: ?Sized + Serialize>(&mut self, $(_: $name,)? value: &T) -> Checked {
                self.take_room(1)?;
                value.serialize(&mut **self)
            })*

            accept! { end() }
        })*
    };
}

members! {
    SerializeSeq { serialize_element() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeTuple { serialize_element() }
    SerializeStruct { serialize_field(&str) }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeStructVariant { serialize_field(&str) }
}

#[cfg(test)]
mod tests {
    use sim::scene::Scene;

    use super::*;

    #[test]
    fn every_kind_of_id_and_place_is_held_to_its_bounds() {
        let scene = Scene::open(20, 10).platoon("a", "m1", [1, 1], "").platoon("r", "t72", [18, 8], "");
        let bounds = Bounds::of(&scene.scenario());
        assert!(
            bounds
                .audit(&(
                    UnitId(0),
                    FormationId::new(SideId::Second, 0),
                    Cell::new(19, 9),
                    Point::new(19.0, 9.0)
                ))
                .is_ok()
        );
        let beyond = [
            bounds.audit(&UnitId(1)),
            bounds.audit(&FormationId::new(SideId::Second, 1)),
            bounds.audit(&TypeId(999)),
            bounds.audit(&WeaponId(999)),
            bounds.audit(&ObjectiveId(0)),
            bounds.audit(&SupportId(0)),
            bounds.audit(&Cell::new(19, 10)),
            bounds.audit(&Point::new(1e6, 0.0)),
        ];
        assert_eq!(beyond.map(|audit| audit.is_err()), [true; 8]);
    }
}
