//! The shape of the code, as `docs/architecture.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each source file but the tests, by the path of its module, with its text.
fn modules(folder: &Path, path: &[String], found: &mut BTreeMap<Vec<String>, (PathBuf, String)>) {
    for file in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = [path, std::slice::from_ref(&name)].concat();
        if ["tests", "main"].contains(&name.as_str()) {
            continue;
        }
        if file.is_dir() {
            modules(&file, &inner, found);
        } else {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            found.insert(
                if name == "mod" || name == "lib" { path.to_vec() } else { inner },
                (file, code),
            );
        }
    }
}

fn sources() -> BTreeMap<Vec<String>, (PathBuf, String)> {
    let mut found = BTreeMap::new();
    modules(Path::new("src"), &[], &mut found);
    found
}

#[test]
fn imports_run_one_way() {
    let sources = sources();
    let mut imports = BTreeMap::new();
    for (module, (_, code)) in &sources {
        let lines: String =
            code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let mut targets = BTreeSet::new();
        for used in lines.split("use ").skip(1).map(|rest| rest.split(';').next().unwrap()) {
            let (head, group) = used.split_once('{').unwrap_or((used, ""));
            for name in group.split(',') {
                let mut path = module.clone();
                for part in head.split("::").chain([name]).map(|it| it.trim_matches([' ', '}'])) {
                    match part {
                        "crate" => path.clear(),
                        "super" => drop(path.pop()),
                        "" | "self" => {}
                        _ => path.push(part.to_owned()),
                    }
                }
                let file =
                    (0..=path.len()).rev().find(|&length| sources.contains_key(&path[..length]));
                targets.insert(path[..file.unwrap()].to_vec());
            }
        }
        targets.remove(module);
        imports.insert(module.clone(), targets);
    }
    assert!(imports.values().filter(|targets| !targets.is_empty()).count() > 50);
    // Files that import nothing that is left are taken away; what stays is in, or above, a circle.
    for _ in 0..sources.len() {
        let left: BTreeSet<_> = imports.keys().cloned().collect();
        imports.retain(|_, targets| !targets.is_disjoint(&left));
    }
    assert!(imports.is_empty(), "{:?}", imports.keys());
}

#[test]
fn the_manual_names_every_module() {
    let page = include_str!("../docs/architecture.md");
    for (module, (file, _)) in sources() {
        let name = module.last().filter(|_| !file.ends_with("mod.rs"));
        assert!(name.is_none_or(|name| page.contains(&format!("`{name}`"))), "{}", file.display());
    }
}
