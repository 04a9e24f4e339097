//! The battle log: a line for each event that the viewer knows of, or for several that are alike.

use std::mem::{Discriminant, discriminant};

use bevy_egui::egui::{self, Align2, Color32, Margin, Ui};
use model::plan::Progress;
use model::{Event, FormationId, SideView, Tick, Viewer};
use terrain::Point;

use super::reports;
use crate::words::Named;
use crate::{named, theme, widgets, words};

const LINE_HEIGHT: f32 = 19.0;
/// Events that are alike share a line if they come within so many seconds of its first.
const SAME_REPORT: u32 = 30;
/// The same words again within this many seconds are no news, unless they tell of a loss.
const ECHO: u32 = 10;
/// In a force of more formations than this, a company's platoons share their lines.
const LARGE_FORCE: usize = 24;
/// Seconds for which a trouble stays framed on the map.
const FRESH_TROUBLE: u32 = 90;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Topic {
    #[default]
    All,
    Trouble,
    Losses,
    Contacts,
    Fires,
    Orders,
}

named!(Topic { All => "All", Trouble => "Trouble", Losses => "Losses", Contacts => "Contacts", Fires => "Fires", Orders => "Orders" });

/// What an event is about, and the formation of the viewer's that it concerns.
fn sort(view: &SideView, event: &Event) -> (Topic, Option<FormationId>) {
    let platoon = |unit| view.unit(unit).map(|unit| unit.platoon);
    match *event {
        Event::Ambushed { formation, .. }
        | Event::Broke { formation, .. }
        | Event::NoRoute { formation, .. }
        | Event::Reported { formation, progress: Progress::InTrouble | Progress::GivenUp, .. } => {
            (Topic::Trouble, Some(formation))
        }
        Event::OrderFailed { formation, .. } => (Topic::Trouble, formation),
        Event::Wavering { .. } | Event::DemolitionFailed { .. } => (Topic::Trouble, None),
        Event::ObjectiveTaken { side, .. } if !view.viewer.commands(side) => (Topic::Trouble, None),
        Event::Destroyed(ref loss) => (Topic::Losses, loss.unit.or(loss.killer).and_then(platoon)),
        Event::Damaged { unit, .. } | Event::Routed { unit, .. } | Event::Rallied { unit, .. } => {
            (Topic::Losses, platoon(unit))
        }
        Event::Sighted { by, .. } | Event::ObstacleFound { by, .. } => (Topic::Contacts, Some(by)),
        Event::GunsLocated { .. } => (Topic::Contacts, None),
        Event::Firing { .. }
        | Event::Lifted { .. }
        | Event::AirStrike { .. }
        | Event::BatteryShelled { .. } => (Topic::Fires, None),
        Event::Arrived { formation, .. }
        | Event::Rerouted { formation, .. }
        | Event::Reacted { formation, .. }
        | Event::Withdrawing { formation, .. }
        | Event::Reinforced { formation, .. }
        | Event::LowAmmunition { formation, .. } => (Topic::Orders, Some(formation)),
        _ => (Topic::Orders, None),
    }
}

#[derive(Clone, Debug)]
struct LogLine {
    tick: Tick,
    topic: Topic,
    /// The first is shown. For a sighting there is only one, which sums up what was `seen`.
    texts: Vec<String>,
    seen: Vec<String>,
    colour: Color32,
    place: Option<Point>,
    formation: Option<FormationId>,
    /// Lines that have the same are alike.
    kind: Option<(Discriminant<Event>, Color32, Option<FormationId>)>,
}

impl LogLine {
    /// A loss of one's own counts once it is not the only one.
    fn is_trouble(&self) -> bool {
        self.topic == Topic::Trouble
            || self.topic == Topic::Losses && self.colour == theme::BAD && self.texts.len() > 1
    }
}

#[derive(Clone, Debug, Default)]
pub struct BattleLog {
    /// In order of time.
    lines: Vec<LogLine>,
    filter: Topic,
}

/// The strip under the map.
pub fn log_panel(is_tall: bool) -> egui::Panel {
    let (frame, lines) =
        (theme::panel().inner_margin(Margin::symmetric(8, 4)), if is_tall { 7.0 } else { 4.0 });
    let panel = egui::Panel::bottom(egui::Id::new(("log", is_tall))).default_size(LINE_HEIGHT * lines + 40.0);
    panel.size_range(34.0..=400.0).resizable(true).frame(frame)
}

