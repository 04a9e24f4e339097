//! Locating guns that fire, and what being shelled does to them.

use bevy_ecs::prelude::*;
use model::{
    Battery, Event, FormationId, LocatedGuns, LocatedId, Recipient, SideId, Task, UnderFire, UnitId, Waypoint,
};
use nav::{Mobility, Mover, PathMode};
use terrain::{Metres, Point};

use super::batteries::{Batteries, Guns};
use crate::context::{Forces, ForcesParam, Troops};
use crate::dice::Purpose;
use crate::knowledge::Fix;
use crate::knowledge::Intelligence;
use crate::movement::{self, Motive};

/// Degrees from a battery's heading in which it looks for its next position: to a flank first, and never ahead.
const WAYS_OUT: [f32; 5] = [90.0, -90.0, 135.0, -135.0, 180.0];

/// A battery has fired a volley, from the map or off it. The enemy may locate it.
pub(super) fn listen(troops: &mut Troops, knowledge: &mut Intelligence, guns: &Guns, from: Option<Point>) {
    let (index, now, side) = (troops.index(), troops.now(), guns.side.enemy());
    let figures = &index.figures().counter_battery;
    let (chance, error) = if radar_covers(troops, side, from) {
        (figures.by_radar, figures.radar_error)
    } else {
        (figures.by_sound, figures.sound_error)
    };
    let mut dice = troops.dice(guns.key(index), Purpose::Locate);
    if !dice.chance(chance * if index.rules()[guns.weapon].salvo > 1 { figures.rockets } else { 1.0 }) {
        return;
    }
    let at = from.map(|from| index.map().clamp(from + dice.scatter(Metres(error))));
    let located = LocatedGuns { id: LocatedId(0), at, error: Metres(error), heard: now, direct: false };
    if knowledge[side].add_fix(Fix { battery: guns.battery, fired_from: from, located }) {
        troops.log.report(side, Event::GunsLocated { side, at });
    }
}

fn radar_covers(troops: &Troops, side: SideId, guns: Option<Point>) -> bool {
    let index = troops.index();
    index.infos.iter().filter(|info| info.side == side && index.kind(info.id).radar.0 > 0.0).any(|info| {
        let unit = troops.units.get(info.id);
        let range =
            guns.map_or(index.figures().counter_battery.off_map_range, |guns| guns.distance(unit.body.at).0);
        unit.body.is_active()
            && !unit.body.is_moving()
            && unit.condition.can_serve_weapons(index)
            && range <= index.kind(info.id).radar.0
    })
}

pub(super) fn shell_off_map(troops: &mut Troops, guns: &mut Guns, rounds: usize) {
    let (figures, now) = (&troops.index().figures().counter_battery, troops.now());
    let mut dice = troops.dice(guns.key(troops.index()), Purpose::Blast);
    let guns_lost = (0..rounds).filter(|_| dice.chance(figures.gun_lost)).count().min(guns.guns.into()) as u8;
    if guns_lost > 0 || guns.guns > 0 && guns.silent_until <= now {
        troops
            .log
            .report(guns.side, Event::BatteryShelled { side: guns.side, battery: guns.battery, guns_lost });
    }
    (guns.guns, guns.silent_until) = (guns.guns - guns_lost, now + figures.silenced as u32);
}

/// Guns that are shelled where they have been firing move, and old fixes are forgotten.
pub fn displace(forces: ForcesParam, batteries: Res<Batteries>) {
    let forces = &mut forces.fetch();
    let (index, now) = (forces.index(), forces.now());
    let remembered = index.figures().counter_battery.remembered as u32;
    for side in SideId::BOTH {
        forces.knowledge[side].fixes.retain(|fix| now.since(fix.located.heard) <= remembered);
    }
    for guns in &batteries.all {
        let Battery::OnMap(platoon) = guns.battery else { continue };
        let found_out = |id: UnitId| {
            let unit = forces.units.get(id);
            let shelled = unit.condition.under_fire(now, 0).is_some_and(|fire| fire.bearing().is_none());
            shelled
                && unit.body.is_active()
                && unit.drive.march.is_none()
                && unit.arms.fired_within(now, remembered)
        };
        if forces.formations.get(platoon).procedures.under_fire != UnderFire::Continue
            && index.units_of(platoon).any(found_out)
        {
            move_off(forces, guns.side, platoon);
        }
    }
}

fn move_off(forces: &mut Forces, side: SideId, platoon: FormationId) {
    let index = forces.index();
    let able = |id: &UnitId| {
        let unit = forces.units.get(*id);
        unit.body.is_active() && !unit.condition.routing && !unit.condition.immobilised
    };
    let units: Vec<UnitId> = index.units_of(platoon).filter(able).collect();
    let Some(leader) = units.first().map(|unit| forces.units.body(*unit)) else { return };
    let movers: Vec<Mover> = units.iter().map(|unit| index.kind(*unit).mover()).collect();
    let (nav, mobility) = (forces.knowledge[side].obstacles.nav(), Mobility::of_group(&movers));
    let distance = Metres(index.figures().counter_battery.displaces);
    // To either flank, so that the enemy cannot tell which.
    let hand = if forces.dice(index.info(units[0]).key, Purpose::Locate).chance(0.5) { 1.0 } else { -1.0 };
    let places = WAYS_OUT.into_iter().filter_map(|turn| {
        index.map().cell_at(leader.at + leader.heading.turned(turn * hand).direction() * distance.cells())
    });
    let places =
        places.filter_map(|cell| nav.goal_for(nav.start_for(leader.at.cell(), mobility), cell, mobility));
    let places: Vec<_> = places.collect();
    let losses = forces.danger(side).at_each(index.info(units[0]).kind, &places);
    let Some((to, _)) = places.into_iter().zip(losses).min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let waypoint =
        Waypoint { facing: Some(leader.heading), ..Waypoint::new(to, PathMode::Quickest, Task::Move) };
    movement::begin(forces, Recipient::Formation(platoon), units, vec![waypoint], Motive::Order);
    forces.log.report(side, Event::Displacing { formation: platoon, at: leader.at });
}
