//! `life search`.

mod results;
mod table;

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::args::SearchArgs;
use super::interrupt::Interrupt;
use super::progress::ProgressLine;
use super::{INTERRUPTED, tell, warn};
use crate::analysis::DEFAULT_MAX_GENERATIONS;
use crate::analysis::search::{Search, Settings, Shard, Tally};
use crate::cli::SUCCESS;
use crate::cli::failure::{Failure, Result};
use crate::platform::threads::thread_count;
use crate::{Seed, Size};
use results::Results;

/// How often the progress is shown and Ctrl-C is looked for.
const TICK: Duration = Duration::from_millis(50);

pub(super) fn search(args: &SearchArgs, interrupt: &Interrupt) -> Result<u8> {
    let started = Instant::now();
    let results = if args.merge.is_empty() {
        searched(args, interrupt)?
    } else {
        Results::merged(&args.merge)?
    };
    let Results {
        settings, tally, ..
    } = &results;
    if interrupt.is_pending() {
        tell(format_args!(
            "life: interrupted after {} soups",
            tally.searched
        ));
    } else if !args.merge.is_empty() && tally.searched < settings.soups {
        warn(format_args!(
            "these results hold {} of the search's {} soups",
            tally.searched, settings.soups
        ));
    }
    let report = if args.json {
        results.to_json().to_string()
    } else {
        table::text(&results, args.merge.is_empty().then(|| started.elapsed()))
    };
    writeln!(io::stdout(), "{report}")?;
    Ok(if interrupt.is_pending() {
        INTERRUPTED
    } else {
        SUCCESS
    })
}

fn searched(args: &SearchArgs, interrupt: &Interrupt) -> Result<Results> {
    if args.shard.is_some() && args.seed.is_none() {
        return Err(Failure::invalid(
            "--shard needs --seed, so that all the shards belong to one search",
        ));
    }
    let soups = args
        .soups
        .as_ref()
        .and_then(|soups| soups.to_u64())
        .filter(|&soups| soups < 1 << 63);
    let settings = Settings {
        soups: soups.ok_or_else(|| Failure::invalid("--soups must be below 2^63"))?,
        seed: args.seed.unwrap_or_else(|| Seed::random().series),
        size: args.soup_size.unwrap_or(Size::new(16, 16)),
        rule: args.rule.clone().unwrap_or_default(),
        symmetry: args.symmetry.unwrap_or_default(),
        max_generations: args
            .max_generations
            .as_ref()
            .map_or(DEFAULT_MAX_GENERATIONS, |most| most.at_most(1 << 60)),
    };
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let search = Search::new(settings.clone(), shard, &args.tuning.builder())?;
    let share = shard.share_of(settings.soups);
    let (mut progress, mut tally) = (
        ProgressLine::new("soup", 0.into(), share.max(1).into()),
        Tally::default(),
    );
    interrupt.defer();
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let start = |sender: mpsc::Sender<_>| {
            thread::Builder::new().spawn_scoped(scope, {
                let search = &search;
                move || sender.send(search.work())
            })
        };
        if (0..thread_count(args.tuning.threads))
            .map_while(|_| start(sender.clone()).ok())
            .count()
            == 0
        {
            return Err(Failure::limit("the system refused a thread for the search"));
        }
        drop(sender);
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(part) => tally.add(part?),
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
                Err(_) if interrupt.is_pending() => search.stop(),
                Err(_) => progress.show(&search.progress().into()),
            }
        }
    })?;
    Ok(Results {
        settings,
        shards: vec![shard],
        tally,
    })
}
