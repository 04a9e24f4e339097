//! Scoring spots as firing positions and as hiding places.

use std::collections::BTreeMap;

use terrain::{Cell, Metres, Point};

use super::duel::Duel;
use super::force::Platoon;
use super::turn::{Turn, kilometres};
use crate::ground::study::{GroundStudy, Spot};

/// What the enemy's fire takes from a position, and what dead ground just behind it adds.
const RETURN_FIRE: f32 = 2.7;
const WAY_BACK: f32 = 3.5;
/// What hiding the hull adds, in a meeting and in a set piece.
const HULL_DOWN: (f32, f32) = (0.5, 2.5);
/// What a kilometre of road takes from a position on which a defender can be set down.
const AT_LEISURE: f32 = 0.1;

/// A side that is paid for time cares so many times more for its field of fire.
const TO_GAIN_TIME: f32 = 1.7;

impl<'a> Turn<'a> {
    /// What it takes from a spot that the enemy's halted guns already bear on it.
    pub fn as_overlooked(&self, spots: &[&GroundStudy]) -> impl Fn(&Spot) -> f32 + use<> {
        let price =
            |spot: &Spot| (spot.at, self.weights().overlooked * self.guns_bearing_on(spot.point()).sqrt());
        let prices: BTreeMap<Cell, f32> = spots.iter().flat_map(|study| study.spots()).map(price).collect();
        move |spot| prices[&spot.at]
    }

    /// Scores a spot as a platoon's firing position. It has only so many guns however much it sees,
    /// but everyone who sees it can fire back.
    pub fn as_firing_position(
        &self,
        platoon: &Platoon,
        among: &GroundStudy,
    ) -> impl Fn(&GroundStudy, &Spot) -> f32 + use<'a> {
        let duel = Duel::of(&self.view.setting.rules, platoon, self.platoons, |kind| self.sight_range(kind));
        let weights = self.weights();
        let (approach, has_infantry) =
            (self.approach(platoon, among.centre, among.radius, weights.wariness), platoon.has_infantry);
        // In a meeting every minute counts. Where a side has prepared its ground, a hidden hull counts for more.
        let is_set_piece = self.places.iter().any(|place| self.started_with(place).is_some());
        let (haste, hull_down) = match is_set_piece {
            true if self.may_set_down(platoon)
                && self.places.iter().any(|it| self.holder(it) == Some(self.side)) =>
            {
                (AT_LEISURE, HULL_DOWN.1)
            }
            true => (0.5 * weights.haste, HULL_DOWN.1),
            false => (weights.haste, HULL_DOWN.0),
        };
        let field_of_fire = weights.field_of_fire * if self.is_paid_for_time() { TO_GAIN_TIME } else { 1.0 };
        move |reading, spot| {
            let shelter = if has_infantry { (spot.shelter + spot.foot_shelter) / 2.0 } else { spot.shelter };
            let (dealt, taken) = reading.exchange(spot, &duel);
            field_of_fire * dealt.sqrt() - RETURN_FIRE * taken
                + weights.cover * shelter
                + hull_down * spot.hull_down()
                + WAY_BACK * spot.backed()
                - haste * approach.cost(spot.at)
        }
    }

    /// The nearest dead ground to `near`, as seen from `watchers`.
    pub fn hide(&self, platoon: &Platoon, near: Point, watchers: &[Point]) -> Option<Spot> {
        let near = self.view.setting.map.clamp(near);
        GroundStudy::new(self.view, near, Metres(360.0), watchers)
            .take(platoon, |reading, spot| as_hide(reading, spot, near))
    }
}

/// Scores a spot as somewhere to wait unseen. Woods would hide it too, but are slow to leave.
pub fn as_hide(reading: &GroundStudy, spot: &Spot, near: Point) -> f32 {
    -3.0 * reading.exposure(spot).sqrt() * (1.0 - 0.5 * spot.shelter) - kilometres(near, spot.point())
}
