//! The subordinate commanders who carry out the missions that a player, a scenario or a program gives.

use model::plan::{Mission, MissionTask, Plan, Progress};
use model::{FireRole, FormationId, Order, SideId, SideView, Tick};
use serde::{Deserialize, Serialize};

use crate::doctrine::Doctrine;
use crate::estimate::cache::ApproachCache;
use crate::estimate::force::{Arm, Platoon};
use crate::estimate::intel::Intel;
use crate::estimate::turn::Turn;
use crate::ground::survey::KeyTerrain;
use crate::missions::arms::standing_fire;
use crate::missions::operation::Operation;
use crate::missions::staff::Staff;
use crate::missions::{briefing, front};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assistant {
    side: SideId,
    next_turn: Tick,
    /// One for each mission, with what it has last reported.
    staffs: Vec<(Staff, Option<Progress>)>,
    plan: Plan,
}

impl Assistant {
    pub fn new(side: SideId) -> Assistant {
        Assistant { side, next_turn: Tick(0), staffs: Vec::new(), plan: Plan::default() }
    }

    /// The plan that a mission would have if it were given now.
    pub fn propose(view: &SideView, side: SideId, mission: &Mission) -> Plan {
        let mut platoons = Platoon::all(view);
        platoons.retain(|platoon| mission.formations.iter().any(|id| view.is_within(platoon.id, *id)));
        let mut plan = Plan::default();
        lead(view, side, &platoons, &mut new_staff(view, mission), &mut plan, None);
        plan
    }

    /// Whether one that has been stored can go on.
    pub fn is_sound(&self) -> bool {
        self.staffs.iter().all(|(staff, _)| !staff.operations.is_empty())
    }

    /// A mission has been given or taken back.
    pub fn wake(&mut self) {
        self.next_turn = Tick(0);
    }

    pub fn wants_turn(&self, tick: Tick) -> bool {
        tick >= self.next_turn
    }

    pub fn plan(&self) -> Option<&Plan> {
        (!self.staffs.is_empty()).then_some(&self.plan)
    }

    pub fn think(&mut self, view: &SideView) -> Vec<Order> {
        self.next_turn = view.tick + Doctrine::usual().turn_seconds;
        let (all, mut orders) = (Platoon::all(view), Vec::new());
        let mission_of = |platoon: &Platoon| view.formation(platoon.id).and_then(|it| it.mission.as_deref());
        self.staffs
            .retain(|(staff, _)| all.iter().any(|it| mission_of(it) == Some(&staff.operations[0].mission)));
        for mission in all.iter().filter_map(mission_of) {
            if self.staffs.iter().all(|(staff, _)| staff.operations[0].mission != *mission) {
                self.staffs.push((new_staff(view, mission), None));
            }
        }
        self.plan = Plan { made: view.tick, ..Plan::default() };
        for (staff, said) in &mut self.staffs {
            let platoons = Vec::from_iter(
                all.iter().filter(|it| mission_of(it) == Some(&staff.operations[0].mission)).cloned(),
            );
            lead(view, self.side, &platoons, staff, &mut self.plan, Some(&mut orders));
            let (mission, progress) = (&staff.operations[0].mission, staff.operations[0].progress);
            if let Some(progress) = progress.filter(|progress| said.replace(*progress) != Some(*progress)) {
                let is_manned = |id: &FormationId| platoons.iter().any(|it| it.is_part_of(*id));
                let formation = mission.formations.iter().copied().find(is_manned).unwrap_or(platoons[0].id);
                orders.push(Order::Report { formation, progress });
            }
        }
        if view.batteries.iter().any(|it| it.role != FireRole::General) {
            with_turn(view, self.side, &all, &[], |turn| standing_fire::plan(turn, &mut orders));
        }
        orders
    }
}

fn new_staff(view: &SideView, mission: &Mission) -> Staff {
    let operation = Operation::new(mission.clone(), KeyTerrain::around(view, mission.at), view.tick);
    Staff { operations: vec![operation], ..Staff::default() }
}

/// One turn of one mission, which adds its part to `plan`. Without `orders` it only plans.
fn lead(
    view: &SideView,
    side: SideId,
    platoons: &[Platoon],
    staff: &mut Staff,
    plan: &mut Plan,
    orders: Option<&mut Vec<Order>>,
) {
    let places = Vec::from_iter(staff.operations.iter().map(|it| it.place.clone()));
    with_turn(view, side, platoons, &places, |turn| {
        // Guns and headquarters can hold ground at need, but are not sent to fight for it.
        let holds = staff.operations[0].mission.task == MissionTask::Defend;
        let mut fit = turn.fighters();
        fit.retain(|it| holds || it.arm.fights() || it.arm == Arm::Scouts);
        front::share_out(turn, &mut staff.operations, &fit);
    });
    let places = Vec::from_iter(staff.operations.iter().map(|it| it.place.clone()));
    with_turn(view, side, platoons, &places, |turn| {
        staff.make_posts(turn);
        let (posts, mission) = (staff.posts(), staff.operations[0].mission.clone());
        if let Some(orders) = orders {
            let may_fire = |battery| {
                view.batteries.iter().any(|it| it.battery == battery && turn.may_call(&mission, it))
            };
            staff.give_orders(turn, &posts, may_fire, orders);
        }
        briefing::add(turn, &staff.operations, &posts, plan);
        plan.reasons.extend(briefing::paragraphs(turn, &staff.operations[0]));
    });
}

fn with_turn(
    view: &SideView,
    side: SideId,
    platoons: &[Platoon],
    places: &[KeyTerrain],
    work: impl FnOnce(&Turn),
) {
    let doctrine = Doctrine::usual();
    let (intel, studies) =
        (&Intel::of(view, side, doctrine.weights.enemy_estimate), &ApproachCache::default());
    work(&Turn {
        view,
        side,
        doctrine,
        platoons,
        intel,
        studies,
        places,
        deploying: false,
        is_subordinate: true,
    });
}
