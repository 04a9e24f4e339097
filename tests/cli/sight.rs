//! `sight`.

use crate::desk::Desk;

fn mask(desk: &Desk, name: &str) -> Vec<bool> {
    image::open(desk.path(name)).unwrap().into_luma8().iter().map(|grey| *grey == 255).collect()
}

/// A scenario with these keys for its map, and a squad of each side in the top row.
fn scenario(map: &str) -> String {
    format!(
        "format = 1\nname = 'Look-out'\nminutes = 1\nside = [{{ id = 'blue' }}, {{ id = 'red' }}]\n\
         formation = [{{ id = 'a', side = 'blue', units = ['rifle-squad'], at = [0, 0] }},\
         {{ id = 'r', side = 'red', units = ['rifle-squad'], at = [5, 0] }}]\n[map]\n{map}\n"
    )
}

#[test]
fn a_wood_is_seen_and_hides_what_is_behind_it_from_a_low_eye() {
    let desk = Desk::new();
    desk.write("wood.toml", scenario("rows = '..T...'"));
    desk.runs("sight wood.toml --from 0,0 --eye 2 --target 2 --mask low.png");
    desk.runs("sight wood.toml --from 0,0 --eye 30 --target 2 --mask high.png");
    assert_eq!(mask(&desk, "low.png"), [true, true, true, false, false, false]);
    assert_eq!(mask(&desk, "high.png"), [true, true, true, false, true, true]);
}

#[test]
fn a_wrong_call_writes_nothing() {
    let desk = Desk::new();
    desk.write("wood.toml", scenario("rows = '..T...'"));
    desk.refuses("sight wood.toml --from 6,0 --mask m.png", "[6, 0] is off the map");
    desk.refuses("sight wood.toml --from 0,0 --mask wood.toml", "would be overwritten");
    desk.exits(2, "sight wood.toml --from 0,0 --eye NaN --mask m.png");
    desk.exits(2, "sight wood.toml --from 3 --mask m.png");
    assert!(!desk.path("m.png").exists());
}

mod real_data {
    use super::*;

    const CELLS: u32 = 400;

    fn gdal(desk: &Desk, program: &str, arguments: &str) {
        let status = desk.program(program).arg("-q").args(shlex::split(arguments).unwrap()).status();
        assert!(status.expect("GDAL's programs are installed").success(), "{program} {arguments}");
    }

    /// Intersection over union of the two programs' visible cells, summed over ten observers, on bare
    /// ground whose north-west corner is at these UTM coordinates.
    fn overlap(heights: &str, epsg: u32, [west, north]: [u32; 2], eye: f32) -> f64 {
        let desk = Desk::new();
        let data = std::env::var("DEFILADE_TEST_DATA").expect("DEFILADE_TEST_DATA is set");
        let source = std::path::absolute(data).unwrap().join("terrain").join(heights);
        std::fs::copy(&source, desk.path(source.file_name().unwrap().to_str().unwrap())).unwrap();
        let (name, east, south) =
            (source.file_name().unwrap().display(), west + CELLS * 30, north - CELLS * 30);
        let window = format!("-t_srs EPSG:{epsg} -tr 30 30 -te {west} {south} {east} {north}");
        gdal(
            &desk,
            "gdalwarp",
            &format!("{window} -r bilinear -ot Float32 -dstnodata None {name} metres.tif"),
        );
        gdal(&desk, "gdal_translate", "-ot UInt16 -scale 0 6000 0 60000 metres.tif height.png");
        let rows = format!("{}\n", ".".repeat(CELLS as usize)).repeat(CELLS as usize);
        desk.write("bare.toml", scenario(&format!("height = 'height.png'\nrows = '''\n{rows}'''")));

        let (mut both, mut either) = (0, 0);
        for observer in 0..10 {
            let (x, y) = (20 + observer * 40, 20 + observer * 7 % 10 * 40);
            desk.runs(&format!("sight bare.toml --from {x},{y} --eye {eye} --target 2.5 --mask ours.png"));
            let place = format!("-ox {} -oy {}", west + x * 30 + 15, north - y * 30 - 15);
            gdal(&desk, "gdal_viewshed", &format!("-cc 0 -oz {eye} -tz 2.5 {place} metres.tif theirs.tif"));
            gdal(&desk, "gdal_translate", "theirs.tif theirs.png");
            for (ours, theirs) in mask(&desk, "ours.png").into_iter().zip(mask(&desk, "theirs.png")) {
                both += u32::from(ours && theirs);
                either += u32::from(ours || theirs);
            }
        }
        let overlap = f64::from(both) / f64::from(either);
        println!("{heights}, from {eye} m: {both} of {either} cells, {overlap:.3}");
        overlap
    }

    #[test]
    #[ignore = "needs DEFILADE_TEST_DATA and GDAL"]
    fn sight_agrees_with_gdal_from_a_turret_in_rolling_country() {
        assert!(overlap("bayreuth/N50E011.hgt.zip", 32632, [675_000, 5_557_000], 2.5) >= 0.92);
    }

    /// GDAL 3.6 takes the rows next to the observer to be no lower than his feet, so on a steep slope it
    /// hides the valley from a low eye. That figure is only printed, and the one from a mast is judged.
    #[test]
    #[ignore = "needs DEFILADE_TEST_DATA and GDAL"]
    fn sight_agrees_with_gdal_from_a_mast_in_steep_country() {
        for (heights, epsg, corner) in [
            ("andorra/N42E001.hgt.zip", 32631, [375_000, 4_717_000]),
            ("w76.75_n40.5.tif", 32618, [356_000, 4_505_000]),
        ] {
            overlap(heights, epsg, corner, 2.5);
            assert!(overlap(heights, epsg, corner, 20.0) >= 0.92);
        }
    }
}
