//! Friendly vehicles that stand in the line of fire.

use model::{ForceId, UnitId};
use terrain::Metres;

use super::shots::Gunnery;
use crate::spatial::Appearance;

/// A gunner looks for friends in the way out to this range. Beyond it they are too small to hide a target.
const LOOKS_OUT_TO: Metres = Metres(400.0);
/// Nobody fires closer than this over a friend's roof.
const CLEARANCE: f32 = 1.0;

pub fn is_masked(guns: &Gunnery, id: UnitId, target: &Appearance) -> bool {
    let (index, firer) = (guns.sensors.index, guns.sensors.spatial.appearance(id));
    let top = |unit: &Appearance| index.map().elevation(unit.at.cell()).0 + unit.height.0;
    let (way, range) = ((target.at - firer.at).direction(), (target.at - firer.at).length());
    let (reach, width) = (range.min(LOOKS_OUT_TO.cells()), Metres(index.figures().gunnery.masking).cells());
    let (middle, side) = (firer.at + way * (reach / 2.0), id.side());
    guns.sensors.spatial.within(side, middle, Metres::from_cells(reach / 2.0)).any(|(other, friend)| {
        let (ahead, aside) = ((friend.at - firer.at).dot(way), (friend.at - firer.at).dot(way.right()));
        let line = || top(firer) + (top(target) - top(firer)) * ahead / range;
        ahead > width
            && aside.abs() < width
            && !friend.on_foot
            && !index.kind(other).flies()
            && line() < top(friend) + CLEARANCE
    })
}
