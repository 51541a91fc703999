//! The programs, run as users run them.
#![cfg(feature = "cli")]

mod analysis;
mod convert;
mod course;
mod folder;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(unix)]
mod interrupt;
#[cfg(unix)]
mod manual;
mod pictures;
mod plane;
#[cfg(unix)]
mod pty;
mod run;
mod space;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod viewer;
mod watch;
