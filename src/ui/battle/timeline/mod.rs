//! The timeline: every move and fire mission as a bar against the clock. A bar can be dragged, and a minute pointed at.

mod bars;
pub mod forecast;

use bevy_egui::egui::{
    self, Align2, Color32, CursorIcon, Rangef, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2,
    remap, vec2,
};
use model::{Recipient, Tick};

use self::bars::{Row, Subject};
pub use self::bars::{as_planned, rows, span};
use super::order_input::OrderInput;
use crate::situation_map::SituationMap;
use crate::{theme, widgets, words};

const ROW_HEIGHT: f32 = 18.0;
const NAME_WIDTH: f32 = 122.0;
/// The least and the most of the battle that is shown, in seconds.
const SHOWN: [u32; 2] = [900, 3600];
/// A bar that is dragged starts on a multiple of so many seconds.
const SNAP: u32 = 30;
const FIRE: Color32 = Color32::from_rgb(176, 72, 40);
const MARCH: Color32 = Color32::from_rgb(60, 122, 110);

#[derive(Default)]
pub struct Timeline {
    /// The time under the pointer, which the map shows.
    pub pointed: Option<Tick>,
    /// The seconds that are shown. They stay while the pointer is there, so that a bar stays where it was dropped.
    shown: Option<u32>,
}

/// Where times are, across the panel.
#[derive(Clone, Copy)]
struct Scale {
    across: Rangef,
    from: Tick,
    seconds: u32,
}

impl Scale {
    fn x(self, time: Tick) -> f32 {
        remap(time.since(self.from).min(self.seconds) as f32, 0.0..=self.seconds as f32, self.across)
    }

    fn time(self, x: f32) -> Tick {
        self.from + remap(self.across.clamp(x), self.across, 0.0..=self.seconds as f32) as u32
    }
}

impl Timeline {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        situation_map: &mut SituationMap,
        order_input: &mut OrderInput,
        rows: &[Row],
    ) {
        let (view, area) = (situation_map.view.clone(), ui.available_rect_before_wrap());
        let (end, conditions) = (view.setting.end(), &view.setting.conditions);
        let last = rows
            .iter()
            .map(|row| if row.span.end < end { row.span.end } else { row.span.start })
            .max()
            .unwrap_or_default();
        let seconds = (last.since(view.tick) + 600).next_multiple_of(600).clamp(SHOWN[0], SHOWN[1]);
        self.shown.take_if(|_| !ui.rect_contains_pointer(area));
        let seconds = end.since(view.tick).max(60).min(*self.shown.get_or_insert(seconds));
        let scale = Scale {
            across: Rangef::new(area.left() + NAME_WIDTH, area.right() - 14.0),
            from: view.tick,
            seconds,
        };

        ui.spacing_mut().item_spacing.y = 0.0;
        let (_, ruler) = ui.allocate_space(vec2(area.width(), 15.0));
        let every = [60, 120, 300, 600]
            .into_iter()
            .find(|step| scale.x(view.tick + *step) - scale.across.min > 48.0)
            .unwrap_or(900);
        let first = (view.tick.0 + conditions.start).next_multiple_of(every) - conditions.start;
        self.pointed = ui
            .ctx()
            .pointer_hover_pos()
            .filter(|at| ui.rect_contains_pointer(area) && scale.across.contains(at.x))
            .map(|at| scale.time(at.x));
        for time in (first..=view.tick.0 + seconds).step_by(every as usize).map(Tick) {
            ui.painter().vline(
                scale.x(time),
                ruler.bottom()..=area.bottom(),
                Stroke::new(1.0, theme::RAISED),
            );
            if self.pointed.is_none_or(|pointed| (scale.x(pointed) - scale.x(time)).abs() > 36.0) {
                ui.painter().text(
                    pos2(scale.x(time), ruler.top()),
                    Align2::CENTER_TOP,
                    words::rough_clock(conditions, time),
                    theme::font(11.0),
                    theme::DIM,
                );
            }
        }
        if rows.is_empty() {
            ui.label(theme::dim("Moves, missions and fire will appear here. Drag a bar to change its time."));
        }
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
            ui,
            ROW_HEIGHT,
            rows.len(),
            |ui, shown| {
                for row in &rows[shown] {
                    if let Some(start) = show_row(ui, situation_map, row, scale, &mut self.pointed) {
                        row.move_to(&view, order_input, start);
                    }
                }
            },
        );
        if let Some(time) = self.pointed {
            ui.painter().vline(
                scale.x(time),
                ruler.bottom()..=area.bottom(),
                Stroke::new(1.0, theme::SELECTED),
            );
            ui.painter().text(
                pos2(scale.x(time), ruler.top()),
                Align2::CENTER_TOP,
                words::rough_clock(conditions, time),
                theme::bold(11.0),
                theme::SELECTED,
            );
        }
    }
}

