//! The infinite plane: giant counts, resuming, limits.

use crate::folder::{Folder, GLIDER, GUN, LIFE, stderr};

#[test]
fn counts_and_places_are_exact_beyond_64_bits() {
    let report = Folder::new().report(&format!("{GLIDER} --world infinite -g 2^100"));
    assert_eq!(
        report["generation"].to_string(),
        "1267650600228229401496703205376"
    );
    assert_eq!(
        report["bounds"]["x"].to_string(),
        "316912650057057350374175801344"
    );
    // The gun has 36 cells, and adds a glider every 30 generations.
    let report = Folder::with("gun.rle", GUN).report("gun.rle -g 30e30");
    assert_eq!(
        report["population"].to_string(),
        "5000000000000000000000000000036"
    );
}

#[test]
fn every_engine_gives_the_same_cells() {
    let folder = Folder::with("gun.rle", GUN);
    let expected = folder.cells("gun.rle -g 203 --engine reference");
    for engine in ["auto", "sparse", "hashlife", "hashlife --memory 1M"] {
        assert_eq!(
            folder.cells(&format!("gun.rle -g 203 --engine {engine}")),
            expected,
            "{engine}"
        );
    }
}

#[test]
fn a_run_goes_on_from_its_own_files() {
    let folder = Folder::with("gun.rle", GUN);
    for name in [
        "half.rle",
        "half.rle.gz",
        "half.mc",
        "half.mc.gz",
        "half.pbm",
    ] {
        folder.life(&format!("run gun.rle -r B38/S23 -g 77 -o {name}"));
        assert_eq!(
            folder.cells(&format!("{name} --to 200")),
            folder.cells("gun.rle -r B38/S23 -g 200"),
            "{name}"
        );
    }
    folder.life("run gun.rle -g 2^99 -o far.mc");
    let (resumed, direct) = (
        folder.report("far.mc --to 2^100"),
        folder.report("gun.rle -g 2^100"),
    );
    assert_eq!(
        [&resumed["population"], &resumed["bounds"]],
        [&direct["population"], &direct["bounds"]]
    );
}

#[test]
fn what_cannot_exist_is_refused() {
    let folder = Folder::with("gun.rle", GUN);
    for (line, code, cause) in [
        ("run gun.rle -g 2^64 -o x.pbm", 1, "save it as .mc"),
        ("run gun.rle -g 2^64 -o x.rle", 1, "save it as .mc"),
        ("run gun.rle -g 2^64 -o x.lif", 1, "save it as .mc"),
        ("run gun.rle -g 1 -r B03/S23", 2, "--size"),
        (
            "run gun.rle -g 1 --engine dense",
            2,
            "does not run the infinite world",
        ),
        (
            "run gun.rle -g 1 --size 99x99 --engine hashlife",
            2,
            "does not run the torus world",
        ),
    ] {
        folder.refuses(line, code, cause);
    }
}

#[test]
fn growth_past_the_budget_saves_what_was_reached() {
    let (folder, soup) = (Folder::new(), "--soup --seed 1 --soup-size 20x20 -r B2/S");
    let output = folder
        .command(LIFE, &format!("run {soup} -g 1e9 --memory 1M -o x.rle"))
        .output()
        .unwrap();
    let said = stderr(&output);
    assert!(
        output.status.code() == Some(1) && said.contains("the budget is 1.0 MiB"),
        "{said}"
    );
    let reached = folder.report("x.partial.rle -g 0")["generation"].clone();
    assert!(folder.cells("x.partial.rle -g 0") == folder.cells(&format!("{soup} -g {reached}")));
}

#[test]
fn the_animation_shows_a_window_on_the_plane() {
    let frames = Folder::new().life("0 0 0 -1 0 1 --world infinite --window 3x2 -g 1 --fps 0");
    assert_eq!(frames, "O  \nO  \nOO \n   \n");
}
