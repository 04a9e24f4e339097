//! Units looking for the enemy.
//!
//! An observer's *reach* is the farthest that it could ever pick out a given target. Each look finds
//! the target with a chance that grows as it stands further inside that reach.

use super::contacts::{self, Clarity};
use crate::scenario::{SideId, Task, UnitId, UnitType};
use crate::sim::combat::skill;
use crate::sim::dice::{Dice, Purpose};
use crate::sim::field::Field;
use crate::sim::nearby::Presence;
use crate::sim::unit::Body;
use crate::terrain::{CELL_METRES, Metres, Point, TerrainFigures};

/// Seconds between one unit's looks.
const LOOK_EVERY: u32 = 4;
/// The most enemies that one unit keeps its eye on.
const MOST_WATCHED: usize = 10;
/// Nothing hides this close.
const POINT_BLANK: f32 = 50.0;
/// A target once found, or pointed out by others, can be made out this much further off.
const KNOWN_WHERE: f32 = 1.25;
/// The share of its reach that a thermal sight keeps through smoke.
const THERMAL_IN_SMOKE: f32 = 0.3;
/// The share of its chance that a look keeps against a hull-down target.
const HULL_DOWN: f32 = 0.4;
/// The most that any signature multiplies a reach.
const LOUDEST: f32 = 1.4;

/// How far off a unit that is not firing can be picked out, where a halted tank in the open is 1.
pub fn signature(kind: &UnitType, ground: &TerrainFigures, body: &Body, task: Option<Task>) -> f32 {
    let creeping = task == Some(Task::Scout);
    let hidden = match (kind.flies(), kind.on_foot()) {
        (true, _) => 0.0,
        (_, true) => ground.concealment,
        _ => ground.concealment * 0.8,
    };
    let showing = if body.is_moving() && !creeping { 1.3 * (1.0 - hidden * 0.75) } else { 1.0 - hidden };
    kind.size.sqrt() * showing * (1.0 - 0.35 * body.dug_in)
}

/// One unit's means of seeing, at this moment.
struct Lookout {
    at: Point,
    height: Metres,
    facing: Point,
    optics: f32,
    thermal: f32,
    /// The limits set by weather and darkness, by weather alone, and on a thermal sight.
    visibility: f32,
    lit_visibility: f32,
    thermal_visibility: f32,
    alertness: f32,
}

impl Lookout {
    fn of(field: &Field, id: UnitId) -> Lookout {
        let stage = field.stage();
        let (unit, kind, conditions) = (field.units.get(id), stage.kind(id), &stage.setting().conditions);
        let jolted = if unit.body.is_moving() && unit.drive.task != Some(Task::Scout) { 0.55 } else { 1.0 };
        Lookout {
            at: unit.body.at,
            height: unit.body.height(kind, stage.map()),
            facing: unit.body.turret.direction(),
            optics: kind.optics.0,
            thermal: kind.thermal.map_or(0.0, |range| range.0),
            visibility: conditions.visibility(field.now()).0,
            lit_visibility: conditions.weather.visibility().0,
            thermal_visibility: conditions.weather.thermal_visibility().0,
            alertness: jolted
                * (1.0 - 0.7 * unit.condition.suppression)
                * skill(stage.platoon_of(id).training),
        }
    }

    fn farthest(&self) -> Metres {
        let by_eye = (self.optics * LOUDEST * KNOWN_WHERE).min(self.lit_visibility);
        Metres(by_eye.max((self.thermal * LOUDEST * KNOWN_WHERE).min(self.thermal_visibility)))
    }

    /// By eye and by thermal sight, in clear air.
    #[inline]
    fn reaches(&self, target: &Presence, known_where: bool) -> (f32, f32) {
        let signature = target.signature.min(LOUDEST) * if known_where { KNOWN_WHERE } else { 1.0 };
        let in_the_dark = self.visibility < self.lit_visibility && !target.lit;
        let limit = match (in_the_dark, target.firing) {
            (false, _) => self.lit_visibility,
            // A muzzle flash shows in the dark, though less well than a tank by day.
            (true, true) => (self.visibility * 3.0).min(self.lit_visibility),
            (true, false) => self.visibility * signature.clamp(0.4, 1.0),
        };
        ((self.optics * signature).min(limit), (self.thermal * signature).min(self.thermal_visibility))
    }

    fn has_line(&self, field: &Field, to: Point, height: Metres, thermal_reach: f32) -> bool {
        let distance = self.at.distance(to).0;
        field.stage().setting().sight().clear(self.at.cell(), self.height, to.cell(), height)
            && (distance <= POINT_BLANK.max(thermal_reach * THERMAL_IN_SMOKE)
                || !field.clouds.screen(self.at, to))
    }

    /// How well it makes out a target that it has found: 0 at the end of its reach, 1 at its side.
    fn keeps(&self, field: &Field, target: &Presence) -> Option<f32> {
        let (by_eye, thermal) = self.reaches(target, true);
        let nearness = 1.0 - self.at.distance(target.at).0 / by_eye.max(thermal).max(POINT_BLANK);
        (nearness >= 0.0 && self.has_line(field, target.at, target.height, thermal)).then_some(nearness)
    }

