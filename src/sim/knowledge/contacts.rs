//! Contacts: what a side makes of the enemies that it has sighted, and how they age.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Knowledge, sees, witness};
use crate::nav::{Mark, Threat};
use crate::scenario::{Rules, SideId, Targets, Tick, UnitId, WeaponKind};
use crate::sim::field::Field;
use crate::sim::{Contact, ContactId, Event, Identity, Silhouette, Viewer};
use crate::terrain::{Cell, Metres};

/// Seconds for which a last known position is kept.
const REMEMBERED: u32 = 300;
/// A contact seen again after this long is reported again.
const NEWS_AFTER: u32 = 60;
/// Seconds between updates of the threat map, unless a new contact brings one forward.
const THREATS_EVERY: u32 = 30;
/// Contacts within a square of this many cells count as one threat.
const THREAT_BLOCK: u16 = 10;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Track {
    pub contact: Contact,
    /// The unit that last saw it.
    pub watcher: UnitId,
    /// The cell that it closes in the side's obstacle map.
    pub closes: Option<Cell>,
}

#[derive(Clone, Copy)]
pub enum Clarity {
    Unknown,
    Classified,
    Identified,
}

/// Records that `watcher` has just seen `enemy`.
pub fn note(field: &mut Field, watcher: UnitId, enemy: UnitId, clarity: Clarity) {
    let (stage, now) = (field.stage(), field.now());
    let (tag, kind, body) = (stage.tag(watcher), stage.kind(enemy), field.units.body(enemy));
    let knowledge = &mut field.knowledge[tag.side];
    let before = knowledge.tracks.get(&enemy).copied();
    let identity = match (before.map(|track| track.contact.identity), clarity) {
        (Some(Identity::Identified(_)), _) | (_, Clarity::Identified) => {
            Identity::Identified(stage.tag(enemy).kind)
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
        moving: body.is_moving(),
        last_seen: now,
        in_sight: true,
    };
    knowledge.tracks.insert(enemy, Track { contact, watcher, closes: before.and_then(|track| track.closes) });
    if before.is_none_or(|track| now.since(track.contact.last_seen) >= NEWS_AFTER) {
        let event = |unit| Event::Sighted { side: tag.side, by: tag.platoon, at: body.at, identity, unit };
        field.log.tell(tag.side, event(None));
        field.log.record(event(Some(enemy)));
    }
}

/// Moves each contact with its unit for just as long as someone sees it, and ages the rest.
pub fn follow_contacts(mut field: Field) {
    for side in SideId::BOTH {
        let tracks: Vec<(UnitId, Track)> =
            field.knowledge[side].tracks.iter().map(|(id, track)| (*id, *track)).collect();
        for (enemy, track) in tracks {
            if track.contact.in_sight {
                follow(&mut field, side, enemy, track);
            } else if is_spent(&field, side, &track.contact) {
                forget(&mut field.knowledge[side], enemy);
            }
        }
        update_threats(&mut field, side);
    }
}

fn follow(field: &mut Field, side: SideId, enemy: UnitId, mut track: Track) {
    let body = field.units.body(enemy);
    let watcher = field.units.get(track.watcher);
    let watched = watcher.body.is_active() && body.is_active() && watcher.eyes.seen.contains(&enemy);
    // Between looks, only a step into another cell can take it out of sight.
    let in_sight =
        watched && (body.at.cell() == track.contact.at.cell() || sees(field, track.watcher, enemy));
    track.contact.in_sight = in_sight;
    if in_sight {
        let contact = &mut track.contact;
        (contact.at, contact.heading, contact.turret) = (body.at, body.heading, body.turret);
        (contact.moving, contact.last_seen) = (body.is_moving(), field.now());
    }
    let closed_before =
        std::mem::replace(&mut track.closes, closed_by(field.stage().rules(), &track.contact));
    let knowledge = &mut field.knowledge[side];
    knowledge.tracks.insert(enemy, track);
    if closed_before != track.closes {
        reopen(knowledge, closed_before);
        if let Some(cell) = track.closes {
            knowledge.chart.nav_mut().set_mark(cell, Mark::Enemy, true);
            knowledge.closed.push(cell);
        }
    }
}

/// An enemy standing on the ground closes its own cell.
pub fn closed_by(rules: &Rules, contact: &Contact) -> Option<Cell> {
    let flies = silhouette(rules, contact.identity) == Some(Silhouette::Helicopter);
    (!contact.moving && !flies).then(|| contact.at.cell())
}

/// A lost contact goes when it is old, or when its place is seen to be empty.
fn is_spent(field: &Field, side: SideId, contact: &Contact) -> bool {
    let age = field.now().since(contact.last_seen);
    if age >= REMEMBERED || age == 0 || !age.is_multiple_of(15) {
        return age >= REMEMBERED;
    }
    let bare = field.stage().map().figures(contact.at.cell()).concealment < 0.2;
    let large = silhouette(field.stage().rules(), contact.identity)
        .is_some_and(|shape| shape != Silhouette::Infantry);
    let range = Metres(if bare && large && age >= NEWS_AFTER { 1000.0 } else { 100.0 });
    witness(field, side, contact.at, Metres(0.5), range, false).is_some()
}

fn silhouette(rules: &Rules, identity: Identity) -> Option<Silhouette> {
    match identity {
        Identity::Unknown => None,
        Identity::Classified(shape) => Some(shape),
        Identity::Identified(kind) => Some(Silhouette::of(rules[kind].class, rules[kind].role)),
    }
}

pub fn forget(knowledge: &mut Knowledge, enemy: UnitId) {
    let closed = knowledge.tracks.remove(&enemy).and_then(|track| track.closes);
    reopen(knowledge, closed);
}

fn reopen(knowledge: &mut Knowledge, cell: Option<Cell>) {
    if let Some(cell) = cell.filter(|cell| knowledge.tracks.values().all(|track| track.closes != Some(*cell)))
    {
        knowledge.chart.nav_mut().set_mark(cell, Mark::Enemy, false);
    }
}

fn update_threats(field: &mut Field, side: SideId) {
    let (now, rules) = (field.now(), field.stage().rules());
    let knowledge = &mut field.knowledge[side];
    let is_new = |at: Cell| knowledge.threats.iter().all(|threat| threat.at.distance(at) > Metres(600.0));
    let mut sighted = field.log.events(Viewer::Side(side)).iter();
    let fresh = sighted.any(|event| matches!(event, Event::Sighted { at, .. } if is_new(at.cell())));
    if !fresh && !now.0.is_multiple_of(THREATS_EVERY) {
        return;
    }
    let threats = threats(rules, knowledge.tracks.values().map(|track| &track.contact), now);
    if fresh {
        knowledge.new_threat = Some(now);
    }
    if threats != knowledge.threats {
        knowledge.chart.nav_mut().set_threats(threats.clone());
        knowledge.threats = threats;
    }
}

/// The contacts as covered routes see them: the worst in each block of the map stands for the rest.
pub fn threats<'a>(rules: &Rules, contacts: impl Iterator<Item = &'a Contact>, now: Tick) -> Vec<Threat> {
    let mut blocks: BTreeMap<(u16, u16), (Threat, ContactId)> = BTreeMap::new();
    for contact in contacts {
        let at = contact.at.cell();
        let faded = (now.since(contact.last_seen) * 8 / REMEMBERED).min(7) as u8;
        let threat = Threat { at, reach: reach(rules, contact.identity), weight: 8 - faded };
        let rank = |(threat, id): (Threat, ContactId)| {
            (threat.reach.0 as u32 * u32::from(threat.weight), std::cmp::Reverse(id))
        };
        let worst = blocks.entry((at.y / THREAT_BLOCK, at.x / THREAT_BLOCK)).or_insert((threat, contact.id));
        if rank((threat, contact.id)) > rank(*worst) {
            *worst = (threat, contact.id);
        }
    }
    blocks.into_values().map(|(threat, _)| threat).filter(|threat| threat.reach.0 > 0.0).collect()
}

/// How far a contact can shoot, or is feared to.
fn reach(rules: &Rules, identity: Identity) -> Metres {
    Metres(match identity {
        Identity::Identified(kind) => rules
            .weapons_of(&rules[kind])
            .filter(|weapon| weapon.kind != WeaponKind::Indirect && weapon.targets != Targets::Air)
            .fold(0.0, |most, weapon| weapon.range.0.clamp(most, most.max(3000.0))),
        Identity::Classified(Silhouette::Infantry) => 900.0,
        _ => 2500.0,
    })
}
