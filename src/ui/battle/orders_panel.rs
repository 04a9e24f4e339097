//! The side panel's Orders page: task, route, formation and timing.

use crate::situation_map::exposure;
use bevy_egui::egui::{self, Align2, Rect, Stroke, StrokeKind, Ui, vec2};
use model::{Exposure, FireDiscipline, Recipient, Role, Shape, SideView, Task, Tick, UnitType, Wait};
use nav::{PathMode, Route};

use super::order_input::{OrderInput, WaypointFocus};
use super::route_previews::RoutePreviews;
use super::{lift, worksites};
use crate::keys::{Action, KeyBindings};
use crate::situation_map::selection::Selection;
use crate::theme;
use crate::widgets::{self, ChoiceButton};
use crate::words::{self, Named};

const PATROL: &str =
    "Visits its waypoints in the cheapest order, again and again. Shift+right-click adds more.";

const LIFT: &str = "One platoon's trucks or helicopters fetch the squads of another, put them down where you click, and go back.";

pub fn show(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    route_previews: &RoutePreviews,
    keys: &KeyBindings,
) {
    let Some(first) = selection.formations(view).first().copied() else { return };
    let current = order_input.current(view, selection);
    let edited =
        order_input.focused(view, selection).filter(|_| order_input.editing()).map(|(_, index)| index + 1);
    widgets::section(ui, &edited.map_or("Order".into(), |number| format!("Order at waypoint {number}")));
    let mut actions: Vec<Action> =
        Task::ALL.into_iter().filter(|task| is_offered(view, selection, *task)).map(Action::Task).collect();
    actions.extend(lift::candidates(view, selection).first().map(|_| Action::Lift));
    let describe = |action| match action {
        Action::Task(task) => ChoiceButton::new(task.name(), task == current.task)
            .enabled(can_do(view, selection, task))
            .hint(keys.hint(action, task.meaning())),
        _ => ChoiceButton::new("Lift…", false).hint(keys.hint(action, LIFT)),
    };
    match widgets::choices(ui, 4, &actions, describe) {
        Some(Action::Task(task)) => order_input.set_task(view, selection, task),
        Some(_) => lift::take_up(view, selection, order_input),
        None => {}
    }
    let patrolling = order_input.patrolling(view, selection);
    let has_waypoints = !order_input.chain(view, &selection.0[0]).waypoints.is_empty();
    let describe = |action| match action {
        Action::Halt => {
            ChoiceButton::new("Halt", false).hint(keys.hint(action, "Stops at once, and drops its orders."))
        }
        Action::Patrol => ChoiceButton::new("Patrol", patrolling).hint(keys.hint(action, PATROL)),
        _ => ChoiceButton::new("Delete point", false)
            .enabled(has_waypoints)
            .hint(keys.hint(action, "Deletes the waypoint.")),
    };
    match widgets::choices(ui, 3, &[Action::Halt, Action::Patrol, Action::DeleteWaypoint], describe) {
        Some(Action::Halt) => order_input.halt(selection),
        Some(Action::Patrol) => order_input.toggle_patrol(view, selection),
        Some(_) => order_input.delete_waypoint(view, selection),
        None => {}
    }

    routes(ui, view, selection, order_input, route_previews, keys);
    if let Some(until) = first.broken_until {
        let left = words::duration(until.since(view.tick) as f32);
        ui.label(theme::dim(format!("Broken: no orders to move for {left}")).color(theme::BAD));
    } else if view.tick > Tick(0) {
        timing(ui, view, &selection.0[0], first.delay);
    }

    widgets::section(ui, if edited.is_some() { "Formation on this leg" } else { "Formation" });
    let shape = current.shape.unwrap_or(first.procedures.shape);
    let describe = |other: Shape| {
        ChoiceButton::new(other.name(), other == shape).hint(keys.hint(Action::NextShape, other.meaning()))
    };
    if let Some(shape) = widgets::choices(ui, 5, &Shape::ALL, describe) {
        order_input.set_shape(view, selection, shape);
    }
    widgets::section(ui, "Fire");
    let describe = |fire: FireDiscipline| {
        ChoiceButton::new(fire.name(), fire == first.procedures.fire)
            .hint(keys.hint(Action::NextFire, fire.meaning()))
    };
    if let Some(fire) = widgets::choices(ui, 3, &FIRE, describe) {
        order_input.set_procedures(view, selection, |procedures| procedures.fire = fire);
    }
    widgets::section(ui, "Wait before setting out");
    if let Some(wait) = waits(ui, view, current.wait) {
        order_input.focus = order_input.focus.map(|focus| WaypointFocus { editing: true, ..focus });
        order_input.set(view, selection, |waypoint| waypoint.wait = wait);
    }
}

pub const FIRE: [FireDiscipline; 3] = [FireDiscipline::Hold, FireDiscipline::Return, FireDiscipline::Free];

