//! The battle generator: a scenario from a few choices and a seed.

mod armies;
mod battalions;
mod battlefield;
mod briefing;
mod buyer;
mod defences;
mod deploy;
mod forces;
mod objectives;
mod price_list;
mod purchase;
#[cfg(test)]
mod purchase_tests;
mod raising_order;
mod river;
mod support;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use model::{CombatArm, Conditions, SideId, Weather};
use terrain::{Bearing, Map};

use self::armies::Army;
pub use self::armies::{Armies, ArmiesError};
use self::battlefield::BattleSite;
pub use self::price_list::{MAX_SUPPORT, Offer, OfferContents, PriceList, PurchaseError, training_percent};
pub use self::purchase::{Item, Purchase};
pub use self::support::SupportStrength;
use super::map_files::{self, MapFile};
use super::*;

const SIDES: [&str; 2] = ["blue", "red"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mission {
    /// Even forces race for the ground between them
    #[default]
    Meeting,
    /// The stronger side attacks one that is dug in
    Attack,
    /// The weaker side gives up line after line, and scores for the time that it holds each
    Delay,
    /// The stronger side must get through the other, to an exit behind it
    Breakthrough,
    /// The stronger side attacks over a river. On a map with none it is a plain attack
    Crossing,
}

impl Mission {
    /// What it asks of a new map.
    pub fn country(self, landscape: Option<Landscape>) -> Country {
        Country { landscape, needs_river: self == Mission::Crossing }
    }

    /// The attacker's points for each of the defender's.
    pub fn usual_odds(self) -> f32 {
        if self == Mission::Delay { 3.0 } else { 2.0 }
    }
}

#[derive(Clone, Debug)]
pub struct BattleGenerator {
    pub seed: u64,
    /// Cells each way.
    pub size: u16,
    /// Without it, the seed chooses a European one.
    pub landscape: Option<Landscape>,
    /// Both sides together.
    pub units: usize,
    pub minutes: u32,
    pub mission: Mission,
    pub armies: Armies,
    pub weather: Weather,
    /// The time of day, in seconds after midnight.
    pub start: u32,
    pub attacker: SideId,
    /// The attacker's points for each of the defender's.
    pub odds: f32,
    /// In place of `units`: each side's points, or the defender's.
    pub points: Option<u32>,
    /// All that a side has, on the map and off it. One with no purchase, or no troops in it, is raised for.
    pub purchases: [Option<Purchase>; 2],
    /// In place of a generated map of `size` cells.
    pub map: Option<Arc<Map>>,
    /// The way that the first side advances, east or south, in place of the fairest.
    pub advance: Option<Bearing>,
    /// In place of a name made from the mission and the map.
    pub name: Option<String>,
}

impl Default for BattleGenerator {
    fn default() -> Self {
        BattleGenerator {
            seed: 0,
            size: 512,
            landscape: None,
            units: BattleGenerator::usual_units(512),
            minutes: 60,
            mission: Mission::Meeting,
            armies: Armies::default(),
            weather: Weather::Clear,
            start: Conditions::default().start,
            attacker: SideId::First,
            odds: 2.0,
            points: None,
            purchases: Default::default(),
            map: None,
            advance: None,
            name: None,
        }
    }
}

impl BattleGenerator {
    /// As many units as suit a map of this size, the same number for each side.
    pub fn usual_units(size: u16) -> usize {
        (usize::from(size) * 150 / 512).max(1) * 2
    }

    /// Both sides together.
    pub fn unit_count(&self) -> usize {
        forces::raise(self).iter().flatten().map(forces::Group::unit_count).sum()
    }

    /// What a side may buy. Without `points` it has nothing to spend.
    pub fn price_list(&self, side: SideId) -> PriceList {
        PriceList::new(self.army(side), self.budget(side).unwrap_or(0))
    }

    /// What is `bought`, and what the computer would buy with the rest of the side's points.
    pub fn suggest(&self, side: SideId, bought: Purchase) -> Purchase {
        buyer::complete(self, side, bought)
    }

    pub fn budget(&self, side: SideId) -> Option<u32> {
        Some((self.points? as f32 * self.share(side)) as u32)
    }

    /// The same scenario that [`write`](Self::write) would store.
    pub fn scenario(&self) -> Scenario {
        self.checked_scenario().unwrap_or_else(|problems| panic!("a generated scenario is valid: {problems}"))
    }

    /// The same, for a map or a purchase that comes from a user.
    pub fn checked_scenario(&self) -> Result<Scenario, Problems> {
        let (file, map) = self.compose();
        ParsedScenario::of(&Source::typed(&file.to_text()), Some(&map), Depth::Errors).into_scenario()
    }

    /// Writes the scenario and its map into a folder, and gives the scenario's path.
    pub fn write(&self, folder: &Path) -> io::Result<PathBuf> {
        std::fs::create_dir_all(folder)?;
        let (file, map) = self.compose();
        for part in MapFile::ALL {
            write_atomically(&folder.join(part.usual_name()), &part.encode(&map))?;
        }
        let path = folder.join(SCENARIO_FILE);
        write_atomically(&path, file.to_text().as_bytes())?;
        Ok(path)
    }

    pub fn compose(&self) -> (ScenarioFile, Arc<Map>) {
        let generated =
            || generate_country(self.mission.country(self.landscape), self.seed, self.size, self.size);
        let map = self.map.clone().unwrap_or_else(|| Arc::new(generated()));
        let forces = forces::raise(self);
        // The ground and the objectives suit the usual forces, or they would tell what the other side has bought.
        let unbought = BattleGenerator { purchases: Default::default(), ..self.clone() };
        let usual = self.purchases.iter().any(Option::is_some).then(|| forces::raise(&unbought));
        let Some(field) = BattleSite::choose(self, map.clone(), usual.as_ref().unwrap_or(&forces)) else {
            let (mut file, map) =
                BattleGenerator { mission: Mission::Attack, map: Some(map), ..self.clone() }.compose();
            file.description.get_or_insert_default().push_str(" The map has no river to cross.");
            return (file, map);
        };
        let mut file = ScenarioFile {
            minutes: self.minutes.clamp(1, MAX_MINUTES),
            // TOML's integers are signed.
            seed: Some(self.seed & (u64::MAX >> 1)),
            conditions: Some(ConditionsEntry {
                start: Some(time_of_day_text(self.start)),
                weather: Some(self.weather),
                wind_from: Some(Bearing((self.roll("wind") % 8 * 45) as f32)),
                wind_speed: None,
            }),
            include: self.armies.include().to_vec(),
            ..ScenarioFile::empty(&map)
        };
        let stands = deploy::lay_out(self, &field, &forces, &mut file);
        file.support =
            SideId::BOTH.into_iter().flat_map(|side| support::allot(self, side, &forces)).collect();
        let usual_stands = usual.map(|usual| deploy::stands(self, &field, &usual));
        let objectives = objectives::choose(self, &field, usual_stands.as_ref().unwrap_or(&stands));
        if self.mission != Mission::Meeting {
            defences::fortify(&field, self.attacker.enemy(), &stands, objectives.front(), &mut file);
        }
        let key_ground = objectives.front()[objectives.abreast / 2].name.as_deref().unwrap_or_default();
        briefing::write(self, &field, key_ground, &mut file);
        file.objectives = objectives.entries;
        (file, map)
    }

    fn defends(&self, side: SideId) -> bool {
        self.mission != Mission::Meeting && side != self.attacker
    }

    /// Its points for each of the defender's.
    fn share(&self, side: SideId) -> f32 {
        if self.defends(side.enemy()) { self.odds } else { 1.0 }
    }

    /// Whether this battle has a platoon that only half of all battles have.
    fn has_perhaps(&self, arm: CombatArm) -> bool {
        self.roll(&word(&arm)).is_multiple_of(2)
    }

    /// Whether both sides get the same forces, which alone makes a meeting even unit for unit.
    fn is_mirrored(&self) -> bool {
        self.mission == Mission::Meeting && self.points.is_none() && !self.armies.are_chosen()
    }

    fn army(&self, side: SideId) -> Army<'_> {
        self.armies.army(if self.is_mirrored() {
            SideId::BOTH[(self.roll("nation") % 2) as usize]
        } else {
            side
        })
    }

    /// A number that depends only on the seed and the purpose.
    fn roll(&self, purpose: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(purpose.as_bytes(), self.seed)
    }
}

impl ScenarioFile {
    /// A scenario on this map, with sides `blue` and `red` and nothing else.
    pub fn empty(map: &Map) -> ScenarioFile {
        let side = |(id, name): (&str, &str)| SideEntry {
            id: id.into(),
            name: Some(name.into()),
            ..SideEntry::default()
        };
        let place = |place: &terrain::Place| PlaceEntry { name: place.name.clone(), at: place.at };
        ScenarioFile {
            format: FORMAT,
            name: "Untitled".to_owned(),
            minutes: 30,
            map: map_files::entry(map),
            sides: SIDES.into_iter().zip(["Blue", "Red"]).map(side).collect(),
            places: map.features.places.iter().filter(|place| map.contains(place.at)).map(place).collect(),
            ..ScenarioFile::default()
        }
    }
}
