//! What the mouse does on the map: which tool gets it, and how entries are selected and dragged.

mod ground;
mod placing;

use bevy_egui::egui::{Align2, CursorIcon, Painter, PointerButton, Pos2, Response, vec2};
use model::*;
use scenario::*;
use terrain::{Bearing, Cell, Map, Metres, Point, Terrain};
use ui::map_view::MapCamera;
use ui::theme;

use crate::markers::{Handle, HandleKind};
use crate::session::EditorSession;
use crate::tools::EditorTool;

/// Points from which a demolition jumps to a bridge.
const BRIDGE_REACH: f32 = 16.0;
const LARGEST_OBJECTIVE: Metres = Metres(3000.0);

pub enum Gesture {
    /// With the cell that it was last moved to.
    Drag(Entry, HandleKind, Cell),
    Pan,
    /// Of a brush, with the cell that it last painted.
    Stroke(Cell),
    /// Of a brush that acts when it is let go.
    Trail(Vec<Cell>),
    /// Drags out a shape from this cell.
    Span(Cell),
    /// A road or river being drawn. It alone lasts from one click to the next.
    Course {
        corners: Vec<Cell>,
        dragged: bool,
    },
    /// With the cell at which it was taken hold of.
    Bend(HeldCourse, Cell),
}

/// The pointer in this frame, and the map that it is over.
struct Pointer<'a> {
    response: &'a Response,
    painter: &'a Painter,
    camera: &'a MapCamera,
    at: Point,
    cell: Cell,
    /// Where the left button went down on the map, if it just has.
    pressed: Option<Pos2>,
    start: Option<Cell>,
    held: bool,
}

impl Pointer<'_> {
    fn on_screen(&self, cell: Cell) -> Pos2 {
        self.camera.to_screen(cell.centre())
    }

    /// The nearest cell of a bridge, if one is near.
    fn bridge(&self, map: &Map) -> Option<Cell> {
        let near = map.around(self.cell, (BRIDGE_REACH / self.camera.pixels_per_cell).ceil() as u16);
        let gap = |cell: &Cell| cell.centre().distance(self.at).0;
        near.filter(|cell| map.terrain(*cell) == Terrain::Bridge).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The cell's place, terrain and height, in the corner of the map.
    fn describe(&self, map: &Map) {
        let facts =
            format!("{} · {} · {:.0} m", self.cell, map.figures(self.cell).name, map.elevation(self.cell).0);
        let facts = self.painter.layout_no_wrap(facts, theme::font(12.0), theme::TEXT);
        let card =
            Align2::RIGHT_TOP.anchor_size(self.camera.viewport.right_top() + vec2(-14.0, 12.0), facts.size());
        self.painter.rect_filled(card.expand(5.0), 5, theme::PANEL);
        self.painter.galley(card.min, facts, theme::TEXT);
    }
}

impl EditorSession {
    pub(super) fn point(
        &mut self,
        response: &Response,
        painter: &Painter,
        camera: &mut MapCamera,
        rules: &Rules,
        handles: &[Handle],
    ) {
        use EditorTool::*;
        let tool = self.palette.tool;
        self.gesture
            .take_if(|gesture| matches!(gesture, Gesture::Course { .. }) && !matches!(tool, Road | River));
        let (place, held) =
            response.ctx.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        let Some(place) = place.filter(|_| response.hovered() || self.gesture.is_some()) else { return };
        let pressed = response.ctx.input(|input| {
            input.pointer.primary_pressed().then(|| input.pointer.press_origin().unwrap_or(place))
        });
        let (pressed, view) = (pressed.filter(|_| response.hovered()), *camera);
        let on_map = |place: Pos2| self.draft.map.clamp(view.to_map(place));
        let (at, start) = (on_map(place), pressed.map(|pressed| on_map(pressed).cell()));
        let pointer =
            &Pointer { response, painter, camera: &view, at, cell: at.cell(), pressed, start, held };
        match tool {
            Select => self.handle(pointer, camera, handles),
            Paint | Raise | Lower | Smooth => self.brush(pointer),
            Village => self.village(pointer),
            Road | River => self.draw_course(pointer),
            Bend => self.bend(pointer),
            Zone | Obstacle | Trigger | Fire | Resize => self.drag_out(pointer),
            Demolition => self.prepare_demolition(pointer),
            Route | Sight if response.clicked() => self.measuring.click(tool, pointer.cell),
            Forces | Objective | Exit | Name | Intelligence if response.clicked() => self.put(pointer, rules),
            Route | Sight | Forces | Objective | Exit | Name | Intelligence => {}
        }
        if response.secondary_clicked() && matches!(tool, Select | Forces) {
            let orders = self.selected.and_then(|entry| self.draft.file.orders_mut(entry));
            let room = orders.filter(|orders| orders.len() < MAX_WAYPOINTS);
            room.into_iter().for_each(|orders| {
                orders.push(WaypointEntry { to: pointer.cell, ..WaypointEntry::default() })
            });
        }
        if !held {
            self.gesture.take_if(|gesture| !matches!(gesture, Gesture::Course { .. }));
        }
        if pressed.is_some() || response.clicked() || response.secondary_clicked() || response.drag_stopped()
        {
            // The map was painted before this change.
            response.ctx.request_repaint();
        }
        pointer.describe(&self.draft.map);
    }

