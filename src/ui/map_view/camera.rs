//! The map camera: pan, zoom, and conversion between map and screen.

use bevy::prelude::Resource;
use bevy_egui::egui::{
    Context, Event, Id, Key, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Vec2, vec2,
};
use terrain::{Map, Point};

/// The closest zoom, in points a cell.
const CLOSEST: f32 = 90.0;
/// Points a second, for the arrow keys.
const PAN_SPEED: f32 = 900.0;
/// Points of empty space that the view may show beyond an edge, for the symbols of units there.
const OVERSHOOT: f32 = 70.0;

/// Lengths on the screen are egui's points.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct MapCamera {
    /// What is in the middle of the viewport.
    pub centre: Point,
    pub pixels_per_cell: f32,
    /// The part of the window that the panels leave for the map.
    pub viewport: Rect,
}

impl Default for MapCamera {
    fn default() -> Self {
        let viewport = Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0));
        MapCamera { centre: Point::ZERO, pixels_per_cell: 4.0, viewport }
    }
}

impl MapCamera {
    pub fn to_screen(self, point: Point) -> Pos2 {
        let step = (point - self.centre) * self.pixels_per_cell;
        self.viewport.center() + vec2(step.x, step.y)
    }

    pub fn to_map(self, at: Pos2) -> Point {
        let step = (at - self.viewport.center()) / self.pixels_per_cell;
        self.centre + Point::new(step.x, step.y)
    }

    /// Shows the whole map.
    pub fn fit(&mut self, map: &Map) {
        self.centre = Point::new(map.width().into(), map.height().into()) * 0.5;
        self.pixels_per_cell = self.whole(map);
    }

    /// Takes the response's rectangle as the viewport, and obeys the wheel, a trackpad, a drag with the
    /// middle button and the arrow keys.
    pub fn steer(&mut self, response: &Response, map: &Map) {
        self.viewport = response.rect;
        // The window may have grown.
        self.zoom_about(self.viewport.center(), 1.0, map);
        let is_typing = response.ctx.egui_wants_keyboard_input();
        let on_trackpad = scrolls_by_trackpad(&response.ctx);
        let (zoom, swipe, keys) = response.ctx.input(|input| {
            let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let keys = vec2(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown));
            // With Shift held, egui turns the wheel sideways.
            let scroll = input.smooth_scroll_delta;
            let (turn, swipe) = match (on_trackpad, input.modifiers.shift) {
                (true, _) => (0.0, scroll),
                (false, true) => (scroll.x + scroll.y, Vec2::ZERO),
                (false, false) => (scroll.y, vec2(scroll.x, 0.0)),
            };
            (input.zoom_delta() * (turn * 0.006).exp(), swipe, keys * PAN_SPEED * input.stable_dt.min(0.1))
        });
        let mut pan = if response.hovered() { -swipe } else { Vec2::ZERO };
        if !is_typing && keys != Vec2::ZERO {
            pan += keys;
            response.ctx.request_repaint();
        }
        if response.dragged_by(PointerButton::Middle) {
            pan -= response.drag_delta();
        }
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            self.zoom_about(pointer, zoom, map);
            self.centre = self.over(map);
        }
        // A jump to a unit at the very edge is allowed, and a pan from there must not snap back.
        let before = self.centre;
        self.centre = self.to_map(self.viewport.center() + pan);
        let held = self.over(map);
        let between = |at: f32, a: f32, b: f32| at.clamp(a.min(b), a.max(b));
        self.centre =
            Point::new(between(self.centre.x, before.x, held.x), between(self.centre.y, before.y, held.y));
    }

    /// The nearest centre from which little shows beyond the map's edge, and a small map is in the middle.
    fn over(&self, map: &Map) -> Point {
        let hold = |at: f32, cells: u16, points: f32| {
            let middle = f32::from(cells) / 2.0;
            let play = (middle - (points / 2.0 - OVERSHOOT).max(0.0) / self.pixels_per_cell).max(0.0);
            at.clamp(middle - play, middle + play)
        };
        let size = self.viewport.size();
        Point::new(hold(self.centre.x, map.width(), size.x), hold(self.centre.y, map.height(), size.y))
    }

    /// Keeps what is under `fixed` where it is.
    fn zoom_about(&mut self, fixed: Pos2, factor: f32, map: &Map) {
        let held = self.to_map(fixed);
        self.pixels_per_cell = (self.pixels_per_cell * factor).clamp(self.whole(map) * 0.8, CLOSEST);
        self.centre += held - self.to_map(fixed);
    }

    /// The zoom at which the map just fits.
    fn whole(&self, map: &Map) -> f32 {
        (self.viewport.size() / vec2(map.width().into(), map.height().into())).min_elem().clamp(0.1, CLOSEST)
    }
}

