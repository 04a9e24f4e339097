//! Plans for the missions that no subordinate has begun yet, as while the clock stands.

use std::sync::Arc;

use ai::Assistant;
use bevy_egui::egui::Context;
use model::plan::{Mission, Plan};
use model::{FormationId, SideId, SideView, Tick, Viewer};

use crate::background::BackgroundJob;

/// Each mission with the platoons that have it.
type Missions = Vec<(Arc<Mission>, Vec<FormationId>)>;

#[derive(Default)]
pub struct FreshMissions {
    /// Those that the battle's own plans are for: the missions as they were before its last tick.
    begun: (Tick, Missions),
    proposals: BackgroundJob<Missions, Vec<Plan>>,
}

fn missions(view: &SideView) -> Missions {
    let mut missions = Missions::new();
    for (platoon, mission) in view.formations.iter().filter_map(|it| Some((it.id, it.mission.as_ref()?))) {
        match missions.iter_mut().find(|(other, _)| other == mission) {
            Some((_, platoons)) => platoons.push(platoon),
            None => missions.push((mission.clone(), vec![platoon])),
        }
    }
    missions
}

impl FreshMissions {
    /// The battle's `plans`, brought up to date with the missions that have been given or taken back since.
    pub fn plans(
        &mut self,
        context: &Context,
        view: &Arc<SideView>,
        plans: &[(SideId, Plan)],
    ) -> Vec<(SideId, Plan)> {
        let mut plans = plans.to_vec();
        let Viewer::Side(side) = view.viewer else { return plans };
        let now = missions(view);
        if view.tick != self.begun.0 {
            self.begun = (view.tick, now.clone());
        }
        let is_fresh =
            |(mission, _): &&(Arc<Mission>, _)| self.begun.1.iter().all(|(other, _)| other != mission);
        let fresh = Vec::from_iter(now.iter().filter(is_fresh).cloned());
        let is_current = |id: &FormationId| {
            view.formation(*id).is_some_and(|it| it.mission.is_some())
                && fresh.iter().all(|(_, platoons)| !platoons.contains(id))
        };
        for (_, plan) in &mut plans {
            plan.taskings.retain(|it| is_current(&it.formation));
            plan.operations.iter_mut().for_each(|it| it.platoons.retain(is_current));
            let ended = Vec::from_iter(plan.operations.extract_if(.., |it| it.platoons.is_empty()));
            plan.start_lines.retain(|line| ended.iter().all(|it| it.h_hour != line.time));
        }
        if !fresh.is_empty() {
            let (view, known) =
                (view.clone(), self.proposals.last().map(|(asked, plans)| (asked.clone(), plans.clone())));
            self.proposals.ask(context, &fresh, move |fresh| {
                let plan = |it: &(Arc<Mission>, Vec<FormationId>)| {
                    let kept = known
                        .iter()
                        .flat_map(|(asked, plans)| asked.iter().zip(plans))
                        .find(|(asked, _)| *asked == it);
                    let mission = Mission { formations: it.1.clone(), ..(*it.0).clone() };
                    kept.map_or_else(|| Assistant::propose(&view, side, &mission), |(_, plan)| plan.clone())
                };
                fresh.iter().map(plan).collect()
            });
            let proposed =
                self.proposals.last().into_iter().flat_map(|(asked, plans)| asked.iter().zip(plans));
            plans.extend(
                proposed.filter(|(asked, _)| fresh.contains(asked)).map(|(_, plan)| (side, plan.clone())),
            );
        }
        plans
    }
}
