//! A map as two pictures of one pixel a cell: a colour for each terrain, and heights in 16-bit grey.

use std::io::Cursor;

use image::codecs::png::{CompressionType, FilterType, PngDecoder, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, Limits};

use super::{Cell, MAX_MAP_SIDE, Map, TerrainFigures};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MapFileError {
    #[error("it cannot be read as a PNG picture: {0}")]
    Unreadable(String),
    #[error("it is {0} × {1} pixels, and a map is at most {MAX_MAP_SIDE} × {MAX_MAP_SIDE}")]
    TooLarge(u32, u32),
    #[error("the colour {} at {at} is no terrain's; the nearest is {nearest}, {}", hex(.colour), hex(.nearest_colour))]
    UnknownColour { colour: [u8; 3], at: Cell, nearest: String, nearest_colour: [u8; 3] },
    #[error("the pixel at {0} is transparent; paint it in a terrain's colour")]
    Transparent(Cell),
    #[error("it is {} × {} pixels, but the terrain is {} × {}", .heights.0, .heights.1, .terrain.0, .terrain.1)]
    OtherSize { heights: (u32, u32), terrain: (u16, u16) },
    #[error("it has 8 bits a channel or fewer; save heights as 16-bit grey, in decimetres")]
    ShallowHeights,
    #[error("the pixel at {0} is not grey; save heights as 16-bit grey, in decimetres")]
    ColouredHeights(Cell),
}

fn hex([red, green, blue]: &[u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl From<image::ImageError> for MapFileError {
    fn from(error: image::ImageError) -> Self {
        MapFileError::Unreadable(error.to_string())
    }
}

pub fn encode_terrain_png(map: &Map) -> Vec<u8> {
    let pixels: Vec<u8> = map.terrains().iter().flat_map(|terrain| map.table[*terrain].colour).collect();
    encode_png(&pixels, map.width().into(), map.height().into(), ExtendedColorType::Rgb8)
}

/// Decimetres above the map's base.
pub fn encode_height_png(map: &Map) -> Vec<u8> {
    let pixels: Vec<u8> = map.decimetres().iter().flat_map(|height| height.to_ne_bytes()).collect();
    encode_png(&pixels, map.width().into(), map.height().into(), ExtendedColorType::L16)
}

/// Any picture, from its pixels row by row.
pub fn encode_png(pixels: &[u8], width: u32, height: u32, colours: ExtendedColorType) -> Vec<u8> {
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Level(3), FilterType::Adaptive)
        .write_image(pixels, width, height, colours)
        .expect("the pixels fill the picture, and memory takes any write");
    png
}

/// A flat map with the picture's terrain.
pub fn decode_terrain_png(png: &[u8]) -> Result<Map, MapFileError> {
    let picture = DynamicImage::from_decoder(open(png)?)?.into_rgba8();
    let mut map = Map::blank(picture.width() as u16, picture.height() as u16);
    for (cell, pixel) in map.cells().zip(picture.pixels()) {
        let [red, green, blue, alpha] = pixel.0;
        let colour = [red, green, blue];
        if alpha == 0 {
            return Err(MapFileError::Transparent(cell));
        }
        let found = map.table.iter().find(|figures| figures.colour == colour).map(|figures| figures.terrain);
        map.set_terrain(cell, found.ok_or_else(|| unknown_colour(&map, colour, cell))?);
    }
    Ok(map)
}

/// Gives the map the picture's heights, or leaves it as it was.
pub fn decode_height_png(png: &[u8], map: &mut Map) -> Result<(), MapFileError> {
    let decoder = open(png)?;
    let (heights, terrain) = (decoder.dimensions(), (map.width(), map.height()));
    if heights != (terrain.0.into(), terrain.1.into()) {
        return Err(MapFileError::OtherSize { heights, terrain });
    }
    if decoder.color_type().bytes_per_pixel() == decoder.color_type().channel_count() {
        return Err(MapFileError::ShallowHeights);
    }
    let picture = DynamicImage::from_decoder(decoder)?.into_rgb16();
    if let Some(index) = picture.pixels().position(|pixel| pixel.0 != [pixel[0]; 3]) {
        return Err(MapFileError::ColouredHeights(map.cell(index)));
    }
    map.decimetres_mut().iter_mut().zip(picture.pixels()).for_each(|(height, pixel)| *height = pixel[0]);
    Ok(())
}

/// Reads the header only, so that a huge picture is refused before it is unpacked.
fn open(png: &[u8]) -> Result<PngDecoder<Cursor<&[u8]>>, MapFileError> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(64 << 20);
    let decoder = PngDecoder::with_limits(Cursor::new(png), limits)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_MAP_SIDE.into() {
        return Err(MapFileError::TooLarge(width, height));
    }
    Ok(decoder)
}

