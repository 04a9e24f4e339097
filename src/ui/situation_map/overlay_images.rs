//! The overlays and the fog of war as pictures of one pixel a cell, worked out from a side's view alone.

use std::collections::{BTreeMap, BTreeSet};

use bevy_egui::egui::{Color32, ColorImage, Painter, Rect, TextureHandle};
use model::{Activity, Crossing, Party, Role, SideView, Status, TypeId, radio};
use nav::{Mark, Mobility, NavMap, PathMode};
use terrain::{Cell, Map, Metres, Point, Viewshed};

use crate::map_view::MapCamera;
use crate::theme::{WHOLE_TEXTURE, veil};

/// The top of a vehicle: what the sight overlay and the fog look for.
pub const TARGET: Metres = Metres(2.3);

pub const SEEN: Color32 = Color32::from_rgba_premultiplied(118, 112, 60, 46);
pub const SHADE: Color32 = Color32::from_rgba_premultiplied(8, 10, 30, 170);
const FOG: Color32 = Color32::from_rgba_premultiplied(6, 9, 22, 70);
pub const CLOSED: Color32 = Color32::from_rgba_premultiplied(40, 8, 48, 200);
pub const KNOWN_OBSTACLE: Color32 = Color32::from_rgba_premultiplied(230, 20, 20, 235);
pub const SEARCHED: [Color32; 2] = [Color32::from_rgb(255, 220, 60), Color32::from_rgb(150, 40, 200)];
pub const GOING: [Color32; 3] =
    [Color32::from_rgb(220, 50, 40), Color32::from_rgb(250, 210, 60), Color32::from_rgb(40, 190, 90)];
pub const HEIGHT: [Color32; 4] = [
    Color32::from_rgb(30, 90, 190),
    Color32::from_rgb(70, 190, 150),
    Color32::from_rgb(250, 220, 90),
    Color32::from_rgb(190, 50, 40),
];
pub const COVER: Color32 = Color32::from_rgb(20, 70, 220);
pub const THREAT: Color32 = Color32::from_rgb(225, 25, 25);
/// The losses a second that the threat overlay shows at its deepest.
const DEADLY: f32 = 0.15;

/// All that an overlay depends on, beside the view.
#[derive(Clone, Debug, PartialEq)]
pub enum OverlayQuery {
    Sight { from: Cell, eye: Metres },
    Going(Mobility),
    Cover,
    Threat(TypeId),
    Height,
    Obstacles(Mobility),
    Radio,
    Search(LegQuery),
}

/// A route to be looked for.
#[derive(Clone, Debug, PartialEq)]
pub struct LegQuery {
    pub from: Cell,
    pub to: Cell,
    pub path: PathMode,
    /// At the pace of its task.
    pub party: Party,
    /// Seconds until an order would reach them.
    pub starts_in: u32,
    /// Those that will have been laid by the time that it starts.
    pub bridges: Vec<Crossing>,
}

impl LegQuery {
    /// The side's map as this leg is searched on it.
    pub fn chart(&self, view: &SideView) -> NavMap {
        let mut nav = view.nav.clone();
        self.bridges.iter().for_each(|bridge| bridge.lay_on(&mut nav));
        match self.path {
            PathMode::Covered => {
                view.danger().chart(&nav, &self.party, [self.from, self.to], self.starts_in as f32)
            }
            _ => nav,
        }
    }
}

/// A colour along evenly spaced stops.
pub fn ramp(stops: &[Color32], share: f32) -> Color32 {
    let place = share.clamp(0.0, 0.999) * (stops.len() - 1) as f32;
    stops[place as usize].lerp_to_gamma(stops[place as usize + 1], place.fract())
}

pub fn whole(map: &Map, colour: impl FnMut(Cell) -> Color32) -> ColorImage {
    ColorImage::new([map.width(), map.height()].map(usize::from), map.cells().map(colour).collect())
}

