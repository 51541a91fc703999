//! Chooses the usage text that is compiled into `GOL`.
//!
//! A course can supply its own by naming a file in `LIFEWARP_USAGE`, as `make USAGE=file` does.
//! The chosen text is copied to `OUT_DIR`, so that the program can include it from a fixed path.

use std::path::{Path, PathBuf};
use std::{env, fs};

const DEFAULT_USAGE_PATH: &str = "src/cli/course/usage.txt";

fn main() -> Result<(), String> {
    let source = match env::var_os("LIFEWARP_USAGE") {
        Some(path) if !path.is_empty() => PathBuf::from(path),
        _ => PathBuf::from(DEFAULT_USAGE_PATH),
    };
    println!("cargo::rerun-if-env-changed=LIFEWARP_USAGE");
    println!("cargo::rerun-if-changed={}", source.display());

    let text = fs::read(&source)
        .map_err(|error| format!("cannot read the usage text {}: {error}", source.display()))?;
    let out_dir = env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?;
    let destination = Path::new(&out_dir).join("usage.txt");
    fs::write(destination, text).map_err(|error| error.to_string())
}
