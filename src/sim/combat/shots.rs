//! Direct fire in flight.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use model::{
    Aspect, Event, ForceId, Rules, Shell, Tick, UnitId, Warhead, Weapon, WeaponId, WeaponKind, odds,
};
use serde::{Deserialize, Serialize};
use terrain::{Metres, Point, Terrain};

use super::area_fire::AreaShots;
use super::fire_orders::Target;
use super::{Attack, damage, morale, surprise};
use crate::command::Formations;
use crate::context::{Battlefield, ForcesParam, HarmParam, Troops};
use crate::dice::Purpose;
use crate::knowledge::{self, Intelligence, Sensors};
use crate::log::EventLog;
use crate::support::Clouds;
use crate::unit::{Aim, Flash, Incoming, IncomingKind, Units};

/// Within this range, a shot from a building may come down on a vehicle's roof.
pub const TOP_ATTACK: Metres = Metres(100.0);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shots(pub Vec<Shot>);

impl Shots {
    /// Missiles are slow and easy to see, so a crew waits to see what one does before sending another.
    pub fn has_missile_for(&self, target: UnitId, rules: &Rules) -> bool {
        self.0.iter().any(|shot| shot.target == target && rules[shot.weapon].kind == WeaponKind::Missile)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shot {
    pub firer: UnitId,
    pub target: UnitId,
    pub weapon: WeaponId,
    pub from: Point,
    pub lands: Tick,
    pub hit_chance: f32,
    /// A squad that has lost men fires less.
    pub weight: f32,
    /// Only the target's turret shows.
    pub hull_down: bool,
    /// The target's side did not have the firer in sight, and has yet to feel the surprise.
    #[serde(default)]
    pub unseen: bool,
    /// Seconds for which the firer of a missile has now been without sight of its target.
    #[serde(default)]
    pub blind_for: u8,
}

pub fn shoot(guns: &mut Gunnery, id: UnitId, mounting: usize, aim: Aim) {
    let (index, now) = (guns.sensors.index, guns.sensors.now);
    let (weapon_id, kind) = (index.weapons(id)[mounting], index.kind(id));
    let (weapon, target_kind) = (&index.rules()[weapon_id], index.kind(aim.target));
    let (unit, target) = (guns.units.get(id), guns.units.body(aim.target));
    let (from, range) = (unit.body.at, unit.body.at.distance(target.at));
    let hull_down = odds::is_hull_down(
        index.setting().sight(),
        from,
        unit.body.height(kind, index.map()),
        target.at,
        target_kind,
    );
    let steadiness = if unit.body.is_moving() { kind.stabiliser } else { 1.0 };
    let composure = unit.condition.nerve(index) * (1.0 - 0.7 * unit.condition.suppression);
    let (crew, has_range) = ((kind, index.skill(id)), aim.ranged && !target.is_moving());
    let aimed = odds::aimed_hit_chance(&index.figures().gunnery, crew, weapon, target_kind, range, has_range);
    let showing = if target_kind.on_foot() {
        1.0
    } else {
        odds::exposure(
            &index.figures().gunnery,
            index.map().figures(target.at.cell()),
            target_kind,
            &target.posture(),
            hull_down,
            range,
        )
    };
    let hit_chance = aimed * steadiness * composure * showing;
    let by_every_man = kind.on_foot() && weapon.kind == WeaponKind::SmallArms;
    let weight = if by_every_man { f32::from(unit.condition.men) / f32::from(kind.men.max(1)) } else { 1.0 };
    let unseen = !is_watched(guns, id);
    let missile = weapon.kind == WeaponKind::Missile;
    let noticed = missile && notices_launch(guns, id, aim.target);
    // A missile that nobody notices gives no warning.
    let lands = discharge(guns, id, mounting, target.at, !missile || noticed);
    guns.shots.0.push(Shot {
        firer: id,
        target: aim.target,
        weapon: weapon_id,
        from,
        lands,
        hit_chance,
        weight,
        hull_down,
        unseen,
        blind_for: 0,
    });
    if noticed {
        let incoming = Incoming {
            tick: now,
            from: target.at.bearing_to(from),
            deadly: true,
            kind: IncomingKind::Launch,
        };
        guns.units.get_mut(aim.target).condition.shot_at = Some(incoming);
    }
}

fn is_watched(guns: &Gunnery, id: UnitId) -> bool {
    let enemy = id.side().enemy();
    guns.knowledge[enemy].tracks.get(&id).is_some_and(|track| track.contact.in_sight)
}

/// A crew sees the launch if it sees the launcher, and may if it is looking that way.
fn notices_launch(guns: &Gunnery, firer: UnitId, target: UnitId) -> bool {
    let (index, unit) = (guns.sensors.index, guns.units.get(target));
    let ahead =
        odds::aspect(unit.body.turret, unit.body.at.bearing_to(guns.units.body(firer).at)) == Aspect::Front;
    let chance =
        index.figures().gunnery.launch_noticed * index.skill(target) * (1.0 - unit.condition.suppression);
    unit.eyes.seen.contains(&firer)
        || ahead && guns.sensors.dice(index.info(target).key, Purpose::Warning).chance(chance)
}

/// Spends a round, shows the flash and tells the sides. The enemy learns of it if he sees the firer or has
/// `noticed` the shot. Returns when it lands.
pub fn discharge(guns: &mut Gunnery, id: UnitId, mounting: usize, to: Point, noticed: bool) -> Tick {
    let (index, now, watched) = (guns.sensors.index, guns.sensors.now, is_watched(guns, id));
    let (weapon_id, side, unit) = (index.weapons(id)[mounting], id.side(), guns.units.get_mut(id));
    let (weapon, from) = (&index.rules()[weapon_id], unit.body.at);
    let flight = from.distance(to).0 / weapon.velocity.max(1.0);
    let lands = now + 1 + flight as u32;
    let guiding = if weapon.kind == WeaponKind::Missile { lands } else { now };
    unit.arms.rounds[mounting] -= 1;
    unit.arms.fired_here = unit.arms.fired_here.saturating_add(1);
    unit.arms.ready_at = guiding.max(now + u32::from(weapon.reload.max(1)));
    unit.arms.up_until = lands + 1;
    unit.arms.last_shot = Some(Flash { tick: now, signature: flash(weapon) });

    let fired = |unit, from| Event::Fired { side, unit, weapon: weapon_id, from, to, flight };
    guns.log.report(side, fired(Some(id), Some(from)));
    if watched || noticed {
        guns.log.tell(side.enemy(), hidden_flight(fired(None, watched.then_some(from))));
    }
    lands
}

/// The time of flight would tell the range to an unseen firer.
fn hidden_flight(mut event: Event) -> Event {
    if let Event::Fired { from: None, flight, .. } = &mut event {
        *flight = 0.0;
    }
    event
}

/// The signature that firing gives.
pub fn flash(weapon: &Weapon) -> f32 {
    match weapon.kind {
        WeaponKind::Gun | WeaponKind::Indirect | WeaponKind::Bomb => 1.4,
        WeaponKind::Autocannon => 0.9,
        WeaponKind::Missile => 0.6,
        WeaponKind::SmallArms => 0.3,
        WeaponKind::Rocket => 0.25,
    }
}

pub fn land_shots(forces: ForcesParam, harm: HarmParam, clouds: Res<Clouds>, mut shots: ResMut<Shots>) {
    let mut field = forces.with(harm);
    let now = field.now();
    for shot in &mut shots.0 {
        // A gun is heard at once, and a missile only when it strikes.
        let weapon = &field.index().rules()[shot.weapon];
        let felt = weapon.kind != WeaponKind::Missile || shot.lands <= now;
        if felt
            && std::mem::take(&mut shot.unseen)
            && odds::harm_of_hit(weapon, field.index().kind(shot.target), Aspect::Rear, Metres(0.0)) > 0.0
        {
            surprise::spring(&mut field, shot.target);
        }
    }
    // Guidance is judged before anything lands, so that the order of the list decides nothing.
    shots.0.iter_mut().for_each(|shot| guide(&field, &clouds, shot));
    shots.0.extract_if(.., |shot| shot.lands <= now).for_each(|shot| land(&mut field, &shot));
}

/// A missile is lost if its firer cannot steer it as it strikes, or for long on its way.
fn guide(troops: &Troops, clouds: &Clouds, shot: &mut Shot) {
    let index = troops.index();
    if index.rules()[shot.weapon].kind != WeaponKind::Missile || shot.hit_chance == 0.0 {
        return;
    }
    let (firer, target) = (troops.units.watcher(shot.firer), troops.units.body(shot.target));
    let is_steered = !firer.condition.is_pinned(index)
        && knowledge::sees(&troops.sensors(clouds), firer, shot.target, &target);
    shot.blind_for = if is_steered { 0 } else { shot.blind_for.saturating_add(1) };
    let allowed = if shot.lands <= troops.now() { 0.0 } else { index.figures().gunnery.missile_blind };
    if f32::from(shot.blind_for) > allowed {
        shot.hit_chance = 0.0;
    }
}

fn land(field: &mut Battlefield, shot: &Shot) {
    let index = field.index();
    let (weapon, kind, body) =
        (&index.rules()[shot.weapon], index.kind(shot.target), field.units.body(shot.target));
    if !body.is_active() {
        return;
    }
    let mut dice = field.dice(index.info(shot.firer).key.with(index.info(shot.target).key), Purpose::Impact);
    let (range, bearing) = (body.at.distance(shot.from), body.at.bearing_to(shot.from));
    let from_above =
        range <= TOP_ATTACK && index.map().terrain(shot.from.cell()) == Terrain::Building && dice.chance(0.5);
    let turret_only = shot.hull_down || body.dug_in > 0.5;
    let aspect = if from_above {
        Aspect::Top
    } else {
        odds::aspect(if turret_only { body.turret } else { body.heading }, bearing)
    };
    let deadly = odds::harm_of_hit(weapon, kind, aspect, range) > 0.0;
    let now = field.now();
    let incoming = Incoming { tick: now, from: bearing, deadly, kind: IncomingKind::Shot };
    field.units.get_mut(shot.target).condition.shot_at = Some(incoming);

    morale::suppress(field, shot.target, weapon.suppression * shot.weight * if deadly { 1.0 } else { 0.25 });
    let dodges = weapon.kind == WeaponKind::Missile
        && body.is_moving()
        && field.units.get(shot.target).condition.dodges_until >= now;
    if !dice.chance(shot.hit_chance * if dodges { index.figures().gunnery.dodging } else { 1.0 }) {
        return;
    }
    field.units.get_mut(shot.target).condition.shot_at =
        Some(Incoming { kind: IncomingKind::Hit, ..incoming });
    if weapon.warhead != Warhead::Kinetic && weapon.kind != WeaponKind::Autocannon {
        let burst = Event::Burst { at: body.at, shell: Shell::Explosive, radius: Metres(10.0) };
        let side = shot.target.side();
        if field.knowledge[side.enemy()].tracks.get(&shot.target).is_some_and(|track| track.contact.in_sight)
        {
            field.log.tell(side.enemy(), burst.clone());
        }
        field.log.report(side, burst);
    }
    let attack = Attack { firer: Some(shot.firer), weapon: Some(shot.weapon), from: Some(shot.from) };
    if kind.on_foot() {
        let men = dice.round(
            weapon.casualties
                * shot.weight
                * odds::shelter(
                    &index.figures().gunnery,
                    index.map().figures(body.at.cell()),
                    &body.posture(),
                ),
        );
        damage::wound(field, shot.target, men, attack);
    } else {
        damage::penetrate(
            field,
            shot.target,
            weapon,
            odds::penetration(weapon, range),
            aspect,
            attack,
            &mut dice,
        );
    }
}

/// What gunners read and change. It cannot move or harm a unit.
pub struct Gunnery<'a> {
    pub sensors: Sensors<'a>,
    pub knowledge: &'a Intelligence,
    pub formations: &'a Formations,
    pub units: Units<'a>,
    /// What some units have been told to fire at.
    pub told: BTreeMap<UnitId, Target>,
    pub shots: &'a mut Shots,
    pub area_shots: &'a mut AreaShots,
    pub log: &'a mut EventLog,
}
