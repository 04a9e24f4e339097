//! What each formation is about, and who is seeing to it.

use bevy_egui::egui::Color32;
use model::plan::{MissionTask, OperationStatus, Progress, Stage};
use model::{FormationId, SideView, Viewer};

use super::SituationMap;
use crate::tactical_graphics::Badge;
use crate::{theme, words};

/// A formation's part in the battle, in a few words.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// As `Attack Rothenfeld`, or `Under your orders`.
    pub task: String,
    /// As `forming up, H 12:14`. It is empty without a mission.
    pub stage: String,
    pub owner: &'static str,
    pub is_in_trouble: bool,
}

impl Assignment {
    pub fn colour(&self) -> Color32 {
        if self.is_in_trouble { theme::BAD } else { theme::DIM }
    }
}

/// How far an operation has got.
pub fn stage(view: &SideView, operation: &OperationStatus) -> String {
    let h_hour = words::rough_clock(&view.setting.conditions, operation.h_hour);
    let stage = match (operation.stage, operation.task) {
        (Stage::Withdrawn, _) => return "given up".into(),
        (Stage::Received, _) => "planning".into(),
        (Stage::FormingUp, _) if operation.h_hour < view.tick => "still forming up".into(),
        (Stage::FormingUp, _) => format!("forming up, H {h_hour}"),
        (Stage::Softening, _) => format!("ready, H {h_hour}"),
        (Stage::Assault, _) => "assaulting".into(),
        (Stage::Holding, MissionTask::Attack) => return "taken, holding".into(),
        (Stage::Holding, _) if operation.progress.is_none() => "taking position".into(),
        (Stage::Holding, _) => "holding".into(),
        (Stage::Covering, MissionTask::Delay) => "delaying".into(),
        (Stage::Covering, MissionTask::Screen) => "watching".into(),
        (Stage::Covering, _) => "covering".into(),
    };
    if operation.progress == Some(Progress::InTrouble) { format!("{stage}, in trouble") } else { stage }
}

pub fn task(operation: &OperationStatus) -> String {
    format!("{} {}", words::capitalised(operation.task.name()), operation.place)
}

impl SituationMap {
    /// That of most of its platoons.
    pub fn assignment(&self, formation: FormationId) -> &Assignment {
        let group = &self.groups[self.view.place_of(formation).unwrap_or_default()];
        group.assignment.get_or_init(|| {
            let view = &*self.view;
            let units = group.platoons.iter().map(|units| &view.units[units.clone()]);
            let living = units.filter(|units| units.iter().any(|unit| unit.status.is_alive()));
            let mut platoons = Vec::from_iter(living.filter_map(|units| view.formation(units[0].platoon)));
            platoons.sort_by_key(|platoon| platoon.mission.is_none());
            let own = |it: &&OperationStatus| {
                it.platoons.iter().filter(|id| platoons.iter().any(|own| own.id == **id)).count()
            };
            let operation = self.operations.iter().filter(|it| own(it) > 0).max_by_key(own);
            let mission = platoons.first().and_then(|platoon| platoon.mission.as_ref());
            let all = |holds: fn(&&model::FormationView) -> bool| {
                !platoons.is_empty() && platoons.iter().all(holds)
            };
            let owner = match (mission, view.viewer) {
                (Some(_), _) if all(|it| it.mission.is_some()) => "its commander",
                (Some(_), _) => "its commander, in part",
                (None, Viewer::Side(_)) => "you",
                (None, Viewer::Observer) if all(|it| it.scripted) => "the scenario",
                (None, Viewer::Observer) => "its side",
            };
            let (task, stage) = match (operation, mission) {
                (Some(operation), _) => (task(operation), stage(view, operation)),
                (None, Some(mission)) => {
                    let place = words::whereabouts(&view.setting, mission.at.centre());
                    (format!("{} {place}", words::capitalised(mission.task.name())), String::new())
                }
                (None, None) if owner == "you" => ("Under your orders".into(), String::new()),
                (None, None) => ("No mission".into(), String::new()),
            };
            let is_in_trouble = operation.is_some_and(|it| {
                matches!(it.progress, Some(Progress::InTrouble | Progress::GivenUp))
                    && it.stage != Stage::Holding
            });
            Assignment { task, stage, owner, is_in_trouble }
        })
    }

    /// Its units' warnings, and its mission's.
    pub fn badges(&self, formation: FormationId) -> impl Iterator<Item = Badge> {
        let badges = &self.summary(formation).badges;
        let of_mission = !badges.contains(&Badge::Trouble) && self.assignment(formation).is_in_trouble;
        of_mission.then_some(Badge::Trouble).into_iter().chain(badges.iter().copied())
    }

    /// The operations of the plans that the viewer may see.
    pub fn set_operations(&mut self, operations: Vec<OperationStatus>) {
        if operations != self.operations {
            self.operations = operations;
            self.groups.iter_mut().for_each(|group| _ = group.assignment.take());
        }
    }
}
