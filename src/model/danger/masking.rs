//! Smoke, and a side's own shells: what keeps the enemy from firing for a while.

use serde::{Deserialize, Serialize};
use terrain::{Metres, Point, nearest_between};

use crate::{Cloud, CloudKind, FireMission, SMOKE_RENEWED_EVERY, Setting, Shell, Tick, WeaponId};

/// A cloud smaller than this is from grenades, and hides one vehicle and not a route.
const LEAST_SCREEN: Metres = Metres(40.0);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Masking {
    pub at: Point,
    pub radius: Metres,
    pub until: Tick,
    /// Smoke blinds whoever looks through it. Shells keep down the heads of those under them.
    pub is_smoke: bool,
}

impl Masking {
    /// From the clouds that a side has seen, and the missions that its batteries are on.
    pub fn all<'a>(
        setting: &Setting,
        clouds: impl Iterator<Item = &'a Cloud>,
        missions: impl Iterator<Item = (WeaponId, FireMission)>,
    ) -> Vec<Masking> {
        let screens = clouds.filter(|cloud| cloud.kind == CloudKind::Smoke && cloud.radius >= LEAST_SCREEN);
        let mut maskings: Vec<Masking> = screens
            .map(|&Cloud { at, radius, until, .. }| Masking { at, radius, until, is_smoke: true })
            .collect();
        for (weapon, mission) in missions.filter(|(_, mission)| mission.opened && mission.off_map.is_none()) {
            let (reload, ends) =
                (u32::from(setting.rules[weapon].reload), [mission.at, mission.to.unwrap_or(mission.at)]);
            let lasts = |every: u32| u32::from(mission.volleys_left) * every;
            let at = ends[0].centre().lerp(ends[1].centre(), 0.5);
            let spread = mission.radius.map_or(0.0, |radius| radius.0) + ends[0].distance(ends[1]).0 / 2.0;
            let radius = Metres(mission.scatter.0 + spread);
            match mission.shell {
                Shell::Explosive | Shell::Bomblets => maskings.push(Masking {
                    at,
                    radius,
                    until: mission.next_volley + lasts(reload),
                    is_smoke: false,
                }),
                // Its screen is kept up for as long as it has volleys.
                Shell::Smoke => {
                    let renewed =
                        |it: &&mut Masking| it.is_smoke && it.at.distance(at).0 <= radius.0 + it.radius.0;
                    for cloud in maskings.iter_mut().filter(renewed) {
                        cloud.until =
                            cloud.until.max(mission.next_volley + lasts(reload.max(SMOKE_RENEWED_EVERY)));
                    }
                }
                Shell::Illumination | Shell::Mines => {}
            }
        }
        maskings
    }

    /// Whether it could be in the way of fire at anything within `reach` of a point. It errs towards yes.
    pub(super) fn may_hinder(&self, firer: Point, around: Point, reach: Metres) -> bool {
        let (to_it, to_them) = (firer.distance(self.at).0, firer.distance(around).0);
        // The lines to them fan out, and are this far apart where they pass it.
        let fan = if to_them > reach.0 {
            reach.0 * ((to_it + self.radius.0) / (to_them - reach.0)).min(1.0)
        } else {
            reach.0
        };
        Masking { radius: Metres(self.radius.0 + if self.is_smoke { fan } else { 0.0 }), ..*self }
            .hinders(firer, around)
    }

    /// Whether it is in the way of fire from one point at another.
    pub(super) fn hinders(&self, firer: Point, target: Point) -> bool {
        let (line, to_it, radius) = (target - firer, self.at - firer, self.radius.cells());
        // Most lines pass well to one side, which takes no division to see.
        if to_it.dot(line.right()) * to_it.dot(line.right()) > radius * radius * line.dot(line) {
            return false;
        }
        let nearest = if self.is_smoke { nearest_between(firer, target, self.at) } else { firer };
        (nearest - self.at).dot(nearest - self.at) < radius * radius
    }
}

/// The share of his fire that an enemy keeps under these maskings.
pub(super) fn share_left<'a>(
    setting: &Setting,
    maskings: impl Iterator<Item = &'a Masking>,
    firer: Point,
    target: Point,
) -> f32 {
    let figures = &setting.figures.danger;
    let blinded = if firer.distance(target).0 <= figures.through_smoke { 1.0 } else { 0.0 };
    let mut share = 1.0_f32;
    for masking in maskings.filter(|masking| masking.hinders(firer, target)) {
        share = share.min(if masking.is_smoke { blinded } else { figures.under_shells });
        if share == 0.0 {
            break;
        }
    }
    share
}
