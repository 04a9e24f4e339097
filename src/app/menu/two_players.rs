//! The page on which a battle for two players is joined or hosted.

use std::path::PathBuf;
use std::sync::Arc;

use bevy_egui::egui::{self, Ui};
use game::{Game, Host, HostOptions, Seat, USUAL_TURN};
use model::SideId;
use net::Invite;
use scenario::{BattleGenerator, Scenario};
use terrain::Map;
use ui::{theme, widgets};

use crate::battle_start::BattleStart;
use crate::navigation::Transition;
use crate::settings::Settings;
use crate::user_folder::UserFolder;

const TURNS: [(u32, &str); 4] = [(30, "30 s"), (USUAL_TURN, "1 min"), (120, "2 min"), (300, "5 min")];

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Live,
    Turns,
    OneScreen,
}

#[derive(Clone)]
pub struct TwoPlayerForm {
    invite: String,
    manner: Manner,
    turn_seconds: u32,
}

pub enum TwoPlayerRequest {
    Join(Invite),
    HostScenario,
    HostQuickBattle,
    HostSave,
}

/// With the host's side, which a save remembers.
pub enum Hosted {
    Scenario(Arc<Scenario>, SideId),
    Bought(Box<BattleGenerator>, Arc<Map>, SideId),
    Save(PathBuf),
}

impl Default for TwoPlayerForm {
    fn default() -> Self {
        TwoPlayerForm { invite: String::new(), manner: Manner::Live, turn_seconds: USUAL_TURN }
    }
}

impl TwoPlayerForm {
    pub fn show(&mut self, ui: &mut Ui, settings: &mut Settings) -> Option<TwoPlayerRequest> {
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| self.joining(ui).or(self.hosting(ui, settings)))
            .inner
    }

    fn joining(&mut self, ui: &mut Ui) -> Option<TwoPlayerRequest> {
        widgets::section(ui, "Join a friend");
        ui.add(field(&mut self.invite, "Paste the invite here"));
        let invite = self.invite.parse::<Invite>();
        if let Some(fault) = invite.as_ref().err().filter(|_| !self.invite.trim().is_empty()) {
            ui.label(theme::dim(ui::words::capitalised(fault)).color(theme::WARNING));
        }
        let join = |()| widgets::ChoiceButton::new("Join", invite.is_ok()).enabled(invite.is_ok());
        widgets::choices(ui, 1, &[()], join)?;
        Some(TwoPlayerRequest::Join(invite.ok()?))
    }

    fn hosting(&mut self, ui: &mut Ui, settings: &mut Settings) -> Option<TwoPlayerRequest> {
        ui.add_space(10.0);
        widgets::section(ui, "Or host a battle");
        let manners =
            [(Manner::Live, "Live"), (Manner::Turns, "By turns"), (Manner::OneScreen, "One screen")];
        widgets::pick(ui, &mut self.manner, &manners);
        ui.label(theme::dim(match self.manner {
            Manner::Live => "The clock runs at the slower of your two speeds.",
            Manner::Turns => "You both give orders, and then the clock runs for a turn of:",
            Manner::OneScreen => "You take turns at this computer. The clock runs for:",
        }));
        if self.manner != Manner::Live {
            widgets::pick(ui, &mut self.turn_seconds, &TURNS);
        }
        ui.add_space(4.0);
        let mut request = None;
        for (choice, name, about) in [
            (TwoPlayerRequest::HostScenario, "A scenario", "With its own forces"),
            (TwoPlayerRequest::HostQuickBattle, "A quick battle", "Each of you buys a force in secret"),
            (TwoPlayerRequest::HostSave, "A save", "Your friend takes the other side"),
        ] {
            if widgets::list_entry(ui, name, about, false).clicked() {
                request = Some(choice);
            }
        }
        if self.manner != Manner::OneScreen {
            widgets::section(ui, "Listen on");
            ui.add(field(&mut settings.listen, ""));
            widgets::section(ui, "Address in the invite");
            ui.add(field(&mut settings.invite_address, "This computer's, on your network"));
            ui.label(theme::dim(
                "Over the internet, forward this UDP port at your router and give its public address. Or share a VPN.",
            ));
        }
        request
    }

    pub fn verb(&self) -> &'static str {
        if self.manner == Manner::OneScreen { "Play at this screen" } else { "Host it" }
    }

    pub fn host(&self, hosted: Hosted, home: UserFolder, settings: &Settings) -> Transition {
        let (form, settings) = (self.clone(), settings.clone());
        Transition::after(move || {
            let turn_seconds = (form.manner != Manner::Live).then_some(form.turn_seconds);
            let options = HostOptions { turn_seconds, ..HostOptions::default() };
            let (host, side, loaded) = match hosted {
                Hosted::Scenario(scenario, side) => {
                    let game = Game::new(scenario, game::secret_seed(), SideId::BOTH.map(Seat::person));
                    (Host::for_two(game, options), side, None)
                }
                Hosted::Bought(generator, map, side) => (
                    Host::with_purchases(BattleGenerator { map: Some(map), ..*generator }, options)?,
                    side,
                    None,
                ),
                Hosted::Save(path) => {
                    let game = Game::load(&path)?;
                    let local = game.saved_match.as_ref().and_then(|it| it.local_sides().first().copied());
                    let side = local.or(game.player()).unwrap_or(SideId::First);
                    (Host::for_two(game, options), side, local.and(Some(path)))
                }
            };
            let sides = &[side, side.enemy()][..if form.manner == Manner::OneScreen { 2 } else { 1 }];
            Ok(BattleStart::for_two(host, sides, home, loaded.as_deref(), &settings)?.into())
        })
    }
}

fn field<'a>(text: &'a mut String, hint: &str) -> egui::TextEdit<'a> {
    egui::TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY).char_limit(1000)
}
