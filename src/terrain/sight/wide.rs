//! The inner loops of sight, eight at a time, for processors with AVX2. Each does the same sums as its plain
//! form, so no answer depends on the machine.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::viewshed::{CellLine, Rank, Targets};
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
        *steepest = floats(_mm256_max_ps(slope, load(steepest)));
    }
    eights.len() * LANES
}

/// [`CellLine::read`], for as many whole eights of cells as there are. Returns how many cells that is.
#[target_feature(enable = "avx2")]
pub fn read(line: CellLine, sight: &Sight, eye: f32, ground: &mut [f32], screen: &mut [f32]) -> usize {
    let ((grounds, _), (screens, _)) = (ground.as_chunks_mut::<LANES>(), screen.as_chunks_mut::<LANES>());
    let lanes =
        _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(line.stride as i32));
    for (eight, (ground, screen)) in grounds.iter_mut().zip(screens).enumerate() {
        let span = &sight.columns[line.first + eight * LANES * line.stride..][..=(LANES - 1) * line.stride];
        // SAFETY: every lane is within `span`, and a column is two `u16`s.
        let columns = unsafe {
            match line.stride {
                1 => _mm256_loadu_si256(span.as_ptr().cast()),
                _ => _mm256_i32gather_epi32::<4>(span.as_ptr().cast(), lanes),
            }
        };
        let level = _mm256_cvtepi32_ps(_mm256_and_si256(columns, _mm256_set1_epi32(u16::MAX.into())));
        *ground = floats(_mm256_sub_ps(level, _mm256_set1_ps(eye)));
        *screen = floats(_mm256_cvtepi32_ps(_mm256_srli_epi32::<16>(columns)));
    }
    grounds.len() * LANES
}

/// [`Targets::each_in_view`].
#[target_feature(enable = "avx2")]
pub fn each_in_view(targets: &Targets, horizon: &[f32], mut visit: impl FnMut(i32, u8)) {
    let (all, lanes) = (|value| _mm256_set1_ps(value), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    let last_line = _mm256_set1_epi32(horizon.len().checked_sub(1).expect("a fan has a middle line") as i32);
    for done in (0..targets.count).step_by(LANES) {
        let first = targets.first + done as i32;
        let sides = _mm256_cvtepi32_ps(_mm256_add_epi32(lanes, _mm256_set1_epi32(first)));
        let lines = _mm256_add_ps(_mm256_mul_ps(sides, all(targets.lines_a_cell)), all(targets.middle));
        let lines = _mm256_min_epu32(_mm256_cvttps_epi32(_mm256_add_ps(lines, all(0.5))), last_line);
        // SAFETY: no line is past the last.
        let steepest = unsafe { _mm256_i32gather_ps::<4>(horizon.as_ptr(), lines) };
        let tops = _mm256_add_ps(load(&targets.ground[done..]), all(targets.height));
        let shown = _mm256_cmp_ps::<_CMP_GE_OQ>(_mm256_mul_ps(tops, all(targets.per_rank)), steepest);
        let shown = _mm256_movemask_ps(shown) & ((1 << (targets.count - done).min(LANES)) - 1);
        visit(first, shown as u8);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(values: &[f32]) -> __m256 {
    // SAFETY: any eight floats are a vector.
    unsafe { transmute::<[f32; LANES], __m256>(*values.first_chunk().expect("rows are padded")) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn floats(vector: __m256) -> [f32; LANES] {
    // SAFETY: any vector is eight floats.
    unsafe { transmute::<__m256, [f32; LANES]>(vector) }
}
