//! The markers of formations and their orders.

use bevy_egui::egui::{Rect, Stroke, Vec2, vec2};
use model::*;
use scenario::*;
use ui::situation_map::marches;
use ui::symbols::{self, PLATOON_WIDTH, Symbol};
use ui::theme;

use super::{HandleKind, MarkerPainter};
use crate::contents;
use crate::fields::Keyword;

/// With more formations than this in view, their names would hide the map.
const MOST_NAMED: usize = 120;

impl MarkerPainter<'_> {
    pub(super) fn formations(&mut self, rules: &Rules, parsed: Option<&ParsedScenario>) {
        let (file, view) = (self.file, self.camera.viewport.expand(40.0));
        let placed = file
            .formations
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((index, entry, self.at(entry.at?))));
        let shown: Vec<_> = placed.filter(|(.., at)| view.contains(*at)).collect();
        let members = if let Some(Entry::Formation(company)) = self.selected {
            file.under(company)
        } else {
            Vec::new()
        };
        let width = if self.camera.pixels_per_cell < 2.0 { PLATOON_WIDTH * 0.72 } else { PLATOON_WIDTH };
        parsed.into_iter().for_each(|parsed| self.ready_made_platoons(parsed));
        let mut names = Vec::new();
        for &(index, entry, at) in &shown {
            let echelon = contents::written_echelon(rules, entry).into();
            let role = symbols::role_of(contents::units_of(rules, entry));
            let is_late = entry.arrive_minute.is_some()
                || file
                    .triggers
                    .iter()
                    .flat_map(|trigger| &trigger.reinforce)
                    .any(|id| same_id(id, &entry.id));
            let symbol = Symbol {
                selected: self.selected == Some(Entry::Formation(index)) || members.contains(&index),
                opacity: if is_late { 0.55 } else { 1.0 },
                ..Symbol::new(file.side(&entry.side), role, echelon)
            };
            if let Some(first) = entry.orders.first() {
                let stroke = Stroke::new(1.2, theme::side_ink(symbol.side).gamma_multiply(0.6));
                marches::dashed(self.painter, &[at, self.at(first.to)], stroke);
            }
            symbol.paint(self.painter, at, width);
            self.add_handle(
                Entry::Formation(index),
                HandleKind::Move(EntryPart::Body),
                symbol.bounds(at, width),
            );
            self.lettered.push(symbol.bounds(at, width));
            names.push((symbol.bounds(at, width), entry.name.as_ref().unwrap_or(&entry.id)));
        }
        for (mark, name) in names.into_iter().filter(|_| shown.len() <= MOST_NAMED) {
            self.caption(mark, name, theme::INK);
        }
    }

    /// Dots where the platoons of ready-made companies and battalions will stand.
    fn ready_made_platoons(&self, parsed: &ParsedScenario) {
        let Some(Scenario { formations, .. }) = &parsed.scenario else { return };
        let mut is_in_place = false;
        for (part, origin) in formations.iter().zip(&parsed.origins) {
            match part.parent.filter(|parent| parsed.origins[formations.rows.of(*parent)] == *origin) {
                // They are left out while the whole, which comes first, is being dragged away from them.
                None => {
                    is_in_place =
                        self.file.formations.get(*origin).is_some_and(|entry| entry.at == Some(part.at))
                }
                Some(parent) if is_in_place => {
                    let ends = [formations[parent].at, part.at].map(|cell| self.at(cell));
                    self.painter.line_segment(ends, Stroke::new(1.0, theme::side_ink(part.side)));
                    self.painter.circle(
                        ends[1],
                        4.0,
                        theme::side_colour(part.side),
                        Stroke::new(1.0, theme::INK),
                    );
                }
                Some(_) => {}
            }
        }
    }

    /// The selected entry's waypoints and facing.
    pub(super) fn selection(&mut self, scenario: Option<&Scenario>) {
        let (file, Some(entry)) = (self.file, self.selected) else { return };
        let (marcher, orders) = match entry {
            Entry::Formation(index) => (Some(index), &file.formations[index].orders),
            Entry::Trigger(index) => {
                let trigger = &file.triggers[index];

                let is_named = |other: &FormationEntry| {
                    trigger.formation.as_ref().is_some_and(|id| same_id(id, &other.id))
                };
                (file.formations.iter().position(is_named), &trigger.orders)
            }
            _ => return,
        };
        let start = marcher.and_then(|index| {
            [index].into_iter().chain(file.under(index)).find_map(|member| file.formations[member].at)
        });
        let mut from = start.map(|start| self.at(start));
        for leg in orders {
            let line = from.replace(self.at(leg.to)).into_iter().chain([self.at(leg.to)]).collect();
            symbols::route(self.painter, line, 2.2, theme::path_colour(leg.path.unwrap_or_default()));
        }
        for (number, leg) in orders.iter().enumerate() {
            if let Some(watch) = leg.watch.map(|watch| self.at(watch)) {
                marches::dashed(self.painter, &[self.at(leg.to), watch], Stroke::new(1.5, theme::INK));
                marches::cross_hair(self.painter, watch, 9.0, theme::INK);
                self.add_handle(
                    entry,
                    HandleKind::End(EntryPart::Waypoint(number), 1),
                    Rect::from_center_size(watch, Vec2::splat(20.0)),
                );
            }
            symbols::waypoint(
                self.painter,
                self.at(leg.to),
                number + 1,
                theme::path_colour(leg.path.unwrap_or_default()),
                false,
            );
            self.add_handle(
                entry,
                HandleKind::End(EntryPart::Waypoint(number), 0),
                Rect::from_center_size(self.at(leg.to), Vec2::splat(20.0)),
            );
            if let Some(task) = leg.task {
                self.caption(
                    Rect::from_center_size(self.at(leg.to), Vec2::splat(18.0)),
                    &task.title(),
                    theme::INK,
                );
            }
        }
        if let (Entry::Formation(index), Some(start)) = (entry, start) {
            let own = &file.formations[index];
            let settled = scenario.and_then(|scenario| {
                scenario.formations.iter().find(|formation| same_id(&formation.id, &own.id))
            });
            let ahead =
                own.facing.or(settled.map(|formation| formation.facing)).unwrap_or_default().direction();
            let [near, far] = [20.0, 52.0].map(|points| self.at(start) + vec2(ahead.x, ahead.y) * points);
            self.painter.line_segment([near, far], Stroke::new(2.0, theme::INK));
            self.knob(entry, HandleKind::Facing(start), far);
        }
    }
}
