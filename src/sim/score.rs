//! Objectives, the score and the end.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::stage::Stage;
use super::{Ending, Event, Identity, Loss, Outcome, Silhouette, Status, Tally, Wreck};
use crate::scenario::{Arrival, Objective, ObjectiveId, Setting, SideId, UnitId};

/// Seconds between counts of who stands on each objective.
const COUNT_EVERY: u32 = 5;
/// What a side reckons a contact to be worth before it has identified it.
const GUESSED_COST: u32 = 30;

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Standing {
    pub holders: Vec<Option<SideId>>,
    pub losses: Vec<Loss>,
    /// For each trigger, whether it has fired.
    pub triggered: Vec<bool>,
    pub outcome: Option<Outcome>,
}

impl Standing {
    pub fn new(stage: &Stage) -> Standing {
        Standing {
            holders: stage.setting().objectives.iter().map(|objective| objective.held_by).collect(),
            losses: Vec::new(),
            triggered: vec![false; stage.scenario.triggers.len()],
            outcome: None,
        }
    }

    pub fn lost(&self, side: SideId) -> u32 {
        self.losses.iter().filter(|loss| loss.side == side).count() as u32
    }

    pub fn tallies(&self, stage: &Stage) -> [Tally; 2] {
        SideId::BOTH.map(|side| {
            let killed =
                self.losses.iter().filter(|loss| loss.side != side).map(|loss| stage.rules()[loss.kind].cost);
            Tally {
                units: stage.tags.iter().filter(|tag| tag.side == side).count() as u32,
                lost: self.lost(side),
                score: killed.fold(held(stage.setting(), &self.holders, side), u32::saturating_add),
            }
        })
    }
}

fn held(setting: &Setting, holders: &[Option<SideId>], side: SideId) -> u32 {
    let objectives = setting.objectives.iter().zip(holders).filter(|(_, holder)| **holder == Some(side));
    objectives.map(|(objective, _)| objective.points).fold(0, u32::saturating_add)
}

/// The scores as they look to someone who knows of these holders and wrecks.
pub fn estimate(setting: &Setting, holders: &[Option<SideId>], wrecks: &[Wreck]) -> [u32; 2] {
    SideId::BOTH.map(|side| {
        let killed =
            wrecks.iter().filter(|wreck| wreck.side != side).map(|wreck| setting.rules[wreck.kind].cost);
        killed.fold(held(setting, holders, side), u32::saturating_add)
    })
}

/// Hands each objective to the side with more on it: in truth, and as each side sees it.
pub fn reckon(field: Field) {
    if !field.now().0.is_multiple_of(COUNT_EVERY) {
        return;
    }
    for (id, objective) in (0..).map(ObjectiveId).zip(&field.stage().setting().objectives) {
        let strength = SideId::BOTH.map(|side| strength_on(&field, objective, side));
        if let Some(side) = change_hands(&mut field.standing.holders[id.index()], strength) {
            field.log.record(Event::ObjectiveTaken { objective: id, side });
        }
        for viewer in SideId::BOTH {
            let mut believed = strength;
            believed[viewer.enemy()] = sighted_on(&field, objective, viewer);
            if let Some(side) = change_hands(&mut field.knowledge[viewer].holders[id.index()], believed) {
                field.log.tell(viewer, Event::ObjectiveTaken { objective: id, side });
            }
        }
    }
}

fn change_hands(holder: &mut Option<SideId>, strength: [u64; 2]) -> Option<SideId> {
    let stronger = SideId::BOTH.into_iter().find(|side| strength[*side] > strength[side.enemy()])?;
    (holder.replace(stronger) != Some(stronger)).then_some(stronger)
}

fn strength_on(field: &Field, objective: &Objective, side: SideId) -> u64 {
    let stage = field.stage();
    let holds = |id: &UnitId| {
        let unit = field.units.get(*id);
        unit.body.is_active() && !unit.condition.routing && !stage.kind(*id).flies()
    };
    let inside = field.nearby.within(side, objective.at.centre(), objective.radius).map(|(unit, _)| unit);
    inside.filter(holds).map(|unit| u64::from(stage.kind(unit).cost.max(1))).sum()
}

fn sighted_on(field: &Field, objective: &Objective, viewer: SideId) -> u64 {
    let worth = |identity| match identity {
        Identity::Identified(kind) if !field.stage().rules()[kind].flies() => {
            field.stage().rules()[kind].cost.max(1)
        }
        Identity::Identified(_) | Identity::Classified(Silhouette::Helicopter) => 0,
        _ => GUESSED_COST,
    };
    let contacts = field.knowledge[viewer].tracks.values().map(|track| &track.contact);
    contacts
        .filter(|contact| contact.at.distance(objective.at.centre()) <= objective.radius)
        .map(|contact| u64::from(worth(contact.identity)))
        .sum()
}

pub fn decide(field: Field) {
    let stage = field.stage();
    let fights_on = |side: SideId| {
        stage.tags.iter().filter(|tag| tag.side == side).any(|tag| match field.units.body(tag.id).status {
            Status::Expected => match stage.formation(tag.platoon).arrival {
                Arrival::At(tick) => tick < stage.setting().end(),
                _ => true,
            },
            status => status.is_alive(),
        })
    };
    let ending = if !SideId::BOTH.into_iter().all(fights_on) {
        Ending::Destroyed
    } else if field.now() >= stage.setting().end() {
        Ending::TimeLimit
    } else {
        return;
    };
    let tallies = field.standing.tallies(stage);
    let winner = SideId::BOTH.into_iter().find(|side| tallies[*side].score > tallies[side.enemy()].score);
    field.standing.outcome = Some(Outcome { winner, ending });
}
