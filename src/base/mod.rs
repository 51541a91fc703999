//! Plain values that every other layer uses. Nothing here asks the operating system anything.

pub(crate) mod budget;
pub(crate) mod count;
pub(crate) mod error;
pub(crate) mod geometry;
pub(crate) mod monitor;
pub(crate) mod names;
pub(crate) mod random;
pub(crate) mod states;
