//! Soft-edged puffs and streaks, gathered into one mesh.

use std::f32::consts::TAU;

use bevy_egui::egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2};

use crate::gui::mapview::MapCamera;

pub struct Haze {
    mesh: Mesh,
    /// Whatever misses this is left out.
    viewport: Rect,
}

impl Haze {
    pub fn new(camera: &MapCamera) -> Haze {
        Haze { mesh: Mesh::default(), viewport: camera.viewport }
    }

    /// A disc that is thickest in the middle and fades to nothing at `radius`.
    pub fn puff(&mut self, at: Pos2, radius: f32, colour: Color32, opacity: f32) {
        if opacity < 0.01 || radius < 0.7 || !self.viewport.expand(radius).contains(at) {
            return;
        }
        let (colour, centre) = (colour.gamma_multiply(opacity.min(1.0)), self.mesh.vertices.len() as u32);
        let sides = (6.0 + radius * 0.4).min(24.0) as u32;
        self.mesh.colored_vertex(at, colour);
        for side in 0..sides {
            let out = Vec2::angled(side as f32 * TAU / sides as f32) * radius;
            self.mesh.colored_vertex(at + out * 0.5, colour.gamma_multiply(0.68));
            self.mesh.colored_vertex(at + out, Color32::TRANSPARENT);
            let (inner, next) = (centre + 1 + side * 2, centre + 1 + (side + 1) % sides * 2);
            self.mesh.indices.extend([
                centre,
                inner,
                next,
                inner,
                inner + 1,
                next + 1,
                inner,
                next + 1,
                next,
            ]);
        }
    }

    /// Light that adds to what is under it.
    pub fn glow(&mut self, at: Pos2, radius: f32, colour: Color32, strength: f32) {
        self.puff(at, radius, colour.additive(), strength);
    }

    /// A line with soft sides, whose width and opacity change from one end to the other.
    pub fn streak(&mut self, ends: [Pos2; 2], widths: [f32; 2], colour: Color32, opacities: [f32; 2]) {
        if !self.viewport.intersects(Rect::from_two_pos(ends[0], ends[1])) {
            return;
        }
        let (across, first) = ((ends[1] - ends[0]).normalized().rot90(), self.mesh.vertices.len() as u32);
        for end in 0..2 {
            let colour = colour.gamma_multiply(opacities[end].clamp(0.0, 1.0));
            let (core, rim) = (widths[end] * 0.25, widths[end] * 0.75 + 0.5);
            for (out, colour) in
                [(-rim, Color32::TRANSPARENT), (-core, colour), (core, colour), (rim, Color32::TRANSPARENT)]
            {
                self.mesh.colored_vertex(ends[end] + across * out, colour);
            }
        }
        self.mesh.indices.extend((first..first + 3).flat_map(|at| [at, at + 1, at + 5, at, at + 5, at + 4]));
    }

    pub fn paint(self, painter: &Painter) {
        if !self.mesh.is_empty() {
            painter.add(self.mesh);
        }
    }
}
