//! The mouse on the map: orders, dragged waypoints and deployment.

use bevy_egui::egui::{CursorIcon, Painter, PointerButton, Pos2, Response, Stroke};
use model::{ContactId, FormationId, Order, Recipient, Status, Task, Waypoint};
use terrain::{Cell, Point};

use super::order_input::{OrderInput, OrderTool, WaypointFocus};
use super::route_previews::RoutePreviews;
use super::worksites::Worksites;
use crate::map_view::MapCamera;
use crate::situation_map::{SituationMap, marches};
use crate::symbols::{self, PLATOON_WIDTH};
use crate::theme;

/// How near the pointer must be to a waypoint, and to a route, in points.
const WAYPOINT_REACH: f32 = 11.0;
const ROUTE_REACH: f32 = 6.0;
/// A right-drag shorter than this sets no facing.
const FACING_DRAG: f32 = 18.0;

/// What a held button is doing.
#[derive(Clone, Copy, Default)]
pub enum Drag {
    #[default]
    None,
    /// The waypoint in focus.
    Waypoint,
    /// A new waypoint before the one in focus.
    Insertion,
    /// A waypoint here, facing the pointer.
    Facing(Point),
    Deploying(FormationId),
    /// A tool is drawing a line from this cell.
    Line(Cell),
}

pub struct MapPointer<'a> {
    pub response: &'a Response,
    pub painter: &'a Painter,
    pub camera: &'a MapCamera,
    pub route_previews: &'a RoutePreviews,
    pub worksites: &'a Worksites,
    pub drag: &'a mut Drag,
    pub deploying: bool,
    /// What a right-click would target.
    pub target: Option<ContactId>,
}

