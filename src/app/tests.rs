//! The app's modules form layers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn imports(path: &Path) -> Vec<String> {
    if path.is_dir() {
        let files = path.read_dir().unwrap().map(|entry| entry.unwrap().path());
        return files.filter(|it| !it.file_stem().unwrap().eq("tests")).flat_map(|it| imports(&it)).collect();
    }
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let name = |rest: &str| rest.chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    text.split("crate::").skip(1).map(name).collect()
}

#[test]
fn no_module_imports_itself_by_way_of_others() {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut left: BTreeMap<String, Vec<String>> =
        files.map(|path| (path.file_stem().unwrap().to_string_lossy().into(), imports(&path))).collect();
    assert!(left["battle"].contains(&"navigation".to_owned()));
    while !left.is_empty() {
        let names: BTreeSet<String> = left.keys().cloned().collect();
        left.retain(|name, imported| imported.iter().any(|other| other != name && names.contains(other)));
        assert!(left.len() < names.len(), "there is a circle among {names:?}");
    }
}
