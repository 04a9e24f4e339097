//! The work of one turn that is the same for a subordinate and for the side's commander: posts for everyone, and orders.

use std::collections::BTreeMap;

use model::{Activity, Battery, FormationId, Order, UnitView};
use serde::{Deserialize, Serialize};

use super::arms::batteries::can_lay;
use super::arms::{fires, gunnery, logistics};
use super::attachments::Attachments;
use super::operation::Operation;
use crate::estimate::turn::Turn;
use crate::tasks::dispatch::OrdersSent;
use crate::tasks::post::Post;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Staff {
    pub operations: Vec<Operation>,
    pub attachments: Attachments,
    pub dispatch: OrdersSent,
}

impl Staff {
    pub fn make_posts(&mut self, turn: &Turn) {
        self.dispatch.keep_only(turn.platoons);
        self.operations.iter_mut().for_each(|operation| operation.conduct(turn, &self.dispatch));
        self.attachments.review(turn, &self.operations);
    }

    pub fn posts(&self) -> BTreeMap<FormationId, Post> {
        let posts =
            self.operations.iter().flat_map(|operation| &operation.posts).chain(self.attachments.posts());
        posts.map(|(id, post)| (*id, post.clone())).collect()
    }

    /// Sends each platoon to its post, and directs the `batteries` that are not on the move.
    pub fn give_orders(
        &mut self,
        turn: &Turn,
        posts: &BTreeMap<FormationId, Post>,
        batteries: impl Fn(Battery) -> bool,
        orders: &mut Vec<Order>,
    ) {
        let away = logistics::arrange(turn, posts, orders);
        for (platoon, post) in posts.iter().filter_map(|(id, post)| Some((turn.platoon(*id)?, post))) {
            // A scenario's author has left them unready, and only a player knows better.
            let is_unready = |unit: &UnitView| unit.activity == Activity::Unready;
            let rests = !turn.is_subordinate && turn.view.units_of(platoon.id).iter().any(is_unready);
            match rests || away.contains(&platoon.id) {
                true => self.dispatch.excuse(turn, platoon.id),
                false => self.dispatch.send(turn, platoon, post, orders),
            }
        }
        self.operations.iter().for_each(|operation| gunnery::covering_fire(turn, operation, orders));
        let batteries = Vec::from_iter(
            turn.view.batteries.iter().filter(|it| batteries(it.battery) && can_lay(turn, it.battery)),
        );
        fires::plan(turn, &batteries, &self.operations, orders);
    }
}
