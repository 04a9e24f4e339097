//! The replay viewer: any moment of a battle, as either side knew it or as it was.

use std::sync::Arc;

use bevy_egui::egui::{
    self, Align2, Context, Key, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, remap_clamp, vec2,
};
use model::{Loss, SideId, SideView, Tick, Viewer};
use store::Replay;

use ui::background::BackgroundJob;
use ui::keys::KeyBindings;
use ui::map_view::MapCamera;
use ui::situation_map::game_speed::GameSpeed;
use ui::situation_map::{
    self, BattleLog, RIGHT_WIDTH, SituationMap, details, marches, minimap, objectives, top_bar,
};
use ui::{theme, widgets, words};

use super::loss_marks;

/// Seconds before a loss at which looking at it starts.
const LEAD_IN: f32 = 15.0;
/// Seconds before and after it for which its killer and victim are marked.
const MARKED: f32 = 45.0;
/// The height that the side panel keeps from the minimap.
const PAGE_HEIGHT: f32 = 480.0;

pub struct Playback {
    replay: Arc<Replay>,
    viewer: Viewer,
    /// Battle seconds.
    clock: f32,
    game_speed: GameSpeed,
    views: BackgroundJob<(Viewer, Tick), Arc<SideView>>,
    log: BackgroundJob<Viewer, BattleLog>,
    /// None until the first view is ready.
    pub situation_map: Option<SituationMap>,
    framed: bool,
    /// The loss that was clicked in the report.
    watched: Option<Loss>,
}

impl Playback {
    pub fn new(replay: Arc<Replay>) -> Playback {
        Playback {
            viewer: Viewer::Observer,
            clock: replay.start().0 as f32,
            game_speed: GameSpeed { speed: 15, paused: true },
            views: BackgroundJob::default(),
            log: BackgroundJob::default(),
            situation_map: None,
            framed: false,
            watched: None,
            replay,
        }
    }

    pub fn look_at(&mut self, loss: Loss) {
        (self.clock, self.game_speed) = (loss.tick.0 as f32 - LEAD_IN, GameSpeed { speed: 4, paused: false });
        (self.viewer, self.framed, self.watched) = (Viewer::Observer, false, Some(loss));
    }

    /// One frame. Returns whether the report is asked for.
    pub fn show(&mut self, ui: &mut Ui, camera: &mut MapCamera, keys: &KeyBindings) -> bool {
        self.advance(ui.ctx());
        let Some(mut situation_map) = self.situation_map.take() else { return false };
        for action in keys.pressed(ui.ctx()) {
            self.game_speed.act(action);
            situation_map.act(action, camera);
        }
        let escaped = ui.input(|input| input.key_pressed(Key::Escape)) && !situation_map.dismiss();
        let leaving =
            top_bar::show(ui, &situation_map.view, "Report", |ui| self.game_speed.buttons(ui, keys));
        egui::Panel::bottom("timeline")
            .exact_size(50.0)
            .resizable(false)
            .frame(theme::bar())
            .show(ui, |ui| self.timeline(ui));
        situation_map.left_panel(ui, camera, keys, |_| {});
        let panel = egui::Panel::right("selection").exact_size(RIGHT_WIDTH).resizable(false);
        panel.frame(theme::panel()).show(ui, |ui| self.side_panel(ui, &mut situation_map, camera));
        let logged = ui::situation_map::log_panel(false).show(ui, |ui| {
            ui.horizontal(|ui| situation_map.log.filters(ui));
            situation_map.log.show(ui, &situation_map.view)
        });
        camera.centre = logged.inner.unwrap_or(camera.centre);
        let (response, painter, mut labels) = situation_map.show_ground(ui, camera, None);
        if !std::mem::replace(&mut self.framed, true) {
            match &self.watched {
                Some(loss) => loss_marks::frame(camera, loss),
                None => situation_map::frame_forces(camera, &situation_map.view),
            }
            ui.ctx().request_repaint();
        }

        marches::paint(&painter, camera, &situation_map, |_| Default::default(), &[], None, &mut labels);
        situation_map.show_forces(&response, &painter, camera, labels);
        if let Some(loss) = self.watched.as_ref().filter(|loss| {
            self.viewer == Viewer::Observer && (self.clock - loss.tick.0 as f32).abs() <= MARKED
        }) {
            loss_marks::paint(
                &painter,
                camera,
                &situation_map.view.setting.rules,
                loss,
                Some(&situation_map.view),
            );
        }
        situation_map.select(&response, camera);
        self.situation_map = Some(situation_map);
        leaving || escaped
    }

