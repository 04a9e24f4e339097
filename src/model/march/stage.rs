//! The time of one body of units over a stretch of its route.
//!
//! A march's *point* goes along the route at the pace of the slowest, and stands while its *tail* lags too far. Following
//! just those two, cell by cell, counts forming up, opening out after narrows, and bad ground that holds up the rear.

use nav::{Mobility, Mover, NavMap};
use terrain::{CELL_METRES, Metres, Point};

use super::timing::Run;
use super::*;
use crate::{ForceId, Procedures, Shape, Task, Waypoint};

/// Seconds that are lost in coming to a stand, and in each bound.
pub(super) const PARKING: f32 = 4.0;
const EACH_BOUND: f32 = 5.0;
/// A unit that starts more than so many cells to the side of the route may have a job to get onto it.
const OFF_ROUTE: f32 = 3.0;

/// A unit, and where it starts: how far along the route and to its right.
#[derive(Clone, Copy)]
struct Starter {
    unit: Marcher,
    along: f32,
    right: f32,
}

/// How a formation stands on the move: in its shape, and folded into column.
struct Layout {
    open: Vec<Slot>,
    folded: Vec<Slot>,
}

fn depth(slots: &[Slot]) -> f32 {
    slots.iter().map(|slot| slot.behind).fold(0.0, f32::max)
}

/// The seconds that the route takes up to each whole cell, at full speed.
struct Going(Vec<f32>);

impl Going {
    fn new(nav: &NavMap, line: &RoutePolyline, movers: &[Mover]) -> Going {
        let mut going = vec![0.0];
        for cell in 0..=line.length() as usize {
            let (middle, ahead) = line.at(cell as f32 + 0.5);
            let seconds =
                |mover: &Mover| CELL_METRES / (mover.road_speed * nav.pace(middle, ahead, mover.mobility));
            going.push(going[cell] + movers.iter().map(seconds).fold(0.0, f32::max));
        }
        Going(going)
    }

    /// Before the route's start, the going is as in its first cell.
    fn to(&self, along: f32) -> f32 {
        let cell = (along.max(0.0) as usize).min(self.0.len() - 2);
        self.0[cell] + (self.0[cell + 1] - self.0[cell]) * (along - cell as f32)
    }

    fn along(&self, seconds: f32) -> f32 {
        let cell = self.0.partition_point(|start| *start <= seconds).clamp(1, self.0.len() - 1) - 1;
        cell as f32 + (seconds - self.0[cell]) / (self.0[cell + 1] - self.0[cell])
    }
}

pub(super) struct Stage<'a> {
    run: &'a Run<'a>,
    line: &'a RoutePolyline,
    /// How far along the line each leg ends.
    ends: &'a [f32],
    procedures: Procedures,
    /// Those who are waited for, in order of march.
    units: Vec<Starter>,
    mobility: Mobility,
    going: Going,
    point: f32,
    /// In seconds of going.
    tail: f32,
    folded: bool,
    /// The most seconds of going that any member can have put behind it.
    most_gone: f32,
}

