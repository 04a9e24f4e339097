//! The patchwork into which farmland is divided. It is the same on every map, so the generator can sow
//! whole parcels and the painter can draw their edges with nothing stored in between.
//!
//! The land is sheared twice along gently kinked lines, then laid out in blocks like brickwork, and each
//! block is cut into strips.

use super::Point;

/// The sides of a block, in cells.
const BLOCK: Point = Point::new(23.0, 15.0);

#[derive(Clone, Copy, Debug)]
pub struct Parcel {
    /// Random bits that are the same all over the parcel.
    pub lot: u32,
    /// The distance to its nearest edge, in cells.
    pub margin: f32,
    /// The distance from one long side, in cells: furrows follow it.
    pub across: f32,
    sheared_centre: Point,
}

impl Parcel {
    #[inline]
    pub fn at(point: Point) -> Parcel {
        let x = point.x + lean_east(point.y);
        let y = point.y + lean_south(x);
        let (row, in_row) = split(y / BLOCK.y);
        let (column, in_column) = split(x / BLOCK.x + share(scatter(row, 7)));
        let block = scatter(column, row);
        let (few, many) = (1 + (block >> 4) % 2, 2 + (block >> 8) % 4);
        let (columns, rows) = if block & 1 == 0 { (many + 1, few) } else { (few + 1, many) };
        let (strip_x, in_x) = split(in_column * columns as f32);
        let (strip_y, in_y) = split(in_row * rows as f32);
        let size = Point::new(BLOCK.x / columns as f32, BLOCK.y / rows as f32);
        let from_centre = Point::new((in_x - 0.5) * size.x, (in_y - 0.5) * size.y);
        Parcel {
            lot: scatter(column * 8 + strip_x, row * 8 + strip_y),
            margin: (size.x * 0.5 - from_centre.x.abs()).min(size.y * 0.5 - from_centre.y.abs()),
            across: if size.x < size.y { in_x * size.x } else { in_y * size.y },
            sheared_centre: Point::new(x, y) - from_centre,
        }
    }

    /// It may lie off the map.
    pub fn centre(&self) -> Point {
        let y = self.sheared_centre.y - lean_south(self.sheared_centre.x);
        Point::new(self.sheared_centre.x - lean_east(y), y)
    }
}

fn lean_east(y: f32) -> f32 {
    0.3 * y + 15.0 * kinked(y / 37.0, 1)
}

fn lean_south(x: f32) -> f32 {
    -0.28 * x + 17.0 * kinked(x / 43.0, 2)
}

/// Straight lines between random values from 0 to 1, one at each whole number.
#[inline]
fn kinked(at: f32, salt: i32) -> f32 {
    let (whole, part) = split(at);
    share(scatter(whole, salt)) * (1.0 - part) + share(scatter(whole + 1, salt)) * part
}

/// The whole number at or below a value, and what is left over.
#[inline]
pub fn split(value: f32) -> (i32, f32) {
    let cut = value as i32;
    let whole = cut - i32::from(cut as f32 > value);
    (whole, value - whole as f32)
}

/// Random bits that depend only on two numbers.
#[inline]
pub fn scatter(x: i32, y: i32) -> u32 {
    let mixed =
        (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_add(0x51).wrapping_mul(0x85EB_CA77);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D);
    mixed ^ (mixed >> 14)
}

/// The low sixteen of some random bits, as a number from 0 up to 1.
#[inline]
pub fn share(bits: u32) -> f32 {
    f32::from(bits as u16) / 65_536.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parcel_holds_its_own_centre() {
        for step in 0..2000 {
            let parcel = Parcel::at(Point::new(step as f32 * 0.97, (step * 37 % 2048) as f32));
            let at_centre = Parcel::at(parcel.centre());
            assert_eq!(at_centre.lot, parcel.lot);
            assert!(at_centre.margin >= parcel.margin - 0.01 && parcel.margin >= -0.01);
        }
    }
}
