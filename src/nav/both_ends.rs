//! The default search where there is danger: A* from both ends at once.
//!
//! The bounds know nothing of danger. So a search from one end alone, towards a goal that lies in a field of fire or
//! behind one, would flood the whole map before it paid for the last dash. Here each end pays for its own.
//!
//! A cell's priority is its cost, plus half its bound to the far end, less half its bound to its own. No path that is
//! still unfound can then cost less than the two ends' least priorities together.

use terrain::Cell;

use super::cost_map::CostMap;
use super::queue::{Frontier, UNREACHED};
use super::search::{BUCKET_SHIFT, Place, place};
use super::steps::STEPS;

/// Cells that one end expands before the ends are compared again.
const TURN: usize = 32;

/// Leaves in `forward` the true cost from the first end of every cell on every cheapest path. `bounds` are to each
/// end. Returns how many cells were expanded.
pub(super) fn flood(
    forward: &mut Frontier,
    ground: &CostMap,
    ends: [usize; 2],
    bounds: [impl Fn(usize, Place) -> u32; 2],
    mut visit: impl FnMut(usize),
) -> usize {
    let steps = &*ground.costs.steps;
    let slack = 2 * ground.costs.landmarks.rounding() + 2;
    Frontier::lend(|backward| {
        let mut frontiers = [&mut *forward, &mut *backward];
        for end in 0..2 {
            let bound = bounds[1 - end](ends[end], place(ends[end], steps.width));
            frontiers[end].restart(steps, BUCKET_SHIFT, ends[end], bound / 2);
        }
        let (mut least, mut meetings, mut expanded) = (UNREACHED, Vec::new(), [0; 2]);
        'search: loop {
            // The end with the shorter front gets further for its work.
            let waiting = |end: usize| frontiers[end].waiting();
            let end = usize::from(waiting(1) < waiting(0));
            let [own, other] = frontiers.get_disjoint_mut([end, 1 - end]).expect("they are two");
            for _ in 0..TURN {
                let limit = least.saturating_add(slack).saturating_sub(other.least_priority());
                let Some((cell, cost)) = own.pop(limit) else { break 'search };
                let (x, y) = place(cell, steps.width);
                if !ground.has_room_for(Cell::new(x as u16, y as u16)) {
                    continue;
                }
                expanded[end] += 1;
                visit(cell);
                if let Some(whole) =
                    cost.checked_add(other.cost(cell)).filter(|whole| *whole <= least.min(UNREACHED - 1))
                {
                    least = whole;
                    meetings.push((cell, whole));
                }
                let beyond = |neighbour, step: usize| {
                    let at = (x + STEPS[step].0, y + STEPS[step].1);
                    // It may wrap below zero, but the cost that it is added to is at least the bound that is taken off.
                    (bounds[1 - end](neighbour, at) / 2).wrapping_sub(bounds[end](neighbour, at) / 2)
                };
                own.expand(ground.costs, (cell, cost), ground.edges(cell), beyond);
            }
        }
        let cheapest = meetings.into_iter().filter(|(_, whole)| *whole == least).map(|(cell, _)| cell);
        carry_on(forward, backward, ground, least, cheapest.collect());
        expanded[0] + expanded[1]
    })
}

/// Follows every cheapest path from the cells where the searches met to the far end, and notes its costs in `forward`.
fn carry_on(forward: &mut Frontier, backward: &Frontier, ground: &CostMap, least: u32, mut open: Vec<usize>) {
    let mut followed = std::collections::BTreeSet::from_iter(open.iter().copied());
    while let Some(cell) = open.pop() {
        forward.push(cell, least - backward.cost(cell), 0);
        let leads_on = |(next, step): &(usize, u32)| {
            backward.cost(*next).checked_add(*step) == Some(backward.cost(cell))
        };
        open.extend(
            ground
                .successors(cell)
                .filter(leads_on)
                .map(|(next, _)| next)
                .filter(|next| followed.insert(*next)),
        );
    }
}
