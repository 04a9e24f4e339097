//! Small drawings that appear many times a frame. Each is turned into triangles once, and then copied.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;

use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::epaint::Tessellator;
use bevy_egui::egui::{Id, Mesh, Painter, Pos2, Shape};

/// Zooming asks for ever new sizes, so the stamps are thrown away when there are this many.
const MOST_KEPT: usize = 1000;

thread_local! {
    static STAMPS: RefCell<HashMap<Id, Mesh>> = RefCell::default();
}

/// `draw` gives shapes round the origin, with no text, and must give the same for the same `key`.
pub fn stamp(
    painter: &Painter,
    key: impl Hash + std::fmt::Debug,
    at: Pos2,
    draw: impl FnOnce() -> Vec<Shape>,
) {
    let density = painter.pixels_per_point();
    let cut = || {
        let options = painter.ctx().tessellation_options(|options| *options);
        let (mut tessellator, mut mesh) =
            (Tessellator::new(density, options, [1, 1], Vec::new()), Mesh::default());
        draw().into_iter().for_each(|shape| tessellator.tessellate_shape(shape, &mut mesh));
        mesh
    };
    let mut mesh = STAMPS.with_borrow_mut(|stamps| {
        if stamps.len() >= MOST_KEPT {
            stamps.clear();
        }
        stamps.entry(Id::new((key, density.to_bits()))).or_insert_with(cut).clone()
    });
    mesh.translate(at.round_to_pixels(density).to_vec2());
    painter.add(mesh);
}
