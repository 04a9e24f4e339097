//! Notices over the map: the scenario's messages, go signals, refusals, and a hint on what the mouse does.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, Align2, Color32, Context, Painter, Rect, RichText, Ui, vec2};
use model::{Event, Order, SideView, Task, Tick, Viewer, Wait};

use super::BattlePanels;
use super::fire_call::Sheaf;
use super::order_input::{AimedOrder, OrderTool};
use crate::keys::{Action, KeyBindings};
use crate::seat::PauseCause;
use crate::words::{self, Named};
use crate::{theme, widgets};

/// Seconds of real time for which a remark stays.
const REMARK_SECONDS: f64 = 5.0;

#[derive(Default)]
pub struct Notices {
    /// The scenario's messages so far.
    messages: Vec<String>,
    /// Which of them is on the screen.
    shown: Option<usize>,
    remark: Option<(String, Color32, f64)>,
    /// The remark says why the battle has paused itself, and so ends with the pause.
    about_pause: bool,
}

/// What is too important to be left to the log.
pub fn message_of(event: &Event) -> Option<String> {
    match event {
        Event::Message { text, .. } => Some(text.clone()),
        Event::Wavering { break_at, .. } => Some(format!(
            "Your side is wavering. It will break off the battle on losing {break_at}% of its points."
        )),
        _ => None,
    }
}

impl Notices {
    pub fn message(&mut self, text: &str) {
        self.shown = Some(self.messages.len());
        self.messages.push(text.trim().into());
    }

    pub fn remark(&mut self, context: &Context, text: String, colour: Color32) {
        self.remark = Some((text, colour, context.input(|input| input.time)));
        self.about_pause = false;
    }

    pub fn paused(&mut self, context: &Context, cause: PauseCause) {
        let news = match cause {
            PauseCause::Contact => "Contact!".into(),
            PauseCause::Loss => "You have lost a unit.".into(),
            PauseCause::Trouble(news) => news,
        };
        self.remark(context, format!("{news} The battle is paused."), theme::WARNING);
        self.about_pause = true;
    }

    /// A strip above the map, so that it hides nothing that it speaks of.
    pub fn show_message(&mut self, ui: &mut Ui) {
        let Some(index) = self.shown else { return };
        let frame = theme::panel().fill(theme::CHOSEN).inner_margin(egui::Margin::symmetric(14, 9));
        egui::Panel::top(egui::Id::new(("message", index))).resizable(false).frame(frame).show(ui, |ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                if ui.button("Got it").clicked() {
                    self.shown = Some(index + 1).filter(|next| *next < self.messages.len());
                }
                if index > 0 && ui.button("Earlier").clicked() {
                    self.shown = Some(index - 1);
                }
                ui.vertical(|ui| {
                    ui.label(RichText::new(&self.messages[index]).size(14.0).color(Color32::WHITE))
                });
            });
        });
    }
}

impl BattlePanels {
    pub(super) fn show_notices(&mut self, context: &Context, map: Rect, keys: &KeyBindings) {
        self.go_signals(context, map);
        if let Some(answer) = self.order_input.answer.take() {
            self.notices.remark(context, answer, theme::TEXT);
        }
        let now = context.input(|input| input.time);
        self.notices.remark.take_if(|_| self.notices.about_pause && !self.game_speed.paused);
        self.notices.remark.take_if(|(.., since)| now - *since > REMARK_SECONDS && !self.notices.about_pause);
        let remark = self.notices.remark.as_ref().map(|(text, colour, _)| (text.clone(), *colour));

        if let Some((text, colour)) = remark.or_else(|| Some((self.advice(keys)?, theme::TEXT))) {
            // Later it stays where it is, or it would hop about as units passed under it.
            let to_deploy =
                self.situation_map.counters.iter().filter(|_| self.situation_map.view.tick == Tick(0));
            let symbols: Vec<Rect> = to_deploy.map(|counter| counter.extent()).collect();
            let painter = context.layer_painter(theme::over_map());
            self.situation_map.covered.push(pill(&painter, map, &symbols, text, colour));
        }
    }

