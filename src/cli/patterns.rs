//! `life patterns`.

use std::io::{self, Write};

use super::failure::Result;
use crate::gallery;

pub(super) fn list() -> Result<()> {
    let mut out = io::stdout().lock();
    for entry in gallery::entries() {
        let name = entry.name();
        let behaviour = entry.behaviour();
        writeln!(
            out,
            "{name:18}{behaviour:13}{} ({})",
            entry.description(),
            entry.discoverer()
        )?;
    }
    Ok(())
}
