//! Checks every id, cell and figure in a value that came from a file.

use std::cell::RefCell;
use std::ops::Range;

use model::{ForceId, FormationId, ObjectiveId, Setting, SideId, SupportId, Tick, TypeId, UnitId, WeaponId};
use scenario::Scenario;
use serde::Serialize;
use terrain::{Cell, MAX_STRAY, Point};

use super::Fault;
use crate::walk::{Visitor, Walk};

/// What a value may refer to.
pub struct Bounds {
    ids: [Limit; 6],
    map: [usize; 2],
    /// How many cells off the map a place may be.
    stray: usize,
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
        // A commander plans by places on an objective's edge, and that may be far outside the map.
        let widest = setting.objectives.iter().map(|it| it.radius.cells() as u16).max().unwrap_or(0);
        let stray = usize::from(MAX_STRAY) + usize::from(widest);
        Bounds { ids, map, stray, objectives, end: setting.end() }
    }

    /// Returns its size in bytes, without the names of its fields.
    pub fn audit(&self, value: &impl Serialize) -> Result<usize, Fault> {
        Auditor { bounds: self, limits: RefCell::default(), is_finite: false }.walk(value)
    }

    /// A running battle uses infinity for “never”, but its setting has no use for it.
    pub(crate) fn audit_finite(&self, value: &impl Serialize) -> Result<usize, Fault> {
        Auditor { bounds: self, limits: RefCell::default(), is_finite: true }.walk(value)
    }
}

struct Auditor<'a> {
    bounds: &'a Bounds,
    /// For the numbers about to be met, last first.
    limits: RefCell<Vec<Limit>>,
    is_finite: bool,
}

impl Auditor<'_> {
    fn walk(self, value: &impl Serialize) -> Result<usize, Fault> {
        Ok(rmp_serde::to_vec(&Walk(value, &self)).map_err(Fault::damaged)?.len())
    }
}

impl Visitor for Auditor<'_> {
    fn enter(&self, name: &'static str) {
        let ([width, height], stray, mut limits) =
            (self.bounds.map, self.bounds.stray, self.limits.borrow_mut());
        match name {
            Cell::SERDE_NAME => limits.extend([below("row", height), below("column", width)]),
            Point::SERDE_NAME => limits.extend([below("y", height + stray), below("x", width + stray)]),
            _ => limits.extend(self.bounds.ids.iter().find(|(id, _)| *id == name).cloned()),
        }
    }

    fn number(&self, number: u16) -> Result<u16, String> {
        let limit = self.limits.borrow_mut().pop();
        let broken = limit.filter(|(_, ranges)| !ranges.iter().any(|it| it.contains(&number.into())));
        broken
            .map_or(Ok(number), |(what, _)| Err(format!("it refers to {what} {number}, which is not there")))
    }

    fn figure(&self, figure: f64) -> Result<(), String> {
        match self.limits.borrow_mut().pop() {
            _ if figure.is_nan() => Err("a figure is not a number".into()),
            _ if figure.is_infinite() && self.is_finite => Err("a figure is infinite".into()),
            Some((axis, [within, ..])) if figure.abs() > within.end as f64 => {
                Err(format!("it has a place at {axis} = {figure:e}"))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use sim::scene::Scene;

    use super::*;

    #[test]
    fn every_kind_of_id_and_place_is_held_to_its_bounds() {
        let scene = Scene::open(20, 10).platoon("a", "m1", [1, 1], "").platoon("r", "t72", [18, 8], "");
        let bounds = Bounds::of(&scene.scenario());
        let ids = (UnitId(0), FormationId::new(SideId::Second, 0));
        assert!(bounds.audit(&(ids, Cell::new(19, 9), Point::new(19.0, 9.0))).is_ok());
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
