//! Whole battles as a user runs them: headless speed and memory, a batch on one core and on two, and
//! jumps in a replay. It needs Linux, for peak memory and for `taskset`.
//!
//! `cargo bench --bench battles -- [brigade] [division] [large] [batch] [replay] [proportion]`

mod measuring;
mod proportion;

use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use model::{SideId, Tick, Viewer};
use serde_json::Value;
use store::Replay;

use self::measuring::{OWN_BUILD, cores, defilade, measure};

/// Names another build, such as an earlier release's. It makes the scenarios, and fights each beside this one.
const OTHER_BUILD: &str = "DEFILADE_COMPARE_WITH";

fn main() {
    let chosen: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let rows: [(&str, fn(&Path)); 6] = [
        ("brigade", |folder| (1..=3).for_each(|seed| headless(folder, 512, 500, seed))),
        ("division", |folder| headless(folder, 1024, 5000, 1)),
        ("large", |folder| headless(folder, 2048, 500, 1)),
        ("batch", batch),
        ("replay", replay),
        ("proportion", proportion::all),
    ];
    for (_, row) in rows.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name)) {
        row(tempfile::tempdir().expect("a temporary folder").path());
    }
}

fn generate(folder: &Path, size: u32, units: u32, minutes: u32, seed: u32) {
    measure(
        &env::var(OTHER_BUILD).unwrap_or(OWN_BUILD.into()),
        folder,
        &cores(2),
        &format!("generate --out . --size {size} --units {units} --minutes {minutes} --seed {seed}"),
    );
}

fn headless(folder: &Path, size: u32, units: u32, seed: u32) {
    generate(folder, size, units, 60, seed);
    let builds = [("this build", OWN_BUILD.to_owned())].into_iter();
    for (name, program) in builds.chain(env::var(OTHER_BUILD).map(|program| ("the other", program))) {
        let run = measure(&program, folder, &cores(2), "run scenario.toml --json");
        let result: Value = run.out.parse().expect("JSON");
        let figure = |value: &Value| value.as_f64().expect("a number");
        let both =
            |field: &str| figure(&result["sides"]["blue"][field]) + figure(&result["sides"]["red"][field]);
        let battle = figure(&result["seconds"]);
        println!(
            "{units} units, {size} cells, seed {seed}, {name}: {battle} s of battle in {:.2} s, {:.0} times real time, {:.3} ms of processor a second, {:.0} MB, {:.0}% lost",
            run.seconds,
            battle / run.seconds,
            1000.0 * run.processor / battle,
            run.megabytes,
            100.0 * both("lost") / both("units"),
        );
    }
}

fn batch(folder: &Path) {
    const BATTLES: u32 = 60;
    const ROUNDS: u32 = 3;
    generate(folder, 256, 100, 45, 1);
    // In turns, so that a slow minute on a shared machine falls on both.
    let mut seconds = [0.0; 2];
    for round in 0..ROUNDS {
        for count in [1, 2] {
            let arguments = format!("batch scenario.toml --seeds 1..{BATTLES} --out {round}-{count}.csv");
            seconds[count - 1] += defilade(folder, &cores(count), &arguments).seconds;
        }
    }
    let [one, two] = seconds.map(|seconds| f64::from(ROUNDS * BATTLES) / seconds);
    println!(
        "Batch, 100 units, 256 cells: {one:.1} battles a second on one core, {two:.1} on two, {:.2} times",
        two / one
    );
}

fn replay(folder: &Path) {
    generate(folder, 512, 500, 60, 1);
    let [plain, recorded] =
        ["", " --record replay"].map(|more| defilade(folder, &cores(2), &format!("run scenario.toml{more}")));
    let (path, began) = (folder.join("replay"), Instant::now());
    let replay = Replay::open(&path).expect("the replay opens");
    let opening = began.elapsed().as_secs_f64();
    let viewers = [Viewer::Observer, Viewer::Side(SideId::First), Viewer::Side(SideId::Second)];
    let jump = |number: u32| {
        let began = Instant::now();
        std::hint::black_box(
            replay.situation(viewers[number as usize % 3], Tick(number * 1237 % (replay.length().0 + 1))),
        );
        began.elapsed().as_secs_f64()
    };
    println!(
        "Replay, 500 units, {}: {:.1} MB, recorded in {:.2} s more, opened in {opening:.2} s, worst of 300 jumps {:.3} s",
        replay.length(),
        fs::metadata(&path).expect("the replay").len() as f64 / 1e6,
        recorded.seconds - plain.seconds,
        (1..=300).map(jump).fold(0.0, f64::max),
    );
}
