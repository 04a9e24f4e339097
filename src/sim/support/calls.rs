//! Calls for fire: whether a battery can take one, and how soon.

use bevy_ecs::prelude::*;
use model::{Battery, FireMission, LocatedId, PlannedFire, Refusal, Role, SideId, Tick, Wait, WeaponKind};
use terrain::{Cell, Metres};

use super::batteries::{Batteries, Guns};
use super::missions::{BEST_SCATTER, BLIND_SCATTER, SPOTTED_SCATTER, flight_time};
use crate::command::{Formations, require};
use crate::context::{Forces, Troops, TroopsParam};

/// A call this close to a registered target is quick and accurate from the first volley.
const REGISTERED: Metres = Metres(200.0);

/// Puts the scenario's fire plan in the queues.
pub fn load_fire_plan(troops: TroopsParam, formations: Res<Formations>, mut batteries: ResMut<Batteries>) {
    let troops = &mut troops.fetch();
    let scenario = &troops.index().scenario;
    for &(battery, plan) in &scenario.fire_plan {
        let side = battery.side();
        let queued = batteries
            .own(side, battery)
            .and_then(|guns| guns.enqueue(mission(troops, &formations, guns, plan)));
        if let Err(refusal) = queued {
            troops.fail_mission(side, battery, refusal);
        }
    }
}

/// The mission that a call for fire would be. Guns may yet move or be rearmed before one that waits is due.
pub fn call(forces: &Forces, guns: &Guns, plan: PlannedFire) -> Result<FireMission, Refusal> {
    require(guns.has_shell(forces.index(), plan.shell), Refusal::WrongShell)?;
    let waits = plan.wait.is_some() && matches!(guns.battery, Battery::OnMap(_)) || guns.is_expected(forces);
    let mut mission = mission(forces, forces.formations, guns, plan);
    if !waits {
        let (_, volleys) = guns.able(forces, plan.shell, Some([plan.at, plan.to.unwrap_or(plan.at)]))?;
        // One that is to be lifted must not just peter out without a word.
        if plan.lift_within.is_none() {
            mission.volleys_left = u16::from(mission.volleys_left).min(volleys) as u8;
        }
    }
    Ok(mission)
}

/// The same against guns that have been located.
pub fn call_on_guns(
    forces: &Forces,
    guns: &Guns,
    target: LocatedId,
    volleys: u8,
) -> Result<FireMission, Refusal> {
    let located = forces.knowledge[guns.side].fix(target).ok_or(Refusal::NotLocated)?.located;
    let plan = PlannedFire { volleys, ..PlannedFire::default() };
    if let Some(at) = located.at {
        return call(forces, guns, PlannedFire { at: at.cell(), ..plan })
            .map(|mission| FireMission { scatter: Metres(located.error.0.max(BEST_SCATTER)), ..mission });
    }
    let volleys = u16::from(volleys).min(guns.able(forces, plan.shell, None)?.1) as u8;
    Ok(FireMission {
        off_map: Some(target),
        next_volley: forces.now() + plain_delay(forces, guns) as u32,
        ..mission(forces, forces.formations, guns, PlannedFire { volleys, ..plan })
    })
}

fn plain_delay(troops: &Troops, guns: &Guns) -> f32 {
    let figures = &troops.index().figures().delay;
    match (troops.index().rules()[guns.weapon].kind, guns.battery) {
        (WeaponKind::Bomb, _) => figures.aircraft,
        (_, Battery::OnMap(_)) => figures.on_map_guns,
        (_, Battery::OffMap(_)) => figures.off_map_guns,
    }
}

fn mission(troops: &Troops, formations: &Formations, guns: &Guns, plan: PlannedFire) -> FireMission {
    let (index, now, PlannedFire { at, to, radius, shell, wait, seconds, lift_within, .. }) =
        (troops.index(), troops.now(), plan);
    let figures = &index.figures().delay;
    let registered =
        formations.preparations[guns.side].targets.iter().any(|target| target.distance(at) <= REGISTERED);
    // The guns have had all night to work out a plan that was drawn before the battle.
    let predicted = now == Tick(0) && wait.is_some();
    let quickened = match () {
        () if predicted => 0.0,
        () if registered => figures.registered,
        () if trained_observer(troops, guns.side, at) => figures.observed,
        () => 1.0,
    };
    let wait =
        wait.map(|wait| if let Wait::Seconds(seconds) = wait { Wait::Until(now + seconds) } else { wait });
    let from = guns.readiness(index, |id| troops.units.get(id)).at;
    let on_time = match wait {
        Some(Wait::Until(lands)) => {
            Tick(lands.0.saturating_sub(flight_time(&index.rules()[guns.weapon], from, at.centre())))
        }
        _ => now,
    };
    FireMission {
        at,
        to,
        radius,
        shell,
        wait,
        volleys_left: plan.most_volleys(&index.rules()[guns.weapon], index.figures()),
        next_volley: on_time.max(now + (plain_delay(troops, guns) * quickened) as u32),
        scatter: Metres(if registered {
            BEST_SCATTER
        } else if predicted {
            SPOTTED_SCATTER
        } else {
            BLIND_SCATTER
        }),
        opened: false,
        number: 0,
        off_map: None,
        seconds,
        ends: None,
        lift_within,
    }
}

/// Whether a scout or a headquarters has the target in view.
fn trained_observer(troops: &Troops, side: SideId, at: Cell) -> bool {
    let index = troops.index();
    let visibility = index.setting().visibility(troops.now());
    let mut trained = index.infos.iter().filter(|info| {
        info.side == side && matches!(index.kind(info.id).role, Role::Scout | Role::Headquarters)
    });
    trained.any(|info| {
        let body = troops.units.body(info.id);
        body.is_active()
            && body.at.distance(at.centre()) <= visibility
            && index.setting().sight().clear(body.at.cell(), index.kind(info.id).height, at, Metres(10.0))
    })
}
