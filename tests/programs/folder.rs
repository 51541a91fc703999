//! A temporary folder to run the programs in, with helpers that check what they did.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const LIFE: &str = env!("CARGO_BIN_EXE_life");
pub const GOL: &str = env!("CARGO_BIN_EXE_GOL");
pub const GOL_UNLIMITED: &str = env!("CARGO_BIN_EXE_GOLUnlimited");

/// Gosper's glider gun, as the text of an RLE file.
pub const GUN: &str = include_str!("../../examples/gosper-gun.rle");
/// A glider, as `X Y` pairs for the command line.
pub const GLIDER: &str = "1 0 2 1 0 2 1 2 2 2";

/// A temporary folder, which is deleted when this is dropped. File names are relative to it.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Creates a folder that holds one file.
    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and creates any subfolders that its name calls for.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Returns the names of the folder's entries, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Prepares to run a program in this folder. `line` is split into arguments at spaces, and
    /// `''` in it stands for an empty argument.
    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        for word in line.split_whitespace() {
            command.arg(if word == "''" { "" } else { word });
        }
        command.current_dir(self.0.path());
        // The course programs' output must not depend on who runs the tests.
        command.env("GOL_LOGIN", "student");
        command.env_remove("GOL_USAGE_FILE");
        command
    }

    /// Runs a line of shell, in which `$LIFE` and `$GOL` are the programs.
    pub fn shell(&self, line: &str) -> Output {
        self.command("sh", "-c")
            .arg(line)
            .env("LIFE", LIFE)
            .env("GOL", GOL)
            .output()
            .unwrap()
    }

    /// Runs `life`, checks that it succeeds, and returns its standard output.
    pub fn life(&self, line: &str) -> String {
        let output = self.command(LIFE, line).output().unwrap();
        assert!(output.status.success(), "life {line}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs `life run`, and returns its JSON report.
    pub fn report(&self, line: &str) -> Value {
        let json = self.life(&format!("run {line} --json"));
        serde_json::from_str(&json).unwrap()
    }

    /// Runs `life run`, and returns the live cells in reading order, as `X Y X Y ...`.
    pub fn cells(&self, line: &str) -> String {
        // A Life 1.06 file has one line of header, and then one line for each cell.
        let file = self.life(&format!("run {line} -o - --format lif"));
        let cells: Vec<&str> = file.lines().skip(1).collect();
        cells.join(" ")
    }

    /// Checks that `life` exits with `code`, gives `cause` in its message, prints nothing on
    /// standard output, and leaves no new file.
    pub fn refuses(&self, line: &str, code: i32, cause: &str) {
        let names_before = self.names();
        let output = self.command(LIFE, line).output().unwrap();
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(code), "life {line}: {message}");
        assert!(message.contains(cause), "life {line}: {message}");
        assert_eq!(output.stdout, b"", "life {line}");
        assert_eq!(self.names(), names_before, "life {line}");
    }

    /// Checks that two files are equal. A failure prints `case` instead of their many bytes.
    pub fn assert_same_bytes(&self, first: &str, second: &str, case: &str) {
        let are_equal = self.bytes(first) == self.bytes(second);
        assert!(are_equal, "{first} and {second} differ: {case}");
    }
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
