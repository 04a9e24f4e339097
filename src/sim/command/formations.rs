//! What each formation has been told, and how it stands.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use model::plan::Mission;
use model::{BySide, Drawing, FireArc, FormationId, MAX_DRAWINGS, Procedures, Refusal, SideId, Tick};
use scenario::Formation;
use serde::{Deserialize, Serialize};
use terrain::{Bearing, Cell};

use super::checks::require;
use super::deployment::Preparations;
use crate::scenario_index::ScenarioIndex;

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Formations {
    /// One for each formation, companies too.
    pub states: BySide<FormationState>,
    pub preparations: [Preparations; 2],
    /// For each platoon that has one.
    #[serde(default)]
    pub missions: BTreeMap<FormationId, Arc<Mission>>,
    /// The platoons that have been put under another company or battalion.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attached: BTreeMap<FormationId, FormationId>,
    #[serde(default, skip_serializing_if = "are_none")]
    pub drawings: [Arc<Vec<Drawing>>; 2],
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct FormationState {
    pub procedures: Procedures,
    pub arrived: bool,
    /// It has withdrawn for its losses once, and now stays where it is told.
    pub withdrawn: bool,
    pub withdrew_at: Option<Tick>,
    /// It has lost a unit, and has yet to think about that.
    #[serde(default)]
    pub has_fresh_loss: bool,
    /// When it last moved out from under shells, and last said that it was backing off.
    pub left_shells_at: Option<Tick>,
    pub backed_off_at: Option<Tick>,
    /// Its loss when it last broke, and until when it takes no orders to move.
    pub broke_at: Option<f32>,
    pub broken_until: Option<Tick>,
    pub arc: Option<FireArc>,
    /// Where it was put on the map, and which way it faced.
    pub start: Option<(Cell, Bearing)>,
    #[serde(default)]
    pub low_ammunition: bool,
    /// A trigger has handed it to its side's AI.
    #[serde(default)]
    pub released: bool,
}

impl Formations {
    pub fn new(index: &ScenarioIndex) -> Formations {
        let state =
            |formation: &Formation| FormationState { procedures: formation.procedures, ..Default::default() };
        let mut formations = Formations {
            missions: BTreeMap::new(),
            attached: BTreeMap::new(),
            drawings: index.setting().sides.each_ref().map(|side| Arc::new(side.drawings.clone())),
            states: index.scenario.formations.map(state),
            preparations: SideId::BOTH.map(|side| Preparations {
                demolitions: index
                    .scenario
                    .demolitions
                    .iter()
                    .copied()
                    .filter(|it| it.side == side)
                    .collect(),
                ..Preparations::default()
            }),
        };
        index.scenario.missions.iter().for_each(|mission| formations.give(index, mission.clone()));
        formations
    }

    pub fn give(&mut self, index: &ScenarioIndex, mission: Mission) {
        let mission = Arc::new(mission);
        let platoons = mission.formations.iter().flat_map(|formation| index.platoons(*formation));
        self.missions.extend(platoons.map(|platoon| (*platoon, mission.clone())));
    }

    /// The index has yet to be regrouped.
    pub fn attach(
        &mut self,
        index: &ScenarioIndex,
        platoon: FormationId,
        parent: FormationId,
    ) -> Result<(), Refusal> {
        require(self.get(platoon).arrived && self.get(parent).arrived, Refusal::CannotAttach)?;
        let is_left_empty = |old: FormationId| old != parent && index.platoons(old) == [platoon];
        require(!index.parent(platoon).is_some_and(is_left_empty), Refusal::LastPlatoon)?;
        let mut missions = index.platoons(parent).iter().map(|mate| self.missions.get(mate));
        let shared =
            missions.next().flatten().filter(|first| missions.all(|other| other == Some(first))).cloned();
        self.missions.remove(&platoon);
        self.missions.extend(shared.map(|mission| (platoon, mission)));
        self.attached.insert(platoon, parent);
        Ok(())
    }

    pub fn draw(&mut self, side: SideId, drawing: Drawing) -> Result<(), Refusal> {
        require(self.drawings[side].len() < MAX_DRAWINGS, Refusal::TooManyDrawings(MAX_DRAWINGS))?;
        Arc::make_mut(&mut self.drawings[side]).push(drawing);
        Ok(())
    }

    pub fn erase(&mut self, side: SideId, drawing: &Drawing) -> Result<(), Refusal> {
        let place =
            self.drawings[side].iter().rposition(|other| other == drawing).ok_or(Refusal::NotDrawn)?;
        Arc::make_mut(&mut self.drawings[side]).remove(place);
        Ok(())
    }

    pub fn take_back(&mut self, index: &ScenarioIndex, formation: FormationId) {
        index.platoons(formation).iter().for_each(|platoon| _ = self.missions.remove(platoon));
    }

    #[inline]
    pub fn get(&self, id: FormationId) -> &FormationState {
        &self.states[id]
    }

    #[inline]
    pub fn start_of(&self, index: &ScenarioIndex, id: FormationId) -> (Cell, Bearing) {
        self.get(id).start.unwrap_or((index.formation(id).at, index.formation(id).facing))
    }

    #[inline]
    pub fn get_mut(&mut self, id: FormationId) -> &mut FormationState {
        &mut self.states[id]
    }
}

fn are_none(drawings: &[Arc<Vec<Drawing>>; 2]) -> bool {
    drawings.iter().all(|side| side.is_empty())
}
