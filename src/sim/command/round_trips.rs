//! The waypoints of orders that send units somewhere and back: to rearm, or to lift another platoon.

use model::{FormationId, Recipient, Refusal, SideId, Task, UnitId, Waypoint};
use nav::PathMode;
use terrain::{Cell, Point};

use super::checks::require;
use crate::context::{Forces, Troops};
use crate::stores::Loads;
use crate::{supply, transport};

pub fn rearm(
    forces: &Forces,
    loads: &Loads,
    side: SideId,
    who: &Recipient,
) -> Result<Vec<Waypoint>, Refusal> {
    let back = way_back(forces, &forces.index().addressees(who), PathMode::Quickest)?;
    let supplier = supply::nearest(forces, side, back.to.centre(), |id| loads.of(id).supply > 0.0)
        .ok_or(Refusal::NoSupply)?;
    Ok(vec![Waypoint::new(forces.units.body(supplier).at.cell(), PathMode::Quickest, Task::Rearm), back])
}

pub fn lift(
    forces: &Forces,
    carriers: FormationId,
    passengers: FormationId,
    to: Cell,
    path: PathMode,
) -> Result<Vec<Waypoint>, Refusal> {
    let index = forces.index();
    let (vehicles, squads): (Vec<UnitId>, Vec<UnitId>) = (
        index.units_of(carriers).filter(|id| !index.kind(*id).on_foot()).collect(),
        index.units_of(passengers).filter(|id| index.kind(*id).on_foot()).collect(),
    );
    require(!index.with_subordinates(carriers).contains(&passengers), Refusal::NoSeats)?;
    let seating = transport::seating(forces, &[&vehicles[..], &squads].concat());
    let (squad, _) = seating.first().ok_or(Refusal::NoSeats)?;
    let pick_up = Waypoint::new(forces.units.body(*squad).at.cell(), path, Task::PickUp);
    Ok(vec![
        pick_up,
        Waypoint::new(to, path, Task::Dismount),
        Waypoint { task: Task::Move, ..way_back(forces, &vehicles, path)? },
    ])
}

/// To where these units stand now, and as they stand.
fn way_back(troops: &Troops, units: &[UnitId], path: PathMode) -> Result<Waypoint, Refusal> {
    let active = || units.iter().map(|id| troops.units.get(*id)).filter(|unit| unit.body.is_active());
    let middle = Point::mean(active().map(|unit| unit.body.at)).ok_or(Refusal::NobodyLeft)?;
    let nearest =
        active().min_by_key(|unit| unit.body.at.distance(middle).0 as u32).ok_or(Refusal::NobodyLeft)?;
    let task = if nearest.drive.defending || nearest.body.dug_in > 0.0 { Task::Defend } else { Task::Move };
    Ok(Waypoint { facing: Some(nearest.body.heading), ..Waypoint::new(nearest.body.at.cell(), path, task) })
}
