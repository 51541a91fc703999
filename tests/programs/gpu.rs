//! `--engine gpu`, `LIFEWARP_GPU` and `life devices`.

use std::io::Write;
use std::process::Output;

use serde_json::Value;

use crate::folder::{Folder, LIFE, stderr};

const SMALL_RUN: &str = "run --soup --seed 1 --size 64x64 -g 1";

fn life_with(variable: &str, value: &str, line: &str) -> Output {
    Folder::new()
        .command(LIFE, line)
        .env(variable, value)
        .output()
        .unwrap()
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Says that the test is skipped if the machine has no driver. The test harness would swallow
/// `eprintln!`.
pub fn has_driver() -> bool {
    let devices: Value = serde_json::from_str(&Folder::new().life("devices --json")).unwrap();
    let has_driver = !devices["gpus"].as_array().unwrap().is_empty();
    if !has_driver {
        assert!(
            std::env::var_os("LIFEWARP_TESTS_NEED_GPU").is_none(),
            "there is no GPU driver"
        );
        let test = std::thread::current()
            .name()
            .unwrap_or("a GPU test")
            .to_owned();
        let _ = writeln!(std::io::stderr(), "skipped {test}: there is no GPU driver");
    }
    has_driver
}

#[test]
fn the_variable_turns_the_gpu_off() {
    let refusal = life_with("LIFEWARP_GPU", "off", &format!("{SMALL_RUN} --engine gpu"));
    assert_eq!(refusal.status.code(), Some(1));
    assert!(
        stderr(&refusal).contains("LIFEWARP_GPU"),
        "{}",
        stderr(&refusal)
    );

    assert_eq!(
        json(&life_with(
            "LIFEWARP_GPU",
            "off",
            &format!("{SMALL_RUN} --json")
        ))["engine"],
        "dense"
    );
    assert_eq!(
        json(&life_with("LIFEWARP_GPU", "off", "devices --json"))["gpus"],
        Value::Array(Vec::new())
    );
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_the_message_says_what_to_install() {
    // The Vulkan loader then looks for drivers nowhere else.
    let without_driver = |line: &str| life_with("VK_DRIVER_FILES", "none.json", line);
    for line in [&format!("{SMALL_RUN} --engine gpu"), "devices --benchmark"] {
        let refusal = without_driver(line);
        assert_eq!(refusal.status.code(), Some(1));
        assert!(
            stderr(&refusal).contains("mesa-vulkan-drivers"),
            "{}",
            stderr(&refusal)
        );
    }
    let devices = without_driver("devices --json");
    assert!(devices.status.success());
    assert_eq!(json(&devices)["gpus"], Value::Array(Vec::new()));
}

#[test]
fn devices_names_an_instruction_set_that_runs() {
    let folder = Folder::new();
    let devices: Value = serde_json::from_str(&folder.life("devices --json")).unwrap();
    let simd = devices["processor"]["simd"].as_str().unwrap();
    assert!(folder.life("devices").contains(simd));
    folder.life(&format!("{SMALL_RUN} --simd {simd}"));
}

#[test]
fn the_gpu_refuses_worlds_that_it_does_not_run() {
    let folder = Folder::new();
    folder.refuses(
        "run glider -g 1 --engine gpu",
        2,
        "the gpu engine does not run the infinite world",
    );
    folder.refuses(
        "run glider --size 9x9 --world reflect -g 1 --engine gpu",
        2,
        "the reflect world",
    );
    folder.refuses(
        "run --soup --size 9x9x9 -g 1 --engine gpu",
        2,
        "three dimensions",
    );
}

#[test]
fn samples_and_results_are_those_of_the_dense_engine() {
    if !has_driver() {
        return;
    }
    let folder = Folder::new();
    for engine in ["gpu", "dense"] {
        let soup = "--soup --seed 2 --size 211x97 --world klein -g 100 --every 45";
        let outputs = format!("-o {engine}.csv -o {engine}{{gen}}.rle -o {engine}.pbm");
        assert_eq!(
            folder.report(&format!("{soup} {outputs} --engine {engine}"))["engine"],
            engine
        );
    }
    for name in [".csv", "0.rle", "45.rle", "90.rle", "100.rle", ".pbm"] {
        assert!(
            folder.bytes(&format!("gpu{name}")) == folder.bytes(&format!("dense{name}")),
            "{name}"
        );
    }
}

#[test]
fn the_end_state_is_that_of_the_dense_engine() {
    if !has_driver() {
        return;
    }
    let folder = Folder::new();
    let [gpu, dense] = ["gpu", "dense"].map(|engine| {
        folder.report(&format!(
            "--soup --seed 3 --size 24x20 --until-stable --engine {engine}"
        ))
    });
    assert_eq!(gpu["engine"], "gpu");
    for key in ["generation", "population", "bounds"] {
        assert_eq!(gpu[key], dense[key]);
    }
}
