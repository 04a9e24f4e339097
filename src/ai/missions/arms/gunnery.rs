//! Fire orders: covering fire for an assault.

use model::plan::{Duty, Stage};
use model::{Order, Recipient, Silhouette};
use terrain::{Metres, Point};

use crate::estimate::turn::Turn;
use crate::ground::study::in_sight;
use crate::missions::operation::Operation;

/// How long one order for covering fire lasts.
const BURST_SECONDS: u16 = 45;
/// Covering fire lifts when friends are this near its mark.
const LIFT: Metres = Metres(150.0);

/// Platoons that support an assault and see nothing fire at where defenders were last seen.
pub fn covering_fire(turn: &Turn, operation: &Operation, orders: &mut Vec<Order>) {
    if operation.stage != Stage::Assault {
        return;
    }
    let supporting = operation.posts.iter().filter(|(_, post)| post.duty == Duty::SupportByFire);
    for platoon in supporting.filter_map(|(id, _)| turn.platoon(*id)) {
        let told = turn.view.units_of(platoon.id).iter().any(|unit| unit.told_to_fire.is_some());
        if told || platoon.busy || platoon.firing || platoon.arm.stands_off() {
            continue;
        }
        let clear = |at: Point| {
            turn.view.units.iter().all(|unit| !unit.status.is_alive() || unit.at.distance(at) > LIFT)
        };
        let mut hidden = turn.intel.near(operation.place.centre(), operation.place.radius).filter(|enemy| {
            !enemy.in_sight && !enemy.moving && enemy.silhouette == Some(Silhouette::Infantry)
        });
        if let Some(enemy) = hidden.find(|enemy| in_sight(turn.view, platoon.at, enemy.at) && clear(enemy.at))
        {
            let who = Recipient::Formation(platoon.id);
            orders.push(Order::AreaFire { who, at: enemy.at.cell(), seconds: BURST_SECONDS });
        }
    }
}
