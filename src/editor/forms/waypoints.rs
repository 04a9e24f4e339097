//! The form of a chain of waypoints.

use bevy_egui::egui::{CollapsingHeader, Ui};
use model::{Shape, Task};
use scenario::{MAX_MINUTES, WaypointEntry};
use terrain::{Map, Point};
use ui::words::Named;
use ui::{theme, widgets};

use crate::fields::{self, Keyword};

/// Cells from a waypoint to the place that it is first given to watch.
const FIRST_WATCH: f32 = 20.0;

pub fn show(ui: &mut Ui, orders: &mut Vec<WaypointEntry>, map: &Map) {
    widgets::section(ui, "Orders");
    let (mut removed, last) = (None, orders.len());
    for (number, leg) in (1..).zip(orders.iter_mut()) {
        let title = format!("{number}. {} · {}", leg.task.unwrap_or_default().title(), leg.to);
        CollapsingHeader::new(title).id_salt((number, last)).default_open(number == last).show_unindented(
            ui,
            |ui| {
                waypoint(ui, leg, map);
                removed = ui.button("Remove the waypoint").clicked().then_some(number - 1).or(removed);
            },
        );
    }
    removed.map(|index| orders.remove(index));
    ui.label(theme::dim("Right-click the map to add a waypoint."));
}

fn waypoint(ui: &mut Ui, leg: &mut WaypointEntry, map: &Map) {
    fields::usual_choice(ui, "Task", &mut leg.task, Task::default());
    ui.label(theme::dim(leg.task.unwrap_or_default().meaning()));
    fields::usual_choice(ui, "Route", &mut leg.path, Default::default());
    let shapes = Shape::ALL.map(|shape| (Some(shape), shape.title()));
    fields::menu_row(ui, "Shape", &mut leg.shape, [(None, "As usual".to_owned())].into_iter().chain(shapes));
    fields::metres(&mut leg.spacing, |metres| {
        fields::optional_number(ui, "Spacing", metres, 50.0, 10.0..=500.0, " m")
    });
    fields::cell(ui, "To", &mut leg.to, map);
    // It faces what it watches, so ticking one of these hides the other.
    if leg.watch.is_some() || leg.facing.is_none() {
        let east = map.clamp(leg.to.centre() + Point::new(FIRST_WATCH, 0.0)).cell();
        fields::optional(ui, "Watches", &mut leg.watch, east, |ui, watch| fields::cell_drags(ui, watch, map));
    }
    if leg.facing.is_some() || leg.watch.is_none() {
        fields::bearing(ui, "Then faces", &mut leg.facing, 90.0);
    }
    fields::optional_number(ui, "Arrives at", &mut leg.arrive_minute, 10.0, 0.0..=MAX_MINUTES as f32, " min");
    fields::flag(ui, "Squads walk", &mut leg.walk, false);
    // A leg waits for one thing, so ticking one of these hides the others.
    let waits = [leg.wait_seconds.is_some(), leg.wait_until_minute.is_some(), leg.wait_signal.is_some()];
    let shown = waits.map(|this| this || !waits.contains(&true));
    if shown[0] {
        fields::optional_number(ui, "First waits", &mut leg.wait_seconds, 60, 0..=3600, " s");
    }
    if shown[1] {
        fields::optional_number(
            ui,
            "Not before",
            &mut leg.wait_until_minute,
            5.0,
            0.0..=MAX_MINUTES as f32,
            " min",
        );
    }
    if shown[2] {
        fields::optional_number(ui, "Awaits signal", &mut leg.wait_signal, 1, 1..=9, "");
    }
}
