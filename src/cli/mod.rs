//! The programs. This module is public only so that their `main` functions can reach it, and promises nothing.

mod analyze;
mod args;
mod course;
mod destination;
mod gallery;
mod interrupt;
mod outputs;
mod progress;
mod report;
mod resume;
mod run;
mod search;
#[cfg(feature = "mpi")]
mod shared;
mod sink;
mod source;
mod stack;
mod staged;
mod values;
mod watch;

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, ErrorKind, Result, printable};
use args::{Command, Life};
pub use course::{gol, gol_unlimited};
use interrupt::Interrupt;

const FAILURE: u8 = 1;
const WRONG_CALL: u8 = 2;
const INTERRUPTED: u8 = 130;

/// The main function of `life`.
pub fn life() -> ExitCode {
    let call = Life::parse_from(args::split_pairs(std::env::args_os()));
    let interrupt = Interrupt::install();
    let outcome = match call.command.unwrap_or(Command::Watch(call.watch)) {
        Command::Watch(args) => watch::watch(&args, &interrupt),
        Command::Run(args) => run::run(&args, &interrupt),
        Command::Analyze(args) => analyze::analyze(&args, &interrupt),
        Command::Search(args) => search::search(&args, &interrupt),
        Command::Patterns => gallery::list(),
        Command::Completions { shell } => print(|text| {
            clap_complete::generate(shell, &mut Life::command(), "life", text);
            Ok(())
        }),
        Command::Man => print(manual),
        Command::Stack(args) => stack::stack(&args, &interrupt),
        Command::Convert(args) => args.into_run().and_then(|args| run::run(&args, &interrupt)),
    };
    outcome.unwrap_or_else(|error| complain(&error).into())
}

/// Tells of an error, and returns the exit code for it.
fn complain(error: &Error) -> u8 {
    let code = match error.kind() {
        ErrorKind::ClosedPipe => return 0,
        ErrorKind::Invalid => WRONG_CALL,
        ErrorKind::Interrupted => INTERRUPTED,
        _ => FAILURE,
    };
    tell(format_args!("life: {error}"));
    code
}

fn print(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<ExitCode> {
    let mut text = Vec::new();
    write(&mut text)?;
    io::stdout().write_all(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// One page, with a section for each command.
fn manual(text: &mut Vec<u8>) -> io::Result<()> {
    let life = Life::command().disable_help_subcommand(true);
    let page = clap_mangen::Man::new(life.clone());
    page.render_title(text)?;
    page.render_name_section(text)?;
    for command in life.get_subcommands() {
        let page = clap_mangen::Man::new(command.clone().bin_name(format!("life {}", command.get_name())));
        let mut section = Vec::new();
        page.render_synopsis_section(&mut section)?;
        page.render_description_section(&mut section)?;
        page.render_options_section(&mut section)?;
        writeln!(text, ".SH \"LIFE {}\"", command.get_name().to_uppercase())?;
        text.extend(String::from_utf8_lossy(&section).replace(".SH ", ".SS ").bytes());
    }
    Ok(())
}

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if nobody listens.
fn tell(message: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn warn(message: impl fmt::Display) {
    tell(printable(&format!("life: warning: {message}")));
}
