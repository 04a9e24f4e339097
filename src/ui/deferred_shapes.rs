//! Moves shape building and tessellation to the render thread. bevy_egui would do both on the main one.

use std::sync::Arc;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy::render::{ExtractSchedule, MainWorld, Render, RenderApp, RenderSystems};
use bevy::window::RequestRedraw;
use bevy_egui::egui::epaint::{ClippedShape, Tessellator};
use bevy_egui::egui::{ClippedPrimitive, Context, FullOutput, PaintCallback, Painter, Shape};
use bevy_egui::{EguiContext, EguiFullOutput, EguiPostUpdateSet, EguiRenderOutput};

use crate::mesh_cache::MeshCache;

struct DeferredShape(Box<dyn Fn(&mut MeshCache) -> Shape + Send + Sync>);

/// Keeps a place among the painter's shapes for one that the render thread works out. It can have no text.
pub fn defer(painter: &Painter, draw: impl Fn(&mut MeshCache) -> Shape + Send + Sync + 'static) {
    painter
        .add(PaintCallback { rect: painter.clip_rect(), callback: Arc::new(DeferredShape(Box::new(draw))) });
}

/// A frame's shapes, with all that is needed to draw them.
pub(crate) struct FrameShapes {
    shapes: Vec<ClippedShape>,
    tessellator: Tessellator,
    density: f32,
}

impl FrameShapes {
    pub fn take(context: &Context, output: &mut FullOutput) -> FrameShapes {
        let (density, options) = (output.pixels_per_point, context.tessellation_options(|options| *options));
        let font_image = context.fonts(|fonts| fonts.font_image_size());
        let tessellator = Tessellator::new(density, options, font_image, Vec::new());
        FrameShapes { shapes: std::mem::take(&mut output.shapes), tessellator, density }
    }

    pub fn triangles(mut self, mesh_cache: &mut MeshCache) -> Vec<ClippedPrimitive> {
        mesh_cache.prepare(self.density);
        for ClippedShape { shape, .. } in &mut self.shapes {
            if let Shape::Callback(place) = shape
                && let Some(DeferredShape(draw)) = place.callback.downcast_ref()
            {
                *shape = draw(mesh_cache);
            }
        }
        self.tessellator.tessellate_shapes(self.shapes)
    }
}

/// In the main world until the frame ends, and then in the render world.
#[derive(Resource, Default)]
pub struct PendingFrame(Option<FrameShapes>);

pub fn plugin(app: &mut App) {
    let take = take.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput);
    app.init_resource::<PendingFrame>().add_systems(PostUpdate, take);
    // Otherwise a letter's first use reaches the font's texture a frame late, and shows as a gap.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
    app.sub_app_mut(RenderApp)
        .init_resource::<PendingFrame>()
        .add_systems(ExtractSchedule, hand_over)
        .add_systems(Render, draw.in_set(RenderSystems::Queue));
}

pub fn take(
    mut waiting: ResMut<PendingFrame>,
    egui: Single<(&mut EguiContext, &mut EguiFullOutput)>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    let (mut context, mut output) = egui.into_inner();
    waiting.0 = output.0.as_mut().map(|output| FrameShapes::take(context.get_mut(), output));
    // bevy_egui asks for the next frame only when it has triangles of its own.
    if context.get_mut().has_requested_repaint() {
        redraws.write(RequestRedraw);
    }
}

fn hand_over(mut main: ResMut<MainWorld>, mut waiting: ResMut<PendingFrame>) {
    waiting.0 = main.resource_mut::<PendingFrame>().0.take();
}

fn draw(
    mut waiting: ResMut<PendingFrame>,
    mut output: Single<&mut EguiRenderOutput>,
    mut mesh_cache: Local<MeshCache>,
) {
    if let Some(sketch) = waiting.0.take() {
        output.paint_jobs = sketch.triangles(&mut mesh_cache);
    }
}
