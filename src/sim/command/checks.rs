//! Whether an order makes sense. Nothing here looks at the enemy.

use model::plan::{MAX_MISSION_FORCES, MAX_MISSION_POINTS, Mission};
use model::{
    Battery, Crossing, FireArc, FireRole, ForceId, FormationId, MAX_AREA_FIRE, MAX_FIRE_LINE,
    MAX_FIRE_RADIUS, MAX_FIRE_SECONDS, MAX_LIFT, MAX_PATROL_POINTS, MAX_WAYPOINTS, MOST_DEGREES, Order,
    PlannedFire, Procedures, Recipient, Refusal, SPACINGS, SideId, Status, Task, Tick, UnitId, Waypoint,
    bridge_meant, landing_zone,
};
use terrain::{Bearing, Cell, Metres};

use crate::context::{Battlefield, Forces};
use crate::scenario_index::ScenarioIndex;
use crate::stores::Loads;

pub fn check(field: &Battlefield, loads: &Loads, side: SideId, order: &Order) -> Result<(), Refusal> {
    let index = field.index();
    require(field.scoreboard.outcome.is_none(), Refusal::BattleOver)?;
    check_form(index, side, order)?;
    match order {
        Order::Move { who, waypoints } | Order::Patrol { who, waypoints } => {
            let mut alive = index.addressees(who);
            alive.retain(|unit| {
                field.units.body(*unit).status.is_alive() && !field.units.get(*unit).condition.immobilised
            });
            require(!alive.is_empty(), Refusal::NobodyLeft)?;
            require(alive.iter().any(|unit| obeys(field, *unit)), Refusal::Broken)?;
            let lays = |waypoint: &Waypoint| waypoint.task == Task::LayBridge;
            waypoints.iter().try_for_each(|waypoint| match check_means(field, loads, &alive, waypoint) {
                // It may be about to lay that bridge itself.
                Err(Refusal::NoBridge(_)) if waypoints.iter().any(lays) => Ok(()),
                checked => checked,
            })
        }
        Order::Halt { who } => {
            let mut alive = index.addressees(who);
            alive.retain(|unit| field.units.body(*unit).status.is_alive());
            require(alive.is_empty() || alive.iter().any(|unit| obeys(field, *unit)), Refusal::Broken)
        }
        Order::Deploy { .. }
        | Order::Entrench { .. }
        | Order::Lay { .. }
        | Order::LayLine { .. }
        | Order::PrepareDemolition { .. }
        | Order::Register { .. } => require(field.now() == Tick(0), Refusal::DeploymentOver),
        _ => Ok(()),
    }
}

/// Whether these units have what a waypoint's task takes.
fn check_means(forces: &Forces, loads: &Loads, units: &[UnitId], waypoint: &Waypoint) -> Result<(), Refusal> {
    let (index, side) = (forces.index(), units[0].side());
    let any =
        |has: &dyn Fn(UnitId) -> bool, otherwise| require(units.iter().any(|unit| has(*unit)), otherwise);
    let nav = forces.knowledge[side].obstacles.nav();
    let must_land = waypoint.task == Task::Dismount
        || waypoint.task == Task::PickUp
        || units.iter().any(|unit| index.kind(*unit).on_foot());
    if waypoint.lands()
        && must_land
        && units.iter().any(|unit| index.kind(*unit).flies() && index.kind(*unit).seats > 0)
    {
        landing_zone(nav, waypoint.to).ok_or(Refusal::NoLandingZone(waypoint.to))?;
    }
    match waypoint.task {
        Task::Demolish => bridge_meant(nav, waypoint.to).map(drop).ok_or(Refusal::NoBridge(waypoint.to)),
        Task::LayMines => any(&|unit| loads.of(unit).mines > 0, Refusal::NoMines),
        Task::Rearm => require(!index.suppliers[side].is_empty(), Refusal::NoSupply),
        Task::LayBridge => {
            any(&|unit| loads.of(unit).bridge, Refusal::NeedsBridgeLayer)?;
            any(
                &|unit| {
                    !Crossing::all(nav, waypoint.to, index.kind(unit).span, index.kind(unit).mobility())
                        .is_empty()
                },
                Refusal::NoGap(waypoint.to),
            )
        }
        _ => Ok(()),
    }?;
    waypoint.check_means(units.iter().map(|unit| index.kind(*unit)))
}

