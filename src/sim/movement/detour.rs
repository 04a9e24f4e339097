//! A march that has run into fire which it cannot answer stops, and goes on only by a way round.

use model::odds::ENEMY_EYE;
use model::{ForceId, FormationId, Identity, Reaction, Setting, Task, Tick, UnitId, WeaponKind};
use nav::PathMode;
use serde::{Deserialize, Serialize};
use terrain::{Metres, Point};

use super::march::{March, MarchPhase, Motive};
use super::{Errand, caution, planning};
use crate::context::Forces;

/// Seconds for which it stands and looks for the firer, at least and at most.
const STANDS: (u32, u32) = (20, 90);
/// A firer who is more than so many degrees off its way is being left behind.
const ASTERN: f32 = 120.0;
/// It does not stop this near to its waypoint, and a way round keeps this far from the spot.
const SAME_SPOT: Metres = Metres(120.0);
/// The firer is taken to be dangerous out to at least so many times the range at which he fired.
const REACHES: f32 = 1.2;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Check {
    pub spot: Point,
    /// Where he is known or thought to be.
    pub firer: Point,
    /// How far he is taken to be dangerous.
    reach: Metres,
    since: Tick,
}

impl Check {
    fn exposes(&self, setting: &Setting, at: Point, height: Metres) -> bool {
        at.distance(self.firer) <= self.reach
            && setting.sight().clear(self.firer.cell(), ENEMY_EYE, at.cell(), height)
    }
}

fn march_of<'a>(forces: &'a Forces, unit: UnitId) -> Option<&'a March> {
    Some(&forces.marches.all[forces.marches.place_of(forces.units.get(unit).drive.march?)?])
}

/// Whether what a march is doing matters less than getting away from a firer.
fn gives_ground(forces: &Forces, march: &March, spot: Point, firer: Point) -> bool {
    if march.phase != MarchPhase::Marching {
        return matches!(march.phase, MarchPhase::Starting | MarchPhase::Planning);
    }
    let (task, way) = (march.waypoints[0].task, march.route.line.at(march.route.point + 3.0).0 - spot);
    !matches!(task, Task::Assault | Task::Breach | Task::Reverse)
        && march.motive != Motive::Withdrawal
        && way.bearing().turn_to(spot.bearing_to(firer)).abs() < ASTERN
        && !caution::is_committed(forces, march)
}

/// Whether a unit's orders let it back away.
pub fn may_give_ground(forces: &Forces, unit: UnitId, firer: Point) -> bool {
    march_of(forces, unit).is_none_or(|march| gives_ground(forces, march, forces.units.body(unit).at, firer))
}

/// Stops a platoon's march for what has befallen one of its units at `spot`, unless the rest have come to fight and
/// can. If it does, gives the members that are left standing in the firer's sight.
pub fn stop_for(forces: &mut Forces, platoon: FormationId, spot: Point, firer: Point) -> Option<Vec<UnitId>> {
    let march = forces.index().units_of(platoon).find_map(|unit| march_of(forces, unit))?;
    let answers = || {
        march.waypoints[0].task.halts_to_fire()
            && march.units().any(|unit| forces.units.get(unit).arms.aim.is_some())
    };
    let is_there =
        || march.layout.closing || march.waypoints.len() == 1 && march.goal().distance(spot) <= SAME_SPOT;
    if march.phase != MarchPhase::Marching
        || !gives_ground(forces, march, spot, firer)
        || answers()
        || is_there()
    {
        return None;
    }
    let reach = reach(forces, platoon, spot, firer);
    let check = Check { spot, firer: forces.index().map().clamp(firer), reach, since: forces.now() };
    let is_seen = |unit: &UnitId| {
        check.exposes(
            forces.index().setting(),
            forces.units.body(*unit).at,
            forces.index().kind(*unit).height,
        )
    };
    let exposed = march.units().filter(is_seen).collect();
    let place = forces.marches.place_of(march.id).expect("it was found there");
    let march = &mut forces.marches.all[place];
    (march.run.check, march.phase, march.waypoints[0].path) =
        (Some(check), MarchPhase::Starting, PathMode::Covered);
    march.route.caution.rethinking = false;
    Some(exposed)
}

/// That of his longest weapon against vehicles, if he has been identified.
fn reach(forces: &Forces, platoon: FormationId, spot: Point, firer: Point) -> Metres {
    let (rules, near) = (forces.index().rules(), spot.distance(firer).0 * REACHES);
    let kinds =
        forces.knowledge[platoon.side()].contacts_near(firer, SAME_SPOT).filter_map(|contact| match contact
            .identity
        {
            Identity::Identified(kind) => Some(&rules[kind]),
            _ => None,
        });
    let weapons =
        kinds.flat_map(|kind| rules.weapons_of(kind)).filter(|weapon| weapon.kind != WeaponKind::Indirect);
    Metres(weapons.map(|weapon| weapon.range.0).fold(near, f32::max))
}

pub fn is_backing_off(forces: &Forces, march: &March) -> bool {
    let backs = |unit| {
        forces.units.get(unit).drive.errand.as_ref().is_some_and(|trip| trip.errand == Errand::BackAway)
    };
    march
        .run
        .check
        .map(|check| forces.now().since(check.since))
        .is_some_and(|stood| stood < STANDS.0 || stood < STANDS.1 && march.units().any(backs))
}

/// Whether a march's new route keeps clear of what stopped it, if anything did. Either way its side is told.
pub fn is_way_round(forces: &mut Forces, march: &mut March) -> bool {
    let Some(check) = march.run.check.take() else { return true };
    let (setting, line) = (forces.index().setting(), &march.route.line);
    let height = planning::party(forces, march).map_or(ENEMY_EYE, |party| setting.rules[party.lead].height);
    let is_exposed = |at: Point| at.distance(check.spot) < SAME_SPOT || check.exposes(setting, at, height);
    // It has to get away from where it stands.
    let cells = SAME_SPOT.cells() as usize..march.route.legs[0].1 as usize;
    let is_clear = !cells.into_iter().any(|along| is_exposed(line.at(along as f32).0));
    match is_clear {
        true => forces.react(march.formation, Reaction::WentRound),
        false => {
            forces.fail(march.formation, "it ran into fire that it could not answer, and knows no way round")
        }
    }
    is_clear
}
