//! Firing a mission, volley by volley.

use bevy_ecs::prelude::*;
use model::{Battery, Event, FireMission, Refusal, SMOKE_RENEWED_EVERY, Shell, UnitId, Weapon, WeaponKind};
use terrain::{Bearing, Metres, Point};

use super::batteries::{Batteries, Guns};
use super::clouds::Clouds;
use super::shells::Round;
use super::{air, counter_battery};
use crate::command::Formations;
use crate::context::{Troops, TroopsParam};
use crate::dice::{Dice, Purpose};
use crate::knowledge::Intelligence;
use crate::unit::Flash;
use crate::{combat, knowledge};

/// Seconds for which a mission waits for guns that are moving, pinned or aboard.
const LONGEST_HOLD: u32 = 300;
/// The scatter of a volley that nobody observes, of the first that someone does, and at best.
pub(super) const BLIND_SCATTER: f32 = 260.0;
pub(super) const SPOTTED_SCATTER: f32 = 170.0;
pub(super) const BEST_SCATTER: f32 = 90.0;
const OFF_MAP_FLIGHT: u32 = 15;

pub fn fire_missions(
    troops: TroopsParam,
    mut knowledge: ResMut<Intelligence>,
    formations: Res<Formations>,
    clouds: Res<Clouds>,
    mut batteries: ResMut<Batteries>,
) {
    let (troops, Batteries { all, in_flight }) = (&mut troops.fetch(), &mut *batteries);
    let (now, mut shelled) = (troops.now(), Vec::new());
    for guns in all.iter_mut() {
        guns.take_next(now);
        let Some(mission) = guns.mission.filter(|mission| mission.next_volley <= now) else { continue };
        let reloaded = now + u32::from(troops.index().rules()[guns.weapon].reload);
        // It keeps its guns loaded for a timed mission that is nearly due.
        let saved = mission.wait.is_none() && guns.next_timed().is_some_and(|(_, fires)| fires < reloaded);
        let free_at = guns.loaded_at.max(guns.silent_until);
        if free_at > now {
            guns.mission = Some(FireMission { next_volley: free_at, ..mission });
        } else if !saved {
            let sides = (&mut *knowledge, &*formations);
            guns.mission = volley(troops, sides, &clouds, in_flight, &mut shelled, guns, mission);
        }
    }
    // Afterwards, so that neither side gains from its place in the list.
    for (battery, rounds) in shelled {
        for guns in all.iter_mut().filter(|guns| guns.battery == battery) {
            counter_battery::shell_off_map(troops, guns, rounds);
        }
    }
}

/// Seconds from firing to landing.
pub(super) fn flight_time(weapon: &Weapon, from: Option<Point>, target: Point) -> u32 {
    match from {
        _ if weapon.kind == WeaponKind::Bomb => 2,
        Some(from) => 1 + (from.distance(target).0 / weapon.velocity.max(1.0)) as u32,
        None => 1 + OFF_MAP_FLIGHT,
    }
}

