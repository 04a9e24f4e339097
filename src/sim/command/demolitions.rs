//! Bridges that are prepared for demolition before the battle, and blown on an order or a signal.

use bevy_ecs::prelude::*;
use model::{Demolition, Event, ForceId, Refusal, SideId, UnitId, bridge_stands};
use terrain::{Cell, Metres};

use super::checks::require;
use super::{Formations, deployment};
use crate::context::{Battlefield, Forces, Troops};
use crate::ground;
use crate::knowledge::Intelligence;

/// An order may name any cell of a bridge within this distance of its charges.
const SAME_BRIDGE: Metres = Metres(100.0);

pub fn prepare(
    forces: &mut Forces,
    side: SideId,
    at: Cell,
    prepared: bool,
    signal: Option<u8>,
) -> Result<(), Refusal> {
    require(bridge_stands(forces.knowledge[side].obstacles.nav(), at), Refusal::NoBridge(at))?;
    let (left, earlier) = (deployment::left(forces, side), charges_near(forces, side, at));
    let range = Metres(forces.index().figures().engineers.firing_range);
    let in_reach = deployment::zones(forces, side).iter().any(|zone| {
        Cell::new(at.x.clamp(zone.from.x, zone.to.x), at.y.clamp(zone.from.y, zone.to.y)).distance(at)
            <= range
    });
    let own = &mut forces.formations.preparations[side];
    match (earlier, prepared) {
        (Some(place), true) => own.demolitions[place].signal = signal,
        (Some(place), false) => {
            let at = own.demolitions.remove(place).at;
            own.charges.retain(|cell| *cell != at);
        }
        (None, true) => {
            require(in_reach, Refusal::OutsideZone(at))?;
            require(left.demolitions > 0, Refusal::AllowanceUsed)?;
            own.charges.push(at);
            own.demolitions.push(Demolition { side, at, signal, party: None });
        }
        (None, false) => return Err(Refusal::NotPrepared(at)),
    }
    Ok(())
}

pub fn blow(field: &mut Battlefield, side: SideId, at: Cell) -> Result<(), Refusal> {
    let place = charges_near(field, side, at).ok_or(Refusal::NotPrepared(at))?;
    let demolition = field.formations.preparations[side].demolitions[place];
    require(is_manned(field, &demolition), Refusal::NoFiringParty)?;
    field.formations.preparations[side].demolitions.remove(place);
    ground::drop_bridge(field, demolition.at, Some(side));
    Ok(())
}

pub fn signal(field: &mut Battlefield, side: SideId, signal: u8) {
    for Demolition { at, .. } in field.formations.preparations[side]
        .demolitions
        .clone()
        .into_iter()
        .filter(|it| it.signal == Some(signal))
    {
        if blow(field, side, at).is_err() {
            field.log.report(side, Event::DemolitionFailed { side, at });
        }
    }
}

/// Charges go down with their bridge, and are no threat to one that is laid in its place.
pub fn forget_fallen_charges(knowledge: Res<Intelligence>, mut formations: ResMut<Formations>) {
    for side in SideId::BOTH {
        formations.preparations[side]
            .demolitions
            .retain(|it| bridge_stands(knowledge[side].obstacles.nav(), it.at));
    }
}

fn charges_near(forces: &Forces, side: SideId, at: Cell) -> Option<usize> {
    let distances = forces.formations.preparations[side].demolitions.iter().map(|it| it.at.distance(at));
    distances
        .enumerate()
        .filter(|(_, distance)| *distance <= SAME_BRIDGE)
        .min_by_key(|(_, distance)| distance.0 as u32)
        .map(|(place, _)| place)
}

/// The charges that a unit could set off from where it stands.
pub fn charges_minded(forces: &Forces, id: UnitId) -> Vec<Cell> {
    let charges = forces.formations.preparations[id.side()].demolitions.iter();
    charges.filter(|it| is_at_post(forces, id, it)).map(|it| it.at).collect()
}

fn is_at_post(troops: &Troops, id: UnitId, demolition: &Demolition) -> bool {
    let index = troops.index();
    id.side() == demolition.side
        && demolition.party.is_none_or(|party| index.platoons(party).contains(&index.info(id).platoon))
        && !index.kind(id).flies()
        && troops.units.body(id).at.distance(demolition.at.centre()).0
            <= index.figures().engineers.firing_range
}

fn is_manned(troops: &Troops, demolition: &Demolition) -> bool {
    let index = troops.index();
    let can_fire = |id: UnitId| {
        let unit = troops.units.get(id);
        unit.body.is_active()
            && !unit.condition.routing
            && !unit.condition.is_pinned(index)
            && is_at_post(troops, id, demolition)
    };
    index.unit_ids().any(can_fire)
}
