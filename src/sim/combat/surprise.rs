//! Ambushes. Those who are fired on from nowhere are slow to find the firer, and slow to answer.

use model::{Event, UnitId};
use terrain::Metres;

use crate::context::Troops;
use crate::unit::UnitRef;

/// A unit that has fired this lately is in a fight already, and past surprising.
const IN_ACTION: u32 = 20;

/// An unseen enemy has opened fire on `target`.
pub fn spring(troops: &mut Troops, target: UnitId) {
    let (index, now) = (troops.index(), troops.now());
    let (figures, info, at) = (&index.figures().surprise, index.info(target), troops.units.body(target).at);
    let is_unready = |unit: UnitRef| {
        unit.body.is_active()
            && !unit.arms.fired_within(now, IN_ACTION)
            && unit.condition.surprised_at.is_none_or(|tick| now.since(tick) as f32 >= figures.alert_seconds)
    };
    if !is_unready(troops.units.get(target)) {
        return;
    }
    let neighbours = troops.spatial.within(info.side, at, Metres(figures.spreads)).map(|(unit, _)| unit);
    for id in index.units_of(info.platoon).chain(neighbours) {
        if is_unready(troops.units.get(id)) {
            troops.units.get_mut(id).condition.surprised_at = Some(now);
        }
    }
    troops.log.report(info.side, Event::Ambushed { formation: info.platoon, at });
}
