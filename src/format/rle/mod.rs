//! Run-length encoding (RLE), with Golly's extensions.
//!
//! ```text
//! #CXRLE Pos=-1,-1 Gen=4
//! #N Glider
//! x = 3, y = 3, rule = B3/S23
//! bo$2bo$3o!
//! ```
//!
//! The body is a list of *runs*. Each is an optional count and a *tag*: `b` for dead cells, `o` for
//! live ones, or `$` for the ends of rows. A `!` ends the body. Under a rule of more than two
//! states, `.` is state 0, `A` to `X` are states 1 to 24, and each higher state has a prefix in
//! front of one of those letters.

mod encoder;
mod header;
mod read;
pub(super) mod rle3;
mod runs;
mod write;

pub(super) use read::read;
pub(super) use runs::RunReader;
pub(super) use write::write;

/// The format asks for lines of at most this many characters.
const MAX_LINE_LENGTH: usize = 70;

/// The letters `A` to `X` give this many states for each prefix.
const STATES_PER_PREFIX: u8 = 24;

/// The formats that spell their cells as runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// The prefixes of the high states are `p` to `y`.
    Rle,
    /// This is RLE in which the tag `/` ends a layer.
    Rle3,
    /// The prefixes of the high states are `a` to `j`.
    MCell,
}
