//! Random numbers keyed by seed, tick, unit and purpose.
//!
//! With one shared stream, a hidden unit's rolls would shift everyone else's, and so give it away.

use model::Tick;
use siphasher::sip::SipHasher13;
use terrain::{Bearing, Metres, Point};

#[derive(Clone, Copy)]
pub enum Purpose {
    Look,
    Search,
    Aim,
    Impact,
    Mine,
    Scatter,
    Blast,
    Reaction,
    AirDefence,
    Warning,
    Locate,
    Trigger,
}

/// Stands for a unit or battery in its rolls. It comes from the name, so that it does not depend on
/// what else is in the scenario.
#[derive(Clone, Copy, Default)]
pub struct DiceKey(u64);

impl DiceKey {
    #[inline]
    pub fn named(name: &str) -> DiceKey {
        DiceKey(xxhash_rust::xxh3::xxh3_64(name.to_lowercase().as_bytes()))
    }

    #[inline]
    pub fn with(self, other: DiceKey) -> DiceKey {
        self.numbered(other.0)
    }

    #[inline]
    pub fn numbered(self, number: u64) -> DiceKey {
        DiceKey(self.0.rotate_left(23) ^ number.wrapping_mul(GOLDEN_RATIO))
    }

    /// True on one tick in every `period`, which spreads the units' work over ticks.
    #[inline]
    pub fn is_due(self, tick: Tick, period: u32) -> bool {
        ((self.0 >> 40) as u32).wrapping_add(tick.0).is_multiple_of(period)
    }
}

/// A seed that is meant to be a secret is at least this.
pub const LEAST_SECRET_SEED: u64 = 1 << 62;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A SplitMix64 stream.
#[derive(Clone, Copy)]
pub struct Dice(u64);

impl Dice {
    #[inline]
    pub fn new(seed: u64, tick: Tick, key: DiceKey, purpose: Purpose) -> Dice {
        let moment = u64::from(tick.0) << 8 | purpose as u64;
        // The quick mix can be undone, so a long seed, which may be a secret, goes through a keyed hash.
        let stream = match seed < LEAST_SECRET_SEED {
            true => mix(mix(seed).wrapping_add(moment)),
            false => SipHasher13::new_with_keys(seed, 0).hash(&moment.to_le_bytes()),
        };
        Dice(stream ^ key.0)
    }

    /// A separate stream for this one's dealings with `other`.
    #[inline]
    pub fn against(self, other: DiceKey) -> Dice {
        Dice(DiceKey(self.0).with(other).0)
    }

    /// From 0 up to 1.
    #[inline]
    pub fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        (mix(self.0) >> 40) as f32 / (1 << 24) as f32
    }

    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.roll() < probability
    }

    /// A whole number whose average is `mean`.
    #[inline]
    pub fn round(&mut self, mean: f32) -> u8 {
        (mean + self.roll()) as u8
    }

    /// A miss of up to `radius`, more often small than large.
    #[inline]
    pub fn scatter(&mut self, radius: Metres) -> Point {
        Bearing(self.roll() * 360.0).direction() * (radius.cells() * (self.roll() + self.roll()) * 0.5)
    }
}

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
