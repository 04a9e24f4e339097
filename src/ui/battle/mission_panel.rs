//! The side panel's Mission page, which leaves the selection to a subordinate commander.

use std::sync::Arc;

use bevy_egui::egui::Ui;
use model::grammar::capitalised;
use model::plan::{Mission, MissionTask};
use model::{Battery, BatteryView, FireRole, FormationId, Order, SideView};
use terrain::Cell;

use super::mission_draft::MissionDraft;
use super::order_input::{OrderInput, OrderTool};
use super::timing_panel;
use crate::situation_map::selection::Selection;
use crate::widgets::{self, ChoiceButton};
use crate::{theme, words};

/// The percentages of its strength that a mission may be told to accept.
const LOSSES: [Option<u8>; 4] = [None, Some(15), Some(30), Some(100)];

/// That of the first selected platoon to have one.
pub fn current(view: &SideView, selection: &Selection) -> Option<Arc<Mission>> {
    let selected = selection.formations(view);
    let mut platoons =
        view.formations.iter().filter(|it| selected.iter().any(|above| view.is_within(it.id, above.id)));
    platoons.find_map(|platoon| platoon.mission.clone())
}

/// To be given again. Those who have been taken back stay out of it.
pub fn as_it_stands(view: &SideView, mission: &Arc<Mission>) -> Mission {
    let has_it = view.formations.iter().filter(|it| it.mission.as_ref() == Some(mission));
    Mission { formations: has_it.map(|it| it.id).collect(), ..(**mission).clone() }
}

/// The batteries that a mission could be lent: those that it has first, and then the fullest of those off the map.
fn to_lend(view: &SideView, mission: &Mission) -> Vec<Battery> {
    let is_its_own = |platoon| mission.formations.iter().any(|it| view.is_within(platoon, *it));
    let is_kept = |battery: &BatteryView| {
        let mut others = view.formations.iter().filter(|it| !is_its_own(it.id));
        others.any(|it| {
            it.mission.as_ref().is_some_and(|its| {
                its.batteries.contains(&battery.battery) || battery.battery == Battery::OnMap(it.id)
            })
        })
    };
    let mut free = Vec::from_iter(view.batteries.iter().filter(|it| {
        !matches!(it.battery, Battery::OnMap(id) if is_its_own(id))
            && it.volleys_left > 0
            && it.role == FireRole::General
            && !is_kept(it)
    }));
    free.sort_by_key(|it| {
        (!mission.batteries.contains(&it.battery), it.at.is_some(), std::cmp::Reverse(it.volleys_left))
    });
    free.into_iter().map(|it| it.battery).collect()
}

/// An attack starts with its share of the guns off the map.
pub fn new_mission(view: &SideView, formations: Vec<FormationId>, task: MissionTask, at: Cell) -> Mission {
    let mut mission = Mission::new(formations, task, at);
    let living = || view.units.iter().filter(|unit| unit.status.is_alive());
    let own =
        living().filter(|unit| mission.formations.iter().any(|it| view.is_within(unit.platoon, *it))).count();
    let off_map = view.batteries.iter().filter(|it| it.at.is_none()).count();
    let share = if task == MissionTask::Attack { off_map * own / living().count().max(1) } else { 0 };
    mission.batteries = to_lend(view, &mission)
        .into_iter()
        .filter(|it| matches!(it, Battery::OffMap(_)))
        .take(share)
        .collect();
    mission
}

pub fn show(ui: &mut Ui, view: &SideView, selection: &Selection, order_input: &mut OrderInput) {
    widgets::section(ui, "Give a mission");
    let describe = |task: MissionTask| {
        let hint = match task {
            MissionTask::Attack => "It forms up out of sight, takes the place, and holds it.",
            MissionTask::Defend => "It digs in on the place and round it.",
            MissionTask::Delay => "It fights from one position after another, back to the place.",
            MissionTask::Screen => "It watches from a line of posts, and gives way to the enemy.",
            MissionTask::Support => "It fires on the place from afar.",
        };
        ChoiceButton::new(
            format!("{}…", capitalised(task.name())),
            order_input.tool == OrderTool::Mission(task),
        )
        .hint(hint)
    };
    if let Some(task) = widgets::choices(ui, 3, &MissionTask::ALL, describe) {
        order_input.tool = OrderTool::Mission(task);
    }
    let Some(mission) = current(view, selection) else {
        ui.label(theme::dim("Say what you want, and its commander plans it, knowing only what you know. You see the plan first."));
        return;
    };
    widgets::section(ui, "Its mission");
    let place = words::whereabouts(&view.setting, mission.at.centre());
    ui.label(theme::strong(format!("{}, {place}", capitalised(mission.task.name())), 13.5));
    let describe = |takes_back| match takes_back {
        false => ChoiceButton::new("Change…", false),
        true => ChoiceButton::new("Take back", false).hint("An order to move or halt takes it back too."),
    };
    match widgets::choices(ui, 2, &[false, true], describe) {
        Some(true) => selection
            .formations(view)
            .iter()
            .for_each(|it| order_input.order(Order::TakeBack { formation: it.id })),
        Some(false) => {
            let changed = as_it_stands(view, &mission);
            (order_input.tool, order_input.draft) =
                (OrderTool::Mission(mission.task), Some(MissionDraft::new(changed)));
        }
        None => {}
    }
}

