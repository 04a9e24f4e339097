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
use super::unit::{Parts, Units};
use crate::scenario::{FormationId, Procedures, Tick, UnitId};
use crate::terrain::Point;

#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clock(pub Tick);

/// Nearly every rule touches units, knowledge and the log, so the systems share one parameter and run
/// in one chain.
#[derive(SystemParam)]
pub struct Access<'w, 's> {
    stage: Res<'w, Stage>,
    clock: Res<'w, Clock>,
    units: Query<'w, 's, Parts>,
    nearby: ResMut<'w, Nearby>,
    ground: ResMut<'w, Ground>,
    knowledge: ResMut<'w, Intelligence>,
    command: ResMut<'w, Command>,
    marches: ResMut<'w, Marches>,
    planner: ResMut<'w, Planner>,
    shots: ResMut<'w, Shots>,
    batteries: ResMut<'w, Batteries>,
    clouds: ResMut<'w, Clouds>,
    standing: ResMut<'w, Standing>,
    log: ResMut<'w, Log>,
}

/// [`Access`] as plain references, fetched once for a whole system.
pub struct Field<'w> {
    stage: &'w Stage,
    now: Tick,
    pub units: Units<'w>,
    pub nearby: &'w mut Nearby,
    pub ground: &'w mut Ground,
    pub knowledge: &'w mut Intelligence,
    pub command: &'w mut Command,
    pub marches: &'w mut Marches,
    pub planner: &'w mut Planner,
    pub shots: &'w mut Shots,
    pub batteries: &'w mut Batteries,
    pub clouds: &'w mut Clouds,
    pub standing: &'w mut Standing,
    pub log: &'w mut Log,
}

pub fn system(rule: fn(Field)) -> impl Fn(Access) {
    move |access| rule(Field::of(access))
}

impl<'w> Field<'w> {
    pub fn of(access: Access<'w, '_>) -> Field<'w> {
        Field {
            stage: access.stage.into_inner(),
            now: access.clock.0,
            units: Units::of(access.units),
            nearby: access.nearby.into_inner(),
            ground: access.ground.into_inner(),
            knowledge: access.knowledge.into_inner(),
            command: access.command.into_inner(),
            marches: access.marches.into_inner(),
            planner: access.planner.into_inner(),
            shots: access.shots.into_inner(),
            batteries: access.batteries.into_inner(),
            clouds: access.clouds.into_inner(),
            standing: access.standing.into_inner(),
            log: access.log.into_inner(),
        }
    }

    /// It outlives the borrow, so that rules can be read while the field is changed.
    #[inline]
    pub fn stage(&self) -> &'w Stage {
        self.stage
    }

    #[inline]
    pub fn now(&self) -> Tick {
        self.now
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
