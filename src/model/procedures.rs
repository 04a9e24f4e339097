//! What a formation does without being told: its standing procedures, and the presets of its drills.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use terrain::Metres;

use crate::Shape;

/// A formation's standing procedures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Procedures {
    pub shape: Shape,
    /// Between units.
    pub spacing: Metres,
    pub fire: FireDiscipline,
    /// It opens fire on vehicles at this range, unless it is under fire. Without it, when the shot is a good one.
    pub armour_range: Option<Metres>,
    /// The same for men on foot.
    pub infantry_range: Option<Metres>,
    pub under_fire: UnderFire,
    pub under_shells: UnderShells,
    pub carriers: Carriers,
    /// The percentage of its units lost at which a platoon withdraws by itself.
    pub withdraw_at: Option<u8>,
    /// A halted vehicle changes its position after firing so many rounds from it.
    pub relocate_after: Option<u8>,
    /// What its vehicles switch on in the dark, when the enemy is near.
    pub searchlight: Searchlight,
}

impl Default for Procedures {
    fn default() -> Self {
        Procedures {
            shape: Shape::default(),
            spacing: Metres(50.0),
            fire: FireDiscipline::default(),
            armour_range: None,
            infantry_range: None,
            under_fire: UnderFire::default(),
            under_shells: UnderShells::default(),
            carriers: Carriers::default(),
            withdraw_at: None,
            relocate_after: None,
            searchlight: Searchlight::Infrared,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FireDiscipline {
    Hold,
    Return,
    #[default]
    Free,
}

/// What a unit does when it is shot at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UnderFire {
    /// Keeps to its orders and its ground.
    Continue,
    /// Takes cover. A vehicle that is outmatched or hit from a flank backs away, and its march looks for a way round.
    #[default]
    Cover,
    /// The platoon drops its orders and breaks contact.
    Withdraw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Searchlight {
    #[default]
    Off,
    /// It shows only to an enemy with infra-red or thermal sights.
    Infrared,
    /// It lights its target for everyone, and shows to everyone. A vehicle with none uses infra-red.
    White,
}

/// What a halted platoon does when shells fall on it, unless it is dug in or told to continue under fire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UnderShells {
    /// Moves out from under them, and goes back when they stop.
    #[default]
    Move,
    Stay,
}

/// What carriers do once their squads are out for an assault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Carriers {
    /// Armed ones take places from which to support it, and unarmed ones wait in cover.
    #[default]
    StayBack,
    /// They go in beside their squads.
    Follow,
}

/// A named choice of the procedures by which a formation looks after itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Drills {
    /// Takes cover, backs away from what it cannot fight, and moves out from under shells.
    #[default]
    Standard,
    /// The same, and it changes position as it fires and withdraws after light losses.
    Cautious,
    /// Breaks contact as soon as it is fired on.
    Evasive,
    /// Keeps to its orders and its ground, whatever comes.
    Stubborn,
}

impl Drills {
    pub const ALL: [Drills; 4] = [Drills::Standard, Drills::Cautious, Drills::Evasive, Drills::Stubborn];

    /// These drills, with the shape, fire discipline and so on of `others`.
    pub fn over(self, others: Procedures) -> Procedures {
        let Procedures { under_fire, under_shells, carriers, withdraw_at, relocate_after, .. } =
            Procedures::default();
        let standard =
            Procedures { under_fire, under_shells, carriers, withdraw_at, relocate_after, ..others };
        match self {
            Drills::Standard => standard,
            Drills::Cautious => Procedures { withdraw_at: Some(25), relocate_after: Some(2), ..standard },
            Drills::Evasive => Procedures { under_fire: UnderFire::Withdraw, ..standard },
            Drills::Stubborn => Procedures {
                under_fire: UnderFire::Continue,
                under_shells: UnderShells::Stay,
                carriers: Carriers::Follow,
                ..standard
            },
        }
    }

    /// The preset that these procedures follow, if they have no details of their own.
    pub fn of(procedures: Procedures) -> Option<Drills> {
        Drills::ALL.into_iter().find(|drills| drills.over(procedures) == procedures)
    }
}
