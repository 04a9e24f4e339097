//! How closely a side's units stand together.

use model::{SideId, Status, Viewer};
use sim::Battle;
use terrain::{Metres, Point};

const WITHIN: Metres = Metres(500.0);
/// Before then they stand as the scenario placed them.
const FROM_SECOND: u32 = 300;

/// On each minute, the most of its units that are near any one of them.
pub fn now(battle: &Battle, side: SideId) -> usize {
    if battle.tick().0 < FROM_SECOND || !battle.tick().0.is_multiple_of(60) {
        return 0;
    }
    let units = battle.situation(Viewer::Side(side)).units;
    let places: Vec<Point> = units.iter().filter(|it| it.status == Status::Active).map(|it| it.at).collect();
    let near = |at: &Point| places.iter().filter(|other| other.distance(*at) <= WITHIN).count();
    places.iter().map(near).max().unwrap_or(0)
}
