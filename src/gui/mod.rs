//! The window. Bevy draws the ground, and egui paints the panels and everything that moves over it.
//!
//! Frames are drawn on input and on `egui::Context::request_repaint`, from any thread.

// Nothing drawn here feeds a battle.
#![allow(clippy::disallowed_methods)]

mod mapview;
mod probe;
mod scene;
mod shell;
mod sound;
mod symbols;
mod theme;
mod widgets;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use crate::scenario::{Scenario, SideId};

/// What the window shows first.
pub enum Start {
    Menu,
    /// A scenario or save. `watch` leaves both sides to their AIs.
    Play {
        file: String,
        side: Option<String>,
        watch: bool,
    },
    Replay(PathBuf),
    /// A scenario's path or shipped name; without it, a new one.
    Edit(Option<String>),
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Battle,
    Replay,
    Editor,
}

/// What the editor is to open. It is absent on the way back from a [`PlayTest`].
#[derive(Resource)]
struct EditRequest(Option<String>);

/// Plays a scenario from the editor, and returns there afterwards.
#[derive(Message)]
struct PlayTest {
    scenario: Arc<Scenario>,
    side: SideId,
}

/// Opens the window and returns when it is closed.
pub fn open(start: Start) -> anyhow::Result<()> {
    let mut app = shell::app()?;
    let screen = match start {
        Start::Menu => Screen::Menu,
        Start::Play { .. } => Screen::Battle,
        Start::Replay(_) => Screen::Replay,
        Start::Edit(file) => {
            app.insert_resource(EditRequest(file));
            Screen::Editor
        }
    };
    app.init_resource::<sound::Sound>().insert_state(screen).add_message::<PlayTest>();
    app.add_plugins((mapview::plugin, probe::plugin));
    anyhow::ensure!(app.run().is_success(), "the window closed after a graphics error");
    Ok(())
}