    /// What the player can do next.
    fn advice(&self, keys: &KeyBindings) -> Option<String> {
        let (view, order_input, pause) =
            (&self.situation_map.view, &self.order_input, keys.label(Action::Pause));
        let to_clock = |does: &str| self.clock_hint.map_or(format!("{pause} {does}"), str::to_owned);
        let (runs, starts) = (to_clock("runs the clock"), to_clock("starts"));
        let commanding = view.viewer != Viewer::Observer && !self.situation_map.selection.0.is_empty();
        Some(match order_input.tool {
            _ if self.ended => return None,
            OrderTool::FireMission(_) => match order_input.fire_call.sheaf {
                Sheaf::Point => "Click the target · Esc when done".into(),
                Sheaf::Line => "Drag along the line, or click its two ends · Esc when done".into(),
                Sheaf::Area => "Drag from the middle of the area to its edge · Esc when done".into(),
            },
            OrderTool::CallForFire => {
                "Click the target · its effect and time are at the right · Esc when done".into()
            }
            OrderTool::Batteries => "Choose a battery at the right · Esc when done".into(),
            OrderTool::Draw(None) => "Click a drawing to rub it out · Esc when done".into(),
            OrderTool::Draw(Some(model::DrawingKind::Note)) => {
                "Type the note at the right, and click its place".into()
            }
            OrderTool::Draw(_) => "Click its points, and right-click the last · Esc when done".into(),
            _ if let Some(time) = self.timeline.pointed => {
                format!("Where they should be at {}", words::rough_clock(&view.setting.conditions, time))
            }
            OrderTool::Command
                if commanding
                    && self.page == super::side_panel::SidePanelPage::Mission
                    && self.game_speed.paused
                    && super::mission_panel::current(view, &self.situation_map.selection).is_none() =>
            {
                format!("Choose its mission at the right · {runs}")
            }
            OrderTool::Command if commanding && self.page == super::side_panel::SidePanelPage::Mission => {
                return None;
            }
            OrderTool::Lift(_) => "Click where the squads are to be put down · Esc cancels".into(),
            OrderTool::PrepareDemolition => "Click a bridge · Esc when done".into(),
            OrderTool::Aim(AimedOrder::Target) => "Click an enemy contact · Esc cancels".into(),
            OrderTool::Aim(AimedOrder::AreaFire) => "Click the ground to fire at · Esc cancels".into(),
            OrderTool::Aim(AimedOrder::CoverArc) => {
                "Click the middle of the arc's far edge · its width is at the right · Esc cancels".into()
            }
            OrderTool::Aim(AimedOrder::Face) => "Click the place to face · Esc cancels".into(),
            OrderTool::Mission(_) if self.order_input.draft.is_some() => {
                "Drag a ring to change the plan · right-click adds to the axis · Esc cancels".into()
            }
            OrderTool::Mission(task) => format!(
                "Click the place to {} · Esc cancels",
                if task == model::plan::MissionTask::Delay { "delay back to" } else { task.name() }
            ),
            OrderTool::Lay(_) => "Drag a line, or click one cell · Esc when done".into(),
            OrderTool::Suspect => {
                "Click where you suspect the enemy, or a mark to take it away · Esc when done".into()
            }
            OrderTool::Watch => {
                "Click the place that it is to fire on · Esc to have it watch its front".into()
            }
            OrderTool::Register => "Click a place to register it · Esc when done".into(),
            OrderTool::Command if commanding && order_input.editing() => {
                "Drag this waypoint, or change it at the right · Esc when done".into()
            }
            OrderTool::Command if commanding && order_input.next_waypoint.task == Task::LayBridge => {
                "Right-click a green dot: those places will take the bridge".into()
            }
            OrderTool::Command if commanding && order_input.next_waypoint.task == Task::LayMines => {
                "Right-click the end of the line to be mined · with Shift it starts at the last waypoint"
                    .into()
            }
            OrderTool::Command if commanding && order_input.focus.is_some() && self.game_speed.paused => {
                format!("Choose its route at the right · Shift+right-click adds a waypoint · {runs}")
            }
            OrderTool::Command if commanding && order_input.focus.is_some() => {
                "Choose its route at the right · Shift+right-click adds a waypoint · drag one to move it"
                    .into()
            }
            OrderTool::Command if commanding && self.game_speed.paused => {
                format!("Right-click to order · right-drag sets the facing · {runs}")
            }
            OrderTool::Command if commanding => {
                "Right-click to order · Shift adds a waypoint · right-drag sets the facing".into()
            }
            OrderTool::Command if self.deploying() => {
                format!("Drag platoons about the tinted zone, and give first orders · {starts}")
            }
            OrderTool::Command if view.tick == Tick(0) => {
                format!("Click a symbol to select it · {starts} · {} for help", keys.label(Action::Help))
            }
            OrderTool::Command if self.game_speed.paused && self.clock_hint.is_none() => {
                format!("Paused · {pause} goes on")
            }
            OrderTool::Command => return None,
        })
    }

