//! The battle's menu, with saving and loading.

use bevy_egui::egui::{self, Context, Ui};
use game::{HostCommand, ToHost};
use ui::battle::ScreenRequest;
use ui::theme;
use ui::widgets::{self, ChoiceButton};

use super::BattleScreen;
use super::dialogs::BattleDialog;
use super::lobby::show_invite;
use crate::file_list::FileList;
use crate::help::HelpPage;
use crate::navigation::Transition;
use crate::settings::Settings;

impl BattleScreen {
    pub(super) fn serve(
        &mut self,
        context: &Context,
        request: ScreenRequest,
        settings: &Settings,
    ) -> Option<Transition> {
        let refuse = |screen: &mut Self, why| screen.remark(context, why, theme::WARNING);
        match request {
            ScreenRequest::Menu => self.dialog = Some(BattleDialog::Menu),
            ScreenRequest::Help => self.dialog = Some(BattleDialog::Help(Default::default())),
            ScreenRequest::Result => self.dialog = Some(BattleDialog::Result),
            ScreenRequest::QuickSave if !self.is_running() => refuse(self, "Not saved: the battle is over"),
            ScreenRequest::QuickSave if self.host.is_none() => {
                refuse(self, "The host saves this battle as it goes")
            }
            ScreenRequest::QuickSave => self.quick_save(),
            ScreenRequest::QuickLoad if !self.is_alone() => refuse(self, "Leave this battle to load another"),
            ScreenRequest::QuickLoad => {
                return match self.campaign.clone() {
                    Some(_) if self.player().replay.is_some() => None,
                    Some(run) => Some(Transition::campaign_battle(run.clone(), Some(run.quick_save()))),
                    None => {
                        let outdated = self.host.as_ref()?.autosave.clone().filter(|_| self.has_quick_save);
                        Some(Transition::load(self.home.quick_save(), outdated, &self.home, settings))
                    }
                };
            }
        }
        None
    }

    /// A campaign's is in the campaign's folder.
    fn quick_save(&mut self) {
        let path = self.campaign.as_ref().map_or_else(|| self.home.quick_save(), |run| run.quick_save());
        self.commands.push(HostCommand::Save(path));
        self.has_quick_save = true;
    }

    pub(super) fn way_out(&self) -> Transition {
        self.campaign.as_ref().map_or(Transition::Leave, |run| Transition::campaign(run.folder.clone()))
    }

    /// Returns whether the menu is done with.
    pub(super) fn menu(&mut self, ui: &mut Ui) -> bool {
        let (player, is_running, is_alone) = (self.player(), self.is_running(), self.is_alone());
        let Some(view) = player.feed.latest() else { return true };
        let (is_single, time) = (self.campaign.is_none(), view.tick.to_string().replace(':', "-"));
        let has_offered = player.status.players[player.side()].offers_ceasefire;
        ui.heading(&view.setting.name);
        if !is_alone && !player.feed.is_by_turns && is_running {
            ui.label(theme::dim("The clock does not stop for this menu."));
        }
        ui.add_space(4.0);
        let mut entry = |label: &str, enabled| {
            widgets::choices(ui, 1, &[()], |()| ChoiceButton::new(label, false).enabled(enabled)).is_some()
        };
        let resume = entry("Back to the battle", true);
        let save = self.host.is_some() && entry("Save", is_running);
        let offer = !is_alone
            && entry(if has_offered { "Take back the ceasefire" } else { "Offer a ceasefire" }, is_running);
        let opened = [
            (save && is_single).then(|| BattleDialog::Save(format!("{} {time}", view.setting.name))),
            (is_alone && is_single && entry("Load", true))
                .then(|| BattleDialog::Load(FileList::saves(&self.home))),
            entry("Settings", true).then_some(BattleDialog::Settings(None)),
            entry("Help", true).then_some(BattleDialog::Help(HelpPage::default())),
            entry(self.giving_up()[0], is_running).then_some(BattleDialog::GiveUp),
        ];
        let leave = entry("Leave", true);
        self.invite.iter().filter(|_| is_running).for_each(|invite| show_invite(ui, invite));
        if offer {
            self.links[self.shown].send(ToHost::OfferCeasefire(!has_offered));
        }
        let asks = leave && is_running && self.opponent == super::Opponent::Remote;
        self.dialog = opened.into_iter().flatten().next().or(asks.then_some(BattleDialog::Leave));
        self.menu_behind = self.dialog.is_some();
        if save && !is_single {
            self.quick_save();
        } else if leave && !asks {
            self.leave(self.way_out());
        }
        resume || save || offer || leave || self.dialog.is_some()
    }

    /// What the menu calls it, what comes of it, and the button that does it.
    pub(super) fn giving_up(&self) -> [&'static str; 3] {
        let kept = "You keep what is left of your force, and the enemy gets the field.";
        let shown = "The report and the replay show it as it stands, with all of the enemy.";
        match (self.is_alone(), &self.campaign) {
            (false, _) => ["Surrender", "Your opponent wins, whatever the score.", "Surrender now"],
            (_, Some(_)) => ["Break off", kept, "Break off now"],
            (_, None) => ["End the battle here", shown, "End the battle"],
        }
    }

    pub(super) fn give_up(&mut self) {
        match self.campaign {
            _ if !self.is_alone() => self.links[self.shown].send(ToHost::Surrender),
            Some(_) => self.links[self.shown].send(ToHost::BreakOff),
            None => self.commands.push(HostCommand::End),
        }
    }

    pub(super) fn save_as(&mut self, ui: &mut Ui, name: &mut String) -> bool {
        ui.heading("Save the battle");
        let field = ui.add(egui::TextEdit::singleline(name).desired_width(f32::INFINITY).char_limit(60));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        field.request_focus();
        let path = self.home.save(name);
        let verb = if path.exists() { "Replace that save" } else { "Save" };
        let (mut save, mut back) = (false, false);
        ui.horizontal(|ui| {
            save = (widgets::primary(ui, verb).clicked() || entered) && !name.trim().is_empty();
            back = ui.button("Back").clicked();
        });
        if save {
            self.commands.push(HostCommand::Save(path));
        }
        save || back
    }
}
