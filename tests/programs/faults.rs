//! Tests of outputs that are streams or links, or that fail.

use std::fs;
use std::os::unix::fs::symlink;

use crate::folder::{Folder, stderr};

/// Runs a line of shell, and checks that it succeeds without a message.
fn run_quietly(folder: &Folder, line: &str) {
    let output = folder.shell(line);
    assert_eq!(stderr(&output), "", "{line}");
    assert!(output.status.success(), "{line}");
}

#[test]
fn every_name_of_a_descriptor_adds_to_the_file_behind_it() {
    let mut names = vec![
        ("-", 1),
        ("/dev/stdout", 1),
        ("/dev/stderr", 2),
        ("/dev/fd/1", 1),
        ("/dev/fd/7", 7),
        ("link", 1),
    ];
    if cfg!(target_os = "linux") {
        names.extend([("/proc/self/fd/7", 7), ("/proc/$$/fd/7", 7)]);
    }
    let glider = Folder::new().life("convert glider -");
    for (name, descriptor) in names {
        let folder = Folder::with("log", "before\n");
        symlink("/dev/stdout", folder.path("link")).unwrap();
        let line = format!("exec {descriptor}>>log; $LIFE convert glider {name}; true");
        run_quietly(&folder, &line);
        assert_eq!(folder.text("log"), format!("before\n{glider}"), "{name}");
    }
}

#[test]
fn a_descriptor_keeps_its_place_for_the_next_writer() {
    let folder = Folder::new();
    let line = "{ echo before; $LIFE convert glider /dev/stdout; echo after; } > log";
    run_quietly(&folder, line);
    let glider = folder.life("convert glider -");
    assert_eq!(folder.text("log"), format!("before\n{glider}after\n"));
}

#[test]
fn a_descriptor_that_is_closed_or_taken_by_the_report_is_refused() {
    let folder = Folder::new();
    let cause = "cannot write /dev/fd/99";
    folder.refuses("run glider -g 1 -o a.csv -o /dev/fd/99", 1, cause);
    folder.refuses(
        "run glider -g 1 -o /dev/stdout --json",
        2,
        "standard output",
    );
}

#[test]
fn the_other_outputs_are_written_when_a_pipe_closes() {
    // Each of these is far more than a pipe holds: a film as it is recorded, and a last generation.
    for (pipe, args) in [
        ("pipe.csv", "--size 8x8 -g 15000"),
        ("pipe.rle", "--size 1000x1000 -g 1"),
    ] {
        let folder = Folder::new();
        let run = format!("run --soup --seed 1 {args}");
        let line = format!(
            "mkfifo {pipe}; head -c 1 {pipe} > /dev/null &
             $LIFE {run} -o {pipe} -o file.pbm -o file.csv -o - > stream.rle"
        );
        run_quietly(&folder, &line);
        folder.life(&format!("{run} -o whole.pbm -o whole.csv -o whole.rle"));
        folder.assert_same_bytes("file.pbm", "whole.pbm", pipe);
        folder.assert_same_bytes("file.csv", "whole.csv", pipe);
        folder.assert_same_bytes("stream.rle", "whole.rle", pipe);
    }
}

#[test]
fn a_run_ends_when_its_only_output_closes() {
    // The whole run would draw 10,000 frames of four million pixels, which takes many minutes.
    let run = "$LIFE run --soup --seed 1 --size 2000x2000 -r B34/S34 -g 9999 --scale 1";
    let folder = Folder::new();
    run_quietly(
        &folder,
        &format!("{run} -o - --format gif | head -c 3 > start"),
    );
    assert_eq!(folder.text("start"), "GIF");
}

#[cfg(target_os = "linux")]
#[test]
fn a_stream_that_fails_is_reported_and_the_files_are_written() {
    let folder = Folder::new();
    symlink("/dev/full", folder.path("full.csv")).unwrap();
    let output = folder.shell("$LIFE run 1 1 -g 30000 -o full.csv -o x.rle");
    assert_eq!(output.status.code(), Some(1));
    let message = stderr(&output);
    assert_eq!(
        message.matches("cannot write full.csv: No space").count(),
        1
    );
    assert_eq!(folder.report("x.rle -g 0")["generation"], 30000);
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_names_standard_output() {
    let output = Folder::with("in.rle", "3o!").shell("$LIFE run in.rle -g 1 > /dev/full");
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr(&output).contains("cannot write standard output: No space"));
}

#[test]
fn a_chain_of_links_is_followed_to_a_file_that_does_not_exist_yet() {
    let folder = Folder::with("sub/other", "");
    symlink("sub/second", folder.path("first.rle")).unwrap();
    symlink("target", folder.path("sub/second")).unwrap();
    folder.life("convert glider first.rle");

    assert!(folder.path("first.rle").is_symlink());
    assert!(folder.path("sub/second").is_symlink());
    assert_eq!(folder.text("sub/target"), folder.life("convert glider -"));
}

#[test]
fn a_link_that_leads_nowhere_is_refused_and_stays() {
    let folder = Folder::new();
    for (link, target) in [("loop.rle", "loop.rle"), ("lost.rle", "none/x.rle")] {
        symlink(target, folder.path(link)).unwrap();
        folder.refuses(&format!("convert glider {link}"), 1, "cannot write");
        assert_eq!(
            fs::read_link(folder.path(link)).unwrap().to_str(),
            Some(target)
        );
    }
}

#[test]
fn checkpoints_change_no_result_and_leave_no_file() {
    let folder = Folder::new();
    for source in [
        "--soup --seed 1 --size 64x64",
        "gosper-gun --engine hashlife",
    ] {
        let run = format!("run {source} -g 60 --every 7");
        folder.life(&format!("{run} -o a.rle -o a.csv"));
        let line = format!("$LIFE {run} -o b.rle -o b.csv --checkpoint 0.001ms");
        let message = stderr(&folder.shell(&line));
        assert_eq!(message.matches("checkpoint b.partial.rle").count(), 1);

        assert_eq!(folder.names(), ["a.csv", "a.rle", "b.csv", "b.rle"]);
        folder.assert_same_bytes("a.rle", "b.rle", source);
        folder.assert_same_bytes("a.csv", "b.csv", source);
    }
}

#[test]
fn starting_again_beside_a_checkpoint_gets_a_warning() {
    let folder = Folder::with("x.partial.rle", "3o!");
    for (source, is_warned) in [("glider", true), ("./x.partial.rle", false)] {
        let line = format!("$LIFE run {source} -g 4 -o x.rle --checkpoint 1h");
        let message = stderr(&folder.shell(&line));
        assert_eq!(message.contains("will replace x.partial.rle"), is_warned);
    }
}

#[test]
fn a_checkpoint_needs_a_file_and_a_length_of_time() {
    let folder = Folder::new();
    folder.refuses("run glider -g 1 --checkpoint 1s", 2, "needs a file");
    folder.refuses("run glider -g 1 --checkpoint 1s -o -", 2, "needs a file");
    folder.refuses("run glider -g 1 --checkpoint 0 -o x.rle", 2, "such as 30s");
}
