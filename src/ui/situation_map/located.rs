//! Paints the enemies that have been located by their fire. Those that are close together on the screen share a mark.

use bevy_egui::egui::{Painter, Pos2, Rect, Vec2};
use model::{Echelon, LocatedGuns, Viewer};

use super::SituationMap;
use super::labels::{MapLabels, NamedMark};
use crate::map_view::MapCamera;
use crate::{tactical_graphics, theme};

/// Points on the screen within which they merge.
const REACH: f32 = 44.0;
const STILL_NEWS: u32 = 180;

/// The observer sees the guns themselves.
pub fn paint(
    painter: &Painter,
    camera: &MapCamera,
    situation_map: &SituationMap,
    labels: &mut MapLabels,
) -> Vec<NamedMark> {
    let view = &situation_map.view;
    let Viewer::Side(side) = view.viewer else { return Vec::new() };
    let mut located =
        Vec::from_iter(view.located.iter().filter_map(|guns| Some((camera.to_screen(guns.at?), guns))));
    // From afar, old news would crowd out the new.
    located.retain(|(_, guns)| {
        situation_map.level == Echelon::Platoon || !guns.direct && view.tick.since(guns.heard) < STILL_NEWS
    });
    located.sort_by_key(|(_, guns)| (guns.direct, std::cmp::Reverse(guns.heard)));
    let mut groups: Vec<(Pos2, &LocatedGuns, usize)> = Vec::new();
    for (at, guns) in located {
        match groups.iter_mut().find(|(first, ..)| first.distance(at) < REACH) {
            Some((_, first, count)) => *count += usize::from(first.direct == guns.direct),
            None => groups.push((at, guns, 1)),
        }
    }
    let mut marks = Vec::new();
    for (at, guns, count) in groups {
        // Under a symbol it would only be in the way.
        if !labels.is_clear(Rect::from_center_size(at, Vec2::splat(20.0))) {
            continue;
        }
        let error = guns.error.cells() * camera.pixels_per_cell;
        let mark = tactical_graphics::located_guns(painter, at, error, side.enemy(), guns.direct);
        let mut text = if guns.direct { "Unseen firer" } else { "Enemy guns" }.to_owned();
        text.extend((count > 1).then(|| format!(" ×{count}")));
        text.extend(
            Some(view.tick.since(guns.heard) / 60)
                .filter(|minutes| *minutes > 0)
                .map(|it| format!(" · {it} min ago")),
        );
        labels.keep_clear(mark);
        marks.push((mark, text, theme::side_ink(side.enemy())));
    }
    marks
}
