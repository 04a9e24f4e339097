//! Firing a mission, volley by volley.

use bevy_ecs::prelude::*;
use model::{Battery, Event, FireMission, PlannedFire, Refusal, Shell, UnitId, Weapon, WeaponId, WeaponKind};
use terrain::{Bearing, Metres, Point};

use super::batteries::{Batteries, Guns};
use super::clouds::Clouds;
use super::shells::Round;
use super::{air, counter_battery, lifting};
use crate::command::Formations;
use crate::context::{Troops, TroopsParam};
use crate::dice::{Dice, Purpose};
use crate::knowledge::Intelligence;
use crate::movement::Marches;
use crate::unit::Flash;
use crate::{combat, knowledge};

/// Seconds for which a mission waits for guns that are moving, pinned or aboard.
const LONGEST_HOLD: u32 = 300;
/// The scatter of a volley that nobody observes, of the first that someone does, and at best.
pub(super) const BLIND_SCATTER: f32 = 260.0;
pub(super) const SPOTTED_SCATTER: f32 = 170.0;
pub(super) const BEST_SCATTER: f32 = 90.0;
/// Seconds after the end of its time at which a mission that was held up still fires.
const LAST_VOLLEY_LATE: u32 = 5;
const OFF_MAP_FLIGHT: u32 = 15;

pub fn fire_missions(
    troops: TroopsParam,
    mut knowledge: ResMut<Intelligence>,
    formations: Res<Formations>,
    marches: Res<Marches>,
    clouds: Res<Clouds>,
    mut batteries: ResMut<Batteries>,
) {
    let (troops, Batteries { all, in_flight }) = (&mut troops.fetch(), &mut *batteries);
    let (now, mut shelled) = (troops.now(), Vec::new());
    for guns in all.iter_mut() {
        guns.take_next(now);
        lifting::lift(troops, &marches, guns);
        let Some(mission) = guns.mission.filter(|mission| mission.next_volley <= now) else { continue };
        let reloaded = now + u32::from(troops.index().rules()[guns.weapon].reload);
        // It keeps its guns loaded for a timed mission that is nearly due.
        let goes_first = |other: &FireMission| mission.wait.is_none() || mission.opened && !other.opened;
        let saved = guns.timed().any(|(_, other)| other.next_volley < reloaded && goes_first(other));
        let free_at = guns.loaded_at.max(guns.silent_until);
        if guns.is_expected(troops) {
            guns.mission = Some(FireMission { next_volley: now + 1, ..mission });
        } else if free_at > now {
            // A timed one keeps its place among the others.
            guns.mission.iter_mut().filter(|it| it.wait.is_none()).for_each(|it| it.next_volley = free_at);
        } else if mission.ends.is_some_and(|ends| now > ends + LAST_VOLLEY_LATE) {
            guns.mission = None;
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
    let weapon = &index.rules()[guns.weapon];
    let enemy_guns = mission.off_map.map(|target| knowledge[guns.side].fix(target).map(|fix| fix.battery));
    let ends = mission.off_map.is_none().then_some([mission.at, mission.to.unwrap_or(mission.at)]);
    let able = if enemy_guns == Some(None) {
        Err(Refusal::NotLocated)
    } else {
        guns.able(troops, mission.shell, ends)
    };
    let (pieces, stock) =
        able.inspect_err(|refusal| troops.fail_mission(guns.side, guns.battery, refusal)).ok()?;
    let mut firers: Vec<Firer> = match guns.battery {
        Battery::OffMap(_) => vec![Firer { unit: None, from: None, weapon: guns.weapon }; guns.guns.into()],
        Battery::OnMap(_) => {
            let laid = pieces.iter().filter(|piece| can_lay(troops, piece.unit));
            laid.map(|piece| Firer { unit: Some(piece.unit), from: Some(piece.at), weapon: piece.weapon })
                .collect()
        }
    };
    if mission.shell == Shell::Illumination {
        firers.truncate(1);
    }
    if firers.is_empty() {
        if now.since(*guns.held_since.get_or_insert(now)) < LONGEST_HOLD {
            return Some(FireMission { next_volley: now + 5, ..mission });
        }
        troops.fail_mission(guns.side, guns.battery, "its guns could not halt and lay");
        return None;
    }
    let reload = firers.iter().map(|firer| index.rules()[firer.weapon].reload).max().unwrap_or(0);
    (guns.held_since, guns.volleys, guns.loaded_at) =
        (None, guns.volleys.saturating_sub(1), now + u32::from(reload));
    firers.iter().filter_map(|firer| firer.unit).for_each(|unit| expend(troops, unit));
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
        counter_battery::listen(
            troops,
            knowledge,
            guns,
            Point::mean(firers.iter().filter_map(|firer| firer.from)),
        );
    }
    mission.volleys_left = mission.volleys_left.saturating_sub(1);
    mission.ends = mission.ends.or(mission.seconds.map(|seconds| now + u32::from(seconds)));
    let to_come = u32::from(mission.volleys_left).min(u32::from(stock) - 1);
    if mission.is_open_ended() && stock - 1 <= guns.volleys_promised() {
        return None;
    }
    let pause = match mission.ends {
        Some(ends) => ends.since(now) / to_come.max(1),
        None if mission.shell.fades() || mission.lift_within.is_some() => {
            PlannedFire::sustained_pause(mission.shell, weapon, index.figures())
        }
        None => 0,
    };
    mission.next_volley = guns.loaded_at.max(now + pause);
    let is_over = mission.ends.is_some_and(|ends| mission.next_volley > ends || to_come == 0);
    (mission.volleys_left > 0 && !is_over).then_some(mission)
}

/// One gun of a volley, on the map or off it.
#[derive(Clone, Copy)]
struct Firer {
    unit: Option<UnitId>,
    from: Option<Point>,
    weapon: WeaponId,
}

fn rounds(
    troops: &Troops,
    guns: &Guns,
    firers: &[Firer],
    mission: &FireMission,
    dice: &mut Dice,
) -> Vec<Round> {
    let (index, salvo) =
        (troops.index(), |firer: &Firer| usize::from(troops.index().rules()[firer.weapon].salvo));
    let most = firers.iter().map(salvo).max().unwrap_or(0);
    let fired = (0..most).flat_map(|nth| {
        firers.iter().enumerate().filter(move |(_, firer)| nth < salvo(firer)).map(move |it| (nth, it))
    });
    let count = fired.clone().count();
    let round = |(number, (nth, (gun, firer))): (usize, (usize, (usize, &Firer)))| {
        let (weapon, from) = (&index.rules()[firer.weapon], firer.from);
        let aim = aim_point(mission, number, count, dice);
        let at = index.map().clamp(aim + dice.scatter(Metres(mission.scatter.0 * weapon.scatter)));
        // A launcher ripples off two rockets a second.
        let late = gun % 3 + nth / 2;
        Round {
            side: guns.side,
            weapon: firer.weapon,
            shell: mission.shell,
            firer: firer.unit,
            from,
            at,
            lands: troops.now() + flight_time(weapon, from, aim) + late as u32,
        }
    };
    fired.enumerate().map(round).collect()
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
    unit.condition.can_serve_weapons(troops.index()) && unit.body.is_active() && !unit.body.is_moving()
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
