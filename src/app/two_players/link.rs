//! A guest on a thread of its own, so that no frame waits for the network or for a check.

use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TryRecvError};
use std::time::Instant;

use bevy::platform::cell::SyncCell;
use bevy_egui::egui::Context;
use net::{Bell, Guest, GuestError, News, ToHost};

/// News that may wait for a frame.
const BACKLOG: usize = 128;

pub struct GuestThread {
    messages: Sender<ToHost>,
    news: SyncCell<Receiver<Result<News, GuestError>>>,
    bell: Bell,
}

impl GuestThread {
    pub fn start(guest: Guest, context: Context) -> GuestThread {
        let ((messages, outgoing), (incoming, news)) = (mpsc::channel(), mpsc::sync_channel(BACKLOG));
        let bell = guest.bell();
        std::thread::spawn(move || relay(guest, &outgoing, &incoming, &context));
        GuestThread { messages, news: SyncCell::new(news), bell }
    }

    pub fn send(&self, message: ToHost) {
        // Once the guest has ended nobody listens.
        _ = self.messages.send(message);
        self.bell.ring();
    }

    pub fn receive(&mut self) -> Vec<Result<News, GuestError>> {
        self.news.get().try_iter().take(BACKLOG).collect()
    }
}

fn relay(
    mut guest: Guest,
    outgoing: &Receiver<ToHost>,
    incoming: &SyncSender<Result<News, GuestError>>,
    context: &Context,
) {
    loop {
        match outgoing.try_recv() {
            Ok(message) => guest.send(&message),
            Err(TryRecvError::Disconnected) => return,
            Err(TryRecvError::Empty) => match guest.poll(Instant::now()).transpose() {
                None => guest.wait(),
                Some(news) => {
                    let has_failed = news.is_err();
                    let has_gone = incoming.send(news).is_err();
                    context.request_repaint();
                    if has_failed || has_gone {
                        return;
                    }
                }
            },
        }
    }
}
