//! Routes and the cells that their searches explored, drawn on the map: a panel for each algorithm.

use image::buffer::ConvertBuffer;
use image::{ExtendedColorType, RgbImage, RgbaImage, imageops};
use nav::{Mobility, NavMap};
use picture::{Canvas, Colour};
use terrain::{Point, encode_png};

use super::answer::{Answer, DrawnRoute};

const EXPLORED: Colour = [150, 60, 200, 80];
const CLOSED: Colour = [200, 30, 30, 170];
const ROUTE: Colour = [16, 70, 200, 255];
const IN_VIEW: Colour = [225, 25, 25, 255];
const WHITE: Colour = [255, 255, 255, 230];
const INK: Colour = [24, 24, 26, 255];
const COLUMNS: usize = 4;
const GUTTER: usize = 6;

pub fn draw(nav: &NavMap, mobility: Mobility, answers: &[Answer]) -> Vec<u8> {
    let map = nav.map();
    let side = if answers.len() == 1 { 1280.0 } else { 560.0 };
    let mut ground = Canvas::of_map(map, (side / f32::from(map.width().max(map.height()))).min(64.0));
    let bare = NavMap::new(nav.grid().clone());
    ground.cells(
        map.cells().filter(|cell| !nav.passable(*cell, mobility) && bare.passable(*cell, mobility)),
        CLOSED,
    );

    let [width, height] = ground.size();
    let span = |count: usize, size: usize| (count * (size + GUTTER) - GUTTER) as u32;
    let (columns, rows) = (answers.len().min(COLUMNS), answers.len().div_ceil(COLUMNS));
    let mut sheet = RgbaImage::from_pixel(span(columns, width), span(rows, height), [255; 4].into());
    for (number, answer) in answers.iter().enumerate() {
        let mut panel = ground.clone();
        answer.course.iter().for_each(|course| draw_course(&mut panel, course, &answer.seen));
        let outcome = if answer.found { "" } else { ", no route" };
        panel.text(
            Point::ZERO,
            &format!("{}: {} cells{outcome}", answer.algorithm, answer.expanded),
            16.0,
            INK,
        );
        let panel =
            RgbaImage::from_raw(width as u32, height as u32, panel.rgba().to_vec()).expect("whole rows");
        let corner = [number % COLUMNS * (width + GUTTER), number / COLUMNS * (height + GUTTER)];
        imageops::replace(&mut sheet, &panel, corner[0] as i64, corner[1] as i64);
    }
    let sheet: RgbImage = sheet.convert();
    encode_png(&sheet, sheet.width(), sheet.height(), ExtendedColorType::Rgb8)
}

fn draw_course(canvas: &mut Canvas, course: &DrawnRoute, seen: &[[Point; 2]]) {
    let mut explored = course.explored.clone();
    explored.sort_unstable();
    explored.dedup();
    canvas.cells(explored, EXPLORED);
    canvas.line(&course.cells.iter().map(|cell| cell.centre()).collect::<Vec<_>>(), INK, 1.0);
    canvas.line(&course.points, WHITE, 5.0);
    canvas.line(&course.points, ROUTE, 2.5);
    seen.iter().for_each(|ends| canvas.line(ends, IN_VIEW, 3.5));
    for (number, stop) in course.stops.iter().enumerate().rev() {
        canvas.dot(stop.centre(), 9.0, WHITE);
        canvas.text(stop.centre(), &number.to_string(), 13.0, ROUTE);
    }
}
