//! Over 100 generated maps: does a company arrive whole, and does a platoon keep to the estimate?
//!
//! `cargo bench --no-default-features --bench marches`

#[expect(dead_code, reason = "the command tests use the rest")]
#[path = "../tests/cli/desk.rs"]
mod desk;
#[path = "../tests/cli/trek.rs"]
mod trek;

use std::process::ExitCode;

const MAPS: u32 = 100;

fn main() -> ExitCode {
    let treks: Vec<_> = (1..=MAPS).filter_map(|seed| Some((seed, trek::trek(seed, 512)?))).collect();
    println!(
        "| Mode | Maps with a route | Companies that arrived whole | Platoon's time over the estimate: least, mean, most |"
    );
    println!("| --- | --- | --- | --- |");
    for mode in ["shortest", "quickest", "covered"] {
        let treks: Vec<_> = treks.iter().map(|(_, trek)| trek).filter(|trek| trek.mode == mode).collect();
        let ratios = || treks.iter().map(|trek| trek.platoon_ratio);
        println!(
            "| {mode} | {} | {} | {:.3}, {:.3}, {:.3} |",
            treks.len(),
            treks.iter().filter(|trek| trek.company_arrived).count(),
            ratios().fold(f64::INFINITY, f64::min),
            ratios().sum::<f64>() / treks.len() as f64,
            ratios().fold(0.0, f64::max),
        );
    }
    let failed =
        treks.iter().filter(|(_, trek)| !trek.company_arrived || (trek.platoon_ratio - 1.0).abs() > 0.15);
    let failed: Vec<_> = failed.map(|(seed, _)| seed).collect();
    if failed.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("these maps fell short: {failed:?}");
    ExitCode::FAILURE
}
