//! Who has the better of a duel at each range: missiles outrange tanks, and tanks win close in.

use model::odds::kill_rate;
use model::{Rules, TypeId};
use terrain::Metres;

use super::force::Platoon;

const BAND: Metres = Metres(300.0);
const BANDS: usize = 15;
/// Points a minute below which fire hardly matters.
const NUISANCE: f32 = 8.0;

/// One platoon against a force that is taken to be equipped much as the commander's own is.
pub struct Duel {
    /// For each band of range, the shares of the harm done that it deals and that it takes.
    bands: [(f32, f32); BANDS],
}

impl Duel {
    pub fn of(rules: &Rules, platoon: &Platoon, all: &[Platoon], sight: impl Fn(TypeId) -> Metres) -> Duel {
        let mut kinds: Vec<TypeId> =
            all.iter().filter(|other| other.arm.fights()).map(|other| other.lead).collect();
        kinds.sort_unstable();
        let harm = |shooter: TypeId, target: TypeId, range: Metres| {
            let seen = range <= sight(shooter);
            if seen { kill_rate(rules, shooter, target, range) * rules[target].cost as f32 } else { 0.0 }
        };
        let bands = std::array::from_fn(|band| {
            let range = Metres((band as f32 + 0.5) * BAND.0);
            let (mut dealt, mut taken) = (0.0, 0.0);
            for alike in kinds.chunk_by(|a, b| a == b) {
                let share = alike.len() as f32 / kinds.len() as f32;
                dealt += share * harm(platoon.lead, alike[0], range);
                taken += share * harm(alike[0], platoon.lead, range);
            }
            let all = dealt + taken + NUISANCE;
            (dealt / all, taken / all)
        });
        Duel { bands }
    }

    /// What it deals and what it takes, each from 0 to 1.
    pub fn at(&self, range: Metres) -> (f32, f32) {
        self.bands.get((range.0 / BAND.0) as usize).copied().unwrap_or_default()
    }
}
