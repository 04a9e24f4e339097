//! Objectives and exits: on the map, and as a list.

use bevy_egui::egui::{Frame, Margin, Painter, Rect, Stroke, Ui, Vec2};
use model::{Objective, ObjectiveId, Setting, SideId, SideView, Status, Viewer};
use terrain::{Map, Point};

use super::labels::{ABOVE, CORNERS, MapLabels};
use crate::map_view::MapCamera;
use crate::{symbols, tactical_graphics, theme, widgets, words};

/// From further off than so many pixels to a cell, an objective has only its name.
const WITH_WORTH: f32 = 2.5;
/// In points across.
const SMALL_RING: f32 = 60.0;

/// Each with its place in the setting's list. A briefing has the enemy's secret ones there too.
pub fn known(setting: &Setting, viewer: Viewer) -> impl Iterator<Item = (usize, &Objective)> {
    setting
        .objectives
        .iter()
        .enumerate()
        .filter(move |(_, objective)| objective.known_to.is_none_or(|only| viewer.commands(only)))
}

/// As `200`, `5/min` or `200 + 5/min`.
fn worth(objective: &Objective) -> String {
    match (objective.points, objective.points_per_minute) {
        (points, 0) => points.to_string(),
        (0, by_minute) => format!("{by_minute}/min"),
        (points, by_minute) => format!("{points} + {by_minute}/min"),
    }
}

pub fn paint(
    painter: &Painter,
    camera: &MapCamera,
    setting: &Setting,
    viewer: Viewer,
    holders: &[Option<SideId>],
    contested: &[ObjectiveId],
    labels: &mut MapLabels,
) {
    // From afar, a name across another's ring would be taken for that one's.
    for (_, objective) in known(setting, viewer) {
        let size = Vec2::splat(2.0 * objective.radius.cells() * camera.pixels_per_cell);
        if size.x < SMALL_RING {
            labels.keep_clear(Rect::from_center_size(camera.to_screen(objective.at.centre()), 0.7 * size));
        }
    }
    for (index, objective) in known(setting, viewer) {
        let (at, radius) =
            (camera.to_screen(objective.at.centre()), objective.radius.cells() * camera.pixels_per_cell);
        let mut title = objective.name.to_uppercase();
        title.extend((camera.pixels_per_cell >= WITH_WORTH).then(|| format!(" · {}", worth(objective))));
        let ink = match objective.exit_for {
            Some(side) => {
                title += " · EXIT";
                tactical_graphics::exit(
                    painter,
                    at,
                    radius,
                    way_out(&setting.map, objective.at.centre()),
                    theme::side_ink(side),
                );
                theme::side_ink(side)
            }
            None => symbols::ring(painter, at, radius, holders.get(index).copied().flatten()),
        };
        if objective.known_to.is_some() {
            title += " · SECRET";
        }
        if contested.iter().any(|id| setting.place_of(*id) == Some(index)) {
            symbols::contested_ring(painter, at, radius);
            title += " · CONTESTED";
        }
        let ring = Rect::from_center_size(at, Vec2::splat(radius * 2.0 + 4.0));
        let mut write = |margin| {
            labels.write(ring.expand(margin), &[ABOVE, CORNERS].concat(), &title, theme::bold(12.5), ink)
        };
        // A name that has had to stand apart is tied to its ring.
        if write(0.0).is_none()
            && let Some(place) = [13.0, 26.0, 42.0].into_iter().find_map(write)
        {
            let end = place.clamp(at);
            painter.line_segment([at + (end - at).normalized() * radius, end], Stroke::new(1.5, ink));
        }
    }
}

/// Towards the nearest edge.
pub fn way_out(map: &Map, at: Point) -> Vec2 {
    let edges = [
        (at.x, -Vec2::X),
        (at.y, -Vec2::Y),
        (f32::from(map.width()) - at.x, Vec2::X),
        (f32::from(map.height()) - at.y, Vec2::Y),
    ];
    edges.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::X, |(_, way)| way)
}

/// Each with its holder. Returns the place of the one that was clicked.
pub fn list(ui: &mut Ui, view: &SideView) -> Option<Point> {
    let (setting, mut clicked) = (&*view.setting, None);
    if known(setting, view.viewer).next().is_some() {
        widgets::section(ui, "Objectives");
    }
    for (index, objective) in known(setting, view.viewer) {
        let contested = view.contested.iter().any(|id| setting.place_of(*id) == Some(index));
        let holder = view.holders.get(index).copied().flatten();
        let (state, colour) = match objective.exit_for {
            Some(side) => (format!("exit for {}", words::side(setting, side)), theme::side_colour(side)),
            None if contested => ("contested".into(), theme::WARNING),
            None => (
                holder.map_or("nobody", |side| words::side(setting, side)).into(),
                holder.map_or(theme::DIM, theme::side_colour),
            ),
        };
        let response = widgets::state_row(
            ui,
            20.0,
            &objective.name,
            &format!("{state} · {}", worth(objective)),
            colour,
            false,
        );
        let terms = words::objective_terms(setting, objective, view.viewer);
        if contested {
            note(ui, &contest(view, objective, holder));
        } else if objective.exit_for.is_some() || objective.known_to.is_some() {
            note(ui, &terms);
        }
        clicked = clicked.or(response.on_hover_text(terms).clicked().then(|| objective.at.centre()));
    }
    clicked
}

/// In line with the name above it.
fn note(ui: &mut Ui, text: &str) {
    let margin = Margin { left: 6, right: 6, top: -4, bottom: 2 };
    Frame::NONE.inner_margin(margin).show(ui, |ui| ui.label(theme::dim(text).size(11.5)));
}

/// Why it is contested: who is known to stand on it, and who keeps it meanwhile.
fn contest(view: &SideView, objective: &Objective, holder: Option<SideId>) -> String {
    let is_on = |at: Point| at.distance(objective.at.centre()) <= objective.radius;
    let mut platoons: Vec<_> = view
        .units
        .iter()
        .filter(|unit| unit.status == Status::Active && is_on(unit.at))
        .map(|unit| unit.platoon)
        .collect();
    platoons.dedup();
    let own = platoons.into_iter().filter_map(|id| view.formation(id)).map(words::call_sign);
    let contacts = view.contacts.iter().filter(|contact| is_on(contact.at));
    let enemy =
        words::counted(contacts.map(|contact| words::identity(&view.setting.rules, contact.identity)));
    let there: Vec<String> = own.chain((!enemy.is_empty()).then(|| format!("the enemy's {enemy}"))).collect();
    let keeper = holder.map_or("nobody", |side| words::side(&view.setting, side));
    format!(
        "Both sides have steady troops on it: {}. It stays with {keeper} until one side's are gone.",
        there.join(", ")
    )
}
