//! The review screen: a battle's after-action report and its replay.

mod loss_marks;
mod loss_tables;
mod playback;
mod report;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::{App, Resource};
use bevy_egui::egui::Ui;
use model::{Loss, Setting, SideId, Viewer};
use store::Replay;

use ui::keys::KeyBindings;
use ui::map_view::MapCamera;
use ui::situation_map::SituationMap;

use self::playback::Playback;
use self::report::AfterActionReport;
use crate::navigation::{ReviewStart, Screen, Transition};
use crate::screens;

pub fn plugin(app: &mut App) {
    let open = |_: &_, start| match start {
        ReviewStart::Report(replay, viewer) => Review::of_battle(replay, viewer),
        ReviewStart::Replay(replay) => Review::of_file(replay),
    };
    screens::add(app, Screen::Review, open, |review, ui, app| {
        let next = review.show(ui, &mut app.camera, &app.settings.keys);
        match review.situation_map() {
            Some(situation_map) => {
                app.shown_map.show_view(&situation_map.view);
                app.sound.play(situation_map, &app.camera, app.settings.volume);
            }
            None => app.shown_map.show(review.setting().map.clone()),
        }
        next
    });
}

#[derive(Resource)]
pub struct Review {
    replay: Arc<Replay>,
    report: AfterActionReport,
    playback: Playback,
    watching: bool,
}

/// Where the report sends the player.
enum ReportExit {
    Leave,
    /// To a shipped scenario.
    Play(&'static str),
    /// To the replay: at a loss, or where it was left.
    Watch(Option<Loss>),
}

impl Review {
    /// Opens at the report, which speaks to `viewer`.
    pub fn of_battle(replay: Arc<Replay>, viewer: Viewer) -> Review {
        Review {
            report: AfterActionReport::new(replay.clone(), viewer),
            playback: Playback::new(replay.clone()),
            replay,
            watching: false,
        }
    }

    /// Opens at the replay, so as not to give away its end.
    pub fn of_file(replay: Arc<Replay>) -> Review {
        Review { watching: true, ..Review::of_battle(replay, Viewer::Observer) }
    }

    pub fn setting(&self) -> Arc<Setting> {
        self.replay.scenario().setting.clone()
    }

    pub fn situation_map(&mut self) -> Option<&mut SituationMap> {
        self.playback.situation_map.as_mut().filter(|_| self.watching)
    }

    /// One frame.
    pub fn show(&mut self, ui: &mut Ui, camera: &mut MapCamera, keys: &KeyBindings) -> Option<Transition> {
        if self.watching {
            self.watching = !self.playback.show(ui, camera, keys);
            return None;
        }
        let moment = match self.report.show(ui, camera)? {
            ReportExit::Watch(moment) => moment,
            ReportExit::Leave => return Some(Transition::Leave),
            ReportExit::Play(name) => {
                let game =
                    move || game::Game::start(Arc::new(scenario::load(name)?), Some(SideId::First), None);
                return Some(Transition::after(move || Ok(Transition::battle(game()?))));
            }
        };
        self.watching = true;
        if let Some(loss) = moment {
            self.playback.look_at(loss);
        }
        None
    }
}
