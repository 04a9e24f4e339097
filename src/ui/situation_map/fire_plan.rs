//! Paints what a side has planned : fire missions, registered targets and demolitions.

use bevy_egui::egui::{Painter, Stroke};
use model::SideView;
use terrain::{Cell, Metres};

use super::fire_orders::FIRE_INK;
use super::labels::{BELOW, MapLabels};
use crate::map_view::MapCamera;
use crate::tactical_graphics::{self, ENGINEER_INK, TargetShape};
use crate::theme;
use crate::words::{self, Named};

/// With more batteries than these, short missions are named only from so many points a cell.
const FEW_BATTERIES: usize = 4;
const NAMED_FROM: f32 = 3.0;

pub fn paint(painter: &Painter, camera: &MapCamera, view: &SideView, labels: &mut MapLabels) {
    for target in &view.targets {
        let at = camera.to_screen(target.centre());
        painter.circle_stroke(at, 4.0, Stroke::new(1.5, theme::INK));
        tactical_graphics::target(painter, at, TargetShape::Point, theme::INK);
    }
    for demolition in &view.demolitions {
        let mark = tactical_graphics::demolition(painter, camera.to_screen(demolition.at.centre()));
        let signal = demolition.signal.map_or(String::new(), |signal| format!(" · on signal {signal}"));
        labels.keep_clear(mark);
        labels.write(mark, &BELOW, &format!("Demolition{signal}"), theme::bold(11.0), ENGINEER_INK);
    }
    let mut named = Vec::new();
    for battery in &view.batteries {
        for mission in battery.missions().filter(|mission| mission.off_map.is_none()) {
            let is_current = battery.mission.is_some_and(|current| current.number == mission.number);
            let ink = if is_current { FIRE_INK } else { theme::INK };
            let radius = mission.radius.or(is_current.then_some(mission.scatter));
            let mark = tactical_graphics::target(
                painter,
                camera.to_screen(mission.at.centre()),
                target_shape(camera, mission.to, radius),
                ink,
            );
            // Batteries that are massed on one target share its name.
            if named.contains(&(mission.at, mission.shell)) {
                continue;
            }
            named.push((mission.at, mission.shell));
            let text = format!("{} · {}", mission.shell.name(), words::mission_state(view, battery, mission));
            if view.batteries.len() <= FEW_BATTERIES
                || mission.seconds.is_some()
                || camera.pixels_per_cell >= NAMED_FROM
            {
                labels.write(mark, &BELOW, &text, theme::bold(11.0), ink);
            }
        }
    }
}

/// A line if it has a far end, or else an area if it has a radius.
pub fn target_shape(camera: &MapCamera, to: Option<Cell>, radius: Option<Metres>) -> TargetShape {
    match (to, radius) {
        (Some(to), _) => TargetShape::Line(camera.to_screen(to.centre())),
        (None, Some(radius)) => TargetShape::Area(radius.cells() * camera.pixels_per_cell),
        (None, None) => TargetShape::Point,
    }
}
