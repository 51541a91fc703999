//! Conway's Game of Life and its relatives, exact and at vector speed.
//!
//! A [`Universe`] holds a [`Pattern`] in a [`World`] and advances it under a [`Rule`]. It chooses
//! the engine, the instruction set and the number of threads by itself.
//!
//! ```
//! use lifewarp::{Format, Universe};
//!
//! let mut universe = Universe::read("P1 5 5  00000 00100 00010 01110 00000".as_bytes())?;
//! universe.advance(1000)?;
//! assert_eq!(universe.population().to_u64(), Some(5));
//! universe.write(Format::Life106, std::io::stdout())?;
//! # Ok::<(), lifewarp::Error>(())
//! ```

// Some of the inner layers' items serve only the programs.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod circuit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "mpi")]
mod cluster;
mod count;
mod engine;
mod error;
mod format;
mod geometry;
mod kernel;
mod memory;
mod names;
mod pattern;
mod random;
#[cfg(feature = "cli")]
mod render;
mod rule;
mod states;
mod store;
mod universe;
mod workers;
mod world;

pub use analysis::{Analysis, Outcome};
pub use count::Count;
pub use error::{Error, ErrorKind};
pub use format::Format;
pub use geometry::{Bounds, Coordinate, Point};
pub use pattern::Pattern;
pub use rule::Rule;
pub use universe::Universe;
pub use world::{Edges, World};