    /// How near a target that it has not found is, and the chance that one look finds it, if it is in reach.
    #[inline]
    fn chance_of_finding(&self, target: &Presence) -> Option<(f32, f32)> {
        let (by_eye, thermal) = self.reaches(target, target.reported);
        // It multiplies, because a division would take a fiftieth of a battle's time.
        let (step, reach) = (target.at - self.at, by_eye.max(thermal).max(POINT_BLANK) * (1.0 / CELL_METRES));
        if step.dot(step) > reach * reach {
            return None;
        }
        let distance = step.length();
        let nearness = 1.0 - distance / reach;
        let attention = match step.dot(self.facing) >= 0.4 * distance {
            _ if distance <= Metres(POINT_BLANK).cells() => return Some((nearness, f32::INFINITY)),
            _ if target.reported || target.firing => 2.5,
            true => 1.0,
            false => 0.4,
        };
        Some((nearness, (0.04 + nearness * nearness) * attention * self.alertness))
    }

    /// Whether a roll that beat the chance finds the target, now that the ground between is counted.
    fn finds(&self, field: &Field, target: &Presence, roll: f32, chance: f32) -> bool {
        let sight = field.stage().setting().sight();
        let whole =
            || sight.clear(self.at.cell(), self.height, target.at.cell(), Metres(target.height.0 * 0.5));
        self.has_line(field, target.at, target.height, self.reaches(target, target.reported).1)
            && (roll < chance * HULL_DOWN || whole())
    }
}

pub fn look(mut field: Field) {
    for tag in &field.stage().tags {
        if tag.key.is_due(field.now(), LOOK_EVERY) {
            look_once(&mut field, tag.id, 1.0);
        }
    }
}

/// Before the first tick, every unit has had a good look round.
pub fn look_round(mut field: Field) {
    for unit in field.stage().unit_ids() {
        look_once(&mut field, unit, 4.0);
    }
}

fn look_once(field: &mut Field, id: UnitId, effort: f32) {
    if !field.units.body(id).is_active() {
        return;
    }
    let stage = field.stage();
    let tag = stage.tag(id);
    let lookout = Lookout::of(field, id);
    let dice = field.dice(tag.key, Purpose::Look);
    let mut seen = std::mem::take(&mut field.units.get_mut(id).eyes.seen);
    let kept = seen.iter().filter(|enemy| field.units.body(**enemy).is_active());
    let mut found: Vec<(UnitId, f32)> = kept
        .filter_map(|enemy| Some((*enemy, lookout.keeps(field, field.nearby.presence(*enemy))?)))
        .collect();
    // With its list full, only a target that is plainer than one on it is worth a sight line.
    let faintest = found.iter().map(|(_, nearness)| *nearness).fold(1.0, f32::min);
    let least = if found.len() >= MOST_WATCHED { faintest } else { 0.0 };
    field.nearby.within(tag.side.enemy(), lookout.at, lookout.farthest()).for_each(|(enemy, target)| {
        let Some((nearness, chance)) = lookout.chance_of_finding(target) else { return };
        // The roll comes first, because the sight line is far dearer.
        let roll = dice.against(target.key).roll() / effort;
        if roll < chance
            && nearness >= least
            && !seen.contains(&enemy)
            && lookout.finds(field, target, roll, chance)
        {
            found.push((enemy, nearness));
        }
    });
    if found.len() > MOST_WATCHED {
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        found.truncate(MOST_WATCHED);
    }
    seen.clear();
    for (enemy, nearness) in found {
        seen.push(enemy);
        let clarity =
            clarity(nearness, field.nearby.presence(enemy).firing, dice.against(stage.tag(enemy).key));
        contacts::note(field, id, enemy, clarity);
    }
    field.units.get_mut(id).eyes.seen = seen;
}

/// What one look makes of a target. A side keeps the best that any look has given.
fn clarity(nearness: f32, firing: bool, mut dice: Dice) -> Clarity {
    // The first roll was for finding it.
    dice.roll();
    let quality = nearness + 0.55 * dice.roll() + if firing { 0.2 } else { 0.0 };
    match quality {
        0.85.. => Clarity::Identified,
        0.55.. => Clarity::Classified,
        _ => Clarity::Unknown,
    }
}

/// Whether a unit that has found `target` still sees it where it is now.
pub fn sees(field: &Field, observer: UnitId, target: UnitId) -> bool {
    let (stage, body) = (field.stage(), field.units.body(target));
    let presence = Presence {
        at: body.at,
        height: body.height(stage.kind(target), stage.map()),
        ..*field.nearby.presence(target)
    };
    body.is_active()
        && field.units.body(observer).is_active()
        && Lookout::of(field, observer).keeps(field, &presence).is_some()
}

/// Whether any unit of `side` sees something that shows from afar even in the dark, such as a burst.
pub fn sees_from_afar(field: &Field, side: SideId, at: Point, height: Metres) -> bool {
    witness(field, side, at, height, Metres(4500.0), true).is_some()
}

/// A unit of `side` within `range` that can see something `height` high at `at`, as light, weather
/// and smoke allow. What glows is seen in the dark.
pub fn witness(
    field: &Field,
    side: SideId,
    at: Point,
    height: Metres,
    range: Metres,
    glows: bool,
) -> Option<UnitId> {
    let conditions = &field.stage().setting().conditions;
    let lit = glows || field.clouds.lights(at);
    let visibility = if lit { conditions.weather.visibility() } else { conditions.visibility(field.now()) };
    let sight = field.stage().setting().sight();
    let mut near = field.nearby.within(side, at, range);
    let found = near.find(|(unit, presence)| {
        let thermal = field
            .stage()
            .kind(*unit)
            .thermal
            .map_or(0.0, |reach| reach.0.min(conditions.weather.thermal_visibility().0));
        let distance = presence.at.distance(at).0;
        distance <= visibility.0.max(thermal)
            && sight.clear(presence.at.cell(), presence.height, at.cell(), height)
            && (distance <= POINT_BLANK || glows || !field.clouds.screen(presence.at, at))
    });
    found.map(|(unit, _)| unit)
}