impl<'a> Stage<'a> {
    /// For those of the marchers who are out of their carriers, no further back on the route than `from`.
    pub fn new(
        run: &'a Run<'a>,
        line: &'a RoutePolyline,
        ends: &'a [f32],
        marchers: &Marchers,
        from: f32,
    ) -> Stage<'a> {
        let (rules, start) = (&run.setting.rules, line.at(from).0);
        let starter = |unit: &Marcher| {
            let nearest = line.nearest(unit.at, from, from + (unit.at - start).length() * 2.0);
            let (beside, ahead) = line.at(nearest);
            Starter {
                unit: *unit,
                along: nearest - (beside - unit.at).dot(ahead).max(0.0),
                right: (unit.at - beside).dot(ahead.right()),
            }
        };
        let mut units = Vec::from_iter(marchers.afield().map(starter));
        let mut movers = Vec::from_iter(units.iter().map(|it| rules[it.unit.kind].mover()));
        movers.dedup();
        let (going, count) = (Going::new(run.nav, line, &movers), units.len());
        let head = units.iter().map(|it| it.along).fold(from, f32::max).min(line.length());
        let is_far = |it: &Starter| head - it.along > straggling(count);
        if leaves_stragglers(units.iter().filter(|it| is_far(it)).count(), count) {
            units.retain(|it| !is_far(it));
        }
        let lead = |it: &Starter| it.along - it.right.abs() * 0.7;
        let platoon_lead = |platoon| {
            let leads = || units.iter().filter(move |it| it.unit.platoon == platoon).map(lead);
            leads().sum::<f32>() / leads().count() as f32
        };
        let mut ranked = Vec::from_iter(units.iter().map(|it| (platoon_lead(it.unit.platoon), *it)));
        ranked.sort_by(|a, b| {
            b.0.total_cmp(&a.0)
                .then(a.1.unit.platoon.cmp(&b.1.unit.platoon))
                .then(lead(&b.1).total_cmp(&lead(&a.1)))
        });

