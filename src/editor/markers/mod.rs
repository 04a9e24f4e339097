//! Draws a scenario's entries over the map, and lists the handles by which they are dragged.

mod forces;
mod preparations;

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use model::*;
use scenario::*;
use terrain::{Cell, Map, Point, nearest_between};
use ui::map_view::MapCamera;
use ui::situation_map::objectives;
use ui::{symbols, tactical_graphics, theme};

use crate::contents;
use crate::forms::FormContext;

const TRIGGER_INK: Color32 = Color32::from_rgb(122, 48, 170);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandleKind {
    Move(EntryPart),
    /// One of a part's cells: a corner, the end of a line, or a waypoint.
    End(EntryPart, usize),
    /// Turns a formation about this cell.
    Facing(Cell),
    /// Sizes a circle round this cell.
    Radius(Cell),
}

pub struct Handle {
    pub entry: Entry,
    pub kind: HandleKind,
    area: Rect,
    /// Narrows the area to what is near this line.
    along: Option<[Pos2; 2]>,
}

impl Handle {
    const LINE_REACH: f32 = 7.0;

    pub fn is_under(&self, at: Pos2) -> bool {
        let point = |at: Pos2| Point::new(at.x, at.y);
        let is_near = |[from, to]: [Pos2; 2]| {
            (nearest_between(point(from), point(to), point(at)) - point(at)).length() <= Handle::LINE_REACH
        };
        self.area.contains(at) && self.along.is_none_or(is_near)
    }
}

struct MarkerPainter<'a> {
    painter: &'a Painter,
    camera: &'a MapCamera,
    file: &'a ScenarioFile,
    selected: Option<Entry>,
    handles: Vec<Handle>,
    /// Drawn and held above all else.
    knobs: Vec<Handle>,
    /// The names already written, which others must not cover.
    lettered: Vec<Rect>,
}

/// Gives the handles from the lowest to the topmost.
pub fn paint(
    painter: &Painter,
    camera: &MapCamera,
    file: &ScenarioFile,
    context: FormContext,
    parsed: Option<&ParsedScenario>,
    selected: Option<Entry>,
) -> Vec<Handle> {
    let mut marker = MarkerPainter {
        painter,
        camera,
        file,
        selected,
        handles: Vec::new(),
        knobs: Vec::new(),
        lettered: Vec::new(),
    };
    marker.areas();
    marker.goals(context.map);
    marker.obstacles();
    marker.demolitions();
    marker.reports();
    marker.fire_missions(context);
    marker.formations(context.rules, parsed);
    marker.selection(context.scenario);
    for knob in &marker.knobs {
        painter.circle(knob.area.center(), 5.0, theme::SELECTED, Stroke::new(1.2, theme::INK));
    }
    marker.handles.into_iter().chain(marker.knobs).collect()
}

pub fn rectangle(camera: &MapCamera, from: Cell, to: Cell) -> Rect {
    let (Area { from, to }, half) = (Area::between(from, to), Point::new(0.5, 0.5));
    Rect::from_min_max(camera.to_screen(from.centre() - half), camera.to_screen(to.centre() + half))
}

