//! Files that are cut, damaged, too new or too large; and files that are whole but hold nonsense.

use std::collections::BTreeMap;
use std::fs;

use fuzz::Dice;
use rand::RngExt;
use rmpv::Value;
use store::{FileKind, Packed, envelope};

use super::*;

/// A save and a replay from the thick of a battle.
struct Specimens {
    folder: TempDir,
    files: [(FileKind, Vec<u8>); 2],
}

impl Specimens {
    fn new() -> Specimens {
        let mut game = until(start(), 85);
        game.record();
        let (game, folder) = (until(game, 95), TempDir::new().unwrap());
        let [save, replay] = ["save", "replay"].map(|name| folder.path().join(name));
        game.save(&save).unwrap();
        game.replay().unwrap().write(&replay).unwrap();
        let files =
            [(FileKind::Save, fs::read(save).unwrap()), (FileKind::Replay, fs::read(replay).unwrap())];
        Specimens { folder, files }
    }

    /// Opens the bytes as a file, and does with it all that the game would.
    fn try_out(&self, kind: FileKind, bytes: &[u8]) -> Result<(), String> {
        let path = self.folder.path().join("spoilt");
        fs::write(&path, bytes).unwrap();
        if kind == FileKind::Save {
            let mut game = Game::load(&path).map_err(|error| error.to_string())?;
            (0..20).for_each(|_| game.step());
            game.replay();
            return game.save(&path).map_err(|error| error.to_string());
        }
        let replay = Replay::open(&path).map_err(|error| error.to_string())?;
        for viewer in [Viewer::Side(SideId::First), Viewer::Observer] {
            let situation = replay.situation(viewer, Tick(90));
            model::SideView::recalled(replay.scenario().setting.clone(), situation);
        }
        replay.tracks(replay.length());
        replay.verify().map(drop).map_err(|error| error.to_string())
    }

    /// The save with one value changed, behind a good checksum.
    fn save_with(&self, path: &str, value: impl Into<Value>) -> Result<(), String> {
        let mut tree = tree_of(&self.files[0]);
        let steps = path.split('.').map(|step| step.to_owned());
        *steps.fold(&mut tree, |tree, step| child(tree, &step)) = value.into();
        self.try_out(FileKind::Save, &file_of(FileKind::Save, tree))
    }
}

fn child<'a>(tree: &'a mut Value, step: &str) -> &'a mut Value {
    match tree {
        Value::Map(fields) => {
            &mut fields.iter_mut().find(|(name, _)| name.as_str() == Some(step)).expect(step).1
        }
        Value::Array(items) => &mut items[step.parse::<usize>().unwrap()],
        _ => panic!("no {step}"),
    }
}

/// A file's contents, with every packed part of it opened into `{"unpacked": [...]}`.
fn tree_of((kind, bytes): &(FileKind, Vec<u8>)) -> Value {
    fn values(packed: &Packed) -> Vec<Value> {
        let plain = packed.inflate().unwrap();
        let mut rest = &plain[..];
        std::iter::from_fn(|| rmpv::decode::read_value(&mut rest).ok()).map(opened).collect()
    }
    fn opened(tree: Value) -> Value {
        match (tree["size"].as_u64(), &tree["bytes"]) {
            (Some(size), Value::Binary(bytes)) => {
                Value::Map(vec![("unpacked".into(), values(&Packed { size, bytes: bytes.clone() }).into())])
            }
            _ => with_children(tree, opened),
        }
    }
    values(&envelope::unseal(&mut &bytes[..], *kind, &[]).unwrap()).remove(0)
}

fn file_of(kind: FileKind, tree: Value) -> Vec<u8> {
    fn packed(values: &[Value]) -> Packed {
        let mut plain = Vec::new();
        values
            .iter()
            .for_each(|value| rmpv::encode::write_value(&mut plain, &closed(value.clone())).unwrap());
        Packed::deflate(&plain)
    }
    fn closed(tree: Value) -> Value {
        match tree["unpacked"].as_array().map(|values| packed(values)) {
            Some(Packed { size, bytes }) => {
                Value::Map(vec![("size".into(), size.into()), ("bytes".into(), bytes.into())])
            }
            None => with_children(tree, closed),
        }
    }
    envelope::seal(kind, &packed(&[tree]))
}

fn with_children(tree: Value, change: fn(Value) -> Value) -> Value {
    match tree {
        Value::Map(fields) => {
            Value::Map(fields.into_iter().map(|(name, value)| (name, change(value))).collect())
        }
        Value::Array(items) => Value::Array(items.into_iter().map(change).collect()),
        leaf => leaf,
    }
}

/// The way to every value, grouped by field, so that a rare field is spoilt as often as a common one.
fn fields(tree: &Value, name: String, way: &mut Vec<usize>, found: &mut BTreeMap<String, Vec<Vec<usize>>>) {
    let children: Vec<(String, &Value)> = match tree {
        Value::Map(fields) => fields
            .iter()
            .map(|(key, value)| (format!("{name}.{}", key.as_str().unwrap_or("*")), value))
            .collect(),
        Value::Array(items) => items.iter().map(|item| (format!("{name}[]"), item)).collect(),
        _ => Vec::new(),
    };
    found.entry(name).or_default().push(way.clone());
    for (place, (name, child)) in children.into_iter().enumerate() {
        way.push(place);
        fields(child, name, way, found);
        way.pop();
    }
}

