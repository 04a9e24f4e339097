//! Depth-limited minimax with alpha-beta pruning.

/// A position in a game of alternate moves.
pub trait GameState: Sized {
    /// The positions that one move leads to, the likeliest first, since that prunes most.
    fn replies(&self) -> impl Iterator<Item = Self>;
    fn our_move(&self) -> bool;
    /// Higher is better for us.
    fn value(&self) -> f32;
}

/// What a position is worth if both sides play their best for `depth` more moves.
pub fn value(position: &impl GameState, depth: u32) -> f32 {
    between(position, depth, f32::NEG_INFINITY, f32::INFINITY)
}

/// We can already get `alpha` elsewhere and the enemy can hold us to `beta`, so a line outside
/// those bounds will never be played and need not be finished.
fn between(position: &impl GameState, depth: u32, mut alpha: f32, mut beta: f32) -> f32 {
    if depth == 0 {
        return position.value();
    }
    let ours = position.our_move();
    for reply in position.replies() {
        let value = between(&reply, depth - 1, alpha, beta);
        if ours {
            alpha = alpha.max(value);
        } else {
            beta = beta.min(value);
        }
        if alpha >= beta {
            break;
        }
    }
    if ours { alpha } else { beta }
}

/// The same with no pruning, for tests to compare with.
#[cfg(test)]
pub fn plain_value(position: &impl GameState, depth: u32) -> f32 {
    if depth == 0 {
        return position.value();
    }
    let values = position.replies().map(|reply| plain_value(&reply, depth - 1));
    values.reduce(if position.our_move() { f32::max } else { f32::min }).expect("there is always a move")
}
