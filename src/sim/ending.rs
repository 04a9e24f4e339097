//! The end of the battle: when a side is destroyed or breaks off, what it yields, and who has won by how much.

use bevy_ecs::prelude::*;
use model::{
    Attrition, Ending, Event, ForceId, FormationId, Grade, Objective, Outcome, SideId, Status, Tick, UnitId,
};
use nav::{NavMap, PathMode};
use scenario::{Arrival, Effect};
use terrain::Cell;

use crate::context::Clock;
use crate::ground::Ground;
use crate::log::EventLog;
use crate::scenario_index::ScenarioIndex;
use crate::score::Scoreboard;
use crate::triggers;
use crate::unit::{Body, Column, UnitCondition, UnitInfo};

/// The most platoons whose way to an objective is searched for.
const MOST_TRIED: usize = 8;

pub fn decide(
    index: Res<ScenarioIndex>,
    clock: Res<Clock>,
    ground: Res<Ground>,
    bodies: Query<&Body>,
    conditions: Query<&UnitCondition>,
    mut scoreboard: ResMut<Scoreboard>,
    mut log: ResMut<EventLog>,
) {
    let (index, now) = (&*index, clock.0);
    let (bodies, conditions) = (Column::of(bodies, index), Column::of(conditions, index));
    let destroyed = SideId::BOTH.map(|side| !fights_on(index, &bodies, &scoreboard, side));
    let broken = SideId::BOTH
        .map(|side| scoreboard.gave_up[side] || is_broken(index, &scoreboard, &mut log, now, side));
    let out = SideId::BOTH.map(|side| destroyed[side] || broken[side]);
    let has_left =
        |side: SideId| destroyed[side] && scoreboard.exits.iter().any(|(unit, _)| unit.side() == side);
    let ending = match () {
        () if scoreboard.surrendered.contains(&true) => Ending::Surrender,
        () if scoreboard.called_off => Ending::Trigger,
        () if SideId::BOTH.into_iter().any(has_left) => Ending::Exited,
        () if destroyed.contains(&true) => Ending::Destroyed,
        () if broken.contains(&true) => Ending::Broken,
        () if scoreboard.truce == [true; 2] => Ending::Ceasefire,
        () if now >= index.setting().end() => Ending::TimeLimit,
        () => return,
    };

    // A side with units left keeps the field from one with none.
    let out = match ending {
        Ending::Surrender => scoreboard.surrendered,
        _ if destroyed.contains(&true) => destroyed,
        _ => out,
    };
    let master =
        SideId::BOTH.into_iter().find(|side| ending != Ending::Trigger && !out[*side] && out[side.enemy()]);
    if let Some(side) = master {
        let reaches = |objective: &Objective| {
            could_reach(index, ground.obstacles.nav(), &bodies, &conditions, side, objective, now)
        };
        let objectives =
            || index.setting().objectives_by_id().enumerate().filter(|(_, (_, it))| it.is_known_to(side));
        for (place, (id, objective)) in objectives().filter(|(_, (_, it))| it.exit_for.is_none()) {
            if scoreboard.holders[place] != Some(side) && reaches(objective) {
                scoreboard.holders[place] = Some(side);
                let event = Event::ObjectiveTaken { objective: id, side };
                if objective.is_known_to(side.enemy()) {
                    log.tell(side.enemy(), event.clone());
                }
                log.report(side, event);
            }
        }
        let exits = objectives().map(|(_, it)| it).filter(|(_, it)| it.exit_for == Some(side) && reaches(it));
        if let Some((exit, _)) = exits.max_by_key(|(_, it)| it.points) {
            let free = index.infos.iter().filter(|info| {
                info.side == side && bodies[info.id].status.is_alive() && !conditions[info.id].immobilised
            });
            scoreboard.exits.extend(free.map(|info| (info.id, exit)));
        }
        // The time that is left counts for the side that keeps the field, and for no other.
        let kept: Vec<_> =
            scoreboard.holders.iter().map(|holder| holder.filter(|holder| *holder == side)).collect();
        let Scoreboard { earned, contested, garrisons, .. } = &mut *scoreboard;
        (*contested, *garrisons) = Default::default();
        garrisons.pay(earned, index.setting(), &kept, index.setting().end().since(now));
    }

    let scores = scoreboard.scores(index).map(|score| score as f32);
    let ahead = SideId::BOTH.into_iter().find(|side| scores[*side] > scores[side.enemy()]);
    // A side that has left the field can still win only by its mission, or by ground that the enemy is too late for.
    let has_claim = |side: SideId| {
        scoreboard.holders.contains(&Some(side))
            || scoreboard.mission_points(index, side, scoreboard.earned[side]) > 0
    };
    let winner = master.filter(|side| ending == Ending::Surrender || !has_claim(side.enemy())).or(ahead);
    let grade = winner.map(|side| {
        let (figures, lead) = (
            &index.figures().victory,
            (scores[side] - scores[side.enemy()]) / (scores[0] + scores[1]).max(1.0),
        );
        let was_wavering = scoreboard.share_lost(index, side) >= wavering_share(index, side);
        match lead {
            _ if lead >= figures.decisive && !was_wavering => Grade::Decisive,
            _ if lead >= figures.clear => Grade::Clear,
            _ => Grade::Marginal,
        }
    });
    scoreboard.outcome = Some(Outcome { winner, ending, grade, departed: master.map(SideId::enemy) });
}

