//! Choosing a target and a round, and firing.

use super::odds::{self, can_engage};
use super::shots;
use crate::scenario::{FireDiscipline, Procedures, Role, Task, UnitId, UnitType, Weapon, WeaponKind};
use crate::sim::dice::Purpose;
use crate::sim::field::Field;
use crate::sim::unit::Aim;
use crate::sim::{Aspect, Identity, knowledge};
use crate::terrain::{Metres, Terrain};

/// Seconds before a unit with nothing to shoot at thinks again.
const RETHINK: u32 = 3;
/// Seconds for a regular crew to lay on a new target, besides turning.
const LAYING: f32 = 3.0;
/// Degrees a second.
const TRAVERSE: f32 = 40.0;
/// Seconds for which a platoon that has been shot at may return fire.
const REPLY_TIME: u32 = 60;

#[derive(Clone, Copy)]
struct Choice {
    target: UnitId,
    mounting: usize,
    /// The share of the target that the shot destroys, on average.
    harm: f32,
    score: f32,
}

pub fn fire(mut field: Field) {
    let now = field.now();
    for id in field.stage().unit_ids() {
        let unit = field.units.get(id);
        let idle = unit.eyes.seen.is_empty() && unit.arms.aim.is_none();
        if idle || !unit.body.is_active() {
            continue;
        }
        let (ready, aim) = (unit.arms.ready_at <= now, unit.arms.aim);
        if ready {
            engage(&mut field, id);
        } else if let Some(aim) = aim.filter(|aim| unit.eyes.seen.contains(&aim.target)) {
            let target = field.nearby.presence(aim.target).at;
            let unit = field.units.get_mut(id);
            unit.body.turret = unit.body.turret.towards(unit.body.at.bearing_to(target), TRAVERSE);
        }
    }
}

fn engage(field: &mut Field, id: UnitId) {
    let (stage, now) = (field.stage(), field.now());
    let choice = choose(field, id).filter(|choice| knowledge::sees(field, id, choice.target));
    let target_at = choice.map(|choice| field.units.body(choice.target).at);
    let unit = field.units.get_mut(id);
    let (Some(choice), Some(target_at)) = (choice, target_at) else {
        (unit.arms.aim, unit.arms.ready_at) = (None, now + RETHINK);
        return;
    };
    let weapon = &stage.rules()[stage.weapons(id)[choice.mounting]];
    let bearing = unit.body.at.bearing_to(target_at);
    let laid = unit.arms.aim.filter(|aim| aim.target == choice.target);
    unit.arms.aim =
        Some(Aim { target: choice.target, ranged: laid.is_some(), worth_halting: choice.harm >= 0.03 });
    // It turns its front armour to what can hurt it.
    if !stage.kind(choice.target).on_foot() || stage.kind(id).on_foot() {
        unit.drive.face = Some(bearing);
    }
    match laid {
        None => {
            let turning = if stage.kind(id).on_foot() {
                0.0
            } else {
                unit.body.turret.turn_to(bearing).abs() / TRAVERSE
            };
            let seconds = LAYING / odds::skill(stage.platoon_of(id).training)
                + turning
                + 4.0 * unit.condition.suppression;
            unit.arms.ready_at = now + (seconds + 0.5) as u32;
        }
        Some(_) if weapon.kind == WeaponKind::Missile && unit.body.is_moving() => {}
        Some(aim) => {
            unit.body.turret = bearing;
            shots::shoot(field, id, choice.mounting, aim);
        }
    }
}

