//! The manual and the help tell the truth.

use std::fs;
use std::path::Path;

use crate::folder::{Folder, stderr};
use crate::pty::Terminal;

const COMMANDS: [&str; 10] = [
    "watch",
    "run",
    "convert",
    "stack",
    "analyze",
    "search",
    "devices",
    "patterns",
    "completions",
    "man",
];

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each page's name and text.
fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(project().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.is_file())
        .chain([project().join("README.md")]);
    paths
        .map(|path| {
            (
                path.file_name().unwrap().display().to_string(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

/// The calls of the programs in a page's blocks of shell, without their comments.
fn calls(page: &str) -> impl Iterator<Item = String> {
    let lines = page
        .split("```sh\n")
        .skip(1)
        .flat_map(|block| block.split("```").next().unwrap().lines());
    let lines = lines.map(|line| {
        line.split(" #")
            .next()
            .unwrap()
            .trim()
            .replace("cargo run --release --", "life")
    });
    lines.filter(|line| {
        matches!(
            line.split(' ').next(),
            Some("life" | "GOL" | "GOLUnlimited")
        )
    })
}

#[test]
fn every_call_in_the_manual_works() {
    let mut count = 0;
    for (name, page) in pages() {
        let folder = Folder::new();
        for example in ["examples/gosper-gun.pbm", "examples/gosper-gun.rle"] {
            folder.write(example, fs::read(project().join(example)).unwrap());
        }
        for call in calls(&page) {
            let mut words = call.split(' ');
            if words.next() == Some("life")
                && words
                    .next()
                    .is_none_or(|word| !COMMANDS[1..].contains(&word))
            {
                let mut terminal = Terminal::run(&folder, 80, 24, &call["life".len()..]);
                assert!(terminal.receive());
                terminal.send("q");
                assert_eq!(terminal.finish(), 0, "{name}: {call}");
            } else {
                let output = folder.shell(&format!("PATH=${{LIFE%/*}}:$PATH; {call}"));
                assert!(
                    output.status.success() && !stderr(&output).contains("warning"),
                    "{name}: {call}: {output:?}"
                );
            }
            count += 1;
        }
    }
    assert!(count > 20);
}

#[test]
fn help_fits_a_screen_and_starts_with_examples() {
    let folder = Folder::new();
    for command in COMMANDS.into_iter().chain([""]) {
        let help = String::from_utf8(
            folder
                .shell(&format!("COLUMNS=80 $LIFE {command} --help"))
                .stdout,
        )
        .unwrap();
        let fits = help.lines().count() < 24 && help.lines().all(|line| line.len() <= 80);
        assert!(fits && help.starts_with("Example"), "{help}");
    }
}

/// Whether the text has this option as a whole word. `--soup-size` does not count for `--soup`.
fn mentions(text: &str, option: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.any(|word| word == option)
}

/// The long options that the full help of a command lists.
fn long_options(help: &str) -> Vec<&str> {
    // An option's line is indented less than the lines that describe it.
    let is_option_line = |line: &&str| line.starts_with("  -") || line.starts_with("      --");
    let lines = help.lines().filter(is_option_line);
    lines
        .filter_map(|line| line.split([' ', '[']).find(|word| word.starts_with("--")))
        .collect()
}

#[test]
fn every_option_is_in_the_short_help_the_manual_page_and_the_manual() {
    let folder = Folder::new();
    let man = folder.life("man").replace("\\-", "-").replace("\\fB", " ");
    let manual: String = pages().into_iter().map(|(_, text)| text).collect();
    let mut checked = Vec::new();
    for command in COMMANDS {
        let heading = format!("\"LIFE {}\"", command.to_uppercase());
        let man_section = man
            .split(".SH ")
            .find(|section| section.starts_with(&heading))
            .unwrap();
        let short_help = folder.life(&format!("{command} --help"));
        let long_help = folder.life(&format!("help {command}"));
        for option in long_options(&long_help) {
            for (place, text) in [
                ("--help", &*short_help),
                ("man", man_section),
                ("docs", &manual),
            ] {
                assert!(
                    mentions(text, option),
                    "life {command} {option} is not in {place}"
                );
            }
            checked.push(option.to_owned());
        }
    }
    // These show that options with a short form, and those with an optional value, are found.
    for option in ["--generations", "--output", "--soup", "--soup-size"] {
        assert!(checked.iter().any(|other| other == option), "{option}");
    }
}

#[test]
fn slips_get_suggestions() {
    let folder = Folder::new();
    folder.refuses("anlyze glider", 2, "analyze");
    folder.refuses("run gosper-gn -g 1", 1, "gosper-gun");
    folder.refuses("run glider -g 1 -r HihgLife", 2, "highlife");
    folder.refuses("run glider --generatons 1", 2, "--generations");
    folder.refuses("run glider -g 1 -r hilife", 2, "highlife");
    folder.refuses("glider -o x.rle", 2, "an option of life run");
    folder.refuses(
        "run glider x.rle -g 1",
        2,
        "'x.rle' would be a second source",
    );
    folder.refuses("search --soups 1 -r B3/S23:T20,20", 2, "infinite plane");
}

#[test]
fn the_version_and_completions_are_printed() {
    let folder = Folder::new();
    assert_eq!(
        folder.life("--version"),
        concat!("life ", env!("CARGO_PKG_VERSION"), "\n")
    );
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            folder
                .life(&format!("completions {shell}"))
                .contains("until-stable")
        );
    }
    let script = folder.life("completions bash");
    for option in ["world", "theme", "symmetry", "engine", "simd"] {
        let refusal = stderr(&folder.shell(&format!("$LIFE run --{option} none")));
        let choices = refusal
            .split_once("choose from ")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap()
            .replace(',', "");
        assert!(script.contains(&format!("\"{choices}\"")), "{choices}");
    }
}
