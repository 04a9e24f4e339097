//! Route previews: the shortest, quickest and covered routes to the pointer or a waypoint.
//!
//! They are searched on the side's own obstacle map, off the main thread, and never reach the battle.

use std::sync::Arc;

use bevy_egui::egui::{Context, Painter, Pos2, Stroke};
use model::march::{FoundRoute, Marchers};
use model::{
    Barrier, Crossing, Exposure, MarchView, Recipient, SeenStretch, SideView, Status, Task, Waypoint,
};
use nav::{Mark, Mobility, NavMap, PathMode};
use terrain::{Cell, Metres, Point};

use super::order_input::{OrderInput, OrderTool};
use super::worksites;
use crate::background::BackgroundJob;
use crate::map_view::MapCamera;
use crate::situation_map::exposure::{self, MarchExposures};
use crate::situation_map::marches::Sketch;
use crate::situation_map::selection::members;
use crate::situation_map::{LegQuery, SituationMap, marches};
use crate::words::{self, Named};
use crate::{effects, symbols, theme};

/// Battle seconds after which a preview is worked out again, with what has been learnt since.
const STALE: u32 = 10;
/// With more unplanned marches than this, only the selected are sketched.
const MOST_SKETCHES: usize = 24;

/// One for each of [`PathMode::ALL`], or what is in the way.
pub type Routes = [Result<PreviewedRoute, String>; 3];

pub struct PreviewedRoute {
    pub points: Arc<[Point]>,
    pub length: Metres,
    /// Until all is done at its waypoint, with the command delay and any legs before it, but no waits.
    pub seconds: f32,
    pub exposure: Exposure,
}

/// A march as it was when the window planned it: who, by which waypoints, and where its units were.
type Sketched = (Recipient, Vec<Waypoint>, Vec<Cell>);

/// The leg that the three routes are shown for.
#[derive(Clone)]
pub struct PreviewedLeg {
    pub leg: LegQuery,
    /// Who is to go, and the waypoints up to its own.
    order: (Recipient, Vec<Waypoint>),
    pub task: Task,
    /// The number of its waypoint; none while it follows the pointer.
    pub number: Option<usize>,
    /// Where the bridge would lie, if its task is to lay one.
    pub crossing: Option<Crossing>,
}

#[derive(Default)]
pub struct RoutePreviews {
    pub previewed: Option<PreviewedLeg>,
    /// It is asked again as time passes, and when a position is marked.
    routes: BackgroundJob<(Sketched, u32, usize), Routes>,
    exposures: MarchExposures,
    /// For orders that the battle has not planned yet, as when it is paused.
    sketches: BackgroundJob<(Vec<Sketched>, usize), Vec<Sketch>>,
}

impl RoutePreviews {
    pub fn update(
        &mut self,
        context: &Context,
        situation_map: &SituationMap,
        order_input: &OrderInput,
        pointer: Option<Cell>,
    ) {
        let adding = context.input(|input| input.modifiers.shift);
        self.previewed = previewed(situation_map, order_input, pointer, adding);
        if let Some(previewed) = &self.previewed {
            let (view, leg, (who, mut waypoints)) =
                (situation_map.view.clone(), previewed.leg.clone(), previewed.order.clone());
            waypoints.last_mut().into_iter().for_each(|last| last.path = PathMode::default());
            let question = (sketched(&view, &who, waypoints), view.tick.0 / STALE, view.suspicions.len());
            self.routes.ask(context, &question, move |((who, waypoints, _), ..)| {
                PathMode::ALL
                    .map(|path| preview(&view, who, waypoints.clone(), &LegQuery { path, ..leg.clone() }))
            });
        } else {
            self.routes = BackgroundJob::default();
        }
        self.sketch(context, situation_map);
        let routed = |march| {
            let legs = marches::legs(&situation_map.view, march, &self.sketch_of(march).lines).into_iter();
            (march, legs.map_while(|(line, is_routed)| is_routed.then_some(line)).collect())
        };
        let lines = situation_map.selected_marches().into_iter().map(routed).collect();
        self.exposures.update(context, &situation_map.view, lines);
    }

    /// Where the selection's marches will be in view.
    pub fn seen_stretches(&self) -> &[SeenStretch] {
        self.exposures.stretches()
    }

