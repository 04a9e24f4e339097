//! Where routes are in view of the enemy: drawn in red, with lines to those who see the place under the pointer.

use bevy_egui::egui::{Color32, Context, Painter, Pos2, Stroke};
use model::{Exposure, MarchView, Party, Recipient, SeenStretch, SideView, Status, Task, Threat, UnitView};
use terrain::{Cell, Point, nearest_between};

use super::marches;
use super::selection::members;
use crate::background::BackgroundJob;
use crate::map_view::MapCamera;
use crate::{symbols, theme, words};

pub const IN_VIEW: Color32 = Color32::from_rgb(214, 16, 32);
/// Battle seconds after which a march's route is judged again.
const STALE: u32 = 3;
/// Points from a stretch within which the pointer is on it.
const NEAR: f32 = 8.0;
/// The most lines of sight that are drawn, and kinds of watcher that are named.
const MOST_LINES: usize = 12;
const MOST_NAMED: usize = 2;

/// Those of `units` that can set out, as they will go.
pub fn party(view: &SideView, units: &[&UnitView]) -> Option<Party> {
    let able = units.iter().filter(|unit| unit.status == Status::Active && !unit.immobilised);
    Party::new(&view.setting.rules, able.map(|unit| unit.kind))
}

/// The routes of the marches that are shown in detail, judged off the main thread.
#[derive(Default)]
pub struct MarchExposures(BackgroundJob<Question, Vec<SeenStretch>>);

/// The time and the count of suspicions say when to judge again. The rest is each march, with its legs' ends.
type Question = (u32, usize, Vec<(Recipient, Vec<(Option<Cell>, usize, Task)>)>);

impl MarchExposures {
    /// `lines` has each march with the line of each of its legs that has a route.
    pub fn update(
        &mut self,
        context: &Context,
        view: &std::sync::Arc<SideView>,
        lines: Vec<(&MarchView, Vec<Vec<Point>>)>,
    ) {
        if lines.is_empty() {
            return self.0 = BackgroundJob::default();
        }
        let outline = |(march, legs): &(&MarchView, Vec<Vec<Point>>)| {
            let leg = |(line, waypoint): (&Vec<Point>, &model::Waypoint)| {
                (line.last().map(|end| end.cell()), line.len(), waypoint.task)
            };
            (march.who.clone(), legs.iter().zip(&march.waypoints).map(leg).collect())
        };
        let question = (view.tick.0 / STALE, view.suspicions.len(), lines.iter().map(outline).collect());
        let (view, lines): (_, Vec<_>) = (view.clone(), lines.into_iter().map(|(_, legs)| legs).collect());
        self.0.ask(context, &question, move |(.., marches)| {
            let mut stretches = Vec::new();
            for ((who, legs), lines) in marches.iter().zip(&lines) {
                let Some(party) = party(&view, &members(&view, who)) else { continue };
                let mut seconds = 0.0;
                for ((.., task), line) in legs.iter().zip(lines) {
                    stretches.extend(
                        view.danger().exposure(&view.nav, &party.doing(*task), line, seconds).stretches,
                    );
                    seconds += view.nav.seconds_along(line, &party.movers) / task.pace();
                }
            }
            stretches
        });
    }

    pub fn stretches(&self) -> &[SeenStretch] {
        self.0.last().map_or(&[], |(_, stretches)| stretches)
    }
}

fn line(camera: &MapCamera, stretch: &SeenStretch) -> Vec<Pos2> {
    let ends = stretch.pieces.iter().map(|([_, to], _)| *to);
    let points: Vec<Point> =
        stretch.pieces.first().map(|([from, _], _)| *from).into_iter().chain(ends).collect();
    let mut line = marches::on_screen(camera, &points);
    // However short, it shows.
    line.extend(points.last().map(|end| camera.to_screen(*end)));
    line
}

/// Over a route that has been drawn `width` wide.
pub fn paint(painter: &Painter, camera: &MapCamera, stretches: &[SeenStretch], width: f32) {
    for stretch in stretches {
        painter.line(line(camera, stretch), Stroke::new(width + 1.6, IN_VIEW));
    }
}

/// Shows from where the stretch under the pointer is seen. Says whether there is one.
pub fn explain(
    painter: &Painter,
    camera: &MapCamera,
    view: &SideView,
    stretches: &[SeenStretch],
    pointer: Pos2,
) -> bool {
    let at = camera.to_map(pointer);
    let pieces =
        stretches.iter().flat_map(|stretch| stretch.pieces.iter().map(move |piece| (stretch, piece)));
    let placed =
        pieces.map(|(stretch, ([from, to], threats))| (nearest_between(*from, *to, at), stretch, threats));
    let gap = |place: Point| (place - at).length() * camera.pixels_per_cell;
    let nearest = placed.filter(|it| gap(it.0) <= NEAR).min_by(|a, b| gap(a.0).total_cmp(&gap(b.0)));
    let Some((place, stretch, threats)) = nearest else { return false };
    let mut threats: Vec<&Threat> = threats.iter().collect();
    threats.sort_by_key(|threat| (threat.source, threat.at.centre().distance(place).0 as u32));
    for threat in threats.iter().take(MOST_LINES) {
        let ends = [threat.at.centre(), place].map(|point| camera.to_screen(point));
        painter.line_segment(ends, Stroke::new(3.0, theme::veil(Color32::WHITE, 0.6)));
        painter.line_segment(ends, Stroke::new(1.3, IN_VIEW));
        painter.circle(ends[0], 3.5, IN_VIEW, Stroke::new(1.0, Color32::WHITE));
    }
    let mut names: Vec<String> = Vec::new();
    for name in threats.iter().map(|it| words::threat(&view.setting.rules, it.source, it.identity)) {
        names.extend(Some(name).filter(|name| !names.contains(name)));
    }
    let more = if names.len() > MOST_NAMED { " and others" } else { "" };
    names.truncate(MOST_NAMED);
    let range = threats[0].at.centre().distance(place);
    let text =
        format!("{} in view of {}{more} · {range}", words::duration(stretch.seconds), names.join(", "));
    symbols::pointer_tag(painter, pointer, text);
    true
}

/// As `40 s in view`.
pub fn time_in_view(exposure: &Exposure) -> String {
    match exposure.stretches.is_empty() {
        true => "0 s in view".into(),
        false => format!("{} in view", words::duration(exposure.seconds_in_view.max(1.0))),
    }
}
