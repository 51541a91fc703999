//! Ctrl-C and SIGTERM in a long run.

use std::process::Stdio;
use std::time::Duration;

use crate::folder::{Folder, LIFE, stderr};
use crate::pty::Terminal;

/// Stops a run that would never end, and returns what it said.
fn interrupted(folder: &Folder, line: &str, signal: &str) -> String {
    // The first frame of a series shows that the run has begun.
    let line = format!("run {line} --every 2^200 -o begun{{gen}}.lif");
    let mut child = folder
        .command(LIFE, &line)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !folder.path("begun0.lif").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    std::thread::sleep(Duration::from_millis(50));
    folder.shell(&format!("kill -{signal} {}", child.id()));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130), "{}", stderr(&output));
    stderr(&output)
}

#[test]
fn the_generation_reached_is_saved_with_its_rule_and_world() {
    for signal in ["INT", "TERM"] {
        let (folder, soup) = (
            Folder::with("out.pbm", "old"),
            "--soup --seed 1 --size 300x200 --world klein -r B34/S34",
        );
        let said = interrupted(&folder, &format!("{soup} -g 1e15 -o out.pbm"), signal);
        assert!(
            said.contains("life run out.partial.pbm --to 1000000000000000"),
            "{said}"
        );
        assert_eq!(folder.text("out.pbm"), "old");
        let later = folder.report("out.partial.pbm -g 5")["generation"].clone();
        assert_eq!(
            folder.cells("out.partial.pbm -g 5"),
            folder.cells(&format!("{soup} --to {later}"))
        );
    }
}

#[test]
#[cfg(feature = "gpu")]
fn a_run_on_the_gpu_saves_the_generation_reached() {
    if !crate::gpu::has_driver() {
        return;
    }
    let folder = Folder::new();
    let soup = "--soup --seed 1 --size 300x200 -r B34/S34";
    interrupted(
        &folder,
        &format!("{soup} -g 1e15 --engine gpu -o out.pbm"),
        "INT",
    );
    let reached = folder.report("out.partial.pbm -g 0")["generation"].clone();
    assert_ne!(reached, 0);
    assert!(
        folder.cells("out.partial.pbm -g 0")
            == folder.cells(&format!("{soup} -g {reached} --engine dense"))
    );
}

#[test]
fn a_film_is_kept_and_named() {
    let folder = Folder::new();
    let said = interrupted(
        &folder,
        "--soup --seed 1 --size 300x200 -r B34/S34 -g 1e15 -o out.gif --scale 1/2",
        "INT",
    );
    assert!(
        said.contains("saved out.partial.gif") && said.contains("--scale 1/2"),
        "{said}"
    );
    assert!(folder.bytes("out.partial.gif").starts_with(b"GIF"));
}

#[test]
fn a_search_for_the_end_state_can_be_begun_again() {
    let folder = Folder::new();
    let mut terminal = Terminal::run(
        &folder,
        200,
        24,
        "run --soup --size 300x200 -r B34/S34 --until-stable -g 1e15 -o a.rle",
    );
    // The progress bar shows that the search has begun.
    terminal.wait_for("generation");
    terminal.send("\x03");
    assert_eq!(terminal.finish(), 130);
    assert!(
        terminal
            .rows()
            .concat()
            .contains("life run a.partial.rle --to 1000000000000000 --until-stable -o a.rle")
    );
    assert_eq!(folder.report("a.partial.rle -g 0")["generation"], 0);
}

#[test]
fn a_giant_step_is_given_up() {
    let (folder, soup) = (
        Folder::new(),
        "--soup --seed 1 --soup-size 60x60 -r B34/S34",
    );
    interrupted(
        &folder,
        &format!("{soup} --engine hashlife -g 2^100 -o out.rle.gz"),
        "INT",
    );
    let reached = folder.report("out.partial.rle.gz -g 0")["generation"].clone();
    assert!(
        folder.cells("out.partial.rle.gz -g 0") == folder.cells(&format!("{soup} -g {reached}"))
    );
}
