//! Checks the manual, the help and the shell completions against what the programs do.

use std::fs;
use std::path::Path;

use crate::folder::{Folder, stderr};
use crate::pty::Terminal;

const COMMANDS: &[&str] = &[
    "watch",
    #[cfg(feature = "web")]
    "web",
    "run",
    "convert",
    "stack",
    "check",
    "find",
    "analyze",
    "search",
    "devices",
    "patterns",
    "completions",
    "man",
];

/// A page of the manual.
struct Page {
    name: String,
    text: String,
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Reads the manual, which is the README and the files in `docs/`.
fn pages() -> Vec<Page> {
    let mut paths = vec![project_root().join("README.md")];
    for entry in fs::read_dir(project_root().join("docs")).unwrap() {
        paths.push(entry.unwrap().path());
    }
    paths
        .iter()
        .filter(|path| path.is_file())
        .map(|path| Page {
            name: path.file_name().unwrap().display().to_string(),
            text: fs::read_to_string(path).unwrap(),
        })
        .collect()
}

/// Returns the lines in a page's shell blocks that call our programs, without their comments.
fn program_calls(markdown: &str) -> Vec<String> {
    let mut calls = Vec::new();
    for after_fence in markdown.split("```sh\n").skip(1) {
        let block = after_fence.split("```").next().unwrap();
        for line in block.lines() {
            let without_comment = line.split(" #").next().unwrap().trim();
            let call = without_comment.replace("cargo run --release --", "life");
            let program = call.split(' ').next();
            if matches!(
                program,
                Some("life" | "GOL" | "GOLUnlimited" | "mkdir" | "cp")
            ) {
                calls.push(call);
            }
        }
    }
    calls
}

/// Whether a call opens the viewer, as `life` does with `watch` or without a command.
fn opens_viewer(call: &str) -> bool {
    let mut words = call.split(' ');
    if words.next() != Some("life") {
        return false;
    }
    match words.next() {
        None | Some("watch") => true,
        Some(word) => !COMMANDS.contains(&word),
    }
}

fn assert_viewer_opens_and_quits(folder: &Folder, page: &Page, call: &str) {
    let args = call.strip_prefix("life").unwrap();
    let mut terminal = Terminal::run(folder, 80, 24, args);
    assert!(terminal.receive(), "{}: {call}", page.name);
    terminal.send("q");
    assert_eq!(terminal.finish(), 0, "{}: {call}", page.name);
}

fn assert_succeeds_without_warnings(folder: &Folder, page: &Page, call: &str) {
    // The folder of the programs under test goes first on the path.
    let output = folder.shell(&format!("PATH=${{LIFE%/*}}:$PATH; {call}"));
    let case = format!("{}: {call}: {output:?}", page.name);
    assert!(output.status.success(), "{case}");
    assert!(!stderr(&output).contains("warning"), "{case}");
}

#[test]
fn every_call_in_the_manual_works() {
    let mut call_count = 0;
    // The recipes have a test of their own, which also checks what they print.
    for page in pages().iter().filter(|page| page.name != "recipes.md") {
        // The calls of a page share a folder, because one may read what another wrote.
        let folder = Folder::new();
        for example in ["examples/gosper-gun.pbm", "examples/gosper-gun.rle"] {
            folder.write(example, fs::read(project_root().join(example)).unwrap());
        }
        for call in program_calls(&page.text) {
            if call.starts_with("life web") {
                #[cfg(feature = "web")]
                crate::web::assert_serves(&folder, &call);
            } else if opens_viewer(&call) {
                assert_viewer_opens_and_quits(&folder, page, &call);
            } else {
                assert_succeeds_without_warnings(&folder, page, &call);
            }
            call_count += 1;
        }
    }
    assert!(call_count > 20);
}

#[test]
fn help_fits_a_screen_and_starts_with_examples() {
    let folder = Folder::new();
    // The empty command gives the help of `life` itself.
    for command in COMMANDS.iter().chain(&[""]) {
        let output = folder.shell(&format!("COLUMNS=80 $LIFE {command} --help"));
        let help = String::from_utf8(output.stdout).unwrap();
        assert!(help.lines().count() < 24, "{help}");
        assert!(help.lines().all(|line| line.len() <= 80), "{help}");
        assert!(help.starts_with("Example"), "{help}");
    }
}

/// Whether the text has this option as a whole word. `--soup-size` does not count for `--soup`.
fn mentions(text: &str, option: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.any(|word| word == option)
}

/// Returns the long options that the full help of a command lists.
fn long_options(help: &str) -> Vec<&str> {
    // An option's line is indented less than the lines that describe it.
    help.lines()
        .filter(|line| line.starts_with("  -") || line.starts_with("      --"))
        .filter_map(|line| line.split([' ', '[']).find(|word| word.starts_with("--")))
        .collect()
}

/// Returns the section of the man page that describes a command.
fn man_section<'a>(man_page: &'a str, command: &str) -> &'a str {
    let heading = format!("\"LIFE {}\"", command.to_uppercase());
    man_page
        .split(".SH ")
        .find(|section| section.starts_with(&heading))
        .unwrap()
}

