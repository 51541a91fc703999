//! `life run` in bounded worlds.

use serde_json::json;

#[cfg(unix)]
use crate::folder::stderr;
use crate::folder::{Folder, GLIDER};

#[test]
fn the_report_has_the_documented_keys() {
    let mut report = Folder::new().report(&format!("{GLIDER} -g 40 -r 23/3"));
    assert!(report["seconds"].take().as_f64().is_some());
    let bounds = json!({"x": 10, "y": 10, "width": 3, "height": 3});
    assert_eq!(
        report,
        json!({"generation": 40, "population": 5, "bounds": bounds, "rule": "B3/S23", "world": "torus",
               "size": [80, 24], "engine": "dense", "seconds": null})
    );
    assert_eq!(Folder::new().report("5 5 -g 1")["bounds"], json!(null));
}

#[test]
fn each_world_treats_a_glider_in_its_own_way() {
    for (world, cells) in [
        ("torus", GLIDER),
        ("klein", "6 0 5 1 5 2 6 2 7 2"),
        ("flat", "6 6 7 6 6 7 7 7"),
    ] {
        assert_eq!(
            Folder::new().cells(&format!("{GLIDER} --size 8x8 --world {world} -g 32")),
            cells,
            "{world}"
        );
    }
    assert_eq!(
        Folder::new().report(&format!("{GLIDER} --size 19x11 --world reflect -g 999"))["population"],
        5
    );
}

#[test]
fn a_run_goes_on_from_its_own_image() {
    let (folder, soup) = (
        Folder::new(),
        "--soup --seed 3 --size 67x31 --world klein -r B36/S23",
    );
    for output in ["half.pbm", "half.pbm.gz", "half.txt --format pbm-plain"] {
        folder.life(&format!("run {soup} -g 17 -o {output}"));
        let name = output.split(' ').next().unwrap();
        assert_eq!(
            folder.cells(&format!("{name} --to 40")),
            folder.cells(&format!("{soup} -g 40")),
            "{output}"
        );
    }
    folder.refuses(
        "run half.pbm --to 16",
        2,
        "before the source's generation, 17",
    );
}

#[test]
fn a_series_has_the_first_every_kth_and_the_last() {
    let folder = Folder::new();
    folder.life(&format!("run {GLIDER} -g 10 --every 4 -o f{{gen:2}}.lif"));
    assert_eq!(folder.names(), ["f00.lif", "f04.lif", "f08.lif", "f10.lif"]);
    assert_eq!(
        folder.text("f04.lif"),
        "#Life 1.06\n2 1\n3 2\n1 3\n2 3\n3 3\n"
    );
}

#[test]
fn a_soup_repeats_with_its_reported_seed() {
    let folder = Folder::new();
    let seed = &folder.report("--soup=0.3 -g 0 -o a.lif")["seed"];
    folder.life(&format!("run --soup=30% --seed {seed} -g 0 -o b.lif"));
    assert_eq!(folder.text("a.lif"), folder.text("b.lif"));
}

#[test]
fn an_image_is_centred_in_a_larger_world() {
    assert_eq!(
        Folder::with("dot.pbm", "P1 2 2 1000").cells("dot.pbm --size 10x6 -g 0"),
        "4 2"
    );
}

#[test]
fn refusals_name_the_cause() {
    let folder = Folder::with("cut.pbm", "P1 2 2\n1 0 1");
    folder.write("wide.pbm", "P1 3 1 111");
    for (line, code, cause) in [
        (
            "run cut.pbm -g 1 -o wide.pbm",
            1,
            "cut.pbm: line 2, column 6",
        ),
        ("run none.pbm -g 1", 1, "none.pbm"),
        (
            "run wide.pbm -g 1 --size 2x9",
            2,
            "3x1, too large for the 2x9 torus",
        ),
        ("run 80 3 -g 1", 2, "(80, 3) is outside"),
        ("run 1 2 3 -g 1", 2, "has no Y"),
        ("run 1 2 -g 1 -r B9/S", 2, "'9'"),
        ("run 1 2 -g 1 -r B0/S --world reflect", 2, "birth on 0"),
        ("run 1 2 -g 1 --every 2 -o x.pbm", 2, "{gen}"),
        ("run 1 2 -g 1e9 -o x{gen}.pbm", 1, "--every"),
        ("run 1 2 -g 1 -o none/x.pbm", 1, "cannot write none/x.pbm"),
        (
            "run 1 2 -g 1 -o - --format lif --json",
            2,
            "standard output",
        ),
        ("run --soup --size 4e9x4e9 -g 1", 1, "memory"),
        (
            "run --soup --size 9000x9000 --memory 1M -g 1",
            1,
            "the budget is 1.0 MiB",
        ),
    ] {
        folder.refuses(line, code, cause);
    }
    assert_eq!(folder.text("wide.pbm"), "P1 3 1 111");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = Folder::with("out.pbm", "old");
    let output = folder
        .shell(r#"ulimit -f 2; exec "$LIFE" run --soup --seed 1 --size 512x512 -g 1 -o out.pbm"#);
    assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
    assert_eq!(
        (folder.names(), folder.text("out.pbm")),
        (vec!["out.pbm".into()], "old".into())
    );
}

#[cfg(unix)]
#[test]
fn pipes_work_both_ways_and_close_quietly() {
    let output = Folder::new().shell(
        r#""$LIFE" run --soup --seed 1 --size 999x999 -g 0 -o - --format pbm | "$LIFE" run - -g 1 -o - --format pbm-plain | head -n 1"#,
    );
    assert_eq!(
        (stderr(&output), output.stdout),
        (String::new(), b"P1\n".into())
    );
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_how_to_get_one() {
    Folder::new().refuses("run --soup -g 1 --mpi", 2, "--features mpi");
}