impl MarkerPainter<'_> {
    fn at(&self, cell: Cell) -> Pos2 {
        self.camera.to_screen(cell.centre())
    }

    fn add_handle(&mut self, entry: Entry, kind: HandleKind, area: Rect) {
        self.handles.push(Handle { entry, kind, area, along: None });
    }

    fn knob(&mut self, entry: Entry, kind: HandleKind, at: Pos2) {
        self.knobs.push(Handle {
            entry,
            kind,
            area: Rect::from_center_size(at, Vec2::splat(16.0)),
            along: None,
        });
    }

    /// Writes a few words beside a mark, on the first side where they cover no others. Gives their box.
    fn caption(&mut self, mark: Rect, text: &str, ink: Color32) -> Option<Rect> {
        let size = self.painter.layout_no_wrap(text.into(), theme::bold(11.0), ink).size();
        let mark = mark.expand2(vec2(4.0, 1.0));
        let sides = [
            Align2::LEFT_CENTER.anchor_size(mark.right_center(), size),
            Align2::CENTER_TOP.anchor_size(mark.center_bottom(), size),
            Align2::RIGHT_CENTER.anchor_size(mark.left_center(), size),
            Align2::CENTER_BOTTOM.anchor_size(mark.center_top() - vec2(0.0, 6.0), size),
        ];
        let is_free = |area: &Rect| {
            self.camera.viewport.contains_rect(*area)
                && !self.lettered.iter().any(|other| other.intersects(*area))
        };
        let area = sides.into_iter().find(is_free)?;
        self.lettered.push(symbols::label(
            self.painter,
            area.min,
            Align2::LEFT_TOP,
            text,
            theme::bold(11.0),
            ink,
        ));
        Some(area)
    }

    fn areas(&mut self) {
        let file = self.file;
        for (index, zone) in file.zones.iter().enumerate() {
            let side = file.side(&zone.side);
            self.area(
                Entry::Zone(index),
                EntryPart::Body,
                [zone.from, zone.to],
                theme::side_ink(side),
                0.07,
                &format!("{} deploys", contents::side_name(file, side)),
            );
        }
        for (index, trigger) in file.triggers.iter().enumerate() {
            let more = trigger.and.iter().chain(&trigger.or).map(|other| other.from.zip(other.to));
            for (number, corners) in [trigger.from.zip(trigger.to)].into_iter().chain(more).enumerate() {
                if let Some((from, to)) = corners {
                    self.area(
                        Entry::Trigger(index),
                        EntryPart::Condition(number),
                        [from, to],
                        TRIGGER_INK,
                        0.05,
                        &trigger.id,
                    );
                }
            }
        }
    }

    /// It is held by its title, so that what lies inside it can still be clicked.
    fn area(
        &mut self,
        entry: Entry,
        part: EntryPart,
        corners: [Cell; 2],
        ink: Color32,
        fill: f32,
        title: &str,
    ) -> Rect {
        let area = rectangle(self.camera, corners[0], corners[1]);
        let shown = area.intersect(self.camera.viewport.shrink(16.0));
        self.painter.rect(area, 0, ink.gamma_multiply(fill), Stroke::new(1.4, ink), StrokeKind::Middle);
        if shown.is_positive() && area.size().max_elem() > 24.0 {
            let title = symbols::label(
                self.painter,
                shown.left_top() + vec2(8.0, -1.0),
                Align2::LEFT_BOTTOM,
                title,
                theme::bold(11.0),
                ink,
            );
            self.lettered.push(title);
            self.add_handle(entry, HandleKind::Move(part), title.expand(3.0));
        }
        if self.selected == Some(entry) {
            self.painter.rect_stroke(area, 0, Stroke::new(2.0, theme::SELECTED), StrokeKind::Outside);
            (0..2)
                .for_each(|corner| self.knob(entry, HandleKind::End(part, corner), self.at(corners[corner])));
        }
        area
    }

    fn goals(&mut self, map: &Map) {
        let file = self.file;
        for (index, place) in file.places.iter().enumerate() {
            let area = Rect::from_center_size(self.at(place.at), vec2(56.0, 22.0));
            if self.selected == Some(Entry::Place(index)) {
                self.painter.circle(area.center(), 5.0, theme::SELECTED, Stroke::new(1.2, theme::INK));
            }
            self.add_handle(Entry::Place(index), HandleKind::Move(EntryPart::Body), area);
        }
        for (index, objective) in file.objectives.iter().enumerate() {
            let (at, entry) = (self.at(objective.at), Entry::Objective(index));
            let radius =
                objective.radius.unwrap_or(ObjectiveEntry::RADIUS).cells() * self.camera.pixels_per_cell;
            let (text, side) = (objective_title(file, objective), |id: &String| file.side(id));
            let title = match objective.side.as_ref().filter(|_| objective.kind == Some(ObjectiveKind::Exit))
            {
                None => {
                    symbols::objective(self.painter, at, radius, objective.held_by.as_ref().map(side), &text)
                }
                Some(leaver) => {
                    let ink = theme::side_ink(side(leaver));
                    tactical_graphics::exit(
                        self.painter,
                        at,
                        radius,
                        objectives::way_out(map, objective.at.centre()),
                        ink,
                    );
                    symbols::label(
                        self.painter,
                        at - vec2(0.0, radius + 4.0),
                        Align2::CENTER_BOTTOM,
                        &text,
                        theme::bold(12.5),
                        ink,
                    )
                }
            };
            if self.selected == Some(entry) {
                self.painter.circle_stroke(at, radius + 2.0, Stroke::new(2.0, theme::SELECTED));
                self.knob(entry, HandleKind::Radius(objective.at), at + Vec2::angled(0.8) * radius.max(16.0));
            }
            self.lettered.push(title);
            self.add_handle(entry, HandleKind::Move(EntryPart::Body), title);
            self.add_handle(
                entry,
                HandleKind::Move(EntryPart::Body),
                Rect::from_center_size(at, Vec2::splat((radius * 1.4).clamp(14.0, 60.0))),
            );
        }
    }
}

fn objective_title(file: &ScenarioFile, objective: &ObjectiveEntry) -> String {
    let name = objective.name.as_ref().unwrap_or(&objective.id).to_uppercase();
    let rate = objective.points_per_minute.map(|points| format!(" + {points}/min")).unwrap_or_default();
    let secret = objective
        .known_to
        .as_ref()
        .map(|side| format!(" · {} only", contents::side_name(file, file.side(side))));
    format!(
        "{name} · {}{rate}{}",
        objective.points.unwrap_or(ObjectiveEntry::POINTS),
        secret.unwrap_or_default()
    )
}
