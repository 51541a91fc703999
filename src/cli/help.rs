//! Help that fits a screen of 80x24, and the manual page, which has everything.

use std::io::{self, Write};

use clap::{Arg, ArgAction, Command, CommandFactory};

use super::args::Life;

/// The options that `--help` only names: in any command, and in those that take a source.
const TUNING: &str = "engine simd threads memory";
const RARE: &str = "plain window mpi format scale theme 3d soup-size symmetry seed";

const OVERVIEW: &str = "{before-help}{about}\n{usage-heading} {usage}\n\n{subcommands}\n
life COMMAND --help lists a command's options, and life --version the release.";

/// The parser of the command line.
pub(super) fn command() -> Command {
    let help = Arg::new("help").short('h').long("help").action(ArgAction::HelpShort).global(true).hide(true);
    Life::command().disable_help_flag(true).arg(help).help_template(OVERVIEW).mut_subcommands(abridged)
}

fn abridged(command: Command) -> Command {
    let has_source = command.get_arguments().any(|arg| arg.get_id() == "words");
    let names = TUNING.split(' ').chain(RARE.split(' ').filter(|_| has_source));
    let is_rare = |arg: &Arg| !arg.is_hide_set() && names.clone().any(|name| arg.get_long() == Some(name));
    let rare = command.get_arguments().filter(|arg| is_rare(arg)).filter_map(Arg::get_long);
    let rare = String::from_iter(rare.map(|name| format!(" --{name}")));
    let more = if rare.is_empty() { rare } else { format!("life help {} also describes:{rare}", command.get_name()) };
    let positionals = if command.get_positionals().next().is_some() { "{positionals}\n" } else { "" };
    let template = format!("{{before-help}}{{usage-heading}} {{usage}}\n{positionals}{{options}}{{after-help}}");
    command
        .help_template(template)
        .after_help(more)
        .after_long_help("")
        .mut_args(|arg| if is_rare(&arg) { arg.hide_short_help(true) } else { arg })
}

/// One page, with a section for each command.
pub(super) fn manual(text: &mut Vec<u8>) -> io::Result<()> {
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
