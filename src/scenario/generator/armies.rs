//! Whose forces a generated battle is fought with, and of which year.

use std::sync::Arc;

use model::{CombatArm, Nation, Rules, SideId, Template, Weapon, WeaponKind, same_id};

use crate::read::load_packs;
use crate::{Problems, suggest};

/// Two nations that can both raise a force in a year.
#[derive(Clone, Debug)]
pub struct Armies {
    include: Vec<String>,
    /// The rules, if `include` changes them.
    with_packs: Option<Arc<Rules>>,
    /// Their ids.
    nations: [String; 2],
    /// Whether the nations were chosen, and are not merely the usual ones.
    chosen: bool,
    year: u16,
}

#[derive(Debug, thiserror::Error)]
pub enum ArmiesError {
    #[error(transparent)]
    Pack(#[from] Problems),
    #[error("there is no nation `{id}`; {help}")]
    Unknown { id: String, help: String },
    #[error("`{id}` has forces from {since} to {until}, not in {year}")]
    OutOfPeriod { id: String, since: u16, until: u16, year: u16 },
    #[error("`{id}` has no platoon in {year} whose `arm` is `tanks`, `mechanised` or `carriers`")]
    NoTroops { id: String, year: u16 },
}

impl Default for Armies {
    fn default() -> Self {
        Armies::new(Vec::new(), None, Armies::USUAL_YEAR)
            .expect("the shipped packs have a nation for each side")
    }
}

impl Armies {
    pub const USUAL_YEAR: u16 = 1985;

    /// `include` names rule packs by absolute paths, or as the user's or shipped ones.
    pub fn new(include: Vec<String>, nations: Option<[&str; 2]>, year: u16) -> Result<Armies, ArmiesError> {
        let with_packs = (!include.is_empty()).then(|| load_packs(&include)).transpose()?.map(Arc::new);
        let rules = with_packs.as_deref().unwrap_or(Rules::builtin());
        let usual = |side| rules.usual_nation(side).or(rules.nations.first()).map_or("", |nation| &nation.id);
        let [first, second] =
            nations.unwrap_or(SideId::BOTH.map(usual)).map(|id| fit_to_fight(rules, id, year));
        let ids = [first?.id.clone(), second?.id.clone()];
        Ok(Armies { include, with_packs, nations: ids, chosen: nations.is_some(), year })
    }

    pub fn rules(&self) -> &Rules {
        self.with_packs.as_deref().unwrap_or(Rules::builtin())
    }

    pub fn year(&self) -> u16 {
        self.year
    }

    pub(super) fn include(&self) -> &[String] {
        &self.include
    }

    pub(super) fn are_chosen(&self) -> bool {
        self.chosen
    }

    pub fn army(&self, side: SideId) -> Army<'_> {
        let rules = self.rules();
        Army { rules, nation: rules.nation(&self.nations[side]).expect("`new` found it"), year: self.year }
    }
}

fn fit_to_fight<'a>(rules: &'a Rules, id: &str, year: u16) -> Result<&'a Nation, ArmiesError> {
    let Some(nation) = rules.nation(id) else {
        let known: Vec<&str> = rules.nations.iter().map(|nation| nation.id.as_str()).collect();
        return Err(ArmiesError::Unknown {
            id: id.to_owned(),
            help: suggest(id, &known).unwrap_or_default(),
        });
    };
    let (id, since, until) = (nation.id.clone(), nation.since, nation.until);
    if !(since..=until).contains(&year) {
        return Err(ArmiesError::OutOfPeriod { id, since, until, year });
    }
    let army = Army { rules, nation, year };
    army.platoon(CombatArm::Tanks)
        .or(army.platoon(CombatArm::Mechanised))
        .map(|_| nation)
        .ok_or(ArmiesError::NoTroops { id, year })
}

/// One nation in one year.
#[derive(Clone, Copy)]
pub struct Army<'a> {
    pub rules: &'a Rules,
    pub nation: &'a Nation,
    pub(super) year: u16,
}

impl<'a> Army<'a> {
    /// Those of all years.
    pub fn templates(self) -> impl Iterator<Item = &'a Template> {
        self.rules.templates.iter().filter(move |template| same_id(&template.nation, &self.nation.id))
    }

    pub fn platoon(self, arm: CombatArm) -> Option<&'a Template> {
        self.standard(arm, |template| !template.units.is_empty())
    }

    pub fn company(self, arm: CombatArm) -> Option<&'a Template> {
        self.standard(arm, |template| template.units.is_empty() && template.companies.is_empty())
    }

    fn standard(self, arm: CombatArm, fits: fn(&Template) -> bool) -> Option<&'a Template> {
        let of_arm = |arm| {
            let serving = self.rules.in_service(self.nation, self.year);
            self.rules
                .standard(serving.filter(|template| template.arm == Some(arm) && fits(template)), self.year)
        };
        // An army with no fighting vehicles carries its infantry in what it has.
        of_arm(arm).or_else(|| (arm == CombatArm::Mechanised).then(|| of_arm(CombatArm::Carriers))?)
    }

    /// The heaviest that it has in any year: a battery off the map may be towed.
    pub fn howitzer(self) -> Option<&'a Weapon> {
        let guns = self.templates().filter(|template| template.arm == Some(CombatArm::Guns));
        guns.filter_map(|template| self.indirect_weapon(template))
            .max_by(|a, b| a.blast.0.total_cmp(&b.blast.0))
    }

    pub fn indirect_weapon(self, template: &'a Template) -> Option<&'a Weapon> {
        let mut weapons = self.rules.units_of(template).flat_map(|unit| self.rules.weapons_of(unit));
        weapons.find(|weapon| weapon.kind == WeaponKind::Indirect)
    }
}
