//! What a side has drawn on its map. No rule reads it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use terrain::Cell;

/// The most drawings that a side has, and the most points and letters of one.
pub const MAX_DRAWINGS: usize = 200;
pub const MAX_DRAWING_POINTS: usize = 64;
pub const MAX_DRAWING_TEXT: usize = 80;

/// A phase line, an axis, an area or a note.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drawing {
    pub kind: DrawingKind,
    /// A note has one, a line or an axis two or more, and an area three or more.
    #[schemars(length(min = 1, max = MAX_DRAWING_POINTS))]
    pub points: Vec<Cell>,
    /// Its name, or what a note says: up to 80 letters.
    #[serde(default)]
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DrawingKind {
    #[default]
    PhaseLine,
    Axis,
    Area,
    Note,
}

impl DrawingKind {
    pub const ALL: [DrawingKind; 4] =
        [DrawingKind::PhaseLine, DrawingKind::Axis, DrawingKind::Area, DrawingKind::Note];

    /// How many points it may have.
    pub fn points(self) -> std::ops::RangeInclusive<usize> {
        match self {
            DrawingKind::Note => 1..=1,
            DrawingKind::PhaseLine | DrawingKind::Axis => 2..=MAX_DRAWING_POINTS,
            DrawingKind::Area => 3..=MAX_DRAWING_POINTS,
        }
    }
}

impl Drawing {
    pub fn has_fitting_text(&self) -> bool {
        self.text.chars().count() <= MAX_DRAWING_TEXT && !self.text.contains(char::is_control)
    }
}
