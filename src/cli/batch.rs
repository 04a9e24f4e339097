//! `defilade batch`: scenarios over a range of seeds, into a CSV file.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lab::{Batch, BatchScenario};
use scenario::FileSnapshot;

use super::commanders::CommanderOptions;
use super::vary::{self, Subject, Variation};
use super::{outputs, progress, say};

#[derive(clap::Args)]
pub struct Args {
    /// Scenarios' paths, or shipped scenarios' names. `generated` is a new battle for each seed
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,
    /// The seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    seeds: RangeInclusive<u64>,
    #[command(flatten)]
    who: CommanderOptions,
    /// Fight every battle a second time, with the AIs on each other's sides
    #[arg(long)]
    swap: bool,
    /// Fight with each of these values of a key, such as conditions.weather=clear,fog, in every combination
    #[arg(long, value_name = "KEY=A,B,...")]
    vary: Vec<Variation>,
    /// Also list every unit lost, with its killer, weapon and range
    #[arg(long, value_name = "F.csv")]
    losses: Option<PathBuf>,
    /// Battles to fight at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = super::thread_count())]
    threads: Option<u16>,
    /// The results. Battles that are in it already are not fought again
    #[arg(long, value_name = "F.csv")]
    out: PathBuf,
}

fn seed_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("the first seed is past the last"),
        _ => Err("write two whole numbers, such as 1..100"),
    }
}

pub fn run(args: Args) -> Result<()> {
    let threads = super::threads(args.threads);
    let (variants, who) = (vary::combinations(&args.vary)?, args.who.read()?);
    let outputs = || [&args.out].into_iter().chain(&args.losses);
    outputs::check(outputs(), &[])?;
    let (mut entries, mut inputs, snapshot) = (Vec::new(), who.files(), FileSnapshot::begin());
    let checking = progress::bar("variants checked", 0, (args.files.len() * variants.len()) as u64);
    for file in &args.files {
        scenario::noting_files_read(&mut inputs, || {
            let subject = Subject::read(file, &variants[0], &snapshot)?;
            for (number, settings) in variants.iter().enumerate() {
                let (maker, sample) = subject.variant(settings)?;
                let named = who.of_sides(&sample.setting).with_context(|| file.clone())?;
                if number == 0 {
                    checking.suspend(|| who.note_the_idle(&sample))?;
                }
                let entry = BatchScenario::new(file, maker, &sample, settings, named)?;
                let swapped = args.swap.then(|| entry.swapped());
                entries.extend([entry].into_iter().chain(swapped));
                checking.inc(1);
            }
            anyhow::Ok(())
        })?;
    }
    drop(checking);

    let batch = Batch::new(entries, args.seeds, who.bot_timeout, &args.out, args.losses.as_deref())?;
    outputs::check_apart(outputs(), &inputs)?;
    for (path, line) in batch.stray_lines() {
        let copy = outputs::keep_beside(path, line)?;
        say!(
            "note: the last line of {} is no whole row, and was moved to {}",
            path.display(),
            copy.display()
        );
    }
    let (battles, done) = batch.size();
    let progress = progress::bar("battles", done, battles);
    let mut failed = 0u64;
    batch.run(threads, |ended| {
        progress.inc(1);
        if let Err(error) = ended {
            failed += 1;
            progress.suspend(|| say!("error: {error:#}"));
        }
    })?;
    progress.finish_and_clear();
    say!(
        "{}: {} of {battles} battles fought now, {done} earlier",
        args.out.display(),
        battles - done - failed
    );
    ensure!(failed == 0, "{failed} failed and got no row; the same command tries those again");
    Ok(())
}
