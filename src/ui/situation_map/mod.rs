//! The situation map: one viewer's knowledge drawn over the ground, with the read-only panels beside it.
//!
//! A battle and a replay share it. It is given [`SideView`]s and nothing else, so it cannot show what the viewer
//! does not know.

pub mod assignments;
mod contact_counters;
mod counters;
pub mod details;
pub mod drawings;
pub mod exposure;
pub mod fire_orders;
pub mod fire_plan;
pub mod force_summary;
mod forces;
pub mod game_speed;
pub mod labels;
pub mod level_of_detail;
mod located;
mod log;
mod map_area;
pub mod marches;
pub mod minimap;
pub mod objectives;
mod order_of_battle;
pub mod overlay_images;
mod overlays;
mod picking;
pub mod plan_graphics;
mod ranges;
mod reports;
pub mod rounds_left;
pub mod selection;
pub mod sight_line;
pub mod suspicions;
pub mod top_bar;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bevy_egui::egui::{self, Painter, Rect, Response, Stroke, StrokeKind, Ui};
use model::plan::OperationStatus;
use model::{Contact, Echelon, Event, FormationId, MarchView, Party, SideView, Status, Tick, UnitView};
use nav::{Mobility, Mover};
use terrain::{Bearing, Class, Metres, Point};

use self::assignments::Assignment;
pub use self::counters::CLOSE;
use self::counters::Counter;
use self::force_summary::ForceSummary;
use self::labels::MapLabels;
pub use self::log::{BattleLog, log_panel};
pub use self::map_area::{frame, frame_forces, open_map, paint_zones};
use self::minimap::Minimap;
use self::order_of_battle::OrderOfBattle;
pub use self::overlay_images::LegQuery;
use self::overlay_images::OverlayQuery;
pub use self::overlays::Overlay;
use self::overlays::Overlays;
use self::selection::{Selection, members};
use crate::effects::Effects;
use crate::keys::{Action, KeyBindings};
use crate::map_view::MapCamera;
use crate::theme;

/// Points a cell, at which the platoons in trouble can be told apart.
const TROUBLE_ZOOM: f32 = 3.5;
const LEFT_WIDTH: f32 = 244.0;
pub const RIGHT_WIDTH: f32 = 292.0;

pub struct SituationMap {
    pub view: Arc<SideView>,
    earlier: Arc<SideView>,
    /// The moment shown, in battle seconds: between the ticks of `earlier` and `view`.
    pub clock: f32,
    pub selection: Selection,
    pub log: BattleLog,
    /// Events that have yet to be sounded.
    pub events_to_sound: Vec<Event>,
    /// As they were last painted.
    pub counters: Vec<Counter>,
    /// What lay over the map in the last frame. No name is written there.
    pub covered: Vec<Rect>,
    /// One for each of the view's formations.
    groups: Vec<Group>,
    pub operations: Vec<OperationStatus>,
    /// The smallest formations that have symbols of their own at this zoom.
    pub level: Echelon,
    /// Whether every route is drawn, with its time.
    pub shows_all_routes: bool,
    /// Something else is written beside the pointer in this frame.
    pub is_pointer_taken: bool,
    effects: Effects,
    overlays: Overlays,
    minimap: Minimap,
    order_of_battle: OrderOfBattle,
    /// Where the sight line starts, while it is shown.
    sight_line: Option<Point>,
    /// Where the pointer last was on the map.
    pointer: Point,
    box_start: Option<Point>,
}

/// A formation's units, and what has been made of them since the last view.
#[derive(Clone, Default)]
struct Group {
    /// Where its platoons are in the view's units.
    platoons: Vec<Range<usize>>,
    summary: OnceLock<ForceSummary>,
    assignment: OnceLock<Assignment>,
}

/// Where something is drawn between two ticks.
#[derive(Clone, Copy)]
pub struct Pose {
    pub at: Point,
    pub heading: Bearing,
    pub turret: Bearing,
}

