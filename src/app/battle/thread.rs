//! The window's handle on the battle's thread, and the seat that the panels talk to. A frame never waits for it.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use bevy::platform::cell::SyncCell;
use bevy_egui::egui::Context;
use game::Game;
use lab::Bot;
use model::Viewer;
use ui::seat::{SeatLink, SeatRequest, SeatUpdate};

use super::host::LocalHost;
use super::messages::{BattleHome, HostCommand, HostNotice, Outbox};

pub struct BattleThread {
    commands: Sender<HostCommand>,
    updates: SyncCell<Receiver<SeatUpdate>>,
    notices: SyncCell<Receiver<HostNotice>>,
    thread: Option<JoinHandle<()>>,
}

impl BattleThread {
    /// The game starts paused.
    pub fn start(
        game: Game,
        bots: Vec<Bot>,
        viewer: Viewer,
        home: BattleHome,
        context: Context,
    ) -> BattleThread {
        let ((commands, inbox), updates, notices) = (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let outbox = Outbox { updates: updates.0, notices: notices.0, context };
        let host = LocalHost::new(game, bots, viewer, home, outbox);
        BattleThread {
            commands,
            updates: SyncCell::new(updates.1),
            notices: SyncCell::new(notices.1),
            thread: Some(std::thread::spawn(move || host.run(&inbox))),
        }
    }

    pub fn command(&self, command: HostCommand) {
        // Once the battle is over nobody listens.
        let _ = self.commands.send(command);
    }

    pub fn notices(&mut self) -> Vec<HostNotice> {
        self.notices.get().try_iter().collect()
    }

    /// Waits until the last autosave is written. Dropping it has that written too, but does not wait.
    pub fn finish(&mut self) {
        self.command(HostCommand::Close);
        self.thread.take().map(JoinHandle::join);
    }
}

impl SeatLink for BattleThread {
    fn send(&mut self, requests: Vec<SeatRequest>) {
        self.command(HostCommand::Seat(requests));
    }

    fn receive(&mut self) -> Vec<SeatUpdate> {
        self.updates.get().try_iter().collect()
    }
}
