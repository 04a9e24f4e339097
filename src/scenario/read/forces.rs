//! Reads the formations, and unfolds ready-made companies and battalions into their platoons.

use std::collections::BTreeSet;

use terrain::{Bearing, Cell, Point};

use super::problem_sink::{At, ProblemSink, each};
use super::resolver::{self, Ids, Resolver};
use super::unit_states;
use crate::call_signs;
use crate::placing::{Footing, Station};
use crate::setup::chain_of_command;
use crate::*;
use model::*;

/// With the parts of ready-made ones.
const MAX_FORMATIONS: usize = 32_000;

pub struct ReadFormations {
    pub formations: BySide<Formation>,
    /// For each formation, the entry that it came from.
    pub origins: BySide<usize>,
    /// For each formation, whether its own entry says when it arrives.
    pub timed: BySide<bool>,
    ids: Ids,
}

pub fn read(report: &mut ProblemSink, names: &Resolver, entries: &[FormationEntry]) -> ReadFormations {
    let (mut ids, mut formations, mut origins) = (Ids::new("formation"), Vec::new(), Vec::new());
    let (mut units, mut numbered) = (0, [0; 2]);
    let mut listed: Vec<_> = each(&At::top("formation"), entries).enumerate().collect();
    listed.sort_by_key(|(_, (_, entry))| names.sides.get(&entry.side).unwrap_or(0));
    for (origin, (at, entry)) in listed {
        for formation in unfold(report, names, &at, entry, numbered) {
            units += formation.units.len();
            numbered[formation.side] += 1;
            ids.add(report, &at.then("id"), &formation.id);
            formations.push((formation.side, formation));
            origins.push(origin);
        }
        if units > MAX_UNITS {
            report.error(&at, format!("this takes the scenario past the limit of {MAX_UNITS} units"));
            break;
        }
        if formations.len() > MAX_FORMATIONS {
            report
                .error(&at, format!("this takes the scenario past the limit of {MAX_FORMATIONS} formations"));
            break;
        }
    }
    let formations = BySide::from_iter(formations);
    let origins = BySide::new(formations.rows, origins);
    let timed = origins.map(|origin| entries[*origin].arrive_minute.is_some());
    let mut forces = ReadFormations { formations, origins, timed, ids };
    let own_entries: Vec<FormationId> =
        forces.formations.ids().filter(|id: &FormationId| forces.formations[*id].parent.is_none()).collect();
    let parents: BTreeSet<String> =
        entries.iter().flat_map(|entry| &entry.parent).map(|id| id_key(id)).collect();
    for &id in &own_entries {
        forces.attach(report, entries, &parents, id);
    }
    let battalions: BTreeSet<FormationId> =
        forces.formations.iter().filter(|it| it.units.is_empty()).filter_map(|it| it.parent).collect();
    for &id in &own_entries {
        forces.check_depth(report, &battalions, id);
    }
    for id in forces.formations.ids() {
        forces.settle(names, entries, id);
    }
    for id in own_entries {
        let (origin, platoon) = (forces.origins[id], &mut forces.formations[id]);
        let at = At::top("formation").then(origin).then("condition");
        if entries[origin].template.is_some() {
            unit_states::restore_fourth_carrier(names.rules, &mut platoon.units, &entries[origin].condition);
        }
        platoon.states = unit_states::read(report, &at, names.rules, platoon, &entries[origin].condition);
    }
    forces
}

