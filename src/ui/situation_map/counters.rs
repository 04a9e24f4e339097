//! Lays out the counters of formations and contacts for the current zoom, so that none hides another.

use std::collections::BTreeSet;

use bevy_egui::egui::{Pos2, Rect, Vec2, remap_clamp, vec2};
use model::{Contact, Echelon, FormationId, Recipient, Status, UnitView};
use terrain::Point;

use super::level_of_detail::stands_for;
use super::{SituationMap, contact_counters};
use crate::map_view::MapCamera;
use crate::symbols::{PLATOON_WIDTH, Symbol};
use crate::words;

/// From this many points a cell, vehicles and men are drawn as themselves.
pub const CLOSE: f32 = 13.0;
/// Below this many points a cell, a company that keeps together is one symbol.
const FAR: f32 = 3.2;
/// Below this many, a battalion's own platoons are only dots beside its companies.
const MINOR_FROM: f32 = 2.4;
/// How far on the screen a platoon may be from its company's middle and still merge into it.
const COMPANY_REACH: f32 = 46.0;
/// The room that a symbol needs with its echelon mark and strength bar.
const ROOM: Vec2 = vec2(39.0, 40.0);
/// Symbols shrink when they would need more than this share of the map's area, down to this share of their size.
const MOST_COVERED: f32 = 0.25;
const SMALLEST: f32 = 0.45;
/// Symbols that are pushed in one frame, each counted once for each round. A great crowd never parts anyway.
const MOST_PUSHES: usize = 1500;

pub struct Counter {
    /// None for contacts.
    pub formation: Option<FormationId>,
    pub symbol: Symbol,
    /// Where its units really are.
    pub anchor: Pos2,
    pub at: Pos2,
    pub width: f32,
    pub label: String,
    /// What it is doing, to be written under its name.
    pub stage: String,
    /// Where its label is, if it found room.
    pub caption: Option<Rect>,
    /// For its tooltip, if it is not a formation.
    pub contacts: Vec<Contact>,
}

impl Counter {
    pub fn bounds(&self) -> Rect {
        self.symbol.bounds(self.at, self.width)
    }

    /// With its echelon mark, strength bar and selection ring.
    pub fn extent(&self) -> Rect {
        let marks = vec2(1.0, if self.formation.is_some() { 7.0 } else { 0.0 });
        self.bounds().expand2(marks).expand(if self.symbol.selected { 3.5 } else { 0.0 })
    }
}

/// The scale at which so many symbols would cover as much of the map as they may.
fn fitting_scale(count: usize, viewport: Rect) -> f32 {
    (viewport.area() * MOST_COVERED / (count as f32 * ROOM.x * ROOM.y)).sqrt()
}

/// Whether even the smallest symbols are too many. Badges and leading lines would then only hide them.
pub fn is_crowd(counters: &[Counter], viewport: Rect) -> bool {
    fitting_scale(counters.len(), viewport) < SMALLEST
}

pub fn lay_out(situation_map: &SituationMap, camera: &MapCamera) -> Vec<Counter> {
    let mut counters = contact_counters::lay_out(situation_map, camera);
    counters.extend(formations(situation_map, camera));
    counters.retain(|counter| camera.viewport.expand(40.0).contains(counter.anchor));
    if camera.pixels_per_cell >= CLOSE {
        for counter in &mut counters {
            counter.at.y -= 22.0 + camera.pixels_per_cell * 0.9;
            counter.width *= 0.85;
        }
    }
    // Far out, full-sized symbols would be pushed kilometres from their units.
    let by_zoom =
        remap_clamp(camera.pixels_per_cell, 1.0..=2.4, [0.66, 0.8, 0.9][situation_map.level as usize]..=1.0);
    let scale = by_zoom.min(fitting_scale(counters.len(), camera.viewport).max(SMALLEST));
    let mut places: Vec<Pos2> = counters.iter().map(|counter| counter.at / scale).collect();
    let sizes = Vec::from_iter(counters.iter().map(|counter| (counter.width / PLATOON_WIDTH).max(0.65)));
    spread(&mut places, &sizes);
    for (counter, place) in counters.iter_mut().zip(places) {
        // None is pushed out of view.
        let room = camera.viewport.shrink(PLATOON_WIDTH * 0.6).union(Rect::from_pos(counter.anchor));
        (counter.at, counter.width) = (room.clamp(place * scale), counter.width * scale);
    }
    counters
}

/// A platoon on the screen.
#[derive(Clone, Copy)]
struct Placed {
    platoon: FormationId,
    at: Pos2,
    is_in_a_company: bool,
}

fn middle(platoons: impl Iterator<Item = Placed>) -> Option<Pos2> {
    Point::mean(platoons.map(|it| Point::new(it.at.x, it.at.y))).map(|at| Pos2::new(at.x, at.y))
}

