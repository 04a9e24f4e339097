//! Keyframes of one viewer's situation, and the changes that lead from each second to the next.

use std::sync::Arc;

use model::{
    Allowance, Attrition, BatteryView, Cloud, Contact, Demolition, Drawing, FormationView, LocatedGuns,
    MarchView, ObjectiveId, Outcome, SideId, Situation, Suspicion, Tick, UnitView, Viewer, Wreck,
};
use nav::Mark;
use serde::{Deserialize, Serialize};
use terrain::Cell;

use super::edit::{self, Edit};
use super::motion::{Crowd, Motion, Precision};
use crate::Fault;

#[derive(Clone, Default)]
pub struct Keyframe {
    precision: Precision,
    units: Crowd<UnitView>,
    /// Each unit's place in `marches`. It is kept apart because every march that ends shifts it.
    unit_marches: Vec<Option<u16>>,
    marches: Crowd<MarchView>,
    contacts: Crowd<Contact>,
    clouds: Crowd<Cloud>,
    formations: Vec<FormationView>,
    suspicions: Vec<Suspicion>,
    drawings: Vec<Drawing>,
    wrecks: Vec<Wreck>,
    marks: Vec<(Cell, Mark)>,
    batteries: Vec<BatteryView>,
    standing: SlowFigures,
}

/// The small things that seldom change.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SlowFigures {
    targets: Vec<Cell>,
    allowance: Allowance,
    holders: Vec<Option<SideId>>,
    contested: Vec<ObjectiveId>,
    attrition: [Option<Attrition>; 2],
    scores: [u32; 2],
    outcome: Option<Outcome>,
    located: Vec<LocatedGuns>,
    demolitions: Vec<Demolition>,
    truce: [bool; 2],
}

#[derive(Serialize, Deserialize)]
pub struct Frame {
    units: Motion<UnitView>,
    marches: Motion<MarchView>,
    contacts: Motion<Contact>,
    clouds: Motion<Cloud>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unit_marches: Option<Vec<Option<u16>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    formations: Edit<FormationView>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    suspicions: Edit<Suspicion>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    drawings: Edit<Drawing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wrecks: Edit<Wreck>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    marks: Edit<(Cell, Mark)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    batteries: Edit<BatteryView>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    standing: Option<SlowFigures>,
}

impl Keyframe {
    /// An empty one that rounds nothing.
    pub fn exact() -> Keyframe {
        Keyframe { precision: Precision::Exact, ..Keyframe::default() }
    }

    pub(super) fn units(&self) -> Vec<UnitView> {
        self.units.things(self.precision)
    }

    /// Becomes the situation, less its events, and says how.
    pub fn move_to(&mut self, mut now: Situation) -> Frame {
        let unit_marches = now.units.iter_mut().map(|unit| unit.march.take()).collect();
        let Situation { targets, allowance, holders, contested, attrition, .. } = now;
        let Situation { scores, outcome, located, demolitions, truce, .. } = now;
        Frame {
            units: self.units.move_to(now.units, self.precision),
            marches: self.marches.move_to(now.marches, self.precision),
            contacts: self.contacts.move_to(now.contacts, self.precision),
            clouds: self.clouds.move_to(now.clouds, self.precision),
            unit_marches: replace(&mut self.unit_marches, unit_marches),
            formations: update(&mut self.formations, &now.formations),
            suspicions: update(&mut self.suspicions, &now.suspicions),
            drawings: update(&mut self.drawings, &now.drawings),
            wrecks: update(&mut self.wrecks, &now.wrecks),
            marks: update(&mut self.marks, &now.marks),
            batteries: update(&mut self.batteries, &now.batteries),
            standing: replace(
                &mut self.standing,
                SlowFigures {
                    targets,
                    allowance,
                    holders,
                    contested,
                    attrition,
                    scores,
                    outcome,
                    located,
                    demolitions,
                    truce,
                },
            ),
        }
    }

    pub fn follow(&mut self, frame: &Frame) -> Result<(), Fault> {
        self.units.follow(&frame.units)?;
        self.marches.follow(&frame.marches)?;
        self.contacts.follow(&frame.contacts)?;
        self.clouds.follow(&frame.clouds)?;
        edit::apply(&frame.formations, &mut self.formations, Clone::clone)?;
        edit::apply(&frame.suspicions, &mut self.suspicions, Clone::clone)?;
        edit::apply(&frame.drawings, &mut self.drawings, Clone::clone)?;
        edit::apply(&frame.wrecks, &mut self.wrecks, Clone::clone)?;
        edit::apply(&frame.marks, &mut self.marks, Clone::clone)?;
        edit::apply(&frame.batteries, &mut self.batteries, Clone::clone)?;
        if let Some(unit_marches) = &frame.unit_marches {
            self.unit_marches.clone_from(unit_marches);
        }
        if let Some(standing) = &frame.standing {
            self.standing.clone_from(standing);
        }
        Ok(())
    }

    /// Whether its lists agree with each other, as those who read a situation take for granted.
    pub fn is_coherent(&self, objectives: usize) -> bool {
        let (units, marches) = (self.units.outlines(), self.marches.outlines().len());
        let is_known = |id| self.formations.binary_search_by_key(&id, |formation| formation.id).is_ok();
        units.chunk_by(|a, b| a.platoon == b.platoon).all(|platoon| is_known(platoon[0].platoon))
            && self.marches.outlines().iter().all(|march| is_known(march.formation))
            && self.formations.iter().filter_map(|formation| formation.parent).all(is_known)
            && units.is_sorted_by(|a, b| a.id < b.id && a.platoon <= b.platoon)
            && self.formations.is_sorted_by(|a, b| a.id < b.id)
            && self.unit_marches.len() == units.len()
            && self.unit_marches.iter().flatten().all(|march| usize::from(*march) < marches)
            && self.drawings.iter().all(|it| it.kind.points().contains(&it.points.len()))
            && self.standing.holders.len() == objectives
    }

    pub fn situation(&self, viewer: Viewer, tick: Tick) -> Situation {
        let mut units = self.units();
        units.iter_mut().zip(&self.unit_marches).for_each(|(unit, march)| unit.march = *march);
        let standing = self.standing.clone();
        let SlowFigures { targets, allowance, holders, contested, attrition, .. } = standing;
        let SlowFigures { scores, outcome, located, demolitions, truce, .. } = standing;
        Situation {
            viewer,
            tick,
            units,
            formations: self.formations.clone(),
            marches: self.marches.things(self.precision),
            contacts: self.contacts.things(self.precision),
            suspicions: Arc::new(self.suspicions.clone()),
            drawings: Arc::new(self.drawings.clone()),
            wrecks: Arc::new(self.wrecks.clone()),
            marks: Arc::new(self.marks.clone()),
            clouds: self.clouds.things(self.precision),
            batteries: self.batteries.clone(),
            targets,
            allowance,
            holders,
            contested,
            attrition,
            scores,
            events: Vec::new(),
            outcome,
            located,
            demolitions,
            truce,
        }
    }
}

fn update<T: Clone + PartialEq>(list: &mut Vec<T>, new: &[T]) -> Edit<T> {
    edit::between(list, new).inspect(|_| new.clone_into(list))
}

fn replace<T: Clone + PartialEq>(old: &mut T, new: T) -> Option<T> {
    (*old != new).then_some(new).inspect(|new| old.clone_from(new))
}
