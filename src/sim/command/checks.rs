//! Whether an order makes sense. Nothing here looks at the enemy.

use crate::scenario::{
    MAX_PATROL_POINTS, MAX_WAYPOINTS, Order, Procedures, Recipient, Role, SideId, Task, Tick, Waypoint,
};
use crate::sim::Refusal;
use crate::sim::field::Field;
use crate::sim::stage::Stage;
use crate::terrain::{Bearing, Cell, Metres, Terrain};

const SPACINGS: std::ops::RangeInclusive<f32> = 5.0..=1000.0;

pub fn check(field: &Field, side: SideId, order: &Order) -> Result<(), Refusal> {
    let stage = field.stage();
    require(field.standing.outcome.is_none(), Refusal::BattleOver)?;
    check_form(stage, side, order)?;
    match order {
        Order::Move { who, waypoints } | Order::Patrol { who, waypoints } => {
            let mut alive = stage.addressees(who);
            alive.retain(|unit| {
                field.units.body(*unit).status.is_alive() && !field.units.get(*unit).condition.immobilised
            });
            require(!alive.is_empty(), Refusal::NobodyLeft)?;
            let demolishes = waypoints.iter().any(|waypoint| waypoint.task == Task::Demolish);
            require(
                !demolishes || alive.iter().any(|unit| stage.kind(*unit).role == Role::Engineer),
                Refusal::NeedsEngineers,
            )
        }
        Order::Deploy { .. } | Order::Entrench { .. } | Order::Lay { .. } | Order::Register { .. } => {
            require(field.now() == Tick(0), Refusal::DeploymentOver)
        }
        _ => Ok(()),
    }
}

/// The checks that hold at any moment of a battle: ids, cells and figures.
pub fn check_form(stage: &Stage, side: SideId, order: &Order) -> Result<(), Refusal> {
    let own = |formation: &_| check_recipient(stage, side, &Recipient::Formation(*formation));
    match order {
        Order::Move { who, waypoints } => {
            check_recipient(stage, side, who).and(check_chain(stage, waypoints, MAX_WAYPOINTS))
        }
        Order::Patrol { who, waypoints } => {
            check_recipient(stage, side, who).and(check_chain(stage, waypoints, MAX_PATROL_POINTS))
        }
        Order::Halt { who } => check_recipient(stage, side, who),
        Order::Procedures { formation, procedures } => own(formation).and(check_procedures(procedures)),
        Order::Deploy { formation, at, facing } => {
            own(formation).and(on_map(stage, *at)).and(check_facing(Some(*facing)))
        }
        Order::Entrench { formation, .. } => own(formation),
        Order::FireMission { at, .. } | Order::Lay { at, .. } | Order::Register { at } => on_map(stage, *at),
        Order::Go { .. } | Order::CeaseFire { .. } => Ok(()),
    }
}

pub fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

fn on_map(stage: &Stage, cell: Cell) -> Result<(), Refusal> {
    require(stage.map().contains(cell), Refusal::OffMap(cell))
}

fn check_recipient(stage: &Stage, side: SideId, who: &Recipient) -> Result<(), Refusal> {
    let own = match who {
        Recipient::Formation(id) => stage.scenario.formations.get(id.index()).is_some_and(|f| f.side == side),
        Recipient::Units(units) => {
            require(!units.is_empty(), Refusal::NobodyLeft)?;
            units.iter().all(|unit| stage.tags.get(unit.index()).is_some_and(|tag| tag.side == side))
        }
    };
    require(own, Refusal::NotYours)
}

fn check_chain(stage: &Stage, waypoints: &[Waypoint], most: usize) -> Result<(), Refusal> {
    require((1..=most).contains(&waypoints.len()), Refusal::WaypointCount(most))?;
    waypoints.iter().try_for_each(|waypoint| {
        on_map(stage, waypoint.to)?;
        check_facing(waypoint.facing)?;
        require(waypoint.spacing.is_none_or(|spacing| SPACINGS.contains(&spacing.0)), Refusal::BadFigure)?;
        let bridge = stage.map().terrain(waypoint.to) == Terrain::Bridge;
        require(waypoint.task != Task::Demolish || bridge, Refusal::NoBridge(waypoint.to))
    })
}

fn check_facing(facing: Option<Bearing>) -> Result<(), Refusal> {
    require(facing.is_none_or(|facing| facing.0.abs() <= 720.0), Refusal::BadFigure)
}

fn check_procedures(procedures: &Procedures) -> Result<(), Refusal> {
    let sound = |range: Option<Metres>| range.is_none_or(|range| range.0 >= 0.0 && range.0.is_finite());
    let ranges = sound(procedures.armour_range) && sound(procedures.infantry_range);
    require(ranges && SPACINGS.contains(&procedures.spacing.0), Refusal::BadFigure)
}
