//! When a platoon breaks contact, by its standing procedures or because it has lost its cohesion, and how.

use model::{
    Event, ForceId, FormationId, MAX_WAYPOINTS, Recipient, Role, Status, Task, UnderFire, UnitId, Waypoint,
};
use nav::{Mobility, Mover, PathMode};
use terrain::{Class, Metres, Point};

use super::{morale, retreat};
use crate::context::{Forces, Troops};
use crate::movement::{self, Motive};
use crate::support::{self, Clouds};
use crate::transport;
use crate::unit::Incoming;

/// How far men on foot, vehicles and helicopters fall back.
const ON_FOOT_BY: Metres = Metres(350.0);
const VEHICLES_BY: Metres = Metres(700.0);
const HELICOPTERS_BY: Metres = Metres(1200.0);
/// Seconds before a platoon that has withdrawn, or has found no way to, thinks of it again.
const AGAIN_AFTER: u32 = 45;
/// A platoon that has broken once does so again only on losing this much more.
const FURTHER_LOSS: f32 = 0.05;
/// A crippled vehicle counts as this much of one.
const CRIPPLED: f32 = 0.5;

/// One of the platoon has just come under fire. Says whether the platoon withdraws for it.
pub fn consider(forces: &mut Forces, clouds: &mut Clouds, platoon: FormationId, incoming: Incoming) -> bool {
    let (index, now, state) = (forces.index(), forces.now(), *forces.formations.get(platoon));
    let (side, Some(at)) = (platoon.side(), forces.centre(platoon)) else { return false };
    let under_way = || {
        forces
            .marches
            .all
            .iter()
            .any(|march| march.motive == Motive::Withdrawal && march.formation == platoon)
    };
    let free = || state.withdrew_at.is_none_or(|tick| now.since(tick) >= AGAIN_AFTER) && !under_way();

    if let Some(loss) = breaking_loss(forces, platoon, incoming) {
        let starts = !under_way();
        let state = forces.formations.get_mut(platoon);
        (state.broke_at, state.broken_until) =
            (Some(loss), Some(now + index.figures().cohesion.broken_seconds as u32));
        forces.log.report(side, Event::Broke { formation: platoon, at });
        if starts {
            withdraw(forces, clouds, platoon, incoming);
        }
        return true;
    }
    let lost = || {
        index.units_of(platoon).filter(|unit| forces.units.body(*unit).status == Status::Destroyed).count()
    };
    let bled = state.procedures.withdraw_at.is_some_and(|percent| {
        !state.withdrawn && lost() * 100 >= usize::from(percent).max(1) * index.formation(platoon).units.len()
    });
    let evades =
        index.units_of(platoon).all(|unit| index.kind(unit).flies() || !forces.units.body(unit).is_active());
    let shy = match state.procedures.under_fire {
        UnderFire::Withdraw => true,
        UnderFire::Cover => evades || state.broken_until.is_some(),
        UnderFire::Continue => state.broken_until.is_some(),
    };
    if !(bled || shy && incoming.deadly) || !free() {
        return false;
    }
    forces.formations.get_mut(platoon).withdrawn |= bled;
    let goes = withdraw(forces, clouds, platoon, incoming);
    if goes {
        forces.log.report(side, Event::Withdrawing { formation: platoon, at });
    }
    goes
}

/// The share of a formation's units that is out of the fight.
fn loss(troops: &Troops, formation: FormationId) -> f32 {
    let left = |id: UnitId| {
        let (unit, kind) = (troops.units.get(id), troops.index().kind(id));
        match unit.condition {
            condition if unit.body.status == Status::Destroyed || condition.routing => 0.0,
            condition if condition.immobilised || condition.disarmed => CRIPPLED,
            condition if kind.on_foot() => f32::from(condition.men) / f32::from(kind.men.max(1)),
            _ => 1.0,
        }
    };
    let units = troops.index().units_of(formation);
    1.0 - units.clone().map(left).sum::<f32>() / units.count() as f32
}

