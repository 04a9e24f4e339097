//! Whether a battery can fire, at what, and how soon.

use model::{Battery, BatteryView};
use terrain::Point;

use crate::estimate::turn::Turn;

/// A little inside both limits, since the aim is rounded to a cell.
pub fn reaches(turn: &Turn, battery: &BatteryView, at: Point) -> bool {
    let weapon = &turn.view.setting.rules[battery.weapon];
    battery.at.is_none_or(|guns| {
        (weapon.min_range.0 + 50.0..weapon.range.0 - 50.0)
            .contains(&guns.distance(turn.view.setting.map.clamp(at)).0)
    })
}

/// Seconds from a call to the first rounds.
pub fn lead_time(turn: &Turn, battery: &BatteryView) -> u32 {
    const FLIGHT: u32 = 15;
    let figures = &turn.view.setting.figures.delay;
    FLIGHT
        + if matches!(battery.battery, Battery::OnMap(_)) {
            figures.on_map_guns
        } else {
            figures.off_map_guns
        } as u32
}

/// It can fire, and has nothing to fire but what waits for a time or a signal.
pub fn is_free(battery: &BatteryView) -> bool {
    battery.guns > 0 && battery.volleys_left > 0 && battery.missions().all(|mission| mission.wait.is_some())
}

/// Guns on the map must be halted, with no order on its way.
pub fn can_lay(turn: &Turn, battery: Battery) -> bool {
    let Battery::OnMap(id) = battery else { return true };
    turn.view.units_of(id).iter().all(|unit| unit.march.is_none())
        && turn.platoon(id).is_none_or(|it| !it.busy && !it.falling_back)
}
