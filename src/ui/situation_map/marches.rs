//! Paints marches and a commander's plan.

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use model::{Echelon, MarchView, Recipient, SeenStretch, SideView, Task, Tick, Viewer, Waypoint};
use terrain::Point;

use super::SituationMap;
use super::labels::{BELOW, MapLabels};
use super::selection::{centre, members};
use crate::map_view::MapCamera;
use crate::words::{self, Named};
use crate::{deferred_shapes, symbols, tactical_graphics, theme};

/// With more marches than this selected, they are all drawn thin.
pub const MOST_IN_DETAIL: usize = 6;
const DASH: f32 = 8.0;
const GAP: f32 = 6.0;

/// Seconds by which a march may miss its time and still be shown as keeping it.
const ON_TIME: u32 = 30;

/// The window's own plan, for legs that the battle has not planned yet: the line and the seconds of each.
#[derive(Clone, Default)]
pub struct Sketch {
    pub lines: Vec<Vec<Point>>,
    pub seconds: Vec<f32>,
}

/// When a march will be done with each waypoint, as far as that is known. With `soonest`, as if none had a time to keep.
pub fn arrivals(view: &SideView, march: &MarchView, sketch: &Sketch, soonest: bool) -> Vec<Tick> {
    let mut seconds = march.seconds_ahead();
    seconds.extend(sketch.seconds.iter().skip(seconds.len()));
    let untimed =
        |waypoint: &Waypoint| Waypoint { arrive: waypoint.arrive.filter(|_| !soonest), ..waypoint.clone() };
    let starts = march.starts.map_or(view.tick, |starts| starts.max(view.tick));
    model::march::arrivals(starts, &Vec::from_iter(march.waypoints.iter().map(untimed)), &seconds)
}

/// The line to each waypoint, from where the march now is. `false` marks a straight stand-in.
pub fn legs(view: &SideView, march: &MarchView, sketch: &[Vec<Point>]) -> Vec<(Vec<Point>, bool)> {
    let mut from = centre(&members(view, &march.who)).unwrap_or_default();
    let mut planned = march.legs_ahead();
    let leg = |(index, waypoint): (usize, &Waypoint)| {
        let start = std::mem::replace(&mut from, waypoint.to.centre());
        match (planned.next(), sketch.get(index)) {
            (Some((leg, _)), _) => (leg, true),
            (None, Some(leg)) if !leg.is_empty() => (leg.clone(), true),
            _ => (vec![start, from], false),
        }
    };
    march.waypoints.iter().enumerate().map(leg).collect()
}

/// All its legs as one line.
fn thin_line(
    camera: &MapCamera,
    view: &SideView,
    march: &MarchView,
    sketch: &[Vec<Point>],
    is_bold: bool,
) -> Shape {
    let way: Vec<Point> = legs(view, march, sketch).into_iter().flat_map(|(leg, _)| leg).collect();
    let (width, opacity) = if is_bold { (2.0, 1.0) } else { (1.4, 0.6) };
    Shape::line(
        on_screen(camera, &way),
        Stroke::new(width, theme::side_ink(march.side).gamma_multiply(opacity)),
    )
}

/// Who will be at the end of a route, and when.
fn name_end(camera: &MapCamera, view: &SideView, march: &MarchView, sketch: &Sketch, labels: &mut MapLabels) {
    let Some(end) = march
        .waypoints
        .last()
        .map(|last| camera.to_screen(last.to.centre()))
        .filter(|at| camera.viewport.contains(*at))
    else {
        return;
    };
    let time = arrivals(view, march, sketch, false)
        .get(march.waypoints.len() - 1)
        .map(|time| words::rough_clock(&view.setting.conditions, *time));
    let who = view.formation(march.formation).map(words::call_sign).unwrap_or_default();
    let text = format!("{who} {}", time.unwrap_or_default());
    labels.write(
        Rect::from_center_size(end, Vec2::splat(6.0)),
        &BELOW,
        &text,
        theme::bold(10.5),
        theme::side_ink(march.side),
    );
}

/// A line on the screen, without the points that are too close together to see.
pub fn on_screen(camera: &MapCamera, line: &[Point]) -> Vec<Pos2> {
    let mut points: Vec<Pos2> = line.iter().map(|point| camera.to_screen(*point)).collect();
    points.dedup_by(|next, kept| next.distance_sq(*kept) < 16.0);
    points
}

/// Dashes are dear, so those off the screen are left out.
pub fn dashed(painter: &Painter, points: &[Pos2], stroke: Stroke) {
    let shown = |a: &Pos2, b: &Pos2| painter.clip_rect().intersects(Rect::from_two_pos(*a, *b));
    for run in points.chunk_by(shown).filter(|run| run.len() > 1) {
        painter.extend(Shape::dashed_line(run, stroke, DASH, GAP));
    }
}

