//! A commander's skill and temperament, as figures in a file.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{LazyLock, Once};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml_edit::{Document, DocumentMut, value};

/// It explains every figure.
const SHIPPED: &str = assets::DOCTRINE;
const MAX_FILE_BYTES: u64 = 1 << 20;
pub const MAX_LOOK_AHEAD: u32 = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Doctrine {
    pub look_ahead: u32,
    pub covered_routes: bool,
    pub fire_plan: bool,
    pub reconnaissance: bool,
    pub turn_seconds: u32,
    pub plan_seconds: u32,
    pub misjudgement: f32,
    pub weights: Weights,
}

/// A weight that is read, and does nothing.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "f32")]
pub struct Retired;

impl From<f32> for Retired {
    fn from(_: f32) -> Retired {
        Retired
    }
}

/// Says once, however many battles read the file, which of its weights do nothing.
fn name_retired(text: &str) {
    static NAMED: Once = Once::new();
    let Ok(file) = Document::parse(text) else { return };
    let is_set = |name: &&str| file.get("weights").is_some_and(|weights| weights.get(name).is_some());
    let names: Vec<&str> = RETIRED.iter().copied().filter(is_set).collect();
    if !names.is_empty() {
        NAMED.call_once(|| {
            _ = writeln!(
                io::stderr(),
                "warning: a doctrine sets weights that the commander no longer has: {}",
                names.join(", ")
            )
        });
    }
}

