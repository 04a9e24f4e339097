//! The list of batteries and aircraft, with the enemy guns that they could answer.

use bevy_egui::egui::{Color32, Ui};
use model::{BatteryView, FireRole, SideView};

use super::massed_fire::is_unassigned;

use super::order_input::{OrderInput, OrderTool};
use crate::keys::{Action, KeyBindings};
use crate::{theme, widgets, words};

const ROW_HEIGHT: f32 = 22.0;
/// More batteries than these are listed on a page of their own.
const MOST_LISTED: usize = 4;

pub fn usable(battery: &&BatteryView) -> bool {
    battery.guns > 0 && battery.volleys_left > 0
}

/// Takes up the next battery that can fire, and after the last puts the tool down.
pub fn next_battery(view: &SideView, order_input: &mut OrderInput) {
    let mut batteries =
        view.batteries.iter().filter(usable).map(|battery| OrderTool::FireMission(battery.battery));
    if matches!(order_input.tool, OrderTool::FireMission(_)) {
        batteries.find(|tool| *tool == order_input.tool);
    }
    order_input.tool = batteries.next().unwrap_or_default();
}

fn state(view: &SideView, battery: &BatteryView) -> (String, Color32) {
    match (&battery.mission, battery.role) {
        (Some(mission), _) => (words::mission_state(view, battery, mission), theme::WARNING),
        _ if !battery.queue.is_empty() => (format!("{} planned", battery.queue.len()), theme::TEXT),
        _ if !usable(&battery) => {
            (if battery.volleys_left == 0 { "spent" } else { "not ready" }.into(), theme::DIM)
        }
        (_, FireRole::CounterBattery) => ("counter-battery".into(), theme::TEXT),
        (_, FireRole::AtCallOf(id)) => {
            (format!("for {}", view.formation(id).map(words::call_sign).unwrap_or_default()), theme::TEXT)
        }
        _ if !is_unassigned(view, battery) => ("with a mission".into(), theme::TEXT),
        _ => ("ready".into(), theme::GOOD),
    }
}

/// A row that takes up a tool, or puts it down.
fn row(
    ui: &mut Ui,
    order_input: &mut OrderInput,
    tool: OrderTool,
    name: &str,
    (state, colour): (String, Color32),
    hint: &str,
) {
    if widgets::state_row(ui, ROW_HEIGHT, name, &state, colour, order_input.tool == tool)
        .on_hover_text(hint)
        .clicked()
    {
        order_input.tool = if order_input.tool == tool { OrderTool::Command } else { tool };
    }
}

/// A row for each.
pub fn batteries(ui: &mut Ui, view: &SideView, order_input: &mut OrderInput, keys: &KeyBindings) {
    let hint = keys.hint(Action::FireMission, "Call a fire mission, plan one, or leave it a standing task.");
    ui.spacing_mut().item_spacing.y = 0.0;
    for battery in &view.batteries {
        row(
            ui,
            order_input,
            OrderTool::FireMission(battery.battery),
            &battery.name,
            state(view, battery),
            &hint,
        );
    }
}

pub fn list(ui: &mut Ui, view: &SideView, order_input: &mut OrderInput, keys: &KeyBindings) {
    if view.batteries.is_empty() {
        return;
    }
    widgets::section(ui, "Fire support");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if view.batteries.len() > 1 {
            let free = view
                .batteries
                .iter()
                .filter(|it| {
                    usable(it)
                        && super::massed_fire::is_gun(view, it)
                        && it.missions().next().is_none()
                        && is_unassigned(view, it)
                })
                .count();
            let state = (format!("{free} free"), if free > 0 { theme::GOOD } else { theme::DIM });
            row(
                ui,
                order_input,
                OrderTool::CallForFire,
                "Call for fire…",
                state,
                "Say the effect and how long, and click the target.",
            );
        }
        if view.batteries.len() <= MOST_LISTED {
            batteries(ui, view, order_input, keys);
        } else {
            let firing = view.batteries.iter().filter(|it| it.mission.is_some()).count();
            let state = (format!("{firing} of {} firing", view.batteries.len()), theme::DIM);
            row(ui, order_input, OrderTool::Batteries, "Batteries…", state, "Lists them at the right.");
        }
        let guns = view.located.iter().filter(|it| !it.direct).count();
        let (name, count) =
            if guns > 0 { ("Enemy guns", guns) } else { ("Unseen firers", view.located.len()) };
        if count > 0 {
            let row =
                widgets::state_row(ui, ROW_HEIGHT, name, &format!("{count} located"), theme::BAD, false);
            if row.on_hover_text("Opens a battery, whose page lists them to be shelled.").clicked() {
                next_battery(view, order_input);
            }
        }
    });
}
