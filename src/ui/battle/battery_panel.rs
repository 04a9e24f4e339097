//! The side panel's page for one battery: the mission about to be called, its queue, and counter-battery fire.

use bevy_egui::egui::Ui;
use model::{Battery, BatteryView, FireRole, Order, Shell, SideView, Wait, WeaponKind};
use terrain::{Metres, Point};

use super::fire_call::{FireCall, Sheaf, Timing};
use super::order_input::{OrderInput, OrderTool};
use super::{support_panel, timing_panel};
use crate::situation_map::selection::Selection;
use crate::theme;
use crate::widgets::{self, ChoiceButton};
use crate::words::{self, Named};

const SHELLS: [Shell; 5] =
    [Shell::Explosive, Shell::Smoke, Shell::Illumination, Shell::Bomblets, Shell::Mines];

/// The list has the batteries first, and of each kind the latest.
const MOST_LOCATED: usize = 4;

/// Returns the place of a mission or of enemy guns that was clicked.
pub fn show(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    battery: Battery,
) -> Option<Point> {
    let battery = view.batteries.iter().find(|other| other.battery == battery)?;
    let weapon = &view.setting.rules[battery.weapon];
    let rounds = match weapon.kind {
        WeaponKind::Bomb => "sortie",
        _ if weapon.salvo > 1 => "salvo",
        _ => "volley",
    };
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.label(theme::strong(&*battery.name, 14.5));
    ui.label(theme::dim(format!(
        "{} × {} · {} left",
        battery.guns,
        weapon.name,
        words::count(battery.volleys_left.into(), rounds)
    )));

    role(ui, view, selection, order_input, battery);
    let call = &mut order_input.fire_call;
    if order_input.called.replace(battery.battery) != Some(battery.battery) {
        (call.volleys, call.seconds) = (FireCall::default().volleys, None);
    }
    call.volleys = u16::from(call.volleys).min(battery.volleys_left.max(1)) as u8;
    let shells: Vec<Shell> = SHELLS.into_iter().filter(|shell| weapon.fires(*shell)).collect();
    if !shells.contains(&call.shell) {
        call.shell = Shell::Explosive;
    }
    if shells.len() > 1 {
        widgets::section(ui, "Shell");
        let describe =
            |shell: Shell| ChoiceButton::new(shell.name(), shell == call.shell).hint(shell.meaning());
        call.shell = widgets::choices(ui, 3, &shells, describe).unwrap_or(call.shell);
    }
    length(ui, call, (rounds, battery.volleys_left), weapon.kind != WeaponKind::Bomb && weapon.salvo == 1);
    widgets::section(ui, "Target");
    let describe = |sheaf: Sheaf| ChoiceButton::new(sheaf.name(), sheaf == call.sheaf).hint(sheaf.meaning());
    call.sheaf =
        widgets::choices(ui, 3, &[Sheaf::Point, Sheaf::Line, Sheaf::Area], describe).unwrap_or(call.sheaf);
    timing(ui, view, &mut call.timing, true);

    ui.add_space(4.0);
    let describe = |ceasing| match ceasing {
        true => ChoiceButton::new("Cease fire", false)
            .enabled(battery.mission.is_some())
            .hint("Ends the mission that it is on. It goes on to the next."),
        false => ChoiceButton::new("Done", false),
    };
    match widgets::choices(ui, 2, &[true, false], describe) {
        Some(true) => order_input.order(Order::CeaseFire { battery: battery.battery }),
        Some(false) => order_input.tool = OrderTool::Command,
        None => {}
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    let clicked = located_guns(ui, view, order_input, battery).or(queue(ui, view, order_input, battery));
    if battery.missions().next().is_none() {
        ui.add_space(6.0);
        ui.label(theme::dim(
            "Fire comes sooner and falls closer where one of your units can see, and on a registered target.",
        ));
    }
    clicked
}

/// How much is fired. Only guns `can_keep_it_up`.
fn length(ui: &mut Ui, call: &mut FireCall, (rounds, left): (&str, u16), can_keep_it_up: bool) {
    widgets::section(ui, &format!("{rounds}s"));
    let describe = |volleys: u8| {
        ChoiceButton::new(volleys.to_string(), call.seconds.is_none() && volleys == call.volleys)
            .enabled(u16::from(volleys) <= left)
    };
    if let Some(volleys) = widgets::choices(ui, 5, &[1, 2, 4, 6, 10], describe) {
        (call.volleys, call.seconds) = (volleys, None);
    }
    if !can_keep_it_up {
        return (call.seconds, call.lift_within) = (None, None);
    }
    let describe = |seconds: u16| {
        ChoiceButton::new(format!("{} min", seconds / 60), call.seconds == Some(seconds))
            .hint("Keeps it up for this long. With too few rounds, it spreads them over the time.")
    };
    call.seconds = widgets::choices(ui, 4, &[120, 180, 300, 600], describe).or(call.seconds);
    widgets::section(ui, "Lift when friends are within");
    let describe = |range: Option<Metres>| {
        ChoiceButton::new(range.map_or("Never".into(), |range| range.to_string()), range == call.lift_within)
            .hint("The mission ends in time for its last shells to land before friends come this near.")
    };
    let ranges = [None, Some(Metres(200.0)), Some(Metres(300.0)), Some(Metres(500.0))];
    call.lift_within = widgets::choices(ui, 4, &ranges, describe).unwrap_or(call.lift_within);
}

/// Only one battery `has_turns`.
pub fn timing(ui: &mut Ui, view: &SideView, when: &mut Timing, has_turns: bool) {
    widgets::section(ui, "When");
    let time = match *when {
        Timing::Planned(Wait::Until(tick)) if tick > view.tick => tick,
        _ => timing_panel::soon(view),
    };
    let timed = Timing::Planned(Wait::Until(time));
    // A time that has gone by while the page was shut is not kept.
    if matches!(*when, Timing::Planned(Wait::Until(_))) {
        *when = timed;
    }
    let options =
        [[Timing::Now, Timing::InTurn, timed], [1, 2, 3].map(|signal| Timing::Planned(Wait::Signal(signal)))];
    let options =
        Vec::from_iter(options.into_iter().flatten().filter(|it| has_turns || *it != Timing::InTurn));
    let describe = |timing| {
        let (label, hint) = match timing {
            Timing::Now => ("Now".into(), "Ahead of whatever the battery is firing."),
            Timing::InTurn => ("In turn".into(), "After the missions that it has already."),
            Timing::Planned(Wait::Signal(signal)) => (
                format!("Signal {signal}"),
                "Fired when you give the signal, which also starts the marches that wait for it.",
            ),
            Timing::Planned(_) => ("At a time…".into(), "The first volley lands at that time."),
        };
        ChoiceButton::new(label, timing == *when).hint(hint)
    };
    *when = widgets::choices(ui, 3, &options, describe).unwrap_or(*when);
    if *when == timed
        && let Some(tick) = timing_panel::time_of_day(ui, view, time)
    {
        *when = Timing::Planned(Wait::Until(tick));
    }
}

/// Who may use it without being told.
fn role(
    ui: &mut Ui,
    view: &SideView,
    selection: &Selection,
    order_input: &mut OrderInput,
    battery: &BatteryView,
) {
    let selected = selection.formations(view).first().map(|it| FireRole::AtCallOf(it.id));
    let caller = selected.or(Some(battery.role).filter(|role| matches!(role, FireRole::AtCallOf(_))));
    let describe = |role: Option<FireRole>| {
        let (label, hint) = match role {
            Some(FireRole::General) => ("On call".into(), "It fires only what you order."),
            Some(FireRole::CounterBattery) => {
                ("Counter-battery".into(), "It answers enemy guns as soon as they are located.")
            }
            Some(FireRole::AtCallOf(id)) => (
                format!("For {}", view.formation(id).map(words::call_sign).unwrap_or_default()),
                "It serves that formation's mission, or without one shells the halted enemies near it.",
            ),
            None => ("For a formation".into(), "Select the formation first."),
        };
        ChoiceButton::new(label, role == Some(battery.role)).hint(hint)
    };
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for role in [Some(FireRole::General), Some(FireRole::CounterBattery), caller] {
            let ChoiceButton { label, chosen: is_chosen, hint, .. } = describe(role);
            if widgets::chip(ui, &label, is_chosen).on_hover_text(hint).clicked() {
                chosen = role;
            }
        }
    });
    chosen.into_iter().for_each(|role| order_input.order(Order::Assign { battery: battery.battery, role }));
}

