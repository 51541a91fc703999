//! A scratch folder to run the programs in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const LIFE: &str = env!("CARGO_BIN_EXE_life");
pub const GOL: &str = env!("CARGO_BIN_EXE_GOL");
pub const GOL_UNLIMITED: &str = env!("CARGO_BIN_EXE_GOLUnlimited");

pub const GUN: &str = include_str!("../../examples/gosper-gun.rle");
pub const GLIDER: &str = "1 0 2 1 0 2 1 2 2 2";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// `line` is split at spaces, and `''` in it is an empty argument.
    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(
            line.split_whitespace()
                .map(|word| if word == "''" { "" } else { word }),
        );
        command
            .current_dir(self.0.path())
            .env("GOL_LOGIN", "student")
            .env_remove("GOL_USAGE_FILE");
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

    /// The standard output of a call of `life` that must succeed.
    pub fn life(&self, line: &str) -> String {
        let output = self.command(LIFE, line).output().unwrap();
        assert!(output.status.success(), "life {line}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn report(&self, line: &str) -> Value {
        serde_json::from_str(&self.life(&format!("run {line} --json"))).unwrap()
    }

    /// The live cells after `life run`, in reading order, as `X Y X Y ...`.
    pub fn cells(&self, line: &str) -> String {
        Vec::from_iter(
            self.life(&format!("run {line} -o - --format lif"))
                .lines()
                .skip(1),
        )
        .join(" ")
    }

    /// Checks that `life` refuses a call, says `cause`, and leaves no file.
    pub fn refuses(&self, line: &str, code: i32, cause: &str) {
        let before = self.names();
        let output = self.command(LIFE, line).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(code),
            "life {line}: {}",
            stderr(&output)
        );
        assert!(
            stderr(&output).contains(cause),
            "life {line}: {}",
            stderr(&output)
        );
        assert_eq!(
            (self.names(), output.stdout),
            (before, vec![]),
            "life {line}"
        );
    }
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
