//! What the enemy overlooks, from where he is known to be or is expected.

use std::collections::BTreeMap;

use super::force::centre_of_mass;
use super::ground::{cells_between, in_sight};
use super::survey::Place;
use super::turn::{Turn, step};
use crate::nav::{NavMap, Threat};
use crate::sim::Silhouette;
use crate::terrain::{Metres, Point, Terrain};

/// Enemies in a square of this many cells count as one group.
const SQUARE: u16 = 10;
const MOST_GROUPS: usize = 12;
/// Any vehicle but a tank may carry missiles.
const VEHICLE_REACH: Metres = Metres(4000.0);
const TANK_REACH: Metres = Metres(3000.0);
const INFANTRY_REACH: Metres = Metres(1000.0);
/// The fighting points that make a danger of 1: about a platoon of tanks.
const PLATOON: f32 = 350.0;
/// The cosine of the angle from ahead within which a vehicle shows its front armour.
const FRONTAL_ARC: f32 = 0.75;
/// The ground about a wreck is taken to be as deadly as its own spot.
const KILLING_GROUND: Metres = Metres(150.0);

#[derive(Clone, Copy)]
struct Group {
    at: Point,
    reach: Metres,
    strength: f32,
}

pub struct Danger<'a> {
    turn: &'a Turn<'a>,
    groups: Vec<Group>,
    /// Where its own vehicles have been lost, whether or not the firer was seen.
    wrecks: Vec<Point>,
}

