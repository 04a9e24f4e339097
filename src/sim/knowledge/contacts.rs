//! Contacts: what a side makes of the enemies that it has sighted, and how they age.

use bevy_ecs::prelude::*;
use model::{
    Contact, ContactId, Event, Identity, REMEMBERED, SideId, Silhouette, Tick, UnitId, Viewer, closed_by,
    silhouette,
};
use nav::Mark;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point};

use super::sensors::{Sensors, SensorsParam, Watchers, WatchersParam};
use super::{Knowledge, sees, witness};
use crate::knowledge::Intelligence;
use crate::log::EventLog;
use crate::unit::{Body, Column, Eyes};

/// A contact seen again after this long is reported again.
const NEWS_AFTER: u32 = 60;
/// Seconds after which an enemy who has halted is taken to be staying.
const SETTLES_IN: u32 = 45;
/// A new contact this far from every other is a new threat, and not more of an old one.
const APART: Metres = Metres(600.0);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Track {
    pub contact: Contact,
    /// The unit that last saw it.
    pub watcher: UnitId,
    /// The cell that it closes in the side's obstacle map.
    pub closes: Option<Cell>,
    /// When it was last seen on the move.
    moved: Option<Tick>,
}

impl Track {
    /// Takes in how the enemy is moving now.
    fn watch(&mut self, body: &Body, now: Tick) {
        self.moved = if body.is_moving() { Some(now) } else { self.moved };
        let pausing = !body.is_moving() && self.moved.is_some_and(|moved| now.since(moved) < SETTLES_IN);
        let Body { at, heading, turret, .. } = *body;
        self.contact = Contact {
            at,
            heading,
            turret,
            moving: body.is_moving(),
            pausing,
            last_seen: now,
            ..self.contact
        };
    }
}

#[derive(Clone, Copy)]
pub enum Clarity {
    Unknown,
    Classified,
    Identified,
}

/// Records that `watcher` has just seen `enemy`.
pub fn note(
    sensors: &Sensors,
    knowledge: &mut Knowledge,
    log: &mut EventLog,
    watcher: UnitId,
    (enemy, body): (UnitId, &Body),
    clarity: Clarity,
) {
    let (index, now) = (sensors.index, sensors.now);
    let (info, kind) = (index.info(watcher), index.kind(enemy));
    let before = knowledge.tracks.get(&enemy).copied();
    let identity = match (before.map(|track| track.contact.identity), clarity) {
        (Some(Identity::Identified(_)), _) | (_, Clarity::Identified) => {
            Identity::Identified(index.info(enemy).kind)
        }
        (Some(Identity::Classified(_)), _) | (_, Clarity::Classified) => {
            Identity::Classified(Silhouette::of(kind.class, kind.role))
        }
        _ => Identity::Unknown,
    };
    knowledge.contacts_numbered = knowledge.contacts_numbered.wrapping_add(u32::from(before.is_none()));
    let contact = Contact {
        id: before.map_or(ContactId(knowledge.contacts_numbered), |track| track.contact.id),
        identity,
        at: body.at,
        heading: body.heading,
        turret: body.turret,
        moving: false,
        pausing: false,
        last_seen: now,
        in_sight: true,
    };
    let (closes, moved) = before.map_or((None, None), |track| (track.closes, track.moved));
    let mut track = Track { contact, watcher, closes, moved };
    track.watch(body, now);
    knowledge.tracks.insert(enemy, track);
    if before.is_none_or(|track| now.since(track.contact.last_seen) >= NEWS_AFTER) {
        let event = |unit| Event::Sighted { side: info.side, by: info.platoon, at: body.at, identity, unit };
        log.tell(info.side, event(None));
        log.record(event(Some(enemy)));
    }
}

