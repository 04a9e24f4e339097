//! Stable ids, and battle time.
//!
//! Each side numbers its own units, formations, batteries and secret objectives, so no id counts the enemy's.

use std::fmt;
use std::ops::{Add, Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// These are serialised under their names, by which the ids in a stored file are found and checked.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u16);

        impl $name {
            /// The name under which it is serialised.
            pub const SERDE_NAME: &str = stringify!($name);
        }
    )*};
}

ids! {
    /// A side's units are numbered through its formations, in order.
    UnitId
    FormationId
    /// An off-map battery or a flight of aircraft.
    SupportId
    /// A place in the rules' list.
    TypeId
    WeaponId
    /// See [`Setting::objectives_by_id`](crate::Setting::objectives_by_id).
    ObjectiveId
}

/// The id of a part of one side's force: the side in the top bit, and below that its number in that side.
pub trait ForceId: Copy {
    fn new(side: SideId, number: usize) -> Self;
    fn side(self) -> SideId;
    fn number(self) -> usize;
}

/// The highest number that a side can give.
pub const MAX_NUMBER: usize = (1 << 15) - 1;

macro_rules! force_ids {
    ($($name:ident)*) => {$(
        impl ForceId for $name {
            #[inline]
            fn new(side: SideId, number: usize) -> $name {
                $name((side as u16) << 15 | number as u16)
            }

            #[inline]
            fn side(self) -> SideId {
                if self.0 >> 15 == 0 { SideId::First } else { SideId::Second }
            }

            #[inline]
            fn number(self) -> usize {
                usize::from(self.0) & MAX_NUMBER
            }
        }
    )*};
}

force_ids!(UnitId FormationId SupportId);

impl ObjectiveId {
    /// Of those that both sides know, or of one side's secret ones.
    pub fn new(known_to: Option<SideId>, number: usize) -> ObjectiveId {
        ObjectiveId(known_to.map_or(0, |side| side as u16 + 1) << 14 | number as u16)
    }
}

/// The first or the second side. A battle has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SideId {
    First,
    Second,
}

impl SideId {
    pub const BOTH: [SideId; 2] = [SideId::First, SideId::Second];

    pub fn enemy(self) -> SideId {
        match self {
            SideId::First => SideId::Second,
            SideId::Second => SideId::First,
        }
    }
}

impl<T> Index<SideId> for [T; 2] {
    type Output = T;
    #[inline]
    fn index(&self, side: SideId) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<SideId> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, side: SideId) -> &mut T {
        &mut self[side as usize]
    }
}

/// A moment of the battle. One tick is one second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tick(pub u32);

impl Tick {
    /// Seconds since `earlier`; 0 if that is still to come.
    #[inline]
    pub fn since(self, earlier: Tick) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

impl Add<u32> for Tick {
    type Output = Tick;
    #[inline]
    fn add(self, seconds: u32) -> Tick {
        Tick(self.0.saturating_add(seconds))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{:02}", self.0 / 60, self.0 % 60)
    }
}

/// Whether two ids name the same thing. Letter case and surrounding blanks do not count.
pub fn same_id(a: &str, b: &str) -> bool {
    id_key(a) == id_key(b)
}

pub fn id_key(id: &str) -> String {
    id.trim().to_lowercase()
}
