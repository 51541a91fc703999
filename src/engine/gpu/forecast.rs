//! Predicting from a run's past whether it would end sooner on the GPU.

use std::time::Duration;

/// The processor's speed is measured over windows at least this long, so that single strides do not
/// sway it.
const MIN_WINDOW: Duration = Duration::from_millis(10);

/// A board can settle at any time, after which its periods are skipped. So it is trusted to stay
/// busy only for this many generations, or for this many times its age. A large soup takes longer
/// than that to settle.
const MIN_TRUSTED_GENERATIONS: f64 = 4000.0;
const TRUSTED_AGES: f64 = 8.0;

/// The round trips to the device for one call: one to step, and one to count.
const CALL_SECONDS: f64 = 300e-6;

/// The speed of copying cells to or from the device.
const COPIED_BYTES_PER_SECOND: f64 = 3e9;

/// Moving gathers the cells from the processor's engine, uploads them, and in the end downloads
/// them.
const COPIES_PER_MOVE: f64 = 3.0;

/// What a run has done so far, and what it has been asked to do.
#[derive(Default)]
pub(super) struct Forecast {
    /// The bytes of one copy of the cells.
    board_bytes: f64,
    /// The generations of all calls so far, how many of them came before the present call, and how
    /// many are left of it.
    age: f64,
    age_at_call: f64,
    left_of_call: f64,
    /// How often the caller has asked to advance.
    calls: f64,
    /// The window that is being measured.
    window_time: Duration,
    window_generations: f64,
    /// The processor's seconds for a generation in the last two windows.
    paces: [Option<f64>; 2],
}

impl Forecast {
    pub(super) fn new(board_bytes: u64) -> Self {
        Self {
            board_bytes: board_bytes as f64,
            ..Self::default()
        }
    }

    pub(super) fn note_call(&mut self, generations: f64) {
        self.calls += 1.0;
        self.age_at_call = self.age;
        self.left_of_call = generations;
    }

    pub(super) fn age(&self) -> f64 {
        self.age
    }

    pub(super) fn note_generations(&mut self, generations: u64) {
        self.age += generations as f64;
        self.left_of_call = (self.left_of_call - generations as f64).max(0.0);
    }

    pub(super) fn note_processor_stride(&mut self, generations: u64, time: Duration) {
        self.note_generations(generations);
        self.window_time += time;
        self.window_generations += generations as f64;
        if self.window_time >= MIN_WINDOW && self.window_generations > 0.0 {
            let pace = self.window_time.as_secs_f64() / self.window_generations;
            self.paces = [self.paces[1], Some(pace)];
            self.window_time = Duration::ZERO;
            self.window_generations = 0.0;
        }
    }

    /// Has the processor's speed measured anew, because the cells have changed since it last had
    /// them.
    pub(super) fn forget_processor(&mut self) {
        self.paces = [None; 2];
    }

    /// The generations that the run is expected to go on for. A caller that advances in many calls,
    /// as a film does, is expected to ask for as much again as it already has.
    pub(super) fn horizon(&self) -> f64 {
        let trusted = MIN_TRUSTED_GENERATIONS.max(TRUSTED_AGES * self.age);
        self.left_of_call.min(trusted) + self.age_at_call
    }

    /// The seconds that would be saved by moving now to a device that takes `device_pace` seconds
    /// for a generation. It is negative if the move would cost time, and absent until the
    /// processor's speed is known. The caller has asked for `copies` of the cells so far.
    pub(super) fn saving(&self, device_pace: f64, copies: u64) -> Option<f64> {
        // The quicker window counts, because the other may have included starting an engine.
        let processor_pace = self.paces[0]?.min(self.paces[1]?);
        let caller_seconds = self.calls * CALL_SECONDS + copies as f64 * self.copy_seconds();
        let caller_pace = caller_seconds / (self.age + self.left_of_call);
        Some(self.horizon() * (processor_pace - device_pace - caller_pace) - self.moving_seconds())
    }

    /// The time that it takes to move the cells between the processor and the device.
    pub(super) fn moving_seconds(&self) -> f64 {
        COPIES_PER_MOVE * self.copy_seconds()
    }

    fn copy_seconds(&self) -> f64 {
        self.board_bytes / COPIED_BYTES_PER_SECOND
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A board of 16384x16384 cells takes a millisecond a generation on the processor, and a
    /// fiftieth of that on the GPU.
    const BOARD_BYTES: u64 = 32 << 20;
    const DEVICE_PACE: f64 = 20e-6;

    fn step(forecast: &mut Forecast, generations: u64) {
        forecast.note_processor_stride(generations, Duration::from_millis(generations));
    }

    fn saving_early_in_a_call(generations: f64) -> f64 {
        let mut forecast = Forecast::new(BOARD_BYTES);
        forecast.note_call(generations);
        // The first stride also starts the engine.
        forecast.note_processor_stride(10, Duration::from_secs(1));
        assert_eq!(forecast.saving(DEVICE_PACE, 0), None);
        step(&mut forecast, 10);
        forecast.saving(DEVICE_PACE, 0).unwrap()
    }

    #[test]
    fn the_saving_follows_the_generations_that_are_left() {
        assert!(saving_early_in_a_call(30.0) < 0.0);
        assert!((0.4..0.5).contains(&saving_early_in_a_call(500.0)));
        assert!((2.8..3.0).contains(&saving_early_in_a_call(3000.0)));
    }

    #[test]
    fn a_young_board_is_not_trusted_to_stay_busy_for_ever() {
        assert!(saving_early_in_a_call(1e30) < 4.0);
    }

    fn saving_after_calls(generations_per_call: u64, copies_cells: bool) -> f64 {
        let mut forecast = Forecast::new(BOARD_BYTES);
        let calls = 5000 / generations_per_call;
        for _ in 0..calls {
            forecast.note_call(generations_per_call as f64);
            step(&mut forecast, generations_per_call);
        }
        forecast
            .saving(DEVICE_PACE, if copies_cells { calls } else { 0 })
            .unwrap()
    }

    #[test]
    fn many_short_calls_add_up_unless_each_copies_the_cells() {
        assert!(saving_after_calls(5, false) > 4.0);
        assert!(saving_after_calls(5, true) < 0.0);
        assert!(saving_after_calls(500, true) > 4.0);
    }
}
