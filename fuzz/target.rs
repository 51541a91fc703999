//! A libFuzzer target for the readers and the rule parser. `fuzz/run` builds and runs it.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use lifewarp::{Error, ErrorKind, Format, Rule, Universe};

/// Each input starts with this, which keeps the search within one reader. `rule` stands for the rule parser.
static START: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let start = std::env::var_os("FUZZ_START")
        .unwrap_or_default()
        .into_encoded_bytes();
    start
        .into_iter()
        .map(|byte| if byte == b'|' { b'\n' } else { byte })
        .collect()
});

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(bytes));

/// Without the fuzzer, it checks the files that it is given.
#[cfg(not(fuzzing))]
fn main() {
    std::env::args_os()
        .skip(1)
        .for_each(|name| check(&std::fs::read(name).unwrap()));
}

fn check(bytes: &[u8]) {
    let outcome = if *START == b"rule" {
        check_rule(&String::from_utf8_lossy(bytes))
    } else {
        check_file(&[&START[..], bytes].concat())
    };
    if let Err(error) = outcome {
        assert!(
            error.kind() != ErrorKind::Io && !error.to_string().contains(char::is_control),
            "{error:?}"
        );
    }
}

fn check_rule(text: &str) -> Result<(), Error> {
    let rule: Rule = text.parse()?;
    assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    Ok(())
}

/// Whatever is read must come back from our own files as it was.
fn check_file(bytes: &[u8]) -> Result<(), Error> {
    let summary = |universe: &Universe| {
        (
            format!("{universe:?}"),
            universe.population(),
            universe.bounds(),
        )
    };
    let universe = Universe::read(bytes)?;
    if universe.population() < 10_000.into() {
        let is_spatial = universe.rule().to_string().starts_with("3D");
        for &format in if is_spatial {
            &[Format::Rle3][..]
        } else {
            &[Format::Macrocell, Format::Rle]
        } {
            let mut file = Vec::new();
            universe.write(format, &mut file)?;
            assert_eq!(
                summary(&Universe::read(&file[..]).unwrap()),
                summary(&universe),
                "{format}"
            );
        }
    }
    Ok(())
}
