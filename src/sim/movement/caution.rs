//! What a march on a covered route makes of the danger ahead: how wide it may spread, and when to think again.

use model::{DangerField, FireDiscipline, Party, Task};
use nav::PathMode;
use serde::{Deserialize, Serialize};
use terrain::Point;

use super::march::{March, MarchPhase};
use super::planning;
use crate::context::Forces;

/// Seconds between looks at the rest of the way, and the least from a plan to the next for a new threat.
const LOOK_EVERY: u32 = 30;
const RETHINK_AFTER: u32 = 10;
/// Seconds that an attack which is under way may lose for a safer route.
const MAY_LOSE: f32 = 60.0;
/// The most cells to either side that are looked over for room.
const WIDEST: u8 = 8;
/// The room shrinks by a cell for every so many along, so that the wings are in before the ground narrows.
const TAPER: usize = 2;
/// A wing may be in this many times the route's own danger, and in any that is below the second figure.
const AS_SAFE: (f32, f32) = (1.5, 1e-4);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Caution {
    /// The losses that the rest of the way held when it was last accepted.
    feared: f32,
    /// For each cell along the route: the cells to its left and right that are as safe as it is.
    room: Vec<[u8; 2]>,
    /// The search under way is only for a safer route, so the old one stands unless that is found.
    pub rethinking: bool,
}

impl Caution {
    /// Cells to the left and to the right.
    pub fn room_at(&self, along: f32) -> [f32; 2] {
        self.room.get(along as usize).map_or([f32::INFINITY; 2], |room| room.map(cells))
    }
}

fn cells(room: u8) -> f32 {
    if room < WIDEST { room.into() } else { f32::INFINITY }
}

fn is_covered(march: &March) -> bool {
    march.waypoints.iter().take(march.route.legs.len()).any(|waypoint| waypoint.path == PathMode::Covered)
}

/// Each covered leg that is left, as the cells along the route at which it begins and ends.
fn covered_legs(march: &March) -> impl Iterator<Item = (f32, f32)> {
    let ends = || march.route.legs.iter().map(|(_, end)| *end);
    let legs = [0.0].into_iter().chain(ends()).zip(ends()).zip(&march.waypoints);
    legs.filter(|(_, waypoint)| waypoint.path == PathMode::Covered).map(|(ends, _)| ends)
}

/// The losses to expect on what is left of its covered legs.
fn losses_ahead(forces: &Forces, march: &March, party: &Party, field: &DangerField) -> f32 {
    let nav = forces.knowledge[march.side].obstacles.nav();
    let stretches = covered_legs(march)
        .flat_map(|(from, to)| march.route.line.stretches(from.max(march.route.point), to));
    stretches.map(|(from, to, _)| field.along(nav, &[from, to], &party.movers, |_| true)).sum()
}

/// Takes the route as it now is: notes its danger, and finds the room along it.
pub fn accept(forces: &Forces, march: &mut March) {
    march.route.caution = Caution::default();
    let Some(party) = planning::party(forces, march).filter(|_| is_covered(march)) else { return };
    let field = forces.danger(march.side).field(party.lead);
    march.route.caution.feared = losses_ahead(forces, march, &party, &field);
    march.route.caution.room = room(march, &party, &field);
}

/// Says whether news has made the rest of the way much worse, so that a safer one should be looked for.
pub fn review(forces: &Forces, march: &mut March) -> bool {
    let (now, figures) = (forces.now(), &forces.index().figures().danger);
    let waited = now.since(march.route.planned_at);
    let alarm = forces.knowledge[march.side].new_threat.filter(|tick| *tick >= march.route.planned_at);
    let alarmed = alarm.is_some_and(|tick| now == (tick + 1).max(march.route.planned_at + RETHINK_AFTER));
    let due = alarmed || now.0.is_multiple_of(LOOK_EVERY) && waited >= RETHINK_AFTER;
    if !due || march.phase != MarchPhase::Marching || march.layout.closing || !is_covered(march) {
        return false;
    }
    let Some(party) = planning::party(forces, march) else { return false };
    let field = forces.danger(march.side).field(party.lead);
    let (losses, feared) = (losses_ahead(forces, march, &party, &field), march.route.caution.feared);
    march.route.caution.room = room(march, &party, &field);
    march.route.caution.feared = feared.min(losses);
    losses > feared * figures.much_worse + figures.worth_rethinking && !is_committed(forces, march)
}

/// Whether it is on the last stretch of an assault, where turning back would cost more than going on.
pub fn is_committed(forces: &Forces, march: &March) -> bool {
    let last_stretch = terrain::Metres(forces.index().figures().danger.last_stretch).cells();
    let mut legs = march.route.legs.iter().zip(&march.waypoints);
    let assault = legs.find(|(_, waypoint)| waypoint.task == Task::Assault);
    let at = march.route.line.at(march.route.point).0;
    assault.is_some_and(|((_, end), _)| (march.route.line.at(*end).0 - at).length() <= last_stretch)
}

