//! The panels with which a battle is commanded or watched. They know it only through [`SeatUpdate`]s.

mod aiming;
mod attachment_panel;
mod battery_panel;
mod bottom_panel;
mod demolitions;
mod deployment_panel;
mod drawing_tool;
mod fire_call;
mod fire_input;
mod fire_panel;
mod fresh_missions;
mod ghosts;
mod hotkeys;
mod lift;
mod marking;
mod massed_fire;
mod mission_draft;
mod mission_panel;
mod notices;
mod order_input;
mod orders_panel;
mod pointer;
mod procedures_panel;
mod route_previews;
mod shot_odds;
mod side_panel;
mod support_panel;
mod timeline;
mod timing_panel;
mod tools;
mod top_bar;
mod undo;
mod worksites;

use std::sync::Arc;

use bevy_egui::egui::{Color32, Context, Ui};
use model::plan::Plan;
use model::{Echelon, Order, SideId, SideView, Tick, ViewExtras, Viewer};

use self::fire_call::{Sheaf, Timing};
use self::fresh_missions::FreshMissions;
use self::ghosts::Ghosts;
use self::notices::Notices;
pub use self::order_input::{OrderInput, OrderTool};
use self::pointer::{Drag, MapPointer};
use self::route_previews::RoutePreviews;
use self::timeline::{Timeline, forecast};
use self::undo::UndoHistory;
use self::worksites::Worksites;
use crate::keys::{GROUP_KEYS, KeyBindings};
use crate::map_view::MapCamera;
use crate::seat::SeatUpdate;
use crate::situation_map::game_speed::GameSpeed;
use crate::situation_map::selection::Selection;
use crate::situation_map::{self, SituationMap, marches, minimap, plan_graphics};
use crate::theme;

const SETTLING_FRAMES: u64 = 5;

/// What the player wants of the screen round the panels, since no seat can do it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScreenRequest {
    Menu,
    Help,
    Result,
    QuickSave,
    QuickLoad,
}

/// What a battle against another player adds to the panels.
pub trait MatchControls {
    /// In place of the speed buttons. Returns false to leave them as they are.
    fn clock(&mut self, ui: &mut Ui, speed: &mut GameSpeed) -> bool;

    /// Under the map.
    fn strip(&mut self, ui: &mut Ui);
}

/// Each frame, call [`Self::read_updates`], [`Self::show`] and [`Self::take_requests`], in that order.
pub struct BattlePanels {
    pub situation_map: SituationMap,
    pub extras: Arc<ViewExtras>,
    pub order_input: OrderInput,
    pub game_speed: GameSpeed,
    /// The speed of a clock that another player has a say in.
    pub shared_speed: Option<u32>,
    /// What the hint says of starting the clock, where the pause key does not do that.
    pub clock_hint: Option<&'static str>,
    /// Those of `extras`, with the missions that have been given since.
    plans: Vec<(SideId, Plan)>,
    fresh_missions: FreshMissions,
    ghosts: Ghosts,
    timeline: Timeline,
    shows_timeline: bool,
    /// Whether the Orders page has its rarer orders open.
    shows_more: bool,
    history: UndoHistory,
    /// So many of this frame's orders take others back.
    undone: usize,
    route_previews: RoutePreviews,
    worksites: Worksites,
    drag: Drag,
    notices: Notices,
    page: side_panel::SidePanelPage,
    groups: [Selection; GROUP_KEYS.len()],
    /// Whose plan the observer sees.
    plan_shown: Option<SideId>,
    screen_requests: Vec<ScreenRequest>,
    sent_speed: Option<u32>,
    /// Whether the camera has been pointed at the forces.
    framed: bool,
    /// Its size in the last frame.
    window: bevy_egui::egui::Vec2,
    /// The tick whose events were last logged.
    logged: Option<Tick>,
    ended: bool,
}

