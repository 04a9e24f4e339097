//! The main thread's work in a frame, and the time to a battle's first frame, in the real window.
//!
//! It needs `Xvfb`, `xdotool` and a Vulkan driver. Work is the thread's processor time from the start of
//! a frame until it is handed over for drawing. The clock time beside it also counts the moments in
//! which a software renderer had the core.

#[path = "../tests/cli/screen.rs"]
#[allow(dead_code)]
mod screen;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use screen::Screen;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (name, size, units) in [("bench", 512, 500), ("division", 1024, 5000)] {
        let generate = format!("generate --out home/scenarios/{name} --seed 1 --size {size} --units {units}");
        let generated = Command::new(env!("CARGO_BIN_EXE_defilade"))
            .args(generate.split(' '))
            .current_dir(folder)
            .output();
        assert!(generated.unwrap().status.success());
    }
    fs::write(folder.join("home/settings.toml"), "pause_on_trouble = false\npause_on_message = false")
        .unwrap();
    first_frame(folder);
    battle(folder, "bench", 500);
    battle(folder, "division", 5000);
    mass_order(folder);
}

fn first_frame(folder: &Path) {
    let mut screen = Screen::open(folder, &[]);
    screen.click("Scenarios");
    let mut total = Duration::ZERO;
    for (button, result) in [("River Crossing", "Force the river"), ("Play", "Start the battle")] {
        let place = screen.place_of(button);
        screen.point_at(place);
        let start = Instant::now();
        screen.xdotool(&["click", "1"]);
        screen.wait_for(result);
        total += start.elapsed();
    }
    println!("Choosing river-crossing, then Play, to its first frame: {:.2} s", total.as_secs_f32());
}

/// Two commanders, seen by the observer, who has all the units and their routes to draw.
fn battle(folder: &Path, name: &str, units: u32) {
    let mut screen = Screen::open(folder, &["play", name, "--watch"]);
    screen.click("Start the battle");
    screen.click("15×");
    measure(&format!("{units} units at 15×, for 19 minutes of battle"), folder, || {
        for left in (40..60).rev().step_by(2) {
            screen.wait_for(&format!("{left} min left"));
        }
    });
}

fn mass_order(folder: &Path) {
    give_all_to_blue(&folder.join("home/scenarios/bench/scenario.toml"));
    let mut screen = Screen::open(folder, &["play", "bench"]);
    screen.key("F3");
    screen.key("Home");
    screen.click("Start the battle");
    screen.click("15×");
    let mut routed = String::new();
    measure("The same while all 500 are ordered to a corner", folder, || {
        screen.key("F2");
        screen.click_at([400.0, 540.0], 3);
        routed = screen.wait_for("routed in");
        screen.wait_for("55 min left");
    });
    println!("  every one {routed}");
    measure("The same during five saves", folder, || {
        for left in (50..55).rev() {
            screen.key("F5");
            screen.wait_for("Saved as");
            screen.wait_for(&format!("{left} min left"));
        }
    });
}

/// Red keeps a reinforcement that comes at the very end, so that the battle goes on.
fn give_all_to_blue(path: &Path) {
    let mut file: toml::Table = fs::read_to_string(path).unwrap().parse().unwrap();
    file.insert("command_delay".into(), false.into());
    let formations = file["formation"].as_array_mut().unwrap();
    let at = formations.iter().find_map(|formation| formation.get("at")).unwrap().clone();
    formations.iter_mut().for_each(|formation| formation["side"] = "blue".into());
    let mut late: toml::Table =
        "id = 'late'\nside = 'red'\nunits = ['truck']\narrive_minute = 59".parse().unwrap();
    late.insert("at".into(), at);
    formations.push(late.into());
    fs::write(path, file.to_string()).unwrap();
}

fn measure(name: &str, folder: &Path, work: impl FnOnce()) {
    let read = || fs::read_to_string(folder.join("probe.frames")).unwrap();
    let before = read().lines().count();
    work();
    let frames = read();
    let figures = |column: usize| {
        let micros = frames.lines().skip(before).filter_map(|line| line.split(' ').nth(column)?.parse().ok());
        let mut micros: Vec<u32> = micros.collect();
        micros.sort_unstable();
        let [median, high, worst] =
            [50, 99, 100].map(|share| micros[(micros.len() - 1) * share / 100] as f32 / 1000.0);
        format!("median {median:.1} ms, 99th percentile {high:.1} ms, worst {worst:.1} ms")
    };
    println!("{name} ({} frames)", frames.lines().count() - before);
    println!("  work:  {}\n  clock: {}", figures(0), figures(1));
}
