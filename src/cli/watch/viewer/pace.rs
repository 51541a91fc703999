//! How fast it plays.

use std::fmt;
use std::time::Duration;

use crate::Count;
use num_bigint::BigUint;

/// Generations a second. Beyond the last, each frame takes twice as many as before.
const RATES: [f64; 8] = [1.0, 2.0, 4.0, 8.0, 12.0, 20.0, 30.0, 60.0];
const MAX_POWER: u32 = 200;

pub(super) struct Pace {
    pub(super) frame_time: Duration,
    /// A frame is 2 to this power generations.
    power: u32,
    /// Whether the step grows with the run's age instead.
    pub(super) is_exponential: bool,
}

impl Pace {
    pub(super) fn new(frame_time: Duration) -> Self {
        Self {
            frame_time,
            power: 0,
            is_exponential: false,
        }
    }

    pub(super) fn step(&self, age: &Count) -> Count {
        let power = if self.is_exponential {
            age.0.bits().saturating_sub(4)
        } else {
            self.power.into()
        };
        Count(BigUint::from(1u8) << power)
    }

    pub(super) fn change(&mut self, faster: bool) {
        let rate = self.frame_time.as_secs_f64().recip();
        let next = if faster {
            RATES.iter().find(|&&next| next > 1.01 * rate)
        } else {
            RATES.iter().rfind(|&&next| next < 0.99 * rate)
        };
        match (faster, next) {
            (false, _) if self.power > 0 => self.power -= 1,
            (_, Some(rate)) => self.frame_time = Duration::from_secs_f64(rate.recip()),
            (true, None) => self.power = MAX_POWER.min(self.power + 1),
            (false, None) => {}
        }
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.power {
            _ if self.is_exponential => f.write_str("exponential"),
            0 if self.frame_time.is_zero() => f.write_str("no pause"),
            0 => write!(
                f,
                "{}/s",
                (100.0 / self.frame_time.as_secs_f64()).round() / 100.0
            ),
            power => write!(f, "step 2^{power}"),
        }
    }
}