impl SituationMap {
    pub fn new(view: Arc<SideView>) -> SituationMap {
        let mut situation_map = SituationMap {
            earlier: view.clone(),
            clock: view.tick.0 as f32,
            view,
            selection: Selection::default(),
            log: BattleLog::default(),
            events_to_sound: Vec::new(),
            counters: Vec::new(),
            covered: Vec::new(),
            groups: Vec::new(),
            operations: Vec::new(),
            level: Echelon::Platoon,
            shows_all_routes: false,
            is_pointer_taken: false,
            effects: Effects::default(),
            overlays: Overlays::default(),
            minimap: Minimap::default(),
            order_of_battle: OrderOfBattle::default(),
            sight_line: None,
            pointer: Point::ZERO,
            box_start: None,
        };
        situation_map.summarise();
        situation_map
    }

    /// Takes in a view. Call [`SituationMap::summarise`] after the last of a frame.
    pub fn follow(&mut self, view: Arc<SideView>) {
        if view.viewer != self.view.viewer || view.tick < self.view.tick {
            self.effects.clear();
            self.earlier = view.clone();
        } else if view.tick > self.view.tick {
            self.effects.absorb(view.tick, &view.events, &view.setting.rules);
            self.events_to_sound.extend_from_slice(&view.events);
            self.earlier = self.view.clone();
        }
        self.view = view;
        self.set_clock(self.clock);
    }

    /// Puts back the log and the craters of a battle that is joined part of the way through.
    pub fn recall(&mut self, events: &[(Tick, Event)]) {
        self.log = BattleLog::of(&self.view, events);
        self.effects.recall(events);
    }

    pub fn summarise(&mut self) {
        let view = &self.view;
        self.groups = vec![Default::default(); view.formations.len()];
        let mut first = 0;
        for platoon in view.units.chunk_by(|a, b| a.platoon == b.platoon) {
            for place in view.chain_of_command(platoon[0].platoon).filter_map(|id| view.place_of(id)) {
                self.groups[place].platoons.push(first..first + platoon.len());
            }
            first += platoon.len();
        }
        self.selection.0.retain(|who| !members(view, who).is_empty());
        self.counters.retain(|counter| counter.formation.is_none_or(|id| view.formation(id).is_some()));
    }

    /// Returns whether the picture has still to catch up with the view.
    pub fn set_clock(&mut self, seconds: f32) -> bool {
        self.clock = seconds.clamp(self.earlier.tick.0 as f32, self.view.tick.0 as f32);
        self.clock < self.view.tick.0 as f32
    }

    pub fn summary(&self, id: FormationId) -> &ForceSummary {
        let view = &self.view;
        // Only a damaged replay can hide a formation by listing it out of order.
        let Group { platoons, summary, .. } = &self.groups[view.place_of(id).unwrap_or_default()];
        summary.get_or_init(|| {
            ForceSummary::of(view, &Vec::from_iter(platoons.iter().flat_map(|it| &view.units[it.clone()])))
        })
    }

    #[inline(always)]
    fn between(&self, earlier: Option<Pose>, now: Pose) -> Pose {
        let span = self.view.tick.since(self.earlier.tick) as f32;
        let Some(earlier) = earlier.filter(|_| span > 0.0) else { return now };
        let share = (self.clock - self.earlier.tick.0 as f32) / span;
        let turn = |from: Bearing, to| from.turned(from.turn_to(to) * share);
        Pose {
            at: earlier.at.lerp(now.at, share),
            heading: turn(earlier.heading, now.heading),
            turret: turn(earlier.turret, now.turret),
        }
    }

    /// Inlined, since most callers want only the place.
    #[inline(always)]
    fn pose(&self, unit: &UnitView) -> Pose {
        let pose = |unit: &UnitView| Pose { at: unit.at, heading: unit.heading, turret: unit.turret };
        self.between(self.earlier.unit(unit.id).filter(|was| was.status.is_alive()).map(pose), pose(unit))
    }

    fn contact_pose(&self, contact: &Contact) -> Pose {
        let pose =
            |contact: &Contact| Pose { at: contact.at, heading: contact.heading, turret: contact.turret };
        let earlier = &self.earlier.contacts;
        let was = earlier.binary_search_by_key(&contact.id, |was| was.id).ok().map(|index| &earlier[index]);
        self.between(was.filter(|was| was.in_sight).map(pose), pose(contact))
    }