/// `sketch` gives the window's own routes for legs that the battle has not planned yet.
pub fn paint(
    painter: &Painter,
    camera: &MapCamera,
    situation_map: &SituationMap,
    sketch: impl Fn(&MarchView) -> Sketch,
    seen: &[SeenStretch],
    marked: Option<usize>,
    labels: &mut MapLabels,
) {
    let detailed = situation_map.selected_marches();
    let is_thin =
        |(_, march): &(usize, &MarchView)| !detailed.iter().any(|other| std::ptr::eq(*other, *march));
    // From afar, a subordinate's plan stands for his platoons' routes.
    let view = &situation_map.view;
    let is_shown = |(_, march): &(usize, &MarchView)| {
        situation_map.shows_all_routes
            || situation_map.level == Echelon::Platoon
            || view.viewer != Viewer::Observer
                && view.formation(march.formation).is_none_or(|it| it.mission.is_none())
    };
    let thin = view.marches.iter().enumerate().filter(is_thin).filter(is_shown);
    for (_, march) in thin.clone().filter(|_| situation_map.shows_all_routes) {
        name_end(camera, view, march, &sketch(march), labels);
    }
    let thin: Vec<_> = thin.map(|(index, march)| (index, sketch(march).lines)).collect();
    let (view, seen_from, is_bold) = (situation_map.view.clone(), *camera, situation_map.shows_all_routes);
    deferred_shapes::defer(painter, move |_| {
        let line = |(index, sketch): &(usize, Vec<_>)| {
            thin_line(&seen_from, &view, &view.marches[*index], sketch, is_bold)
        };
        Shape::Vec(thin.iter().map(line).collect())
    });
    for march in &situation_map.view.marches {
        paint_landing_zones(painter, camera, situation_map, march, labels);
    }
    for march in &detailed {
        for ((leg, routed), waypoint) in
            legs(&situation_map.view, march, &sketch(march).lines).iter().zip(&march.waypoints)
        {
            let (line, colour) = (on_screen(camera, leg), theme::path_colour(waypoint.path));
            if *routed {
                symbols::route(painter, line, 3.0, colour)
            } else {
                dashed(painter, &line, Stroke::new(2.0, colour))
            }
        }
    }
    super::exposure::paint(painter, camera, seen, 3.0);
    for march in detailed {
        let times = arrivals(&situation_map.view, march, &sketch(march), false);
        for (index, waypoint) in march.waypoints.iter().enumerate() {
            let (at, colour) = (camera.to_screen(waypoint.to.centre()), theme::path_colour(waypoint.path));
            if let Some(facing) = waypoint.facing {
                let way = facing.direction();
                arrow(painter, at, at + vec2(way.x, way.y) * 34.0, Stroke::new(2.5, colour));
            }
            if let Some(watch) = waypoint.watch.map(|watch| camera.to_screen(watch.centre())) {
                dashed(painter, &[at, watch], Stroke::new(1.5, colour));
                cross_hair(painter, watch, 9.0, colour);
            }
            symbols::waypoint(painter, at, index + 1, colour, marked == Some(index));
            let disc = Rect::from_center_size(at, Vec2::splat(20.0));
            labels.keep_clear(disc);
            labels.write(
                disc,
                &BELOW,
                &note(&situation_map.view, march, index, times.get(index).copied()),
                theme::bold(11.0),
                theme::INK,
            );
        }
    }
}

/// Where helicopters are to put squads down. It shows whatever is selected.
fn paint_landing_zones(
    painter: &Painter,
    camera: &MapCamera,
    situation_map: &SituationMap,
    march: &MarchView,
    labels: &mut MapLabels,
) {
    let view = &situation_map.view;
    let flies = || match &march.who {
        Recipient::Formation(id) => view.formation(*id).is_some() && situation_map.summary(*id).flies,
        who => members(view, who).iter().any(|unit| view.setting.rules[unit.kind].flies()),
    };
    for waypoint in march.waypoints.iter().filter(|waypoint| waypoint.task == Task::Dismount && flies()) {
        let at = camera.to_screen(waypoint.to.centre());
        tactical_graphics::landing_zone(painter, at, theme::side_ink(march.side));
        labels.keep_clear(Rect::from_center_size(at, Vec2::splat(18.0)));
    }
}

/// What is written under a waypoint.
fn note(view: &SideView, march: &MarchView, index: usize, arrives: Option<Tick>) -> String {
    let waypoint = &march.waypoints[index];
    let task = (waypoint.task != Task::Move).then(|| waypoint.task.name().to_string());
    let patrol = (march.patrol && index == 0).then(|| "Patrol".to_string());
    let wait = waypoint.wait.map(|wait| words::wait(&view.setting.conditions, wait));
    let delay = march.starts.filter(|starts| index == 0 && *starts > view.tick);
    let delay = delay.map(|starts| format!("starts in {} s", starts.since(view.tick)));
    let conditions = &view.setting.conditions;
    let time = match (waypoint.arrive, arrives) {
        (Some(wanted), Some(time)) if time > wanted + ON_TIME => Some(format!(
            "{}, late for {}",
            words::rough_clock(conditions, time),
            words::short_clock(conditions, wanted)
        )),
        (Some(wanted), _) => Some(format!("be there {}", words::short_clock(conditions, wanted))),
        (None, time) => time.filter(|_| !march.patrol).map(|time| words::rough_clock(conditions, time)),
    };
    [patrol, task, waypoint.walk.then(|| "on foot".into()), wait, time, delay]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · ")
}

pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, stroke: Stroke) {
    painter.extend(arrow_shapes(from, to, stroke));
}

pub(super) fn arrow_shapes(from: Pos2, to: Pos2, stroke: Stroke) -> [Shape; 2] {
    let way = (to - from).normalized() * (5.0 + stroke.width * 1.8);
    let wing = way.rot90() * 0.6;
    let head = Shape::convex_polygon(vec![to, to - way - wing, to - way + wing], stroke.color, Stroke::NONE);
    [Shape::line_segment([from, to - way], stroke), head]
}

pub fn cross_hair(painter: &Painter, at: Pos2, radius: f32, colour: Color32) {
    let stroke = Stroke::new(1.8, colour);
    painter.circle(at, radius, colour.gamma_multiply(0.1), stroke);
    for way in [Vec2::X, Vec2::Y] {
        painter.line_segment([at - way * 8.0, at + way * 8.0], stroke);
    }
}