fn unknown_colour(map: &Map, colour: [u8; 3], at: Cell) -> MapFileError {
    let gap = |figures: &&TerrainFigures| -> u32 {
        figures.colour.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    let nearest = map.table.iter().min_by_key(gap).expect("the table has every terrain");
    MapFileError::UnknownColour { colour, at, nearest: nearest.name.clone(), nearest_colour: nearest.colour }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn sample() -> Map {
        let mut map = Map::typed(".=T#^~ Bf,X:.");
        map.decimetres_mut().iter_mut().zip(0..).for_each(|(height, n)| *height = n * 5001);
        map
    }

    /// A PNG put together chunk by chunk, for the kinds that our encoder does not write.
    fn assembled(size: [u32; 2], depth: u8, colour_type: u8, palette: &[u8], rows: &[u8]) -> Vec<u8> {
        let header =
            [&size[0].to_be_bytes()[..], &size[1].to_be_bytes(), &[depth, colour_type, 0, 0, 0]].concat();
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(rows).unwrap();
        let packed = packer.finish().unwrap();
        let mut png = b"\x89PNG\r\n\x1a\n".to_vec();
        for (name, data) in [(b"IHDR", &header[..]), (b"PLTE", palette), (b"IDAT", &packed), (b"IEND", &[])] {
            let body = [name, data].concat();
            let mut crc = flate2::Crc::new();
            crc.update(&body);
            png.extend([&(data.len() as u32).to_be_bytes()[..], &body, &crc.sum().to_be_bytes()].concat());
        }
        png
    }

    #[test]
    fn a_map_survives_its_two_pictures() {
        let map = sample();
        let mut read = decode_terrain_png(&encode_terrain_png(&map)).unwrap();
        decode_height_png(&encode_height_png(&map), &mut read).unwrap();
        assert_eq!(read, map);
    }

    #[test]
    fn palette_and_rgba_pictures_give_the_same_map() {
        let palette = assembled([2, 1], 4, 3, &[50, 120, 60, 230, 170, 70], &[0, 0x01]);
        let rgba = encode_png(&[50, 120, 60, 255, 230, 170, 70, 255], 2, 1, ExtendedColorType::Rgba8);
        assert_eq!(decode_terrain_png(&palette), Ok(Map::typed("T=")));
        assert_eq!(decode_terrain_png(&rgba), Ok(Map::typed("T=")));
    }

    #[test]
    fn a_stray_pixel_is_named_with_its_place() {
        let fault = |pixel: [u8; 4]| {
            let png = encode_png(&[[0, 0, 0, 255], pixel].concat(), 1, 2, ExtendedColorType::Rgba8);
            decode_terrain_png(&png).unwrap_err().to_string()
        };
        assert_eq!(
            fault([52, 119, 60, 255]),
            "the colour #34773c at [0, 1] is no terrain's; the nearest is forest, #32783c"
        );
        assert!(fault([0; 4]).contains("[0, 1] is transparent"));
    }

    #[test]
    fn a_huge_picture_is_refused_from_its_header() {
        let png = assembled([60_000, 60_000], 1, 3, &[0; 3], &[]);
        assert_eq!(decode_terrain_png(&png), Err(MapFileError::TooLarge(60_000, 60_000)));
    }

    #[test]
    fn heights_of_the_wrong_kind_leave_the_map_alone() {
        let mut map = sample();
        let mut read = |png: Vec<u8>| decode_height_png(&png, &mut map).unwrap_err();
        assert_eq!(read(encode_png(&[9; 12], 6, 2, ExtendedColorType::L8)), MapFileError::ShallowHeights);
        assert!(matches!(read(encode_height_png(&Map::blank(2, 6))), MapFileError::OtherSize { .. }));
        let coloured: Vec<u8> = (0..72).collect();
        let fault = read(encode_png(&coloured, 6, 2, ExtendedColorType::Rgb16));
        assert_eq!(fault, MapFileError::ColouredHeights(Cell::new(0, 0)));
        assert_eq!(map, sample());
    }

    #[test]
    fn a_cut_or_damaged_picture_never_panics_or_reads_as_another_map() {
        let png = encode_terrain_png(&sample());
        for at in 0..png.len() {
            let mut damaged = png.clone();
            damaged[at] ^= 0x55;
            for map in [decode_terrain_png(&png[..at]), decode_terrain_png(&damaged)].into_iter().flatten() {
                assert_eq!(map.terrains(), sample().terrains());
            }
        }
    }
}