/// Whether the task has a button. Those that few units have are left out for the rest.
fn is_offered(view: &SideView, selection: &Selection, task: Task) -> bool {
    let any = |wanted: fn(&UnitType) -> bool| {
        selection.units(view).iter().any(|unit| wanted(&view.setting.rules[unit.kind]))
    };
    match task {
        Task::LayBridge => any(|kind| kind.span > 0),
        Task::LayMines => any(|kind| kind.mines > 0),
        Task::Rearm => {
            any(|kind| !kind.weapons.is_empty())
                && view.units.iter().any(|unit| view.setting.rules[unit.kind].supply > 0)
        }
        Task::Demolish | Task::PickUp => can_do(view, selection, task),
        _ => true,
    }
}

/// Whether the selection has what the task needs.
pub fn can_do(view: &SideView, selection: &Selection, task: Task) -> bool {
    let mut units = selection.units(view);
    units.retain(|unit| unit.status.is_alive());
    let any = |wanted: fn(&UnitType) -> bool| units.iter().any(|unit| wanted(&view.setting.rules[unit.kind]));
    match task {
        Task::Demolish => any(|kind| kind.role == Role::Engineer),
        Task::Mount => any(|kind| kind.on_foot()) && any(|kind| kind.seats > 0),
        // Empty carriers may have picked squads up by then.
        Task::Dismount => any(|kind| kind.seats > 0),
        Task::PickUp => any(|kind| kind.seats > 0) && !any(|kind| kind.on_foot()),
        Task::Reverse => any(|kind| !kind.on_foot() && !kind.flies()),
        Task::LayBridge => worksites::bridge_layer(&units).is_some(),
        Task::LayMines => units.iter().any(|unit| unit.stores.is_some_and(|stores| stores.mines > 0)),
        Task::Rearm => units.iter().any(|unit| unit.ammunition < 1.0),
        _ => true,
    }
}

fn routes(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    route_previews: &RoutePreviews,
    keys: &KeyBindings,
) {
    let previewed = route_previews.previewed.as_ref();
    widgets::section(
        ui,
        &match previewed.map(|previewed| previewed.number) {
            Some(Some(number)) => format!("Route to waypoint {number}"),
            Some(None) => "Route to the pointer".into(),
            None => "Route".into(),
        },
    );
    let chosen = previewed.map_or(order_input.next_waypoint.path, |previewed| previewed.leg.path);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for path in PathMode::ALL {
            let route = route_previews
                .routes()
                .zip(previewed)
                .map(|(routes, previewed)| (routes[path as usize].as_ref(), previewed.task));
            let response = route_card(ui, path, path == chosen, route);
            if response.on_hover_text(keys.hint(Action::Path(path), path.meaning())).clicked() {
                order_input.set_path(view, selection, path, false);
            }
        }
    });
}

fn route_card(
    ui: &mut Ui,
    path: PathMode,
    chosen: bool,
    route: Option<(Result<&(Route, Exposure), &String>, Task)>,
) -> egui::Response {
    let (painter, backing) = (ui.painter().clone(), ui.painter().add(egui::Shape::Noop));
    let response = widgets::row(ui, 27.0, path.name(), chosen);
    let area = response.rect;
    painter.set(backing, egui::Shape::rect_filled(area, 5, theme::RAISED));
    if chosen {
        painter.rect_stroke(area, 5, Stroke::new(1.0, theme::ACCENT), StrokeKind::Inside);
    }
    painter.rect_filled(
        Rect::from_center_size(area.left_center() + vec2(9.0, 0.0), vec2(4.0, 15.0)),
        1,
        theme::path_colour(path),
    );
    painter.text(
        area.left_center() + vec2(17.0, 0.0),
        Align2::LEFT_CENTER,
        path.name(),
        theme::bold(12.5),
        theme::TEXT,
    );
    let figures = match route {
        Some((Ok((route, seen)), task)) => {
            let time = words::duration(route.seconds / task.pace());
            format!("{} · {time} · {}", route.length, exposure::time_in_view(seen))
        }
        Some((Err(reason), _)) => format!("no route: {reason}"),
        None => ["least distance", "least time", "fewest losses"][path as usize].into(),
    };
    let ink = if chosen { theme::TEXT } else { theme::DIM };
    painter.text(area.right_center() - vec2(7.0, 0.0), Align2::RIGHT_CENTER, figures, theme::font(11.5), ink);
    response
}

/// When the last order starts or ends, or how long a new one would take to arrive.
fn timing(ui: &mut Ui, view: &SideView, who: &Recipient, delay: u32) {
    let march = view.latest_march(who);
    let (text, colour) = match march.map(|march| (march, march.starts.filter(|starts| *starts > view.tick))) {
        Some((_, Some(starts))) => {
            (format!("Starts in {} s (command delay)", starts.since(view.tick)), theme::WARNING)
        }
        Some((march, None)) if march.seconds_left > 0.0 && !march.patrol => {
            (format!("About {} still to go", words::duration(march.seconds_left)), theme::DIM)
        }
        _ if delay == 0 => ("An order given now starts at once".into(), theme::DIM),
        _ => (format!("An order takes {delay} s to reach it"), theme::DIM),
    };
    ui.label(theme::dim(text).color(colour));
}

/// Returns the new choice, if there is one.
fn waits(ui: &mut Ui, view: &SideView, wait: Option<Wait>) -> Option<Option<Wait>> {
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
