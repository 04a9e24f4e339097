//! Taking back the latest order, for as long as it has not reached its troops.

use std::sync::Arc;

use model::plan::Mission;
use model::{Battery, FormationId, MarchView, Order, PlannedFire, Recipient, SideView, Tick};

use crate::situation_map::selection::members;

/// The gestures that are remembered.
const MOST: usize = 50;

/// One order, with what it replaced.
enum Step {
    /// With the order that was on its way before it.
    March {
        who: Recipient,
        earlier: Option<Box<MarchView>>,
    },
    Mission(Mission),
    Fire {
        battery: Battery,
        mission: PlannedFire,
    },
    /// It is undone by this order, at any time.
    By(Order),
}

/// The orders of one click or key.
struct Gesture {
    given: Tick,
    steps: Vec<Step>,
    /// Every platoon's mission before it, if it has changed any.
    missions: Vec<(FormationId, Arc<Mission>)>,
}

#[derive(Default)]
pub struct UndoHistory(Vec<Gesture>);

fn on_its_way<'a>(view: &'a SideView, who: &Recipient) -> Option<&'a MarchView> {
    view.latest_march(who).filter(|march| march.starts.is_some())
}

impl UndoHistory {
    /// `view` does not show the orders yet.
    pub fn note(&mut self, view: &SideView, orders: &[Order]) {
        let step = |order: &Order| match order {
            Order::Move { who, .. } | Order::Patrol { who, .. } | Order::Rearm { who } => {
                Some(Step::March { who: who.clone(), earlier: on_its_way(view, who).cloned().map(Box::new) })
            }
            Order::Mission(mission) => Some(Step::Mission(mission.clone())),
            &Order::PlanFire { battery, mission } => Some(Step::Fire { battery, mission }),
            &Order::FireMission { battery, at, shell, .. } => {
                Some(Step::Fire { battery, mission: PlannedFire { at, shell, ..PlannedFire::default() } })
            }
            &Order::CancelFire { battery, number } => {
                let guns = view.batteries.iter().find(|it| it.battery == battery)?;
                let mission = super::timeline::as_planned(
                    guns.missions().find(|it| it.number == number && it.off_map.is_none())?,
                );
                Some(Step::By(Order::PlanFire { battery, mission }))
            }
            &Order::Attach { formation, .. } => {
                Some(Step::By(Order::Attach { formation, parent: view.formation(formation)?.parent? }))
            }
            Order::Draw(drawing) => Some(Step::By(Order::Erase(drawing.clone()))),
            Order::Erase(drawing) => Some(Step::By(Order::Draw(drawing.clone()))),
            _ => None,
        };
        let steps = Vec::from_iter(orders.iter().filter_map(step));
        let is_harmless = |order: &Order| matches!(order, Order::Procedures { .. } | Order::TakeBack { .. });
        if steps.is_empty() {
            // Otherwise the key would pass over this order, and take back one that the player has forgotten.
            return self.0.extend((!orders.iter().all(is_harmless)).then(|| Gesture {
                given: view.tick,
                steps,
                missions: Vec::new(),
            }));
        }
        let missions = view.formations.iter().filter_map(|it| Some((it.id, it.mission.clone()?))).collect();
        self.0.push(Gesture { given: view.tick, steps, missions });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    /// The orders that take back the latest gesture, or why there are none.
    pub fn undo(&mut self, view: &SideView) -> Result<Vec<Order>, &'static str> {
        let Gesture { given, steps, missions } = self.0.pop().ok_or("There is no order to take back")?;
        let (mut orders, mut freed) = (Vec::new(), Vec::new());
        for step in steps.into_iter().rev() {
            match step {
                Step::March { who, earlier } if on_its_way(view, &who).is_some() => {
                    freed.extend(members(view, &who).iter().map(|unit| unit.platoon));
                    orders.push(match earlier.map(|it| (it.patrol, it.waypoints)) {
                        Some((true, waypoints)) => Order::Patrol { who, waypoints },
                        Some((false, waypoints)) => Order::Move { who, waypoints },
                        None => Order::Recall { who },
                    });
                }
                Step::Mission(mission) => {
                    let has_it = Vec::from_iter(
                        view.formations.iter().filter(|it| it.mission.as_deref() == Some(&mission)),
                    );
                    if has_it.iter().all(|platoon| view.tick.since(given) <= platoon.delay) {
                        for (formation, who) in has_it.iter().map(|it| (it.id, Recipient::Formation(it.id))) {
                            orders.push(Order::TakeBack { formation });
                            orders.extend(
                                on_its_way(view, &who)
                                    .filter(|_| view.tick > given)
                                    .map(|_| Order::Recall { who }),
                            );
                            freed.push(formation);
                        }
                    }
                }
                Step::Fire { battery, mission } => {
                    let own =
                        view.batteries.iter().filter(|it| it.battery == battery).flat_map(|it| it.missions());
                    let called =
                        own.filter(|it| (it.at, it.shell, it.opened) == (mission.at, mission.shell, false));
                    orders.extend(
                        called.map(|it| it.number).max().map(|number| Order::CancelFire { battery, number }),
                    );
                }
                Step::By(order) => orders.push(order),
                Step::March { .. } => {}
            }
        }
        if orders.is_empty() {
            return Err("Too late: that order has reached its troops");
        }
        orders.extend(give_back(view, &missions, &freed));
        Ok(orders)
    }
}

/// Puts the `freed` platoons back in the `missions` that they had, and changes nobody else's.
fn give_back(view: &SideView, missions: &[(FormationId, Arc<Mission>)], freed: &[FormationId]) -> Vec<Order> {
    let mut lost: Vec<&Arc<Mission>> = Vec::new();
    for (_, mission) in missions.iter().filter(|(platoon, _)| freed.contains(platoon)) {
        lost.extend(Some(mission).filter(|it| !lost.contains(it)));
    }
    let again = |mission: &Arc<Mission>| {
        let had_it = |id: &FormationId| missions.iter().any(|(other, its)| other == id && its == mission);
        let members = view
            .formations
            .iter()
            .filter(|it| had_it(&it.id) && (freed.contains(&it.id) || it.mission.as_ref() == Some(mission)));
        let members = Vec::from_iter(members.map(|it| it.id));
        let named = view.formations.iter().filter(|it| {
            !view.units_of(it.id).is_empty()
                && mission.formations.iter().any(|above| view.is_within(it.id, *above))
        });
        // The very same mission goes on with the plan that it had.
        let is_whole = named.map(|it| it.id).eq(members.iter().copied());
        Order::Mission(Mission {
            formations: if is_whole { mission.formations.clone() } else { members },
            ..(**mission).clone()
        })
    };
    lost.into_iter().map(again).collect()
}