impl BattleLog {
    pub fn of(view: &SideView, events: &[(Tick, Event)]) -> BattleLog {
        let mut log = BattleLog::default();
        events.iter().for_each(|(tick, event)| log.note(view, *tick, event));
        log
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// `view` gives the names, and may be of any tick.
    pub fn note(&mut self, view: &SideView, tick: Tick, event: &Event) {
        let sighting = match *event {
            // The observer would be flooded, and sees the enemy anyway.
            Event::Sighted { at, identity, .. } if view.viewer != Viewer::Observer => Some((at, identity)),
            _ => None,
        };
        let described = sighting.map(|(at, _)| (String::new(), theme::TEXT, Some(at)));
        let Some((text, colour, place)) = described.or_else(|| reports::describe(view, event)) else {
            return;
        };
        let ((topic, formation), is_large) = (sort(view, event), view.formations.len() > LARGE_FORCE);
        let company = |id| view.formation(id)?.parent.filter(|_| is_large && topic != Topic::Trouble);
        let reporter = formation.map(|id| company(id).unwrap_or(id));
        let is_routine = matches!(event, Event::Firing { .. } | Event::GunsLocated { .. });
        let merges = sighting.is_some()
            || topic == Topic::Losses && (is_large || colour == theme::BAD)
            || is_large && (reporter.is_some() || is_routine);
        let kind = merges.then(|| (discriminant(event), colour, reporter));

        let since = self.lines.partition_point(|line| tick.since(line.tick) > SAME_REPORT);
        let is_echo = |line: &LogLine| {
            tick.since(line.tick) <= ECHO && topic != Topic::Losses && line.texts.contains(&text)
        };
        if self.lines[since..].iter().any(is_echo) {
            return;
        }
        let alike = self.lines[since..].iter().position(|line| kind.is_some() && line.kind == kind);
        if alike.is_none() {
            self.lines.push(LogLine {
                tick,
                topic,
                texts: Vec::new(),
                seen: Vec::new(),
                colour,
                place,
                formation,
                kind,
            });
        }
        let place = alike.map_or(self.lines.len() - 1, |place| since + place);
        let line = &mut self.lines[place];
        let Some(((at, identity), by)) = sighting.zip(reporter) else { return line.texts.push(text) };
        line.seen.push(words::identity(&view.setting.rules, identity).into());
        let seen = words::counted(line.seen.iter().map(String::as_str));
        line.texts = vec![format!(
            "{} sighted {seen} {}",
            reports::name(view, by),
            words::whereabouts(&view.setting, at)
        )];
    }

    /// Newest first.
    fn until(&self, now: Tick) -> impl Iterator<Item = &LogLine> {
        self.lines[..self.lines.partition_point(|line| line.tick <= now)].iter().rev()
    }

    /// Whose it is, and where.
    pub fn latest_trouble(&self, now: Tick) -> Option<(Option<FormationId>, Point)> {
        self.until(now).filter(|line| line.is_trouble()).find_map(|line| Some((line.formation, line.place?)))
    }

    pub fn recent_troubles(&self, now: Tick) -> impl Iterator<Item = Point> {
        let recent = self.until(now).take_while(move |line| now.since(line.tick) <= FRESH_TROUBLE);
        recent.filter(|line| line.is_trouble()).filter_map(|line| line.place)
    }

    /// A row of buttons.
    pub fn filters(&mut self, ui: &mut Ui) {
        for topic in [Topic::All, Topic::Trouble, Topic::Losses, Topic::Contacts, Topic::Fires] {
            if widgets::chip(ui, topic.name(), topic == self.filter).clicked() {
                self.filter = topic;
            }
        }
    }

    /// The lines up to the view's tick, newest first. Returns the place of the one that was clicked.
    pub fn show(&self, ui: &mut Ui, view: &SideView) -> Option<Point> {
        let is_wanted = |line: &&LogLine| match self.filter {
            Topic::All => true,
            Topic::Trouble => line.is_trouble(),
            topic => line.topic == topic,
        };
        let (lines, mut clicked) = (Vec::from_iter(self.until(view.tick).filter(is_wanted)), None);
        if lines.is_empty() {
            ui.label(theme::dim("Reports will appear here. Click one to go to its place."));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, rows| {
            for line in &lines[rows] {
                let response = widgets::row(ui, LINE_HEIGHT, &line.texts[0], false);
                let mut inside = response.rect.shrink2(egui::vec2(6.0, 0.0));
                let time = words::clock(&view.setting.conditions, line.tick);
                ui.painter().text(
                    inside.left_center(),
                    Align2::LEFT_CENTER,
                    time,
                    theme::font(12.0),
                    theme::DIM,
                );
                if line.texts.len() > 1 {
                    let more = format!("+{} more", line.texts.len() - 1);
                    let more = ui.painter().text(
                        inside.right_center(),
                        Align2::RIGHT_CENTER,
                        more,
                        theme::bold(11.5),
                        line.colour,
                    );
                    inside.max.x = more.left() - 6.0;
                }
                let rest = inside.with_min_x(inside.left() + 60.0);
                let cut = widgets::line(ui, rest, &line.texts[0], theme::font(12.5), line.colour);
                clicked = clicked.or(line.place.filter(|_| response.clicked()));
                if cut || line.texts.len() > 1 {
                    response.on_hover_ui(|ui| line.texts.iter().take(12).for_each(|text| _ = ui.label(text)));
                }
            }
        });
        clicked
    }
}
