//! The side panel's Mission page, which leaves the selection to a subordinate commander.

use std::sync::Arc;

use bevy_egui::egui::Ui;
use model::grammar::capitalised;
use model::plan::{Mission, MissionTask};
use model::{Battery, Order, SideView};

use super::mission_draft::MissionDraft;
use super::order_input::{OrderInput, OrderTool};
use super::timing_panel;
use crate::situation_map::selection::Selection;
use crate::widgets::{self, ChoiceButton};
use crate::{theme, words};

/// The percentages of its strength that a mission may be told to accept.
const LOSSES: [Option<u8>; 4] = [None, Some(15), Some(30), Some(100)];

/// That of the first selected platoon to have one.
fn current(view: &SideView, selection: &Selection) -> Option<Arc<Mission>> {
    let selected = selection.formations(view);
    let mut platoons =
        view.formations.iter().filter(|it| selected.iter().any(|above| view.is_within(it.id, above.id)));
    platoons.find_map(|platoon| platoon.mission.clone())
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
            // Those who have been taken back stay out of it.
            let has_it = view.formations.iter().filter(|it| it.mission.as_ref() == Some(&mission));
            let changed = Mission { formations: has_it.map(|it| it.id).collect(), ..(*mission).clone() };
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

    let is_its_own = |battery| matches!(battery, Battery::OnMap(id) if mission.formations.iter().any(|it| view.is_within(id, *it)));
    let others = Vec::from_iter(view.batteries.iter().filter(|it| !is_its_own(it.battery)));
    if !others.is_empty() {
        widgets::section(ui, "Guns to lend");
        let lent = widgets::choices(ui, 2, &others, |it| {
            ChoiceButton::new(&*it.name, mission.batteries.contains(&it.battery))
        });
        if let Some(battery) = lent.map(|it| it.battery)
            && mission.batteries.extract_if(.., |other| *other == battery).count() == 0
        {
            mission.batteries.push(battery);
        }
    }
}
