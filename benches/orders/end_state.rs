//! Whether an order was carried out as meant, judged by how things stand afterwards.

use std::collections::BTreeSet;

use model::march::{can_fire_directly, has_view};
use model::*;
use nav::Mark;
use sim::scene::BLUE;
use terrain::{Cell, Metres, Point};

use super::exercise::{Exercise, Kind, Twist};
use super::play::{BARRAGE, Played};

/// A formation stands within this of its waypoint, and so much more for each unit that is out of a carrier.
const NEAR: (Metres, Metres) = (Metres(150.0), Metres(55.0));

fn require(holds: bool, fault: impl ToString) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_string()) }
}

/// The first thing that is not as it was meant.
pub fn check(exercise: &Exercise, played: &Played) -> Result<(), String> {
    let (battle, goal) = (&played.battle, exercise.goal());
    let (view, units) = (battle.view(Viewer::Side(BLUE)), played.able());
    let (setting, last) = (&*view.setting, &exercise.waypoints[exercise.waypoints.len() - 1]);
    let kind = |unit: &UnitView| &setting.rules[unit.kind];
    let squads = || units.iter().filter(|unit| kind(unit).on_foot());
    let task = match exercise.kind {
        Kind::Exit => {
            return require(
                units.iter().all(|unit| unit.status == Status::Exited),
                "some are still on the map",
            );
        }
        Kind::Patrol => {
            let passed = |waypoint: &Waypoint| {
                played.track.iter().any(|at| at.distance(waypoint.to.centre()) <= reach(&units))
            };
            return require(
                exercise.waypoints.iter().all(passed) && !view.marches.is_empty(),
                "it missed a point, or has stopped",
            );
        }
        Kind::Barrage => {
            let bursts = played.events.iter().filter(
                |(_, event)| matches!(event, Event::Burst { at, .. } if at.distance(goal) < Metres(600.0)),
            );
            let lasted = bursts
                .clone()
                .next_back()
                .zip(bursts.clone().next())
                .map_or(0, |(last, first)| last.0.since(first.0));
            return require(lasted.abs_diff(BARRAGE.into()) <= 30, format!("shells fell for {lasted} s"));
        }
        Kind::Timed | Kind::Chain => last.task,
        Kind::Task(task) => task,
    };
    require(played.done.is_some() && view.marches.is_empty(), "it has not arrived")?;
    let place = match task {
        Task::Rearm | Task::PickUp => exercise.start.centre(),
        _ => goal,
    };
    // Those who work at a river stand on their own bank of it.
    let is_at_water = matches!(task, Task::Demolish | Task::LayBridge);
    stands_at(&view, &units, place, !is_at_water)?;
    if task.dismounts() {
        require(squads().all(|squad| squad.status == Status::Active), "a squad is still aboard")?;
    }
    let has_seats_for_all =
        exercise.twist != Twist::Losses && units.iter().map(|unit| kind(unit).seats).any(|seats| seats > 0);
    match task {
        Task::Mount => require(
            !has_seats_for_all
                || 2 * squads().filter(|it| it.status != Status::Active).count() > squads().count(),
            "most squads are on foot",
        ),
        Task::Move
            if has_seats_for_all
                && exercise.kind == Kind::Task(task)
                && exercise.start.distance(last.to) > Metres(1000.0) =>
        {
            require(
                squads().count() == 0 || squads().any(|squad| squad.status != Status::Active),
                "its squads walked beside their carriers",
            )
        }
        Task::Defend => require(
            units.iter().all(|unit| matches!(unit.activity, Activity::DiggingIn | Activity::Defending)),
            "one is not digging in",
        ),
        Task::Position => {
            let sees = |unit: &&UnitView| {
                last.watch.is_some_and(|watch| has_view(setting, kind(unit), unit.at.cell(), watch))
            };
            let mut armed = units.iter().filter(|unit| can_fire_directly(&setting.rules, kind(unit)));
            require(armed.all(|unit| sees(&unit)), "one has no view")
        }
        Task::Reverse => {
            let way_out = played.last_stretch.ok_or("it had no route")?;
            require(
                units.iter().all(|unit| unit.heading.turn_to(way_out).abs() >= 90.0),
                "one has turned its back",
            )
        }
        Task::Breach => {
            let has_losses = battle.losses().len() > usize::from(exercise.twist == Twist::Losses);
            require(
                !has_losses && played.events.iter().any(|(_, event)| matches!(event, Event::Breached { .. })),
                "it cleared no lane, or struck a mine",
            )
        }
        Task::Demolish => require(
            view.marks
                .iter()
                .any(|(cell, mark)| *mark == Mark::BridgeDown && cell.distance(last.to) < Metres(250.0)),
            "the bridge stands",
        ),
        Task::LayBridge => require(bridge_stands(&view.nav, last.to), "there is no bridge"),
        Task::LayMines => {
            let gaps = exercise.waypoints[0]
                .to
                .line_to(last.to)
                .filter(|cell| !view.nav.has_mark(*cell, Mark::Mines))
                .count();
            require(gaps == 0, format!("{gaps} cells of the line have no mines"))
        }
        Task::Rearm => require(units.iter().all(|unit| unit.ammunition == 1.0), "one is not full"),
        Task::PickUp => {
            let riders = Vec::from_iter(
                battle.platoon("squads").into_iter().filter(|squad| squad.status != Status::Destroyed),
            );
            require(riders.iter().all(|squad| squad.status == Status::Active), "a squad is still aboard")?;
            require(
                riders.iter().all(|squad| squad.at.distance(goal) <= reach(&units)),
                "a squad was put down elsewhere",
            )
        }
        _ => Ok(()),
    }
}

fn reach(units: &[UnitView]) -> Metres {
    Metres(NEAR.0.0 + NEAR.1.0 * units.iter().filter(|unit| unit.status == Status::Active).count() as f32)
}

/// All are near the place, on ground that they can use, apart from one another, and with `on_its_bank`, not over water.
fn stands_at(view: &SideView, units: &[UnitView], place: Point, on_its_bank: bool) -> Result<(), String> {
    let (map, rules, reach) = (view.nav.map(), &view.setting.rules, reach(units));
    let (mut bank, mut open) = (BTreeSet::from([place.cell()]), vec![place.cell()]);
    while let Some(cell) = open.pop() {
        let is_ground = |next: &Cell| !is_wet(map, *next) && next.centre().distance(place).0 <= 2.0 * reach.0;
        open.extend(map.beside(cell).filter(|next| is_ground(next) && bank.insert(*next)));
    }
    let afield = || units.iter().filter(|unit| unit.status == Status::Active);
    for unit in afield() {
        let (kind, cell) = (&rules[unit.kind], unit.at.cell());
        require(
            unit.at.distance(place) <= reach,
            format!("its {} is {} away", kind.id, unit.at.distance(place)),
        )?;
        require(
            view.nav.passable(cell, kind.mobility()),
            format!("its {} stands on closed ground at {cell}", kind.id),
        )?;
        require(
            kind.flies() || !on_its_bank || bank.contains(&cell),
            format!("its {} is in or over water at {cell}", kind.id),
        )?;
        let is_inside = |other: &UnitView| {
            other.id != unit.id && !rules[other.kind].on_foot() && other.at.distance(unit.at) < Metres(5.0)
        };
        require(kind.on_foot() || !afield().any(is_inside), format!("two vehicles share {cell}"))?;
    }
    Ok(())
}
