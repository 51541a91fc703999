//! `life devices --benchmark`: the GPU's speed on soups, beside its targets.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::failure::{Failure, Result};
use super::{devices, gpu};
use crate::{DesignTiming, ErrorKind, Rule, Size};

/// Each board's side, and its target on an NVIDIA H100 in 10¹² cell updates a second.
const BOARDS: [(usize, f64); 3] = [(4096, 13.0), (16384, 24.0), (65536, 35.0)];

/// Rules whose counts were each drawn by the toss of a coin, and the share of a target that they should reach.
const RANDOM_RULES: [&str; 3] = ["B02348/S0248", "B02/S02456", "B145/S012357"];
const RANDOM_RULE_SHARE: f64 = 0.6;

/// The next board has 16 times the cells. It is left out if a generation of this one takes longer than this.
const MAX_SECONDS_PER_GENERATION: f64 = 1e-3;

/// The generations of the whole run on the last board, and the most that it should take as a multiple of its stepping.
const WHOLE_RUN_GENERATIONS: u64 = 100_000;
const WHOLE_RUN_TARGET: f64 = 1.25;

/// A device so slow that the whole run would take longer than this is spared it.
const MAX_WHOLE_RUN_SECONDS: f64 = 300.0;

pub(super) fn run() -> Result<()> {
    let mut out = io::stdout();
    writeln!(out, "{}\n", devices::describe(&gpu::handle().devices()?[0]))?;
    writeln!(
        out,
        "Stepping a 50% soup on a torus, in 10^12 cell updates a second (Tcups)."
    )?;
    writeln!(
        out,
        "A run starts with the first design, and a long run finds the best."
    )?;
    writeln!(out, "The targets are for an NVIDIA H100.\n")?;
    writeln!(
        out,
        "{:<13}{:<21}{:>8}{:>8}{:>8}  best design",
        "board", "rule", "first", "best", "target"
    )?;

    let mut pace = 0.0;
    for (side, target) in BOARDS {
        let size = Size::new(side, side);
        if pace > MAX_SECONDS_PER_GENERATION {
            return Ok(writeln!(
                out,
                "\nThe larger boards would take too long on this device."
            )?);
        }
        pace = match time_board(size, target) {
            Err(error) if error.kind() == ErrorKind::Limit => {
                return Ok(writeln!(out, "\nNo more boards: {error}")?);
            }
            outcome => outcome?,
        };
    }

    let (side, _) = BOARDS[BOARDS.len() - 1];
    let call = format!("run --soup --size {side}x{side} -g {WHOLE_RUN_GENERATIONS}");
    let stepping = pace * WHOLE_RUN_GENERATIONS as f64;
    writeln!(out, "\nlife {call}")?;
    if stepping > MAX_WHOLE_RUN_SECONDS {
        return Ok(writeln!(out, "would take too long on this device.")?);
    }
    let whole = time_process(&call)?.as_secs_f64();
    let ratio = whole / stepping;
    writeln!(
        out,
        "{whole:.2} s in all: {ratio:.2} times its {stepping:.2} s of stepping (target {WHOLE_RUN_TARGET})"
    )?;
    Ok(())
}

/// Prints a row for each rule, and returns the best seconds for a generation of Conway's.
fn time_board(size: Size, target: f64) -> Result<f64> {
    let time_rule = |rule: Rule, target: f64| -> Result<f64> {
        let timings = crate::Universe::builder()
            .rule(rule.clone())
            .gpu(gpu::handle().clone())
            .time_gpu(size)?;
        let best = timings.iter().min_by(|a, b| {
            a.seconds_per_generation()
                .total_cmp(&b.seconds_per_generation())
        });
        let best = best.unwrap_or(&timings[0]);
        let tcups = |timing: &DesignTiming| {
            size.width() as f64 * size.height() as f64 / timing.seconds_per_generation() / 1e12
        };
        let figures = format!(
            "{:>8.3}{:>8.3}{target:>8.1}",
            tcups(&timings[0]),
            tcups(best)
        );
        writeln!(
            io::stdout(),
            "{:<13}{:<21}{figures}  {}",
            size.to_string(),
            rule.to_string(),
            best.design()
        )?;
        Ok(best.seconds_per_generation())
    };
    let pace = time_rule(Rule::default(), target)?;
    for rule in RANDOM_RULES {
        time_rule(rule.parse()?, RANDOM_RULE_SHARE * target)?;
    }
    Ok(pace)
}

/// How long another copy of this program takes for a call, from its start to its end.
fn time_process(call: &str) -> Result<Duration> {
    let started = Instant::now();
    let mut command = Command::new(std::env::current_exe()?);
    let status = command
        .args(call.split(' '))
        .args(["--seed", "1"])
        .stdout(Stdio::null())
        .status()?;
    if !status.success() {
        return Err(Failure::limit(format!("life {call} failed")));
    }
    Ok(started.elapsed())
}
