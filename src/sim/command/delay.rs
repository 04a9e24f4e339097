//! How long an order takes to arrive.

use model::{ForceId, FormationId, Recipient, Tick, Training, UnitId};
use terrain::Point;

use crate::context::Troops;
use crate::scenario_index::ScenarioIndex;
use crate::unit::UnitRef;

pub struct Link {
    pub in_contact: bool,
    /// In seconds.
    pub delay: u32,
}

/// A formation's link with its commander. `place` gives each unit's [`radio`].
/// A side with no headquarters in its order of battle is commanded from off the map, unless it has lost the one that it had.
pub fn link(
    index: &ScenarioIndex,
    formation: FormationId,
    now: Tick,
    place: impl Fn(UnitId) -> Option<Point>,
) -> Link {
    let (side, training) = (formation.side(), index.formation(formation).training);
    let (headquarters, figures) = (&index.headquarters[side], &index.figures().delay);
    let in_range = |radio: Point| {
        headquarters
            .iter()
            .filter_map(|unit| place(*unit))
            .any(|at| model::radio::in_range(index.setting(), at, radio))
    };
    let in_contact = headquarters.is_empty() && !index.scenario.lost_headquarters[side]
        || index.units_of(formation).find_map(&place).is_some_and(in_range);
    let direct = match training {
        Training::Green => figures.green,
        Training::Regular => figures.regular,
        Training::Veteran => figures.veteran,
        Training::Elite => figures.elite,
    };
    let delay = match (index.setting().command_delay && now > Tick(0), in_contact) {
        (false, _) => 0,
        (true, true) => direct as u32,
        (true, false) => (direct * figures.by_relay) as u32,
    };
    Link { in_contact, delay }
}

/// Where a unit's radio is, if anyone is listening to it.
pub fn radio(unit: &UnitRef) -> Option<Point> {
    (unit.body.status.is_alive() && !unit.condition.routing).then_some(unit.body.at)
}

pub fn to_reach(troops: &Troops, who: &Recipient) -> u32 {
    link(troops.index(), troops.index().reports_as(who), troops.now(), |unit| radio(&troops.units.get(unit)))
        .delay
}