/// Fires one volley if the guns can, and returns what is left of the mission. Rounds for a battery off the map go
/// in `shelled`.
fn volley(
    troops: &mut Troops,
    (knowledge, formations): (&mut Intelligence, &Formations),
    clouds: &Clouds,
    in_flight: &mut Vec<Round>,
    shelled: &mut Vec<(Battery, usize)>,
    guns: &mut Guns,
    mut mission: FireMission,
) -> Option<FireMission> {
    let (index, now) = (troops.index(), troops.now());
    let (weapon, ready) = (&index.rules()[guns.weapon], guns.readiness(index, |id| troops.units.get(id)));
    let enemy_guns = mission.off_map.map(|target| knowledge[guns.side].fix(target).map(|fix| fix.battery));
    let refusal = match enemy_guns {
        _ if ready.guns == 0 || ready.volleys == 0 => Some(Refusal::NoAmmunition),
        Some(None) => Some(Refusal::NotLocated),
        None if !ready.reaches(weapon, [mission.at, mission.to.unwrap_or(mission.at)]) => {
            Some(Refusal::OutOfRange)
        }
        _ => None,
    };
    if let Some(refusal) = refusal {
        troops.fail_mission(guns.side, guns.battery, refusal);
        return None;
    }
    let flares = mission.shell == Shell::Illumination;
    let firers = match guns.battery {
        Battery::OffMap(_) => vec![None; if flares { 1 } else { usize::from(guns.guns) }],
        Battery::OnMap(platoon) => {
            let able = index.units_of(platoon).filter(|unit| can_lay(troops, *unit));
            able.take(if flares { 1 } else { usize::MAX }).map(Some).collect()
        }
    };
    if firers.is_empty() {
        if now.since(*guns.held_since.get_or_insert(now)) < LONGEST_HOLD {
            return Some(FireMission { next_volley: now + 5, ..mission });
        }
        troops.fail_mission(guns.side, guns.battery, "its guns could not halt and lay");
        return None;
    }
    (guns.held_since, guns.volleys, guns.loaded_at) =
        (None, guns.volleys.saturating_sub(1), now + u32::from(weapon.reload));
    firers.iter().flatten().for_each(|unit| expend(troops, *unit));
    let first = !std::mem::replace(&mut mission.opened, true);
    if let Some(Some(battery)) = enemy_guns {
        shelled.push((battery, firers.len() * usize::from(weapon.salvo)));
    } else {
        if knowledge::sees_from_afar(&troops.sensors(clouds), guns.side, mission.at.centre(), Metres(10.0)) {
            mission.scatter = Metres((mission.scatter.0 * 0.7).clamp(BEST_SCATTER, SPOTTED_SCATTER));
        }
        if first {
            troops.log.report(
                guns.side,
                Event::Firing {
                    side: guns.side,
                    battery: guns.battery,
                    at: mission.at,
                    shell: mission.shell,
                },
            );
        }
        let mut dice = troops.dice(guns.key(index), Purpose::Scatter);
        match weapon.kind {
            WeaponKind::Bomb => {
                air::strike(troops, (knowledge, formations), clouds, in_flight, guns, mission, &mut dice)
            }
            _ => in_flight.extend(rounds(troops, guns, &firers, &mission, &mut dice)),
        }
    }
    if weapon.kind != WeaponKind::Bomb {
        counter_battery::listen(troops, knowledge, guns, ready.at);
    }
    let pause =
        if matches!(mission.shell, Shell::Smoke | Shell::Illumination) { SMOKE_RENEWED_EVERY } else { 0 };
    mission.next_volley = guns.loaded_at.max(now + pause);
    mission.volleys_left = mission.volleys_left.saturating_sub(1);
    (mission.volleys_left > 0).then_some(mission)
}

fn rounds(
    troops: &Troops,
    guns: &Guns,
    firers: &[Option<UnitId>],
    mission: &FireMission,
    dice: &mut Dice,
) -> Vec<Round> {
    let (index, weapon) = (troops.index(), &troops.index().rules()[guns.weapon]);
    let count = firers.len() * usize::from(weapon.salvo);
    let round = |number: usize| {
        let firer = firers[number % firers.len()];
        let from = firer.map(|unit| troops.units.body(unit).at);
        let aim = aim_point(mission, number, count, dice);
        let at = index.map().clamp(aim + dice.scatter(Metres(mission.scatter.0 * weapon.scatter)));
        // A launcher ripples off two rockets a second.
        let late = number % firers.len() % 3 + number / firers.len() / 2;
        Round {
            side: guns.side,
            weapon: guns.weapon,
            shell: mission.shell,
            firer,
            from,
            at,
            lands: troops.now() + flight_time(weapon, from, aim) + late as u32,
        }
    };
    (0..count).map(round).collect()
}

/// Where one of a volley's `count` rounds is aimed. Each has its own stretch of a line.
pub(super) fn aim_point(mission: &FireMission, number: usize, count: usize, dice: &mut Dice) -> Point {
    let point = mission.at.centre();
    let on_line =
        mission.to.map_or(point, |to| point.lerp(to.centre(), (number as f32 + 0.5) / count as f32));
    mission.radius.map_or(on_line, |radius| {
        on_line + Bearing(dice.roll() * 360.0).direction() * (radius.cells() * dice.roll().sqrt())
    })
}

fn can_lay(troops: &Troops, id: UnitId) -> bool {
    let unit = troops.units.get(id);
    let loaded = troops.index().indirect_mounting(id).is_some_and(|mounting| unit.arms.rounds[mounting] > 0);
    loaded
        && unit.condition.can_serve_weapons(troops.index())
        && unit.body.is_active()
        && !unit.body.is_moving()
}

/// Takes a round from a gun that can lay.
fn expend(troops: &mut Troops, id: UnitId) {
    let (index, now) = (troops.index(), troops.now());
    let unit = troops.units.get_mut(id);
    if let Some(mounting) = index.indirect_mounting(id) {
        unit.arms.rounds[mounting] -= 1;
        unit.arms.last_shot =
            Some(Flash { tick: now, signature: combat::flash(&index.rules()[index.weapons(id)[mounting]]) });
    }
}
