//! A packed viewshed with a level on each cell, so that many can be added up quickly.

use terrain::{Cell, Map, Viewshed};

/// The cells of a row that one vector instruction takes.
const STRIP: usize = 16;

#[derive(Debug, Default)]
pub struct Footprint {
    /// Each strip that has a cell in view: the index of its first cell, and its levels, which are 0 out of view.
    strips: Vec<(u32, [u8; STRIP])>,
}

impl Footprint {
    pub fn new(map: &Map, seen: &Viewshed, level: impl Fn(Cell) -> u8) -> Footprint {
        let mut strips: Vec<(u32, [u8; STRIP])> = Vec::new();
        for (first, length) in seen.runs() {
            for (index, x) in (map.index(first) as u32..).zip(first.x..first.x + length) {
                let level = level(Cell::new(x, first.y));
                match strips.last_mut() {
                    Some((start, levels)) if index - *start < STRIP as u32 => {
                        levels[(index - *start) as usize] = level
                    }
                    _ => strips.push((index, std::array::from_fn(|lane| if lane == 0 { level } else { 0 }))),
                }
            }
        }
        strips.shrink_to_fit();
        Footprint { strips }
    }

    /// Replaces each cell of a field over the whole map with `add` of that cell and its own level. A level of 0
    /// must change nothing.
    #[inline]
    pub fn add_to(&self, field: &mut [u8], add: impl Fn(u8, u8) -> u8) {
        for (first, levels) in &self.strips {
            let rest = &mut field[*first as usize..];
            match rest.first_chunk_mut::<STRIP>() {
                Some(sums) => *sums = std::array::from_fn(|lane| add(sums[lane], levels[lane])),
                None => rest.iter_mut().zip(levels).for_each(|(sum, level)| *sum = add(*sum, *level)),
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.strips[..])
    }
}

#[cfg(test)]
mod tests {
    use terrain::{Metres, Sight, Terrain};

    use super::*;

    #[test]
    fn it_adds_its_level_to_just_the_cells_in_view_up_to_the_maps_last() {
        let mut map = Map::blank(70, 30);
        (5..20).for_each(|y| map.set_terrain(Cell::new(40, y), Terrain::Forest));
        let seen = Sight::new(&map).viewshed(Cell::new(50, 15), Metres(2.0), Metres(2.0), Metres(1200.0));
        let level = |cell: Cell| (cell.x + cell.y) as u8;
        let mut field = vec![1; map.cell_count()];
        Footprint::new(&map, &seen, level).add_to(&mut field, u8::saturating_add);
        assert!(seen.sees(Cell::new(69, 29)) && !seen.sees(Cell::new(30, 12)));
        for cell in map.cells() {
            assert_eq!(field[map.index(cell)], 1 + if seen.sees(cell) { level(cell) } else { 0 }, "{cell}");
        }
    }
}
