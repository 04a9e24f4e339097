//! All that the screen knows for one player, kept up from the host's news.

use std::sync::Arc;

use bevy_egui::egui::{Context, Rect};
use model::SideId;
use net::{Guest, MatchStatus, News, Welcome};
use scenario::Purchase;
use store::Replay;
use ui::battle::BattlePanels;
use ui::map_view::MapCamera;
use ui::seat::ViewExtras;

use super::chat::Chat;
use super::feed::BattleFeed;
use super::link::GuestThread;
use crate::battle::prepare_routes;
use crate::menu::purchase::PurchaseScreen;

pub struct MatchPlayer {
    pub link: GuestThread,
    pub welcome: Option<Arc<Welcome>>,
    pub status: MatchStatus,
    pub chat: Chat,
    pub purchase: Purchase,
    pub purchase_fault: Option<String>,
    pub shop: Option<PurchaseScreen>,
    /// The viewport for which the lobby last aimed the camera.
    pub lobby_aimed: Option<Rect>,
    pub feed: BattleFeed,
    /// From the first view on.
    pub panels: Option<BattlePanels>,
    /// Where this player was looking when the other took the screen.
    pub camera: Option<MapCamera>,
    pub replay: Option<Arc<Replay>>,
    pub was_playing: bool,
    pub has_seen_end: bool,
    pub failure: Option<String>,
}

impl MatchPlayer {
    pub fn new(guest: Guest, context: &Context) -> MatchPlayer {
        MatchPlayer {
            link: GuestThread::start(guest, context.clone()),
            welcome: None,
            status: MatchStatus::default(),
            chat: Chat::default(),
            purchase: Purchase::default(),
            purchase_fault: None,
            shop: None,
            lobby_aimed: None,
            feed: BattleFeed::default(),
            panels: None,
            camera: None,
            replay: None,
            was_playing: false,
            has_seen_end: false,
            failure: None,
        }
    }

    pub fn side(&self) -> SideId {
        self.welcome.as_ref().map_or(SideId::First, |welcome| welcome.side)
    }

    pub fn read_news(&mut self, now: f64) {
        for news in self.link.receive() {
            match news {
                Ok(news) => self.take(news, now),
                // With the result in hand there is no more need of the host.
                Err(_) if self.replay.is_some() => self.feed.lose_connection(),
                Err(error) => {
                    self.feed.lose_connection();
                    self.failure = Some(error.to_string());
                }
            }
        }
    }

    fn take(&mut self, news: News, now: f64) {
        match news {
            News::Welcome(welcome) => {
                // The panels hold ids that belong to their setting.
                self.panels.take_if(|it| !Arc::ptr_eq(&it.situation_map.view.setting, &welcome.setting));
                (self.feed.is_connected, self.feed.is_by_turns) = (true, welcome.turn_seconds.is_some());
                self.chat.recall(&welcome.chat, now);
                self.welcome = Some(welcome);
            }
            News::PurchaseRefused(why) => self.purchase_fault = Some(why),
            News::Begin(opening) => self.feed.begin(opening.history),
            News::View(view, assistant) => {
                if self.panels.is_none() {
                    self.panels = Some(BattlePanels::new(view.clone()));
                    let view = view.clone();
                    std::thread::spawn(move || prepare_routes(&view));
                }
                let plans = assistant.plan.iter().map(|plan| (self.side(), plan.clone())).collect();
                let extras =
                    ViewExtras { plans, delegated: assistant.delegated.clone(), ..ViewExtras::default() };
                self.feed.take_view(view, Arc::new(extras));
            }
            News::Answers(answers) => self.feed.take_answers(answers),
            News::Status(status) => (self.status, self.feed.turn) = (status, status.turn),
            News::Chat(line) => self.chat.add(line, now),
            News::End(replay) => self.replay = Some(replay),
            News::Dropped => self.feed.lose_connection(),
            News::YourTurn(_) => {}
        }
    }
}