        let joins = |it: &Starter| {
            let (mover, along) =
                (rules[it.unit.kind].mover(), (it.along.max(from) + it.right.abs()).min(line.length()));
            let (abreast, joins) = (line.beside(it.along.max(from), it.right), line.at(along).0);
            let roadside = Roadside {
                nav: run.nav,
                mobility: mover.mobility,
                waypoint: &run.waypoints[0],
                deployed: false,
            };
            let is_easy = roadside.has_room(joins, it.unit.at) && roadside.is_as_good(joins, abreast);
            match it.right.abs() > OFF_ROUTE && !is_easy {
                true => going.to(along) - across_country(run.nav, it.unit.at, joins, mover, mover),
                false => going.to(it.along),
            }
        };
        let tail = units.iter().map(joins).fold(f32::MAX, f32::min);
        let (units, procedures) = (ranked.into_iter().map(|(_, it)| it).collect(), marchers.procedures);
        Stage {
            run,
            line,
            ends,
            procedures,
            units,
            mobility: Mobility::of_group(&movers),
            going,
            point: head,
            tail,
            folded: false,
            most_gone: 0.0,
        }
    }

    fn leg_at(&self, along: f32) -> usize {
        self.ends.iter().position(|end| along < *end).unwrap_or(self.ends.len() - 1)
    }

    fn last(&self) -> &'a Waypoint {
        &self.run.waypoints[self.run.waypoints.len() - 1]
    }

    /// How far along the route its members make for their own places. Those who take position leave it early.
    pub fn closes_at(&self) -> f32 {
        let radius = || FiringPlaces::radius(self.run.setting, self.units.len()).cells();
        self.line.length() - if self.last().takes_position() { radius() } else { CLOSING }
    }

    fn layout(&self, waypoint: &Waypoint) -> Layout {
        let (shape, spacing) = waypoint.layout(&self.procedures, waypoint.task == Task::Assault);
        let (units, ahead) = (
            Vec::from_iter(self.units.iter().map(|it| (it.unit.platoon, it.unit.at))),
            self.line.at(self.point).1,
        );
        let open = arrange(&units, shape, spacing, ahead);
        let in_file = || arrange(&units, Shape::Column, Metres(spacing.0.min(IN_FILE.0)), ahead);
        Layout { folded: if shape == Shape::Column { open.clone() } else { in_file() }, open }
    }

    /// Whether each cell of the route is too narrow for anything but a column.
    fn narrows(&self) -> Vec<bool> {
        let (mut narrow, mut pinched) =
            (vec![false; self.line.length() as usize + 1], usize::from(LONG_PINCH) - 1);
        for cell in self.point as usize..narrow.len() {
            let (waypoint, (middle, ahead)) =
                (&self.run.waypoints[self.leg_at(cell as f32)], self.line.at(cell as f32));
            let roadside = Roadside {
                nav: self.run.nav,
                mobility: self.mobility,
                waypoint,
                deployed: waypoint.task == Task::Assault,
            };
            let narrowing = roadside.narrowing(middle, ahead);
            pinched = if narrowing == Narrowing::Open { 0 } else { pinched + 1 };
            if narrowing == Narrowing::Closed || pinched >= LONG_PINCH.into() {
                narrow[cell.saturating_sub(pinched.min(LONG_PINCH.into()))..=cell].fill(true);
            }
        }
        narrow
    }

    /// Takes the point so far along the route, adding to `times` when it has come each whole cell.
    pub fn march_to(&mut self, stop: f32, times: &mut Vec<f32>) {
        let (narrow, layouts) =
            (self.narrows(), Vec::from_iter(self.run.waypoints.iter().map(|it| self.layout(it))));
        let (going, bound, mut clock) = (&self.going, bound(self.mobility), times[times.len() - 1]);
        times.resize(times.len().max(self.point as usize + 1), clock);
        while self.point < stop {
            let (point, leg) = (self.point, self.leg_at(self.point));
            let (next, task, layout) =
                ((point.floor() + 1.0).min(stop), self.run.waypoints[leg].task, &layouts[leg]);
            let breadth = layout.open.iter().map(|slot| slot.right.abs()).fold(0.0, f32::max);
            let warning = folds_within(breadth);
            let (back, on) = if self.folded {
                (depth(&layout.folded) + 1.0, warning + BRIEF_OPENING)
            } else {
                (0.0, warning)
            };
            let near = (point - back).max(0.0) as usize..narrow.len().min((point + on) as usize + 1);
            self.folded = task == Task::Breach || narrow[near].contains(&true);
            let depth = depth(if self.folded { &layout.folded } else { &layout.open });
            // In bounds, each half stands for half the time.
            let (full, hurry) =
                (going.to(next) - going.to(point), hurry(task) / if task == Task::Bound { 2.0 } else { 1.0 });
            let (mut seconds, slack) = match task {
                Task::Bound => (full / hurry + (next - point) * EACH_BOUND / bound, bound / 2.0),
                _ => (full / task.pace(), slack(depth) - 1.0),
            };
            if !self.folded && self.leg_at(next) != leg {
                // The outer wing has to wheel round the waypoint.
                let [before, after] = [point, next + 1.0].map(|along| self.line.at(along).1.bearing());
                self.tail -= full * breadth * before.turn_to(after).abs().to_radians();
            }
            let in_hand = seconds * reserve(self.units.len(), task);
            self.tail = self.tail.max((self.tail + (seconds + in_hand) * hurry).min(going.to(next - depth)));
            let wanted = going.to(next - depth - slack);
            seconds += in_hand + (wanted - self.tail).max(0.0) / hurry;
            (clock, self.tail, self.point) = (clock + seconds, self.tail.max(wanted), next);
            self.most_gone += seconds * hurry;
            times.resize(times.len().max(next.ceil() as usize + 1), clock);
        }
    }

    /// Puts the marchers where they will be when the march has come `end` cells. Gives the seconds that they take to
    /// close up there, which unless it `halts` only a column does.
    pub fn reach(&self, end: f32, halts: bool, marchers: &mut Marchers) -> f32 {
        let (setting, nav, line, waypoint) = (self.run.setting, self.run.nav, self.line, self.last());
        let (rules, deployed, layout) =
            (&setting.rules, waypoint.task == Task::Assault, self.layout(waypoint));
        let slots = if self.folded { &layout.folded } else { &layout.open };
        let is_laden = marchers.riders().next().is_some();
        let (depth, mut put) = (depth(slots), |unit: &Marcher, at: Point| {
            marchers.units.iter_mut().filter(|it| it.id == unit.id).for_each(|it| it.at = at)
        });
        let lag = (self.point - depth - self.going.along(self.tail)).max(0.0);
        let now = |(starter, slot): (&Starter, &Slot)| {
            let furthest = self.going.along(self.going.to(starter.along) + self.most_gone);
            let lags = lag * (slot.behind / depth.max(0.1)).min(1.0);
            let along = (self.point - slot.behind - lags).min(furthest).max(starter.along);
            let roadside =
                Roadside { nav, mobility: rules[starter.unit.kind].mobility(), waypoint, deployed };
            let has_room = |right: &f32| {
                let (middle, wing) = (line.at(along).0, line.beside(along, *right));
                roadside.has_room(middle, wing) && roadside.is_as_good(middle, wing)
            };
            let lane =
                [1.0, 0.65, 0.3].map(|share| slot.right * share).into_iter().find(has_room).unwrap_or(0.0);
            let glide = (along - starter.along.max(0.0)).max(0.0) * GLIDE;
            let right = starter.right + (lane - starter.right).clamp(-glide, glide);
            let at = if along <= starter.along || along < 0.0 {
                starter.unit.at
            } else {
                nav.map().clamp(line.beside(along, right))
            };
            Starter { unit: Marcher { at, ..starter.unit }, along, right }
        };
        let now = Vec::from_iter(self.units.iter().zip(slots).map(now));
        if !halts && !self.folded {
            now.iter().for_each(|it| put(&it.unit, it.unit.at));
            return 0.0;
        }

        let halt = Halt {
            setting,
            nav,
            side: self.units[0].unit.id.side(),
            line,
            end,
            waypoint,
            procedures: &self.procedures,
            deployed,
            is_laden,
            heading: Default::default(),
        };
        let places = halt.places(
            &Vec::from_iter(now.iter().map(|it| (it.unit.platoon, it.unit.kind, it.unit.at))),
            Vec::new(),
            |_| true,
        );
        let slowest = now.iter().map(|it| rules[it.unit.kind].mover().road_speed).fold(f32::MAX, f32::min);
        let ((goal, travelled), task, mut times) = (line.at(end), waypoint.task, Vec::new());
        for (Starter { unit, along, right }, (slot, place)) in now.into_iter().zip(places) {
            let own = rules[unit.kind].mover();
            let mover = Mover { road_speed: own.road_speed * hurry(task), ..own };
            let leaves = end - (goal - place).dot(travelled).max(0.0) - CLOSING - slot.right.abs() * 0.5;
            let (on_route, turns_off) = match leaves > along && !waypoint.takes_position() {
                true => {
                    ((self.going.to(leaves) - self.going.to(along)) / hurry(task), line.beside(leaves, right))
                }
                false => (0.0, unit.at),
            };
            let at_a_trot = turns_off.distance(place).0
                / (slowest * TROT * if task == Task::Bound { 1.0 } else { task.pace() });
            times.push(
                on_route + across_country(nav, nav.map().clamp(turns_off), place, mover, own).max(at_a_trot),
            );
            put(&unit, place);
        }
        times.sort_by(|a, b| b.total_cmp(a));
        let not_waited_for =
            (1..times.len()).take_while(|late| leaves_stragglers(*late, times.len())).count();
        // The halves of a bound come in one after the other.
        times[not_waited_for] * if task == Task::Bound { 2.0 } else { 1.0 } + PARKING
    }
}

/// The seconds straight there as `mover`, or if that is barred, by a way round at the unit's `own` speed.
pub(super) fn across_country(nav: &NavMap, from: Point, to: Point, mover: Mover, own: Mover) -> f32 {
    if nav.line_clear(from, to, mover.mobility) {
        return nav.seconds_along(&[from, to], &[mover]);
    }
    let from = nav.start_for(nav.map().clamp(from).cell(), own.mobility);
    let way = nav.course(from, to.cell(), nav::PathMode::Quickest, own.mobility);
    way.map_or(0.0, |way| nav.seconds_along(&way, &[own]))
}
