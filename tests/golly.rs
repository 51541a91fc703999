//! Compares Lifewarp with Golly, the best-known Life program.
//!
//! These tests need Debian's `golly` package: `cargo test --test golly -- --ignored`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use lifewarp::{Format, Universe};
use tempfile::TempDir;

const GOLLY_DIR: &str = "/usr/share/golly";

/// Describes the position, rule and cells of a universe, as text that can be compared.
fn describe(universe: &Universe) -> String {
    let mut rle = Vec::new();
    universe.write(Format::Rle, &mut rle).unwrap();
    let rle = String::from_utf8(rle).unwrap();
    let without_comments: String = rle.lines().filter(|line| !line.starts_with('#')).collect();
    format!("{:?} {without_comments}", universe.bounds())
}

fn parse(text: &str) -> Universe {
    Universe::read(text.as_bytes()).unwrap()
}

fn save(universe: &Universe, format: Format, path: &Path) {
    let file = File::create(path).unwrap();
    universe.write(format, file).unwrap();
}

/// Runs a file in `bgolly`, with the first of its algorithms that accepts the file.
fn run_in_golly(path: &Path, generations: u64) -> Universe {
    let folder = TempDir::new().unwrap();
    let result_path = folder.path().join("result.mc");
    for algorithm in ["HashLife", "Generations", "RuleLoader"] {
        let options = format!(
            "-q -q -a {algorithm} -m {generations} -i {generations} -s {GOLLY_DIR}/Rules/ -o"
        );
        Command::new("bgolly")
            .args(options.split(' '))
            .arg(&result_path)
            .arg(path)
            .output()
            .unwrap();
        if let Ok(result) = File::open(&result_path) {
            return Universe::read(result).unwrap();
        }
    }
    panic!("bgolly refuses {}", path.display());
}

/// Advances `ours` in Lifewarp and the file in Golly, and checks that they end up the same.
fn assert_agrees(mut ours: Universe, path: &Path, generations: u64) {
    ours.advance(generations).unwrap();
    let theirs = run_in_golly(path, generations);
    // `assert_eq!` would print both patterns, which can be huge.
    assert!(
        describe(&ours) == describe(&theirs),
        "{} differs in {ours:?}",
        path.display()
    );
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files
}

#[test]
#[ignore = "needs Golly"]
fn each_of_gollys_patterns_agrees_or_is_refused_with_a_known_cause() {
    const KNOWN_CAUSES: [&str; 7] = [
        "rule table",
        "Larger than Life",
        "MCell's family",
        "Wolfram",
        "zip archive",
        "Golly script",
        "birth on 0",
    ];
    let mut agreements = 0;
    let mut refusals = BTreeMap::<&str, u32>::new();
    for path in files_under(&Path::new(GOLLY_DIR).join("Patterns")) {
        match Universe::read(File::open(&path).unwrap()) {
            Ok(universe) => {
                assert_agrees(universe, &path, 100);
                agreements += 1;
            }
            Err(error) => {
                let message = error.to_string();
                let cause = KNOWN_CAUSES
                    .into_iter()
                    .find(|cause| message.contains(cause))
                    .unwrap_or_else(|| panic!("{}: {message}", path.display()));
                *refusals.entry(cause).or_default() += 1;
            }
        }
    }
    println!("same cells: {agreements}, refused: {refusals:#?}");
    assert!(agreements > 210);
}

/// Checks that both programs run `text` alike, and that Golly also runs our copies of it alike.
fn assert_original_and_copies_agree(text: &str) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, text).unwrap();
    assert_agrees(parse(text), &path, 150);
    for format in [Format::Rle, Format::Macrocell] {
        save(&parse(text), format, &path);
        assert_agrees(parse(text), &path, 7);
    }
}

#[test]
#[ignore = "needs Golly"]
fn bounded_grids_place_and_wrap_cells_as_in_golly() {
    // Golly's letters stand for plane, torus, Klein bottle, cross-surface and sphere.
    let grids = [
        "P9,8", "T9,8", "T9+2,8", "T9,8-11", "K9*,8", "K9,8*", "K9,8", "K8*+1,9", "K9*+1,8",
        "K9,8*+1", "C9,8", "S9", "T0,8", "P9,0", "S70", "C70,65",
    ];
    // The position and size in the header decide where on the grid the cells land.
    let headers = [
        "#CXRLE Pos=-4,-4\nx = 8, y = 8",
        "x = 8, y = 8",
        "x = 7, y = 7",
        "x = 0, y = 0",
        "x = 99, y = 7",
    ];
    let cells = "2ob3o$obo2b2o$b4o$o3bobo$2b2obo$ob3obo$2o2b2o!";
    for grid in grids {
        for header in headers {
            let text = format!("{header}, rule = B34/S234:{grid}\n{cells}\n");
            assert_original_and_copies_agree(&text);
        }
    }
}

