//! What a route lays a party open to: where it is seen, by whom, and what it can expect to lose.

use std::sync::Arc;

use nav::{NavMap, Step};
use terrain::{Cell, Metres, Point};

use super::firepower::{self, Firepower};
use super::{DangerPicture, Party, Threat, masking};
use crate::{Aspect, Setting, TypeId, odds};

/// A cell is in view of an enemy who is not identified if at least this share of the types that he may be could see it.
const LIKELY: f32 = 0.5;
/// The most units of a party that are in one enemy's view at a time, and so give him more chances to find one.
const MOST_SHOWING: usize = 4;
/// The threats that count when a few places are compared.
const MOST_FEARED: usize = 8;
/// The seconds by which each unit after the first lengthens the time for which a party is in view.
const TAIL: f32 = 5.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exposure {
    /// Of the enemies that the side knows of or suspects.
    pub seconds_in_view: f32,
    pub in_view: Metres,
    /// The units that the party can expect to lose. A squad counts by its men.
    pub losses: f32,
    pub stretches: Vec<SeenStretch>,
}

/// A part of a route that is in view all the way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeenStretch {
    pub seconds: f32,
    /// Its pieces in order, each within one cell, with the threats that see that cell.
    pub pieces: Vec<([Point; 2], Vec<Threat>)>,
}

/// One threat, as the party goes by.
struct Watch {
    threat: Threat,
    eye: Metres,
    firepower: Arc<Firepower>,
    /// Seconds for which it has had the party in view without a break.
    in_view: f32,
    /// For each of its gunners: the chance that he has found the party, and his kills so far.
    progress: Vec<(f32, f32)>,
}

impl DangerPicture {
    /// Whether any threat would see a unit of this type on the cell. It draws no field, so a frame can ask.
    pub fn is_in_view(&self, kind: TypeId, cell: Cell) -> bool {
        let Some(party) = Party::new(&self.setting.rules, [kind]) else { return false };
        let step = Step { cell, from: cell.centre(), to: cell.centre(), seconds: 0.0 };
        self.watches(&party).any(|mut watch| {
            watch.has_line(&self.setting, &party, &step) && watch.follow(&self.setting, &party, &step, 1.0)
        })
    }

    /// The losses that a type can expect in a second on each of a few cells, from the threats nearest to the first.
    /// For so few it is quicker than drawing a field.
    pub fn at_each(&self, kind: TypeId, cells: &[Cell]) -> Vec<f32> {
        let (setting, Some(first)) = (&*self.setting, cells.first()) else { return Vec::new() };
        let mut nearest: Vec<&Threat> = self.threats.iter().collect();
        nearest.sort_by_cached_key(|threat| {
            (threat.at.distance(*first).0 / threat.units().min(1.0).sqrt()) as u32
        });
        let mut losses = vec![0.0; cells.len()];
        for threat in nearest.into_iter().take(MOST_FEARED) {
            let (firepower, eye) =
                (self.cache.firepower(setting, self.now, threat.identity, kind), threat.eye(setting));
            for (cell, losses) in cells.iter().zip(&mut losses) {
                let kills = firepower.kills(setting.map.terrain(*cell), threat.at.distance(*cell));
                if kills > 0.0 && setting.sight().clear(threat.at, eye, *cell, height(setting, kind, *cell)) {
                    *losses += threat.units() * kills;
                }
            }
        }
        losses
    }

    fn watches(&self, party: &Party) -> impl Iterator<Item = Watch> {
        self.threats.iter().map(|threat| {
            let firepower = self.cache.firepower(&self.setting, self.now, threat.identity, party.lead);
            let progress = vec![(0.0, 0.0); firepower.gunners.len()];
            Watch { threat: *threat, eye: threat.eye(&self.setting), in_view: 0.0, progress, firepower }
        })
    }

