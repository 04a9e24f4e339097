//! Lifting one platoon's squads in another's trucks or helicopters: the choice of partner, and of the place.

use bevy_egui::egui::{Painter, Pos2, Stroke, Ui};
use model::{FormationId, Order, Recipient, SideView, Status, UnitView, landing_zone};
use nav::PathMode;
use terrain::Point;

use super::order_input::{OrderInput, OrderTool};
use crate::map_view::MapCamera;
use crate::situation_map::selection::{Selection, centre, members};
use crate::situation_map::{SituationMap, marches};
use crate::widgets::{self, ChoiceButton};
use crate::words::{self, Named};
use crate::{symbols, tactical_graphics, theme};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiftParties {
    pub carriers: FormationId,
    pub passengers: FormationId,
}

fn afield(view: &SideView, platoon: FormationId) -> impl Iterator<Item = &UnitView> {
    view.units_of(platoon).iter().filter(|unit| unit.status == Status::Active)
}

fn men_on_foot(view: &SideView, platoon: FormationId) -> u32 {
    afield(view, platoon)
        .filter(|unit| view.setting.rules[unit.kind].on_foot())
        .map(|unit| u32::from(unit.men))
        .sum()
}

pub fn free_seats(view: &SideView, platoon: FormationId) -> u32 {
    let carriers =
        afield(view, platoon).filter(|unit| !unit.immobilised && view.setting.rules[unit.kind].seats > 0);
    let free = |carrier: &UnitView| {
        let riders = view.units.iter().filter(|unit| unit.status == Status::Aboard(carrier.id));
        u32::from(view.setting.rules[carrier.kind].seats)
            .saturating_sub(riders.map(|unit| u32::from(unit.men)).sum())
    };
    carriers.map(free).sum()
}

fn place_of(view: &SideView, platoon: FormationId) -> Point {
    centre(&members(view, &Recipient::Formation(platoon))).unwrap_or_default()
}

/// The lifts that the selected platoon could be part of, the likeliest first. With squads on foot it is the one that
/// rides.
pub fn candidates(view: &SideView, selection: &Selection) -> Vec<LiftParties> {
    let [Recipient::Formation(own)] = selection.0[..] else { return Vec::new() };
    let others = view.formations.iter().map(|other| other.id).filter(|other| *other != own);
    let mut lifts: Vec<LiftParties> = if men_on_foot(view, own) > 0 {
        others
            .filter(|other| !has_squads(view, *other) && free_seats(view, *other) > 0)
            .map(|carriers| LiftParties { carriers, passengers: own })
            .collect()
    } else if !has_squads(view, own) && free_seats(view, own) > 0 {
        others
            .filter(|other| men_on_foot(view, *other) > 0)
            .map(|passengers| LiftParties { carriers: own, passengers })
            .collect()
    } else {
        Vec::new()
    };
    lifts.sort_by_cached_key(|lift| {
        let too_few = free_seats(view, lift.carriers) < men_on_foot(view, lift.passengers);
        (too_few, place_of(view, lift.carriers).distance(place_of(view, lift.passengers)).0 as u32)
    });
    lifts
}

/// Whether it has squads of its own aboard, which have the first claim on its seats.
fn has_squads(view: &SideView, platoon: FormationId) -> bool {
    view.units_of(platoon).iter().any(|unit| matches!(unit.status, Status::Aboard(_)))
}

pub fn take_up(view: &SideView, selection: &Selection, order_input: &mut OrderInput) {
    order_input.tool = candidates(view, selection).first().copied().map_or(order_input.tool, OrderTool::Lift);
}

/// The side panel's page while the tool is in hand.
pub fn show(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    chosen: LiftParties,
) {
    let name = |id| view.formation(id).map(words::call_sign).unwrap_or_default();
    let (seats, men) = (free_seats(view, chosen.carriers), men_on_foot(view, chosen.passengers));
    ui.label(theme::strong(format!("Lift {} by {}", name(chosen.passengers), name(chosen.carriers)), 14.5));
    let (text, colour) = match seats < men {
        true => (format!("{men} men, but only {seats} seats: some squads will stay behind."), theme::WARNING),
        false => (
            format!("{men} men, {seats} seats. The carriers fetch them, put them down, and go back."),
            theme::DIM,
        ),
    };
    ui.label(theme::dim(text).color(colour));
    widgets::section(ui, "Route");
    widgets::pick(ui, &mut order_input.next_waypoint.path, &PathMode::ALL.map(|path| (path, path.name())));
    if widgets::choices(ui, 1, &[()], |()| ChoiceButton::new("Cancel", false)).is_some() {
        order_input.tool = OrderTool::Command;
    }

    let rides = selection.0 == [Recipient::Formation(chosen.passengers)];
    widgets::section(ui, if rides { "Carriers" } else { "Passengers" });
    ui.spacing_mut().item_spacing.y = 0.0;
    for lift in candidates(view, selection) {
        let (partner, size) = match rides {
            true => (lift.carriers, format!("{} seats", free_seats(view, lift.carriers))),
            false => (lift.passengers, format!("{} men", men_on_foot(view, lift.passengers))),
        };
        let state =
            format!("{size} · {}", place_of(view, lift.carriers).distance(place_of(view, lift.passengers)));
        if widgets::state_row(ui, 22.0, &name(partner), &state, theme::DIM, lift == chosen).clicked() {
            order_input.tool = OrderTool::Lift(lift);
        }
    }
}

/// One frame with the tool in hand. A click on another candidate's symbol chooses it instead.
pub fn aim(
    painter: &Painter,
    camera: &MapCamera,
    situation_map: &SituationMap,
    order_input: &mut OrderInput,
    lift: LiftParties,
    (pointer, place): (Pos2, Point),
    clicked: bool,
) {
    let (view, LiftParties { carriers, passengers }) = (&*situation_map.view, lift);
    let pointed = situation_map
        .counter_at(pointer)
        .and_then(|counter| counter.formation)
        .filter(|id| ![carriers, passengers].contains(id));
    let is_pointed = |other: &LiftParties| [Some(other.carriers), Some(other.passengers)].contains(&pointed);
    if let Some(other) =
        pointed.and_then(|_| candidates(view, &situation_map.selection).into_iter().find(is_pointed))
    {
        symbols::pointer_tag(painter, pointer, "With this platoon instead".into());
        return order_input.tool = OrderTool::Lift(if clicked { other } else { lift });
    }

    let flies = afield(view, carriers).any(|unit| view.setting.rules[unit.kind].flies());
    let goal = if flies { landing_zone(&view.nav, place.cell()) } else { Some(place.cell()) };
    let Some(to) = goal else {
        return symbols::pointer_tag(painter, pointer, "No open ground to land on".into());
    };
    let ink = view.formation(carriers).map_or(theme::INK, |platoon| theme::side_ink(platoon.side));
    let way =
        [place_of(view, carriers), place_of(view, passengers), to.centre()].map(|at| camera.to_screen(at));
    marches::dashed(painter, &way, Stroke::new(2.0, ink));
    tactical_graphics::landing_zone(painter, way[2], ink);
    let is_seen = view.units_of(carriers).first().is_some_and(|unit| view.danger().is_in_view(unit.kind, to));
    let danger = if is_seen { " · in view of a known or suspected enemy" } else { "" };
    symbols::pointer_tag(
        painter,
        pointer,
        format!("{} here{danger}", if flies { "Land" } else { "Put down" }),
    );
    if clicked {
        order_input.order(Order::Lift { carriers, passengers, to, path: order_input.next_waypoint.path });
        order_input.clear();
    }
}
