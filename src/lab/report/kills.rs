//! Who killed whom, from how far, and when.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use model::same_id;
use serde::Serialize;
use store::{BattleKey, BattleResult, LossRow};

pub const BAND_METRES: u32 = 250;
/// Past the longest weapon, and the longest battle.
const MAX_METRES: u32 = 100_000;
const MAX_MINUTES: u32 = scenario::MAX_MINUTES;

/// Each battle's losses, by their numbers.
pub type LossesByBattle<'a> = BTreeMap<&'a BattleKey, BTreeMap<u32, &'a LossRow>>;

pub fn by_battle(losses: &[LossRow]) -> LossesByBattle<'_> {
    let mut battles = LossesByBattle::new();
    losses.iter().for_each(|loss| _ = battles.entry(&loss.battle).or_default().insert(loss.number, loss));
    battles
}

#[derive(Serialize)]
pub struct Kills {
    /// Those whose losses are all listed. The rest is about them alone.
    pub battles_with_losses: u64,
    /// The commonest first, as are the ranges.
    pub kills: Vec<Killing>,
    pub ranges: Vec<WeaponRanges>,
    /// Of every weapon together.
    pub all_ranges: Option<WeaponRanges>,
    /// For each side, the units that it had lost by each whole minute from 0, in the mean battle.
    pub losses_over_time: BTreeMap<String, Vec<f64>>,
}

#[derive(Serialize)]
pub struct Killing {
    /// The victim's.
    pub side: String,
    pub kind: String,
    /// Its type; or where no unit did it, the weapon or the cause.
    pub killer: String,
    pub count: u64,
}

#[derive(Serialize)]
pub struct WeaponRanges {
    pub weapon: String,
    pub kills: u64,
    pub quartiles_m: [u32; 3],
    pub longest_m: u32,
    /// Kills in each band of range.
    pub bands: Vec<u64>,
}

impl Kills {
    pub fn of(results: &[&BattleResult], losses: &LossesByBattle) -> Option<Kills> {
        let minutes =
            results.iter().map(|result| result.seconds.div_ceil(60).min(MAX_MINUTES)).max()? as usize;
        let (mut battles, mut counts, mut ranges) = (0, BTreeMap::new(), BTreeMap::<_, Vec<u32>>::new());
        let mut over_time = BTreeMap::<String, Vec<f64>>::new();
        for result in results.iter().filter(|_| !losses.is_empty()) {
            let rows = losses.get(&result.key());
            if rows.map_or(0, BTreeMap::len) != result.units_lost() as usize {
                continue;
            }
            battles += 1;
            for side in &result.sides {
                let curve = over_time.entry(side.id.clone()).or_insert_with(|| vec![0.0; minutes + 1]);
                for loss in
                    rows.into_iter().flat_map(BTreeMap::values).filter(|it| same_id(&it.side, &side.id))
                {
                    curve.iter_mut().skip(loss.seconds.div_ceil(60) as usize).for_each(|lost| *lost += 1.0);
                    let killer = [&loss.killer_kind, &loss.weapon].into_iter().find(|it| !it.is_empty());
                    *counts.entry((&side.id, &loss.kind, killer.unwrap_or(&loss.cause))).or_insert(0) += 1;
                    if let Some(metres) = loss.metres.filter(|_| !loss.weapon.is_empty()) {
                        ranges.entry(&loss.weapon).or_default().push(metres.min(MAX_METRES));
                    }
                }
            }
        }
        over_time.values_mut().flatten().for_each(|lost| *lost /= battles as f64);
        let mut kills: Vec<Killing> = (counts.into_iter())
            .map(|((side, kind, killer), count)| Killing {
                side: side.clone(),
                kind: kind.to_string(),
                killer: killer.to_string(),
                count,
            })
            .collect();
        kills.sort_by_key(|killing| Reverse(killing.count));
        let all = Vec::from_iter(ranges.values().flatten().copied());
        let all_ranges = (!all.is_empty()).then(|| WeaponRanges::of("all", all));
        let mut ranges: Vec<_> =
            ranges.into_iter().map(|(weapon, metres)| WeaponRanges::of(weapon, metres)).collect();
        ranges.sort_by_key(|ranges| Reverse(ranges.kills));
        (battles > 0).then_some(Kills {
            battles_with_losses: battles,
            kills,
            ranges,
            all_ranges,
            losses_over_time: over_time,
        })
    }
}

impl WeaponRanges {
    fn of(weapon: &str, mut metres: Vec<u32>) -> WeaponRanges {
        metres.sort_unstable();
        let longest_m = metres[metres.len() - 1];
        let mut bands = vec![0; (longest_m / BAND_METRES) as usize + 1];
        metres.iter().for_each(|range| bands[(range / BAND_METRES) as usize] += 1);
        let quartiles_m = [1, 2, 3].map(|quarters| metres[metres.len() * quarters / 4]);
        WeaponRanges { weapon: weapon.to_owned(), kills: metres.len() as u64, quartiles_m, longest_m, bands }
    }
}
