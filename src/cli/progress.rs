//! The progress bar of a long run.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt::Interrupt;
use super::{gpu, warn};
use crate::{Count, Monitor};

/// A run that ends sooner shows no bar.
const QUIET_TIME: Duration = Duration::from_millis(500);
const REFRESH_TIME: Duration = Duration::from_millis(100);

/// The bar's own length, since generations can outgrow its numbers.
const TICKS: u64 = 1 << 40;

pub(super) struct ProgressLine {
    /// What is counted.
    unit: &'static str,
    first: Count,
    last: Count,
    /// Absent unless standard error is a terminal.
    next_refresh: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    pub(super) fn new(unit: &'static str, first: Count, last: Count) -> Self {
        Self {
            unit,
            first,
            last,
            next_refresh: io::stderr()
                .is_terminal()
                .then(|| Instant::now() + QUIET_TIME),
            bar: None,
        }
    }

    /// A monitor that shows this line until it is dropped, and that an interrupt cancels.
    pub(super) fn into_monitor(mut self, interrupt: &Interrupt) -> Monitor<'static> {
        Monitor::new()
            .cancel_with(&interrupt.token())
            .on_progress(move |done| self.show(done))
    }

    pub(super) fn show(&mut self, generation: &Count) {
        if let Some(warning) = gpu::handle().take_warning() {
            match &self.bar {
                Some(bar) => bar.suspend(|| warn(warning)),
                None => warn(warning),
            }
        }
        if self.next_refresh.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.next_refresh = Some(Instant::now() + REFRESH_TIME);
        let position = (generation
            .saturating_sub(&self.first)
            .fraction_of(&self.last.saturating_sub(&self.first))
            * TICKS as f64) as u64;
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}  {eta} left");
            let bar = ProgressBar::new(TICKS).with_position(position);
            bar.reset_eta();
            bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_position(position);
        bar.set_message(format!("{} {generation}", self.unit));
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
