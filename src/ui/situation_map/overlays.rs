//! The current overlay, its buttons and legend, and the background jobs that redraw it and the fog of war.

use std::sync::{Arc, Mutex};

use bevy_egui::egui::{
    Align2, Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions, Ui, vec2,
};
use model::{Rules, SideView, Viewer};
use terrain::Class;

use super::overlay_images::{self, OverlayQuery, Viewpoint, ViewshedCache};
use crate::background::BackgroundJob;
use crate::keys::{Action, KeyBindings};
use crate::map_view::MapCamera;
use crate::words::Named;
use crate::{named, theme, widgets};

/// Seconds of real time between new pictures of what changes with the battle.
const REFRESH: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Sight,
    Going,
    Cover,
    Threat,
    Height,
    Obstacles,
    Radio,
    Search,
}

named!(Overlay {
    Sight => "Sight": "What can be seen from under the pointer.",
    Going => "Going": "How fast the selection can cross the ground.",
    Cover => "Cover": "Ground that hides units and stops fire.",
    Threat => "Threat": "Where the selection would be seen and shot at, by the enemies that you know of or suspect.",
    Height => "Height": "High and low ground.",
    Obstacles => "Obstacles": "Known obstacles, and ground that is closed to the selection.",
    Radio => "Radio": "Where a radio reaches one of your headquarters. Elsewhere, orders take longer.",
    Search => "Search": "The cells that the search for the previewed route looked at.",
});

impl Overlay {
    const ALL: [Overlay; 8] = [
        Overlay::Sight,
        Overlay::Going,
        Overlay::Cover,
        Overlay::Threat,
        Overlay::Height,
        Overlay::Obstacles,
        Overlay::Radio,
        Overlay::Search,
    ];
}

#[derive(Default)]
pub struct Overlays {
    pub shown: Option<Overlay>,
    tint: BackgroundJob<(OverlayQuery, u32), TextureHandle>,
    fog: BackgroundJob<Vec<Viewpoint>, TextureHandle>,
    viewsheds: Arc<Mutex<ViewshedCache>>,
    /// The view that the pictures are made from, which lags by up to [`REFRESH`], and when it was taken.
    sampled: Option<(Arc<SideView>, f64)>,
    viewpoints: Vec<Viewpoint>,
    samples: u32,
}

impl Overlays {
    pub fn toggle(&mut self, overlay: Overlay) {
        self.shown = (self.shown != Some(overlay)).then_some(overlay);
        self.tint = BackgroundJob::default();
    }

    /// Paints the overlay on `subject`, or without one the fog of war.
    pub fn paint(
        &mut self,
        painter: &Painter,
        camera: &MapCamera,
        view: &Arc<SideView>,
        query: Option<OverlayQuery>,
    ) {
        let (context, view) = (painter.ctx().clone(), self.sample(painter.ctx(), view));
        let layer = if let Some(query) = query {
            let changes =
                !matches!(query, OverlayQuery::Cover | OverlayQuery::Height | OverlayQuery::Sight { .. });
            let question = (query, if changes { self.samples } else { 0 });
            self.tint.ask(painter.ctx(), &question, move |(query, _)| {
                upload(&context, overlay_images::overlay(&view, query))
            });
            self.tint.last().map(|(_, layer)| layer)
        } else if view.viewer != Viewer::Observer {
            let viewsheds = self.viewsheds.clone();
            self.fog.ask(painter.ctx(), &self.viewpoints, move |viewpoints| {
                upload(
                    &context,
                    overlay_images::fog(&view, viewpoints, &mut viewsheds.lock().expect("no fog job panics")),
                )
            });
            self.fog.last().map(|(_, layer)| layer)
        } else {
            None
        };
        if let Some(layer) = layer {
            overlay_images::paint(painter, camera, layer);
        }
    }

    fn sample(&mut self, context: &Context, view: &Arc<SideView>) -> Arc<SideView> {
        let now = context.input(|input| input.time);
        match &self.sampled {
            Some((kept, _)) if Arc::ptr_eq(kept, view) => {}
            Some((kept, since)) if kept.viewer == view.viewer && now - since < REFRESH => {
                return kept.clone();
            }
            _ => {
                self.sampled = Some((view.clone(), now));
                if view.viewer != Viewer::Observer {
                    self.viewpoints = overlay_images::viewpoints(view);
                }
                self.samples += 1;
            }
        }
        view.clone()
    }
}