/// Each weight is written once here, with the range in which it makes sense.
macro_rules! weights {
    ($($name:ident: $range:expr,)* ; retired: $($retired:ident)*) => {
        const RETIRED: &[&str] = &[$(stringify!($retired),)*];

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Weights {
            $(pub $name: f32,)*
            // Users' doctrines and saves may have these.
            $(#[serde(skip_serializing)] pub $retired: Retired,)*
        }

        impl Weights {
            /// Every weight with its name and range.
            pub fn each(&mut self) -> impl Iterator<Item = (&'static str, RangeInclusive<f32>, &mut f32)> {
                [$((stringify!($name), $range, &mut self.$name),)*].into_iter()
            }
        }

        impl Default for Weights {
            fn default() -> Self {
                Weights { $($name: shipped(&["weights", stringify!($name)]),)* $($retired: Retired,)* }
            }
        }
    };
}

weights! {
    objectives: 0.3..=4.0,
    caution: 0.2..=2.0,
    commitment: 0.0..=0.4,
    steadfastness: 0.0..=1.0,
    breadth: 0.0..=4.0,
    enemy_estimate: 0.4..=1.5,
    field_of_fire: 0.0..=14.0,
    cover: 0.0..=4.0,
    overlooked: 0.0..=30.0,
    giving_ground: 1.0..=100.0,
    haste: 0.0..=2.0,
    wariness: 0.0..=20.0,
    ambush_range: 400.0..=4500.0,
    stand_off: 0.0..=1800.0,
    garrison: 0.1..=1.0,
    reserve: 0.0..=0.5,
    overwatch_distance: 0.0..=3000.0,
    patience: 0.0..=900.0,
    attack_odds: 0.5..=4.0,
    fire_support: 0.0..=1.0,
    fixing: 0.0..=0.6,
    preparation: 0.0..=600.0,
    worth_shelling: 5.0..=200.0,
    worth_screening: 1.0..=400.0,
    ; retired:
    urgency luck approach defender_edge lethality frontage crossfire enemy_reaction return_fire
    hull_down crest keyhole outgunned detour worth_avoiding detour_danger detour_time boldness
    killing_range prudence probe_distance probing support_distance readiness start_line assault_breadth
    assault_spacing assembly spent screen_unsighted unmask_range shell_reserve suspicion gun_reach
}

fn shipped<T: DeserializeOwned>(keys: &[&str]) -> T {
    static FILE: LazyLock<toml::Value> =
        LazyLock::new(|| toml::from_str(SHIPPED).expect("the embedded doctrine is valid"));
    let figure = keys.iter().fold(&*FILE, |table, key| &table[key]);
    figure.clone().try_into().expect("the embedded doctrine is valid")
}

impl Default for Doctrine {
    fn default() -> Self {
        Doctrine {
            look_ahead: shipped(&["look_ahead"]),
            covered_routes: shipped(&["covered_routes"]),
            fire_plan: shipped(&["fire_plan"]),
            reconnaissance: shipped(&["reconnaissance"]),
            turn_seconds: shipped(&["turn_seconds"]),
            plan_seconds: shipped(&["plan_seconds"]),
            misjudgement: shipped(&["misjudgement"]),
            weights: Weights::default(),
        }
    }
}

impl Doctrine {
    /// Slow to react, impatient, careless of the ground, and piecemeal in attack.
    pub fn easy() -> Doctrine {
        let usual = Doctrine::default();
        Doctrine {
            look_ahead: 1,
            covered_routes: false,
            fire_plan: false,
            reconnaissance: false,
            turn_seconds: 60,
            plan_seconds: 600,
            misjudgement: 0.3,
            weights: Weights {
                cover: 0.2,
                field_of_fire: 2.0,
                garrison: 0.8,
                overwatch_distance: 0.0,
                patience: 0.0,
                ambush_range: 1200.0,
                worth_shelling: 200.0,
                ..usual.weights
            },
        }
    }

    /// Quicker to react and further-sighted. It waits for the enemy further back and for longer, and fires at any range.
    pub fn hard() -> Doctrine {
        let usual = Doctrine::default();
        Doctrine {
            look_ahead: 6,
            turn_seconds: 4,
            misjudgement: 0.0,
            weights: Weights {
                overwatch_distance: 1000.0,
                patience: 700.0,
                caution: 2.0,
                haste: 0.4,
                worth_shelling: 10.0,
                ambush_range: 4500.0,
                ..usual.weights
            },
            ..usual
        }
    }

    /// The shipped one.
    pub fn usual() -> &'static Doctrine {
        static USUAL: LazyLock<Doctrine> = LazyLock::new(Doctrine::default);
        &USUAL
    }

    /// An error names the file and the line.
    pub fn read(path: &Path) -> Result<Doctrine, String> {
        let file = path.display();
        let about = std::fs::metadata(path).map_err(|error| format!("{file}: {error}"))?;
        if !about.is_file() || about.len() > MAX_FILE_BYTES {
            return Err(format!("{file}: a doctrine is a text file of 1 MiB at most"));
        }
        let bytes = std::fs::read(path).map_err(|error| format!("{file}: {error}"))?;
        let at = |offset| format!("{file}:{}", model::line_number(&bytes, offset));
        let text = str::from_utf8(&bytes).map_err(|error| {
            format!("{}: this is not UTF-8 text; save it again with that encoding", at(error.valid_up_to()))
        })?;
        Doctrine::parse(text).map_err(|(offset, cause)| {
            let help = model::odd_space(text, offset).map(|help| format!("; {help}")).unwrap_or_default();
            format!("{}: {cause}{help}", at(offset))
        })
    }

    /// The same for the same figures, however they were written.
    pub fn digest(&self) -> u32 {
        xxhash_rust::xxh3::xxh3_64(&rmp_serde::to_vec_named(self).expect("a doctrine is plain data")) as u32
    }

    /// This one with some figures changed, by lines such as `weights.cover = 2`.
    pub fn with(&self, lines: &str) -> Result<Doctrine, String> {
        let mut file: DocumentMut = self.to_toml().parse().expect("a doctrine is written as TOML");
        let changes: DocumentMut =
            lines.parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
        for (keys, figure) in changes.get_values() {
            *keys.iter().fold(file.as_item_mut(), |table, key| &mut table[key.get()]) = value(figure.clone());
        }
        Doctrine::parse(&file.to_string()).map_err(|(_, cause)| cause)
    }

    /// An error is an offset in the text and a cause.
    fn parse(text: &str) -> Result<Doctrine, (usize, String)> {
        let mut doctrine: Doctrine = toml::from_str(text)
            .map_err(|error| (error.span().map_or(0, |span| span.start), error.message().to_owned()))?;
        name_retired(text);
        let Some((name, range)) = doctrine.out_of_range() else { return Ok(doctrine) };
        let offset = Document::parse(text)
            .ok()
            .and_then(|file| Some(file.get(name).or_else(|| file.get("weights")?.get(name))?.span()?.start));
        Err((offset.unwrap_or(0), format!("`{name}` must be from {} to {}", range.start(), range.end())))
    }

    fn out_of_range(&mut self) -> Option<(&'static str, RangeInclusive<f32>)> {
        let skills = [
            ("look_ahead", 0.0..=MAX_LOOK_AHEAD as f32, self.look_ahead as f32),
            ("turn_seconds", 1.0..=600.0, self.turn_seconds as f32),
            ("plan_seconds", 30.0..=7200.0, self.plan_seconds as f32),
            ("misjudgement", 0.0..=1.0, self.misjudgement),
        ];
        let weights = self.weights.each().map(|(name, range, weight)| (name, range, *weight));
        let mut figures = skills.into_iter().chain(weights);
        figures.find(|(_, range, figure)| !range.contains(figure)).map(|(name, range, _)| (name, range))
    }

    /// The shipped file, comments and all, with these figures in it.
    pub fn to_toml(&self) -> String {
        let mut file: DocumentMut = SHIPPED.parse().expect("the embedded doctrine is valid");
        // By way of text, so that 0.3 is not widened to 0.30000001192092896.
        let decimal = |figure: f32| value(figure.to_string().parse().unwrap_or(f64::from(figure)));
        file["look_ahead"] = value(i64::from(self.look_ahead));
        file["covered_routes"] = value(self.covered_routes);
        file["fire_plan"] = value(self.fire_plan);
        file["reconnaissance"] = value(self.reconnaissance);
        file["turn_seconds"] = value(i64::from(self.turn_seconds));
        file["plan_seconds"] = value(i64::from(self.plan_seconds));
        file["misjudgement"] = decimal(self.misjudgement);
        for (name, _, weight) in self.weights.clone().each() {
            file["weights"][name] = decimal(*weight);
        }
        file.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Doctrine, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.toml");
        std::fs::write(&path, text).unwrap();
        Doctrine::read(&path)
    }

    #[test]
    fn the_built_in_doctrines_are_in_range_and_survive_a_file() {
        for doctrine in [Doctrine::easy(), Doctrine::default(), Doctrine::hard()] {
            assert_eq!(read(&doctrine.to_toml()), Ok(doctrine));
        }
    }

    #[test]
    fn a_file_saved_on_windows_changes_only_what_it_names() {
        let mut expected = Doctrine { look_ahead: 2, ..Doctrine::default() };
        expected.weights.caution = 2.0;
        assert_eq!(read("\u{feff}look_ahead = 2\r\n\r\n[weights]\r\ncaution = 2\r\n"), Ok(expected));
    }

    #[test]
    fn weights_that_have_gone_are_still_read() {
        assert_eq!(read("[weights]\nsuspicion = 2\nkeyhole = 9.0"), Ok(Doctrine::default()));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, expected) in [
            ("\nlook_ahed = 2", "mine.toml:2: unknown field `look_ahed`"),
            ("\n\nlook_ahead = 99", "mine.toml:3: `look_ahead` must be from 0 to 6"),
            ("[weights]\n\n\ncover = nan", "mine.toml:4: `cover` must be from 0 to 4"),
            ("[weights]\ncover = 'much'", "mine.toml:2: invalid type"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
