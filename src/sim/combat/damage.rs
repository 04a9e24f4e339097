//! Casualties, damage and losses.

use model::{
    Aspect, Cause, Damage, Event, ForceId, Identity, Loss, Shell, Status, UnitId, Weapon, WeaponId,
    WeaponKind, Wreck, odds,
};
use nav::Mark;
use terrain::{Cell, Metres, Point};

use super::morale;
use crate::context::{Battlefield, Troops};
use crate::dice::{Dice, Purpose};
use crate::knowledge::{self, UnseenChange};
use crate::unit::Incoming;
use crate::{movement, transport};

/// The chance that a heavy round which does not get through breaks a track all the same.
const TRACK_HIT: f32 = 0.05;
/// The chance of setting off a mine in each cell: for a vehicle, and on foot.
const MINE_RISK: [f32; 2] = [0.45, 0.3];

/// Who struck, with what and from where, as far as anyone did.
#[derive(Clone, Copy, Default)]
pub struct Attack {
    pub firer: Option<UnitId>,
    pub weapon: Option<WeaponId>,
    pub from: Option<Point>,
}

/// Takes men from a squad.
pub fn wound(field: &mut Battlefield, id: UnitId, men: u8, attack: Attack) {
    let unit = field.units.get_mut(id);
    if men == 0 {
        return;
    }
    if men >= unit.condition.men {
        return destroy(field, id, Cause::Casualties, attack);
    }
    unit.condition.men -= men;
    report_damage(field, id, Damage::Casualties(men));
    let share = f32::from(men) / f32::from(field.index().kind(id).men);
    let shock = field.index().figures().morale.casualties * share;
    morale::lower_morale(field, id, shock);
}

fn report_damage(troops: &mut Troops, id: UnitId, damage: Damage) {
    let (side, at) = (id.side(), troops.units.body(id).at);
    troops.log.report(side, Event::Damaged { unit: id, at, damage });
}

/// A hit on a vehicle.
pub fn penetrate(
    field: &mut Battlefield,
    id: UnitId,
    weapon: &Weapon,
    penetration: f32,
    aspect: Aspect,
    attack: Attack,
    dice: &mut Dice,
) {
    let kind = field.index().kind(id);
    let armour = odds::plate_met(
        odds::plate(kind.armour_against(weapon.warhead), aspect),
        weapon.warhead,
        dice.roll(),
    );
    if penetration <= armour {
        let heavy = matches!(weapon.kind, WeaponKind::Gun | WeaponKind::Rocket | WeaponKind::Missile);
        if heavy && !kind.flies() && dice.chance(TRACK_HIT) {
            break_track(field, id, attack);
        }
        return;
    }
    let cause = Cause::Penetrated { aspect, penetration, armour };
    if dice.chance(weapon.damage) {
        return destroy(field, id, cause, attack);
    }
    match dice.roll() {
        ..0.3 if kind.flies() => destroy(field, id, cause, attack),
        ..0.3 => cripple(field, id, Damage::Immobilised, cause, attack),
        ..0.5 => cripple(field, id, Damage::Disarmed, cause, attack),
        _ => morale::lower_morale(field, id, 0.15),
    }
}

pub fn break_track(field: &mut Battlefield, id: UnitId, attack: Attack) {
    cripple(field, id, Damage::Immobilised, Cause::Abandoned, attack);
}

/// A mobility or firepower kill. With both, or with the same one twice, the vehicle is lost.
fn cripple(field: &mut Battlefield, id: UnitId, damage: Damage, cause: Cause, attack: Attack) {
    let unarmed = field.index().weapons(id).is_empty();
    let condition = field.units.get_mut(id).condition;
    let broken =
        if damage == Damage::Immobilised { &mut condition.immobilised } else { &mut condition.disarmed };
    let again = std::mem::replace(broken, true);
    if again && cause == Cause::Abandoned {
        return;
    }
    if again || (condition.immobilised && (condition.disarmed || unarmed)) {
        return destroy(field, id, cause, attack);
    }
    report_damage(field, id, damage);
    let shock = field.index().figures().morale.damage;
    morale::lower_morale(field, id, shock);
    if damage == Damage::Immobilised {
        transport::escape(field, id);
        let mut stranded = transport::passengers(field, id);
        stranded.push(id);
        movement::halt(field, &stranded);
    }
}