/// In place of the selection's pages, while a mission is being drawn up.
pub fn show_draft(ui: &mut Ui, view: &SideView, order_input: &mut OrderInput) {
    let Some(draft) = &mut order_input.draft else { return };
    ui.label(theme::strong(capitalised(draft.mission.task.name()), 15.0));
    let describe = |confirms| ChoiceButton::new(if confirms { "Confirm" } else { "Cancel" }, confirms);
    let answer = widgets::choices(ui, 2, &[true, false], describe);
    terms(ui, view, &mut draft.mission);
    widgets::section(ui, "Its commander's plan");
    match draft.plan() {
        Some(plan) if plan.taskings.is_empty() => {
            _ = ui.label(theme::dim("None of it can move yet.").color(theme::WARNING))
        }
        Some(plan) => {
            ui.label(theme::strong(&plan.intent, 13.5));
            plan.reasons.iter().for_each(|reason| _ = ui.label(theme::dim(reason)));
        }
        None => _ = ui.label(theme::dim("Planning…")),
    }
    if let Some(confirms) = answer {
        let mission = draft.mission.clone();
        order_input.clear();
        if confirms {
            order_input.order(Order::Mission(mission));
        }
    }
}

fn terms(ui: &mut Ui, view: &SideView, mission: &mut Mission) {
    let timing = match mission.task {
        MissionTask::Attack => Some(("H-hour", "When ready")),
        MissionTask::Support => Some(("In position", "When it can")),
        MissionTask::Delay => Some(("Delay until", "The end")),
        MissionTask::Defend | MissionTask::Screen => None,
    };
    if let Some((title, untimed)) = timing {
        widgets::section(ui, title);
        let describe = |is_timed| {
            ChoiceButton::new(
                if is_timed { "At a time…" } else { untimed },
                is_timed == mission.time.is_some(),
            )
        };
        if let Some(is_timed) = widgets::choices(ui, 2, &[false, true], describe) {
            mission.time = is_timed.then(|| timing_panel::soon(view) + 300);
        }
        mission.time = mission.time.map(|time| timing_panel::time_of_day(ui, view, time).unwrap_or(time));
    }
    widgets::section(ui, "Losses to accept");
    let describe = |losses: Option<u8>| match losses {
        None => {
            ChoiceButton::new("Usual", mission.losses.is_none()).hint("60%, or any while it holds ground.")
        }
        Some(100) => ChoiceButton::new("Any", mission.losses == losses),
        Some(percent) => ChoiceButton::new(format!("{percent}%"), mission.losses == losses),
    };
    mission.losses = widgets::choices(ui, 4, &LOSSES, describe).unwrap_or(mission.losses);

    let free = to_lend(view, mission);
    if free.is_empty() {
        return;
    }
    widgets::section(ui, "Batteries to lend");
    let mut counts =
        Vec::from_iter((0..=free.len().min(4)).chain([mission.batteries.len().min(free.len()), free.len()]));
    counts.sort_unstable();
    counts.dedup();
    let name =
        |battery: &Battery| view.batteries.iter().find(|it| it.battery == *battery).map(|it| &*it.name);
    let describe = |count: usize| {
        let names = Vec::from_iter(free[..count].iter().filter_map(name)).join(", ");
        ChoiceButton::new(
            match count {
                0 => "None".into(),
                5.. if count == free.len() => "All".into(),
                _ => count.to_string(),
            },
            count == mission.batteries.len(),
        )
        .hint(names)
    };
    if let Some(count) = widgets::choices(ui, counts.len(), &counts, describe) {
        mission.batteries = free[..count].to_vec();
    }
}
