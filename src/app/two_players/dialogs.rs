//! A match's dialogs: its menu, giving up, leaving, the result, and a connection that has failed.

use bevy_egui::egui::{Context, Ui};
use model::Viewer;
use net::ToHost;
use ui::keys::Action;
use ui::widgets::{self, ChoiceButton};
use ui::words;

use super::MatchScreen;
use super::lobby::show_invite;
use crate::battle::show_result;
use crate::help::{self, HelpPage};
use crate::navigation::Transition;
use crate::settings::Settings;
use crate::settings_page;

pub enum MatchDialog {
    Menu,
    Settings(Option<Action>),
    Help(HelpPage),
    Surrender,
    Leave,
    Result,
    Failure(String),
}

impl MatchScreen {
    pub(super) fn show_dialog(&mut self, context: &Context, settings: &mut Settings) -> Option<Transition> {
        let mut dialog = self.dialog.take()?;
        let width =
            if matches!(dialog, MatchDialog::Settings(_) | MatchDialog::Help(_)) { 640.0 } else { 340.0 };
        let (mut next, mut done) = (None, false);
        let closed = widgets::dialog(context, width, |ui| match &mut dialog {
            MatchDialog::Menu => (next, done) = self.menu(ui),
            MatchDialog::Settings(binding) => done = settings_page::show(ui, settings, binding),
            MatchDialog::Help(page) => done = help::show(ui, &settings.keys, page),
            MatchDialog::Surrender => {
                let answer =
                    ask(ui, "Surrender?", "Your opponent wins, whatever the score.", "Surrender now");
                if answer == Some(true) {
                    self.player().link.send(ToHost::Surrender);
                }
                done = answer.is_some();
            }
            MatchDialog::Leave => {
                let effect = match self.host {
                    Some(_) => {
                        "That closes the battle for both of you. Once it has begun it is saved, to be hosted again."
                    }
                    None => "The same invite brings you back to your seat, for as long as the host is there.",
                };
                let answer = ask(ui, "Leave the battle?", effect, "Leave now");
                (next, done) = ((answer == Some(true)).then_some(Transition::Menu), answer.is_some());
            }
            MatchDialog::Result => {
                let (player, viewer) = (self.player(), Viewer::Side(self.player().side()));
                // At one screen, "victory" would be so for only one of the two.
                let viewer = if self.is_at_one_screen() { Viewer::Observer } else { viewer };
                (next, done) =
                    player.replay.as_ref().map_or((None, true), |it| show_result(ui, it, viewer, None));
            }
            MatchDialog::Failure(why) => {
                let has_battle = self.player().panels.is_some();
                ui.heading(if has_battle { "The battle cannot go on" } else { "You cannot join" });
                ui.label(format!("{}.", words::capitalised(why)));
                next = widgets::primary(ui, "Back to the menu").clicked().then_some(Transition::Menu);
            }
        });
        match dialog {
            MatchDialog::Failure(_) if closed => next = Some(Transition::Menu),
            MatchDialog::Settings(_) | MatchDialog::Surrender if closed => {
                self.dialog = Some(MatchDialog::Menu)
            }
            _ if !done && !closed => self.dialog = Some(dialog),
            _ => {}
        }
        next
    }

    /// Returns where to go, and whether the menu is done with.
    fn menu(&mut self, ui: &mut Ui) -> (Option<Transition>, bool) {
        let player = self.player();
        let (is_running, has_offered) =
            (player.replay.is_none(), player.status.players[player.side()].offers_ceasefire);
        ui.heading(player.welcome.as_ref().map_or("", |welcome| &welcome.setting.name));
        if !player.feed.is_by_turns && is_running {
            ui.label(ui::theme::dim("The clock does not stop for this menu."));
        }
        let mut entry = |label: &str, enabled| {
            widgets::choices(ui, 1, &[()], |()| ChoiceButton::new(label, false).enabled(enabled)).is_some()
        };
        let resume = entry("Back to the battle", true);
        let offer =
            entry(if has_offered { "Take back the ceasefire" } else { "Offer a ceasefire" }, is_running);
        if offer {
            player.link.send(ToHost::OfferCeasefire(!has_offered));
        }
        let opened = [
            entry("Surrender", is_running).then_some(MatchDialog::Surrender),
            entry("Settings", true).then_some(MatchDialog::Settings(None)),
            entry("Help", true).then_some(MatchDialog::Help(HelpPage::default())),
        ];
        let leave = entry("Leave", true);
        self.invite().filter(|_| is_running).into_iter().for_each(|invite| show_invite(ui, invite));
        self.dialog =
            opened.into_iter().flatten().next().or((leave && is_running).then_some(MatchDialog::Leave));
        ((leave && !is_running).then_some(Transition::Menu), resume || offer || self.dialog.is_some())
    }
}

fn ask(ui: &mut Ui, question: &str, effect: &str, verb: &str) -> Option<bool> {
    ui.heading(question);
    ui.label(effect);
    let buttons = ui.horizontal(|ui| (widgets::primary(ui, verb).clicked(), ui.button("Fight on").clicked()));
    Some(buttons.inner.0).filter(|yes| *yes || buttons.inner.1)
}