/// Whether a unit will take an order to move. Passengers go by their carrier.
pub fn obeys(forces: &Forces, id: UnitId) -> bool {
    let mover = if let Status::Aboard(carrier) = forces.units.body(id).status { carrier } else { id };
    !forces.units.get(mover).condition.routing
        && forces.formations.get(forces.index().info(id).platoon).broken_until.is_none()
}

/// The checks that hold at any moment of a battle: ids, cells and figures.
pub fn check_form(index: &ScenarioIndex, side: SideId, order: &Order) -> Result<(), Refusal> {
    let own = |formation: &_| check_recipient(index, side, &Recipient::Formation(*formation));
    match order {
        Order::Move { who, waypoints } => {
            check_recipient(index, side, who).and(check_chain(index, side, waypoints, MAX_WAYPOINTS))
        }
        Order::Patrol { who, waypoints } => {
            check_recipient(index, side, who).and(check_chain(index, side, waypoints, MAX_PATROL_POINTS))
        }
        Order::Recall { who }
        | Order::Halt { who }
        | Order::Target { who, .. }
        | Order::PopSmoke { who }
        | Order::Rearm { who } => check_recipient(index, side, who),
        Order::AreaFire { who, at, seconds } => {
            let lasts = require((1..=MAX_AREA_FIRE).contains(seconds), Refusal::BadFigure);
            check_recipient(index, side, who).and(on_map(index, *at)).and(lasts)
        }
        Order::Face { who, facing } => check_recipient(index, side, who).and(check_facing(Some(*facing))),
        Order::CoverArc { formation, arc } => {
            let sound = |arc: FireArc| {
                (1.0..=360.0).contains(&arc.width) && arc.range.0 >= 0.0 && arc.range.0.is_finite()
            };
            own(formation)
                .and(check_facing(arc.map(|arc| arc.facing)))
                .and(require(arc.is_none_or(sound), Refusal::BadFigure))
        }
        Order::Procedures { formation, procedures } => own(formation).and(check_procedures(procedures)),
        Order::Deploy { formation, at, facing } => {
            own(formation).and(on_map(index, *at)).and(check_facing(Some(*facing)))
        }
        Order::Entrench { formation, .. }
        | Order::Drills { formation, .. }
        | Order::TakeBack { formation }
        | Order::Report { formation, .. } => own(formation),
        Order::Mission(mission) => check_mission(index, side, mission),
        Order::Attach { formation, parent } => {
            own(formation).and(own(parent))?;
            let is_platoon = |id: &FormationId| !index.formation(*id).units.is_empty();
            require(is_platoon(formation) && !is_platoon(parent), Refusal::CannotAttach)
        }
        Order::Assign { role: FireRole::AtCallOf(formation), .. } => own(formation),
        Order::Draw(drawing) | Order::Erase(drawing) => {
            let is_sound =
                drawing.kind.points().contains(&drawing.points.len()) && drawing.has_fitting_text();
            require(is_sound, Refusal::BadDrawing)?;
            drawing.points.iter().try_for_each(|cell| on_map(index, *cell))
        }
        Order::Lift { carriers, passengers, to, .. } => {
            own(carriers).and(own(passengers)).and(on_map(index, *to))
        }
        Order::PlanFire { mission: PlannedFire { at, to, radius, seconds, lift_within, .. }, .. } => {
            let (to, radius) = (to.unwrap_or(*at), radius.unwrap_or(Metres(0.0)));
            let sound = at.distance(to) <= MAX_FIRE_LINE
                && (Metres(0.0)..=MAX_FIRE_RADIUS).contains(&radius)
                && seconds.is_none_or(|seconds| (1..=MAX_FIRE_SECONDS).contains(&seconds))
                && lift_within.is_none_or(|range| (Metres(0.0)..=MAX_LIFT).contains(&range));
            on_map(index, *at).and(on_map(index, to)).and(require(sound, Refusal::BadFigure))
        }
        Order::LayLine { from, to, .. } => on_map(index, *from).and(on_map(index, *to)),
        Order::FireMission { at, .. }
        | Order::Blow { at }
        | Order::Suspect { at, .. }
        | Order::Lay { at, .. }
        | Order::PrepareDemolition { at, .. }
        | Order::Register { at } => on_map(index, *at),
        Order::Assign { .. }
        | Order::Go { .. }
        | Order::BreakOff
        | Order::Surrender
        | Order::Truce { .. }
        | Order::CeaseFire { .. }
        | Order::CancelFire { .. }
        | Order::CounterBattery { .. } => Ok(()),
    }
}

