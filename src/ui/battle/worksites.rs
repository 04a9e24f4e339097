//! Where engineers can work: the places that take a bridge, and the bridge under the pointer.
//!
//! One cell is too small to hit from afar, so the pointer snaps to the nearest such place.

use std::sync::Arc;

use bevy_egui::egui::{Color32, Context, Painter, Stroke};
use model::{Crossing, SideView, Status, Task, UnitView, bridge_stands};
use nav::Mobility;
use terrain::{Cell, Point, Terrain};

use crate::background::BackgroundJob;
use crate::map_view::MapCamera;
use crate::situation_map::selection::{Selection, members};
use crate::tactical_graphics::{self, ENGINEER_INK};

/// How far the pointer snaps, in points.
const SNAP: f32 = 24.0;

#[derive(Default)]
pub struct Worksites {
    /// For a span and a layer's mobility, and so many known marks.
    gaps: BackgroundJob<(u8, Mobility, usize), Vec<Cell>>,
    /// The task in hand.
    task: Task,
}

/// The first of these units that still has its bridge.
pub fn bridge_layer<'a>(units: &[&'a UnitView]) -> Option<&'a UnitView> {
    units
        .iter()
        .copied()
        .find(|unit| unit.status == Status::Active && unit.stores.is_some_and(|stores| stores.bridge))
}

/// The way over a gap whose near bank is nearest to `from`.
pub fn crossing(view: &SideView, layer: &UnitView, from: Cell, gap: Cell) -> Option<Crossing> {
    let kind = &view.setting.rules[layer.kind];
    Crossing::all(&view.nav, gap, kind.span, kind.mobility())
        .into_iter()
        .min_by_key(|way| (way.deck.len(), way.near_bank.distance(from).0 as u32))
}

pub fn bridge_near(view: &SideView, camera: &MapCamera, place: Point) -> Option<Cell> {
    let stands = |cell| bridge_stands(&view.nav, cell);
    view.nav.nearest(place.cell(), (SNAP / camera.pixels_per_cell).ceil().min(30.0) as u16, stands)
}

impl Worksites {
    pub fn update(&mut self, context: &Context, view: &Arc<SideView>, selection: &Selection, task: Task) {
        self.task = task;
        let Some(layer) = (task == Task::LayBridge).then(|| bridge_layer(&selection.units(view))).flatten()
        else {
            return self.gaps = BackgroundJob::default();
        };
        let (kind, view) = (&view.setting.rules[layer.kind], view.clone());
        self.gaps.ask(
            context,
            &(kind.span, kind.mobility(), view.marks.len()),
            move |&(span, mobility, _)| {
                let map = &view.setting.map;
                let water = map.cells().filter(|cell| map.terrain(*cell) == Terrain::Water);
                let cuts = view
                    .marks
                    .iter()
                    .filter(|(_, mark)| Crossing::SPANS.contains(mark))
                    .map(|(cell, _)| *cell);
                water
                    .chain(cuts)
                    .filter(|gap| !Crossing::all(&view.nav, *gap, span, mobility).is_empty())
                    .collect()
            },
        );
    }

    fn gaps(&self) -> &[Cell] {
        self.gaps.last().map_or(&[], |(_, gaps)| gaps)
    }

    /// Where the task in hand would be done, for a pointer over `place`.
    pub fn snap(&self, view: &SideView, camera: &MapCamera, place: Point) -> Point {
        let away = |cell: &Cell| (cell.centre() - place).length() * camera.pixels_per_cell;
        let site = match self.task {
            Task::LayBridge => self
                .gaps()
                .iter()
                .copied()
                .filter(|gap| away(gap) < SNAP.max(camera.pixels_per_cell))
                .min_by(|a, b| away(a).total_cmp(&away(b))),
            Task::Demolish => bridge_near(view, camera, place),
            _ => None,
        };
        site.map_or(place, Cell::centre)
    }

    /// The places that would take a bridge, and the bridges that marches are on their way to lay.
    pub fn paint(&self, painter: &Painter, camera: &MapCamera, view: &SideView) {
        let places = self.gaps().iter().map(|gap| camera.to_screen(gap.centre()));
        let mut last = None;
        for at in places.filter(|at| camera.viewport.contains(*at)) {
            // From afar they would run together, and cost thousands of shapes.
            if last.is_none_or(|last| at.distance(last) > 6.0) {
                painter.circle(at, 2.8, ENGINEER_INK, Stroke::new(1.0, Color32::WHITE));
                last = Some(at);
            }
        }
        for way in planned_crossings(view) {
            paint_crossing(painter, camera, &way);
        }
    }
}

/// The bridges that the viewer's marches are to lay.
pub fn planned_crossings(view: &SideView) -> impl Iterator<Item = Crossing> {
    let orders =
        view.marches.iter().flat_map(|march| march.waypoints.iter().map(move |waypoint| (march, waypoint)));
    orders.filter(|(_, waypoint)| waypoint.task == Task::LayBridge).filter_map(|(march, waypoint)| {
        let layer = bridge_layer(&members(view, &march.who))?;
        crossing(view, layer, layer.at.cell(), waypoint.to)
    })
}

pub fn paint_crossing(painter: &Painter, camera: &MapCamera, way: &Crossing) {
    let [from, to] = [way.near_bank, way.far_bank].map(|bank| camera.to_screen(bank.centre()));
    tactical_graphics::crossing(painter, from, to);
}
