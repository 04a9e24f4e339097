//! Where everyone should be at a time to come, by the orders and plans that there are now.

use std::collections::BTreeMap;

use bevy_egui::egui::{Painter, Rect, Stroke, Vec2};
use model::march::RoutePolyline;
use model::plan::{Plan, Tasking};
use model::{Echelon, FormationId, MarchView, SideView, Tick};
use terrain::Point;

use super::bars::{ASSAULT_SECONDS, span};
use crate::map_view::MapCamera;
use crate::situation_map::labels::{BESIDE, MapLabels};
use crate::situation_map::level_of_detail::stands_for;
use crate::situation_map::marches::{self, Sketch};
use crate::situation_map::selection::members;
use crate::situation_map::{SituationMap, fire_orders};
use crate::symbols::{self, Symbol};
use crate::{theme, words};

/// The share of an assault's time that is the way in.
const GOING_IN: f32 = 0.6;

fn share(time: Tick, from: Tick, to: Tick) -> f32 {
    (time.since(from) as f32 / to.since(from).max(1) as f32).min(1.0)
}

/// From where it is now, until `time`.
fn marched(view: &SideView, march: &MarchView, sketch: &Sketch, time: Tick) -> Option<Point> {
    let mut seconds = march.seconds_ahead();
    seconds.extend(sketch.seconds.iter().skip(seconds.len()));
    let legs = marches::legs(view, march, &sketch.lines);
    let timed = marches::arrivals(view, march, sketch, false).into_iter().zip(seconds).zip(legs);
    let begun =
        timed.map(|((end, seconds), (points, _))| (Tick(end.0.saturating_sub(seconds as u32)), end, points));
    let (start, end, points) = begun.take_while(|(start, ..)| *start <= time).last()?;
    let mut line = RoutePolyline::default();
    line.extend(&points);
    Some(line.at(line.length() * share(time, start, end)).0)
}

/// By a subordinate's plan, in straight lines.
fn planned(view: &SideView, plan: &Plan, tasking: &Tasking, time: Tick) -> Point {
    let h_hour =
        plan.operations.iter().find(|it| it.platoons.contains(&tasking.formation)).map(|it| it.h_hour);
    match (tasking.then.zip(h_hour).filter(|(_, h_hour)| time > *h_hour), tasking.arrives) {
        (Some((then, h_hour)), _) => {
            tasking.to.lerp(then, share(time, h_hour, h_hour + (GOING_IN * ASSAULT_SECONDS as f32) as u32))
        }
        (None, Some(arrives)) => tasking.from.lerp(tasking.to, share(time, view.tick, arrives)),
        (None, None) => tasking.from,
    }
}

/// Of the platoons that will have moved.
pub fn places<'a>(
    view: &SideView,
    plans: impl Iterator<Item = &'a Plan>,
    sketch: impl Fn(&MarchView) -> Sketch,
    time: Tick,
) -> BTreeMap<FormationId, Point> {
    let mut places = BTreeMap::new();
    let mut goes_on = Vec::new();
    for (plan, tasking) in plans.flat_map(|plan| plan.taskings.iter().map(move |it| (plan, it))) {
        places.insert(tasking.formation, planned(view, plan, tasking, time));
        goes_on.extend(
            Some(tasking.formation)
                .filter(|_| tasking.then.is_some() && tasking.arrives.is_none_or(|arrives| time > arrives)),
        );
    }
    for march in view.marches.iter().filter(|march| !goes_on.contains(&march.formation)) {
        if let Some(at) = marched(view, march, &sketch(march), time) {
            places.extend(
                members(view, &march.who)
                    .iter()
                    .filter(|unit| unit.status.is_alive())
                    .map(|unit| (unit.platoon, at)),
            );
        }
    }
    places
}

/// With the shells that will then be falling.
pub fn paint(
    painter: &Painter,
    camera: &MapCamera,
    situation_map: &SituationMap,
    places: &BTreeMap<FormationId, Point>,
    time: Tick,
    labels: &mut MapLabels,
) {
    let view = &situation_map.view;
    for (battery, mission) in
        view.batteries.iter().flat_map(|battery| battery.missions().map(move |it| (battery, it)))
    {
        if mission.off_map.is_none() && span(view, battery, mission).is_some_and(|span| span.contains(&time))
        {
            fire_orders::paint_area(painter, camera, mission.at, mission.radius.unwrap_or(mission.scatter));
        }
    }
    let mut groups: BTreeMap<FormationId, Vec<Point>> = BTreeMap::new();
    for (platoon, at) in places {
        let shown = stands_for(view, *platoon, situation_map.level.min(Echelon::Company));
        // A battalion's own platoons go their own ways.
        let is_together = situation_map.level == Echelon::Platoon
            || view.formation(shown).is_some_and(|it| it.parent.is_some())
            || view.echelon(shown) != Echelon::Battalion;
        groups.entry(if is_together { shown } else { *platoon }).or_default().push(*at);
    }
    for (formation, at) in groups.into_iter().filter_map(|(id, all)| view.formation(id).zip(Point::mean(all)))
    {
        let is_minor = situation_map.level > Echelon::Platoon && !view.units_of(formation.id).is_empty();
        let (at, width) = (camera.to_screen(at), if is_minor { 14.0 } else { 24.0 });
        let symbol = situation_map.summary(formation.id).symbol(view, formation.side, symbols::Echelon::Unit);
        painter.circle(
            at,
            width * 0.75,
            theme::veil(theme::TEXT, 0.8),
            Stroke::new(1.2, theme::side_ink(formation.side)),
        );
        Symbol { stale: true, ..symbol }.paint(painter, at, width);
        let area = Rect::from_center_size(at, Vec2::splat(width * 1.5));
        labels.keep_clear(area);
        if !is_minor {
            labels.write(
                area,
                &BESIDE,
                &words::call_sign(formation),
                theme::bold(10.5),
                theme::side_ink(formation.side),
            );
        }
    }
}