fn queue(ui: &mut Ui, view: &SideView, order_input: &mut OrderInput, battery: &BatteryView) -> Option<Point> {
    battery.missions().next()?;
    widgets::section(ui, "Its missions");
    let mut place = None;
    for mission in battery.missions() {
        let name = match (mission.off_map, mission.seconds) {
            (Some(_), _) => "Counter-battery".into(),
            (_, Some(seconds)) => format!("{}, {}", mission.shell.name(), words::duration(seconds.into())),
            _ => format!("{} × {}", mission.volleys_left, mission.shell.name()),
        };
        let state = words::mission_state(view, battery, mission);
        let (clicked, cancelled) =
            widgets::action_row(ui, &name, &state, theme::DIM, ChoiceButton::new("Cancel", false));
        if cancelled {
            order_input.order(Order::CancelFire { battery: battery.battery, number: mission.number });
        }
        place = place.or((clicked && mission.off_map.is_none()).then(|| mission.at.centre()));
    }
    place
}

fn located_guns(
    ui: &mut Ui,
    view: &SideView,
    order_input: &mut OrderInput,
    battery: &BatteryView,
) -> Option<Point> {
    view.located.first()?;
    widgets::section(ui, "Located by their fire");
    let (weapon, mut place) = (&view.setting.rules[battery.weapon], None);
    let mut located = Vec::from_iter(&view.located);
    located.sort_by_key(|guns| (guns.direct, std::cmp::Reverse(guns.heard)));
    for guns in located.into_iter().take(MOST_LOCATED) {
        let name = guns
            .at
            .map_or("Off the map".into(), |at| words::capitalised(&words::whereabouts(&view.setting, at)));
        let reaches = match guns.at {
            Some(at) => view.is_in_range(battery.battery, [at.cell(); 2]),
            None => {
                weapon.kind != WeaponKind::Bomb
                    && weapon.range.0 >= view.setting.figures.counter_battery.off_map_range
            }
        };
        let state = match reaches {
            true => format!("{} ago", words::duration(view.tick.since(guns.heard) as f32)),
            false => "out of range".into(),
        };
        let button = ChoiceButton::new("Shell", false)
            .enabled(reaches && support_panel::usable(&battery))
            .hint("Queues so many volleys on them. Guns that fire can be located in their turn.");
        let (clicked, shelled) = widgets::action_row(ui, &name, &state, theme::DIM, button);
        if shelled {
            let volleys = order_input.fire_call.volleys;
            order_input.order(Order::CounterBattery { battery: battery.battery, target: guns.id, volleys });
        }
        place = place.or(guns.at.filter(|_| clicked));
    }
    place
}
