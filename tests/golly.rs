//! Lifewarp beside Golly. These need Debian's `golly` package: `cargo test --test golly -- --ignored`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use lifewarp::{Format, Universe};
use tempfile::TempDir;

const GOLLY: &str = "/usr/share/golly";

/// The rule, position and cells.
fn state(universe: &Universe) -> String {
    let mut rle = Vec::new();
    universe.write(Format::Rle, &mut rle).unwrap();
    let cells = String::from_utf8(rle).unwrap();
    format!(
        "{:?} {}",
        universe.bounds(),
        String::from_iter(cells.lines().filter(|line| !line.starts_with('#')))
    )
}

/// What `bgolly` makes of a file, with the first of its algorithms that takes it.
fn in_golly(file: &Path, generations: u64) -> Universe {
    let folder = TempDir::new().unwrap();
    let result = folder.path().join("result.mc");
    for algorithm in ["HashLife", "Generations", "RuleLoader"] {
        let options =
            format!("-q -q -a {algorithm} -m {generations} -i {generations} -s {GOLLY}/Rules/ -o");
        Command::new("bgolly")
            .args(options.split(' '))
            .args([&result, file])
            .output()
            .unwrap();
        if let Ok(result) = File::open(&result) {
            return Universe::read(result).unwrap();
        }
    }
    panic!("bgolly refuses {}", file.display());
}

fn assert_agrees(mut ours: Universe, file: &Path, generations: u64) {
    ours.advance(generations).unwrap();
    assert!(
        state(&ours) == state(&in_golly(file, generations)),
        "{} differs in {ours:?}",
        file.display()
    );
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
#[ignore = "needs Golly"]
fn each_of_gollys_patterns_agrees_or_is_refused_by_name() {
    const CAUSES: [&str; 7] = [
        "rule table",
        "Larger than Life",
        "MCell's family",
        "Wolfram",
        "zip archive",
        "Golly script",
        "birth on 0",
    ];
    let mut counts = BTreeMap::<&str, u32>::new();
    for file in files_under(&Path::new(GOLLY).join("Patterns")) {
        let outcome = match Universe::read(File::open(&file).unwrap()) {
            Ok(universe) => {
                assert_agrees(universe, &file, 100);
                "same cells"
            }
            Err(error) => {
                let cause = CAUSES
                    .into_iter()
                    .find(|cause| error.to_string().contains(cause));
                cause.unwrap_or_else(|| panic!("{}: {error}", file.display()))
            }
        };
        *counts.entry(outcome).or_default() += 1;
    }
    println!("{counts:#?}");
    assert!(counts["same cells"] > 210);
}

#[test]
#[ignore = "needs Golly"]
fn grids_place_and_wrap_as_in_golly_which_also_opens_our_files() {
    let folder = TempDir::new().unwrap();
    let grids = "P9,8 T9,8 T9+2,8 T9,8-11 K9*,8 K9,8* K9,8 K8*+1,9 K9*+1,8 K9,8*+1 C9,8 S9 T0,8 P9,0 S70 C70,65";
    let headers = [
        "#CXRLE Pos=-4,-4\nx = 8, y = 8",
        "x = 8, y = 8",
        "x = 7, y = 7",
        "x = 0, y = 0",
        "x = 99, y = 7",
    ];
    let cells = "2ob3o$obo2b2o$b4o$o3bobo$2b2obo$ob3obo$2o2b2o!";
    let rles = grids
        .split(' ')
        .flat_map(|grid| headers.map(|head| format!("{head}, rule = B34/S234:{grid}\n{cells}\n")));
    let boards = ["10x8\n#WRAP 1", "11x9\n#WRAP 0", "12x9"];
    let mcells = boards.map(|board| {
        format!("#MCell 4.20\n#GAME Life\n#RULE 234/34\n#BOARD {board}\n#L .A$2.A$4A$A\n")
    });
    for text in rles.chain(mcells) {
        let (file, read) = (folder.path().join("file"), || {
            Universe::read(text.as_bytes()).unwrap()
        });
        fs::write(&file, &text).unwrap();
        assert_agrees(read(), &file, 150);
        for format in [Format::Rle, Format::Macrocell] {
            read().write(format, File::create(&file).unwrap()).unwrap();
            assert_agrees(read(), &file, 7);
        }
    }
}

/// Golly gets the rule in our spelling, and in our files.
#[test]
#[ignore = "needs Golly"]
fn every_family_runs_as_in_golly() {
    let folder = TempDir::new().unwrap();
    let letters = [
        "ce",
        "aceikn",
        "aceijknqry",
        "aceijknqrtwyz",
        "aceijknqry",
        "aceikn",
        "ce",
    ];
    let isotropic = letters.iter().zip(1..).flat_map(|(letters, count)| {
        letters
            .chars()
            .map(move |c| format!("B2ak35678/S08{count}{c}"))
    });
    let others = "B2/S34H B13/S012V B2o/S2m34H B2mp3o4m/S3m4pH MAPARYBFg MAPEx9hCZyTQw0bLq7u2nPdkA /2/3 345/2/4 2345/35/30 12/2-a/5 \
        12/2/7V 34/2/256H MAPEx9hCZyTQw0bLq7u2nPdkA/5 \
        MAPAq3x9hCZyTQw0bLq7u2nPdkAEx9hCZyTQw0bLq7u2nPdk5Rm1sVvWz8+/aGfJ4oYeHiKcN6lXpOt3rUjMgDqBA";
    let grids = ["", ":T23,21", ":K23*,21", ":C23,21", ":S23"];
    let others = others
        .split_whitespace()
        .flat_map(|rule| grids.map(|grid| format!("{rule}{grid}")));
    let row = |y: u64| {
        String::from_iter(
            (0..20)
                .map(|x| ['b', 'o'][((x * x + 3) * (y * y * y + 77) * 40_503 / 1021 % 2) as usize]),
        )
    };
    let cells = Vec::from_iter((0..20).map(row)).join("$");
    for rule in isotropic.chain(others) {
        let (file, text) = (
            folder.path().join("file"),
            format!("x = 20, y = 20, rule = {rule}\n{cells}!"),
        );
        // Golly 3.3 runs a two-state MAP rule upside down when it comes from a macrocell file, even its own.
        let spelling = Universe::read(text.as_bytes()).unwrap().rule().to_string();
        let is_misread = spelling.starts_with("MAP") && spelling.len() == 89;
        for format in [Format::Rle, Format::Macrocell]
            .into_iter()
            .take(if is_misread { 1 } else { 2 })
        {
            let mut universe = Universe::read(text.as_bytes()).unwrap();
            universe.advance(3).unwrap();
            let (rule, world) = (universe.rule().clone(), universe.world().clone());
            let universe = Universe::new(universe.pattern().unwrap(), rule, world).unwrap();
            universe
                .write(format, File::create(&file).unwrap())
                .unwrap();
            assert_agrees(universe, &file, 20);
        }
    }
}
