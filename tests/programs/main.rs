//! The programs, run as users run them.
#![cfg(feature = "cli")]

mod course;
mod folder;
#[cfg(unix)]
mod interrupt;
mod run;
#[cfg(unix)]
mod terminal;
mod watch;
