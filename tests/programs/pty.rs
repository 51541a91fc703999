//! `life` on a pseudo-terminal, with an emulator of the screen.

use std::io::Write;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::folder::{Folder, LIFE};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    pub received: Vec<u8>,
    mode_before: String,
}

impl Terminal {
    /// `line` is split at spaces, and may end in `< FILE`.
    pub fn run(folder: &Folder, cols: u16, rows: u16, line: &str) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        let mode_before = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new("sh");
        let (words, input) = line
            .split_once('<')
            .map_or((line, String::new()), |(words, file)| {
                (words, format!("<{file}"))
            });
        command.args(["-c", &format!("exec \"$0\" \"$@\" {input}"), LIFE]);
        command.args(words.split_whitespace());
        command.cwd(folder.path(""));
        command.env("TERM", "xterm");
        command.env("LC_ALL", "C.UTF-8");
        let (child, mut reader) = (
            pair.slave.spawn_command(command).unwrap(),
            pair.master.try_clone_reader().unwrap(),
        );
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while reader
                .read(&mut buffer)
                .is_ok_and(|count| count > 0 && sender.send(buffer[..count].to_vec()).is_ok())
            {
            }
        });
        let (keyboard, emulator) = (
            pair.master.take_writer().unwrap(),
            vt100::Parser::new(rows, cols, 0),
        );
        Self {
            master: pair.master,
            child,
            keyboard,
            output,
            emulator,
            received: Vec::new(),
            mode_before,
        }
    }

    /// Takes in some output, and says whether there was any.
    pub fn receive(&mut self) -> bool {
        let bytes = self.output.recv_timeout(PATIENCE).unwrap_or_default();
        self.emulator.process(&bytes);
        self.received.extend(&bytes);
        !bytes.is_empty()
    }

    pub fn rows(&self) -> Vec<String> {
        self.emulator
            .screen()
            .rows(0, u16::MAX)
            .map(|row| row.trim_end().to_owned())
            .collect()
    }

    pub fn wait_for(&mut self, text: &str) {
        let start = std::time::Instant::now();
        while !self.rows().concat().contains(text) {
            assert!(
                self.receive() && start.elapsed() < PATIENCE,
                "no {text:?} in\n{}",
                self.rows().join("\n")
            );
        }
    }

    pub fn send(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Sends keys, and waits for the screen to show `text`.
    pub fn press(&mut self, keys: &str, text: &str) {
        self.send(keys);
        assert!(self.receive());
        self.wait_for(text);
    }

    /// The emulator keeps its size.
    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Waits for the end, checks that the terminal is left sound, and returns the exit code.
    pub fn finish(&mut self) -> u32 {
        while self.receive() {}
        let (code, screen) = (
            self.child.wait().unwrap().exit_code(),
            self.emulator.screen(),
        );
        assert!(!screen.hide_cursor() && !screen.alternate_screen() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.mode_before);
        code
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
