//! `life analyze`, `life search` and `--until-stable`.

use serde_json::{Value, json};

use crate::folder::{Folder, GUN};

fn answer(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.life(&format!("{line} --json"))).unwrap()
}

#[test]
fn each_outcome_has_its_own_keys() {
    for (cells, expected) in [
        (
            "6bo$2o$bo3b3o!",
            json!({"outcome": "dies", "lifespan": 130, "population": 0}),
        ),
        (
            GUN,
            json!({"outcome": "unsettled", "generation": 3000, "population": 536}),
        ),
        (
            "bo$2bo$3o!",
            json!({"outcome": "periodic", "lifespan": 0, "population": 5, "period": 4, "displacement": [1, 1],
                "speed": "c/4 diagonal", "apgcode": "xq4_153", "census": {"xq4_153": 1}}),
        ),
        (
            "2o$2o3$bo$2bo$3o!",
            json!({"outcome": "settles", "lifespan": 0, "population": 9, "census": {"xs4_33": 1, "xq4_153": 1}}),
        ),
    ] {
        assert_eq!(
            answer(
                &Folder::with("in.rle", cells),
                "analyze in.rle --max-generations 3000"
            ),
            expected
        );
    }
}

#[test]
fn a_run_stops_at_its_end_state_or_at_the_most() {
    let folder = Folder::with("r.rle", "b2o$2o$bo!");
    assert!(folder.life("analyze r.rle").contains("8  xs4_33    block"));
    for (most, generation) in [("", 1103), ("-g 1104", 1103), ("--to 500", 500)] {
        assert_eq!(
            folder.report(&format!("r.rle --until-stable {most}"))["generation"],
            generation
        );
    }
}

#[test]
fn shards_add_up_and_only_their_own_search() {
    let folder = Folder::new();
    let whole = answer(&folder, "search --soups 200 --seed 3 --threads 1");
    for (name, options) in [
        ("a", "3 --shard 0/2"),
        ("b", "3 --shard 1/4"),
        ("c", "3 --shard 3/4"),
        ("d", "4 --shard 1/2"),
        ("e", "3 --shard 1/3"),
    ] {
        folder.write(
            name,
            folder.life(&format!(
                "search --soups 200 --threads 3 --json --seed {options}"
            )),
        );
    }
    folder.write("ab", folder.life("search --merge a b --json"));
    assert_eq!(answer(&folder, "search --merge c ab"), whole);
    folder.refuses(
        "search --merge ab b",
        1,
        "b: its shard 1/4 overlaps shard 1/4 of ab",
    );
    folder.refuses("search --merge a e", 1, "overlaps");
    folder.refuses("search --merge a d", 1, "its seed is 4, but that of a is 3");
    folder.write("cut", &folder.bytes("a")[..99]);
    folder.refuses(
        "search --merge a cut",
        1,
        "cut: expected the output of life search --json",
    );
}

#[test]
fn a_sample_soup_is_made_again_by_the_command_shown() {
    let folder = Folder::new();
    let table = folder.life("search --soups 50 --seed 1 --symmetry D4_+4 -r B36/S23");
    let rarest = table
        .lines()
        .rev()
        .nth(3)
        .unwrap()
        .split_whitespace()
        .nth(3)
        .unwrap()
        .trim_end_matches("...");
    let command = table
        .lines()
        .last()
        .unwrap()
        .replace("life watch", "analyze");
    assert!(
        answer(&folder, &command)["census"]
            .as_object()
            .unwrap()
            .keys()
            .any(|apgcode| apgcode.starts_with(rarest))
    );
}

#[test]
fn soups_that_grow_for_ever_are_counted() {
    let results = answer(&Folder::new(), "search --soups 3 --seed 1 -r B2/S");
    assert_eq!(
        (&results["unsettled"], &results["unsettled-samples"]),
        (&json!(3), &json!([0, 1, 2]))
    );
}
