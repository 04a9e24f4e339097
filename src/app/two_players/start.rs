//! Sets a match up: the guests who sit at this screen, and the host if it is here too.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use anyhow::Result;
use game::Controller;
use model::{SideId, Tick};
use net::{Bell, Guest, Host, Invite, Keys, Listener, Role};

use crate::user_folder::{self, UserFolder};

pub struct MatchStart {
    /// Two at one screen, and otherwise one.
    pub guests: Vec<Guest>,
    pub host: Option<HostThread>,
}

/// Dropping it closes the battle, and waits for its save.
pub struct HostThread {
    /// For the friend.
    pub invite: Option<String>,
    stop: Arc<AtomicBool>,
    bell: Bell,
    thread: Option<JoinHandle<()>>,
}

impl MatchStart {
    pub fn joining(invite: Invite) -> MatchStart {
        MatchStart { guests: vec![Guest::over_network(invite, Role::Person)], host: None }
    }

    /// `network` is where to listen, and the address for the invite. Without it both players are here.
    pub fn hosting(
        mut host: Host,
        keys: &Keys,
        side: SideId,
        network: Option<(SocketAddr, &str)>,
        home: UserFolder,
    ) -> Result<MatchStart> {
        let listener = network.map(|(address, _)| Listener::open(address, keys, host.door())).transpose()?;
        let address = listener.as_ref().map(|it| it.public_address(network.map(|(_, given)| given)));
        let invite = address.map(|address| keys.invite(&address, side.enemy()).to_string());
        let here = [side, side.enemy()].into_iter().take(if network.is_some() { 1 } else { 2 });
        let guests = here.map(|side| Guest::beside_host(host.door(), keys, side, Role::Person)).collect();
        let (stop, bell) = (Arc::new(AtomicBool::new(false)), host.door().bell());
        let stopped = stop.clone();
        let thread = std::thread::spawn(move || {
            // It fails only in making the scenario for forces that were bought, and then the lines close.
            _ = host.run(&stopped);
            let mut game = host.into_game();
            let battle = game.battle();
            if battle.outcome().is_none() && battle.tick() > Tick(0) {
                let path = home.save(&format!("{}, two players", battle.scenario().setting.name));
                // So that the save remembers which side is the host's.
                game.set_controller(side.enemy(), Controller::stand_in(side.enemy(), battle.seed()));
                if let Err(error) = user_folder::write_file(&path, |path| game.save(path)) {
                    bevy::log::error!("the battle was not saved: {error}");
                }
            }
            // The last word to a friend may take seconds, which the window need not wait for.
            std::thread::spawn(move || drop(listener));
        });
        Ok(MatchStart { guests, host: Some(HostThread { invite, stop, bell, thread: Some(thread) }) })
    }
}

impl HostThread {
    /// Once the battle is over, the host ends by itself when the friend has the replay.
    pub fn let_finish(mut self) {
        self.thread = None;
    }
}

impl Drop for HostThread {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.stop.store(true, Ordering::Relaxed);
            self.bell.ring();
            _ = thread.join();
        }
    }
}