    fn advance(&mut self, context: &Context) {
        let (start, end) = (self.replay.start().0 as f32, self.replay.length().0 as f32);
        if !self.game_speed.paused {
            self.clock += context.input(|input| input.unstable_dt).min(0.25) * self.game_speed.speed as f32;
            self.game_speed.paused = self.clock >= end;
            context.request_repaint();
        }
        self.clock = self.clock.clamp(start, end);
        let replay = self.replay.clone();
        let fresh =
            self.views.ask(context, &(self.viewer, Tick(self.clock.ceil() as u32)), move |(viewer, tick)| {
                Arc::new(SideView::recalled(
                    replay.setting(*viewer).clone(),
                    replay.situation(*viewer, *tick),
                ))
            });
        let Some((_, view)) = self.views.last() else { return };
        let situation_map = self.situation_map.get_or_insert_with(|| SituationMap::new(view.clone()));
        if fresh {
            if situation_map.view.viewer != view.viewer {
                situation_map.log = BattleLog::default();
            }
            situation_map.follow(view.clone());
            situation_map.summarise();
        }
        situation_map.set_clock(self.clock);
        let (replay, view) = (self.replay.clone(), view.clone());
        if self
            .log
            .ask(context, &view.viewer.clone(), move |viewer| BattleLog::of(&view, replay.events(*viewer)))
            || situation_map.log.is_empty()
        {
            situation_map.log = self.log.answer_to(&situation_map.view.viewer).cloned().unwrap_or_default();
        }
    }

    /// The whole battle from left to right, with a mark for each loss.
    fn timeline(&mut self, ui: &mut Ui) {
        let response = ui.allocate_response(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
        let (painter, conditions) = (ui.painter(), &self.replay.scenario().setting.conditions);
        let track = response.rect.shrink2(vec2(70.0, 0.0));
        let (start, end) = (self.replay.start(), self.replay.length());
        let span = start.0 as f32..=(end.0 as f32).max(start.0 as f32 + 1.0);
        if let Some(pointer) = response.interact_pointer_pos() {
            self.clock = remap_clamp(pointer.x, track.x_range(), span.clone()).round();
        }
        let place =
            |seconds: f32| pos2(remap_clamp(seconds, span.clone(), track.x_range()), track.center().y);
        for (anchor, tick) in [(Align2::LEFT_CENTER, start), (Align2::RIGHT_CENTER, end)] {
            painter.text(
                anchor.pos_in_rect(&response.rect),
                anchor,
                words::clock(conditions, tick),
                theme::font(12.0),
                theme::DIM,
            );
        }
        for loss in self.replay.losses() {
            let (at, way) = (place(loss.tick.0 as f32), [-1.0, 1.0][loss.side]);
            let stroke = (1.5, theme::side_colour(loss.side).gamma_multiply(0.6));
            painter.line_segment([at + vec2(0.0, 6.0 * way), at + vec2(0.0, 16.0 * way)], stroke);
        }
        let rail = Rect::from_center_size(track.center(), vec2(track.width(), 6.0));
        painter.rect_filled(rail, 3, theme::HOVERED);
        painter.rect_filled(rail.with_max_x(place(self.clock).x), 3, theme::ACCENT);
        painter.circle_filled(place(self.clock), 7.5, theme::TEXT);
    }

    fn side_panel(&mut self, ui: &mut Ui, situation_map: &mut SituationMap, camera: &mut MapCamera) {
        minimap::show(ui, situation_map, camera, PAGE_HEIGHT);
        widgets::section(ui, "As it was known to");
        let setting = &self.replay.scenario().setting;
        let [first, second] = SideId::BOTH.map(|side| (Viewer::Side(side), words::side(setting, side)));
        widgets::pick(ui, &mut self.viewer, &[first, second, (Viewer::Observer, "The truth")]);
        ui.add_space(6.0);
        details::heading(ui, situation_map);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if !situation_map.selection.0.is_empty() {
                details::units(ui, situation_map);
            } else if let Some(place) = objectives::list(ui, &situation_map.view) {
                camera.centre = place;
            }
        });
    }
}
