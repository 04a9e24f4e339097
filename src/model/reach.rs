//! Which bank a place is on, and where a helicopter can land.

use nav::{Mark, Mobility, NavMap};
use terrain::{Cell, Class, Map, Metres, Point, Terrain};

pub const ON_FOOT: Mobility = Mobility { class: Class::Foot, swims: false };
/// The furthest that a landing is moved to find open ground.
pub const LANDING_MOVED: Metres = Metres(300.0);

/// Water, or a way over it.
pub fn is_wet(map: &Map, cell: Cell) -> bool {
    matches!(map.terrain(cell), Terrain::Water | Terrain::Ford | Terrain::Bridge)
}

/// Whether the straight line between two points of the map is dry all the way.
pub fn same_bank(map: &Map, from: Point, to: Point) -> bool {
    let mut last = from.cell();
    from.cell().line_to(to.cell()).all(|cell| {
        let before = std::mem::replace(&mut last, cell);
        // The cells of a slanting stream touch only at their corners.
        let between = [Cell::new(before.x, cell.y), Cell::new(cell.x, before.y)];
        !is_wet(map, cell) && !between.iter().all(|corner| is_wet(map, *corner))
    })
}

/// The open ground nearest to `wanted` on which a helicopter can put men down, on the same bank if that is dry.
pub fn landing_zone(nav: &NavMap, wanted: Cell) -> Option<Cell> {
    let map = nav.map();
    let is_beside = |cell: Cell| is_wet(map, wanted) || same_bank(map, wanted.centre(), cell.centre());
    nav.nearest(wanted, LANDING_MOVED.cells() as u16, |cell| can_land(nav, cell) && is_beside(cell))
}

pub fn can_land(nav: &NavMap, cell: Cell) -> bool {
    nav.passable(cell, ON_FOOT) && nav.map().figures(cell).height.0 == 0.0 && !is_wet(nav.map(), cell)
}

/// Whether a straight line is clear. A unit that finds itself deep in a minefield must risk the way out.
pub fn can_drive(nav: &NavMap, from: Point, to: Point, mobility: Mobility) -> bool {
    nav.line_clear(from, to, mobility)
        || nav.has_mark(from.cell(), Mark::Mines) && nav.line_clear_but_for(Mark::Mines, from, to, mobility)
}