/// Returns the new start of a bar that has been dragged and let go. Until then that time is `pointed` at.
fn show_row(
    ui: &mut Ui,
    situation_map: &mut SituationMap,
    row: &Row,
    scale: Scale,
    pointed: &mut Option<Tick>,
) -> Option<Tick> {
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    widgets::line(ui, area.with_max_x(scale.across.min - 4.0), &row.name, theme::font(12.0), theme::TEXT);
    let bar = |from: Tick, to: Tick| {
        Rect::from_x_y_ranges(
            scale.x(from)..=scale.x(to).max(scale.x(from) + 6.0),
            area.shrink(1.5).y_range(),
        )
    };
    let (colour, who) = match &row.subject {
        Subject::Mission { formation, .. } => (theme::ACCENT, Some(Recipient::Formation(*formation))),
        Subject::March(who) => (MARCH, Some(who.clone())),
        Subject::Fire(_) => (FIRE, None),
    };
    let id = ui.id().with((&row.name, row.text.split(" · ").next()));
    let response = ui.interact(
        bar(row.leads_from.unwrap_or(row.span.start), row.span.end).expand2(vec2(3.0, 0.0)),
        id,
        Sense::CLICK | Sense::DRAG,
    );
    response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{}: {}", row.name, row.text)));
    if response.clicked() {
        who.into_iter().for_each(|who| situation_map.selection.pick(&situation_map.view, who, false));
    }
    let is_held = row.can_move && (response.dragged() || response.drag_stopped());
    if response.drag_started() {
        let origin = ui.input(|input| input.pointer.press_origin()).map_or(0.0, |at| at.x);
        ui.data_mut(|data| data.insert_temp(id, origin - scale.x(row.span.start)));
    }
    let moved = response.interact_pointer_pos().filter(|_| is_held).map(|at| {
        let time = scale.time(at.x - ui.data(|data| data.get_temp(id).unwrap_or(0.0)));
        Tick((time.0 + SNAP / 2) / SNAP * SNAP).max(scale.from)
    });
    *pointed = moved.or(*pointed);
    if row.can_move && response.hovered() {
        ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
    }

    let start = moved.unwrap_or(row.span.start);
    let main = bar(start, start + row.span.end.since(row.span.start));
    let whole = row.leads_from.map_or(main, |from| main.union(bar(from, start)));
    ui.painter().rect_filled(whole, 3, colour.lerp_to_gamma(theme::PANEL, 0.6));
    ui.painter().rect_filled(
        main,
        3,
        if row.signal.is_some() { colour.lerp_to_gamma(theme::PANEL, 0.4) } else { colour },
    );
    let is_h_hour = row.can_move && row.leads_from.is_some();
    if is_h_hour {
        let corners = [vec2(0.0, -7.0), vec2(5.0, 0.0), vec2(0.0, 7.0), vec2(-5.0, 0.0)]
            .map(|corner| main.left_center() + corner);
        ui.painter().add(Shape::convex_polygon(corners.into(), theme::SELECTED, Stroke::NONE));
    }
    let text = row.signal.map_or(row.text.clone(), |signal| format!("On signal {signal}: {}", row.text));
    // On whichever side of its start there is more room.
    let (before, after) = (
        Rangef::new(scale.across.min + 4.0, main.left() - 8.0),
        Rangef::new(main.left() + 8.0, area.right()),
    );
    let width = ui.painter().layout_no_wrap(text.clone(), theme::font(11.5), theme::TEXT).size().x;
    let room = if width > after.span() && before.span() > after.span() {
        Rangef::new((before.max - width - 1.0).max(before.min), before.max)
    } else {
        after
    };
    widgets::line(ui, Rect::from_x_y_ranges(room, area.y_range()), &text, theme::font(11.5), theme::TEXT);
    moved.filter(|start| response.drag_stopped() && *start != row.span.start)
}