fn choose(field: &Field, id: UnitId) -> Option<Choice> {
    let stage = field.stage();
    let (tag, unit, procedures) = (stage.tag(id), field.units.get(id), field.procedures(id));
    if unit.condition.disarmed || unit.condition.routing || procedures.fire == FireDiscipline::Hold {
        return None;
    }
    let restrained = procedures.fire == FireDiscipline::Return || unit.drive.task == Some(Task::Scout);
    let limited = procedures.armour_range.is_some() || procedures.infantry_range.is_some();
    let replying = (restrained || limited)
        && stage
            .units_of(tag.platoon)
            .any(|mate| field.units.get(mate).condition.under_fire(field.now(), REPLY_TIME).is_some());
    if restrained && !replying {
        return None;
    }
    let dice = field.dice(tag.key, Purpose::Aim);
    let choices = unit.eyes.seen.iter().filter_map(|target| {
        let known = field.knowledge[tag.side].tracks.get(target)?.contact.identity != Identity::Unknown;
        let range = unit.body.at.distance(field.nearby.presence(*target).at);
        if !known || !(replying || in_engagement_range(&procedures, stage.kind(*target), range)) {
            return None;
        }
        let mut choice = best_round(field, id, *target, range)?;
        // Gunners stay on a target, and a little chance spreads a platoon's fire.
        let stays = unit.arms.aim.is_some_and(|aim| aim.target == *target);
        choice.score *= if stays { 2.5 } else { 0.6 + 0.8 * dice.against(stage.tag(*target).key).roll() };
        Some(choice)
    });
    choices.max_by(|a, b| a.score.total_cmp(&b.score))
}

fn in_engagement_range(procedures: &Procedures, target: &UnitType, range: Metres) -> bool {
    let limit = if target.on_foot() { procedures.infantry_range } else { procedures.armour_range };
    limit.is_none_or(|limit| range <= limit)
}

fn best_round(field: &Field, id: UnitId, target: UnitId, range: Metres) -> Option<Choice> {
    let stage = field.stage();
    let (unit, kind, body) = (field.units.get(id), stage.kind(target), field.units.body(target));
    if !body.is_active() {
        return None;
    }
    let aspect = odds::aspect(body.heading, body.at.bearing_to(unit.body.at));
    let stops_to_fire =
        !unit.body.is_moving() || matches!(unit.drive.task, Some(Task::Advance | Task::Bound | Task::Defend));
    let upstairs =
        stage.map().terrain(unit.body.at.cell()) == Terrain::Building && range <= shots::TOP_ATTACK;
    let rounds = stage.weapons(id).iter().enumerate().filter_map(|(mounting, weapon)| {
        let weapon = &stage.rules()[*weapon];
        let guidable = weapon.kind != WeaponKind::Missile
            || (stops_to_fire
                && !unit.condition.is_pinned()
                && !field.shots.has_missile_for(target, stage.rules()));
        if unit.arms.rounds[mounting] == 0 || !guidable || !can_engage(weapon, kind, range) {
            return None;
        }
        let effect = |aspect| odds::harm_of_hit(weapon, kind, aspect, range);
        let effect = if upstairs { effect(aspect).max(effect(Aspect::Top) * 0.5) } else { effect(aspect) };
        let harm = odds::plain_hit_chance(weapon, kind, range) * effect;
        let score = harm * worth(stage.kind(id), kind) * thrift(weapon, unit.arms.rounds[mounting])
            / f32::from(weapon.reload.max(1));
        // Machine guns are worth firing just to keep heads down, but a tank's few shells are not.
        let sheltered = if weapon.kind == WeaponKind::Gun && kind.on_foot() {
            odds::shelter(stage.map(), &body)
        } else {
            1.0
        };
        (harm * sheltered >= least_harm(weapon, kind)).then_some(Choice { target, mounting, harm, score })
    });
    rounds.max_by(|a, b| a.score.total_cmp(&b.score))
}

/// A shot that promises less than this only wastes a round and gives the firer away.
fn least_harm(weapon: &Weapon, target: &UnitType) -> f32 {
    match weapon.kind {
        WeaponKind::Missile => 0.05,
        WeaponKind::Rocket => 0.04,
        WeaponKind::Gun => 0.025,
        _ if target.on_foot() => 0.006,
        _ => 0.02,
    }
}

/// How much a unit wants a target gone: its price, and more if it is this unit's natural enemy.
fn worth(shooter: &UnitType, target: &UnitType) -> f32 {
    let hunts_armour = matches!(target.role, Role::Tank | Role::Missile | Role::Helicopter | Role::Ifv);
    let dangerous = if shooter.on_foot() { target.role != Role::Truck } else { hunts_armour };
    (20.0 + target.cost as f32) * if dangerous { 2.0 } else { 1.0 }
}

/// The last few rounds are kept for when nothing else will do.
fn thrift(weapon: &Weapon, rounds: u16) -> f32 {
    if weapon.kind == WeaponKind::Missile || rounds < 6 { 0.6 } else { 1.0 }
}
