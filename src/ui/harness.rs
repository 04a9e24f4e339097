//! A test harness that runs a screen with no window. Real input goes in, and widgets are found by their labels.

use std::time::{Duration, Instant};

use bevy_egui::egui::epaint::Primitive;
use bevy_egui::egui::{
    self, Context, Event, LayerId, Modifiers, Painter, PointerButton, Pos2, Rect, Shape, Ui,
};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use terrain::Cell;

use crate::deferred_shapes::FrameShapes;
use crate::map_view::MapCamera;
use crate::mesh_cache::MeshCache;
use crate::theme;

pub struct HarnessState<S, R> {
    screen: Option<S>,
    pub camera: MapCamera,
    /// Stands in for whatever else the app would give the screen.
    pub resources: R,
}

pub struct ScreenHarness<S: 'static, R: 'static = ()>(pub Harness<'static, HarnessState<S, R>>);

impl<S, R: Default> ScreenHarness<S, R> {
    pub fn new(
        make: impl FnOnce(&Context) -> S + 'static,
        show: impl Fn(&mut S, &mut Ui, &mut MapCamera, &mut R) + 'static,
    ) -> Self {
        let mut make = Some(make);
        let frame = move |ui: &mut Ui, state: &mut HarnessState<S, R>| match &mut state.screen {
            Some(screen) => show(screen, ui, &mut state.camera, &mut state.resources),
            // New fonts are ready only in the next frame.
            None => {
                theme::install(ui.ctx());
                state.screen = make.take().map(|make| make(ui.ctx()));
            }
        };
        let state = HarnessState { screen: None, camera: MapCamera::default(), resources: R::default() };
        let mut harness = Harness::builder().with_size([1400.0, 1100.0]).build_ui_state(frame, state);
        harness.run_steps(3);
        ScreenHarness(harness)
    }

    pub fn screen(&self) -> &S {
        self.0.state().screen.as_ref().unwrap()
    }

    /// Runs frames until something holds.
    pub fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "gave up waiting for {what}: {:?}",
                self.texts()
            );
            std::thread::sleep(Duration::from_millis(2));
            self.0.step();
        }
    }

    /// Everything written on the screen.
    pub fn texts(&self) -> Vec<String> {
        let shapes = self.0.output().shapes.iter();
        shapes
            .filter_map(|clipped| {
                if let Shape::Text(text) = &clipped.shape { Some(text.galley.text().into()) } else { None }
            })
            .collect()
    }

    pub fn shows(&self, wanted: &str) -> bool {
        self.texts().iter().any(|text| text.contains(wanted))
    }

    pub fn wait_for(&mut self, wanted: &str) {
        self.until(wanted, |harness| harness.shows(wanted));
    }

    pub fn click(&mut self, label: &str) {
        self.until(label, |harness| harness.0.query_all_by_label(label).next().is_some());
        // A dialog takes some frames to find its size and place.
        self.0.run_steps(6);
        self.0.query_all_by_label(label).last().unwrap().click();
        self.0.run_steps(2);
    }

    pub fn scroll_to(&mut self, label: &str) {
        self.0.get_by_label(label).scroll_to_me();
        self.0.run_steps(6);
    }

    pub fn place(&self, [x, y]: [u16; 2]) -> Pos2 {
        self.0.state().camera.to_screen(Cell::new(x, y).centre())
    }

    /// Presses a button at the first place and lets it go at the last.
    pub fn stroke(&mut self, button: PointerButton, modifiers: Modifiers, places: &[Pos2]) {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.0.event_modifiers(Event::PointerMoved(places[0]), modifiers);
        self.0.event_modifiers(press(places[0], true), modifiers);
        for place in &places[1..] {
            self.0.event_modifiers(Event::PointerMoved(*place), modifiers);
        }
        self.0.event_modifiers(press(places[places.len() - 1], false), modifiers);
        self.0.run_steps(2);
    }
}

/// The box around all that is painted.
pub fn painted(paint: impl Fn(&Painter)) -> Rect {
    let context = Context::default();
    let mut output =
        context.run_ui(egui::RawInput::default(), |_| paint(&context.layer_painter(LayerId::background())));
    let triangles = FrameShapes::take(&context, &mut output).triangles(&mut MeshCache::default());
    triangles.iter().fold(Rect::NOTHING, |all, clipped| match &clipped.primitive {
        Primitive::Mesh(mesh) => all.union(mesh.calc_bounds()),
        Primitive::Callback(_) => panic!("it was left for later and never drawn"),
    })
}
