//! Whole battles as a user runs them: headless speed and memory, a batch on one core and on two, and
//! jumps in a replay. It needs Linux, for peak memory and for `taskset`.
//!
//! `cargo bench --bench battles -- [brigade] [division] [large] [batch] [replay]`

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use model::{SideId, Tick, Viewer};
use serde_json::Value;
use store::Replay;

/// Names another build, such as an earlier release's. It makes the scenarios, and fights each beside this one.
const OTHER_BUILD: &str = "DEFILADE_COMPARE_WITH";
const OWN_BUILD: &str = env!("CARGO_BIN_EXE_defilade");

fn main() {
    let chosen: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let rows: [(&str, fn(&Path)); 5] = [
        ("brigade", |folder| (1..=3).for_each(|seed| headless(folder, 512, 500, seed))),
        ("division", |folder| headless(folder, 1024, 5000, 1)),
        ("large", |folder| headless(folder, 2048, 500, 1)),
        ("batch", batch),
        ("replay", replay),
    ];
    for (_, row) in rows.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name)) {
        row(tempfile::tempdir().expect("a temporary folder").path());
    }
}

struct Measured {
    out: String,
    /// From the process's start to its end.
    seconds: f64,
    processor: f64,
    megabytes: f64,
}

fn defilade(folder: &Path, cores: &str, arguments: &str) -> Measured {
    measure(OWN_BUILD, folder, cores, arguments)
}

fn measure(program: &str, folder: &Path, cores: &str, arguments: &str) -> Measured {
    let mut command = Command::new("taskset");
    command.args(["-c", cores, program]).args(arguments.split(' ')).current_dir(folder);
    let (began, before, mut kibibytes) = (Instant::now(), children_seconds(), 0.0);
    let mut child =
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("taskset is installed");
    while child.try_wait().expect("it is our child").is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak =
            status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        kibibytes = peak.unwrap_or(kibibytes);
        std::thread::sleep(Duration::from_millis(5));
    }
    let (seconds, output) = (began.elapsed().as_secs_f64(), child.wait_with_output().expect("it has ended"));
    assert!(output.status.success(), "{program} {arguments}");
    let (out, processor) = (String::from_utf8_lossy(&output.stdout).into(), children_seconds() - before);
    Measured { out, seconds, processor, megabytes: kibibytes * 1024.0 / 1e6 }
}

/// The processor time of the children that have ended: fields 16 and 17, in hundredths of a second.
fn children_seconds() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").expect("this is Linux");
    let after_name = stat.rsplit_once(')').expect("it has a name").1.split_whitespace();
    after_name.skip(13).take(2).map(|ticks| ticks.parse::<f64>().expect("a number") / 100.0).sum()
}

/// The first one or two of the cores that this process may use.
fn cores(count: usize) -> String {
    let status = fs::read_to_string("/proc/self/status").expect("this is Linux");
    let list = status
        .lines()
        .find_map(|line| line.strip_prefix("Cpus_allowed_list:"))
        .expect("the kernel reports it");
    let allowed = list.trim().split(',').flat_map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        first.parse::<u32>().expect("a core")..=last.parse().expect("a core")
    });
    allowed.take(count).map(|core| core.to_string()).collect::<Vec<_>>().join(",")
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
