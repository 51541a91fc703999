//! The animation on a pseudo-terminal.

use std::io::{Read, Write};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::folder::{GLIDER, LIFE};

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Box<dyn Read + Send>,
    emulator: vt100::Parser,
    received: Vec<u8>,
    mode_before: String,
}

impl Terminal {
    fn run(cols: u16, rows: u16, line: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mode_before = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(LIFE);
        command.args(line.split(' '));
        let (child, output) = (pair.slave.spawn_command(command).unwrap(), pair.master.try_clone_reader().unwrap());
        let emulator = vt100::Parser::new(rows, cols, 0);
        Self { master: pair.master, child, output, emulator, received: Vec::new(), mode_before }
    }

    /// Takes in some output, and says whether there was any.
    fn receive(&mut self) -> bool {
        let mut buffer = [0; 4096];
        let count = self.output.read(&mut buffer).unwrap_or(0);
        self.emulator.process(&buffer[..count]);
        self.received.extend(&buffer[..count]);
        count > 0
    }

    fn rows(&self) -> Vec<String> {
        self.emulator.screen().rows(0, u16::MAX).map(|row| row.trim_end().to_owned()).collect()
    }

    /// Waits for the end, checks that the terminal is left sound, and returns the exit code.
    fn finish(&mut self) -> u32 {
        while self.receive() {}
        let code = self.child.wait().unwrap().exit_code();
        assert!(!self.emulator.screen().hide_cursor());
        assert_eq!(format!("{:?}", self.master.get_termios()), self.mode_before);
        code
    }
}

#[test]
fn the_board_fills_the_screen_without_scrolling_or_flicker() {
    // A block that wraps round all four corners, and a blinker.
    let mut terminal = Terminal::run(80, 24, "0 0 79 0 0 23 79 23 9 5 10 5 11 5 -g 7 --fps 0");
    assert_eq!(terminal.finish(), 0);
    let mut expected = vec![String::new(); 24];
    expected[4..7].fill(format!("{:>11}", "O"));
    (expected[0], expected[23]) = (format!("O{:>79}", "O"), format!("O{:>79}", "O"));
    assert_eq!(terminal.rows(), expected);
    assert!(!terminal.received.contains(&b'\n'));
    assert_eq!(terminal.received.windows(4).filter(|bytes| bytes == b"\x1b[2J").count(), 1);
}

#[test]
fn a_smaller_terminal_shows_the_part_that_fits() {
    let mut terminal = Terminal::run(2, 3, &format!("{GLIDER} -g 0"));
    assert_eq!(terminal.finish(), 0);
    assert_eq!(terminal.rows(), [" O", "", "OO"]);
}

#[test]
fn keys_end_it_and_leave_the_terminal_sound() {
    for (key, code) in [(b"\x03", 130), (b"q", 0)] {
        let mut terminal = Terminal::run(80, 24, GLIDER);
        while !terminal.rows().concat().contains('O') {
            assert!(terminal.receive());
        }
        let mut keyboard = terminal.master.take_writer().unwrap();
        keyboard.write_all(key).unwrap();
        assert_eq!(terminal.finish(), code);
    }
}
