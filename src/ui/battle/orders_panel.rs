//! The side panel's Orders page: task, route, formation and timing.

use crate::situation_map::exposure;
use bevy_egui::egui::{self, Align2, Rect, Stroke, StrokeKind, Ui, vec2};
use model::{FireDiscipline, Role, Shape, SideView, Task, Tick, UnitType};
use nav::PathMode;

use super::order_input::OrderInput;
use super::route_previews::{PreviewedRoute, RoutePreviews};
use super::{lift, timing_panel, worksites};
use crate::keys::{Action, KeyBindings};
use crate::situation_map::selection::Selection;
use crate::theme;
use crate::widgets::{self, ChoiceButton};
use crate::words::{self, Named};

const PATROL: &str =
    "Visits its waypoints in the cheapest order, again and again. Shift+right-click adds more.";

const LIFT: &str = "One platoon's trucks or helicopters fetch the squads of another, put them down where you click, and go back.";

const WALK: &str = "The squads get out and walk this leg. Otherwise they mount for any long move.";

/// Those that are one click away.
const RARE: [Task; 7] =
    [Task::Contact, Task::Scout, Task::Reverse, Task::Mount, Task::Dismount, Task::Breach, Task::Bound];

/// The buttons under the tasks.
#[derive(Clone, Copy)]
enum Extra {
    Halt,
    Patrol,
    Delete,
    Walk,
    More,
}

pub fn show(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    route_previews: &RoutePreviews,
    keys: &KeyBindings,
    shows_more: &mut bool,
) {
    let Some(first) = selection.formations(view).first().copied() else { return };
    let current = order_input.current(view, selection);
    let edited =
        order_input.focused(view, selection).filter(|_| order_input.editing()).map(|(_, index)| index + 1);
    widgets::section(ui, &edited.map_or("Order".into(), |number| format!("Order at waypoint {number}")));
    let mut actions: Vec<Action> = Task::ALL
        .into_iter()
        .filter(|task| {
            is_offered(view, selection, *task)
                && (*shows_more || *task == current.task || !RARE.contains(task))
        })
        .map(Action::Task)
        .collect();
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
    let describe = |button| match button {
        Extra::Halt => ChoiceButton::new("Halt", false)
            .hint(keys.hint(Action::Halt, "Stops at once, and drops its orders.")),
        Extra::Patrol => ChoiceButton::new("Patrol", patrolling).hint(keys.hint(Action::Patrol, PATROL)),
        Extra::Delete => ChoiceButton::new("Delete", false)
            .enabled(has_waypoints)
            .hint(keys.hint(Action::DeleteWaypoint, "Deletes the waypoint.")),
        Extra::Walk => ChoiceButton::new("On foot", current.walk).hint(WALK),
        Extra::More => ChoiceButton::new(if *shows_more { "Fewer" } else { "More…" }, false)
            .hint("The rarer orders, patrols, formations and waits."),
    };
    let rare = [Some(Extra::Patrol), can_do(view, selection, Task::Mount).then_some(Extra::Walk)];
    let rare = rare.into_iter().flatten().filter(|_| *shows_more || patrolling || current.walk);
    let extras = Vec::from_iter([Extra::Halt, Extra::Delete].into_iter().chain(rare).chain([Extra::More]));
    match widgets::choices(ui, extras.len(), &extras, describe) {
        Some(Extra::More) => *shows_more ^= true,
        Some(Extra::Halt) => order_input.halt(selection),
        Some(Extra::Patrol) => order_input.toggle_patrol(view, selection),
        Some(Extra::Delete) => order_input.delete_waypoint(view, selection),
        Some(Extra::Walk) => order_input.set_walk(view, selection, !current.walk),
        None => {}
    }

    routes(ui, view, selection, order_input, route_previews, keys);
    if let Some(until) = first.broken_until {
        let left = words::duration(until.since(view.tick) as f32);
        ui.label(theme::dim(format!("Broken: no orders to move for {left}")).color(theme::BAD));
    } else if view.tick > Tick(0) {
        timing_panel::start_or_end(ui, view, &selection.0[0], first.delay);
    }

    if *shows_more {
        widgets::section(ui, if edited.is_some() { "Formation on this leg" } else { "Formation" });
        let shape = current.shape.unwrap_or(first.procedures.shape);
        let describe = |other: Shape| {
            ChoiceButton::new(other.name(), other == shape)
                .hint(keys.hint(Action::NextShape, other.meaning()))
        };
        if let Some(shape) = widgets::choices(ui, 5, &Shape::ALL, describe) {
            order_input.set_shape(view, selection, shape);
        }
    }
    widgets::section(ui, "Fire");
    let describe = |fire: FireDiscipline| {
        ChoiceButton::new(fire.name(), fire == first.procedures.fire)
            .hint(keys.hint(Action::NextFire, fire.meaning()))
    };
    if let Some(fire) = widgets::choices(ui, 3, &FIRE, describe) {
        order_input.set_procedures(view, selection, |procedures| procedures.fire = fire);
    }
    timing_panel::show(
        ui,
        view,
        selection,
        order_input,
        route_previews,
        *shows_more || current.wait.is_some(),
    );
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
                .filter(|_| previewed.is_some())
                .map(|routes| routes[path as usize].as_ref());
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
    route: Option<Result<&PreviewedRoute, &String>>,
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
        Some(Ok(route)) => format!(
            "{} · {} · {}",
            route.length,
            words::duration(route.seconds),
            exposure::time_in_view(&route.exposure)
        ),
        Some(Err(reason)) => format!("no route: {reason}"),
        None => ["least distance", "least time", "fewest losses"][path as usize].into(),
    };
    let ink = if chosen { theme::TEXT } else { theme::DIM };
    painter.text(area.right_center() - vec2(7.0, 0.0), Align2::RIGHT_CENTER, figures, theme::font(11.5), ink);
    response
}
