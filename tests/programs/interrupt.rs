//! Tests of Ctrl-C and SIGTERM during a long run.
//!
//! The soups use the rule B34/S34, in which they stay chaotic, so the runs cannot finish early.

use std::process::Stdio;
use std::thread;
use std::time::Duration;

use crate::folder::{Folder, LIFE, stderr};
use crate::pty::Terminal;

const EXIT_INTERRUPTED: u8 = 130;

/// Starts `life run`, stops it with a signal, and returns its standard error.
fn run_and_interrupt(folder: &Folder, args: &str, signal: &str) -> String {
    // The first file of this series shows that the run has started. The second is never reached.
    let line = format!("run {args} --every 2^200 -o started{{gen}}.lif");
    let mut child = folder
        .command(LIFE, &line)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !folder.path("started0.lif").exists() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    // This pause lets the run get past generation 0.
    thread::sleep(Duration::from_millis(50));
    folder.shell(&format!("kill -{signal} {}", child.id()));

    let output = child.wait_with_output().unwrap();
    let message = stderr(&output);
    assert_eq!(
        output.status.code(),
        Some(EXIT_INTERRUPTED.into()),
        "{message}"
    );
    message
}

#[test]
fn the_generation_reached_is_saved_with_its_rule_and_world() {
    let soup = "--soup --seed 1 --size 300x200 --world klein -r B34/S34";
    for signal in ["INT", "TERM"] {
        let folder = Folder::with("out.pbm", "old");
        let args = format!("{soup} -g 1e15 -o out.pbm");
        let message = run_and_interrupt(&folder, &args, signal);
        let resume_command = "life run out.partial.pbm --to 1000000000000000";
        assert!(message.contains(resume_command), "{message}");
        assert_eq!(folder.text("out.pbm"), "old");

        let generation = &folder.report("out.partial.pbm -g 5")["generation"];
        let resumed = folder.cells("out.partial.pbm -g 5");
        let direct = folder.cells(&format!("{soup} --to {generation}"));
        assert_eq!(resumed, direct);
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
    let args = format!("{soup} -g 1e15 --engine gpu -o out.pbm");
    run_and_interrupt(&folder, &args, "INT");

    let reached = &folder.report("out.partial.pbm -g 0")["generation"];
    assert_ne!(*reached, 0);
    let saved = folder.cells("out.partial.pbm -g 0");
    let direct = folder.cells(&format!("{soup} -g {reached} --engine dense"));
    assert!(saved == direct, "generation {reached} differs");
}

#[test]
fn a_partial_gif_is_saved_and_named_in_the_message() {
    let folder = Folder::new();
    let args = "--soup --seed 1 --size 300x200 -r B34/S34 -g 1e15 -o out.gif --scale 1/2";
    let message = run_and_interrupt(&folder, args, "INT");
    assert!(message.contains("saved out.partial.gif"), "{message}");
    assert!(message.contains("--scale 1/2"), "{message}");
    assert!(folder.bytes("out.partial.gif").starts_with(b"GIF"));
}

#[test]
fn a_run_until_stable_saves_its_start_and_says_how_to_restart() {
    let folder = Folder::new();
    let line = "run --soup --size 300x200 -r B34/S34 --until-stable -g 1e15 -o a.rle";
    let mut terminal = Terminal::run(&folder, 200, 24, line);
    // The progress bar shows that the run has started.
    terminal.wait_for("generation");
    let ctrl_c = "\x03";
    terminal.send(ctrl_c);
    assert_eq!(terminal.finish(), u32::from(EXIT_INTERRUPTED));

    let screen = terminal.rows().concat();
    let restart_command = "life run a.partial.rle --to 1000000000000000 --until-stable -o a.rle";
    assert!(screen.contains(restart_command), "{screen}");
    assert_eq!(folder.report("a.partial.rle -g 0")["generation"], 0);
}

#[test]
fn hashlife_abandons_a_huge_step_and_saves_a_valid_generation() {
    let folder = Folder::new();
    let soup = "--soup --seed 1 --soup-size 60x60 -r B34/S34";
    let args = format!("{soup} --engine hashlife -g 2^100 -o out.rle.gz");
    run_and_interrupt(&folder, &args, "INT");

    let reached = &folder.report("out.partial.rle.gz -g 0")["generation"];
    let saved = folder.cells("out.partial.rle.gz -g 0");
    let direct = folder.cells(&format!("{soup} -g {reached}"));
    assert!(saved == direct, "generation {reached} differs");
}
