//! A call for fire that names an effect and a time, and leaves the choice of batteries to the staff.

use bevy_egui::egui::{Painter, Pos2, Ui};
use model::{Battery, BatteryView, FireRole, Order, PlannedFire, Shell, SideView, Wait, WeaponKind};
use terrain::{Cell, Metres};

use super::fire_call::Timing;
use super::order_input::{OrderInput, OrderTool};
use super::{battery_panel, support_panel};
use crate::map_view::MapCamera;
use crate::situation_map::fire_orders::FIRE_INK;
use crate::situation_map::fire_plan;
use crate::widgets::{self, ChoiceButton};
use crate::words::{self, Named};
use crate::{named, symbols, tactical_graphics, theme};

/// Shells lift when friends come this near to the ground that they beat.
const LIFT: Metres = Metres(200.0);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effect {
    #[default]
    Suppress,
    Destroy,
    Blind,
    Light,
}

named!(Effect {
    Suppress => "Suppress": "Two batteries keep heads down over 300 m of ground. They lift as your troops come near.",
    Destroy => "Destroy": "Up to six batteries fall on 200 m of ground. They lift as your troops come near.",
    Blind => "Blind": "One battery keeps smoke on the place.",
    Light => "Light": "One battery keeps flares over the place.",
});

impl Effect {
    /// The shell, the most batteries, and the radius of the ground that is covered.
    fn means(self) -> (Shell, usize, Option<Metres>) {
        match self {
            Effect::Suppress => (Shell::Explosive, 2, Some(Metres(150.0))),
            Effect::Destroy => (Shell::Explosive, 6, Some(Metres(100.0))),
            Effect::Blind => (Shell::Smoke, 1, Some(Metres(150.0))),
            Effect::Light => (Shell::Illumination, 1, None),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassedFire {
    pub effect: Effect,
    pub seconds: u16,
}

impl Default for MassedFire {
    fn default() -> Self {
        MassedFire { effect: Effect::default(), seconds: 180 }
    }
}

/// Aircraft and rockets cannot keep up a fire, so they are called by name.
pub fn is_gun(view: &SideView, battery: &BatteryView) -> bool {
    let weapon = &view.setting.rules[battery.weapon];
    weapon.kind != WeaponKind::Bomb && weapon.salvo == 1
}

/// Whether it is neither lent to a mission nor has a standing role.
pub fn is_unassigned(view: &SideView, battery: &BatteryView) -> bool {
    let is_lent =
        view.formations.iter().flat_map(|it| &it.mission).any(|it| it.batteries.contains(&battery.battery));
    let has_mission = matches!(battery.battery, Battery::OnMap(id) if view.formation(id).is_some_and(|it| it.mission.is_some()));
    battery.role == FireRole::General && !is_lent && !has_mission
}

impl MassedFire {
    fn mission(&self, at: Cell, timing: Timing) -> PlannedFire {
        let (shell, _, radius) = self.effect.means();
        let wait = Some(if let Timing::Planned(wait) = timing { wait } else { Wait::Seconds(0) });
        let lift_within = (!shell.fades()).then_some(LIFT);
        PlannedFire {
            at,
            to: None,
            radius,
            shell,
            volleys: 0,
            wait,
            seconds: Some(self.seconds),
            lift_within,
        }
    }

    /// The free batteries that are to fire. If there are none, it borrows one that others have but are not using.
    pub fn batteries<'a>(&self, view: &'a SideView, at: Cell, timing: Timing) -> Vec<&'a BatteryView> {
        let (shell, most, _) = self.effect.means();
        let from = if let Timing::Planned(Wait::Until(time)) = timing { time } else { view.tick };
        let is_busy = |battery: &BatteryView| {
            let spans = battery.missions().filter_map(|it| super::timeline::span(view, battery, it));
            spans.into_iter().any(|span| span.start < from + u32::from(self.seconds) && from < span.end)
        };
        let is_able = |battery: &&BatteryView| {
            let weapon = &view.setting.rules[battery.weapon];

            let is_halted = match battery.battery {
                Battery::OnMap(id) => view.units_of(id).iter().all(|unit| unit.march.is_none()),
                Battery::OffMap(_) => true,
            };
            is_gun(view, battery)
                && weapon.fires(shell)
                && support_panel::usable(battery)
                && is_halted
                && !is_busy(battery)
                && view.is_in_range(battery.battery, [at; 2])
        };
        let mut able = Vec::from_iter(view.batteries.iter().filter(is_able));
        // The heaviest shells kill, and the lightest are the least loss for smoke and flares.
        let weight = |battery: &BatteryView| {
            view.setting.rules[battery.weapon].blast.0 as i32 * if shell.fades() { 1 } else { -1 }
        };
        able.sort_by_cached_key(|it| {
            (!is_unassigned(view, it), weight(it), std::cmp::Reverse(it.volleys_left))
        });
        let free = able.iter().take_while(|it| is_unassigned(view, it)).count();
        able.truncate(free.clamp(1, most));
        able
    }
}

/// The side panel's page.
pub fn show(ui: &mut Ui, view: &SideView, order_input: &mut OrderInput) {
    let call = &mut order_input.massed_fire;
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.label(theme::strong("Call for fire", 14.5));
    ui.label(theme::dim("Click the target. The free batteries in range are chosen for you."));
    widgets::section(ui, "Effect");
    let describe =
        |effect: Effect| ChoiceButton::new(effect.name(), effect == call.effect).hint(effect.meaning());
    let effects = [Effect::Suppress, Effect::Destroy, Effect::Blind, Effect::Light];
    call.effect = widgets::choices(ui, 4, &effects, describe).unwrap_or(call.effect);
    ui.label(theme::dim(call.effect.meaning()));
    widgets::section(ui, "For how long");
    widgets::pick(ui, &mut call.seconds, &[(60, "1 min"), (180, "3 min"), (300, "5 min"), (600, "10 min")]);
    battery_panel::timing(ui, view, &mut order_input.fire_call.timing, false);
    ui.add_space(4.0);
    if widgets::choices(ui, 1, &[()], |()| ChoiceButton::new("Done", false)).is_some() {
        order_input.tool = OrderTool::Command;
    }
}

/// One frame with the tool in hand.
pub fn aim(
    painter: &Painter,
    camera: &MapCamera,
    view: &SideView,
    order_input: &mut OrderInput,
    (pointer, at): (Pos2, Cell),
    clicked: bool,
) {
    let (call, timing) = (order_input.massed_fire, order_input.fire_call.timing);
    let (mission, batteries) = (call.mission(at, timing), call.batteries(view, at, timing));
    tactical_graphics::target(
        painter,
        camera.to_screen(at.centre()),
        fire_plan::target_shape(camera, None, mission.radius),
        FIRE_INK,
    );
    let guns = words::count(batteries.iter().map(|it| usize::from(it.guns)).sum(), "gun");
    let who = match batteries[..] {
        [] => "no free battery reaches this".into(),
        [only] if !is_unassigned(view, only) => format!("{}, borrowed, {guns}", only.name),
        [only] => format!("{}, {guns}", only.name),
        _ => format!("{} batteries, {guns}", batteries.len()),
    };
    symbols::pointer_tag(painter, pointer, format!("{} · {who}", call.effect.name()));
    if clicked && !batteries.is_empty() {
        batteries.iter().for_each(|it| order_input.order(Order::PlanFire { battery: it.battery, mission }));
        order_input.answer = Some(format!("Fire called: {who}. It is on the timeline."));
        // A plan has several missions, so for those the tool stays in hand.
        if timing == Timing::Now {
            order_input.tool = OrderTool::Command;
        }
    }
}
