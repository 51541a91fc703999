//! Builds a course's own usage text into `GOL`, if `LIFEWARP_USAGE` names one (`make USAGE=file` does).

use std::path::{Path, PathBuf};
use std::{env, fs};

const BUILT_IN: &str = "src/cli/course/usage.txt";

fn main() -> Result<(), String> {
    let source = env::var_os("LIFEWARP_USAGE")
        .filter(|name| !name.is_empty())
        .map_or(BUILT_IN.into(), PathBuf::from);
    println!("cargo::rerun-if-env-changed=LIFEWARP_USAGE");
    println!("cargo::rerun-if-changed={}", source.display());
    let text = fs::read(&source)
        .map_err(|error| format!("cannot read the usage text {}: {error}", source.display()))?;
    let folder = env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?;
    fs::write(Path::new(&folder).join("usage.txt"), text).map_err(|error| error.to_string())
}
