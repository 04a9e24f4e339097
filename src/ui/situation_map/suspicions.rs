//! Paints where a side suspects the enemy: the scenario's reports, the player's marks, and those last seen long ago.

use bevy_egui::egui::{Painter, Rect, Vec2};
use model::{Identity, Rules, SideId, SideView, Suspicion, ThreatSource, Viewer};
use terrain::{Cell, Metres};

use super::labels::{MapLabels, NamedMark};
use crate::map_view::MapCamera;
use crate::{tactical_graphics, theme, words};

pub fn paint(
    painter: &Painter,
    camera: &MapCamera,
    view: &SideView,
    labels: &mut MapLabels,
) -> Vec<NamedMark> {
    let Viewer::Side(side) = view.viewer else { return Vec::new() };
    let mut marks = Vec::new();
    let ink = theme::side_ink(side.enemy());
    for Suspicion { source, at, radius, posts, .. } in view.suspicions.iter() {
        let title = match source {
            ThreatSource::Marked => Some("Suspected".to_owned()),
            ThreatSource::Reported => {
                Some(reported(&view.setting.rules, posts.iter().map(|post| post.identity)))
            }
            ThreatSource::Remembered => None,
            // A located firer has a mark of its own, and an objective shows who holds it.
            ThreatSource::Sighted | ThreatSource::Located | ThreatSource::Expected => continue,
        };
        if title.is_none() || radius.0 == 0.0 && camera.pixels_per_cell > 6.0 {
            for post in posts {
                tactical_graphics::last_known(painter, camera.to_screen(post.at.centre()), ink);
            }
        }
        marks.extend(
            title.and_then(|title| position(painter, camera, (*at, *radius), side.enemy(), title, labels)),
        );
    }
    marks
}

/// As `Reported: 4 × M60A3`.
pub fn reported(rules: &Rules, units: impl Iterator<Item = Identity>) -> String {
    let known = units.filter(|identity| *identity != Identity::Unknown);
    match words::counted(known.map(|identity| words::identity(rules, identity)))
        .split(", ")
        .collect::<Vec<_>>()[..]
    {
        [] | [""] => "Reported".to_owned(),
        [only] => format!("Reported: {only}"),
        [first, ..] => format!("Reported: {first} and others"),
    }
}

/// One of `owner`'s, with its title. A report that would lie under another mark is left out.
pub fn position(
    painter: &Painter,
    camera: &MapCamera,
    (at, radius): (Cell, Metres),
    owner: SideId,
    title: String,
    labels: &mut MapLabels,
) -> Option<NamedMark> {
    let (centre, radius) = (camera.to_screen(at.centre()), radius.cells() * camera.pixels_per_cell);
    let has_room = radius > 0.0 || labels.is_clear(Rect::from_center_size(centre, Vec2::splat(18.0)));
    (has_room && camera.viewport.expand(radius + 60.0).contains(centre)).then(|| {
        let mark = tactical_graphics::suspected(painter, centre, radius, owner);
        labels.keep_clear(mark);
        (mark, title, theme::side_ink(owner))
    })
}
