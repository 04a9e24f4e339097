//! Picks each side's forces: companies of all arms, with scouts, headquarters and guns in proportion.

use model::{Role, Rules, SideId, Template, Training, TypeId, UnitType};

use super::raising_order::{self, Part, TEAM};
use super::{BattleGenerator, Item, Purchase};
use crate::MAX_UNITS;

/// A company, or a platoon on its own.
#[derive(Clone)]
pub struct Group<'a> {
    pub is_company: bool,
    /// The place in the purchase of the battalion that it was bought with.
    pub bought_with: Option<usize>,
    pub platoons: Vec<PickedPlatoon<'a>>,
}

#[derive(Clone)]
pub struct PickedPlatoon<'a> {
    /// `None` for one that is below strength, or has a headquarters vehicle with it.
    pub template: Option<&'a Template>,
    pub units: Vec<&'a UnitType>,
    pub training: Training,
}

impl Group<'_> {
    pub fn unit_count(&self) -> usize {
        self.platoons.iter().map(|platoon| platoon.units.len()).sum()
    }
}

impl PickedPlatoon<'_> {
    pub fn role(&self) -> Role {
        crate::call_signs::role(self.units.iter().copied()).expect("a platoon has units")
    }
}

pub fn raise(generator: &BattleGenerator) -> [Vec<Group<'_>>; 2] {
    let (units, rules) = (generator.units.clamp(2, MAX_UNITS), generator.armies.rules());
    let mut pickers = SideId::BOTH.map(|side| ForcePicker::new(generator, side));
    let share = |side| generator.share(side);
    if let [Some(first), Some(second)] = SideId::BOTH.map(|side| generator.budget(side)) {
        pickers.iter_mut().zip([first, second]).for_each(|(picker, points)| picker.spend(points));
    } else if generator.is_mirrored() {
        pickers.iter_mut().for_each(|picker| (0..units / 2).for_each(|_| picker.enlist()));
        if units % 2 == 1 {
            pickers[0].add_truck(rules);
        }
    } else {
        for _ in 0..units {
            // A pack's units may cost nothing, and each side needs one.
            let [first, second] =
                SideId::BOTH.map(|side| (pickers[side].units > 0, pickers[side].points as f32 / share(side)));
            pickers[usize::from(second < first)].enlist();
        }
    }
    SideId::BOTH.map(|side| {
        let bought = generator.purchases[side].as_ref().map(|purchase| bought(rules, purchase));
        bought
            .filter(|groups| !groups.is_empty())
            .unwrap_or_else(|| std::mem::take(&mut pickers[side].groups))
    })
}

fn bought<'a>(rules: &'a Rules, purchase: &Purchase) -> Vec<Group<'a>> {
    let mut units = 0;
    let within_limit = |group: &Group| {
        units += group.unit_count();
        units <= MAX_UNITS / 2
    };
    let trained = |(place, item): (usize, &Item)| {
        let Item::Formation { template, training } = item else { return None };
        let template = rules.template(template)?;
        let mut groups = groups(rules, template);
        groups
            .iter_mut()
            .for_each(|group| group.bought_with = (!template.companies.is_empty()).then_some(place));
        let platoons = groups.iter_mut().flat_map(|group| &mut group.platoons);
        platoons.for_each(|platoon| platoon.training = *training);
        Some(groups)
    };
    let groups = purchase
        .items
        .iter()
        .enumerate()
        .filter_map(trained)
        .flatten()
        .filter(|group| group.unit_count() > 0);
    form_teams(groups.take_while(within_limit))
}

/// Puts lone platoons of tanks and infantry together in companies, which can be ordered and handed over as one.
fn form_teams<'a>(groups: impl Iterator<Item = Group<'a>>) -> Vec<Group<'a>> {
    let (mut formed, mut team) = (Vec::new(), Vec::new());
    for group in groups {
        let role = group.platoons[0].role();
        if group.is_company
            || group.bought_with.is_some()
            || !matches!(role, Role::Tank | Role::Ifv | Role::Carrier | Role::Rifle)
        {
            formed.push(group);
            continue;
        }
        team.extend(group.platoons);
        if team.len() == TEAM.len() {
            formed.push(Group { bought_with: None, is_company: true, platoons: std::mem::take(&mut team) });
        }
    }
    formed.extend((!team.is_empty()).then_some(Group {
        bought_with: None,
        is_company: team.len() > 1,
        platoons: team,
    }));
    formed
}