impl BattlePanels {
    pub fn new(view: Arc<SideView>) -> BattlePanels {
        BattlePanels {
            situation_map: SituationMap::new(view),
            extras: Arc::default(),
            order_input: OrderInput::default(),
            game_speed: GameSpeed::default(),
            shared_speed: None,
            clock_hint: None,
            plans: Vec::new(),
            fresh_missions: Default::default(),
            ghosts: Ghosts::default(),
            timeline: Timeline::default(),
            shows_timeline: false,
            shows_more: false,
            history: UndoHistory::default(),
            undone: 0,
            route_previews: RoutePreviews::default(),
            worksites: Worksites::default(),
            drag: Drag::None,
            notices: Notices::default(),
            page: Default::default(),
            groups: Default::default(),
            plan_shown: Some(SideId::First),
            screen_requests: Vec::new(),
            sent_speed: None,
            framed: false,
            window: Default::default(),
            logged: None,
            ended: false,
        }
    }

    /// Fills the window. The keys are left alone while a dialog is open over it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        camera: &mut MapCamera,
        keys: &KeyBindings,
        dialog_open: bool,
        mut controls: Option<&mut dyn MatchControls>,
    ) -> Vec<ScreenRequest> {
        let context = ui.ctx().clone();
        let selected = self.situation_map.selection.clone();
        if !dialog_open {
            self.hotkeys(&context, camera, keys);
        }
        self.top_bar(ui, keys, &mut controls);
        let view = self.situation_map.view.clone();
        self.plans = self.fresh_missions.plans(&context, &view, &self.extras.plans);
        self.situation_map
            .set_operations(self.plans.iter().flat_map(|(_, plan)| plan.operations.clone()).collect());
        let mut looked_at = None;
        self.situation_map.left_panel(ui, camera, keys, |ui| {
            if view.viewer != Viewer::Observer {
                support_panel::list(ui, &view, &mut self.order_input, keys);
                marking::row(ui, &view, &mut self.order_input, keys);
                looked_at = demolitions::list(ui, &view, &mut self.order_input);
            }
        });
        camera.centre = looked_at.unwrap_or(camera.centre);
        let has_minimap = self.side_panel(ui, camera, keys);
        self.notices.show_message(ui);
        controls.into_iter().for_each(|controls| controls.strip(ui));
        self.bottom_panel(ui, camera, keys);
        self.map(ui, camera);
        if !has_minimap {
            minimap::float(&context, &mut self.situation_map, camera);
        }
        if self.order_input.tool == OrderTool::Command {
            // The next call may be urgent, and must not wait for the time or signal of the last.
            self.order_input.fire_call.timing = Timing::Now;
            self.order_input.fire_call.sheaf = Sheaf::Point;
            if matches!(self.drag, Drag::Line(_)) {
                self.drag = Drag::None;
            }
        }
        self.show_notices(&context, camera.viewport, keys);
        if selected != self.situation_map.selection {
            self.order_input.clear();
            self.turn_to_page();
        }
        if !matches!(self.order_input.tool, OrderTool::Draw(_)) {
            self.order_input.drawing.points.clear();
        }
        if !matches!(self.order_input.tool, OrderTool::Mission(_)) {
            self.order_input.draft = None;
        }
        std::mem::take(&mut self.screen_requests)
    }

    /// A battalion, and whatever has a mission, is mostly led by missions, and the rest by orders.
    fn turn_to_page(&mut self) {
        use side_panel::SidePanelPage::{Mission, Orders};
        let view = &self.situation_map.view;
        let Some(first) = self.situation_map.selection.formations(view).first().map(|it| it.id) else {
            return;
        };
        let echelon = view.echelon(first);
        let has_mission = self.situation_map.assignment(first).owner != "you";
        self.page = match self.page {
            Orders | Mission if echelon == Echelon::Battalion || has_mission => Mission,
            Mission if echelon == Echelon::Platoon => Orders,
            page => page,
        };
    }

    /// Shows a line over the map for a few seconds.
    pub fn remark(&mut self, context: &Context, text: String, colour: Color32) {
        self.notices.remark(context, text, colour);
    }

    fn deploying(&self) -> bool {
        let view = &self.situation_map.view;
        view.tick == Tick(0)
            && matches!(view.viewer, Viewer::Side(side) if deployment_panel::has_zones(view, side))
    }

    pub fn read_updates(
        &mut self,
        context: &Context,
        updates: Vec<SeatUpdate>,
        camera: &mut MapCamera,
        pause_on_message: bool,
    ) {
        let step = context.input(|input| input.unstable_dt)
            * self.shared_speed.unwrap_or(self.game_speed.speed).max(1) as f32;
        let clock = self.situation_map.clock + step;
        if !updates.is_empty() {
            updates.into_iter().for_each(|update| self.apply(context, camera, pause_on_message, update));
            self.situation_map.summarise();
        }
        if self.situation_map.set_clock(clock) {
            context.request_repaint();
        }
        if self.order_input.focused(&self.situation_map.view, &self.situation_map.selection).is_none() {
            self.order_input.focus = None;
        }
    }

    fn apply(
        &mut self,
        context: &Context,
        camera: &mut MapCamera,
        pause_on_message: bool,
        update: SeatUpdate,
    ) {
        match update {
            SeatUpdate::View(view, extras) => {
                let is_new = self.logged.replace(view.tick) != Some(view.tick);
                for event in view.events.iter().filter(|_| is_new) {
                    self.situation_map.log.note(&view, view.tick, event);
                    if let Some(text) = notices::message_of(event).filter(|_| view.viewer != Viewer::Observer)
                    {
                        self.notices.message(&text);
                        self.game_speed.paused |= pause_on_message;
                    }
                }
                if view.tick == Tick(1) && is_new {
                    self.order_input.tool = OrderTool::Command;
                }
                self.extras = extras;
                self.situation_map.follow(view);
            }
            SeatUpdate::History(events) => self.situation_map.recall(&events),
            SeatUpdate::Answer(answer) => {
                self.order_input.unanswered.pop_front();
                if let Err(refusal) = answer {
                    self.notices.remark(context, format!("Not possible: {refusal}"), theme::BAD);
                }
            }
            SeatUpdate::Paused(cause, place) => {
                (self.game_speed.paused, self.sent_speed) = (true, None);
                self.notices.paused(context, cause);
                // No further than it takes, so that the player's own units stay in view.
                let (at, clear) =
                    (camera.to_screen(place), camera.viewport.shrink2(camera.viewport.size() * 0.27));
                if !camera.viewport.shrink2(camera.viewport.size() * 0.22).contains(at) {
                    camera.centre = camera.to_map(camera.viewport.center() + (at - clear.clamp(at)));
                }
            }
            SeatUpdate::Ended => self.ended = true,
        }
    }

    fn map(&mut self, ui: &mut Ui, camera: &mut MapCamera) {
        let leg = self.route_previews.previewed.as_ref().map(|previewed| &previewed.leg);
        let (response, painter, mut labels) = self.situation_map.show_ground(ui, camera, leg);
        // On a scaled display, a new window has the wrong size for its first frames.
        let window = ui.ctx().content_rect().size();
        self.framed &= std::mem::replace(&mut self.window, window) == window
            || ui.ctx().cumulative_frame_nr() > SETTLING_FRAMES;
        // The first update may bring a message, which takes room from the map.
        if !std::mem::replace(&mut self.framed, self.logged.is_some()) {
            situation_map::frame_forces(camera, &self.situation_map.view);
            ui.ctx().request_repaint();
        }
        let (view, deploying) = (self.situation_map.view.clone(), self.deploying());
        let adding = ui.input(|input| input.modifiers.shift);
        let target = response
            .hover_pos()
            .filter(|_| !response.dragged())
            .and_then(|at| aiming::quick_target(&self.situation_map, &self.order_input, camera, at, adding));
        if let Viewer::Side(side) = view.viewer {
            if deploying {
                situation_map::paint_zones(&painter, camera, &view.setting, side);
            }
            let free = response.hover_pos().filter(|at| {
                self.situation_map.counter_at(*at).is_none_or(|counter| counter.formation.is_none())
            });
            let task = self.order_input.current(&view, &self.situation_map.selection).task;
            self.worksites.update(ui.ctx(), &view, &self.situation_map.selection, task);
            self.worksites.paint(&painter, camera, &view);
            let place =
                free.map(|at| camera.to_map(at)).filter(|place| view.setting.map.cell_at(*place).is_some());
            // On the Mission page, routes to the pointer would only be in the way.
            let is_ordering = self.page != side_panel::SidePanelPage::Mission;
            let pointer =
                place.filter(|_| is_ordering).map(|place| self.worksites.snap(&view, camera, place).cell());
            self.route_previews.update(
                ui.ctx(),
                &self.situation_map,
                &self.order_input,
                pointer.filter(|_| !response.dragged() && target.is_none()),
            );
            let goal = match self.drag {
                Drag::Facing(from) => {
                    response.interact_pointer_pos().map(|at| (from, Some(from.bearing_to(camera.to_map(at)))))
                }
                _ => pointer
                    .filter(|_| !response.dragged() && target.is_none())
                    .map(|cell| (cell.centre(), None)),
            };
            self.ghosts.update(ui.ctx(), &self.situation_map, &self.order_input, goal);
            self.ghosts.paint(&painter, camera, &view);
            self.route_previews.paint(&painter, camera);
        }
        let edited = self
            .order_input
            .focused(&view, &self.situation_map.selection)
            .filter(|_| self.order_input.editing());
        let sketch = |march: &_| self.route_previews.sketch_of(march);
        marches::paint(
            &painter,
            camera,
            &self.situation_map,
            sketch,
            self.route_previews.seen_stretches(),
            edited.map(|(_, index)| index),
            &mut labels,
        );
        if let Some(time) = self.timeline.pointed {
            let places = forecast::places(&view, self.plans.iter().map(|(_, plan)| plan), sketch, time);
            forecast::paint(&painter, camera, &self.situation_map, &places, time, &mut labels);
        }
        for (side, plan) in &self.plans {
            if view.viewer != Viewer::Observer || self.plan_shown == Some(*side) {
                plan_graphics::paint(&painter, camera, &self.situation_map, *side, plan, &mut labels);
            }
        }
        if let (Some(draft), Viewer::Side(side)) = (&mut self.order_input.draft, view.viewer) {
            draft.update(ui.ctx(), &view, side);
            draft.plan().into_iter().for_each(|plan| {
                plan_graphics::paint(&painter, camera, &self.situation_map, side, plan, &mut labels)
            });
        }
        self.situation_map.is_pointer_taken = target.is_some() || self.order_input.tool != OrderTool::Command;
        self.situation_map.show_forces(&response, &painter, camera, labels);
        self.order_input.draft.iter().for_each(|draft| draft.paint_handles(&painter, camera));
        self.route_previews.paint_tag(&painter, camera, &self.situation_map, response.hover_pos());
        if view.viewer == Viewer::Observer || self.ended {
            self.situation_map.select(&response, camera);
        } else {
            target
                .iter()
                .for_each(|contact| aiming::preview_target(&painter, camera, &self.situation_map, contact));
            let target = target.map(|contact| contact.id);
            let (route_previews, drag) = (&self.route_previews, &mut self.drag);
            MapPointer {
                response: &response,
                painter: &painter,
                camera,
                route_previews,
                worksites: &self.worksites,
                drag,
                deploying,
                target,
            }
            .update(&mut self.situation_map, &mut self.order_input);
        }
    }

    /// This frame's orders, and the speed if it has changed: battle seconds to a real one, or 0 for a pause.
    pub fn take_requests(&mut self, is_held: bool) -> (Vec<Order>, Option<u32>) {
        let speed = if self.game_speed.paused || is_held { 0 } else { self.game_speed.speed };
        let is_new = self.sent_speed.replace(speed) != Some(speed);
        let given = &self.order_input.outbox[std::mem::take(&mut self.undone)..];
        if !given.is_empty() {
            self.history.note(&self.situation_map.view, given);
        }
        (std::mem::take(&mut self.order_input.outbox), is_new.then_some(speed))
    }
}
