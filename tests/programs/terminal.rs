//! The classic animation on a pseudo-terminal.

use crate::folder::{Folder, GLIDER};
use crate::pty::Terminal;

#[test]
fn the_board_fills_the_screen_without_scrolling_or_flicker() {
    // A block that wraps round all four corners, and a blinker.
    let folder = Folder::new();
    let mut terminal = Terminal::run(
        &folder,
        80,
        24,
        "0 0 79 0 0 23 79 23 9 5 10 5 11 5 -g 7 --fps 0",
    );
    assert_eq!(terminal.finish(), 0);
    let mut expected = vec![String::new(); 24];
    expected[4..7].fill(format!("{:>11}", "O"));
    (expected[0], expected[23]) = (format!("O{:>79}", "O"), format!("O{:>79}", "O"));
    assert_eq!(terminal.rows(), expected);
    assert!(!terminal.received.contains(&b'\n'));
    assert_eq!(
        terminal
            .received
            .windows(4)
            .filter(|bytes| bytes == b"\x1b[2J")
            .count(),
        1
    );
}

#[test]
fn a_smaller_terminal_shows_the_part_that_fits() {
    let folder = Folder::new();
    let mut terminal = Terminal::run(&folder, 2, 3, &format!("{GLIDER} -g 0"));
    assert_eq!(terminal.finish(), 0);
    assert_eq!(terminal.rows(), [" O", "", "OO"]);
}

#[test]
fn keys_end_it_and_leave_the_terminal_sound() {
    for (key, code) in [("\x03", 130), ("q", 0)] {
        let folder = Folder::new();
        let mut terminal = Terminal::run(&folder, 80, 24, GLIDER);
        terminal.wait_for("O");
        terminal.send(key);
        assert_eq!(terminal.finish(), code);
    }
}
