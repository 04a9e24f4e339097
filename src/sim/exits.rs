//! Leaving the map by an exit.

use bevy_ecs::prelude::*;
use model::{Event, Status, UnitId};

use crate::context::ForcesParam;
use crate::score::Scoreboard;
use crate::{movement, transport};

pub fn leave(forces: ForcesParam, mut scoreboard: ResMut<Scoreboard>) {
    let forces = &mut forces.fetch();
    let index = forces.index();
    for (objective, exit) in index.setting().objectives_by_id() {
        let Some(side) = exit.exit_for else { continue };
        let inside = forces.spatial.within(side, exit.at.centre(), exit.radius).map(|(unit, _)| unit);
        let inside = inside.filter(|unit| forces.units.body(*unit).is_active());
        let leaving: Vec<UnitId> =
            inside.flat_map(|unit| transport::passengers(forces, unit).into_iter().chain([unit])).collect();
        movement::halt(forces, &leaving);
        for id in leaving {
            let formation = index.info(id).platoon;
            if !index.units_of(formation).any(|unit| forces.units.body(unit).status == Status::Exited) {
                forces.log.report(side, Event::Exited { formation, objective });
            }
            let unit = forces.units.get_mut(id);
            (unit.body.status, unit.body.speed, unit.arms.aim, unit.drive.errand) =
                (Status::Exited, 0.0, None, None);
            unit.eyes.seen.clear();
            scoreboard.exits.push((id, objective));
        }
    }
}
