//! The lobby: the invite, who is ready, the chat, the briefing, and the way to the shop.

use bevy_egui::egui::{self, Color32, Rect, RichText, Ui};
use game::{Attendance, CHAT_KEPT, PlayerStatus, ToHost, Welcome};
use model::{SideId, Viewer};
use ui::map_view::MapCamera;
use ui::situation_map::labels::MapLabels;
use ui::situation_map::{self, objectives};
use ui::{theme, widgets, words};

use super::player::Player;
use crate::briefing_text;
use crate::purchase::PurchaseScreen;

const WIDTH: f32 = 330.0;

pub enum LobbyExit {
    Leave,
    Entered,
}

impl Player {
    pub fn lobby(
        &mut self,
        ui: &mut Ui,
        camera: &mut MapCamera,
        welcome: &Welcome,
        invite: Option<&str>,
        has_chat: bool,
    ) -> Option<LobbyExit> {
        let fixed = |panel: egui::Panel| {
            panel.exact_size(WIDTH).resizable(false).frame(theme::panel().inner_margin(18))
        };
        let left = fixed(egui::Panel::left("lobby")).show(ui, |ui| {
            let leave = ui.horizontal(|ui| (ui.button("Leave").clicked(), ui.heading("Lobby")).0).inner;
            ui.label(theme::dim(
                welcome
                    .turn_seconds
                    .map_or("Live: the clock runs at the slower of your two speeds.".into(), |seconds| {
                        format!("By turns of {seconds} seconds.")
                    }),
            ));
            self.sides(ui, welcome);
            invite.into_iter().for_each(|invite| show_invite(ui, invite));
            if has_chat {
                self.lobby_chat(ui, welcome);
            }
            leave.then_some(LobbyExit::Leave)
        });
        let right = fixed(egui::Panel::right("briefing")).show(ui, |ui| {
            let height = if welcome.terms.is_some() { 124.0 } else { 52.0 };
            let foot = theme::foot("enter", height).show(ui, |ui| self.way_in(ui, welcome)).inner;
            let scroll = egui::ScrollArea::vertical().auto_shrink(false);
            scroll.show(ui, |ui| briefing_text::without_forces(ui, &welcome.setting, welcome.side));
            foot.then_some(LobbyExit::Entered)
        });
        show_ground(ui, camera, &mut self.lobby_aimed, welcome);
        left.inner.or(right.inner)
    }

    fn sides(&self, ui: &mut Ui, welcome: &Welcome) {
        widgets::section(ui, "Sides");
        for side in SideId::BOTH {
            let you = if side == welcome.side { " (you)" } else { "" };
            let (state, colour) = readiness(self.status.players[side], welcome.terms.is_some());
            ui.horizontal(|ui| {
                let name = format!("{}{you}", words::side(&welcome.setting, side));
                ui.label(theme::strong(name, 14.0).color(theme::side_colour(side)));
                ui.label(RichText::new(state).color(colour));
            });
        }
        if !self.feed.is_connected {
            ui.label(RichText::new("The connection is down. Calling again…").color(theme::BAD));
        }
    }

    fn lobby_chat(&mut self, ui: &mut Ui, welcome: &Welcome) {
        widgets::section(ui, "Chat");
        let said = theme::foot("say", 40.0).show(ui, |ui| self.chat.field(ui, f32::INFINITY)).inner;
        self.feed.outbox.extend(said);
        let scroll = egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        scroll.show(ui, |ui| self.chat.show_last(ui, &welcome.setting, CHAT_KEPT));
    }

    /// Returns whether the player has just said that they are ready.
    fn way_in(&mut self, ui: &mut Ui, welcome: &Welcome) -> bool {
        if self.status.players[welcome.side].entered {
            ui.label(theme::dim("Waiting for the other side…"));
            return false;
        }
        if let Some(Ok(generator)) = welcome.terms.as_ref().map(|terms| terms.generator()) {
            let prices = generator.price_list(welcome.side);
            let fault = prices.check(&self.purchase).err().filter(|_| !self.purchase.items.is_empty());
            let fault = fault.map(|fault| fault.to_string());
            widgets::section(ui, "Your force");
            ui.label(match fault.as_ref().or(self.purchase_fault.as_ref()) {
                Some(fault) => theme::dim(words::capitalised(fault)).color(theme::WARNING),
                None if self.purchase.items.is_empty() => {
                    theme::dim("If you buy nothing, the computer chooses.")
                }
                None => {
                    theme::dim(format!("{} of {} points spent", prices.total(&self.purchase), prices.budget))
                }
            });
            if widgets::choices(ui, 1, &[()], |()| widgets::ChoiceButton::new("Buy your force…", false))
                .is_some()
            {
                (self.shop, self.purchase_fault) = (Some(PurchaseScreen::new(generator, welcome.side)), None);
            }
            if fault.is_some() {
                return false;
            }
        }
        let is_ready = ui.vertical_centered_justified(|ui| widgets::primary(ui, "Ready").clicked()).inner;
        if is_ready {
            self.feed.outbox.push(ToHost::Enter(self.purchase.clone()));
        }
        is_ready
    }
}

fn readiness(player: PlayerStatus, is_buying: bool) -> (&'static str, Color32) {
    match player.attendance {
        _ if player.entered => ("ready", theme::GOOD),
        Attendance::Invited => ("has not joined yet", theme::DIM),
        Attendance::Away | Attendance::StoodIn => ("away", theme::WARNING),
        Attendance::Here if is_buying => ("choosing a force", theme::TEXT),
        Attendance::Here => ("reading the briefing", theme::TEXT),
    }
}

pub fn show_invite(ui: &mut Ui, invite: &str) {
    widgets::section(ui, "Send your friend this invite");
    ui.add(egui::Label::new(RichText::new(invite).monospace().size(10.5)).selectable(true).wrap());
    if ui.button("Copy the invite").clicked() {
        ui.ctx().copy_text(invite.to_owned());
    }
}

fn show_ground(
    ui: &mut Ui,
    camera: &mut MapCamera,
    aimed: &mut Option<Rect>,
    Welcome { setting, side, .. }: &Welcome,
) {
    let (_, painter) = situation_map::open_map(ui, camera, &setting.map);
    if aimed.replace(camera.viewport) != Some(camera.viewport) {
        camera.fit(&setting.map);
        ui.ctx().request_repaint();
    }
    let mut labels = MapLabels::new(&painter, camera, &setting.map);
    situation_map::paint_zones(&painter, camera, setting, *side);
    let holders: Vec<_> = setting.objectives.iter().map(|objective| objective.held_by).collect();
    objectives::paint(&painter, camera, setting, Viewer::Side(*side), &holders, &[], &mut labels);
    labels.finish(camera, &setting.map);
}