fn upload(context: &Context, tint: ColorImage) -> TextureHandle {
    context.load_texture("tint", tint, TextureOptions::LINEAR)
}

/// The buttons for the overlays and the sight line. Returns what was clicked.
pub fn buttons(ui: &mut Ui, shown: Option<Overlay>, sight_line: bool, keys: &KeyBindings) -> Option<Action> {
    widgets::section(ui, "Overlays");
    let actions: Vec<Action> =
        Overlay::ALL.into_iter().map(Action::Overlay).chain([Action::SightLine]).collect();
    widgets::choices(ui, 3, &actions, |action| {
        let (name, meaning, on) = match action {
            Action::Overlay(overlay) => (overlay.name(), overlay.meaning(), shown == Some(overlay)),
            _ => (
                "Sight line",
                "The range and the lie of the ground from the selection to the pointer.",
                sight_line,
            ),
        };
        widgets::ChoiceButton::new(name, on).hint(keys.hint(action, meaning))
    })
}

/// What the colours of an overlay mean.
pub fn paint_legend(painter: &Painter, corner: Rect, rules: &Rules, query: &OverlayQuery) {
    let class = |class| match class {
        Class::Foot => "men on foot",
        Class::Wheeled => "wheels",
        Class::Tracked => "tracks",
        Class::Air => "helicopters",
    };
    let faint = |colour: Color32| vec![colour.gamma_multiply(0.1), colour];
    let (title, ends, stops): (String, _, Vec<Color32>) = match query {
        OverlayQuery::Sight { .. } => (
            "Seen from the pointer".into(),
            ["dead ground", "in sight"],
            vec![Color32::from_gray(70), Color32::from_rgb(240, 236, 180)],
        ),
        OverlayQuery::Going(mobility) => (
            format!("Going for {}", class(mobility.class)),
            ["closed", "fast"],
            [&[overlay_images::CLOSED.to_opaque()][..], &overlay_images::GOING].concat(),
        ),
        OverlayQuery::Radio => (
            "Radio to a headquarters".into(),
            ["out of contact", "in contact"],
            vec![Color32::from_gray(70), Color32::from_rgb(240, 236, 180)],
        ),
        OverlayQuery::Cover => ("Cover".into(), ["none", "good"], faint(overlay_images::COVER)),
        OverlayQuery::Threat(kind) => {
            (format!("Danger to {}", rules[*kind].name), ["seen", "deadly"], faint(overlay_images::THREAT))
        }
        OverlayQuery::Height => ("Height".into(), ["low", "high"], overlay_images::HEIGHT.into()),
        OverlayQuery::Obstacles(mobility) => (
            format!("Closed to {}", class(mobility.class)),
            ["by terrain", "by obstacles"],
            vec![overlay_images::CLOSED.to_opaque(), overlay_images::KNOWN_OBSTACLE],
        ),
        OverlayQuery::Search(leg) => (
            format!("{} route's search", leg.path.name()),
            ["first", "last"],
            overlay_images::SEARCHED.into(),
        ),
    };
    let card = Align2::LEFT_BOTTOM.anchor_size(corner.left_bottom() + vec2(10.0, -50.0), vec2(180.0, 62.0));
    painter.rect_filled(card, 6, theme::PANEL);
    let inside = card.shrink2(vec2(10.0, 7.0));
    painter.with_clip_rect(card.shrink(4.0)).text(
        inside.left_top(),
        Align2::LEFT_TOP,
        title,
        theme::bold(12.5),
        theme::TEXT,
    );
    for step in 0..32 {
        let block = Rect::from_min_size(inside.min + vec2(step as f32 * 5.0, 21.0), vec2(5.0, 9.0));
        painter.rect_filled(block, 0, overlay_images::ramp(&stops, step as f32 / 31.0));
    }
    painter.text(inside.left_bottom(), Align2::LEFT_BOTTOM, ends[0], theme::font(11.0), theme::DIM);
    painter.text(inside.right_bottom(), Align2::RIGHT_BOTTOM, ends[1], theme::font(11.0), theme::DIM);
}
