//! Buildings: blocks on the map, and pitched roofs close up. Each faces its street.

use terrain::{Cell, Map, Point, Terrain, scatter, share};
use tiny_skia::Pixmap;

use super::{Tint, Viewport, Ways, coverage, stamp};

const BLOCK: Tint = Tint::new(112, 78, 68);
const SHADOW: Tint = Tint::new(30, 36, 40);
const ROOFS: [Tint; 5] = [
    Tint::new(178, 92, 66),
    Tint::new(160, 78, 60),
    Tint::new(190, 112, 78),
    Tint::new(140, 86, 70),
    Tint::new(108, 108, 116),
];

/// In pixels.
struct House {
    centre: Point,
    /// The direction of its ridge.
    ridge: Point,
    /// Half its length and half its depth.
    half: Point,
    roof: Tint,
}

pub fn draw(pixmap: &mut Pixmap, map: &Map, ways: &Ways, viewport: Viewport) {
    let buildings = viewport.cells(map).filter(|cell| map.terrain(*cell) == Terrain::Building);
    let houses: Vec<House> = buildings.flat_map(|cell| plot(ways, cell, viewport)).collect();
    let nearness = viewport.nearness();
    if nearness > 0.0 {
        houses.iter().for_each(|house| house.cast_shadow(pixmap, viewport.pixels_per_cell * 0.07, nearness));
    }
    houses.iter().for_each(|house| house.draw(pixmap, viewport));
}

/// The house on a cell and, close up, the wing behind it.
fn plot(ways: &Ways, cell: Cell, viewport: Viewport) -> impl Iterator<Item = House> + use<> {
    let bits = scatter(cell.x.into(), cell.y.into());
    let luck = |n: i32| share(scatter(bits as i32, n));
    let mut centre = cell.centre() + Point::new(luck(0) - 0.5, luck(1) - 0.5) * 0.14;
    let (mut street, mut back) = (Point::new(1.0, 0.0), Point::new(0.0, 1.0));
    if let Some((road, along)) = ways.frontage(cell) {
        let setback = (centre - road).dot(along.right());
        (street, back) = (along, along.right() * setback.signum());
        centre += back * (0.8 - setback.abs()).clamp(-0.12, 0.3);
    }
    let nearness = viewport.nearness();
    let half = Point::new(0.33 + 0.09 * luck(2), 0.29 + 0.06 * luck(3) - 0.1 * nearness);
    let roof = BLOCK.mix(ROOFS[(bits >> 8) as usize % ROOFS.len()], (nearness * 1.6).min(1.0));
    let house = |centre: Point, ridge: Point, half: Point| House {
        centre: viewport.to_pixels(centre),
        ridge,
        half: half * viewport.pixels_per_cell,
        roof,
    };
    let wing_centre = centre + back * 0.2 + street * ((half.x - 0.15) * (luck(4) - 0.5).signum());
    let wing = (nearness > 0.3 && luck(5) < 0.55).then(|| house(wing_centre, back, Point::new(0.25, 0.15)));
    wing.into_iter().chain([house(centre, street, half)])
}

impl House {
    /// Pixels inside its walls, for a step from its centre.
    fn inside(&self, step: Point) -> f32 {
        (self.half.x - step.dot(self.ridge).abs()).min(self.half.y - step.dot(self.ridge.right()).abs())
    }

    fn cast_shadow(&self, pixmap: &mut Pixmap, length: f32, strength: f32) {
        stamp(pixmap, self.centre + Point::new(length, length), self.half.length() + 2.0, |pixel, step| {
            SHADOW.glaze(pixel, coverage(self.inside(step) * 0.6 + 0.3) * 0.42 * strength);
        });
    }

    fn draw(&self, pixmap: &mut Pixmap, viewport: Viewport) {
        let across = self.ridge.right();
        let (sunward, relief) = (-(across.x + across.y), viewport.nearness());
        // A house smaller than a pixel only tints it.
        let solidity = (self.half.x * self.half.y * 4.0).min(1.0);
        stamp(pixmap, self.centre, self.half.length() + 1.0, |pixel, step| {
            let inside = self.inside(step);
            let pitch = step.dot(across).clamp(-0.6, 0.6) / 0.6;
            let eaves = coverage(viewport.density - inside);
            let light = 1.0 + (pitch * (0.15 * sunward + 0.05 * sunward.signum()) - 0.25 * eaves) * relief;
            self.roof.lit(light).glaze(pixel, coverage(inside) * solidity);
        });
    }
}