    /// A button for each signal that something waits for.
    fn go_signals(&mut self, context: &Context, map: Rect) {
        let signals = awaited_signals(&self.situation_map.view);
        if signals.is_empty() || self.situation_map.view.viewer == Viewer::Observer {
            return;
        }
        let area = egui::Area::new("signals".into())
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(map.center_bottom() - vec2(0.0, 26.0));
        let shown = area.show(context, |ui| {
            ui.horizontal(|ui| {
                for (signal, waiting) in signals {
                    let button = widgets::primary(ui, &format!("Give signal {signal}"));
                    if button.on_hover_text(waiting.join("\n")).clicked() {
                        self.order_input.order(Order::Go { signal });
                    }
                }
            });
        });
        self.situation_map.covered.push(shown.response.rect);
    }
}

/// At the top of the map, or at the foot if it hides fewer `symbols` there. Returns the space that it takes.
fn pill(painter: &Painter, map: Rect, symbols: &[Rect], text: String, colour: Color32) -> Rect {
    let galley = painter.layout(text, theme::font(12.5), colour, map.width() - 40.0);
    let plates = [Align2::CENTER_TOP, Align2::CENTER_BOTTOM]
        .map(|edge| edge.align_size_within_rect(galley.size() + vec2(22.0, 9.0), map.shrink(6.5)));
    let hidden = |plate: Rect| symbols.iter().filter(|symbol| symbol.intersects(plate)).count();
    let plate = plates[usize::from(hidden(plates[1]) < hidden(plates[0]))];
    painter.rect_filled(plate, 12, theme::BACKDROP);
    painter.galley(plate.center() - galley.size() / 2.0, galley, colour);
    plate
}

/// Each signal, with what it would set off.
fn awaited_signals(view: &SideView) -> BTreeMap<u8, Vec<String>> {
    let mut signals: BTreeMap<u8, Vec<String>> = BTreeMap::new();
    let mut note = |wait, what: &dyn Fn() -> String| {
        if let Some(Wait::Signal(signal)) = wait {
            signals.entry(signal).or_default().push(what());
        }
    };
    for march in &view.marches {
        let name = || {
            format!("Starts {}", view.formation(march.formation).map(words::call_sign).unwrap_or_default())
        };
        march.waypoints.iter().for_each(|waypoint| note(waypoint.wait, &name));
    }
    for (battery, mission) in
        view.batteries.iter().flat_map(|battery| battery.queue.iter().map(move |mission| (battery, mission)))
    {
        note(mission.wait, &|| {
            format!("Fires {} from {}", mission.shell.name().to_lowercase(), battery.name)
        });
    }
    for demolition in &view.demolitions {
        note(demolition.signal.map(Wait::Signal), &|| {
            format!("Blows the bridge {}", words::whereabouts(&view.setting, demolition.at.centre()))
        });
    }
    signals
}