fn formations(situation_map: &SituationMap, camera: &MapCamera) -> Vec<Counter> {
    let (view, selection, level) = (&situation_map.view, &situation_map.selection, situation_map.level);
    let battalions: BTreeSet<FormationId> =
        view.formations.iter().filter_map(|it| view.formation(it.parent?)?.parent).collect();
    let place = |units: &[UnitView]| {
        let active = units.iter().filter(|unit| unit.status == Status::Active);
        let at = camera.to_screen(Point::mean(active.map(|unit| situation_map.pose(unit).at))?);
        let is_in_a_company =
            view.formation(units[0].platoon)?.parent.is_some_and(|it| !battalions.contains(&it));
        Some(Placed { platoon: units[0].platoon, at, is_in_a_company })
    };
    // Whatever has been picked out of a larger formation stays in sight.
    let shown_as = |placed: &Placed| {
        let whole = stands_for(view, placed.platoon, level.max(Echelon::Company));
        let parts = view.chain_of_command(placed.platoon).take_while(|id| *id != whole);
        let picked = parts.filter(|id| selection.0.contains(&Recipient::Formation(*id))).last();
        let is_apart = level < Echelon::Battalion && !placed.is_in_a_company;
        picked.unwrap_or(if is_apart { placed.platoon } else { whole })
    };
    let platoons = view.units.chunk_by(|a, b| a.platoon == b.platoon).filter_map(place);
    let mut platoons = Vec::from_iter(platoons.map(|placed| (shown_as(&placed), placed)));
    platoons.sort_by_key(|(formation, _)| *formation);

    let counter = |id: FormationId, anchor: Pos2| {
        let formation = view.formation(id)?;
        let echelon = match view.units_of(id) {
            [] if battalions.contains(&id) => Echelon::Battalion,
            [] => Echelon::Company,
            _ => Echelon::Platoon,
        };
        let symbol = situation_map.summary(id).symbol(view, formation.side, echelon.into());
        let selected = selection.holds(view, formation);
        // Beside companies, a battalion's own platoons are small, and are named when they are pointed at.
        // So are those that stand alone, once the companies crowd each other.
        let stands_alone = || {
            echelon == Echelon::Platoon
                && level == Echelon::Battalion
                && view.formations.iter().any(|it| it.side == formation.side && it.parent.is_some())
        };
        let is_minor = echelon < level
            && formation.parent.map_or_else(stands_alone, |it| battalions.contains(&it))
            && !selection.0.contains(&Recipient::Formation(id));
        if is_minor && camera.pixels_per_cell < MINOR_FROM {
            return None;
        }
        let broken = if formation.broken_until.is_some() { " · broken" } else { "" };
        Some(Counter {
            formation: Some(id),
            symbol: Symbol { selected, ..symbol },
            anchor,
            at: anchor,
            width: PLATOON_WIDTH * if is_minor { 0.6 } else { [1.0, 1.0, 1.25][echelon as usize] },
            label: if is_minor { String::new() } else { words::call_sign(formation) + broken },
            stage: if echelon == Echelon::Battalion {
                situation_map.assignment(id).stage.clone()
            } else {
                String::new()
            },
            caption: None,
            contacts: Vec::new(),
        })
    };
    let mut counters = Vec::new();
    for group in platoons.chunk_by(|a, b| a.0 == b.0) {
        let all = || group.iter().map(|(_, placed)| *placed);
        // A battalion is where its companies are, not halfway back to its trucks.
        let Some(at) = middle(all().filter(|it| it.is_in_a_company)).or_else(|| middle(all())) else {
            continue;
        };
        let is_together = || group.len() > 1 && all().all(|it| it.at.distance(at) < COMPANY_REACH);
        match level > Echelon::Platoon || camera.pixels_per_cell < FAR && is_together() {
            true => counters.extend(counter(group[0].0, at)),
            false => counters.extend(all().filter_map(|it| counter(it.platoon, it.at))),
        }
    }
    counters
}

/// Pushes overlapping symbols apart. A small move of a unit makes only a small move of the result,
/// so that nothing jumps about.
fn spread(places: &mut [Pos2], sizes: &[f32]) {
    let mut order: Vec<usize> = (0..places.len()).collect();
    for _ in 0..(MOST_PUSHES / places.len().max(1)).clamp(2, 12) {
        order.sort_unstable_by(|a, b| places[*a].x.total_cmp(&places[*b].x));
        let mut pushes = vec![Vec2::ZERO; places.len()];
        let sorted: Vec<(usize, Pos2)> = order.iter().map(|index| (*index, places[*index])).collect();
        for (rank, &(a, here)) in sorted.iter().enumerate() {
            let beside = sorted[rank + 1..].iter().take_while(|(_, there)| there.x - here.x < ROOM.x);
            for &(b, there) in beside.filter(|(_, there)| (there.y - here.y).abs() < ROOM.y) {
                let room = ROOM * ((sizes[a] + sizes[b]) / 2.0).min(1.0);
                let apart = (there - here) / room;
                let overlap = 1.0 - apart.abs().max_elem();
                if overlap > 0.01 {
                    let gap = apart.length_sq().sqrt();
                    let way = if gap < 1e-3 { Vec2::angled(a as f32) } else { apart / gap };
                    pushes[a] -= way * room * overlap * 0.5;
                    pushes[b] += way * room * overlap * 0.5;
                }
            }
        }
        if pushes.iter().all(|push| *push == Vec2::ZERO) {
            return;
        }
        places.iter_mut().zip(pushes).for_each(|(place, push)| *place += push);
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::pos2;

    use super::*;

    #[test]
    fn stacked_symbols_part_and_a_lone_one_stays() {
        let mut places = [pos2(0.0, 0.0), pos2(0.0, 0.0), pos2(6.0, 3.0), pos2(-4.0, 9.0), pos2(300.0, 0.0)];
        spread(&mut places, &[1.0; 5]);
        assert_eq!(places[4], pos2(300.0, 0.0));
        let frame = |at: &Pos2| Rect::from_center_size(*at, Vec2::splat(PLATOON_WIDTH));
        for (index, place) in places.iter().enumerate() {
            assert!(places[..index].iter().all(|other| !frame(other).intersects(frame(place))), "{places:?}");
        }
    }
}
