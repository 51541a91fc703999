//! How large a file would be, and refusing one that could not be written or read again.

use super::{Format, MAX_PLACE_BITS, Snapshot, pbm};
use crate::base::budget::Bytes;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Bounds, Size};

/// The largest file for a pattern that takes far less than that in memory.
const MAX_BYTES: u64 = 4 << 30;

impl Format {
    /// The bytes that a file of a board this size takes at least, whatever lives on it.
    pub fn min_file_size(self, size: Size) -> u64 {
        match self {
            Self::Pbm => pbm::Raster::Raw.bytes(size),
            Self::PlainPbm => pbm::Raster::Plain.bytes(size),
            _ => 0,
        }
    }

    /// About how many bytes the file takes. It is an error if that, or the pattern, is beyond the format's limits.
    pub(super) fn checked_bytes(self, snapshot: &Snapshot) -> Result<u64> {
        self.check_dimensions(snapshot.rule)?;
        if let (Self::Pbm | Self::PlainPbm, Some(size)) = (self, snapshot.world.finite_size()) {
            return Ok(self.min_file_size(size));
        }
        let Snapshot {
            pattern,
            world,
            budget,
            ..
        } = snapshot;
        let Some(bounds) = pattern.bounds() else {
            return Ok(0);
        };
        let Bounds {
            x,
            y,
            width,
            height,
            ..
        } = &bounds;
        if [x.bits(), y.bits(), width.0.bits(), height.0.bits()]
            .into_iter()
            .any(|bits| bits > MAX_PLACE_BITS)
        {
            return Err(Error::limit(format!(
                "files hold places up to 2^{MAX_PLACE_BITS}, and the pattern is beyond"
            )));
        }
        let (columns, rows) = (width.approximate(), height.approximate());
        let cells = || pattern.population().approximate();
        let digits = |number: f64| number.log10().max(0.0) + 2.0;
        let bytes = match self {
            Self::Macrocell => {
                return Ok(pattern
                    .as_tree()
                    .map_or(0, |tree| 16 * tree.leaves().len() as u64));
            }
            Self::Pbm => (columns / 8.0).ceil() * rows,
            Self::PlainPbm => 2.0 * columns * rows,
            Self::Plaintext => (columns + 1.0) * rows,
            Self::Life106 => cells() * (digits(columns) + digits(rows)),
            Self::Rle | Self::Rle3 => {
                (2.0 * cells()).min(pattern.occupied_area())
                    * f64::from(1 + u8::from(snapshot.rule.states() > 25))
                    + cells().min(rows) * digits(columns)
            }
        } as u64;

        let is_in_step = world.finite_size().is_some()
            || (matches!(self, Self::Rle | Self::Rle3 | Self::Life106)
                && pattern.as_tree().is_none());
        let cause = if bytes > MAX_BYTES && !is_in_step {
            let size = if bytes == u64::MAX {
                "over 16 EiB".into()
            } else {
                format!("about {}", Bytes(bytes))
            };
            format!(
                "the pattern would take {size} as {self}, and the limit is {}",
                Bytes(MAX_BYTES)
            )
        } else if self == Self::Life106 && bounds.to_rect().is_none() {
            "Life 1.06 is for coordinates that fit 64 bits".into()
        } else if matches!(self, Self::Rle | Self::Rle3)
            && let Err(error) = pattern.corner_for("RLE", *budget)
        {
            error.to_string()
        } else {
            return Ok(bytes);
        };
        Err(Error::limit(format!("{cause}; save it as .mc")))
    }
}