    /// The marches of the selection, unless there are too many to show in detail.
    pub fn selected_marches(&self) -> Vec<&MarchView> {
        if !(1..=marches::MOST_IN_DETAIL).contains(&self.selection.0.len()) {
            return Vec::new();
        }
        let view = &self.view;
        let selected = |march: &&MarchView| {
            members(view, &march.who).iter().any(|unit| self.selection.covers(view, unit))
        };
        let marches = Vec::from_iter(view.marches.iter().filter(selected));
        // A subordinate's routes have many waypoints, which are not the player's business.
        let is_given =
            |march: &&MarchView| view.formation(march.formation).is_none_or(|it| it.mission.is_none());
        let is_few =
            marches.len() == 1 || marches.len() <= marches::MOST_IN_DETAIL && marches.iter().all(is_given);
        if is_few { marches } else { Vec::new() }
    }

    /// What the keys for looking and selecting do.
    pub fn act(&mut self, action: Action, camera: &mut MapCamera) {
        match action {
            Action::Overlay(overlay) => self.overlays.toggle(overlay),
            Action::SightLine => {
                let start = self.selection.centre(&self.view).unwrap_or(self.pointer);
                self.sight_line = self.sight_line.xor(Some(start));
            }
            Action::AllRoutes => self.shows_all_routes ^= true,
            Action::LatestTrouble => {
                if let Some((formation, place)) = self.log.latest_trouble(self.view.tick) {
                    camera.centre = place;
                    camera.pixels_per_cell = camera.pixels_per_cell.max(TROUBLE_ZOOM);
                    self.selection.0 = Vec::from_iter(formation.map(model::Recipient::Formation));
                }
            }
            Action::SelectAll => self.selection = Selection::all(&self.view),
            Action::WholeMap => camera.fit(&self.view.setting.map),
            Action::Centre => camera.centre = self.selection.centre(&self.view).unwrap_or(camera.centre),
            Action::NextPlatoon | Action::PreviousPlatoon => {
                self.selection.step(&self.view, action == Action::NextPlatoon);
                self.act(Action::Centre, camera);
            }
            _ => {}
        }
    }

    /// Puts away the sight line, or else the selection. Returns whether there was either.
    pub fn dismiss(&mut self) -> bool {
        self.sight_line.take().is_some() || !std::mem::take(&mut self.selection.0).is_empty()
    }

    /// The order of battle over the overlay buttons. `top` adds to it, above the formations.
    pub fn left_panel(
        &mut self,
        ui: &mut Ui,
        camera: &mut MapCamera,
        keys: &KeyBindings,
        top: impl FnOnce(&mut Ui),
    ) {
        egui::Panel::left("roster").exact_size(LEFT_WIDTH).resizable(false).frame(theme::panel()).show(
            ui,
            |ui| {
                theme::foot("overlays", 109.0).show(ui, |ui| {
                    if let Some(action) =
                        overlays::buttons(ui, self.overlays.shown, self.sight_line.is_some(), keys)
                    {
                        self.act(action, camera);
                    }
                });
                top(ui);
                order_of_battle::show(ui, self, camera);
            },
        );
    }

    /// Whether the ground is drawn too dark for dark lettering.
    fn is_night(&self) -> bool {
        self.view.setting.conditions.daylight(self.view.tick) < 0.25
    }

    /// The rest of the window: the map, with all that lies on the ground and the fighting.
    /// Returns the map's response and painter, and its labels so far.
    pub fn show_ground(
        &mut self,
        ui: &mut Ui,
        camera: &mut MapCamera,
        leg: Option<&LegQuery>,
    ) -> (Response, Painter, MapLabels) {
        let (response, painter) = open_map(ui, camera, &self.view.setting.map);
        if let Some(pointer) = response.hover_pos() {
            self.pointer = self.view.setting.map.clamp(camera.to_map(pointer));
        }
        let query = self.overlay_query(leg);
        self.overlays.paint(&painter, camera, &self.view, query.clone());
        self.effects.paint_ground(&painter, camera, &self.view, self.clock);
        self.level = level_of_detail::choose(self, camera);
        self.counters = counters::lay_out(self, camera);
        let mut labels = MapLabels::new(&painter, camera, &self.view.setting.map);
        labels.is_night = self.is_night();
        self.counters.iter().for_each(|counter| labels.keep_clear(counter.extent()));
        self.covered.drain(..).for_each(|area| labels.keep_clear(area));
        let view = &self.view;
        // Every mark has its place before any name is written.
        let mut marks = located::paint(&painter, camera, self, &mut labels);
        marks.extend(suspicions::paint(&painter, camera, view, &mut labels));
        objectives::paint(
            &painter,
            camera,
            &view.setting,
            view.viewer,
            &view.holders,
            &view.contested,
            &mut labels,
        );
        forces::name_counters(&mut self.counters, &mut labels, self.level > Echelon::Platoon);
        fire_orders::paint(&painter, camera, self, &mut labels);
        fire_plan::paint(&painter, camera, view, &mut labels);
        drawings::paint(&painter, camera, view.drawings.iter(), &mut labels);
        ranges::paint(&painter, camera, self, &mut labels);
        marks.into_iter().for_each(|mark| labels.write_last(mark));
        forces::paint_units(&painter, camera, self);
        self.effects.paint(&painter, camera, &self.view, self.clock);
        if let Some(query) = query {
            overlays::paint_legend(
                &ui.ctx().layer_painter(theme::over_map()),
                response.rect,
                &view.setting.rules,
                &query,
            );
        }
        (response, painter, labels)
    }

