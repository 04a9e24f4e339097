//! Lists with one item for each unit, formation or battery of both sides.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{ForceId, SideId};

/// The first side's items and then the second's. An id finds one, and so does its row in the whole list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BySide<T> {
    items: Vec<T>,
    pub rows: Rows,
}

/// Finds an id's row in such a list. It holds the length of the first side's part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows(usize);

impl Rows {
    #[inline(always)]
    pub fn of(self, id: impl ForceId) -> usize {
        id.number() + self.0 * id.side() as usize
    }

    #[inline]
    pub fn id<I: ForceId>(self, row: usize) -> I {
        row.checked_sub(self.0).map_or(I::new(SideId::First, row), |number| I::new(SideId::Second, number))
    }
}

impl<T> BySide<T> {
    /// `items` has one for each of the `rows`.
    pub fn new(rows: Rows, items: impl IntoIterator<Item = T>) -> BySide<T> {
        BySide { items: items.into_iter().collect(), rows }
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> BySide<U> {
        BySide::new(self.rows, self.items.iter().map(change))
    }

    /// Whether a stored one has every item in its side's part.
    pub fn is_sound(&self, side: fn(&T) -> SideId) -> bool {
        let sides: BySide<()> = self.iter().map(|item| (side(item), ())).collect();
        sides.rows == self.rows && self.is_sorted_by_key(side)
    }

    pub fn of(&self, side: SideId) -> &[T] {
        <[&[T]; 2]>::from(self.items.split_at(self.rows.0))[side]
    }

    /// For an id that may be nobody's.
    pub fn find(&self, id: impl ForceId) -> Option<&T> {
        self.of(id.side()).get(id.number())
    }

    pub fn ids<I: ForceId>(&self) -> impl Iterator<Item = I> + Clone + use<T, I> {
        let rows = self.rows;
        (0..self.items.len()).map(move |row| rows.id(row))
    }

    pub fn with_ids<I: ForceId>(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.ids().zip(&self.items)
    }
}

/// Each side's items keep their order.
impl<T> FromIterator<(SideId, T)> for BySide<T> {
    fn from_iter<I: IntoIterator<Item = (SideId, T)>>(items: I) -> BySide<T> {
        let mut sides = [Vec::new(), Vec::new()];
        items.into_iter().for_each(|(side, item)| sides[side].push(item));
        BySide::new(Rows(sides[0].len()), sides.into_iter().flatten())
    }
}

impl<T> Deref for BySide<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for BySide<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T, I: ForceId> Index<I> for BySide<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.items[self.rows.of(id)]
    }
}

impl<T, I: ForceId> IndexMut<I> for BySide<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[self.rows.of(id)]
    }
}

impl<T> Index<usize> for BySide<T> {
    type Output = T;

    #[inline]
    fn index(&self, row: usize) -> &T {
        &self.items[row]
    }
}
