//! How often a guest may do something.

use std::time::Instant;

/// So many at once, and so many more each second.
#[derive(Clone, Copy)]
pub struct RateLimit {
    burst: f32,
    each_second: f32,
    spent: f32,
    counted: Option<Instant>,
}

impl RateLimit {
    pub const fn new(burst: f32, each_second: f32) -> RateLimit {
        RateLimit { burst, each_second, spent: 0.0, counted: None }
    }

    pub fn allows(&mut self, count: usize, now: Instant) -> bool {
        let seconds = self.counted.replace(now).map_or(0.0, |then| (now - then).as_secs_f32());
        self.spent = (self.spent - seconds * self.each_second).max(0.0);
        let fits = self.spent + count as f32 <= self.burst;
        self.spent += if fits { count as f32 } else { 0.0 };
        fits
    }
}
