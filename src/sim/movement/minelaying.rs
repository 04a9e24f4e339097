//! Mining a line behind a march as it goes.

use model::march::MINES_ARMED_BEHIND;
use model::{Activity, ON_FOOT, Refusal, Task};
use nav::Mark;
use terrain::Metres;

use super::march::March;
use crate::context::Battlefield;
use crate::ground;
use crate::stores::Loads;

/// No cell is mined while a friend stands this near.
const CLEAR_OF_FRIENDS: Metres = Metres(40.0);
/// Cells behind the march at which it gives up waiting for a friend to move.
const WAITS_FOR: f32 = 8.0;
/// The furthest that mines are carried by hand, where the route has to go round something.
const CARRIED: Metres = Metres(100.0);

/// Mines the cells of the line as it was drawn, as the march leaves them behind. With `is_done`, all that are left.
pub fn lay(field: &mut Battlefield, loads: &mut Loads, march: &mut March, is_done: bool) {
    for unit in march.units() {
        let drive = field.units.get_mut(unit).drive;
        if drive.activity == Activity::Moving {
            drive.activity = Activity::LayingMines;
        }
    }
    let (to, line, rear) = (march.waypoints[0].to, &march.route.line, march.rear());
    for cell in march.run.came_from.unwrap_or(to).line_to(to).skip(march.run.mine_cells.0.into()) {
        let along = line.nearest(cell.centre(), march.route.leg_start, march.route.legs[0].1);
        let is_occupied = field.spatial.within(march.side, cell.centre(), CLEAR_OF_FRIENDS).next().is_some();
        if !is_done && rear - along < if is_occupied { WAITS_FOR } else { MINES_ARMED_BEHIND } {
            return;
        }
        march.run.mine_cells.0 += 1;
        if !field.knowledge[march.side].obstacles.nav().passable(cell, ON_FOOT) {
            continue;
        } else if is_occupied || line.at(along).0.distance(cell.centre()) > CARRIED {
            march.run.mine_cells.1 += 1;
            continue;
        }
        let Some(layer) = march.units().find(|unit| loads.of(*unit).mines > 0) else {
            march.waypoints[0].task = Task::Move;
            return field.fail(march.formation, Refusal::NoMines);
        };
        loads.spend(layer, |stores| stores.mines -= 1);
        ground::alter(field, cell, Mark::Mines, true, Some(march.side));
    }
    if is_done && let gaps @ 1.. = std::mem::take(&mut march.run.mine_cells.1) {
        let metres = Metres::from_cells(gaps.into());
        field.fail(
            march.formation,
            format!("{metres} of its line could not be mined: out of reach, or too near friends"),
        );
    }
}