    fn sketch(&mut self, context: &Context, situation_map: &SituationMap) {
        let is_unplanned = |march: &&MarchView| march.legs.len() < march.waypoints.len();
        let mut unplanned: Vec<&MarchView> = situation_map.view.marches.iter().filter(is_unplanned).collect();
        if unplanned.len() > MOST_SKETCHES {
            unplanned = situation_map.selected_marches().into_iter().filter(is_unplanned).collect();
        }
        let view = &situation_map.view;
        let wanted = Vec::from_iter(
            unplanned.into_iter().map(|march| sketched(view, &march.who, march.waypoints.clone())),
        );
        if !wanted.is_empty() {
            let view: Arc<SideView> = view.clone();
            self.sketches.ask(context, &(wanted, view.suspicions.len()), move |(wanted, _)| {
                let sketch = |(who, waypoints, _): &Sketched| {
                    let legs = plan(&view, who, waypoints).legs;
                    Sketch {
                        lines: legs.iter().map(|leg| leg.points.to_vec()).collect(),
                        seconds: legs.iter().map(|leg| leg.seconds).collect(),
                    }
                };
                wanted.iter().map(sketch).collect()
            });
        }
    }

    /// The window's own plan for a march, as far as its waypoints are still those that were planned.
    pub fn sketch_of(&self, march: &MarchView) -> Sketch {
        let Some(((asked, _), sketches)) = self.sketches.last() else { return Sketch::default() };
        let same =
            |(was, is): &(&Waypoint, &Waypoint)| (was.to, was.path, was.task) == (is.to, is.path, is.task);
        let own = asked.iter().zip(sketches).filter(|((who, ..), _)| *who == march.who);
        let valid = own.map(|((_, waypoints, _), sketch)| {
            (waypoints.iter().zip(&march.waypoints).take_while(same).count(), sketch)
        });
        let Some((legs, sketch)) = valid.max_by_key(|(legs, _)| *legs) else { return Sketch::default() };
        Sketch {
            lines: sketch.lines.iter().take(legs).cloned().collect(),
            seconds: sketch.seconds.iter().take(legs).copied().collect(),
        }
    }

    pub fn routes(&self) -> Option<&Routes> {
        self.routes.last().map(|(_, routes)| routes)
    }

    /// The routes not taken as dashes, and while the pointer leads, the chosen one with its figures.
    pub fn paint(&self, painter: &Painter, camera: &MapCamera) {
        let (Some(previewed), Some(routes)) = (&self.previewed, self.routes()) else { return };
        let chosen = previewed.leg.path;
        for (path, route) in PathMode::ALL.into_iter().zip(routes) {
            if let Some(route) = route.as_ref().ok().filter(|_| path != chosen) {
                let stroke = Stroke::new(2.0, theme::path_colour(path));
                marches::dashed(painter, &marches::on_screen(camera, &route.points), stroke);
                exposure::paint(painter, camera, &route.exposure.stretches, 0.6);
            }
        }
        if let (None, Ok(route)) = (previewed.number, &routes[chosen as usize]) {
            let colour = theme::path_colour(chosen);
            symbols::route(painter, marches::on_screen(camera, &route.points), 2.2, colour);
            exposure::paint(painter, camera, &route.exposure.stretches, 2.2);
        }
    }

