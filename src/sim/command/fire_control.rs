//! Orders that direct fire and facing. They are given on the spot, so have no command delay.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use model::{ContactId, FireArc, FormationId, Recipient, Refusal, SideId, UnitId};
use terrain::{Bearing, Cell};

use super::checks::require;
use crate::combat::{self, FireOrder, Target};
use crate::context::{Forces, Troops};
use crate::support::{self, Clouds};
use crate::unit::{Incoming, UnitEntities};

/// Gives and takes away [`FireOrder`]s.
#[derive(SystemParam)]
pub struct FireOrders<'w, 's> {
    commands: Commands<'w, 's>,
    entities: Res<'w, UnitEntities>,
}

impl FireOrders<'_, '_> {
    fn set(&mut self, units: &[UnitId], target: Option<Target>) {
        for &unit in units {
            let mut entity = self.commands.entity(self.entities.0[unit]);
            match target {
                Some(target) => entity.insert(FireOrder { unit, target }),
                None => entity.remove::<FireOrder>(),
            };
        }
    }
}

/// Those who are on the map by themselves and have their wits about them.
fn listeners(troops: &Troops, who: &Recipient) -> Result<Vec<UnitId>, Refusal> {
    let mut units = troops.index().addressees(who);
    units.retain(|unit| troops.units.body(*unit).is_active() && !troops.units.get(*unit).condition.routing);
    require(!units.is_empty(), Refusal::NobodyLeft).map(|()| units)
}

pub fn target(
    forces: &Forces,
    orders: &mut FireOrders,
    side: SideId,
    who: &Recipient,
    contact: Option<ContactId>,
) -> Result<(), Refusal> {
    let Some(contact) = contact else {
        orders.set(&forces.index().addressees(who), None);
        return Ok(());
    };
    let units = listeners(forces, who)?;
    let track = forces.knowledge[side].tracks.iter().find(|(_, track)| track.contact.id == contact);
    orders.set(&units, Some(Target::Unit(*track.ok_or(Refusal::NoContact)?.0)));
    Ok(())
}

pub fn area_fire(
    troops: &Troops,
    orders: &mut FireOrders,
    who: &Recipient,
    at: Cell,
    seconds: u16,
) -> Result<(), Refusal> {
    let (index, mut units) = (troops.index(), listeners(troops, who)?);
    units.retain(|id| combat::area_mounting(index, *id, &troops.units.get(*id), at).is_some());
    require(!units.is_empty(), Refusal::NoWeapon)?;
    require(
        units.iter().any(|id| combat::sees_mark(index, *id, &troops.units.body(*id), at)),
        Refusal::OutOfSight,
    )?;
    orders.set(&units, Some(Target::Area { at, until: troops.now() + u32::from(seconds) }));
    Ok(())
}

pub fn cover_arc(forces: &mut Forces, formation: FormationId, arc: Option<FireArc>) {
    let arc = arc.map(|arc| FireArc { facing: Bearing::new(arc.facing.0), ..arc });
    for id in forces.index().with_subordinates(formation) {
        forces.formations.get_mut(*id).arc = arc;
    }
    if let Some(arc) = arc {
        // An arc may be given to a formation that is still to come.
        _ = face(forces, &Recipient::Formation(formation), arc.facing);
    }
}

pub fn pop_smoke(troops: &mut Troops, clouds: &mut Clouds, who: &Recipient) -> Result<(), Refusal> {
    let mut any = false;
    for id in listeners(troops, who)? {
        let unit = troops.units.get(id);
        let shot = unit.condition.under_fire(troops.now(), combat::RECENT).and_then(Incoming::bearing);
        let danger = shot.unwrap_or(unit.body.turret);
        any |= support::pop_smoke(troops, clouds, id, danger);
    }
    require(any, Refusal::NoSmoke)
}

pub fn face(forces: &mut Forces, who: &Recipient, facing: Bearing) -> Result<(), Refusal> {
    let facing = Bearing::new(facing.0);
    for id in listeners(forces, who)? {
        let unit = forces.units.get_mut(id);
        unit.drive.face = Some(facing);
        if unit.arms.aim.is_none() {
            unit.body.turret = facing;
        }
        let march = unit.drive.march.and_then(|march| forces.marches.place_of(march));
        if let Some(last) = march.and_then(|place| forces.marches.all[place].waypoints.last_mut()) {
            last.facing = Some(facing);
        }
    }
    Ok(())
}
