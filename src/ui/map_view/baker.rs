//! Paints patches on threads of its own, so that it neither delays a frame nor waits behind a search.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock};

use picture::{Viewport, Ways};
use terrain::Map;

use super::patches::{PatchKey, SIDE};

/// The map as it was after some number of changes.
pub struct MapRevision {
    pub number: u64,
    pub map: Arc<Map>,
    /// Pixels a point.
    pub density: f32,
    ways: OnceLock<Ways>,
}

pub struct BakedPatch {
    pub key: PatchKey,
    pub revision: u64,
    /// RGBA, and clear beyond the map's edge.
    pub pixels: Vec<u8>,
}

#[derive(Default)]
struct BakeQueue {
    /// The most urgent last.
    wanted: Vec<(PatchKey, Arc<MapRevision>)>,
    /// Taken up, and not yet collected.
    begun: Vec<(PatchKey, u64)>,
    done: Vec<BakedPatch>,
}

pub struct Baker(Arc<(Mutex<BakeQueue>, Condvar)>);

impl MapRevision {
    pub fn new(number: u64, map: Arc<Map>, density: f32) -> Arc<MapRevision> {
        Arc::new(MapRevision { number, map, density, ways: OnceLock::new() })
    }

    fn bake(&self, key: PatchKey) -> BakedPatch {
        let (origin, pixels_per_cell) = (key.origin(), key.level.pixels_per_cell());
        let left = |size: u16, from: f32| {
            (((f32::from(size) - from) * pixels_per_cell).round() as u32).clamp(1, SIDE)
        };
        let (width, height) = (left(self.map.width(), origin.x), left(self.map.height(), origin.y));
        let viewport = Viewport { origin, pixels_per_cell, width, height, density: self.density };
        let painted = picture::paint(&self.map, self.ways.get_or_init(|| Ways::new(&self.map)), viewport);
        let mut pixels = vec![0; (SIDE * SIDE * 4) as usize];
        for (row, painted) in pixels.chunks_mut(SIDE as usize * 4).zip(painted.chunks(width as usize * 4)) {
            row[..painted.len()].copy_from_slice(painted);
        }
        BakedPatch { key, revision: self.number, pixels }
    }
}

impl Baker {
    /// Its threads sleep when there is nothing to paint, and end with the program.
    pub fn start() -> Baker {
        let shared = Arc::<(Mutex<BakeQueue>, Condvar)>::default();
        for _ in 0..std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4)) {
            let baker = Baker(shared.clone());
            std::thread::spawn(move || baker.work());
        }
        Baker(shared)
    }

    /// Replaces all requests that have not been taken up. The first is the most urgent.
    pub fn request(&self, keys: &[PatchKey], revision: &Arc<MapRevision>) {
        let mut queue = self.queue();
        let fresh = keys.iter().rev().filter(|key| !queue.begun.contains(&(**key, revision.number)));
        queue.wanted = fresh.map(|key| (*key, revision.clone())).collect();
        if !queue.wanted.is_empty() {
            self.0.1.notify_all();
        }
    }

    pub fn collect(&self) -> Vec<BakedPatch> {
        let mut queue = self.queue();
        let done = std::mem::take(&mut queue.done);
        queue.begun.retain(|begun| !done.iter().any(|baked| (baked.key, baked.revision) == *begun));
        done
    }

    fn work(&self) {
        loop {
            let mut queue =
                self.0.1.wait_while(self.queue(), |queue| queue.wanted.is_empty()).expect(UNPOISONED);
            let Some((key, revision)) = queue.wanted.pop() else { continue };
            queue.begun.push((key, revision.number));
            drop(queue);
            let baked = revision.bake(key);
            self.queue().done.push(baked);
        }
    }

    fn queue(&self) -> MutexGuard<'_, BakeQueue> {
        self.0.0.lock().expect(UNPOISONED)
    }
}

const UNPOISONED: &str = "nothing panics while it holds the queue";
