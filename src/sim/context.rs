//! The bundles of system parameters that several rules share, each with the one before inside it.
//!
//! A rule takes the least that it needs: [`Troops`] to change units where they stand, [`Forces`] to start or stop
//! them, and [`Battlefield`] to destroy them or change the ground.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use model::{
    Battery, DangerPicture, Event, ForceId, FormationId, Procedures, Reaction, SideId, Tick, UnitId,
};
use serde::{Deserialize, Serialize};
use terrain::Point;

use crate::command::Formations;
use crate::dice::{Dice, DiceKey, Purpose};
use crate::ground::Ground;
use crate::knowledge::{Intelligence, Sensors};
use crate::log::EventLog;
use crate::movement::{Marches, RouteQueue};
use crate::scenario_index::ScenarioIndex;
use crate::score::Scoreboard;
use crate::spatial::SpatialIndex;
use crate::support::Clouds;
use crate::unit::{UnitParts, Units};

#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clock(pub Tick);

#[derive(SystemParam)]
pub struct TroopsParam<'w, 's> {
    index: Res<'w, ScenarioIndex>,
    clock: Res<'w, Clock>,
    spatial: Res<'w, SpatialIndex>,
    units: Query<'w, 's, UnitParts>,
    log: ResMut<'w, EventLog>,
}

/// It holds nothing of what is really on the ground.
#[derive(SystemParam)]
pub struct ForcesParam<'w, 's> {
    troops: TroopsParam<'w, 's>,
    knowledge: ResMut<'w, Intelligence>,
    formations: ResMut<'w, Formations>,
    marches: ResMut<'w, Marches>,
    routes: ResMut<'w, RouteQueue>,
}

/// What else it takes to destroy a unit: its wreck goes on the ground, and its loss on the scoreboard.
#[derive(SystemParam)]
pub struct HarmParam<'w> {
    ground: ResMut<'w, Ground>,
    scoreboard: ResMut<'w, Scoreboard>,
}

pub struct Troops<'w> {
    index: &'w ScenarioIndex,
    now: Tick,
    pub spatial: &'w SpatialIndex,
    pub units: Units<'w>,
    pub log: &'w mut EventLog,
}

pub struct Forces<'w> {
    pub troops: Troops<'w>,
    pub knowledge: &'w mut Intelligence,
    pub formations: &'w mut Formations,
    pub marches: &'w mut Marches,
    pub routes: &'w mut RouteQueue,
}

pub struct Battlefield<'w> {
    pub forces: Forces<'w>,
    pub ground: &'w mut Ground,
    pub scoreboard: &'w mut Scoreboard,
}

impl<'w> TroopsParam<'w, '_> {
    pub fn fetch(self) -> Troops<'w> {
        let (index, spatial, log) =
            (self.index.into_inner(), self.spatial.into_inner(), self.log.into_inner());
        Troops { index, now: self.clock.0, spatial, units: Units::of(self.units, index), log }
    }
}

impl<'w> ForcesParam<'w, '_> {
    pub fn fetch(self) -> Forces<'w> {
        Forces {
            troops: self.troops.fetch(),
            knowledge: self.knowledge.into_inner(),
            formations: self.formations.into_inner(),
            marches: self.marches.into_inner(),
            routes: self.routes.into_inner(),
        }
    }

    pub fn with(self, harm: HarmParam<'w>) -> Battlefield<'w> {
        let (ground, scoreboard) = (harm.ground.into_inner(), harm.scoreboard.into_inner());
        Battlefield { forces: self.fetch(), ground, scoreboard }
    }
}

impl Forces<'_> {
    pub fn danger(&self, side: SideId) -> DangerPicture {
        self.knowledge[side].danger(self.index, self.now)
    }

    pub fn procedures(&self, unit: UnitId) -> Procedures {
        self.formations.get(self.index.info(unit).platoon).procedures
    }
}

impl<'w> Troops<'w> {
    /// It outlives the borrow, so that rules can be read while units are changed.
    #[inline]
    pub fn index(&self) -> &'w ScenarioIndex {
        self.index
    }

    #[inline]
    pub fn now(&self) -> Tick {
        self.now
    }

    pub fn dice(&self, key: DiceKey, purpose: Purpose) -> Dice {
        Dice::new(self.index.seed, self.now, key, purpose)
    }

    pub fn sensors<'a>(&self, clouds: &'a Clouds) -> Sensors<'a>
    where
        'w: 'a,
    {
        Sensors { index: self.index, now: self.now, spatial: self.spatial, clouds }
    }

    /// Tells a formation's side that its order has come to nothing.
    pub fn fail(&mut self, formation: FormationId, reason: impl ToString) {
        let (side, reason) = (formation.side(), reason.to_string());
        self.log.report(side, Event::OrderFailed { side, formation: Some(formation), battery: None, reason });
    }

    /// Tells a formation's side what it has done by itself.
    pub fn react(&mut self, formation: FormationId, reaction: Reaction) {
        if let Some(at) = self.centre(formation) {
            self.log.report(formation.side(), Event::Reacted { formation, at, reaction });
        }
    }

    /// Tells a side that a fire mission has come to nothing.
    pub fn fail_mission(&mut self, side: SideId, battery: Battery, reason: impl ToString) {
        let reason = reason.to_string();
        self.log.report(side, Event::OrderFailed { side, formation: None, battery: Some(battery), reason });
    }

    /// The middle of a formation's living units.
    pub fn centre(&self, formation: FormationId) -> Option<Point> {
        let bodies = self.index.units_of(formation).map(|unit| self.units.body(unit));
        Point::mean(bodies.filter(|body| body.status.is_alive()).map(|body| body.at))
    }
}

macro_rules! holds {
    ($($outer:ident.$field:ident: $inner:ident)*) => {$(
        impl<'w> Deref for $outer<'w> {
            type Target = $inner<'w>;

            #[inline]
            fn deref(&self) -> &$inner<'w> {
                &self.$field
            }
        }

        impl<'w> DerefMut for $outer<'w> {
            #[inline]
            fn deref_mut(&mut self) -> &mut $inner<'w> {
                &mut self.$field
            }
        }
    )*};
}

holds!(Battlefield.forces: Forces Forces.troops: Troops);
