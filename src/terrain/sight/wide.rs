//! The inner loops of sight, eight at a time, for processors with AVX2. Each does the same sums as its plain
//! form, so no answer depends on the machine.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::viewshed::Rank;
use super::{ONE, POINT, STRIDE, Sight, Walk};

pub const LANES: usize = 8;

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
}

/// Whether any crossing stands above the line that rises from `first`.
///
/// # Safety
/// The walk must be between two cells of the map. The sums wrap, and are right if every crossing is within
/// 2^31 of the line.
#[target_feature(enable = "avx2")]
pub unsafe fn is_blocked(sight: &Sight, walk: &Walk, first: i64, rise: i64) -> bool {
    let all = |value: i64| _mm256_set1_epi32(value as i32);
    let (along, across, last) = (all(walk.along as i64), all(walk.across as i64), all(walk.steps as i64 - 1));
    let (columns, low_half) = (sight.columns.as_ptr().cast::<i32>(), all(ONE - 1));
    let blocks = |steps: __m256i| {
        let steps = _mm256_min_epi32(steps, last);
        let offset = _mm256_mullo_epi32(steps, all(walk.drift));
        let aside = _mm256_mullo_epi32(_mm256_srai_epi32::<{ POINT as i32 }>(offset), across);
        let index = _mm256_add_epi32(
            _mm256_add_epi32(all(walk.start as i64), _mm256_mullo_epi32(steps, along)),
            aside,
        );
        // SAFETY: these are the cells that `Sight::crossing` reads for the same steps, and a column is two `u16`s.
        let [before, after] = [index, _mm256_add_epi32(index, across)]
            .map(|at| unsafe { _mm256_i32gather_epi32::<4>(columns, at) });
        let share = _mm256_and_si256(offset, low_half);
        let slope = _mm256_sub_epi32(_mm256_and_si256(after, low_half), _mm256_and_si256(before, low_half));
        let ground = _mm256_add_epi32(_mm256_slli_epi32::<16>(before), _mm256_mullo_epi32(slope, share));
        let nearer = _mm256_blendv_epi8(before, after, _mm256_cmpgt_epi32(share, all(ONE / 2 - 1)));
        let top = _mm256_add_epi32(ground, _mm256_andnot_si256(low_half, nearer));
        let line = _mm256_add_epi32(all(first), _mm256_mullo_epi32(steps, all(rise)));
        _mm256_movemask_epi8(_mm256_cmpgt_epi32(_mm256_sub_epi32(top, line), _mm256_setzero_si256())) != 0
    };
    let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for stride in [STRIDE, 1] {
        let spread = _mm256_mullo_epi32(lanes, all(stride as i64));
        for step in (1..walk.steps).step_by(LANES * stride) {
            if blocks(_mm256_add_epi32(spread, all(step as i64))) {
                return true;
            }
        }
    }
    false
}

/// [`Rank::raise`], for as many whole eights of lines as there are. Returns how many lines that is.
#[target_feature(enable = "avx2")]
pub fn raise(rank: &Rank, horizon: &mut [f32]) -> usize {
    // SAFETY: any eight floats are a vector, and any vector is eight floats.
    let load = |values: &[f32]| unsafe {
        transmute::<[f32; LANES], __m256>(*values.first_chunk().expect("rows are padded"))
    };
    let lanes = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(rank.spread));
    let (eights, _) = horizon.as_chunks_mut::<LANES>();
    for (steepest, first) in eights.iter_mut().zip((0..).step_by(LANES)) {
        let offset = rank.offset + first * rank.spread;
        let held =
            _mm256_max_epi32(_mm256_add_epi32(lanes, _mm256_set1_epi32(offset)), _mm256_setzero_si256());
        let held = _mm256_min_epi32(held, _mm256_set1_epi32(rank.last));
        // Lines are no more than a cell apart, so eight of them fall within eight cells.
        let base = offset.clamp(0, rank.last) >> POINT;
        let cells = _mm256_sub_epi32(_mm256_srai_epi32::<{ POINT as i32 }>(held), _mm256_set1_epi32(base));
        let of =
            |row: &[f32], next: usize| _mm256_permutevar8x32_ps(load(&row[base as usize + next..]), cells);
        let share = _mm256_cvtepi32_ps(_mm256_and_si256(held, _mm256_set1_epi32(ONE as i32 - 1)));
        let share = _mm256_mul_ps(share, _mm256_set1_ps(1.0 / ONE as f32));
        let (before, after) = (of(rank.ground, 0), of(rank.ground, 1));
        let ground = _mm256_add_ps(before, _mm256_mul_ps(_mm256_sub_ps(after, before), share));
        let is_past_half = _mm256_castsi256_ps(_mm256_slli_epi32::<{ 32 - POINT as i32 }>(held));
        let screen = _mm256_blendv_ps(of(rank.screen, 0), of(rank.screen, 1), is_past_half);
        let slope = _mm256_mul_ps(_mm256_add_ps(ground, screen), _mm256_set1_ps(rank.per_rank));
        // SAFETY: as above.
        *steepest = unsafe { transmute::<__m256, [f32; LANES]>(_mm256_max_ps(slope, load(steepest))) };
    }
    eights.len() * LANES
}