#[test]
fn every_option_is_in_the_short_help_the_man_page_and_the_manual() {
    let folder = Folder::new();
    // The man page's escapes for hyphens and bold type would hide the options.
    let man_page = folder.life("man").replace("\\-", "-").replace("\\fB", " ");
    let manual: String = pages().into_iter().map(|page| page.text).collect();
    let mut checked = Vec::new();
    for command in COMMANDS {
        let section = man_section(&man_page, command);
        let short_help = folder.life(&format!("{command} --help"));
        let long_help = folder.life(&format!("help {command}"));
        for option in long_options(&long_help) {
            let case = format!("life {command} {option}");
            assert!(mentions(&short_help, option), "{case} is not in --help");
            assert!(mentions(section, option), "{case} is not in man");
            assert!(mentions(&manual, option), "{case} is not in docs");
            checked.push(option.to_owned());
        }
    }
    // These show that options with a short form, and those with an optional value, are found.
    for option in ["--generations", "--output", "--soup", "--soup-size"] {
        assert!(checked.iter().any(|other| other == option), "{option}");
    }
}

#[test]
fn typos_get_suggestions() {
    let folder = Folder::new();
    folder.refuses("anlyze glider", 2, "analyze");
    folder.refuses("run gosper-gn -g 1", 1, "gosper-gun");
    folder.refuses("run glider -g 1 -r HihgLife", 2, "HighLife");
    folder.refuses("run glider --generatons 1", 2, "--generations");
    folder.refuses("run glider -g 1 -r highlif", 2, "HighLife");
}

#[test]
fn misplaced_arguments_are_explained() {
    let folder = Folder::new();
    folder.refuses("glider -o x.rle", 2, "an option of life run");
    folder.refuses("run glider", 2, "say how far to run");
    folder.refuses(
        "run glider x.rle -g 1",
        2,
        "'x.rle' would be a second source",
    );
    folder.refuses("search --soups 1 -r B3/S23:T20,20", 2, "infinite plane");
}

#[test]
fn the_version_is_printed() {
    let expected = concat!("life ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(Folder::new().life("--version"), expected);
}

#[test]
fn completions_are_printed_for_each_shell() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = folder.life(&format!("completions {shell}"));
        assert!(script.contains("until-stable"), "{shell}");
        assert!(script.contains(" sir-robin "), "{shell}");
    }
}

#[test]
fn bash_offers_both_names_and_files_for_a_source() {
    let folder = Folder::with("man go.rle", "");
    let offers = |command: &str| {
        let call = format!(
            "COMP_WORDS=(life {command} man); COMP_CWORD=2; _life_with_patterns life man {command}"
        );
        let script = folder.life("completions bash") + &call + r#"; printf %s, "${COMPREPLY[@]}""#;
        folder.write("script", script);
        String::from_utf8(folder.shell("bash script").stdout).unwrap()
    };
    assert_eq!(offers("run"), "mango,man go.rle,");
    assert_eq!(offers("search"), ",");
}

#[test]
fn words_narrow_the_list_of_patterns() {
    let folder = Folder::new();
    let list = folder.life("patterns spaceship 2c/7");
    assert!(
        list.starts_with("weekender ") && list.lines().count() == 1,
        "{list}"
    );
    folder.refuses("patterns no such thing", 2, "no built-in pattern matches");
}

#[test]
fn completions_offer_the_values_that_an_option_accepts() {
    let folder = Folder::new();
    let script = folder.life("completions bash");
    for option in ["world", "theme", "symmetry", "engine", "simd"] {
        // The message for a wrong value lists the right ones.
        let message = stderr(&folder.shell(&format!("$LIFE run --{option} none")));
        let (_, rest) = message.split_once("choose from ").unwrap();
        let choices = rest.lines().next().unwrap().replace(',', "");
        assert!(script.contains(&format!("\"{choices}\"")), "{choices}");
    }
}
