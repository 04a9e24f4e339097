//! Saves, replays and results.
