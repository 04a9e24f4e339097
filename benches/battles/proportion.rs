//! Each command on its usual input, and on ten times that.

use std::fs;
use std::path::Path;

use crate::measuring::{cores, defilade};

const MILL: &str = include_str!("../../tests/stored/format-1/scenario.toml");

/// Makes the input of so many times the usual size in a folder, and gives the command's arguments.
type Job = fn(&Path, u32) -> String;

pub fn all(folder: &Path) {
    let jobs: [(&str, Job); 12] = [
        ("check, 2 packs of 3,000 entries", packs),
        ("batch, 100 battles", |_, times| format!("batch mill.toml --seeds 1..{} --out r.csv", 100 * times)),
        ("batch, 100 variants", |_, times| {
            let values = Vec::from_iter((0..100 * times).map(|it| it.to_string())).join(",");
            format!("batch mill.toml --seeds 1..1 --vary unit.m1.cost={values} --out r.csv")
        }),
        ("batch, resuming after 500 battles", results),
        ("report, 500 battles with losses", |folder, times| {
            results(folder, times);
            "report r.csv --losses l.csv --html r.html".into()
        }),
        ("campaign --state, 3 battles on a 512 map", campaign),
        ("tune, 2 generations", |_, times| {
            format!(
                "tune --out t --population 3 --maps 1 --size 96 --units 16 --minutes 10 --generations {}",
                2 * times
            )
        }),
        ("import, an outline of 3,000 pieces", outline),
        ("generate, 512 × 512 cells", |_, times| format!("generate --out g --size {}", side(times))),
        ("sight, 512 × 512 cells", |folder, times| {
            field(folder, &format!("--size {} --units 20", side(times)));
            "sight field --from 200,200 --mask m.png".into()
        }),
        ("route, 512 × 512 cells", |folder, times| {
            field(folder, &format!("--size {} --units 20", side(times)));
            format!("route field --from 20,20 --to {0},{0}", side(times) - 20)
        }),
        ("replay --picture --tracks, 6 minutes", |folder, times| {
            field(folder, &format!("--size 256 --units 100 --minutes {}", 6 * times));
            defilade(folder, &cores(2), "run field --ai blue=none --ai red=none --record r");
            "replay r --picture p.png --tracks --view-of blue".into()
        }),
    ];
    for (name, job) in jobs {
        let [usual, large] = [1, 10].map(|times| {
            let folder = tempfile::tempdir_in(folder).expect("a temporary folder");
            write(folder.path(), "mill.toml", MILL);
            defilade(folder.path(), &cores(1), &job(folder.path(), times))
        });
        println!(
            "{name}: {:.2} s and {:.0} MB; ten times as much takes {:.1} times the time and {:.1} times the memory",
            usual.seconds,
            usual.megabytes,
            large.seconds / usual.seconds,
            large.megabytes / usual.megabytes
        );
    }
}

fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    fs::write(folder.join(name), contents).expect("the folder has room");
}

fn side(times: u32) -> u32 {
    (512 * 512 * times).isqrt()
}

fn field(folder: &Path, options: &str) {
    defilade(folder, &cores(2), &format!("generate --out field --seed 29 {options}"));
}

fn results(folder: &Path, times: u32) -> String {
    let batch =
        format!("batch mill.toml --seeds 1..{} --vary minutes=3,4 --out r.csv --losses l.csv", 250 * times);
    defilade(folder, &cores(2), &batch);
    batch
}

fn packs(folder: &Path, times: u32) -> String {
    let entries = |it: u32| {
        format!(
            "[[weapon]]\nid = 'w{it}'\nlike = 'tow'\n[[template]]\nid = 't{it}'\nunits = ['u{it}']\n\
             [[unit]]\nid = 'u{it}'\nlike = 'm1'\nweapons = [{{ weapon = 'w{it}', rounds = 1 }}]\n"
        )
    };
    let names = Vec::from_iter((0..2 * times).map(|pack| format!("{pack}.toml")));
    for (pack, name) in (0..).zip(&names) {
        write(folder, name, String::from_iter((pack * 1000..(pack + 1) * 1000).map(entries)));
    }
    write(folder, "a.toml", MILL.replace("seed = 7", &format!("include = {names:?}")));
    "check a.toml".into()
}

fn campaign(folder: &Path, times: u32) -> String {
    field(folder, "--units 4 --minutes 1");
    let (count, mut text) = (3 * times, "format = 1\nname = 'Long'\n".to_owned());
    for day in 0..count {
        fs::copy(folder.join("field/scenario.toml"), folder.join(format!("field/{day}.toml")))
            .expect("it is there");
        let next = ["won", "lost", "drawn"].map(|key| format!("{key} = 'b{}'\n", day + 1)).concat();
        text += &format!("[[battle]]\nid = 'b{day}'\nscenario = 'field/{day}.toml'\n");
        text += if day + 1 < count { &next } else { "" };
    }
    write(folder, "long.toml", text);
    "campaign long.toml --state s".into()
}

fn outline(folder: &Path, times: u32) -> String {
    let count = 3000 * times;
    let node = |it: u32| {
        let (north, east) = libm::sincos(std::f64::consts::TAU * f64::from(it) / f64::from(count));
        format!("<node id='{}' lat='{:.7}' lon='{:.7}'/>\n", it + 1, 42.5 + 0.03 * north, 1.5 + 0.04 * east)
    };
    let way = |it: u32| {
        format!("<way id='{0}'><nd ref='{0}'/><nd ref='{1}'/></way>\n", it + 1, (it + 1) % count + 1)
    };
    let member = |it: u32| format!("<member type='way' ref='{}' role='outer'/>\n", it * 7919 % count + 1);
    let [nodes, ways, members] =
        [&node as &dyn Fn(u32) -> String, &way, &member].map(|it| String::from_iter((0..count).map(it)));
    let tags = "<tag k='type' v='multipolygon'/><tag k='landuse' v='forest'/>";
    write(
        folder,
        "f.osm",
        format!("<osm version='0.6'>{nodes}{ways}<relation id='1'>{members}{tags}</relation></osm>"),
    );
    write(folder, "N42E001.hgt", [0, 100].repeat(1201 * 1201));
    "import --out m --centre 42.5,1.5 --size 256 --elevation N42E001.hgt --osm f.osm".into()
}