fn spoil(dice: &mut Dice, value: &mut Value) {
    match value {
        Value::Integer(number) => {
            let near = number.as_i64().unwrap_or(0).wrapping_add(fuzz::pick(dice, &[-1, 1, 2]));
            *value = fuzz::pick(dice, &[near, near, 0, 1, 5, 13, 47, 255, 65_535, u32::MAX.into(), i64::MAX])
                .into();
        }
        Value::F32(figure) => {
            *figure = fuzz::pick(
                dice,
                &[0.0, -1.0, 1e-30, 47.99, 48.0, 3e3, 9e5, -9e5, 1e30, f32::INFINITY, f32::NAN],
            );
        }
        Value::Boolean(flag) => *flag = !*flag,
        Value::Binary(bytes) => *bytes = fuzz::spoil(dice, bytes),
        Value::Array(items) if !items.is_empty() => {
            match (dice.random_range(0..4), dice.random_range(0..items.len())) {
                (0, _) => items.clear(),
                (1, at) => drop(items.remove(at)),
                (2, at) => items.push(items[at].clone()),
                (_, at) => items.swap(0, at),
            }
        }
        Value::String(_) => {
            *value =
                fuzz::pick(dice, &["", "é", "first", "second", "active", "destroyed", "air", "foot"]).into()
        }
        Value::Nil => *value = fuzz::pick(dice, &[0, 1, 9, 60_000]).into(),
        _ => *value = Value::Nil,
    }
}

#[test]
fn nonsense_behind_a_good_checksum_never_panics() {
    let specimens = Specimens::new();
    for file in &specimens.files {
        let (tree, mut found) = (tree_of(file), BTreeMap::new());
        assert_eq!(specimens.try_out(file.0, &file_of(file.0, tree.clone())), Ok(()));
        fields(&tree, file.0.to_string(), &mut Vec::new(), &mut found);
        let names: Vec<&String> = found.keys().collect();
        let mut outcomes = [0; 2];
        fuzz::rounds(120, |dice, spoilt| {
            let (mut tree, name) = (tree.clone(), fuzz::pick(dice, &names));
            let value =
                fuzz::pick(dice, &found[name]).into_iter().fold(&mut tree, |tree, place| match tree {
                    Value::Map(fields) => &mut fields[place].1,
                    list => child(list, &place.to_string()),
                });
            spoil(dice, value);
            *spoilt = format!("{name} = {:.60}", value.to_string());
            outcomes[usize::from(specimens.try_out(file.0, &file_of(file.0, tree)).is_ok())] += 1;
        });
        assert!(outcomes.iter().all(|count| *count > 20), "refused and played: {outcomes:?}");
    }
}

#[test]
fn absurd_ids_and_figures_are_named_as_damage() {
    let specimens = Specimens::new();
    let finds: [(&str, Value); 6] = [
        ("battle.units.0.body.at.0", 1e30f32.into()),
        ("battle.units.0.body.at.0", 48f32.into()),
        ("scenario.formations.items.1.units.0", 9999.into()),
        ("scenario.formations.items.1.at.0", 48.into()),
        ("scenario.formations.items.0.parent", 0.into()),
        ("scenario.setting.rules.unit.0.speed", f32::NAN.into()),
    ];
    for (path, value) in finds {
        assert!(specimens.save_with(path, value).expect_err(path).contains("damaged"), "{path}");
    }
}

#[test]
fn any_change_to_the_bytes_is_refused() {
    let specimens = Specimens::new();
    fuzz::rounds(300, |dice, _| {
        let (kind, whole) = fuzz::pick(dice, &specimens.files.each_ref());
        let mut bytes = whole.clone();
        let spoilt = fuzz::pick(dice, &[40, whole.len()]);
        bytes.splice(..spoilt, fuzz::spoil(dice, &whole[..spoilt]));
        assert_eq!(specimens.try_out(*kind, &bytes).is_ok(), bytes == *whole);
    });
}

#[test]
fn each_kind_of_bad_file_gets_its_own_words() {
    let specimens = Specimens::new();
    let [(_, save), (_, replay)] = &specimens.files;
    let with = |at: usize, figure: u32| [&save[..at], &figure.to_le_bytes(), &save[at + 4..]].concat();
    let cases = [
        (save[..save.len() - 1].to_vec(), "cut short"),
        (save[..5].to_vec(), "cut short"),
        (with(100, 7), "checksum"),
        (with(12, 999), "newer version"),
        (with(16, u32::MAX), "too large"),
        (with(20, u32::MAX), "too large"),
        (with(16, 1000), "stated size"),
        (replay.clone(), "a replay, not a save"),
        (b"format = 1".to_vec(), "not a Defilade save"),
    ];
    for (bytes, words) in cases {
        let error = specimens.try_out(FileKind::Save, &bytes).unwrap_err();
        assert!(error.contains(words) && error.contains("spoilt"), "{error}");
    }
}

#[test]
fn a_field_from_a_later_release_is_passed_over() {
    let specimens = Specimens::new();
    for file in &specimens.files {
        let Value::Map(mut fields) = tree_of(file) else { panic!("a file is a map of named fields") };
        fields.insert(0, ("campaign".into(), vec![Value::from(1)].into()));
        assert_eq!(specimens.try_out(file.0, &file_of(file.0, Value::Map(fields))), Ok(()));
    }
}

#[test]
fn a_save_with_a_figure_that_no_scenario_may_have_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let changes: [fn(&mut model::Setting); 3] = [
        |setting| setting.objectives[0].radius.0 = -1e9,
        |setting| setting.rules.units[0].speed = 0.0,
        |setting| setting.conditions.wind_speed = f32::INFINITY,
    ];
    for change in changes {
        let mut scenario = scenario::load("first-contact").unwrap();
        change(std::sync::Arc::make_mut(&mut scenario.setting));
        let path = folder.path().join("save");
        Game::new(scenario.into(), 1, SideId::BOTH.map(Seat::person)).save(&path).unwrap();
        assert!(Game::load(&path).err().unwrap().to_string().contains("damaged"));
    }
}
