//! Containers of cells. They know nothing of rules or stepping.

mod bitmap;
pub(crate) mod bits;
mod tiles;
mod words;

pub(crate) use bitmap::Bitmap;
pub(crate) use tiles::Tiles;
pub(crate) use words::Words;