impl<'a> Danger<'a> {
    /// The groups that matter most to the ground around a point.
    pub fn around(turn: &'a Turn<'a>, centre: Point) -> Danger<'a> {
        let mut squares: BTreeMap<(u16, u16, u16), Vec<(Point, f32)>> = BTreeMap::new();
        for enemy in turn.intel.near(centre, Metres(1.25 * VEHICLE_REACH.0)) {
            let reach = match enemy.silhouette {
                Some(Silhouette::Infantry) => INFANTRY_REACH,
                Some(Silhouette::Tank) => TANK_REACH,
                _ => VEHICLE_REACH,
            };
            let square = (enemy.at.cell().x / SQUARE, enemy.at.cell().y / SQUARE, reach.0 as u16);
            squares.entry(square).or_default().push((enemy.at, enemy.strength));
        }
        let group = |((_, _, reach), members): ((_, _, u16), Vec<(Point, f32)>)| {
            let reach = Metres(f32::from(reach));
            // The member nearest the middle, since the middle itself may be in a house or a wood.
            let middle = centre_of_mass(members.iter().copied())?;
            let at = members.iter().map(|(at, _)| *at).min_by_key(|at| at.distance(middle).0 as u32)?;
            Some(Group { at, reach, strength: members.iter().map(|(_, strength)| strength).sum() })
        };
        let mut groups: Vec<Group> = squares.into_iter().filter_map(group).collect();
        let weight = |group: &Group| group.strength * group.reach.0 / (1500.0 + group.at.distance(centre).0);
        groups.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        groups.truncate(MOST_GROUPS);
        let own = turn.view.wrecks.iter().filter(|wreck| wreck.side == turn.side).map(|wreck| wreck.at);
        let wrecks = own.filter(|at| at.distance(centre) < TANK_REACH).collect();
        Danger { turn, groups, wrecks }
    }

    /// Adds the enemy who has not been sighted yet, on his way in to a place.
    pub fn expecting(mut self, place: &Place) -> Self {
        let strength = self.turn.intel.unsighted() / (3 * self.turn.view.holders.len().max(1)) as f32;
        let way_in = place.approach.iter().skip(1).step_by(2).take(2).map(|cell| cell.centre());
        self.groups.extend(way_in.chain([place.centre()]).map(|at| Group {
            at,
            reach: VEHICLE_REACH,
            strength,
        }));
        self
    }

    pub fn is_none(&self) -> bool {
        self.groups.is_empty()
    }

    /// Leaves out those who are at a place.
    pub fn besides(mut self, place: &Place) -> Self {
        self.groups.retain(|group| place.outside(group.at).0 > 300.0);
        self
    }

    /// The platoons' worth of fire that can reach a point. Fire from far off counts for less.
    pub fn at(&self, point: Point) -> f32 {
        self.passing(point, Point::ZERO)
    }

    /// The same for a platoon that is driving `way`, and shows its thin sides to all who are not ahead.
    fn passing(&self, point: Point, way: Point) -> f32 {
        let weights = self.turn.weights();
        let flank = |from: Point| way != Point::ZERO && (from - point).direction().dot(way) < FRONTAL_ARC;
        let fire = |group: &Group| {
            let nearness = 1.0 - group.at.distance(point).0 / group.reach.0;
            let bears = nearness > 0.0 && in_sight(self.turn.view, group.at, point);
            let aspect = || if flank(group.at) { weights.flank_fear } else { 1.0 };
            if bears { group.strength * (0.3 + nearness) * aspect() } else { 0.0 }
        };
        let fire = self.groups.iter().map(fire).sum::<f32>() / PLATOON;
        if fire == 0.0 {
            return 0.0;
        }
        let lost = self.wrecks.iter().filter(|wreck| wreck.distance(point) < KILLING_GROUND).count();
        fire + weights.wreck_fear * lost.min(4) as f32 / 4.0
    }

    /// The danger along a route, summed by the kilometre of open ground: slow going counts for more.
    pub fn on_route(&self, points: &[Point]) -> f32 {
        const STRIDE: f32 = 4.0;
        let map = &self.turn.view.setting.map;
        let open = map.table[Terrain::Open].tracked;
        let (mut sum, mut next) = (0.0, STRIDE / 2.0);
        for pair in points.windows(2) {
            let (length, way) = ((pair[1] - pair[0]).length(), (pair[1] - pair[0]).direction());
            while next < length {
                let point = map.clamp(pair[0] + way * next);
                sum += self.passing(point, way) * open / map.figures(point.cell()).tracked.max(0.15);
                next += STRIDE;
            }
            next -= length;
        }
        sum * Metres::from_cells(STRIDE).0 / 1000.0
    }

    /// The danger along a straight drive, summed by the kilometre.
    pub fn along(&self, from: Point, to: Point) -> f32 {
        const SAMPLES: f32 = 10.0;
        let stride = ((to - from).length() / SAMPLES).max(4.0) as usize;
        let lane = cells_between(&self.turn.view.setting.map, from, to).step_by(stride);
        let way = (to - from).direction();
        lane.map(|cell| self.passing(cell.centre(), way)).sum::<f32>() * Metres::from_cells(stride as f32).0
            / 1000.0
    }

    /// The same without the last few lengths, where a platoon comes up to its crest.
    pub fn short_of(&self, from: Point, to: Point) -> f32 {
        self.along(from, step(to, (from - to).direction(), from.distance(to).0.min(100.0)))
    }

    /// The fighting points that bear on the worse of a drive's middle and its end.
    pub fn worst(&self, from: Point, to: Point) -> f32 {
        self.at(from.lerp(to, 0.5)).max(self.at(to)) * PLATOON
    }

    /// The side's obstacle map with these groups and killing grounds as its threats.
    pub fn chart(&self) -> NavMap {
        let threat = |group: &Group| Threat {
            at: group.at.cell(),
            reach: group.reach,
            weight: (8.0 * group.strength / PLATOON).clamp(1.0, 8.0) as u8,
        };
        let mut chart = self.turn.view.nav.clone();
        let graves = self.wrecks.iter().map(|at| Threat {
            at: at.cell(),
            reach: Metres(2.0 * KILLING_GROUND.0),
            weight: 8,
        });
        chart.set_threats(graves.chain(self.groups.iter().map(threat)).collect());
        chart
    }
}