/// Lays a tint over the map, a pixel to a cell.
pub fn paint(painter: &Painter, camera: &MapCamera, tint: &TextureHandle) {
    let corner = Point::new(tint.size_vec2().x, tint.size_vec2().y);
    let area = Rect::from_min_max(camera.to_screen(Point::ZERO), camera.to_screen(corner));
    painter.image(tint.id(), area, WHOLE_TEXTURE, Color32::WHITE);
}

pub fn overlay(view: &SideView, query: &OverlayQuery) -> ColorImage {
    let (map, nav) = (&*view.setting.map, &view.nav);
    match query {
        OverlayQuery::Sight { from, eye } => {
            let reach = Metres(view.setting.thermal_visibility().0.max(view.setting.visibility(view.tick).0));
            let seen = view.setting.sight().viewshed(*from, *eye, TARGET, reach);
            softened(whole(map, |cell| if seen.sees(cell) { SEEN } else { SHADE }))
        }
        OverlayQuery::Going(mobility) => whole(map, |cell| match nav.passable(cell, *mobility) {
            true => {
                let pace = map.figures(cell).trafficability(mobility.class, mobility.swims);
                veil(ramp(&GOING, pace * 1.25), 0.55)
            }
            false => CLOSED,
        }),
        OverlayQuery::Cover => whole(map, |cell| {
            let figures = map.figures(cell);
            veil(COVER, (figures.cover * 0.7 + figures.concealment * 0.35).min(0.8))
        }),
        OverlayQuery::Threat(kind) => {
            let danger = view.danger().field_now(*kind);
            softened(whole(map, |cell| {
                veil(THREAT, (danger.at(cell.centre()) / DEADLY).min(1.0).sqrt().sqrt() * 0.68)
            }))
        }
        OverlayQuery::Height => {
            let heights = map.decimetres();
            let [low, high] =
                [heights.iter().min(), heights.iter().max()].map(|end| f32::from(*end.unwrap_or(&0)));
            let share = |cell| (f32::from(heights[map.index(cell)]) - low) / (high - low).max(1.0);
            whole(map, |cell| veil(ramp(&HEIGHT, share(cell)), 0.62))
        }
        OverlayQuery::Obstacles(mobility) => {
            let mut tint =
                whole(map, |cell| if nav.passable(cell, *mobility) { Color32::TRANSPARENT } else { CLOSED });
            for (cell, _) in view.marks.iter().filter(|(_, mark)| *mark != Mark::Enemy) {
                tint.pixels[map.index(*cell)] = KNOWN_OBSTACLE;
            }
            tint
        }
        OverlayQuery::Radio => radio_cover(view),
        OverlayQuery::Search(leg) => {
            let (_, explored) = leg.chart(view).explore(leg.from, leg.to, leg.path, &leg.party.movers);
            let mut tint = whole(map, |_| Color32::TRANSPARENT);
            for (turn, cell) in explored.iter().enumerate() {
                let colour = ramp(&SEARCHED, turn as f32 / explored.len() as f32);
                tint.pixels[map.index(*cell)] = veil(colour, 0.6);
            }
            tint
        }
    }
}

/// A side that has no headquarters is commanded from off the map, and is in contact everywhere.
fn radio_cover(view: &SideView) -> ColorImage {
    /// The most places along the map's side at which the radios are tried.
    const SAMPLES: u16 = 128;
    let (setting, map) = (&*view.setting, &*view.setting.map);
    let headquarters: Vec<_> =
        view.units.iter().filter(|unit| setting.rules[unit.kind].role == Role::Headquarters).collect();
    let listening: Vec<Point> = headquarters
        .iter()
        .filter(|unit| unit.status.is_alive() && unit.activity != Activity::Routing)
        .map(|unit| unit.at)
        .collect();
    let block = map.width().max(map.height()).div_ceil(SAMPLES);
    let columns = map.width().div_ceil(block);
    let is_heard = |(x, y): (u16, u16)| {
        let at = map.clamp(Cell::new(x, y).centre() * f32::from(block));
        headquarters.is_empty() || listening.iter().any(|radio| radio::in_range(setting, at, *radio))
    };
    let heard: Vec<bool> = (0..map.height().div_ceil(block))
        .flat_map(|y| (0..columns).map(move |x| (x, y)))
        .map(is_heard)
        .collect();
    let index = |cell: Cell| usize::from(cell.y / block) * usize::from(columns) + usize::from(cell.x / block);
    softened(whole(map, |cell| if heard[index(cell)] { SEEN } else { SHADE }))
}

