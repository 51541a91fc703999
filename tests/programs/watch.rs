//! The animation as plain text.

use std::time::Instant;

use crate::folder::{Folder, GLIDER};

#[test]
fn frames_end_with_the_first_empty_one() {
    let frames = Folder::new().life("0 0 1 0 --size 4x2 --world flat --fps 0");
    assert_eq!(frames, "OO  \n    \n    \n    \n");
}

#[test]
fn the_classic_board_is_80_by_24() {
    let frames = Folder::new().life(&format!("{GLIDER} -g 4 --fps 0"));
    let lines: Vec<&str> = frames.lines().collect();
    assert_eq!(lines.len(), 5 * 24);
    assert!(lines.iter().all(|line| line.len() == 80));
    let last_frame: Vec<&str> = lines[4 * 24..].iter().map(|line| line.trim_end()).collect();
    assert_eq!(last_frame[..4], ["", "  O", "   O", " OOO"]);
}

#[test]
fn frames_come_no_faster_than_12_a_second() {
    let start = Instant::now();
    Folder::new().life(&format!("{GLIDER} -g 3"));
    assert!(start.elapsed().as_secs_f64() >= 3.0 / 12.0);
}
