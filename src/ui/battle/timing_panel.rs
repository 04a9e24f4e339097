//! The times of an order: when it starts, what it waits for, and when it is to arrive.

use bevy_egui::egui::Ui;
use model::{Recipient, SideView, Tick, Wait};

use super::order_input::{OrderInput, WaypointFocus};
use super::route_previews::RoutePreviews;
use crate::situation_map::marches;
use crate::situation_map::selection::Selection;
use crate::widgets::{self, ChoiceButton};
use crate::{theme, words};

/// The share of its time that is added to the slowest march's, when a time that all can keep is offered.
const TO_SPARE: f32 = 0.08;

pub fn show(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    route_previews: &RoutePreviews,
    with_waits: bool,
) {
    if with_waits && let Some(wait) = waits(ui, view, order_input.current(view, selection).wait) {
        order_input.focus = order_input.focus.map(|focus| WaypointFocus { editing: true, ..focus });
        order_input.set(view, selection, |waypoint| waypoint.wait = wait);
    }
    arrival(ui, view, selection, order_input, route_previews);
}

/// For the waypoint in focus, or else the last, of every selected body.
fn arrival(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    route_previews: &RoutePreviews,
) {
    let from_end = order_input.focus.map_or(0, |focus| focus.from_end);
    let wanted =
        |who: &Recipient| Some(order_input.chain(view, who).waypoints.iter().rev().nth(from_end)?.arrive);
    let wanted = Vec::from_iter(selection.0.iter().filter_map(wanted));
    let Some(&first) = wanted.first().filter(|_| !order_input.patrolling(view, selection)) else { return };
    let soonest = |who: &Recipient| {
        let march = view.latest_march(who)?;
        let times = marches::arrivals(view, march, &route_previews.sketch_of(march), true);
        times.get(march.waypoints.len().checked_sub(from_end + 1)?).copied()
    };
    let slowest = selection.0.iter().filter_map(soonest).max();
    let offered = slowest.map_or(soon(view), |time| {
        Tick((time + (time.since(view.tick) as f32 * TO_SPARE) as u32).0.next_multiple_of(60))
    });
    let (shared, together) = (first.filter(|_| wanted.iter().all(|time| *time == first)), wanted.len() > 1);

    widgets::section(ui, "Arrive");
    let describe = |is_timed| {
        match is_timed {
        false => ChoiceButton::new("When it can", wanted.iter().all(Option::is_none)),
        true => ChoiceButton::new(if together { "Together…" } else { "At a time…" }, shared.is_some())
            .hint("Sets out, and keeps its pace, so as to be there then. Select several formations to give them one time."),
    }
    };
    let clicked =
        widgets::choices(ui, 2, &[false, true], describe).map(|is_timed| is_timed.then_some(offered));
    if let Some(time) = clicked.or(shared.and_then(|time| time_of_day(ui, view, time)).map(Some)) {
        order_input.focus.get_or_insert(WaypointFocus { from_end, editing: false });
        order_input.amend(view, selection, |waypoints, index| waypoints[index].arrive = time);
    }
}

/// When the last order starts or ends, or how long a new one would take to arrive.
pub fn start_or_end(ui: &mut Ui, view: &SideView, who: &Recipient, delay: u32) {
    let march = view.latest_march(who);
    let (text, colour) = match march.map(|march| (march, march.starts.filter(|starts| *starts > view.tick))) {
        Some((_, Some(starts))) => {
            (format!("Starts in {} s (command delay)", starts.since(view.tick)), theme::WARNING)
        }
        Some((march, None))
            if !march.patrol
                && let Some(done) = march.arrivals(view.tick).get(march.waypoints.len() - 1) =>
        {
            (format!("About {} still to go", words::duration(done.since(view.tick) as f32)), theme::DIM)
        }
        _ if delay == 0 => ("An order given now starts at once".into(), theme::DIM),
        _ => (format!("An order takes {delay} s to reach it"), theme::DIM),
    };
    ui.label(theme::dim(text).color(colour));
}

/// Returns the new choice, if there is one.
fn waits(ui: &mut Ui, view: &SideView, wait: Option<Wait>) -> Option<Option<Wait>> {
    widgets::section(ui, "Wait before setting out");
    let until = if let Some(Wait::Until(tick)) = wait { tick } else { soon(view) };
    let timed = [60, 180, 300].map(|seconds| Some(Wait::Seconds(seconds)));
    let signals = [1, 2, 3].map(|signal| Some(Wait::Signal(signal)));
    let options = [&[None][..], &timed, &[Some(Wait::Until(until))], &signals].concat();
    let clicked = widgets::choices(ui, 4, &options, |option| {
        let (label, hint) = match option {
            None => ("No wait".into(), ""),
            Some(Wait::Seconds(seconds)) => (format!("{} min", seconds / 60), ""),
            Some(Wait::Until(_)) => ("Until…".into(), "Waits until a time of day."),
            Some(Wait::Signal(signal)) => (
                format!("Signal {signal}"),
                "Waits for your word, so that several formations start together.",
            ),
        };
        ChoiceButton::new(label, option == wait).hint(hint)
    });
    if !matches!(wait, Some(Wait::Until(_))) {
        return clicked;
    }
    clicked.or(time_of_day(ui, view, until).map(|tick| Some(Wait::Until(tick))))
}

/// The time that is first offered: a whole minute of the battle, a few from now.
pub fn soon(view: &SideView) -> Tick {
    Tick((view.tick.0 / 60 + 5) * 60)
}

/// A time between buttons that change it. Returns the new one, which is never in the past.
pub fn time_of_day(ui: &mut Ui, view: &SideView, time: Tick) -> Option<Tick> {
    let moved = |minutes: i32| Tick(time.0.saturating_add_signed(minutes * 60));
    let describe = |minutes: i32| match minutes {
        0 => ChoiceButton::new(words::clock(&view.setting.conditions, time), true),
        _ => ChoiceButton::new(format!("{minutes:+} min").replace('-', "−"), false)
            .enabled(minutes > 0 || moved(minutes) > view.tick),
    };
    widgets::choices(ui, 3, &[-1, 0, 1], describe).map(moved)
}
