//! Enemies whom a side has reason to expect, and of whom it has no contact.

use serde::{Deserialize, Serialize};
use terrain::{Bearing, Cell, Metres, Terrain};

use super::ThreatSource;
use crate::odds::ENEMY_EYE;
use crate::{Identity, Setting, Tick};

/// The most positions that a side may have marked at one time.
pub const MAX_MARKS: usize = 64;
/// A post's view is judged along so many lines of each of these lengths.
const LINES: u8 = 8;
const LINE_LENGTHS: [Metres; 2] = [Metres(400.0), Metres(1200.0)];
/// The most cells along the side of a block that are tried for its post.
const MOST_TRIED: i32 = 4;
/// A post in cover is this many times as likely as one in the open with the same view.
const IN_COVER: f32 = 2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspicion {
    pub source: ThreatSource,
    pub at: Cell,
    /// 0 where each post is known to the cell.
    pub radius: Metres,
    /// Where he may be, less the places that have been seen to be empty.
    pub posts: Vec<Post>,
    /// The units to expect at each post, in parts of [`super::WHOLE_UNIT`].
    pub weight: u16,
    /// When the side last had word of him.
    pub since: Tick,
}

impl Suspicion {
    /// The enemy units that it stands for.
    pub fn units(&self) -> f32 {
        self.posts.len() as f32 * f32::from(self.weight) / f32::from(super::WHOLE_UNIT)
    }

    /// Whether it is a mark or a report, and covers the cell.
    pub fn can_be_unmarked_at(&self, setting: &Setting, cell: Cell) -> bool {
        matches!(self.source, ThreatSource::Marked | ThreatSource::Reported)
            && !self.posts.is_empty()
            && self.at.distance(cell).0 <= self.radius.0.max(setting.figures.danger.mark_radius)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub at: Cell,
    pub identity: Identity,
}

/// Where a defender would stand within `radius` of a cell: that cell, and the best for view and cover in each block
/// of a grid that is `across` blocks wide.
pub fn likely_posts(setting: &Setting, centre: Cell, radius: Metres, across: u8) -> Vec<Cell> {
    let (map, sight) = (&*setting.map, setting.sight());
    let reach = i32::from((radius.cells() as u16).min(map.width().max(map.height())));
    let side = (2 * reach + i32::from(across)) / i32::from(across);
    let ways: Vec<_> =
        (0..LINES).map(|line| Bearing(f32::from(line) * 360.0 / f32::from(LINES)).direction()).collect();
    let worth = |cell: &Cell| {
        let ends =
            ways.iter().flat_map(|way| LINE_LENGTHS.map(|length| cell.centre() + *way * length.cells()));
        let view =
            ends.filter(|end| sight.clear(*cell, ENEMY_EYE, map.clamp(*end).cell(), ENEMY_EYE)).count();
        (100.0 * view as f32 * (1.0 + (IN_COVER - 1.0) * map.figures(*cell).concealment)) as u32
    };
    let fits = |cell: &Cell| {
        cell.distance(centre) <= radius
            && map.figures(*cell).foot > 0.0
            && map.terrain(*cell) != Terrain::Ford
    };
    let steps = |first: i32| (first..first + side).step_by(((side + MOST_TRIED - 1) / MOST_TRIED) as usize);
    let corners = || (-reach..=reach).step_by(side as usize);
    let best = |(west, north): (i32, i32)| {
        let cells = steps(north)
            .flat_map(|south| steps(west).filter_map(move |east| map.offset(centre, east, south)));
        cells.filter(fits).max_by_key(worth)
    };
    let blocks = corners().flat_map(|north| corners().map(move |west| (west, north)));
    let mut posts: Vec<Cell> = blocks.filter_map(best).chain([centre]).collect();
    posts.sort_unstable();
    posts.dedup();
    posts
}
