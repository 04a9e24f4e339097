//! The mouse on the map while a tool is in hand: each tool's preview, and the click or drag that uses it.

use bevy_egui::egui::{CursorIcon, PointerButton, Pos2, Stroke};
use model::march::has_view;
use model::{Battery, ObstacleKind, Order, SideView};
use terrain::{Cell, Metres, Point};

use super::fire_call::{Sheaf, Timing};
use super::order_input::{OrderInput, OrderTool};
use super::pointer::{Drag, MapPointer};
use super::{aiming, demolitions, lift, marking, massed_fire};
use crate::situation_map::{SituationMap, marches};
use crate::{effects, symbols, theme, words};

impl MapPointer<'_> {
    /// The pointer is at `at` on the screen, over `place`.
    pub(super) fn use_tool(
        &mut self,
        situation_map: &SituationMap,
        order_input: &mut OrderInput,
        at: Pos2,
        place: Point,
    ) {
        self.response.ctx.set_cursor_icon(CursorIcon::Crosshair);
        let (view, selection, cell, clicked) =
            (&*situation_map.view, &situation_map.selection, place.cell(), self.clicked());
        let (painter, camera) = (self.painter, self.camera);
        match order_input.tool {
            OrderTool::FireMission(battery) => return self.call_fire(view, order_input, battery, at, cell),
            OrderTool::Lay(kind) => return self.lay(view, order_input, kind, at, cell),
            OrderTool::Aim(order) => {
                aiming::aim(painter, camera, situation_map, order_input, order, (at, place), clicked)
            }
            OrderTool::Lift(parties) => {
                lift::aim(painter, camera, situation_map, order_input, parties, (at, place), clicked)
            }
            OrderTool::PrepareDemolition => {
                demolitions::prepare(painter, camera, view, order_input, (at, place), clicked)
            }
            OrderTool::Suspect => marking::aim(painter, camera, view, order_input, (at, place), clicked),
            OrderTool::Watch if clicked => order_input.watch(view, selection, cell),
            OrderTool::Watch => self.preview_watch(situation_map, order_input, at, cell),
            OrderTool::Register if clicked => order_input.order(Order::Register { at: cell }),
            OrderTool::Mission(task) => return self.draw_up(situation_map, order_input, task, at, cell),
            OrderTool::CallForFire => {
                massed_fire::aim(painter, camera, view, order_input, (at, cell), clicked)
            }
            OrderTool::Draw(kind) => self.draw(view, order_input, kind, at, place),
            OrderTool::Register | OrderTool::Command | OrderTool::Batteries => {}
        }
        *self.drag = Drag::None;
    }

    /// The line from the waypoint in focus to what it would watch, and whether it could see that.
    fn preview_watch(&self, situation_map: &SituationMap, order_input: &OrderInput, at: Pos2, cell: Cell) {
        let (view, selection) = (&*situation_map.view, &situation_map.selection);
        let Some((chain, index)) = order_input.focused(view, selection) else { return };
        let (from, setting) = (chain.waypoints[index].to, &view.setting);
        marches::dashed(
            self.painter,
            &[self.camera.to_screen(from.centre()), at],
            Stroke::new(2.0, theme::INK),
        );
        let Some(unit) = selection.units(view).first().copied() else { return };
        let near =
            setting.map.around(from, Metres(setting.figures.drills.position_radius).cells() as u16 * 2 / 3);
        let is_seen = near.step_by(2).any(|place| has_view(setting, &setting.rules[unit.kind], place, cell));
        let text = if is_seen {
            format!("Fire on this · {}", from.distance(cell))
        } else {
            "Little or no view of this from there".into()
        };
        symbols::pointer_tag(self.painter, at, text);
    }

    pub(super) fn clicked(&self) -> bool {
        self.response.clicked() || self.response.secondary_clicked()
    }

    /// Where the line that is being drawn to `cell` starts, and whether it is finished. It is dragged, or if
    /// `by_clicks`, clicked at both ends too.
    fn line(&mut self, view: &SideView, cell: Cell, by_clicks: bool) -> (Cell, bool) {
        if self.response.drag_started_by(PointerButton::Primary) && !matches!(self.drag, Drag::Line(_)) {
            let origin = self.response.ctx.input(|input| input.pointer.press_origin());
            *self.drag = Drag::Line(
                origin.map_or(cell, |origin| view.setting.map.clamp(self.camera.to_map(origin)).cell()),
            );
        }
        match *self.drag {
            Drag::Line(from) if self.clicked() || self.response.drag_stopped_by(PointerButton::Primary) => {
                *self.drag = Drag::None;
                (from, true)
            }
            Drag::Line(from) => (from, false),
            _ if by_clicks && self.clicked() => {
                *self.drag = Drag::Line(cell);
                (cell, false)
            }
            _ => (cell, self.clicked()),
        }
    }

    fn call_fire(
        &mut self,
        view: &SideView,
        order_input: &mut OrderInput,
        battery: Battery,
        at: Pos2,
        cell: Cell,
    ) {
        let Some(battery) = view.batteries.iter().find(|other| other.battery == battery) else { return };
        let call = order_input.fire_call;
        let (from, finished) = if call.sheaf == Sheaf::Point {
            *self.drag = Drag::None;
            (cell, self.clicked())
        } else {
            self.line(view, cell, true)
        };
        let mission = call.mission(from, cell);
        call.preview(self.painter, self.camera, view, battery, mission, at);
        if finished {
            order_input.order(call.order(battery, mission));
            // A plan has several missions, so for those the tool stays in hand.
            if call.timing == Timing::Now {
                order_input.tool = OrderTool::Command;
            }
        }
    }

    fn lay(
        &mut self,
        view: &SideView,
        order_input: &mut OrderInput,
        kind: Option<ObstacleKind>,
        at: Pos2,
        cell: Cell,
    ) {
        let (from, finished) = self.line(view, cell, false);
        let (wanted, left) = (from.line_to(cell).count(), usize::from(view.allowance.obstacles));
        let cells = words::count(wanted, "cell");
        let text = match kind {
            None => {
                symbols::route(self.painter, vec![self.camera.to_screen(from.centre()), at], 2.0, theme::INK);
                format!("Remove · {cells}")
            }
            Some(kind) => {
                let marks: Vec<_> = from.line_to(cell).take(left).map(|cell| (cell, kind.mark())).collect();
                effects::paint_obstacles(self.painter, self.camera, &view.setting.map, &marks);
                if wanted > left {
                    format!("{cells}, but only {left} left")
                } else {
                    format!("{cells} · {}", from.distance(cell))
                }
            }
        };
        if from != cell {
            symbols::pointer_tag(self.painter, at, text);
        }
        if finished {
            order_input.order(if from == cell {
                Order::Lay { at: cell, kind }
            } else {
                Order::LayLine { from, to: cell, kind }
            });
        }
    }
}