    fn handle(&mut self, pointer: &Pointer, camera: &mut MapCamera, handles: &[Handle]) {
        let under = |at: Pos2| handles.iter().rev().find(|handle| handle.is_under(at));
        let (response, hovered) = (pointer.response, under(camera.to_screen(pointer.at)));
        if hovered.is_some() {
            response.ctx.set_cursor_icon(CursorIcon::Grab);
        }
        if let (Some(pressed), Some(start)) = (pointer.pressed, pointer.start) {
            self.gesture = Some(under(pressed).map_or(Gesture::Pan, |handle| {
                // A selected company or battalion is dragged whole by any of its parts.
                let whole = self.selected.filter(|selected| match (*selected, handle.entry) {
                    (Entry::Formation(whole), Entry::Formation(part)) => {
                        self.draft.file.under(whole).contains(&part)
                    }
                    _ => false,
                });
                Gesture::Drag(whole.unwrap_or(handle.entry), handle.kind, start)
            }));
        }
        match self.gesture {
            Some(Gesture::Pan) if response.clicked() => self.selected = None,
            Some(Gesture::Pan) => {
                let step = response.drag_delta() / camera.pixels_per_cell;
                camera.centre += Point::new(-step.x, -step.y);
            }
            Some(Gesture::Drag(entry, kind, last)) if self.draft.file.has(entry) => {
                self.select(hovered.filter(|_| response.clicked()).map_or(entry, |handle| handle.entry));
                if response.dragged_by(PointerButton::Primary) || response.drag_stopped() {
                    self.drag(entry, kind, last, pointer);
                    self.gesture = Some(Gesture::Drag(entry, kind, pointer.cell));
                }
            }
            _ => {}
        }
    }

    fn drag(&mut self, entry: Entry, kind: HandleKind, last: Cell, pointer: &Pointer) {
        let (file, map, to) = (&mut self.draft.file, &self.draft.map, pointer.cell);
        match (kind, entry) {
            (HandleKind::Move(_), Entry::Demolition(index)) => {
                file.demolitions[index].at = pointer.bridge(map).unwrap_or(to)
            }
            (HandleKind::Move(part), _) => file.shift(
                entry,
                part,
                i32::from(to.x) - i32::from(last.x),
                i32::from(to.y) - i32::from(last.y),
                map,
            ),
            (HandleKind::End(part, end), _) => {
                file.cells_mut(entry, part).into_iter().nth(end).into_iter().for_each(|cell| *cell = to)
            }
            (HandleKind::Facing(pivot), Entry::Formation(index)) => {
                let degrees = pivot.centre().bearing_to(pointer.at).0;
                file.formations[index].facing = Some(Bearing::new((degrees / 5.0).round() * 5.0));
            }
            (HandleKind::Facing(_), _) => {}
            (HandleKind::Radius(centre), Entry::Objective(index)) => {
                file.objectives[index].radius = Some(radius(centre, pointer.at, LARGEST_OBJECTIVE))
            }
            (HandleKind::Radius(centre), Entry::Intelligence(index)) => {
                file.intelligence[index].radius =
                    Some(radius(centre, pointer.at, scenario::IntelligenceEntry::WIDEST))
            }
            (HandleKind::Radius(centre), _) => {
                file.mission_mut(entry)
                    .into_iter()
                    .for_each(|mission| mission.radius = Some(radius(centre, pointer.at, MAX_FIRE_RADIUS)));
            }
        }
    }
}

/// To the nearest ten metres, and at least a cell.
fn radius(centre: Cell, edge: Point, most: Metres) -> Metres {
    Metres(((centre.centre().distance(edge).0 / 10.0).round() * 10.0).clamp(terrain::CELL_METRES, most.0))
}
