//! `batch --vary`: the variants of an experiment, and the scenario of each.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Parser;
use lab::ScenarioMaker;
use scenario::{BattleGenerator, Depth, FileSnapshot, ParsedScenario, Scenario, Source};
use store::{RunIdentity, Settings};

use super::WrongCall;
use super::generate::{self, BattleOptions};

const MAX_VARIANTS: usize = 10_000;
/// In place of a file, unless there is one of this name.
const GENERATED: &str = "generated";
/// Keys that begin with this are options of `generate`.
const GENERATE: &str = "generate.";
/// Joins keys that are to have the same value.
const TOGETHER: char = '+';
/// The cells each way of a small battle, whose digest stands for the generator.
const PROBE_SIZE: u16 = 96;

#[derive(Clone)]
pub struct Variation {
    key: String,
    values: Vec<String>,
}

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, list) =
            text.split_once('=').ok_or("write it as KEY=A,B, such as conditions.weather=clear,fog")?;
        let key = key.trim().to_lowercase();
        if let Some(key) =
            key.split(TOGETHER).find(|key| ["", "seed", "name", "format", "generate.seed"].contains(key))
        {
            return Err(format!(
                "`{key}` cannot be varied; --seeds gives the seeds, and generate.map the maps"
            ));
        }
        // A comma inside brackets or quotes belongs to its value.
        let (mut depth, mut quoted) = (0, false);
        let parts_values = |letter| {
            quoted ^= letter == '"';
            depth +=
                i32::from(!quoted) * (i32::from("[{".contains(letter)) - i32::from("]}".contains(letter)));
            letter == ',' && depth == 0 && !quoted
        };
        let values: Vec<String> = list.split(parts_values).map(|value| value.trim().to_owned()).collect();
        if values.iter().any(String::is_empty) {
            Err("a value is empty".into())
        } else {
            Ok(Variation { key, values })
        }
    }
}

/// With nothing varied, there is one with no settings.
pub fn combinations(variations: &[Variation]) -> Result<Vec<Settings>> {
    let mut keys: Vec<&str> = variations.iter().flat_map(|it| it.key.split(TOGETHER)).collect();
    keys.sort_unstable();
    if let Some(twice) = keys.windows(2).find(|pair| pair[0] == pair[1]) {
        bail!(WrongCall(format!("`{}` is varied twice", twice[0])));
    }
    let count = variations.iter().fold(1, |count: usize, it| count.saturating_mul(it.values.len()));
    ensure!(count <= MAX_VARIANTS, "that is {count} variants, and the limit is {MAX_VARIANTS}");
    Ok(variations.iter().fold(vec![Settings::new()], |earlier, Variation { key, values }| {
        let with = |settings: &Settings, value: &String| {
            settings.clone().into_iter().chain([(key.clone(), value.clone())]).collect()
        };
        earlier.iter().flat_map(|settings| values.iter().map(move |value| with(settings, value))).collect()
    }))
}

/// A file of a batch, or the generator. It is read once for all its variants.
pub struct Subject {
    file: String,
    snapshot: FileSnapshot,
    identity: RunIdentity,
    /// Those that the identity stands for already.
    files: Vec<PathBuf>,
    /// Of the generator, one battle with the first variant's options.
    plain: Arc<(Source, Scenario)>,
    is_generated: bool,
}

type Keys = Vec<(String, String)>;

impl Subject {
    pub fn read(file: &str, first: &Settings, snapshot: &FileSnapshot) -> Result<Subject> {
        ensure!(!store::is_stored(Path::new(file)), "{file}: a batch takes scenarios, not saves or replays");
        let (options, mut files) = (options_and_keys(first).0, Vec::new());
        let source = snapshot.reading(|| Source::find(file));
        let is_generated = source.is_err() && file.eq_ignore_ascii_case(GENERATED);
        let identity = RunIdentity::new(ai::VERSION);
        let (plain, identity) = if is_generated {
            let units = BattleGenerator::usual_units(PROBE_SIZE);
            let probe = BattleGenerator { size: PROBE_SIZE, units, ..BattleGenerator::default() }.scenario();
            (snapshot.reading(|| generated(battle_options(&options)?))?, identity.with_scenarios([&probe]))
        } else if let Some((key, _)) = options.first() {
            bail!("{file}: `{key}` is for generated battles; give `{GENERATED}` in place of the file");
        } else {
            let scenario =
                scenario::noting_files_read(&mut files, || snapshot.reading(|| scenario::load(file)))?;
            let identity = identity.with_scenarios([&scenario]);
            ((source?, scenario), identity)
        };
        let (file, snapshot, plain) = (file.to_owned(), snapshot.clone(), Arc::new(plain));
        Ok(Subject { file, snapshot, identity, files, plain, is_generated })
    }

