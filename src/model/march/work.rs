//! How long the work of a march takes: mounting, loading, breaching, bridging and rearming.

use nav::{Mark, NavMap};
use terrain::{Metres, Point};

use super::stage::{PARKING, across_country};
use super::timing::Run;
use super::{BOARDING_RANGE, Marcher, Marchers, RoutePolyline, meeting_place, waiting_at};
use crate::{Role, Setting, Task, UnitType};

/// Seconds that are lost in halting at an obstacle and going on.
const EACH_BREACH: f32 = 6.0;

impl Run<'_> {
    /// The seconds of work at the end of the run, and at the obstacles on its way.
    pub(super) fn work(&self, marchers: &Marchers, line: &RoutePolyline) -> f32 {
        let (Setting { rules, figures, .. }, waypoint) =
            (self.setting, &self.waypoints[self.waypoints.len() - 1]);
        match waypoint.task {
            Task::Demolish => figures.engineers.demolish,
            Task::LayBridge
                if !self.nav.has_mark(waypoint.to, Mark::LaidBridge)
                    || self.nav.has_mark(waypoint.to, Mark::BridgeDown) =>
            {
                figures.engineers.lay_bridge
            }
            Task::Rearm => {
                let lacking = marchers.units.iter().map(|unit| unit.lacking * figures.supply.seconds);
                let mut bays = vec![0.0f32; figures.supply.at_once as usize];
                for seconds in lacking {
                    bays.iter_mut().min_by(|a, b| a.total_cmp(b)).into_iter().for_each(|bay| *bay += seconds);
                }
                bays.into_iter().fold(0.0, f32::max)
            }
            Task::PickUp => waiting_at(self.setting, marchers.friends.iter(), waypoint)
                .map_or(0.0, |(platoon, _)| {
                    mounting(self.setting, self.nav, &marchers.seats_for(rules, Some(platoon)))
                }),
            Task::Breach => self.breaching(marchers, line),
            task if task.dismounts()
                && marchers.riders().next().is_some()
                && marchers.afield().any(|unit| rules[unit.kind].flies()) =>
            {
                figures.transport.landing
            }
            _ => 0.0,
        }
    }

    fn breaching(&self, marchers: &Marchers, line: &RoutePolyline) -> f32 {
        let Setting { rules, figures, .. } = self.setting;
        let kinds = Vec::from_iter(marchers.units.iter().map(|unit| &rules[unit.kind]));
        let mut charges: u32 = marchers
            .units
            .iter()
            .filter(|unit| unit.stocked)
            .map(|unit| u32::from(rules[unit.kind].line_charges))
            .sum();
        let (mut seconds, mut cleared) = (0.0, Vec::<terrain::Cell>::new());
        for step in 0..=(line.length() * 4.0) as usize {
            let (along, cell) = (step as f32 * 0.25, line.at(step as f32 * 0.25).0.cell());
            let is_cleared =
                cleared.iter().any(|other| other.x.abs_diff(cell.x).max(other.y.abs_diff(cell.y)) <= 1);
            if is_cleared || !Mark::OBSTACLES.iter().any(|mark| self.obstacles.has_mark(cell, *mark)) {
                continue;
            }
            let is_ditch = self.obstacles.has_mark(cell, Mark::Ditch);
            let by_charge = charges > 0 && !is_ditch;
            seconds += breach_seconds(self.setting, kinds.iter().copied(), by_charge, is_ditch) + EACH_BREACH;
            charges -= u32::from(by_charge);
            let hose =
                if by_charge { Metres(figures.engineers.line_charge_length).cells() as u16 } else { 1 };
            cleared.extend((0..hose).map(|step| line.at(along + f32::from(step)).0.cell()));
        }
        seconds
    }
}

/// The seconds until the last squad is in its seat. Each carrier fetches its own, one after another.
pub(super) fn mounting(setting: &Setting, nav: &NavMap, seats: &[(Marcher, Marcher)]) -> f32 {
    let mut carriers: Vec<(Marcher, f32)> = Vec::new();
    for (squad, carrier) in
        seats.iter().filter(|(squad, carrier)| squad.at.distance(carrier.at) > BOARDING_RANGE)
    {
        let known = carriers.iter().position(|(other, _)| other.id == carrier.id).unwrap_or_else(|| {
            carriers.push((*carrier, 0.0));
            carriers.len() - 1
        });
        let ((carrier, clock), walker) = (&mut carriers[known], setting.rules[squad.kind].mover());
        let driver = setting.rules[carrier.kind].mover();
        let door = meeting_place(nav, driver.mobility, carrier.at, squad.at).unwrap_or(carrier.at);
        let short_of = |from: Point| {
            from.lerp(door, 1.0 - (BOARDING_RANGE.cells() / (door - from).length().max(0.01)).min(1.0))
        };
        let walk = across_country(nav, squad.at, short_of(squad.at), walker, walker);
        *clock = (*clock + across_country(nav, carrier.at, door, driver, driver) * 0.8 + PARKING).max(walk);
        carrier.at = door;
    }
    carriers.into_iter().map(|(_, clock)| clock).fold(1.0, f32::max)
}

/// The seconds that these units take to clear one stretch of an obstacle, by the quickest means that they have.
pub fn breach_seconds<'a>(
    setting: &Setting,
    mut kinds: impl Iterator<Item = &'a UnitType> + Clone,
    by_line_charge: bool,
    is_ditch: bool,
) -> f32 {
    let figures = &setting.figures.engineers;
    match () {
        () if by_line_charge => figures.line_charge,
        () if !is_ditch && kinds.clone().any(|kind| kind.plough) => figures.breach_plough,
        () if kinds.any(|kind| kind.role == Role::Engineer) => figures.breach,
        () => figures.breach_untrained,
    }
}