    /// Beside the pointer: who sees the route under it, or else what a right-click would order and how long that
    /// would take.
    pub fn paint_tag(
        &self,
        painter: &Painter,
        camera: &MapCamera,
        situation_map: &SituationMap,
        pointer: Option<Pos2>,
    ) {
        // While the pointer leads the previews, it is always at the end of them.
        let fixed = self.routes().filter(|_| self.previewed.as_ref().is_some_and(|it| it.number.is_some()));
        let previews = fixed.into_iter().flatten().flatten().map(|route| &route.exposure.stretches[..]);
        let explains = |seen| {
            pointer.is_some_and(|at| exposure::explain(painter, camera, &situation_map.view, seen, at))
        };
        if [self.seen_stretches()].into_iter().chain(previews).any(explains) {
            return;
        }
        let (Some(previewed @ PreviewedLeg { number: None, .. }), Some(routes)) =
            (&self.previewed, self.routes())
        else {
            return;
        };
        let (view, &LegQuery { from, to, .. }) = (&*situation_map.view, &previewed.leg);
        let units = situation_map.selection.units(view);
        let mut text = match &routes[previewed.leg.path as usize] {
            Ok(PreviewedRoute { seconds, exposure, .. }) => {
                let time = words::duration(*seconds);
                let seen = (!exposure.stretches.is_empty())
                    .then(|| format!(" · {}", exposure::time_in_view(exposure)));
                format!("{} · {time}{}", previewed.task.name(), seen.unwrap_or_default())
            }
            Err(reason) => format!("No route: {reason}"),
        };
        match (previewed.task, &previewed.crossing) {
            (Task::LayBridge, Some(way)) => worksites::paint_crossing(painter, camera, way),
            (Task::LayBridge, None) => text = "No gap here that the bridge can span".into(),
            (Task::LayMines, _) => {
                let left: usize = units
                    .iter()
                    .filter(|unit| unit.status.is_alive())
                    .filter_map(|unit| unit.stores)
                    .map(|stores| usize::from(stores.mines))
                    .sum();
                let marks: Vec<_> = from.line_to(to).take(left).map(|cell| (cell, Mark::Mines)).collect();
                effects::paint_obstacles(painter, camera, &view.setting.map, &marks);
                text += &format!(" · {} of {}", marks.len(), words::count(left, "cell"));
            }
            _ => {}
        }
        symbols::pointer_tag(painter, camera.to_screen(to.centre()), text);
    }
}

fn previewed(
    situation_map: &SituationMap,
    order_input: &OrderInput,
    pointer: Option<Cell>,
    adding: bool,
) -> Option<PreviewedLeg> {
    let ([who], OrderTool::Command) = (&situation_map.selection.0[..], order_input.tool) else { return None };
    let focused = order_input.focused(&situation_map.view, &situation_map.selection);
    // Just after a waypoint is added, the pointer is still on it.
    let has_left = |to: &Cell| {
        focused
            .as_ref()
            .and_then(|(chain, _)| chain.waypoints.last())
            .is_none_or(|last| last.to.distance(*to).cells() > 2.0)
    };
    if let Some(to) = pointer.filter(|to| adding && has_left(to) || focused.is_none()) {
        let mut waypoints =
            if adding { order_input.chain(&situation_map.view, who).waypoints } else { Vec::new() };
        waypoints.push(Waypoint { to, ..order_input.next_waypoint.clone() });
        return previewed_leg(situation_map, who, &waypoints, None);
    }
    let (chain, index) = focused?;
    previewed_leg(situation_map, who, &chain.waypoints[..=index], Some(index + 1))
}

fn previewed_leg(
    situation_map: &SituationMap,
    who: &Recipient,
    waypoints: &[Waypoint],
    number: Option<usize>,
) -> Option<PreviewedLeg> {
    let (leg, crossing) = leg(situation_map, who, waypoints)?;
    Some(PreviewedLeg {
        leg,
        order: (who.clone(), waypoints.to_vec()),
        task: waypoints.last()?.task,
        number,
        crossing,
    })
}

/// The leg to the last of `waypoints`. One that lays a bridge ends on the near bank of its crossing.
fn leg(
    situation_map: &SituationMap,
    who: &Recipient,
    waypoints: &[Waypoint],
) -> Option<(LegQuery, Option<Crossing>)> {
    let units = members(&situation_map.view, who);
    let (last, before) = waypoints.split_last()?;
    let leader = units.iter().find(|unit| unit.status == Status::Active && !unit.immobilised)?;
    let (mut from, mut bridges) = (leader.at.cell(), Vec::new());
    let end_of = |from: Cell, waypoint: &Waypoint| {
        let layer = worksites::bridge_layer(&units).filter(|_| waypoint.task == Task::LayBridge);
        let crossing =
            layer.and_then(|layer| worksites::crossing(&situation_map.view, layer, from, waypoint.to));
        (crossing.as_ref().map_or(waypoint.to, |way| way.near_bank), crossing)
    };
    for waypoint in before {
        let (end, crossing) = end_of(from, waypoint);
        from = end;
        bridges.extend(crossing);
    }
    let (to, crossing) = end_of(from, last);
    let party = exposure::party(&situation_map.view, &units)?.doing(last.task);
    let starts_in = situation_map.view.formation(leader.platoon).map_or(0, |platoon| platoon.delay);
    Some((LegQuery { from, to, path: last.path, party, starts_in, bridges }, crossing))
}

