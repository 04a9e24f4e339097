//! Pins the name of every stored field and variant, so that a rename cannot break an old file unnoticed.
//!
//! It reads the source, because no set of sample files would use every variant.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Fields, Ident, Item, Lit, Meta, Token};

/// The names that each type reads, under its crate and name.
type Shapes = BTreeMap<String, BTreeSet<String>>;

/// What is inside each `#[name(...)]`.
fn options(attributes: &[Attribute], name: &str) -> Vec<Meta> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    lists
        .flat_map(|list| list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).unwrap())
        .collect()
}

fn serde_values(attributes: &[Attribute], key: &str) -> Vec<String> {
    let value = |option: Meta| match option {
        Meta::NameValue(pair) if pair.path.is_ident(key) => match pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    };
    options(attributes, "serde").into_iter().filter_map(value).collect()
}

fn has_serde_flag(attributes: &[Attribute], flags: &[&str]) -> bool {
    options(attributes, "serde").iter().any(|option| flags.iter().any(|flag| option.path().is_ident(flag)))
}

/// Each name under which a field or variant is read.
fn names(ident: &Ident, attributes: &[Attribute], container: &[Attribute]) -> Vec<String> {
    let mut plain = ident.to_string();
    if let Some(rule) = serde_values(container, "rename_all").pop() {
        assert_eq!(rule, "kebab-case", "this test knows no other rule");
        let dashed = |letter: char| match letter {
            'A'..='Z' => format!("-{}", letter.to_ascii_lowercase()),
            '_' => "-".into(),
            _ => letter.into(),
        };
        plain = plain.chars().map(dashed).collect::<String>().trim_start_matches('-').into();
    }
    let mut names = serde_values(attributes, "alias");
    names.push(serde_values(attributes, "rename").pop().unwrap_or(plain));
    names
}

fn field_names(fields: &Fields, container: &[Attribute]) -> Vec<String> {
    let stored = fields.iter().filter(|field| !has_serde_flag(&field.attrs, &["skip"]));
    stored.filter_map(|field| Some(names(field.ident.as_ref()?, &field.attrs, container))).flatten().collect()
}

fn shape(item: &Item) -> Option<(&Ident, Vec<String>)> {
    let (ident, attributes, names) = match item {
        Item::Struct(it) => (&it.ident, &it.attrs, field_names(&it.fields, &it.attrs)),
        Item::Enum(it) => {
            let mut all = serde_values(&it.attrs, "tag");
            for variant in &it.variants {
                for name in names(&variant.ident, &variant.attrs, &it.attrs) {
                    all.extend(
                        field_names(&variant.fields, &[]).iter().map(|field| format!("{name}.{field}")),
                    );
                    all.push(name);
                }
            }
            (&it.ident, &it.attrs, all)
        }
        _ => return None,
    };
    let is_serde = |derived: &Meta| {
        derived
            .path()
            .segments
            .last()
            .is_some_and(|last| last.ident == "Serialize" || last.ident == "Deserialize")
    };
    let stored = options(attributes, "derive").iter().any(is_serde)
        && !has_serde_flag(attributes, &["from", "try_from", "transparent"]);
    (stored && !names.is_empty()).then_some((ident, names))
}

fn read_source(path: &Path, name: &str, shapes: &mut Shapes) {
    // An AI's memory is stored under its version, and both ends of a connection have one version.
    if path.ends_with("net/message.rs") || name == "ai" && path.is_file() && !path.ends_with("doctrine.rs") {
        return;
    }
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| read_source(&entry.unwrap().path(), name, shapes));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let file = syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap();
        for (ident, names) in file.items.iter().filter_map(shape) {
            shapes.entry(format!("{name}::{ident}")).or_default().extend(names);
        }
    }
}

#[test]
fn every_stored_name_is_still_read() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (list, mut shapes) = (root.join("tests/stored-names.txt"), Shapes::new());
    for folder in fs::read_dir(root.join("src")).unwrap().map(Result::unwrap) {
        read_source(&folder.path(), &folder.file_name().to_string_lossy(), &mut shapes);
    }
    let pinned = fs::read_to_string(&list).unwrap();
    let line =
        |(owner, names): (String, BTreeSet<String>)| format!("{owner} {}", Vec::from_iter(names).join(" "));
    let lines: Vec<String> = shapes.into_iter().map(line).collect();
    if std::env::var_os("DEFILADE_REWRITE").is_some() {
        fs::write(list, lines.join("\n") + "\n").unwrap();
    } else {
        assert!(
            pinned.lines().eq(&lines),
            "a stored name has changed. Add a migration, and then: DEFILADE_REWRITE=1 cargo test-crate defilade-store"
        );
    }
}
