//! The bar that long work shows on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// It is drawn at once, and goes when it is dropped.
pub fn bar(things: &str, done: u64, all: u64) -> ProgressBar {
    let template = format!("{{wide_bar}} {{pos}}/{{len}} {things}, {{elapsed}} so far, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is sound");
    let bar =
        ProgressBar::new(all).with_style(style).with_position(done).with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar.enable_steady_tick(Duration::from_millis(500));
    bar
}
