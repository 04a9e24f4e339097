//! What the mouse does with the tools that add entries.

use bevy_egui::egui::{Stroke, StrokeKind};
use model::*;
use scenario::*;
use terrain::{Cell, Metres};
use ui::{symbols, theme};

use super::{Gesture, Pointer};
use crate::markers;
use crate::session::EditorSession;
use crate::tools::{EditorTool, Spread};

impl EditorSession {
    /// With the tools that take one click.
    pub(super) fn put(&mut self, pointer: &Pointer, rules: &Rules) {
        let (file, side, at) = (&mut self.draft.file, self.palette.side, pointer.cell);
        let entry = match self.palette.tool {
            EditorTool::Forces => {
                let template = self.palette.catalogue.chosen(side, file, rules);
                let added = template.map(|template| file.add_formation(rules, template, side, at));
                return added.into_iter().for_each(|entry| self.select(entry));
            }
            EditorTool::Objective => file.add_objective(at),
            EditorTool::Intelligence => {
                let side = file.sides[side as usize].id.clone();
                file.intelligence.push(IntelligenceEntry {
                    side,
                    at: Some(at),
                    ..IntelligenceEntry::default()
                });
                Entry::Intelligence(file.intelligence.len() - 1)
            }
            EditorTool::Exit => file.add_exit(side, at),
            _ => {
                file.places.push(PlaceEntry { name: "New place".to_owned(), at });
                Entry::Place(file.places.len() - 1)
            }
        };
        self.select(entry);
        self.palette.tool = EditorTool::Select;
    }

    pub(super) fn prepare_demolition(&mut self, pointer: &Pointer) {
        let Some(at) = pointer.bridge(&self.draft.map) else {
            return symbols::pointer_tag(
                pointer.painter,
                pointer.camera.to_screen(pointer.at),
                "Point at a bridge".to_owned(),
            );
        };
        pointer.painter.circle_stroke(
            pointer.on_screen(at),
            10.0,
            Stroke::new(2.5, theme::side_ink(self.palette.side)),
        );
        if pointer.response.clicked() {
            let file = &mut self.draft.file;
            let side = file.sides[self.palette.side as usize].id.clone();
            file.demolitions.push(DemolitionEntry { side, at, ..DemolitionEntry::default() });
            self.select(Entry::Demolition(self.draft.file.demolitions.len() - 1));
            self.palette.tool = EditorTool::Select;
        }
    }

    /// With the tools that drag out a rectangle, a line or a circle.
    pub(super) fn drag_out(&mut self, pointer: &Pointer) {
        self.gesture = pointer.start.map(Gesture::Span).or(self.gesture.take());
        let Some(Gesture::Span(start)) = self.gesture else { return };
        let (tool, area) = (self.palette.tool, Area::between(start, pointer.cell));
        if tool == EditorTool::Resize {
            self.resizing.margins = if start == pointer.cell {
                Margins::default()
            } else {
                Margins::keeping(area, &self.draft.map)
            };
            return;
        }
        let spread = match tool {
            EditorTool::Fire => Some(self.palette.spread),
            EditorTool::Obstacle if self.palette.obstacle_is_line => Some(Spread::Line),
            _ => None,
        };
        let longest = match (tool, spread) {
            (EditorTool::Fire, Some(Spread::Area)) => Some(MAX_FIRE_RADIUS),
            // Its end is rounded to a cell.
            (EditorTool::Fire, _) => Some(Metres::from_cells(MAX_FIRE_LINE.cells() - 1.0)),
            _ => None,
        };
        let share = longest.map_or(1.0, |longest| (longest.0 / start.distance(pointer.cell).0).min(1.0));
        let end = start.centre().lerp(pointer.cell.centre(), share).cell();
        if pointer.held {
            return outline(
                pointer,
                spread,
                start,
                end,
                Stroke::new(2.0, theme::side_ink(self.palette.side)),
            );
        }
        let file = &mut self.draft.file;
        let (side, Area { from, to }) = (file.sides[self.palette.side as usize].id.clone(), area);
        let entry = match (tool, spread) {
            (EditorTool::Fire, Some(spread)) => {
                let Some(battery) = self.palette.battery.clone() else { return };
                let is = |wanted: Spread| spread == wanted && end != start;
                file.fire_plan.push(FireMissionEntry {
                    battery,
                    at: if spread == Spread::Point { pointer.cell } else { start },
                    shell: Some(self.palette.shell).filter(|shell| *shell != Shell::default()),
                    volleys: Some(3),
                    to: is(Spread::Line).then_some(end),
                    radius: is(Spread::Area).then(|| super::radius(start, end.centre(), MAX_FIRE_RADIUS)),
                    ..FireMissionEntry::default()
                });
                return self.select(Entry::FireMission(self.draft.file.fire_plan.len() - 1));
            }
            (EditorTool::Obstacle, _) => {
                let (from, to, line) =
                    if spread.is_some() { (start, end, Some(true)) } else { (from, to, None) };
                file.obstacles.push(ObstacleEntry {
                    kind: self.palette.obstacle,
                    side,
                    from,
                    to,
                    line,
                    known: None,
                });
                return self.select(Entry::Obstacle(self.draft.file.obstacles.len() - 1));
            }
            // A stray click makes no zone.
            _ if from == to => return,
            (EditorTool::Zone, _) => {
                file.zones.push(ZoneEntry { side, from, to });
                Entry::Zone(file.zones.len() - 1)
            }
            _ => file.add_trigger(TriggerEntry {
                when: When::Entered,
                side: Some(side),
                from: Some(from),
                to: Some(to),
                ..TriggerEntry::default()
            }),
        };
        self.select(entry);
        self.palette.tool = EditorTool::Select;
    }
}

/// What is being dragged out: a rectangle, unless it has a `spread`.
fn outline(pointer: &Pointer, spread: Option<Spread>, start: Cell, end: Cell, pen: Stroke) {
    let (painter, [from, to]) = (pointer.painter, [start, end].map(|cell| pointer.on_screen(cell)));
    match spread {
        None => {
            painter.rect_stroke(markers::rectangle(pointer.camera, start, end), 0, pen, StrokeKind::Middle);
            return;
        }
        Some(Spread::Point) => return,
        Some(Spread::Line) => painter.line_segment([from, to], pen),
        Some(Spread::Area) => painter.circle_stroke(from, from.distance(to), pen),
    };
    symbols::pointer_tag(painter, to, start.distance(end).to_string());
}