/// The formation of an entry, followed by its parts if it is a ready-made company or battalion.
fn unfold(
    report: &mut ProblemSink,
    names: &Resolver,
    at: &At,
    entry: &FormationEntry,
    numbered: [usize; 2],
) -> Vec<Formation> {
    let rules = names.rules;
    if entry.units.is_some() && entry.template.is_some() {
        report.error_with(
            &at.then("template"),
            "a formation has both `units` and `template`",
            "keep one of them",
        );
    }
    if entry.at.is_none() && (entry.units.is_some() || entry.template.is_some()) {
        report.missing(&at.then("at"), "add the cell where it stands, such as `at = [12, 40]`");
    }
    if entry.patrol == Some(true) && !(1..=MAX_PATROL_POINTS).contains(&entry.orders.len()) {
        report.error(
            &at.then("patrol"),
            format!("a `patrol` needs 1 to {MAX_PATROL_POINTS} points in `orders`"),
        );
    }
    let template =
        entry.template.as_ref().and_then(|id| resolver::template(report, &at.then("template"), rules, id));
    let listed = each(&at.then("units"), entry.units.as_deref().unwrap_or_default());
    let listed = listed.filter_map(|(at, id)| resolver::unit_type(report, &at, rules, id)).collect();
    let id = entry.id.trim();
    let own = Formation {
        id: id.to_owned(),
        name: entry.name.clone().unwrap_or_else(|| id.to_owned()),
        side: names.side(report, &at.then("side"), &entry.side),
        parent: None,
        units: template.map_or(listed, |template| rules.own_types(template).collect()),
        at: names.cell(report, &at.then("at"), entry.at.unwrap_or_default()),
        facing: Bearing::default(),
        procedures: Procedures::default(),
        training: Training::default(),
        mounted: false,
        dug_in: false,
        unready: false,
        arrival: entry
            .arrive_minute
            .map(resolver::tick)
            .filter(|tick| tick.0 > 0)
            .map_or(Arrival::Start, Arrival::At),
        orders: names.waypoints(report, &at.then("orders"), &entry.orders),
        patrol: entry.patrol.unwrap_or(false),
        scripted: false,
        ammunition: None,
        states: Vec::new(),
    };
    let index = numbered[own.side];
    let mut all = vec![own];
    if let Some(template) = template {
        add_platoons(rules, &mut all, 0, index, template);
        for (number, company) in template.companies.iter().filter_map(|id| rules.template(id)).enumerate() {
            let (letter, battalion) = (call_signs::letters(number), &all[0]);
            let (id, name) =
                (format!("{id}-{}", letter.to_lowercase()), format!("{letter}/{}", id.to_uppercase()));
            all.push(Formation { id, name, ..part_of(battalion, index) });
            let company_place = all.len() - 1;
            add_platoons(rules, &mut all, company_place, index, company);
        }
    }
    all
}

fn part_of(above: &Formation, number: usize) -> Formation {
    Formation {
        parent: Some(FormationId::new(above.side, number)),
        orders: Vec::new(),
        patrol: false,
        ..above.clone()
    }
}

/// Adds a template's platoons under `all[place]`. The first of `all` is its side's formation number `first`.
fn add_platoons(rules: &Rules, all: &mut Vec<Formation>, place: usize, first: usize, template: &Template) {
    let part = part_of(&all[place], first + place);
    let joint = if part.id.ends_with(|last: char| last.is_ascii_digit()) { "-" } else { "" };
    let above = if place == 0 { part.id.to_uppercase() } else { part.name.clone() };
    let mut titles = call_signs::Titles::default();
    all.extend(rules.platoons_of(template).zip(1..).map(|((_, units), number)| {
        Formation {
            id: format!("{}{joint}{number}", part.id),
            name: match call_signs::role(units.iter().map(|kind| &rules[*kind]))
                .filter(|_| !template.companies.is_empty())
            {
                Some(role) => format!("{above} {}", titles.next(role)),
                None => format!("{number}/{above}"),
            },
            units,
            ..part.clone()
        }
    }));
}

impl ReadFormations {
    pub fn find(&self, report: &mut ProblemSink, at: &At, id: &str) -> Option<FormationId> {
        self.ids.find(report, at, id).map(|row| self.formations.rows.id(row))
    }

    /// Joins a formation to the company or battalion that it names.
    fn attach(
        &mut self,
        report: &mut ProblemSink,
        entries: &[FormationEntry],
        parents: &BTreeSet<String>,
        id: FormationId,
    ) {
        let (at, entry) = (At::top("formation").then(self.origins[id]), &entries[self.origins[id]]);
        if entry.units.is_none() && entry.template.is_none() && (entry.parent.is_some() || entry.at.is_some())
        {
            let is_parent = parents.contains(&id_key(&entry.id));
            let misspelt = report.is_spoilt(&at.then("template")) || report.is_full();
            if !is_parent {
                if !misspelt {
                    report.missing(
                        &at.then("units"),
                        "a platoon needs `units` or a `template`; a company is its platoons' `parent`",
                    );
                }
                return;
            }
        }
        let Some(name) = &entry.parent else { return };
        let Some(parent) = self.find(report, &at.then("parent"), name) else { return };
        if !self.formations[parent].units.is_empty() {
            let help = "a company is a formation with no `units` of its own";
            report.error_with(
                &at.then("parent"),
                format!("the `parent` `{name}` is a platoon, not a company"),
                help,
            );
        } else if self.formations[parent].side == self.formations[id].side {
            self.formations[id].parent = Some(parent);
        } else if !report.is_spoilt(&At::top("formation").then(self.origins[parent]).then("side")) {
            report.error(&at.then("side"), format!("its `side` is not that of its company `{name}`"));
        }
    }

    /// A company's parent is a battalion, which has none. That also rules out a circle.
    fn check_depth(&mut self, report: &mut ProblemSink, battalions: &BTreeSet<FormationId>, id: FormationId) {
        if self.formations[id].parent.is_some() && battalions.contains(&id) {
            let at = At::top("formation").then(self.origins[id]).then("parent");
            report.error_with(
                &at,
                "a battalion cannot have a `parent`",
                "platoons are in companies, and companies in battalions",
            );
            self.formations[id].parent = None;
        }
    }

