//! The after-action report: the score, losses over time, the cause of each, and a map of who went where.

use std::sync::Arc;

use bevy_egui::egui::{self, Align2, Painter, Rect, Stroke, Ui, pos2, remap, vec2};
use model::{ForceId, Loss, ObjectiveId, SideId, Situation, Tick, Viewer};
use nav::Mark;
use store::{Replay, ViewerTrack};
use terrain::Cell;
use ui::background::BackgroundJob;
use ui::map_view::MapCamera;
use ui::situation_map::labels::MapLabels;
use ui::situation_map::{self, marches, objectives};
use ui::{theme, widgets, words};

use super::loss_tables::LossTable;
use super::{ReportExit, loss_marks};

const LOSS_ROW: f32 = 36.0;

pub struct AfterActionReport {
    replay: Arc<Replay>,
    viewer: Viewer,
    map: BackgroundJob<(), ReportMap>,
    page: LossPage,
    /// After a lesson: a button's label, and the scenario that it starts.
    lesson: Option<(&'static str, &'static str)>,
    by_type: LossTable,
    by_killer: LossTable,
    framed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum LossPage {
    Each,
    ByType,
    ByKiller,
}

/// What takes playing the whole recording to find.
struct ReportMap {
    /// One for each platoon: that of the unit that went farthest.
    tracks: Vec<ViewerTrack>,
    holders: Vec<Option<SideId>>,
    contested: Vec<ObjectiveId>,
    marks: Arc<Vec<(Cell, Mark)>>,
}

impl ReportMap {
    fn of(replay: &Replay) -> ReportMap {
        let all = replay.tracks(replay.length());
        let platoons = all.chunk_by(|a, b| a.platoon == b.platoon);
        let tracks = platoons
            .filter_map(|tracks| tracks.iter().max_by_key(|track| track.points.len()))
            .cloned()
            .collect();
        let Situation { holders, contested, marks, .. } = replay.situation(Viewer::Observer, replay.length());
        ReportMap { tracks, holders, contested, marks }
    }
}

impl AfterActionReport {
    pub fn new(replay: Arc<Replay>, viewer: Viewer) -> AfterActionReport {
        AfterActionReport {
            page: LossPage::Each,
            lesson: way_on(&replay, viewer),
            by_type: LossTable::by_type(&replay),
            by_killer: LossTable::by_killer(&replay),
            replay,
            viewer,
            map: BackgroundJob::default(),
            framed: false,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, camera: &mut MapCamera) -> Option<ReportExit> {
        let replay = self.replay.clone();
        self.map.ask(ui.ctx(), &(), move |()| ReportMap::of(&replay));
        let (mut exit, mut pointed) = (None, None);
        let panel = egui::Panel::left("report").exact_size(490.0).resizable(false);
        panel.frame(theme::panel().inner_margin(18)).show(ui, |ui| {
            theme::foot("ways", 40.0).show(ui, |ui| {
                ui.add_space(8.0);
                ui.horizontal(|ui| {
                    if widgets::primary(ui, "Watch the replay").clicked() {
                        exit = Some(ReportExit::Watch(None));
                    }
                    if ui.add(egui::Button::new("Leave").min_size(vec2(80.0, 32.0))).clicked() {
                        exit = Some(ReportExit::Leave);
                    }
                    if let Some((label, name)) = self.lesson {
                        let button = ui.add(egui::Button::new(label).min_size(vec2(80.0, 32.0)));
                        exit = exit.take().or(button.clicked().then_some(ReportExit::Play(name)));
                        return;
                    }
                    let hash = ui.label(theme::dim(format!("hash {:016x}", self.replay.hash())).size(11.0));
                    hash.on_hover_text("The same scenario, seed and orders always give the same hash.");
                });
            });
            self.result(ui);
            self.chart(ui);
            let pages = [
                (LossPage::Each, "Each loss"),
                (LossPage::ByType, "Losses by type"),
                (LossPage::ByKiller, "Kills by platoon"),
            ];
            widgets::pick(ui, &mut self.page, &pages);
            if self.page != LossPage::Each {
                let table = if self.page == LossPage::ByType { &self.by_type } else { &self.by_killer };
                ui.spacing_mut().item_spacing.y = 0.0;
                egui::ScrollArea::vertical()
                    .id_salt(self.page as u8)
                    .auto_shrink(false)
                    .show(ui, |ui| table.show(ui, &self.replay));
            } else if let Some((loss, clicked)) = self.losses(ui) {
                pointed = Some(loss.clone());
                exit = exit.take().or(clicked.then_some(ReportExit::Watch(Some(loss.clone()))));
            }
        });
        let setting = self.replay.scenario().setting.clone();
        let (_, painter) = situation_map::open_map(ui, camera, &setting.map);
        if let Some(map) = self.map.answer_to(&()) {
            if !std::mem::replace(&mut self.framed, true) {
                situation_map::frame(
                    camera,
                    &setting,
                    map.tracks.iter().flat_map(|track| &track.points).copied(),
                );
            }
            self.movements(&painter, camera, map, pointed.as_ref());
        }
        exit
    }

    fn result(&self, ui: &mut Ui) {
        let (replay, setting) = (&self.replay, &self.replay.scenario().setting);
        let (verdict, colour, why) = words::verdict(setting, replay.outcome(), self.viewer);
        ui.label(theme::strong(verdict, 28.0).color(colour));
        ui.label(theme::dim(format!(
            "{} · {} · {why}",
            setting.name,
            words::duration(replay.length().0 as f32)
        )));
        let has_exit = setting.objectives.iter().any(|objective| objective.exit_for.is_some());
        egui::Grid::new("score").min_col_width(44.0).min_row_height(20.0).spacing([16.0, 3.0]).show(
            ui,
            |ui| {
                for title in ["", "Score", "Mission", "Enemy losses", "Units lost"]
                    .into_iter()
                    .chain(has_exit.then_some("Exited"))
                {
                    ui.label(theme::dim(title));
                }
                ui.end_row();
                for side in SideId::BOTH {
                    let tally = replay.tallies()[side];
                    let destroyed = replay.losses().iter().filter(|loss| loss.side != side);
                    let destroyed: u32 = destroyed.map(|loss| setting.rules[loss.kind].cost).sum();
                    ui.label(theme::strong(words::side(setting, side), 14.0).color(theme::side_colour(side)));
                    ui.label(theme::strong(tally.score.to_string(), 14.0));
                    ui.label(tally.score.saturating_sub(destroyed).to_string());
                    ui.label(destroyed.to_string());
                    ui.label(format!("{} of {}", tally.lost, tally.units));
                    if has_exit {
                        ui.label(tally.exited.to_string());
                    }
                    ui.end_row();
                }
            },
        );
    }

    fn chart(&self, ui: &mut Ui) {
        widgets::section(ui, "Units lost over time");
        let (_, area) =
            ui.allocate_space(vec2(ui.available_width(), (ui.available_height() * 0.26).min(200.0)));
        let plot = Rect::from_min_max(area.min + vec2(28.0, 6.0), area.max - vec2(0.0, 18.0));
        let (painter, replay) = (ui.painter(), &self.replay);
        let most =
            replay.tallies().iter().map(|tally| tally.lost).max().unwrap_or(0).max(1).next_multiple_of(2);
        let place = |tick: Tick, lost: u32| {
            let x = remap(tick.0 as f32, 0.0..=replay.length().0.max(1) as f32, plot.x_range());
            pos2(x, remap(lost as f32, 0.0..=most as f32, plot.bottom()..=plot.top()))
        };
        for lost in [0, most / 2, most] {
            let left = place(Tick(0), lost);
            painter.hline(plot.x_range(), left.y, (1.0, theme::RAISED));
            painter.text(left - vec2(6.0, 0.0), Align2::RIGHT_CENTER, lost, theme::font(11.0), theme::DIM);
        }
        for (anchor, tick) in [(Align2::LEFT_TOP, Tick(0)), (Align2::RIGHT_TOP, replay.length())] {
            let time = words::clock(&replay.scenario().setting.conditions, tick);
            painter.text(place(tick, 0) + vec2(0.0, 4.0), anchor, time, theme::font(11.0), theme::DIM);
        }
        for side in SideId::BOTH {
            let mut corner = place(Tick(0), 0);
            let ticks = replay.losses().iter().filter(|loss| loss.side == side).map(|loss| loss.tick);
            for next in (1..).zip(ticks).map(|(lost, tick)| place(tick, lost)) {
                painter.hline(corner.x..=next.x, corner.y, (2.0, theme::side_colour(side)));
                painter.vline(next.x, next.y..=corner.y, (2.0, theme::side_colour(side)));
                corner = next;
            }
            painter.hline(corner.x..=plot.right(), corner.y, (2.0, theme::side_colour(side)));
        }
    }

    /// Returns the loss under the pointer, and whether it was clicked.
    fn losses(&self, ui: &mut Ui) -> Option<(&Loss, bool)> {
        widgets::section(ui, "Click one to watch it");
        let (scenario, losses) = (self.replay.scenario(), self.replay.losses());
        let (setting, units) = (&scenario.setting, scenario.units());
        let mut pointed = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, LOSS_ROW, losses.len(), |ui, rows| {
            for loss in &losses[rows] {
                let platoon = loss.unit.map(|unit| &scenario.formations[units[unit].0].name);
                let platoon = platoon.map_or(String::new(), |name| format!(" of {name}"));
                let title = format!("{}{platoon}", setting.rules[loss.kind].name);
                let response = widgets::row(ui, LOSS_ROW, &title, false);
                let inside = response.rect.shrink2(vec2(4.0, 2.0));
                let (top, bottom) = inside.split_top_bottom_at_fraction(0.5);
                widgets::line(
                    ui,
                    top,
                    &words::clock(&setting.conditions, loss.tick),
                    theme::font(12.0),
                    theme::DIM,
                );
                let name = top.with_min_x(top.left() + 62.0);
                widgets::line(ui, name, &title, theme::font(13.0), theme::side_colour(loss.side));
                let cause = words::cause(&setting.rules, loss);
                pointed = pointed.or(response.hovered().then_some((loss, response.clicked())));
                if widgets::line(ui, bottom, &cause, theme::font(11.5), theme::DIM) {
                    response.on_hover_text(cause);
                }
            }
        });
        pointed
    }

