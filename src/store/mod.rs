//! Containers of cells. They know nothing of rules or stepping.

mod array;
pub(crate) mod atomic;
mod bitmap;
pub(crate) mod bits;
mod canvas;
mod prefetch;
pub(crate) mod quadtree;
mod tiles;

pub(crate) use array::{Array, Words};
pub(crate) use bitmap::Bitmap;
pub(crate) use canvas::Canvas;
pub(crate) use prefetch::prefetch;
pub(crate) use quadtree::Quadtree;
pub(crate) use tiles::Tiles;