impl MapPointer<'_> {
    pub fn update(&mut self, situation_map: &mut SituationMap, order_input: &mut OrderInput) {
        let Some(at) = self.response.interact_pointer_pos().or(self.response.hover_pos()) else { return };
        let place = situation_map.view.setting.map.clamp(self.camera.to_map(at));
        if !matches!(order_input.tool, OrderTool::Command | OrderTool::Batteries) {
            return self.use_tool(situation_map, order_input, at, place);
        }
        let place = self.worksites.snap(&situation_map.view, self.camera, place);
        let (adding, origin) =
            self.response.ctx.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        if self.response.drag_started() {
            *self.drag = self.start_drag(situation_map, order_input, origin.unwrap_or(at));
        }
        if !matches!(self.drag, Drag::None) {
            self.paint_drag(situation_map, order_input, at);
            if self.response.drag_stopped() {
                self.end_drag(situation_map, order_input, place, adding);
            }
        } else if let Some(contact) = self.target.filter(|_| self.response.secondary_clicked()) {
            order_input.target(&situation_map.selection, Some(contact));
        } else if self.response.secondary_clicked() {
            order_input.place(&situation_map.view, &situation_map.selection, place, None, adding);
        } else if let Some(focus) = self
            .waypoint_at(situation_map, order_input, at)
            .filter(|_| !self.response.dragged() && !self.response.drag_stopped())
        {
            self.response.ctx.set_cursor_icon(CursorIcon::Grab);
            order_input.focus = if self.response.clicked() { Some(focus) } else { order_input.focus };
        } else {
            situation_map.select(self.response, self.camera);
        }
    }

    fn start_drag(
        &self,
        situation_map: &mut SituationMap,
        order_input: &mut OrderInput,
        origin: Pos2,
    ) -> Drag {
        if self.response.drag_started_by(PointerButton::Secondary) && !situation_map.selection.0.is_empty() {
            let place = situation_map.view.setting.map.clamp(self.camera.to_map(origin));
            return Drag::Facing(self.worksites.snap(&situation_map.view, self.camera, place));
        } else if !self.response.drag_started_by(PointerButton::Primary) {
            return Drag::None;
        }
        if let Some(focus) = self.waypoint_at(situation_map, order_input, origin) {
            order_input.focus = Some(focus);
            return Drag::Waypoint;
        }
        if let Some(counter) = situation_map.counter_at(origin) {
            return counter.formation.filter(|_| self.deploying).map_or(Drag::None, Drag::Deploying);
        }
        let Some(focus) = self.leg_at(situation_map, origin) else { return Drag::None };
        order_input.focus = Some(focus);
        Drag::Insertion
    }

    fn paint_drag(&self, situation_map: &SituationMap, order_input: &OrderInput, at: Pos2) {
        let colour =
            theme::path_colour(order_input.current(&situation_map.view, &situation_map.selection).path);
        match *self.drag {
            Drag::Facing(place) => {
                marches::arrow(self.painter, self.camera.to_screen(place), at, Stroke::new(3.0, colour))
            }
            Drag::Deploying(id) => {
                for counter in situation_map.counters.iter().filter(|counter| counter.formation == Some(id)) {
                    counter.symbol.paint(self.painter, at, PLATOON_WIDTH);
                }
            }
            Drag::Waypoint | Drag::Insertion => {
                let number = order_input
                    .focused(&situation_map.view, &situation_map.selection)
                    .map_or(1, |(_, index)| index + 1);
                symbols::waypoint(self.painter, at, number, colour, true);
            }
            Drag::None | Drag::Line(_) => {}
        }
    }

    fn end_drag(
        &mut self,
        situation_map: &mut SituationMap,
        order_input: &mut OrderInput,
        place: Point,
        adding: bool,
    ) {
        let (view, selection, to) = (&situation_map.view, &situation_map.selection, place.cell());
        match std::mem::take(self.drag) {
            Drag::Waypoint => order_input.amend(view, selection, |waypoints, index| waypoints[index].to = to),
            Drag::Insertion => {
                order_input.amend(view, selection, |waypoints, index| {
                    let Waypoint { path, task, shape, spacing, walk, .. } = waypoints[index];
                    // What is done at the old waypoint is not to be done at the new one as well.
                    let task = match task {
                        Task::Dismount | Task::Demolish | Task::LayBridge | Task::Rearm | Task::PickUp => {
                            Task::Move
                        }
                        Task::Defend | Task::Position | Task::Assault => Task::Advance,
                        task => task,
                    };
                    // A wait is for setting out, so it stays at the head of the leg.
                    let wait = waypoints[index].wait.take();
                    waypoints.insert(
                        index,
                        Waypoint { shape, spacing, wait, walk, ..Waypoint::new(to, path, task) },
                    );
                });
                order_input.focus =
                    order_input.focus.map(|focus| WaypointFocus { from_end: focus.from_end + 1, ..focus });
            }
            Drag::Facing(from) => {
                let far = (place - from).length() * self.camera.pixels_per_cell > FACING_DRAG;
                order_input.place(view, selection, from, far.then(|| from.bearing_to(place)), adding);
                if far && order_input.tool == OrderTool::Watch {
                    order_input.watch(view, selection, to);
                }
            }
            Drag::Deploying(id) => {
                deploy(situation_map, order_input, id, place);
                situation_map.selection.0 = vec![Recipient::Formation(id)];
            }
            Drag::None | Drag::Line(_) => {}
        }
    }

    fn waypoint_at(
        &self,
        situation_map: &SituationMap,
        order_input: &OrderInput,
        at: Pos2,
    ) -> Option<WaypointFocus> {
        let [who] = &situation_map.selection.0[..] else { return None };
        let near =
            |waypoint: &Waypoint| self.camera.to_screen(waypoint.to.centre()).distance(at) < WAYPOINT_REACH;
        let from_end = order_input.chain(&situation_map.view, who).waypoints.iter().rev().position(near)?;
        Some(WaypointFocus { from_end, editing: true })
    }

    /// The waypoint whose route passes under `at`.
    fn leg_at(&self, situation_map: &SituationMap, at: Pos2) -> Option<WaypointFocus> {
        let [who] = &situation_map.selection.0[..] else { return None };
        let march = situation_map.view.latest_march(who)?;
        let near = |pair: &[Pos2]| {
            let way = pair[1] - pair[0];
            let share = ((at - pair[0]).dot(way) / way.length_sq()).clamp(0.0, 1.0);
            pair[0].lerp(pair[1], share).distance(at) < ROUTE_REACH
        };
        let legs = marches::legs(&situation_map.view, march, &self.route_previews.sketch_of(march).lines);
        let from_end = legs
            .iter()
            .rev()
            .position(|(leg, _)| marches::on_screen(self.camera, leg).windows(2).any(near))?;
        Some(WaypointFocus { from_end, editing: true })
    }
}

/// Moves a platoon, or the platoons of a company or battalion as they stand to one another.
fn deploy(situation_map: &SituationMap, order_input: &mut OrderInput, id: FormationId, place: Point) {
    let view = &situation_map.view;
    let platoons = view.formations.iter().filter(|formation| view.is_within(formation.id, id));
    let leaders: Vec<_> = platoons
        .filter_map(|platoon| view.units_of(platoon.id).iter().find(|unit| unit.status == Status::Active))
        .collect();
    let middle = Point::mean(leaders.iter().map(|leader| leader.at)).unwrap_or(place);
    for leader in leaders {
        let at = view.setting.map.clamp(place + (leader.at - middle)).cell();
        order_input.order(Order::Deploy { formation: leader.platoon, at, facing: leader.heading });
    }
}
