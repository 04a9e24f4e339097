//! Batteries, their missions, and the enemy's guns as a side has located them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use terrain::{Cell, Metres, Point, nearest_between};

use crate::{
    ForceId, FormationId, RuleFigures, SideId, SideView, SupportId, Tick, Wait, Weapon, WeaponId, WeaponKind,
};

/// The most missions in one battery's queue.
pub const MAX_QUEUED_MISSIONS: usize = 64;
/// Smoke and flares are renewed as they fade, after so many seconds, and not as fast as the guns can load.
pub const SMOKE_RENEWED_EVERY: u32 = 45;
/// The widest area, and the longest line, of one mission.
pub const MAX_FIRE_RADIUS: Metres = Metres(1000.0);
pub const MAX_FIRE_LINE: Metres = Metres(3000.0);
/// The longest that a mission is kept up, in seconds, and the furthest off that friends can lift it.
pub const MAX_FIRE_SECONDS: u16 = 3600;
pub const MAX_LIFT: Metres = Metres(2000.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Battery {
    /// A platoon of mortars or guns on the map.
    OnMap(FormationId),
    OffMap(SupportId),
}

impl Battery {
    pub fn side(self) -> SideId {
        match self {
            Battery::OnMap(platoon) => platoon.side(),
            Battery::OffMap(support) => support.side(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shell {
    #[default]
    Explosive,
    Smoke,
    Illumination,
    /// Cargo shells that scatter small shaped charges: deadly in the open, and wasted on woods, houses and trenches.
    Bomblets,
    /// Cargo shells that leave mines where they fall.
    Mines,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatteryView {
    pub battery: Battery,
    pub side: SideId,
    pub name: Arc<str>,
    pub weapon: WeaponId,
    pub guns: u8,
    pub volleys_left: u16,
    /// Where it stands, if it is on the map; otherwise it reaches everywhere.
    pub at: Option<Point>,
    pub mission: Option<FireMission>,
    #[serde(default)]
    pub queue: Vec<FireMission>,
    #[serde(default)]
    pub role: FireRole,
}

/// Who uses a battery while it has nothing else to fire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FireRole {
    /// It waits to be called.
    #[default]
    General,
    /// It serves this formation's mission, or without one shells the halted enemies near it.
    AtCallOf(FormationId),
    /// It answers enemy guns as soon as they are located.
    CounterBattery,
}

impl FireRole {
    pub fn is_general(&self) -> bool {
        *self == FireRole::General
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FireMission {
    pub at: Cell,
    pub shell: Shell,
    pub volleys_left: u8,
    pub next_volley: Tick,
    /// The radius in which most shells will fall. A spotter narrows it with each volley.
    pub scatter: Metres,
    /// Whether the first volley has been fired.
    pub opened: bool,
    /// The battery's own number for it.
    #[serde(default)]
    pub number: u16,
    /// The far end of a line.
    pub to: Option<Cell>,
    /// Of an area.
    pub radius: Option<Metres>,
    /// When it is to land, or the signal that it waits for. A mission that has one interrupts any that has not.
    pub wait: Option<Wait>,
    /// Enemy guns off the map that it is fired at. `at` then means nothing.
    pub off_map: Option<LocatedId>,
    /// For how long it is kept up, and once it has opened, when its last volley is fired.
    pub seconds: Option<u16>,
    pub ends: Option<Tick>,
    pub lift_within: Option<Metres>,
}

/// A mission as it is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlannedFire {
    pub at: Cell,
    /// Spreads the shells along the line from `at` to here.
    pub to: Option<Cell>,
    /// Spreads them over an area.
    pub radius: Option<Metres>,
    #[serde(default)]
    pub shell: Shell,
    /// With none, as many as it takes to keep the mission up for its `seconds`, or until it is lifted.
    #[serde(default)]
    pub volleys: u8,
    /// When the first volley is to land, or the signal on which it is fired. Without it, in its turn.
    pub wait: Option<Wait>,
    /// Its volleys are spread over this long.
    pub seconds: Option<u16>,
    /// It ends once a friend on the ground is this near to the target.
    pub lift_within: Option<Metres>,
}

impl PlannedFire {
    /// Seconds between the volleys of a mission that is kept up for a time, when it has rounds enough.
    pub fn sustained_pause(shell: Shell, weapon: &Weapon, figures: &RuleFigures) -> u32 {
        let pause = if shell.fades() { SMOKE_RENEWED_EVERY } else { figures.shells.sustained as u32 };
        pause.max(weapon.reload.into()).max(1)
    }

    /// The most volleys that it fires.
    pub fn most_volleys(&self, weapon: &Weapon, figures: &RuleFigures) -> u8 {
        let pause = PlannedFire::sustained_pause(self.shell, weapon, figures);
        match (self.volleys, self.seconds, self.lift_within) {
            (0, Some(seconds), _) => u8::try_from(u32::from(seconds) / pause + 1).unwrap_or(u8::MAX),
            (0, None, Some(_)) => u8::MAX,
            (volleys, ..) => volleys.max(1),
        }
    }
}

impl Shell {
    /// It lasts for a while where it falls, and does no harm.
    pub fn fades(self) -> bool {
        matches!(self, Shell::Smoke | Shell::Illumination)
    }
}

impl FireMission {
    /// It was given neither a time nor a number of volleys that a battery could have, and goes on until it lifts.
    pub fn is_open_ended(&self) -> bool {
        self.lift_within.is_some() && self.seconds.is_none() && self.volleys_left > u8::MAX / 2
    }

    /// From a point to the edge of the ground that it is aimed at.
    pub fn distance_to(&self, point: Point) -> Metres {
        let nearest = nearest_between(self.at.centre(), self.to.unwrap_or(self.at).centre(), point);
        Metres(nearest.distance(point).0 - self.radius.map_or(0.0, |radius| radius.0))
    }
}

impl Weapon {
    /// Whether a gun at `from` can put shells on both ends of a mission.
    pub fn reaches(&self, from: Point, ends: [Cell; 2]) -> bool {
        ends.iter().all(|end| (self.min_range..=self.range).contains(&from.distance(end.centre())))
    }
}

impl SideView {
    /// Whether any gun of a battery is in range of both ends of a mission.
    pub fn is_in_range(&self, battery: Battery, ends: [Cell; 2]) -> bool {
        let (Battery::OnMap(platoon), rules) = (battery, &self.setting.rules) else { return true };
        let mut manned =
            self.units_of(platoon).iter().filter(|unit| unit.status.is_alive() && !unit.disarmed);
        manned.any(|unit| {
            let mut weapons = rules.weapons_of(&rules[unit.kind]);
            weapons.any(|weapon| weapon.kind == WeaponKind::Indirect && weapon.reaches(unit.at, ends))
        })
    }
}

/// A side's own number for enemy guns that it has located.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LocatedId(pub u16);

/// Enemy guns that have been found by their sound and flash, or by radar.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocatedGuns {
    pub id: LocatedId,
    /// None for guns off the map.
    pub at: Option<Point>,
    /// They fired from within this distance of `at`.
    pub error: Metres,
    /// When they were last heard there.
    pub heard: Tick,
    /// They are tanks or launchers that have fired directly, and not a battery.
    #[serde(default)]
    pub direct: bool,
}

impl BatteryView {
    /// The mission that it is on, and those that wait.
    pub fn missions(&self) -> impl Iterator<Item = &FireMission> {
        self.mission.iter().chain(&self.queue)
    }
}
