//! Known mines, wire and ditches, ruins, and dropped and laid bridges.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, remap_clamp, vec2};
use nav::Mark;
use terrain::{Cell, Map, Terrain};

use super::{noise, seed_of};
use crate::map_view::MapCamera;
use crate::theme;

const MINES: Color32 = Color32::from_rgb(208, 24, 136);
const WIRE: Color32 = Color32::from_rgb(52, 56, 66);
pub const SPOIL: Color32 = Color32::from_rgb(168, 132, 84);
pub const TRENCH: Color32 = Color32::from_rgb(74, 52, 32);
const DUST: Color32 = Color32::from_rgb(150, 142, 130);
pub const TREADWAY: Color32 = Color32::from_rgb(168, 176, 128);
const PLASTER: Color32 = Color32::from_rgb(214, 204, 186);
const TILES: Color32 = Color32::from_rgb(132, 70, 54);
const RUST: Color32 = Color32::from_rgb(96, 62, 44);
const WATER: Color32 = Color32::from_rgb(104, 158, 200);

/// Below this many points a cell, an obstacle is a plain band of colour.
const DETAILED: f32 = 5.0;
/// From this many, walls and planks are drawn.
const RUINS: f32 = 16.0;

pub fn paint(painter: &Painter, camera: &MapCamera, map: &Map, marks: &[(Cell, Mark)]) {
    let size = camera.pixels_per_cell;
    let place = |cell: Cell| camera.to_screen(cell.centre());
    let in_view = marks.iter().filter(|(cell, _)| camera.viewport.expand(size * 2.0).contains(place(*cell)));
    let shown: BTreeSet<(Mark, Cell)> = in_view.map(|(cell, mark)| (*mark, *cell)).collect();
    let band = |at: Pos2, colour: Color32| {
        _ = painter.rect_filled(Rect::from_center_size(at, Vec2::splat(size.max(2.5))), 0, colour)
    };
    let runs = |mark: Mark, cell: Cell| {
        stretches(&shown, mark, cell).map(move |step| [place(cell), place(cell) + step * size])
    };
    for &(mark, cell) in &shown {
        let at = place(cell);
        match mark {
            Mark::Mines if size < DETAILED => band(at, MINES),
            Mark::Wire if size < DETAILED => band(at, WIRE.gamma_multiply(0.75)),
            Mark::Ditch if size < DETAILED => band(at, TRENCH),
            Mark::Mines => {
                band(at, MINES.gamma_multiply(remap_clamp(size, DETAILED..=24.0, 0.6..=0.22)));
                let spots: &[Vec2] =
                    if size < 24.0 { &[Vec2::ZERO] } else { &[vec2(-0.25, -0.25), vec2(0.25, 0.25)] };
                spots
                    .iter()
                    .for_each(|spot| _ = painter.circle_filled(at + *spot * size, 1.0 + size * 0.07, MINES));
            }
            Mark::Wire => runs(mark, cell).for_each(|run| wire(painter, run, size)),
            Mark::Ditch => trench(painter, runs(mark, cell), size * 0.7, SPOIL),
            Mark::Rubble => {
                rubble(painter, at, size * 0.62, DUST, seed_of(cell.centre()));
                if size >= RUINS && map.terrain(cell) == Terrain::Building {
                    ruin(painter, at, size, seed_of(cell.centre()));
                }
            }
            Mark::BridgeDown => {
                rubble(painter, at, size * 0.62, WATER, seed_of(cell.centre()));
                cross(painter, at, (size * 0.2).max(4.5), Stroke::new(2.0, Color32::from_rgb(206, 30, 30)));
            }
            // One that an earlier battle left.
            Mark::Wreck => {
                let way = Vec2::angled(noise(seed_of(cell.centre()), 0) * TAU) * (size * 0.13).max(2.0);
                painter.line_segment([at - way, at + way], Stroke::new((size * 0.14).max(2.4), RUST));
            }
            // Contacts are painted as what they are, and bridges over all the rest.
            Mark::Enemy | Mark::LaidBridge => {}
        }
    }
    for &(mark, cell) in shown.iter().filter(|(mark, _)| *mark == Mark::Ditch && size >= DETAILED) {
        trench(painter, runs(mark, cell), size * 0.3, TRENCH);
    }
    for &(_, cell) in shown.iter().filter(|(mark, _)| *mark == Mark::LaidBridge) {
        deck(painter, place(cell), bridge_way(map, &shown, cell), size);
    }
}

/// A laid bridge runs on to its own next cell, and otherwise across whatever goes on beside it.
fn bridge_way(map: &Map, shown: &BTreeSet<(Mark, Cell)>, cell: Cell) -> Vec2 {
    let fit = |east: i32, south: i32| -> i32 {
        let ends = [1, -1].into_iter().filter_map(|sign| map.offset(cell, east * sign, south * sign));
        let is_gap = |next: Cell| map.terrain(next) == Terrain::Water || shown.contains(&(Mark::Ditch, next));
        ends.map(|next| if shown.contains(&(Mark::LaidBridge, next)) { 1 } else { -i32::from(is_gap(next)) })
            .sum()
    };
    if fit(1, 0) >= fit(0, 1) { Vec2::X } else { Vec2::Y }
}

