//! Giving way to friends. Enemies are no part of it, because an unseen one must change nothing.
//!
//! A unit waits only for one that is itself making way, and of any two only one waits for the other. All else
//! is driven round, if need be through the same cell. So traffic cannot lock.

use model::{ForceId, UnitId, UnitType};
use serde::{Deserialize, Serialize};
use terrain::{CELL_METRES, Metres, Point, Terrain};

use super::Steer;
use crate::context::Troops;

const LOOK_OUT: Metres = Metres(66.0);
/// The least between the middles of two vehicles in a queue, in cells. Squads close to half of it.
const HEADWAY: f32 = 0.55;
/// The same in and before a marsh or a ford, where a column would otherwise bunch.
const KEEPS_CLEAR: f32 = 1.1;
/// Half the width of the strip ahead that must be free, in cells.
const LANE: f32 = 0.25;
/// Cells to the side by which a unit passes another. Two fit on a bridge one cell wide.
const BERTH: f32 = 0.36;
/// Seconds for which a unit stays pulled over, so that it does not weave past a row of others.
const PULLED_OVER: u8 = 3;
/// After this many seconds without making way, a unit is no longer queued behind.
pub const PARKED_AFTER: u16 = 6;

/// A unit's pull to one side of its line.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Swerve {
    left: bool,
    seconds: u8,
}

impl Swerve {
    /// Cells to the right, if it is swerving.
    pub fn right(self) -> Option<f32> {
        (self.seconds > 0).then_some(if self.left { -BERTH } else { BERTH })
    }
}

/// How a unit that is heading `way` swerves, the speed that the traffic ahead allows it, and whether that is set by a
/// unit of another march.
pub fn look(troops: &Troops, id: UnitId, at: Point, way: Point, steer: &Steer) -> (Swerve, f32, bool) {
    let (index, own) = (troops.index(), troops.units.get(id));
    let kind = index.kind(id);
    let level = |kind: &UnitType| (kind.on_foot(), kind.flies());
    let mut swerve = Swerve { seconds: own.drive.swerve.seconds.saturating_sub(1), ..own.drive.swerve };
    let is_mire = |at: Point| {
        matches!(index.map().terrain(index.map().clamp(at).cell()), Terrain::Marsh | Terrain::Ford)
    };
    let keeps_clear = !kind.on_foot() && !kind.flies() && (is_mire(at) || is_mire(at + way * KEEPS_CLEAR));
    let usual_gap = if kind.on_foot() { HEADWAY * 0.5 } else { HEADWAY };
    let (mut headway, mut is_stranger) = (f32::MAX, false);
    for (other, appearance) in troops.spatial.within(id.side(), at, LOOK_OUT) {
        let step = appearance.at - at;
        let (ahead, right) = (step.dot(way), step.dot(way.right()));
        if ahead < -0.2 || right.abs() > 1.0 || other == id || level(index.kind(other)) != level(kind) {
            continue;
        }
        let unit = troops.units.get(other);
        let (theirs, in_lane) = (unit.drive.way, right.abs() < LANE + ahead.max(0.0) * 0.1);
        let alike = theirs.dot(way);
        // One that belongs further back in the same march is waiting for this one, so must not be waited for.
        let dawdles = |theirs: Steer| match unit.drive.march == own.drive.march {
            true => theirs.behind > steer.behind + 0.1,
            false => theirs.marching < steer.marching * 0.8,
        };
        if theirs == Point::ZERO || alike > 0.7 && unit.drive.steer.is_some_and(dawdles) {
            if in_lane && ahead < steer.room + 0.2 {
                let left = if swerve.seconds > 0 { swerve.left } else { right > 0.03 };
                swerve = Swerve { left, seconds: PULLED_OVER };
            }
        } else if alike < -0.7 {
            // Oncoming traffic keeps to the right.
            if (-0.6..LANE).contains(&right) {
                swerve = Swerve { left: false, seconds: PULLED_OVER };
            }
        } else {
            // Whoever is farther from the meeting gives way.
            let (behind, converging) =
                (ahead + step.dot(theirs), theirs.dot(way.right()) * right.signum() < -0.25);
            let yields = behind > 0.001 || (behind > -0.001 && id > other);
            if yields && (in_lane || converging && ahead < 1.3) {
                let gap = ahead - if keeps_clear && in_lane && alike > 0.7 { KEEPS_CLEAR } else { usual_gap };
                if gap < headway {
                    (headway, is_stranger) = (gap, unit.drive.march != own.drive.march);
                }
            }
        }
    }
    (swerve, headway.clamp(0.0, 100.0) * CELL_METRES * 0.8, is_stranger)
}