pub fn destroy(field: &mut Battlefield, id: UnitId, cause: Cause, attack: Attack) {
    let (index, now) = (field.index(), field.now());
    let (info, body) = (index.info(id), field.units.body(id));
    if !body.status.is_alive() {
        return;
    }
    let passengers = transport::passengers(field, id);
    if !index.kind(id).flies() {
        transport::escape(field, id);
    }
    movement::halt(field, &[id]);
    let unit = field.units.get_mut(id);
    (unit.body.status, unit.body.speed, unit.arms.aim, unit.drive.errand) =
        (Status::Destroyed, 0.0, None, None);
    unit.eyes.seen.clear();
    let loss = Loss {
        tick: now,
        side: info.side,
        unit: Some(id),
        kind: info.kind,
        at: body.at,
        cause,
        killer: attack.firer,
        killer_kind: attack.firer.map(|firer| index.info(firer).kind),
        weapon: attack.weapon,
        from: attack.from,
    };
    announce(
        field,
        id,
        &loss,
        Wreck { side: info.side, kind: info.kind, at: body.at, heading: body.heading, since: now },
    );
    field.scoreboard.losses.push(loss);
    field.formations.get_mut(info.platoon).has_fresh_loss = true;
    morale::mourn(field, id);
    for squad in passengers {
        bail_out(field, squad, attack);
    }
}

/// Tells each side as much of a loss as it can know.
fn announce(field: &mut Battlefield, id: UnitId, loss: &Loss, wreck: Wreck) {
    let setting = field.index().setting();
    let (side, enemy) = (loss.side, loss.side.enemy());
    field.log.record(Event::Destroyed(loss.clone()));
    field.ground.obstacles.add_wreck(wreck, setting);

    field.knowledge[side].obstacles.add_wreck(wreck, setting);
    let killer =
        loss.killer.and_then(|killer| field.knowledge[side].tracks.get(&killer)).map(|track| track.contact);
    let killer = killer.filter(|contact| contact.in_sight);
    let identified = killer.is_some_and(|contact| matches!(contact.identity, Identity::Identified(_)));
    let (killer_kind, from) =
        (loss.killer_kind.filter(|_| identified), loss.from.filter(|_| killer.is_some()));
    // A kinetic round's penetration would tell its range.
    let cause = match (loss.cause, loss.weapon) {
        (Cause::Penetrated { aspect, armour, .. }, Some(weapon)) if from.is_none() => {
            Cause::Penetrated { aspect, penetration: setting.rules[weapon].penetration, armour }
        }
        (cause, _) => cause,
    };
    field.log.tell(side, Event::Destroyed(Loss { killer: None, killer_kind, from, cause, ..loss.clone() }));

    let watchers = &mut field.knowledge[enemy];
    if watchers.tracks.get(&id).is_some_and(|track| track.contact.in_sight) {
        watchers.obstacles.add_wreck(wreck, setting);
        knowledge::forget(watchers, id);
        // A side's own shells can kill its units, and the enemy must not learn whose guns they were.
        let mut seen = Loss { unit: None, ..loss.clone() };
        if loss.killer.is_some_and(|killer| killer.side() == side) {
            (seen.killer, seen.killer_kind, seen.from) = (None, None, None);
        }
        field.log.tell(enemy, Event::Destroyed(seen));
    } else {
        watchers.unseen.push(UnseenChange::Wreck { unit: id });
    }
}

/// A squad whose carrier has been destroyed under it.
fn bail_out(field: &mut Battlefield, squad: UnitId, attack: Attack) {
    let unit = field.units.get(squad);
    let men = unit.condition.men;
    let mut dice = field.dice(field.index().info(squad).key, Purpose::Blast);
    let share = 0.15 + 0.7 * dice.roll();
    let fallen = dice.round(f32::from(men) * share);
    if !unit.body.is_active() || fallen >= men {
        return destroy(field, squad, Cause::Passenger, attack);
    }
    wound(field, squad, fallen, attack);
    morale::suppress(field, squad, 0.9);
}

/// A unit has entered a mined cell.
pub fn risk_mines(field: &mut Battlefield, id: UnitId, cell: Cell) {
    let (info, on_foot) = (field.index().info(id), field.index().kind(id).on_foot());
    let mut dice = field.dice(info.key, Purpose::Mine);
    let ploughed =
        if field.index().kind(id).plough { field.index().figures().engineers.plough_risk } else { 1.0 };
    if !dice.chance(MINE_RISK[usize::from(on_foot)] * ploughed) {
        return;
    }
    let at = field.units.body(id).at;
    field.log.report(info.side, Event::Burst { at, shell: Shell::Explosive, radius: Metres(10.0) });
    knowledge::reveal(field, id, cell, Mark::Mines);
    let burst = Incoming::burst(field.now(), true);
    field.units.get_mut(id).condition.shot_at = Some(burst);
    morale::suppress(field, id, 0.6);
    let men = dice.round(1.5);
    let survivable = field.index().kind(id).armour.side >= 50.0 && dice.chance(0.6);
    match (on_foot, survivable) {
        (true, _) if men < field.units.get(id).condition.men => wound(field, id, men, Attack::default()),
        (false, true) => cripple(field, id, Damage::Immobilised, Cause::Mine, Attack::default()),
        _ => destroy(field, id, Cause::Mine, Attack::default()),
    }
}
