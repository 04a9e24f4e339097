//! What a guest needs to buy a force: the prices and the budget, and nothing that would foretell the enemy's.

use model::SideId;
use scenario::{Armies, BattleGenerator, Mission};
use serde::{Deserialize, Serialize};

use super::{plain, secret_seed};

/// Far more than the menu offers.
const MAX_POINTS: u32 = 100_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct PurchaseTerms {
    nations: [String; 2],
    year: u16,
    points: u32,
    mission: Mission,
    attacker: SideId,
}

impl PurchaseTerms {
    pub fn of(generator: &BattleGenerator) -> PurchaseTerms {
        PurchaseTerms {
            nations: SideId::BOTH.map(|side| generator.armies.army(side).nation.id.clone()),
            year: generator.armies.year(),
            points: generator.points.unwrap_or(0),
            mission: generator.mission,
            attacker: generator.attacker,
        }
    }

    /// With no map, and a seed of its own.
    pub fn generator(&self) -> Result<BattleGenerator, String> {
        let armies = Armies::new(Vec::new(), Some(self.nations.each_ref().map(String::as_str)), self.year);
        Ok(BattleGenerator {
            seed: secret_seed(),
            armies: armies.map_err(|error| plain(&error.to_string()))?,
            points: Some(self.points.min(MAX_POINTS)),
            mission: self.mission,
            attacker: self.attacker,
            odds: self.mission.usual_odds(),
            ..BattleGenerator::default()
        })
    }
}
