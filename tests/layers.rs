//! What may import what, read from the source. Tests may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 11] =
    ["base", "chat", "media", "host", "store", "model", "settings", "context", "feature", "tool", "engine"];

/// Each module, and those of its siblings that it or anything inside it names.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn a_layer_of_core_imports_only_from_the_layers_before_it() {
    let mut imports = imports("core/src", "crate::");
    imports.retain(|module, _| module != "lib" && module != "fuzzing");
    assert_eq!(imports.keys().map(String::as_str).collect::<BTreeSet<_>>(), LAYERS.into());
    for (at, layer) in LAYERS.iter().enumerate() {
        // This also refuses what `lib.rs` exports, which would hide its layer.
        let against = Vec::from_iter(imports[*layer].iter().filter(|other| !LAYERS[..at].contains(&other.as_str())));
        assert!(against.is_empty(), "{layer} imports {against:?}");
    }
}

#[test]
fn there_is_no_cycle_within_a_layer_or_in_the_app() {
    let layers = ["base", "media", "host", "model", "context", "feature"];
    let layers = layers.map(|layer| imports(&format!("core/src/{layer}"), &format!("crate::{layer}::")));
    for mut left in layers.into_iter().chain([imports("app/src", "crate::")]) {
        while let Some(leaf) = left.iter().find(|(_, used)| !used.iter().any(|other| left.contains_key(other))) {
            left.remove(&leaf.0.clone());
        }
        assert!(left.is_empty(), "a cycle among {left:?}");
    }
}

/// `prefix` is the path of the module whose folder this is.
fn imports(folder: &str, prefix: &str) -> Imports {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let mut imports = Imports::new();
    for file in sources(&root) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("\nmod tests {").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
        let code = code.collect::<String>().replace(&"super::".repeat(path.iter().count()), prefix);
        let named = code.split(prefix).skip(1).flat_map(first_segments).filter(|other| other != module);
        imports.entry(module.into()).or_default().extend(named);
    }
    imports
}

/// `a` of `a::b`, and both `a` and `c` of `{a::b, c}`.
fn first_segments(path: &str) -> Vec<String> {
    let name = |path: &str| path.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    match path.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').map(name).collect(),
        None => vec![name(path)],
    }
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        _ if path.file_stem().is_some_and(|name| name == "tests" || name == "testing" || name == "fixture") => {
            Vec::new()
        }
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => vec![path.into()],
        Err(_) => Vec::new(),
    }
}
