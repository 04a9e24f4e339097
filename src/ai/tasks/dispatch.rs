//! Turns posts into orders, and only when something has changed: each order costs a command delay.

use std::collections::BTreeMap;

use model::plan::Duty;
use model::{
    Activity, FireDiscipline, FormationId, Order, Procedures, Recipient, Status, Tick, UnderFire, UnitView,
};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres};

use super::marches;
use super::post::Post;
use crate::estimate::force::{Arm, Platoon};
use crate::estimate::turn::Turn;

/// An assault closes up, so that all its guns come into action at once.
const ASSAULT_SPACING: Metres = Metres(30.0);
/// How long a platoon that has stopped short is left alone, and how often it is sent on again.
const RETRY_SECONDS: u32 = 90;
const MOST_TRIES: u8 = 3;
/// A march is planned again after so long, if so many more points are sighted and its hazard is this high.
const RETHINK_SECONDS: u32 = 45;
const NEWS: f32 = 100.0;
const WORTH_REROUTING: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Sent {
    duty: Duty,
    to: Cell,
    when: Tick,
    tries: u8,
    /// The enemy points that had been sighted by then.
    sighted: f32,
}

impl Sent {
    /// Whether enemies who were found since it was sent overlook the rest of its way.
    fn is_spoilt(&self, turn: &Turn, platoon: &Platoon) -> bool {
        let last_stretch = Metres(turn.view.setting.figures.danger.last_stretch);
        turn.is_on_the_minute()
            && !(self.duty == Duty::Assault && platoon.at.distance(self.to.centre()) <= last_stretch)
            && turn.intel.sighted() > self.sighted + NEWS
            && marches::hazard_ahead(turn, platoon) > WORTH_REROUTING
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OrdersSent {
    sent: BTreeMap<FormationId, Sent>,
}

impl OrdersSent {
    pub fn has_ordered(&self, platoon: FormationId) -> bool {
        self.sent.contains_key(&platoon)
    }

    /// The platoon has other business for now, and will be sent to its post afresh.
    pub fn excuse(&mut self, turn: &Turn, platoon: FormationId) {
        self.sent.insert(
            platoon,
            Sent { duty: Duty::Follow, to: Cell::default(), when: turn.view.tick, tries: 0, sighted: 0.0 },
        );
    }

    pub fn keep_only(&mut self, platoons: &[Platoon]) {
        self.sent.retain(|id, _| platoons.binary_search_by_key(id, |platoon| platoon.id).is_ok());
    }

    /// Whether the platoon is on its way to this post or will be sent there again.
    pub fn is_pursuing(&self, platoon: &Platoon, post: &Post) -> bool {
        let sent = self.sent.get(&platoon.id).filter(|sent| (sent.duty, sent.to) == (post.duty, post.at));
        platoon.busy
            || sent
                .is_none_or(|sent| !post.reached_by(platoon) && sent.tries < MOST_TRIES && !platoon.no_route)
    }

    pub fn send(&mut self, turn: &Turn, platoon: &Platoon, post: &Post, orders: &mut Vec<Order>) {
        // It finishes the fight that it is in before it turns its flank to go elsewhere.
        let occupied = platoon.firing || platoon.falling_back;
        let broken =
            turn.view.formation(platoon.id).is_some_and(|formation| formation.broken_until.is_some());
        let heeds = |unit: &UnitView| {
            unit.status == Status::Active && !unit.immobilised && unit.activity != Activity::Routing
        };
        if broken || !turn.view.units_of(platoon.id).iter().any(heeds) {
            return;
        }
        if let Some(standing) = turn.view.formation(platoon.id).map(|formation| formation.procedures) {
            let procedures = procedures_for(turn, platoon, post, standing);
            if procedures != standing {
                orders.push(Order::Procedures { formation: platoon.id, procedures });
            }
        }
        let tries = match self.sent.get(&platoon.id) {
            Some(sent) if (sent.duty, sent.to) == (post.duty, post.at) => {
                let waited = turn.view.tick.since(sent.when);
                let idle = !platoon.busy && !platoon.under_fire && self.is_pursuing(platoon, post);
                match occupied {
                    false if idle && waited >= RETRY_SECONDS => sent.tries.saturating_add(1),
                    false if platoon.busy && waited >= RETHINK_SECONDS && sent.is_spoilt(turn, platoon) => {
                        sent.tries
                    }
                    _ => return,
                }
            }
            Some(_) if occupied && post.duty != Duty::Withdraw => return,
            _ => 1,
        };
        let is_again = self.sent.get(&platoon.id).is_some_and(|sent| sent.duty == post.duty);
        self.sent.insert(
            platoon.id,
            Sent { duty: post.duty, to: post.at, when: turn.view.tick, tries, sighted: turn.intel.sighted() },
        );
        // An arc that a player gave was for the platoon's old place.
        if turn.view.formation(platoon.id).is_some_and(|formation| formation.arc.is_some()) {
            orders.push(Order::CoverArc { formation: platoon.id, arc: None });
        }
        let stays = match post.duty {
            Duty::Assemble => platoon.at.cell() == post.at,
            Duty::Defend | Duty::Reserve => platoon.dug_in && post.reached_by(platoon),
            _ => false,
        };
        if platoon.busy || !stays {
            let who = Recipient::Formation(platoon.id);
            let has_smoke = turn
                .view
                .units_of(platoon.id)
                .iter()
                .any(|unit| unit.status == Status::Active && unit.smoke > 0);
            if post.duty == Duty::Withdraw && platoon.under_fire && has_smoke {
                orders.push(Order::PopSmoke { who: who.clone() });
            }
            // Sent again, it does not go back to the start of its axis.
            let is_ahead =
                |at: &Cell| !is_again || at.distance(post.at) < platoon.at.distance(post.at.centre());
            let post = &Post { via: post.via.iter().copied().filter(is_ahead).collect(), ..post.clone() };
            match marches::waypoints(turn, platoon, post) {
                Some(waypoints) => orders.push(
                    marches::on_foot_alone(turn, platoon, post).unwrap_or(Order::Move { who, waypoints }),
                ),
                None => orders.extend(platoon.busy.then_some(Order::Halt { who })),
            }
        }
    }
}

fn procedures_for(turn: &Turn, platoon: &Platoon, post: &Post, standing: Procedures) -> Procedures {
    let duty = post.duty;
    let lightly_armed = turn.range(platoon) < Metres(2000.0);
    // Those who are dug in on their own ground win a duel at any range, and in the open nobody stays hidden for long.
    let is_prepared = turn.places.iter().any(|place| turn.started_with(place) == Some(turn.side));
    let in_ambush = matches!(duty, Duty::Defend | Duty::Overwatch)
        && !platoon.arm.stands_off()
        && !is_prepared
        && !turn.is_open_country();
    Procedures {
        fire: if duty == Duty::Scout && lightly_armed {
            FireDiscipline::Return
        } else {
            FireDiscipline::Free
        },
        under_fire: match duty {
            Duty::Breach | Duty::Bridge => UnderFire::Continue,
            // The rules move guns that are shelled, and not so far.
            Duty::Follow if platoon.arm == Arm::Guns => UnderFire::Cover,
            Duty::Scout | Duty::Follow => UnderFire::Withdraw,
            _ => UnderFire::Cover,
        },
        spacing: if duty == Duty::Assault {
            ASSAULT_SPACING
        } else if standing.spacing == ASSAULT_SPACING {
            Procedures::default().spacing
        } else {
            standing.spacing
        },
        // Crews that cannot reach so far judge for themselves, or they would be told to fire wild.
        armour_range: Some(Metres(turn.weights().ambush_range))
            .filter(|range| in_ambush && *range < turn.range(platoon)),
        ..standing
    }
}
