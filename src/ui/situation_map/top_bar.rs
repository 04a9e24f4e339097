//! The bar over the map: the battle's name, its conditions, the clock and the score.

use bevy_egui::egui::{self, Align, Align2, Layout, Rect, RichText, Sense, Ui, UiBuilder, vec2};
use model::{Attrition, SideId, SideView, Status, Viewer};

use crate::{theme, widgets, words};

/// The bar over the map, with `controls` beside its clock. Returns whether the button `way_out` was clicked.
pub fn show(ui: &mut Ui, view: &SideView, way_out: &str, controls: impl FnOnce(&mut Ui)) -> bool {
    let bar = egui::Panel::top("top").exact_size(42.0).resizable(false).frame(theme::bar());
    bar.show(ui, |ui| {
        let area = ui.max_rect();
        let middle = Rect::from_center_size(
            area.center() - vec2((1280.0 - area.width()).max(0.0) / 3.0, 0.0),
            vec2(250.0, 25.0),
        );
        let time = words::clock(&view.setting.conditions, view.tick);
        ui.painter().text(
            middle.left_center() - vec2(96.0, 0.0),
            Align2::LEFT_CENTER,
            time,
            theme::bold(18.0),
            theme::TEXT,
        );
        title(ui, area.with_max_x(middle.left() - 108.0), view);
        controls(&mut ui.new_child(UiBuilder::new().max_rect(middle)));
        let mut right = ui.new_child(
            UiBuilder::new()
                .max_rect(area.with_min_x(middle.right() + 6.0))
                .layout(Layout::right_to_left(Align::Center)),
        );
        let leaving = right.add(egui::Button::new(way_out).sense(Sense::CLICK)).clicked();
        right.add_space(8.0);
        scores(&mut right, view);
        exits(&mut right, view);
        attrition(&mut right, view);
        leaving
    })
    .inner
}

/// The scenario's name and the conditions, in as much of `area` as they need.
fn title(ui: &Ui, area: Rect, view: &SideView) {
    let name = ui.painter().layout_no_wrap(view.setting.name.clone(), theme::bold(15.0), theme::TEXT);
    widgets::line(ui, area, &view.setting.name, theme::bold(15.0), theme::TEXT);
    let rest = area.with_min_x(area.left() + name.size().x + 16.0);
    if rest.width() > 40.0 {
        widgets::line(ui, rest, &words::conditions(&view.setting, view.tick), theme::font(12.0), theme::DIM);
    }
}

/// The time left and the scores, from right to left.
fn scores(ui: &mut Ui, view: &SideView) {
    let left = words::duration(view.setting.end().since(view.tick) as f32);
    ui.label(theme::dim(if view.outcome.is_some() { "over".into() } else { format!("{left} left") }));
    for side in SideId::BOTH.into_iter().rev() {
        ui.add_space(8.0);
        let name = words::side(&view.setting, side);
        let text = RichText::new(format!("{name} {}", view.scores[side])).font(theme::bold(13.5));
        let known = if view.viewer == Viewer::Observer { "" } else { ", as far as your side knows" };
        ui.label(text.color(theme::side_colour(side)))
            .on_hover_text(format!("Points for the mission, plus the value of enemy losses{known}."));
    }
}

/// How near the viewer's side is to breaking off; for the observer, both sides.
fn attrition(ui: &mut Ui, view: &SideView) {
    // In a narrow bar the figures matter more than the word, which the tooltip gives.
    let has_room = ui.available_width() > 90.0 * view.attrition.iter().flatten().count() as f32;
    let word = if has_room { "lost " } else { "" };
    for side in SideId::BOTH.into_iter().rev() {
        let Some(Attrition { lost, break_at }) = view.attrition[side] else { continue };
        let roomy = view.viewer != Viewer::Observer && ui.available_width() > 175.0;
        let text = match break_at {
            100.. => format!("{word}{lost}%"),
            _ if roomy => format!("lost {lost}% · breaks at {break_at}%"),
            _ => format!("{word}{lost}/{break_at}%"),
        };
        let near = f32::from(lost) >= view.setting.figures.cohesion.warning * f32::from(break_at);
        let colour = match view.viewer {
            _ if near && break_at < 100 => theme::WARNING,
            Viewer::Observer => theme::side_colour(side),
            Viewer::Side(_) => theme::DIM,
        };
        let name = words::side(&view.setting, side);
        let end = if break_at < 100 {
            format!("will break off the battle at {break_at}%")
        } else {
            "will fight to the last".into()
        };
        // Apart from the scores, or it would read as the first side's.
        ui.add_space(if roomy { 20.0 } else { 4.0 });
        ui.add(egui::Label::new(theme::dim(text).color(colour)).truncate())
            .on_hover_text(format!("{name} lost {lost}% of the points so far, and {end}."));
    }
}

/// How much of the viewer's force has left the map, if it has an exit.
fn exits(ui: &mut Ui, view: &SideView) {
    let has_exit = |side| {
        view.viewer.commands(side)
            && view.setting.objectives.iter().any(|objective| objective.exit_for == Some(side))
    };
    for side in SideId::BOTH.into_iter().rev().filter(|side| has_exit(*side)) {
        let units = || view.units.iter().filter(|unit| unit.side == side);
        let (left, all) = (units().filter(|unit| unit.status == Status::Exited).count(), units().count());
        ui.add_space(6.0);
        let colour = if view.viewer == Viewer::Observer { theme::side_colour(side) } else { theme::DIM };
        ui.label(theme::dim(format!("exited {left}/{all}")).color(colour)).on_hover_text(format!(
            "{}: {left} of {all} units have left the map by an exit.",
            words::side(&view.setting, side)
        ));
    }
}
