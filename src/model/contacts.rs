//! The enemies that a side has sighted, and how much it knows of each.

use serde::{Deserialize, Serialize};
use terrain::{Bearing, Class, Point};

use crate::{Role, Rules, Tick, TypeId};

/// Seconds for which a contact is kept after it was last seen.
pub const REMEMBERED: u32 = 300;

/// A side's own number for an enemy that it has sighted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ContactId(pub u32);

/// An enemy, where it was last seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub id: ContactId,
    pub identity: Identity,
    pub at: Point,
    pub heading: Bearing,
    pub turret: Bearing,
    pub moving: bool,
    /// It has only just stopped, so it may well go on.
    #[serde(default)]
    pub pausing: bool,
    pub last_seen: Tick,
    pub in_sight: bool,
}

/// How much is known of what a contact is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Identity {
    Unknown,
    Classified(Silhouette),
    Identified(TypeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Silhouette {
    Infantry,
    Tank,
    Vehicle,
    Helicopter,
}

impl Silhouette {
    pub fn of(class: Class, role: Role) -> Silhouette {
        match (class, role) {
            (Class::Foot, _) => Silhouette::Infantry,
            (Class::Air, _) => Silhouette::Helicopter,
            (_, Role::Tank) => Silhouette::Tank,
            _ => Silhouette::Vehicle,
        }
    }
}

pub fn silhouette(rules: &Rules, identity: Identity) -> Option<Silhouette> {
    match identity {
        Identity::Unknown => None,
        Identity::Classified(shape) => Some(shape),
        Identity::Identified(kind) => Some(Silhouette::of(rules[kind].class, rules[kind].role)),
    }
}

/// The points that a contact is reckoned to be worth on the ground. A helicopter holds none.
pub fn ground_worth(rules: &Rules, identity: Identity) -> u32 {
    /// Before it has been identified.
    const GUESS: u32 = 30;
    match identity {
        _ if silhouette(rules, identity) == Some(Silhouette::Helicopter) => 0,
        Identity::Identified(kind) => rules[kind].cost.max(1),
        _ => GUESS,
    }
}
