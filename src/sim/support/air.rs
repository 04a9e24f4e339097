//! Air strikes, and the air defence that they must fly through.

use model::{Event, FireDiscipline, FireMission, Role, Targets, UnitId};
use terrain::{Metres, Point};

use super::batteries::Guns;
use super::clouds::Clouds;
use super::missions::aim_point;
use super::shells::Round;
use crate::command::Formations;
use crate::context::Troops;
use crate::dice::{Dice, Purpose};
use crate::knowledge::Intelligence;
use crate::unit::Flash;
use crate::{combat, knowledge};

/// Pilots go for what their side has in sight within this distance of the point that they are given.
const SEARCH: Metres = Metres(400.0);
const BOMB_SCATTER: Metres = Metres(70.0);
/// A jet is this much harder to hit than a hovering helicopter.
const JET: f32 = 0.6;

/// One sortie by the whole flight. Aircraft that are shot down are gone for the battle.
pub fn strike(
    troops: &mut Troops,
    (knowledge, formations): (&Intelligence, &Formations),
    clouds: &Clouds,
    in_flight: &mut Vec<Round>,
    flight: &mut Guns,
    mission: FireMission,
    dice: &mut Dice,
) {
    let (index, point) = (troops.index(), mission.at.centre());
    let defenders: Vec<UnitId> =
        troops.spatial.within(flight.side.enemy(), point, Metres(5000.0)).map(|(unit, _)| unit).collect();
    let (mut shot_down, mut harried) = (0, false);
    for unit in defenders {
        if shot_down < flight.guns
            && let Some(hit) = defend(troops, formations, unit, point)
        {
            (shot_down, harried) = (shot_down + u8::from(hit), true);
        }
    }
    flight.guns -= shot_down;
    let event = Event::AirStrike { side: flight.side, at: point, shot_down };
    if harried
        || knowledge::sees_from_afar(&troops.sensors(clouds), flight.side.enemy(), point, Metres(150.0))
    {
        troops.log.tell(flight.side.enemy(), event.clone());
    }
    troops.log.report(flight.side, event);

    let contacts = knowledge[flight.side].tracks.values().map(|track| track.contact);
    let mut targets: Vec<_> =
        contacts.filter(|contact| contact.in_sight && contact.at.distance(point) <= SEARCH).collect();
    targets.sort_by_key(|contact| contact.id);
    for aircraft in 0..usize::from(flight.guns) {
        let aim = targets.get(aircraft % targets.len().max(1)).map(|contact| contact.at);
        let scatter =
            Metres(aim.map_or(mission.scatter.0, |_| BOMB_SCATTER.0) * if harried { 2.0 } else { 1.0 });
        let aim = aim.unwrap_or_else(|| aim_point(&mission, aircraft, flight.guns.into(), dice));
        let at = index.map().clamp(aim + dice.scatter(scatter));
        let lands = troops.now() + 2 + aircraft as u32;
        let round = Round {
            side: flight.side,
            weapon: flight.weapon,
            shell: mission.shell,
            firer: None,
            from: None,
            at,
            lands,
        };
        in_flight.push(round);
    }
}

/// If the unit can fire on aircraft over `point`, it does: says whether it brought one down.
fn defend(troops: &mut Troops, formations: &Formations, id: UnitId, point: Point) -> Option<bool> {
    let (index, now) = (troops.index(), troops.now());
    let unit = troops.units.get(id);
    let able = unit.body.is_active() && unit.condition.can_serve_weapons(index);
    if index.kind(id).role != Role::AirDefence
        || !able
        || formations.get(index.info(id).platoon).procedures.fire == FireDiscipline::Hold
    {
        return None;
    }
    let range = unit.body.at.distance(point);
    let mut weapons = index.weapons(id).iter().map(|weapon| &index.rules()[*weapon]).enumerate();
    let (mounting, weapon) = weapons.find(|(mounting, weapon)| {
        weapon.targets != Targets::Ground && range <= weapon.range && unit.arms.rounds[*mounting] > 0
    })?;
    let chance = weapon.accuracy_at(range) * weapon.damage * JET * index.skill(id);
    let unit = troops.units.get_mut(id);
    unit.arms.rounds[mounting] -= 1;
    unit.arms.last_shot = Some(Flash { tick: now, signature: combat::flash(weapon) });
    Some(troops.dice(index.info(id).key, Purpose::AirDefence).chance(chance))
}
