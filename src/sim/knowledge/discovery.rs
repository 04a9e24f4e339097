//! Learning of obstacles, damage and wrecks by sight.

use bevy_ecs::prelude::*;
use model::{Event, ForceId, Role, SideId, Task, UnitId, Wreck};
use nav::Mark;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres};

use super::sensors::{Sensors, SensorsParam, Watchers, WatchersParam};
use super::{forget, witness};
use crate::context::Battlefield;
use crate::dice::Purpose;
use crate::ground::Ground;
use crate::knowledge::{Intelligence, Knowledge};
use crate::log::EventLog;
use crate::scenario_index::ScenarioIndex;
use crate::unit::Body;

/// Seconds between looks at each unseen change.
const LOOK_EVERY: u32 = 4;
/// Finding one mine shows the field for this many cells around.
const MINEFIELD_SHOWN: u16 = 4;
/// An obstacle this many cells from a known one of its kind is not reported again.
const SAME_STRETCH: u16 = 8;

/// A change that a side has not seen.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnseenChange {
    /// It has been put there or taken away.
    Mark {
        cell: Cell,
        mark: Mark,
    },
    Wreck {
        unit: UnitId,
    },
}

pub fn discover(
    sensors: SensorsParam,
    units: WatchersParam,
    ground: Res<Ground>,
    mut knowledge: ResMut<Intelligence>,
    mut log: ResMut<EventLog>,
) {
    let sensors = &sensors.fetch();
    let units = &units.fetch(sensors.index);
    for side in SideId::BOTH {
        let knowledge = &mut knowledge[side];
        let mut unseen = std::mem::take(&mut knowledge.unseen);
        unseen.retain(|change| match *change {
            UnseenChange::Mark { cell, mark } => {
                if !(sensors.now.0 + u32::from(cell.x / 8 + cell.y / 8)).is_multiple_of(LOOK_EVERY) {
                    return true;
                }
                if ground.obstacles.nav().has_mark(cell, mark)
                    == knowledge.obstacles.nav().has_mark(cell, mark)
                {
                    return false;
                }
                let Some(unit) = finder(sensors, units, side, cell, mark) else { return true };
                learn(sensors.index, &ground, knowledge, &mut log, unit, cell, mark);
                false
            }
            UnseenChange::Wreck { unit } => {
                !(sensors.index.info(unit).key.is_due(sensors.now, LOOK_EVERY * 3)
                    && finds_wreck(sensors, knowledge, side, unit, &units.bodies[unit]))
            }
        });
        knowledge.unseen = unseen;
    }
}

fn finder(sensors: &Sensors, units: &Watchers, side: SideId, cell: Cell, mark: Mark) -> Option<UnitId> {
    let (height, range) = match mark {
        Mark::Mines => return mine_finder(sensors, units, side, cell),
        Mark::Wire => (1.0, 250.0),
        Mark::Ditch => (1.0, 450.0),
        Mark::BridgeDown | Mark::LaidBridge => (2.0, 900.0),
        Mark::Rubble | Mark::Wreck | Mark::Enemy => (4.0, 1500.0),
    };
    witness(sensors, side, cell.centre(), Metres(height), Metres(range), false)
}

/// Mines are found from close by, and best by those who go slowly or know what to look for.
fn mine_finder(sensors: &Sensors, units: &Watchers, side: SideId, cell: Cell) -> Option<UnitId> {
    let index = sensors.index;
    sensors.spatial.within(side, cell.centre(), Metres(80.0)).map(|(unit, _)| unit).find(|id| {
        let (unit, kind) = (units.get(*id), index.kind(*id));
        let chance = match unit.drive.task {
            _ if kind.flies() => 0.0,
            Some(Task::Breach) => 1.0,
            _ if kind.role == Role::Engineer => 0.5,
            Some(Task::Scout) => 0.25,
            _ if unit.body.speed.abs() < 3.0 => 0.08,
            _ => 0.03,
        };
        sensors
            .dice(index.info(*id).key.numbered(index.map().index(cell) as u64), Purpose::Search)
            .chance(chance)
    })
}

/// Has `finder`'s side learn the truth about `mark` on `cell`.
pub fn reveal(field: &mut Battlefield, finder: UnitId, cell: Cell, mark: Mark) {
    let Battlefield { forces, ground, .. } = field;
    let index = forces.index();
    learn(index, ground, &mut forces.knowledge[finder.side()], forces.troops.log, finder, cell, mark);
}

fn learn(
    index: &ScenarioIndex,
    ground: &Ground,
    knowledge: &mut Knowledge,
    log: &mut EventLog,
    finder: UnitId,
    cell: Cell,
    mark: Mark,
) {
    let (info, map, truth) = (index.info(finder), index.map(), ground.obstacles.nav());
    let known_stretch =
        map.around(cell, SAME_STRETCH).any(|near| knowledge.obstacles.nav().has_mark(near, mark));
    let present = truth.has_mark(cell, mark);
    for near in map.around(cell, if mark == Mark::Mines && present { MINEFIELD_SHOWN } else { 0 }) {
        knowledge.learn_mark(near, mark, truth.has_mark(near, mark));
    }
    if present && !known_stretch && !matches!(mark, Mark::Rubble | Mark::Wreck) {
        log.report(info.side, Event::ObstacleFound { side: info.side, by: info.platoon, at: cell, mark });
    }
}

fn finds_wreck(
    sensors: &Sensors,
    knowledge: &mut Knowledge,
    side: SideId,
    unit: UnitId,
    body: &Body,
) -> bool {
    let index = sensors.index;
    let (info, kind) = (index.info(unit), index.kind(unit));
    let range = Metres(if kind.on_foot() { 150.0 } else { 2000.0 });
    if witness(sensors, side, body.at, kind.height, range, false).is_none() {
        return false;
    }
    let wreck =
        Wreck { side: info.side, kind: info.kind, at: body.at, heading: body.heading, since: sensors.now };
    knowledge.obstacles.add_wreck(wreck, index.setting());
    forget(knowledge, unit);
    true
}
