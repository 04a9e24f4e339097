//! How far a radio carries over the ground.

use terrain::Point;

use crate::Setting;

/// Of an aerial above the ground.
const AERIAL: f32 = 4.0;
/// The places between two radios at which the ground is measured.
const SOUNDINGS: u8 = 16;

/// Whether radios at these two places hear each other. A hill between them shortens the range.
pub fn in_range(setting: &Setting, a: Point, b: Point) -> bool {
    let (figures, distance) = (&setting.figures.delay, a.distance(b).0);
    if distance > figures.radio_range {
        return false;
    }
    let ground = |at: Point| setting.map.elevation(setting.map.clamp(at).cell()).0;
    let (near, far) = (ground(a) + AERIAL, ground(b) + AERIAL);
    let above_the_line = |sounding: u8| {
        let share = f32::from(sounding) / f32::from(SOUNDINGS);
        ground(a.lerp(b, share)) - (near + (far - near) * share)
    };
    let carries_over = |hill: f32| distance * (1.0 + hill / figures.radio_shadow) <= figures.radio_range;
    (1..SOUNDINGS).map(above_the_line).all(carries_over)
}
