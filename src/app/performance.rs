//! Frame timing, and the performance card that shows it beside the battle's figures.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Context, vec2};
use cpu_time::ThreadTime;
use model::ViewExtras;
use ui::keys::{Action, KeyBindings};
use ui::theme;

/// The frames over which the card's figures are taken.
const FRAMES: usize = 200;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct FrameBegins;

/// Runs after all of a frame's work on the main thread, before it is handed over for drawing.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct FrameEnds;

#[derive(Clone, Copy, Default)]
pub struct FrameTimes {
    /// Since the frame before began.
    pub interval: Duration,
    /// From its start to its end, with any time for which other threads had the core.
    pub elapsed: Duration,
    /// The processor time of the main thread.
    pub work: Duration,
}

#[derive(Resource, Default)]
pub struct Performance {
    shown: bool,
    /// When this frame began, by the clock and by the thread's processor time.
    began: Option<(Instant, Duration)>,
    interval: Duration,
    pub frames: VecDeque<FrameTimes>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Performance>().add_systems(FrameBegins, begin).add_systems(FrameEnds, end);
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_before(First, FrameBegins);
    order.insert_after(Last, FrameEnds);
    // The systems are few and short: handing them to other threads costs more than it saves.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

fn begin(mut performance: ResMut<Performance>) {
    let earlier = performance.began.replace((Instant::now(), ThreadTime::now().as_duration()));
    performance.interval = earlier.map_or(Duration::ZERO, |(began, _)| began.elapsed());
}

pub fn end(mut performance: ResMut<Performance>) {
    let Some((began, worked)) = performance.began else { return };
    let work = ThreadTime::now().as_duration().saturating_sub(worked);
    let frame = FrameTimes { interval: performance.interval, elapsed: began.elapsed(), work };
    performance.frames.truncate(FRAMES - 1);
    performance.frames.push_front(frame);
}

impl Performance {
    pub fn show(&mut self, context: &Context, map: egui::Rect, keys: &KeyBindings, extras: &ViewExtras) {
        self.shown ^= keys.pressed(context).contains(&Action::Performance);
        if !self.shown {
            return;
        }
        let millis = |time: Duration| time.as_secs_f32() * 1000.0;
        let mean = |count, time: fn(&FrameTimes) -> Duration| {
            millis(self.frames.iter().take(count).map(time).sum()) / self.frames.len().clamp(1, count) as f32
        };
        let worst = self.frames.iter().map(|frame| frame.work).max().unwrap_or_default();
        let rows = [
            ("Frame", format!("{:.1} ms", mean(20, |frame| frame.interval))),
            (
                "Main thread",
                format!("{:.1} ms, worst {:.1}", mean(FRAMES, |frame| frame.work), millis(worst)),
            ),
            ("Tick", format!("{:.2} ms", millis(extras.tick_time))),
            ("Searches pending", extras.searches_pending.to_string()),
            (
                "Last order",
                extras.planning_time.map_or("–".into(), |time| format!("routed in {:.0} ms", millis(time))),
            ),
        ];
        let painter = context.layer_painter(theme::over_map());
        let card = Align2::RIGHT_TOP.anchor_size(map.right_top() + vec2(-10.0, 40.0), vec2(230.0, 102.0));
        painter.rect_filled(card, 6, theme::PANEL);
        for (index, (name, value)) in rows.into_iter().enumerate() {
            let row = card.shrink2(vec2(10.0, 8.0)).translate(vec2(0.0, index as f32 * 17.5));
            painter.text(row.left_top(), Align2::LEFT_TOP, name, theme::font(12.0), theme::DIM);
            painter.text(row.right_top(), Align2::RIGHT_TOP, value, theme::font(12.0), theme::TEXT);
        }
    }
}