/// The platoon's loss, if that or its company's is more than it will stand.
fn breaking_loss(forces: &Forces, platoon: FormationId, incoming: Incoming) -> Option<f32> {
    let (index, state) = (forces.index(), forces.formations.get(platoon));
    let (figures, formation) = (&index.figures().cohesion, index.formation(platoon));
    let able = || index.units_of(platoon).filter(|unit| can_withdraw(forces, *unit));
    let dug_in = 2 * able().filter(|unit| forces.units.body(*unit).dug_in >= 0.5).count() > able().count();
    // Nobody leaves a trench to get away from shells.
    if !index.setting().morale || able().next().is_none() || dug_in && incoming.bearing().is_none() {
        return None;
    }
    let limit = |share: f32| {
        share * index.figures().training.skill(formation.training)
            + if dug_in { figures.dug_in_bonus } else { 0.0 }
    };
    let own = loss(forces, platoon);
    let company_gone = || {
        incoming.deadly
            && index
                .parent(platoon)
                .is_some_and(|company| loss(forces, company) >= limit(figures.company_breaks))
    };
    let worse = state.broke_at.is_none_or(|before| own >= before + FURTHER_LOSS);
    let stays = || {
        let mut squads = able().filter(|unit| index.kind(*unit).on_foot()).peekable();
        squads.peek().is_some() && squads.all(|squad| morale::keeps_to_trench(forces, squad))
    };
    (worse && (own >= limit(figures.platoon_breaks) || company_gone()) && !stays()).then_some(own)
}

fn can_withdraw(troops: &Troops, id: UnitId) -> bool {
    let unit = troops.units.get(id);
    unit.body.is_active() && !unit.condition.routing && !unit.condition.immobilised
}

/// Vehicles and men on foot each go their own way, so that neither waits under fire for the other. Says
/// whether any found a way.
fn withdraw(forces: &mut Forces, clouds: &mut Clouds, platoon: FormationId, incoming: Incoming) -> bool {
    let (index, now) = (forces.index(), forces.now());
    let first_try = forces.formations.get_mut(platoon).withdrew_at.replace(now).is_none();
    let mut marches = forces.marches.all.iter().filter(|march| march.formation == platoon);
    if marches.any(|march| march.waypoints.iter().any(Waypoint::is_lift)) {
        forces.fail(platoon, "it has been driven off, and has given up its lift");
    }
    transport::board_if_near(forces, &Vec::from_iter(index.units_of(platoon)));
    let able = index.units_of(platoon).filter(|unit| can_withdraw(forces, *unit));
    let (squads, vehicles): (Vec<UnitId>, Vec<UnitId>) = able.partition(|unit| index.kind(*unit).on_foot());
    let whole = squads.is_empty() || vehicles.is_empty();
    let mut goes = false;
    for mut group in [vehicles, squads] {
        let Some(middle) = Point::mean(group.iter().map(|unit| forces.units.body(*unit).at)) else {
            continue;
        };
        let leader = group
            .iter()
            .copied()
            .min_by_key(|unit| forces.units.body(*unit).at.distance(middle).0 as u32)
            .expect("it has a middle");
        let movers: Vec<Mover> = group.iter().map(|unit| index.kind(*unit).mover()).collect();
        let (mobility, dangers) =
            (Mobility::of_group(&movers), retreat::dangers(forces, leader, Some(incoming)));
        let danger = middle.bearing_to(dangers[0]);
        group.iter().for_each(|unit| _ = support::pop_smoke(forces, clouds, *unit, danger));
        let distance = match mobility.class {
            Class::Foot => ON_FOOT_BY,
            Class::Air => HELICOPTERS_BY,
            _ => VEHICLES_BY,
        };
        let way = retreat::way_back(forces, leader, mobility, &dangers, distance);
        group.extend(group.clone().into_iter().flat_map(|carrier| transport::passengers(forces, carrier)));
        group.sort_unstable();
        let Some(way) = way else {
            movement::halt(forces, &group);
            continue;
        };
        // Tanks keep their thick armour to the enemy.
        let task = if index.kind(leader).role == Role::Tank { Task::Reverse } else { Task::Move };
        let leg = |corner: &Point| Waypoint {
            facing: Some(danger),
            ..Waypoint::new(corner.cell(), PathMode::Shortest, task)
        };
        let who = if whole { Recipient::Formation(platoon) } else { Recipient::Units(group.clone()) };
        movement::begin(
            forces,
            who,
            group,
            way.iter().take(MAX_WAYPOINTS).map(leg).collect(),
            Motive::Withdrawal,
        );
        goes = true;
    }
    if !goes && first_try {
        forces.fail(platoon, "it has no way back, and stays where it is");
    }
    goes
}

/// Broken platoons take orders again when their time is up.
pub fn regroup(forces: &mut Forces) {
    let now = forces.now();
    for platoon in forces.index().formation_ids() {
        if forces.formations.get_mut(platoon).broken_until.take_if(|until| *until <= now).is_some()
            && let Some(at) = forces.centre(platoon)
        {
            let side = platoon.side();
            forces.log.report(side, Event::Regrouped { formation: platoon, at });
        }
    }
}
