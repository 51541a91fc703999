//! The programs, run as users run them.
#![cfg(feature = "cli")]

mod convert;
mod course;
mod folder;
#[cfg(unix)]
mod interrupt;
mod plane;
mod run;
#[cfg(unix)]
mod terminal;
mod watch;
