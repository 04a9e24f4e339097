//! The deployment controls: obstacles, demolitions, artillery targets, facing and digging in, before the clock starts.

use bevy_egui::egui::Ui;
use model::{ObstacleKind, Order, SideId, SideView, Status, UnitView};

use super::order_input::{OrderInput, OrderTool};
use crate::situation_map::selection::Selection;
use crate::widgets::{self, ChoiceButton};
use crate::{theme, words};

pub fn has_zones(view: &SideView, side: SideId) -> bool {
    view.setting.zones.iter().any(|zone| zone.side == side)
}

/// Obstacles, demolitions and artillery targets.
pub fn preparations(ui: &mut Ui, view: &SideView, order_input: &mut OrderInput) {
    let left = view.allowance;
    let mut tools = |ui: &mut Ui, tools: &[(OrderTool, &str, &str)]| {
        let describe = |(tool, name, hint): (OrderTool, &str, &str)| {
            ChoiceButton::new(name, order_input.tool == tool).hint(hint)
        };
        if let Some((tool, ..)) = widgets::choices(ui, tools.len(), tools, describe) {
            order_input.tool = if order_input.tool == tool { OrderTool::Command } else { tool };
        }
    };
    // It may have laid all that it had, and want to take some up. That can only have been in a zone.
    let in_a_zone = |cell| view.setting.zones.iter().any(|zone| zone.area.contains(cell));
    if left.obstacles > 0 || view.marks.iter().any(|(cell, _)| in_a_zone(*cell)) {
        widgets::section(ui, &format!("Obstacles · {} cells left", left.obstacles));
        tools(
            ui,
            &[
                (
                    OrderTool::Lay(Some(ObstacleKind::Mines)),
                    "Mines",
                    "Hidden, and deadly to men and vehicles.",
                ),
                (OrderTool::Lay(Some(ObstacleKind::Ditch)), "Ditch", "Stops vehicles, but not infantry."),
                (
                    OrderTool::Lay(Some(ObstacleKind::Wire)),
                    "Wire",
                    "Stops infantry and wheels; tracks crush it.",
                ),
                (OrderTool::Lay(None), "Remove", "Takes up what you have laid."),
            ],
        );
    }
    if left.targets > 0 || !view.targets.is_empty() {
        widgets::section(ui, &format!("Artillery targets · {} left", left.targets));
        tools(
            ui,
            &[(
                OrderTool::Register,
                "Register a target",
                "Fire on it comes sooner and falls closer. Click it again to strike it out.",
            )],
        );
    }
    if left.demolitions > 0 || !view.demolitions.is_empty() {
        widgets::section(ui, &format!("Demolitions · {} left", left.demolitions));
        tools(
            ui,
            &[(
                OrderTool::PrepareDemolition,
                "Prepare a bridge",
                "It can then be blown at once, while one of your units is near. The enemy does not see the charges.",
            )],
        );
        if order_input.tool == OrderTool::PrepareDemolition {
            let signals =
                [(None, "By order"), (Some(1), "Signal 1"), (Some(2), "Signal 2"), (Some(3), "Signal 3")];
            widgets::pick(ui, &mut order_input.demolition_signal, &signals);
        }
    }
    if left.positions > 0 {
        ui.label(theme::dim(format!(
            "{} may start dug in: select one.",
            words::count(left.positions.into(), "more platoon")
        )));
    }
}

/// Turning and digging in the selected platoons.
pub fn posture(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    can_turn: bool,
) {
    let mut leaders: Vec<&UnitView> = selection.units(view);
    leaders.retain(|unit| unit.status == Status::Active);
    leaders.dedup_by_key(|unit| unit.platoon);
    let dug_in = leaders.iter().any(|unit| unit.dug_in > 0.0);
    let can_dig = dug_in || view.allowance.positions > 0;
    if leaders.is_empty() || !(can_turn || can_dig) {
        return;
    }

    let describe = |turn: Option<f32>| match turn {
        Some(degrees) => {
            ChoiceButton::new(if degrees < 0.0 { "Turn left" } else { "Turn right" }, false).enabled(can_turn)
        }
        None => ChoiceButton::new("Dug in", dug_in)
            .enabled(can_dig)
            .hint(format!("{} more may start dug in.", view.allowance.positions)),
    };
    let Some(turn) = widgets::choices(ui, 3, &[Some(-45.0), Some(45.0), None], describe) else { return };
    for leader in leaders {
        order_input.order(match turn {
            Some(degrees) => Order::Deploy {
                formation: leader.platoon,
                at: leader.at.cell(),
                facing: leader.heading.turned(degrees),
            },
            None => Order::Entrench { formation: leader.platoon, dug_in: !dug_in },
        });
    }
}
