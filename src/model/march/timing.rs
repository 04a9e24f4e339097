//! How long each leg of a run takes.

use nav::NavMap;
use terrain::Point;

use super::stage::Stage;
use super::{DISMOUNT_RANGE, Leg, Marcher, Marchers, RoutePolyline};
use crate::{Carriers, ON_FOOT, Setting, Task, Waypoint};

/// Seconds that are lost in planning and getting under way.
const SETTING_OUT: f32 = 3.0;

/// Legs that are made without a halt, with their routes.
pub(super) struct Run<'a> {
    pub setting: &'a Setting,
    /// With the lanes that it is to clear, and without.
    pub nav: &'a NavMap,
    pub obstacles: &'a NavMap,
    pub waypoints: &'a [Waypoint],
    pub lines: Vec<Vec<Point>>,
    /// Otherwise the rest of it has no route yet.
    pub halts: bool,
}

impl Run<'_> {
    /// It leaves the marchers where they will stand at the end.
    pub fn legs(self, marchers: &mut Marchers) -> Vec<Leg> {
        let (rules, mut line, mut ends) = (&self.setting.rules, RoutePolyline::default(), Vec::new());
        for points in &self.lines {
            line.extend(points);
            ends.push(line.length());
        }
        // When the point has come each whole cell.
        let (mut times, mut from) = (vec![SETTING_OUT], 0.0);
        let mut stayed_back = Vec::new();
        if let Some(gets_down) = self.gets_down(marchers, &line, &ends) {
            let mut riding = Stage::new(&self, &line, &ends, marchers, from);
            riding.march_to(gets_down, &mut times);
            let fanning_out = riding.reach(gets_down, false, marchers);
            times.last_mut().into_iter().for_each(|time| *time += fanning_out);
            marchers.unload(None);
            if marchers.procedures.carriers == Carriers::StayBack {
                stayed_back.extend(
                    marchers
                        .units
                        .extract_if(.., |unit| rules[unit.kind].seats > 0 && !rules[unit.kind].on_foot()),
                );
            }
            from = gets_down;
        }
        let mut stage = Stage::new(&self, &line, &ends, marchers, from);
        stage.march_to(if self.halts { stage.closes_at() } else { line.length() }, &mut times);
        let clock = times[times.len() - 1];
        times.resize(line.length() as usize + 2, clock);
        let closing = if self.halts { stage.reach(line.length(), true, marchers) } else { 0.0 };
        marchers.units.extend(stayed_back);
        marchers.units.sort_by_key(|unit| unit.id);
        let work = if self.halts { self.work(marchers, &line) } else { 0.0 };

        let time_at = |along: f32| {
            let cell = along as usize;
            times[cell] + (times[cell + 1] - times[cell]) * (along - cell as f32)
        };
        let mut start = (0.0, 0.0);
        let leg = |(number, (points, end)): (usize, (&Vec<Point>, &f32))| {
            let (done, closing, work) =
                if number + 1 == ends.len() { (clock, closing, work) } else { (time_at(*end), 0.0, 0.0) };
            let (from, began) = std::mem::replace(&mut start, (*end, done));
            let progress =
                (0..(end - from).ceil() as usize).map(|cell| time_at(from + cell as f32)).chain([done]);
            let progress = progress.map(|time| (time - began) as u16).collect();
            Leg {
                points: points[..].into(),
                seconds: done - began + closing + work,
                mounting: None,
                progress,
                work,
            }
        };
        self.lines.iter().zip(&ends).enumerate().map(leg).collect()
    }

    /// How far along the route an assault's squads begin to go without their carriers.
    fn gets_down(&self, marchers: &Marchers, line: &RoutePolyline, ends: &[f32]) -> Option<f32> {
        let (rules, length) = (&self.setting.rules, line.length());
        let kinds = || marchers.units.iter().map(|unit| &rules[unit.kind]);
        let is_with_it = |squad: &Marcher| {
            squad.aboard.is_none_or(|carrier| marchers.units.iter().any(|unit| unit.id == carrier))
        };
        let has_squads = marchers.units.iter().any(|unit| rules[unit.kind].on_foot() && is_with_it(unit));
        let has_both = kinds().any(|kind| kind.seats > 0) && has_squads && !kinds().any(|kind| kind.flies());
        let first = (length - DISMOUNT_RANGE.cells()).max(ends.iter().rev().nth(1).copied().unwrap_or(0.0));
        let can_walk = |from: &f32| {
            line.stretches(*from, length)
                .all(|(a, b, _)| self.nav.passable(a.cell(), ON_FOOT) && self.nav.line_clear(a, b, ON_FOOT))
        };
        let is_assault = self.halts && self.waypoints[self.waypoints.len() - 1].task == Task::Assault;
        (is_assault && has_both && can_walk(&first)).then_some(first)
    }
}
