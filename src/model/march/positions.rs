//! Picking places to fire from: hull down, in a wood's edge or in houses, each with a view and a way back.

use nav::NavMap;
use terrain::{Cell, Metres, Point};

use crate::odds::{ENEMY_EYE, flying_height, is_hull_down};
use crate::{Flood, Rules, Setting, TypeId, UnitType, WeaponKind, is_wet};

/// What a place is worth for a view, or to an unarmed unit for being hidden. It outweighs all the rest.
const VIEW: f32 = 10.0;
const HULL_DOWN: f32 = 1.5;
const WAY_BACK: f32 = 1.0;
const COVER: f32 = 2.0;
const CONCEALMENT: f32 = 1.0;
/// What it loses for being nearer to a friend than the spacing, and for each cell from the unit's slot or of road to it.
const CROWDED: f32 = 1.0;
const OFF_SLOT: f32 = 0.06;
const FAR: f32 = 0.03;
/// Cells that a unit will back to get out of sight.
const BACKS: u8 = 3;
/// The most cells from a place in a wood or a village to the edge that stands for it.
const TO_THE_EDGE: usize = 10;
/// Each further unit of a company widens the ground that it looks over by so much.
const ROOM_EACH: Metres = Metres(12.0);
const PLATOON: usize = 4;
const WIDEST: Metres = Metres(600.0);

/// The ground round a point, judged for firing on another.
pub struct FiringPlaces<'a> {
    setting: &'a Setting,
    nav: &'a NavMap,
    near: Point,
    radius: Metres,
    watch: Cell,
    /// Each cell with its worth, for each type that has been placed.
    judged: Vec<(TypeId, Vec<(Cell, f32)>)>,
}

pub fn can_fire_directly(rules: &Rules, kind: &UnitType) -> bool {
    let indirect = |weapon: &crate::Weapon| weapon.kind == WeaponKind::Indirect;
    !kind.weapons.is_empty() && !rules.weapons_of(kind).any(indirect)
}

/// What can be seen of `watch` from the side of `from`: the edge of the wood or village, if it lies inside one.
fn face(setting: &Setting, watch: Cell, from: Cell) -> Cell {
    let inside =
        watch.line_to(from).take(TO_THE_EDGE).take_while(|cell| setting.map.figures(*cell).height.0 > 0.0);
    inside.last().unwrap_or(watch)
}

/// Whether a unit on `from` could fire on a vehicle at `watch`, as far as the ground goes.
pub fn has_view(setting: &Setting, kind: &UnitType, from: Cell, watch: Cell) -> bool {
    let hover = if kind.flies() { flying_height(setting.map.figures(from), true).0 } else { 0.0 };
    setting.sight().clear(from, Metres(hover + kind.height.0), face(setting, watch, from), ENEMY_EYE)
}

impl<'a> FiringPlaces<'a> {
    pub fn new(
        setting: &'a Setting,
        nav: &'a NavMap,
        near: Point,
        radius: Metres,
        watch: Cell,
    ) -> FiringPlaces<'a> {
        FiringPlaces { setting, nav, near, radius, watch, judged: Vec::new() }
    }

    /// How far from its waypoint a march of so many units takes position.
    pub fn radius(setting: &Setting, units: usize) -> Metres {
        let more = ROOM_EACH.0 * units.saturating_sub(PLATOON) as f32;
        Metres((setting.figures.drills.position_radius + more).min(WIDEST.0))
    }

    /// The best place that is left for a unit whose slot is at `wanted`. One that has nothing to fire hides.
    pub fn best(&mut self, kind: TypeId, wanted: Point, spacing: Metres, taken: &[Point]) -> Option<Point> {
        let known = self.judged.iter().position(|(other, _)| *other == kind).unwrap_or_else(|| {
            self.judged.push((kind, self.judge(&self.setting.rules[kind])));
            self.judged.len() - 1
        });
        let worth = |&(cell, worth): &(Cell, f32)| {
            let gap = taken.iter().map(|other| (*other - cell.centre()).length()).fold(f32::MAX, f32::min);
            let crowded = if gap < spacing.cells() * 0.8 { CROWDED } else { 0.0 };
            (gap > 0.7).then(|| (cell, worth - crowded - OFF_SLOT * (cell.centre() - wanted).length()))
        };
        let places = self.judged[known].1.iter().filter_map(worth);
        places.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell.centre())
    }

    fn judge(&self, kind: &UnitType) -> Vec<(Cell, f32)> {
        let FiringPlaces { setting, nav, near, watch, .. } = *self;
        let (map, sight, mobility) = (nav.map(), setting.sight(), kind.mobility());
        let is_dry = |cell: Cell| kind.flies() || !is_wet(map, cell);
        let start = nav.start_for(map.clamp(near).cell(), mobility);
        let flood =
            Flood::from(nav, start, mobility, self.radius.cells(), |cell| is_dry(cell) || !is_dry(start));
        let fires = can_fire_directly(&setting.rules, kind);
        let is_seen = |cell: Cell| sight.clear(face(setting, watch, cell), ENEMY_EYE, cell, kind.height);
        let has_way_back = |cell: Cell| {
            let away = watch.centre().bearing_to(cell.centre());
            let ways = (1..=BACKS).flat_map(|cells| {
                [0.0, 50.0, -50.0].map(|turn| away.turned(turn).direction() * f32::from(cells))
            });
            ways.map(|way| cell.centre() + way)
                .any(|behind| nav.line_clear(cell.centre(), behind, mobility) && !is_seen(behind.cell()))
        };
        let worth = |cell: Cell| {
            let ground = map.figures(cell);
            let shelter =
                if kind.flies() { 0.0 } else { COVER * ground.cover + CONCEALMENT * ground.concealment };
            let edge = face(setting, watch, cell).centre();
            shelter
                + match fires {
                    false if !is_seen(cell) => VIEW,
                    false => (cell.distance(watch).0 - near.distance(watch.centre()).0) / self.radius.0,
                    true if has_view(setting, kind, cell, watch) => {
                        let hull_down = is_hull_down(sight, edge, ENEMY_EYE, cell.centre(), kind);
                        VIEW + if hull_down { HULL_DOWN } else { 0.0 }
                            + if has_way_back(cell) { WAY_BACK } else { 0.0 }
                    }
                    true => 0.0,
                }
        };
        // Nobody goes more than half way to what he is to fire on.
        let keeps_off = |cell: Cell| cell.distance(watch).0 * 2.0 >= near.distance(watch.centre()).0;
        let usable = flood
            .reached
            .iter()
            .filter(|(cell, _)| is_dry(*cell) && nav.passable(*cell, mobility) && keeps_off(*cell));
        usable.map(|&(cell, time)| (cell, worth(cell) - FAR * time)).collect()
    }
}
