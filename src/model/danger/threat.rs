//! Where a side believes the enemy's weapons to be.

use serde::{Deserialize, Serialize};
use terrain::{Cell, Map, Metres};

use super::Suspicion;
use crate::odds::{self, ENEMY_EYE};
use crate::{Contact, Identity, Setting, Silhouette, Tick, silhouette};

/// The weight of one unit that is certainly there.
pub const WHOLE_UNIT: u16 = 32;
/// An enemy on the move will not stay in his cell, so he is put at the best viewpoint of a square of this many.
const ROAMING_SQUARE: u16 = 12;
/// From there he looks from this high, which stands for all that he sees on his way through the square.
const ROAMING_EYE: Metres = Metres(4.0);
/// The height of an enemy who has not been identified, which errs on the tall side.
const UNKNOWN_EYE: Metres = Metres(3.0);
/// Once a moving enemy has been lost for so many seconds, he is also expected so far on, to either hand. The
/// weight at each place is that part of a unit.
const SPREADING: [(u32, Metres, u16); 2] = [(180, Metres(1000.0), 6), (60, Metres(500.0), 3)];
const SPREAD_DEGREES: f32 = 30.0;

/// Why a side believes that the enemy is somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ThreatSource {
    /// A contact.
    Sighted,
    /// A halted enemy whose contact has faded.
    Remembered,
    /// One who has fired, and was not seen.
    Located,
    /// The scenario's intelligence.
    Reported,
    /// By the side's own commander.
    Marked,
    /// An objective that he holds, or could have reached.
    Expected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Threat {
    pub at: Cell,
    pub moving: bool,
    pub identity: Identity,
    pub source: ThreatSource,
    /// The units to expect there, in parts of [`WHOLE_UNIT`].
    pub weight: u16,
}

impl Threat {
    pub fn units(&self) -> f32 {
        f32::from(self.weight) / f32::from(WHOLE_UNIT)
    }

    pub(super) fn eye(&self, setting: &Setting) -> Metres {
        let height = match self.identity {
            _ if self.moving => ROAMING_EYE,
            Identity::Identified(kind) => setting.rules[kind].height,
            Identity::Classified(Silhouette::Infantry) => ENEMY_EYE,
            _ => UNKNOWN_EYE,
        };
        match silhouette(&setting.rules, self.identity) {
            Some(Silhouette::Helicopter) => {
                Metres(odds::flying_height(setting.map.figures(self.at), true).0 + height.0)
            }
            _ => height,
        }
    }
}

/// Sorted, with those that are alike added together.
pub(super) fn all<'a>(
    setting: &Setting,
    now: Tick,
    contacts: impl Iterator<Item = &'a Contact>,
    suspicions: &[Suspicion],
) -> Vec<Threat> {
    let (map, mut threats) = (&*setting.map, Vec::new());
    for &Contact { at, moving, identity, heading, last_seen, .. } in contacts {
        let mut add = |point, weight| {
            let cell = map.clamp(point).cell();
            let at = if moving { viewpoint(map, cell) } else { cell };
            threats.push(Threat { at, moving, identity, source: ThreatSource::Sighted, weight });
        };
        match SPREADING.iter().find(|(after, ..)| moving && now.since(last_seen) >= *after) {
            None => add(at, WHOLE_UNIT),
            Some((_, far, part)) => {
                let ahead = |turn: f32| at + heading.turned(turn).direction() * far.cells();
                for point in [at, ahead(-SPREAD_DEGREES), ahead(SPREAD_DEGREES)] {
                    add(point, WHOLE_UNIT / part);
                }
            }
        }
    }
    for &Suspicion { source, weight, ref posts, .. } in suspicions.iter().filter(|it| it.weight > 0) {
        let threat = |post: &super::Post| Threat {
            at: post.at,
            moving: false,
            identity: post.identity,
            source,
            weight,
        };
        threats.extend(posts.iter().map(threat));
    }
    threats.sort_unstable();
    threats.dedup_by(|next, kept| {
        let alike = Threat { weight: kept.weight, ..*next } == *kept;
        kept.weight = kept.weight.saturating_add(if alike { next.weight } else { 0 });
        alike
    });
    threats
}

/// The highest open ground among a few cells near the middle of the square that holds `cell`.
fn viewpoint(map: &Map, cell: Cell) -> Cell {
    const QUARTER: u16 = ROAMING_SQUARE / 4;
    let along =
        |at: u16, quarters: u16, side: u16| (at - at % ROAMING_SQUARE + quarters * QUARTER).min(side - 1);
    let cells = [(1, 1), (3, 1), (1, 3), (3, 3), (2, 2)]
        .map(|(east, south)| Cell::new(along(cell.x, east, map.width()), along(cell.y, south, map.height())));
    let rank = |cell: &Cell| (map.figures(*cell).height.0 == 0.0, map.decimetres()[map.index(*cell)]);
    cells.into_iter().max_by_key(rank).unwrap_or(cell)
}