fn sketched(view: &SideView, who: &Recipient, waypoints: Vec<Waypoint>) -> Sketched {
    let units =
        members(view, who).into_iter().filter(|unit| unit.status == Status::Active && unit.speed == 0.0);
    (who.clone(), waypoints, units.map(|unit| unit.at.cell()).collect())
}

/// A march with no other way waits for the bridges that its side is about to lay.
fn plan(view: &SideView, who: &Recipient, waypoints: &[Waypoint]) -> FoundRoute {
    let Some(marchers) = Marchers::seen(view, who, waypoints) else { return FoundRoute::default() };
    let mut planner = view.planner(view.delay_to(who));
    let plan = planner.plan(marchers.clone(), waypoints);
    if plan.legs.len() == waypoints.len() || worksites::planned_crossings(view).next().is_none() {
        return plan;
    }
    worksites::planned_crossings(view).for_each(|bridge| bridge.lay_on(&mut planner.nav));
    planner.plan(marchers, waypoints)
}

/// `leg` is the last of the waypoints, by the kind of route that is wanted.
fn preview(
    view: &SideView,
    who: &Recipient,
    mut waypoints: Vec<Waypoint>,
    leg: &LegQuery,
) -> Result<PreviewedRoute, String> {
    waypoints.last_mut().into_iter().for_each(|last| last.path = leg.path);
    let FoundRoute { legs, refusal, .. } = plan(view, who, &waypoints);
    let last = legs
        .get(waypoints.len() - 1)
        .ok_or_else(|| refusal.map_or_else(|| barrier(&view.nav, leg), |it| it.to_string()))?;
    let seconds = leg.starts_in as f32 + legs.iter().map(|leg| leg.seconds).sum::<f32>();
    let mut party = leg.party.clone();
    if legs.iter().any(|leg| leg.mounting.is_some()) && !waypoints[waypoints.len() - 1].walk {
        let (rules, units) = (&view.setting.rules, members(view, who));
        let vehicles = Vec::from_iter(units.into_iter().filter(|unit| !rules[unit.kind].on_foot()));
        party = exposure::party(view, &vehicles)
            .map_or(party, |riding| riding.doing(waypoints[waypoints.len() - 1].task));
    }
    Ok(PreviewedRoute {
        length: Metres(last.points.windows(2).map(|ends| ends[0].distance(ends[1]).0).sum()),
        exposure: view.danger().exposure(&view.nav, &party, &last.points, seconds - last.seconds),
        points: last.points.clone(),
        seconds,
    })
}

fn barrier(nav: &NavMap, leg: &LegQuery) -> String {
    words::barrier(nav.map(), Barrier::between(nav, leg.from, leg.to, Mobility::of_group(&leg.party.movers)))
}

#[cfg(test)]
mod tests {
    use model::{Party, Rules};
    use nav::NavGrid;
    use terrain::{Map, Terrain};

    use super::*;

    #[test]
    fn no_route_names_the_river_and_not_a_house_on_the_way_to_it() {
        let mut map = Map::blank(30, 12);
        map.set_terrain(Cell::new(6, 5), Terrain::Building);
        (0..12).for_each(|y| map.set_terrain(Cell::new(15, y), Terrain::Water));
        let (nav, rules) = (NavMap::new(Arc::new(NavGrid::new(Arc::new(map)))), Rules::builtin());
        let party = Party::new(rules, rules.type_id("m1")).unwrap();
        let leg = LegQuery {
            from: Cell::new(2, 5),
            to: Cell::new(25, 5),
            path: PathMode::Shortest,
            party,
            starts_in: 0,
            bridges: Vec::new(),
        };
        assert!(barrier(&nav, &leg).ends_with("water in the way"), "{}", barrier(&nav, &leg));
    }
}
