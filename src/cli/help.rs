//! Help that fits a screen of 80x24, completions, and the manual page, which has everything.

use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, StyledStr};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, Command, CommandFactory};
use clap_complete::Shell;

use super::args::Life;

/// The options that `--help` only names: in any command, and in those that take a source.
const TUNING: &str = "engine simd threads memory";
const RARE: &str = "plain window mpi format scale theme 3d soup-size symmetry seed";

const OVERVIEW: &str = "{before-help}{about}\n{usage-heading} {usage}\n\n{subcommands}\n
life COMMAND --help lists a command's options, and life --version the release.";

/// The values that a shell offers for an option.
const CHOICES: [(&str, &str); 5] = [
    ("world", "infinite torus flat cylinder klein mirror reflect"),
    ("theme", "light dark"),
    ("symmetry", "C1 C2_4 C4_4 D2_+2 D4_+4 D8_4"),
    ("engine", "auto dense sparse hashlife gpu reference"),
    ("simd", "auto avx512 avx2 neon portable"),
];

const EXIT_STATUS: &str = ".SH \"EXIT STATUS\"
0 is success, 1 failure (a bad file, a limit), 2 a wrong call, and 130 interrupted.";

/// The parser of the command line.
pub(super) fn command() -> Command {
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
        .mut_subcommands(abridged)
}

fn abridged(command: Command) -> Command {
    let has_source = command.get_arguments().any(|arg| arg.get_id() == "words");
    let names = TUNING
        .split(' ')
        .chain(RARE.split(' ').filter(|_| has_source));
    let is_rare =
        |arg: &Arg| !arg.is_hide_set() && names.clone().any(|name| arg.get_long() == Some(name));
    let rare = command
        .get_arguments()
        .filter(|arg| is_rare(arg))
        .filter_map(Arg::get_long);
    let rare = String::from_iter(rare.map(|name| format!(" --{name}")));
    let more = if rare.is_empty() {
        rare
    } else {
        format!("life help {} also describes:{rare}", command.get_name())
    };
    let positionals = if command.get_positionals().next().is_some() {
        "{positionals}\n"
    } else {
        ""
    };
    let template = format!(
        "{{before-help}}{{usage-heading}} {{usage}}\n{positionals}{{options}}{{after-help}}"
    );
    command
        .help_template(template)
        .after_help(more)
        .after_long_help("")
        .mut_args(|arg| {
            if is_rare(&arg) {
                arg.hide_short_help(true)
            } else {
                arg
            }
        })
}

/// For an option that this command lacks, names the commands that have it. The parser's own tip, to pass it
/// as a value, is never what was meant.
pub(super) fn with_tip(mut error: clap::Error) -> clap::Error {
    let Some(ContextValue::String(typed)) = error.get(ContextKind::InvalidArg).cloned() else {
        return error;
    };
    if error.kind() == ErrorKind::UnknownArgument {
        let is_typed = |arg: &Arg| {
            arg.get_short()
                .is_some_and(|short| format!("-{short}") == typed)
                || arg
                    .get_long()
                    .is_some_and(|long| format!("--{long}") == typed)
        };
        let life = Life::command();
        let owners = life
            .get_subcommands()
            .filter(|command| command.get_arguments().any(is_typed));
        let owners =
            Vec::from_iter(owners.map(|command| format!("life {}", command.get_name()))).join(", ");
        error.remove(ContextKind::Suggested);
        if !owners.is_empty() {
            let tip = StyledStr::from(format!("it is an option of {owners}"));
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip]));
        }
    }
    error
}

pub(super) fn completions(shell: Shell, text: &mut Vec<u8>) -> io::Result<()> {
    let with_choices = |arg: Arg| match CHOICES.iter().find(|entry| arg.get_long() == Some(entry.0))
    {
        Some((_, choices)) => arg.value_parser(PossibleValuesParser::new(choices.split(' '))),
        None => arg,
    };
    let mut life = command()
        .mut_args(with_choices)
        .mut_subcommands(|command| command.mut_args(with_choices));
    clap_complete::generate(shell, &mut life, "life", text);
    Ok(())
}

/// One page, with a section for each command.
pub(super) fn manual(text: &mut Vec<u8>) -> io::Result<()> {
    let life = Life::command().disable_help_subcommand(true);
    let page = clap_mangen::Man::new(life.clone());
    page.render_title(text)?;
    page.render_name_section(text)?;
    writeln!(text, ".SH SYNOPSIS\n.B life\n[COMMAND] [SOURCE] [OPTIONS]")?;
    for command in life.get_subcommands() {
        let page = clap_mangen::Man::new(
            command
                .clone()
                .bin_name(format!("life {}", command.get_name())),
        );
        let mut section = Vec::new();
        page.render_synopsis_section(&mut section)?;
        page.render_description_section(&mut section)?;
        page.render_options_section(&mut section)?;
        writeln!(text, ".SH \"LIFE {}\"", command.get_name().to_uppercase())?;
        text.extend(
            String::from_utf8_lossy(&section)
                .replace(".SH ", ".SS ")
                .bytes(),
        );
        let examples = command
            .get_before_help()
            .map(StyledStr::to_string)
            .unwrap_or_default();
        let examples = Vec::from_iter(examples.lines().skip(1).map(str::trim)).join("\n");
        writeln!(
            text,
            ".SS EXAMPLES\n.nf\n{}\n.fi",
            examples.replace('-', r"\-").replace('\'', r"\(aq")
        )?;
    }
    writeln!(text, "{EXIT_STATUS}")
}
