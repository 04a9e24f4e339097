//! What passes between the window and the battle's thread: the seat's messages, and those that only a host has.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use bevy_egui::egui::Context;
use store::Replay;
use ui::seat::{SeatRequest, SeatUpdate};

use crate::campaign_run::CampaignRun;
use crate::user_folder::{StoredFile, UserFolder};

/// Where a battle leaves its autosave and its end.
pub enum BattleHome {
    /// The editor's trial leaves nothing.
    Nowhere,
    Folder(UserFolder),
    Campaign(Box<CampaignRun>),
}

pub enum HostCommand {
    Seat(Vec<SeatRequest>),
    Options(PlayOptions),
    Save(PathBuf),
    /// Stops the battle where it stands. In a campaign the player's side breaks off.
    End,
    /// The window has left the battle.
    Close,
    #[cfg(test)]
    Panic,
}

/// The settings that the battle's thread acts on.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct PlayOptions {
    pub pause_on_contact: bool,
    pub pause_on_loss: bool,
    pub autosave: bool,
}

pub enum HostNotice {
    Saved(Result<PathBuf, String>),
    BotFailed(String),
    Stopped(Result<Arc<Replay>, Crash>),
}

/// A panic on the battle's thread.
pub struct Crash {
    pub cause: String,
    pub autosave: Option<StoredFile>,
}

/// The way to the window, which every message wakes. Nobody listens once the screen has been left.
#[derive(Clone)]
pub struct Outbox {
    pub updates: Sender<SeatUpdate>,
    pub notices: Sender<HostNotice>,
    pub context: Context,
}

impl Outbox {
    pub fn update(&self, update: SeatUpdate) {
        let _ = self.updates.send(update);
        self.context.request_repaint();
    }

    pub fn notify(&self, notice: HostNotice) {
        let _ = self.notices.send(notice);
        self.context.request_repaint();
    }
}
