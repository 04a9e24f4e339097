//! All that the screen knows for one player, kept up from the host's news.

use std::sync::Arc;

use bevy_egui::egui::{Context, Rect};
use game::{MatchStatus, News, Notice, Welcome};
use model::{SideId, SideView, Status, Viewer};
use nav::{Mobility, Mover, PathMode};
use scenario::Purchase;
use store::Replay;
use ui::battle::BattlePanels;
use ui::map_view::MapCamera;
use ui::seat::SeatUpdate;

use super::chat::Chat;
use super::feed::BattleFeed;
use super::link::{PlayerLink, Update};
use crate::purchase::PurchaseScreen;

#[derive(Default)]
pub struct Player {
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

impl Player {
    pub fn side(&self) -> SideId {
        self.welcome.as_ref().map_or(SideId::First, |welcome| welcome.side)
    }

    pub fn read_news(&mut self, link: &mut PlayerLink, context: &Context) -> Vec<Notice> {
        let mut notices = Vec::new();
        for update in link.receive(context) {
            match update {
                Update::News(News::Notice(notice)) => notices.push(notice),
                Update::News(news) => self.take(news, context.input(|input| input.time)),
                Update::Paused(cause, at) => self.feed.updates.push(SeatUpdate::Paused(cause, at)),
                Update::Failed(why) => {
                    self.feed.lose_connection();
                    // With the result in hand there is no more need of the host.
                    self.failure = self.replay.is_none().then_some(why);
                }
            }
        }
        notices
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
            News::View(view, extras) => {
                if self.panels.is_none() {
                    self.panels = Some(BattlePanels::new(view.clone()));
                    let view = view.clone();
                    std::thread::spawn(move || prepare_routes(&view));
                }
                self.feed.take_view(view, extras);
            }
            News::Answers(answers) => self.feed.take_answers(answers),
            News::Status(status) => (self.status, self.feed.turn) = (status, status.turn),
            News::Chat(line) => self.chat.add(line, now),
            News::End(replay) => self.replay = Some(replay),
            News::Dropped => self.feed.lose_connection(),
            News::YourTurn(_) | News::Notice(_) | News::SeatTaken | News::Closed => {}
        }
    }
}

/// Builds the tables for the side's platoons while the player reads the briefing, so that even a first
/// order to all of them is routed at once.
fn prepare_routes(view: &SideView) {
    for platoon in
        view.units.chunk_by(|a, b| a.platoon == b.platoon).filter(|_| view.viewer != Viewer::Observer)
    {
        let afield = platoon.iter().filter(|unit| unit.status == Status::Active);
        let movers: Vec<Mover> = afield.map(|unit| view.setting.rules[unit.kind].mover()).collect();
        if !movers.is_empty() {
            view.nav.grid().prepare(PathMode::Quickest, Mobility::of_group(&movers));
        }
    }
}
