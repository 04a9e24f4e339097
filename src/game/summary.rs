//! How a battle stands, in the few figures that the commands print.

use model::{FormationId, Outcome, SideId, Tally, Tick};
use serde::{Deserialize, Serialize};
use sim::Battle;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BattleSummary {
    pub name: String,
    /// Their ids.
    pub sides: [String; 2],
    pub seconds: Tick,
    pub outcome: Option<Outcome>,
    pub tallies: [Tally; 2],
    /// A campaign of an earlier format did not count them.
    pub men: Option<[Men; 2]>,
    pub seed: u64,
    pub hash: u64,
}

impl BattleSummary {
    pub fn of(battle: &Battle) -> BattleSummary {
        let setting = &battle.scenario().setting;
        BattleSummary {
            name: setting.name.clone(),
            sides: setting.sides.each_ref().map(|side| side.id.clone()),
            seconds: battle.tick(),
            outcome: battle.outcome(),
            tallies: battle.tallies(),
            men: Some(Men::of(battle)),
            seed: battle.seed(),
            hash: battle.hash(),
        }
    }
}

/// A side's squads and crews. All who were in a unit that is destroyed count as lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Men {
    /// At the start, reinforcements included.
    pub all: u32,
    pub lost: u32,
}

impl Men {
    pub fn of(battle: &Battle) -> [Men; 2] {
        let (scenario, left) = (battle.scenario(), battle.men());
        SideId::BOTH.map(|side| {
            let platoons =
                scenario.formations.ids::<FormationId>().filter(|id| scenario.formations[*id].side == side);
            let units =
                platoons.flat_map(|id| (0..scenario.formations[id].units.len()).map(move |rank| (id, rank)));
            let all: u32 = units.map(|(id, rank)| u32::from(scenario.unit_state(id, rank).men)).sum();
            Men { all, lost: all.saturating_sub(left[side]) }
        })
    }
}
