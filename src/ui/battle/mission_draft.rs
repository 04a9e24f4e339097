//! A mission that has not been confirmed: its plan, made off the main thread, and the parts of it that can be dragged.

use std::sync::Arc;

use ai::Assistant;
use bevy_egui::egui::{Color32, Context, CursorIcon, Painter, PointerButton, Pos2, Stroke};
use model::plan::{Duty, MAX_MISSION_POINTS, Mission, MissionTask, Plan};
use model::{SideId, SideView};
use terrain::{Cell, Point};

use super::order_input::OrderInput;
use super::pointer::MapPointer;
use crate::background::BackgroundJob;
use crate::map_view::MapCamera;
use crate::situation_map::{SituationMap, marches};
use crate::{symbols, theme};

/// Battle seconds after which the plan is made again, with what has been learnt since.
const STALE: u32 = 30;
/// The radius of a handle, and how near the pointer must be to it, in points.
const HANDLE: f32 = 6.0;
const REACH: f32 = 13.0;

#[derive(Clone, Copy, PartialEq)]
enum Handle {
    Place,
    StartLine,
    Axis(usize),
    Support(usize),
}

pub struct MissionDraft {
    pub mission: Mission,
    plan: BackgroundJob<(Mission, u32), Plan>,
    held: Option<Handle>,
}

impl MissionDraft {
    pub fn new(mission: Mission) -> MissionDraft {
        MissionDraft { mission, plan: BackgroundJob::default(), held: None }
    }

    pub fn update(&mut self, context: &Context, view: &Arc<SideView>, side: SideId) {
        let (question, view) = ((self.mission.clone(), view.tick.0 / STALE), view.clone());
        self.plan.ask(context, &question, move |(mission, _)| Assistant::propose(&view, side, mission));
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.plan.last().map(|(_, plan)| plan)
    }

    /// Those that have been given, or else those that the subordinate has chosen.
    fn support(&self) -> Vec<Cell> {
        let taskings = self.plan().into_iter().flat_map(|plan| &plan.taskings);
        match self.mission.task {
            _ if !self.mission.support.is_empty() => self.mission.support.clone(),
            MissionTask::Support => {
                Point::mean(taskings.filter(|it| it.duty == Duty::Overwatch).map(|it| it.to))
                    .map(Point::cell)
                    .into_iter()
                    .collect()
            }
            _ => taskings
                .filter(|it| it.duty == Duty::SupportByFire)
                .map(|it| it.to.cell())
                .take(MAX_MISSION_POINTS)
                .collect(),
        }
    }

    fn handles(&self) -> Vec<(Handle, Point)> {
        let chosen = self
            .plan()
            .and_then(|plan| plan.start_lines.first())
            .map(|line| line.ends[0].lerp(line.ends[1], 0.5));
        let line = self.mission.start_line.map(Cell::centre).or(chosen).map(|at| (Handle::StartLine, at));
        let axis = self.mission.via.iter().enumerate().map(|(place, at)| (Handle::Axis(place), at.centre()));
        let support =
            self.support().into_iter().enumerate().map(|(place, at)| (Handle::Support(place), at.centre()));
        [(Handle::Place, self.mission.at.centre())]
            .into_iter()
            .chain(line)
            .chain(axis)
            .chain(support)
            .collect()
    }

    fn drag(&mut self, handle: Handle, to: Cell) {
        match handle {
            Handle::Place => self.mission.at = to,
            Handle::StartLine => self.mission.start_line = Some(to),
            Handle::Axis(place) => self.mission.via.get_mut(place).into_iter().for_each(|at| *at = to),
            Handle::Support(place) => {
                self.mission.support = self.support();
                self.mission.support.get_mut(place).into_iter().for_each(|at| *at = to);
            }
        }
    }

    pub fn paint_handles(&self, painter: &Painter, camera: &MapCamera) {
        let axis = self.mission.via.iter().chain([&self.mission.at]).map(|at| camera.to_screen(at.centre()));
        marches::dashed(painter, &Vec::from_iter(axis), Stroke::new(2.0, theme::INK));
        for (_, at) in self.handles() {
            painter.circle(camera.to_screen(at), HANDLE, Color32::WHITE, Stroke::new(2.0, theme::INK));
        }
    }
}

impl MapPointer<'_> {
    /// The pointer is at `at` on the screen, over `cell`.
    pub(super) fn draw_up(
        &mut self,
        situation_map: &SituationMap,
        order_input: &mut OrderInput,
        task: MissionTask,
        at: Pos2,
        cell: Cell,
    ) {
        let Some(draft) = &mut order_input.draft else {
            let formations =
                situation_map.selection.formations(&situation_map.view).iter().map(|it| it.id).collect();
            order_input.draft = self.clicked().then(|| {
                MissionDraft::new(super::mission_panel::new_mission(
                    &situation_map.view,
                    formations,
                    task,
                    cell,
                ))
            });
            return;
        };
        let handles = draft.handles();
        let handle_at = |at: Pos2| {
            handles
                .iter()
                .find(|(_, place)| self.camera.to_screen(*place).distance(at) <= REACH)
                .map(|it| it.0)
        };
        if self.response.drag_started_by(PointerButton::Primary) {
            draft.held =
                handle_at(self.response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(at));
        }
        match (draft.held, handle_at(at)) {
            (Some(handle), _) => draft.drag(handle, cell),
            (_, Some(Handle::Axis(place))) if self.response.secondary_clicked() => {
                _ = draft.mission.via.remove(place)
            }
            (_, Some(handle)) => {
                self.response.ctx.set_cursor_icon(CursorIcon::Grab);
                let name = match handle {
                    Handle::Place => "The place",
                    Handle::StartLine => "The start line",
                    Handle::Axis(_) => "The axis · right-click removes it",
                    Handle::Support(_) => "A support position",
                };
                symbols::pointer_tag(self.painter, at, name.into());
            }
            _ if self.response.secondary_clicked() && draft.mission.via.len() < MAX_MISSION_POINTS => {
                draft.mission.via.push(cell)
            }
            _ => {}
        }
        draft.held = draft.held.filter(|_| self.response.dragged());
    }
}
