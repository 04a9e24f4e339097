//! The waypoints of orders that send units somewhere and back: to rearm, or to lift another platoon.

use model::{FormationId, Recipient, Refusal, SideId, Task, UnitId, UnitType, Waypoint};
use nav::{Mobility, PathMode};
use terrain::{Cell, Point};

use super::checks::require;
use crate::context::{Forces, Troops};
use crate::stores::Loads;
use crate::{supply, transport};

/// The most supply vehicles to which the drive is timed, the nearest as the crow flies first.
const MOST_TRIED: usize = 6;

pub fn rearm(
    forces: &Forces,
    loads: &Loads,
    side: SideId,
    who: &Recipient,
) -> Result<Vec<Waypoint>, Refusal> {
    let (units, nav) = (forces.index().addressees(who), forces.knowledge[side].obstacles.nav());
    let back = way_back(forces, &units, PathMode::Quickest)?;
    let afield = units
        .iter()
        .filter(|unit| forces.units.body(**unit).is_active())
        .map(|unit| forces.index().kind(*unit));
    let movers = Vec::from_iter(afield.map(UnitType::mover));
    let mut suppliers = Vec::from_iter(
        supply::stocked(forces, loads, side).into_iter().map(|id| forces.units.body(id).at.cell()),
    );
    require(!suppliers.is_empty(), Refusal::NoSupply)?;
    suppliers.sort_by_key(|at| at.distance(back.to).0 as u32);

    let mobility = Mobility::of_group(&movers);
    let from = nav.start_for(back.to, mobility);
    let reached =
        suppliers.into_iter().filter_map(|at| Some((at, nav.goal_for(from, at, mobility)?))).take(MOST_TRIED);
    let drives = reached.filter_map(|(at, to)| {
        Some((at, nav.seconds_along(&nav.course(from, to, PathMode::Quickest, mobility)?, &movers)))
    });
    let (supplier, _) = drives.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or(Refusal::SupplyCutOff)?;
    Ok(vec![Waypoint::new(supplier, PathMode::Quickest, Task::Rearm), back])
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
    let back = Waypoint { task: Task::Move, ..way_back(forces, &vehicles, path)? };
    let legs = [pick_up, Waypoint::new(to, path, Task::Dismount), back];
    Ok(legs.map(|leg| Waypoint { passengers: Some(passengers), ..leg }).into())
}

/// To where these units stand now, and as they stand.
fn way_back(troops: &Troops, units: &[UnitId], path: PathMode) -> Result<Waypoint, Refusal> {
    let active = || units.iter().map(|id| troops.units.get(*id)).filter(|unit| unit.body.is_active());
    let middle = Point::mean(active().map(|unit| unit.body.at)).ok_or(Refusal::NobodyLeft)?;
    let nearest =
        active().min_by_key(|unit| unit.body.at.distance(middle).0 as u32).ok_or(Refusal::NobodyLeft)?;
    let walks = |id: &UnitId| troops.index().kind(*id).on_foot() && troops.units.body(*id).is_active();
    let task = match () {
        () if nearest.drive.defending || nearest.body.dug_in > 0.0 => Task::Defend,
        () if units.iter().any(walks) => Task::Dismount,
        () => Task::Move,
    };
    Ok(Waypoint { facing: Some(nearest.body.heading), ..Waypoint::new(nearest.body.at.cell(), path, task) })
}
