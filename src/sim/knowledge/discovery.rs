//! Learning of obstacles, damage and wrecks by sight.

use serde::{Deserialize, Serialize};

use super::{forget, witness};
use crate::nav::Mark;
use crate::scenario::{Role, SideId, Task, UnitId};
use crate::sim::dice::Purpose;
use crate::sim::field::Field;
use crate::sim::{Event, Wreck};
use crate::terrain::{Cell, Metres};

/// Seconds between looks at each unseen change.
const LOOK_EVERY: u32 = 4;
/// Finding one mine shows the field for this many cells around.
const MINEFIELD_SHOWN: u16 = 4;
/// An obstacle this many cells from a known one of its kind is not reported again.
const SAME_STRETCH: u16 = 8;

/// A change that a side has not seen.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum News {
    /// It has been put there or taken away.
    Mark {
        cell: Cell,
        mark: Mark,
    },
    Wreck {
        unit: UnitId,
    },
}

pub fn discover(mut field: Field) {
    for side in SideId::BOTH {
        let mut unseen = std::mem::take(&mut field.knowledge[side].unseen);
        unseen.retain(|news| !is_found(&mut field, side, *news));
        field.knowledge[side].unseen = unseen;
    }
}

fn is_found(field: &mut Field, side: SideId, news: News) -> bool {
    match news {
        News::Mark { cell, mark } => {
            if !(field.now().0 + u32::from(cell.x / 8 + cell.y / 8)).is_multiple_of(LOOK_EVERY) {
                return false;
            }
            if field.ground.chart.nav().has_mark(cell, mark)
                == field.knowledge[side].chart.nav().has_mark(cell, mark)
            {
                return true;
            }
            finder(field, side, cell, mark).map(|unit| reveal(field, unit, cell, mark)).is_some()
        }
        News::Wreck { unit } => {
            field.stage().tag(unit).key.is_due(field.now(), LOOK_EVERY * 3) && finds_wreck(field, side, unit)
        }
    }
}

fn finder(field: &Field, side: SideId, cell: Cell, mark: Mark) -> Option<UnitId> {
    let (height, range) = match mark {
        Mark::Mines => return mine_finder(field, side, cell),
        Mark::Wire => (1.0, 250.0),
        Mark::Ditch => (1.0, 450.0),
        Mark::BridgeDown => (2.0, 900.0),
        Mark::Rubble | Mark::Wreck | Mark::Enemy => (4.0, 1500.0),
    };
    witness(field, side, cell.centre(), Metres(height), Metres(range), false)
}

/// Mines are found from close by, and best by those who go slowly or know what to look for.
fn mine_finder(field: &Field, side: SideId, cell: Cell) -> Option<UnitId> {
    let stage = field.stage();
    field.nearby.within(side, cell.centre(), Metres(80.0)).map(|(unit, _)| unit).find(|id| {
        let (unit, kind) = (field.units.get(*id), stage.kind(*id));
        let chance = match unit.drive.task {
            _ if kind.flies() => 0.0,
            Some(Task::Breach) => 1.0,
            _ if kind.role == Role::Engineer => 0.5,
            Some(Task::Scout) => 0.25,
            _ if unit.body.speed.abs() < 3.0 => 0.08,
            _ => 0.03,
        };
        field
            .dice(stage.tag(*id).key.numbered(stage.map().index(cell) as u64), Purpose::Search)
            .chance(chance)
    })
}

/// Has `finder`'s side learn the truth about `mark` on `cell`.
pub fn reveal(field: &mut Field, finder: UnitId, cell: Cell, mark: Mark) {
    let (tag, map) = (field.stage().tag(finder), field.stage().map());
    let (truth, knowledge) = (field.ground.chart.nav(), &mut field.knowledge[tag.side]);
    let known_stretch = map.around(cell, SAME_STRETCH).any(|near| knowledge.chart.nav().has_mark(near, mark));
    let present = truth.has_mark(cell, mark);
    for near in map.around(cell, if mark == Mark::Mines && present { MINEFIELD_SHOWN } else { 0 }) {
        knowledge.chart_mark(near, mark, truth.has_mark(near, mark));
    }
    if present && !known_stretch && mark != Mark::Rubble {
        field.log.report(tag.side, Event::ObstacleFound { side: tag.side, by: tag.platoon, at: cell, mark });
    }
}

fn finds_wreck(field: &mut Field, side: SideId, unit: UnitId) -> bool {
    let (stage, body) = (field.stage(), field.units.body(unit));
    let (tag, kind) = (stage.tag(unit), stage.kind(unit));
    let range = Metres(if kind.on_foot() { 150.0 } else { 2000.0 });
    if witness(field, side, body.at, kind.height, range, false).is_none() {
        return false;
    }
    let wreck =
        Wreck { side: tag.side, kind: tag.kind, at: body.at, heading: body.heading, since: field.now() };
    let knowledge = &mut field.knowledge[side];
    knowledge.chart.add_wreck(wreck, stage.setting());
    forget(knowledge, unit);
    true
}
