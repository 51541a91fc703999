//! A bounded board that the processes of an MPI job share, each holding a band of its rows.
//!
//! This module is public only for `life run --mpi`, and promises nothing. A process is called a
//! *rank*. A function that takes the [`Team`] must be called by all ranks together.

mod board;
mod source;
mod team;

pub use board::SharedBoard;
pub use source::SharedSource;
pub use team::Team;
