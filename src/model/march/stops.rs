//! Where a leg must end for its task to be done, which is not always its waypoint.

use nav::{Mobility, NavMap};
use terrain::{Cell, Point};

use super::{Marcher, Marchers, meeting_place};
use crate::{
    Crossing, FormationId, ON_FOOT, Refusal, Setting, Task, Waypoint, bridge_meant, bridgehead, is_wet,
    landing_zone, same_bank,
};

/// Cells behind the last member at which mines are armed.
pub const MINES_ARMED_BEHIND: f32 = 2.0;
/// Cells by which a place for getting out is moved to find ground that men can stand on.
const TO_THE_BANK: u16 = 4;
/// Degrees from a line of mines in which its layers may drive off at its end, the best first.
const WAYS_OFF: [f32; 7] = [0.0, 45.0, -45.0, 90.0, -90.0, 120.0, -120.0];

pub(super) struct Stop {
    pub at: Cell,
    /// The bridge that is laid from there.
    pub crossing: Option<Crossing>,
}

/// The platoon among `squads` that carriers would take aboard at a waypoint, and where its nearest squad is. Unless the
/// waypoint names one, it is the nearest that stands on the same bank.
pub fn waiting_at<'a>(
    setting: &Setting,
    squads: impl Iterator<Item = &'a Marcher>,
    waypoint: &Waypoint,
) -> Option<(FormationId, Point)> {
    let (map, at) = (&setting.map, waypoint.to.centre());
    let is_near = |squad: &Marcher| {
        squad.stands
            && squad.at.distance(at).0 <= setting.figures.transport.pick_up_range
            && (is_wet(map, at.cell()) || is_wet(map, squad.at.cell()) || same_bank(map, at, squad.at))
    };
    let waits = |squad: &&Marcher| {
        setting.rules[squad.kind].on_foot()
            && squad.aboard.is_none()
            && waypoint.passengers.map_or_else(|| is_near(squad), |named| named == squad.platoon)
    };
    let nearest = squads.filter(waits).min_by_key(|squad| (squad.at.distance(at).0 as u32, squad.id))?;
    Some((nearest.platoon, nearest.at))
}

/// None where there is no way to it.
pub(super) fn stop(
    setting: &Setting,
    nav: &NavMap,
    marchers: &Marchers,
    (from, mobility): (Cell, Mobility),
    waypoint: &Waypoint,
) -> Result<Option<Stop>, Refusal> {
    let (rules, to) = (&setting.rules, waypoint.to);
    let kinds = || marchers.units.iter().map(|unit| &rules[unit.kind]);
    let flies = kinds().any(|kind| kind.flies() && kind.seats > 0);
    let at = match waypoint.task {
        Task::Demolish => bridgehead(nav, from, bridge_meant(nav, to).unwrap_or(to), mobility),
        Task::LayBridge => {
            let span = kinds().map(|kind| kind.span).max().unwrap_or(0);
            if let Some(crossing) = Crossing::find(nav, from, to, span, mobility) {
                return Ok(Some(Stop { at: crossing.near_bank, crossing: Some(crossing) }));
            }
            Some(to)
        }
        Task::Rearm => {
            let suppliers =
                marchers.friends.iter().chain(&marchers.units).filter(|unit| rules[unit.kind].supply > 0);
            let reached =
                suppliers.filter_map(|unit| Some((unit, nav.goal_for(from, unit.at.cell(), mobility)?)));
            let nearest =
                reached.min_by_key(|(unit, _)| (!unit.stocked, unit.at.distance(to.centre()).0 as u32));
            Some(nearest.ok_or(Refusal::SupplyCutOff)?.1)
        }
        Task::PickUp => {
            let named =
                waypoint.passengers.and_then(|_| waiting_at(setting, marchers.friends.iter(), waypoint));
            let squad = named.map_or(to.centre(), |(_, at)| at);
            match meeting_place(nav, mobility, from.centre(), squad) {
                None if flies => return Err(Refusal::NoLandingZone(squad.cell())),
                place => Some(place.map_or(to, Point::cell)),
            }
        }
        _ if !waypoint.lands() || !kinds().any(|kind| kind.on_foot() || kind.seats > 0) => Some(to),
        _ if flies && marchers.riders().next().is_some() => {
            Some(landing_zone(nav, to).ok_or(Refusal::NoLandingZone(to))?)
        }
        _ => nav.nearest(to, TO_THE_BANK, |cell| nav.passable(cell, ON_FOOT)).or(Some(to)),
    };
    Ok(at.map(|at| Stop { at, crossing: None }))
}

/// Where so many minelayers drive on to from the end of their line, so that its last cells can be armed.
pub(super) fn way_off_mines(
    nav: &NavMap,
    from: Point,
    end: Point,
    layers: usize,
    mobility: Mobility,
) -> Option<Point> {
    let (line, wanted) = (from.bearing_to(end), layers + 1 + MINES_ARMED_BEHIND as usize);
    let furthest = |turn: f32| {
        let steps = (1..=wanted).map(|cells| end + line.turned(turn).direction() * cells as f32);
        steps
            .take_while(|step| nav.line_clear(end, *step, mobility) && same_bank(nav.map(), end, *step))
            .enumerate()
            .last()
    };
    let ways = WAYS_OFF.into_iter().filter_map(furthest);
    ways.min_by_key(|(cells, _)| std::cmp::Reverse(*cells)).map(|(_, point)| point)
}
