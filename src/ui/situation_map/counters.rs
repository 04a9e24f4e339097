//! Lays out the counters of formations and contacts for the current zoom, so that none hides another.

use std::collections::BTreeSet;

use bevy_egui::egui::{Pos2, Rect, Vec2, remap_clamp, vec2};
use model::{
    Contact, FormationId, FormationView, Identity, Role, Rules, Silhouette, Status, UnitView, Viewer,
};
use terrain::Point;

use super::SituationMap;
use crate::map_view::MapCamera;
use crate::symbols::{Echelon, PLATOON_WIDTH, Symbol};
use crate::words;

/// From this many points a cell, vehicles and men are drawn as themselves.
pub const CLOSE: f32 = 13.0;
/// Below this many points a cell, a company that keeps together is one symbol.
const FAR: f32 = 3.2;
/// How far on the screen a platoon may be from its company's middle and still merge into it.
const COMPANY_REACH: f32 = 46.0;
/// Contacts nearer than this on the screen share a symbol.
const CONTACT_REACH: f32 = 34.0;
/// The room that a symbol needs with its echelon mark and strength bar.
const ROOM: Vec2 = vec2(39.0, 40.0);
/// Symbols shrink when they would need more than this share of the map's area, down to this share of their size.
const MOST_COVERED: f32 = 0.25;
const SMALLEST: f32 = 0.45;
/// Symbols that are pushed in one frame, each counted once for each round. A great crowd never parts anyway.
const MOST_PUSHES: usize = 1500;

/// Of the symbol of a contact that is out of sight.
const STALE_WIDTH: f32 = 21.0;
/// Seconds after which such a contact is named only in its tooltip.
const NAMELESS: u32 = 300;

pub struct Counter {
    /// None for contacts.
    pub formation: Option<FormationId>,
    pub symbol: Symbol,
    /// Where its units really are.
    pub anchor: Pos2,
    pub at: Pos2,
    pub width: f32,
    pub label: String,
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
    let mut counters = contacts(situation_map, camera);
    counters.extend(formations(situation_map, camera));
    counters.retain(|counter| camera.viewport.expand(40.0).contains(counter.anchor));
    if camera.pixels_per_cell >= CLOSE {
        for counter in &mut counters {
            counter.at.y -= 22.0 + camera.pixels_per_cell * 0.9;
            counter.width *= 0.85;
        }
    }
    // Far out, full-sized symbols would be pushed kilometres from their units.
    let by_zoom = remap_clamp(camera.pixels_per_cell, 1.0..=2.4, 0.66..=1.0);
    let scale = by_zoom.min(fitting_scale(counters.len(), camera.viewport).max(SMALLEST));
    let mut places: Vec<Pos2> = counters.iter().map(|counter| counter.at / scale).collect();
    spread(&mut places);
    for (counter, place) in counters.iter_mut().zip(places) {
        // None is pushed out of view.
        let room = camera.viewport.shrink(PLATOON_WIDTH * 0.6).union(Rect::from_pos(counter.anchor));
        (counter.at, counter.width) = (room.clamp(place * scale), counter.width * scale);
    }
    counters
}

fn formations(situation_map: &SituationMap, camera: &MapCamera) -> Vec<Counter> {
    let view = &situation_map.view;
    let place = |platoon: &[UnitView]| {
        let units = platoon.iter().filter(|unit| unit.status == Status::Active);
        let at = Point::mean(units.map(|unit| situation_map.pose(unit).at))?;
        Some((view.formation(platoon[0].platoon)?, camera.to_screen(at)))
    };
    let above = |formation: &FormationView| view.formation(formation.parent?)?.parent;
    let battalions: BTreeSet<FormationId> = view.formations.iter().filter_map(above).collect();
    let mut platoons: Vec<(&FormationView, Pos2)> =
        view.units.chunk_by(|a, b| a.platoon == b.platoon).filter_map(place).collect();
    platoons.sort_by_key(|(platoon, _)| platoon.parent);
    let counter = |formation: &FormationView, echelon, anchor| Counter {
        formation: Some(formation.id),
        symbol: Symbol {
            selected: situation_map.selection.holds(view, formation),
            ..Symbol::new(formation.side, situation_map.summary(formation.id).role, echelon)
        },
        anchor,
        at: anchor,
        width: PLATOON_WIDTH,
        label: words::call_sign(formation) + if formation.broken_until.is_some() { " · broken" } else { "" },
        caption: None,
        contacts: Vec::new(),
    };
    let mut counters = Vec::new();
    for group in platoons.chunk_by(|a, b| a.0.parent == b.0.parent) {
        let middle =
            (group.iter().fold(Vec2::ZERO, |sum, (_, at)| sum + at.to_vec2()) / group.len() as f32).to_pos2();
        let company = group[0].0.parent.and_then(|id| view.formation(id)).filter(|company| {
            // A platoon picked out of its company stays in sight.
            let picked_apart = !situation_map.selection.holds(view, company)
                && group.iter().any(|(p, _)| situation_map.selection.holds(view, p));
            let together = group.iter().all(|(_, at)| at.distance_sq(middle) < COMPANY_REACH * COMPANY_REACH);
            // A battalion's own platoons are not the battalion.
            camera.pixels_per_cell < FAR
                && group.len() > 1
                && together
                && !picked_apart
                && !battalions.contains(&company.id)
        });
        match company {
            Some(company) => counters.push(counter(company, Echelon::Company, middle)),
            None => {
                counters.extend(group.iter().map(|(platoon, at)| counter(platoon, Echelon::Platoon, *at)))
            }
        }
    }
    counters
}

