//! A player's end of the link to the host, which is on this computer or another. No frame waits for either.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bevy::platform::cell::SyncCell;
use bevy_egui::egui::Context;
use game::{HostCommand, HostHandle, Joiner, Link, LinkClosed, News, Notice, Role, ToHost, Wakeup};
use model::{Order, SideView, ViewExtras, Viewer};
use net::{Guest, Invite};
use terrain::Point;
use ui::seat::PauseCause;

use super::auto_pause::{AutoPause, PauseOn};
use crate::user_folder::UserFolder;

/// News that one frame takes, and that may wait for it from the network.
const BACKLOG: usize = 128;

pub enum Update {
    News(News),
    Paused(PauseCause, Point),
    /// The link is of no more use.
    Failed(String),
}

pub struct PlayerLink {
    messages: Sender<ToHost>,
    updates: SyncCell<Receiver<Update>>,
    wakeup: Wakeup,
    pause_on: Arc<Mutex<PauseOn>>,
}

impl PlayerLink {
    pub fn local(host: &HostHandle, viewer: Viewer, context: Context) -> PlayerLink {
        let ((messages, inbox), (outbox, updates)) = (mpsc::channel(), mpsc::channel());
        let memory = LinkMemory::default();
        let pause_on = memory.auto_pause.on.clone();
        let link = LocalLink { inbox: SyncCell::new(inbox), outbox, context, memory };
        host.send(HostCommand::Join(Joiner { viewer, caller: 0, role: Role::Local, link: Box::new(link) }));
        PlayerLink { messages, updates: SyncCell::new(updates), wakeup: host.wakeup.clone(), pause_on }
    }

    pub fn remote(invite: Invite, home: UserFolder, context: Context) -> PlayerLink {
        let ((messages, outgoing), (incoming, updates)) = (mpsc::channel(), mpsc::sync_channel(BACKLOG));
        let guest = Guest::new(invite, false);
        let wakeup = guest.wakeup();
        let deliver = move |update| {
            if let Update::News(News::End(replay)) = &update
                && let Err(error) = home.keep_replay(replay)
            {
                _ = incoming.send(Update::News(News::Notice(Notice::NotSaved(format!("{error:#}")))));
            }
            _ = incoming.send(update);
            context.request_repaint();
        };
        std::thread::spawn(move || relay(guest, outgoing, deliver));
        PlayerLink { messages, updates: SyncCell::new(updates), wakeup, pause_on: Arc::default() }
    }

    pub fn send(&self, message: ToHost) {
        // Once the battle has ended nobody listens.
        _ = self.messages.send(message);
        self.wakeup.notify();
    }

    pub fn receive(&mut self, context: &Context) -> Vec<Update> {
        let updates: Vec<Update> = self.updates.get().try_iter().take(BACKLOG).collect();
        if updates.len() == BACKLOG {
            context.request_repaint();
        }
        updates
    }

    pub fn pause_on(&self, causes: PauseOn) {
        *self.pause_on.lock().unwrap_or_else(PoisonError::into_inner) = causes;
    }
}

/// It runs on the host's thread, so it can pause the battle at the very tick.
struct LocalLink {
    inbox: SyncCell<Receiver<ToHost>>,
    outbox: Sender<Update>,
    context: Context,
    memory: LinkMemory,
}

#[derive(Default)]
struct LinkMemory {
    /// What it says for the window, before whatever the window has said.
    replies: Vec<ToHost>,
    auto_pause: AutoPause,
    /// Kept until the window lets go of them, so that no frame has to free them.
    views: Vec<Arc<SideView>>,
    /// When the last order to march came, until it has its route.
    ordered: Option<Instant>,
    planning_time: Option<Duration>,
}

impl Link for LocalLink {
    fn receive(&mut self, now: Instant) -> Result<Option<ToHost>, LinkClosed> {
        let message = self.memory.replies.pop().or_else(|| self.inbox.get().try_recv().ok());
        let is_march = |it: &Order| matches!(it, Order::Move { .. });
        if matches!(&message, Some(ToHost::Requests(requests)) if requests.iter().any(is_march)) {
            (self.memory.ordered, self.memory.planning_time) = (Some(now), None);
        }
        Ok(message)
    }

    fn send(&mut self, mut news: News) -> Result<(), LinkClosed> {
        let (memory, mut pause) = (&mut self.memory, None);
        match &mut news {
            News::View(view, extras) => {
                pause = memory.auto_pause.check(view);
                memory.replies.push(ToHost::Seen(view.tick));
                memory.replies.extend(pause.as_ref().map(|_| ToHost::Speed(0)));
                memory.views.retain(|kept| Arc::strong_count(kept) > 1 && !Arc::ptr_eq(kept, view));
                memory.views.push(view.clone());
                let is_planned = view.marches.iter().all(|it| it.starts.is_none() && !it.legs.is_empty());
                let planned = memory.ordered.take_if(|_| is_planned).map(|ordered| ordered.elapsed());
                memory.planning_time = planned.or(memory.planning_time);
                Arc::<ViewExtras>::make_mut(extras).planning_time = memory.planning_time;
            }
            News::Status(status) if status.speed == 0 => memory.ordered = None,
            News::End(_) => memory.replies.push(ToHost::Farewell),
            _ => {}
        }
        self.outbox.send(Update::News(news)).or(Err(LinkClosed))?;
        _ = pause.map(|(cause, at)| self.outbox.send(Update::Paused(cause, at)));
        self.context.request_repaint();
        Ok(())
    }
}

fn relay(mut guest: Guest, outgoing: Receiver<ToHost>, deliver: impl Fn(Update)) {
    loop {
        match outgoing.try_recv() {
            Ok(message) => guest.send(&message),
            Err(TryRecvError::Disconnected) => return,
            Err(TryRecvError::Empty) => match guest.poll(Instant::now()) {
                Ok(None) => guest.wait(),
                Ok(Some(news)) => deliver(Update::News(news)),
                Err(error) => return deliver(Update::Failed(error.to_string())),
            },
        }
    }
}
