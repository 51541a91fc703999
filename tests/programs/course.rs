//! The course programs, byte for byte.

use crate::folder::{Folder, GOL, GOL_UNLIMITED, stderr};

const BLINKER: &str = "P1 4 4\n0 0 0 0\n1 1 1 0\n0 0 0 0\n0 0 0 0\n";

fn frame(generation: u32, rows: &[&str]) -> String {
    let (width, height) = (rows[0].len().div_ceil(2), rows.len());
    format!(
        "P1 {width} {height} ## Generation {generation} of Conway's Game of Life by student\n{}\n",
        rows.join("\n")
    )
}

fn run_quietly(folder: &Folder, program: &str, line: &str) {
    let output = folder.command(program, line).output().unwrap();
    assert_eq!(
        (output.status.code(), stderr(&output), output.stdout),
        (Some(0), String::new(), vec![])
    );
}

#[test]
fn every_frame_is_written_beside_the_input() {
    let folder = Folder::with("a.b/ship.pbm", BLINKER);
    run_quietly(&folder, GOL, "a.b/ship.pbm 3 0145678 2");
    let (across, down) = (
        ["0 0 0 0", "1 1 1 0", "0 0 0 0", "0 0 0 0"],
        ["0 1 0 0", "0 1 0 0", "0 1 0 0", "0 0 0 0"],
    );
    for (generation, rows) in [(0, across), (1, down), (2, across)] {
        assert_eq!(
            folder.text(&format!("a.b/ship{generation}.pbm")),
            frame(generation, &rows)
        );
    }
    assert!(!folder.path("a.b/ship3.pbm").exists());
}

#[test]
fn a_lone_cell_is_its_own_eight_neighbours_and_birth_on_0_is_literal() {
    let folder = Folder::with("c.pbm", "P1 1 1 1");
    run_quietly(&folder, GOL, "c.pbm 00 8 2");
    assert_eq!(
        [folder.text("c1.pbm"), folder.text("c2.pbm")],
        [frame(1, &["0"]), frame(2, &["1"])]
    );
    run_quietly(&folder, GOL, "c.pbm '' '' 1");
    assert_eq!(folder.text("c1.pbm"), frame(1, &["1"]));
}

#[test]
fn the_login_never_breaks_the_line() {
    let folder = Folder::with("c.pbm", "P1 1 1 1");
    assert!(
        folder
            .command(GOL, "c.pbm 3 8 0")
            .env("GOL_LOGIN", "a\r\nb")
            .status()
            .unwrap()
            .success()
    );
    assert!(folder.text("c0.pbm").ends_with("by a  b\n1\n"));
}

#[test]
fn a_user_error_gives_the_usage_and_one_line() {
    let folder = Folder::with("b.pbm", BLINKER);
    folder.write("b.txt", BLINKER);
    folder.write("cut.pbm", "P1 4 4 0 1");
    for (line, cause) in [
        ("", ""),
        ("b.pbm 3 2", "expected 4 arguments"),
        ("b.pbm 39 2 1", "bornRule: '9'"),
        ("b.pbm 3 x 1", "dieRule: 'x'"),
        ("b.pbm 3 2 -1", "'-1'"),
        ("b.txt 3 2 1", "must end in .pbm"),
        ("none.pbm 3 2 1", "none.pbm"),
        ("cut.pbm 3 2 1", "cut.pbm: line 1, column 11"),
    ] {
        let output = folder.command(GOL, line).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert!(
            output
                .stdout
                .starts_with(b"  Usage: GOL <file> <bornRule> <dieRule> <max generations>\n")
        );
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
        assert_eq!(
            stderr(&output).lines().count(),
            usize::from(!line.is_empty())
        );
    }
    assert_eq!(folder.names(), ["b.pbm", "b.txt", "cut.pbm"]);
}

#[test]
fn a_course_can_give_its_own_usage_text() {
    let folder = Folder::with("usage.txt", b"caf\xe9\r\n");
    let with = |name: &str| {
        folder
            .command(GOL, "")
            .env("GOL_USAGE_FILE", name)
            .output()
            .unwrap()
    };
    assert_eq!(with("usage.txt").stdout, b"caf\xe9\r\n");
    assert!(
        with("lost.txt").stdout.starts_with(b"  Usage: GOL")
            && stderr(&with("lost.txt")).contains("lost.txt")
    );
}

#[cfg(unix)]
#[test]
fn a_frame_that_does_not_fit_the_disk_is_removed() {
    let folder = Folder::with("b.pbm", format!("P1 64 64 {}", "0".repeat(4096)));
    let output = folder.shell(r#"ulimit -f 2; exec "$GOL" b.pbm 3 0145678 3"#);
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr(&output).contains("cannot write b0.pbm"));
    assert_eq!(folder.names(), ["b.pbm"]);
}

#[test]
fn unlimited_frames_grow_and_never_shrink() {
    let folder = Folder::with("b.pbm", "P1 3 1 111");
    run_quietly(&folder, GOL_UNLIMITED, "b.pbm 3 0145678 2");
    assert_eq!(folder.text("b0.pbm"), frame(0, &["1 1 1"]));
    assert_eq!(
        folder.text("b1.pbm"),
        frame(1, &["0 1 0", "0 1 0", "0 1 0"])
    );
    assert_eq!(
        folder.text("b2.pbm"),
        frame(2, &["0 0 0", "1 1 1", "0 0 0"])
    );
    let output = folder
        .command(GOL_UNLIMITED, "b.pbm 03 8 1")
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1)
            && stderr(&output).contains("would fill the whole infinite board")
    );
}
