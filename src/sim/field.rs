//! The battlefield as the systems of a tick see it.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use serde::{Deserialize, Serialize};

use super::combat::Shots;
use super::command::Command;
use super::dice::{Dice, DiceKey, Purpose};
use super::ground::Ground;
use super::knowledge::Intelligence;
use super::log::Log;
use super::movement::{Marches, Planner};
use super::nearby::Nearby;
use super::score::Standing;
use super::stage::Stage;
use super::support::{Batteries, Clouds};
use super::unit::Units;
use crate::scenario::{FormationId, Procedures, Tick, UnitId};
use crate::terrain::Point;

#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clock(pub Tick);

/// Nearly every rule touches units, knowledge and the log, so the systems share one parameter and run
/// in one chain.
#[derive(SystemParam)]
pub struct Field<'w, 's> {
    stage: Res<'w, Stage>,
    clock: Res<'w, Clock>,
    pub units: Units<'w, 's>,
    pub nearby: ResMut<'w, Nearby>,
    pub ground: ResMut<'w, Ground>,
    pub knowledge: ResMut<'w, Intelligence>,
    pub command: ResMut<'w, Command>,
    pub marches: ResMut<'w, Marches>,
    pub planner: ResMut<'w, Planner>,
    pub shots: ResMut<'w, Shots>,
    pub batteries: ResMut<'w, Batteries>,
    pub clouds: ResMut<'w, Clouds>,
    pub standing: ResMut<'w, Standing>,
    pub log: ResMut<'w, Log>,
}

impl<'w> Field<'w, '_> {
    /// It outlives the borrow, so that rules can be read while the field is changed.
    #[inline]
    pub fn stage(&self) -> &'w Stage {
        Res::clone(&self.stage).into_inner()
    }

    #[inline]
    pub fn now(&self) -> Tick {
        self.clock.0
    }

    pub fn dice(&self, key: DiceKey, purpose: Purpose) -> Dice {
        Dice::new(self.stage.seed, self.now(), key, purpose)
    }

    pub fn procedures(&self, unit: UnitId) -> Procedures {
        self.command.platoon(self.stage.tag(unit).platoon).procedures
    }

    /// The middle of a formation's living units.
    pub fn centre(&self, formation: FormationId) -> Option<Point> {
        let bodies = self.stage.units_of(formation).map(|unit| self.units.body(unit));
        Point::mean(bodies.filter(|body| body.status.is_alive()).map(|body| body.at))
    }
}
