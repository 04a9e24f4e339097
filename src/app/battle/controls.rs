//! What a match adds to the battle panels: the turn's buttons, and a strip that says what the opponent is doing.

use bevy_egui::egui::{self, Align, Align2, Color32, Layout, RichText, Ui, vec2};
use game::{Attendance, MatchStatus, ToHost};
use model::{SideId, SideView, Tick};
use ui::battle::MatchControls;
use ui::keys::KeyBindings;
use ui::situation_map::game_speed::GameSpeed;
use ui::widgets::{self, ChoiceButton};
use ui::{theme, words};

use super::chat::Chat;
use super::feed::BattleFeed;

pub struct Controls<'a> {
    pub view: &'a SideView,
    pub side: SideId,
    pub status: MatchStatus,
    pub feed: &'a mut BattleFeed,
    /// None at one screen.
    pub chat: Option<&'a mut Chat>,
    pub invite: Option<&'a str>,
    pub keys: &'a KeyBindings,
    pub has_replay: bool,
    pub ended_turn: bool,
}

impl MatchControls for Controls<'_> {
    fn clock(&mut self, ui: &mut Ui, speed: &mut GameSpeed) -> bool {
        if self.feed.is_playing() {
            speed.buttons(ui, self.keys);
            return true;
        }
        if !self.feed.is_by_turns || self.view.outcome.is_some() {
            return false;
        }
        let is_ready = self.status.players[self.side].ready;
        let describe = |ends| match ends {
            true if is_ready => ChoiceButton::new("Not ready yet", false),
            true => ChoiceButton::new("End the turn", true).hint("The clock runs once you both have."),
            false => ChoiceButton::new("Watch again", false).enabled(self.feed.can_rewind()),
        };
        match widgets::choices(ui, 2, &[true, false], describe) {
            Some(true) => {
                self.feed.outbox.push(ToHost::Ready(self.view.tick, !is_ready));
                self.ended_turn = !is_ready;
            }
            Some(false) => self.feed.rewind(),
            None => {}
        }
        true
    }

    fn strip(&mut self, ui: &mut Ui) {
        let panel = egui::Panel::bottom("opponent").exact_size(38.0).resizable(false).frame(theme::bar());
        let strip = panel.show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let width = (ui.available_width() * 0.25).min(260.0);
                self.feed.outbox.extend(self.chat.as_mut().and_then(|chat| chat.field(ui, width)));
                self.buttons(ui);
                let (text, colour) = self.state();
                let label = egui::Label::new(RichText::new(text).color(colour)).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(label));
            })
        });
        let Some(chat) = &self.chat else { return };
        if let count @ 1.. = chat.recent(ui.input(|input| input.time)) {
            let area = egui::Area::new("chat".into()).pivot(Align2::RIGHT_BOTTOM).interactable(false);
            area.fixed_pos(strip.response.rect.right_top() - vec2(8.0, 44.0)).show(ui.ctx(), |ui| {
                theme::card().show(ui, |ui| {
                    ui.set_width(300.0);
                    chat.show_last(ui, &self.view.setting, count);
                });
            });
        }
    }
}

impl Controls<'_> {
    fn buttons(&mut self, ui: &mut Ui) {
        let enemy = self.status.players[self.side.enemy()];
        if self.feed.is_playing() && ui.button("Skip to the end").clicked() {
            self.feed.skip();
        }
        if self.view.outcome.is_some() {
            return;
        }
        if self.status.may_stand_in && ui.button("Let the AI stand in").clicked() {
            self.feed.outbox.push(ToHost::StandIn);
        }
        if let Some(invite) = self.invite.filter(|_| enemy.attendance == Attendance::Invited)
            && ui.button("Copy the invite").clicked()
        {
            ui.ctx().copy_text(invite.to_owned());
        }
        if enemy.offers_ceasefire && ui.button("Accept the ceasefire").clicked() {
            self.feed.outbox.push(ToHost::OfferCeasefire(true));
        }
    }

    fn state(&self) -> (String, Color32) {
        let ([own, enemy], status) =
            ([self.side, self.side.enemy()].map(|it| self.status.players[it]), self.status);
        let (plain, warning) =
            (|text: &str| (text.to_owned(), theme::TEXT), |text: &str| (text.to_owned(), theme::WARNING));
        let has_started = self.view.tick > status.turn.from;
        match enemy.attendance {
            _ if self.feed.is_playing() => {
                let clock = |tick| words::clock(&self.view.setting.conditions, tick);
                plain(&format!("Watching the turn, until {}", clock(status.turn.until)))
            }
            _ if self.has_replay => plain("The battle is over"),
            _ if !self.feed.is_connected => ("The connection is down. Calling again…".into(), theme::BAD),
            _ if self.view.outcome.is_some() => plain("The battle is over. Fetching the replay…"),
            _ if enemy.offers_ceasefire => warning("Your opponent offers a ceasefire"),
            _ if self.chat.is_none() => plain("Give your orders, and end the turn"),
            Attendance::Invited => warning("Your opponent has not joined yet"),
            Attendance::Away if status.may_stand_in => {
                warning("Your opponent has dropped out, and the battle waits")
            }
            Attendance::StoodIn => warning("The AI commands until your opponent is back"),
            _ if self.feed.is_by_turns && enemy.ready => plain("Your opponent has ended the turn"),
            Attendance::Away => plain("Your opponent is away. Your orders are kept"),
            Attendance::Here if !enemy.entered => plain("Your opponent is reading the briefing"),
            Attendance::Here if self.feed.is_by_turns && own.ready => {
                plain("Waiting for your opponent's orders")
            }
            Attendance::Here if self.feed.is_by_turns => plain("Your opponent is giving orders"),
            Attendance::Here => match (own.ready, enemy.ready) {
                (false, true) if has_started => {
                    let left = Tick(status.pause_left);
                    warning(&format!("You are holding the clock: {left} of your pauses left"))
                }
                (false, true) => warning("Your opponent is ready to start"),
                (_, false) if has_started => warning("Your opponent has paused"),
                (_, false) => plain("Your opponent is getting ready"),
                (true, true) if status.speed < self.feed.wanted_speed => {
                    plain(&format!("Running at {}×, your opponent's speed", status.speed))
                }
                (true, true) => plain(&format!("Running at {}×", status.speed)),
            },
        }
    }
}