fn contacts(situation_map: &SituationMap, camera: &MapCamera) -> Vec<Counter> {
    let view = &situation_map.view;
    let Viewer::Side(side) = view.viewer else { return Vec::new() };
    let reach = CONTACT_REACH.max(camera.pixels_per_cell * 4.0);
    let mut groups: Vec<(Pos2, Vec2, Vec<Contact>)> = Vec::new();
    // Those in sight come first, so that an old contact joins a fresh one and not the other way round.
    for in_sight in [true, false] {
        for contact in view.contacts.iter().filter(|contact| contact.in_sight == in_sight) {
            let at = camera.to_screen(situation_map.contact_pose(contact).at);
            match groups.iter_mut().find(|(first, ..)| first.distance_sq(at) < reach * reach) {
                Some((_, sum, group)) => {
                    *sum += at.to_vec2();
                    group.push(*contact);
                }
                None => groups.push((at, at.to_vec2(), vec![*contact])),
            }
        }
    }
    let rules = &view.setting.rules;
    let counter = |(_, sum, group): (Pos2, Vec2, Vec<Contact>)| {
        let best =
            group.iter().map(|contact| contact.identity).max_by_key(|identity| worth(rules, *identity));
        let best = best.unwrap_or(Identity::Unknown);
        let age = group.iter().map(|contact| view.tick.since(contact.last_seen)).min().unwrap_or(0);
        let mut label = words::identity(rules, best).to_string();
        if group.len() > 1 {
            let alike = group.iter().all(|contact| contact.identity == best);
            label += &if alike { format!(" ×{}", group.len()) } else { format!(" +{}", group.len() - 1) };
        }
        match age {
            ..60 => {}
            60..NAMELESS => label += &format!(" · {} min", age / 60),
            _ => label.clear(),
        }
        let stale = !group[0].in_sight;
        let anchor = (sum / group.len() as f32).to_pos2();
        let symbol = Symbol { stale, ..Symbol::new(side.enemy(), role(rules, best), Echelon::Unit) };
        Counter {
            formation: None,
            symbol,
            anchor,
            at: anchor,
            width: if stale { STALE_WIDTH } else { PLATOON_WIDTH - 2.0 },
            label,
            caption: None,
            contacts: group,
        }
    };
    groups.into_iter().map(counter).collect()
}

/// How much a contact matters to the name of its group.
pub(super) fn worth(rules: &Rules, identity: Identity) -> u32 {
    match identity {
        Identity::Unknown => 0,
        Identity::Classified(_) => 1,
        Identity::Identified(kind) => 2 + rules[kind].cost,
    }
}

fn role(rules: &Rules, identity: Identity) -> Option<Role> {
    match identity {
        Identity::Unknown | Identity::Classified(Silhouette::Vehicle) => None,
        Identity::Classified(Silhouette::Infantry) => Some(Role::Rifle),
        Identity::Classified(Silhouette::Tank) => Some(Role::Tank),
        Identity::Classified(Silhouette::Helicopter) => Some(Role::Helicopter),
        Identity::Identified(kind) => Some(rules[kind].role),
    }
}

/// Pushes overlapping symbols apart. A small move of a unit makes only a small move of the result,
/// so that nothing jumps about.
fn spread(places: &mut [Pos2]) {
    let mut order: Vec<usize> = (0..places.len()).collect();
    for _ in 0..(MOST_PUSHES / places.len().max(1)).clamp(2, 12) {
        order.sort_unstable_by(|a, b| places[*a].x.total_cmp(&places[*b].x));
        let mut pushes = vec![Vec2::ZERO; places.len()];
        let sorted: Vec<(usize, Pos2)> = order.iter().map(|index| (*index, places[*index])).collect();
        for (rank, &(a, here)) in sorted.iter().enumerate() {
            let beside = sorted[rank + 1..].iter().take_while(|(_, there)| there.x - here.x < ROOM.x);
            for &(b, there) in beside.filter(|(_, there)| (there.y - here.y).abs() < ROOM.y) {
                let apart = (there - here) / ROOM;
                let overlap = 1.0 - apart.abs().max_elem();
                if overlap > 0.01 {
                    let gap = apart.length_sq().sqrt();
                    let way = if gap < 1e-3 { Vec2::angled(a as f32) } else { apart / gap };
                    pushes[a] -= way * ROOM * overlap * 0.5;
                    pushes[b] += way * ROOM * overlap * 0.5;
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
        spread(&mut places);
        assert_eq!(places[4], pos2(300.0, 0.0));
        let frame = |at: &Pos2| Rect::from_center_size(*at, Vec2::splat(PLATOON_WIDTH));
        for (index, place) in places.iter().enumerate() {
            assert!(places[..index].iter().all(|other| !frame(other).intersects(frame(place))), "{places:?}");
        }
    }
}