/// Whether a plan that takes so many seconds would spoil an attack that is under way: an assault, or a march that has
/// a time to keep.
pub fn comes_too_late(forces: &Forces, march: &March, seconds: &[f32]) -> bool {
    let (now, before) = (forces.now(), march.seconds_ahead(forces.now()));
    let is_timed = |leg: usize| {
        march.waypoints[leg].arrive.is_some() || leg == 0 && march.waypoints[0].task == Task::Assault
    };
    (0..seconds.len().min(before.len())).filter(|leg| is_timed(*leg)).any(|leg| {
        let [was, will_be] = [&before[..=leg], &seconds[..=leg]].map(|legs| legs.iter().sum::<f32>());
        will_be > was.max(march.waypoints[leg].arrive.map_or(0.0, |time| time.since(now) as f32)) + MAY_LOSE
    })
}

/// Whether the legs of a new plan are enough safer than the rest of its route to change to them.
pub fn is_worth_taking<'a>(forces: &Forces, march: &March, legs: impl Iterator<Item = &'a [Point]>) -> bool {
    let Some(party) = planning::party(forces, march) else { return false };
    let (nav, field) =
        (forces.knowledge[march.side].obstacles.nav(), forces.danger(march.side).field(party.lead));
    let covered = legs.zip(&march.waypoints).filter(|(_, waypoint)| waypoint.path == PathMode::Covered);
    let losses: f32 = covered.map(|(points, _)| field.along(nav, points, &party.movers, |_| true)).sum();
    losses * forces.index().figures().danger.much_worse < losses_ahead(forces, march, &party, &field)
}

/// The threat that is the worst danger to the rest of its route, for saying why it turns off.
pub fn worst_threat(forces: &Forces, march: &March) -> Option<model::Threat> {
    let field = forces.danger(march.side).field(planning::party(forces, march)?.lead);
    let cells = (march.route.point as usize..march.route.line.length() as usize)
        .map(|along| march.route.line.at(along as f32).0);
    let worst = cells.max_by(|a, b| field.at(*a).total_cmp(&field.at(*b)))?;
    field.overlooking(worst.cell()).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(threat, _)| *threat)
}

/// Says whether a place is as safe to halt on as the `goal` is. Any will do for a march that has come to fight.
pub fn as_safe_as(forces: &Forces, march: &March, goal: Point) -> impl Fn(Point) -> bool + use<> {
    let waypoint = &march.waypoints[0];
    let fights = match waypoint.task {
        Task::Assault | Task::Defend | Task::Position => true,
        Task::Advance | Task::Bound => {
            march.units().any(|unit| forces.procedures(unit).fire != FireDiscipline::Hold)
        }
        _ => false,
    };
    let hides = waypoint.path == PathMode::Covered && !fights;
    let party = planning::party(forces, march).filter(|_| hides);
    let field = party.map(|party| forces.danger(march.side).field(party.lead));
    move |place| field.as_ref().is_none_or(|field| field.at(place) <= most_beside(field, goal))
}

/// The most danger that a unit accepts beside a point of its route.
fn most_beside(field: &DangerField, point: Point) -> f32 {
    field.at(point) * AS_SAFE.0 + AS_SAFE.1
}

fn room(march: &March, party: &Party, field: &DangerField) -> Vec<[u8; 2]> {
    let line = &march.route.line;
    // As far as it can get before the next look, and then as far as it looks ahead for narrows.
    let speed = party.movers.iter().map(|mover| mover.road_speed).fold(f32::MAX, f32::min);
    let ahead =
        terrain::Metres(speed * (LOOK_EVERY + RETHINK_AFTER) as f32).cells() + 3.0 * f32::from(WIDEST);
    let last = line.length().min(march.route.point + ahead);
    let mut room = vec![[WIDEST; 2]; last as usize + 1];
    let behind = march.rear() - 1.0;
    for along in covered_legs(march).flat_map(|(from, to)| from.max(behind) as usize..=to.min(last) as usize)
    {
        let middle = line.at(along as f32).0;
        let most = most_beside(field, middle);
        // The further out a wing is, the wider it swings round a corner.
        let across = [2.0, 6.0].map(|out| line.across(along as f32, out));
        let is_safe = |hand: f32, out: u8| {
            field.at(middle + across[usize::from(out > 3)] * (hand * f32::from(out))) <= most
        };
        let clear = |hand: f32| (1..=WIDEST).take_while(|out| is_safe(hand, *out)).count() as u8;
        room[along] = [-1.0, 1.0].map(clear);
    }
    let tapered = |along: usize| {
        if (along as f32) < behind {
            return room[along];
        }
        let near =
            room.iter().enumerate().skip(along.saturating_sub(TAPER)).take(TAPER * usize::from(WIDEST + 1));
        near.fold([WIDEST; 2], |least, (other, room)| {
            let widening = (other.saturating_sub(along + TAPER) / TAPER) as u8;
            [0, 1].map(|hand| least[hand].min(room[hand] + widening))
        })
    };
    (0..room.len()).map(tapered).collect()
}
