//! Range rings round the selection: how far its weapons, its supplies and its radar reach.

use std::f32::consts::FRAC_PI_4;

use bevy_egui::egui::{Painter, Rect, Stroke, Vec2};
use model::{SideView, Status, UnitView};
use terrain::{Metres, Point};

use super::SituationMap;
use super::labels::{BELOW, MapLabels};
use crate::map_view::MapCamera;
use crate::{tactical_graphics, theme};

/// With more platoons than this selected, the rings would only be a tangle.
const MOST_PLATOONS: usize = 3;
/// Of one platoon's weapons, those that reach farthest.
const MOST_WEAPONS: usize = 3;
/// A ring smaller than this, in points, would be lost under the symbol.
const SMALLEST: f32 = 14.0;

pub fn paint(painter: &Painter, camera: &MapCamera, situation_map: &SituationMap, labels: &mut MapLabels) {
    let mut units = situation_map.selection.units(&situation_map.view);
    units.retain(|unit| unit.status == Status::Active);
    let platoons: Vec<&[&UnitView]> = units.chunk_by(|a, b| a.platoon == b.platoon).collect();
    if platoons.len() > MOST_PLATOONS {
        return;
    }
    for platoon in &platoons {
        let Some(middle) = Point::mean(platoon.iter().map(|unit| situation_map.pose(unit).at)) else {
            continue;
        };
        let (middle, ink) = (camera.to_screen(middle), theme::side_ink(platoon[0].side));
        for (name, range) in reaches(&situation_map.view, platoon).into_iter().take(if platoons.len() == 1 {
            MOST_WEAPONS
        } else {
            1
        }) {
            let radius = range.cells() * camera.pixels_per_cell;
            if radius < SMALLEST {
                continue;
            }
            // Dashed, or it would look like an objective.
            tactical_graphics::dashed_ring(painter, middle, radius, Stroke::new(1.3, ink));
            let places = [0.0, 4.0, 2.0, 6.0, 1.0, 3.0, 5.0, 7.0]
                .map(|eighth| middle + Vec2::angled((eighth - 2.0) * FRAC_PI_4) * radius);
            let text = format!("{name} · {range}");
            if platoons.len() == 1 {
                places.into_iter().find_map(|at| {
                    labels.write(
                        Rect::from_center_size(at, Vec2::splat(2.0)),
                        &BELOW[..1],
                        &text,
                        theme::bold(10.5),
                        ink,
                    )
                });
            }
        }
    }
}

fn reaches<'a>(view: &'a SideView, platoon: &[&UnitView]) -> Vec<(&'a str, Metres)> {
    let rules = &view.setting.rules;
    let armed =
        platoon.iter().filter(|unit| !unit.disarmed).flat_map(|unit| rules.weapons_of(&rules[unit.kind]));
    let mut reaches: Vec<(&str, Metres)> = armed.map(|weapon| (weapon.name.as_str(), weapon.range)).collect();
    reaches.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
    // Rings that nearly meet would read as one thick line.
    reaches.dedup_by(|next, kept| next.1.0 > kept.1.0 * 0.85);
    reaches.truncate(MOST_WEAPONS);
    if platoon.iter().any(|unit| unit.stores.is_some_and(|stores| stores.supply > 0.0)) {
        reaches.push(("Rearms", Metres(view.setting.figures.supply.range)));
    }
    reaches.extend(
        platoon.iter().map(|unit| ("Radar", rules[unit.kind].radar)).find(|(_, range)| range.0 > 0.0),
    );
    reaches
}