/// Whether the last scroll came from a trackpad. On Windows and X11 that is given in a wheel's notches too, but even
/// a fine wheel turns by eighths of one.
fn scrolls_by_trackpad(context: &Context) -> bool {
    let is_uneven = |notches: f32| (notches * 8.0 - (notches * 8.0).round()).abs() > 0.01;
    let is_swipe = |event: &Event| match *event {
        Event::MouseWheel { unit, delta, .. } if delta != Vec2::ZERO => {
            Some(unit == MouseWheelUnit::Point || is_uneven(delta.x) || is_uneven(delta.y))
        }
        _ => None,
    };
    let swipes = context.input(|input| input.events.iter().filter_map(is_swipe).reduce(|a, b| a | b));
    context.data_mut(|data| {
        let last = data.get_temp_mut_or_default::<bool>(Id::new("trackpad"));
        *last = swipes.unwrap_or(*last);
        *last
    })
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Modifiers, RawInput, Sense, TouchPhase, Ui, pos2};

    use super::*;

    #[test]
    fn a_fitted_map_fills_the_viewport_one_way() {
        let viewport = Rect::from_min_max(pos2(200.0, 40.0), pos2(1000.0, 640.0));
        let mut camera = MapCamera { viewport, ..MapCamera::default() };
        camera.fit(&Map::blank(100, 200));
        assert_eq!(camera.to_screen(Point::ZERO), pos2(450.0, 40.0));
        assert_eq!(camera.to_map(pos2(750.0, 640.0)), Point::new(100.0, 200.0));
    }

    #[test]
    fn a_wheel_zooms_even_with_shift_and_a_trackpad_pans() {
        let scrolled = |unit, delta, modifiers| {
            let (context, map) = (Context::default(), Map::blank(900, 900));
            let mut camera = MapCamera { centre: Point::new(450.0, 450.0), ..MapCamera::default() };
            let area = camera.viewport;
            for frame in 0..30 {
                let mut events = vec![Event::PointerMoved(area.center()), Event::ModifiersChanged(modifiers)];
                events.extend((frame == 3).then_some(Event::MouseWheel {
                    unit,
                    delta,
                    modifiers,
                    phase: TouchPhase::Move,
                }));
                let steer =
                    |ui: &mut Ui| camera.steer(&ui.interact(area, Id::new("map"), Sense::drag()), &map);
                context
                    .run_ui(RawInput { events, ..Default::default() }, steer)
                    .drop_without_applying_deltas();
            }
            (camera.pixels_per_cell > 4.0, camera.centre.y.round() < 450.0)
        };
        assert_eq!(scrolled(MouseWheelUnit::Line, Vec2::Y, Modifiers::NONE), (true, false));
        assert_eq!(scrolled(MouseWheelUnit::Line, Vec2::Y, Modifiers::SHIFT), (true, false));
        assert_eq!(scrolled(MouseWheelUnit::Line, Vec2::Y * 0.93, Modifiers::NONE), (false, true));
        assert_eq!(scrolled(MouseWheelUnit::Point, Vec2::Y * 40.0, Modifiers::NONE), (false, true));
    }

    #[test]
    fn the_view_stays_over_the_map() {
        let mut camera = MapCamera { centre: Point::new(-50.0, 3.0), ..MapCamera::default() };
        camera.centre = camera.over(&Map::blank(512, 20));
        assert_eq!(camera.to_screen(Point::new(0.0, 10.0)), pos2(OVERSHOOT, 300.0));
    }

    #[test]
    fn zooming_keeps_the_place_under_the_pointer_up_to_its_limit() {
        let (mut camera, pointer) = (MapCamera::default(), pos2(700.0, 100.0));
        let before = camera.to_map(pointer);
        camera.zoom_about(pointer, 1000.0, &Map::blank(512, 512));
        assert_eq!(camera.pixels_per_cell, CLOSEST);
        assert!((camera.to_map(pointer) - before).length() < 1e-3);
    }
}