    /// Fills in what a formation takes from those above it, or from the defaults.
    fn settle(&mut self, names: &Resolver, entries: &[FormationEntry], id: FormationId) {
        let chain: Vec<FormationId> = chain_of_command(&self.formations, id).collect();
        let keys = Inherited(chain.iter().map(|id| &entries[self.origins[*id]]).collect());
        let (own, arrival) =
            (keys.0[0], chain.iter().find(|id| self.timed[**id]).map(|id| self.formations[*id].arrival));
        // A part of a ready-made formation stands by its place among the others.
        let parent = chain.get(1).copied().filter(|parent| self.origins[*parent] == self.origins[id]);
        let place = parent.map(|parent| (self.formations[parent].at, self.slot(parent, id)));
        let formation = &mut self.formations[id];
        formation.procedures = keys.procedures();
        formation.training = keys.get(|it| it.training).unwrap_or_default();
        formation.dug_in = keys.get(|it| it.dug_in).unwrap_or(false);
        formation.mounted = keys.get(|it| it.mounted).unwrap_or(own.template.is_some() && !formation.dug_in);
        formation.unready = keys.get(|it| it.unready).unwrap_or(false);
        formation.scripted = keys.get(|it| it.scripted).unwrap_or(false);
        formation.ammunition = keys.get(|it| it.ammunition);
        formation.arrival = arrival.unwrap_or_default();
        let Some(map) = names.map else { return };
        let middle = Point::new(f32::from(map.width()), f32::from(map.height())) * 0.5;
        let ahead = keys.get(|it| Some(it.orders.first()?.to.centre())).unwrap_or(middle);
        let written = keys.get(|it| it.facing).map(resolver::bearing);
        formation.facing = written.unwrap_or_else(|| formation.at.centre().bearing_to(ahead));
        if let Some((from, slot)) = place {
            let footing = if formation.units.is_empty() {
                Footing::VEHICLES
            } else {
                Footing::of(names.rules, &formation.units)
            };
            let wanted: Cell = map.clamp(slot.place(from, formation.facing, own.shape)).cell();
            formation.at = footing.towards(map, from, wanted);
        }
    }

    fn slot(&self, parent: FormationId, id: FormationId) -> Station {
        let parts = || {
            (self.formations.rows.of(parent)..self.formations.len())
                .map(|row| self.formations.rows.id::<FormationId>(row))
                .take_while(|n| self.origins[*n] == self.origins[parent])
                .filter(|n| self.formations[*n].parent == Some(parent))
        };
        let is_company = |n: &FormationId| self.formations[*n].units.is_empty();
        let rank = parts().filter(|n| *n < id && is_company(n) == is_company(&id)).count();
        match (is_company(&id), parts().filter(is_company).count()) {
            (true, _) => Station::Company(rank),
            (false, 0) => Station::Platoon(rank),
            (false, companies) => Station::Rear { rank, companies },
        }
    }
}

/// A formation's entry, and then those of the formations above it.
struct Inherited<'a>(Vec<&'a FormationEntry>);

impl Inherited<'_> {
    fn get<T>(&self, key: impl Fn(&FormationEntry) -> Option<T>) -> Option<T> {
        self.0.iter().find_map(|entry| key(entry))
    }

    fn procedures(&self) -> Procedures {
        let usual = self.get(|it| it.drills).unwrap_or_default().over(Procedures::default());
        // A preset of its own replaces the details of those above it.
        let preset_from = self.0.iter().position(|entry| entry.drills.is_some());
        let details = Inherited(self.0[..preset_from.map_or(self.0.len(), |place| place + 1)].to_vec());
        Procedures {
            shape: self.get(|it| it.shape).unwrap_or(usual.shape),
            spacing: self.get(|it| it.spacing).unwrap_or(usual.spacing),
            fire: self.get(|it| it.fire).unwrap_or(usual.fire),
            armour_range: self.get(|it| it.armour_range),
            infantry_range: self.get(|it| it.infantry_range),
            under_fire: details.get(|it| it.under_fire).unwrap_or(usual.under_fire),
            under_shells: details.get(|it| it.under_shells).unwrap_or(usual.under_shells),
            carriers: details.get(|it| it.carriers).unwrap_or(usual.carriers),
            withdraw_at: details.get(|it| it.withdraw_at).or(usual.withdraw_at),
            relocate_after: details.get(|it| it.relocate_after).or(usual.relocate_after),
            searchlight: self.get(|it| it.searchlight).unwrap_or(usual.searchlight),
        }
    }
}