    fn movements(&self, painter: &Painter, camera: &MapCamera, map: &ReportMap, pointed: Option<&Loss>) {
        let setting = &self.replay.scenario().setting;
        let mut labels = MapLabels::new(painter, camera, &setting.map);
        ui::effects::paint_obstacles(painter, camera, &setting.map, &map.marks);
        for track in &map.tracks {
            let (line, ink) =
                (marches::on_screen(camera, &track.points), theme::side_ink(track.platoon.side()));
            if let Some(start) = line.first() {
                painter.circle_stroke(*start, 2.5, (1.3, ink));
            }
            painter.line(line, Stroke::new(1.7, ink.gamma_multiply(0.7)));
        }
        for loss in self.replay.losses() {
            let at = camera.to_screen(loss.at);
            for (width, colour) in [(3.6, egui::Color32::WHITE), (1.8, theme::side_ink(loss.side))] {
                for arm in [vec2(3.5, 3.5), vec2(3.5, -3.5)] {
                    painter.line_segment([at - arm, at + arm], (width, colour));
                }
            }
        }
        objectives::paint(
            painter,
            camera,
            setting,
            Viewer::Observer,
            &map.holders,
            &map.contested,
            &mut labels,
        );
        labels.finish(camera, &setting.map);
        pointed.into_iter().for_each(|loss| loss_marks::paint(painter, camera, &setting.rules, loss, None));
    }
}

/// A lesson that was not won is offered again, and one that was leads to the next.
fn way_on(replay: &Replay, viewer: Viewer) -> Option<(&'static str, &'static str)> {
    let mut lessons = scenario::list().into_iter().take(scenario::LESSONS);
    let lesson = lessons.position(|it| it.name == replay.scenario().setting.name);
    let lesson = lesson.filter(|_| viewer == Viewer::Side(SideId::First))?;
    match replay.outcome().and_then(|outcome| outcome.winner) {
        Some(SideId::First) if lesson + 1 < scenario::LESSONS => {
            Some(("Next lesson", scenario::SHIPPED[lesson + 1].name))
        }
        Some(SideId::First) => None,
        _ => Some(("Try again", scenario::SHIPPED[lesson].name)),
    }
}
