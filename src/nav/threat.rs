//! The ground that known enemies can see and reach with fire.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use terrain::{Cell, Map, Metres};

use super::{Footprint, NavGrid, Threat};
use crate::cores;

/// Enemies in one square of this many cells a side see much the same ground, and count as one post.
const POST_SIDE: u16 = 8;
const FRESH: u8 = 8;
const EYE: Metres = Metres(2.5);
/// The height of a target on the ground, and of a helicopter that hugs it.
const TARGETS: [Metres; 2] = [Metres(2.0), Metres(20.0)];
/// The share of its point-blank threat that a post keeps at the limit of its reach.
const AT_FULL_RANGE: f32 = 0.25;
/// The fields of fire that are kept for use again take no more than this.
const MOST_KEPT_BYTES: usize = 24 << 20;

/// Where the enemy stands and how many cells he reaches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ThreatSource {
    at: Cell,
    reach: u16,
}

#[derive(Default)]
pub(super) struct Threats {
    /// Each with its weight.
    posts: Vec<(ThreatSource, u8)>,
    /// A level from 0 to 255 for each cell: on the ground, and aloft.
    fields: [OnceLock<Vec<u8>>; 2],
}

impl Threats {
    pub fn new(map: &Map, mut threats: Vec<Threat>) -> Threats {
        let square = |threat: &Threat| (threat.at.y / POST_SIDE, threat.at.x / POST_SIDE);
        let reach = |threat: &Threat| (threat.reach.cells() as u16).min(map.width() + map.height());
        threats.retain(|threat| map.contains(threat.at) && threat.weight > 0 && reach(threat) > 0);
        threats.sort_unstable_by_key(|threat| (square(threat), threat.weight, reach(threat), threat.at));
        let post = |group: &[Threat]| {
            let freshest = group[group.len() - 1];
            let reach = group.iter().map(reach).max().unwrap_or(0);
            (ThreatSource { at: freshest.at, reach }, freshest.weight.min(FRESH))
        };
        let posts = threats.chunk_by(|a, b| square(a) == square(b)).map(post).collect();
        Threats { posts, fields: Default::default() }
    }

    pub fn same_as(&self, other: &Threats) -> bool {
        self.posts == other.posts
    }

    /// The fewest threats that give the same.
    pub fn list(&self) -> Vec<Threat> {
        let threat = |&(ThreatSource { at, reach }, weight): &(ThreatSource, u8)| Threat {
            at,
            reach: Metres::from_cells(f32::from(reach) + 0.5),
            weight,
        };
        self.posts.iter().map(threat).collect()
    }

    /// Empty when no enemy is known.
    pub fn field(&self, grid: &NavGrid, aloft: bool) -> &[u8] {
        if self.posts.is_empty() {
            return &[];
        }
        self.fields[usize::from(aloft)].get_or_init(|| {
            grid.fields_of_fire.prepare(grid, &self.posts, aloft);
            let mut field = vec![0; grid.map().cell_count()];
            for (post, weight) in &self.posts {
                // Threats add as chances do: each takes its share of the safety that is left.
                grid.fields_of_fire.of(grid, *post, aloft).add_to(&mut field, |sum, level| {
                    let level = u16::from(level) * u16::from(*weight) / u16::from(FRESH);
                    sum + ((u16::from(255 - sum) * level) >> 8) as u8
                });
            }
            field
        })
    }
}

/// The threat from one fresh post.
fn field_of_fire(grid: &NavGrid, post: ThreatSource, aloft: bool) -> Footprint {
    let (map, reach) = (grid.map(), Metres::from_cells(f32::from(post.reach)));
    let seen = grid.sight().viewshed(post.at, EYE, TARGETS[usize::from(aloft)], reach);
    Footprint::new(map, &seen, |cell| {
        // Steep near the post, so that a route gives it a wide berth even where nothing hides.
        let near = (1.0 - cell.distance(post.at).0 / reach.0).max(0.0);
        let cubed = near * near * near;
        let hidden = if aloft { 0.0 } else { map.figures(cell).concealment * (1.0 - cubed * cubed) };
        let level = (AT_FULL_RANGE + (1.0 - AT_FULL_RANGE) * cubed * cubed) * (1.0 - hidden);
        (level * 255.0) as u8
    })
}

/// Fields of fire that have been worked out. Most enemies stand still for minutes.
#[derive(Default)]
pub(super) struct FieldsOfFire(Mutex<Kept>);

/// By post and by whether the target is aloft, with their size in bytes.
type Kept = (BTreeMap<(ThreatSource, bool), Arc<Footprint>>, usize);

impl FieldsOfFire {
    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The battle is usually waiting for these, so a second thread shares the work.
    fn prepare(&self, grid: &NavGrid, posts: &[(ThreatSource, u8)], aloft: bool) {
        let posts = posts.iter().map(|(post, _)| *post);
        let missing: Vec<ThreatSource> =
            posts.filter(|post| !self.lock().0.contains_key(&(*post, aloft))).collect();
        if missing.len() > 1 {
            let queue = Mutex::new(missing.into_iter());
            let next = || queue.lock().ok()?.next();
            let work = || std::iter::from_fn(next).for_each(|post| _ = self.of(grid, post, aloft));
            cores::both(true, work, work);
        }
    }

    fn of(&self, grid: &NavGrid, post: ThreatSource, aloft: bool) -> Arc<Footprint> {
        if let Some(known) = self.lock().0.get(&(post, aloft)) {
            return known.clone();
        }
        let field = Arc::new(field_of_fire(grid, post, aloft));
        let (kept, bytes) = &mut *self.lock();
        if *bytes > MOST_KEPT_BYTES {
            kept.clear();
            *bytes = 0;
        }
        *bytes += field.bytes();
        kept.insert((post, aloft), field.clone());
        field
    }
}
