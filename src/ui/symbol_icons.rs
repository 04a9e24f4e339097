//! The APP-6 icon inside a symbol's frame, for each role.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy_egui::egui::{Pos2, Shape, Stroke, Vec2, vec2};
use model::Role;

/// The drawing inside a frame, in coordinates that run from -1 to 1.
pub struct Icon<'a> {
    pub shapes: &'a mut Vec<Shape>,
    /// Decides the frame that lines run to.
    pub hostile: bool,
    pub half: Vec2,
    pub pen: Stroke,
    /// Half the length of the track that stands for armour.
    pub loop_size: f32,
}

impl Icon<'_> {
    pub fn draw(&mut self, role: Role, armoured: bool) {
        if matches!(role, Role::Tank | Role::Ifv | Role::Carrier)
            || armoured && matches!(role, Role::Scout | Role::Artillery | Role::Missile)
        {
            self.track();
        }
        if matches!(role, Role::Rifle | Role::MachineGun | Role::Ifv | Role::Carrier) {
            self.line(&[(-1.0, -1.0), (1.0, 1.0)]);
            self.line(&[(-1.0, 1.0), (1.0, -1.0)]);
        }
        match role {
            Role::Tank | Role::Carrier | Role::Rifle => {}
            Role::Ifv => self.line(&[(-0.7, -1.0), (-0.7, 1.0)]),
            // APP-6 has no icon for a unit of machine guns.
            Role::MachineGun => self.dot(0.0, 0.62, 0.2),
            Role::Scout => self.line(&[(-1.0, 1.0), (1.0, -1.0)]),
            Role::Missile => {
                self.line(&[(-1.0, 1.0), (0.0, [-1.0, -2.2][usize::from(self.hostile)]), (1.0, 1.0)])
            }
            Role::Artillery => self.dot(0.0, 0.0, if armoured { 0.24 } else { 0.42 }),
            Role::Headquarters => self.across(-0.45),
            Role::Supply => self.across(0.45),
            Role::Truck => {
                self.ring(0.0, 0.0, 0.66);
                for spoke in
                    [0.0, 1.0, 2.0].map(|turn| Vec2::angled(FRAC_PI_2 + turn * PI / 3.0) * 0.66 * self.half.y)
                {
                    self.shapes.push(Shape::line_segment([spoke.to_pos2(), (-spoke).to_pos2()], self.pen));
                }
            }
            Role::Engineer => self.engineer(-0.35, 0.4),
            Role::BridgeLayer => {
                self.engineer(0.25, 0.75);
                self.line(&[(-0.45, -0.85), (-0.3, -0.62), (0.3, -0.62), (0.45, -0.85)]);
                self.line(&[(-0.45, -0.05), (-0.3, -0.28), (0.3, -0.28), (0.45, -0.05)]);
            }
            Role::Mortar => {
                self.line(&[(0.0, 0.26), (0.0, -0.75)]);
                self.line(&[(-0.25, -0.35), (0.0, -0.75), (0.25, -0.35)]);
                self.ring(0.0, 0.5, 0.24);
            }
            Role::AirDefence => {
                self.line(&[(-1.0, 1.0), (-0.75, 0.5), (-0.3, 0.25), (0.3, 0.25), (0.75, 0.5), (1.0, 1.0)])
            }
            Role::Radar => {
                self.line(&[(-0.45, -0.7), (-0.42, -0.05), (-0.17, 0.5), (0.3, 0.65)]);
                self.line(&[(-0.4, 0.0), (0.05, -0.6), (0.05, -0.05), (0.5, -0.65)]);
            }
            // Rotary wing, under an A for attack or a U for utility.
            Role::Helicopter => {
                self.rotor();
                self.line(&[(-0.17, -0.2), (0.0, -0.85), (0.17, -0.2)]);
                self.line(&[(-0.1, -0.42), (0.1, -0.42)]);
            }
            Role::TransportHelicopter => {
                self.rotor();
                self.line(&[
                    (-0.15, -0.85),
                    (-0.15, -0.38),
                    (-0.07, -0.22),
                    (0.07, -0.22),
                    (0.15, -0.38),
                    (0.15, -0.85),
                ]);
            }
        }
    }

    fn place(&self, (x, y): (f32, f32)) -> Pos2 {
        (vec2(x, y) * self.half).to_pos2()
    }

    fn line(&mut self, points: &[(f32, f32)]) {
        for pair in points.windows(2) {
            self.shapes.push(Shape::line_segment([self.place(pair[0]), self.place(pair[1])], self.pen));
        }
    }

    /// From one side of the frame to the other.
    fn across(&mut self, y: f32) {
        let reach = [1.0, 1.42][usize::from(self.hostile)];
        self.line(&[(-reach, y), (reach, y)]);
    }

    fn dot(&mut self, x: f32, y: f32, radius: f32) {
        self.shapes.push(Shape::circle_filled(self.place((x, y)), radius * self.half.y, self.pen.color));
    }

    fn ring(&mut self, x: f32, y: f32, radius: f32) {
        self.shapes.push(Shape::circle_stroke(self.place((x, y)), radius * self.half.y, self.pen));
    }

    fn engineer(&mut self, top: f32, bottom: f32) {
        self.line(&[(-0.55, bottom), (-0.55, top), (0.55, top), (0.55, bottom)]);
        self.line(&[(0.0, top), (0.0, bottom - 0.15)]);
    }

    fn rotor(&mut self) {
        for tip in [-0.65, 0.65] {
            let blade = [(0.0, 0.3), (tip, -0.1), (tip, 0.7)].map(|corner| self.place(corner));
            self.shapes.push(Shape::convex_polygon(blade.into(), self.pen.color, Stroke::NONE));
        }
    }

    fn track(&mut self) {
        let radius = self.loop_size * 0.5;
        let end = |side: f32| {
            let round = move |step: u8| Vec2::angled(f32::from(step) * PI / 4.0 - FRAC_PI_2) * radius;
            (0..=4).map(move |step| ((vec2(radius, 0.0) + round(step)) * side).to_pos2())
        };
        self.shapes.push(Shape::closed_line(end(1.0).chain(end(-1.0)).collect(), self.pen));
    }
}