    /// What makes a variant's scenarios, and one with its keys. That shows them to be sound, and takes no new map.
    pub fn variant(&self, settings: &Settings) -> Result<(ScenarioMaker, Scenario)> {
        let (options, keys) = options_and_keys(settings);
        let label =
            settings.iter().fold(self.file.clone(), |label, (key, value)| format!("{label}, {key}={value}"));
        let apply = move |(source, plain): &(Source, Scenario)| {
            let keys: Vec<(&str, &str)> = keys.iter().map(|(key, value)| (&**key, &**value)).collect();
            scenario::varied(source, plain, &keys).map_err(|fault| anyhow!("{label}: {fault}"))
        };
        let depends_on_seed = self.is_generated && !options.iter().any(|(key, _)| key == "generate.map");
        let options = self.is_generated.then(|| battle_options(&options)).transpose()?;
        let mut files = Vec::new();
        let check = || {
            options.clone().map(generate::generator).transpose()?;
            apply(&self.plain)
        };
        let sample = scenario::noting_files_read(&mut files, || self.snapshot.reading(check))?;
        // A setting may name a pack or a map of its own.
        let identity =
            files.iter().filter(|it| !self.files.contains(it)).fold(self.identity.clone(), |all, path| {
                all.with_digest(format!("the file {}", path.display()), &self.snapshot.contents(path))
            });
        let (snapshot, plain) = (self.snapshot.clone(), self.plain.clone());
        let make = move |seed| {
            snapshot.reading(|| {
                let Some(mut options) = options.clone() else { return apply(&plain) };
                options.seed = if depends_on_seed { seed } else { options.seed };
                apply(&generated(options)?)
            })
        };
        let name = self.is_generated.then(|| "Generated".into());
        Ok((ScenarioMaker { make: Box::new(make), depends_on_seed, name, identity }, sample))
    }
}

/// The generator's, and the scenario's.
fn options_and_keys(settings: &Settings) -> (Keys, Keys) {
    let singly = settings
        .iter()
        .flat_map(|(keys, value)| keys.split(TOGETHER).map(move |key| (key.to_owned(), value.clone())));
    singly.partition(|(key, _)| key.starts_with(GENERATE))
}

fn generated(options: BattleOptions) -> Result<(Source, Scenario)> {
    let (file, map) = generate::generator(options)?.compose();
    let source = Source::typed(&file.to_text());
    let scenario = ParsedScenario::of(&source, Some(&map), Depth::Errors).into_scenario()?;
    Ok((source, scenario))
}

fn battle_options(settings: &[(String, String)]) -> Result<BattleOptions> {
    #[derive(Parser)]
    #[command(no_binary_name = true, disable_help_flag = true)]
    struct Options {
        #[command(flatten)]
        battle: BattleOptions,
    }
    let argument = |(key, value): &(String, String)| {
        let option = key.trim_start_matches(GENERATE);
        format!("--{}={}", if option == "map" { "seed" } else { option }, value.trim_matches(['"', '[', ']']))
    };
    let parsed = Options::try_parse_from(settings.iter().map(argument)).map_err(|error| {
        let text = error.to_string().replace("error: ", "").replace("--", GENERATE);
        let cause =
            text.lines().take_while(|line| !line.starts_with("Usage") && !line.starts_with("For more"));
        let line = Vec::from_iter(cause.map(str::trim).filter(|line| !line.is_empty())).join("; ");
        WrongCall(format!("{line}; `defilade generate --help` lists the options"))
    });
    Ok(parsed?.battle)
}
