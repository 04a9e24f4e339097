//! Rearming from supply vehicles, and warnings of low ammunition.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use model::{Event, ForceId, FormationId, SideId, UnitId, WeaponId};
use terrain::Metres;

use crate::command::Formations;
use crate::context::{Troops, TroopsParam};
use crate::stores::Loads;
use crate::transport;

/// Seconds between one handing out of rounds and the next.
const EVERY: u32 = 10;

pub fn resupply(troops: TroopsParam, mut formations: ResMut<Formations>, mut loads: Loads) {
    let troops = &mut troops.fetch();
    let index = troops.index();
    if !troops.now().0.is_multiple_of(EVERY) {
        return;
    }
    let mut served = BTreeSet::new();
    for &supplier in index.suppliers.iter().flatten() {
        serve(troops, &mut loads, supplier, &mut served);
    }
    for platoon in served.iter().map(|unit| index.info(*unit).platoon).collect::<BTreeSet<_>>() {
        if index.units_of(platoon).all(|unit| is_full(troops, unit))
            && let Some(at) = troops.centre(platoon)
        {
            troops.log.report(platoon.side(), Event::Rearmed { formation: platoon, at });
        }
    }
    index
        .formation_ids()
        .filter(|id| !index.formation(*id).units.is_empty())
        .for_each(|platoon| warn(troops, &mut formations, platoon));
}

/// The side's supply vehicles that have anything left.
pub fn stocked(troops: &Troops, loads: &Loads, side: SideId) -> Vec<UnitId> {
    let suppliers = troops.index().suppliers[side].iter().copied();
    suppliers.filter(|id| troops.units.body(*id).is_active() && loads.of(*id).supply > 0.0).collect()
}

/// Also true of a unit that is gone.
pub fn is_full(troops: &Troops, id: UnitId) -> bool {
    let (unit, kind) = (troops.units.get(id), troops.index().kind(id));
    !unit.body.status.is_alive()
        || unit.arms.smoke >= kind.smoke
            && unit.arms.rounds.iter().zip(&kind.weapons).all(|(left, full)| *left >= full.rounds)
}

fn serve(troops: &mut Troops, loads: &mut Loads, supplier: UnitId, served: &mut BTreeSet<UnitId>) {
    let (index, side) = (troops.index(), supplier.side());
    let (figures, at) = (&index.figures().supply, troops.units.body(supplier).at);
    let stands = |id: &UnitId| {
        let unit = troops.units.get(*id);
        unit.body.is_active()
            && !unit.body.is_moving()
            && !unit.condition.routing
            && !unit.condition.is_pinned(index)
    };
    if !stands(&supplier) || loads.of(supplier).supply <= 0.0 {
        return;
    }
    let near = troops.spatial.within(side, at, Metres(figures.range)).map(|(unit, _)| unit).filter(stands);
    let mut waiting: Vec<UnitId> =
        near.flat_map(|unit| transport::passengers(troops, unit).into_iter().chain([unit])).collect();
    waiting.retain(|unit| !is_full(troops, *unit) && !served.contains(unit));
    waiting.sort_unstable();
    for unit in waiting.into_iter().take(figures.at_once as usize) {
        served.insert(unit);
        let given = hand_out(troops, unit, loads.of(supplier).supply);
        loads.spend(supplier, |stores| stores.supply = (stores.supply - given).max(0.0));
        if loads.of(supplier).supply == 0.0 {
            troops.units.get_mut(supplier).arms.stores_spent = true;
            return troops.log.report(side, Event::SupplyUsedUp { unit: supplier, at });
        }
    }
}

/// Gives a unit one turn's rounds out of a `stock` of loads, and says how much of a load that was.
fn hand_out(troops: &mut Troops, id: UnitId, stock: f32) -> f32 {
    let (figures, kind, now) =
        (&troops.index().figures().supply, troops.index().kind(id), u64::from(troops.now().0));
    // Counted from the start of the battle, so that a weapon with two rounds gets one now and then.
    let due = |full: u16| {
        let by = |seconds: u64| u64::from(full) * seconds / figures.seconds as u64;
        (by(now + u64::from(EVERY)) - by(now)).min(full.into()) as u16
    };
    let arms = troops.units.get_mut(id).arms;
    arms.smoke = arms.smoke.saturating_add(due(kind.smoke.into()) as u8).min(kind.smoke);
    let each = if kind.on_foot() { figures.squad_load } else { 1.0 } / kind.weapons.len().max(1) as f32;
    let mut given = 0.0;
    for (left, mounting) in arms.rounds.iter_mut().zip(&kind.weapons) {
        let round = each / f32::from(mounting.rounds.max(1));
        let rounds = due(mounting.rounds)
            .min(mounting.rounds.saturating_sub(*left))
            .min(((stock - given) / round).ceil() as u16);
        *left += rounds;
        given += f32::from(rounds) * round;
    }
    given
}

fn warn(troops: &mut Troops, formations: &mut Formations, platoon: FormationId) {
    let index = troops.index();
    let mut totals: Vec<(WeaponId, u32, u32)> = Vec::new();
    if index.units_of(platoon).any(|unit| !is_full(troops, unit)) {
        for id in index.units_of(platoon).filter(|unit| troops.units.body(*unit).status.is_alive()) {
            for ((weapon, left), full) in
                index.weapons(id).iter().zip(&troops.units.get(id).arms.rounds).zip(&index.kind(id).weapons)
            {
                match totals.iter_mut().find(|total| total.0 == *weapon) {
                    Some(total) => {
                        *total = (*weapon, total.1 + u32::from(*left), total.2 + u32::from(full.rounds))
                    }
                    None => totals.push((*weapon, u32::from(*left), u32::from(full.rounds))),
                }
            }
        }
    }
    let low = totals
        .into_iter()
        .find(|(_, left, full)| *full > 0 && *left as f32 <= *full as f32 * index.figures().supply.low);
    let said = std::mem::replace(&mut formations.get_mut(platoon).low_ammunition, low.is_some());
    if !said && let Some(((weapon, ..), at)) = low.zip(troops.centre(platoon)) {
        troops.log.report(platoon.side(), Event::LowAmmunition { formation: platoon, weapon, at });
    }
}
