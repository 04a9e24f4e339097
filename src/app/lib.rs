//! The window and its screens: the menu, a battle for one player or two, its review, a campaign and the editor. Each is a Bevy state with a plugin.
//!
//! Frames are drawn on input and on `egui::Context::request_repaint`, from any thread.

// Nothing drawn here feeds a battle.
#![allow(clippy::disallowed_methods)]

mod apply_settings;
mod battle;
mod battle_start;
mod briefing;
mod briefing_text;
mod campaign_run;
mod campaign_screen;
mod closing_ports;
mod editor_screen;
mod file_list;
#[cfg(test)]
mod harness;
mod help;
mod menu;
mod navigation;
mod performance;
mod probe;
mod purchase;
mod review;
mod screens;
mod settings;
mod settings_page;
mod sound;
#[cfg(test)]
mod tests;
mod user_folder;
mod window;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use campaign::{Campaign, Player};
use game::Game;
use model::{Setting, SideId};
use scenario::Source;
use store::Replay;

use self::battle_start::{BattleStart, seat_player};
use self::navigation::{EditorStart, Navigation, ReviewStart, Transition};
use self::settings::Settings;
use self::user_folder::UserFolder;

/// What the window shows first.
pub enum Start {
    Menu,
    /// A scenario, a campaign or a save. `watch` leaves both sides to their AIs.
    Play {
        file: String,
        side: Option<String>,
        watch: bool,
        /// The AI or program that the command line names for each side, if any.
        commanders: Box<dyn FnOnce(&Setting) -> anyhow::Result<[Option<lab::Appointment>; 2]>>,
        bot_timeout: Duration,
    },
    Join(net::Invite),
    Replay(PathBuf),
    /// A scenario's path or shipped name; without it, a new one.
    Edit(Option<String>),
}

/// Opens the window and returns when it is closed.
pub fn open(start: Start) -> anyhow::Result<()> {
    sim::set_threads(std::thread::available_parallelism().map_or(1, usize::from));
    // A bad file is told of on the command line, before any window opens.
    let (settings, home) = (Settings::read(&Settings::path())?, UserFolder::of_user());
    let first = match start {
        Start::Menu => Transition::Menu,
        Start::Play { file, side, watch, commanders, .. }
            if Source::find(&file).is_ok_and(|source| source.is_campaign()) =>
        {
            anyhow::ensure!(!watch, "a campaign needs a player; `defilade campaign` has the AIs fight it");
            let plan = scenario::load_campaign(&file)?;
            anyhow::ensure!(
                commanders(&plan.scenarios[0].setting)?.iter().all(Option::is_none),
                "--ai is for single battles"
            );
            let side = side.map(|id| plan.scenarios[0].setting.side_id(&id)).transpose()?;
            let player = Player { side: side.unwrap_or(SideId::First), difficulty: None };
            Transition::new_campaign(
                Campaign::written(plan, campaign_run::fresh_seed(), Some(player)),
                &home,
            )?
        }
        Start::Play { file, side, watch, commanders, bot_timeout } => {
            let game = Game::open(&file)?;
            let commanders = commanders(&game.battle().scenario().setting)?;
            let taken = commanders.each_ref().map(Option::is_some);
            if game.saved_match.is_some() && side.is_none() && !watch && taken == [false; 2] {
                BattleStart::resume(game, home, file.as_ref(), &settings)?.into()
            } else {
                // Any other way of playing a save is another battle, with an autosave of its own.
                let loaded =
                    (side.is_none() && !watch && game.saved_match.is_none()).then_some(file.as_ref());
                let mut game = seat_player(game, side.as_deref(), watch, taken)?;
                if taken.contains(&true) {
                    lab::appoint(&mut game, commanders, bot_timeout)?;
                }
                BattleStart::alone(game, home, loaded).into()
            }
        }
        Start::Join(invite) => BattleStart::joining(invite, home).into(),
        Start::Replay(file) => Transition::Review(ReviewStart::Replay(Arc::new(Replay::open(&file)?))),
        Start::Edit(file) => Transition::Edit(EditorStart::File(file)),
    };
    let mut app = window::app()?;
    app.insert_resource(settings).insert_resource(Navigation::starting_with(first));
    app.add_plugins((
        ui::deferred_shapes::plugin,
        ui::map_view::plugin,
        navigation::plugin,
        apply_settings::plugin,
        sound::plugin,
    ));
    app.add_plugins((
        menu::plugin,
        battle::plugin,
        review::plugin,
        campaign_screen::plugin,
        editor_screen::plugin,
    ));
    probe::plugin(&mut app).context("DEFILADE_PROBE")?;
    app.add_plugins(performance::plugin);
    anyhow::ensure!(
        app.run().is_success(),
        "the window closed after a graphics error. {}",
        store::fault_log::whereabouts()
    );
    Ok(())
}
