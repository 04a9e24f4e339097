//! `batch --vary`: the variants of an experiment, and the scenario of each.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Parser;
use lab::ScenarioMaker;
use scenario::Source;
use store::Settings;

use super::WrongCall;
use super::generate::{self, BattleOptions};

const MAX_VARIANTS: usize = 10_000;
/// In place of a file, unless there is one of this name.
const GENERATED: &str = "generated";
/// Keys that begin with this are options of `generate`.
const GENERATE: &str = "generate.";
/// Joins keys that are to have the same value.
const TOGETHER: char = '+';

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

pub fn maker(file: &str, settings: &Settings) -> Result<ScenarioMaker> {
    ensure!(!store::is_stored(Path::new(file)), "{file}: a batch takes scenarios, not saves or replays");
    let singly = settings
        .iter()
        .flat_map(|(keys, value)| keys.split(TOGETHER).map(move |key| (key.to_owned(), value.clone())));
    let (options, keys): (Vec<_>, Vec<_>) = singly.partition(|(key, _)| key.starts_with(GENERATE));
    let label =
        settings.iter().fold(file.to_owned(), |label, (key, value)| format!("{label}, {key}={value}"));
    let apply = move |source: &Source, ground: Option<&_>| {
        let keys: Vec<(&str, &str)> = keys.iter().map(|(key, value)| (&**key, &**value)).collect();
        scenario::varied(source, ground, &keys).map_err(|fault| anyhow!("{label}: {fault}"))
    };
    let source = Source::find(file);
    if source.is_err() && file.eq_ignore_ascii_case(GENERATED) {
        let depends_on_seed = !options.iter().any(|(key, _)| key == "generate.map");
        let options = battle_options(&options)?;
        let make = move |seed| {
            let mut options = options.clone();
            options.seed = if depends_on_seed { seed } else { options.seed };
            let (file, map) = generate::generator(options)?.compose();
            apply(&Source::typed(&file.to_text()), Some(&map))
        };
        return Ok(ScenarioMaker { make: Box::new(make), depends_on_seed, name: Some("Generated".into()) });
    }
    if let Some((key, _)) = options.first() {
        bail!("{file}: `{key}` is for generated battles; give `{GENERATED}` in place of the file");
    }
    let (source, file, is_plain) = (source?, file.to_owned(), settings.is_empty());
    let make = move |_| if is_plain { Ok(scenario::load(&file)?) } else { apply(&source, None) };
    Ok(ScenarioMaker { make: Box::new(make), depends_on_seed: false, name: None })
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
