//! The markers of obstacles, demolitions, reports and fire missions.

use bevy_egui::egui::{Color32, Pos2, Rect, Shape, Stroke, Vec2};
use model::{ObstacleKind, same_id};
use scenario::{Entry, EntryPart, FireMissionEntry, IntelligenceEntry, word};
use terrain::Cell;
use ui::situation_map::fire_plan;
use ui::{tactical_graphics, theme};

use super::{Handle, HandleKind, MarkerPainter, TRIGGER_INK};
use crate::contents;
use crate::forms::FormContext;

/// Points between the signs along a line of obstacles.
const SIGN_GAP: f32 = 11.0;

impl MarkerPainter<'_> {
    pub(super) fn obstacles(&mut self) {
        let file = self.file;
        for (index, belt) in file.obstacles.iter().enumerate() {
            let (entry, ink, ends) =
                (Entry::Obstacle(index), theme::side_ink(file.side(&belt.side)), [belt.from, belt.to]);
            if belt.line == Some(true) {
                self.line_handles(entry, EntryPart::Body, ends);
                self.obstacle_line(belt.kind, ends.map(|end| self.at(end)), ink);
            } else {
                let area = self.area(entry, EntryPart::Body, ends, ink, 0.5, &word(&belt.kind)).expand(4.0);
                self.handles
                    .insert(0, Handle { entry, kind: HandleKind::Move(EntryPart::Body), area, along: None });
            }
        }
    }

    /// Discs for mines, crosses for wire and teeth for a ditch, as on a military map.
    fn obstacle_line(&self, kind: ObstacleKind, [from, to]: [Pos2; 2], ink: Color32) {
        if !self.camera.viewport.intersects(Rect::from_two_pos(from, to)) {
            return;
        }
        let (pen, gaps) = (Stroke::new(1.6, ink), (from.distance(to) / SIGN_GAP).round().max(1.0));
        let way = if from == to { Vec2::X } else { (to - from).normalized() } * 4.0;
        let across = way.rot90();
        self.painter.line_segment([from, to], pen);
        let places = (0..=gaps as u32).map(|step| from.lerp(to, step as f32 / gaps));
        for at in places.filter(|at| self.camera.viewport.contains(*at)) {
            match kind {
                ObstacleKind::Mines => self.painter.add(Shape::circle_filled(at, 3.4, ink)),
                ObstacleKind::Ditch => self.painter.add(Shape::convex_polygon(
                    vec![at - way, at + across * 1.8, at + way],
                    ink,
                    Stroke::NONE,
                )),
                ObstacleKind::Wire => self.painter.add(
                    [across, -across]
                        .map(|arm| Shape::line_segment([at - way * 0.7 - arm, at + way * 0.7 + arm], pen))
                        .to_vec(),
                ),
            };
        }
    }

    /// A line is held anywhere along it, and once selected by either end.
    fn line_handles(&mut self, entry: Entry, part: EntryPart, ends: [Cell; 2]) {
        let ends = ends.map(|end| self.at(end));
        let area = Rect::from_points(&ends).expand(Handle::LINE_REACH);
        self.handles.push(Handle { entry, kind: HandleKind::Move(part), area, along: Some(ends) });
        if self.selected == Some(entry) {
            self.painter.line_segment(ends, Stroke::new(9.0, theme::SELECTED));
            (0..2).for_each(|end| self.knob(entry, HandleKind::End(part, end), ends[end]));
        }
    }

    pub(super) fn demolitions(&mut self) {
        let file = self.file;
        for (index, demolition) in file.demolitions.iter().enumerate() {
            let (entry, at, ink) = (
                Entry::Demolition(index),
                self.at(demolition.at),
                theme::side_ink(file.side(&demolition.side)),
            );
            if self.selected == Some(entry) {
                self.painter.circle_filled(at, 14.0, theme::SELECTED);
            }
            let mark = tactical_graphics::demolition(self.painter, at);
            let title = demolition
                .signal
                .map_or("Demolition".to_owned(), |signal| format!("Demolition on signal {signal}"));
            self.caption(mark, &title, ink);
            self.add_handle(entry, HandleKind::Move(EntryPart::Body), mark);
        }
    }

    /// A report of a formation has no mark, since the formation has one.
    pub(super) fn reports(&mut self) {
        let file = self.file;
        for (index, report) in file.intelligence.iter().enumerate() {
            let (entry, told, Some(cell)) = (Entry::Intelligence(index), file.side(&report.side), report.at)
            else {
                continue;
            };
            let at = self.at(cell);
            let radius =
                report.radius.unwrap_or(IntelligenceEntry::RADIUS).cells() * self.camera.pixels_per_cell;
            if self.selected == Some(entry) {
                self.painter.circle_filled(at, 17.0, theme::SELECTED);
                self.knob(entry, HandleKind::Radius(cell), at + Vec2::X * radius.max(24.0));
            }
            let mark = tactical_graphics::suspected(self.painter, at, radius, told.enemy());
            self.caption(
                mark,
                &format!("Reported to {}", contents::side_name(file, told)),
                theme::side_ink(told.enemy()),
            );
            self.add_handle(entry, HandleKind::Move(EntryPart::Body), mark);
        }
    }

    pub(super) fn fire_missions(&mut self, context: FormContext) {
        let file = self.file;
        let batteries = if file.fire_plan.is_empty() { Vec::new() } else { context.batteries(file) };
        for (index, mission) in file.fire_plan.iter().enumerate() {
            let battery = batteries.iter().find(|battery| same_id(&battery.id, &mission.battery));
            let ink = battery.map_or(theme::INK, |battery| theme::side_ink(battery.side));
            self.fire_mission(Entry::FireMission(index), mission, ink, &contents::mission_title(mission));
        }
        for (index, trigger) in file.triggers.iter().enumerate() {
            if let Some(mission) = &trigger.fire_mission {
                let title = format!("{} · {}", contents::mission_title(mission), trigger.id);
                self.fire_mission(Entry::Trigger(index), mission, TRIGGER_INK, &title);
            }
        }
    }

    fn fire_mission(&mut self, entry: Entry, mission: &FireMissionEntry, ink: Color32, title: &str) {
        let (at, part, is_selected) =
            (self.at(mission.at), EntryPart::FireMission, self.selected == Some(entry));
        let radius = mission.radius.map(|radius| radius.cells() * self.camera.pixels_per_cell);
        if let Some(to) = mission.to {
            let width = radius.unwrap_or_default() * 2.0;
            self.painter.line_segment([at, self.at(to)], Stroke::new(width, theme::veil(ink, 0.14)));
            self.line_handles(entry, part, [mission.at, to]);
        } else {
            if is_selected {
                self.painter.circle_filled(at, 11.0, theme::SELECTED);
            }
            self.add_handle(entry, HandleKind::Move(part), Rect::from_center_size(at, Vec2::splat(20.0)));
        }
        let shape = fire_plan::target_shape(self.camera, mission.to, mission.radius);
        let mark = tactical_graphics::target(self.painter, at, shape, ink);
        if let Some(radius) = radius.filter(|_| is_selected) {
            self.knob(entry, HandleKind::Radius(mission.at), at + Vec2::angled(-0.8) * radius.max(16.0));
        }
        // The box round a slanting line is mostly empty, so that is named at its end.
        let slanting = mission.to.filter(|_| mark.size().min_elem() > 40.0);
        let mark = slanting.map_or(mark, |to| Rect::from_center_size(self.at(to), Vec2::splat(14.0)));
        if let Some(area) = self.caption(mark, title, ink) {
            self.add_handle(entry, HandleKind::Move(part), area);
        }
    }
}