/// One cell of a laid bridge: two treadways, which reach a little onto the bank.
fn deck(painter: &Painter, at: Pos2, way: Vec2, size: f32) {
    let (half, width) = (way * (size * 0.68).max(4.5), (size * 0.5).max(4.5));
    let strip = |aside: f32, width: f32, colour: Color32| {
        let middle = at + way.rot90() * aside;
        painter.line_segment([middle - half, middle + half], Stroke::new(width, colour));
    };
    strip(0.0, width, theme::INK);
    [-0.24, 0.24].into_iter().for_each(|aside| strip(aside * width, width * 0.34, TREADWAY));
    for rib in [-0.6, -0.4, -0.2, 0.0, 0.2, 0.4, 0.6].into_iter().filter(|_| size >= RUINS) {
        let (middle, across) = (at + way * size * rib, way.rot90() * width * 0.45);
        painter.line_segment([middle - across, middle + across], Stroke::new(1.0, WIRE));
    }
}

/// What stands of a house: three walls, charred rafters, and a corner of its roof.
fn ruin(painter: &Painter, at: Pos2, size: f32, seed: u32) {
    let flip = vec2((noise(seed, 30) - 0.5).signum(), (noise(seed, 31) - 0.5).signum());
    let place = |(x, y): (f32, f32)| at + vec2(x, y) * flip * size;
    painter.rect_filled(
        Rect::from_center_size(at, vec2(0.72, 0.46) * size),
        0,
        Color32::from_black_alpha(150),
    );
    for x in [-0.1, 0.04, 0.18] {
        let end = 0.23 - 0.3 * noise(seed, (x * 100.0 + 50.0) as u32);
        painter.line_segment([(x, -0.23), (x + 0.03, end)].map(place), Stroke::new(size * 0.03, TRENCH));
    }
    painter.line(
        [(0.36, 0.02), (0.36, -0.23), (-0.36, -0.23), (-0.36, 0.23), (0.08, 0.23)].map(place).into(),
        Stroke::new(size * 0.055, PLASTER),
    );
    painter.add(Shape::convex_polygon(
        [(-0.39, -0.26), (-0.1, -0.26), (-0.24, 0.06), (-0.39, 0.16)].map(place).into(),
        TILES,
        Stroke::NONE,
    ));
}

/// The steps from a cell's centre to its edges, towards the cells in which the same obstacle goes on.
/// A lone cell gets a short stretch of its own.
fn stretches(shown: &BTreeSet<(Mark, Cell)>, mark: Mark, cell: Cell) -> impl Iterator<Item = Vec2> + use<> {
    let has = |east: i16, south: i16| {
        shown
            .contains(&(mark, Cell::new(cell.x.wrapping_add_signed(east), cell.y.wrapping_add_signed(south))))
    };
    let around = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let goes_on = |&(east, south): &(i16, i16)| {
        has(east, south) && (east * south == 0 || !(has(east, 0) || has(0, south)))
    };
    let mut steps: Vec<(i16, i16)> = around.into_iter().filter(goes_on).collect();
    if steps.is_empty() {
        steps.extend([(0, 1), (0, -1)]);
    }
    steps.into_iter().map(|(east, south)| vec2(east.into(), south.into()) * 0.5)
}

fn wire(painter: &Painter, run: [Pos2; 2], size: f32) {
    let stroke = Stroke::new(1.0 + size * 0.008, WIRE);
    painter.line_segment(run, stroke);
    cross(painter, run[0].lerp(run[1], if size < 16.0 { 0.0 } else { 0.5 }), 1.5 + size * 0.07, stroke);
}

fn trench(painter: &Painter, runs: impl Iterator<Item = [Pos2; 2]>, width: f32, colour: Color32) {
    for [centre, edge] in runs {
        painter.circle_filled(centre, width / 2.0, colour);
        painter.line_segment([centre, edge + (edge - centre).normalized()], Stroke::new(width, colour));
    }
}

/// Covers what the map shows there, and strews it with broken masonry.
fn rubble(painter: &Painter, at: Pos2, radius: f32, ground: Color32, seed: u32) {
    let corner = |number: u32| {
        at + Vec2::angled(number as f32 * TAU / 9.0) * radius * (0.92 + 0.16 * noise(seed, number))
    };
    painter.add(Shape::convex_polygon((0..9).map(corner).collect(), ground, Stroke::NONE));
    for number in 10..10 + (radius as u32).min(16) {
        let noise = |n: u32| noise(seed ^ n, number);
        let (middle, lie) = (
            at + Vec2::angled(noise(1) * TAU) * radius * 0.8 * noise(2).sqrt(),
            Vec2::angled(noise(3) * TAU),
        );
        let colour = theme::INK.lerp_to_gamma(Color32::from_rgb(170, 120, 100), 0.25 + 0.75 * noise(4));
        painter.line_segment(
            [middle - lie * radius * 0.14, middle + lie * radius * 0.14],
            Stroke::new(radius * 0.13, colour),
        );
    }
}

fn cross(painter: &Painter, at: Pos2, reach: f32, stroke: Stroke) {
    for arm in [vec2(reach, reach), vec2(reach, -reach)] {
        painter.line_segment([at - arm, at + arm], stroke);
    }
}
