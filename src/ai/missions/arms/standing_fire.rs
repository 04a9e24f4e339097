//! Batteries that have been left to themselves: on counter-battery watch, or at the call of troops who have no mission.

use model::{BatteryView, FireRole, FormationId, Order, SideView};
use terrain::Metres;

use super::batteries::{can_lay, is_free};
use super::fires;
use crate::estimate::turn::Turn;

/// A formation calls for fire on the enemies that are this near one of its platoons.
const ITS_FRONT: Metres = Metres(3000.0);

/// The formation at whose call a battery is.
pub fn caller(battery: &BatteryView) -> Option<FormationId> {
    if let FireRole::AtCallOf(formation) = battery.role { Some(formation) } else { None }
}

fn has_mission(view: &SideView, formation: FormationId) -> bool {
    view.formations.iter().any(|it| it.mission.is_some() && view.is_within(it.id, formation))
}

/// `turn` has all the side's platoons.
pub fn plan(turn: &Turn, orders: &mut Vec<Order>) {
    let view = turn.view;
    let all = Vec::from_iter(&view.batteries);
    let ready = || all.iter().copied().filter(|it| can_lay(turn, it.battery));
    for battery in ready().filter(|it| it.role == FireRole::CounterBattery && is_free(it)) {
        orders.extend(fires::counter_battery(turn, &all, battery, orders));
    }
    let mut callers = Vec::from_iter(ready().filter_map(caller).filter(|it| !has_mission(view, *it)));
    callers.sort_unstable();
    callers.dedup();
    for formation in callers {
        let own = Vec::from_iter(turn.platoons.iter().filter(|it| it.is_part_of(formation)));
        let intel = &turn.intel.only(|enemy| own.iter().any(|it| it.at.distance(enemy.at) <= ITS_FRONT));
        let batteries = Vec::from_iter(ready().filter(|it| caller(it) == Some(formation)));
        fires::plan(&Turn { intel, ..*turn }, &batteries, &[], orders);
    }
}
