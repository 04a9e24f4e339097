//! Selecting with the mouse on the map.

use bevy_egui::egui::{PointerButton, Pos2, Rect, Response};
use model::{Contact, Recipient, Status, UnitView};

use super::SituationMap;
use super::counters::{self, Counter};
use crate::map_view::MapCamera;

impl SituationMap {
    /// By its symbol or its name.
    pub fn counter_at(&self, pointer: Pos2) -> Option<&Counter> {
        let named = || {
            self.counters
                .iter()
                .find(|counter| counter.caption.is_some_and(|caption| caption.contains(pointer)))
        };
        self.counters
            .iter()
            .rev()
            .find(|counter| counter.bounds().expand(6.0).contains(pointer))
            .or_else(named)
    }

    /// The contact whose vehicle is under the pointer, or else the one that the symbol there is named after.
    pub fn contact_at(&self, pointer: Pos2, camera: &MapCamera) -> Option<Contact> {
        let away = |contact: &Contact| camera.to_screen(self.contact_pose(contact).at).distance(pointer);
        let drawn = self.view.contacts.iter().filter(|contact| contact.in_sight && away(contact) < 9.0);
        let by_symbol = || {
            let counter =
                self.counter_at(pointer).filter(|counter| counter.bounds().expand(3.0).contains(pointer))?;
            let rank = |contact: &&Contact| {
                (contact.in_sight, super::contact_counters::worth(&self.view.setting.rules, contact.identity))
            };
            counter.contacts.iter().max_by_key(rank)
        };
        drawn.min_by(|a, b| away(a).total_cmp(&away(b))).or_else(by_symbol).copied()
    }

    /// Click, double-click and box selection with the left button.
    pub fn select(&mut self, response: &Response, camera: &MapCamera) {
        let (adding, origin) =
            response.ctx.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        let Some(pointer) = response.interact_pointer_pos() else { return };
        if response.drag_started_by(PointerButton::Primary) {
            self.box_start = origin.map(|origin| camera.to_map(origin));
        }
        let picked: Vec<Recipient> = if response.clicked() && self.sight_line.is_some() {
            self.sight_line = Some(self.pointer);
            return;
        } else if response.clicked() {
            self.recipient_at(pointer, camera, response.double_clicked()).into_iter().collect()
        } else if let Some(start) = self.box_start.take_if(|_| response.drag_stopped()) {
            let area = Rect::from_two_pos(camera.to_screen(start), pointer);
            let inside = self
                .counters
                .iter()
                .filter(|counter| area.contains(counter.at) || area.contains(counter.anchor));
            let new = inside.filter(|counter| !(adding && counter.symbol.selected));
            new.filter_map(|counter| counter.formation).map(Recipient::Formation).collect()
        } else {
            return;
        };
        if !adding {
            self.selection.0.clear();
        }
        picked.into_iter().for_each(|who| self.selection.pick(&self.view, who, true));
    }

    /// A symbol stands for its formation, or with `company` for its parent; a vehicle seen close up for itself.
    fn recipient_at(&self, pointer: Pos2, camera: &MapCamera, company: bool) -> Option<Recipient> {
        if let Some(id) = self.counter_at(pointer).and_then(|counter| counter.formation) {
            return Some(Recipient::Formation(
                self.view.formation(id)?.parent.filter(|_| company).unwrap_or(id),
            ));
        }
        let away = |unit: &UnitView| camera.to_screen(self.pose(unit).at).distance(pointer);
        let near = self.view.units.iter().filter(|unit| unit.status == Status::Active && away(unit) < 14.0);
        let unit = near.min_by(|a, b| away(a).total_cmp(&away(b)))?;
        Some(match camera.pixels_per_cell >= counters::CLOSE && !company {
            true => Recipient::Units(vec![unit.id]),
            false => Recipient::Formation(unit.platoon),
        })
    }
}