/// A platoon or company is one group, and a battalion several.
fn groups<'a>(rules: &'a Rules, template: &'a Template) -> Vec<Group<'a>> {
    if template.companies.is_empty() {
        return vec![whole(rules, template)];
    }
    let parts = template.companies.iter().chain(&template.platoons).filter_map(|id| rules.template(id));
    parts.map(|part| whole(rules, part)).collect()
}

fn whole<'a>(rules: &'a Rules, template: &'a Template) -> Group<'a> {
    let platoon = |(template, units): (&'a Template, Vec<TypeId>)| PickedPlatoon {
        template: (template.units.len() == units.len()).then_some(template),
        units: units.into_iter().map(|id| &rules[id]).collect(),
        training: Training::Regular,
    };
    let is_company = template.units.is_empty();
    let alone = (!is_company).then(|| (template, rules.own_types(template).collect()));
    Group {
        bought_with: None,
        is_company,
        platoons: alone.into_iter().chain(rules.platoons_of(template)).map(platoon).collect(),
    }
}

/// One unit's place in the order of raising.
#[derive(Clone, Copy)]
struct Station<'a> {
    unit: &'a UnitType,
    /// Set on a group's first unit: whether the group is a company.
    opens_group: Option<bool>,
    opens_platoon: bool,
    /// Set on a platoon's last unit.
    completes: Option<&'a Template>,
}

/// A force that grows a unit at a time, so that it can stop at any count.
struct ForcePicker<'a> {
    stations: Vec<Station<'a>>,
    groups: Vec<Group<'a>>,
    units: usize,
    points: u32,
}

impl<'a> ForcePicker<'a> {
    fn new(generator: &'a BattleGenerator, side: SideId) -> ForcePicker<'a> {
        let army = generator.army(side);
        let platoon = |arm| army.platoon(arm).map(|template| whole(army.rules, template));
        let group = |part| match part {
            Part::Team => {
                let platoons = TEAM.into_iter().filter_map(platoon);
                Some(Group {
                    bought_with: None,
                    is_company: true,
                    platoons: platoons.flat_map(|group| group.platoons).collect(),
                })
            }
            Part::Company(arm) => army.company(arm).map(|template| whole(army.rules, template)),
            Part::Platoon(arm) => platoon(arm),
            Part::Perhaps(arm) => platoon(arm).filter(|_| generator.has_perhaps(arm)),
        };
        let mut stations = Vec::new();
        for group in raising_order::of(generator, side).into_iter().filter_map(group) {
            for (number, platoon) in group.platoons.iter().enumerate() {
                stations.extend(platoon.units.iter().enumerate().map(|(place, unit)| Station {
                    unit,
                    opens_group: (number == 0 && place == 0).then_some(group.is_company),
                    opens_platoon: place == 0,
                    completes: platoon.template.filter(|_| place + 1 == platoon.units.len()),
                }));
            }
        }
        ForcePicker { stations, groups: Vec::new(), units: 0, points: 0 }
    }

    fn next(&self) -> Station<'a> {
        self.stations[self.units % self.stations.len()]
    }

    fn enlist(&mut self) {
        self.fill(self.next());
    }

    fn spend(&mut self, points: u32) {
        self.enlist();
        while self.points + self.next().unit.cost <= points && self.units < MAX_UNITS / 2 {
            self.enlist();
        }
    }

    /// The odd unit of an even battle: unarmed, so that it tips the balance least.
    fn add_truck(&mut self, rules: &'a Rules) {
        let unit = rules.units.iter().find(|unit| unit.role == Role::Truck).unwrap_or(self.next().unit);
        self.fill(Station { unit, opens_group: Some(false), opens_platoon: true, completes: None });
    }

    fn fill(&mut self, station: Station<'a>) {
        self.groups.extend(station.opens_group.map(|is_company| Group {
            bought_with: None,
            is_company,
            platoons: Vec::new(),
        }));
        let Some(group) = self.groups.last_mut() else { return };
        let earlier = if station.opens_platoon { None } else { group.platoons.pop() };
        let mut units = earlier.map_or_else(Vec::new, |platoon| platoon.units);
        units.push(station.unit);
        group.platoons.push(PickedPlatoon {
            template: station.completes,
            units,
            training: Training::Regular,
        });
        self.units += 1;
        self.points += station.unit.cost;
    }
}
