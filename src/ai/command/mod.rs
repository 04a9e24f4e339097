//! Command: the side's commander, who shares its platoons among the objectives and gives each group a mission.

mod claims;
mod deployment;
mod exits;
mod offensive;
mod planning;
mod rearguard;
mod reasons;
mod tasking;
mod wargame;

use model::plan::Plan;
use model::{Battery, FireRole, Order, SideId, SideView, Tick};
use serde::{Deserialize, Serialize};

use crate::doctrine::Doctrine;
use crate::estimate::cache::ApproachCache;
use crate::estimate::force::Platoon;
use crate::estimate::intel::Intel;
use crate::estimate::turn::Turn;
use crate::missions::arms::engineering;
use crate::missions::briefing;
use crate::missions::staff::Staff;
use planning::Planner;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commander {
    side: SideId,
    pub doctrine: Doctrine,
    next_turn: Tick,
    planner: Planner,
    staff: Staff,
    pub plan: Plan,
}

impl Commander {
    pub fn new(side: SideId, doctrine: Doctrine, seed: u64) -> Commander {
        let (staff, plan) = Default::default();
        Commander { side, doctrine, next_turn: Tick(0), planner: Planner::new(seed), staff, plan }
    }

    pub fn wants_turn(&self, tick: Tick) -> bool {
        tick >= self.next_turn
    }

    pub fn think(&mut self, view: &SideView) -> Vec<Order> {
        self.next_turn = view.tick + self.doctrine.turn_seconds;
        let mut platoons = Platoon::all(view);
        platoons.retain(|platoon| self.commands(view, platoon));
        let (survey, staff) = (self.planner.survey(view), &mut self.staff);
        let turn = Turn {
            view,
            deploying: view.tick == Tick(0),
            side: self.side,
            doctrine: &self.doctrine,
            platoons: &platoons,
            intel: &Intel::of(view, self.side, self.doctrine.weights.enemy_estimate),
            places: survey.as_ref().map_or(&[], |survey| &survey.places),
            is_subordinate: false,
            studies: &ApproachCache::default(),
        };
        self.planner.review(&turn, &mut staff.operations, &mut self.plan);
        staff.make_posts(&turn);
        claims::send(&turn, &staff.operations, staff.attachments.posts_mut());

        let (mut orders, deployed) =
            if turn.deploying { deployment::deploy(&turn, &staff.operations) } else { Default::default() };
        let turn = Turn { platoons: if turn.deploying { &deployed } else { &platoons }, ..turn };
        let mut posts = staff.posts();
        exits::leave(&turn, &mut posts);
        orders.extend(engineering::blow_bridges(&turn));
        let is_lent = |battery| {
            view.formations.iter().flat_map(|it| &it.mission).any(|it| it.batteries.contains(&battery))
                || view.batteries.iter().any(|it| it.battery == battery && it.role != FireRole::General)
        };
        let may_fire = |battery| match battery {
            Battery::OnMap(id) => turn.platoon(id).is_some() && !is_lent(battery),
            Battery::OffMap(_) => !is_lent(battery),
        };
        staff.give_orders(&turn, &posts, may_fire, &mut orders);
        (self.plan.intent, self.plan.taskings, self.plan.start_lines, self.plan.operations) =
            Default::default();
        briefing::add(&turn, &staff.operations, &posts, &mut self.plan);
        orders
    }

    /// A scenario's written orders and missions are left to run their course, and a firing party stays by its bridge.
    fn commands(&self, view: &SideView, platoon: &Platoon) -> bool {
        let guards_a_bridge = view.demolitions.iter().any(|demolition| demolition.party == Some(platoon.id));
        (!platoon.busy || self.staff.dispatch.has_ordered(platoon.id))
            && view.formation(platoon.id).is_some_and(|it| !it.scripted && it.mission.is_none())
            && !guards_a_bridge
    }
}
