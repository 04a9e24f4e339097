//! Where a side believes the enemy's weapons to be.

use serde::{Deserialize, Serialize};
use terrain::{Cell, Map, Metres};

use super::Suspicion;
use crate::odds::{self, ENEMY_EYE};
use crate::{Contact, Identity, Setting, Silhouette, Tick, silhouette};

/// The weight of one unit that is certainly there.
pub const WHOLE_UNIT: u16 = 32;
/// An enemy on the move will not stay in his cell, so he is put at the best viewpoint of a square of this many. He
/// looks from above that, which stands for all that he sees on his way through the square.
const ROAMING: (u16, Metres) = (20, Metres(4.0));
/// The same once he has been lost for so many seconds. He then counts for half.
const LOST: (u16, Metres) = (40, Metres(8.0));
const LOST_AFTER: u32 = 60;
/// Nobody on the move is a danger from further off.
pub(super) const ROAMING_REACH: Metres = Metres(3000.0);
/// The height of an enemy who has not been identified, which errs on the tall side.
const UNKNOWN_EYE: Metres = Metres(3.0);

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

/// How nearly a threat is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// To the cell.
    Halted,
    /// He is passing through a square round it.
    Moving,
    /// He was, and by now may be anywhere in a larger one.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Threat {
    pub at: Cell,
    pub stance: Stance,
    pub identity: Identity,
    pub source: ThreatSource,
    /// The units to expect there, in parts of [`WHOLE_UNIT`].
    pub weight: u16,
}

impl Threat {
    pub fn units(&self) -> f32 {
        f32::from(self.weight) / f32::from(WHOLE_UNIT)
    }

    pub fn is_halted(&self) -> bool {
        self.stance == Stance::Halted
    }

    pub(super) fn eye(&self, setting: &Setting) -> Metres {
        let height = match self.identity {
            _ if self.stance == Stance::Moving => ROAMING.1,
            _ if self.stance == Stance::Lost => LOST.1,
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
    for &Contact { at, moving, pausing, identity, last_seen, .. } in contacts {
        let cell = map.clamp(at).cell();
        let (at, stance, weight) = match moving || pausing {
            false => (cell, Stance::Halted, WHOLE_UNIT),
            true if now.since(last_seen) < LOST_AFTER => {
                (viewpoint(map, cell, ROAMING.0), Stance::Moving, WHOLE_UNIT)
            }
            true => (viewpoint(map, cell, LOST.0), Stance::Lost, WHOLE_UNIT / 2),
        };
        threats.push(Threat { at, stance, identity, source: ThreatSource::Sighted, weight });
    }
    for &Suspicion { source, weight, ref posts, .. } in suspicions.iter().filter(|it| it.weight > 0) {
        let threat = |post: &super::Post| Threat {
            at: post.at,
            stance: Stance::Halted,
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
fn viewpoint(map: &Map, cell: Cell, square: u16) -> Cell {
    let along = |at: u16, quarters: u16, side: u16| (at - at % square + quarters * square / 4).min(side - 1);
    let cells = [(1, 1), (3, 1), (1, 3), (3, 3), (2, 2)]
        .map(|(east, south)| Cell::new(along(cell.x, east, map.width()), along(cell.y, south, map.height())));
    let rank = |cell: &Cell| (map.figures(*cell).height.0 == 0.0, map.decimetres()[map.index(*cell)]);
    cells.into_iter().max_by_key(rank).unwrap_or(cell)
}
