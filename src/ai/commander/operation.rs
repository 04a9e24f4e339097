//! The fight for one place by one group of platoons.

use std::collections::BTreeMap;

use model::plan::Duty;
use model::{FormationId, Tick};
use serde::{Deserialize, Serialize};
use terrain::{Metres, Point};

use super::force::Platoon;
use super::post::Post;
use super::survey::KeyTerrain;
use super::turn::Turn;

/// An enemy this near a place's edge is defending it.
pub const OUTSKIRTS: Metres = Metres(300.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// Stopped short of it, with guns on its defenders or on the enemy's way in.
    Overwatch,
    /// Moving into positions there, or holding them.
    Defend,
    /// Massing in dead ground.
    Assemble,
    /// The fire support moves up and opens fire, and the rest wait.
    Soften,
    Assault,
    /// The attack has failed, and what is left of it keeps out of harm.
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    pub place: KeyTerrain,
    /// The formation that a player handed over for it, if that is how it began.
    pub handed: Option<FormationId>,
    pub members: Vec<FormationId>,
    pub phase: Phase,
    /// The plan is to watch the place, and not to attack it.
    pub contains: bool,
    pub since: Tick,
    pub(super) last_fighting: Tick,
    /// From the place towards where its attack comes from.
    pub axis: Point,
    pub posts: BTreeMap<FormationId, Post>,
}

impl Operation {
    pub fn new(place: KeyTerrain, now: Tick) -> Operation {
        let axis = -place.front();
        Operation {
            place,
            handed: None,
            contains: false,
            members: Vec::new(),
            phase: Phase::Overwatch,
            since: now,
            last_fighting: now,
            axis,
            posts: BTreeMap::new(),
        }
    }

    pub fn platoons<'a>(&self, turn: &Turn<'a>) -> Vec<&'a Platoon> {
        self.members.iter().filter_map(|id| turn.platoon(*id)).collect()
    }

    pub fn set_members(&mut self, members: Vec<FormationId>) {
        self.posts.retain(|id, _| members.contains(id));
        self.members = members;
    }

    /// Whether it opens the battle against a prepared position, which is first fired on from afar.
    pub fn probes(&self, turn: &Turn) -> bool {
        let opening = self.phase == Phase::Overwatch && self.since == Tick(0) && self.handed.is_none();
        opening && turn.weights().probing > 0.0 && turn.started_with(&self.place) == Some(turn.side.enemy())
    }

    /// Goes straight in, ready to fight.
    pub fn advance_from(&mut self, from: Point, now: Tick) {
        self.axis = (from - self.place.centre()).direction();
        self.enter(Phase::Assault, now);
    }

    pub(super) fn enter(&mut self, phase: Phase, now: Tick) {
        (self.phase, self.since) = (phase, now);
        match phase {
            Phase::Overwatch | Phase::Defend | Phase::Assemble | Phase::Withdrawn => self.posts.clear(),
            Phase::Soften => {}
            Phase::Assault => self.posts.retain(|_, post| post.duty == Duty::SupportByFire),
        }
    }
}
