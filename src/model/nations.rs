//! Nations, and which of their formations serve in a year.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Rules, SideId, Template, same_id};

pub const EARLIEST_YEAR: u16 = 1900;
pub const LATEST_YEAR: u16 = 2100;

/// An army whose templates the generator can raise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nation {
    pub id: String,
    pub name: String,
    /// The first year that its templates cover.
    #[schemars(range(min = EARLIEST_YEAR, max = LATEST_YEAR))]
    pub since: u16,
    /// The last.
    #[schemars(range(min = EARLIEST_YEAR, max = LATEST_YEAR))]
    pub until: u16,
    /// The side that gets it when no nations are chosen.
    #[serde(default)]
    pub usual_side: Option<SideId>,
}

/// The part that a template plays in a generated force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CombatArm {
    Tanks,
    /// Infantry in fighting vehicles.
    Mechanised,
    /// Infantry in plain carriers.
    Carriers,
    /// Infantry on foot.
    Rifles,
    Scouts,
    Missiles,
    Headquarters,
    Mortars,
    Guns,
    Rockets,
    Radar,
    AirDefence,
    Helicopters,
    Engineers,
    Breaching,
    Bridging,
    Minelayers,
    Supply,
}

impl Rules {
    pub fn nation(&self, id: &str) -> Option<&Nation> {
        self.nations.iter().find(|nation| same_id(&nation.id, id))
    }

    /// The one that a side gets when none is chosen.
    pub fn usual_nation(&self, side: SideId) -> Option<&Nation> {
        self.nations.iter().rfind(|nation| nation.usual_side == Some(side))
    }

    /// The years in which every part of a template is in service.
    pub fn years_of(&self, template: &Template) -> RangeInclusive<u16> {
        let units = self.units_of(template).map(|unit| (unit.since, unit.until));
        let limits = units.chain(self.parts_of(template).map(|part| (part.since, part.until)));
        limits.fold(EARLIEST_YEAR..=LATEST_YEAR, |years, (since, until)| {
            since.unwrap_or(0).max(*years.start())..=until.unwrap_or(u16::MAX).min(*years.end())
        })
    }

    pub fn in_service<'a>(&'a self, nation: &'a Nation, year: u16) -> impl Iterator<Item = &'a Template> {
        let own = self.templates.iter().filter(|template| same_id(&template.nation, &nation.id));
        own.filter(move |template| self.years_of(template).contains(&year))
    }

    /// Of some templates, the one that has most lately become standard by a year.
    pub fn standard<'a>(&self, among: impl Iterator<Item = &'a Template>, year: u16) -> Option<&'a Template> {
        let from = |template: &Template| {
            let written = self.parts_of(template).filter_map(|part| part.standard_from);
            written.fold(*self.years_of(template).start(), u16::max)
        };
        among.filter(|template| from(template) <= year).max_by_key(|template| from(template))
    }
}
