//! The places that friends stand on or are making for, so that nobody parks on another.

use model::{Activity, ForceId, UnitId};
use terrain::{Metres, Point};

use super::errands::Errand;
use crate::context::Troops;

/// Friends further off than this are no concern.
const CONCERN: Metres = Metres(750.0);

/// Those of the `counted` friends near a point that could be in the way of the unit `id`.
pub fn places_taken(
    troops: &Troops,
    id: UnitId,
    near: Point,
    counted: impl Fn(UnitId) -> bool,
) -> Vec<Point> {
    let index = troops.index();
    let friends = troops.spatial.within(id.side(), near, CONCERN).map(|(friend, _)| friend);
    let place = |friend: UnitId| {
        let unit = troops.units.get(friend);
        let bound_for =
            unit.drive.errand.as_ref().filter(|trip| trip.errand != Errand::Rejoin).map(|trip| trip.goal);
        let stands = unit.drive.march.is_none() || unit.drive.activity == Activity::Waiting;
        bound_for.or(unit.drive.parks_at).or(stands.then_some(unit.body.at)).filter(|_| unit.body.is_active())
    };
    friends
        .filter(|friend| counted(*friend) && index.kind(*friend).flies() == index.kind(id).flies())
        .filter_map(place)
        .collect()
}