fn check_mission(index: &ScenarioIndex, side: SideId, mission: &Mission) -> Result<(), Refusal> {
    require(!mission.formations.is_empty(), Refusal::NobodyLeft)?;
    let is_sound = mission.via.len().max(mission.support.len()) <= MAX_MISSION_POINTS
        && mission.formations.len().max(mission.batteries.len()) <= MAX_MISSION_FORCES
        && mission.losses.is_none_or(|losses| (1..=100).contains(&losses));
    require(is_sound, Refusal::BadFigure)?;
    let own = |formation: &FormationId| check_recipient(index, side, &Recipient::Formation(*formation));
    mission.formations.iter().try_for_each(own)?;
    mission.batteries.iter().try_for_each(|battery| match battery {
        Battery::OnMap(platoon) => own(platoon).and_then(|()| {
            require(
                index.units_of(*platoon).any(|unit| index.indirect_mounting(unit).is_some()),
                Refusal::NotYours,
            )
        }),
        Battery::OffMap(id) => {
            require(id.side() == side && index.scenario.support.find(*id).is_some(), Refusal::NotYours)
        }
    })?;
    mission.cells().try_for_each(|cell| on_map(index, cell))
}

pub fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

fn on_map(index: &ScenarioIndex, cell: Cell) -> Result<(), Refusal> {
    require(index.map().contains(cell), Refusal::OffMap(cell))
}

fn check_recipient(index: &ScenarioIndex, side: SideId, who: &Recipient) -> Result<(), Refusal> {
    let own = match who {
        Recipient::Formation(id) => id.side() == side && index.scenario.formations.find(*id).is_some(),
        Recipient::Units(units) if units.is_empty() => return Err(Refusal::NobodyLeft),
        Recipient::Units(units) => {
            units.iter().all(|id| id.side() == side && index.infos.find(*id).is_some())
        }
    };
    require(own, Refusal::NotYours)
}

fn check_chain(
    index: &ScenarioIndex,
    side: SideId,
    waypoints: &[Waypoint],
    most: usize,
) -> Result<(), Refusal> {
    require((1..=most).contains(&waypoints.len()), Refusal::WaypointCount(most))?;
    waypoints.iter().try_for_each(|waypoint| {
        waypoint.check(index.map())?;
        waypoint
            .passengers
            .map_or(Ok(()), |platoon| check_recipient(index, side, &Recipient::Formation(platoon)))
    })
}

fn check_facing(facing: Option<Bearing>) -> Result<(), Refusal> {
    require(facing.is_none_or(|facing| facing.0.abs() <= MOST_DEGREES), Refusal::BadFigure)
}

fn check_procedures(procedures: &Procedures) -> Result<(), Refusal> {
    let sound = |range: Option<Metres>| range.is_none_or(|range| range.0 >= 0.0 && range.0.is_finite());
    let ranges = sound(procedures.armour_range) && sound(procedures.infantry_range);
    require(
        ranges && procedures.relocate_after != Some(0) && SPACINGS.contains(&procedures.spacing.0),
        Refusal::BadFigure,
    )
}
