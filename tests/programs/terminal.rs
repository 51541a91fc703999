//! The classic animation on a pseudo-terminal.

use crate::folder::{Folder, GLIDER};
use crate::pty::Terminal;

const CLEAR_SCREEN: &[u8] = b"\x1b[2J";
const CTRL_C: &str = "\x03";

#[test]
fn the_board_fills_the_screen_without_scrolling_or_flicker() {
    let block_round_the_corners = "0 0 79 0 0 23 79 23";
    let blinker = "9 5 10 5 11 5";
    let line = format!("{block_round_the_corners} {blinker} -g 7 --fps 0");
    let folder = Folder::new();
    let mut terminal = Terminal::run(&folder, 80, 24, &line);
    assert_eq!(terminal.finish(), 0);

    let mut expected = vec![String::new(); 24];
    expected[0] = format!("O{:>79}", "O");
    expected[4..7].fill(format!("{:>11}", "O"));
    expected[23] = format!("O{:>79}", "O");
    assert_eq!(terminal.rows(), expected);
    assert_eq!(terminal.count_received(b"\n"), 0);
    assert_eq!(terminal.count_received(CLEAR_SCREEN), 1);
}

#[test]
fn a_smaller_terminal_shows_the_part_that_fits() {
    let folder = Folder::new();
    let mut terminal = Terminal::run(&folder, 2, 3, &format!("{GLIDER} -g 0"));
    assert_eq!(terminal.finish(), 0);
    assert_eq!(terminal.rows(), [" O", "", "OO"]);
}

#[test]
fn ctrl_c_and_q_end_the_animation_and_restore_the_terminal() {
    for (key, code) in [(CTRL_C, 130), ("q", 0)] {
        let folder = Folder::new();
        let mut terminal = Terminal::run(&folder, 80, 24, GLIDER);
        terminal.wait_for("O");
        terminal.send(key);
        assert_eq!(terminal.finish(), code);
    }
}
