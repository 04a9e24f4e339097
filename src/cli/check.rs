//! `defilade check`: every problem in some scenarios, and a picture of one.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{bail, ensure};
use scenario::{Depth, ParsedCampaign, ParsedScenario, Problems, Scenario, Source, noting_files_read};

use super::outputs::{self, Seal};
use super::say;

#[derive(clap::Args)]
pub struct Args {
    /// The paths or names of scenarios, campaigns or rule packs
    #[arg(value_name = "FILE", required_unless_present = "schema")]
    files: Vec<String>,
    /// Draw the scenario, with both sides' forces, to a PNG
    #[arg(long, value_name = "F.png")]
    picture: Option<PathBuf>,
    /// Print the JSON Schema of scenario files, for completion in text editors
    #[arg(long, exclusive = true)]
    schema: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    if args.schema {
        return Ok(out.write_all(scenario::schema_text().as_bytes())?);
    }
    let too_many = args.picture.is_some() && args.files.len() > 1;
    ensure!(!too_many, super::WrongCall("--picture draws one scenario at a time".into()));
    outputs::check(&args.picture, &[])?;
    let mut failed = 0;
    for file in &args.files {
        if args.picture.is_none()
            && let Some(pack) = Source::find(file).ok().filter(Source::is_pack)
        {
            failed += usize::from(!pack_is_sound(&pack, &mut out)?);
            continue;
        }
        if let Some(campaign) = Source::find(file).ok().filter(Source::is_campaign) {
            ensure!(
                args.picture.is_none(),
                super::WrongCall("--picture draws a scenario, not a campaign".into())
            );
            failed += usize::from(!campaign_is_sound(&campaign, &mut out)?);
            continue;
        }
        let mut inputs = Vec::new();
        match noting_files_read(&mut inputs, || review(file)) {
            Ok((scenario, warnings)) => {
                if !warnings.list.is_empty() {
                    say!("{warnings}\n");
                }
                if let Some(path) = &args.picture {
                    outputs::check([path], &inputs)?;
                    outputs::write(path, Seal::Png("check"), &super::laydown::picture(&scenario).png())?;
                }
                passed(&mut out, &warnings.file, &facts(&scenario))?;
            }
            Err(problems) => {
                say!("{problems}\n");
                failed += 1;
            }
        }
    }
    if failed > 0 {
        bail!("{failed} of {} failed the check", args.files.len());
    }
    Ok(())
}

fn pack_is_sound(pack: &Source, out: &mut impl Write) -> io::Result<bool> {
    let problems = scenario::check_pack(pack);
    if !problems.list.is_empty() {
        say!("{problems}\n");
        return Ok(false);
    }
    passed(out, &pack.name, "a rule pack").map(|()| true)
}

fn campaign_is_sound(source: &Source, out: &mut impl Write) -> io::Result<bool> {
    let parsed = ParsedCampaign::of(source, Depth::Design);
    if !parsed.problems.list.is_empty() {
        say!("{}\n", parsed.problems);
    }
    let Ok(plan) = parsed.into_plan() else { return Ok(false) };
    let facts = format!(
        "a campaign of {} battle{}",
        plan.battles.len(),
        if plan.battles.len() == 1 { "" } else { "s" }
    );
    passed(out, &source.name, &facts).map(|()| true)
}

fn passed(out: &mut impl Write, file: &str, facts: &str) -> io::Result<()> {
    match writeln!(out, "{file}: ok, {facts}") {
        // A reader that has gone must not turn a failed check into a passed one.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

fn review(file: &str) -> Result<(Scenario, Problems), Problems> {
    let reading = ParsedScenario::of(&Source::find(file)?, None, Depth::Design);
    let warnings = reading.problems.clone();
    Ok((reading.into_scenario()?, warnings))
}

fn facts(scenario: &Scenario) -> String {
    let (map, minutes) = (&scenario.setting.map, scenario.setting.minutes);
    format!("{} x {} cells, {} units, {minutes} minutes", map.width(), map.height(), scenario.units().len())
}
