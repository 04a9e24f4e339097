//! Smoke and the light of flares.

use bevy_ecs::prelude::*;
use model::{Cloud, CloudKind, ForceId, SideId, UnitId, Viewer};
use serde::{Deserialize, Serialize};
use terrain::{Bearing, Metres, Point};

use crate::context::{Clock, Troops};
use crate::knowledge::{self, Sensors};
use crate::scenario_index::ScenarioIndex;
use crate::spatial::SpatialIndex;

/// Smoke clings to the ground, and drifts at this share of the wind's speed.
const DRIFT: f32 = 0.3;

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clouds(pub Vec<Drifting>);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Drifting {
    pub cloud: Cloud,
    pub seen_by: [bool; 2],
}

impl Clouds {
    /// Whether smoke lies across the line between two points.
    pub fn screen(&self, from: Point, to: Point) -> bool {
        let line = to - from;
        let length_squared = line.dot(line).max(1e-6);
        self.of_kind(CloudKind::Smoke).any(|cloud| {
            let gap =
                cloud.at - (from + line * ((cloud.at - from).dot(line) / length_squared).clamp(0.0, 1.0));
            gap.dot(gap) < cloud.radius.cells() * cloud.radius.cells()
        })
    }

    pub fn lights(&self, at: Point) -> bool {
        self.of_kind(CloudKind::Flare).any(|flare| flare.at.distance(at) <= flare.radius)
    }

    fn of_kind(&self, kind: CloudKind) -> impl Iterator<Item = &Cloud> {
        self.0.iter().map(|drifting| &drifting.cloud).filter(move |cloud| cloud.kind == kind)
    }

    pub fn seen_by(&self, viewer: Viewer) -> Vec<Cloud> {
        let seen = |drifting: &&Drifting| match viewer {
            Viewer::Side(side) => drifting.seen_by[side],
            Viewer::Observer => true,
        };
        self.0.iter().filter(seen).map(|drifting| drifting.cloud).collect()
    }
}

pub fn raise(
    troops: &Troops,
    clouds: &mut Clouds,
    by: SideId,
    kind: CloudKind,
    at: Point,
    radius: Metres,
    seconds: u32,
) {
    let (at, now) = (troops.index().map().clamp(at), troops.now());
    let cloud = Cloud { kind, at, radius, since: now, until: now + seconds };
    let seen_by = SideId::BOTH.map(|side| side == by || is_seen(&troops.sensors(clouds), side, &cloud));
    clouds.0.push(Drifting { cloud, seen_by });
}

fn is_seen(sensors: &Sensors, side: SideId, cloud: &Cloud) -> bool {
    let height = Metres(if cloud.kind == CloudKind::Flare { 300.0 } else { 20.0 });
    knowledge::sees_from_afar(sensors, side, cloud.at, height)
}

/// A vehicle's grenades throw a screen between it and the danger, if it has a salvo left. Says whether it had.
pub fn pop_smoke(troops: &mut Troops, clouds: &mut Clouds, unit: UnitId, danger: Bearing) -> bool {
    let arms = troops.units.get_mut(unit).arms;
    if arms.smoke == 0 {
        return false;
    }
    arms.smoke -= 1;
    let at = troops.units.body(unit).at + danger.direction() * Metres(40.0).cells();
    raise(troops, clouds, unit.side(), CloudKind::Smoke, at, Metres(32.0), 45);
    true
}

pub fn drift_clouds(
    index: Res<ScenarioIndex>,
    clock: Res<Clock>,
    spatial: Res<SpatialIndex>,
    mut all: ResMut<Clouds>,
) {
    let now = clock.0;
    let conditions = &index.setting().conditions;
    let drift = -conditions.wind_from.direction() * Metres(conditions.wind_speed * DRIFT).cells();
    let mut clouds = std::mem::take(&mut all.0);
    // No cloud hides another.
    let sensors = Sensors { index: &index, now, spatial: &spatial, clouds: &all };
    clouds.retain(|drifting| drifting.cloud.until > now);
    for Drifting { cloud, seen_by } in &mut clouds {
        cloud.at = index.map().clamp(cloud.at + drift);
        if now.since(cloud.since).is_multiple_of(10) {
            *seen_by = SideId::BOTH.map(|side| seen_by[side] || is_seen(&sensors, side, cloud));
        }
    }
    all.0 = clouds;
}
