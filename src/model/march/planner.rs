//! The plan for a chain of waypoints, on a snapshot of what a side knows.

use std::sync::Arc;

use nav::{Mark, Mobility, NavMap, PathMode};
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

use super::stops::{self, Stop};
use super::timing::Run;
use super::work;
use super::{Marchers, after_landing, are_few, arrivals, first_run, waiting_at};
use crate::{
    Area, DangerPicture, Party, Recipient, Refusal, Setting, SideView, Task, Tick, Waypoint, is_wet,
};

/// Legs that begin farther on than this are searched only as they come near, once there are two.
const HORIZON: Metres = Metres(12_000.0);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FoundRoute {
    /// For a patrol, the best order of its waypoints.
    pub order: Option<Vec<usize>>,
    /// One for each waypoint, up to the first that cannot be reached.
    pub legs: Vec<Leg>,
    /// The rest are far off, and have not been tried.
    #[serde(default)]
    pub is_partial: bool,
    /// Why the next cannot be done, if it is not for want of a way.
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Leg {
    pub points: Arc<[Point]>,
    /// From its start until all is done at its end.
    pub seconds: f32,
    /// The seconds of that for which squads mount before it, if they do.
    pub mounting: Option<f32>,
    /// The seconds after setting out at which the march's point has come each whole cell, and the end.
    #[serde(default)]
    pub progress: Arc<[u16]>,
    /// The seconds of work at its end.
    #[serde(default)]
    pub work: f32,
}

impl Leg {
    /// The seconds for which the march's point still moves, once it has come so many cells.
    pub fn marching_after(&self, cells: f32) -> f32 {
        let Some(whole) = self.progress.last() else { return 0.0 };
        let at = |cell: usize| f32::from(*self.progress.get(cell).unwrap_or(whole));
        let cell = cells.max(0.0) as usize;
        f32::from(*whole) - at(cell) - (at(cell + 1) - at(cell)) * (cells - cell as f32)
    }

    /// The seconds from when the point stops until all is done.
    pub fn finishing(&self) -> f32 {
        (self.seconds - self.mounting.unwrap_or(0.0) - self.marching_after(0.0)).max(0.0)
    }
}

impl FoundRoute {
    /// As [`arrivals`].
    pub fn arrivals(&self, now: Tick, waypoints: &[Waypoint]) -> Vec<Tick> {
        arrivals(now, waypoints, &Vec::from_iter(self.legs.iter().map(|leg| leg.seconds)))
    }
}

#[derive(Clone)]
pub struct Planner {
    pub setting: Arc<Setting>,
    pub nav: NavMap,
    /// It is wanted only for covered legs.
    pub danger: Option<DangerPicture>,
    /// Seconds until the march can set out.
    pub starts_in: f32,
    /// It plans every leg, however far off.
    pub to_the_end: bool,
}

impl SideView {
    /// Seconds that an order given now would take to set these units going.
    pub fn delay_to(&self, who: &Recipient) -> u32 {
        let formation = match who {
            Recipient::Formation(formation) => Some(*formation),
            Recipient::Units(units) => {
                units.first().and_then(|unit| self.unit(*unit)).map(|unit| unit.platoon)
            }
        };
        formation.and_then(|id| self.formation(id)).map_or(0, |formation| formation.delay)
    }

    /// For an order that reaches its units in so many seconds.
    pub fn planner(&self, starts_in: u32) -> Planner {
        let (setting, nav, danger) = (self.setting.clone(), self.nav.clone(), Some(self.danger().clone()));
        Planner { setting, nav, danger, starts_in: starts_in as f32, to_the_end: true }
    }

    /// The plan that an order to move would have if it were given now, with the time of each waypoint.
    pub fn quote(&self, who: &Recipient, waypoints: &[Waypoint]) -> (FoundRoute, Vec<Tick>) {
        let delay = self.delay_to(who);
        let marchers = Marchers::seen(self, who, waypoints);
        let plan = marchers.map(|marchers| self.planner(delay).plan(marchers, waypoints)).unwrap_or_default();
        let times = plan.arrivals(self.tick + delay, waypoints);
        (plan, times)
    }
}

/// The routes of a run, as far as there are any.
#[derive(Default)]
struct Routes {
    lines: Vec<Vec<Point>>,
    /// The map that its last leg leaves behind, if that lays a bridge.
    bridged: Option<NavMap>,
    /// The same if it clears a lane.
    opened: Option<NavMap>,
    refusal: Option<Refusal>,
    is_partial: bool,
}

fn length(points: &[Point]) -> f32 {
    points.windows(2).map(|ends| ends[0].distance(ends[1]).0).sum()
}

impl Planner {
    /// Puts the waypoints in their best order, and plans that round and the way home.
    pub fn patrol(&self, marchers: Marchers, waypoints: &[Waypoint]) -> FoundRoute {
        let Some(party) = marchers.party(&self.setting.rules) else { return FoundRoute::default() };
        let mobility = Mobility::of_group(&party.movers);
        let Some(from) = marchers.start(&self.setting.rules, mobility) else { return FoundRoute::default() };
        let at = self.nav.start_for(from, mobility);
        let points = Vec::from_iter(
            waypoints.iter().map(|it| self.nav.goal_for(at, it.to, mobility).unwrap_or(it.to)),
        );
        let order = self
            .chart(&self.nav, &party, at, &waypoints[0], f32::INFINITY)
            .best_order(at, &points, at, waypoints[0].path, &party.movers)
            .unwrap_or_else(|| (0..points.len()).collect());
        let round = order.iter().map(|place| waypoints[*place].clone()).chain([way_home(at, &waypoints[0])]);
        let round = Vec::from_iter(round);
        FoundRoute { order: Some(order), ..self.plan(marchers, &round) }
    }

    pub fn plan(&self, mut marchers: Marchers, waypoints: &[Waypoint]) -> FoundRoute {
        self.rehearse(&mut marchers, waypoints)
    }

    /// The same, and it leaves the marchers where they will stand at the end.
    pub fn rehearse(&self, marchers: &mut Marchers, waypoints: &[Waypoint]) -> FoundRoute {
        let (mut planner, mut plan) = (self.clone(), FoundRoute::default());
        planner.to_the_end |= waypoints.iter().any(|waypoint| waypoint.arrive.is_some());
        while plan.legs.len() < waypoints.len() {
            let run = first_run(&waypoints[plan.legs.len()..]);
            let (mounting, routes) = planner.set_out(marchers, run, &plan.legs);
            let (count, obstacles) = (routes.lines.len(), &planner.nav);
            let nav = routes.opened.as_ref().unwrap_or(obstacles);
            if count > 0 {
                let timed = Run {
                    setting: &self.setting,
                    nav,
                    obstacles,
                    waypoints: &run[..count],
                    lines: routes.lines,
                    halts: count == run.len(),
                };
                let mut legs = timed.legs(marchers);
                legs[0].mounting = mounting;
                legs[0].seconds += mounting.unwrap_or(0.0);
                planner.starts_in += legs.iter().map(|leg| leg.seconds).sum::<f32>();
                plan.legs.extend(legs);
            }
            if count < run.len() {
                return FoundRoute { refusal: routes.refusal, is_partial: routes.is_partial, ..plan };
            }
            planner.nav = routes.bridged.unwrap_or(planner.nav);
            (marchers.from, marchers.go_as_they_are, marchers.under_fire) = (None, false, false);
            self.finish(marchers, &run[count - 1], &waypoints[plan.legs.len()..]);
        }
        plan
    }

    /// Has the squads get in or out for a run, and finds its routes. Gives the seconds of any mounting.
    fn set_out(&self, marchers: &mut Marchers, run: &[Waypoint], before: &[Leg]) -> (Option<f32>, Routes) {
        let rules = &self.setting.rules;
        let is_told = run[0].task == Task::Mount && !marchers.go_as_they_are;
        marchers.told_to_walk &= !is_told;
        if run[0].walk && !marchers.afield().any(|unit| rules[unit.kind].flies()) {
            marchers.unload(None);
        }
        let walkers = marchers.afield().filter(|unit| rules[unit.kind].on_foot()).count();
        let seats = if walkers > 0 { marchers.seats_for(rules, None) } else { Vec::new() };
        let left_over = walkers - seats.len();
        let may_leave = are_few(left_over, marchers.units.len()) && run.iter().all(|leg| !leg.task.is_work());
        let is_for_walking =
            |leg: &Waypoint| leg.walk || leg.is_lift() || matches!(leg.task, Task::Scout | Task::Reverse);
        let is_at_work = matches!(run[0].task, Task::Breach | Task::LayMines);
        let would = !marchers.told_to_walk
            && !marchers.go_as_they_are
            && !marchers.under_fire
            && (left_over == 0 || may_leave)
            && !is_at_work
            && !run.iter().any(is_for_walking);
        if !seats.is_empty() && (would || is_told) {
            let mut mounted = marchers.clone();
            mounted.board(&seats);
            if may_leave {
                mounted.units.retain(|unit| unit.aboard.is_some() || !rules[unit.kind].on_foot());
            }
            let routes = self.routes(&mounted, run, before);
            let is_long = routes.lines.iter().map(|line| length(line)).sum::<f32>()
                > self.setting.figures.drills.long_move;
            if is_told || is_long {
                *marchers = mounted;
                return (Some(work::mounting(&self.setting, &self.nav, &seats)), routes);
            }
        }
        (None, self.routes(marchers, run, before))
    }

    /// Who is in and who is out once a waypoint's task is done.
    fn finish(&self, marchers: &mut Marchers, waypoint: &Waypoint, rest: &[Waypoint]) {
        if waypoint.task.dismounts() {
            marchers.unload(waypoint.passengers);
        } else if waypoint.task == Task::PickUp
            && let Some((platoon, _)) = waiting_at(&self.setting, marchers.friends.iter(), waypoint)
        {
            marchers.board(&marchers.seats_for(&self.setting.rules, Some(platoon)));
        }
        marchers.told_to_walk |= waypoint.task == Task::Dismount && waypoint.passengers.is_none();
        let rules = &self.setting.rules;
        if let Some(goes_on) = after_landing(marchers.afield().map(|unit| &rules[unit.kind]), waypoint, rest)
        {
            marchers.units.retain(|unit| rules[unit.kind].class == goes_on);
        }
    }

    fn chart(&self, nav: &NavMap, party: &Party, from: Cell, waypoint: &Waypoint, seconds: f32) -> NavMap {
        match &self.danger {
            Some(danger) if waypoint.path == PathMode::Covered => {
                danger.chart(nav, &party.doing(waypoint.task), [from, waypoint.to], seconds)
            }
            _ => nav.clone(),
        }
    }

    fn routes(&self, marchers: &Marchers, run: &[Waypoint], before: &[Leg]) -> Routes {
        let (rules, mut routes) = (&self.setting.rules, Routes::default());
        let Some(party) = marchers.party(rules) else { return routes };
        let mobility = Mobility::of_group(&party.movers);
        let Some(start) = marchers.start(rules, mobility) else { return routes };
        let (mut at, mut seconds) = (self.nav.start_for(start, mobility), self.starts_in);
        let mut planned: f32 = before.iter().map(|leg| length(&leg.points)).sum();
        for waypoint in run {
            if !self.to_the_end && planned > HORIZON.0 && before.len() + routes.lines.len() >= 2 {
                routes.is_partial = true;
                break;
            }
            let found = stops::stop(&self.setting, &self.nav, marchers, (at, mobility), waypoint);
            routes.refusal = found.as_ref().err().copied();
            let Ok(Some(Stop { at: to, crossing })) = found else { break };
            let path = if waypoint.task == Task::LayMines { PathMode::Shortest } else { waypoint.path };
            let opened = (waypoint.task == Task::Breach).then(|| with_lane(&self.nav, at, to));
            let leg = Waypoint { to, path, ..waypoint.clone() };
            let nav = &self.chart(opened.as_ref().unwrap_or(&self.nav), &party, at, &leg, seconds);
            let Some(mut points) = course(nav, at, &leg, mobility) else { break };
            let end = points[points.len() - 1];
            if waypoint.task == Task::LayMines {
                points.extend(stops::way_off_mines(nav, at.centre(), end, party.units, mobility));
            }
            at = end.cell();
            planned += length(&points);
            if run.len() > 1 && self.danger.is_some() {
                seconds += nav.seconds_along(&points, &party.movers) / waypoint.task.pace();
            }
            routes.lines.push(points);
            routes.opened = opened;
            routes.bridged = crossing.map(|crossing| {
                let mut nav = self.nav.clone();
                crossing.lay_on(&mut nav);
                nav
            });
        }
        routes
    }
}

/// A covered route between two places on one bank keeps out of the water, however well that would hide it.
fn course(nav: &NavMap, from: Cell, leg: &Waypoint, mobility: Mobility) -> Option<Vec<Point>> {
    let course = |path, mobility| {
        let direct = nav.course(from, leg.to, path, mobility);
        direct.or_else(|| nav.course(from, nav.goal_for(from, leg.to, mobility)?, path, mobility))
    };
    let is_dry = |points: &Vec<Point>| {
        points
            .windows(2)
            .all(|ends| ends[0].cell().line_to(ends[1].cell()).all(|cell| !is_wet(nav.map(), cell)))
    };
    let points = course(leg.path, mobility)?;
    if leg.path != PathMode::Covered || !mobility.swims || is_dry(&points) {
        return Some(points);
    }
    let on_land = Mobility { swims: false, ..mobility };
    let is_one_bank = course(PathMode::Shortest, on_land)
        .is_some_and(|way| is_dry(&way) && length(&way) <= 2.0 * length(&points));
    is_one_bank.then(|| course(leg.path, on_land)).flatten().or(Some(points))
}

/// A patrol's last leg, which goes in the manner of its `first`.
pub fn way_home(to: Cell, first: &Waypoint) -> Waypoint {
    let task = if first.task.is_work() && first.task != Task::Breach { Task::Move } else { first.task };
    Waypoint { to, task, wait: None, arrive: None, ..first.clone() }
}

/// The map as it would be with the obstacles between two cells cleared.
fn with_lane(nav: &NavMap, from: Cell, to: Cell) -> NavMap {
    let mut opened = nav.clone();
    let area = Area::between(from, to);
    let corner = |cell: Cell, by: f32| nav.map().clamp(cell.centre() + Point::new(by, by)).cell();
    for cell in Area::between(corner(area.from, -2.0), corner(area.to, 2.0)).cells() {
        for mark in Mark::OBSTACLES.into_iter().filter(|mark| nav.has_mark(cell, *mark)) {
            opened.set_mark(cell, mark, false);
        }
    }
    opened
}