/// Moves each contact with its unit for just as long as someone sees it, and ages the rest.
pub fn follow_contacts(
    sensors: SensorsParam,
    units: WatchersParam,
    eyes: Query<&Eyes>,
    log: Res<EventLog>,
    mut knowledge: ResMut<Intelligence>,
) {
    let sensors = sensors.fetch();
    let (units, eyes) = (units.fetch(sensors.index), Column::of(eyes, sensors.index));
    for side in SideId::BOTH {
        let knowledge = &mut knowledge[side];
        let tracks: Vec<(UnitId, Track)> = knowledge.tracks.iter().map(|(id, track)| (*id, *track)).collect();
        let mut faded = Vec::new();
        for (enemy, track) in tracks {
            if track.contact.in_sight {
                follow(&sensors, &units, &eyes[track.watcher], knowledge, enemy, track);
            } else if track.contact.pausing && sensors.now.since(track.contact.last_seen) >= SETTLES_IN {
                // He was halted when he was lost, so he has probably gone to ground there.
                knowledge.tracks.entry(enemy).and_modify(|track| track.contact.pausing = false);
            } else if is_spent(&sensors, side, &track.contact) {
                forget(knowledge, enemy);
                let is_old = sensors.now.since(track.contact.last_seen) >= REMEMBERED;
                faded.extend(Some(track.contact).filter(|contact| is_old && !contact.moving));
            }
        }
        if !faded.is_empty() {
            knowledge.suspicions.remember(&mut faded);
        }
        if has_new_threat(knowledge, log.events(Viewer::Side(side))) {
            knowledge.new_threat = Some(sensors.now);
        }
    }
}

fn follow(
    sensors: &Sensors,
    units: &Watchers,
    eyes: &Eyes,
    knowledge: &mut Knowledge,
    enemy: UnitId,
    mut track: Track,
) {
    let (body, watcher) = (&units.bodies[enemy], units.get(track.watcher));
    let watched = watcher.body.is_active() && body.is_active() && eyes.seen.contains(&enemy);
    // Between looks, only a step into another cell can take it out of sight.
    let in_sight =
        watched && (body.at.cell() == track.contact.at.cell() || sees(sensors, watcher, enemy, body));
    track.contact.in_sight = in_sight;
    if in_sight {
        track.watch(body, sensors.now);
    }
    let closed_before =
        std::mem::replace(&mut track.closes, closed_by(sensors.index.rules(), &track.contact));
    knowledge.tracks.insert(enemy, track);
    if closed_before != track.closes {
        reopen(knowledge, closed_before);
        if let Some(cell) = track.closes {
            knowledge.obstacles.nav_mut().set_mark(cell, Mark::Enemy, true);
            knowledge.closed.push(cell);
        }
    }
}

/// A lost contact goes when it is old, or when its place is seen to be empty.
fn is_spent(sensors: &Sensors, side: SideId, contact: &Contact) -> bool {
    let age = sensors.now.since(contact.last_seen);
    if age >= REMEMBERED || age == 0 || !age.is_multiple_of(15) {
        return age >= REMEMBERED;
    }
    let bare = sensors.index.map().figures(contact.at.cell()).concealment < 0.2;
    let large = silhouette(sensors.index.rules(), contact.identity)
        .is_some_and(|shape| shape != Silhouette::Infantry);
    let range = Metres(if bare && large && age >= NEWS_AFTER { 1000.0 } else { 100.0 });
    witness(sensors, side, contact.at, Metres(0.5), range, false).is_some()
}

pub fn forget(knowledge: &mut Knowledge, enemy: UnitId) {
    let closed = knowledge.tracks.remove(&enemy).and_then(|track| track.closes);
    reopen(knowledge, closed);
}

fn reopen(knowledge: &mut Knowledge, cell: Option<Cell>) {
    if let Some(cell) = cell.filter(|cell| knowledge.tracks.values().all(|track| track.closes != Some(*cell)))
    {
        knowledge.obstacles.nav_mut().set_mark(cell, Mark::Enemy, false);
    }
}

fn has_new_threat(knowledge: &Knowledge, events: &[Event]) -> bool {
    let sighted = || {
        events.iter().filter_map(|event| if let Event::Sighted { at, .. } = event { Some(*at) } else { None })
    };
    let is_alone = |at: &Point| {
        knowledge.contacts_near(*at, APART).count()
            <= sighted().filter(|other| other.distance(*at) <= APART).count()
    };
    sighted().any(|at| is_alone(&at))
}
