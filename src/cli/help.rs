//! Help that fits a screen of 80x24, and the manual page, which has everything.

use std::io::{self, Write};

use clap::builder::StyledStr;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, Command, CommandFactory};
use clap_mangen::Man;

use super::args::Life;

/// To fit a screen, `--help` only names these options, and does not describe them.
const TUNING_OPTIONS: [&str; 4] = ["engine", "simd", "threads", "memory"];

/// The commands that take a source have so many options that these are only named as well.
const RARE_OPTIONS: &[&str] = &[
    "to",
    "plain",
    "window",
    "mpi",
    "checkpoint",
    "format",
    "3d",
    "soup-size",
    "symmetry",
    "seed",
    "from",
    "start-generation",
    "rules",
    "transform",
    "add",
    "crop",
];

/// The commands that draw pictures only name these. `life watch` describes its own `--fps`.
const FIGURE_OPTIONS: [&str; 8] = [
    "scale", "theme", "colours", "grid", "label", "sheet", "columns", "fps",
];

const OVERVIEW: &str = "{before-help}{about}\n{usage-heading} {usage}\n\n{subcommands}
life COMMAND --help lists a command's options, and life --version the release.";

const EXIT_STATUS: &str = ".SH \"EXIT STATUS\"
0 is success, 1 failure (a bad file, a limit), 2 a wrong call, and 130 interrupted.";

/// The parser of the command line.
pub(super) fn command() -> Command {
    // Both -h and --help give the short help. `life help COMMAND` gives the long one.
    let help = Arg::new("help")
        .short('h')
        .long("help")
        .action(ArgAction::HelpShort)
        .global(true)
        .hide(true);
    Life::command()
        .disable_help_flag(true)
        .arg(help)
        .help_template(OVERVIEW)
        .mut_subcommands(with_short_help)
}

fn with_short_help(command: Command) -> Command {
    let takes_source = command.get_arguments().any(|arg| arg.get_id() == "words");
    let draws = command.get_arguments().any(|arg| arg.get_id() == "sheet");
    let is_only_named = |arg: &Arg| {
        let name = arg.get_long().unwrap_or_default();
        let is_rare = takes_source && RARE_OPTIONS.contains(&name);
        let is_for_figures = draws && FIGURE_OPTIONS.contains(&name);
        !arg.is_hide_set() && (is_rare || is_for_figures || TUNING_OPTIONS.contains(&name))
    };

    let only_named = command.get_arguments().filter(|arg| is_only_named(arg));
    let names: String = only_named
        .filter_map(Arg::get_long)
        .map(|name| format!(" --{name}"))
        .collect();
    let mut footer = String::new();
    if !names.is_empty() {
        footer = format!("life help {} also describes:{names}", command.get_name());
    }

    let mut template = String::from("{before-help}{usage-heading} {usage}\n");
    if command.get_positionals().next().is_some() {
        template += "{positionals}\n";
    }
    template += "{options}{after-help}";

    let hide_description = |arg: Arg| {
        let is_hidden = is_only_named(&arg);
        arg.hide_short_help(is_hidden)
    };
    command
        .help_template(template)
        .after_help(footer)
        .after_long_help("")
        .mut_args(hide_description)
}

/// Adds advice to the parser's errors where its own would leave a newcomer guessing.
pub(super) fn with_tip(error: clap::Error) -> clap::Error {
    match error.kind() {
        ErrorKind::UnknownArgument => with_owners_of_option(error),
        ErrorKind::MissingRequiredArgument => with_tip_on_generations(error),
        _ => error,
    }
}

fn with_tip_on_generations(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::Strings(missing)) = error.get(ContextKind::InvalidArg)
        && missing
            .iter()
            .any(|options| options.contains("--until-stable"))
    {
        let tip = StyledStr::from("say how far to run, such as -g 100 for 100 generations");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip]));
    }
    error
}

/// For an option that this command lacks, names the commands that have it. The parser's own tip is
/// to pass it as a value, which is never what was meant.
fn with_owners_of_option(mut error: clap::Error) -> clap::Error {
    let Some(ContextValue::String(option)) = error.get(ContextKind::InvalidArg) else {
        return error;
    };
    let owners = commands_with_option(option);
    error.remove(ContextKind::Suggested);
    if !owners.is_empty() {
        let tip = StyledStr::from(format!("it is an option of {}", owners.join(", ")));
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip]));
    }
    error
}

/// `option` is as it was typed, such as `-o` or `--every`.
fn commands_with_option(option: &str) -> Vec<String> {
    let is_option = |arg: &Arg| {
        arg.get_short()
            .is_some_and(|short| format!("-{short}") == option)
            || arg
                .get_long()
                .is_some_and(|long| format!("--{long}") == option)
    };
    Life::command()
        .get_subcommands()
        .filter(|command| command.get_arguments().any(is_option))
        .map(|command| format!("life {}", command.get_name()))
        .collect()
}

/// One manual page, with a section for each command.
pub(super) fn manual() -> io::Result<Vec<u8>> {
    let life = Life::command().disable_help_subcommand(true);
    let page = Man::new(life.clone());
    let mut text = Vec::new();
    page.render_title(&mut text)?;
    page.render_name_section(&mut text)?;
    writeln!(text, ".SH SYNOPSIS\n.B life\n[COMMAND] [SOURCE] [OPTIONS]")?;
    for command in life.get_subcommands() {
        write_manual_section(command, &mut text)?;
    }
    writeln!(text, "{EXIT_STATUS}")?;
    Ok(text)
}

fn write_manual_section(command: &Command, text: &mut Vec<u8>) -> io::Result<()> {
    let name = command.get_name();
    let page = Man::new(command.clone().bin_name(format!("life {name}")));
    let mut body = Vec::new();
    page.render_synopsis_section(&mut body)?;
    page.render_description_section(&mut body)?;
    page.render_options_section(&mut body)?;
    // What would be the sections of the command's own page become subsections here.
    let body = String::from_utf8_lossy(&body).replace(".SH ", ".SS ");
    write!(text, ".SH \"LIFE {}\"\n{body}", name.to_uppercase())?;

    // The first line of the examples is their heading.
    let examples = command
        .get_before_help()
        .map(StyledStr::to_string)
        .unwrap_or_default();
    let lines: Vec<&str> = examples.lines().skip(1).map(str::trim).collect();
    // Without these escapes, hyphens and quotes are typeset as characters that no shell takes.
    let escaped = lines.join("\n").replace('-', r"\-").replace('\'', r"\(aq");
    writeln!(text, ".SS EXAMPLES\n.nf\n{escaped}\n.fi")
}