    /// For a party that sets out along `points`, `seconds` from now.
    pub fn exposure(&self, nav: &NavMap, party: &Party, points: &[Point], mut seconds: f32) -> Exposure {
        let setting = &*self.setting;
        let mut watches: Vec<Watch> = self.watches(party).collect();
        let (mut exposure, mut was_seen) = (Exposure::default(), false);
        nav.travel(points, &party.movers, |step| {
            let step = Step { seconds: step.seconds / party.pace, ..step };
            seconds += step.seconds;
            let lasting =
                || self.maskings.iter().filter(|masking| masking.until.since(self.now) as f32 >= seconds);
            let mut seen_by = Vec::new();
            for watch in &mut watches {
                let masked =
                    || masking::share_left(setting, lasting(), watch.threat.at.centre(), step.cell.centre());
                let share = if watch.has_line(setting, party, &step) { masked() } else { 0.0 };
                if watch.follow(setting, party, &step, share) {
                    seen_by.push(watch.threat);
                }
            }
            let was_seen = std::mem::replace(&mut was_seen, !seen_by.is_empty());
            if !seen_by.is_empty() {
                exposure.seconds_in_view += step.seconds;
                exposure.in_view.0 += step.from.distance(step.to).0;
                exposure.stretches.extend((!was_seen).then(SeenStretch::default));
                let stretch = exposure.stretches.last_mut().expect("one has been begun");
                stretch.seconds += step.seconds;
                stretch.pieces.push(([step.from, step.to], seen_by));
            }
        });
        // The fewer are left, the more of the fire is wasted.
        let (kills, units) = (watches.iter().map(Watch::kills).sum::<f32>(), party.units as f32);
        Exposure { losses: units * (1.0 - libm::expf(-kills / units)), ..exposure }
    }
}

/// Of a unit on the move.
fn height(setting: &Setting, kind: TypeId, cell: Cell) -> Metres {
    let kind = &setting.rules[kind];
    Metres(
        kind.height.0
            + if kind.flies() { odds::flying_height(setting.map.figures(cell), false).0 } else { 0.0 },
    )
}

impl Watch {
    fn has_line(&self, setting: &Setting, party: &Party, step: &Step) -> bool {
        let range = self.threat.at.distance(step.cell);
        range <= self.firepower.reach
            && (self.threat.is_halted() || range <= super::threat::ROAMING_REACH)
            && setting.sight().clear(
                self.threat.at,
                self.eye,
                step.cell,
                height(setting, party.lead, step.cell),
            )
    }

    /// Plays one step, in which it keeps this `share` of its fire. Says whether the party is in its view.
    fn follow(&mut self, setting: &Setting, party: &Party, step: &Step, share: f32) -> bool {
        if share == 0.0 {
            if std::mem::take(&mut self.in_view) > 0.0 {
                self.progress.iter_mut().for_each(|(found, _)| *found = 0.0);
            }
            return false;
        }
        let (kind, at) = (&setting.rules[party.lead], self.threat.at.centre());
        let (terrain, range) = (setting.map.terrain(step.cell), self.threat.at.distance(step.cell));
        let from_ahead =
            odds::aspect(step.from.bearing_to(step.to), step.from.bearing_to(at)) == Aspect::Front;
        let hull_down = odds::is_hull_down(setting.sight(), at, self.eye, step.cell.centre(), kind);
        let [plain, hit] = match hull_down {
            true => [setting.figures.sighting.hull_down, 1.0 - setting.figures.gunnery.hull_down],
            false => [1.0, 1.0],
        };
        self.in_view += step.seconds;
        let firing = (self.in_view - odds::LAYING).clamp(0.0, step.seconds);
        // Its tail is still in view when its head has gone, though a dash that is too short to be fired on stays so.
        let drawn_out = if self.in_view < TAIL * (party.units - 1) as f32 { 2.0 } else { 1.0 };
        let effect = drawn_out * share * hit * firepower::showing(setting, kind, terrain, range);
        let mut seeing = 0.0;
        for (gunner, (found, kills)) in self.firepower.gunners.iter().zip(&mut self.progress) {
            if range.0 <= gunner.reaches[terrain as usize] {
                let finds = gunner.finding_rate(setting, terrain, range)
                    * plain
                    * party.units.min(MOST_SHOWING) as f32;
                *found += (1.0 - *found) * (1.0 - libm::expf(-finds * step.seconds));
                *kills +=
                    *found * gunner.kills[firepower::band(range)][usize::from(!from_ahead)] * effect * firing;
                seeing += gunner.share;
            }
        }
        seeing >= LIKELY - f32::EPSILON
    }

    fn kills(&self) -> f32 {
        let gunners = self.firepower.gunners.iter().zip(&self.progress);
        self.threat.units()
            * gunners.map(|(gunner, (_, kills))| gunner.share * kills.min(gunner.most_kills)).sum::<f32>()
    }
}
