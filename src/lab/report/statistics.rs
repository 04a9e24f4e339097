//! Rates and differences, with their 95% intervals.

use serde::Serialize;

const Z: f64 = 1.959_964;
/// With [`Z`], gives four chances in five of finding a difference that is there.
const Z_POWER: f64 = 0.841_621;

/// A draw counts as a battle that was not won.
#[derive(Clone, Copy, Default, Serialize)]
pub struct WinRate {
    pub battles: u64,
    pub wins: u64,
    pub win_rate: f64,
    /// Wilson's 95% interval, which stays honest for few battles and for rates near 0 or 1.
    pub interval: [f64; 2],
}

impl WinRate {
    pub fn add(&mut self, won: bool) {
        self.battles += 1;
        self.wins += u64::from(won);
        let count = self.battles as f64;
        self.win_rate = self.wins as f64 / count;
        let spread =
            Z * (self.win_rate * (1.0 - self.win_rate) / count + Z * Z / (4.0 * count * count)).sqrt();
        let bound = |spread| (self.win_rate + Z * Z / (2.0 * count) + spread) / (1.0 + Z * Z / count);
        self.interval = [-spread, spread].map(|spread: f64| bound(spread).clamp(0.0, 1.0));
    }
}

/// How much more often a side wins with one setting than with another, on the same seeds.
#[derive(Serialize)]
pub struct PairedDifference {
    pub pairs: u64,
    pub seeds: u64,
    pub difference: f64,
    pub interval: [f64; 2],
    /// Whether the interval leaves out zero. If not, there are too few battles to tell.
    pub clear: bool,
    /// About how many would show a difference of this size, if it is not clear.
    pub seeds_needed: Option<u64>,
}

impl PairedDifference {
    /// For each seed, the differences (-1, 0 or 1) of its pairs. They share their luck, so a seed counts once.
    pub fn of<'a>(seeds: impl Iterator<Item = &'a Vec<f64>> + Clone) -> Option<PairedDifference> {
        let means: Vec<f64> = seeds.clone().map(|it| it.iter().sum::<f64>() / it.len() as f64).collect();
        let (count, sum) = (means.len() as f64, means.iter().sum::<f64>());
        // Agresti and Min's interval: half a seed each of -1 and 1, and one of 0, so that a few alike prove nothing.
        let centre = sum / (count + 2.0);
        let variance =
            (means.iter().map(|mean| mean * mean).sum::<f64>() + 1.0) / (count + 2.0) - centre * centre;
        let spread = Z * (variance / (count + 2.0)).sqrt();
        let (difference, clear) = (sum / count, centre.abs() > spread);
        let needed = (Z + Z_POWER) * (Z + Z_POWER) * variance / (difference * difference);
        (!means.is_empty()).then(|| PairedDifference {
            pairs: seeds.map(|pairs| pairs.len() as u64).sum(),
            seeds: means.len() as u64,
            difference,
            interval: [centre - spread, centre + spread].map(|end| end.clamp(-1.0, 1.0)),
            clear,
            seeds_needed: (!clear && sum != 0.0).then(|| needed.max(2.0 * count).ceil() as u64),
        })
    }
}
