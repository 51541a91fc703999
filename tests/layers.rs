//! Each module uses only those before it in the table of layers in docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

/// The files of a module, without those of tests.
fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(entry.unwrap().path()))
            .collect(),
        Err(_)
            if path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs") =>
        {
            vec![path]
        }
        Err(_) => Vec::new(),
    }
}

/// The items of the crate's root that some code names. It is `depth` modules below the root.
fn used(code: &str, depth: usize) -> Vec<String> {
    let code = code
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .lines();
    let code = String::from_iter(code.filter(|line| !line.trim_start().starts_with("//")));
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let names = code
        .split("crate::")
        .skip(1)
        .flat_map(|path| match path.strip_prefix('{') {
            Some(list) => Vec::from_iter(list.split(';').next().unwrap().split(',')),
            None => vec![path],
        });
    names
        .map(|path| {
            path.trim()
                .chars()
                .take_while(|&c| c.is_alphanumeric() || c == '_')
                .collect()
        })
        .collect()
}

#[test]
fn no_layer_uses_a_later_one() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(project.join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Layer"))
        .take_while(|line| line.starts_with('|'));
    let names = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    let layers = Vec::from_iter(names.map(|name| name.trim_end_matches('/')));

    let root = project.join("src");
    for file in sources(root.clone())
        .into_iter()
        .filter(|file| !file.ends_with("lib.rs"))
    {
        let module = file.strip_prefix(&root).unwrap().with_extension("");
        let layer = module.iter().next().unwrap();
        let place = layers
            .iter()
            .position(|name| *name == layer)
            .unwrap_or_else(|| panic!("{layer:?} is no layer"));
        let depth = module.iter().filter(|part| *part != "mod").count();
        for name in used(&fs::read_to_string(&file).unwrap(), depth) {
            assert!(
                layers[..=place].contains(&name.as_str()),
                "{} uses {name}",
                file.display()
            );
        }
    }
}

#[test]
fn every_way_to_name_a_layer_is_seen() {
    let code =
        "use crate::a::B;\n// crate::z\nuse crate::{c, d::E};\nuse super::y;\nsuper::super::f::g()";
    assert_eq!(used(code, 2), ["a", "c", "d", "f"]);
}