/// Whether a side has a unit on the map, or one that can still come.
fn fights_on(index: &ScenarioIndex, bodies: &Column<Body>, scoreboard: &Scoreboard, side: SideId) -> bool {
    let end = index.setting().end();

    let can_be_called = |platoon: FormationId| {
        let calls = |effect: &Effect| matches!(effect, Effect::Reinforce(called) if index.platoons(*called).contains(&platoon));
        let mut triggers = index.scenario.triggers.iter().enumerate();
        triggers.any(|(place, trigger)| {
            trigger.effects.iter().any(calls) && triggers::can_fire_without(index, scoreboard, side, place)
        })
    };
    let own = || index.infos.iter().filter(|info| info.side == side);
    own().any(|info| bodies[info.id].status.is_alive())
        || own().filter(|info| bodies[info.id].status == Status::Expected).any(|info| {
            match index.formation(info.platoon).arrival {
                Arrival::At(tick) => tick < end,
                _ => can_be_called(info.platoon),
            }
        })
}

/// The share of its points lost from which a side is near breaking.
fn wavering_share(index: &ScenarioIndex, side: SideId) -> f32 {
    index.figures().cohesion.warning * f32::from(index.scenario.break_at[side]) / 100.0
}

/// It also warns a side whose losses have just come near to breaking it.
fn is_broken(
    index: &ScenarioIndex,
    scoreboard: &Scoreboard,
    log: &mut EventLog,
    now: Tick,
    side: SideId,
) -> bool {
    let fresh =
        scoreboard.losses.iter().rev().take_while(|loss| loss.tick == now).filter(|loss| loss.side == side);
    let fresh: u32 = fresh.map(|loss| index.rules()[loss.kind].cost.max(1)).sum();
    if fresh == 0 {
        return false;
    }
    let (share, Attrition { lost, break_at }) =
        (scoreboard.share_lost(index, side), scoreboard.attrition(index, side));
    let warning = wavering_share(index, side);
    if break_at < 100
        && lost < break_at
        && share >= warning
        && share - fresh as f32 / (index.points[side] as f32) < warning
    {
        log.report(side, Event::Wavering { side, percent: lost, break_at });
    }
    lost >= break_at
}

/// Whether any of a side's ground units could get into an objective before the time limit.
fn could_reach(
    index: &ScenarioIndex,
    nav: &NavMap,
    bodies: &Column<Body>,
    conditions: &Column<UnitCondition>,
    side: SideId,
    objective: &Objective,
    now: Tick,
) -> bool {
    let seconds_left = |info: &UnitInfo| match (bodies[info.id].status, index.formation(info.platoon).arrival)
    {
        (Status::Active, _) => Some(index.setting().end().since(now) as f32),
        (Status::Expected, Arrival::At(tick)) => Some(index.setting().end().since(tick) as f32),
        _ => None,
    };
    let outside =
        |id: UnitId| (bodies[id].at.distance(objective.at.centre()).0 - objective.radius.0).max(0.0);
    let able = index
        .infos
        .iter()
        .filter(|info| info.side == side && !index.kind(info.id).flies() && !conditions[info.id].routing);
    let mut able: Vec<(&UnitInfo, f32)> = able.filter_map(|info| Some((info, seconds_left(info)?))).collect();
    if able.iter().any(|(info, _)| bodies[info.id].is_active() && outside(info.id) == 0.0) {
        return true;
    }
    able.retain(|(info, _)| !conditions[info.id].immobilised);
    able.dedup_by_key(|(info, _)| (info.platoon, info.kind));
    able.sort_by_key(|(info, left)| {
        (outside(info.id) / index.kind(info.id).mover().road_speed - left) as i32
    });
    let ways = able.into_iter().filter_map(|(info, left)| {
        let mover = index.kind(info.id).mover();
        let from = nav.start_for(bodies[info.id].at.cell(), mover.mobility);
        let inside = |cell: Cell| {
            cell.distance(objective.at) <= objective.radius
                && nav.passable(cell, mover.mobility)
                && nav.connected(from, cell, mover.mobility)
        };
        let edge = objective.at.centre()
            + (from.centre() - objective.at.centre()).direction() * objective.radius.cells();
        let to =
            nav.nearest(nav.map().clamp(edge).cell(), (2.0 * objective.radius.cells()) as u16 + 1, inside)?;
        Some((from, to, mover, left))
    });
    ways.take(MOST_TRIED).any(|(from, to, mover, left)| {
        nav.route(from, to, PathMode::Quickest, &[mover]).is_some_and(|route| route.seconds <= left)
    })
}
