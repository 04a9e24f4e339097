//! `defilade report`: win rates and losses from the files of batches.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use lab::Report;
use store::read_sheet;

use super::outputs::{self, Seal};
use super::say;

#[derive(clap::Args)]
pub struct Args {
    /// Files that `batch` wrote
    #[arg(value_name = "F.csv", required = true)]
    files: Vec<PathBuf>,
    /// Files that `batch --losses` wrote, for who killed whom, from how far and when
    #[arg(long, value_name = "F.csv", num_args = 1..)]
    losses: Vec<PathBuf>,
    /// The side whose wins the variants are compared by [default: the first]
    #[arg(long, value_name = "ID")]
    side: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Also write it as one HTML page with charts
    #[arg(long, value_name = "F")]
    html: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    outputs::check(&args.html, &[&args.files[..], &args.losses].concat())?;
    let results = read_all(&args.files, read_sheet)?;
    let report = Report::of(&results, &read_all(&args.losses, read_sheet)?, args.side.as_deref())?;
    if let repeats @ 1.. = results.len() as u64 - report.battles() {
        say!("note: rows left out because they repeat a battle: {repeats}");
    }
    for note in &report.notes {
        say!("note: {note}");
    }
    if let Some(path) = &args.html {
        outputs::write(path, Seal::Html("report"), report.html().as_bytes())?;
    }
    let text = if args.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn read_all<R>(files: &[PathBuf], read: fn(&Path) -> Result<(Vec<R>, bool)>) -> Result<Vec<R>> {
    let mut all = Vec::new();
    for file in files {
        let (rows, unfinished) = read(file)?;
        if unfinished {
            say!("note: the last line of {} is unfinished, and was left out", file.display());
        }
        if all.is_empty() { all = rows } else { all.extend(rows) }
    }
    Ok(all)
}
