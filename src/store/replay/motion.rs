//! Lists of things whose figures change every second. The figures are stored as small
//! differences; the rest of each thing is stored only when it changes.

use model::{Cloud, Contact, MarchView, UnitView};
use serde::{Deserialize, Serialize};

use super::edit::{self, Edit};
use crate::Fault;

/// Steps to a cell: under half a metre.
const PLACE: f32 = 64.0;
const WHOLE: f32 = 1.0;
const TENTHS: f32 = 10.0;
const HUNDREDTHS: f32 = 100.0;

/// One bit of a byte says whether each has changed, so a thing has eight at most.
type Figures = [i32; 8];

#[derive(Clone, Copy, Default)]
pub enum Precision {
    #[default]
    Rounded,
    /// To the last bit, for a commander that must think as it would beside the battle.
    Exact,
}

impl Precision {
    fn count(self, figure: f32, steps: f32) -> i32 {
        match self {
            // Rounding towards zero keeps a position inside its cell.
            Precision::Rounded => (figure * steps) as i32,
            Precision::Exact => figure.to_bits() as i32,
        }
    }

    fn figure(self, count: i32, steps: f32) -> f32 {
        match self {
            Precision::Rounded => count as f32 / steps,
            Precision::Exact => f32::from_bits(count as u32),
        }
    }
}

pub trait Moving: Clone + PartialEq {
    /// Visits each figure with the steps to which it is rounded. Stored files rely on the order.
    fn figures(&mut self, visit: impl FnMut(&mut f32, f32));
}

impl Moving for UnitView {
    fn figures(&mut self, mut visit: impl FnMut(&mut f32, f32)) {
        visit(&mut self.at.x, PLACE);
        visit(&mut self.at.y, PLACE);
        visit(&mut self.heading.0, WHOLE);
        visit(&mut self.turret.0, WHOLE);
        visit(&mut self.speed, TENTHS);
        visit(&mut self.morale, HUNDREDTHS);
        visit(&mut self.suppression, HUNDREDTHS);
        visit(&mut self.dug_in, HUNDREDTHS);
    }
}

impl Moving for Contact {
    fn figures(&mut self, mut visit: impl FnMut(&mut f32, f32)) {
        visit(&mut self.at.x, PLACE);
        visit(&mut self.at.y, PLACE);
        visit(&mut self.heading.0, WHOLE);
        visit(&mut self.turret.0, WHOLE);
        let mut last_seen = self.last_seen.0 as f32;
        visit(&mut last_seen, WHOLE);
        self.last_seen.0 = last_seen as u32;
    }
}

impl Moving for MarchView {
    fn figures(&mut self, mut visit: impl FnMut(&mut f32, f32)) {
        visit(&mut self.travelled.0, WHOLE);
        visit(&mut self.seconds_left, WHOLE);
    }
}

impl Moving for Cloud {
    fn figures(&mut self, mut visit: impl FnMut(&mut f32, f32)) {
        visit(&mut self.at.x, PLACE);
        visit(&mut self.at.y, PLACE);
        visit(&mut self.radius.0, WHOLE);
    }
}

/// The things at one second.
#[derive(Clone)]
pub struct Crowd<T> {
    /// With their figures at zero.
    things: Vec<T>,
    figures: Vec<Figures>,
}

impl<T> Default for Crowd<T> {
    fn default() -> Self {
        Crowd { things: Vec::new(), figures: Vec::new() }
    }
}

/// From one second to the next.
#[derive(Serialize, Deserialize)]
pub struct Motion<T> {
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    edit: Edit<T>,
    /// For each thing a byte of flags, and then the change in each flagged figure.
    #[serde(with = "serde_bytes")]
    steps: Vec<u8>,
}

impl<T: Moving> Crowd<T> {
    pub fn move_to(&mut self, mut things: Vec<T>, precision: Precision) -> Motion<T> {
        let figures: Vec<Figures> = things.iter_mut().map(|thing| take_figures(thing, precision)).collect();
        let edit = edit::between(&self.things, &things);
        edit::apply(&edit, &mut self.figures, |_| Figures::default()).expect("an edit fits its own list");
        let mut steps = Vec::with_capacity(2 * things.len());
        for (old, new) in self.figures.iter().zip(&figures) {
            let flags = steps.len();
            steps.push(0);
            for place in (0..old.len()).filter(|place| old[*place] != new[*place]) {
                steps[flags] |= 1 << place;
                push_number(&mut steps, new[place].wrapping_sub(old[place]));
            }
        }
        *self = Crowd { things, figures };
        Motion { edit, steps }
    }

    pub fn follow(&mut self, motion: &Motion<T>) -> Result<(), Fault> {
        edit::apply(&motion.edit, &mut self.things, T::clone)?;
        edit::apply(&motion.edit, &mut self.figures, |_| Figures::default())?;
        let mut steps = motion.steps.iter().copied();
        let followed = self.figures.iter_mut().try_for_each(|figures| {
            let mut flags = steps.next()?;
            while flags != 0 {
                let figure = &mut figures[flags.trailing_zeros() as usize];
                *figure = figure.wrapping_add(next_number(&mut steps)?);
                flags &= flags - 1;
            }
            Some(())
        });
        followed.ok_or_else(|| Fault::damaged("a frame's figures run out"))
    }

    pub fn things(&self, precision: Precision) -> Vec<T> {
        let whole = |(thing, figures): (&T, &Figures)| {
            let (mut thing, mut figures) = (thing.clone(), figures.iter());
            thing.figures(|figure, steps| {
                *figure = figures.next().map_or(0.0, |count| precision.figure(*count, steps))
            });
            thing
        };
        self.things.iter().zip(&self.figures).map(whole).collect()
    }

    /// The things without their figures, which is enough to check how they refer to each other.
    pub fn outlines(&self) -> &[T] {
        &self.things
    }
}

fn take_figures(thing: &mut impl Moving, precision: Precision) -> Figures {
    let (mut figures, mut place) = (Figures::default(), 0);
    thing.figures(|figure, steps| {
        figures[place] = precision.count(std::mem::take(figure), steps);
        place += 1;
    });
    figures
}

/// Seven bits a byte with the sign last, so that a small change either way takes one byte.
fn push_number(bytes: &mut Vec<u8>, number: i32) {
    let mut bits = ((number << 1) ^ (number >> 31)) as u32;
    while bits >= 0x80 {
        bytes.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    bytes.push(bits as u8);
}

fn next_number(bytes: &mut impl Iterator<Item = u8>) -> Option<i32> {
    let mut bits = 0;
    for shift in (0..32).step_by(7) {
        let byte = bytes.next()?;
        bits |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some((bits >> 1) as i32 ^ -((bits & 1) as i32));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_come_back_and_small_ones_take_a_byte() {
        for (number, length) in [(0, 1), (-64, 1), (63, 1), (64, 2), (i32::MAX, 5), (i32::MIN, 5)] {
            let mut bytes = Vec::new();
            push_number(&mut bytes, number);
            assert_eq!(bytes.len(), length);
            assert_eq!(next_number(&mut bytes.into_iter()), Some(number));
        }
        assert_eq!(next_number(&mut std::iter::repeat(0xff)), None);
    }
}
