//! The side's picture of danger, in the commander's terms.
//!
//! It measures danger as *hazard*: the platoons that would be lost, on average.

use std::sync::Arc;

use model::{DangerField, Party, Status, Threat, ThreatSource};
use nav::{Detour, NavMap};
use terrain::{Metres, Point};

use super::force::Platoon;
use super::turn::{Turn, step};
use crate::ground::survey::KeyTerrain;

/// The kilometres of road that a hazard of 1 is worth, in choosing a way.
pub const WORTH_A_PLATOON: f32 = 25.0;
/// The platoons of the enemy's, halted with their guns on a position, for which it is given up unless it is dug.
pub const OUTGUNNED: f32 = 0.4;
/// The fighting points of a typical platoon, and its units.
pub const PLATOON: f32 = 350.0;
const PLATOON_UNITS: f32 = 3.5;
/// The units that such a platoon kills in a second, at a usual range.
pub const PLATOON_FIRE: f32 = 0.05;
/// Seconds that a vehicle takes over a cell of open ground, and over a kilometre of road.
const A_CELL: f32 = 3.75;
const A_KILOMETRE: f32 = 75.0;
/// Its platoons have to keep in touch with each other, so they go less far aside than one that is on its own might.
pub const DETOUR: Detour = Detour::at_most(1.15, Metres(800.0));

/// Whether it is an enemy who stands still where he is known to be. Whoever drives into his view loses the exchange.
pub fn is_in_position(threat: &Threat) -> bool {
    threat.is_halted() && threat.source != ThreatSource::Expected
}

impl Turn<'_> {
    /// The danger to its main fighting strength, which stands for the rest wherever no one platoon is meant.
    pub fn danger(&self) -> &Arc<DangerField> {
        self.studies.danger.get_or_init(|| {
            let rules = &self.view.setting.rules;
            let on_the_ground =
                self.view.units.iter().map(|unit| unit.kind).filter(|kind| !rules[*kind].flies());
            let main = Party::new(&self.view.setting.rules, on_the_ground).map(|party| party.lead);
            self.view.danger().field(main.unwrap_or_else(|| self.view.units[0].kind))
        })
    }

    /// The map for searches in which the loss of a platoon is worth so many kilometres of road.
    pub fn wary(&self, kilometres: f32) -> NavMap {
        let kilometres = if self.doctrine.covered_routes { kilometres } else { 0.0 };
        self.view.nav.with_danger(self.danger().priced(kilometres * A_KILOMETRE / PLATOON_UNITS, DETOUR))
    }

    /// The hazard of driving across one cell.
    pub fn hazard_at(&self, point: Point) -> f32 {
        self.danger().at(self.view.setting.map.clamp(point)) * (A_CELL / PLATOON_UNITS)
    }

    /// A rough figure for a way that has not been searched.
    pub fn hazard_along(&self, line: &[Point]) -> f32 {
        let stretch = |ends: &[Point]| {
            let length = (ends[1] - ends[0]).length();
            let samples = length.ceil().max(1.0);
            let points = (0..samples as u32).map(|n| ends[0].lerp(ends[1], (n as f32 + 0.5) / samples));
            points.map(|at| self.hazard_at(at)).sum::<f32>() * length / samples
        };
        line.windows(2).map(stretch).sum()
    }

    /// The hazard of driving straight to the edge of a place.
    pub fn hazard_of_entering(&self, from: Point, place: &KeyTerrain) -> f32 {
        let way = (place.centre() - from).direction();
        self.hazard_along(&[from, step(from, way, place.outside(from).0.max(0.0))])
    }

    /// A platoon as it will march: mounted, if it has carriers.
    pub fn party(&self, platoon: &Platoon) -> Option<Party> {
        let (setting, units) = (&self.view.setting, self.view.units_of(platoon.id));
        let active = units.iter().filter(|unit| unit.status == Status::Active).map(|unit| unit.kind);
        Party::new(
            &setting.rules,
            active.filter(|kind| !(platoon.dismounted && setting.rules[*kind].on_foot())),
        )
    }

    /// The hazard to a party on a route, at its own speed and by its own odds.
    pub fn hazard_of_route(&self, party: &Party, route: &[Point]) -> f32 {
        self.hazard_where(party, route, |_| true)
    }

    /// The same on just the parts of it that count.
    pub fn hazard_where(&self, party: &Party, route: &[Point], counts: impl Fn(Point) -> bool) -> f32 {
        self.view.danger().field(party.lead).along(&self.view.nav, route, &party.movers, counts)
            / PLATOON_UNITS
    }

    /// The platoons' worth of enemies in position who can fire on a point.
    pub fn guns_bearing_on(&self, at: Point) -> f32 {
        if self.danger().at(at) == 0.0 {
            return 0.0;
        }
        let bearing = self.danger().overlooking(at.cell()).filter(|(threat, _)| is_in_position(threat));
        bearing.map(|(_, kills)| kills).sum::<f32>() / PLATOON_FIRE
    }
}
