//! The marks on a side's map, in pages that snapshots share until one is written to.

use std::ops::Range;
use std::sync::Arc;

use terrain::{Cell, Map};

use super::Mark;

const PAGE: usize = 4096;

/// The marks on one cell, and whether any cell of the nine around it has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct MarkSet(u8);

impl MarkSet {
    const NEAR: u8 = 0x80;

    #[inline]
    pub fn of(marks: &[Mark]) -> MarkSet {
        MarkSet(marks.iter().fold(0, |bits, mark| bits | 1 << *mark as u8))
    }

    #[inline]
    pub fn meets(self, other: MarkSet) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn without(self, mark: Mark) -> MarkSet {
        MarkSet(self.0 & !MarkSet::of(&[mark]).0)
    }

    pub fn bits(self) -> u8 {
        self.0
    }

    /// Nothing here or next door: every step from this cell is as the terrain has it.
    #[inline]
    pub fn all_clear(self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone)]
pub(super) struct Marks {
    pages: Arc<Vec<Option<Arc<[MarkSet; PAGE]>>>>,
}

impl Marks {
    #[inline]
    pub fn new(map: &Map) -> Marks {
        Marks { pages: Arc::new(vec![None; map.cell_count().div_ceil(PAGE)]) }
    }

    /// Empty for an index that is off the map.
    #[inline]
    pub fn at(&self, index: usize) -> MarkSet {
        match self.pages.get(index / PAGE) {
            Some(Some(page)) => page[index % PAGE],
            _ => MarkSet(0),
        }
    }

    /// Whether a run of cells, no longer than a page, has no mark on it or next to it.
    pub fn is_bare(&self, mut run: Range<usize>) -> bool {
        [run.start, run.end - 1].iter().all(|index| self.pages[index / PAGE].is_none())
            || run.all(|index| self.at(index).all_clear())
    }

    pub fn toggle(&mut self, map: &Map, cell: Cell, mark: Mark) {
        let index = map.index(cell);
        self.put(index, MarkSet(self.at(index).0 ^ MarkSet::of(&[mark]).0));
        for neighbour in map.around(cell, 1) {
            let near =
                map.around(neighbour, 1).any(|other| self.at(map.index(other)).0 & !MarkSet::NEAR != 0);
            let index = map.index(neighbour);
            let own = self.at(index).0 & !MarkSet::NEAR;
            self.put(index, MarkSet(if near { own | MarkSet::NEAR } else { own }));
        }
    }

    fn put(&mut self, index: usize, marks: MarkSet) {
        if self.at(index) != marks {
            let page = &mut Arc::make_mut(&mut self.pages)[index / PAGE];
            Arc::make_mut(page.get_or_insert_with(|| Arc::new([MarkSet(0); PAGE])))[index % PAGE] = marks;
        }
    }
}
