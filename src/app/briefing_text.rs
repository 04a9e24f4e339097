//! A briefing worded as an order: situation, enemy, own forces and mission.

use bevy_egui::egui::{CollapsingHeader, Ui};
use model::{FormationId, Setting, SideId, Tick, Viewer};
use scenario::{Arrival, Scenario};
use terrain::Metres;
use ui::situation_map::objectives;
use ui::{theme, widgets, words};

/// With more than these directly under it, a side's forces start folded away. With no more in all, every platoon shows.
const MOST_OPEN: usize = 6;

pub fn whole(ui: &mut Ui, scenario: &Scenario, side: SideId) {
    situation(ui, &scenario.setting);
    widgets::section(ui, "Enemy");
    ui.label(theme::dim(enemy(scenario, side)));
    widgets::section(ui, "Own forces");
    own_forces(ui, scenario, side);
    mission(ui, &scenario.setting, side);
    ui.label(theme::dim(words::breaking_point(scenario.break_at[side])));
}

/// For forces that have yet to be bought, or that are the host's secret.
pub fn without_forces(ui: &mut Ui, setting: &Setting, side: SideId) {
    situation(ui, setting);
    mission(ui, setting, side);
}

fn situation(ui: &mut Ui, setting: &Setting) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(theme::strong(&setting.name, 19.0));
    widgets::section(ui, "Situation");
    let [width, height] =
        [setting.map.width(), setting.map.height()].map(|cells| Metres::from_cells(cells.into()));
    let start = words::short_clock(&setting.conditions, Tick(0));
    let conditions = words::conditions(setting, Tick(0));
    ui.label(theme::dim(
        format!(
            "{} {conditions} · {width} × {height} · {} min from {start}",
            setting.description.trim(),
            setting.minutes
        )
        .trim_start(),
    ));
}

/// Only what the side is told.
fn enemy(scenario: &Scenario, side: SideId) -> String {
    let setting = &scenario.setting;
    let known = objectives::known(setting, Viewer::Side(side)).map(|(_, it)| it);
    let held = Vec::from_iter(
        known.filter(|it| it.held_by == Some(side.enemy())).map(|it| words::in_a_sentence(&it.name)),
    );
    let holds = match &held[..] {
        [] => None,
        [_, _, _, _, ..] => Some(format!("He holds {} objectives.", held.len())),
        _ => Some(format!("He holds {}.", held.join(", "))),
    };
    let platoons = scenario.reported_platoons(side);
    let units = platoons
        .iter()
        .flat_map(|id| &scenario.formations[*id].units)
        .map(|kind| setting.rules[*kind].name.as_str());
    let reported =
        (!platoons.is_empty()).then(|| format!("Reported, as on the map: {}.", words::counted(units)));
    let suspected = Some(scenario.reported_positions(side).count()).filter(|count| *count > 0);
    let suspected =
        suspected.map(|count| format!("Suspected, as on the map: {}.", words::count(count, "position")));
    let nothing = (reported.is_none() && suspected.is_none())
        .then(|| "None of his troops has been found yet.".to_owned());
    let name = Some(format!("{}.", setting.sides[side.enemy()].name));
    Vec::from_iter([name, holds, reported, suspected, nothing].into_iter().flatten()).join(" ")
}

fn own_forces(ui: &mut Ui, scenario: &Scenario, side: SideId) {
    ui.spacing_mut().interact_size.y = 16.0;
    let top = Vec::from_iter(
        scenario
            .formations
            .with_ids()
            .filter(|(_, it)| it.side == side && it.parent.is_none())
            .map(|(id, _)| id),
    );
    let list = |ui: &mut Ui| top.iter().for_each(|id| formation(ui, scenario, *id));
    if top.len() > MOST_OPEN {
        let units: usize = scenario.formations.of(side).iter().map(|it| it.units.len()).sum();
        CollapsingHeader::new(format!("{} in {} formations", words::count(units, "unit"), top.len()))
            .show(ui, list);
    } else {
        list(ui);
    }
    let support = scenario.support.of(side).iter().map(|it| scenario.setting.rules[it.weapon].name.as_str());
    if !scenario.support.of(side).is_empty() {
        ui.label(theme::dim(format!("Off the map: {}", words::counted(support))));
    }
}

fn formation(ui: &mut Ui, scenario: &Scenario, id: FormationId) {
    let (own, setting) = (&scenario.formations[id], &scenario.setting);
    let arrival = match own.arrival {
        Arrival::Start => String::new(),
        Arrival::At(time) => format!(" · from {}", words::rough_clock(&setting.conditions, time)),
        Arrival::Trigger => " · later".into(),
    };
    if !own.units.is_empty() {
        let units = words::counted(own.units.iter().map(|kind| setting.rules[*kind].name.as_str()));
        ui.label(theme::dim(format!("{}: {units}{arrival}", own.name)));
        return;
    }
    let all = || scenario.formations.with_ids::<FormationId>();
    let units: usize = all()
        .filter(|(other, _)| scenario.chain_of_command(*other).any(|it| it == id))
        .map(|(_, it)| it.units.len())
        .sum();
    let title = format!("{} · {}{arrival}", own.name, words::count(units, "unit"));
    let is_small = scenario.formations.of(own.side).len() <= MOST_OPEN;
    CollapsingHeader::new(title).id_salt((id, &setting.name)).default_open(is_small).show(ui, |ui| {
        all().filter(|(_, it)| it.parent == Some(id)).for_each(|(part, _)| formation(ui, scenario, part));
    });
}

fn mission(ui: &mut Ui, setting: &Setting, side: SideId) {
    widgets::section(ui, "Mission");
    if !setting.sides[side].briefing.is_empty() {
        ui.label(theme::strong(setting.sides[side].briefing.trim(), 12.5).font(theme::font(12.5)));
    }
    // Objectives on the same terms share a line.
    let (viewer, mut lines) = (Viewer::Side(side), Vec::<(Vec<&str>, String)>::new());
    for (_, objective) in objectives::known(setting, viewer) {
        let terms = words::objective_terms(setting, objective, viewer);
        match lines.iter_mut().find(|(_, other)| *other == terms) {
            Some((names, _)) => names.push(&objective.name),
            None => lines.push((vec![&objective.name], terms)),
        }
    }
    for (names, terms) in lines {
        ui.label(theme::dim(format!(
            "{}{} {terms}",
            names.join(", "),
            if names.len() > 1 { ", each:" } else { "." }
        )));
    }
}