/// A place from which a side watches: the cell, the eye's height in decimetres, and its reach in hectometres.
pub type Viewpoint = (Cell, u16, u16);

/// One viewpoint for each small block of ground that holds any of the side's units.
pub fn viewpoints(view: &SideView) -> Vec<Viewpoint> {
    let mut blocks: BTreeMap<(u16, u16), Viewpoint> = BTreeMap::new();
    for unit in view.units.iter().filter(|unit| unit.status == Status::Active) {
        let kind = &view.setting.rules[unit.kind];
        let range = view.setting.sight_range(kind, view.tick).0;
        let viewpoint = (unit.at.cell(), (kind.height.0 * 10.0) as u16, (range / 100.0) as u16);
        let kept = blocks.entry((viewpoint.0.x / 6, viewpoint.0.y / 6)).or_insert(viewpoint);
        if viewpoint.2 > kept.2 {
            *kept = viewpoint;
        }
    }
    blocks.into_values().collect()
}

/// What was seen from each viewpoint last time, kept because most units stand still.
pub type ViewshedCache = BTreeMap<Viewpoint, Viewshed>;

/// Shade on all the ground that none of the viewpoints can see.
pub fn fog(view: &SideView, viewpoints: &[Viewpoint], viewsheds: &mut ViewshedCache) -> ColorImage {
    let map = &view.setting.map;
    viewsheds.retain(|viewpoint, _| viewpoints.contains(viewpoint));
    let mut tint = whole(map, |_| FOG);
    for viewpoint @ (cell, eye, reach) in viewpoints {
        let (eye, reach) = (Metres(f32::from(*eye) / 10.0), Metres(f32::from(*reach) * 100.0));
        let seen = viewsheds
            .entry(*viewpoint)
            .or_insert_with(|| view.setting.sight().viewshed(*cell, eye, TARGET, reach));
        seen.cells().for_each(|cell| tint.pixels[map.index(cell)] = Color32::TRANSPARENT);
    }
    softened(tint)
}

/// A tint on the ground that some units would see from these places. Those that stand together count as one.
pub fn seen_from(
    view: &SideView,
    units: impl Iterator<Item = (Point, TypeId)>,
    colour: Color32,
) -> ColorImage {
    let (setting, mut blocks) = (&view.setting, BTreeSet::new());
    let mut tint = whole(&setting.map, |_| Color32::TRANSPARENT);
    for (at, kind) in units.map(|(at, kind)| (setting.map.clamp(at).cell(), &setting.rules[kind])) {
        if blocks.insert((at.x / 3, at.y / 3)) {
            let seen =
                setting.sight().viewshed(at, kind.height, TARGET, setting.sight_range(kind, view.tick));
            seen.cells().for_each(|cell| tint.pixels[setting.map.index(cell)] = colour);
        }
    }
    softened(tint)
}

/// Blurs by a cell each way, so that the edge of dead ground shows no squares.
fn softened(mut image: ColorImage) -> ColorImage {
    let width = image.width();
    let mean = |a: Color32, b: Color32, c: Color32| {
        let part = |n: usize| ((u16::from(a[n]) + 2 * u16::from(b[n]) + u16::from(c[n])) / 4) as u8;
        Color32::from_rgba_premultiplied(part(0), part(1), part(2), part(3))
    };
    for step in [1, width] {
        let before = image.pixels.clone();
        for index in step..before.len().saturating_sub(step) {
            if step == width || (1..width - 1).contains(&(index % width)) {
                image.pixels[index] = mean(before[index - step], before[index], before[index + step]);
            }
        }
    }
    image
}