#[test]
#[ignore = "needs Golly"]
fn mcell_boards_place_and_wrap_cells_as_in_golly() {
    for board in ["10x8\n#WRAP 1", "11x9\n#WRAP 0", "12x9"] {
        let text =
            format!("#MCell 4.20\n#GAME Life\n#RULE 234/34\n#BOARD {board}\n#L .A$2.A$4A$A\n");
        assert_original_and_copies_agree(&text);
    }
}

/// Returns an RLE file of 20x20 cells that look random, but are the same on every call.
fn soup_rle(rule: &str) -> String {
    let mut rows = Vec::new();
    for y in 0..20_u64 {
        let mut row = String::new();
        for x in 0..20_u64 {
            let hash = (x * x + 3) * (y * y * y + 77) * 40_503 / 1021;
            row.push(if hash % 2 == 1 { 'o' } else { 'b' });
        }
        rows.push(row);
    }
    format!("x = 20, y = 20, rule = {rule}\n{}!", rows.join("$"))
}

/// Golly 3.3 runs a two-state MAP rule of eight neighbours upside down when it comes from a
/// macrocell file, even one that Golly wrote.
fn golly_misreads_macrocell(universe: &Universe) -> bool {
    // The rule's table of 512 bits takes 86 digits of base 64.
    const MAP_RULE_LENGTH: usize = "MAP".len() + 86;
    let spelling = universe.rule().to_string();
    spelling.starts_with("MAP") && spelling.len() == MAP_RULE_LENGTH
}

/// Runs a soup under `rule` in both programs. Golly reads files that Lifewarp wrote, so this also
/// checks our spelling of the rule.
fn assert_rule_agrees(rule: &str) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    for format in [Format::Rle, Format::Macrocell] {
        let mut soup = parse(&soup_rle(rule));
        if format == Format::Macrocell && golly_misreads_macrocell(&soup) {
            continue;
        }
        // A few generations create dying cells, if the rule has them. The count of generations
        // then restarts at 0, because `bgolly` is told at which generation to stop.
        soup.advance(3).unwrap();
        let cells = soup.pattern().unwrap();
        let universe = Universe::new(cells, soup.rule().clone(), soup.world().clone()).unwrap();
        save(&universe, format, &path);
        assert_agrees(universe, &path, 20);
    }
}

/// In an isotropic rule, a letter after a count picks one arrangement of that many neighbours.
#[test]
#[ignore = "needs Golly"]
fn every_isotropic_letter_runs_as_in_golly() {
    for (count, letters) in [
        (1, "ce"),
        (2, "aceikn"),
        (3, "aceijknqry"),
        (4, "aceijknqrtwyz"),
        (5, "aceijknqry"),
        (6, "aceikn"),
        (7, "ce"),
    ] {
        for letter in letters.chars() {
            assert_rule_agrees(&format!("B2ak35678/S08{count}{letter}"));
        }
    }
}

#[test]
#[ignore = "needs Golly"]
fn the_other_rule_families_run_as_in_golly_on_each_grid() {
    let rules = [
        // These have the hexagonal (H) or von Neumann (V) neighbourhood.
        "B2/S34H",
        "B13/S012V",
        "B2o/S2m34H",
        "B2mp3o4m/S3m4pH",
        // These are tables for four, six and eight neighbours.
        "MAPARYBFg",
        "MAPEx9hCZyTQw0bLq7u2nPdkA",
        "MAPAq3x9hCZyTQw0bLq7u2nPdkAEx9hCZyTQw0bLq7u2nPdk5Rm1sVvWz8+/aGfJ4oYeHiKcN6lXpOt3rUjMgDqBA",
        // These have dying states.
        "/2/3",
        "345/2/4",
        "2345/35/30",
        "12/2-a/5",
        "12/2/7V",
        "34/2/256H",
        "MAPEx9hCZyTQw0bLq7u2nPdkA/5",
    ];
    for rule in rules {
        for grid in ["", ":T23,21", ":K23*,21", ":C23,21", ":S23"] {
            assert_rule_agrees(&format!("{rule}{grid}"));
        }
    }
}
