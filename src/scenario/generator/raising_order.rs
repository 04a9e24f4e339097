//! The order in which a force is raised for its task. A small force has only the start of it, and a large one
//! goes through it over and over.

use model::CombatArm::{self, *};
use model::SideId;

use self::Part::*;
use super::{BattleGenerator, Mission};

#[derive(Clone, Copy)]
pub enum Part {
    /// A company of tanks and infantry. It comes first, so that even a small force has both.
    Team,
    Company(CombatArm),
    Platoon(CombatArm),
    /// A platoon that half of all battles have.
    Perhaps(CombatArm),
}

/// The platoons of a [`Part::Team`].
pub const TEAM: [CombatArm; 3] = [Tanks, Mechanised, Tanks];

pub fn of(generator: &BattleGenerator, side: SideId) -> Vec<Part> {
    match (generator.mission, generator.defends(side)) {
        (Mission::Meeting, _) => MEETING.to_vec(),
        (Mission::Attack | Mission::Breakthrough, false) => {
            [&[Team, Platoon(Scouts), Platoon(Breaching)], ATTACK].concat()
        }
        (Mission::Crossing, false) => {
            [&[Team, Platoon(Bridging), Platoon(Bridging), Platoon(Scouts)], ATTACK].concat()
        }
        (Mission::Delay, false) => {
            [&[Team, Platoon(Scouts), Platoon(Breaching), Company(Tanks)], ATTACK].concat()
        }
        (Mission::Delay, true) => {
            [&[Team, Platoon(Scouts), Platoon(Minelayers), Platoon(Carriers)], DEFENCE].concat()
        }
        (_, true) => [&[Team, Platoon(Scouts), Platoon(Rifles)], DEFENCE].concat(),
    }
}

const MEETING: &[Part] = &[
    Team,
    Platoon(Scouts),
    Platoon(Headquarters),
    Platoon(Mortars),
    Company(Mechanised),
    Platoon(Supply),
    Company(Tanks),
    Platoon(Missiles),
    Platoon(Guns),
    Perhaps(Radar),
    Platoon(Scouts),
    Company(Tanks),
    Platoon(AirDefence),
    Platoon(Helicopters),
    Company(Carriers),
    Perhaps(Rockets),
];

/// After its leading team and those who open the way.
const ATTACK: &[Part] = &[
    Company(Mechanised),
    Platoon(Headquarters),
    Platoon(Mortars),
    Platoon(Supply),
    Platoon(Engineers),
    Perhaps(Radar),
    Company(Tanks),
    Platoon(Scouts),
    Platoon(Guns),
    Platoon(Bridging),
    Company(Tanks),
    Platoon(Helicopters),
    Platoon(AirDefence),
    Company(Carriers),
    Perhaps(Rockets),
];

/// After its leading team, scouts and first infantry.
const DEFENCE: &[Part] = &[
    Platoon(Supply),
    Platoon(Headquarters),
    Platoon(Mortars),
    Platoon(Missiles),
    Company(Mechanised),
    Perhaps(Radar),
    Company(Tanks),
    Platoon(AirDefence),
    Platoon(Guns),
    Company(Carriers),
    Platoon(Minelayers),
];
