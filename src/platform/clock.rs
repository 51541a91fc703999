//! The clock.
//!
//! WebAssembly has none in `std`. So the engines on the processor go by counted work, and a session
//! is told the time by its front end. Only the GPU engine, which has to time its device, reads
//! this. A pool of threads times its waits too, but WebAssembly never has one.

#[cfg(feature = "gpu")]
pub(crate) use std::time::Instant;