    /// The symbols, over whatever was painted since [`SituationMap::show_ground`].
    pub fn show_forces(
        &mut self,
        response: &Response,
        painter: &Painter,
        camera: &MapCamera,
        mut labels: MapLabels,
    ) {
        forces::paint_trouble(painter, camera, self);
        forces::paint_counters(painter, self);
        forces::name_counters(&mut self.counters, &mut labels, self.level == Echelon::Platoon);
        labels.finish(camera, &self.view.setting.map);
        if let Some(start) = self.sight_line {
            sight_line::paint(
                painter,
                camera,
                &self.view.setting,
                start.cell(),
                self.eye(),
                self.pointer.cell(),
            );
        }
        if let (Some(start), Some(end)) = (self.box_start, response.interact_pointer_pos()) {
            let (area, edge) =
                (Rect::from_two_pos(camera.to_screen(start), end), Stroke::new(1.5, theme::ACCENT));
            painter.rect(area, 0, theme::ACCENT.gamma_multiply(0.15), edge, StrokeKind::Inside);
        } else if let Some(counter) = response
            .hover_pos()
            .and_then(|pointer| self.counter_at(pointer))
            .filter(|_| !self.is_pointer_taken)
        {
            response.clone().on_hover_ui_at_pointer(|ui| forces::describe(ui, self, counter));
        }
    }

    /// How those of `units` that are on the map get about.
    pub fn movers(&self, units: &[&UnitView]) -> Vec<Mover> {
        let mut movers = Vec::new();
        for unit in units.iter().filter(|unit| unit.status == Status::Active && !unit.immobilised) {
            let mover = self.view.setting.rules[unit.kind].mover();
            if !movers.contains(&mover) {
                movers.push(mover);
            }
        }
        movers
    }

    /// The height from which the selection looks; without one, a tank commander's.
    fn eye(&self) -> Metres {
        let units = self.selection.units(&self.view);
        let first = units.iter().find(|unit| unit.status == Status::Active);
        first.map_or(overlay_images::TARGET, |unit| self.view.setting.rules[unit.kind].height)
    }

    fn overlay_query(&self, leg: Option<&LegQuery>) -> Option<OverlayQuery> {
        let mobility = || match &self.movers(&self.selection.units(&self.view))[..] {
            [] => Mobility { class: Class::Tracked, swims: false },
            movers => Mobility::of_group(movers),
        };
        Some(match self.overlays.shown? {
            Overlay::Sight => OverlayQuery::Sight { from: self.pointer.cell(), eye: self.eye() },
            Overlay::Going => OverlayQuery::Going(mobility()),
            Overlay::Cover => OverlayQuery::Cover,
            Overlay::Threat => {
                let whole_force =
                    || Party::new(&self.view.setting.rules, self.view.units.iter().map(|unit| unit.kind));
                OverlayQuery::Threat(
                    exposure::party(&self.view, &self.selection.units(&self.view)).or_else(whole_force)?.lead,
                )
            }
            Overlay::Height => OverlayQuery::Height,
            Overlay::Obstacles => OverlayQuery::Obstacles(mobility()),
            Overlay::Radio => OverlayQuery::Radio,
            Overlay::Search => OverlayQuery::Search(leg?.clone()),
        })
    }
}
