use super::*;
use crate::Terrain;

const EYE: Metres = Metres(2.5);

/// Rolling ground with scattered copses.
fn hills(width: u16, height: u16) -> Map {
    let mut map = Map::blank(width, height);
    for cell in map.cells() {
        let (x, y) = (f32::from(cell.x), f32::from(cell.y));
        let rise = 14.0 * libm::sinf(x * 0.13 + y * 0.05) + 11.0 * libm::cosf(y * 0.17 - x * 0.03);
        map.set_elevation(cell, Metres(30.0 + rise));
        if libm::sinf(x * 0.4) * libm::sinf(y * 0.3) > 0.85 {
            map.set_terrain(cell, Terrain::Forest);
        }
    }
    map
}

#[test]
fn woods_and_buildings_block_but_not_in_the_end_cells() {
    let sight = Sight::new(&Map::typed("T..T..#. ........"));
    let clear = |from, to| sight.clear(Cell::new(from, 0), EYE, Cell::new(to, 0), EYE);
    assert!(clear(0, 3) && clear(3, 6) && clear(6, 7) && clear(2, 2));
    assert!(!clear(0, 4) && !clear(5, 7));
    assert!(sight.clear(Cell::new(0, 0), Metres(80.0), Cell::new(5, 0), EYE));
}

#[test]
fn a_crest_hides_the_hull_and_shows_the_turret() {
    let mut map = Map::blank(21, 1);
    map.set_elevation(Cell::new(19, 0), Metres(1.8));
    let sight = Sight::new(&map);
    let shows = |height| sight.clear(Cell::new(0, 0), EYE, Cell::new(20, 0), Metres(height));
    assert!(shows(2.4) && !shows(1.2));
}

#[test]
fn swapping_the_ends_never_changes_the_answer() {
    let map = hills(41, 29);
    let sight = Sight::new(&map);
    let mut seen = 0;
    for from in map.cells().step_by(7) {
        for to in map.cells() {
            let clear = sight.clear(from, EYE, to, Metres(1.0));
            assert_eq!(clear, sight.clear(to, Metres(1.0), from, EYE), "{from} and {to}");
            seen += usize::from(clear);
        }
    }
    assert!((20_000..150_000).contains(&seen), "{seen}");
}

#[test]
fn the_sweep_agrees_with_single_lines() {
    let map = hills(120, 90);
    let sight = Sight::new(&map);
    let corners = [Cell::new(0, 0), Cell::new(119, 89), Cell::new(119, 0), Cell::new(0, 89)];
    let (mut both, mut either) = (0, 0);
    for from in map.cells().step_by(701).chain(corners) {
        for reach in [Metres(1500.0), Metres(f32::INFINITY)] {
            let viewshed = sight.viewshed(from, EYE, EYE, reach);
            assert!(viewshed.cells().eq(map.cells().filter(|cell| viewshed.sees(*cell))));
            assert!(viewshed.cells().all(|cell| from.distance(cell) <= reach));
            for to in map.cells().filter(|to| from.distance(*to) <= reach) {
                let clear = sight.clear(from, EYE, to, EYE);
                both += u32::from(clear && viewshed.sees(to));
                either += u32::from(clear || viewshed.sees(to));
            }
        }
    }
    assert!(both * 100 > either * 95, "{both} of {either}");
}

#[test]
fn the_profile_runs_from_the_first_cell_to_the_second() {
    let mut map = Map::typed("T.T.");
    map.set_elevation(Cell::new(3, 0), Metres(7.0));
    let profile = Sight::new(&map).profile(Cell::new(3, 0), Cell::new(0, 0));
    let figures: Vec<_> = profile.iter().map(|point| (point.distance.0, point.top.0)).collect();
    assert_eq!(figures, [(0.0, 7.0), (30.0, 15.0), (60.0, 0.0), (90.0, 0.0)]);
}

#[test]
fn nothing_off_the_map_is_seen() {
    let sight = Sight::new(&Map::blank(1, 1));
    let (on, off) = (Cell::new(0, 0), Cell::new(9, 0));
    assert!(!sight.clear(on, EYE, off, EYE));
    assert_eq!(sight.viewshed(off, EYE, EYE, Metres(900.0)).cells().count(), 0);
    assert!(sight.viewshed(on, EYE, EYE, Metres(900.0)).cells().eq([on]));
}

#[test]
fn vector_instructions_change_no_answer() {
    let mut map = Map::blank(97, 61);
    for cell in map.cells() {
        let noise = crate::scatter(cell.x.into(), cell.y.into());
        map.set_elevation(
            cell,
            Metres(f32::from((cell.x % 31).abs_diff(cell.y % 23)) + (noise % 20) as f32 / 10.0),
        );
        if noise.is_multiple_of(41) {
            map.set_terrain(cell, crate::Terrain::Forest);
        }
    }
    let wide = Sight::new(&map);
    let (plain, mut seen) = (Sight { is_wide: false, ..wide.clone() }, 0);
    for (from, eye) in map.cells().step_by(96).zip([2.0, 25.0, 900.0].map(Metres).into_iter().cycle()) {
        let view = |sight: &Sight| sight.viewshed(from, eye, Metres(2.0), Metres(2000.0));
        assert!(view(&wide) == view(&plain), "{from}");
        for to in map.cells() {
            let clear = wide.clear(from, eye, to, Metres(2.0));
            assert_eq!(clear, plain.clear(from, eye, to, Metres(2.0)), "{from} to {to}");
            seen += usize::from(clear);
        }
    }
    assert!(seen > 50_000, "{seen}");
}

#[test]
fn the_cells_near_a_view_are_those_in_it_and_those_that_touch_them_within_the_window() {
    let map = hills(150, 70);
    for (from, window) in
        [([70, 30], [[0, 0], [999, 999]]), ([149, 69], [[0, 0], [999, 999]]), ([64, 9], [[60, 5], [131, 40]])]
    {
        let view = Sight::new(&map).viewshed(from.into(), EYE, EYE, Metres(9000.0));
        let window @ [top, bottom] = window.map(Cell::from);
        let mut visited = Vec::new();
        view.each_near(window, |strip| {
            let Cell { x, y } = strip.first;
            strip.each(|east, depth| visited.push((Cell::new(x + east as u16, y), depth)));
        });
        visited.sort_by_key(|(cell, _)| map.index(*cell));
        let depth = |cell: Cell| match view.sees(cell) {
            true if map.beside(cell).filter(|side| view.sees(*side)).count() == 4 => {
                Some((cell, Depth::Within))
            }
            true => Some((cell, Depth::Edge)),
            false => map.around(cell, 1).any(|near| view.sees(near)).then_some((cell, Depth::Beside)),
        };
        let inside = map
            .cells()
            .filter(|cell| (top.x..=bottom.x).contains(&cell.x) && (top.y..=bottom.y).contains(&cell.y));
        assert!(!visited.is_empty());
        assert_eq!(visited, Vec::from_iter(inside.filter_map(depth)), "from {from:?}");
    }
}

#[test]
fn what_flies_over_the_trees_is_seen_where_what_stands_among_them_is_not() {
    let sight = Sight::new(&Map::typed("..........TTT"));
    let (from, deep, reach) = (Cell::new(0, 0), Cell::new(12, 0), Metres(900.0));
    assert!(sight.viewshed_over_trees(from, EYE, Metres(7.0), reach).sees(deep));
    assert!(!sight.viewshed(from, EYE, Metres(7.0), reach).sees(deep));
}
